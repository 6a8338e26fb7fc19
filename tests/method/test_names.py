"""Aliases of methods, and users' methods that have the names of later built-in ones."""

import json

import e2e

HEAD = "[experiment]\nsystem = simple\nduration = 1\n"
HEUN = "a2 = 1\nb = 1/2, 1/2\n"
ALIASES = {
    "semi-implicit-euler": "euler-cromer",
    "implicit-euler": "backward-euler",
    "velocity-verlet": "verlet",
    "Stormer_Verlet": "verlet",
    "forest-ruth": "yoshida4",
    "implicit-midpoint": "gauss2",
    "RK45": "dopri5",
    "ode45": "dopri5",
}


def sweep(methods, name=""):
    return f"[sweep {name}]\nmethods = {methods}\ndt = 0.1\n"


class Aliases(e2e.TestCase):
    def test_results_carry_the_methods_own_name(self):
        sweeps = "".join(sweep(alias, f"s{i}") for i, alias in enumerate(ALIASES))
        rows = e2e.summary(self.run_experiment(HEAD + sweeps))
        self.assertEqual([row["method"] for row in rows], list(ALIASES.values()))

    def test_commands_take_them(self):
        self.assertRegex(self.pendulab("audit", "simple", "--methods", "rk45").stdout, r"\ndopri5 ")
        self.write("study.ini", HEAD)
        done = self.pendulab(
            "recommend", "study.ini", "--error", "1e-3", "--methods", "ode45", "--json"
        )
        self.assertEqual({row["method"] for row in json.loads(done.stdout)["ranking"]}, {"dopri5"})

    def test_they_are_listed_and_suggested(self):
        self.assertRegex(self.pendulab("list", "methods").stdout, r"rk45\s+or\s+ode45")
        done = self.pendulab("audit", "simple", "--methods", "velocity-verlett", status=2)
        self.assertIn("did you mean 'velocity-verlet'?", done.stderr)


class OwnNames(e2e.TestCase):
    def test_an_own_method_keeps_a_name_that_came_later(self):
        names = ["rk45", "rattle", "radau5", "symplectic-euler", "blanes-casas8"]
        own = "".join(f"[method {name}]\n{HEUN}" for name in names)
        *rows, heun = e2e.summary(self.run_experiment(HEAD + own + sweep(", ".join(names) + ", heun")))
        self.assertEqual([row["method"] for row in rows], names)
        self.assertEqual({row["final_theta"] for row in rows}, {heun["final_theta"]})

    def test_the_first_releases_names_stay_reserved(self):
        self.write("study.ini", f"{HEAD}[method verlet]\n{HEUN}{sweep('verlet')}")
        done = self.pendulab("run", "study.ini", status=2)
        self.assertIn("'verlet' is the name of a built-in method", done.stderr)


if __name__ == "__main__":
    e2e.main()
