"""Users' own methods, from the command line to the result files."""

import e2e

SWEEP = """
[experiment]
system = simple
duration = 1
time_limit = 20
[sweep fixed]
methods = rk4
dt = 0.1, 0.05
"""


def by_method(rows):
    return {row["method"]: row for row in rows}


class OwnMethods(e2e.TestCase):
    def test_the_order_fit_confirms_good_methods_and_exposes_the_wrong_rk4(self):
        done = self.pendulab(
            "run", "own-method", "--stepper", "three-eighths.c", "--stepper", "wrong-rk4.c",
            "--no-timing", "--no-plots",
        )
        folder = self.folder / "results/own-method"
        orders = by_method(e2e.rows(folder / "orders.csv"))
        expected = {
            "rk4": (4, 4), "bogacki-shampine": (3, 3), "ruth": (3, 3), "suzuki": (4, 4),
            "three-eighths": (4, 4), "wrong-rk4": (4, 2),
        }
        self.assertEqual(set(orders), set(expected))
        for method, (stated, observed) in expected.items():
            with self.subTest(method):
                self.assertEqual(float(orders[method]["stated_order"]), stated)
                self.assertAlmostEqual(float(orders[method]["observed_order"]), observed, delta=0.15)
        self.assertRegex(" ".join(done.stdout.split()), r"wrong-rk4[^.]* order")

        adaptive = [row for row in e2e.summary(folder) if row["tolerance"]]
        self.assertEqual(len(adaptive), 4)
        for row in adaptive:
            self.assertLess(float(row["error"]), 100 * float(row["tolerance"]))

    def test_a_compile_error_is_shown_in_the_compiler_s_words(self):
        self.write("study.ini", SWEEP)
        self.write("typo.c", """
            #include "pendulab_stepper.h"
            void step(real t, real h, real y[DIM])
            {
                y[0] += h * slpoe;
            }
        """)
        done = self.pendulab("run", "study.ini", "--stepper", "typo.c", status=2)
        self.assertRegex(done.stderr, r"typo\.c:4:\d+: error: .*slpoe")
        self.assertFalse((self.folder / "results/study/summary.csv").exists())

    def test_a_crash_fails_its_own_runs_and_keeps_the_others(self):
        self.write("fragile.c", """
            #include <signal.h>
            #include "pendulab_stepper.h"
            void step(real t, real h, real y[DIM])
            {
                if (h < 0.07 && t > 0.5)
                    raise(SIGILL);
                y[0] += h * y[1];
            }
        """)
        rows = e2e.summary(self.run_experiment(SWEEP, "--stepper", "fragile.c"))
        statuses = {(row["method"], row["dt"]): row["status"] for row in rows}
        self.assertEqual(statuses, {
            ("rk4", "0.1"): "ok", ("rk4", "0.05"): "ok",
            ("fragile", "0.1"): "ok", ("fragile", "0.05"): "failed",
        })
        self.assertIn("crashed", next(row["note"] for row in rows if row["status"] == "failed"))

    def test_a_false_claim_of_order_stops_the_run_and_names_the_condition(self):
        self.write("study.ini", SWEEP + "[method mine]\norder = 3\na2 = 1\nb = 1/2, 1/2\n")
        done = self.pendulab("run", "study.ini", status=2)
        self.assertIn("study.ini:9: method 'mine' has order 2, not 3", done.stderr)
        self.assertIn("the sum of b c^2 should be 1/3, but is 0.5", done.stderr)
        self.assertFalse((self.folder / "results").exists())


class Shipped(e2e.TestCase):
    def test_projection_mends_the_energy_but_not_the_state(self):
        self.pendulab("run", "projection", "--no-timing", "--no-plots")
        rows = e2e.summary(self.folder / "results/projection")
        for dt in {row["dt"] for row in rows}:
            runs = by_method(row for row in rows if row["dt"] == dt)
            plain, projected = runs["rk4"], runs["rk4-projected"]
            with self.subTest(dt):
                self.assertLess(float(projected["energy_error"]), 1e-12)
                self.assertGreater(float(plain["energy_error"]), 1e-9)
                self.assertGreater(float(projected["error"]), float(plain["error"]) / 10)

    def test_the_shootout_and_the_manual_have_every_method(self):
        listed = [line.split() for line in self.pendulab("list", "methods").stdout.splitlines()]
        planned = self.pendulab("run", "shootout", "--dry-run").stdout
        self.assertEqual([words[0] for words in listed if f"_{words[0]}_" not in planned],
                         ["rattle", "rattle4", "rattle8"])  # they need constraints

        manual = (e2e.SOURCE / "docs/methods.md").read_text(encoding="utf-8")
        table = manual.split("## Built-in methods")[1].split("\n## ")[0]
        documented = [
            " ".join(line.replace("`", "").split("|")[1:6]).split()
            for line in table.splitlines()
            if line.startswith("| `")
        ]
        for words in listed:
            if words[2] == "order":
                del words[2]
        self.assertEqual(documented, listed)


if __name__ == "__main__":
    e2e.main()
