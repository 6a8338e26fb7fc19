"""Times and values that follow others, and max_step."""

import json
import math

import claims
import e2e

OSCILLATOR = """
[experiment]
{times}
[parameters]
Omega = 1
[definitions]
period = 2*pi/Omega
[equations]
x'' = -Omega^2*x
[initial]
x = 1
x' = 0
[{kind}]
methods = rk4
{lines}
"""
PULSE = """
[experiment]
duration = 100
[equations]
y' = exp(-((t - 61.3)/0.05)^2)
[initial]
y = 1
[sweep]
methods = {}
tolerance = 1e-6
{}
"""


def oscillator(lines, times="duration = 2*period", kind="sweep"):
    return OSCILLATOR.format(times=times, kind=kind, lines=lines)


class FollowingParameters(e2e.TestCase):
    def refusal(self, text):
        self.write("study.ini", text)
        return self.pendulab("run", "study.ini", status=2).stderr

    def test_start_duration_and_dt_follow_a_swept_parameter(self):
        self.write("study.ini", oscillator(
            "Omega = 1, 2, 8\ndt = geomspace(2*pi/Omega/100, period/400, 3)", "start = -period\nduration = 2*period"))
        self.pendulab("run", "study.ini", "--no-timing")
        folder = self.folder / "results/study"
        rows = e2e.summary(folder)
        self.assertEqual([row["steps"] for row in rows], ["200", "400", "800"] * 3)
        for row in rows:
            period = 2 * math.pi / float(row["Omega"])
            self.assertAlmostEqual(float(row["start"]), -period, delta=1e-14)
            self.assertAlmostEqual(float(row["t_reached"]), period, delta=1e-14)
            self.assertAlmostEqual(float(row["final_x"]), 1, delta=1e-6)
        self.assertEqual([round(float(fit["observed_order"])) for fit in e2e.rows(folder / "orders.csv")], [4] * 3)
        figure = (folder / "plots/error-by-case.gp").read_text(encoding="utf-8")
        self.assertIn("rk4, dt = period/400", figure)
        self.assertNotRegex(figure, r"dt = \d\.")

    def test_an_ensemble_may_set_such_a_parameter_but_not_vary_it(self):
        folder = self.run_experiment(oscillator("Omega = 4\nx = 1, 2\ndt = period/100", kind="ensemble"))
        (row,) = e2e.summary(folder)
        self.assertEqual((float(row["t_reached"]), row["steps"]), (math.pi, "400"))
        for key, times in ("duration", "duration = period"), ("dt", "duration = 1"), ("start", "duration = 1\nstart = Omega"):
            self.assertIn(f"share their times, but {key} follows",
                          self.refusal(oscillator("Omega = 1, 2\ndt = period/100", times, "ensemble")))

    def test_initial_values_follow_primed_names(self):
        folder = self.run_experiment("""
            [experiment]
            duration = 1
            [equations]
            x'' = 0
            y'' = 0
            [initial]
            y' = 2*x'
            y = 0
            x = x'^2
            x' = 2
            [sweep]
            methods = rk4
            dt = 1
            x' = 2, 3
            [ensemble]
            methods = rk4
            dt = 1
            x' = 2, 3
        """)
        *singles, ensemble = e2e.summary(folder)
        for rows in singles, e2e.rows(folder / "ensembles" / f"{ensemble['run']}.csv"):
            self.assertEqual([(row["final_x"], row["final_y"]) for row in rows], [("6", "4"), ("12", "6")])

    def test_faulty_times_name_their_line(self):
        for times, lines, message in [
            ("duration = Omega", "dt = 0.1\nOmega = 1, -1", "study.ini:2: the duration is positive at the defaults"),
            ("duration = 1", "dt = Omega - 2\nOmega = 3, 1", "study.ini:14: dt must be positive, got -1"),
            ("duration = 1", "dt = Omgea", "did you mean 'Omega'"),
            ("duration = 1\nstart = x", "dt = 0.1", "study.ini:3: 'x' changes along a run"),
            ("duration = 1", "dt = 0.1\nmax_step = 0.1", "study.ini:15: max_step limits the steps of adaptive runs"),
        ]:
            with self.subTest(message):
                self.assertIn(message, self.refusal(oscillator(lines, times)))


class MaxStep(e2e.TestCase):
    def test_it_binds_every_adaptive_engine(self):
        folder = self.run_experiment(PULSE.format("dopri5, taylor, gsl-rk8pd, gsl-msadams, gsl-bsimp", "max_step = 0.04"))
        for row in e2e.summary(folder):
            with self.subTest(row["run"]):
                self.assertEqual(row["max_step"], "0.04")
                self.assertAlmostEqual(float(row["final_y"]), 1 + 0.05 * math.sqrt(math.pi), delta=1e-4)
                steps = [float(point["step"] or 0) for point in e2e.rows(folder / "series" / f"{row['run']}.csv")]
                self.assertEqual(max(steps), 0.04)

    def test_a_run_that_steps_over_a_pulse_is_told_a_max_step_that_works(self):
        folder = self.run_experiment(PULSE.format("dopri5", ""))
        self.assertEqual(e2e.summary(folder)[0]["run"], "sweep_dopri5_tol1e-06")
        findings = json.loads((folder / "findings.json").read_text(encoding="utf-8"))["findings"]
        (strays,) = [finding for finding in findings if finding["code"] == "strays"]
        claims.check(folder)
        advised = strays["numbers"]["trusted_max_step"]
        self.assertIn(f"with max_step = {advised:g} it follows the motion", strays["sentence"])
        (row,) = e2e.summary(self.run_experiment(PULSE.format("dopri5", f"max_step = {advised}"), name="again"))
        self.assertLess(float(row["path_error"]), 0.01)

    def test_a_kick_that_is_stepped_over_is_not_called_damping(self):
        kicked = PULSE.replace("y' =", "y'' = -y +").replace("y = 1", "y = 0\ny' = 0")
        (row,) = e2e.summary(self.run_experiment(kicked.format("dopri5", "")))
        self.assertEqual(row["warnings"], "strays")

    def test_parameters_keep_the_new_names(self):
        folder = self.run_experiment("""
            [experiment]
            duration = 1
            [parameters]
            max_step = 1
            start = 1
            [equations]
            y' = max_step*start
            [initial]
            y = 0
            [sweep]
            methods = dopri5
            tolerance = 1e-6
            max_step = 3
            start = 2
            option.max_step = 0.25
        """)
        (row,) = e2e.summary(folder)
        self.assertEqual([row[key] for key in ("max_step", "start", "result.max_step", "result.start")],
                         ["3", "2", "0.25", "0"])
        self.assertAlmostEqual(float(row["final_y"]), 6)


if __name__ == "__main__":
    e2e.main()
