"""The program in other people's shells, and on their file systems."""

import os
import signal
import subprocess

import e2e

STUDY = """
    [experiment]
    system = simple
    duration = 1
    [sweep]
    methods = rk4
    dt = 0.1
"""
RUN = ("run", "study.ini", "--no-timing")
PRIVATE_MOUNTS = ("unshare", "--map-root-user", "--mount")


class Surroundings(e2e.TestCase):
    def setUp(self):
        super().setUp()
        self.write("study.ini", STUDY)
        self.own_cache = {"XDG_CACHE_HOME": str(self.folder / "cache")}

    def assert_drawn(self):
        self.assertTrue((self.folder / "results/study/plots/states.svg").exists())

    def test_gnuterm_may_name_a_terminal_that_gnuplot_lacks(self):
        for terminal in ("qt", "no-such-terminal"):
            self.pendulab(*RUN, env={"GNUTERM": terminal})
            self.assert_drawn()

    def test_sigchld_may_be_inherited_as_ignored(self):
        self.pendulab(*RUN, preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
        self.assert_drawn()

    def test_a_missing_tmpdir_is_named_with_the_fix(self):
        done = self.pendulab(*RUN, status=1, env={**self.own_cache, "TMPDIR": "gone"})
        self.assertRegex(done.stderr, r"gone: cannot make a temporary folder.*\n  Set TMPDIR")

    def run_with_noexec(self, *variables):
        """In a mount namespace of its own, with these variables naming a noexec file system."""
        (self.folder / "noexec").mkdir(exist_ok=True)
        mount = "mount -t tmpfs -o noexec tmpfs noexec"
        options = {"cwd": self.folder, "capture_output": True, "text": True, "check": False}
        if subprocess.run([*PRIVATE_MOUNTS, *mount.split()], **options).returncode != 0:
            self.skipTest("this system has no private mounts")
        env = {**self.own_cache, **dict.fromkeys(variables, str(self.folder / "noexec"))}
        return subprocess.run(
            [*PRIVATE_MOUNTS, "sh", "-c", f'{mount} && exec "$@"', "sh", e2e.PROGRAM, *RUN, "--no-plots"],
            env=e2e.environment(env), **options,
        )

    def test_noexec_is_named_with_the_fix_where_no_place_will_do(self):
        done = self.run_with_noexec("TMPDIR", "XDG_CACHE_HOME")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, r"mounted noexec\n  Set TMPDIR")
        for variable in ("TMPDIR", "XDG_CACHE_HOME"):
            done = self.run_with_noexec(variable)
            self.assertEqual(done.returncode, 0, done.stderr)

    def test_the_cache_keeps_the_gigabyte_that_was_used_last(self):
        def age(path, hours):
            os.utime(path, (now - 3600 * hours, now - 3600 * 20))

        self.pendulab(*RUN, "--no-plots", env=self.own_cache)
        (kernel,) = self.folder.glob("cache/pendulab/kernels/*")
        now = kernel.stat().st_mtime
        age(kernel, 10)
        others = []
        for hours in (4, 3, 2, 1):
            others.append(self.write(f"cache/pendulab/references/{9 - hours:032x}", b""))
            os.truncate(others[-1], 400_000_000)  # sparse
            age(others[-1], hours)
        mine = self.write("cache/pendulab/notes/mine.txt", "mine")
        age(mine, 15)

        self.pendulab(*RUN, "--no-plots", "--set", "sweep.methods=rk4,euler", env=self.own_cache)
        self.assertEqual([path.exists() for path in others], [False, False, True, True])
        self.assertTrue(kernel.exists() and mine.exists())


if __name__ == "__main__":
    e2e.main()
