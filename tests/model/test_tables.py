"""A [table] is a function that is linear between its rows, and its numbers travel with results."""

import math
from fractions import Fraction

import e2e

LOAD = [(0.25, 1), (0.875, 3), (1.0625, -2), (2.5, 0.5)]
PUSHED = """
[experiment]
duration = 3
[table load]
file = load.csv
[equations]
x'' = load(t)
[initial]
x = 0
x' = 0
"""
RK4 = "[sweep]\nmethods = rk4\ndt = 0.3, 0.15\nevents = locate\n"
# Four times as stiff on the left as on the right.
BILINEAR = """
[experiment]
duration = 4
[table spring]
rows = -10 -40, 0 0, 10 10
[equations]
x'' = -spring(x)
[initial]
x = 1
x' = 0
"""


def csv_of(rows):
    return "time (s),force (N)\n" + "".join(f"{x!r},{y!r}\n" for x, y in rows)


def pushed_to(rows, end):
    """x(end) for x'' = table(t) from rest at t = 0, in exact arithmetic."""
    knots = [tuple(map(Fraction, row)) for row in [(0, rows[0][1]), *rows, (end, rows[-1][1])]]
    x = v = 0
    for (t0, f0), (t1, f1) in zip(knots, knots[1:]):
        h = t1 - t0
        x, v = x + h * v + h * h * (2 * f0 + f1) / 6, v + h * (f0 + f1) / 2
    return float(x)


def bilinear_at_4():
    """A quarter swing at frequency 1, half a swing at 2, and on at 1."""
    return math.sin(4 - math.pi)


class Motions(e2e.TestCase):
    def assertEndsAt(self, folder, expected, tolerance):
        for row in e2e.summary(folder):
            with self.subTest(run=row["run"]):
                self.assertAlmostEqual(float(row["final_x"]), expected, delta=tolerance)

    def test_a_table_of_time_is_integrated_exactly_in_every_precision(self):
        """Between rows the motion is a cubic, for which these methods are exact."""
        self.write("load.csv", csv_of(LOAD))
        folder = self.run_experiment(PUSHED + """
[sweep rk4]
methods = rk4
dt = 0.3
events = locate
precision = float, double, long-double, quad
[sweep taylor]
methods = taylor
tolerance = 1e-14
events = locate
""")
        bounds = {"float": 1e-5, "double": 1e-13, "long-double": 1e-16, "quad": 1e-27}
        rows = e2e.summary(folder)
        self.assertEqual(len(rows), 5)
        for row in rows:
            with self.subTest(run=row["run"]):
                bound = bounds[row["precision"]]
                self.assertAlmostEqual(float(row["final_x"]), pushed_to(LOAD, 3), delta=bound + 1e-15)
                self.assertLess(float(row["error"]), bound)

    def test_locating_the_rows_of_a_table_of_a_state_keeps_the_order(self):
        folder = self.run_experiment(
            BILINEAR + "[sweep]\nmethods = rk4\ndt = 0.02, 0.01, 0.005\nevents = locate\n")
        errors = [abs(float(row["final_x"]) - bilinear_at_4()) for row in e2e.summary(folder)]
        self.assertEqual(len(errors), 3)
        for coarse, fine in zip(errors, errors[1:]):
            self.assertAlmostEqual(math.log2(coarse / fine), 4, delta=0.3)

    def test_each_member_of_an_ensemble_finds_its_own_row(self):
        """x' = -f(x) is -1 above 1, and -x below it."""
        folder = self.run_experiment("""
[experiment]
duration = 2
[table f]
rows = 0 0, 0.25 0.25, 1 1
[equations]
x' = -f(x)
[initial]
x = 1
[ensemble]
methods = rk4
dt = 0.001
x = linspace(0.5, 4, 19)
""")
        (path,) = (folder / "ensembles").iterdir()
        members = e2e.rows(path)
        self.assertEqual(len(members), 19)
        for member in members:
            start = float(member["x"])
            level = min(max(start - 1, 0), 2)
            self.assertAlmostEqual(
                float(member["final_x"]), (start - level) * math.exp(level - 2), delta=1e-6)

    def test_a_repeated_x_is_a_jump_and_falling_rows_are_read_backward(self):
        rows = [(0.5, 0), (0.5, 2), (1.25, 3), (1.25, -1), (2, 1), (2, 1), (2.5, 1), (2.5, 4)]
        for name, ordered in (("rising", rows), ("falling", rows[::-1])):
            self.write("load.csv", csv_of(ordered))
            folder = self.run_experiment(PUSHED + RK4, name=name)
            self.assertEndsAt(folder, pushed_to(rows, 3), 1e-13)
            self.assertLess(max(float(row["error"]) for row in e2e.summary(folder)), 1e-13)

    def test_a_state_crosses_a_jump_from_both_sides(self):
        """Under a force of -sign(x), a swing from x = 2 is four parabolas, each of 2 time units."""
        text = BILINEAR.replace("-10 -40, 0 0, 10 10", "0 -1, 0 1").replace("x = 1", "x = 2")
        folder = self.run_experiment(text.replace("duration = 4", "duration = 9") + RK4)
        self.assertEndsAt(folder, 1.5, 1e-13)
        self.assertLess(max(float(row["error"]) for row in e2e.summary(folder)), 1e-13)

    def test_both_references_pass_a_jump_in_a_table_of_a_state_both_ways(self):
        """The force is -sign(x), for which the period from x = 1 is 4 sqrt(2)."""
        stiff = ("s' = -1e8*(s - cos(t)) - sin(t)", "s = 1")
        for kind, (equation, start) in (("taylor", ("", "")), ("stiff", stiff)):
            folder = self.run_experiment(f"""
[experiment]
duration = 4*sqrt(2) + 1
[table f]
rows = -0.5 -1, 0 -1, 0 1, 2 1
[equations]
x'' = -f(x)
{equation}
[initial]
x = 1
x' = 0
{start}
[sweep]
methods = radau5
tolerance = 1e-12
events = locate
""", name=kind)
            self.assertEndsAt(folder, 0.5, 1e-10)
            self.assertLess(float(e2e.summary(folder)[0]["error"]), 1e-9)

    def test_a_narrow_bump_or_a_jump_in_a_table_is_a_loss_of_energy(self):
        for force, potential, conserved in (
            ("ramp(x)", "ramp(x)^2/2", False), ("ramp(x)*ramp(x)'/x'", "ramp(x)^2/2", True),
            ("x + bump(x)*x'", "x^2/2", False), ("x", "x^2/2 + step(x)", False),
            ("x", "x^2/2 + floor(x)", False), ("x + (2 < x < 2.01)*x'", "x^2/2", False),
        ):
            path = self.write("energy.ini", f"""
[table ramp]
rows = 0 0, 1 2
[table bump]
rows = 0 0, 1 0, 2 0, 2.01 1, 2.02 0, 3 0
[table step]
rows = 0 0, 1 0, 2 0, 2 1, 3 1
[equations]
x'' = -{force}
energy = x'^2/2 + {potential}
[initial]
x = 1
x' = 1
""")
            with self.subTest(force=force, potential=potential):
                self.assertEqual("energy is conserved" in self.pendulab("show", path).stdout, conserved)

    def test_a_table_larger_than_an_experiment_file_is_run_and_drawn(self):
        rows = [(i / 997 + 1e-3, math.sin(i / 30)) for i in range(110000)]
        self.write("load.csv", csv_of(rows))
        folder = self.run_experiment(PUSHED.replace("duration = 3", f"duration = {rows[500][0]}") + RK4)
        self.assertEndsAt(folder, pushed_to(rows[:501], rows[500][0]), 1e-13)
        self.assertGreater(len(e2e.manifest(folder)["system_text"]), 4 << 20)
        self.pendulab("plot", folder)

    def test_defaults_and_definitions_may_call_a_table(self):
        self.write("load.csv", csv_of(LOAD))
        text = PUSHED.replace("x = 0", "x = twice(0.5625)").replace("x'' = load(t)", "x'' = 0")
        self.assertEndsAt(self.run_experiment(text + "[definitions]\ntwice(z) = 2*load(z)\n" + RK4), 4, 0)


class Storage(e2e.TestCase):
    def setUp(self):
        super().setUp()
        self.data = self.write("work/load.csv", csv_of(LOAD))
        self.write("work/study.ini", PUSHED + RK4)
        self.results = self.folder / "results/study"

    def run_study(self, *arguments, **options):
        return self.pendulab("run", "work/study.ini", "--no-timing", "--no-plots", *arguments, **options)

    def test_results_outlive_the_data_file(self):
        self.run_study()
        expected = e2e.untimed(self.results)
        for shard in (1, 2):
            self.run_study("--shard", f"{shard}/2", "-o", f"shard{shard}")
        self.data.unlink()
        self.assertIn("study.ini:4: there is no such file", self.run_study(status=2).stderr)
        self.assertIn("the file is gone", self.run_study("--resume").stderr)
        self.assertSameResults(self.results, expected)
        self.run_study("--resume", "--set", "load.y=1", status=2)

        self.pendulab("merge", "shard1/study", "shard2/study", "-o", "merged")
        self.assertSameResults(self.folder / "merged/study", expected)
        report = (self.folder / "merged/study/report.html").read_text(encoding="utf-8")
        self.assertIn("from load.csv: force (N) against time (s)", report)
        again = self.run_experiment(e2e.manifest(self.results)["experiment"], name="again")
        self.assertSameResults(again, expected)

    def test_changed_numbers_are_noticed_and_never_come_from_a_cache(self):
        self.run_study()
        self.run_study("--shard", "1/2", "-o", "shard1")
        self.data.write_text(csv_of(LOAD).replace(",", ";").replace(".", ","))
        self.run_study("--resume")

        changed = [*LOAD[:2], (1.0625, -3), LOAD[3]]
        self.data.write_text(csv_of(changed))
        self.assertIn("has changed", self.run_study("--resume", status=2).stderr)
        self.run_study("--shard", "2/2", "-o", "shard2")
        merge = self.pendulab("merge", "shard1/study", "shard2/study", "-o", "merged", status=2)
        self.assertIn("foreign shard", merge.stderr)
        self.run_study()
        for row in e2e.summary(self.results):
            self.assertAlmostEqual(float(row["final_x"]), pushed_to(changed, 3), delta=1e-13)
            self.assertLess(float(row["error"]), 1e-13)

    def test_a_path_starts_from_the_file_that_names_it(self):
        self.write("outer.ini", "[experiment]\nsystem = work/study.ini\n")
        self.assertIn("4 rows, with values from -2 to 3", self.pendulab("show", "outer.ini").stdout)
        self.write("other.txt", "# a b c\n0 5 7\n1 6 9\n")
        shown = self.pendulab("show", "outer.ini", "--set", "table load.file=other.txt",
                              "--set", "table load.y=c").stdout
        self.assertIn("from other.txt, y = c: c against a", shown)
        self.assertIn("stays at 7 below 0, and at 9 above 1", shown)


class Faults(e2e.TestCase):
    def test_faults_name_their_place_and_cause(self):
        self.write("load.csv", csv_of(LOAD))
        self.write("thrice.csv", "0,1\n1,2\n1,3\n1,4\n")
        for old, new, message in [
            ("load.csv", "thrice.csv", "thrice.csv:4: a third value at 1"),
            ("load.csv", "load.csv\ny = torque", "study.ini:5: load.csv has no column 'torque'"),
            ("load.csv", "load.csv\nrows = 0 0, 1 1", "study.ini:3: a table takes either"),
            ("file =", "path =", "study.ini:4: unknown key 'path'"),
            ("file = load.csv", "rows = 0, 0, 1, 2", "study.ini:4: '0' is not a pair"),
            ("file = load.csv", "rows = 0 0, 2 1, 1 1", "study.ini:4: the row at 1 is out of order"),
            ("file = load.csv", "rows = 0 0", "study.ini:3: the table has only one row"),
            ("[table load]", "[table]", "study.ini:3: a table needs a name"),
            ("[table load]", "[table sin]", "study.ini:3: 'sin' would shadow"),
            ("load(t)", "load", "study.ini:6: "),
        ]:
            with self.subTest(message=message):
                self.write("study.ini", PUSHED.replace(old, new))
                self.assertIn(message, self.pendulab("show", "study.ini", status=2).stderr)

    def test_one_row_among_thousands_is_not_overlooked(self):
        xs = [i / 100 for i in range(-2000, 2000)]
        self.write("load.csv", csv_of([(x, int(x == 5.37)) for x in xs]))
        self.write("study.ini", PUSHED.replace("[initial]", "energy = x'^2/2\n[initial]"))
        self.assertIn("energy is not conserved", self.pendulab("show", "study.ini").stdout)

        self.write("load.csv", csv_of(sorted([(x, int(x > 1.37)) for x in xs] + [(1.37, 1)])))
        self.write("study.ini", PUSHED.replace("[equations]\nx'' = load(t)", """[lagrangian]
coordinates = x
kinetic = x'^2/2
potential = load(x)"""))
        self.assertIn("the potential energy jumps", self.pendulab("show", "study.ini", status=2).stderr)


if __name__ == "__main__":
    e2e.main()
