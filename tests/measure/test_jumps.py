"""Runs are measured fairly across the jumps that events make, and the findings on them hold."""

import json
import math

import claims
import e2e

WALL = """
    [experiment]
    duration = {duration}
    [lagrangian]
    coordinates = theta
    kinetic = theta'^2/2
    potential = -9.81*cos(theta)
    [initial]
    theta = 1
    theta' = 0
    [event wall]
    when = theta < -0.2
    set.theta' = -{restitution}*theta'
    [sweep]
    {sweep}
"""
BALL = """
    [experiment]
    duration = {duration}
    [lagrangian]
    coordinates = x
    kinetic = x'^2/2
    potential = 10*x
    [initial]
    x = 5
    x' = 0
    [event bounce]
    when = x < 0
    set.x' = -0.8*x'
    [sweep]
    {sweep}
"""
SAMPLED = """
    [experiment]
    duration = 2
    [equations]
    y' = -k*y + u
    [parameters]
    u = 0
    k = 1
    [initial]
    y = 1
    [observables]
    effort = u
    [event control]
    every = 0.1
    set.u = -y
    {more}
    [sweep]
    {sweep}
"""


def sweep(**keys):
    return "\n    ".join(f"{key} = {value}" for key, value in keys.items())


def slope(coarse, fine, name):
    return math.log(coarse[name] / fine[name]) / math.log(coarse["dt"] / fine["dt"])


class Jumps(e2e.TestCase):
    def study(self, text, **fields):
        folder = self.run_experiment(text.format(**{"more": "", **fields}))
        self.results = folder
        self.findings = {finding["kind"]: finding["sentence"] for finding in claims.check(folder)}
        return [{"warnings": "", **record} for record in e2e.records(folder)]

    def test_located_impacts_keep_the_order_and_ignored_ones_leave_the_first(self):
        steps = ", ".join(str(0.04 / 2**k) for k in range(8))
        runs = self.study(WALL, duration=10, restitution=0.9,
                          sweep=sweep(methods="rk4", dt=steps, events="ignore, locate"))
        located = [run for run in runs if run["events"] == "locate"]
        for name in "error", "path_error", "energy_error":
            self.assertAlmostEqual(slope(located[0], located[4], name), 4, delta=0.3, msg=name)
        self.assertEqual({run["warnings"] for run in located[:5]}, {""})
        orders = {row["events"]: float(row["observed_order"]) for row in e2e.rows(self.results / "orders.csv")}
        self.assertAlmostEqual(orders["ignore"], 1, delta=0.25)
        self.assertIn("first order", self.findings["below-stated-order"])
        self.assertIn("every event (8 in all)", self.findings["events-ignored"])
        series = e2e.rows(self.results / "series" / f"{located[0]['run']}.csv")
        self.assertLess(max(float(row["state_error"] or 0) for row in series), 1e-3)

    def test_a_late_bounce_costs_its_lateness_at_the_pace_of_the_motion(self):
        """The ball lands at t = 1 at 10 m/s, which is twice its range of 5 m in a second."""
        (run,) = self.study(BALL, duration=1.001, sweep=sweep(methods="rk4", dt=0.1001, events="ignore"))
        self.assertAlmostEqual(run["path_error"], 0.001 * (10 + 8) / 5, places=7)
        self.assertIn("(1 in all)", self.findings["events-late"])
        before = e2e.rows(self.results / "series" / f"{run['run']}.csv")[-2]
        self.assertAlmostEqual(float(before["x_dot"]), -10.01)
        self.assertAlmostEqual(float(before["state_error"]), 0.001 * 2 * 18, places=4)

    def test_a_method_with_a_history_is_not_blamed_for_the_jump(self):
        (run,) = self.study(WALL, duration=10, restitution=0.9,
                            sweep=sweep(methods="gsl-msadams", tolerance=1e-10, events="locate"))
        self.assertLess(run["path_error"], 1e-6)

    def test_a_run_that_misses_an_impact_strays(self):
        """Backward Euler falls short of a ceiling that the true swing just hits."""
        text = """
            [experiment]
            duration = 3
            [equations]
            x'' = -x
            n' = 0
            [initial]
            x = 0
            x' = 1
            n = 0
            [event ceiling]
            when = x > 0.9999
            set.n = n + 1
            [sweep]
            methods = backward-euler, rk4
            dt = 0.001
            events = locate
        """
        missed, hit = self.study(text)
        self.assertIn("strays", missed["warnings"])
        # The speed moves through half of its range in a unit of time there.
        self.assertAlmostEqual(missed["trusted_until"], math.asin(0.9999) + 0.02, delta=1e-3)
        self.assertLess(hit["path_error"], 1e-9)
        self.assertIn("0 firings of ceiling, where the true motion has 1", self.findings["miscounts"])

    def test_a_period_is_held_against_the_true_one(self):
        """Verlet's period is pi dt / asin(dt/2). Its tenth crossing comes just before the end, and the true one
        just after."""
        text = """
            [experiment]
            duration = 20*pi - 0.001
            [equations]
            x'' = -x
            [initial]
            x = 0
            x' = 1
            [event swing]
            when = x
            direction = up
            [sweep]
            methods = verlet
            dt = 0.05
        """
        (run,) = self.study(text)
        (row,) = e2e.summary(self.results)
        self.assertEqual((row["swing_count"], run["firings"][0]["true_count"]), ("10", 9))
        self.assertNotIn("miscounts", self.findings)
        expected = 2 * math.pi - math.pi * 0.05 / math.asin(0.025)
        self.assertAlmostEqual(float(row["swing_period_error"]), expected, delta=0.01 * expected)

    def test_an_elastic_impact_conserves_the_energy(self):
        (run,) = self.study(WALL, duration=40, restitution=1, sweep=sweep(methods="rk4", dt=0.02, events="locate"))
        self.assertTrue(run["conservative"])
        self.assertEqual(run["energy_trend"], "drifting")

    def test_the_energy_that_an_impact_takes_is_no_error(self):
        (run,) = self.study(BALL, duration=5, sweep=sweep(methods="rk4", dt=0.07, events="locate"))
        self.assertAlmostEqual(run["energy_final"], 50 * 0.64**4)
        self.assertLess(run["energy_error"], 1e-11)
        self.assertEqual(run["energy_trend"], "round-off")

    def test_a_stop_is_compared_where_each_stops(self):
        text = """
            [experiment]
            duration = 10
            [equations]
            y' = -y
            [initial]
            y = 1
            [event half]
            when = y - 1/2
            stop = yes
            [sweep]
            methods = euler
            dt = 0.1, 0.001
            events = locate
        """
        coarse, fine = self.study(text)
        stop = 0.6 + (1 - 0.5 / 0.9**6)
        self.assertAlmostEqual(coarse["stop_time_error"], math.log(2) - stop, places=12)
        self.assertLess(coarse["error"], 1e-14)
        self.assertIn("strays", coarse["warnings"])
        self.assertEqual(fine["warnings"], "")

    def test_ticks_on_the_grid_cost_nothing_to_ignore(self):
        runs = self.study(SAMPLED, sweep=sweep(methods="rk4", dt="0.05, 0.03", events="ignore, locate"))
        warned = {(run["dt"], run["events"]) for run in runs if "events-ignored" in run["warnings"]}
        self.assertEqual(warned, {(0.03, "ignore")})
        located = [row for row in e2e.summary(self.results) if row["events"] == "locate"]
        self.assertLess(max(float(row["effort_error"]) for row in located), 1e-7)

    def test_steps_that_ticks_cut_short_are_not_fitted(self):
        self.study(SAMPLED, sweep=sweep(methods="euler", dt="1.6, 0.8, 0.4, 0.2", events="locate"))
        (fit,) = e2e.rows(self.results / "orders.csv")
        self.assertEqual(fit["verdict"], "too few steps")
        self.assertIn("cut short by events", self.findings["observed-order"])

    def test_the_true_curve_has_both_sides_of_a_jump_and_what_is_held(self):
        self.study(SAMPLED, sweep=sweep(methods="rk4", dt=0.05))
        (path,) = (self.results / "truth").iterdir()
        rows = e2e.rows(path)
        after = next(i for i, row in enumerate(rows) if row["fired"] == "1" and float(row["t"]) > 0)
        self.assertAlmostEqual(float(rows[after]["t"]), 0.1, places=15)
        self.assertEqual(rows[after - 2]["held.u"], "-1")
        self.assertAlmostEqual(float(rows[after]["held.u"]), 1 - 2 * math.exp(-0.1), places=14)

    def test_stiffness_is_judged_with_the_held_parameters(self):
        (run,) = self.study(SAMPLED, more="set.k = 500", sweep=sweep(methods="radau5", dt=0.01))
        self.assertAlmostEqual(run["decay_rate"], 500, delta=0.01)

    def test_a_run_that_piles_up_is_told_of_the_true_time(self):
        (run,) = self.study(BALL, duration=10, sweep=sweep(methods="rk4", dt=0.01, events="locate"))
        self.assertEqual((run["status"], run["reference_end"]), ("failed", "piles-up"))
        self.assertIn("on the true motion they do so at t = 9,", run["note"])
        self.assertLess(run["path_error"], 1e-6)

    def test_figures_mark_events_unless_they_are_too_many(self):
        more = "[event clock]\n    every = 0.001"
        self.write("marks.ini", SAMPLED.format(more=more, sweep=sweep(methods="rk4", dt=0.05)))
        self.pendulab("run", "marks.ini", "--no-timing")
        script = (self.folder / "results/marks/plots/states.gp").read_text(encoding="utf-8")
        self.assertIn("control", script)
        self.assertNotIn("clock", script)

    def test_recommend_locates_events(self):
        self.write("wall.ini", WALL.format(duration=5, restitution=0.9, sweep=sweep(methods="rk4", dt=0.1)))
        done = self.pendulab("recommend", "wall.ini", "--error", "1e-7", "--methods", "rk4", "--json")
        advice = json.loads(done.stdout)
        self.assertEqual((advice["events"], advice["warning"]), ("locate", ""))
        self.assertLess(advice["error"], 1e-7)
        self.assertGreater(advice["dt"], 1e-3)

    def test_recommend_names_no_step_longer_than_a_tick(self):
        self.write("sampled.ini", SAMPLED.format(more="", sweep=sweep(methods="rk4", dt=0.1)))
        done = self.pendulab("recommend", "sampled.ini", "--error", "1e-3", "--methods", "rk4", "--json")
        self.assertEqual(json.loads(done.stdout)["dt"], 0.1)


if __name__ == "__main__":
    e2e.main()
