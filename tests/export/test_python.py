"""The exported Python runs under SciPy, and is the system that was typed."""

import json
import math
import runpy
import sys

import numpy as np

import e2e
import exported

FUNCTIONS = """
[experiment]
start = 1
duration = -0.5
[parameters]
lambda = 0.5
np = 2
[table load]
file = load.csv
[equations]
x' = load(y) - lambda*abs(x)^1.5 + asin(y/4) + erf(x) + sech(x) + if(x > 1, sqrt(x - 1), 0)
y' = -(x - y)^2/np + atan2(x, 2) + round(x) + mod(y, 0.4) - (y >= 1)*asinh(x)
[observables]
sum_of = x + y*t
[initial]
x = 0.5
y = 0.7
"""
BALL = """
[experiment]
duration = 5
[equations]
h'' = -8
[initial]
h = 4
h' = 0
[event bounce]
when = h
direction = down
set.h' = -0.5*h'
"""


class Python(e2e.TestCase):
    def module(self, text):
        self.write("study.ini", text)
        self.said = self.pendulab("export", "study.ini", "--lang", "python", "-o", ".").stdout
        return runpy.run_path(str(self.folder / "study.py"))

    def test_functions_and_their_derivatives(self):
        self.write("load.csv", "x,load\n0,0\n1,2\n2,-1\n")
        module = self.module(FUNCTIONS)
        self.assertEqual(module["T_SPAN"], (1, 0.5))
        for x, y in (0.5, 0.7), (1.7, 1.3), (-2.5, 2.1), (0.2, -0.5):
            expected = [
                np.interp(y, [0, 1, 2], [0, 2, -1]) - 0.5 * abs(x) ** 1.5 + math.asin(y / 4)
                + math.erf(x) + 1 / math.cosh(x) + math.sqrt(max(x - 1, 0)),
                -((x - y) ** 2) / 2 + math.atan2(x, 2) + round(x)
                + y % 0.4 - (y >= 1) * math.asinh(x),
            ]
            np.testing.assert_allclose(module["rhs"](0, [x, y]), expected, rtol=1e-13)
            self.assertAlmostEqual(module["quantities"](3, [x, y])["sum_of"], x + 3 * y)
            point = np.array([x + 0.01, y])
            slopes = [module["rhs"](0, point + d) - module["rhs"](0, point - d) for d in 1e-6 * np.eye(2)]
            np.testing.assert_allclose(module["jacobian"](0, point), np.transpose(slopes) / 2e-6, atol=1e-7)

    def test_its_output_passes_check(self):
        module = self.module("[experiment]\nsystem = double\nduration = 2\n")
        self.write("rows.csv", exported.execute(sys.executable, "study.py", cwd=self.folder))
        checked = self.pendulab("check", "study.ini", "rows.csv", "--json", "--no-plots")
        self.assertLess(json.loads(checked.stdout)["files"][0]["path_error"], 1e-7)
        stiffly = module["solve"](method="Radau", t_span=(0, 0.5))
        energies = [module["quantities"](0, stiffly.y[:, i])["energy"] for i in (0, -1)]
        self.assertAlmostEqual(*energies, delta=1e-6)

    def test_an_event_that_sets_ends_the_solve_and_says_so(self):
        module = self.module(BALL)
        self.assertIn("after_bounce", self.said)
        solution = module["solve"]()
        self.assertAlmostEqual(solution.t[-1], 1)
        state, _ = module["after_bounce"](1, solution.y[:, -1])
        np.testing.assert_allclose(state, [0, 4], atol=1e-9)

    def test_ticks_that_act_are_refused(self):
        self.write("study.ini", BALL + "[event kick]\nevery = 1\nset.h' = 1\n")
        refused = self.pendulab("export", "study.ini", "--lang", "python", status=2)
        self.assertIn("kick ticks", refused.stderr)
        self.assertEqual(e2e.files_in(self.folder), ["study.ini"])


if __name__ == "__main__":
    e2e.main()
