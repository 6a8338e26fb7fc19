"""report.html and the index, in headless Chromium."""

import html
import json
import os
import re
import shutil
import subprocess

import e2e

TITLE = '</title><script>alert(1)</script> "quoted" & <img src=x>'
STUDY = f"""
[experiment]
title = {TITLE}
system = damped
duration = 20
[sweep a]
methods = euler-cromer, rk4
dt = 0.01, 0.005, 0.001
"""

# Uses the page as a reader would, and leaves what it saw in the title.
PROBE = """<script>addEventListener("load", () => {
  const table = document.getElementById("run-table");
  const heading = [...table.tHead.rows[0].cells].find((cell) => cell.textContent === "final error");
  const column = () => [...table.tBodies[0].rows].map((r) => +r.cells[heading.cellIndex].textContent);
  const orders = [column()];
  for (let click = 0; click < 2; click++) {
    heading.querySelector("button").click();
    orders.push(column());
  }
  console.error("the probe ran");
  document.title = JSON.stringify({
    orders,
    title: document.querySelector("h1").textContent,
    sections: [...document.querySelectorAll("h2")].map((h) => h.id),
    images: [...document.images].map((i) => [i.naturalWidth, i.alt.length]),
    overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
  });
});</script>"""


def browse(page, profile):
    """The page's DOM once loaded in a narrow window, and its console messages."""
    command = [
        shutil.which("chromium") or "chromium-browser", "--headless", "--disable-gpu",
        "--disable-quic", "--no-first-run", "--disable-background-networking",
        "--disable-component-update", "--disable-sync", f"--user-data-dir={profile}",
        "--enable-logging=stderr", "--window-size=500,800", "--dump-dom", page.as_uri(),
    ]
    if os.geteuid() == 0:
        command.append("--no-sandbox")
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True)
    return done.stdout, [line for line in done.stderr.splitlines() if ":CONSOLE" in line]


class Report(e2e.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = cls.class_folder()
        (folder / "study.ini").write_text(STUDY, encoding="utf-8")
        e2e.pendulab("run", "study.ini", "--no-timing", cwd=folder)
        cls.root = folder / "results"
        cls.page = (cls.root / "study/report.html").read_text("utf-8")
        alone = folder / "alone.html"
        alone.write_text(cls.page.replace("</body>", PROBE + "</body>"), encoding="utf-8")
        dom, cls.console = browse(alone, folder / "profile")
        cls.seen = json.loads(html.unescape(re.search("<title>(.*?)</title>", dom)[1]))

    def test_the_console_has_only_the_probes_own_message(self):
        self.assertEqual(len(self.console), 1, self.console)
        self.assertIn("the probe ran", self.console[0])

    def test_a_heading_sorts_by_number_one_way_and_then_the_other(self):
        before, up, down = self.seen["orders"]
        self.assertEqual(len(set(before)), 6)
        self.assertEqual(up, sorted(before))
        self.assertEqual(down, sorted(before, reverse=True))

    def test_every_figure_loads_away_from_its_folder_and_has_alternative_text(self):
        self.assertEqual(len(self.seen["images"]), len(list(self.root.glob("study/plots/*.svg"))))
        for width, alternative_length in self.seen["images"]:
            self.assertGreater(width, 0)
            self.assertGreater(alternative_length, 20)

    def test_the_title_stays_text_and_the_findings_come_first(self):
        self.assertEqual(self.seen["title"], TITLE)
        self.assertEqual(self.seen["sections"], ["findings", "system", "figures", "runs", "reproduce"])

    def test_a_narrow_window_needs_no_sideways_scrolling(self):
        self.assertEqual(self.seen["overflow"], 0)

    def test_the_vanishing_ripple_has_its_figure(self):
        self.assertIn('id="figure-energy-ripple"', self.page)

    def test_the_listed_experiment_gives_the_same_results(self):
        listing = html.unescape(re.findall("<pre>(.*?)</pre>", self.page, re.S)[-1])
        self.assertSameResults(self.run_experiment(listing.encode()), self.root / "study")

    def test_the_index_links_each_report_but_never_replaces_a_users_page(self):
        root = self.folder / "root"
        shutil.copytree(self.root / "study", root / "a #b")
        shutil.copy(self.root / "index.html", root)
        self.pendulab("plot", root / "a #b")
        index = (root / "index.html").read_text("utf-8")
        self.assertIn('href="a%20%23b/report.html"', index)
        self.assertIn(html.escape(TITLE), index)
        (root / "index.html").write_text("mine", encoding="utf-8")
        self.pendulab("plot", root / "a #b")
        self.assertEqual((root / "index.html").read_text("utf-8"), "mine")


if __name__ == "__main__":
    e2e.main()
