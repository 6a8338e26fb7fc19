"""The figures of invariants and observables, and of states that hold one of pendulab's names."""

import math
import re

import e2e
from test_plots import Plots, captions, curves, run_table, stems, texts

# x = cos t, v = -sin t. Each step of Euler's method multiplies x² + v² by 1 + dt².
CIRCLE = """
    [experiment]
    duration = 4
    {experiment}
    [equations]
    x' = v
    v' = -x
    [initial]
    x = 1
    v = 0
    [sweep s]
    methods = euler, rk4
    dt = 0.05, 0.025
"""


def circle(extra, experiment=""):
    return CIRCLE.format(experiment=experiment) + extra


class Quantities(Plots):
    def test_an_invariant_gets_the_figures_and_data_that_it_would_as_the_energy(self):
        text = circle("figures = each\n[invariants]\nsize = x^2 + v^2\n[units]\nsize = m²")
        plots = self.study(text.replace("v' = -x", "v' = -x\nenergy = x^2 + v^2"))
        of_energy = [stem for stem in stems(plots) if stem.startswith("energy-")]
        self.assertEqual(len(of_energy), 9)
        page = captions(plots)
        for stem in of_energy:
            twin = stem.replace("energy", "size")
            self.assertEqual(curves(plots / f"{twin}.csv"), curves(plots / f"{stem}.csv"))
            said = " ".join(texts(plots / f"{twin}.svg"))
            self.assertIn("m²)", said)
            self.assertNotIn("energy", (said + page[twin]).lower())
        self.assertIn(">The invariant size</h3>", (plots.parent / "report.html").read_text("utf-8"))

    def test_without_energy_or_reference_an_invariants_error_is_held_against_cost(self):
        plots = self.study(circle("[invariants]\nsize = x^2 + v^2", "reference = none"))
        self.assertIn("largest size error", texts(plots / "error-vs-evaluations.svg"))
        drawn = dict(point for curve in curves(plots / "error-vs-evaluations.csv") for point in curve)
        self.assertAlmostEqual(drawn[80], (1 + 0.05**2) ** 80 - 1, delta=1e-3)
        self.assertEqual([stem for stem in stems(plots) if "state-error" in stem], [])

    def test_an_observable_lies_over_the_reference_with_its_own_comparison_curves(self):
        plots = self.study(
            circle("[observables]\np = x*v\nq = x + v\n[compare guess]\np = -sin(2*t)/2")
        )
        for t, value in curves(plots / "p-by-method.csv")[0]:
            self.assertAlmostEqual(value, -math.sin(2 * t) / 2, delta=2e-3)
        self.assertIn("reference", texts(plots / "p-by-method.svg"))
        self.assertIn("guess", texts(plots / "p-by-method.svg"))
        self.assertIn("guess", texts(plots / "compare-p.svg"))
        self.assertNotIn("guess", texts(plots / "q-by-method.svg"))
        self.assertNotIn("compare-q", stems(plots))

    def test_a_map_shows_an_invariants_error_and_an_observables_final_value(self):
        plots = self.study("""
            [experiment]
            duration = 1
            [equations]
            dt' = v
            v' = -dt
            [initial]
            dt = 1
            v = 0
            [invariants]
            size = dt^2 + v^2
            [observables]
            twice = 2*dt
            [ensemble grid]
            methods = euler
            dt = 0.01
            param.dt = 1, 2, 3
        """)
        growth = (1 + 0.01**2) ** 100
        final = (complex(1, 0.01) ** 100).real
        for stem, expected in (
            ("ensemble-grid", lambda x: x * final),
            ("ensemble-grid-twice", lambda x: 2 * x * final),
            ("ensemble-grid-size", lambda x: x * x * (growth - 1)),
        ):
            (curve,) = curves(plots / f"{stem}.csv")
            self.assertEqual([x for x, _ in curve], [1, 2, 3])
            for x, y in curve:
                self.assertAlmostEqual(y / expected(x), 1, delta=2e-3)
        self.assertEqual([s for s in stems(plots) if "quantiles" in s], ["quantiles-grid-size"])

    def test_no_name_takes_another_figures_place(self):
        plots = self.study(circle("""
            [observables]
            ensemble = x*v
            θ = x + v
            φ = x - v
            [ensemble error]
            methods = euler
            dt = 0.1
            x = 1, 2
        """))
        self.assertIn("final x", texts(plots / "ensemble-error.svg"))
        self.assertIn("|ensemble error|", texts(plots / "ensemble-error-2.svg"))
        for name in "θφ":
            self.assertIn(f"|{name} error|", texts(plots / f"{name}-error.svg"))

    def test_of_many_quantities_eight_are_drawn_and_all_are_in_the_table(self):
        lines = "".join(f"q{i} = {i + 1}*x\n" for i in range(11))
        text = circle(f"[observables]\n{lines}", "reference = none")
        plots = self.study(text.replace("0.05, 0.025", "0.05").replace("*x\n", "*(x^2 + v^2)\n"))
        drawn = [stem for stem in stems(plots) if stem.endswith("-by-method")]
        self.assertEqual(drawn, [f"q{i}-by-method" for i in range(8)])
        page = (plots.parent / "report.html").read_text("utf-8")
        self.assertIn("Of 11 invariants and observables, the first 8 are drawn", page)
        error = float(run_table(plots)[0]["q10 error"])
        self.assertAlmostEqual(error, 11 * ((1 + 0.05**2) ** 80 - 1), delta=0.01)


class StatesWithOurNames(Plots):
    STUDY = """
        [experiment]
        duration = 2
        [equations]
        {name}' = v
        v' = -{name}
        [initial]
        {name} = 1
        v = 0
        [sweep]
        methods = dopri5
        tolerance = 1e-6
    """

    def figure_data(self, plots):
        return {path.name: repr(curves(path)) for path in plots.glob("*.csv")}

    def test_figures_do_not_depend_on_what_a_state_is_called(self):
        expected = self.figure_data(self.study(self.STUDY.format(name="x")))
        self.assertLessEqual({"step-size.csv", "state-error.csv", "states.csv"}, set(expected))
        for name in ("step", "state_error", "energy_error", "dt"):
            self.assertEqual(self.figure_data(self.study(self.STUDY.format(name=name))), expected, name)

    def test_a_state_called_energy_is_not_taken_for_the_energy(self):
        study = """
            [experiment]
            duration = 2
            [lagrangian]
            coordinates = {name}
            velocities = v
            kinetic = v^2/2
            potential = {name}^2/2
            [initial]
            {name} = 1
            v = 0
            [sweep]
            methods = euler
            dt = 0.01
        """
        expected = self.figure_data(self.study(study.format(name="x")))
        self.assertIn("energy-by-method.csv", expected)
        self.assertEqual(self.figure_data(self.study(study.format(name="energy"))), expected)

    def test_a_header_that_has_the_name_twice_is_read_as_the_first_release_meant_it(self):
        plots = self.study(self.STUDY.format(name="step"))
        expected = self.figure_data(plots)
        (series,) = (plots.parent / "series").iterdir()
        text = series.read_text("utf-8")
        self.assertIn(",result.step", text)
        series.write_text(text.replace(",result.step", ",step"), encoding="utf-8")
        listing = plots.parent / "checksums.csv"
        kept = re.sub(r"(?m)^series/.*\n", "", listing.read_text("utf-8"))
        listing.write_text(kept, encoding="utf-8")
        (plots / "step-size.csv").unlink()
        self.pendulab("plot", plots.parent)
        self.assertEqual(self.figure_data(plots), expected)


if __name__ == "__main__":
    e2e.main()
