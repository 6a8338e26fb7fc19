"""--format md,tex."""

import re
import subprocess

import e2e

TITLE = r"Ж & 5% $a_1$ {x} \input{none} <i>|* --- " + "W" * 80
LONG = "a_name_that_goes_on_and_on_for_far_longer_than_any_column"
HOSTILE = f"""
[experiment]
title = {TITLE}
duration = 1
[indices]
i = 1..2
[parameters]
κ[i] = 1, 2
{LONG} = 1
жук = 1
[equations]
x[i]' = -κ[i]*x[i]*{LONG}*жук
[initial]
x[i] = 1
[observables]
Δ_{LONG} = x[1] - x[2]
ϑ[i] = x[i]^2
[sweep a]
methods = euler, rk4
dt = 0.1, 0.05, 0.025
κ[2] = 2, 3, 4
x[1] = 1, -1e-20
{LONG} = 1, 2
жук = 1
"""
SMALL = "[experiment]\nduration = 1\n[equations]\nx' = x\n[initial]\nx = 1\n" \
        "[sweep]\nmethods = euler\ndt = 0.001, 0.0005, 0.00025\n"


def cells(path):
    lines = [line for line in path.read_text(encoding="utf-8").splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in lines]


class Tables(e2e.TestCase):
    def typeset(self, source):
        """Gives the log, once nothing runs off the page."""
        done = subprocess.run(
            ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", source],
            cwd=self.folder, capture_output=True, encoding="utf-8", errors="replace",
            timeout=e2e.TIMEOUT, check=False,
        )
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertNotIn("Overfull \\hbox", done.stdout)
        return done.stdout.replace("\n", "")

    def test_a_wide_and_long_table_with_hostile_names_compiles_alone_and_in_a_paper(self):
        folder = self.run_experiment(HOSTILE, "--format", "md,tex", name="my $tudy")
        self.assertEqual(e2e.files_in(folder / "tables"), [
            "my-tudy-orders.md", "my-tudy-orders.tex", "my-tudy-runs.md", "my-tudy-runs.tex"])
        self.assertRegex(self.typeset(folder / "tables/my-tudy-runs.tex"), r"\(\d+ pages")
        self.write("paper.tex", r"""
            \documentclass[12pt]{article}\usepackage{longtable}\begin{document}
            \input{"results/my $tudy/tables/my-tudy-runs.tex"}
            \input{"results/my $tudy/tables/my-tudy-orders.tex"}
            \typeout{tables: \thetable}\end{document}""")
        self.assertIn("tables: 2", self.typeset("paper.tex"))
        latex = (folder / "tables/my-tudy-runs.tex").read_text(encoding="utf-8")
        for wanted in (r"\ensuremath{\kappa}[2]", r"$-10^{-20}$", r"\ensuremath{\backslash}input"):
            self.assertIn(wanted, latex)
        self.assertNotRegex(latex, r"\de-\d")

        table = cells(folder / "tables/my-tudy-runs.md")
        self.assertEqual(len(table), 2 + 72)
        self.assertEqual({len(row) for row in table}, {len(table[0])})
        self.assertIn(r"κ\[2\]", table[0])
        self.assertIn(LONG.replace("_", r"\_"), table[0])
        self.assertIn(r"&lt;i&gt;\|\*", (folder / "tables/my-tudy-runs.md").read_text(encoding="utf-8"))

    def test_the_numbers_are_the_runs_and_stale_tables_go(self):
        folder = self.run_experiment(SMALL)
        said = self.pendulab("plot", folder, "--format", "tex,png,md").stdout
        self.assertIn("tables/study-runs.tex", said)
        self.assertTrue((folder / "plots/order.png").exists())
        # Euler's method gives (1 + dt)^n, which is e dt/2 short of e.
        heading, _, first, *_ = cells(folder / "tables/study-runs.md")
        self.assertEqual(first[heading.index("final error")], "1.36e-03")
        self.assertIn(r"$1.36\times10^{-3}$", (folder / "tables/study-runs.tex").read_text())
        heading, _, first = cells(folder / "tables/study-orders.md")
        self.assertAlmostEqual(float(first[heading.index("observed order")]), 1, places=2)

        self.write("results/study/tables/notes.md", "mine")
        self.pendulab("plot", folder)
        self.assertEqual(len(e2e.files_in(folder / "tables")), 5)
        self.run_experiment(SMALL, "--set", "experiment.duration=2")
        self.assertEqual(e2e.files_in(folder / "tables"), ["notes.md"])


if __name__ == "__main__":
    e2e.main()
