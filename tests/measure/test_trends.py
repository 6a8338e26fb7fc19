"""The band, the steady drift and the verdict of real runs, whose behaviour theory predicts."""

import math

import e2e

SPRING = """
    [equations]
    x'' = -x
    energy = (x^2 + x'^2)/2
    [initial]
    x = 1
    x' = 0
"""


class Trends(e2e.TestCase):
    def rows(self, duration, *sections):
        text = "\n".join(("[experiment]", f"duration = {duration}", *sections))
        return e2e.summary(self.run_experiment("\n".join(map(str.strip, text.splitlines()))))

    def trends(self, *arguments, quantity="energy"):
        return [row[f"{quantity}_trend"] for row in self.rows(*arguments)]

    def test_the_band_and_the_drift_on_a_spring_are_those_of_the_methods_matrices(self):
        dt = 0.1
        verlet, rk4 = self.rows(60, SPRING, f"[sweep]\nmethods = verlet, rk4\ndt = {dt}")
        # Verlet keeps x'^2 + (1 - dt^2/4) x^2, and each step of RK4 scales the energy by |R(i dt)|^2.
        self.assertAlmostEqual(float(verlet["energy_band"]) / (dt**2 / 16), 1, delta=0.005)
        self.assertLess(
            abs(float(verlet["energy_steady_drift"])),
            float(verlet["energy_steady_drift_uncertainty"]),
        )
        rate = math.log(1 - dt**6 / 72 + dt**8 / 576) / dt / 2
        self.assertAlmostEqual(float(rk4["energy_steady_drift"]) / rate, 1, delta=1e-4)

    def test_a_drift_under_a_wide_band_foretells_the_error_of_a_long_run(self):
        study = """
            [equations]
            u' = u*(v - 2)
            v' = v*(1 - u)
            energy = log(u) - u + 2*log(v) - v
            [initial]
            u = 2
            v = 2
            [sweep]
            methods = gauss2, rk4
            dt = 0.12
        """
        for short, long in zip(self.rows(100, study), self.rows(10000, study)):
            self.assertEqual(short["energy_trend"], "drifting")
            foretold = float(short["energy_steady_drift"])
            self.assertAlmostEqual(foretold / float(long["energy_drift"]), 1, delta=0.05)

    def test_an_error_that_explodes_or_takes_all_the_energy_is_drifting(self):
        sweep = "[sweep]\nmethods = verlet, rk4\ndt = 1.9, 2.1, 2.9"
        for duration in (200, 900):  # By 900 an energy has overflowed.
            self.assertEqual(self.trends(duration, SPRING, sweep), ["bounded"] + 5 * ["drifting"])

    def test_steps_that_resonate_with_the_swing_do_not_pass_for_drift(self):
        study = """
            [equations]
            x'' = -4*sin(x)
            energy = x'^2/2 - 4*cos(x)
            [initial]
            x = 1.6
            x' = 0.4
            [sweep]
            methods = verlet
            dt = 0.365, 0.367, 0.369, 0.371, 0.373
        """
        self.assertNotIn("drifting", self.trends(30, study))
        self.assertEqual(self.trends(10000, study), 5 * ["bounded"])

    def test_a_large_constant_hides_only_an_error_that_is_below_its_rounding(self):
        study = """
            [invariants]
            shifted = abs((x^2 + x'^2)/2 + big) - big
            [parameters]
            big = 1
            [sweep]
            methods = rk4
            dt = 0.1
            big = 1, 1e8, 1e12
        """
        # RK4 loses 1.4e-5, and a double near 1e12 is a multiple of 1.2e-4.
        self.assertEqual(
            self.trends(200, SPRING, study, quantity="shifted"), ["drifting", "drifting", "round-off"]
        )

    def test_a_verdict_does_not_depend_on_units_or_on_an_unrelated_state(self):
        study = """
            [equations]
            x'' = -(x + x^3/size^2)/tick^2
            z'' = -(pace/tick)^2*z
            energy = ((x'*tick)^2 + x^2 + x^4/size^2/2)/2 + 3*size^2
            [parameters]
            size = 1
            pace = 0
            tick = {tick}
            [initial]
            x = size
            x' = 0
            z = 1e9
            z' = 0
            [sweep]
            methods = verlet, rk4, gauss16
            dt = 0.02*{tick}
            size = 1e-15, 1, 1e15
            pace = 0, 20
        """
        expected = {
            3: {"verlet": "unclear", "rk4": "unclear", "gauss16": "round-off"},
            50: {"verlet": "bounded", "rk4": "drifting", "gauss16": "round-off"},
        }
        for tick in (1e-15, 1, 1e15):
            for ticks, trends in expected.items():
                rows = self.rows(ticks * tick, study.format(tick=tick))
                found = {(row["method"], row["energy_trend"]) for row in rows}
                self.assertEqual(found, set(trends.items()), (tick, ticks))

    def test_verlet_keeps_a_planets_spin_and_turns_its_orbit(self):
        text = (e2e.SOURCE / "experiments/kepler.ini").read_text("utf-8").split("[sweep")[0]
        sweep = "[sweep]\nmethods = verlet\ndt = 0.002, 0.0002\n"
        for row in e2e.summary(self.run_experiment(text + sweep)):
            found = [row[f"{name}_trend"] for name in ("energy", "angular_momentum", "runge_lenz_y")]
            self.assertEqual(found, ["bounded", "round-off", "drifting"])


if __name__ == "__main__":
    e2e.main()
