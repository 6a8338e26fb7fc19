"""Runs with one-sided constraints. test_contacts.c has the true motions."""

import json
import math

import e2e

# Slack at y = 1/3, and taut again at y = -23/27, which leaves this energy.
STRING = """
[experiment]
duration = 5
[lagrangian]
coordinates = x, y
kinetic = (x'^2 + y'^2)/2
potential = g*y
[constraints]
string = x^2 + y^2 <= 1
string.restitution = 0
[parameters]
g = 9.81
[initial]
x = 0
y = -1
x' = sqrt(3*g)
y' = 0
"""
ENERGY_LEFT = -3.2607796067673

BALL = """
[experiment]
duration = 25
[lagrangian]
coordinates = y
kinetic = y'^2/2
potential = 9.81*y
[constraints]
floor = y >= 0
floor.restitution = e
[observables]
support = floor_force
[parameters]
e = 0.8
[initial]
y = 10
y' = 15
"""
RK4 = "[sweep]\nmethods = rk4\ndt = 0.01\n"


def time_of_rest(e):
    landing = math.sqrt(15**2 + 2 * 9.81 * 10)
    return (15 + landing * (1 + e) / (1 - e)) / 9.81


class Impacts(e2e.TestCase):
    def test_located_methods_keep_their_orders_through_a_snap(self):
        rows = e2e.summary(self.run_experiment(STRING + """
[sweep]
methods = rk4, rattle
dt = 0.01, 0.001
events = locate, ignore
[sweep exact]
methods = dop853
tolerance = 1e-17
precision = long-double
"""))
        error = {row["run"]: float(row["error"]) for row in rows}
        for method, order in (("rk4", 4), ("rattle", 2)):
            ratio = error[f"sweep_{method}_dt0.01_locate"] / error[f"sweep_{method}_dt0.001_locate"]
            self.assertAlmostEqual(math.log10(ratio), order, delta=0.05)
        self.assertGreater(error["sweep_rk4_dt0.001"], 1e-3)
        for row in rows:
            self.assertEqual((row["string_hit_count"], row["string_release_count"]), ("1", "1"))
        self.assertAlmostEqual(float(rows[-1]["energy_final"]), ENERGY_LEFT, delta=1e-12)
        self.assertLess(float(rows[-1]["error"]), 1e-12)

    def test_a_ball_comes_to_rest_in_every_precision(self):
        folder = self.run_experiment(BALL + RK4 + "precision = float, double\n")
        for row, delta in zip(e2e.summary(folder), (1e-3, 1e-11), strict=True):
            hits = e2e.rows(folder / f"events/{row['run']}.csv")
            self.assertAlmostEqual(float(hits[-1]["t"]), time_of_rest(0.8), delta=delta)
            self.assertAlmostEqual(float(row["final_y_dot"]), 0, delta=delta)
            self.assertAlmostEqual(float(row["support_final"]), 9.81, delta=1e-5)
            self.assertEqual(row["floor_trend"], "round-off")
            self.assertNotIn("miscounts", row["warnings"])

    def test_each_member_has_its_own_restitution(self):
        folder = self.run_experiment(BALL + "[ensemble]\nmethods = rk4\ndt = 0.01\ne = 0, 0.5, 1\n")
        (path,) = (folder / "ensembles").iterdir()
        dead, soft, lively = e2e.rows(path)
        self.assertEqual(dead["floor_hit_count"], "1")
        self.assertAlmostEqual(float(soft["final_y"]), 0, delta=1e-12)
        energy = float(lively["final_y_dot"]) ** 2 / 2 + 9.81 * float(lively["final_y"])
        self.assertAlmostEqual(energy, 15**2 / 2 + 98.1, delta=1e-9)

    def test_a_release_is_not_undone_by_rounding(self):
        """Projection leaves a body exactly on the dome as it lets go."""
        text = STRING.replace("<=", ">=").replace("y = -1\nx' = sqrt(3*g)", "y = 1\nx' = 0.1")
        for row in e2e.summary(self.run_experiment(
                text + "[sweep]\nmethods = rattle4\ndt = 0.003, 0.007\nevents = ignore\n")):
            self.assertEqual((row["status"], row["string_release_count"]), ("ok", "1"))

    def test_a_body_at_rest_lifts_off_under_a_growing_force(self):
        """y'' = 6 (t - 1) from t = 1 gives y = 100 + (t - 1)^3."""
        rows = e2e.summary(self.run_experiment("""
[experiment]
duration = 2
[lagrangian]
coordinates = y
kinetic = y'^2/2
potential = 6*(1 - t)*y
[constraints]
pad = y^2 >= 10^4
[initial]
y = 100
y' = 0
[sweep]
methods = rk4, rattle4
dt = 0.03
"""))
        for row in rows:
            self.assertAlmostEqual(float(row["final_y"]), 101, delta=1e-9)
            self.assertEqual((row["pad_release_count"], row["crossings"]), ("1", "1"))

    def beam(self, supports):
        return self.run_experiment(f"""
[experiment]
duration = 1
[indices]
i = 1..{len(supports)}
[parameters]
at[i] = {", ".join(supports)}
[lagrangian]
coordinates = y, tilt
kinetic = (y'^2 + tilt'^2)/2
potential = 8*y
[constraints]
leg[i] = y + at[i]*tilt >= 0
[initial]
y = 1
tilt = 0
y' = 0
tilt' = 0
""" + RK4)

    def test_contacts_that_share_an_impact_are_named(self):
        folder = self.beam(["-2", "2"])
        findings = json.loads((folder / "findings.json").read_text(encoding="utf-8"))["findings"]
        (told,) = (f["sentence"] for f in findings if f["code"] == "simultaneous-contacts")
        self.assertRegex(told, r"leg\[1\] and leg\[2\] share an impact at t = 0\.5\..*no single answer")
        (apart,) = e2e.summary(self.beam(["-1", "1"]))  # each is at the other's centre of percussion
        self.assertNotIn("simultaneous", apart["warnings"])

    def test_dependent_contacts_are_named(self):
        (row,) = e2e.summary(self.beam(["-1", "0", "1"]))
        self.assertIn("leg[1], leg[2] and leg[3] are dependent at t = 0.5,", row["note"])

    def test_faults_name_their_cause(self):
        for old, new, message in [
            ("y = 10", "y = -2", "is past the constraint 'floor': its residual is 2, not 0 or less; "
                                 "the nearest start that keeps the constraints has y = 0"),
            ("e = 0.8", "e = 1.2", "must be from 0 to 1, but is 1.2"),
            ("restitution = e", "restitution = y", "not t or a state"),
            ("restitution = e", "restitutoin = e", "did you mean 'restitution'"),
            ("floor.restitution", "flor.restitution", "there is no constraint 'flor'"),
            ("y >= 0", "y - 10", "is held at 0, so it never hits"),
            ("y >= 0", "y >= 0 and y <= 20", "give each wall a constraint of its own"),
            ("duration = 25", "duration = -1", "undo the impacts of 'floor'"),
            ("y >= 0\nfloor.restitution = e", "y - 10\n[event lift]\nevery = 1\nset.y = 3",
             "which would break it"),
        ]:
            with self.subTest(message=message):
                self.write("study.ini", BALL.replace(old, new))
                self.assertIn(message, self.pendulab("show", "study.ini", status=2).stderr)


if __name__ == "__main__":
    e2e.main()
