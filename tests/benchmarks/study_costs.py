"""What studies cost: RK4 beside GSL's, the memory of a long run, and growth with runs and events.

Each target is a ratio measured in one run, or a limit on memory."""

import os
import statistics
import time

import e2e


def simple(duration, sweeps):
    return f"[experiment]\nsystem = simple\nduration = {duration}\ntime_limit = 600\n{sweeps}\n"


class StudyCosts(e2e.TestCase):
    def cost_of_command(self, *arguments):
        """Seconds and peak megabytes. The compiler must not be needed, or it would be counted."""
        start = time.perf_counter()
        process = self.start(*arguments)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        self.assertEqual(process.returncode, 0)
        return seconds, usage.ru_maxrss / 1024

    def cost_of(self, name, text, *arguments):
        self.write(f"{name}.ini", text)
        cost = self.cost_of_command("run", f"{name}.ini", "--no-plots", "-q", *arguments)
        self.assertEqual({row["status"] for row in e2e.summary(self.results(name))}, {"ok"})
        return cost

    def results(self, name):
        return self.folder / "results" / name

    def setUp(self):
        super().setUp()
        self.run_experiment(simple(1, "[sweep compile]\nmethods = rk4, gsl-rk4\ndt = 0.1"))

    def test_rk4_at_half_the_step_gives_gsls_trajectory_in_half_its_time(self):
        sweeps = "[sweep a]\nmethods = rk4\ndt = 0.005\n[sweep b]\nmethods = gsl-rk4\ndt = 0.01"
        self.cost_of("pair", simple(80, sweeps))
        ours, gsl = e2e.summary(self.results("pair"))
        apart = max(abs(float(ours[c]) - float(gsl[c])) for c in ("final_theta", "final_omega"))
        ratio = float(ours["seconds"]) / float(gsl["seconds"])
        print(f"rk4 at dt/2 takes {ratio:.2f} of gsl-rk4's time at dt, and ends {apart:.1e} away")
        self.assertLess(apart, 1e-3 * float(ours["error"]))
        self.assertLessEqual(ratio, 0.5)

    def test_a_run_of_1e8_steps_stays_under_50_megabytes(self):
        text = simple(80, "[sweep long]\nmethods = rk4\ndt = 8e-7")
        seconds, megabytes = self.cost_of("long", text, "--no-timing")
        print(f"recording 1e8 steps takes {seconds:.1f} s and {megabytes:.0f} MB")
        self.assertEqual(float(e2e.summary(self.results("long"))[0]["steps"]), 1e8)
        self.assertLess(megabytes, 50)

    def test_1e7_samples_stay_under_200_megabytes(self):
        for name, steps in (("whole", 10**7 - 1), ("thinned", 3 * 10**7)):
            text = simple(80, f"samples = 1e7\n[sweep long]\nmethods = rk4\ndt = 80/{steps}")
            seconds, megabytes = self.cost_of(name, text, "--no-timing")
            (series,) = (self.results(name) / "series").iterdir()
            with series.open() as lines:
                rows = sum(1 for _ in lines) - 1
            print(f"{name}: {rows} rows take {seconds:.0f} s and {megabytes:.0f} MB")
            self.assertLess(megabytes, 200)
            self.assertTrue(rows == 10**7 if name == "whole" else 3e6 < rows <= 1e7, rows)
        seconds, megabytes = self.cost_of_command("plot", self.results("whole"))
        print(f"drawing the whole one takes {seconds:.0f} s and {megabytes:.0f} MB")
        self.assertLess(megabytes, 200)

    def test_ten_times_the_events_cost_at_most_eleven_times_as_much_and_no_more_memory(self):
        def bouncing(seconds):
            """In each second: a bounce, a tick that sets, and two crossings that are recorded."""
            return (
                f"[experiment]\nduration = {seconds}\nreference = none\ntime_limit = 600\n"
                "[equations]\nh'' = -g\n[parameters]\ng = 8\n[initial]\nh = 1\nh' = 0\n"
                "[event bounce]\nwhen = h < 0\nset.h' = -h'\n[event tick]\nevery = 1\nset.g = 8\n"
                "[event half]\nwhen = h - 0.5\n[sweep]\nmethods = rk4\ndt = 0.07\n"
            )

        self.run_experiment(bouncing(1))
        small = [self.cost_of(f"before{i}", bouncing(5e4), "--no-timing") for i in range(3)]
        many = self.cost_of("many", bouncing(5e5), "--no-timing")
        small += [self.cost_of(f"after{i}", bouncing(5e4), "--no-timing") for i in range(3)]
        few = [statistics.mean(column) for column in zip(*small)]
        (row,) = e2e.summary(self.results("many"))
        firings = sum(float(row[f"{name}_count"]) for name in ("bounce", "tick", "half"))
        print(
            f"200,000 firings take {few[0]:.2f} s and {few[1]:.1f} MB, and ten times as many take "
            f"{many[0] / few[0]:.1f} and {many[1] / few[1]:.2f} times that"
        )
        self.assertEqual(firings, 2e6 + 1)
        self.assertLessEqual(many[0], 11 * few[0])
        self.assertLessEqual(many[1], 1.05 * few[1])  # what one run's peak differs from the next's

    def test_ten_times_the_runs_cost_at_most_eleven_times_as_much(self):
        def sweep(count):
            return simple(
                1,
                "[sweep many]\nmethods = rk4\ndt = linspace(0.01, 0.02, 10)\n"
                f"l = linspace(1, 2, {count // 10})",
            )

        for options in (["--no-timing"], []):
            # The small sweep is sampled before and after the large, as a machine's speed wanders.
            small = [self.cost_of(f"before{i}", sweep(1000), *options) for i in range(3)]
            many = self.cost_of("many", sweep(10000), *options)
            small += [self.cost_of(f"after{i}", sweep(1000), *options) for i in range(3)]
            few = [statistics.mean(column) for column in zip(*small)]
            print(
                f"{'untimed' if options else 'timed'}: 1,000 runs take {few[0]:.1f} s and "
                f"{few[1]:.0f} MB, and 10,000 take {many[0] / few[0]:.1f} and "
                f"{many[1] / few[1]:.1f} times that"
            )
            self.assertLessEqual(many[0], 11 * few[0])
            self.assertLessEqual(many[1], 11 * few[1])


if __name__ == "__main__":
    e2e.main()
