"""kill -9 at random moments of a rerun, each followed by --resume."""

import random
import shutil
import time

import e2e

KILLS = 50
STUDY = """
    [experiment]
    system = simple
    duration = 1
    samples = 20
    [sweep]
    methods = rk4
    dt = geomspace(1e-2, 1e-3, 20)
    [ensemble]
    methods = rk4
    dt = 0.01
    theta = linspace(0.1, 3, 20)
"""
COMMAND = ("run", "study.ini", "--no-timing", "--no-plots", "-q")


class RandomKills(e2e.TestCase):
    def test_nothing_is_lost(self):
        results = self.run_experiment(STUDY)
        expected = e2e.untimed(results)
        names = e2e.files_in(results)

        moments = random.Random(8)
        kills, span = 0, 0.05
        while kills < KILLS:
            over_earlier_results = kills % 2 == 1
            if not over_earlier_results:
                shutil.rmtree(results)
            process = self.start(*COMMAND)
            # Starting up writes nothing, so the moment counts from when the folder is locked.
            e2e.wait_until(
                lambda: (results / ".lock").exists() or process.poll() is not None, "the lock", 2e-4
            )
            time.sleep(moments.uniform(0, span))
            process.kill()
            killed = process.wait() == -9
            self.assertTrue(killed or process.returncode == 0, process.stderr.read())
            kills += killed
            span *= 1.05 if killed else 0.8  # settles a little beyond the length of a run

            if (results / "manifest.json").exists():
                self.assertSameResults(results, expected)
            elif over_earlier_results:
                self.assertTrue((results / ".incoming/manifest.json").exists())
            self.pendulab(*COMMAND, "--resume")
            self.assertSameResults(results, expected)
            self.assertEqual(e2e.files_in(results), names)


if __name__ == "__main__":
    e2e.main()
