"""Interrupts, a full disk, reruns, two processes at once, and the cache."""

import resource
import signal

import e2e

# Its last run takes far longer than the others, so that a signal finds it under way.
SLOW = """
    [experiment]
    system = simple
    duration = 1
    samples = 50
    [sweep quick]
    methods = rk4
    dt = 0.1, 0.01, 0.001
    [sweep slow]
    methods = rk4
    dt = 5e-7
    l = 2
"""
QUICK = SLOW.replace("5e-7", "0.02")
BARE = ("--no-timing", "--no-plots")


def written_at(folder):
    return {path.name: path.stat().st_mtime_ns for path in folder.glob("*.csv")}


class Interrupted(e2e.TestCase):
    @classmethod
    def setUpClass(cls):
        root = cls.class_folder()
        (root / "study.ini").write_text(SLOW)
        e2e.pendulab("run", "study.ini", *BARE, cwd=root)
        cls.expected = e2e.untimed(root / "results/study")

    def start_slow_run(self):
        """Over earlier results of another experiment, with timing, and until a run is stored."""
        self.results = self.run_experiment(QUICK)
        self.earlier = e2e.untimed(self.results)
        self.write("study.ini", SLOW)
        process = self.start("run", "study.ini", "-j1", "--no-plots")
        e2e.wait_until(lambda: e2e.stored_runs(self.results), "a stored run")
        return process

    def assert_nothing_lost(self):
        self.assertSameResults(self.results, self.earlier)
        series = written_at(self.results / ".unfinished/series")
        stored = {f"{run}.csv": series[f"{run}.csv"] for run in e2e.stored_runs(self.results)}
        self.assertTrue(stored)
        self.pendulab("run", "study.ini", "--resume", *BARE)
        self.assertSameResults(self.results, self.expected)
        self.assertLessEqual(stored.items(), written_at(self.results / "series").items())
        self.assertEqual([name for name in e2e.files_in(self.results) if name[0] == "."], [])

    def test_ctrl_c(self):
        process = self.start_slow_run()
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(), 130)
        self.assertIn("--resume", process.stderr.read())
        self.assert_nothing_lost()

    def test_a_second_process_is_told_and_a_killed_one_leaves_no_lock(self):
        process = self.start_slow_run()
        process.send_signal(signal.SIGSTOP)
        for command in (["run", "study.ini"], ["plot", self.results]):
            self.assertIn("in use by another pendulab", self.pendulab(*command, status=1).stderr)
        process.kill()
        process.wait()

        changed = self.pendulab("run", "study.ini", "--resume", "--set", "parameters.m=2", status=2)
        self.assertIn("the experiment has changed", changed.stderr)
        self.assert_nothing_lost()


class FullDisk(e2e.TestCase):
    def test_a_write_that_fails_anywhere_loses_nothing(self):
        """A limit on file size stops the manifest, a series or the journal, depending on its value."""
        text = QUICK.replace("0.1, 0.01, 0.001", "geomspace(0.1, 0.01, 30)")
        expected = e2e.untimed(self.run_experiment(text, name="expected"))
        failed_files = set()
        for limit in (1000, 5000, 20000):
            results = self.run_experiment(QUICK)
            earlier = e2e.untimed(results)
            self.write("study.ini", text)
            done = self.pendulab(
                "run", "study.ini", *BARE, status=1,
                preexec_fn=lambda size=limit: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
            )
            self.assertRegex(done.stderr, "cannot write: .")
            failed_files.add(done.stderr.split(":")[0])
            self.assertSameResults(results, earlier)
            started = (results / ".unfinished").exists()
            self.pendulab("run", "study.ini", *BARE, *(["--resume"] if started else []))
            self.assertSameResults(results, expected)
        self.assertGreater(len(failed_files), 1)


class Rerun(e2e.TestCase):
    MINE = ["notes.txt", "plots/mine.gp", "plots/mine.svg", "series/mine.csv"]

    def test_nothing_stale_stays_and_nothing_of_the_users_goes(self):
        self.write("study.ini", QUICK)
        self.pendulab("run", "study.ini", "--no-timing", "--set", "quick.figures=each")
        for name in self.MINE:
            self.write(f"results/study/{name}", "mine")
        for options in (["--no-timing"], BARE):
            for root in ("results", "fresh"):
                self.pendulab("run", "study.ini", "--set", "quick.dt=0.05", "-o", root, *options)
            self.assertEqual(
                e2e.files_in(self.folder / "results/study"),
                sorted(e2e.files_in(self.folder / "fresh/study") + self.MINE),
            )
        left = e2e.files_in(self.folder / "results/study")
        self.assertEqual([name for name in left if name.endswith((".svg", ".gp", ".html"))],
                         ["plots/mine.gp", "plots/mine.svg"])

    def test_resuming_finished_results_adds_timing_and_repeats_no_run(self):
        results = self.run_experiment(QUICK)
        series = written_at(results / "series")
        self.pendulab("run", "study.ini", "--resume", "--no-plots")
        timed = e2e.summary(results)
        self.assertTrue(all(float(row["seconds"]) > 0 for row in timed))
        self.assertEqual(written_at(results / "series"), series)
        self.pendulab("run", "study.ini", "--resume", "--no-plots")
        self.assertEqual(e2e.summary(results), timed)

    def test_resuming_redoes_only_what_is_damaged(self):
        results = self.run_experiment(QUICK)
        expected, before = e2e.untimed(results), written_at(results / "series")
        victim = min(before)
        (results / "series" / victim).write_text("t\n")
        self.pendulab("run", "study.ini", "--resume", *BARE)
        self.assertSameResults(results, expected)
        after = written_at(results / "series")
        self.assertEqual([name for name in before if before[name] != after[name]], [victim])

    def test_a_changed_experiment_is_not_resumed(self):
        results = self.run_experiment(QUICK)
        expected = e2e.untimed(results)
        self.write("study.ini", QUICK.replace("l = 2", "l = 3"))
        self.assertIn("has changed", self.pendulab("run", "study.ini", "--resume", status=2).stderr)
        self.assertSameResults(results, expected)


class Cache(e2e.TestCase):
    def setUp(self):
        super().setUp()
        self.expected = e2e.untimed(self.run_experiment(QUICK))

    def test_two_processes_share_it_and_damage_is_mended(self):
        cache = {"XDG_CACHE_HOME": str(self.folder / "cache")}
        both = [self.start("run", "study.ini", *BARE, "-o", root, env=cache) for root in "ab"]
        for process, root in zip(both, "ab"):
            self.assertEqual(process.wait(), 0, process.stderr.read())
            self.assertSameResults(self.folder / root / "study", self.expected)

        entries = [self.folder / "cache" / name for name in e2e.files_in(self.folder / "cache")]
        self.assertIn(".so", {entry.suffix for entry in entries})
        for entry in entries:
            entry.write_bytes(entry.read_bytes()[:100])
        self.assertSameResults(self.run_experiment(QUICK, env=cache), self.expected)
        self.assertTrue(all(entry.stat().st_size > 100 for entry in entries))

    def test_one_that_cannot_be_written_gives_way_to_a_temporary_one(self):
        (self.folder / "tmp").mkdir()
        blocked = {"XDG_CACHE_HOME": str(self.write("file", "")), "TMPDIR": str(self.folder / "tmp")}
        self.assertSameResults(self.run_experiment(QUICK, env=blocked), self.expected)
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])


if __name__ == "__main__":
    e2e.main()
