"""When a study calls a system stiff, and what it says that costs."""

import math

import claims
import e2e

SWEEP = "[sweep s]\nmethods = dopri5, radau5\ntolerance = 1e-3, 1e-6\n"


class Stiffness(e2e.TestCase):
    def finding(self, equations, initial, duration, sweep=SWEEP, experiment=""):
        """The finding `stiff`, or None."""
        folder = self.run_experiment(
            f"[experiment]\nduration = {duration}\n{experiment}\n"
            f"[equations]\n{equations}\n[initial]\n{initial}\n{sweep}"
        )
        return next((f for f in claims.check(folder) if f["kind"] == "stiff"), None)

    def test_a_fast_lag_is_stiff_and_stability_sets_the_explicit_steps(self):
        found = self.finding("y' = -5000*(y - sin(t))", "y = 0", 10, SWEEP.replace("1e-6", "1e-5"))
        self.assertAlmostEqual(found["numbers"]["decay_time"], 1 / 5000, delta=1e-9)
        self.assertRegex(found["sentence"], "Stability sets the steps of dopri5.*radau5 at.*Use radau5")

    def test_rk4_is_stable_just_up_to_the_step_that_is_named(self):
        system = "x' = -1000*x + 999*y\ny' = 999*x - 1000*y", "x = 1\ny = 0", 2
        limit = self.finding(*system)["numbers"]["rk4_dt"]
        self.finding(*system, f"[sweep s]\nmethods = rk4\ndt = {1.03 * limit}, {0.97 * limit}\n")
        runs = e2e.summary(self.folder / "results" / "study")
        self.assertEqual(["unstable" in run["warnings"] for run in runs], [True, False])

    def test_the_verdict_does_not_depend_on_units(self):
        ratios = []
        for length, time in (1, 1), (1e-12, 1e6):
            found = self.finding(
                f"x' = v*{length}/{time}\nv' = (100*(1 - (x/{length})^2)*v - x/{length})/{time}",
                f"x = 2*{length}\nv = 0", 50 * time,
            )
            ratios.append(found["numbers"]["stiffness_ratio"])
        self.assertTrue(math.isclose(*ratios, rel_tol=1e-3), ratios)

    def test_speed_alone_is_not_stiffness(self):
        for name, system in {
            "a fast oscillation": ("x'' = -1e6*x\ny' = -y", "x = 1\nx_dot = 0\ny = 1", 1),
            "a tiny one that rides on a slow one": ("x'' = -1e6*(x - t)", "x = 0\nx_dot = 1.001", 1),
            "a fast drive": ("y' = -1000*(y - sin(1000*t))", "y = 0", 1),
            "a decay that is the motion": ("y' = -1e9*y", "y = 1", 1e-8),
            "rest on a saddle": ("x'' = 1e8*(x - 1)\ny' = -y", "x = 1\nx_dot = 0\ny = 1", 1e-2),
            "rest on a switch": ("y' = -sign(y)", "y = 1", 3, "[sweep s]\nmethods = rk4\ndt = 0.01\n"),
        }.items():
            with self.subTest(name):
                self.assertIsNone(self.finding(*system))

    def test_without_a_reference_the_step_counts_are_the_evidence(self):
        sweep = SWEEP.replace("1e-6", "1e-5")
        found = self.finding("y' = -5000*(y - sin(t))", "y = 0", 10, sweep, "reference = none")
        self.assertNotIn("eigenvalues", found["sentence"])
        self.assertIsNone(self.finding("y' = -(y - sin(t))", "y = 0", 10, sweep, "reference = none"))

    def test_a_cost_in_evaluations_owns_up_to_the_linear_algebra(self):
        self.finding("y' = -5000*(y - sin(t))", "y = 0", 10)
        found = claims.check(self.folder / "results" / "study")
        cheapest = next(f["sentence"] for f in found if f["kind"] == "cheapest")
        self.assertRegex(cheapest, r"and \d+ Jacobians?\).*leaves out the Jacobians and linear solves of radau5")

    def test_a_sweep_counts_its_stiff_cases(self):
        sweep = "[parameters]\nk = 1\n" + SWEEP + "k = 1, 1e3, 1e4\n"
        found = self.finding("y' = -k*(y - sin(t))", "y = 0", 10, sweep)
        self.assertRegex(found["sentence"], r"in 2 of the 3 cases, such as that of dopri5 \(k = 1")


if __name__ == "__main__":
    e2e.main()
