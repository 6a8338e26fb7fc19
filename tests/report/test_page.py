"""report.html and the index, used in headless Chromium as a reader would."""

import gzip
import json
import math
import re
import shutil
import subprocess
import xml.etree.ElementTree as ElementTree
from base64 import b64decode
from urllib.parse import unquote

from scipy.special import ellipj, ellipk
from selenium.webdriver.support.select import Select

import e2e
from browser import DESKTOP, PAPERS, PHONE, Browser

TITLE = '</title><script>alert(1)</script> "quoted" & <img src=x>'
# Verlet is unstable beyond dt = 2/w = 0.2, and RK4 beyond 0.28.
SPRING = f"""
[experiment]
title = {TITLE}
duration = 120
[parameters]
w = 10
[equations]
x'' = -w^2*x
energy = (x'^2 + w^2*x^2)/2
[initial]
x = 1
x' = 0
[sweep fixed]
methods = verlet, rk4
dt = 0.6, 0.1, 0.05, 0.04, 0.03, 0.025, 0.02, 0.016, 0.0125, 0.01, 0.008, 0.006, 0.005, 0.004, 0.003, 0.0025, 0.002, 0.0016, 0.00125, 0.001
[sweep each]
methods = gsl-rk4
tolerance = 1e-6, 1e-9
figures = each
"""
STARTS = """
[experiment]
system = simple
duration = 2
[ensemble grid]
methods = verlet, rk4
dt = 0.02
theta = 0.5, 1, 1.5, 2
omega = 0, 1, 2
"""
STUDIES = ("my spring", "starts", "released")

SMALLEST_TEXT = """
const sizes = [...arguments[0].querySelectorAll("text, tspan")]
  .filter((text) => [...text.childNodes].some((node) => node.nodeType === 3 && node.data.trim()))
  .map((text) => parseFloat(getComputedStyle(text).fontSize));
return Math.min(...sizes) * arguments[0].getBoundingClientRect().width / 720;"""
CELLS = """
const [headings, ...rows] = document.getElementById("run-table").rows;
const names = [...headings.cells].map((cell) => cell.firstChild.textContent);
return rows.filter((row) => row.offsetHeight).map((row) =>
  Object.fromEntries([["id", row.id], ...names.map((name, i) => [name, row.cells[i].textContent])]));"""
ON_TOP = """
const {x, y, width, height} = arguments[0].getBoundingClientRect();
return [x + 2, x + width - 12 /* a scroll bar may lie over the rest */].every((at) => arguments[0].contains(document.elementFromPoint(at, y + height / 2)));"""


class Pages(e2e.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = cls.class_folder()
        cls.root = folder / "results"
        shutil.copytree(e2e.SOURCE / "tests/data/format-1", cls.root / "released")
        e2e.pendulab("plot", cls.root / "released", cwd=folder)  # before there is an index to link
        for name, text in (("my spring", SPRING), ("starts", STARTS)):
            (folder / f"{name}.ini").write_text(text, encoding="utf-8")
            e2e.pendulab("run", f"{name}.ini", cwd=folder)
        cls.runs = e2e.summary(cls.root / "my spring")
        cls.browser = Browser(folder)
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        self.browser.assert_no_errors()

    def open(self, study="my spring", size=DESKTOP, **options):
        """Opens a copy that has nothing beside it."""
        shutil.copy(self.root / study / "report.html", self.folder / "alone.html")
        self.browser.open(self.folder / "alone.html", size, **options)
        return self.browser

    def curve(self, figure, label):
        """The group in which gnuplot drew the curve that has this legend entry."""
        groups = self.browser.all(f"#figure-{figure} g[id*=gnuplot_plot]")
        return next(g for g in groups if g.get_attribute("textContent").strip().startswith(label))

    def assertInWindow(self, element, size):
        box = self.browser.box(element)
        self.assertTrue(0 <= box["left"] < box["right"] <= size[0], box)
        self.assertTrue(-1 <= box["top"] < box["bottom"] <= size[1], box)

    def test_the_first_screen_has_the_answer_beside_its_figure(self):
        for study in STUDIES:
            for size in (DESKTOP, PHONE):
                page = self.open(study, size)
                self.assertEqual(len(page.all(".leaders .question")), 3)
                for element in page.all(".leaders li, #figure-overview svg"):
                    self.assertInWindow(element, size)
                self.assertEqual(page.run("return document.documentElement.scrollWidth <= innerWidth && innerWidth"), size[0])

    def test_the_title_stays_text(self):
        self.assertEqual(self.open().one("h1").text, TITLE)

    def test_every_link_leads_somewhere(self):
        for path in [self.root / "index.html", *(self.root / study / "report.html" for study in STUDIES)]:
            self.browser.open(path, scripts=False)
            links = self.browser.run("return [...document.links].map((a) => a.getAttribute('href'))")
            self.assertGreater(len(links), 8)
            for link in set(links) - {link for link in links if link.startswith("data:")}:
                name, _, place = map(unquote, link.partition("#"))
                page = (path.parent / name if name else path).read_text("utf-8")
                self.assertTrue(not place or f'id="{place}"' in page, (path, link))

    def test_the_navigation_stays_in_reach_and_leads_to_each_group_and_the_index(self):
        for size in (DESKTOP, PHONE):
            page = self.browser
            page.open(self.root / "my spring/report.html", size)
            groups = {link.get_attribute("textContent"): link for link in page.all("nav .group a")}
            self.assertEqual(list(groups), ["Accuracy and cost", "Energy", "The motion", "Energy, run by run"])
            folded = page.one("details[id^=figures] figure")
            self.assertFalse(page.run("return arguments[0].checkVisibility()", folded))
            for heading, link in groups.items():
                page.click(link)
                target = next(h for h in page.all("#figures ~ h3, #figures ~ details h3") if h.get_attribute("textContent") == heading)
                e2e.wait_until(lambda: page.box(target)["top"] < size[1] / 3, heading)
                self.assertTrue(page.run(ON_TOP, target))
                self.assertInWindow(page.one("nav"), size)
            self.assertTrue(page.run("return arguments[0].checkVisibility()", folded))
            page.click(page.one("nav a"))
            e2e.wait_until(lambda: page.all("h1 + .studies"), "the index")
            self.assertEqual([item.text for item in page.all(".studies > *")][:2], ["my spring", TITLE])

    def test_a_finding_leads_to_its_figure_and_to_just_its_runs(self):
        page = self.open()
        findings = json.loads((self.root / "my spring/findings.json").read_text("utf-8"))["findings"]
        self.assertIn("diverged", [finding["kind"] for finding in findings])
        for finding, item in zip(findings, page.all("#findings + ul > li"), strict=True):
            if finding["figure"]:
                self.assertTrue(page.all(f"a[href='#figure-{finding['figure']}']", item))
            page.click(page.one("a[data-runs]", item))
            shown = [self.runs[int(row["id"][4:])]["run"] for row in page.run(CELLS)]
            self.assertCountEqual(shown, finding["runs"])
            self.assertInWindow(page.one("#runs"), DESKTOP)

    def test_a_finding_of_the_first_release_has_links_too(self):
        order, ensemble = self.open("released").all("#findings + ul > li")[:2]
        self.assertTrue(self.browser.all("a[href='#figure-order-default']", order))
        self.assertTrue(self.browser.all("a[href='#figure-quantiles-starts']", ensemble))
        self.browser.click(self.browser.one("a[data-runs]", ensemble))
        self.assertEqual([row["members finished"] for row in self.browser.run(CELLS)], ["3"])

    def test_a_term_is_explained_where_it_stands(self):
        for size in (DESKTOP, PHONE):
            page = self.open(size=size)
            term = next(link for link in page.all(".findings .term") if link.text == "strays")
            page.point(*page.centre(term))
            e2e.wait_until(page.tip, "the explanation")
            self.assertIn("over 1% of its range", page.tip()[1])
            self.assertInWindow(page.one("#tip"), size)
            self.assertInWindow(term, size)

    def test_pointing_at_a_run_gives_its_method_setting_and_values(self):
        run = next(row for row in self.runs if row["run"] == "each_gsl-rk4_tol1e-09")
        for size in (DESKTOP, PHONE):
            page = self.open(size=size)
            page.point(*page.centre(page.all("use", self.curve("error-vs-evaluations", "gsl-rk4"))[1]))
            method, setting, *values = page.tip()
            self.assertEqual((method, setting), ("gsl-rk4", "tolerance 1e-09"))
            for line, column in zip(values, ("evaluations", "error"), strict=True):
                self.assertAlmostEqual(float(line.split(" = ")[1]) / float(run[column]), 1, delta=1e-3)

    def test_pointing_at_a_line_gives_a_point_on_it(self):
        page = self.open("released")
        line = page.all("path", self.curve("kinetic-and-potential-default", "kinetic"))[-1]
        page.centre(line)
        for share in (0.3, 0.5, 0.8):
            page.point(*page.run(
                "const [line, share] = arguments, at = line.getPointAtLength(share * line.getTotalLength());"
                "const {x, y} = at.matrixTransform(line.getScreenCTM()); return [x, y]", line, share))
            name, t, energy = (text.split(" ≈ ")[-1].split()[0] for text in page.tip())
            # From the horizontal, the kinetic energy is m g l cn²(K - t sqrt(g/l)), with k² = 1/2.
            cn = ellipj(ellipk(0.5) - float(t) * math.sqrt(9.81 / 1.05), 0.5)[1]
            self.assertEqual(name, "kinetic")
            self.assertAlmostEqual(float(energy), 1.25 * 9.81 * 1.05 * cn**2, delta=0.25)

    def test_pointing_at_a_map_gives_that_member(self):
        page = self.open("starts")
        panel = page.all("#figure-ensemble-grid g[id*=gnuplot_plot]")[1]
        page.centre(panel)
        box = page.box(panel)
        page.point(box["x"] + box["width"] * 5 / 8, box["y"] + box["height"] / 6)
        name, theta, omega, error = page.tip()
        self.assertEqual((name, theta, omega), ("rk4, dt = 0.02", "theta(0) ≈ 1.5 rad", "omega(0) ≈ 2 rad/s"))
        members = e2e.rows(self.root / "starts/ensembles/grid_rk4_dt0.02.csv")
        member = next(row for row in members if (row["theta"], row["omega"]) == ("1.5", "2"))
        self.assertAlmostEqual(math.log(float(error.split()[-2]) / float(member["energy_error"])), 0, delta=0.06)

    def test_a_legend_entry_isolates_its_curve_and_then_restores_the_rest(self):
        page = self.open()
        curves = [self.curve("error-vs-evaluations", label) for label in ("verlet", "rk4", "gsl-rk4")]
        for visible in ([False, True, False], [True, True, True]):
            page.click(page.one("text", curves[1]))
            self.assertEqual([float(page.one("use", curve).value_of_css_property("opacity")) > 0.5 for curve in curves], visible)

    def test_on_a_phone_a_figure_opens_with_text_of_11_pixels(self):
        for study in STUDIES:
            page = self.open(study, PHONE)
            for figure in page.all("main > figure, .answer figure")[:4]:
                page.click(page.one("button", figure))
                e2e.wait_until(lambda: page.all("dialog[open] svg"), "the enlarged figure")
                self.assertGreaterEqual(page.run(SMALLEST_TEXT, page.one("dialog[open] svg")), 11)
                page.click(page.one("dialog button"))
                e2e.wait_until(lambda: page.all("svg", figure), "the figure's return")

    def test_in_print_text_has_8_points_and_each_page_of_the_table_has_its_header(self):
        for study, paper in zip(STUDIES, [*PAPERS, "A4"]):
            # Poppler misjudges the size of a maths font, so test_system_section.py measures that.
            self.open(study).run("document.querySelector('.system').remove()")
            pdf = self.browser.print_to(self.folder / "report.pdf", paper)
            subprocess.run(["pdftohtml", "-q", "-xml", "-i", "-zoom", "3", pdf, self.folder / "report"], check=True)
            document = ElementTree.parse(self.folder / "report.xml")
            sizes = {font.get("id"): int(font.get("size")) / 3 for font in document.iter("fontspec")}
            texts = [(sizes[text.get("font")], "".join(text.itertext())) for text in document.iter("text")]
            self.assertTrue(any("accuracy against cost" in words for _, words in texts))
            self.assertEqual([(size, words) for size, words in texts if size < 8 and words.strip()], [])
            pages = ["\n".join("".join(text.itertext()) for text in sheet.iter("text")) for sheet in document.iter("page")]
            with_rows = [sheet for sheet in pages if re.search(r"\d\.\d\de-\d\d", sheet) and re.search(r"\bok\b", sheet)]
            self.assertGreater(len(with_rows), study == "my spring")
            self.assertTrue(all("status" in sheet for sheet in with_rows))

    def test_a_table_too_wide_for_paper_is_printed_in_parts_with_every_number_whole(self):
        self.write("wide.ini", SPRING.split("[sweep")[0] + "[observables]\n" + "".join(
            f"power{n} = x^{n}\n" for n in range(2, 8)) + "[sweep]\nmethods = rk4\ndt = 0.01, 0.00125")
        self.pendulab("run", "wide.ini")
        self.browser.open(self.folder / "results/wide/report.html")
        cells = {cell for row in self.browser.run(CELLS) for name, cell in row.items() if name != "id"}
        pdf = self.browser.print_to(self.folder / "wide.pdf")
        words = subprocess.run(["pdftotext", "-raw", pdf, "-"], capture_output=True, text=True, check=True).stdout.split()
        self.assertGreater(len(cells), 20)
        self.assertEqual({cell for cell in cells if cell[:1].isdigit()} - set(words), set())

    def test_a_downloaded_script_draws_the_figure_from_the_downloaded_data(self):
        for study, figure, saved in (("my spring", "order", "my spring-order"), ("starts", "ensemble-grid", "starts-ensemble-grid")):
            page = self.open(study)
            script, data = map(page.download, page.all(f"#figure-{figure} a.file"))
            self.assertEqual((script.name, data.name), (f"{saved}.gp", f"{saved}.csv"))
            subprocess.run(["gnuplot", "-d", script.name], cwd=script.parent, check=True)
            self.assertEqual(script.with_suffix(".svg").read_bytes(), (self.root / study / f"plots/{figure}.svg").read_bytes())

    def test_the_downloaded_experiment_gives_the_downloaded_summary(self):
        summary, experiment = map(self.open().download, self.browser.all("main > p a.file"))
        self.assertEqual((summary.name, experiment.name), ("my spring-summary.csv", "my spring.ini"))
        self.assertEqual(summary.read_bytes(), (self.root / "my spring/summary.csv").read_bytes())
        self.assertSameResults(self.run_experiment(experiment.read_bytes()), self.root / "my spring")

    def test_without_scripts_the_figures_show_and_their_data_can_be_saved(self):
        for study in STUDIES:
            page = self.open(study, scripts=False)
            images = page.run("return [...document.images].map((i) => i.naturalWidth > 0 && i.alt.length > 20)")
            self.assertEqual(images, [True] * len(list(self.root.glob(f"{study}/plots/*.svg"))))
            link = page.one("#figure-overview a.data")
            self.assertEqual(gzip.decompress(b64decode(link.get_attribute("href").split(",")[1])),
                             (self.root / study / "plots/overview.csv").read_bytes())

    def test_the_filter_keeps_the_finished_runs_of_a_method_within_bounds(self):
        page = self.open()

        def shown():
            return [self.runs[int(row["id"][4:])]["run"] for row in page.run(CELLS)]

        def wanted(methods, most_error, least_steps=0):
            return [row["run"] for row in self.runs if row["method"] in methods and row["status"] == "ok"
                    and float(row["path_error"]) <= most_error and float(row["steps"]) >= least_steps]

        error, other = page.all(".filter .bound")
        page.one("input", error).send_keys("1e300")
        self.assertEqual(shown(), wanted({"verlet", "rk4", "gsl-rk4"}, 1e300))
        self.assertLess(len(shown()), len(self.runs))
        page.one("input", error).send_keys("\b\b\b-2")
        Select(page.one(".filter select")).select_by_visible_text("rk4")
        self.assertEqual(shown(), wanted({"rk4"}, 1e-2))
        for choice, text in zip(page.all("select", other), ("steps", "≥")):
            Select(choice).select_by_visible_text(text)
        page.one("input", other).send_keys("20000")
        page.click(page.all(".filter button")[0])
        Select(page.all(".filter select")[1]).select_by_visible_text("verlet")
        self.assertEqual(shown(), wanted({"rk4", "verlet"}, 1e-2, 20000))
        page.one("input", other).send_keys(",5")
        self.assertIn("“20000,5” is not a number", page.one("output").text)
        page.click(page.all(".filter button")[2])
        self.assertEqual(len(shown()), len(self.runs))

    def test_a_heading_sorts_by_number_one_way_and_then_the_other(self):
        page = self.open()
        heading = next(button for button in page.all("#run-table th button") if button.text == "steps")
        for reverse in (False, True):
            page.click(heading)
            steps = [int(row["steps"]) for row in page.run(CELLS)]
            self.assertEqual(steps, sorted((int(row["steps"]) for row in self.runs), reverse=reverse))

    def test_the_header_stays_above_the_rows_and_a_phone_shows_error_and_time_together(self):
        for study, size in (("my spring", DESKTOP), ("my spring", PHONE), ("released", PHONE)):
            page = self.open(study, size)
            page.centre(page.one(".table"))
            page.run("document.querySelector('.table').scrollTop = 200; scrollBy(0, arguments[0])",
                     0 if study == "released" else 250)
            for heading in ("th.name", "th.error", "th.cost"):
                self.assertTrue(page.run(ON_TOP, page.one(f"#run-table {heading}")), (study, size, heading))


class Size(e2e.TestCase):
    def test_a_report_with_too_much_of_everything_stays_under_3_mb_and_says_what_it_left_out(self):
        self.write("big.ini", """
            [experiment]
            system = damped
            duration = 30
            [parameters]
            b = 0.01
            [sweep many]
            methods = rk4
            dt = geomspace(0.3, 0.1, 1500)
            [sweep each]
            methods = euler-cromer, verlet
            dt = geomspace(0.01, 0.002, 60)
            figures = each
        """)
        self.pendulab("run", "big.ini", "--no-timing")
        page = (self.folder / "results/big/report.html").read_bytes()
        self.assertLess(len(page), 3e6)
        self.assertRegex(page, rb"first \d+ of 1620 rows")
        self.assertIn(b'id="figure-overview"', page)
        left_out = int(re.search(rb"(\d+) more figures are only in", page)[1])
        self.assertEqual(page.count(b"<figure ") + left_out, len(list(self.folder.glob("results/big/plots/*.svg"))))


if __name__ == "__main__":
    e2e.main()
