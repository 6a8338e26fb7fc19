"""What `run` prints and writes, and what `plot` makes of stored results."""

import json
import shutil

import pandas

import e2e

STUDY = """
    [experiment]
    title = Two lengths
    system = simple
    duration = 1
    [sweep =odd, "name"]
    methods = rk4
    dt = 0.02, 0.01, 0.005, 0.0025
    l = 0.5, 1.05
    [sweep gsl]
    methods = gsl-rkf45
    tolerance = 1e-6
"""
SUMMARY_COLUMNS = """
    run sweep method precision summation events dt tolerance abs_tolerance l status note t_reached
    warnings steps rejected evaluations seconds seconds_low seconds_high energy_initial energy_final
    energy_min energy_max energy_error energy_drift energy_trend error reference_error trusted_until
    final_theta final_omega
""".split()
ORDER_COLUMNS = """
    sweep method precision summation events l stated_order observed_order dt_min dt_max
""".split()


class Finished(e2e.TestCase):
    @classmethod
    def setUpClass(cls):
        root = cls.class_folder()
        (root / "study.ini").write_text(STUDY)
        cls.done = e2e.pendulab("run", "study.ini", "-o", "l'été \"x\"", cwd=root)
        cls.results = root / "l'été \"x\"/study"

    def copy(self):
        shutil.rmtree(self.folder / "copy", ignore_errors=True)
        return shutil.copytree(self.results, self.folder / "copy")

    def test_the_table_shows_every_run_and_where_the_rest_is(self):
        lines = self.done.stdout.splitlines()
        self.assertEqual(lines[0], "Two lengths: 9 runs to t = 1")
        self.assertEqual(sum(line.startswith(("rk4 ", "gsl-rkf45 ")) for line in lines), 9)
        row = e2e.summary(self.results)[0]
        self.assertRegex(self.done.stdout, rf"rk4 +dt 0.02 l=0.5 +200 .* {float(row['error']):.1e} ")
        findings = json.loads((self.results / "findings.json").read_text())["findings"]
        self.assertIn(findings[0]["sentence"], " ".join(self.done.stdout.split()))
        for place in ("summary.csv", "plots/", "report.html"):
            self.assertIn(f"/study/{place}", self.done.stdout)
        self.assertTrue((self.results.parent / "index.html").exists())

    def test_the_tables_have_the_documented_columns(self):
        manual = (e2e.SOURCE / "docs/results.md").read_text()
        for name, columns in (("summary.csv", SUMMARY_COLUMNS), ("orders.csv", ORDER_COLUMNS)):
            header = list(e2e.rows(self.results / name)[0])
            self.assertEqual(header[: len(columns)], columns)
            for column in set(header) - {"l", "final_theta", "final_omega"}:
                self.assertTrue(f"`{column}`" in manual, column)

    def test_the_summary_loads_in_pandas_as_it_is(self):
        table = pandas.read_csv(self.results / "summary.csv")
        self.assertCountEqual(table.steps[:8], [50, 100, 200, 400] * 2)
        for column in ("dt", "tolerance", "l", "seconds", "error", "final_theta"):
            self.assertEqual(table[column].dtype, float, column)
        self.assertEqual(list(table["dt"].isna()), [False] * 8 + [True])
        self.assertEqual(table.sweep[0], "'=odd, \"name\"")

        exact = pandas.read_csv(self.results / "summary.csv", float_precision="round_trip")
        records = (self.results / "records.jsonl").read_text().splitlines()
        self.assertEqual(list(exact.error), [json.loads(line)["error"] for line in records])

    def test_plot_redraws_moved_results_without_a_compiler(self):
        copy = self.copy()
        figures = e2e.files_in(copy / "plots")
        shutil.rmtree(copy / "plots")
        (copy / "report.html").unlink()
        self.pendulab("plot", copy, env={"CC": "/bin/false", "XDG_CACHE_HOME": str(self.folder)})
        self.assertEqual(e2e.files_in(copy / "plots"), figures)
        self.assertTrue((copy / "report.html").exists())

    def test_plot_and_merge_name_a_damaged_file_and_the_cause(self):
        def cut(path):
            path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])

        def drop_last_line(path):
            path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:-1]))

        def change_a_digit(path):
            path.write_bytes(path.read_bytes().replace(b"1", b"2", 1))

        def make_newer(path):
            path.write_text(json.dumps({"format": 2, "program": "pendulab"}))

        def remove(path):
            path.unlink()

        series = f"series/{e2e.summary(self.results)[0]['run']}.csv"
        for name, damage, cause in (
            ("manifest.json", cut, "damaged"),
            ("manifest.json", make_newer, "format 2, which is newer"),
            ("manifest.json", remove, "not a results folder"),
            ("summary.csv", drop_last_line, "cut off"),
            ("records.jsonl", change_a_digit, "changed since it was written"),
            ("checksums.csv", cut, "cut off|damaged"),
            (series, drop_last_line, "cut off"),
            (series, change_a_digit, "changed since it was written"),
            (series, remove, "No such file"),
        ):
            copy = self.copy()
            damage(copy / name)
            before = {name: (copy / name).read_bytes() for name in e2e.files_in(copy)}
            for command in ("plot", "merge"):
                with self.subTest(command=command, name=name, damage=damage.__name__):
                    message = self.pendulab(command, copy, status=2).stderr
                    self.assertIn(name, message)
                    self.assertRegex(message, cause)
            self.assertTrue(before == {n: (copy / n).read_bytes() for n in e2e.files_in(copy)})
        self.assertFalse((self.folder / "results").exists())

    def test_a_failed_gnuplot_is_an_error_and_leaves_the_figures(self):
        copy = self.copy()
        before = {path: path.read_bytes() for path in (copy / "plots").glob("*.svg")}
        self.write("bin/gnuplot", "#!/bin/sh\necho out of ink >&2\nexit 1\n").chmod(0o755)
        done = self.pendulab("plot", copy, env={"PATH": str(self.folder / "bin")}, status=1)
        self.assertIn("out of ink", done.stderr)
        self.assertTrue(before and before == {path: path.read_bytes() for path in before})


class Running(e2e.TestCase):
    def test_every_file_is_checked_before_any_is_run(self):
        self.write("good.ini", STUDY)
        self.write("bad.ini", STUDY.replace("1e-6", "-1"))
        done = self.pendulab("run", "good.ini", "bad.ini", "absent.ini", status=2)
        self.assertRegex(done.stderr, r"(?m)^bad\.ini:11: ")
        self.assertRegex(done.stderr, r"(?m)^absent\.ini: ")
        self.assertFalse((self.folder / "results").exists())

    def test_two_files_with_one_stem_are_refused(self):
        self.write("a/study.ini", STUDY)
        self.write("b/study.ini", STUDY)
        done = self.pendulab("run", "a/study.ini", "b/study.ini", status=2)
        self.assertIn("b/study.ini: its results would replace those of a/study.ini", done.stderr)

    def test_a_file_without_a_sweep_is_refused(self):
        self.write("idle.ini", "[experiment]\nsystem = simple\nduration = 1\n")
        self.assertIn("nothing to run", self.pendulab("run", "idle.ini", status=2).stderr)

    def test_a_dry_run_lists_the_steps_and_writes_nothing(self):
        self.write("study.ini", STUDY)
        plan = self.pendulab("run", "study.ini", "--dry-run", "--set", "experiment.duration=2").stdout
        steps = [line.split()[1] for line in plan.splitlines()[1:-1]]
        self.assertCountEqual(steps, ["100", "200", "400", "800"] * 2 + ["adaptive"])
        self.assertEqual(plan.splitlines()[-1], "study: 9 runs, 3000 fixed steps in all")
        self.assertEqual(e2e.files_in(self.folder), ["study.ini"])

    def test_hundreds_of_runs_still_fit_on_a_screen(self):
        self.write("many.ini", STUDY.replace("0.02, 0.01, 0.005, 0.0025", "geomspace(0.1, 0.01, 150)"))
        output = self.pendulab("run", "many.ini", "--no-timing", "--no-plots").stdout
        self.assertIn("2 of 301 runs", output)
        self.assertLess(len(output.splitlines()), 40)

    def test_a_shortened_table_compares_methods_on_one_case(self):
        """At rest every method is exact, which must not stand for the whole sweep."""
        self.write("starts.ini", """
            [experiment]
            system = simple
            duration = 1
            [sweep]
            methods = euler, rk4
            dt = 0.01
            theta = linspace(1, 0, 20)
        """)
        output = self.pendulab("run", "starts.ini", "--no-timing", "--no-plots").stdout
        self.assertEqual(output.count("dt 0.01 theta=1 "), 2)
        self.assertIn("most accurate in the first case", output)

    def test_a_run_that_diverges_is_a_result(self):
        self.write("blow.ini", """
            [experiment]
            duration = 30
            time_limit = 2
            [initial]
            y = 1
            [equations]
            y' = -1000*y
            [sweep]
            methods = euler
            dt = 0.1
        """)
        output = self.pendulab("run", "blow.ini", "--no-timing", "--no-plots").stdout
        self.assertIn("1 diverged", output)

    def test_format_1_results_still_open(self):
        old = shutil.copytree(e2e.SOURCE / "tests/data/format-1", self.folder / "old")
        self.pendulab("plot", old)
        self.assertTrue(list((old / "plots").glob("*.svg")))
        self.pendulab("merge", old, "--no-plots")
        merged = e2e.summary(self.folder / "results" / e2e.manifest(old)["name"])
        for then, now in zip(e2e.summary(old), merged, strict=True):
            del then["warnings"]  # these are judged afresh
            self.assertEqual(then, {column: now[column] for column in then})


if __name__ == "__main__":
    e2e.main()
