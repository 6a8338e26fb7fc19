"""End-to-end tests of the program: a unittest base class, and readers for its result files.

    import e2e

    class Listing(e2e.TestCase):
        def test_rk4_is_listed(self):
            self.assertIn("rk4", self.pendulab("list", "methods").stdout)

    if __name__ == "__main__":
        e2e.main()

Name the file folder/test_name.py, and add 'folder/name' to `e2e_tests` in that folder's
meson.build. To run one by hand: PYTHONPATH=tests/support /usr/bin/python3 tests/cli/test_run.py
"""

import csv
import json
import os
import subprocess
import tempfile
import textwrap
import time
import unittest
from pathlib import Path

SOURCE = Path(os.environ.get("PENDULAB_SOURCE", Path(__file__).parents[2])).resolve()
PROGRAM = Path(os.environ.get("PENDULAB", SOURCE / "build/pendulab")).resolve()
CACHE = os.environ.get("XDG_CACHE_HOME", str(PROGRAM.parent / "test-cache"))
TIMEOUT = 280  # seconds
SANITIZER_MARKS = ("Sanitizer", "runtime error:")


def rows(path):
    """A CSV file as a list of dicts of strings."""
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def summary(folder):
    return rows(Path(folder) / "summary.csv")


def records(folder):
    """Each run's record, which holds more than its row of the summary."""
    lines = (Path(folder) / "records.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def manifest(folder):
    return json.loads((Path(folder) / "manifest.json").read_text(encoding="utf-8"))


def files_in(folder):
    """The files below a folder, hidden ones too, as sorted relative names."""
    folder = Path(folder)
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def untimed(folder):
    """What two runs of one experiment must share: the summary without times, and the data files."""
    folder = Path(folder)
    contents = {
        name: (folder / name).read_bytes()
        for name in files_in(folder)
        if name.startswith(("series/", "closeups/", "truth/", "ensembles/", "events/", "stability/",
                            "lyapunov/", "accurate/", "orders.csv"))
    }
    contents["summary.csv"] = [
        {column: value for column, value in row.items() if not column.startswith("seconds")}
        for row in summary(folder)
    ]
    return contents


def stored_runs(folder):
    """The names of the runs that unfinished results hold so far."""
    try:
        lines = (Path(folder) / ".unfinished/journal.jsonl").read_bytes().split(b"\n")[:-1]
    except FileNotFoundError:
        return set()
    return {json.loads(line)["run"] for line in lines}


def wait_until(condition, what, pause=0.002):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError(f"timed out waiting for {what}")
        time.sleep(pause)


def environment(extra=None):
    return {**os.environ, "XDG_CACHE_HOME": CACHE, **(extra or {})}


def pendulab(*arguments, cwd, status=0, env=None, **options):
    """Runs the program, and fails unless it exits with `status` (None: any) and no sanitizer
    spoke. `env` adds to the environment. Gives the CompletedProcess, with text output."""
    command = [str(PROGRAM), *map(str, arguments)]
    done = subprocess.run(
        command, cwd=cwd, env=environment(env), stdin=subprocess.DEVNULL, capture_output=True,
        encoding="utf-8", errors="replace", timeout=TIMEOUT, check=False, **options,
    )
    if status not in (None, done.returncode) or any(m in done.stderr for m in SANITIZER_MARKS):
        raise AssertionError(
            f"{command} gave {done.returncode}, expected {status}\n{done.stdout}{done.stderr}"
        )
    return done


class TestCase(unittest.TestCase):
    """Each test runs the program in an empty folder of its own, `self.folder`."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="pendulab-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    @classmethod
    def class_folder(cls):
        """A folder for setUpClass, for results that several tests read."""
        scratch = tempfile.TemporaryDirectory(prefix="pendulab-test-")
        cls.addClassCleanup(scratch.cleanup)
        return Path(scratch.name)

    def write(self, name, content):
        """Writes bytes, or dedented text, to a file in the test's folder, and gives its path."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").encode()
        path.write_bytes(content)
        return path

    def pendulab(self, *arguments, **options):
        return pendulab(*arguments, **{"cwd": self.folder, **options})

    def run_experiment(self, text, *arguments, name="study", **options):
        """Runs experiment text without timing or figures, and gives its results folder."""
        self.write(f"{name}.ini", text)
        self.pendulab("run", f"{name}.ini", "--no-timing", "--no-plots", *arguments, **options)
        return self.folder / "results" / name

    def start(self, *arguments, env=None):
        """Starts the program in the background. It is killed, if need be, when the test ends."""
        process = subprocess.Popen(
            [str(PROGRAM), *map(str, arguments)], cwd=self.folder, env=environment(env),
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True,
        )
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def assertSameResults(self, folder, expected):
        """Times apart. `expected` is a folder, or what untimed() gave for one."""
        found = untimed(folder)
        expected = expected if isinstance(expected, dict) else untimed(expected)
        self.assertEqual(sorted(found), sorted(expected))
        self.assertEqual(found["summary.csv"], expected["summary.csv"])
        self.assertEqual([name for name in found if found[name] != expected[name]], [])


def main():
    unittest.main(verbosity=2)
