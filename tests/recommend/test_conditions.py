"""What `recommend` takes from the file and its options, and what it says that it left out."""

import e2e
from advice import AdviceTest

BUMP_STOP = """
[experiment]
duration = 2
[definitions]
road = 0.08*(1 + tanh((t - 0.2)/0.005))/2
s = zu - zs
F = 20000*s + 1500*(zu' - zs') + 5e7*max(0, s - 0.04)
[equations]
zs'' = F/300
zu'' = (-F + 200000*(road - zu))/40
[initial]
zs = 0
zu = 0
zs_dot = 0
zu_dot = 0
"""
GAME = "[sweep game]\nmethods = rk4\ndt = 1/60\nprecision = float\n"

ROD = """
[experiment]
duration = 5
[lagrangian]
coordinates = x, y
kinetic = (x'^2 + y'^2)/2
potential = 9.81*y
[constraints]
rod = x^2 + y^2 - 1
[initial]
x = 0.6
y = -0.8
x_dot = 0
y_dot = 0
"""

SWING = "[experiment]\nsystem = simple\nduration = 10\n[initial]\ntheta = 10 deg\n"
STARTS = "theta = linspace(10 deg, 175 deg, 6)\n"


class Events(AdviceTest):
    def test_advice_that_locates_events_says_what_a_plain_loop_does(self):
        self.write("car.ini", BUMP_STOP + GAME)
        asked = "car.ini", "--error", "1e-2", "--methods", "rk4"
        answer = self.answer(*asked)
        self.assertEqual((answer["events"], answer["precision"]), ("locate", "float"))
        (plain,) = self.take(BUMP_STOP, answer, events="ignore")
        self.assertGreater(float(plain["path_error"]), 1)
        self.assertEqual(answer["without_events"]["status"], plain["status"])
        self.assertAlmostEqual(answer["without_events"]["path_error"] / float(plain["path_error"]), 1)
        self.assertIs(answer["without_events"]["meets_target"], False)
        self.assertRegex(self.shown(*asked), "With events = ignore.*(misses the target|does not reach the end)")

    def test_advice_for_a_plain_loop_holds_in_one(self):
        self.write("car.ini", BUMP_STOP + GAME + "events = ignore\n")
        asked = "car.ini", "--path-error", "1e-2", "--methods", "rk4"
        answer = self.answer(*asked)
        self.assertEqual((answer["events"], answer["without_events"]), ("ignore", None))
        (taken,) = self.take(BUMP_STOP, answer)
        self.assertLessEqual(float(taken["path_error"]), 1e-2)
        self.assertEqual(self.answer(*asked, "--events", "locate")["events"], "locate")

        self.write("car.ini", BUMP_STOP + GAME)
        self.assertEqual(self.answer(*asked, "--events", "ignore")["dt"], answer["dt"])

    def test_a_run_that_an_event_stops_costs_only_what_it_takes(self):
        """Euler's height is high by g t dt/2, so it lands dt/2 late, and too fast by g dt/2."""
        fall = (
            "[experiment]\nduration = 1e7\n[equations]\nh'' = -10\n[initial]\nh = 4\nh_dot = 0\n"
            "[event land]\nwhen = h\nstop = yes\n"
        )
        self.write("fall.ini", fall)
        answer = self.answer("fall.ini", "--error", "1.05e-3", "--methods", "euler,rk4")
        self.assertEqual([row["method"] for row in answer["ranking"]], ["rk4", "euler"])
        self.assertEqual((answer["events"], answer["ranking"][1]["dt"]), ("locate", 2e-4))
        self.assertIs(answer["without_events"]["meets_target"], False)


class Starts(AdviceTest):
    ASKED = "swing.ini", "--error", "1e-4", "--methods", "rk4"

    def test_all_starts_holds_from_every_one(self):
        for kind in "sweep", "ensemble":
            self.write("swing.ini", f"{SWING}[{kind} s]\nmethods = rk4\ndt = 0.05\n{STARTS}")
            answer = self.answer(*self.ASKED, "--all-starts")
            self.assertEqual((answer["starts"], answer["notes"]), (6, []))
            self.assertEqual(answer["worst_start"], "theta = 3.05433")
            worst = max(float(row["error"]) for row in self.take(SWING, answer, STARTS))
            self.assertTrue(0.5e-4 < worst <= 1e-4, worst)
            self.assertAlmostEqual(answer["error"] / worst, 1, places=4)

    def test_starts_that_are_left_out_are_named(self):
        self.write("swing.ini", f"{SWING}[sweep s]\nmethods = rk4\ndt = 0.05\n{STARTS}")
        self.assertRegex(self.shown(*self.ASKED), "also sweeps theta.*5 other starts.*--all-starts")
        self.write("swing.ini", SWING)
        self.assertEqual(self.answer(*self.ASKED)["notes"], [])

    def test_too_many_starts_are_refused(self):
        members = "theta = linspace(0.1, 1, 5000)"
        self.write("swing.ini", f"{SWING}[ensemble s]\nmethods = rk4\ndt = 0.05\n{members}\n")
        done = self.pendulab("recommend", *self.ASKED, "--all-starts", status=2)
        self.assertIn("5000 starts, over the limit", done.stderr)


class Options(AdviceTest):
    def test_a_shared_max_step_is_kept_and_others_are_said_to_be_left_out(self):
        sweep = "[sweep s]\nmethods = gsl-msadams\ntolerance = 1e-6\nmax_step = 0.01"
        asked = "swing.ini", "--path-error", "1e-3", "--methods", "gsl-msadams"
        self.write("swing.ini", SWING + sweep)
        answer = self.answer(*asked)
        self.assertEqual((answer["max_step"], answer["notes"]), (0.01, []))
        (taken,) = self.take(SWING, answer)
        self.assertEqual(int(taken["evaluations"]), answer["evaluations"])

        self.write("swing.ini", SWING + sweep + ", 0.02\nabs_tolerance = 1e-9")
        answer = self.answer(*asked)
        self.assertNotIn("max_step", answer)
        self.assertRegex(" ".join(answer["notes"]), "abs_tolerance is left out.*max_step is left out")

    def test_precision_comes_from_the_option_and_else_from_the_file(self):
        self.write("swing.ini", SWING + "[sweep s]\nmethods = rk4\ndt = 1\nprecision = float, quad")
        asked = "swing.ini", "--path-error", "1e-3", "--methods", "rk4"
        mixed, chosen = self.answer(*asked), self.answer(*asked, "--precision", "float")
        self.assertEqual(mixed["precision"], "double")
        self.assertIn("differ in precision", mixed["notes"][0])
        self.assertEqual((chosen["precision"], chosen["notes"]), ("float", []))

    def test_a_cure_for_constraints_is_kept_for_the_methods_that_take_one(self):
        self.write("rod.ini", ROD + "[sweep s]\nmethods = rk4\ndt = 0.1\nstabilise = project")
        answer = self.answer("rod.ini", "--path-error", "1e-3", "--methods", "rk4,rattle")
        cures = {row["method"]: row["stabilise"] for row in answer["ranking"]}
        self.assertEqual(cures, {"rk4": "project", "rattle": "none"})
        for choice in answer["ranking"]:
            (taken,) = self.take(ROD, choice)
            self.assertLessEqual(float(taken["path_error"]), 1e-3)


if __name__ == "__main__":
    e2e.main()
