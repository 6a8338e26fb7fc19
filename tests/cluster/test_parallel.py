"""scripts/pendulab-parallel, with the real GNU parallel."""

import subprocess

import e2e
import sharding


class Parallel(sharding.TestCase):
    def submit(self):
        variables = {**self.variables, "PARALLEL_HOME": str(self.folder), "PARALLEL": "--jobs 2"}
        return subprocess.Popen(
            self.command("pendulab-parallel"), cwd=self.folder, env=e2e.environment(variables),
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
        )

    def test_a_killed_shard_is_finished_by_a_second_submission(self):
        with self.submit() as first:
            stored = self.kill_second_shard()
            output, _ = first.communicate()
        self.assertEqual(first.returncode, 1, output)
        self.assertIn("Some shards failed", output)
        self.assertFalse(self.merged.exists())

        with self.submit() as second:
            output, _ = second.communicate()
        self.assertEqual(second.returncode, 0, output)
        self.assert_finished_without_redoing(stored)


if __name__ == "__main__":
    e2e.main()
