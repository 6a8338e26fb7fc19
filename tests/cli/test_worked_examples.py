"""The manual's worked examples print what it says, and there is one for every kind of finding.

In a `console` block, a line that starts with `$ ` is a command. The lines below it must be in what
it prints, or in its findings, with `...` for a cut. Files that any page names are there for all.
"""

import json
import platform
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

import claims
import e2e
from test_manual import BLOCK, FILE_NAME, PAGES

EXAMPLE = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)
SPARED = {"pendulab run ": "--no-timing --no-plots ", "pendulab check ": "--no-plots "}


def on_one_line(text):
    return " ".join(text.split())


@unittest.skipUnless(platform.machine() == "x86_64" and " fma " in Path("/proc/cpuinfo").read_text(),
                     "the manual's digits are those of x86-64 with fused multiply-adds")
class WorkedExamples(e2e.TestCase):
    def save_named(self, blocks):
        for _, text in blocks:
            if named := FILE_NAME.match(text):
                self.write(named[1], text)

    def shell(self, command):
        """Gives what the command printed, and the findings that it wrote."""
        writes = [start for start in SPARED if command.startswith(start)]
        for start in writes:
            shutil.rmtree(self.folder / "results", ignore_errors=True)
            command = command.replace(start, start + SPARED[start], 1)
        done = subprocess.run(
            ["sh", "-c", re.sub(r"^pendulab", '"$PROGRAM"', command)], cwd=self.folder, text=True,
            env=e2e.environment({"PROGRAM": str(e2e.PROGRAM)}), stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT, timeout=e2e.TIMEOUT, check=False,
        )
        self.assertEqual(done.returncode, int(command.partition("# exits with ")[2] or 0), done.stdout)
        files = self.folder.glob("results/*/findings.json") if writes else []
        return done.stdout, [f for file in files for f in json.loads(file.read_text("utf-8"))["findings"]]

    def try_example(self, command, shown):
        """Gives the kinds of the findings that it quotes."""
        printed, findings = self.shell(command)
        said = on_one_line(" ".join([printed, *(f["sentence"] for f in findings)]))
        quotes = [on_one_line(quote) for quote in shown.split("...") if quote.strip()]
        for quote in quotes:
            self.assertIn(quote, said)
        return {f["kind"] for f in findings for quote in quotes if quote in f["sentence"]}

    def test_each_example_is_true_and_every_kind_of_finding_has_one(self):
        pages = {page.name: BLOCK.findall(page.read_text("utf-8")) for page in PAGES}
        for blocks in pages.values():
            self.save_named(blocks)
        kinds = set()
        for name, blocks in pages.items():
            if "console" not in dict(blocks):
                continue
            self.save_named(blocks)  # another page may use one of its names
            for language, text in blocks:
                if language == "python":
                    subprocess.run([sys.executable, "-c", text], cwd=self.folder, check=True)
                for command, shown in EXAMPLE.findall(text) if language == "console" else []:
                    with self.subTest(page=name, command=command):
                        kinds |= self.try_example(command, shown)
        self.assertEqual(set(claims.KINDS) - kinds, set())


if __name__ == "__main__":
    e2e.main()
