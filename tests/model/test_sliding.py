"""Runs that locate events stick and slip as the true motion does, and those that do not are told."""

import math

import claims
import e2e

BELT = """
    [experiment]
    duration = 20
    [equations]
    x'' = -x - sign(x' - 0.5) + 0.1*(x' - 0.5)
    [initial]
    x = 0
    x' = 0.5
"""


def belt_at(t):
    """It rides the belt to x = 1, slips in a growing swing about 0.95, and is caught again."""
    w = math.sqrt(1 - 0.05**2)
    a, b = 0.05, (0.5 - 0.05**2) / w

    def x(s):
        return 0.95 + math.exp(0.05 * s) * (a * math.cos(w * s) + b * math.sin(w * s))

    def v(s):
        return 0.05 * (x(s) - 0.95) + w * math.exp(0.05 * s) * (b * math.cos(w * s) - a * math.sin(w * s))

    low, slip = math.pi, 2 * math.pi / w
    for _ in range(60):
        middle = (low + slip) / 2
        low, slip = (middle, slip) if v(middle) < 0.5 else (low, middle)
    s = (t - 2) % (slip + (1 - x(slip)) / 0.5)
    return x(s) if s < slip else x(slip) + 0.5 * (s - slip)


class Sliding(e2e.TestCase):
    def test_every_kind_of_method_sticks_and_slips_on_a_belt(self):
        stepper = e2e.SOURCE / "experiments/steppers/three-eighths.c"
        rows = e2e.summary(self.run_experiment(BELT + """
            [sweep fixed]
            methods = gauss8, three-eighths
            dt = 0.005
            events = locate
            [sweep adaptive]
            methods = taylor, radau5, gsl-msadams
            tolerance = 1e-12
            events = locate
            """, "--stepper", stepper))
        self.assertEqual(len(rows), 5)
        for row in rows:
            with self.subTest(row["method"]):
                gap = abs(float(row["final_x"]) - belt_at(20))
                self.assertLess(gap, 1e-9)
                self.assertLess(float(row["error"]), 1e-9)
                self.assertLess(float(row["path_error"]), 1e-8)
                self.assertEqual((row["crossings"], row["warnings"]), ("5", ""))

    def test_a_stuck_state_stays_on_a_curved_surface_in_every_precision(self):
        rows = e2e.summary(self.run_experiment("""
            [experiment]
            duration = 20
            [equations]
            x' = -y - x*sign(x^2 + y^2 - 1)
            y' = x - y*sign(x^2 + y^2 - 1)
            [invariants]
            radius = x^2 + y^2
            [initial]
            x = 1
            y = 0
            [sweep]
            methods = heun
            dt = 0.05
            precision = float, quad
            events = locate
            """))
        for row, epsilon in zip(rows, (2**-23, 2**-112), strict=True):
            self.assertLess(float(row["radius_error"]), 4 * epsilon)
            self.assertAlmostEqual(float(row["final_x"]), math.cos(20), delta=0.02)

    def test_rk4_keeps_order_4_if_it_locates_and_else_chatters_at_order_1(self):
        folder = self.run_experiment(BELT + """
            [sweep]
            methods = rk4
            dt = geomspace(0.04, 0.0002, 12)
            events = ignore, locate
            """)
        orders = {row["events"]: float(row["observed_order"]) for row in e2e.rows(folder / "orders.csv")}
        self.assertAlmostEqual(orders["locate"], 4, delta=0.2)
        self.assertAlmostEqual(orders["ignore"], 1, delta=0.3)
        for row in e2e.summary(folder):
            self.assertEqual("chatters" in row["warnings"], row["events"] == "ignore")
        findings = {finding["kind"]: finding["sentence"] for finding in claims.check(folder)}
        self.assertIn("sticks to a switch at t = 0,", findings["chatters"])

    def test_an_adaptive_run_that_crawls_is_told_to_locate(self):
        (row,) = e2e.summary(self.run_experiment("""
            [experiment]
            duration = 100
            [equations]
            y' = -sign(y)
            [initial]
            y = 1
            [sweep]
            methods = dopri5
            tolerance = 1e-13
            """))
        self.assertEqual(row["status"], "failed")
        self.assertIn("only with events = locate", row["note"])

    def test_a_run_ends_where_the_motion_has_no_single_answer(self):
        (row,) = e2e.summary(self.run_experiment("""
            [experiment]
            duration = 3
            [equations]
            x' = -sign(x)
            y' = -sign(y)
            z' = sign(x)*sign(y)
            [initial]
            x = 1
            y = 2
            z = 0
            [sweep]
            methods = rk4
            dt = 0.03
            events = locate
            """))
        self.assertEqual(row["status"], "failed")
        self.assertIn("more than one way", row["note"])
        self.assertAlmostEqual(float(row["t_reached"]), 2, delta=1e-12)


if __name__ == "__main__":
    e2e.main()
