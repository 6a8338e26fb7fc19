"""Ensembles, against single runs and closed-form solutions."""

import math
import statistics
import time

import e2e

GRID = """
    [experiment]
    system = simple
    duration = 2

    [{kind} grid]
    methods = euler-cromer, rk4, gsl-rk8pd
    dt = 0.02
    tolerance = 1e-6
    l = 0.5, 2
    theta = linspace(0.1, 3, {count})
"""

# x = 1 / (1/x0 - t) is infinite before t = 1 if x0 > 1.
BLOW_UP = """
    [experiment]
    duration = 1
    [equations]
    x' = x^2
    [initial]
    x = 0
    [ensemble some]
    methods = rk4, gsl-rkf45
    dt = 0.001
    tolerance = 1e-11
    x = 0.5, 0.1, 50, 0.25, 4, 0.2, linspace(-1, 0, 200)
"""

# x = a cos(w t), where w and the start both follow k.
FOLLOWING = """
    [experiment]
    duration = 1
    [equations]
    x'' = -w^2*x
    energy = (x_dot^2 + w^2*x^2)/2
    [parameters]
    k = 1
    a = 1
    w = sqrt(k)
    room = (k - 2.5)^2
    [limits]
    positive = room
    [initial]
    x = a*k
    x_dot = 0
    [ensemble springs]
    methods = rk4
    dt = 0.001
    k = {k}
    x_dot = 0, 0
"""


def members(folder, row):
    return e2e.rows(folder / "ensembles" / f"{row['run']}.csv")


class Ensembles(e2e.TestCase):
    def test_each_member_is_what_a_single_run_gives(self):
        singles = e2e.summary(self.run_experiment(GRID.format(kind="sweep", count=5), name="one"))
        folder = self.run_experiment(GRID.format(kind="ensemble", count=5))
        rows = e2e.summary(folder)
        self.assertEqual(len(rows), 4)
        for row in rows:
            alike = [s for s in singles if (s["method"], s["dt"]) == (row["method"], row["dt"])]
            found = members(folder, row)
            self.assertEqual(list(found[0]),
                             ["l", "theta", "status", "energy_error", "final_theta", "final_omega"])
            self.assertEqual(len(found), 10)
            for member, single in zip(found, alike, strict=True):
                for column in member:
                    if column != "energy_error":
                        self.assertEqual(member[column], single[column], (row["run"], column))
                self.assertAlmostEqual(float(member["energy_error"]), float(single["energy_error"]),
                                       delta=1e-13)
            for column in ("steps", "evaluations"):
                self.assertEqual(int(row[column]), sum(int(single[column]) for single in alike))

    def test_the_summary_has_the_largest_error_and_its_quantiles(self):
        folder = self.run_experiment(GRID.format(kind="ensemble", count=150))
        for row in e2e.summary(folder):
            errors = [float(member["energy_error"]) for member in members(folder, row)]
            cuts = statistics.quantiles(errors, n=20, method="inclusive")
            self.assertEqual((row["status"], row["members"], row["members_ok"]), ("ok", "300", "300"))
            self.assertEqual(float(row["energy_error"]), max(errors))
            for column, cut in (("p05", cuts[0]), ("p50", cuts[9]), ("p95", cuts[18])):
                self.assertAlmostEqual(float(row[f"energy_error_{column}"]) / cut, 1, places=12)

    def test_results_do_not_depend_on_threads(self):
        text = GRID.format(kind="ensemble", count=3001)
        alone = e2e.untimed(self.run_experiment(text, "-j", "1"))
        for jobs in (2, 7):
            self.assertSameResults(self.run_experiment(text, "-j", jobs), alone)

    def test_merged_shards_are_the_unsharded_run(self):
        cases = [(GRID.format(kind="ensemble", count=101), 3), (BLOW_UP, 4),
                 (FOLLOWING.format(k="linspace(1, 4, 201)"), 3), (FOLLOWING.format(k="4"), 3)]
        for number, (text, count) in enumerate(cases):
            with self.subTest(number):
                whole = self.run_experiment(text)
                for shard in range(1, count + 1):
                    self.run_experiment(text, "--shard", f"{shard}/{count}", "-o", f"{number}-{shard}")
                self.pendulab("merge", *(f"{number}-{shard}/study" for shard in range(count, 0, -1)),
                              "-o", f"merged{number}", "--no-plots")
                self.assertSameResults(self.folder / f"merged{number}/study", whole)

    def test_a_member_that_diverges_leaves_its_neighbours_alone(self):
        folder = self.run_experiment(BLOW_UP)
        for row in e2e.summary(folder):
            self.assertEqual((row["status"], row["members_ok"]), ("ok", "204"))
            self.assertIn("did not end ok: 2 of 206", row["note"])
            for member in members(folder, row):
                start = float(member["x"])
                if start > 1:
                    self.assertIn(member["status"], ("diverged", "failed"))
                    self.assertEqual(member["final_x"], "")
                else:
                    self.assertAlmostEqual(float(member["final_x"]), start / (1 - start), places=9)

    def test_a_member_whose_implicit_solve_fails_has_failed(self):
        """The midpoint rule's iteration contracts by (w dt/2)^2, so it converges for w < 20."""
        folder = self.run_experiment("""
            [experiment]
            duration = 1
            [equations]
            x'' = -w^2*x
            [parameters]
            w = 1
            [initial]
            x = 1
            x' = 0
            [ensemble]
            methods = gauss2
            dt = 0.1
            w = 1, 21, 2
            """)
        (row,) = e2e.summary(folder)
        self.assertEqual([m["status"] for m in members(folder, row)], ["ok", "failed", "ok"])
        self.assertIn("implicit solve", row["note"])

    def test_a_member_whose_energy_overflows_has_diverged(self):
        """At w dt = 10, each RK4 step multiplies the state by 400, and 400^100 squared overflows."""
        folder = self.run_experiment("""
            [experiment]
            duration = 10
            [equations]
            x'' = -w^2*x
            energy = (w^2*x^2 + x'^2)/2
            [parameters]
            w = 1
            [initial]
            x = 1
            x' = 0
            [ensemble]
            methods = rk4
            dt = 0.1
            w = 1, 2, 100
        """)
        (row,) = e2e.summary(folder)
        self.assertEqual([m["status"] for m in members(folder, row)], ["ok", "ok", "diverged"])
        self.assertIn("the energy overflowed", row["note"])
        self.assertLess(float(row["energy_error_p50"]), float(row["energy_error"]))
        self.assertLess(float(row["energy_error"]), 1e-3)

    def test_defaults_follow_the_grid_and_keep_to_their_limits(self):
        folder = self.run_experiment(FOLLOWING.format(k="linspace(1, 4, 201)"))
        (row,) = e2e.summary(folder)
        self.assertIn("room must be positive", row["note"])
        self.assertEqual(row["members_ok"], "400")
        for member in members(folder, row):
            k = float(member["k"])
            if k == 2.5:
                self.assertEqual(member["status"], "failed")
            else:
                self.assertAlmostEqual(float(member["final_x"]), k * math.cos(k**0.5), places=10)

    def test_lost_energy_is_not_called_an_error(self):
        folder = self.run_experiment(GRID.format(kind="ensemble", count=3).replace("simple", "damped"))
        for row in e2e.summary(folder):
            self.assertEqual((row["status"], row["energy_error"]), ("ok", ""))
            self.assertIn("energy is not conserved", row["note"])
            self.assertEqual({member["energy_error"] for member in members(folder, row)}, {""})

    def test_the_time_limit_is_for_the_whole_ensemble(self):
        folder = self.run_experiment(GRID.format(kind="ensemble", count=5000),
                                     "--set", "grid.methods=rk4", "--set", "grid.dt=1e-9",
                                     "--set", "experiment.time_limit=0.2")
        (row,) = e2e.summary(folder)
        self.assertEqual(row["status"], "timed-out")
        self.assertIn("time_limit", row["note"])
        self.assertEqual([member["status"] for member in members(folder, row)], ["timed-out"] * 10000)

    def test_an_ensemble_is_timed(self):
        self.write("study.ini", GRID.format(kind="ensemble", count=20))
        started = time.monotonic()
        self.pendulab("run", "study.ini", "--no-plots")
        elapsed = time.monotonic() - started
        for row in e2e.summary(self.folder / "results/study"):
            low, median, high = (float(row[c]) for c in ("seconds_low", "seconds", "seconds_high"))
            self.assertTrue(0 < low <= median <= high and median < elapsed, row)


if __name__ == "__main__":
    e2e.main()
