"""Systems with known Lyapunov exponents, and what the tests of exponents share."""

import collections
import textwrap

import claims
import e2e

# Sprott, Chaos and Time-Series Analysis (2003), gives 0.1034 and -0.1534.
UEDA_EXPONENT = 0.1034
UEDA = """
    [equations]
    x'' = -x^3 - 0.05*x' + 7.5*sin(t)
    [initial]
    x = 2.5
    x' = 0
"""
# Each state is measured in a unit of its own, which is 1 by default.
LORENZ = """
    [parameters]
    r = 28
    a = 1
    c = 1
    [equations]
    x' = 10*(y*a - x)
    y' = x/a*(r - z/c) - y
    z' = c*x/a*y - 8/3*z
    [initial]
    x = a
    y = 1
    z = 20*c
"""
PENDULUM = """
    [parameters]
    friction = 0
    [equations]
    x'' = -sin(x) - friction*x'
    [initial]
    x = 1
    x' = 0
"""

Exponent = collections.namedtuple("Exponent", "value low high")


def exponents(row):
    """Those that a row of the summary has."""
    names = ["lyapunov", *(f"lyapunov_{n}" for n in range(2, 101))]
    return [Exponent(*(float(row[name + end]) for end in ("", "_low", "_high")))
            for name in names if row.get(name)]


def study(system, duration, *sweeps, which="all"):
    """Each sweep is its lines, with semicolons between them."""
    text = f"[experiment]\nduration = {duration}\nreference = none\n{textwrap.dedent(system)}\n"
    for number, sweep in enumerate(sweeps):
        text += f"[sweep s{number}]\n" + sweep.replace("; ", "\n") + f"\nlyapunov = {which}\n"
    return text


class TestCase(e2e.TestCase):
    def measure(self, *arguments, **options):
        """Runs a study and checks its findings. Gives the summary."""
        self.results = self.run_experiment(study(*arguments, **options))
        self.findings = {finding["kind"]: finding for finding in claims.check(self.results)}
        self.records = e2e.records(self.results)
        return e2e.summary(self.results)

    def assertCovers(self, exponent, value):
        self.assertTrue(exponent.low <= value <= exponent.high, f"{exponent} misses {value}")
