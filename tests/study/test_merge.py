"""--shard and merge."""

import ctypes
import json
import re
import shutil

import e2e

STUDY = """
    [experiment]
    system = simple
    duration = 1
    samples = 50
    [sweep steps]
    methods = euler-cromer, rk4
    dt = geomspace(1e-2, 1e-4, 7)
    l = 0.5, 1
    [sweep other]
    methods = gsl-rkf45
    tolerance = 1e-6, 1e-8
    precision = double, float
    [ensemble starts]
    methods = rk4
    dt = 0.01
    theta = linspace(0.1, 3, 7)
    omega = 0, 0.5, 1
"""


class Merge(e2e.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.root = cls.class_folder()
        (cls.root / "study.ini").write_text(STUDY)
        cls.whole = cls.shard("1/1", "whole")
        cls.shards = [cls.shard(f"{number}/3", f"s{number}") for number in (1, 2, 3)]

    @classmethod
    def shard(cls, part, root, *arguments):
        e2e.pendulab("run", "study.ini", "--no-timing", "--no-plots", "--shard", part, "-o", root,
                     *arguments, cwd=cls.root)
        return cls.root / root / "study"

    def merge(self, *folders, status=0):
        return self.pendulab("merge", *folders, "-o", "out", "--no-plots", status=status)

    def test_the_merged_shards_are_an_unsharded_run(self):
        self.merge(*reversed(self.shards))
        merged = self.folder / "out/study"
        self.assertSameResults(merged, self.whole)
        for name in ("manifest.json", "findings.json", "records.jsonl"):
            self.assertEqual((merged / name).read_text(), (self.whole / name).read_text(), name)

    def test_merged_results_get_figures_and_can_be_resumed(self):
        self.pendulab("merge", *self.shards)
        merged = self.folder / "results/study"
        self.assertTrue((merged / "report.html").exists())
        series = {path: path.stat().st_mtime_ns for path in (merged / "series").iterdir()}
        self.pendulab("run", self.root / "study.ini", "--resume", "--no-timing", "--no-plots")
        self.assertEqual({path: path.stat().st_mtime_ns for path in series}, series)

    def test_shards_are_balanced_and_the_same_every_time(self):
        work = [sum(float(row["evaluations"] or 0) for row in e2e.summary(s)) for s in self.shards]
        self.assertLess(max(work), 1.3 * min(work))
        self.assertSameResults(self.shard("2/3", "again", "-j", "1"), self.shards[1])

    def test_shards_with_nothing_to_do_merge_too(self):
        few = ["--set", "steps.dt=0.1", "--set", "steps.l=1", "--set", "starts.theta=1"]
        self.merge(*(self.shard(f"{n}/9", f"few{n}", *few) for n in range(1, 10)))
        self.assertSameResults(self.folder / "out/study", self.shard("1/1", "few", *few))

    def test_wrong_sets_of_shards_are_named_and_nothing_is_written(self):
        first, second, third = self.shards
        changed = self.shard("2/3", "changed", "--set", "parameters.m=2")
        for folders, message in (
            ([second], "missing shards 1/3, 3/3"),
            ([first, second, second, third], "shard 2/3 is given twice"),
            ([changed, first, third], f"{changed}: foreign shard: its experiment differs"),
            ([first, second, self.whole], f"{self.whole}: foreign shard: it is 1/1"),
            ([first, second, "nowhere"], "nowhere: no such folder"),
        ):
            with self.subTest(message):
                self.assertIn(message, self.merge(*folders, status=2).stderr)
        self.assertFalse((self.folder / "out").exists())

    def test_one_shard_does_not_replace_another(self):
        shutil.copytree(self.shards[0], self.folder / "results/study")
        done = self.pendulab("run", self.root / "study.ini", "--shard", "2/3", status=2)
        self.assertIn("Give each shard a root of its own", done.stderr)
        self.assertSameResults(self.folder / "results/study", self.shards[0])

    def test_a_difference_in_fma_is_a_warning_and_a_finding(self):
        other = shutil.copytree(self.shards[1], self.folder / "other")
        manifest = e2e.manifest(other)
        (other / "manifest.json").write_text(json.dumps({**manifest, "fma": not manifest["fma"]}))
        self.assertEqual(self.merge(*self.shards).stderr, "")
        self.assertIn("differ in FMA", self.merge(self.shards[0], other, self.shards[2]).stderr)
        findings = json.loads((self.folder / "out/study/findings.json").read_text())["findings"]
        self.assertEqual(findings[0]["code"], "mixed-fma")


class Hash128(ctypes.Structure):
    _fields_ = [("low", ctypes.c_uint64), ("high", ctypes.c_uint64)]


def update_checksum(folder, name):
    xxh128 = ctypes.CDLL("libxxhash.so.0").XXH3_128bits
    xxh128.restype = Hash128
    content = (folder / name).read_bytes()
    digest = xxh128(content, ctypes.c_size_t(len(content)))
    row = f"{name},{len(content)},{digest.high:016x}{digest.low:016x}"
    listing = folder / "checksums.csv"
    listing.write_text(re.sub(f"(?m)^{name},.*", row, listing.read_text()))


class DifferentCpus(e2e.TestCase):
    def test_their_times_are_not_ranked_against_each_other(self):
        self.write("pair.ini", """
            [experiment]
            system = simple
            duration = 1
            [sweep]
            methods = euler-cromer, rk4
            dt = 0.002, 0.001
        """)
        for number in (1, 2):
            self.pendulab("run", "pair.ini", "--shard", f"{number}/2", "-o", number)
        self.pendulab("merge", "1/pair", "2/pair", "-o", "same")

        # Shard 2 as another machine would have left it.
        second = self.folder / "2/pair"
        cpu = json.dumps(e2e.manifest(second)["cpu"], ensure_ascii=False)
        for name in ("manifest.json", "records.jsonl"):
            (second / name).write_text((second / name).read_text().replace(cpu, '"Abacus"'))
        update_checksum(second, "records.jsonl")

        done = self.pendulab("merge", "1/pair", "2/pair", "-o", "mixed")
        self.assertIn("different CPUs", done.stderr)
        rows = e2e.summary(self.folder / "mixed/pair")
        self.assertEqual({row["cpu"] for row in rows}, {json.loads(cpu), "Abacus"})
        caveat = "The cost is in evaluations"
        self.assertIn(caveat, (self.folder / "mixed/pair/findings.json").read_text())
        self.assertNotIn(caveat, (self.folder / "same/pair/findings.json").read_text())


if __name__ == "__main__":
    e2e.main()
