"""A verdict is about the motion: it does not change with units, nor with how a system was typed.

Each seeded case is a forced, damped quartic oscillator. Its variants are the same motion, typed
another way, and a fixed-step method takes the same steps on all of them but for rounding."""

import random

import e2e

CASES, SEED = 5, 20261

TEXT = """
[experiment]
duration = {duration}*{T}
[lagrangian]
coordinates = x{more_coordinates}
kinetic = (x'*T/X)^2/2{more_kinetic}
potential = {k}*(x/X)^2/2 + b*(x/X)^4/4{more_potential}
dissipation = c*T*(x'/X)^2/2
force.x = f*cos(w*t/T)/X
[parameters]
X = {X}
T = {T}
k = 1.5
b = {b}
c = {c}
f = {f}
w = {w}
[initial]
x = {x}*X
x' = {v}*X/T
{more_initial}
[sweep]
methods = euler, verlet, rk4
dt = {steps}
"""
PLAIN = dict(X=1, T=1, k="k", more_coordinates="", more_kinetic="", more_potential="", more_initial="")
VARIANTS = {
    "a state 1e15 times as large": dict(X=1e15),
    "a state 1e15 times as small": dict(X=1e-15),
    "a time 1e15 times as long": dict(T=1e15),
    "a time 1e15 times as short": dict(T=1e-15),
    "a literal for a parameter": dict(k="1.5"),
    "a term moved from U to T": dict(more_kinetic=" - 3*(x/X)^2", more_potential=" - 3*(x/X)^2"),
    # It coasts, with an energy far below the rounding of the oscillator's.
    "an unrelated large state": dict(more_coordinates=", z", more_kinetic=" + 1e-60*z'^2",
                                     more_initial="z = 1e15\nz' = 1e14"),
}


def draw(generator, number):
    forced, damped = number % 3 == 1, number % 3 > 0
    return dict(duration=generator.choice([40, 60, 90]), b=round(generator.uniform(0, 0.5), 3),
                c=round(generator.uniform(0.02, 0.1), 3) * damped,
                f=round(generator.uniform(0.1, 0.3), 3) * forced, w=round(generator.uniform(0.5, 0.9), 3),
                x=round(generator.uniform(0.3, 1), 3), v=round(generator.uniform(-0.5, 0.5), 3),
                steps=[round(generator.uniform(low, 1.5 * low), 4) for low in (0.7, 0.1, 0.004)])


class Invariance(e2e.TestCase):
    def verdicts(self, case, variant):
        values = {**PLAIN, **case, **variant}
        values["steps"] = ", ".join(f"{dt}*{values['T']}" for dt in case["steps"])
        rows = e2e.summary(self.run_experiment(TEXT.format(**values)))
        return [(row, float(row["trusted_until"]) / values["T"]) for row in rows]

    def test_verdicts_survive_each_change_of_spelling(self):
        generator = random.Random(SEED)
        seen = set()
        for number in range(CASES):
            case = draw(generator, number)
            expected = self.verdicts(case, {})
            for name, variant in VARIANTS.items():
                for (want, want_time), (got, time) in zip(expected, self.verdicts(case, variant)):
                    with self.subTest(case=number, variant=name, run=want["run"]):
                        self.compare(want, got, want_time, time)
                    seen.update([want["energy_trend"], *want["warnings"].split()])
        self.assertLessEqual({"strays", "unstable", "numerical-damping", "bounded", "drifting"}, seen)

    def compare(self, want, got, want_time, time):
        self.assertAlmostEqual(time / want_time, 1, delta=1e-6)
        self.assertEqual(got["status"], want["status"])
        self.assertEqual(got["warnings"], want["warnings"])
        if want["status"] != "ok":  # the step at which a number overflows does depend on its unit
            return
        self.assertEqual(got["energy_trend"], want["energy_trend"])
        error = float(want["path_error"])
        self.assertAlmostEqual(float(got["path_error"]), error, delta=1e-6 * error + 1e-12)


if __name__ == "__main__":
    e2e.main()
