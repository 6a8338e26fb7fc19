"""The whole path is judged, each state on its own scale, and between the steps as well as at them."""

import math

from scipy import optimize, special

import claims
import e2e


def text(duration, equations, initial, sweep, options=""):
    return (f"[experiment]\nduration = {duration}\n{options}\n[equations]\n{equations}\n"
            f"[initial]\n{initial}\n[sweep]\n{sweep}\n")


def oscillator(duration, sweep):
    return text(duration, "x'' = -x", "x = 1\nx' = 0", sweep)


class PathError(e2e.TestCase):
    def test_it_is_the_largest_error_over_the_range(self):
        """Euler's decay is (1 - dt)^n, which is furthest off near t = 1 and not at the end."""
        folder = self.run_experiment(text(20, "y' = -y", "y = 5", "methods = euler\ndt = 0.01"))
        (row,) = e2e.summary(folder)
        worst = max(math.exp(-n / 100) - 0.99**n for n in range(2001))
        self.assertAlmostEqual(float(row["path_error"]), worst / (1 - math.exp(-20)), places=12)
        self.assertEqual(row["trusted_until"], "20")

    def test_a_small_state_is_judged_on_its_own_scale(self):
        found = []
        for large in "1", "1e7", "1e15":
            folder = self.run_experiment(text(10, "x' = -x/100\nq'' = -10000*q",
                                              f"x = {large}\nq = 1e-9\nq' = 0",
                                              "methods = rk4\ndt = 0.01"))
            found.append(float(e2e.summary(folder)[0]["trusted_until"]))
        # Each step loses 0.0056 rad and 0.6% of the amplitude; 1% of the range is 2% of that.
        self.assertTrue(0.02 < found[0] < 0.04, found)
        self.assertAlmostEqual(max(found), min(found), places=9)

    def test_the_far_end_of_a_chain_may_be_too_small_for_a_double(self):
        """Cell k of this cascade holds t^k exp(-t)/k!, which underflows past k = 170."""
        rates = "\n".join(f"x{k}' = x{k - 1} - x{k}" for k in range(1, 200))
        starts = "\n".join(f"x{k} = 0" for k in range(1, 200))
        folder = self.run_experiment(text(1, "x0' = -x0\n" + rates, "x0 = 1\n" + starts,
                                          "methods = dopri5\ntolerance = 1e-9"))
        (run,) = e2e.records(folder)
        self.assertLess(run["error"], 1e-8)
        k = int(run["path_state"][1:])
        self.assertAlmostEqual(run["path_range"] * math.e * math.factorial(k), 1, places=6)
        self.assertRegex(claims.check(folder)[0]["sentence"], "a range of only .* abs_tolerance")

    def test_a_step_over_a_pulse_is_caught_when_the_pulse_comes(self):
        def level(t):
            return 0.4 * math.sqrt(math.pi) * math.exp(50.25 - t) * special.erfc(50.5 - t)

        peak = -optimize.minimize_scalar(lambda t: -level(t), bounds=(49, 52), method="bounded").fun
        missed_at = optimize.brentq(lambda t: level(t) - peak / 100, 45, 50)
        folder = self.run_experiment(text(60, "level' = 0.8*exp(-(t - 50)^2) - level", "level = 0",
                                          "methods = taylor, gsl-msbdf\ntolerance = 1e-3"))
        for row in e2e.summary(folder):
            with self.subTest(row["method"]):
                self.assertLess(float(row["error"]), 1e-3)  # it ends near the truth all the same
                self.assertAlmostEqual(float(row["path_error"]), 1, delta=0.01)
                self.assertAlmostEqual(float(row["trusted_until"]), missed_at, delta=0.001)

    def test_long_steps_of_high_order_are_not_blamed_for_the_gaps_between_them(self):
        folder = self.run_experiment(oscillator(60, "methods = gauss16\ndt = 3") + """
[sweep adaptive]
methods = taylor, dop853, gsl-bsimp, gsl-msadams
tolerance = 1e-10
""")
        for row in e2e.summary(folder):
            with self.subTest(row["method"]):
                # An oscillator's error grows to the end, and its range is 2.
                self.assertLess(float(row["path_error"]), max(float(row["error"]), 1e-9))

    def test_a_users_stepper_is_judged_between_its_steps_too(self):
        self.write("mine.c", """
            #include "pendulab_stepper.h"
            void step(real t, real h, real y[DIM])
            {
                real slope[DIM];
                rhs(t, y, slope);
                y[0] += h * slope[0];
            }
            """)
        pulse = text(4, "y' = sign(t - 2.25) - 2*sign(t - 2.5) + sign(t - 2.75)", "y = 0",
                     "methods = mine\ndt = 1")
        (row,) = e2e.summary(self.run_experiment(pulse, "--stepper", "mine.c"))
        self.assertAlmostEqual(float(row["error"]), 0)
        self.assertAlmostEqual(float(row["path_error"]), 1)
        self.assertAlmostEqual(float(row["trusted_until"]), 2.2525)

    def test_a_state_that_rests_at_zero_is_not_held_to_a_range_of_zero(self):
        """A circular orbit, whose radial speed is 0 but for rounding."""
        folder = self.run_experiment(text(
            20, "r'' = r*a'^2 - 1/r^2\na'' = -2*r'*a'/r", "r = 3\nr' = 0\na = 0\na' = 3^-1.5",
            "methods = rk4\ndt = 0.01"))
        self.assertLess(float(e2e.summary(folder)[0]["path_error"]), 1e-12)


class References(e2e.TestCase):
    def test_without_a_reference_conserved_quantities_are_still_measured(self):
        experiment = text(10, "x'' = -x\nenergy = x^2 + x'^2", "x = 1\nx' = 0",
                          "methods = euler\ndt = 1", "reference = none")
        folder = self.run_experiment(experiment)
        (row,) = e2e.summary(folder)
        self.assertEqual((row["reference"], row["energy_error"]), ("none", "1023"))
        self.assertEqual([row[key] for key in ("error", "path_error", "trusted_until")], [""] * 3)
        self.assertFalse(list(folder.glob("truth/*")))
        refusal = self.pendulab("recommend", "study.ini", "--error", "1", status=1).stderr
        self.assertIn("reference = none", refusal)

    def test_a_reference_that_ends_early_still_says_when_a_run_strays(self):
        """y = 1/(1 - t) blows up at t = 1, and Euler's method lags behind it."""
        folder = self.run_experiment(text(1.05, "y' = y^2", "y = 1", "methods = euler\ndt = 0.05"))
        (row,) = e2e.summary(folder)
        self.assertEqual(row["error"], "")
        self.assertTrue(0 < float(row["trusted_until"]) < float(row["reference_reach"]) < 1)
        self.assertIn("strays", row["warnings"])


class Stability(e2e.TestCase):
    """On x'' = -x, a step of RK4 multiplies x^2 + v^2 by 1 - dt^6/72 + dt^8/576, which passes 1 at
    dt = 2 sqrt(2). Euler's multiplies it by 1 + dt^2. Verlet is neutral up to dt = 2."""

    @classmethod
    def setUpClass(cls):
        folder = cls.class_folder()
        (folder / "study.ini").write_text(oscillator(
            200, "methods = euler, verlet, rk4\ndt = 0.1, 0.5, 1, 1.9, 2.1, 2.7, 2.9"))
        e2e.pendulab("run", "study.ini", "--no-timing", "--no-plots", cwd=folder)
        cls.runs = {(r["method"], r["dt"]): r for r in e2e.records(folder / "results/study")}

    def steps_with(self, method, code):
        return [dt for (name, dt), run in self.runs.items()
                if name == method and code in run.get("warnings", "").split()]

    def test_runs_that_grow_without_bound_are_unstable(self):
        self.assertEqual(self.steps_with("euler", "unstable"), [0.1, 0.5, 1, 1.9, 2.1, 2.7, 2.9])
        self.assertEqual(self.steps_with("verlet", "unstable"), [2.1, 2.7, 2.9])
        self.assertEqual(self.steps_with("rk4", "unstable"), [2.9])

    def test_runs_that_lose_the_motion_are_damped(self):
        self.assertEqual(self.steps_with("rk4", "numerical-damping"), [1, 1.9, 2.1, 2.7])
        self.assertEqual(self.steps_with("verlet", "numerical-damping"), [])
        at_three_quarters = (1 - 1 / 72 + 1 / 576)**(150 / 2)
        self.assertAlmostEqual(self.runs["rk4", 1]["motion_kept"], at_three_quarters, delta=0.02)

    def test_further_runs_find_the_step_at_which_each_trouble_ends(self):
        self.assertEqual(self.runs["rk4", 2.9]["stable_dt"], 2.8)
        self.assertIn(self.runs["verlet", 2.9]["stable_dt"], (1.9, 2))
        self.assertNotIn("stable_dt", self.runs["euler", 2.9])
        # Verlet's phase gains t dt^2/24, and 1% of the range is 0.02 rad.
        self.assertAlmostEqual(self.runs["verlet", 2.9]["trusted_dt"], math.sqrt(0.02 * 24 / 200),
                               delta=0.0015)

    def test_a_resonance_that_is_missed_is_not_called_damping(self):
        """Verlet's frequency is 7% high at this step, so it beats where the truth grows."""
        folder = self.run_experiment(text(100, "x'' = -x + cos(t)", "x = 0\nx' = 0",
                                          "methods = verlet, rk4\ndt = 1.2"))
        self.assertEqual([row["warnings"] for row in e2e.summary(folder)],
                         ["strays", "numerical-damping strays"])

    def test_growth_and_decay_that_are_true_get_no_warning(self):
        for equations in "x'' = x", "x'' = -x - x'/5", "x'' = -x + cos(t)", "x'' = 1":
            with self.subTest(equations):
                folder = self.run_experiment(text(60, equations, "x = 1\nx' = 0",
                                                  "methods = rk4, euler-cromer\ndt = 0.1"))
                for row in e2e.summary(folder):
                    self.assertNotRegex(row["warnings"], "unstable|damping")


if __name__ == "__main__":
    e2e.main()
