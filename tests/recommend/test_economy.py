"""What `pendulab recommend` spares itself changes no answer."""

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
        """An environment with an empty cache, and a compiler that logs each kernel's flags."""
        script = self.write("cc", f"""
            #!/bin/sh
            {lines}
            case "$*" in *kernel.c*) echo "$*" >> "{self.folder}/log" ;; esac
            exec {os.environ.get("CC", "cc")} "$@"
            """)
        script.chmod(0o755)
        return {"CC": str(script), "XDG_CACHE_HOME": str(self.folder / "cache")}

    def compiled(self):
        """The numbers of drafts and of tuned kernels since the last call."""
        lines = (self.folder / "log").read_text().splitlines()
        self.write("log", "")
        drafts = sum("always_inline" in line for line in lines)
        return drafts, len(lines) - drafts

    def test_only_what_is_ranked_is_tuned_and_run_uses_those_kernels(self):
        """To 1e-6 over a time of 10, order 2 takes some 1e4 steps and order 1 over 1e6."""
        env = self.compiler()
        asked = "recommend", "spring.ini", "--error", "1e-6", "--methods"
        shown = self.pendulab(*asked, "euler,euler-cromer,verlet,rk4,pefrl", env=env).stdout
        self.assertRegex(shown, r"Too costly.*: euler, euler-cromer\.")
        self.assertRegex(shown, r"verlet +dt = .* \S?s to ")
        self.assertEqual(self.compiled(), (3, 3))
        sweep = "[sweep]\nmethods = verlet, rk4, pefrl\ndt = 0.1\nevents = locate\n"
        self.run_experiment(SPRING.format(duration=10, friction=0) + sweep, env=env)
        self.assertEqual(self.compiled(), (0, 0))

    def test_threads_that_want_one_kernel_compile_it_once(self):
        methods = "gsl-rk4,gsl-rkf45,gsl-rkck,gsl-rk8pd"
        self.pendulab("recommend", "spring.ini", "--dt", "0.1", "--methods", methods, "-j", "4",
                      env=self.compiler())
        self.assertEqual(self.compiled(), (0, 1))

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
