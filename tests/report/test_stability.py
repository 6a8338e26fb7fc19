"""Stability limits and regions against theory, and what their figure says."""

import json
import math
import re
import shutil

import e2e
from test_plots import Plots, captions, curves, stems, texts

SPRING = """
    [experiment]
    duration = {duration}
    samples = 50
    [equations]
    x'' = -k*x - c*x'
    [parameters]
    k = {k}
    c = {c}
    [initial]
    x = 1
    x_dot = 0
    [sweep s]
    methods = {methods}
    dt = {dt}
"""

# Chebyshev's T3(1 + z/9), whose three lobes touch; and Verlet, twice at half the step.
OWN_METHODS = """
    [method chebyshev]
    a2 = 1/27
    a3 = 0, 4/27
    b = 0, 0, 1
    [method halves]
    weights = 1/2, 1/2
"""

STEPPER = """
    #include "pendulab_stepper.h"
    {before}
    void step(real t, real h, real y[DIM]) {{
        real slope[DIM];
        rhs(t, y, slope);
        {body}
    }}
"""
EULER = "for (int i = 0; i < DIM; i++) y[i] += h * slope[i];"


def taylor(z, order):
    return sum(z**k / math.factorial(k) for k in range(order + 1))


def root(function, low, high):
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if function(middle) * function(low) > 0 else (low, middle)
    return low


RK4_REAL = root(lambda x: x**3 - 4 * x**2 + 12 * x - 24, 2, 3)


def spring(methods, dt, k=1, c=0, duration=1):
    return SPRING.format(methods=methods, dt=dt, k=k, c=c, duration=duration)


def limits(folder):
    return {row["method"]: row for row in e2e.rows(folder / "stability/limits.csv")}


def eigenvalues(folder):
    rows = e2e.rows(folder / "stability/eigenvalues-default.csv")
    return [complex(float(row["real"]), float(row["imaginary"])) for row in rows]


def marks(plots, label):
    """The points of the stability figure's curves whose legend starts so."""
    script = (plots / "stability.gp").read_text("utf-8").replace("\\\n    title", "title")
    lines = re.findall(r"^  data skip .*", script, flags=re.M)
    return [complex(*point) for line, curve in zip(lines, curves(plots / "stability.csv"))
            if f' title "{label}' in line for point in curve]


class Limits(e2e.TestCase):
    @classmethod
    def setUpClass(cls):
        """Every shard stores every method's limits, and this one compiles a single kernel."""
        folder = cls.class_folder()
        methods = ("euler, heun, rk4, gsl-rk4, euler-cromer, verlet, leapfrog, yoshida4, gauss2, "
                   "gauss4, gauss16, backward-euler, radau5, chebyshev, halves, rk4-projected")
        text = spring(methods, 0.1).replace("- c*x'", "\n    energy = x'^2 + k*x^2") + OWN_METHODS
        (folder / "s.ini").write_text(text, encoding="utf-8")
        e2e.pendulab("run", "s.ini", "--no-timing", "--no-plots", "--shard", "16/16", cwd=folder)
        cls.limits = limits(folder / "results/s")
        cls.boundaries = {}
        for row in e2e.rows(folder / "results/s/stability/regions.csv"):
            point = complex(float(row["real"]), float(row["imaginary"]))
            cls.boundaries.setdefault(row["method"], []).append(point)

    def assertLimits(self, method, **expected):
        for column, value in expected.items():
            found = self.limits[method][column]
            if value is None:
                self.assertEqual(found, "", (method, column))
            else:
                self.assertTrue(math.isclose(float(found), value, rel_tol=1e-7), (method, found))

    def test_explicit_methods(self):
        self.assertLimits("euler", real_axis=2, imaginary_axis=0, oscillator=0, iteration=None)
        self.assertLimits("heun", real_axis=2, imaginary_axis=0)
        self.assertLimits("rk4", real_axis=RK4_REAL, imaginary_axis=8**0.5, oscillator=8**0.5)
        self.assertLimits("gsl-rk4", real_axis=2 * RK4_REAL, imaginary_axis=2 * 8**0.5)
        self.assertLimits("chebyshev", real_axis=18, imaginary_axis=0)

    def test_partitioned_methods_have_an_interval_and_no_region(self):
        # Half the trace of Yoshida's step is 1 - h^2/2 + h^4/24 - w^2 (1 - 2 w)(1 - w)^2 w h^6/8.
        w = 1 / (2 - 2 ** (1 / 3))
        sixth = w**3 * (1 - 2 * w) * (1 - w) ** 2 / 8
        yoshida = root(lambda h: -1 / 2 + h**2 / 24 - sixth * h**4, 1, 2)
        for method, limit in (("euler-cromer", 2), ("verlet", 2), ("leapfrog", 2), ("halves", 4),
                              ("yoshida4", yoshida)):
            self.assertLimits(method, real_axis=None, imaginary_axis=None, oscillator=limit)
            self.assertNotIn(method, self.boundaries)

    def test_implicit_methods_have_no_limit_but_that_of_their_iteration(self):
        for method in "gauss2", "gauss4", "gauss16", "backward-euler", "radau5":
            self.assertLimits(method, real_axis=math.inf, imaginary_axis=math.inf)
        self.assertLimits("gauss2", iteration=2)  # the poles of their Pade approximants
        self.assertLimits("gauss4", iteration=12**0.5)
        self.assertLimits("radau5", iteration=None)
        for method in "gauss2", "gauss4", "gauss16":
            self.assertGreater(self.boundaries[method][-1].imag, 1000)
            for z in self.boundaries[method]:
                self.assertLessEqual(abs(z.real), 1e-4 * abs(z))

    def test_boundaries_lie_where_the_stability_function_has_size_1(self):
        functions = {
            "euler": (lambda z: 1 + z, -2),
            "heun": (lambda z: taylor(z, 2), -2),
            "rk4": (lambda z: taylor(z, 4), -RK4_REAL),
            "gsl-rk4": (lambda z: taylor(z / 2, 4) ** 2, -2 * RK4_REAL),
            "chebyshev": (lambda z: 4 * (1 + z / 9) ** 3 - 3 * (1 + z / 9), -18),
            "backward-euler": (lambda z: 1 / (1 - z), 2),
        }
        for method, (function, end) in functions.items():
            *points, last = self.boundaries[method]
            self.assertGreater(len(points), 50)
            self.assertAlmostEqual(last, end, delta=2e-3)
            for z in points:
                self.assertAlmostEqual(abs(function(z)), 1, delta=1e-4, msg=(method, z))

    def test_a_method_without_a_region_says_why(self):
        self.assertLimits("rk4-projected", real_axis=None, oscillator=None)
        self.assertIn("test equation", self.limits["rk4-projected"]["note"])


class OwnSteppers(e2e.TestCase):
    def test_each_has_its_limits_or_a_reason_and_none_harms_the_study(self):
        steppers = {
            "plain": ("#include <stdio.h>", f'if (h > 1) puts("long step"); {EULER}'),
            "cromer": ("", "y[1] += h * slope[1]; y[0] += h * y[1];"),
            "adams": ("static real last[DIM];", """for (int i = 0; i < DIM; i++) {
                y[i] += h * (t == 0 ? slope[i] : (3 * slope[i] - last[i]) / 2);
                last[i] = slope[i]; }"""),
            "crashes": ("#include <stdlib.h>", f"if (h > 1) abort(); {EULER}"),
            "built-in-force": ("", "y[1] -= h * y[0]; y[0] += h * y[1];"),
        }
        options = []
        for name, (before, body) in steppers.items():
            options += ["--stepper", self.write(f"{name}.c", STEPPER.format(before=before, body=body))]
        self.write("s.ini", spring(", ".join(steppers), 0.1))
        done = self.pendulab("run", "s.ini", "--no-timing", "--no-plots", *options)
        self.assertNotIn("long step", done.stdout + done.stderr)
        self.assertEqual({row["status"] for row in e2e.summary(self.folder / "results/s")}, {"ok"})
        found = limits(self.folder / "results/s")
        self.assertEqual([found["plain"][key] for key in ("real_axis", "oscillator")], ["2", "0"])
        self.assertEqual([found["cromer"][key] for key in ("real_axis", "oscillator")], ["", "2"])
        for name, reason in (("adams", "earlier"), ("crashes", "crashes"),
                             ("built-in-force", "does not solve")):
            self.assertEqual(found[name]["oscillator"], "")
            self.assertIn(reason, found[name]["note"])


class Figure(Plots):
    def test_the_steps_either_side_of_the_limit_are_drawn_as_recommend_finds_it(self):
        plots = self.study(spring("rk4", "0.5, 0.27, 0.26, 0.1", k=100, c=12))
        self.assertEqual(eigenvalues(plots.parent), [-6 + 8j])
        self.assertTrue(abs(taylor(0.26 * (-6 + 8j), 4)) < 1 < abs(taylor(0.27 * (-6 + 8j), 4)))
        self.assertEqual(marks(plots, "dt = 0.26"), [-1.56 + 2.08j, -1.56 - 2.08j])
        self.assertEqual(marks(plots, "past a limit"), [-1.62 + 2.16j, -1.62 - 2.16j])
        self.assertIn("limits: real 2.785, imaginary 2.828", texts(plots / "stability.svg"))
        self.assertIn("are linear", captions(plots)["stability"])
        done = self.pendulab("recommend", "study.ini", "--stable", "--methods", "rk4", "--json")
        self.assertTrue(0.26 <= json.loads(done.stdout)["dt"] < 0.27)

    def test_a_short_euler_step_is_outside_unless_the_damping_covers_it(self):
        """It needs dt < c/k."""
        for c, outside in (0, True), (0.0009, True), (0.0011, False):
            plots = self.study(spring("euler", 0.001, c=c, duration=0.01))
            self.assertEqual(bool(marks(plots, "past a limit")), outside, c)

    def test_backward_a_decay_is_the_motions_own_growth(self):
        plots = self.study(spring("rk4", 0.1, k=100, c=12, duration=-0.5))
        self.assertEqual(eigenvalues(plots.parent), [-6 + 8j])
        self.assertEqual(marks(plots, "dt = 0.1"), [0.6 + 0.8j, 0.6 - 0.8j])
        self.assertEqual(marks(plots, "past a limit"), [])
        self.assertIn("no fault of the method", captions(plots)["stability"])

    def test_a_growing_oscillation_may_still_be_too_fast(self):
        plots = self.study(spring("rk4", 0.5, k=100, c=-0.01))
        self.assertEqual(len(marks(plots, "past a limit")), 2)

    def test_eigenvalues_follow_the_motion_or_without_a_reference_its_start(self):
        """They are the roots of -cos(x)."""
        text = spring("verlet", 0.1, duration=6).replace("k*x - c*x'", "sin(x)")
        text = text.replace("x = 1", "x = 2.5")
        plots = self.study(text)
        found = eigenvalues(plots.parent)
        self.assertAlmostEqual(max(z.imag for z in found), 1, delta=0.01)  # no sample is at x = 0
        self.assertAlmostEqual(max(z.real for z in found), (-math.cos(2.5)) ** 0.5, delta=1e-7)
        self.assertTrue(all(z.real * z.imag == 0 for z in found))
        self.assertEqual(marks(plots, "past a limit"), [])
        for words in "has no region", "only a guide":
            self.assertIn(words, captions(plots)["stability"])

        plots = self.study(text, "--set", "experiment.reference=none")
        self.assertEqual(len(eigenvalues(plots.parent)), 2)
        self.assertIn("the start alone", captions(plots)["stability"])

    def test_a_brief_stiff_contact_is_seen(self):
        text = spring("rk4", 0.1, duration=10).replace("k*x - c*x'", "x - 9999*min(0, x + 0.5)")
        self.assertEqual(sorted(eigenvalues(self.run_experiment(text)), key=abs), [1j, 100j])

    def test_too_large_a_system_has_its_regions_alone(self):
        plots = self.study("""
            [experiment]
            duration = 0.1
            reference = none
            [indices]
            i = 1..301
            [equations]
            x[i]' = -1
            [initial]
            x[i] = 1
            [sweep s]
            methods = euler
            dt = 0.1
        """)
        self.assertIn("over 300 states", captions(plots)["stability"])

    def test_released_results_have_no_such_figure(self):
        old = shutil.copytree(e2e.SOURCE / "tests/data/format-1", self.folder / "old")
        self.pendulab("plot", old)
        self.assertIn("states", " ".join(stems(old / "plots")))
        self.assertEqual(list(old.glob("plots/stability*")), [])


class Files(e2e.TestCase):
    def test_they_have_the_same_bytes_after_a_merge_and_a_resume(self):
        def stored(folder):
            return {path.name: path.read_bytes() for path in (folder / "stability").iterdir()}

        text = spring("euler, rk4", 0.1) + "k = 1, 2"
        whole = self.run_experiment(text)
        expected = stored(whole)
        self.assertEqual(len(expected), 4)
        for shard in 1, 2, 3:
            self.run_experiment(text, "--shard", f"{shard}/3", "-o", shard)
        self.pendulab("merge", "1/study", "2/study", "3/study", "-o", "merged", "--no-plots")
        self.assertEqual(stored(self.folder / "merged/study"), expected)
        (whole / "stability/limits.csv").unlink()
        self.assertEqual(stored(self.run_experiment(text, "--resume")), expected)


if __name__ == "__main__":
    e2e.main()
