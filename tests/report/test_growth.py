"""The error's growth on log-log axes, against the laws of Calvo and Sanz-Serna (1993)."""

import math
import re

import e2e
from test_plots import Plots, captions, curves, stems, texts

SWING = """
    [experiment]
    duration = {duration}
    [equations]
    x'' = {force}
    energy = x'^2/2 + {potential}
    [initial]
    x = 1.5
    x_dot = 0
    [sweep s]
    methods = {methods}
    dt = {dt}
"""


class Growth(Plots):
    def swing(self, force, potential, duration, methods="verlet, rk4", dt=0.1):
        text = SWING.format(force=force, potential=potential, duration=duration, methods=methods,
                            dt=dt)
        self.plots = self.study(text)
        self.caption = captions(self.plots).get("error-growth")

    def slopes(self):
        legend = "\n".join(texts(self.plots / "error-growth.svg"))
        return {name: float(slope) for name, slope in re.findall(r"(\S+), .*slope (.*)", legend)}

    def test_a_symplectic_error_grows_as_t_and_another_as_its_square(self):
        self.swing("-sin(x)", "-cos(x)", 3000, "yoshida4, rk4", 0.15)
        slopes = self.slopes()
        self.assertAlmostEqual(slopes["yoshida4"], 1, delta=0.11)
        self.assertAlmostEqual(slopes["rk4"], 2, delta=0.11)
        guides = [math.log(b[1] / a[1]) / math.log(b[0] / a[0])
                  for a, b in curves(self.plots / "error-growth.csv")[-2:]]
        self.assertEqual([round(slope, 2) for slope in guides], [2, 1])
        self.assertIn("period depends on its energy", self.caption)

    def test_on_a_linear_oscillator_both_grow_as_t(self):
        self.swing("-x", "x^2/2", 500)
        self.assertEqual(self.slopes(), {"verlet": 1, "rk4": 1})
        self.assertIn("are linear", self.caption)
        end, error = curves(self.plots / "error-growth.csv")[1][-1]
        self.assertAlmostEqual(error / (1.5 * end * 0.1**4 / 120), 1, delta=0.02)  # RK4's lag

    def test_no_law_is_claimed_with_damping(self):
        self.swing("-sin(x) - x'/10", "-cos(x)", 100, "rk4")
        self.assertIn("no method need follow", self.caption)
        self.assertNotIn("symplectic", self.caption)

    def test_chaos_has_no_slope(self):
        self.swing("-sin(x) - x'/2 + 1.2*sin(2*t/3)", "-cos(x)", 200, "rk4", 0.04)
        self.assertIn("exponentially", self.caption)
        self.assertEqual(self.slopes(), {})

    def test_a_single_swing_has_no_figure(self):
        self.swing("-x", "x^2/2", 5)
        self.assertNotIn("error-growth", stems(self.plots))


if __name__ == "__main__":
    e2e.main()
