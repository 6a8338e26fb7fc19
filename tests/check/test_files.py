"""`check` measures rows as it does a run's, whatever their times, columns and digits."""

import math
import subprocess

import checking
import e2e
from simulators import Model, as_csv, euler, oscillator, pendulum, rk4, simulate, verlet

OSCILLATOR, PENDULUM = oscillator(), pendulum()


def exact(times, offset=0.0):
    """The oscillator's true rows, with x off by `offset` times t."""
    return [[t, math.cos(2 * t) + offset * t, -2 * math.sin(2 * t)] for t in times]


class Measuring(checking.TestCase):
    def test_a_file_gets_the_figures_of_the_same_run_but_no_cost(self):
        study = "[experiment]\nduration = 20\n" + PENDULUM.text + "[sweep]\nmethods = verlet\ndt = 0.05\n"
        folder = self.run_experiment(study, name="model")
        before = e2e.untimed(folder)
        answer = self.check(PENDULUM._replace(text=study), [simulate(PENDULUM, verlet, 0.05, 20)], plots=True)
        self.assertEqual(answer["folder"].name, "model-check")
        self.assertSameResults(folder, before)
        (run,), (file,) = e2e.summary(folder), e2e.summary(answer["folder"])
        for column in "error", "energy_error", "energy_drift", "final_theta", "steps":
            self.assertAlmostEqual(float(file[column]) / float(run[column]), 1, places=8, msg=column)
        self.assertAlmostEqual(float(file["path_error"]) / float(run["path_error"]), 1, places=2)
        self.assertEqual((file["energy_trend"], file["warnings"]), (run["energy_trend"], run["warnings"]))
        self.assertEqual([file[column] for column in ("evaluations", "seconds", "rejected")], [""] * 3)
        (answer["folder"] / "report.html").unlink()
        self.pendulab("plot", answer["folder"])
        self.assertIn("the method is verlet", (answer["folder"] / "report.html").read_text("utf-8"))

    def test_a_long_last_step_that_ends_just_past_a_stop_does_not_stray(self):
        stopping = OSCILLATOR._replace(text=OSCILLATOR.text + "[event end]\nwhen = t - 2\nstop = yes\n")
        answer = self.check(stopping, [exact([*(n / 10 for n in range(16)), 2 + 1e-15])])
        self.assertLess(answer["files"][0]["path_error"], 1e-12)

    def test_errors_are_taken_at_the_files_own_times(self):
        times = {
            "uneven": [n * n / 100 for n in range(31)], "late": [7 + n / 10 for n in range(21)],
            "longer": [n / 10 for n in range(301)], "backward": [-n / 10 for n in range(91)],
            "sparse": [3.0 * n for n in range(9)], "last step cut": [*(n / 10 for n in range(90)), 8.93],
        }
        for name, these in times.items():
            for rows in [exact(these, 1e-4)] + [exact(these[::-1], 1e-4)] * (name == "late"):
                with self.subTest(name):
                    (file,) = self.check(OSCILLATOR, [rows])["files"]
                    self.assertAlmostEqual(file["error"], 1e-4 * abs(these[-1]), delta=1e-11)
                    self.assertAlmostEqual(file["path_error"] / file["error"], 1 / 2, places=3)
                    self.assertNotIn("strays", file["warnings"])

    def test_times_with_few_digits_are_put_back_on_their_grid(self):
        rows = exact([n / 60 for n in range(601)], 1e-9)
        self.write("sim.csv", "t,x,v\n" + "".join(f"{t:.2f},{x!r},{v!r}\n" for t, x, v in rows))
        (file,) = self.check_files(OSCILLATOR.text, "sim.csv")["files"]
        self.assertAlmostEqual(file["path_error"], 1e-8 / 2, delta=1e-11)

    def test_a_late_file_has_its_own_trend(self):
        for step, trend in (verlet, "bounded"), (rk4, "drifting"):
            (file,) = self.check(PENDULUM, [simulate(PENDULUM, step, 0.05, 100)[1500:]])["files"]
            self.assertEqual(file["energy_trend"], trend)

    def test_missing_states_leave_the_energy_empty(self):
        files = [[row[:2] for row in simulate(PENDULUM, verlet, dt, 10)] for dt in (0.02, 0.01)]
        answer = self.check(PENDULUM, files, names=["t", "theta"], plots=True)
        self.assertConverges(answer, 2)
        self.assertEqual(answer["matches"], ["verlet"] * 2)
        row = e2e.summary(answer["folder"])[0]
        self.assertEqual([row[c] for c in ("energy_error", "energy_trend", "final_theta_dot")], [""] * 3)
        self.assertEqual(list(answer["folder"].glob("plots/energy*")), [])
        self.assertIn("no column for theta_dot", row["note"])
        self.assertIn("energy cannot be known", answer["sentences"]["missing-states"])

    def test_a_wrapped_angle_is_unwrapped(self):
        model = Model(PENDULUM.text.replace("theta' = 0", "theta' = 7"), PENDULUM.names, [0.5, 7], PENDULUM.rhs)
        rows = simulate(model, rk4, 0.01, 5)
        wrapped = [[t, theta % math.tau, omega] for t, theta, omega in rows]
        errors = [self.check(model, [these])["files"][0]["error"] for these in (rows, wrapped)]
        self.assertAlmostEqual(*errors, delta=1e-13)

    def test_a_file_that_ends_in_nan_has_diverged(self):
        rows = simulate(OSCILLATOR, euler, 1, 50) + [[t, math.nan, math.inf] for t in (51, 52)]
        (file,) = self.check(OSCILLATOR, [rows])["files"]
        self.assertEqual((file["status"], file["error"], file["matches"]), ("diverged", None, "euler"))
        self.assertIn("unstable", file["warnings"])


class Columns(checking.TestCase):
    rows = simulate(PENDULUM, rk4, 0.05, 3)

    def test_every_way_of_naming_them_gives_the_same_error(self):
        swapped = [[omega, 7, theta, t] for t, theta, omega in self.rows]
        degrees = [[t, *map(math.degrees, state)] for t, *state in self.rows]
        texts = [
            (as_csv(["t", "theta", "theta'"], self.rows), []),
            (as_csv(["Time (s)", "THETA [rad]", "dtheta/dt"], self.rows, separator=";"), []),
            (as_csv(["theta_dot", "energy", "theta", "time"], swapped), []),
            (as_csv(["t", "θ (deg)", "ω (deg/s)"], degrees), []),
            (as_csv(["t", "angle", "velocity"], self.rows), []),
            (as_csv(["w", "e", "a", "clock"], swapped), ["--columns", "t=clock, theta=a,theta'=1"]),
            (as_csv(None, self.rows, separator=" "), []),
            (as_csv(None, swapped), ["--columns", "t=4,theta=3,theta_dot=1"]),
        ]
        errors = []
        for text, options in texts:
            self.write("sim.csv", text)
            (file,) = self.check_files(PENDULUM.text, "sim.csv", *options)["files"]
            errors.append(file["error"])
            self.assertIsNotNone(file["energy_error"], text[:40])
        self.assertLess(max(errors) - min(errors), 1e-14)

    def test_a_state_called_T_does_not_take_the_time(self):
        self.write("sim.csv", as_csv(["T", "t"], [[math.exp(-n / 4), n / 4] for n in range(9)]))
        (file,) = self.check_files("[equations]\nT' = -T\n[initial]\nT = 1\n", "sim.csv")["files"]
        self.assertLess(file["path_error"], 1e-15)

    def test_a_pipe_is_read(self):
        self.write("model.ini", PENDULUM.text)
        done = subprocess.run(
            [e2e.PROGRAM, "check", "model.ini", "/dev/stdin", "--no-plots"], cwd=self.folder,
            input=as_csv(["t", *PENDULUM.names], self.rows), env=e2e.environment(),
            capture_output=True, text=True, check=True,
        )
        self.assertIn("the method is rk4", done.stdout)

    def test_bad_input_is_refused_with_its_place_and_cause(self):
        self.write("model.ini", PENDULUM.text)
        good = "t,theta\n0,0.5\n1,0.4\n"
        faults = [
            ("t,a,b\n0,1,2\n1,2,3\n", [], "sim.csv: no column is named for a state"),
            ("n,theta\n0,1\n1,2\n", [], "sim.csv: no column is named for the time"),
            ("t,theta\n0,1\n1,nan\n2,1\n", [], "sim.csv:3: 'nan'"),
            ("t,theta\n0,1\n2,1\n1,1\n", [], "sim.csv:4:"),
            ("t,theta\n-1,1\n0,1\n1,1\n", [], "--set experiment.start=-1"),
            ("t,theta\n0,0.5\n", [], "no row but at the start"),
            (good, ["--columns", "angle=theta"], "'angle' is neither t nor a state"),
            (good, ["--columns", "theta=angle"], "has no column 'angle'"),
            (good, ["--columns", "theta"], "expected STATE=COLUMN"),
            (good, ["--dt", "0.1,0.2"], "--dt needs a positive step for each"),
            (good, ["lost.csv"], "lost.csv: cannot read"),
        ]
        for text, options, message in faults:
            self.write("sim.csv", text)
            self.assertIn(message, self.pendulab("check", "model.ini", "sim.csv", *options, status=2).stderr)
        self.assertIn("expected FILE DATA", self.pendulab("check", "model.ini", status=2).stderr)
        self.assertFalse((self.folder / "results").exists())


if __name__ == "__main__":
    e2e.main()
