"""What a run's row and series say, checked against every step and against exact solutions."""

import math
import statistics

import e2e


def experiment(system, duration, sweep, settings=""):
    return (
        f"[experiment]\nsystem = {system}\nduration = {duration}\n{settings}\n"
        f"[sweep main]\n{sweep}\n"
    )


def equations(text, duration, sweep, settings=""):
    return f"[experiment]\nduration = {duration}\n{settings}\n{text}\n[sweep main]\n{sweep}\n"


def curves(folder, name, kind="series"):
    """A data file as columns of numbers, with NaN for what is empty."""
    rows = e2e.rows(folder / kind / f"{name}.csv")
    return {column: [float(row[column] or "nan") for row in rows] for column in rows[0]}


SPRING = "[equations]\nx'' = -x\nenergy = (x^2 + x_dot^2)/2\n[initial]\nx = 1\nx_dot = 0"
DECAY = "[equations]\ny' = -y\n[initial]\ny = 1"
MIXED_SWEEP = "methods = euler-cromer, rk4, gsl-rkf45\ndt = 0.002\ntolerance = 1e-11\nl = 1, 2"


class Figures(e2e.TestCase):
    def test_the_summary_agrees_with_a_series_that_holds_every_step(self):
        for system in ("simple", "damped"):
            text = experiment(system, 10, "methods = euler-cromer\ndt = 0.01", "samples = 1001")
            folder = self.run_experiment(text)
            (row,) = e2e.summary(folder)
            series = curves(folder, row["run"])
            self.assertEqual(len(series["t"]), 1001)
            self.assertFalse((folder / "closeups" / f"{row['run']}.csv").exists())
            energy, error = series["energy"], series["energy_error"]
            for column, expected in (
                ("energy_initial", energy[0]),
                ("energy_final", energy[-1]),
                ("energy_min", min(energy)),
                ("energy_max", max(energy)),
                ("energy_error", max(map(abs, error))),
                ("final_theta", series["theta"][-1]),
            ):
                self.assertEqual(float(row[column]), expected, column)
            slope = statistics.linear_regression(series["t"], error).slope
            self.assertAlmostEqual(float(row["energy_drift"]) / slope, 1, delta=1e-9)
            self.assertAlmostEqual(series["state_error"][-1] / float(row["error"]), 1, delta=1e-3)

    def test_euler_on_a_spring_has_the_errors_that_algebra_gives(self):
        # A step multiplies x - i x' by 1 + i dt, and the truth by exp(i dt).
        dt, steps = 0.001, 60000
        (row,) = e2e.summary(self.run_experiment(equations(SPRING, 60, "methods=euler\ndt=0.001")))

        def error(n):
            apart = complex(1, dt) ** n - complex(math.cos(n * dt), math.sin(n * dt))
            return max(abs(apart.real), abs(apart.imag))

        first_too_far = next(n for n in range(steps) if error(n) > 0.01 * 2)
        self.assertAlmostEqual(float(row["trusted_until"]), first_too_far * dt, delta=1.5 * dt)
        self.assertAlmostEqual(float(row["error"]), error(steps), delta=1e-9)
        gained = ((1 + dt**2) ** steps - 1) / 2
        self.assertAlmostEqual(float(row["energy_error"]), gained, delta=1e-9)

    def test_a_long_run_still_finds_its_largest_error_and_the_end_of_trust(self):
        text = experiment("driven", 8, "methods = euler-cromer\ndt = 8/150000", "samples = 150001")
        folder = self.run_experiment(text)
        (row,) = e2e.summary(folder)
        errors = [abs(error) for error in curves(folder, row["run"])["energy_error"]]
        self.assertGreater(errors.index(max(errors)), 100000)
        self.assertAlmostEqual(float(row["energy_error"]) / max(errors), 1, delta=1e-5)
        # Euler's radius on the spring is exp(t dt / 2), which is 2% too large at t = 396.
        (row,) = e2e.summary(self.run_experiment(equations(SPRING, 500, "methods=euler\ndt=1e-4")))
        self.assertTrue(0 <= float(row["trusted_until"]) - 2e4 * math.log(1.02) < math.pi / 2)

    def test_a_system_without_energy_has_state_errors_and_no_energy_figures(self):
        folder = self.run_experiment(equations(DECAY, 5, "methods = euler\ndt = 1e-4"))
        (row,) = e2e.summary(folder)
        self.assertAlmostEqual(float(row["error"]), math.exp(-5) - 0.9999**50000, delta=1e-12)
        self.assertEqual({row[column] for column in row if column.startswith("energy")}, {""})
        self.assertEqual(row["trusted_until"], "5")
        self.assertGreater(len(curves(folder, row["run"])["t"]), 1900)

    def test_a_run_that_goes_wrong_in_its_last_step_is_not_trusted_to_the_end(self):
        # Euler is exact while y' = 0, and then misses the whole of the rise to y = 1/2.
        system = "[equations]\ny' = max(0, t - 3)\n[initial]\ny = 0"
        (row,) = e2e.summary(self.run_experiment(equations(system, 4, "methods = euler\ndt = 1")))
        self.assertEqual(row["error"], "0.5")
        self.assertAlmostEqual(float(row["trusted_until"]), 3.1)  # (t - 3)^2/2 is 1% of 1/2

    def test_a_pendulum_at_rest_is_trusted_and_its_energy_error_is_round_off(self):
        text = experiment("simple", 10, "methods = rk4\ndt = 0.001\ntheta = 0")
        (row,) = e2e.summary(self.run_experiment(text))
        self.assertEqual((row["trusted_until"], row["energy_trend"]), ("10", "round-off"))


class Series(e2e.TestCase):
    def test_samples_change_no_summary_value(self):
        text = experiment("damped", 20, MIXED_SWEEP)
        usual = e2e.summary(self.run_experiment(text))
        for samples in (2, 37, 20000):
            folder = self.run_experiment(text, "--set", f"experiment.samples={samples}")
            self.assertEqual(e2e.summary(folder), usual)
            for row in usual:
                times = curves(folder, row["run"])["t"]
                self.assertLessEqual(len(times), samples)
                self.assertEqual((times[0], times[-1]), (0, 20))

    def test_threads_change_nothing(self):
        text = experiment("damped", 20, MIXED_SWEEP + "\nb = linspace(0.1, 0.5, 3)")
        alone = e2e.untimed(self.run_experiment(text, "-j", "1"))
        self.assertSameResults(self.run_experiment(text, "-j", "5"), alone)

    def test_thousands_of_swings_are_kept_as_envelopes(self):
        folder = self.run_experiment(experiment("simple", 1e4, "methods = euler-cromer\ndt = 0.01"))
        (row,) = e2e.summary(folder)
        series = curves(folder, row["run"])
        self.assertEqual(max(series["energy"]), float(row["energy_max"]))
        self.assertEqual(min(series["energy"]), float(row["energy_min"]))
        for start in range(0, 10000, 200):
            inside = [i for i, t in enumerate(series["t"]) if start <= t <= start + 200]
            for column, reach in (("energy", 0.17), ("theta", 1.57), ("omega", 4.32)):
                values = [series[column][i] for i in inside]
                self.assertTrue(min(values) < -reach and max(values) > reach, (start, column))

    def test_the_close_up_and_the_truth_follow_the_first_swings(self):
        folder = self.run_experiment(equations(SPRING, 1000, "methods = rk4\ndt = 0.01"))
        (row,) = e2e.summary(folder)
        run, truth = (curves(folder, name, "closeups") for name in (row["run"], "truth-default"))
        self.assertAlmostEqual(run["t"][-1], truth["t"][-1], delta=0.011)
        self.assertTrue(3 < run["t"][-1] / (2 * math.pi) < 20)
        self.assertLessEqual(len(run["t"]), 1000)
        self.assertLess(max(b - a for a, b in zip(run["t"], run["t"][1:])), 2 * math.pi / 30)
        whole = curves(folder, "default", "truth")
        self.assertEqual(whole["t"][-1], 1000)
        for file, tolerance in ((run, 1e-3), (truth, 1e-3), (whole, 1e-12)):
            for t, x in zip(file["t"], file["x"]):
                self.assertAlmostEqual(x, math.cos(t), delta=tolerance)

    def test_only_adaptive_runs_list_their_steps(self):
        sweep = "methods = rk4, gsl-rkf45\ndt = 0.01\ntolerance = 1e-6"
        folder = self.run_experiment(experiment("simple", 5, sweep))
        for row in e2e.summary(folder):
            series = curves(folder, row["run"])
            self.assertEqual("step" in series, bool(row["tolerance"]))
            for step, a, b in zip(series.get("step", [0])[1:], series["t"], series["t"][1:]):
                self.assertAlmostEqual(step / (b - a), 1, delta=1e-3)


class Endings(e2e.TestCase):
    def test_a_run_that_blows_up_keeps_what_is_known_and_the_sweep_goes_on(self):
        folder = self.run_experiment(equations(SPRING, 3000, "methods = rk4\ndt = 5, 0.1"))
        unstable, stable = e2e.summary(folder)
        self.assertEqual((unstable["status"], stable["status"]), ("diverged", "ok"))
        self.assertTrue(0 < float(unstable["t_reached"]) < 3000)
        self.assertEqual(unstable["error"], "")
        t = float(unstable["trusted_until"])  # one step's sine is t - t^3/6, and its range is 2
        self.assertAlmostEqual(math.sin(t) - (t - t**3 / 6), 0.02, places=5)
        self.assertGreater(float(unstable["energy_max"]), 1e6)
        self.assertEqual(curves(folder, unstable["run"])["t"][-1], float(unstable["t_reached"]))

    def test_a_run_past_its_time_limit_keeps_what_is_known_and_is_not_timed(self):
        sweep = "methods = rk4\ndt = 1e-11, 0.01"
        self.write("slow.ini", experiment("simple", 10, sweep, "time_limit = 1"))
        self.pendulab("run", "slow.ini", "--no-plots")
        folder = self.folder / "results/slow"
        slow, quick = e2e.summary(folder)
        self.assertEqual((slow["status"], quick["status"]), ("timed-out", "ok"))
        self.assertEqual((slow["error"], slow["seconds"]), ("", ""))
        self.assertEqual(slow["trusted_until"], slow["t_reached"])
        times = curves(folder, slow["run"])["t"]
        self.assertGreater(len(times), 400)
        self.assertEqual(times[-1], float(slow["t_reached"]))
        low, median, high = (float(quick[f"seconds{end}"]) for end in ("_low", "", "_high"))
        self.assertTrue(0 < low <= median <= high)

    def test_past_a_singularity_there_are_no_errors_but_the_energies_stand(self):
        # The true y = 1/(1 - t) ends at t = 1, but Euler steps over that.
        system = "[equations]\ny' = y^2\nenergy = y\n[initial]\ny = 1"
        folder = self.run_experiment(equations(system, 1.5, "methods = euler\ndt = 0.5"))
        (row,) = e2e.summary(folder)
        self.assertEqual((row["status"], float(row["energy_max"])), ("ok", 2.625 + 2.625**2 / 2))
        self.assertEqual(row["error"], "")
        self.assertAlmostEqual(float(row["energy_error"]), 2 - 1.5)  # at t = 0.5, the last before 1
        self.assertIn("singular at t = 1", row["note"])
        self.assertLess(float(e2e.rows(folder / "truth/default.csv")[-1]["t"]), 1)

    def test_a_resumed_study_times_only_what_has_no_time_yet(self):
        sweeps = "methods = rk4\ndt = 0.01\n[ensemble e]\nmethods = rk4\ndt = 0.01\nl = 1, 2, 3"
        folder = self.run_experiment(experiment("simple", 2, sweeps))
        untimed = e2e.untimed(folder)
        self.pendulab("run", "study.ini", "--resume", "--no-plots")
        timed = e2e.summary(folder)
        self.assertEqual([float(row["seconds"]) > 0 for row in timed], [True, True])
        self.assertSameResults(folder, untimed)
        self.pendulab("run", "study.ini", "--resume", "--no-plots")
        self.assertEqual(e2e.summary(folder), timed)

    def test_a_method_that_does_not_apply_is_a_row_with_the_reason(self):
        folder = self.run_experiment(equations(DECAY, 1, "methods = euler-cromer\ndt = 0.1"))
        (row,) = e2e.summary(folder)
        self.assertEqual((row["status"], row["steps"]), ("unsupported", ""))
        self.assertRegex(row["note"], "second.order|velocit")
        self.assertEqual([name for name in e2e.files_in(folder) if "/" in name], [])

    def test_a_run_that_does_not_repeat_itself_gets_no_time(self):
        self.write(
            "erratic.c",
            """
            #include <unistd.h>
            #include "pendulab_stepper.h"
            void step(real t, real h, real y[DIM]) { y[0] += h * getpid(); }
            """,
        )
        self.write("study.ini", equations(DECAY, 1, "methods = erratic\ndt = 0.1"))
        self.pendulab("run", "study.ini", "--stepper", "erratic.c", "--no-plots")
        (row,) = e2e.summary(self.folder / "results/study")
        self.assertEqual((row["status"], row["seconds"]), ("ok", ""))
        self.assertIn("not timed", row["note"])

    def test_nothing_is_written_without_a_working_kernel(self):
        self.write("study.ini", equations(DECAY, 1, "methods = euler\ndt = 0.1"))
        done = self.pendulab("run", "study.ini", env={"CC": "no-such-compiler"}, status=1)
        self.assertIn("install", done.stderr.lower())
        self.write("broken.c", "void step(real t, real h, real y[DIM]) { y[0] = ; }")
        self.pendulab("run", "study.ini", "--stepper", "broken.c", status=2)
        self.assertFalse((self.folder / "results").exists())


if __name__ == "__main__":
    e2e.main()
