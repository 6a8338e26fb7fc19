"""show --latex, through a real pdflatex."""

import re
import subprocess

import e2e

DOCUMENT = r"""\documentclass{article}
\usepackage{amsmath}
\begin{document}
\input{shown}
\end{document}
"""
NAMES = ("Δx", "ωn", "ϑ", "Ω", "\N{OHM SIGN}2", "ж", "скорость", "質量", "각도", "a_b_c", "_", "x_", "größe",
         "ą", "ẋ", "θ\N{COMBINING MACRON}", "v₀", "𝐱", "Α", "🙂", "a_name_that_is_rather_long")
UNITS = ("s⁻¹", "µm", "%", "°", "℃", "kg·m²/s²", "Å", "kΩ", "м/с", "秒", "‰", "€", "½", "m/s^2",
         r"\input{x}$&_~<|>{", "[1]", "N\N{NO-BREAK SPACE}m", "\N{ZERO WIDTH JOINER}")
SUM = " + ".join(f"{k}*sin({k}*x)" for k in range(2, 14))
WIDE = {
    "numerator": f"({SUM})/(1 + x^2)",
    "denominator": f"x/({SUM})",
    "root": f"sqrt(200 + {SUM})^3",
    "power": f"(1 + {SUM})^2",
    "exponent": f"2^(2 + {SUM})",
    "argument": f"atan2(3 + {SUM}, abs(4 + {SUM}))",
    "product": "*".join(f"cos({k}*x)" for k in range(20, 40)),
    "cases": f"if({SUM} > 1 and x <= 2, {SUM}, x)",
    "composed": "sin(" * 60 + "x" + ")" * 60,
    "nested": "1/(1 + " * 40 + "x" + ")" * 40,
}


class Latex(e2e.TestCase):
    def typeset(self, system):
        """Gives the LaTeX, once it has compiled with every character and inside the page."""
        shown = self.pendulab("show", system, "--latex").stdout
        self.write("shown.tex", shown.encode())
        self.write("page.tex", DOCUMENT)
        done = subprocess.run(
            ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "page"],
            cwd=self.folder, capture_output=True, text=True, errors="replace", check=False,
        )
        self.assertEqual(done.returncode, 0, done.stdout)
        log = (self.folder / "page.log").read_text("latin-1")
        self.assertEqual(re.findall(r".*(?:Overfull|Missing character|Warning).*", log), [])
        return shown

    def own_system(self, equations, more=""):
        lines = "".join(f"{name}' = {formula}\n" for name, formula in equations.items())
        starts = "".join(f"{name} = 1\n" for name in equations)
        return self.write("own.ini", f"[equations]\n{lines}[initial]\n{starts}{more}".encode())

    def test_every_built_in_system_fits_the_page(self):
        for line in self.pendulab("list", "systems").stdout.splitlines():
            with self.subTest(system=line.split()[0]):
                self.typeset(line.split()[0])

    def test_any_name_and_unit_compiles(self):
        units = "".join(f"{name} = {unit}\n" for name, unit in zip(NAMES, UNITS))
        shown = self.typeset(self.own_system({name: f"-{name}^2" for name in NAMES}, f"[units]\n{units}"))
        for piece in (r"\textit{\ensuremath{\Delta}x}", r"\dot{\vartheta}", r"\dot{\Omega} &", r"\ensuremath{\Omega}}}_{2}",
                      r"\foreignletter{zh}{ж}", r"\foreignletter{\tiny[8CEA]}{質}",
                      r"\ensuremath{\mu}m", r"m\textsuperscript{2}"):
            self.assertIn(piece, shown)

    def test_a_quantity_may_have_any_name(self):
        self.typeset(self.own_system({"x": "0"}, "[invariants]\nΔ_ж = x\n[observables]\n質_a_b = x^2\n"))

    def test_conditions_and_staircases_have_their_usual_signs(self):
        shown = self.typeset(self.own_system({
            "x": "if(x < 1, floor(y), ceil(t)) + (y >= 2)",
            "y": "round(x) + mod(t, 2) + heaviside(x) + log10(y) + cbrt(x) + erf(x) + sech(y)",
        }))
        for piece in (r"\begin{cases} \left\lfloor y \right\rfloor & x < 1 \\ \left\lceil t \right\rceil & x \ge 1",
                      r"\left[y \ge 2\right]", r"\operatorname{mod}(t, 2)", r"\log_{10}(y)"):
            self.assertIn(piece, shown)

    def test_wide_brackets_are_broken(self):
        shown = self.typeset(self.own_system(
            {"x": "0"}, f"[observables]\na = floor(5 + {SUM})\nb = ceil(6 + {SUM})\nc = x < 2 + {SUM}\n"))
        for piece in (r"\Bigl\lfloor 5", r"\Bigr\rceil", r"\Bigl[x < 2"):
            self.assertIn(piece, shown)

    def test_what_is_too_wide_is_opened_and_loses_no_term(self):
        opened = {
            "numerator": r"^\\frac\{1\}\{1 \+ \{x\}\^\{2\}\} \\, \\Bigl\(2 .*\\Bigr\)$",
            "denominator": r"^\\Bigl\(x\\Bigr\) \\, \\Bigl\(2 .*\\Bigr\)\^\{-1\}$",
            "root": r"^\\Bigl\(\\Bigl\(200 .*\\Bigr\)\^\{1/2\}\\Bigr\)\^\{3\}$",
            "power": r"^\\Bigl\(1 .*\\Bigr\)\^\{2\}$",
            "exponent": r"^\\operatorname\{pow\}\\Bigl\(2, 2 .*\\Bigr\)$",
        }
        for name, formula in WIDE.items():
            with self.subTest(name):
                shown = self.typeset(self.own_system({"x": formula}))
                row = shown.partition(r"\dot{x} &= ")[2].partition("\n\\end")[0]
                row = row.replace(" \\\\\n    &\\quad{}", "")
                self.assertRegex(row, opened.get(name, "."))
                for call in set(re.findall(r"(sin|cos)\((\d+)\*x\)", formula)):
                    self.assertIn(r"\%s(%s \, x)" % call, shown)

    def test_a_long_chain_runs_over_pages(self):
        links = range(1, 13)
        speeds = [" + ".join(f"{f}(q{j})*q{j}'" for j in links[:i]) for i in links for f in ("sin", "cos")]
        self.typeset(self.write("chain.ini", "\n".join([
            "[lagrangian]",
            "coordinates = " + ", ".join(f"q{i}" for i in links),
            "kinetic = " + " + ".join(f"({speed})^2/2" for speed in speeds),
            "potential = " + " + ".join(f"{i}*cos(q{i})" for i in links),
            "[initial]",
            *(f"q{i} = {i}\nq{i}' = 0" for i in links),
        ])))


if __name__ == "__main__":
    e2e.main()
