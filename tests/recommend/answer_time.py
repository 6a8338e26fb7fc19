"""The CPU time of an answer, compilers included, against the first release's, which is built here
from git history. It fails if a ranking loses a row of the release's; ratios are only reported."""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import e2e

RELEASE = "a049958"
SKIP = 77
TARGETS = {"cold": 3, "warm": 2, "reference": 2}
OWN_SYSTEMS = {
    "lorenz.ini": """
[experiment]
duration = 15
[equations]
x' = 10*(y - x)
y' = x*(28 - z) - y
z' = x*y - 8/3*z
[initial]
x = 1
y = 1
z = 1
""",
    "henon-heiles.ini": """
[experiment]
duration = 300
[lagrangian]
coordinates = x, y
velocities = u, v
kinetic = (u^2 + v^2)/2
potential = (x^2 + y^2)/2 + x^2*y - y^3/3
[initial]
x = 0.1
y = 0.1
u = 0.2
v = 0.1
""",
    "minute.ini": """
[experiment]
system = double
duration = 60
[sweep one-step]
methods = euler
dt = 60
""",
}
QUESTIONS = [
    ("damped", "--error", "1e-6"),
    ("double", "--error", "1e-6"),
    ("lorenz.ini", "--error", "1e-4"),
    ("henon-heiles.ini", "--energy-error", "1e-9"),
]


def skip(reason):
    print(f"Skipped: {reason}")
    sys.exit(SKIP)


def build_release(folder):
    folder.mkdir()
    try:
        archive = subprocess.run(["git", "-C", e2e.SOURCE, "archive", RELEASE], capture_output=True,
                                 check=True)
    except (OSError, subprocess.CalledProcessError):
        skip(f"there is no git history here from which to build the release, {RELEASE}.")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    if subprocess.run(["pkg-config", "--exists", "inih"], check=False).returncode:
        skip("the release needs inih (on Debian: libinih-dev).")
    for command in ["meson", "setup", "build", "-Dtests=disabled"], ["ninja", "-C", "build"]:
        subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    return folder / "build/pendulab"


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cold_and_warm(program, arguments, folder):
    """The CPU seconds of a first and a second call, and what the second printed."""
    seconds = []
    with tempfile.TemporaryDirectory() as cache:
        for _ in range(2):
            before = children_seconds()
            done = subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True,
                                  env={**os.environ, "XDG_CACHE_HOME": cache}, check=True)
            seconds.append(children_seconds() - before)
    return *seconds, done.stdout


def reference_seconds(program, folder):
    """The one step costs nothing, and its kernel is compiled beforehand, for a shorter run."""
    with tempfile.TemporaryDirectory() as cache:
        for change in ["--set", "experiment.duration=0.1", "--set", "one-step.dt=0.1"], []:
            before = children_seconds()
            subprocess.run(
                [program, "run", "minute.ini", "--no-timing", "--no-plots", "--output",
                 Path(cache) / "results", *change],
                cwd=folder, capture_output=True, env={**os.environ, "XDG_CACHE_HOME": cache},
                check=True)
    return children_seconds() - before


def report(kind, ratio):
    verdict = "met" if ratio >= TARGETS[kind] else "missed"
    print(f"{kind}: the release takes {ratio:.2f} times as long (target {TARGETS[kind]}: {verdict})")


def main(folder):
    programs = build_release(folder / "release"), e2e.PROGRAM
    for name, text in OWN_SYSTEMS.items():
        (folder / name).write_text(text)
    ratios, lost = {"cold": [], "warm": []}, []
    print(f"{'CPU seconds, the release and now':40}{'cold':>14}{'warm':>14}{'rows':>10}")
    for question in QUESTIONS:
        old, new = (cold_and_warm(p, ["recommend", *question, "--json"], folder) for p in programs)
        rows = [{row["method"] for row in json.loads(answer[2])["ranking"]} for answer in (old, new)]
        print(f"{' '.join(question):40}{old[0]:7.1f}{new[0]:7.1f}{old[1]:7.2f}{new[1]:7.2f}"
              f"{len(rows[0]):6}{len(rows[1]):4}", flush=True)
        ratios["cold"].append(old[0] / new[0])
        ratios["warm"].append(old[1] / new[1])
        lost += [f"{method} on {question[0]}" for method in sorted(rows[0] - rows[1])]
    old, new = (reference_seconds(program, folder) for program in programs)
    print(f"{'the reference for double to 60 s':40}{old:7.1f}{new:7.1f}")
    for kind, values in ratios.items():
        report(kind, statistics.geometric_mean(values))
    report("reference", old / new)
    if lost:
        sys.exit(f"No longer ranked: {', '.join(lost)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="pendulab-benchmark-") as scratch:
        main(Path(scratch))
