"""dopri5 and dop853 against SciPy's versions of them, by evaluations at equal error."""

import json
import math

import numpy
from scipy.integrate import solve_ivp

import e2e

# SciPy's name for each, and the tolerances at which it is worth using.
METHODS = {
    "dopri5": ("RK45", numpy.geomspace(1e-6, 1e-9, 5)),
    "dop853": ("DOP853", numpy.geomspace(1e-7, 1e-11, 5)),
}
ALLOWED_RATIO = 1.15


def arenstorf(_, state, mu=0.012277471):
    x, y, vx, vy = state
    earth = (1 - mu) / math.hypot(x + mu, y) ** 3
    moon = mu / math.hypot(x - 1 + mu, y) ** 3
    ax = x + 2 * vy - earth * (x + mu) - moon * (x - 1 + mu)
    ay = y - 2 * vx - (earth + moon) * y
    return vx, vy, ax, ay


def driven(t, state):
    theta, omega = state
    return omega, -9.81 / 0.15 * math.sin(theta) + 4 * math.sin(7.45 * t + math.pi / 4)


def section(name, entries, suffix=""):
    return f"[{name}]\n" + "".join(f"{key}{suffix} = {value}\n" for key, value in entries.items())


def work_for_error(runs):
    """Evaluations as a function of error, from a straight line through (error, evaluations) in
    logarithms: single errors jump about as terms cancel."""
    log_errors, log_work = numpy.log(runs).T
    line = numpy.polyfit(log_work, log_errors, 1)
    return lambda error: math.exp((math.log(error) - line[1]) / line[0])


class Evaluations(e2e.TestCase):
    def compare(self, experiment, slope, start, duration, truth):
        """`truth` maps each state's name to its final value."""
        for method, (_, tolerances) in METHODS.items():
            sweep = {"methods": method, "tolerance": ", ".join(map(str, tolerances))}
            experiment += section(f"sweep {method}", sweep)
        rows = e2e.summary(self.run_experiment(experiment))

        def error_of(final):
            return max(abs(float(value) - true) for value, true in zip(final, truth.values()))

        for method, (scipy_name, tolerances) in METHODS.items():
            ours = [
                (error_of(row[f"final_{name}"] for name in truth), int(row["evaluations"]))
                for row in rows
                if row["method"] == method
            ]
            solutions = (
                solve_ivp(slope, (0, duration), start, scipy_name, rtol=tolerance, atol=tolerance)
                for tolerance in tolerances
            )
            theirs = [(error_of(solution.y[:, -1]), solution.nfev) for solution in solutions]
            ratios = [work_for_error(ours)(e) / work_for_error(theirs)(e) for e, _ in theirs]
            print(f"{method}: {min(ratios):.3f} to {max(ratios):.3f} times SciPy's evaluations")
            with self.subTest(method):
                self.assertLessEqual(max(ratios), ALLOWED_RATIO)

    def test_arenstorf_orbit_takes_no_more_work_than_in_scipy(self):
        problems = json.loads((e2e.SOURCE / "tests/data/published.json").read_text())
        orbit = next(problem for problem in problems if problem["name"] == "arenstorf")
        experiment = (
            section("experiment", {"duration": orbit["t_end"]})
            + section("equations", orbit["equations"], "'")
            + section("parameters", orbit["parameters"])
            + section("initial", orbit["initial"])
        )
        start = [float(value) for value in orbit["initial"].values()]
        truth = {name: float(value) for name, value in orbit["reference"].items()}
        self.compare(experiment, arenstorf, start, float(orbit["t_end"]), truth)

    def test_driven_pendulum_takes_no_more_work_than_in_scipy(self):
        truth = {
            row["quantity"]: float(row["value"])
            for row in e2e.rows(e2e.SOURCE / "tests/data/states.csv")
            if (row["system"], row["t"]) == ("driven", "80") and row["quantity"] != "energy"
        }
        experiment = section("experiment", {"system": "driven", "duration": 80})
        self.compare(experiment, driven, [0, 0], 80, truth)


if __name__ == "__main__":
    e2e.main()
