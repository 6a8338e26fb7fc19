"""What `pendulab recommend` spares itself changes no answer."""

import json
import os

import e2e
from advice import AdviceTest

SPRING = """
[experiment]
duration = {duration}
[equations]
x'' = -x - {friction}*x'
[initial]
x = 1
x_dot = 0
"""


class Compiling(AdviceTest):
    def setUp(self):
        super().setUp()
        self.write("spring.ini", SPRING.format(duration=10, friction=0))

    def compiler(self, lines=""):
        """An environment with an empty cache, and a compiler that logs each library that it
        makes: the number of its kernels, and their flags."""
        script = self.write("cc", f"""
            #!/bin/sh
            {lines}
            for word; do
                case $word in */kernel.c | */bundle.i) source=$word ;; esac
            done
            case "$*" in *-shared*)
                echo "$(grep -c 'pendulab_kernel_\\|driver/single.h' "$source") $*" >> "{self.folder}/log"
            esac
            exec {os.environ.get("CC", "cc")} "$@"
            """)
        script.chmod(0o755)
        return {"CC": str(script), "XDG_CACHE_HOME": str(self.folder / "cache")}

    def compiled(self):
        """The numbers of drafts and of tuned kernels since the last call."""
        lines = (self.folder / "log").read_text().splitlines()
        self.write("log", "")
        self.libraries = len(lines)
        counts = [(int(line.split()[0]), "always_inline" in line) for line in lines]
        return tuple(sum(n for n, draft in counts if draft == wanted) for wanted in (True, False))

    def test_only_what_is_ranked_is_tuned_and_run_uses_those_kernels(self):
        """To 1e-6 over a time of 10, order 2 takes some 1e4 steps and order 1 over 1e6."""
        env = self.compiler()
        asked = "recommend", "spring.ini", "--error", "1e-6", "--methods"
        shown = self.pendulab(*asked, "euler,euler-cromer,verlet,rk4,pefrl", env=env).stdout
        self.assertRegex(shown, r"Too costly.*: euler, euler-cromer\.")
        self.assertRegex(shown, r"verlet +dt = .* \S?s to ")
        self.assertEqual(self.compiled(), (2, 3))
        sweep = "[sweep]\nmethods = verlet, rk4, pefrl\ndt = 0.1\nevents = locate\n"
        self.run_experiment(SPRING.format(duration=10, friction=0) + sweep, env=env)
        self.assertEqual(self.compiled(), (0, 0))

    def test_threads_that_want_one_kernel_compile_it_once(self):
        methods = "gsl-rk4,gsl-rkf45,gsl-rkck,gsl-rk8pd"
        self.pendulab("recommend", "spring.ini", "--dt", "0.1", "--methods", methods, "-j", "4",
                      env=self.compiler())
        self.assertEqual(self.compiled(), (0, 1))

    def errors(self, methods, env, *more):
        shown = self.pendulab("recommend", "spring.ini", "--dt", "0.1", "--methods", methods, "--json",
                              "-j", "1", *more, env=env).stdout
        return {row["method"]: row["error"] for row in json.loads(shown)["ranking"]}

    def test_kernels_compiled_together_give_what_each_gives_alone(self):
        self.write("spring.ini", SPRING.format(duration=10, friction="sin(x)^2"))
        methods = ["rk4", "heun", "gauss4"]
        for precision in "double", "quad":
            env = self.compiler()
            together = self.errors(",".join(methods), env, "--precision", precision)
            self.assertEqual((self.compiled(), self.libraries), ((0, 3), 1))
            self.errors("heun", env, "--precision", precision)
            self.assertEqual(self.compiled(), (0, 0))
            env = self.compiler('case "$*" in *bundle.i*) exit 1 ;; esac')
            env["XDG_CACHE_HOME"] += "-apart"
            self.assertEqual(self.errors(",".join(methods), env, "--precision", precision), together)
            self.assertEqual((self.compiled(), self.libraries), ((0, 3), 3))

    def test_implicit_compositions_share_a_kernel_and_keep_their_orders(self):
        self.write("spring.ini", SPRING.format(duration=10, friction=0.5))
        errors = self.errors("yoshida4,yoshida6,kahan-li8", self.compiler())
        self.assertEqual(self.compiled(), (0, 1))
        self.assertLess(errors["yoshida6"], errors["yoshida4"] / 30)
        self.assertLess(errors["kahan-li8"], errors["yoshida6"] / 30)

    def test_a_compiler_need_not_know_the_flags_that_only_save_time(self):
        env = self.compiler('case "$*" in *--param=max-cselib*) exit 1 ;; esac')
        self.pendulab("recommend", "spring.ini", "--dt", "0.1", "--methods", "rk4", env=env)
        self.assertEqual(self.compiled(), (0, 1))


class Searching(AdviceTest):
    def test_a_method_that_strays_is_kept_where_the_motion_forgets_its_errors(self):
        """By t = 3000 friction leaves exp(-30) of the swing. Euler's method adds exp(1500 dt), so
        it meets the target below dt = 0.0047, though its path is then out by 10%."""
        self.write("s.ini", SPRING.format(duration=3000, friction=0.02))
        answer = self.answer("s.ini", "--error", "1e-10", "--methods", "euler,dop853")
        (euler,) = [row for row in answer["ranking"] if row["method"] == "euler"]
        self.assertTrue(0.004 <= euler["dt"] <= 0.005 and euler["strays"], euler)

    def test_a_method_has_the_same_setting_whatever_it_is_searched_with(self):
        """Alone, a method has no rival whose cost or errors could cut its search short."""
        self.write("s.ini", SPRING.format(duration=200, friction=0.001))
        methods = ["euler", "midpoint", "verlet", "yoshida4", "rk4", "gauss8"]
        for target in ("--error", "1e-3"), ("--path-error", "1e-3"):
            together = self.answer("s.ini", *target, "--methods", ",".join(methods))
            found = {row["method"]: row["dt"] for row in together["ranking"]}
            self.assertEqual(sorted(found), sorted(methods[1:]))
            for method, dt in found.items():
                self.assertEqual(self.answer("s.ini", *target, "--methods", method)["dt"], dt)

    def test_the_faster_kind_of_step_is_kept(self):
        """A fixed step must be as short as the passage of perihelion, all the way round."""
        self.write("orbit.ini", """
            [experiment]
            duration = 7
            [equations]
            x'' = -x/(x^2 + y^2)^1.5
            y'' = -y/(x^2 + y^2)^1.5
            [initial]
            x = 0.03
            y = 0
            x_dot = 0
            y_dot = sqrt(1.97/0.03)
            """)
        self.assertIn("tolerance", self.answer("orbit.ini", "--error", "1e-4", "--methods", "dopri5"))


if __name__ == "__main__":
    e2e.main()
