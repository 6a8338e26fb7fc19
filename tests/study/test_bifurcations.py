"""Ensembles with events: firings found in vector lanes, cycles, and thresholds against theory."""

import json
import math

import claims
import e2e

# Between ticks x decays by a factor d, so the ticks make the logistic map with the rate r d.
LOGISTIC = """
    [experiment]
    duration = 1500
    [parameters]
    r = 3
    [equations]
    x' = -x/10
    [initial]
    x = 0.3
    [event year]
    every = 1
    set.x = r*x*(1 - x)
    [ensemble coarse]
    methods = euler
    dt = 1
    r = linspace(3.1, 4, 181)
    [ensemble fine]
    methods = rk4
    dt = 1
    r = linspace(3.1, 4, 181)
"""
DOUBLINGS = {1: 3, 2: 1 + math.sqrt(6), 4: 3.544090}  # the last from Strogatz, section 10.2

PENDULUM = """
    [experiment]
    duration = 300*3*pi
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
    after = 240*3*pi
    [ensemble drive]
    methods = euler-cromer
    dt = 0.04
    F = linspace(1.41, 1.435, 26)
"""


def doublings(folder):
    """By whose they are, and then by the shorter cycle."""
    names = [row["method"] for row in e2e.summary(folder)]
    found = {}
    for item in json.loads((folder / "findings.json").read_text(encoding="utf-8"))["thresholds"]:
        if item["cycle_above"] == 2 * item["cycle_below"]:
            whose = "truth" if item.get("accurate") else names[item["record"]]
            found.setdefault(whose, {}).setdefault(item["cycle_below"], (item["low"], item["high"]))
    return found


class Lanes(e2e.TestCase):
    def assertMembersFireAsSingleRuns(self, system, method, dt, axis, values):
        lists = f"methods = {method}\ndt = {dt}\n{axis} = {values}\n"
        text = "\n".join(line.strip() for line in system.splitlines())
        folder = self.run_experiment(f"{text}\n[ensemble]\n{lists}[sweep one]\n{lists}")
        grid, *singles = e2e.summary(folder)
        together = e2e.rows(folder / f"events/{grid['run']}.csv")
        apart = [row for single in singles for row in e2e.rows(folder / f"events/{single['run']}.csv")]
        self.assertEqual([row["event"] for row in together], [row["event"] for row in apart])
        for member, single in zip(together, apart):
            for column in single.keys() - {"event"}:
                self.assertAlmostEqual(float(member[column] or 0), float(single[column] or 0),
                                       delta=1e-11, msg=(column, member))
        for member, single in zip(e2e.rows(folder / f"ensembles/{grid['run']}.csv"), singles, strict=True):
            for column in (name for name in member if name.endswith(("_count", "_cycle", "status"))):
                self.assertEqual(member[column], single[column], (column, member))
        return together

    def test_ticks_grazes_and_crossings_within_a_step(self):
        firings = self.assertMembersFireAsSingleRuns("""
            [experiment]
            duration = 60
            reference = none
            [parameters]
            w = 1
            [equations]
            x'' = -w^2*x
            [initial]
            x = 1
            x' = 0
            [event own]
            every = 2*pi/w
            [event grid]
            every = 2.5
            after = 5
            [event graze]
            when = x - 0.9995
            [event quick]
            when = sin(40*pi*t) - 0.5
            after = 58
            [observables]
            twice = 2*x
        """, "rk4", 0.1, "w", "linspace(0.5, 1.5, 11)")
        self.assertEqual(sum(row["event"] == "quick" for row in firings), 11 * 80)

    def test_a_backward_run_in_momenta(self):
        firings = self.assertMembersFireAsSingleRuns("""
            [experiment]
            system = double
            start = 2
            duration = -5
            reference = none
            [event plane]
            when = omega1
            direction = up
        """, "gauss4", 0.01, "theta1", "0.2, 0.4, 0.6")
        self.assertGreater(len(firings), 3)

    def test_very_many_firings_beside_a_member_that_blows_up(self):
        firings = self.assertMembersFireAsSingleRuns("""
            [experiment]
            duration = 10
            reference = none
            [equations]
            x' = x^2
            [initial]
            x = 0
            [event often]
            every = 0.002
        """, "euler", 0.01, "x", "-1, 1, -2")
        self.assertEqual(sum(row["initial.x"] == "-2" for row in firings), 5001)


class Cycles(e2e.TestCase):
    def cycles(self, text, *arguments):
        folder = self.run_experiment(text, *arguments)
        members = e2e.rows(folder / f"ensembles/{e2e.summary(folder)[0]['run']}.csv")
        return [value for member in members for name, value in member.items() if name.endswith("_cycle")]

    def test_a_coarse_step_that_does_not_divide_the_period_keeps_its_cycles(self):
        self.assertEqual(self.cycles(PENDULUM, "--set", "drive.dt=0.13", "--set", "drive.F=0.5, 1.2, 1.425"),
                         ["1", "", "2"])

    def test_an_alternation_that_dies_away_slowly_is_no_cycle_of_two(self):
        rates = ", ".join(f"{rate}/0.9" for rate in (2.9, 2.9995, 3.02))
        self.assertEqual(self.cycles(LOGISTIC, "--set", f"coarse.r={rates}"), ["1", "", "2"])


class Thresholds(e2e.TestCase):
    def test_the_logistic_maps_doublings_are_bracketed_and_eulers_shift_is_told(self):
        self.write("study.ini", LOGISTIC)
        self.pendulab("run", "study.ini", "--no-timing")
        folder = self.folder / "results/study"
        found = doublings(folder)
        for whose, decay in ("truth", math.exp(-0.1)), ("rk4", math.exp(-0.1)), ("euler", 0.9):
            for cycle, rate in DOUBLINGS.items():
                low, high = found[whose][cycle]
                self.assertTrue(low < rate / decay < high < low + 0.016, (whose, cycle, low, high))
        self.assertEqual([row["warnings"] for row in e2e.summary(folder)], ["threshold-shifted", ""])
        finding = next(f for f in claims.check(folder) if f["kind"] == "threshold-shifted")
        numbers = finding["numbers"]
        self.assertAlmostEqual(numbers["1_to_2_shift"], 3 / 0.9 - 3 / math.exp(-0.1),
                               delta=numbers["1_to_2_shift_uncertainty"])
        script = (folder / f"plots/{finding['figure']}.gp").read_text(encoding="utf-8")
        self.assertTrue('"euler, ' in script and '"rk4, ' in script)

    def test_euler_cromer_doubles_the_pendulums_period_early_in_shards_too(self):
        folder = self.run_experiment(PENDULUM)
        found = doublings(folder)
        self.assertAlmostEqual(sum(found["truth"][1]) / 2, 1.425, delta=0.002)
        self.assertAlmostEqual(sum(found["euler-cromer"][1]) / 2, 1.420, delta=0.002)
        self.assertIn("threshold-shifted", [finding["kind"] for finding in claims.check(folder)])
        for shard in "123":
            self.pendulab("run", "study.ini", "--no-timing", "--no-plots", "--shard", f"{shard}/3", "-o", shard)
        self.pendulab("merge", "1/study", "2/study", "3/study", "-o", "merged", "--no-plots")
        merged = self.folder / "merged/study"
        self.assertSameResults(merged, folder)
        self.assertEqual((merged / "findings.json").read_bytes(), (folder / "findings.json").read_bytes())

    def test_a_doubling_that_only_the_method_has_is_not_called_true(self):
        # Euler's step on the logistic equation is the logistic map, which doubles at r dt = 2.
        folder = self.run_experiment("""
            [experiment]
            duration = 1000
            [parameters]
            r = 1
            [equations]
            x' = r*x*(1 - x)
            [initial]
            x = 0.3
            [event year]
            every = 1
            [ensemble]
            methods = euler
            dt = 1
            r = linspace(2.4, 1.6, 41)
        """)
        found = doublings(folder)
        self.assertEqual(list(found), ["euler"])
        self.assertTrue(found["euler"][1][0] < 2 < found["euler"][1][1])
        self.assertEqual([finding["kind"] for finding in claims.check(folder)], ["thresholds"])


class Resonance(e2e.TestCase):
    def test_the_curve_of_a_linear_oscillator(self):
        for kind in "sweep", "ensemble":
            self.write(f"{kind}.ini", f"""
                [experiment]
                duration = 120
                reference = none
                [parameters]
                w = 1
                [equations]
                x'' = -x - x'/2 + cos(w*t)
                [initial]
                x = 0
                x' = 0
                [event peak]
                when = x'
                direction = down
                [{kind} drive]
                methods = rk4
                dt = 0.02
                w = linspace(0.5, 1.5, 9)
            """)
            self.pendulab("run", f"{kind}.ini", "--no-timing")
            stem = "peak" if kind == "sweep" else "drive-peak"
            dots = e2e.rows(self.folder / f"results/{kind}/plots/bifurcation-{stem}.csv")
            self.assertEqual(len({dot["x"] for dot in dots}), 9)
            for dot in dots:
                w = float(dot["x"])
                self.assertAlmostEqual(float(dot["y"]), 1 / math.hypot(1 - w * w, w / 2), delta=1e-3)
            self.assertTrue((self.folder / f"results/{kind}/plots/period-{stem}.svg").exists())


if __name__ == "__main__":
    e2e.main()
