"""The section "The system" gives the values that the runs had, and fits a phone and a page."""

import math
import shutil

import e2e
import typeset
from browser import Browser

OSCILLATOR = """
[experiment]
duration = 0.2
[equations]
x'' = -k*x - b*x'
energy = (x'^2 + k*x^2)/2
[parameters]
k = 4
b = 0
[initial]
x = 1/k
x' = 0
[units]
x = <b>"m"&
"""
UNIT = '<b>"m"&'
RK4 = "methods = rk4\ndt = 0.1\n"

# The smallest text, and how far the section and its equations overflow.
MEASURE = """
const all = [...document.querySelectorAll(".system *")];
const excess = (e) => e.scrollWidth - e.clientWidth;
return {
  smallest: Math.min(...all.map((e) => parseFloat(getComputedStyle(e).fontSize))),
  section: excess(document.querySelector(".system")),
  equations: Math.max(...[...document.querySelectorAll(".equation")].map(excess)),
  hidden: all.filter((e) => e.matches("math") && !e.checkVisibility()).length,
};"""


class Values(e2e.TestCase):
    def lines(self, sweeps, *arguments):
        self.write("s.ini", OSCILLATOR + sweeps)
        self.pendulab("run", "s.ini", "--no-timing", "--no-plots", *arguments)
        self.pendulab("plot", "results/s")
        return typeset.lines(typeset.section(self.folder / "results/s"))

    def assertHas(self, lines, *expected):
        self.assertEqual([line for line in expected if line not in lines], [], "\n".join(lines))

    def test_defaults_that_no_run_had_are_not_shown(self):
        lines = self.lines(f"[sweep]\n{RK4}k = 2\nb = 0.5\n")
        self.assertHas(lines, "k: 2", "b: 0.5", f"x: 0.5 {UNIT}")
        self.assertRegex(lines[-1], "^energy is not conserved")

    def test_cases_are_told_from_grids_and_ensembles(self):
        lines = self.lines(
            f"[sweep tied]\n{RK4}k = 1, 2\n[sweep grid]\n{RK4}b = 0, 1\nx = 3, 3.00000000001\n"
            f"[ensemble many]\n{RK4}k = linspace(5, 6, 11)\n"
            "[sweep never]\nmethods = gsl-rkf45\ntolerance = 1e-3\nprecision = float\nb = 7\n")
        self.assertHas(
            lines, "k: 14 values from 1 to 6", "b: 0, 1",
            "tied: 2 cases, in just these combinations",
            f"k = 1; b = 0; x = 1 {UNIT}", f"k = 2; b = 0; x = 0.5 {UNIT}",
            "grid: 4 cases, in every combination of", f"b = 0, 1; x = 3, 3.00000000001 {UNIT}; k = 4",
            "many: 11 members",
            f"k has 11 values from 5 to 6; b = 0; x follows the ensemble's axes, in {UNIT}")
        self.assertRegex(lines[-1], "is conserved, .* in other cases, energy is not conserved")

    def test_a_shard_has_only_its_own_members(self):
        lines = self.lines(f"[ensemble e]\n{RK4}x = 1, 2, 3, 4\n", "--shard", "2/2")
        [members] = (self.folder / "results/s/ensembles").iterdir()
        starts = ", ".join(row["x"] for row in e2e.rows(members))
        self.assertHas(lines, f"x: {starts} {UNIT}", "These are the values in this shard alone.",
                       "e: 2 of the ensemble's 4 members, which are among")

    def test_results_of_the_first_release(self):
        shutil.copytree(e2e.SOURCE / "tests/data/format-1", self.folder / "old")
        self.pendulab("plot", "old")
        self.assertHas(typeset.lines(typeset.section(self.folder / "old")),
                       "l: 0.5, 1.05 m", "θ: 0.5, 1, 1.570796327, 2 rad",
                       "l = 0.5 m; θ = 1.570796327 rad", "θ = 0.5, 1, 2 rad; l = 1.05 m")

    def test_checked_files(self):
        self.write("s.ini", OSCILLATOR)
        self.write("mine.csv", "t,x,x_dot\n" + "".join(
            f"{n / 100},{math.cos(n / 50) / 4},{-math.sin(n / 50) / 2}\n" for n in range(21)))
        self.pendulab("check", "s.ini", "mine.csv", "-o", "out")
        [report] = self.folder.glob("out/**/report.html")
        self.assertHas(typeset.lines(typeset.section(report.parent)),
                       "k: 4", f"x: 0.25 {UNIT} typed as 1/k",
                       "The files were checked against the true motion from these values.")


class Layout(e2e.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.place = cls.class_folder()
        total = " + ".join(f"sin({k}*x)^(x^(1/k))" for k in range(1, 45))
        (cls.place / "s.ini").write_text(
            f"{OSCILLATOR}[observables]\na_quantity_with_a_long_name = sqrt({total})/(2 + x)\n"
            f"wide = (k*x^2*sin(k*x + b) + b*x^3*cos(k*x - b) + k*b*x*tanh(x + b) + k*b^2*x)/k\n"
            f"digits = x*1.{'23' * 100}\n[sweep]\n{RK4}")
        e2e.pendulab("run", "s.ini", "--no-timing", cwd=cls.place)
        cls.browser = Browser(cls.place)
        cls.addClassCleanup(cls.browser.close)

    def measure(self, width, medium):
        self.browser.command("Emulation.setEmulatedMedia", media=medium)
        self.browser.open(self.place / "results/s/report.html")
        self.browser.run("document.querySelector('.system').style.width = arguments[0]", width)
        return self.browser.run(MEASURE)

    def test_on_a_phone_only_equations_scroll(self):
        seen = self.measure("358px", "screen")
        self.assertEqual(seen["section"], 0)
        self.assertGreater(seen["equations"], 0)
        self.assertGreater(seen["hidden"], 0)
        self.assertGreaterEqual(seen["smallest"], 11)

    def test_in_print_nothing_is_cut_off_or_folded(self):
        seen = self.measure("170mm", "print")
        self.assertEqual((seen["section"], seen["equations"], seen["hidden"]), (0, 0, 0))
        self.assertGreaterEqual(round(seen["smallest"] * 72 / 96, 2), 8)


if __name__ == "__main__":
    e2e.main()
