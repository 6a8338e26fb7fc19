"""[event]: runs against closed forms, the rules of firing, and the files of firings."""

import math

import e2e

BALL = """
    [equations]
    h'' = -9.8
    [parameters]
    e = 0.8
    floor = 0
    [initial]
    h = floor + 1
    h' = 0
    [event bounce]
    when = h - floor
    set.h' = -e*h'
"""
FALL = math.sqrt(2 / 9.8)  # from a height of 1

OSCILLATOR = """
    [equations]
    x'' = -x + u
    [parameters]
    u = 0
    [initial]
    x = 1
    x' = 0
"""
USERS_RK4 = e2e.SOURCE / "experiments/steppers/three-eighths.c"


def swing(x, v, t, centre=0):
    """The oscillator's state a time t later."""
    x -= centre
    return centre + x * math.cos(t) + v * math.sin(t), v * math.cos(t) - x * math.sin(t)


def distance(row, **final):
    return max(abs(float(row[f"final_{name}"]) - value) for name, value in final.items())


def order(coarse, fine, ratio):
    return math.log(coarse / fine) / math.log(ratio)


class EventTest(e2e.TestCase):
    def study(self, duration, text, *arguments, name="study"):
        head = f"[experiment]\nduration = {duration}\nreference = none\n"
        lines = "\n".join(line.strip() for line in text.splitlines())
        self.results = self.run_experiment(head + lines, *arguments, name=name)
        return e2e.summary(self.results)

    def firings(self, row, event=None):
        rows = e2e.rows(self.results / "events" / f"{row['run']}.csv")
        return [firing for firing in rows if event in (None, firing["event"])]

    def assertTimes(self, row, event, expected, tolerance):
        times = [float(firing["t"]) for firing in self.firings(row, event)]
        self.assertEqual(len(times), len(expected), (row["run"], event, times))
        self.assertEqual(float(row[f"{event}_count"]), len(expected))
        for time, wanted in zip(times, expected):
            self.assertAlmostEqual(time, wanted, delta=tolerance, msg=(row["run"], event))


class Acting(EventTest):
    def test_every_engine_and_precision_bounces_at_the_exact_time(self):
        text = BALL.replace("floor + 1", "50") + """
            [sweep adaptive]
            methods = tsit5, taylor, radau5, gsl-rk8pd
            tolerance = 1e-6
            [sweep fixed]
            methods = verlet, gauss4, gsl-rk4, three-eighths
            dt = 0.3
            [sweep sums]
            methods = dopri5
            dt = 0.3
            precision = float, quad
            summation = compensated
        """
        impact = math.sqrt(100 / 9.8)
        speed, flight = 0.8 * 9.8 * impact, 4 - impact
        for row in self.study(4, text, "--stepper", USERS_RK4):
            tolerance = 1e-4 if row["precision"] == "float" else 1e-11
            self.assertEqual((row["status"], row["events"]), ("ok", "locate"))
            self.assertTimes(row, "bounce", [impact], tolerance)
            error = distance(row, h=speed * flight - 4.9 * flight**2, h_dot=speed - 9.8 * flight)
            self.assertLess(error, tolerance, row["run"])

    def test_a_dropped_ball_ends_where_it_should_or_a_step_late(self):
        text = BALL.replace("floor + 1", "50") + "[sweep]\nmethods = tsit5\ntolerance = 1e-6\n"
        ignored, located = self.study(4, text + "events = ignore, locate\nmax_step = 0.1")
        self.assertTimes(located, "bounce", [3.19438282499970], 1e-13)
        self.assertLess(distance(located, h=16.9956521319788, h_dot=17.1489130329947), 1e-12)
        self.assertTimes(ignored, "bounce", [3.19438282499970 + 0.05], 0.05)

    def assertOrders(self, events, x, v):
        sweep = "[sweep]\nmethods = rk4\ndt = 0.04, 0.0025\nevents = ignore, locate"
        errors = [distance(row, x=x, x_dot=v) for row in self.study(10, OSCILLATOR + events + sweep)]
        self.assertAlmostEqual(order(errors[0], errors[1], 16), 1, delta=0.5)
        self.assertAlmostEqual(order(errors[2], errors[3], 16), 4, delta=0.15)

    def test_rk4_keeps_its_order_through_impacts_only_if_they_are_located(self):
        # A wall at the centre: each swing takes pi, and keeps 0.8 of the amplitude.
        self.assertOrders(
            "[event wall]\nwhen = x < 0\nset.x' = -0.8*x'\n",
            *swing(0, 0.8**3, 10 - 2.5 * math.pi),
        )

    def test_rk4_keeps_its_order_through_ticks_only_if_they_are_located(self):
        every, x, v = math.sqrt(0.5), 1, 0
        for k in range(15):
            x, v = swing(x, v, min(every, 10 - k * every), centre=-0.3 * v)
        self.assertOrders("[event control]\nevery = sqrt(0.5)\nset.u = -0.3*x'\n", x, v)

    def test_a_tick_on_the_grid_acts_there_under_both_settings(self):
        text = OSCILLATOR + """
            [event control]
            every = 30 ms
            set.u = -x'
            [sweep]
            methods = dopri5
            dt = 0.01
            precision = double, float
            events = ignore, locate
        """
        rows = self.study(3, text)
        for ignoring, locating in (rows[:2], rows[2:]):
            self.assertTimes(ignoring, "control", [0.03 * k for k in range(101)], 1e-6)
            for column in ("final_x", "final_x_dot", "steps", "evaluations"):
                self.assertEqual(ignoring[column], locating[column])

    def test_a_method_that_steps_in_momenta_sets_velocities_and_masses(self):
        # A free particle in polar coordinates: it crosses a chord of 2 sqrt(3) at speed 1.
        text = """
            [lagrangian]
            coordinates = r, phi
            kinetic = m*(r'^2 + r^2*phi'^2)/2
            [parameters]
            m = 1
            [initial]
            r = 1
            phi = 0
            r' = 0
            phi' = 1
            [event wall]
            when = r > 2
            set.r' = -r'
            set.m = 2*m
            [sweep]
            methods = gauss8, yoshida6
            dt = 0.01
        """
        for row in self.study("4*sqrt(3)", text):
            self.assertIn("steps in (q, p)", row["note"])
            self.assertLess(distance(row, r=1, phi=4 * math.pi / 3, r_dot=0, phi_dot=1), 1e-9)
            self.assertAlmostEqual(float(row["energy_final"]), 2, delta=1e-9)

    def test_bounces_that_pile_up_end_the_run_at_the_time_of_rest(self):
        sweeps = """
            [sweep fixed]
            methods = rk4
            dt = 0.01
            e = 0, 0.8, 0.99
            floor = 0, 1
            events = ignore, locate
            [sweep adaptive]
            methods = taylor
            tolerance = 1e-9
            e = 0, 0.8, 0.99
            floor = 0, 1
        """
        for row in self.study(100, BALL + sweeps):
            e, located = float(row["e"]), row["events"] == "locate"
            rest = FALL * (1 + e) / (1 - e)
            self.assertEqual(row["status"], "failed", row["run"])
            self.assertRegex(row["note"], r"pile up.* bounce, at t = ")
            self.assertAlmostEqual(float(row["t_reached"]) / rest, 1, delta=1e-6 if located else 0.15)
            self.assertLess(distance(row, h=float(row["floor"])), 1e-12 if located else 0.05)

    def test_a_game_loop_does_not_flip_back_a_ball_that_is_still_under_the_floor(self):
        # It is 0.013 under after 0.4547, and takes three steps to get out.
        sweep = "[sweep]\nmethods = rk4\ndt = 0.4547/100\ne = 0.25\nevents = ignore"
        (row,) = self.study(0.6, BALL + sweep)
        self.assertTimes(row, "bounce", [0.4547], 1e-12)
        self.assertGreater(float(row["final_h"]), 0)


class Rules(EventTest):
    def test_a_graze_and_many_crossings_within_a_step_are_all_found(self):
        # The height peaks at 1 at t = 1, so it is above 1 - 1e-8 for 1e-4 either side.
        text = """
            [equations]
            h'' = -2
            [parameters]
            n = 0
            [initial]
            h = 0
            h' = 2
            [event graze]
            when = h - (1 - 1e-8)
            {action}
            [event wave]
            when = sin(40*t)
            direction = down
            {action}
            [sweep fixed]
            methods = rk4
            dt = 0.37
            [sweep adaptive]
            methods = dop853
            tolerance = 1e-6
        """
        for action in ("", "set.n = n + 1"):
            for row in self.study(2, text.format(action=action)):
                self.assertTimes(row, "graze", [1 - 1e-4, 1 + 1e-4], 1e-10)
                self.assertTimes(row, "wave", [k * math.pi / 40 for k in range(1, 26, 2)], 1e-13)

    def test_events_at_one_instant_act_in_file_order_and_sets_use_old_values(self):
        text = """
            [equations]
            x' = 1
            a' = 0
            b' = 0
            [initial]
            x = 0
            a = 1
            b = 2
            [event before]
            when = x - 0.7
            [event swap]
            when = x/0.7 - 1
            set.a = b
            set.b = a
            [event between]
            every = 0.7
            after = 0.7
            [event halt]
            when = t - 0.7
            stop = yes
            [event triple]
            every = 7*0.1
            after = 0.1 + 0.6
            set.a = 3*a
            [sweep]
            methods = rk4
            dt = 0.3, 0.35
            events = locate
        """
        for row in self.study(5, text):
            seen = [(firing["event"], firing["a"]) for firing in self.firings(row)]
            wanted = zip(("before", "swap", "between", "halt", "triple"), "11222")
            self.assertEqual(seen, list(wanted))
            self.assertEqual((row["status"], row["final_a"], row["final_b"]), ("ok", "6", "1"))
            self.assertAlmostEqual(float(row["t_reached"]), 0.7, delta=1e-14)
            self.assertIn("stopped by the event halt, at t = 0.7", row["note"])

    def test_a_trigger_at_0_at_the_start_fires_only_as_a_barrier(self):
        text = BALL.replace("floor + 1", "0").replace("when =", "direction = down\nwhen =") + """
            [event seen]
            when = h
            [event last]
            when = t - 1.5
            set.h' = 7
            [sweep]
            methods = rk4
            dt = 0.07
            e = 1
            h' = 4.9, -4.9
        """
        up, down = self.study(1.5, text)
        self.assertTimes(up, "bounce", [1], 1e-13)
        self.assertTimes(up, "seen", [1], 1e-13)
        self.assertTimes(down, "bounce", [0, 1], 1e-13)
        self.assertEqual([row["final_h_dot"] for row in (up, down)], ["7", "7"])

    def test_a_blow_passes_through_bodies_that_rest_in_contact(self):
        self.results = self.run_experiment("""
            [experiment]
            duration = 3
            [equations]
            a'' = 0
            b'' = 0
            c'' = 0
            [initial]
            a = -0.05
            b = 2
            c = 3
            a' = 1
            b' = 0
            c' = 0
            [event second]
            when = c - b < 1
            set.b' = c'
            set.c' = b'
            [event first]
            when = b - a < 1
            set.a' = b'
            set.b' = a'
            [sweep]
            methods = rk4
            dt = 0.1
        """)
        (row,) = e2e.summary(self.results)
        self.assertLess(distance(row, a=1, b=2, c=4.95, c_dot=1), 1e-13)
        self.assertLess(float(row["error"]), 1e-13)

    def test_times_count_from_the_start_and_up_is_as_t_grows(self):
        text = """
            start = 10
            [equations]
            x'' = -x
            [initial]
            x = sin(10)
            x' = cos(10)
            [event rise]
            when = x
            direction = up
            [event strobe]
            every = 4
            after = 1
            [event halt]
            when = x + 0.5
            direction = down
            after = 7
            stop = yes
            [sweep]
            methods = dop853
            tolerance = 1e-12
        """
        (row,) = self.study(-20, text)
        self.assertTimes(row, "rise", [2 * math.pi, 0], 1e-10)
        self.assertTimes(row, "strobe", [9, 5, 1], 1e-14)
        self.assertTimes(row, "halt", [-5 * math.pi / 6], 1e-10)

    def test_slips_are_named(self):
        slips = {
            "when = x\nevery = 1": "'when' or 'every', not both",
            "set.x = 0": "nothing makes this event fire",
            "when = u": "never crosses 0",
            "when = x > 0 and x' > 0": "only jumps",
            "when = x\ndirection = left": "up, down or both",
            "when = x\nx' = 0": "did you mean 'set.x''",
            "when = x\nset.t = 0": "'t' cannot be set",
            "every = x": "not t or a state",
            "every = -1": "'every' must be positive",
            "every = 1e-12": "the limit is 1e+09",
            "every = 1\nafter = -1": "must be 0 or more",
            "every = 1 + u\nset.u = 1": "cannot use u, which an event sets",
            "every = 1\nset.u = 1\n[experiment]\nduration = -1": "a backward run",
        }
        for lines, message in slips.items():
            self.write("slip.ini", OSCILLATOR.replace("    ", "") + f"[event a]\n{lines}\n")
            self.assertIn(message, self.pendulab("show", "slip.ini", status=2).stderr)

    def test_conservation_allows_for_sets(self):
        system = OSCILLATOR.replace("    ", "") + "[invariants]\nE = x^2 + x'^2\n[event a]\nwhen = x\n"
        for line, verdict in {
            "set.x' = -x'": "E is conserved, at",
            "set.x' = x'/2": "E is conserved between events",
            "set.u = 1": "E is not conserved",
        }.items():
            self.write("system.ini", system + line)
            self.assertIn(verdict, self.pendulab("show", "system.ini").stdout)


class Recording(EventTest):
    SECTION = "[event down]\nwhen = x\ndirection = down\n[event strobe]\nevery = 0.77\n"

    def test_recording_changes_no_bit_and_no_count(self):
        text = """
            [equations]
            x'' = -sin(x) - 0.1*x'*abs(x') + 0.3*cos(t)
            [initial]
            x = 1
            x' = 0
            [sweep fixed]
            methods = dopri5, gauss4
            dt = 0.1
            events = ignore, locate
            [sweep adaptive]
            methods = taylor, gsl-msadams, rodas5p
            tolerance = 1e-6
            [ensemble many]
            methods = rk4
            dt = 0.1
            x = 0.5, 1, 2
        """
        plain = self.study(20, text, name="plain")
        series = e2e.untimed(self.results)
        for before, after in zip(plain, self.study(20, text + self.SECTION), strict=True):
            self.assertGreater(float(after["down_count"]), 1)
            self.assertEqual(before, {column: after[column] for column in before})
        for name, content in e2e.untimed(self.results).items():
            if name.startswith("series/"):
                self.assertEqual(content, series[name], name)
            if name.startswith("ensembles/"):
                for line, old in zip(content.splitlines(), series[name].splitlines(), strict=True):
                    self.assertTrue(line.startswith(old + b","), line)

    def test_times_and_states_have_the_methods_own_order(self):
        sweeps = """
            [sweep]
            methods = heun, three-eighths, yoshida6
            dt = 0.2, 0.05
        """
        rows = self.study(10, OSCILLATOR + self.SECTION + sweeps, "--stepper", USERS_RK4)
        for coarse, fine, stated in zip(rows[::2], rows[1::2], (2, 4, 6)):
            times = [float(self.firings(row, "down")[-1]["t"]) for row in (coarse, fine)]
            states = [float(self.firings(row, "strobe")[-1]["x"]) for row in (coarse, fine)]
            for values, true in ((times, 2.5 * math.pi), (states, math.cos(12 * 0.77))):
                found = order(abs(values[0] - true), abs(values[1] - true), 4)
                self.assertAlmostEqual(found, stated, delta=0.35, msg=coarse["run"])

    def test_a_run_that_blows_up_is_not_followed_for_ever(self):
        text = OSCILLATOR + "[event turn]\nwhen = sin(x)\n[sweep]\nmethods = euler\ndt = 1"
        (row,) = self.study(3000, text)
        self.assertEqual(row["status"], "diverged")
        self.assertIn("too often to follow", row["note"])
        self.assertLess(float(row["turn_count"]), 1e4)

    def test_period_and_cycle(self):
        # A rotor is back after three strobes, and the drifting state never is.
        text = """
            [equations]
            theta' = 1
            z' = drift*(2 + sin(theta))
            [parameters]
            drift = 0
            [initial]
            theta = 0
            z = 0
            [event third]
            every = 2*pi/3
            [event golden]
            every = pi*(sqrt(5) - 1)
            [sweep]
            methods = rk4
            dt = 0.5
            drift = 0, 1
            [units]
            theta = rad
        """
        still, drifting = self.study(1e5, text)
        self.assertAlmostEqual(float(still["third_period"]), 2 * math.pi / 3, delta=1e-12)
        cycles = still["third_cycle"], still["golden_cycle"], drifting["third_cycle"]
        self.assertEqual(cycles, ("3", "", ""))


class Ensembles(EventTest):
    TEXT = BALL + """
        [observables]
        kept = e*h
        [event top]
        when = h'
        direction = down
        set.e = e/2
        stop = yes
        after = 0.1
        [ensemble drops]
        methods = rk4
        dt = 0.01
        e = 0.5, 0.9
        h = linspace(1, 4, 7)
        [sweep one]
        methods = rk4
        dt = 0.01, 0.02
    """

    def test_members_fire_in_order_with_their_axes_first(self):
        summary = self.study(5, self.TEXT)[0]
        firings = self.firings(summary)
        members = e2e.rows(self.results / "ensembles" / f"{summary['run']}.csv")
        self.assertEqual(list(firings[0])[:5], ["e", "initial.h", "event", "t", "h"])
        self.assertEqual((summary["bounce_count"], len(firings)), ("14", 28))
        for member, bounce, top in zip(members, firings[::2], firings[1::2], strict=True):
            e, h = float(member["e"]), float(member["h"])
            self.assertEqual((top["e"], top["initial.h"], top["event"]), (member["e"], member["h"], "top"))
            self.assertAlmostEqual(float(bounce["t"]), FALL * math.sqrt(h), delta=1e-13)
            self.assertAlmostEqual(float(member["kept_final"]), e**3 * h / 2, delta=1e-13)

    def test_shards_merge_and_a_lost_file_is_made_again(self):
        self.study(5, self.TEXT)
        whole = e2e.untimed(self.results)
        quick = ("run", "study.ini", "--no-timing", "--no-plots")
        for shard in "123":
            self.pendulab(*quick, "--shard", f"{shard}/3", "-o", shard)
        self.pendulab("merge", "1/study", "2/study", "3/study", "-o", "merged", "--no-plots")
        self.assertSameResults(self.folder / "merged/study", whole)
        for path in (self.results / "events").iterdir():
            path.unlink()
        self.pendulab(*quick, "--resume")
        self.assertSameResults(self.results, whole)


if __name__ == "__main__":
    e2e.main()
