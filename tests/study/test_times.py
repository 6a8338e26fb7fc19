"""Runs that start at some t, or go backward."""

import json
import math
import re

import claims
import e2e

# A forced oscillator with a switch in time, and a drag. {T} is its time.
FORCED = """
[experiment]
{times}
[equations]
x'' = -x - x^3 + cos(3*{T})/2 + max({T} - 1.3, 0) - {drag}*x'
[initial]
x = 1
x' = {speed}
[observables]
phase = x*sin({T})
[sweep]
methods = {methods}
{settings}
"""
LAGRANGIAN = """
[experiment]
{times}
[lagrangian]
coordinates = q
kinetic = (2 + sin({T}) + q^2)*q'^2/2
potential = q^2
[initial]
q = 1
q' = {speed}
[sweep]
methods = verlet, gauss4
dt = 0.1, 0.05
"""
STEPPER = """
#include "pendulab_stepper.h"
/* Euler-Cromer for x'' = t, which it knows without asking. */
void step(real t, real h, real y[DIM])
{
    real slope[DIM];
    rhs(t, y, slope);
    y[VELOCITY(0)] += h * (t + slope[VELOCITY(0)]) / 2;
    y[POSITION(0)] += h * y[VELOCITY(0)];
}
"""


def findings(folder):
    return json.loads((folder / "findings.json").read_text(encoding="utf-8"))["findings"]


def sentences(folder):
    return " ".join(finding["sentence"] for finding in findings(folder))


class Times(e2e.TestCase):
    def assertEquivalent(self, folder, by_hand, own_time):
        """`own_time` turns a time of the problem typed by hand into the other's."""
        claims.check(folder)
        self.assertEqual(*([f["code"] for f in findings(one)] for one in (folder, by_hand)))
        self.assertEqual(*([fit["verdict"] for fit in e2e.rows(one / "orders.csv")] for one in (folder, by_hand)))
        for row, expected in zip(e2e.summary(folder), e2e.summary(by_hand), strict=True):
            with self.subTest(row["run"]):
                for column in "run", "status", "warnings", "steps", "energy_trend":
                    self.assertEqual(row[column], expected[column])
                if row["status"] != "ok":
                    continue
                for column in "error", "path_error":
                    self.assertAlmostEqual(
                        float(row[column]), float(expected[column]), delta=1e-4 * float(expected[column]) + 1e-13)
                for column in "t_reached", "trusted_until", "reference_reach":
                    self.assertAlmostEqual(float(row[column]), own_time(float(expected[column])), delta=1e-4)

    def backward_and_by_hand(self, template, drag=0, **parts):
        """With s = 2 - t, the velocity and the drag change sign."""
        back = template.format(times="start = 2\nduration = -3", T="t", speed=0.5, drag=drag, **parts)
        by_hand = template.format(times="duration = 3", T="(2 - t)", speed=-0.5, drag=-drag, **parts)
        return self.run_experiment(back, name="back"), self.run_experiment(by_hand, name="by-hand")

    def test_a_backward_oscillator_reaches_its_known_value(self):
        folder = self.run_experiment("""
            [experiment]
            duration = -5
            [equations]
            x'' = -x
            [initial]
            x = 2
            x' = 1
            [sweep]
            methods = dprkn12
            tolerance = 1e-15
        """)
        (row,) = e2e.summary(folder)
        self.assertAlmostEqual(float(row["final_x"]), 2 * math.cos(5) - math.sin(5), delta=1e-14)
        self.assertAlmostEqual(float(row["final_x_dot"]), 2 * math.sin(5) + math.cos(5), delta=1e-14)
        self.assertEqual((row["t_reached"], e2e.records(folder)[0]["t_reached"]), ("-5", -5))
        for point in e2e.rows(folder / "series" / f"{row['run']}.csv") + e2e.rows(folder / "truth/default.csv"):
            t = float(point["t"])
            self.assertAlmostEqual(float(point["x"]), 2 * math.cos(t) + math.sin(t), delta=1e-13)

    def test_every_kind_of_stepper_runs_backward_as_the_forward_problem_typed_by_hand(self):
        methods = "verlet, dopri5, dprkn12, gauss4, taylor, gsl-msbdf"
        folders = self.backward_and_by_hand(
            FORCED, methods=methods, settings="dt = 0.2, 0.1, 0.05\ntolerance = 1e-6\nevents = locate")
        self.assertEquivalent(*folders, lambda s: 2 - s)

    def test_so_do_forces_that_depend_on_velocity(self):
        folders = self.backward_and_by_hand(FORCED, drag=0.2, methods="verlet, gauss4", settings="dt = 0.2, 0.1")
        self.assertEquivalent(*folders, lambda s: 2 - s)
        self.assertEquivalent(*self.backward_and_by_hand(LAGRANGIAN), lambda s: 2 - s)

    def test_a_shifted_run_is_the_problem_typed_by_hand(self):
        parts = dict(speed=0.5, drag=0.2, methods="euler, dopri5", settings="dt = 0.1, 0.05\ntolerance = 1e-6")
        by_hand = self.run_experiment(FORCED.format(times="duration = 3", T="(t + 1)", **parts), name="by-hand")
        self.run_experiment(FORCED.format(times="start = 2\nduration = 3", T="t", **parts))  # fills the cache
        shifted = self.run_experiment(FORCED.format(times="start = 1\nduration = 3", T="t", **parts), name="shifted")
        self.assertEquivalent(shifted, by_hand, lambda s: s + 1)

    def test_the_elliptic_and_the_stiff_references_go_backward(self):
        pendulum = self.run_experiment("""
            [experiment]
            system = simple
            duration = -7
            [sweep]
            methods = dop853
            tolerance = 1e-12
            omega = 1, 9
        """)
        for row in e2e.summary(pendulum):
            self.assertEqual(row["reference"], "elliptic")
            self.assertLess(max(float(row["error"]), float(row["path_error"])), 1e-8)
        stiff = self.run_experiment("""
            [experiment]
            start = 3
            duration = -2
            [equations]
            y' = 1e8*(y - cos(t)) - sin(t)
            [initial]
            y = cos(3)
            [sweep]
            methods = gsl-msbdf
            tolerance = 1e-8
        """, name="stiff")
        last = e2e.rows(stiff / "truth/default.csv")[-1]
        self.assertEqual(last["t"], "1")
        self.assertAlmostEqual(float(last["y"]), math.cos(1), delta=1e-10)

    def test_a_users_stepper_sees_the_true_time_and_step(self):
        self.write("mine.c", STEPPER)
        folder = self.run_experiment("""
            [experiment]
            start = 5
            duration = -2
            [equations]
            x'' = t
            [initial]
            x = 0
            x' = 0
            [sweep]
            methods = mine
            dt = -1
        """, "--stepper", "mine.c")
        (row,) = e2e.summary(folder)
        self.assertEqual((row["final_x"], row["final_x_dot"]), ("14", "-9"))

    def test_ensembles_go_backward(self):
        folder = self.run_experiment("""
            [experiment]
            start = 3
            duration = -2
            [equations]
            x'' = t
            [initial]
            x = 0
            x' = 0
            [ensemble]
            methods = yoshida4
            dt = 0.1
            x' = 1, 2, 3
        """)
        (row,) = e2e.summary(folder)
        self.assertEqual(row["t_reached"], "1")
        for speed, member in enumerate(e2e.rows(folder / "ensembles" / f"{row['run']}.csv"), 1):
            self.assertAlmostEqual(float(member["final_x"]), (1 - 27) / 6 + 9 - 2 * speed, delta=1e-12)
            self.assertAlmostEqual(float(member["final_x_dot"]), speed - 4, delta=1e-12)

    def test_notes_and_findings_give_the_users_own_time(self):
        folder = self.run_experiment("""
            [experiment]
            start = 1000
            duration = -2
            [equations]
            y' = -y^2
            [initial]
            y = 0.8
            [sweep]
            methods = dopri5
            tolerance = 1e-6
        """)
        text = e2e.summary(folder)[0]["note"] + sentences(folder)
        times = [float(t) for t in re.findall(r"\bt = (-?[\d.]*\d)", text)]
        self.assertGreater(len(times), 2)
        for t in times:  # y = 1/(t - 998.75)
            self.assertAlmostEqual(t, 998.75, delta=0.01)

    def test_a_large_start_costs_nothing_unless_the_equations_use_t(self):
        study = """
            [experiment]
            start = {}
            duration = 2
            [equations]
            y' = {}
            [initial]
            y = 1
            [sweep]
            methods = rk4
            dt = 0.01
            precision = float, double
        """
        far = e2e.summary(self.run_experiment(study.format(1e9, "-y"), name="far"))
        near = e2e.summary(self.run_experiment(study.format(0, "-y"), name="near"))
        self.assertEqual([row["final_y"] for row in far], [row["final_y"] for row in near])
        single, double = e2e.summary(self.run_experiment(study.format(1e9, "cos(t)")))
        self.assertEqual((single["status"], double["status"]), ("unsupported", "ok"))
        self.assertIn("multiples of 64, which cannot resolve the steps", single["note"])
        self.assertIn("multiples of 1.2e-07, which limits the accuracy", double["note"])
        self.assertAlmostEqual(float(double["final_y"]), 1 + math.sin(1e9 + 2) - math.sin(1e9), delta=1e-7)
        self.write("study.ini", study.format(1e15, "-y"))
        self.assertIn("study.ini:2: start = 1e+15 is too large", self.pendulab("run", "study.ini", status=2).stderr)

    def test_shards_merge_to_the_plain_results_and_figures_show_t(self):
        study = FORCED.format(times="start = 20.1\nduration = -3", T="t", speed=0.5, drag=0, methods="euler",
                              settings="dt = 0.1, 0.05, 0.02")
        plain = self.run_experiment(study)
        for shard in "12":
            self.pendulab("run", "study.ini", "--no-timing", "--no-plots", "--shard", f"{shard}/2", "-o", shard)
        self.pendulab("merge", "1/study", "2/study", "-o", "merged")
        merged = self.folder / "merged/study"
        self.assertSameResults(merged, plain)
        self.assertEqual(findings(merged), findings(plain))
        self.assertIn("set xrange [17.1:20.1]", (merged / "plots/states.gp").read_text(encoding="utf-8"))


if __name__ == "__main__":
    e2e.main()
