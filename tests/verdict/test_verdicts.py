"""energy_trend and trusted_until on real runs, whose behaviour theory predicts."""

import e2e


class Verdicts(e2e.TestCase):
    def column(self, name, system, duration, *sweeps):
        text = f"[experiment]\nsystem = {system}\nduration = {duration}\ntime_limit = 600\n"
        text += "".join(f"[sweep s{i}]\n{sweep}\n" for i, sweep in enumerate(sweeps))
        return [row[name] for row in e2e.summary(self.run_experiment(text))]

    def trends(self, *arguments):
        return self.column("energy_trend", *arguments)

    def test_on_simple_only_the_symplectic_method_is_bounded(self):
        fixed = "methods = euler-cromer, rk4, euler\ndt = 0.01"
        adaptive = "methods = gsl-rkf45\ntolerance = 1e-8"
        for duration in (20, 80, 5000):
            self.assertEqual(
                self.trends("simple", duration, fixed, adaptive), ["bounded"] + 3 * ["drifting"]
            )

    def test_less_than_a_swing_shows_no_trend(self):
        sweep = "methods = euler-cromer, rk4, euler\ndt = 0.001"
        self.assertEqual(self.trends("simple", 0.3, sweep), 3 * ["unclear"])

    def test_errors_that_rounding_explains_are_round_off(self):
        walks = self.trends("simple", 80, "methods = rk4\ndt = 1e-4\ntheta = 1, 1.2, 1.4, 1.6, 1.8")
        self.assertEqual(walks, 5 * ["round-off"])
        projected = self.trends("simple", 80, "methods = rk4-projected\ndt = 0.01")
        self.assertEqual(projected, ["round-off"])

    def test_damping_takes_errors_away_and_a_drive_makes_them_grow(self):
        sweep = "methods = euler-cromer, rk4\ndt = 0.01"
        self.assertEqual(self.trends("damped", 80, sweep), 2 * ["bounded"])
        self.assertEqual(self.trends("driven", 80, sweep), 2 * ["drifting"])

    def test_in_chaos_trust_lasts_longer_with_smaller_steps_and_more_digits(self):
        steps = "methods = rk4\ndt = 1e-2, 1e-3, 1e-4"
        digits = "methods = rk4\ndt = 4e-5\nprecision = float, double"
        coarse, middle, fine, single, double = map(
            float, self.column("trusted_until", "double", 60, steps, digits)
        )
        self.assertTrue(0 < coarse < middle < fine < 60, (coarse, middle, fine))
        self.assertLess(single, double)


if __name__ == "__main__":
    e2e.main()
