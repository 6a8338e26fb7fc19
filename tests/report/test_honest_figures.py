"""What figures, captions and the table say where a verdict or the reference is in doubt."""

import math

import e2e
from test_plots import Plots, captions, curves, run_table, stems, texts

SPRING = """
    [experiment]
    duration = {duration}
    [equations]
    x'' = -k*x
    energy = x'^2/2 + k*x^2/2
    [parameters]
    k = 1
    [initial]
    x = 1
    x_dot = 0
    [sweep s]
"""

# x = 1/(1 - t), which ends at t = 1. Euler's method lags, and so gets past it.
SINGULAR = """
    [experiment]
    duration = 1.05
    [equations]
    x' = x^2
    [observables]
    inverse = 1/x
    [initial]
    x = 1
    [sweep s]
    methods = euler
    dt = 0.05, 0.025
"""


class HonestFigures(Plots):
    def test_each_of_a_few_cases_has_its_own_motion(self):
        plots = self.study(SPRING.format(duration=7) + "methods = rk4\ndt = 0.05\nk = 1, 4, 9")
        for kind in ("states", "energy-by-method"):
            self.assertEqual(len(list(plots.glob(f"{kind}-*.svg"))), 3)
        portraits = sorted(plots.glob("phase-portrait-*.csv"))
        speeds = [max(v for _, v in curves(path)[0]) for path in portraits]
        self.assertEqual([round(speed, 1) for speed in speeds], [1, 2, 3])
        self.assertEqual([stem for stem in stems(plots) if "path-error" in stem], [])

    def test_a_run_that_strays_but_ends_well_is_marked_on_the_frontier(self):
        # The integral of a whole period is 0, and so is Euler's sum of 4 terms or more.
        plots = self.study("""
            [experiment]
            duration = 6.3
            [equations]
            x' = cos(t)
            [initial]
            x = 0
            [sweep a]
            methods = euler
            dt = 0.315
            [sweep b]
            methods = rk4
            dt = 0.1
        """)
        self.assertIn("strays", texts(plots / "error-vs-evaluations.svg"))
        self.assertEqual([cost for cost, _ in curves(plots / "error-vs-evaluations.csv")[-1]], [20])
        self.assertIn("over 1% of its range", captions(plots)["error-vs-evaluations"])
        ((dt, error),), _, line = curves(plots / "path-error.csv")
        # Euler's sum is off by dt (1 - cos t)/2, and the range is 2.
        self.assertAlmostEqual(error, dt / 2, delta=0.01)
        self.assertEqual({share for _, share in line}, {0.01})

    def test_a_reference_that_ends_early_is_drawn_as_far_as_it_goes(self):
        plots = self.study(SINGULAR)
        reach = float(e2e.summary(plots.parent)[0]["reference_reach"])
        self.assertTrue(0.5 < reach <= 1)
        truth, run = curves(plots / "inverse-by-method.csv")[:2]
        self.assertAlmostEqual(truth[-1][0], reach, delta=1e-3)
        self.assertAlmostEqual(run[-1][0], 1.05, delta=1e-3)
        for t, value in truth:
            self.assertAlmostEqual(value, 1 - t, delta=2e-3)
        for errors in curves(plots / "state-error.csv") + curves(plots / "inverse-error.csv"):
            self.assertTrue(reach - 0.06 < errors[-1][0] <= reach + 1e-3)
        said = captions(plots)
        for stem in ("state-error", "inverse-error", "inverse-by-method", "error-vs-evaluations"):
            self.assertIn(f"The reference ends at t = {reach:.4g}", said[stem])
        self.assertNotIn("Left out", said["error-vs-evaluations"])

    def test_the_order_legend_gives_the_fits_own_verdict(self):
        plots = self.study(SPRING.format(duration=30) + "methods = euler\ndt = 3, 1, 0.5")
        (fit,) = e2e.rows(plots.parent / "orders.csv")
        self.assertEqual(fit["observed_order"], "")
        self.assertIn(f"euler: {fit['verdict']}", texts(plots / "order.svg"))

    def test_a_run_that_chatters_is_shown_against_first_order(self):
        # A block that slides to rest at t = 1, and stays.
        plots = self.study("""
            [experiment]
            duration = 2
            [equations]
            x'' = -sign(x') + 0.3*sin(t - 1)^2*heaviside(t - 1)
            [initial]
            x = 0
            x' = 1
            [sweep s]
            methods = rk4
            dt = geomspace(0.03, 0.0003, 8)
            events = ignore
        """)
        guide, _ = curves(plots / "order.csv")
        (dt, error), (other_dt, other_error) = guide
        self.assertAlmostEqual(math.log(error / other_error) / math.log(dt / other_dt), 1, places=3)
        self.assertIn("should stick chatters", captions(plots)["order"])

    def test_a_run_without_a_reference_is_not_said_to_have_a_small_error(self):
        plots = self.study(SINGULAR + "x = 0.25, 0.5, 1")
        caption = captions(plots)["error-by-case"]
        self.assertIn("2 runs with no reference for the final state", caption)
        self.assertNotIn("too small", caption)

    def test_no_two_rows_of_the_table_look_alike(self):
        plots = self.study(SPRING.format(duration=1) + """
            methods = dopri5
            tolerance = 1e-6
            abs_tolerance = 1e-3, 1e-9
            [sweep near]
            methods = euler
            dt = 0.100001, 0.100002
        """)
        rows = run_table(plots)
        self.assertEqual([row["absolute tolerance"] for row in rows], ["0.001", "1e-09", "", ""])
        self.assertEqual([row["dt"] for row in rows], ["", "", "0.100001", "0.100002"])
        self.assertIn("dt = 0.100002", texts(plots / "energy-by-step-euler.svg"))
        for row, stored in zip(rows, e2e.summary(plots.parent)):
            self.assertTrue(math.isclose(float(row["path error"]), float(stored["path_error"]), rel_tol=0.01))


if __name__ == "__main__":
    e2e.main()
