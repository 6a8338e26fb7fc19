"""How ensembles scale with members, steps and cores, as ratios of whole runs of the program.

Each size is run in three interleaved rounds, and its least time counts.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import e2e

ROUNDS = 3
EXPERIMENT = """
[experiment]
system = simple
duration = {steps}/100
time_limit = 3600
[ensemble grid]
methods = rk4
dt = 0.01
theta = linspace(0.01, 3, {members})
"""

# members, steps, threads
TENTH = (100_000, 100, 1)
MILLION = (1_000_000, 100, 1)
SHORT = (4096, 8000, 1)
LONG = (4096, 80_000, 1)
LONG_ON_TWO = (4096, 80_000, 2)


def run(folder, members, steps, threads):
    """Gives the seconds and the peak megabytes."""
    path = Path(folder) / "scaling.ini"
    path.write_text(EXPERIMENT.format(members=members, steps=steps))
    command = [e2e.PROGRAM, "run", path, "-q", "--no-timing", "--no-plots", "-j", str(threads)]
    started = time.monotonic()
    process = subprocess.Popen(command, cwd=folder, env=e2e.environment())
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.monotonic() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    (row,) = e2e.summary(Path(folder) / "results/scaling")
    if process.returncode or float(row["steps"]) != members * steps:
        sys.exit(f"the ensemble did not run in full: {row}")
    return seconds, usage.ru_maxrss / 1024


def main():
    sizes = [TENTH, MILLION, SHORT, LONG, LONG_ON_TWO]
    with tempfile.TemporaryDirectory(prefix="pendulab-scaling-") as folder:
        run(folder, 1, 1, 1)  # compiles the kernel
        rounds = [{size: run(folder, *size) for size in sizes} for _ in range(ROUNDS)]
    seconds = {size: min(taken[size][0] for taken in rounds) for size in sizes}
    figures = [
        ("1e6 members, peak MB", max(taken[MILLION][1] for taken in rounds), "at most 200"),
        ("10x the members, time", seconds[MILLION] / seconds[TENTH], "at most 11"),
        ("10x the steps, time", seconds[LONG] / seconds[SHORT], "at most 11"),
    ]
    if len(os.sched_getaffinity(0)) > 1:
        figures.append(("two cores, speed", seconds[LONG] / seconds[LONG_ON_TWO], "at least 1.8"))
    for what, value, target in figures:
        print(f"{what:<24}{value:8.2f}   target: {target}")


if __name__ == "__main__":
    main()
