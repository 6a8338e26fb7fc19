"""Signals end the program and all that it started; long waits are announced; leftovers go."""

import os
import signal
import time
from pathlib import Path

import e2e

STUDY = """
    [experiment]
    system = simple
    duration = 1
    [sweep]
    methods = rk4
    dt = 0.1
"""
RUN = ("run", "study.ini", "--no-timing", "-j1")
# Like gcc with its cc1, it leaves the work to a child. Both ignore the polite signals.
STUCK = """
    #!/bin/sh
    case "$*" in *-dM*) exec cc "$@" ;; esac
    trap '' INT TERM HUP
    touch "$TMPDIR/ccScratch.o"
    sleep 600 &
    echo $$ $! > "{folder}/pids.new" && mv "{folder}/pids.new" "{folder}/pids"
    wait
"""


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Stopping(e2e.TestCase):
    def setUp(self):
        super().setUp()
        self.write("study.ini", STUDY)
        self.tmp = self.folder / "tmp"
        self.tmp.mkdir()
        self.env = {"TMPDIR": str(self.tmp)}

    def stand_in(self, name, script):
        """The environment in which the script is the compiler, or gnuplot."""
        path = self.write(f"{name}-bin/{name}", script)
        path.chmod(0o755)
        if name == "compiler":
            return {**self.env, "CC": str(path), "XDG_CACHE_HOME": str(self.folder / "cache")}
        return {**self.env, "PATH": f"{path.parent}:{os.environ['PATH']}"}

    def start_stuck(self, name):
        """Gives the program, once it waits for the stand-in, and the stand-in's two processes."""
        pids = self.folder / "pids"
        pids.unlink(missing_ok=True)
        process = self.start(*RUN, env=self.stand_in(name, STUCK.format(folder=self.folder)))
        e2e.wait_until(pids.exists, name)
        return process, pids.read_text().split()

    def assert_end(self, pids):
        deadline = time.monotonic() + 20  # left alone, they last 600 s
        while any(map(is_running, pids)) and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertEqual(list(filter(is_running, pids)), [])

    def test_ctrl_c_and_sigterm_end_the_compiler_and_gnuplot_with_their_children(self):
        for name in ("compiler", "gnuplot"):
            for number in (signal.SIGINT, signal.SIGTERM):
                with self.subTest(name=name, signal=number):
                    process, pids = self.start_stuck(name)
                    process.send_signal(number)
                    self.assertEqual(process.wait(20), 130)
                    self.assert_end(pids)
                    self.assertEqual(list(self.folder.rglob("*.partial")), [])
                    if name == "compiler":
                        self.assertEqual(os.listdir(self.tmp), [])

    def test_a_wait_that_never_looks_at_the_flag_is_ended_too(self):
        os.mkfifo(self.folder / "silent.ini")
        process = self.start("show", "silent.ini")
        with open(self.folder / "silent.ini", "wb"):
            process.terminate()
            self.assertEqual(process.wait(20), 130)

    def test_kill_9_leaves_no_compiler_and_a_later_run_removes_its_folder(self):
        mine = self.write("tmp/pendulab-backup/notes", "mine")
        process, pids = self.start_stuck("compiler")
        in_use = e2e.files_in(self.tmp)
        self.assertTrue(any(name.endswith("/kernel.c") for name in in_use))
        self.pendulab("list", "methods", env=self.env)
        self.assertEqual(e2e.files_in(self.tmp), in_use)

        process.kill()
        process.wait()
        self.assert_end(pids)
        self.pendulab("list", "methods", env=self.env)
        self.assertEqual(sorted(self.tmp.rglob("*")), [mine.parent, mine])

    def test_kill_9_leaves_no_gnuplot_and_a_later_run_removes_its_partial_file(self):
        mine = self.write("results/study/plots/mine.2024-01.partial", "mine")
        for options in ([], ["--no-plots"]):
            process, pids = self.start_stuck("gnuplot")
            process.kill()
            process.wait()
            self.assert_end(pids)
            self.assertEqual(len(list(self.folder.rglob("*.partial"))), 2)
            self.pendulab(*RUN, *options)
            self.assertEqual(list(self.folder.rglob("*.partial")), [mine])

    def test_a_slow_compile_says_so_off_a_terminal_unless_told_to_be_quiet(self):
        env = self.stand_in("compiler", """
            #!/bin/sh
            case "$*" in *-dM*) ;; *) sleep 3.5 ;; esac
            exec cc "$@"
        """)
        usual = self.start(*RUN, "--no-plots", env=env)
        quiet = self.start(*RUN, "--no-plots", "--quiet", "-o", "quiet", env=env)
        self.assertRegex(usual.stderr.read(), r"^Still compiling .*\n$")
        self.assertEqual(quiet.stderr.read(), "")
        self.assertEqual((usual.wait(), quiet.wait()), (0, 0))
        self.assertEqual(self.pendulab(*RUN, "--no-plots", env=env).stderr, "")


if __name__ == "__main__":
    e2e.main()
