"""What the tests of Slurm and GNU parallel share: an experiment, and killing one of its shards."""

import os
import signal

import e2e

NAME = "my 'study' {1} 5%a"  # nothing in it may be expanded by a shell, parallel or sbatch
EXPERIMENT = """
    [experiment]
    system = simple
    duration = 20
    samples = 50
    [sweep steps]
    methods = euler-cromer, rk4
    dt = geomspace(2e-5, 1e-5, 9)
    [ensemble starts]
    methods = rk4
    dt = 0.01
    theta = linspace(0.1, 3, 20)
"""

# Stands in for the program, so that the test knows which process is shard 2.
NOTE_PID = """
    #!/bin/sh
    case "$*" in *'--shard 2/3'*) echo $$ >second.pid ;; esac
    exec "$REAL_PENDULAB" "$@"
"""


class TestCase(e2e.TestCase):
    def setUp(self):
        super().setUp()
        self.write(f"{NAME}.ini", EXPERIMENT)
        self.pendulab("run", f"{NAME}.ini", "--no-timing", "--no-plots", "-o", "whole")
        (self.unsharded,) = (self.folder / "whole").iterdir()
        self.root = self.folder / "out {} %j"
        self.merged = self.root / self.unsharded.name
        self.shards = self.root / "shards" / self.unsharded.name
        wrapper = self.write("wrapper", NOTE_PID)
        wrapper.chmod(0o755)
        self.variables = {"PENDULAB": str(wrapper), "REAL_PENDULAB": str(e2e.PROGRAM)}

    def command(self, script):
        return [e2e.SOURCE / "scripts" / script, f"{NAME}.ini", "3", self.root, "--no-timing"]

    def kill_second_shard(self):
        """Kills it once it has stored a run. Gives the time of writing of each stored series."""
        folder = self.shards / "2" / self.unsharded.name
        e2e.wait_until(lambda: e2e.stored_runs(folder), "shard 2 to store a run")
        os.kill(int((self.folder / "second.pid").read_text()), signal.SIGKILL)
        return {
            run: (folder / f".unfinished/series/{run}.csv").stat().st_mtime_ns
            for run in e2e.stored_runs(folder)
        }

    def assert_finished_without_redoing(self, stored):
        self.assertSameResults(self.merged, self.unsharded)
        self.assertTrue((self.merged / "report.html").exists())
        series = self.shards / "2" / self.unsharded.name / "series"
        self.assertEqual({run: (series / f"{run}.csv").stat().st_mtime_ns for run in stored}, stored)
