"""Invariants and observables get all that the energy has, and the energy is the one that theory means."""

import math

import e2e

OSCILLATOR = """
[experiment]
duration = 10
[equations]
x'' = -x
[initial]
x = 1
x' = 0
"""
ENDINGS = "initial final min max error drift trend floor band steady_drift".split()


def by_run(folder):
    return {(row["method"], row["dt"]): row for row in e2e.summary(folder)}


class Measuring(e2e.TestCase):
    def test_an_invariant_has_the_columns_and_series_of_the_energy(self):
        """Euler multiplies x^2 + v^2 by 1 + dt^2 in every step."""
        folder = self.run_experiment(OSCILLATOR + """
[invariants]
size = x^2 + x'^2
[sweep]
methods = euler
dt = 0.01
""")
        (row,) = e2e.summary(folder)
        self.assertLessEqual({f"size_{ending}" for ending in ENDINGS}, set(row))
        self.assertEqual((row["energy_error"], row["size_min"]), ("", "1"))
        self.assertAlmostEqual(float(row["size_error"]), 1.0001**1000 - 1, places=12)
        self.assertEqual(row["size_trend"], "drifting")
        for n, step in enumerate(e2e.rows(folder / "series" / f"{row['run']}.csv")):
            self.assertAlmostEqual(float(step["size"]), 1.0001**n, places=12)
            self.assertAlmostEqual(float(step["size_error"]), 1.0001**n - 1, places=12)

    def test_an_observable_is_held_against_the_reference(self):
        folder = self.run_experiment(OSCILLATOR + """
[observables]
twice = 2*square
square = x^2
[sweep]
methods = euler
dt = 0.01
""")
        (row,) = e2e.summary(folder)
        worst = max(abs(((1 - 0.01j)**n).real**2 - math.cos(n / 100)**2) for n in range(1001))
        self.assertAlmostEqual(float(row["square_error"]), worst, places=12)
        self.assertAlmostEqual(float(row["twice_error"]), 2 * worst, places=12)
        for point in e2e.rows(folder / "truth/default.csv"):
            self.assertAlmostEqual(float(point["square"]), math.cos(float(point["t"]))**2, places=13)

    def test_an_invariant_is_measured_in_the_precision_of_the_run(self):
        """The midpoint rule keeps a quadratic invariant exactly."""
        folder = self.run_experiment(OSCILLATOR + """
[invariants]
size = x^2 + x'^2
[sweep]
methods = gauss2
dt = 0.1
precision = quad
""")
        self.assertLess(float(e2e.summary(folder)[0]["size_error"]), 1e-30)

    def test_an_experiment_adds_quantities_to_a_built_in_system(self):
        text = """
[experiment]
system = simple
duration = 1
[observables]
per_mass = energy/m
[units]
per_mass = J/kg
[sweep]
methods = euler
dt = 0.01
"""
        folder = self.run_experiment(text, "--set", "observables.height=-l*cos(theta)")
        (row,) = e2e.summary(folder)
        self.assertAlmostEqual(1.25 * float(row["per_mass_error"]), float(row["energy_error"]))
        self.assertAlmostEqual(float(row["height_initial"]), 0)
        self.assertEqual(e2e.manifest(folder)["quantities"][0]["unit"], "J/kg")
        shown = self.pendulab("show", "study.ini").stdout
        self.assertRegex(shown, r"Observables\n  per_mass = ")
        self.assertIn("per_mass is conserved", shown)

    def test_verlet_keeps_the_angular_momentum_of_an_orbit_and_turns_its_perihelion(self):
        self.pendulab("run", "kepler", "--no-timing", "--no-plots", "--set", "adaptive.methods=dop853")
        runs = by_run(self.folder / "results/kepler")
        coarse, fine = runs["verlet", "0.001"], runs["verlet", "0.0005"]
        for row in coarse, fine:
            self.assertAlmostEqual(float(row["runge_lenz_x_initial"]), 0.6)  # the eccentricity
            self.assertEqual(row["angular_momentum_trend"], "round-off")
            self.assertEqual((row["energy_trend"], row["runge_lenz_y_trend"]), ("bounded", "drifting"))
        turning = float(coarse["runge_lenz_y_drift"]) / float(fine["runge_lenz_y_drift"])
        self.assertAlmostEqual(turning, 4, delta=0.05)  # as dt^2


class Conservation(e2e.TestCase):
    def test_a_charge_in_a_magnetic_field_conserves_its_kinetic_energy(self):
        """RK4 multiplies v^2 by 1 - dt^6/72 + dt^8/576 in every step."""
        folder = self.run_experiment("""
            [experiment]
            duration = 200
            [lagrangian]
            coordinates = x, y
            kinetic = (x'^2 + y'^2)/2 + (x*y' - y*x')/2
            [initial]
            x = 1
            y = 0
            x' = 0
            y' = 1
            [sweep]
            methods = verlet, gauss4, rk4
            dt = 0.1
            """)
        verlet, gauss, rk4 = e2e.summary(folder)
        self.assertEqual(rk4["energy_initial"], "0.5")
        kept = (1 - 1e-6 / 72 + 1e-8 / 576)**2000
        self.assertAlmostEqual(float(rk4["energy_error"]), (1 - kept) / 2, places=12)
        self.assertEqual([row["energy_trend"] for row in (verlet, gauss)], ["round-off"] * 2)

    def test_with_explicit_time_or_a_typed_energy_the_jacobi_integral_is_not_used(self):
        text = """
            [experiment]
            duration = 1
            [lagrangian]
            coordinates = x
            kinetic = x'^2/2 + 3*x'*{factor}
            potential = x^2/2
            {energy}
            [initial]
            x = 1
            x' = 2
            [sweep]
            methods = euler
            dt = 0.5
            """
        for factor, energy, first in ("1", "", 2.5), ("cos(t)", "", 8.5), ("1", "energy = 7*x", 7):
            folder = self.run_experiment(text.format(factor=factor, energy=energy))
            self.assertEqual(float(e2e.summary(folder)[0]["energy_initial"]), first)

    ON_THE_CIRCLE = """
        [experiment]
        duration = 20
        [definitions]
        pull = (x'^2 + y'^2 - y)/(x^2 + y^2)
        [equations]
        x'' = -pull*x
        y'' = -1 - pull*y
        energy = (x'^2 + y'^2)/2 + y
        [parameters]
        outward = 0
        [initial]
        x = 1
        y = 0
        x' = outward
        y' = 0
        """

    def test_what_symbols_cannot_settle_is_judged_on_the_true_motion(self):
        """The rod does no work only while the bob moves along the circle."""
        folder = self.run_experiment(self.ON_THE_CIRCLE + """
        [sweep]
        methods = rk4, rk4-projected
        dt = 0.01
        outward = 0, 1e-9
        """)
        found = {(r["method"], r["values"][0]): (r["status"], r["conservative"])
                 for r in e2e.records(folder)}
        self.assertEqual(found, {("rk4", 0): ("ok", True), ("rk4-projected", 0): ("ok", True),
                                 ("rk4", 1e-9): ("ok", False),
                                 ("rk4-projected", 1e-9): ("unsupported", False)})

    def test_an_ensemble_asks_the_true_motion_too(self):
        folder = self.run_experiment(self.ON_THE_CIRCLE + """
        [ensemble along]
        methods = rk4
        dt = 0.01
        y' = linspace(-1, 1, 5)
        [ensemble across]
        methods = rk4
        dt = 0.01
        outward = linspace(0, 0.1, 5)
        """)
        along, across = e2e.summary(folder)
        self.assertLess(float(along["energy_error"]), 1e-6)
        self.assertEqual(across["energy_error"], "")

    def test_a_claimed_invariant_that_changes_gets_a_warning(self):
        folder = self.run_experiment(OSCILLATOR + """
[invariants]
size = x^2 + x'^2
slip = x^2 - x'^2
[sweep]
methods = rk4
dt = 0.01
""")
        (record,) = e2e.records(folder)
        size, slip = record["quantities"]
        self.assertEqual((size["conserved"], slip["conserved"]), (True, False))
        self.assertAlmostEqual(slip["true_change"], 2, delta=0.02)  # cos 2t, from 1 to -1
        self.assertLess(slip["error"], 1e-8)  # the method is not blamed for it
        self.assertIn("invariant-not-conserved", record["warnings"])


class Ensembles(e2e.TestCase):
    TEXT = OSCILLATOR + """
[invariants]
size = x^2 + x'^2
[observables]
twice = 2*x
[ensemble lanes]
methods = euler
dt = 0.01
x = linspace(1, 3, 9)
[ensemble singly]
methods = euler
dt = 0.01
precision = long-double
x = linspace(1, 3, 9)
"""

    def test_each_member_has_the_error_and_last_value_of_each_quantity(self):
        folder = self.run_experiment(self.TEXT)
        gain = 1.0001**1000 - 1
        for row in e2e.summary(folder):
            self.assertAlmostEqual(float(row["size_error_p50"]), 4 * gain)
            for member in e2e.rows(folder / "ensembles" / f"{row['run']}.csv"):
                self.assertAlmostEqual(float(member["size_error"]), float(member["x"])**2 * gain)
                self.assertEqual(member["twice_error"], "")
                self.assertEqual(float(member["twice_final"]), 2 * float(member["final_x"]))

    def test_shards_and_a_resumed_study_agree_with_a_plain_one(self):
        text = self.TEXT + "[sweep]\nmethods = euler\ndt = 0.2, 0.1\n"
        whole = e2e.untimed(self.run_experiment(text))
        self.assertSameResults(self.run_experiment(text, "--resume"), whole)
        for shard in 1, 2:
            self.run_experiment(text, "--shard", f"{shard}/2", "-o", f"part{shard}")
        parts = [next((self.folder / f"part{shard}").glob("study*")) for shard in (1, 2)]
        self.pendulab("merge", *parts, "-o", "joined", "--no-plots")
        self.assertSameResults(self.folder / "joined/study", whole)


class Names(e2e.TestCase):
    def test_a_quantity_that_would_collide_is_refused_with_the_cause(self):
        for lines, cause in [
            ("[observables]\nx = 1", "already a state"),
            ("[observables]\nstep = x", "'step', which is one of pendulab's own"),
            ("[observables]\npath = x", "'path_error', which is one of pendulab's own"),
            ("[observables]\nreference = x", "one of pendulab's own"),
            ("[observables]\nfinal = x", "one of pendulab's own"),
            ("[parameters]\nr_max = 1\n[observables]\nr = x", "'r_max', which is the name of a parameter"),
            ("[observables]\nr = x\nr_error = x", "a column of 'r' too"),
            ("[invariants]\nr = x\n[observables]\nr = x", "already an invariant"),
            ("[observables]\na = b\nb = a", "circular"),
            ("[observables]\n" + "".join(f"q{i} = x\n" for i in range(101)), "the limit is 100"),
        ]:
            with self.subTest(cause):
                self.write("bad.ini", OSCILLATOR + lines + "\n")
                message = self.pendulab("show", "bad.ini", status=2).stderr
                self.assertRegex(message, r"^bad\.ini:\d+: ")
                self.assertIn(cause, message)

    def test_an_invariant_called_energy_is_the_energy_unless_there_is_one(self):
        claim = "[invariants]\nenergy = (x^2 + x'^2)/2\n[sweep]\nmethods = euler\ndt = 1\n"
        (row,) = e2e.summary(self.run_experiment(OSCILLATOR + claim))
        self.assertEqual(row["energy_final"], "512")
        self.write("twice.ini", OSCILLATOR.replace("[initial]", "energy = x\n[initial]") + claim)
        self.assertIn("already the energy", self.pendulab("show", "twice.ini", status=2).stderr)

    def test_a_symbol_keeps_its_column_and_pendulabs_own_gives_way(self):
        folder = self.run_experiment("""
            [experiment]
            duration = 2
            [equations]
            step' = state_error
            state_error' = -path_error*step
            [parameters]
            path_error = 1
            [initial]
            step = 1
            state_error = 0
            [sweep]
            methods = dopri5
            tolerance = 1e-6
            path_error = 4
            """)
        (row,) = e2e.summary(folder)
        self.assertEqual(row["path_error"], "4")
        self.assertLess(float(row["result.path_error"]), 1e-4)
        series = e2e.rows(folder / "series" / f"{row['run']}.csv")
        for before, now in zip(series, series[1:]):
            t = float(now["t"])
            self.assertAlmostEqual(float(now["step"]), math.cos(2 * t), delta=1e-4)
            self.assertAlmostEqual(float(now["result.step"]), t - float(before["t"]), delta=1e-3)
            self.assertLess(float(now["result.state_error"] or 0), 1e-4)


if __name__ == "__main__":
    e2e.main()
