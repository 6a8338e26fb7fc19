"""Shards that an earlier version wrote."""

import shutil

import e2e


class ReleasedShards(e2e.TestCase):
    def setUp(self):
        super().setUp()
        self.old = shutil.copytree(e2e.SOURCE / "tests/data/format-1-shards", self.folder / "old")

    def merged(self, *shards):
        self.pendulab("merge", *shards, "--no-plots")
        return e2e.summary(self.folder / "results/fall")

    def test_they_merge_with_the_cause_of_their_members_faults(self):
        *runs, ensemble = self.merged(self.old / "1", self.old / "2")
        self.assertEqual(len(runs), 6)
        members = e2e.rows(self.folder / "results/fall/ensembles" / f"{ensemble['run']}.csv")
        failed = sum(member["status"] != "ok" for member in members)
        self.assertGreater(failed, 0)
        self.assertIn(f"{failed} of 12; the first of them: the implicit solve", ensemble["note"])

    def test_a_missing_one_can_be_made_by_this_version(self):
        (self.folder / "fall.ini").write_text(e2e.manifest(self.old / "1")["experiment"])
        self.pendulab("run", "fall.ini", "--shard", "2/2", "-o", "new", "--no-timing", "--no-plots")
        self.assertEqual(len(self.merged(self.old / "1", self.folder / "new/fall")), 7)


if __name__ == "__main__":
    e2e.main()
