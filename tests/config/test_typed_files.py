"""Experiment files as people type them, run by the whole program."""

import os
import subprocess

import e2e

CLEAN = """\
[experiment]
title = Café swing
system = simple
duration = 0.5

[parameters]
l = 0.5
m = 2*1.5^2

[initial]
theta = pi/2
omega = -0.001

[sweep by hand]
methods = euler-cromer, rk4
dt = 0.01, 0.005
"""


def changed(*pairs):
    text = CLEAN
    for old, new in zip(pairs[::2], pairs[1::2]):
        assert old in text, old
        text = text.replace(old, new)
    return text


def each_line(change):
    return "".join(change(line) + "\n" for line in CLEAN.splitlines())


def each_value(change):
    def line_changed(line):
        key, equals, value = line.partition(" = ")
        return key + equals + change(value) if equals else line

    return each_line(line_changed)


SAME_AS_CLEAN = {
    "crlf": changed("\n", "\r\n"),
    "cr": changed("\n", "\r"),
    "utf-8 mark": CLEAN.encode("utf-8-sig"),
    "utf-16 little": ("\ufeff" + changed("\n", "\r\n")).encode("utf-16-le"),
    "utf-16 big": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "windows-1252": changed("pi/2", "90°", "2*1.5^2", "2×1.5²").encode("cp1252"),
    "indented keys": each_line(lambda line: line if line.startswith("[") else "\t  " + line),
    "spaces in brackets": changed("[", "[  ", "]", " ]"),
    "letter case": changed(
        "[experiment]", "[EXPERIMENT]", "[sweep", "[Sweep", "duration", "Duration", "dt", "DT",
        "simple", "Simple", "rk4", "RK4", "theta", "Theta", "l =", "L =",
    ),
    "hash comments": each_line(lambda line: line + " # why = not"),
    "semicolon comments": each_line(lambda line: line + " ; why: not"),
    "tight comments": changed("l = 0.5", "l = 0.5#metres", "0.005", "0.005;seconds"),
    "double quotes": each_value(lambda value: f'"{value}"'),
    "single quotes": each_value(lambda value: f"'{value}'"),
    "curly quotes": each_value(lambda value: f"“{value}”"),
    "quoted items": changed("euler-cromer, rk4", '"euler-cromer", "rk4"'),
    "trailing commas": changed("rk4", "rk4,", "0.005", "0.005 ,", "l = 0.5", "l = 0.5,"),
    "long lines": changed("l = 0.5", "l = 0.5" + " + 0" * 20000 + " ; " + "x" * 70000 + " m=5"),
    "continued lists": changed("cromer, ", "cromer,\n    ", "0.01, ", "\n  0.01, ; coarse\n"),
    "method spelling": changed("euler-cromer", "Euler_Cromer"),
    "number spelling": changed("0.5", ".5", "0.001", "1E-3", "0.005", "5E-3"),
    "pasted signs": changed("-0.001", "−1×10^−3", "pi", "π", "^2", "²"),
    "no-break spaces": changed(" = ", "\u00a0=\u00a0", ", ", ",\u202f"),
    "degrees": changed("pi/2", "90 deg"),
    "degree sign": changed("pi/2", "90°"),
    "milliseconds": changed("0.01, 0.005", "10ms, 5 ms", "duration = 0.5", "duration = 500 ms"),
}

REFUSED = {
    changed("l = 0.5", "l = 1,05"): r"study\.ini:7: .*decimal",
    changed("0.01, 0.005", "0,01"): r"study\.ini:16: '0,01' .*decimal comma",
    CLEAN + "m = 1,2\n": r"study\.ini:17: '1,2' .*ambiguous",
    changed("duration = 0.5", "duration = 1,000"): r"study\.ini:4: .*comma",
    changed("l = 0.5", "l = 50 cm"): r"study\.ini:7: .*cm",
    changed("0.005", "5 deg"): r"study\.ini:16: .*deg",
    changed("duration = 0.5", "duration = 2 min"): r"study\.ini:4: .*min",
    "My notes\n" + CLEAN: r"study\.ini:1: text before the first section",
}

COMMA_LOCALE = """\
LC_NUMERIC
decimal_point ","
thousands_sep "."
grouping 3
END LC_NUMERIC
"""


class TypedFiles(e2e.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = cls.class_folder()
        (folder / "clean.ini").write_text(CLEAN, encoding="utf-8")
        e2e.pendulab("run", "clean.ini", "--no-timing", "--no-plots", cwd=folder)
        cls.clean = e2e.untimed(folder / "results/clean")

    def test_every_spelling_gives_the_results_of_the_clean_file(self):
        for name, content in SAME_AS_CLEAN.items():
            with self.subTest(name):
                folder = self.run_experiment(
                    content if isinstance(content, bytes) else content.encode()
                )
                self.assertSameResults(folder, self.clean)
                self.assertIn("Café swing", e2e.manifest(folder).values())

    def test_what_is_ambiguous_is_refused_before_anything_is_written(self):
        for text, cause in REFUSED.items():
            with self.subTest(cause):
                self.write("study.ini", text)
                self.assertRegex(self.pendulab("run", "study.ini", status=2).stderr, cause)
                self.assertEqual(os.listdir(self.folder), ["study.ini"])

    def test_all_errors_are_reported_in_one_go(self):
        self.write("study.ini", changed("l = 0.5", "l = 0", "rk4", "rk5", "0.005", "-1", "tit", "t"))
        message = self.pendulab("run", "study.ini", status=2).stderr
        for line in (2, 7, 15, 16):
            self.assertIn(f"study.ini:{line}: ", message)

    def test_a_start_of_90_runs_in_radians_with_a_warning(self):
        self.write("study.ini", changed("pi/2", "90"))
        message = self.pendulab("run", "study.ini", "--no-timing", "--no-plots").stderr
        self.assertRegex(message, r"study\.ini:11: warning: theta = 90 .*radians")
        for row in e2e.summary(self.folder / "results/study"):
            self.assertAlmostEqual(float(row["final_theta"]), 90, delta=3.2)

    def test_a_decimal_comma_locale_changes_no_number(self):
        # localedef complains of the categories that are left out, but writes the locale.
        source = self.write("comma.def", COMMA_LOCALE)
        subprocess.run(["localedef", "-c", "-i", source, self.folder / "comma"],
                       capture_output=True, check=False)
        env = {"LOCPATH": str(self.folder), "LC_ALL": "comma"}
        printed = subprocess.run(["printf", "%.1f", "1"], env={**os.environ, **env},
                                 capture_output=True, text=True, check=True)
        self.assertEqual(printed.stdout, "1,0")

        self.write("study.ini", CLEAN)
        self.pendulab("run", "study.ini", "--no-timing", "-o", "comma-results", env=env)
        self.pendulab("run", "study.ini", "--no-timing")
        self.assertSameResults(self.folder / "comma-results/study", self.clean)
        figures = sorted((self.folder / "results/study/plots").glob("*.svg"))
        self.assertTrue(figures)
        for figure in figures:
            other = self.folder / "comma-results/study/plots" / figure.name
            self.assertEqual(other.read_bytes(), figure.read_bytes(), figure.name)

    def test_paths_may_hold_spaces_quotes_and_accents(self):
        odd = "Zoë's \"lab\" $(work) #2"
        self.write(f"{odd}/système à moi.ini", (e2e.SOURCE / "experiments/systems/simple.ini").read_bytes())
        self.write(f"{odd}/{odd}.ini", changed("simple", "système à moi.ini"))
        env = {"XDG_CACHE_HOME": str(self.folder / f"cache {odd}")}
        self.pendulab("run", f"{odd}/{odd}.ini", "--no-timing", "-o", f"out {odd}", env=env)
        folder = self.folder / f"out {odd}" / odd
        self.assertEqual([row["final_theta"] for row in e2e.summary(folder)],
                         [row["final_theta"] for row in self.clean["summary.csv"]])
        self.assertTrue(list((folder / "plots").glob("*.svg")))

    def test_no_name_writes_outside_the_output_folder(self):
        self.write("in/...ini", changed("by hand", "../../../escape") + "figures = each\n")
        self.pendulab("run", "in/...ini", "--no-timing", "-o", "a/out")
        outside = [name for name in e2e.files_in(self.folder)
                   if not name.startswith("a/out/experiment/")]
        self.assertEqual(outside, ["a/out/index.html", "in/...ini"])
        self.assertEqual(e2e.summary(self.folder / "a/out/experiment")[0]["sweep"], "../../../escape")

    def test_set_changes_a_shipped_experiment(self):
        self.pendulab("run", "amplitude", "--no-timing", "--no-plots",
                      "--set", "experiment.duration=0.1", "--set", "fixed.methods=rk4",
                      "--set", "fixed.theta=1, 2", "--set", "adaptive.theta=1")
        rows = e2e.summary(self.folder / "results/amplitude")
        self.assertEqual([row["method"] for row in rows], ["rk4", "gsl-rk8pd"])
        self.assertEqual(rows[0]["steps"], "20")


if __name__ == "__main__":
    e2e.main()
