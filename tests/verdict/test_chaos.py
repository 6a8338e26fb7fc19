"""What is called chaos, and when a method is blamed for it."""

import e2e
import exponents as known
from exponents import exponents


class Verdicts(known.TestCase):
    def motions(self, key="motion"):
        return [record[key] for record in self.records]

    def test_chaos_is_found_with_a_horizon_for_each_precision_and_drawn(self):
        self.measure(known.LORENZ, 100, "methods = rk4; dt = 0.01; precision = double, float; r = 28, 10, 160")
        self.assertEqual(self.motions(), ["chaotic"] * 2 + ["regular"] * 4)
        self.assertRegex(self.findings["chaos"]["sentence"], r"a time of 3\d in double, 1\d in float")
        self.pendulab("plot", self.results, "--format", "svg")
        for figure in (self.findings["chaos"]["figure"], "lyapunov-by-case"):
            self.assertIn("two accurate methods", (self.results / "plots" / f"{figure}.gp").read_text())

    def test_a_pendulum_near_its_separatrix_is_regular_unless_the_step_is_coarse(self):
        rows = self.measure(known.PENDULUM, 2000, "methods = euler-cromer; dt = 0.05; x = 1, 179 deg, 179.999 deg, pi",
                            "methods = euler-cromer; dt = 1; x = 179 deg", which="largest")
        for row in rows[:-1]:
            self.assertCovers(exponents(row)[0], 0)
        self.assertEqual(self.motions()[:2], ["regular"] * 2)
        self.assertNotIn("chaotic", self.motions()[:-1] + self.motions("true_motion"))
        # At dt = 1 it is the standard map with K = 1, whose separatrix has broken up.
        self.assertEqual(self.findings["false-chaos"]["runs"], [rows[-1]["run"]])

    def test_a_balanced_or_growing_motion_is_not_chaos(self):
        upright = known.PENDULUM.replace("-sin(x)", "sin(x)")
        (row,) = self.measure(upright, 100, "methods = euler; dt = 0.001; x = 0", which="largest")
        self.assertCovers(exponents(row)[0], 1)
        self.assertIn("unstable-motion", self.findings)
        self.measure(known.PENDULUM, 100, "methods = euler; dt = 0.01; friction = -1", which="largest")
        self.assertEqual(self.motions() + self.motions("true_motion"), ["unstable"] * 2)

    def test_a_method_that_damps_the_chaos_away_is_warned_of(self):
        """Backward Euler makes the Lorenz system's equilibria stable."""
        rows = self.measure(known.LORENZ, 100, "methods = rk4, backward-euler; dt = 0.02", which="largest")
        self.assertEqual(["hidden-chaos" in row["warnings"] for row in rows], [False, True])

    def test_chance_is_not_blamed_on_a_method(self):
        """Under r = 24.06 the chaos ends after a random time, and up to 24.74 it lies beside two
        stable equilibria."""
        self.measure(known.LORENZ, 300, "methods = rk4; dt = 0.01; r = 22.6, 23.2, 24.3; x = linspace(1, 9, 6)",
                     which="largest")
        self.assertIn("transient", self.motions())
        self.assertFalse({"false-chaos", "hidden-chaos"} & set(self.findings))


if __name__ == "__main__":
    e2e.main()
