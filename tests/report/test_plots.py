"""Scripts and figures, through the real gnuplot."""

import html
import math
import os
import re
import shutil
import subprocess
import xml.etree.ElementTree as ElementTree

import e2e

SVG = "{http://www.w3.org/2000/svg}"
SMALL = """
    [experiment]
    title = {title}
    system = damped
    duration = 4
    [sweep a]
    methods = rk4
    dt = 0.02, 0.01
    figures = each
"""
HOSTILE = """'' `touch made` "; system("touch made") <b>&amp; @x e_max^2 {y} \\ θ"""


def curves(path):
    """A figure's data as a list of curves, each a list of (x, y)."""
    found = {}
    for row in e2e.rows(path):
        found.setdefault(row["curve"], []).append((float(row["x"]), float(row["y"])))
    return list(found.values())


def texts(svg):
    """The pieces of text in an SVG file, which must be well-formed."""
    elements = ElementTree.parse(svg).iter(f"{SVG}text")
    return [" ".join("".join(element.itertext()).split()) for element in elements]


def stems(plots):
    return sorted(path.stem for path in plots.glob("*.svg"))


def captions(plots):
    """The title and caption of each figure in the report, by its stem."""
    page = (plots.parent / "report.html").read_text("utf-8")
    return {
        stem: html.unescape(caption)
        for stem, caption in re.findall('<figure id="figure-(.*?)">.*?alt="(.*?)"', page)
    }


def run_table(plots):
    """The report's table of runs, as a dictionary for each row."""
    page = (plots.parent / "report.html").read_text("utf-8")
    table = re.search('<table id="run-table">.*?</table>', page, re.S)[0]
    headings = re.findall("<button>(.*?)</button>", table)
    rows = table.split("<tbody>")[1].split("</tr>")[:-1]
    return [dict(zip(headings, re.findall("<td.*?>(.*?)</td>", row))) for row in rows]


def gnuplot(plots, script):
    return subprocess.run(["gnuplot", "-d", script], cwd=plots, capture_output=True, check=False)


class Plots(e2e.TestCase):
    def study(self, text, *arguments, **options):
        self.write("study.ini", text)
        self.done = self.pendulab("run", "study.ini", "--no-timing", *arguments, **options)
        return self.folder / "results/study/plots"

    def stand_in_for_gnuplot(self, body):
        self.write("bin/gnuplot", f"#!/bin/sh\n{body}\n").chmod(0o755)
        return {"PATH": f"{self.folder / 'bin'}:{os.environ['PATH']}"}


class OneStudy(Plots):
    @classmethod
    def setUpClass(cls):
        cls.shared = cls.class_folder()
        (cls.shared / "study.ini").write_text(SMALL.format(title="Small"), encoding="utf-8")
        e2e.pendulab("run", "study.ini", "--no-timing", cwd=cls.shared)

    def setUp(self):
        super().setUp()
        self.results = self.folder / "it's \"moved\" `here`" / "é"
        shutil.copytree(self.shared / "results/study", self.results)
        self.plots = self.results / "plots"
        self.figures = {path.name: path.read_bytes() for path in self.plots.glob("*.svg")}
        self.assertIn("energy-by-step-rk4.svg", self.figures)

    def assertFiguresUnchanged(self):
        now = {path.name: path.read_bytes() for path in self.plots.glob("*.svg")}
        self.assertTrue(now == self.figures)
        self.assertEqual(list(self.plots.glob("*.partial")), [])

    def test_each_script_redraws_its_figure_in_a_moved_folder_without_a_warning(self):
        for name in self.figures:
            (self.plots / name).unlink()
            done = gnuplot(self.plots, name.replace(".svg", ".gp"))
            self.assertEqual((done.returncode, done.stderr), (0, b""), name)
        self.assertFiguresUnchanged()

    def test_a_script_finds_its_curves_by_name_when_rows_are_moved_or_added(self):
        data = self.plots / "energy-by-step-rk4.csv"
        self.assertEqual({row["name"].split(" [")[0] for row in e2e.rows(data) if "rk4" in row["name"]},
                         {"rk4 | dt = 0.02", "rk4 | dt = 0.01"})
        header, *rows = data.read_text("utf-8").splitlines(keepends=True)
        rows.sort(key=lambda row: -int(row.split(",")[0]))
        data.write_text("".join([header, "9,1,1,mine,\n", *rows]), encoding="utf-8")
        self.assertEqual(gnuplot(self.plots, "energy-by-step-rk4.gp").returncode, 0)
        self.assertFiguresUnchanged()

    def test_points_on_a_log_axis_stand_where_its_ticks_say(self):
        drawing = ElementTree.parse(self.plots / "error-vs-evaluations.svg")

        def left(element):
            return float(re.search(r"translate\(([\d.]+)", element.get("transform"))[1])

        ticks = {
            "".join(group.itertext()).strip(): left(group)
            for group in drawing.iter(f"{SVG}g")
            if group.get("text-anchor") == "middle"
        }
        points = [left(use) for use in drawing.iterfind(f".//{SVG}g//{SVG}use[@color]")]
        for evaluations in (800, 1600):  # 4 for each step
            place = ticks["103"] + (ticks["104"] - ticks["103"]) * math.log10(evaluations / 1000)
            self.assertLess(min(abs(point - place) for point in points), 1)

    def test_a_script_without_its_data_fails_and_leaves_the_figure(self):
        (self.plots / "states.csv").unlink()
        self.assertEqual(gnuplot(self.plots, "states.gp").returncode, 1)
        self.assertFiguresUnchanged()

    def test_a_missing_series_is_an_error_and_leaves_the_figures(self):
        series = next((self.results / "series").iterdir())
        series.unlink()
        done = self.pendulab("plot", self.results, status=None)
        self.assertNotEqual(done.returncode, 0)
        self.assertIn(series.name, done.stderr)
        self.assertFiguresUnchanged()

    def test_a_failing_gnuplot_is_an_error_and_leaves_figures_and_report(self):
        report = (self.results / "report.html").read_bytes()
        half_draw = 'echo "<svg" > "$(echo "$3" | cut -d\\" -f4)"'
        for body, said in ((f"{half_draw}; echo broken; exit 1", "broken"), (half_draw, "whole")):
            done = self.pendulab("plot", self.results, status=1, env=self.stand_in_for_gnuplot(body))
            self.assertIn(said, done.stderr)
            self.assertFiguresUnchanged()
            self.assertEqual((self.results / "report.html").read_bytes(), report)

    def test_without_gnuplot_the_scripts_are_written_and_the_package_named(self):
        shutil.rmtree(self.plots)
        (self.results / "report.html").unlink()
        done = self.pendulab("plot", self.results, status=1, env={"PATH": str(self.folder)})
        self.assertIn("gnuplot-nox", done.stderr)
        self.assertEqual(len(list(self.plots.glob("*.gp"))), len(self.figures))
        self.assertIn("could not be drawn", (self.results / "report.html").read_text("utf-8"))

    def test_pdf_and_png_are_drawn_and_listed(self):
        self.pendulab("plot", self.results, "--format", "pdf,png")
        for name in self.figures:
            self.assertEqual((self.plots / name).with_suffix(".pdf").read_bytes()[:5], b"%PDF-")
            self.assertEqual((self.plots / name).with_suffix(".png").read_bytes()[:4], b"\x89PNG")
        listed = (self.plots / ".written").read_text("utf-8").splitlines()
        present = [f"plots/{name}" for name in e2e.files_in(self.plots) if name != ".written"]
        self.assertEqual(listed, present + ["report.html"])

    def test_only_listed_files_in_plots_are_removed_as_stale(self):
        for name in ("plots/old.svg", "plots/mine.svg", "../outside"):
            (self.results / name).write_text("x", encoding="utf-8")
        with open(self.plots / ".written", "a", encoding="utf-8") as listed:
            listed.write("plots/old.svg\n../outside\nplots/../../outside\nsummary.csv\n")
        self.pendulab("plot", self.results)
        self.assertFalse((self.plots / "old.svg").exists())
        for name in ("plots/mine.svg", "../outside", "summary.csv"):
            self.assertTrue((self.results / name).exists(), name)

    def test_figures_carry_units_and_the_rest_energy(self):
        figure = self.plots / "energy-by-step-rk4"
        for text in ("t (s)", "E (J)", "dt = 0.02", "dt = 0.01"):
            self.assertIn(text, texts(figure.with_suffix(".svg")))
        levels = [{y for _, y in curve} for curve in curves(figure.with_suffix(".csv"))]
        (rest,) = next(level for level in levels if len(level) == 1)
        self.assertAlmostEqual(rest, -1.25 * 9.81 * 1.05, delta=1e-3)

    def test_the_path_lies_on_the_rods_circle_and_the_energies_add_up(self):
        for curve in curves(self.plots / "path.csv"):
            for x, y in curve:
                self.assertAlmostEqual(math.hypot(x, y), 1.05, delta=1e-3)
        total, kinetic, potential = curves(self.plots / "kinetic-and-potential.csv")
        self.assertAlmostEqual(kinetic[-1][1] + potential[-1][1], total[-1][1], delta=5e-3)
        self.assertGreater(max(y for _, y in kinetic), 12)


class Choices(Plots):
    def test_the_end_of_a_cdata_section_in_a_title_leaves_the_svg_well_formed(self):
        title = "x[i[1]]>0 ]]]>"
        figures = list(self.study(SMALL.format(title=title)).glob("*.svg"))
        self.assertTrue(figures)
        for figure in figures:
            self.assertIn(title, " ".join(texts(figure)).replace("\N{WORD JOINER}", ""))

    def test_hostile_titles_and_names_stay_text(self):
        plots = self.study(f"""
            [experiment]
            title = x{HOSTILE.replace('; ', ';')}
            duration = 1
            [equations]
            θ_1'' = -θ_1
            [initial]
            θ_1 = 1
            θ_1_dot = 0
            [units]
            θ_1 = `touch made`_<i>
            [compare a_b `touch made` @c]
            θ_1 = cos(t)
            [compare =1+1, "q" \\n 5%]
            θ_1 = sin(t)
            [sweep s]
            methods = rk4
            dt = 0.01
        """)
        (figure,) = plots.glob("compare-*.svg")
        shown = texts(figure)
        self.assertIn("x" + HOSTILE.replace("; ", ";"), " ".join(shown))
        self.assertIn("θ_1 (`touch made`_<i>)", shown)
        self.assertIn("a_b `touch made` @c", shown)
        self.assertIn('=1+1, "q" \\n 5%', shown)
        self.assertEqual(gnuplot(plots, f"{figure.stem}.gp").stderr, b"")  # it warns of a curve not found
        self.assertFalse(any(row["name"].startswith("=") for row in e2e.rows(figure.with_suffix(".csv"))))
        self.assertEqual(list(self.folder.rglob("made")), [])
        self.assertNotIn("<i>)", (plots.parent / "report.html").read_text("utf-8"))

    def test_errors_within_the_references_own_are_not_drawn(self):
        plots = self.study("""
            [experiment]
            duration = 1
            [equations]
            x' = 3*t^2
            [initial]
            x = 0
            [sweep s]
            methods = euler, rk4
            dt = 0.25, 0.125, 0.0625, 0.03125
            precision = quad
        """)
        rows = e2e.summary(plots.parent)
        drawn = [y for curve in curves(plots / "error-vs-evaluations.csv") for _, y in curve]
        for row in rows:
            if row["method"] == "euler":
                self.assertTrue(any(math.isclose(y, float(row["error"]), rel_tol=1e-3) for y in drawn))
        self.assertTrue(all(float(r["error"]) < 1e-30 for r in rows if r["method"] == "rk4"))
        floor = float(rows[0]["reference_error"])
        for name in ("error-vs-evaluations", "order", "state-error"):
            for curve in curves(plots / f"{name}.csv"):
                self.assertFalse(any(y <= floor for _, y in curve), name)

    def test_a_large_sweep_gives_a_few_figures_and_a_small_report(self):
        plots = self.study("""
            [experiment]
            system = damped
            duration = 0.5
            samples = 50
            [sweep s]
            methods = rk4
            dt = geomspace(0.1, 0.01, 100)
            b = linspace(0.01, 1, 8)
        """)
        names = [path.stem for path in plots.glob("*.svg")]
        self.assertIn("error-by-case", names)
        self.assertLess(len(names), 25)
        page = (plots.parent / "report.html").read_bytes()
        self.assertLess(len(re.sub(rb'href="data:[^"]*', b"", page)), 1e6)  # without its downloads

    def test_a_heat_map_has_each_members_error_in_its_place(self):
        plots = self.study("""
            [experiment]
            system = simple
            duration = 1
            [ensemble grid]
            methods = rk4
            dt = 0.05
            l = linspace(0.5, 2, 5)
            theta = linspace(0.5, 3, 7)
        """)
        members = e2e.rows(next((plots.parent / "ensembles").iterdir()))
        members.sort(key=lambda row: (float(row["theta"]), float(row["l"])))
        cells = [float(row["log10_value"]) for row in e2e.rows(plots / "ensemble-grid.csv")]
        self.assertEqual(len(cells), 35)
        for member, cell in zip(members, cells):
            self.assertAlmostEqual(cell, math.log10(float(member["energy_error"])), delta=0.006)
        script = (plots / "ensemble-grid.gp").read_text("utf-8")
        self.assertEqual(re.findall(r'set [xy]label "(\w+)', script), ["l", "theta"])
        (quantiles,) = curves(plots / "quantiles-grid.csv")
        self.assertEqual(quantiles[-1][0], 100)
        self.assertAlmostEqual(math.log10(quantiles[-1][1]), max(cells), delta=0.03)

    def test_figures_follow_what_the_runs_vary(self):
        plots = self.study("""
            [experiment]
            duration = 3
            [equations]
            x'' = -max(x, 0) - 4*min(x, 0)
            [initial]
            x = 1
            x_dot = 0
            [sweep s]
            methods = rk4
            dt = 0.1, 0.05, 0.025, 0.0125
            events = ignore, locate
            [sweep rounded]
            methods = rk4
            dt = 0.1, 0.05, 0.025
            precision = float
        """)
        self.assertIn("events located", texts(plots / "events.svg"))
        self.assertIn("float", texts(plots / "round-off.svg"))
        self.assertEqual(list(plots.glob("energy*")) + list(plots.glob("step-size*")), [])

    def test_runs_that_all_blow_up_still_give_a_report(self):
        plots = self.study("""
            [experiment]
            duration = 2
            [equations]
            x' = x^2
            energy = x
            [initial]
            x = 1
            [sweep s]
            methods = rk4
            dt = 0.01, 0.001
            figures = each
        """)
        self.assertIn("diverged", (plots.parent / "report.html").read_text("utf-8"))
        self.assertEqual(len(list(plots.glob("energy-*rk4_dt*.svg"))), 2)


if __name__ == "__main__":
    e2e.main()
