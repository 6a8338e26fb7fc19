"""Which of many cases are drawn."""

import json

import e2e
from test_plots import Plots, stems

SWEEP = """
    [experiment]
    duration = 10*{time}
    samples = 50
    [equations]
    x'' = -(w/T)^2*x
    [parameters]
    w = 0.7
    T = {time}
    [initial]
    x = {length}
    x_dot = 0
    [sweep s]
    methods = rk4
    dt = 0.1*{time}
    {swept}
"""
# One case is far slower than the rest, and one is unstable. Neither is first, last or in the middle.
UNEVEN = "w = 2, 2.1, 0.1, 2.2, 2.3, 2.4, 2.5, 40, 2.6"


class ChosenCases(Plots):
    def drawn(self, swept, more="", time=1, length=1, kind="states-"):
        self.plots = self.study(SWEEP.format(swept=swept, time=time, length=length) + more)
        return {stem[len(kind):] for stem in stems(self.plots) if stem.startswith(kind)}

    def test_the_odd_ones_are_drawn_in_any_units(self):
        drawn = self.drawn(UNEVEN, kind="stability-")
        self.assertEqual(len(drawn), 3)
        self.assertLess({"w0.1", "w40"}, drawn)
        findings = json.loads((self.plots.parent / "findings.json").read_text("utf-8"))["findings"]
        named = {finding["figure"] for finding in findings if finding.get("figure")}
        self.assertTrue(named)
        self.assertLessEqual(named, set(stems(self.plots)))
        self.assertEqual(self.drawn(UNEVEN, time=1e-3, length=1e6, kind="stability-"), drawn)

    def test_cases_that_are_alike_are_taken_evenly(self):
        self.assertEqual(self.drawn("x = 2, 3, 4, 5, 6, 7, 8"), {"x2", "x5", "x8"})

    def test_the_case_with_most_runs_keeps_its_figures(self):
        steps = "[sweep steps]\nmethods = rk4\ndt = 0.05, 0.025, 0.0125\nw = 2.4"
        self.assertEqual(self.drawn(UNEVEN, steps, kind="order-"), {"w2.4"})
        self.assertIn("phase-portrait-w2.4", stems(self.plots))


if __name__ == "__main__":
    e2e.main()
