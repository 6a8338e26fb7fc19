"""scripts/pendulab-slurm, on a private one-node Slurm cluster that listens only on loopback."""

import getpass
import os
import socket
import subprocess

import e2e
import sharding

CONFIGURATION = """
    ClusterName=pendulab-test
    SlurmctldHost={host}(127.0.0.1)
    SlurmctldPort={ports[0]}
    SlurmdPort={ports[1]}
    CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
    SlurmUser={user}
    SlurmdUser={user}
    AuthType=auth/munge
    AuthInfo=socket={folder}/munge.socket
    StateSaveLocation={folder}/state
    SlurmdSpoolDir={folder}/spool
    SlurmctldPidFile={folder}/slurmctld.pid
    SlurmdPidFile={folder}/slurmd.pid
    ProctrackType=proctrack/linuxproc
    TaskPlugin=task/none
    MpiDefault=none
    MaxArraySize=3
    MailProg=/bin/true
    SelectType=select/cons_tres
    SelectTypeParameters=CR_CPU
    SchedulerParameters=batch_sched_delay=0,sched_interval=1
    SlurmdParameters=config_overrides
    NodeName={host} NodeAddr=127.0.0.1 CPUs=2
    PartitionName=test Nodes=ALL Default=YES State=UP
"""


def free_ports():
    with socket.socket() as first, socket.socket() as second:
        first.bind(("127.0.0.1", 0))
        second.bind(("127.0.0.1", 0))
        return first.getsockname()[1], second.getsockname()[1]


class Slurm(sharding.TestCase):
    def setUp(self):
        super().setUp()
        folder = self.folder / "slurm"
        host = socket.gethostname().split(".")[0]
        configuration = self.write(
            "slurm/slurm.conf",
            CONFIGURATION.format(host=host, ports=free_ports(), user=getpass.getuser(), folder=folder),
        )
        # Settings meant for a real cluster must not reach this one, nor this test's jobs that one.
        self.environment = {
            name: value
            for name, value in e2e.environment(self.variables).items()
            if not name.startswith(("SLURM_", "SBATCH_", "SQUEUE_", "SCANCEL_", "SINFO_"))
        }
        self.environment["SLURM_CONF"] = str(configuration)
        self.environment["PATH"] += ":/usr/sbin"

        self.folder.chmod(0o755)  # munged wants its socket within everyone's reach
        self.write("slurm/munge.key", os.urandom(128)).chmod(0o600)
        self.daemon(
            "munged", "--foreground", f"--socket={folder}/munge.socket",
            f"--key-file={folder}/munge.key", f"--pid-file={folder}/munged.pid",
            f"--seed-file={folder}/munged.seed",
        )
        self.wait_for((folder / "munge.socket").exists, "munged")
        self.daemon("slurmctld", "-D")
        self.daemon("slurmd", "-D")
        self.wait_for(lambda: self.call("sinfo", "-h", "-o", "%T").stdout == "idle\n", "the node")
        self.addCleanup(self.cancel_jobs)

    def daemon(self, *command):
        with open(self.folder / "slurm/daemons.log", "ab") as log:
            process = subprocess.Popen(
                command, env=self.environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        self.daemons = [*getattr(self, "daemons", []), process]
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)

    def wait_for(self, condition, what):
        def ready():
            if any(process.poll() is not None for process in self.daemons):
                self.fail("a daemon ended:\n" + (self.folder / "slurm/daemons.log").read_text())
            return condition()

        e2e.wait_until(ready, what, pause=0.2)

    def call(self, *command):
        return subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True,
            timeout=e2e.TIMEOUT, check=False,
        )

    def wait_for_jobs(self):
        self.wait_for(lambda: not self.call("squeue", "--noheader").stdout, "the queue to empty")

    def cancel_jobs(self):
        self.call("scancel", "--partition=test")
        self.wait_for_jobs()

    def submit(self, *options):
        script, *arguments = self.command("pendulab-slurm")
        done = self.call(script, *options, *arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.strip().split(",")

    def test_tasks_use_the_cores_asked_for_and_fill_as_many_arrays_as_it_takes(self):
        self.write("wrapper", """
            #!/bin/sh
            echo "$*" >>calls
            exec "$REAL_PENDULAB" "$@"
        """)
        for option in ("--cpus-per-task=2", "--exclusive"):
            jobs = self.submit(option, "--time=10")
            self.assertEqual(len(jobs), 3)  # shards 1 and 2, shard 3, and the merge
            self.wait_for_jobs()
            calls = (self.folder / "calls").read_text().splitlines()[-4:]
            self.assertEqual(["--jobs 2" in call for call in calls], [True] * 4, calls)
            self.assertSameResults(self.merged, self.unsharded)
        logs = sorted(path.name for path in self.shards.glob("*.log"))
        self.assertEqual(logs, ["1.log", "2+1.log", "2.log", "merge.log"])

        script, *arguments = self.command("pendulab-slurm")
        self.assertEqual(self.call(script, "--array=1-9", *arguments).returncode, 2)

    def test_a_killed_task_is_finished_by_a_second_submission(self):
        self.submit()
        stored = self.kill_second_shard()
        self.wait_for_jobs()
        self.assertFalse(self.merged.exists())
        complaint = (self.shards / "merge.log").read_text()
        self.assertIn(f"/2/{self.unsharded.name}: the run has not finished", complaint)

        self.call("scontrol", "update", "PartitionName=test", "State=DOWN")  # holds the queue
        self.submit()
        too_soon = self.call(*self.command("pendulab-slurm"))
        self.assertEqual(too_soon.returncode, 1)
        self.assertIn("still work on", too_soon.stderr)
        self.call("scontrol", "update", "PartitionName=test", "State=UP")
        self.wait_for_jobs()
        self.assert_finished_without_redoing(stored)


if __name__ == "__main__":
    e2e.main()
