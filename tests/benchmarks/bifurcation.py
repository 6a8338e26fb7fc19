"""A bifurcation diagram of 1,000 values and 300 periods, beside the same RK4 in Boost.odeint.

Each is a whole program on one core, compiled beforehand, that writes its points to a file.
pendulab's time includes finding the true thresholds, which the other does not do."""

import os
import shutil
import subprocess

import e2e

LOW, HIGH, VALUES, PERIODS, SKIPPED, DT = 1.35, 1.5, 1000, 300, 200, 0.04
STUDY = f"""
    [experiment]
    duration = {PERIODS}*3*pi
    [parameters]
    F = 1
    [equations]
    theta' = omega
    omega' = -sin(theta) - omega/2 + F*sin(2*t/3)
    [initial]
    theta = 0.2
    omega = 0
    [event strobe]
    every = 3*pi
    after = {SKIPPED}*3*pi
    [ensemble]
    methods = rk4
    dt = {DT}
    F = linspace({LOW}, {HIGH}, {VALUES})
"""


class Bifurcation(e2e.TestCase):
    def cost(self, command, output):
        """CPU seconds, children's included, and the peak memory in MB."""
        with open(self.folder / output, "w", encoding="utf-8") as file:
            process = subprocess.Popen(list(map(str, command)), cwd=self.folder, stdout=file,
                                       env=e2e.environment())
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        self.assertEqual(process.returncode, 0)
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024

    def test_it_is_five_times_as_fast_in_under_200_mb(self):
        if not shutil.which("c++") or subprocess.run(
                ["c++", "-x", "c++", "-E", "-"], input=b"#include <boost/version.hpp>",
                capture_output=True, check=False).returncode:
            self.skipTest("Boost is missing; scripts/install-peers installs it")
        subprocess.run(["c++", "-O3", "-march=native", "-fno-math-errno", "-DNDEBUG", "-o", "odeint",
                        e2e.SOURCE / "tests/benchmarks/bifurcation_odeint.cpp"],
                       cwd=self.folder, check=True)
        self.write("study.ini", STUDY)
        ours = [e2e.PROGRAM, "run", "study.ini", "--no-timing", "-j", 1]
        theirs = ["./odeint", LOW, HIGH, VALUES, PERIODS, SKIPPED, DT]
        self.cost(ours + ["--no-plots"], "log")
        rounds = [(self.cost(ours + ["--no-plots"], "log"), self.cost(theirs, "odeint.csv"))
                  for _ in range(3)]
        (seconds, _), (their_seconds, _) = map(min, zip(*rounds))
        drawn_seconds, megabytes = self.cost(ours, "log")

        # Both did the same work: below the first doubling, their points agree.
        own = e2e.rows(self.folder / "results/study/events/ensemble_rk4_dt0.04.csv")
        other = e2e.rows(self.folder / "odeint.csv")
        self.assertEqual(len(own), len(other))
        for a, b in zip(own[:10], other):
            self.assertAlmostEqual(float(a["omega"]), float(b["omega"]), delta=1e-9)

        print(f"pendulab takes {seconds:.2f} s and Boost.odeint {their_seconds:.2f} s: "
              f"{their_seconds / seconds:.1f} times as long. With its figures and report, pendulab "
              f"takes {drawn_seconds:.2f} s and {megabytes:.0f} MB")
        self.assertGreaterEqual(their_seconds / seconds, 5)
        self.assertLess(megabytes, 200)


if __name__ == "__main__":
    e2e.main()
