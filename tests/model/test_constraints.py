"""[constraints] that are held at 0: the true motion, their forces, the cures, and rattle."""

import json
import math
import re

import e2e

# With this gravity, 4 K(1/2)^2, a swing from the horizontal has the period 2.
PENDULUM = """
[experiment]
duration = 10
[lagrangian]
coordinates = x, y
kinetic = m*(x'^2 + y'^2)/2
potential = m*g*y
[constraints]
rod = x^2 + y^2 - l^2
[observables]
tension = rod_force
[parameters]
g = 13.750371636040745654980191559621114395801712*l/unit^2
l = 1
m = 3
unit = 1
[initial]
x = l
y = 0
x' = 0
y' = 0
"""
G = 13.750371636040746
EXACT = "[sweep]\nmethods = taylor\ntolerance = 1e-16\nprecision = long-double\n"

# The car axis of the Bari Test Set for IVP Solvers, and its published state at t = 3.
CAR_AXIS = """
[experiment]
duration = 3
[lagrangian]
coordinates = xl, yl, xr, yr
kinetic = k*(xl'^2 + yl'^2 + xr'^2 + yr'^2)/2
potential = k*(yl + yr) + (hypot(xl, yl) - 0.5)^2/2 + (hypot(xr - xb, yr - yb) - 0.5)^2/2
[definitions]
k = 10*1e-2^2/2
yb = 0.1*sin(10*t)
xb = sqrt(1 - yb^2)
[constraints]
upright = -(xb*xl + yb*yl)
axis = 1 - (xl - xr)^2 - (yl - yr)^2
[observables]
lambda1 = upright_multiplier
lambda2 = axis_multiplier
[initial]
xl = 0
yl = 0.5
xr = 1
yr = 0.5
xl' = -0.5
yl' = 0
xr' = -0.5
yr' = 0
"""
CAR_AXIS_AT_3 = {
    "final_xl": 0.493455784275402809122e-1, "final_yl": 0.496989460230171153861,
    "final_xr": 0.104174252488542151681e1, "final_yr": 0.373911027265361256927,
    "final_xl_dot": -0.770583684040972357970e-1, "final_yl_dot": 0.744686658723778553466e-2,
    "final_xr_dot": 0.175568157537232222276e-1, "final_yr_dot": 0.770341043779251976443,
    "lambda1_final": -0.473688659084893324729e-2, "lambda2_final": -0.110468033125734368808e-2,
}

# IFToMM's double four-bar: five uniform rods, whose cranks' tips are the points.
FOUR_BAR = """
[experiment]
duration = 1
[indices]
i = 1..3
j = 1..2
[lagrangian]
coordinates = x[i], y[i]
kinetic = sum(i, x[i]'^2 + y[i]'^2)/3 + (x[2]'^2 + y[2]'^2)/6
    + sum(j, x[j]'*x[j + 1]' + y[j]'*y[j + 1]')/6
potential = 9.81*(y[1] + 3*y[2]/2 + y[3])
[constraints]
crank[i] = (x[i] - i)^2 + y[i]^2 - 1
bar[j] = (x[j + 1] - x[j])^2 + (y[j + 1] - y[j])^2 - 1
[initial]
x[i] = i
y[i] = 1
x[i]' = 1
y[i]' = 0
"""


def numbers(rows, column):
    return [float(row[column]) for row in rows]


class Constrained(e2e.TestCase):
    def rows(self, text, *settings):
        options = [word for setting in settings for word in ("--set", setting)]
        return e2e.summary(self.run_experiment(text, *options))

    def refusal(self, text):
        self.write("study.ini", text)
        return self.pendulab("show", "study.ini", status=2).stderr

    def assertOrders(self, rows, orders):
        """Each pair of rows has a step and its half."""
        errors = numbers(rows, "error")
        self.assertEqual(len(errors), 2 * len(orders))
        for row, coarse, fine, order in zip(rows[::2], errors[::2], errors[1::2], orders):
            self.assertAlmostEqual(math.log2(coarse / fine), order, delta=0.25, msg=row["run"])


class Motions(Constrained):
    def test_the_pendulum_has_its_period_and_three_times_its_weight_at_the_bottom(self):
        for residual in ("x^2 + y^2 - l^2", "7*hypot(x, y) = 7*l"):
            (row,) = self.rows(PENDULUM + EXACT, f"constraints.rod={residual}",
                               "experiment.duration=10.5")
            self.assertLess(float(row["error"]), 1e-13)
            self.assertLess(float(row["rod_error"]), 1e-13)
            self.assertAlmostEqual(float(row["final_y"]), -1, delta=1e-13)
            self.assertAlmostEqual(float(row["final_x"]), 0, delta=1e-13)
            self.assertAlmostEqual(float(row["tension_final"]), 3 * 3 * G, delta=1e-11)

    def test_the_car_axis_ends_as_published(self):
        for row in self.rows(CAR_AXIS + EXACT + "[sweep r]\nmethods = rattle8\ndt = 0.002\n"):
            self.assertLess(float(row["error"]), 1e-10)
            for column, value in CAR_AXIS_AT_3.items():
                self.assertAlmostEqual(float(row[column]), value, delta=1e-9, msg=column)

    def test_the_four_bar_stops_where_it_lies_flat(self):
        """There theta = pi/2, where theta'^2 = 1 + 7g/3 (1 - cos theta)."""
        count = 2000
        flat = sum(math.pi / 2 / count / math.sqrt(1 + 7 * 9.81 / 3 * (1 - math.cos(theta)))
                   for theta in ((k + 0.5) * math.pi / 2 / count for k in range(count)))
        (row,) = self.rows(FOUR_BAR + "[sweep]\nmethods = rattle\ndt = 0.001\n",
                           "experiment.time_limit=8")
        told = re.search(r"constraints (.*?) are dependent at t = ([\d.]+)", row["note"])
        self.assertIn("bar[", told[1])
        self.assertAlmostEqual(float(told[2]), flat, delta=1e-5)
        self.assertEqual(row["error"], "")
        self.assertLess(float(row["path_error"]), 0.01)

    def test_a_crossing_of_two_tracks_is_named(self):
        (row,) = self.rows(PENDULUM + "[sweep]\nmethods = rk4\ndt = 0.03\n", "parameters.g=0",
                           "constraints.rod=x*y", "initial.x'=-0.4")
        self.assertIn("the gradient of the constraint rod is 0 at t = 2.5,", row["note"])

    def test_a_force_is_that_on_one_body(self):
        """Atwood's rope has 2 m1 m2 g/(m1 + m2), and a hanging chain the weight below each rod."""
        (row,) = self.rows("""
[experiment]
duration = 1
[indices]
i = 1..2
[lagrangian]
coordinates = y1, y2, x[i], y[i]
kinetic = (y1'^2 + 3*y2'^2 + sum(i, x[i]'^2 + y[i]'^2))/2
potential = 10*(y1 + 3*y2 + sum(i, y[i]))
[definitions]
x[0] = 0
y[0] = 0
[constraints]
rope = -5*(y1 + y2)
rod[i] = (x[i] - x[i - 1])^2 + (y[i] - y[i - 1])^2 - 4
[observables]
pull = rope_force
tension[i] = rod_force[i]
[initial]
y1 = 0
y2 = 0
y1' = 0
y2' = 0
x[i] = 0
y[i] = -2*i
x[i]' = 0
y[i]' = 0
[sweep]
methods = rattle
dt = 0.1
""")
        for column, value in (("pull_final", 15), ("tension[1]_final", 20),
                              ("tension[2]_final", 10), ("final_y1", 2.5)):
            self.assertAlmostEqual(float(row[column]), value, delta=1e-12, msg=column)


class Rattle(Constrained):
    SWEEP = ("[sweep]\nmethods = rattle, rattle4\ndt = 0.01, 0.005\n"
             "[sweep eight]\nmethods = rattle8\ndt = 0.04, 0.02\n")

    def test_orders_are_2_4_and_8_with_the_constraint_held_to_round_off(self):
        rows = self.rows(PENDULUM + self.SWEEP)
        self.assertOrders(rows, (2, 4, 8))
        self.assertLess(max(numbers(rows, "rod_error")), 1e-15)
        self.assertEqual({row["note"] for row in rows}, {""})

    def test_orders_outlast_friction_a_varying_mass_a_moving_pivot_and_going_backward(self):
        rows = self.rows(PENDULUM + self.SWEEP, "lagrangian.dissipation=x'^2/2 + y'^4/40",
                         "lagrangian.kinetic=(2 + x)*x'^2 + y'^2", "experiment.duration=-1",
                         "experiment.start=pi", "constraints.rod=x^2 + (y - sin(t)^2/4)^2 - l^2")
        self.assertOrders(rows, (2, 4, 8))
        self.assertLess(max(numbers(rows, "rod_error")), 1e-15)
        self.assertIn("not symplectic", rows[0]["note"])

    def test_the_energy_stays_in_its_band_for_1e5_seconds(self):
        text = PENDULUM + "[sweep]\nmethods = rattle\ndt = 0.05\n"
        (short,), (long,) = (self.rows(text, f"experiment.duration={duration}",
                                       "experiment.reference=none") for duration in (100, 1e5))
        self.assertEqual(long["energy_trend"], "bounded")
        self.assertLess(float(long["energy_error"]), 1.01 * float(short["energy_error"]))
        self.assertLess(float(long["rod_error"]), 1e-15)

    def test_it_needs_constraints(self):
        (row,) = self.rows("[experiment]\nsystem = simple\nduration = 1\n"
                           "[sweep]\nmethods = rattle\ndt = 0.1\n")
        self.assertEqual(row["status"], "unsupported")
        self.assertIn("[constraints]", row["note"])


class Cures(Constrained):
    SWEEP = "[sweep]\nmethods = rk4\ndt = 0.01*unit, 0.005*unit\nstabilise = none, project, baumgarte\n"

    def test_each_cure_ends_the_drift_and_keeps_the_order(self):
        for duration in (40.3, -40.3):
            folder = self.run_experiment(PENDULUM + self.SWEEP, "--set",
                                         f"experiment.duration={duration}")
            rows = e2e.summary(folder)
            self.assertEqual([row["stabilise"] for row in rows[::2]], ["none", "project", "baumgarte"])
            self.assertEqual([row["rod_trend"] for row in rows[::2]],
                             ["drifting", "round-off", "bounded"])
            errors = numbers(rows, "error")
            for coarse, fine in zip(errors[::2], errors[1::2]):
                self.assertGreater(math.log2(coarse / fine), 3.7)
            self.assertLess(float(rows[4]["rod_error"]), float(rows[0]["rod_error"]) / 100)
        findings = json.loads((folder / "findings.json").read_text(encoding="utf-8"))
        (told,) = (finding["sentence"] for finding in findings["findings"] if finding["code"] == "stabilise")
        self.assertRegex(told, "no cure it drifts.*project it is held to round-off.*baumgarte it stays")

    def test_no_cure_depends_on_the_units(self):
        plain = self.rows(PENDULUM + self.SWEEP)
        scaled = self.rows(PENDULUM + self.SWEEP, "parameters.unit=1000", "parameters.l=1e-3",
                           "parameters.m=1e9", "experiment.duration=1e4")
        for a, b in zip(plain, scaled):
            self.assertAlmostEqual(float(b["path_error"]) / float(a["path_error"]), 1, delta=1e-3)

    def test_no_ordinary_method_is_called_symplectic(self):
        for row in self.rows(PENDULUM + "[sweep]\nmethods = verlet, euler-cromer\ndt = 0.001\n"
                             "stabilise = none, project\n", "experiment.duration=1"):
            self.assertRegex(row["note"], "(not|neither) symplectic")

    def test_a_parameter_called_stabilise_keeps_its_key_and_column(self):
        rows = self.rows(PENDULUM.replace("m = 3", "m = stabilise\nstabilise = 1") +
                         "[sweep]\nmethods = rk4\ndt = 0.01\nstabilise = 2, 3\n"
                         "option.stabilise = project\n")
        self.assertEqual([(row["stabilise"], row["result.stabilise"]) for row in rows],
                         [("2", "project"), ("3", "project")])


class Starts(Constrained):
    def started(self, x, y, vx=0, vy=0):
        return PENDULUM.replace("x = l\ny = 0\nx' = 0\ny' = 0",
                                f"x = {x}\ny = {y}\nx' = {vx}\ny' = {vy}")

    def test_a_start_off_the_constraint_is_refused_with_the_nearest_on_it(self):
        self.assertRegex(self.refusal(self.started(3, -4)),
                         r"'rod': its residual is 24, not 0; .* x = 0\.6, y = -0\.8\n")
        self.assertRegex(self.refusal(self.started(0, -1, 2, 0.5)),
                         r"across the constraint 'rod': .* rate -1, not 0; .* has y_dot = 0\n")

    def test_the_nearest_start_is_the_foot_of_the_perpendicular(self):
        """The parabola's normal at (1, 1) passes through (3, 0)."""
        text = self.started(3, 0).replace("x^2 + y^2 - l^2", "y - x^2")
        found = re.search(r"x = (\S+), y = (\S+)", self.refusal(text))
        self.assertAlmostEqual(float(found[1]), 1, delta=1e-12)
        self.assertAlmostEqual(float(found[2]), 1, delta=1e-12)

    def test_a_start_typed_short_is_moved_onto_the_constraint(self):
        sweep = "[sweep]\nmethods = rattle8\ndt = 0.002\nprecision = long-double\n"
        for digits in (8, 16):
            x, y = (f"{value:.{digits}g}" for value in (math.sin(1), -math.cos(1)))
            self.write("study.ini", self.started(x, y) + sweep)
            said = self.pendulab("run", "study.ini", "--no-timing", "--no-plots").stderr
            self.assertEqual("moved onto them" in said, digits == 8)
            (row,) = e2e.summary(self.folder / "results/study")
            self.assertLess(float(row["error"]), 1e-14)
        self.assertIn("is off the constraint", self.refusal(self.started(0.84147, -0.5403)))

    def test_swept_starts_and_members_are_checked_too(self):
        for kind in ("sweep", "ensemble"):
            said = self.refusal(PENDULUM + f"[{kind}]\nmethods = rk4\ndt = 0.1\nx = 1, 2\n")
            self.assertRegex(said, r"study.ini:24: .*residual is 3, .* x = 1\n")
        folder = self.run_experiment(PENDULUM + "[ensemble]\nmethods = rattle4\ndt = 0.002\n"
                                     "l = 0.5, 2, 3\n")
        (path,) = (folder / "ensembles").iterdir()
        for member in e2e.rows(path):
            self.assertAlmostEqual(float(member["final_x"]), float(member["l"]), delta=1e-7)

    def test_faults_name_their_cause(self):
        for new, message in [
            ("rod = x^2 + y^2 - l^2\nlevel = y\nwall = x - l", "rod and wall are dependent at the start"),
            ("rod = y\nagain = 2*y", "rod and again are dependent"),
            ("rod = x' - y", "uses a velocity"),
            ("rod = l - 1", "uses no coordinate"),
            ("rod = abs(x) + abs(y) - l", "has a jump or a corner"),
            ("rod = rod_force", "follows from the constraints"),
            ("rod = y\nm = x - l", "'m' is already a parameter"),
        ]:
            with self.subTest(message=message):
                self.assertIn(message, self.refusal(PENDULUM.replace("rod = x^2 + y^2 - l^2", new)))

    def test_show_prints_the_multiplier_and_the_force(self):
        self.write("study.ini", PENDULUM)
        shown = self.pendulab("show", "study.ini").stdout
        self.assertIn("x'' = -2*x*rod_multiplier/m", shown)
        self.assertIn("rod = x^2 + y^2 - l^2", shown)
        self.assertIn("Constraints", self.pendulab("show", "study.ini", "--latex").stdout)


if __name__ == "__main__":
    e2e.main()
