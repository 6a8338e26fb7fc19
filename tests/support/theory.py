"""Systems that pendulab does not ship, and what theory says of each method on them.

    for case in theory.CASES:
        for name, text in case.experiments():
            ...  # run it; then case.expected(row) gives each quantity's expectation
"""

import textwrap
from dataclasses import dataclass

BOUNDED, DRIFTING, ROUND_OFF = "bounded", "drifting", "round-off"

SYMPLECTIC = "a symplectic method keeps a nearby Hamiltonian for an exponentially long time"
SECULAR = "a method that is neither symplectic nor symmetric makes the same error on every cycle"
PUMPS = "Euler's method leaves a convex level set outwards at every step"
QUADRATIC = "Gauss methods keep every quadratic invariant exactly"
LINEAR = "every Runge-Kutta method keeps every linear invariant exactly"
NOETHER = "each kick and each drift keeps the momentum that belongs to a symmetry"
PROJECTED = "every step is projected onto the starting energy"
CONTRACTS = "all nearby motions converge, so old errors die away"
PHASE = "the method's frequency is off, so the run falls ever further out of step"
SETTLES = "errors are made only while the motion changes, and it has stopped changing"
UNSTABLE = "the step is outside the method's region of stability"

# What a reason also says of a run's warnings: whether each must be there, or must not.
WARNINGS = {
    SYMPLECTIC: {"unstable": False, "numerical-damping": False},
    PROJECTED: {"unstable": False, "numerical-damping": False},
    CONTRACTS: {"unstable": False},
    SETTLES: {"unstable": False},
    UNSTABLE: {"unstable": True, "strays": True},
}


@dataclass(frozen=True)
class Expect:
    """The trend of some quantities, in every run of some methods, or of one sweep."""

    runs: str
    quantities: str
    trend: str
    reason: str

    def covers(self, row):
        return bool({row["method"], row["sweep"]} & set(self.runs.split(", ")))


@dataclass(frozen=True)
class Case:
    name: str
    durations: tuple
    text: str  # all but the [experiment] section
    trends: tuple

    def experiments(self):
        """The name and text of an experiment for each duration."""
        for duration in self.durations:
            head = f"[experiment]\nduration = {duration}\ntime_limit = 600\n"
            yield f"{self.name}-{duration}", head + textwrap.dedent(self.text)

    def expected(self, row):
        """By quantity, for a row of summary.csv."""
        return {
            quantity: expect
            for expect in self.trends
            if expect.covers(row)
            for quantity in expect.quantities.split(", ")
        }


CASES = (
    Case("quartic-well", (30, 100, 1500), """
        [equations]
        x'' = -x^3
        energy = x'^2/2 + x^4/4
        [initial]
        x = 1
        x' = 0
        [sweep]
        methods = euler, verlet, rk4, yoshida4
        dt = 0.1, 0.03
        x = 1, 1.7
        """, (
        Expect("verlet, yoshida4", "energy", BOUNDED, SYMPLECTIC),
        Expect("rk4", "energy", DRIFTING, SECULAR),
        Expect("euler", "energy", DRIFTING, PUMPS),
    )),
    Case("morse-well", (60, 700), """
        [lagrangian]
        coordinates = x
        kinetic = x'^2/2
        potential = (1 - exp(-x))^2
        [initial]
        x = 0
        x' = 1
        [sweep fixed]
        methods = euler-cromer, gauss2, heun
        dt = 0.1, 0.02
        x' = 0.4, 1.2
        [sweep adaptive]
        methods = dopri5
        tolerance = 1e-6, 1e-9
        """, (
        Expect("euler-cromer, gauss2", "energy", BOUNDED, SYMPLECTIC),
        Expect("heun, dopri5", "energy", DRIFTING, SECULAR),
    )),
    Case("double-well", (70, 900), """
        [equations]
        x'' = x - x^3
        energy = x'^2/2 - x^2/2 + x^4/4
        [initial]
        x = 1.3
        x' = 0
        [sweep]
        methods = leapfrog, rk4, rk4-projected
        dt = 0.1, 0.04
        x = 1.3, 1.5
        """, (
        Expect("leapfrog", "energy", BOUNDED, SYMPLECTIC),
        Expect("rk4", "energy", DRIFTING, SECULAR),
        Expect("rk4-projected", "energy", ROUND_OFF, PROJECTED),
    )),
    Case("rosette-orbit", (50, 600), """
        [lagrangian]
        coordinates = x, y
        kinetic = (x'^2 + y'^2)/2
        potential = log(x^2 + y^2)/2
        [invariants]
        spin = x*y' - y*x'
        [initial]
        x = 1
        y = 0
        x' = 0
        y' = 0.6
        [sweep]
        methods = verlet, gauss4, rk4
        dt = 0.05, 0.02
        y' = 0.6, 1.3
        """, (
        Expect("verlet, gauss4", "energy", BOUNDED, SYMPLECTIC),
        Expect("verlet", "spin", ROUND_OFF, NOETHER),
        Expect("gauss4", "spin", ROUND_OFF, QUADRATIC),
        Expect("rk4", "energy, spin", DRIFTING, SECULAR),
    )),
    Case("comet", (40, 400), """
        [definitions]
        r = sqrt(x^2 + y^2)
        [equations]
        x'' = -x/r^3
        y'' = -y/r^3
        energy = (x'^2 + y'^2)/2 - 1/r
        [invariants]
        apse = -x'*(x*y' - y*x') - y/r
        [initial]
        x = 1.8
        y = 0
        x' = 0
        y' = 1/3
        [sweep fixed]
        methods = leapfrog, pefrl
        dt = 0.01, 0.004
        [sweep adaptive]
        methods = tsit5
        tolerance = 1e-7, 1e-10
        """, (
        Expect("fixed", "energy", BOUNDED, SYMPLECTIC),
        Expect("fixed", "apse", DRIFTING, "the nearby Hamiltonian's ellipse precesses"),
        Expect("adaptive", "energy", DRIFTING, SECULAR),
    )),
    Case("rigid-body", (100, 2000), """
        [equations]
        a' = (1/3 - 1/2)*b*c
        b' = (1 - 1/3)*c*a
        c' = (1/2 - 1)*a*b
        energy = (a^2 + b^2/2 + c^2/3)/2
        [invariants]
        momentum = a^2 + b^2 + c^2
        [initial]
        a = 1
        b = 0.3
        c = 1.1
        [sweep]
        methods = gauss2, gauss8, midpoint
        dt = 0.2, 0.05
        """, (
        Expect("gauss2, gauss8", "energy, momentum", ROUND_OFF, QUADRATIC),
        Expect("midpoint", "energy, momentum", DRIFTING, SECULAR),
    )),
    Case("predator-prey", (60, 600), """
        [equations]
        u' = u*(1 - v)
        v' = 1.5*v*(u - 1)
        [invariants]
        balance = 1.5*(u - log(u)) + v - log(v)
        [initial]
        u = 2
        v = 1
        [sweep]
        methods = euler, rk4
        dt = 0.05, 0.01
        u = 1.5, 2.5
        """, (
        Expect("euler", "balance", DRIFTING, PUMPS),
        Expect("rk4", "balance", DRIFTING, SECULAR),
    )),
    Case("predator-prey-in-logarithms", (60, 600), """
        [equations]
        p' = 1 - exp(q)
        q' = 1.5*(exp(p) - 1)
        energy = 1.5*(exp(p) - p) + exp(q) - q
        [initial]
        p = 0.7
        q = 0
        [sweep]
        methods = gauss2, gauss4
        dt = 0.2, 0.12, 0.05
        """, (
        Expect("gauss2, gauss4", "energy", BOUNDED, SYMPLECTIC),
    )),
    Case("magnetic-gradient", (60, 500), """
        [equations]
        x'' = (1 + x/4)*y'
        y'' = -(1 + x/4)*x'
        energy = (x'^2 + y'^2)/2
        [invariants]
        canonical = y' + x + x^2/8
        [initial]
        x = 0
        y = 0
        x' = 1
        y' = 0
        [sweep]
        methods = gauss2, rk4
        dt = 0.2, 0.05
        """, (
        Expect("gauss2", "energy, canonical", ROUND_OFF, QUADRATIC),
        Expect("rk4", "energy", DRIFTING, SECULAR),
    )),
    Case("henon-heiles", (300, 3000), """
        [lagrangian]
        coordinates = x, y
        kinetic = (x'^2 + y'^2)/2
        potential = (x^2 + y^2)/2 + x^2*y - y^3/3
        [initial]
        x = 0
        y = 0.1
        x' = 0.5
        y' = 0
        [sweep]
        methods = verlet, blanes-moan4, rk4
        dt = 0.2, 0.08
        x' = 0.2, 0.4, 0.54     ; from regular to chaotic
        """, (
        Expect("verlet, blanes-moan4", "energy", BOUNDED, SYMPLECTIC),
        Expect("rk4", "energy", DRIFTING, SECULAR),
    )),
    Case("beating-pair", (60, 250, 2000), """
        [lagrangian]
        coordinates = x, y
        kinetic = (x'^2 + y'^2)/2
        potential = (x^2 + y^2)/2 + k*(x - y)^2/2 + x^4/40
        [parameters]
        k = 0.02
        [initial]
        x = 1
        y = 0
        x' = 0
        y' = 0
        [sweep]
        methods = verlet, euler-cromer, rk4
        dt = 0.1
        k = 0.005, 0.02, 0.1
        """, (
        Expect("verlet, euler-cromer", "energy", BOUNDED, SYMPLECTIC),
        Expect("rk4", "energy", DRIFTING, SECULAR),
    )),
    Case("resonant-steps", (100, 1000), """
        [equations]
        x'' = -x - x^3/100
        energy = x'^2/2 + x^2/2 + x^4/400
        [initial]
        x = 1
        x' = 0.3
        [sweep stable]
        methods = verlet
        dt = 0.516, 0.616, 0.762, 0.995, 0.997, 1.17     ; near 12, 10, 8, 6 and 5 steps a swing
        [sweep unstable]
        methods = verlet
        dt = 2.05, 2.5
        """, (
        Expect("stable", "energy", BOUNDED, SYMPLECTIC),
        Expect("unstable", "energy", DRIFTING, UNSTABLE),
    )),
    Case("toda-ring", (80, 800), """
        [lagrangian]
        coordinates = a, b, c
        kinetic = (a'^2 + b'^2 + c'^2)/2
        potential = exp(a - b) + exp(b - c) + exp(c - a)
        [invariants]
        momentum = a' + b' + c'
        [initial]
        a = 0
        b = 0.5
        c = -0.4
        a' = 1
        b' = -0.3
        c' = -0.5
        [sweep]
        methods = verlet, rk4
        dt = 0.1, 0.02
        """, (
        Expect("verlet", "energy", BOUNDED, SYMPLECTIC),
        Expect("verlet, rk4", "momentum", ROUND_OFF, LINEAR),
        Expect("rk4", "energy", DRIFTING, SECULAR),
    )),
    Case("tiny-swing", (40, 400), """
        [equations]
        q'' = -sin(q)
        energy = q'^2/2 + (1 - cos(q))
        [initial]
        q = 1e-6
        q' = 0
        [sweep fine]
        methods = verlet, rk4
        dt = 0.01, 0.003
        [sweep wider]
        methods = verlet
        dt = 0.1
        q = 1e-4, 1e-2
        """, (
        Expect("fine", "energy", ROUND_OFF, "the error, under 2e-17, is less than the rounding of cos(q)"),
        Expect("wider", "energy", BOUNDED, SYMPLECTIC),
    )),
    Case("thrown-ball", (3, 50), """
        [equations]
        x'' = 0
        y'' = -9.81
        energy = (x'^2 + y'^2)/2 + 9.81*y
        [initial]
        x = 0
        y = 0
        x' = 3
        y' = 14
        [sweep]
        methods = verlet, heun
        dt = 0.01, 1e-4
        """, (
        Expect("verlet, heun", "energy", ROUND_OFF, "a method of order 2 is exact on a parabola"),
    )),
    Case("scattering", (60, 200), """
        [lagrangian]
        coordinates = x, y
        kinetic = (x'^2 + y'^2)/2
        potential = exp(-x^2 - y^2)
        [invariants]
        spin = x*y' - y*x'
        [initial]
        x = -15
        y = 0.5
        x' = 1
        y' = 0
        [sweep]
        methods = verlet, rk4
        dt = 0.2, 0.1
        """, (
        Expect("verlet, rk4", "energy", BOUNDED, SETTLES),
        Expect("verlet", "spin", ROUND_OFF, NOETHER),
        Expect("rk4", "spin", BOUNDED, SETTLES),
    )),
    Case("epidemic", (150, 400), """
        [equations]
        s' = -0.6*s*i
        i' = 0.6*s*i - 0.2*i
        r' = 0.2*i
        [invariants]
        people = s + i + r
        threshold = s + i - log(s)/3
        [observables]
        ill = i
        [initial]
        s = 0.99
        i = 0.01
        r = 0
        [sweep]
        methods = euler, rk4
        dt = 0.5, 0.1
        """, (
        Expect("euler, rk4", "people", ROUND_OFF, LINEAR),
        Expect("euler, rk4", "threshold, ill", BOUNDED, SETTLES),
    )),
    Case("damped-spring", (60, 300), """
        [equations]
        x'' = -4*x - c*x'
        energy = x'^2/2 + 2*x^2
        [observables]
        place = x
        [parameters]
        c = 0.3
        [initial]
        x = 1
        x' = 0
        [sweep]
        methods = heun, rk4, gauss2
        dt = 0.05, 0.01
        c = 0.3, 1, 6
        """, (
        Expect("heun, rk4, gauss2", "energy, place", BOUNDED, CONTRACTS),
    )),
    Case("driven-spring", (120, 600), """
        [equations]
        x'' = -x - 0.4*x' + cos(w*t)
        energy = (x'^2 + x^2)/2
        [observables]
        place = x
        [parameters]
        w = 1
        [initial]
        x = 0
        x' = 0
        [sweep]
        methods = euler-cromer, rk4
        dt = 0.1, 0.02
        w = 0.6, 1, 2.3
        """, (
        Expect("euler-cromer, rk4", "energy, place", BOUNDED, CONTRACTS),
    )),
    Case("limit-cycle", (60, 400), """
        [equations]
        x'' = (1 - x^2)*x' - x
        [observables]
        place = x
        [initial]
        x = 2
        x' = 0
        [sweep]
        methods = heun, rk4
        dt = 0.05, 0.01
        """, (
        Expect("heun, rk4", "place", DRIFTING, PHASE),
    )),
    Case("stiff-tracker", (30, 100), """
        [equations]
        y' = -200*(y - cos(t))
        [observables]
        level = y
        [initial]
        y = 1
        [sweep stable]
        methods = euler, gauss2
        dt = 0.004, 0.002
        [sweep implicit]
        methods = gsl-rk1imp
        dt = 0.1, 0.03
        [sweep unstable]
        methods = euler
        dt = 0.0101, 0.02
        """, (
        Expect("stable, implicit", "level", BOUNDED, CONTRACTS),
        Expect("unstable", "level", DRIFTING, UNSTABLE),
    )),
    Case("stiff-reaction", (20, 100), """
        [equations]
        a' = -500*a + 100*b
        b' = 500*a - 100*b - b
        c' = b
        [invariants]
        mass = a + b + c
        [observables]
        product = c
        [initial]
        a = 1
        b = 0
        c = 0
        [sweep]
        methods = gauss4, rk4
        dt = 0.004, 0.001
        """, (
        Expect("gauss4, rk4", "mass", ROUND_OFF, LINEAR),
        Expect("gauss4, rk4", "product", BOUNDED, CONTRACTS),
    )),
    Case("pulsed-spring", (80, 500), """
        [equations]
        x'' = -x - c*x' + exp(-(t - 8)^2)
        energy = (x'^2 + x^2)/2
        [observables]
        place = x
        [parameters]
        c = 0
        [initial]
        x = 0
        x' = 0
        [sweep rings]
        methods = heun, rk4
        dt = 0.1, 0.03
        [sweep fades]
        methods = heun, rk4
        dt = 0.1, 0.03
        c = 0.4
        """, (
        Expect("rings", "energy", DRIFTING, SECULAR),
        Expect("rings", "place", DRIFTING, PHASE),
        Expect("fades", "energy, place", BOUNDED, CONTRACTS),
    )),
)
