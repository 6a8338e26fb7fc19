"""Problems on which a verdict could mislead, each with the answer that theory gives."""

import json
import math
import re

import claims
import e2e

OSCILLATOR = "[equations]\nx'' = -x\nenergy = (x^2 + x'^2)/2\n[initial]\nx = 1\nx' = 0\n"
ORBIT = (
    "[lagrangian]\ncoordinates = x, y\nkinetic = (x'^2 + y'^2)/2\npotential = -1/sqrt(x^2 + y^2)\n"
    "[initial]\nx = 0.4\ny = 0\nx' = 0\ny' = 2\n"
)
FALL = "[lagrangian]\ncoordinates = x\nkinetic = x'^2/2\npotential = -1/x\n[initial]\nx = 1\nx' = 0\n"
BUMP = "[equations]\nlevel' = 0.8*exp(-(t - 50)^2) - level\n[initial]\nlevel = 0\n"
PULSE = (
    "[equations]\nx' = -1e6*(x - 1)\ny' = 500*(sign(t - 5.123) - sign(t - 5.124))\n"
    "[initial]\nx = 0\ny = 0\n"
)
QUARTER_CAR = """
[definitions]
road = 0.08*(1 + tanh((t - 0.2)/0.005))/2
F = 20000*(zu - zs) + 1500*(zu' - zs') + 5e7*max(0, zu - zs - 0.04)
[equations]
zs'' = F/300
zu'' = (-F + 200000*(road - zu))/40
[initial]
zs = 0
zu = 0
zs' = 0
zu' = 0
"""


class Cases(e2e.TestCase):
    def study(self, duration, system, *sweeps, head=""):
        """Runs it, and checks every claim. Sets `shown`, `rows` and `results`."""
        text = f"[experiment]\nduration = {duration}\ntime_limit = 600\n{head}\n{system}"
        text += "".join(f"[sweep s{i}]\n{sweep}\n" for i, sweep in enumerate(sweeps))
        self.write("study.ini", text)
        self.shown = self.pendulab("run", "study.ini", "--no-timing", "--no-plots").stdout
        self.results = self.folder / "results/study"
        self.rows = e2e.summary(self.results)
        self.findings = claims.check(self.results)

    def kinds(self):
        return [finding["kind"] for finding in self.findings]

    def finding(self, kind):
        return self.findings[self.kinds().index(kind)]

    def warned(self, code):
        rows = [row for row in self.rows if code in row["warnings"].split()]
        return [(row["method"], float(row["dt"] or row["tolerance"])) for row in rows]

    def verdicts(self):
        return [row["verdict"] for row in e2e.rows(self.results / "orders.csv")]

    def test_an_oscillator_has_each_methods_limit_of_stability(self):
        """Verlet is stable below 2, RK4 below 2 sqrt(2), and Euler never."""
        steps = [0.1, 0.5, 1, 1.9, 2.1, 2.7, 2.9]
        self.study(200, OSCILLATOR, f"methods = euler, verlet, rk4\ndt = {str(steps)[1:-1]}")
        self.assertEqual(
            self.warned("unstable"),
            [("euler", dt) for dt in steps] + [("verlet", dt) for dt in steps[4:]] + [("rk4", 2.9)],
        )
        self.assertEqual(self.warned("numerical-damping"), [("rk4", dt) for dt in steps[2:6]])
        self.assertEqual(self.kinds()[:3], ["unstable", "numerical-damping", "strays"])
        told = self.finding("unstable")["sentence"]
        self.assertIn("euler is unstable at every step tried", told)
        for method, limit in ("verlet", 2), ("rk4", 2 * math.sqrt(2)):
            named = float(re.search(method + r" is stable up to dt = (\d+\.?\d*)", told)[1])
            self.assertTrue(0.94 * limit < named <= limit, (method, named))

    def test_the_step_named_for_straying_works_and_a_larger_one_does_not(self):
        self.study(200, OSCILLATOR, "methods = verlet\ndt = 0.5")
        step = self.finding("strays")["numbers"]["trusted_dt"]
        self.study(200, OSCILLATOR, f"methods = verlet\ndt = {step}, {1.2 * step}")
        self.assertEqual(self.warned("strays"), [("verlet", 1.2 * step)])

    def test_a_step_too_costly_to_find_is_estimated(self):
        """Euler's amplitude grows by t dt/2, which is 1% of the range of 2 at dt = 0.04/t."""
        self.study(2000, OSCILLATOR, "methods = euler\ndt = 1e-4")
        told = self.finding("strays")
        self.assertIn("an estimate", told["sentence"])
        self.assertAlmostEqual(told["numbers"]["estimated_dt"] / 2e-5, 1, delta=0.1)

    def test_a_smaller_step_is_not_advised_where_rounding_loses_the_motion(self):
        """A float near 1e4 moves in steps of 1e-3, so it loses each increment of 1e-4 or less."""
        system = "[equations]\nx' = 1\n[initial]\nx = 1e4\n"
        self.study(1, system, "methods = euler\ndt = 1e-4, 1e-5\nprecision = float")
        told = self.finding("strays")["sentence"]
        self.assertIn("try a finer precision", told)
        self.assertNotIn("estimate", told)

    def test_advice_takes_in_every_sweep(self):
        self.study(200, OSCILLATOR, "methods = dopri5\ntolerance = 1e-2", "methods = dopri5\ntolerance = 1e-8")
        self.assertIn("but not at tolerance 1e-8", self.finding("strays")["sentence"])

    def test_a_skipped_bump_is_not_blamed_on_the_tolerance(self):
        self.study(60, BUMP, "methods = taylor\ntolerance = 1e-3, 1e-9")
        told = self.finding("strays")["sentence"]
        self.assertRegex(told, r"does no better.*brief near t = 48\.\d: with max_step = [\d.]+ it follows")
        self.assertNotIn("tighter", told)

    def test_a_skipped_switch_is_cured_by_locating_it(self):
        self.study(100, PULSE, "methods = gsl-msbdf\ntolerance = 1e-8\nevents = ignore, locate")
        self.assertIn("but not with events = locate", self.finding("strays")["sentence"])

    def test_an_unresolved_bump_stop_is_not_round_off(self):
        sweep = "methods = rk4\ndt = 0.008, 0.004, 0.002, 0.001\nprecision = "
        for precisions in "float", "float, double":
            self.study(2, QUARTER_CAR, sweep + precisions)
            self.assertNotIn("round-off", self.kinds())

    def test_the_rounding_of_a_large_state_does_not_hide_a_small_one(self):
        system = "[equations]\nx' = -x/100\nq'' = -10000*q\n[initial]\nx = 1e7\nq = 1e-9\nq' = 0\n"
        self.study(10, system, "methods = rk4\ndt = 0.01, 0.0001")
        self.assertEqual(self.warned("strays"), [("rk4", 0.01)])
        self.assertNotIn("round-off", self.kinds())
        self.study(10, system, "methods = rk4\ndt = 1e-3, 5e-4, 2e-4, 1e-4, 5e-5")
        self.assertNotIn("round-off", self.kinds())

    def test_two_steps_are_too_few(self):
        self.study(20, OSCILLATOR.replace("-x\n", "-x - x'/2\n"), "methods = rk4\ndt = 0.04, 0.01")
        self.assertEqual(self.verdicts(), ["too few steps"])
        self.assertNotRegex(" ".join(self.shown.split()), r"do not settle|dt\^")

    def test_an_order_that_shows_only_after_a_whole_period_gets_a_comment(self):
        self.study("2*pi", ORBIT, "methods = euler-cromer, verlet\ndt = geomspace(0.02, 0.0005, 7)")
        self.assertEqual(self.verdicts(), ["above stated order", "ok"])
        numbers = self.finding("above-stated-order")["numbers"]
        self.assertAlmostEqual(numbers["observed_order"], 2, delta=0.05)
        self.assertAlmostEqual(numbers["path_order"], 1, delta=0.05)

    def test_an_order_that_is_truly_higher_is_not_blamed_on_the_final_time(self):
        """Midpoint is of order 2, but Ralston's weights integrate a quadratic exactly."""
        system = "[equations]\ny' = exp(t)\n[initial]\ny = 1\n"
        system += "[method ralston]\norder = 2\na2 = 2/3\nb = 1/4, 3/4\n"
        self.study(1, system, "methods = ralston\ndt = 1/4, 1/8, 1/16, 1/32, 1/64, 1/128, 1/256")
        self.assertEqual(self.verdicts(), ["ok"])
        self.assertIn("absent from this problem", self.finding("above-stated-order")["sentence"])

    def test_a_false_invariant_leads_the_findings(self):
        slip = "[invariants]\nspin = x*y' + y*x'\nright = x*y' - y*x'\n[observables]\nr = sqrt(x^2 + y^2)\n"
        self.study(20, ORBIT + slip, "methods = verlet\ndt = 0.1, 0.001")
        self.assertEqual((self.kinds()[0], self.findings[0]["quantity"]), ("invariant-not-conserved", "spin"))
        self.assertEqual(self.kinds().count("invariant-not-conserved"), 1)
        self.assertEqual(len(self.warned("invariant-not-conserved")), 2)
        self.assertIn("r-error", [finding["code"] for finding in self.findings])

        self.study(20, ORBIT + slip, "methods = verlet\ndt = 0.1, 0.01", head="reference = none")
        self.assertEqual(self.warned("invariant-not-conserved"), [])
        self.assertEqual(self.verdicts(), ["no reference"])
        told = self.finding("no-reference")
        self.assertFalse(told["warning"])
        self.assertRegex(told["sentence"], "energy and right still stand.*spin could not be checked")

    def test_nothing_is_said_to_stand_over_empty_columns(self):
        damped = OSCILLATOR.replace("-x\n", "-x - x'/2\n")
        self.study(20, damped, "methods = rk4\ndt = 0.1", head="reference = none")
        self.assertEqual((self.rows[0]["energy_error"], self.rows[0]["warnings"]), ("", "no-reference"))
        self.assertNotIn("stand", self.finding("no-reference")["sentence"])

    def test_nothing_means_anything_after_a_collision(self):
        self.study(3, FALL, "methods = rk4, verlet\ndt = 0.01")
        told = self.findings[0]
        self.assertIn("means nothing", told["sentence"])
        self.assertAlmostEqual(told["numbers"]["reference_end_time"], math.pi / math.sqrt(8), places=4)
        self.assertNotIn("smaller step", self.shown)
        self.assertRegex(self.shown, r"(?m)^rk4 .* failed .*no-reference$")

    def test_a_curve_that_does_not_swing_has_no_ripple_to_lose(self):
        system = "[equations]\nS' = -0.3*S*I\nI' = 0.3*S*I - 0.1*I\n[observables]\nrate = 0.3*S*I\n"
        self.study(160, system + "[initial]\nS = 1\nI = 1e-6\n", "methods = euler\ndt = 1, 0.1")
        self.assertEqual(self.warned("smoother-than-truth"), [])

    def test_round_off_and_drift_are_told_apart(self):
        """Gauss methods keep a quadratic invariant exactly."""
        self.study(200, OSCILLATOR, "methods = gauss4, rk4\ndt = 0.3")
        self.assertEqual(self.finding("kept")["runs"], ["s0_gauss4_dt0.3"])
        self.assertEqual(self.finding("drifting")["runs"], ["s0_rk4_dt0.3"])
        self.assertNotIn("gauss4", self.finding("drifting")["sentence"])

    def test_a_drift_under_a_band_is_told_with_its_rate(self):
        system = "[equations]\nu' = u*(v - 2)\nv' = v*(1 - u)\nenergy = log(u) - u + 2*log(v) - v\n"
        self.study(100, system + "[initial]\nu = 2\nv = 2\n", "methods = rk4\ndt = 0.12")
        self.assertAlmostEqual(abs(self.finding("drifting")["numbers"]["steady_drift"]) / 3.2e-7, 1, delta=0.1)

    def test_the_cheapest_runs_do_not_depend_on_units(self):
        winners = []
        for size in "1", "1e15", "1e-15":
            system = OSCILLATOR.replace("x = 1", f"x = {size}")
            self.study(10, system, "methods = verlet, rk4\ndt = 0.1, 0.01, 0.001")
            winners.append([f["runs"] for f in self.findings if f["kind"] == "cheapest"])
        self.assertEqual(len(winners[0]), 3)
        self.assertEqual(winners[1:], 2 * winners[:1])

    def test_no_two_rows_look_alike(self):
        self.study(
            200, OSCILLATOR.replace("-x\n", "-k*x\n") + "[parameters]\nk = 1\n",
            "methods = dopri5\ntolerance = 1e-2\nabs_tolerance = 1e-2, 1e-3",
            "methods = rk4\ndt = 0.5, 0.500001\nk = 1, 1.0000001",
            "methods = euler\ndt = 0.5", "methods = euler\ndt = 0.5",
        )
        table = self.shown.split("\n\n")[1].splitlines()[1:]
        names = [tuple(re.split(r"  +", line)[:2]) for line in table]
        self.assertEqual((len(names), len(set(names))), (8, 8), names)
        self.assertRegex(self.finding("unstable")["sentence"], r"^euler \(.*sweep s2\)")
        self.assertIn("k = 1.0000001", self.finding("strays")["sentence"])

    def recommend(self, duration, system, *arguments, status=0):
        self.write("ask.ini", f"[experiment]\nduration = {duration}\n{system}")
        asked = "recommend", "ask.ini", *arguments
        answer = json.loads(self.pendulab(*asked, "--json", status=status).stdout)
        return answer, " ".join(self.pendulab(*asked, status=status).stdout.split())

    def test_recommend_does_not_crown_a_step_over_the_bump(self):
        """The bump has died down to 8.3e-5 by the end, so staying at 0 meets the target."""
        answer, shown = self.recommend(60, BUMP, "--error", "1e-4", "--methods", "taylor")
        self.assertEqual(answer["warning"], "strays")
        self.assertAlmostEqual(answer["path_error"], 1, delta=0.01)
        self.assertRegex(shown, r"Use taylor with [^.]*\.?\d* only if .* off the true motion")
        self.assertNotIn("confirms it", shown)

    def test_recommend_names_a_run_that_would_follow_the_bump(self):
        answer, shown = self.recommend(60, BUMP, "--error", "1e-4", "--methods", "rk4")
        step = answer["follower"]["dt"]
        self.assertIn(f"To follow the motion as well, use rk4 with dt = {step:g} ", shown)
        self.study(60, BUMP, f"methods = rk4\ndt = {step}, {2 * step}")
        self.assertEqual(self.warned("strays"), [("rk4", 2 * step)])

    def test_recommend_refines_a_run_that_strays_or_ranks_it_last(self):
        """Gauss keeps this energy at any step, but its phase is off by t dt^2/12."""
        asked = "--energy-error", "1e-9", "--methods"
        answer, _ = self.recommend(100, OSCILLATOR, *asked, "gauss2,rk4")
        (gauss,) = [choice for choice in answer["ranking"] if choice["method"] == "gauss2"]
        self.assertEqual(gauss["warning"], "")
        self.assertTrue(0.88 < gauss["dt"] / math.sqrt(0.02 * 12 / 100) <= 1.01, gauss)

        answer, shown = self.recommend(60, BUMP, "--error", "1e-4", "--methods", "taylor,euler")
        ranking = [(choice["method"], choice["rank"], choice["warning"]) for choice in answer["ranking"]]
        self.assertEqual(ranking, [("euler", 1, ""), ("taylor", 2, "strays")])
        self.assertIn("ranked last", shown)

    def test_recommend_blames_neither_chaos_nor_round_off_for_a_skipped_pulse(self):
        system = "[equations]\ny' = exp(-((t - 50.3)*100)^2)\n[initial]\ny = 0\n"
        answer, _ = self.recommend(100, system, "--error", "1e-6", "--methods", "gsl-msadams", status=1)
        self.assertNotRegex(answer["reason"], "chaos|Round-off")
        self.assertIn("fixed steps", answer["reason"])
        answer, _ = self.recommend(100, system, "--error", "1e-6", "--methods", "gsl-msadams,rk4")
        self.assertEqual((answer["method"], answer["warning"]), ("rk4", ""))

    def test_recommend_finds_a_pulse_in_a_stiff_system(self):
        answer, _ = self.recommend(100, PULSE, "--error", "1e-6", "--methods", "gsl-msbdf")
        self.assertEqual(answer["events"], "locate")
        self.assertLess(answer["error"], 1e-6)


if __name__ == "__main__":
    e2e.main()
