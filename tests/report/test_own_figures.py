"""[figure] sections, held against the motion of an oscillator."""

import html
import math
import re

import e2e
from drawn import ONE_RUN, FigureTest, pieces, points, script, words

# x = cos(w t) and v = -w sin(w t), for the start t = 0.
SYSTEM = """
[parameters]
w = 2
period = 2*pi/w
[definitions]
speed2 = v^2/w^2
[equations]
x' = v
v' = -w^2*x
energy = v^2/2 + w^2*x^2/2
[initial]
x = 1
v = 0
[units]
x = m
t = s
[event tick]
every = period/4
"""
SWEEP = "[sweep fixed]\nmethods = rk4, verlet\ndt = 0.02, 0.01, 0.005\n"


def study(rest, duration=5, more=""):
    return f"[experiment]\nduration = {duration}\n{more}\n{SYSTEM}{rest}"


class Drawing(FigureTest):
    def test_each_kind_of_figure_shows_the_true_numbers(self):
        folder = self.draw(study(ONE_RUN + """
[sweep steps]
methods = verlet
dt = 0.02, 0.01, 0.005
[ensemble scan]
methods = rk4
dt = 0.01
w = linspace(1, 3, 21)
[figure wave]
y = x
sweep = one
from = period/2
to = 4
[figure circle]
x = x^2
y = speed2 + energy'
sweep = one
[figure turn]
y = 3*t + 0*x
wrap = y
sweep = one
[figure size]
y = v
log = y
sweep = one
[figure ticks]
y = x
event = tick
sweep = one
[figure ends]
x = period
y = final_x
sweep = scan
[figure diagram]
x = w
y = v
event = tick
sweep = scan
from = period/8
to = 3*period/8
[figure order]
x = dt
y = energy_error
log = x, y
methods = stormer-verlet
title = `false` "$HOME" <b>a_1
[figure ../up]
y = sqrt(-1 - x^2)
sweep = one
"""))
        wave = points(folder, "wave")
        self.assertOnCurve(wave, lambda t: math.cos(2 * t), 1e-2)
        self.assertAlmostEqual(wave[0][0], math.pi / 2, delta=0.011)
        self.assertAlmostEqual(wave[-1][0], 4)
        for label in ("t (s)", "x (m)"):
            self.assertIn(label, script(folder, "wave"))
        self.assertOnCurve(points(folder, "circle"), lambda x2: 1 - x2, 1e-5, least=2)

        turns = pieces(folder, "turn")
        self.assertEqual(len(turns), 3)
        for number, piece in enumerate(turns):
            self.assertOnCurve(piece, lambda t, k=number: 3 * t - 2 * math.pi * k, 1e-4, least=2)

        self.assertOnCurve(points(folder, "size"), lambda t: abs(2 * math.sin(2 * t)), 0.05)
        self.assertIn("|v|", script(folder, "size"))
        self.assertEqual([round(y, 5) for _, y in points(folder, "ticks")], [1, 0, -1, 0, 1, 0, -1])
        # The data keep five digits of the period, and the slope is up to 7.
        self.assertOnCurve(points(folder, "ends"), lambda p: math.cos(10 * math.pi / p), 4e-4, 21)
        self.assertOnCurve(points(folder, "diagram"), lambda w: -w, 1e-4, 21)

        # Verlet's energy falls by at most w^4 dt^2/8. The built-in figure keeps its name.
        self.assertOnCurve(points(folder, "order-2"), lambda dt: 2 * dt**2, 1e-6, 3)
        self.assertIn("plots/order-2.svg", self.said.stderr)
        self.assertNotIn("HOME", script(folder, "order"))
        self.assertIn('`false` "$HOME" <b>a_1', html.unescape((folder / "plots/order-2.svg").read_text()))
        self.assertIn('`false` "$HOME" <b>a_1', words(folder))

        self.assertRegex(self.said.stderr, r"\[figure \.\./up\] has nothing to draw.*not defined")
        self.assertIn("[figure ../up] has nothing to draw", words(folder))
        self.assertIn("Your figures", words(folder))
        self.assertIn("results/study/plots/wave.svg", self.said.stdout)

    def test_a_step_and_a_precision_narrow_the_runs(self):
        folder = self.draw(study(SWEEP + "precision = float, double\n[figure one]\ny = x\ndt = 10 ms\nprecision = float"))
        names = {row["name"] for row in e2e.rows(folder / "plots/one.csv")}
        self.assertEqual(names, {"rk4 | dt = 0.01", "verlet | dt = 0.01"})

    def test_sparse_rows_are_not_joined_and_the_closeup_is_used(self):
        folder = self.draw(study(ONE_RUN + """
[figure early]
y = x
to = -110
[figure late]
x = x
y = v
from = -1000
[figure sum]
y = x^2 + speed2 - 1
to = -110
""", duration=-2000, more="start = -100"))
        # The series has about one row to a unit of time, and only the close-up follows the swings.
        early = pieces(folder, "early")
        self.assertEqual(len(early), 1)
        self.assertOnCurve(early[0], lambda t: math.cos(2 * (t + 100)), 0.05, least=40)
        self.assertEqual([round(early[0][i][0]) for i in (0, -1)], [-110, -100])
        self.assertIn("too sparse", words(folder))
        self.assertOnCurve([(0, x**2 + v**2 / 4) for x, v in points(folder, "late")], lambda _: 1, 1e-4)
        plotted = [line for line in script(folder, "late").splitlines() if "using" in line]
        self.assertTrue(plotted)
        self.assertFalse([line for line in plotted if "with lines" in line])
        # RK4 loses (w dt)^6/72 of it at each step; the close-up's rounding would show as 1e-6.
        scale = re.search(r"10⁻(.)", script(folder, "sum"))
        unit = 10.0 ** -"⁰¹²³⁴⁵⁶⁷⁸⁹".index(scale[1]) if scale else 1
        self.assertLess(min(1, unit) * max(abs(y) for _, y in points(folder, "sum")), 1e-8)

    def test_a_run_that_blows_up_hides_no_other_and_symbols_keep_their_names(self):
        folder = self.draw("""
            [experiment]
            duration = 20
            [parameters]
            figure = 100
            wrap = 1
            [equations]
            step' = -figure*(step - wrap)
            [initial]
            step = 0
            [sweep figure]
            methods = euler
            dt = 0.05, 0.005
            [sweep many]
            methods = rk4
            dt = geomspace(0.01, 0.005, 17)
            [figure both]
            y = step
            sweep = figure
            [figure crowd]
            y = step/wrap
            sweep = many
            """, "--set", "figure.dt=0.04, 0.005")
        self.assertLess(max(abs(y) for _, y in points(folder, "both")), 3.1)
        self.assertIn("euler, dt = 0.04", script(folder, "both"))
        self.assertIn("blows up", words(folder))
        self.assertIn("It asks for 17 curves, and the limit is 16", self.said.stderr)


class Faults(FigureTest):
    def test_a_fault_is_named_before_anything_is_written(self):
        head = study(SWEEP + "[ensemble scan]\nmethods = heun\ndt = 0.1\nw = 1, 2\n[figure f]\n")
        first = head.count("\n") + 1
        for keys, line, cause in [
            ("y = enrgy", 0, "unknown symbol 'enrgy'; did you mean 'energy'?"),
            ("y = E", 0, "did you mean 'energy'?"),
            ("y = x\ntitel = a", 1, "unknown key 'titel'; did you mean 'title'?"),
            ("y = x\nevent = tock", 1, "unknown event 'tock'; did you mean 'tick'?"),
            ("y = x\nsweep = fixd", 1, "unknown sweep 'fixd'; did you mean 'fixed'?"),
            ("y = x\nmethods = rk4, euler", 1, "chooses no run of euler; the study runs rk4, verlet"),
            ("y = x\nmethods = heun\nsweep = fixed", 1, "chooses no run of heun"),
            ("y = x\ndt = 0.3", -1, "none has the dt, tolerance or precision"),
            ("y = x\nprecision = flaot", 1, "did you mean 'float'?"),
            ("y = x\nsweep = scan", 1, "an ensemble stores no series"),
            ("y = step\nsweep = fixed", 1, "only an adaptive run"),
            ("x = t", -1, "has no y"),
            ("y = 0,5*x", 0, "decimal comma"),
            ("x = x, v\ny = x, v, t", 1, "x lists 2 expressions and y lists 3"),
            ("x = dt\ny = x", 0, "x has one value for a whole run"),
            ("y = energy_error\nevent = tick", 0, "a firing stores only"),
            ("y = x\nlog = z", 1, "unknown axis 'z'"),
            ("y = x\nfrom = 6", 1, "goes from t = 0 to 5"),
            ("y = x\nfrom = 3\nto = 2", 1, "in that order"),
            ("y = x\nto = x", 1, "only numbers and parameters"),
        ]:
            with self.subTest(keys):
                self.write("bad.ini", head + keys)
                said = self.pendulab("run", "bad.ini", status=2).stderr
                self.assertRegex(said, rf"^bad\.ini:{first + line}: .*{re.escape(cause)}")
                self.assertEqual(e2e.files_in(self.folder), ["bad.ini"])


if __name__ == "__main__":
    e2e.main()
