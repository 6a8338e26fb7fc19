"""Does what the README and the manual show, page by page and in order.

A `sh` block's pendulab commands are run, as are those that edit, build and run exported code, and
`python` blocks. Each must succeed, unless a comment says what it exits with. An `ini`, `csv` or `c` block
whose first line is a comment with a file name is saved under that name; any other is tried by itself.
`console` blocks are left to test_worked_examples.py.
"""

import re
import subprocess
import sys

import e2e

PAGES = [e2e.SOURCE / "README.md", *sorted((e2e.SOURCE / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.M | re.S)
FILE_NAME = re.compile(r"(?:;|#|/\*) (\S+\.(?:ini|csv|c))\b")
LINK = re.compile(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)")


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


class Manual(e2e.TestCase):
    def execute(self, *command, status=0):
        done = subprocess.run(
            command, cwd=self.folder, env=e2e.environment({"PROGRAM": str(e2e.PROGRAM)}),
            capture_output=True, text=True, timeout=e2e.TIMEOUT, check=False,
        )
        self.assertEqual(done.returncode, status, f"{command[-1]}\n{done.stderr}")

    def try_sh(self, text):
        for line in text.splitlines():
            if line.startswith("pendulab "):
                status = int(line.partition("# exits with ")[2] or 0)
                self.execute("sh", "-c", line.replace("pendulab", '"$PROGRAM"', 1), status=status)
            elif line.startswith(("cc -std=c11 ", "./", "sed ")) and list(self.folder.glob("*/example.c")):
                self.execute("sh", "-c", line)

    def try_python(self, text):
        if not (self.folder / "results/simple").exists():
            self.pendulab("run", "simple", "--no-timing", "--no-plots")
        self.execute(sys.executable, "-c", text)

    def assertAllOk(self, folder):
        self.assertEqual({row["status"] for row in e2e.summary(folder)}, {"ok"})

    def try_ini(self, text):
        self.assertAllOk(self.run_experiment(text))

    def try_c(self, text):
        self.write("shown.c", text)
        study = "[experiment]\nsystem = simple\nduration = 1\n[sweep]\nmethods = rk4\ndt = 0.01\n"
        self.assertAllOk(self.run_experiment(study, "--stepper", "shown.c"))

    def test_every_example_works(self):
        tried = 0
        for page in PAGES:
            self.setUp()
            for language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
                with self.subTest(page=page.name, block=text[:60]):
                    if named := FILE_NAME.match(text):
                        self.write(named[1], text)
                    elif language not in ("text", "console"):
                        getattr(self, f"try_{language}")(text)
                        tried += 1
        self.assertGreater(tried, 15)

    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for target, anchor in LINK.findall(page.read_text(encoding="utf-8")):
                with self.subTest(page=page.name, link=f"{target}#{anchor}"):
                    path = page.parent / target if target else page
                    self.assertTrue(path.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(path))


if __name__ == "__main__":
    e2e.main()
