"""Sections and periods against closed forms, and the verdict on whether a section is the true one."""

import cmath
import math

import claims
import e2e

LORENZ = """
    [experiment]
    duration = 500*slow
    reference = none
    [parameters]
    slow = 1
    unit = 1
    [equations]
    x' = 10*(y - x)/slow
    y' = (x*(28 - z/unit) - y)/slow
    z' = (unit*x*y - 8/3*z)/slow
    [initial]
    x = 1
    y = 1
    z = unit
    [event plane]
    when = z - 27*unit
    direction = down
    after = 10*slow
    [sweep]
    methods = euler, rk4, backward-euler
    dt = 0.02*slow
"""


def kinds_by_run(folder):
    return {run: finding["kind"] for finding in claims.check(folder) for run in finding["runs"]
            if "section" in finding["kind"] or "attractor" in finding["kind"]}


class Periods(e2e.TestCase):
    def test_the_pendulums_period_is_the_elliptic_integral(self):
        angles = "5 deg, 30 deg, 90 deg, 150 deg, 170 deg, 179 deg"
        folder = self.run_experiment(f"""
            [experiment]
            duration = 60
            [equations]
            theta'' = -sin(theta)
            [initial]
            theta = 1
            theta' = 0
            [event swing]
            when = theta
            direction = down
            [sweep]
            methods = gauss16
            dt = 0.1
            theta = {angles}
            [ensemble grid]
            methods = gauss16
            dt = 0.1
            theta = {angles}
        """)
        singles = e2e.summary(folder)[:-1]
        rows = singles + e2e.rows(folder / "ensembles/grid_gauss16_dt0.1.csv")
        self.assertEqual(len(rows), 12)
        for row in rows:
            a, b = 1, math.cos(float(row["theta"]) / 2)
            for _ in range(30):  # the arithmetic-geometric mean gives the integral
                a, b = (a + b) / 2, math.sqrt(a * b)
            self.assertAlmostEqual(float(row["swing_period"]), 2 * math.pi / a, delta=1e-10)
        self.assertLess(max(float(row["swing_period_error"]) for row in singles), 1e-10)

    def test_points_have_the_methods_order(self):
        orders = {"euler-cromer": 1, "verlet": 2, "rk4": 4, "gsl-rk4": 4, "yoshida6": 6}
        folder = self.run_experiment(f"""
            [experiment]
            duration = 40
            [equations]
            x'' = -x
            [initial]
            x = 1
            x' = 0
            [event plane]
            when = x - 0.3
            [event strobe]
            every = sqrt(2)
            [sweep]
            methods = {", ".join(orders)}
            dt = 0.2, 0.05
        """)
        errors = {}
        for row in e2e.summary(folder):
            for point in e2e.rows(folder / f"events/{row['run']}.csv"):
                t = float(point["t"])
                errors.setdefault((row["method"], point["event"]), {}).setdefault(row["dt"], []).append(
                    math.hypot(float(point["x"]) - math.cos(t), float(point["x_dot"]) + math.sin(t)))
        self.assertEqual(len(errors), 10)
        for (method, event), by_step in errors.items():
            observed = math.log(max(by_step["0.2"]) / max(by_step["0.05"]), 4)
            self.assertAlmostEqual(observed, orders[method], delta=0.3, msg=(method, event))


class Distances(e2e.TestCase):
    def test_a_shifted_fixed_point_lies_its_shift_away(self):
        # The steady motion is Im(e^it/(1 + i)), and Euler's is the same with (e^ih - 1)/h for i.
        folder = self.run_experiment("""
            [experiment]
            duration = 200*pi
            [equations]
            x' = -x + sin(t)
            [initial]
            x = -1/2
            [event strobe]
            every = 2*pi
            after = 20*pi
            [sweep]
            methods = euler
            dt = 2*pi/10, 2*pi/400
        """)
        rows = e2e.summary(folder)
        for row in rows:
            h = float(row["dt"])
            shift = abs((1 / (1 + (cmath.exp(1j * h) - 1) / h)).imag + 1 / 2)
            # The range is seen at accurate steps of about 0.2, which miss a peak by up to 0.2^2/8.
            self.assertAlmostEqual(float(row["strobe_section_distance"]) / (shift / math.sqrt(2)), 1,
                                   delta=0.2**2 / 8)
        self.assertEqual(kinds_by_run(folder), {rows[0]["run"]: "wrong-section"})

    def test_lorenzs_attractor_is_kept_by_rk4_and_lost_by_both_eulers_in_any_units(self):
        for name, changes in ("plain", ()), ("scaled", ("parameters.slow=1024", "parameters.unit=1e-6")):
            settings = [word for change in changes for word in ("--set", change)]
            folder = self.run_experiment(LORENZ, *settings, name=name)
            rows, kinds = e2e.summary(folder), kinds_by_run(folder)
            self.assertEqual([kinds[row["run"]] for row in rows],
                             ["wrong-section", "same-section", "wrong-section"])
            self.assertEqual(["wrong-section" in row["warnings"] for row in rows], [True, False, True])

    def test_a_run_that_stops_firing_has_the_wrong_section(self):
        folder = self.run_experiment(LORENZ, "--set", "sweep.methods=backward-euler",
                                     "--set", "sweep.dt=0.05")
        self.assertLess(float(e2e.summary(folder)[0]["plane_count"]), 32)
        self.assertEqual(list(kinds_by_run(folder).values()), ["wrong-section"])

    def test_accurate_runs_of_one_attractor_are_never_called_wrong(self):
        folder = self.run_experiment("""
            [experiment]
            duration = 600*pi
            reference = none
            [equations]
            x'' = -0.1*x' - x^3 + 11*cos(t)
            [initial]
            x = 1
            x' = 0
            [event strobe]
            every = 2*pi
            [sweep]
            methods = rk4
            dt = 0.02
            x = linspace(1, 3, 24)
        """)
        rows = e2e.summary(folder)
        shares = [float(row["strobe_section_distance"]) / float(row["strobe_section_scatter"])
                  for row in rows]
        self.assertLess(max(shares), 1)
        self.assertGreater(max(shares), 0.25)  # so the scatter is not idly wide
        self.assertNotIn("wrong-section", kinds_by_run(folder).values())

    def test_falling_into_the_other_well_is_another_attractor(self):
        # The wells' basins part near x = -0.1, and Euler's step moves that edge past the start.
        folder = self.run_experiment("""
            [experiment]
            duration = 200*pi
            [equations]
            x' = x - x^3 + 0.2*sin(t)
            [initial]
            x = -0.098
            [event strobe]
            every = 2*pi
            after = 20*pi
            [sweep]
            methods = euler
            dt = 2*pi/40
        """)
        row = e2e.summary(folder)[0]
        truth = e2e.rows(folder / "accurate/events-default.csv")[-1]
        self.assertLess(float(row["final_x"]) * float(truth["x"]), -0.5)
        self.assertEqual(kinds_by_run(folder), {row["run"]: "another-attractor"})

    def test_an_orbit_that_loses_its_energy_has_no_such_excuse(self):
        folder = self.run_experiment("""
            [experiment]
            duration = 3000
            reference = none
            [equations]
            x'' = -x
            [initial]
            x = 1
            x' = 0
            [event strobe]
            every = sqrt(5)
            [sweep]
            methods = rk4
            dt = 0.5
        """)
        finding = next(f for f in claims.check(folder) if f["kind"] == "wrong-section")
        self.assertNotIn("attractor", finding["sentence"])

    def test_a_curve_that_is_smeared_into_a_band_is_wrong(self):
        # RK4 takes a tenth of the energy of this regular orbit, and Verlet keeps it on a curve.
        self.pendulab("run", "henon-heiles", "--no-timing", "--no-plots", *(
            word for sweep in ("fixed", "gsl") for change in ("E=1/12", "lyapunov=none")
            for word in ("--set", f"{sweep}.{change}")))
        kinds = kinds_by_run(self.folder / "results/henon-heiles")
        told = {run.split("_")[1]: kind for run, kind in kinds.items()}
        self.assertEqual([told[method] for method in ("rk4", "verlet", "gsl-rkf45")],
                         ["wrong-section", "same-section", "same-section"])

    def test_shards_and_a_resume_give_the_same(self):
        folder = self.run_experiment(LORENZ)
        whole, findings = e2e.untimed(folder), (folder / "findings.json").read_bytes()
        quick = ("run", "study.ini", "--no-timing", "--no-plots")
        for shard in "12":
            self.pendulab(*quick, "--shard", f"{shard}/2", "-o", shard)
        self.pendulab("merge", "1/study", "2/study", "-o", "merged", "--no-plots")
        (folder / "accurate/events-default.csv").unlink()
        self.pendulab(*quick, "--resume")
        for again in self.folder / "merged/study", folder:
            self.assertSameResults(again, whole)
            self.assertEqual((again / "findings.json").read_bytes(), findings)


class Figures(e2e.TestCase):
    def test_an_angle_is_wrapped_only_if_the_equations_repeat_with_it(self):
        for name, torque, widest in ("rotor", "1.5", math.pi), ("spring", "-0.1*theta", 10.1):
            self.write(f"{name}.ini", f"""
                [experiment]
                duration = 100
                reference = none
                [equations]
                theta'' = {torque} - sin(theta)/10
                [initial]
                theta = 10 rad
                theta' = 0
                [event strobe]
                every = 1
                [sweep]
                methods = rk4, verlet
                dt = 0.01
            """)
            self.pendulab("run", f"{name}.ini", "--no-timing")
            dots = e2e.rows(self.folder / f"results/{name}/plots/section-strobe.csv")
            self.assertEqual(len({dot["curve"] for dot in dots}), 3)
            self.assertTrue(0.9 * widest < max(abs(float(dot["x"])) for dot in dots) <= widest, name)


if __name__ == "__main__":
    e2e.main()
