"""pendulab recommend. Its answers are checked by running them."""

import math

import e2e
from advice import AdviceTest

FEW = "euler,verlet,rk4,dop853"


class Recommend(AdviceTest):
    def errors_at(self, system, duration, choice, factors, column="error"):
        key = "dt" if "dt" in choice else "tolerance"
        settings = ", ".join(repr(choice[key] * factor) for factor in factors)
        folder = self.run_experiment(
            f"[experiment]\nsystem = {system}\nduration = {duration}\n[sweep s]\n"
            f"methods = {choice['method']}\n{key} = {settings}\nevents = {choice['events']}\n"
        )
        return [float(row[column]) for row in e2e.summary(folder)]

    def test_each_setting_is_safe_and_not_wasteful(self):
        answer = self.answer("simple", "--error", "1e-8", "--methods", FEW)
        ranking = answer["ranking"]
        self.assertEqual({choice["method"] for choice in ranking}, {"rk4", "dop853"})
        self.assertEqual(answer["method"], ranking[0]["method"])
        self.assertLessEqual(ranking[0]["seconds"], ranking[1]["seconds"])
        for choice in ranking:
            same, *finer, coarse = self.errors_at("simple", 80, choice, [1, 0.97, 0.85, 0.6, 4])
            self.assertAlmostEqual(same / choice["error"], 1, places=10)
            self.assertLessEqual(max(same, *finer), 1e-8)
            self.assertGreater(coarse, 1e-8)

    def test_a_lucky_cancellation_does_not_win(self):
        """Euler's error here is exactly dt^2/6 - dt/60, which vanishes at dt = 0.1."""
        system = "[experiment]\nduration = 1\n[equations]\ny' = t^2 - 29/30*t\n[initial]\ny = 0\n"
        (lucky,) = e2e.summary(self.run_experiment(system + "[sweep s]\nmethods = euler\ndt = 0.1"))
        self.assertLess(float(lucky["error"]), 1e-15)
        for target, largest_safe in (3e-4, 0.0235), (1e-4, 0.0064):
            answer = self.answer("study.ini", "--error", target, "--methods", "euler")
            self.assertTrue(0.85 * largest_safe < answer["dt"] < 1.02 * largest_safe, answer["dt"])

    def test_a_winner_that_is_right_only_at_the_end_comes_with_a_warning(self):
        """Euler's (1 - dt)^n dies away like exp(-t) for any dt below 2, though it alternates."""
        self.write("d.ini", "[experiment]\nduration = 50\n[equations]\ny' = -y\n[initial]\ny = 1\n")
        asked = "d.ini", "--error", "1e-6", "--methods", "euler"
        answer = self.answer(*asked)
        self.assertGreater(answer["dt"], 1)
        t = answer["trusted_until"]  # within the first step
        self.assertAlmostEqual(math.exp(-t) - (1 - t), 0.01)
        self.assertIn("off the true motion", self.pendulab("recommend", *asked).stdout)
        short = self.pendulab("recommend", *asked, "--set", "experiment.duration=0.1").stdout
        self.assertNotIn("off the true motion", short)

    def test_the_table_ranks_and_accounts_for_every_method(self):
        shown = self.pendulab(
            "recommend", "damped", "--error", "1e-9", "--methods", "euler,pefrl,rk4,dop853"
        ).stdout
        self.assertRegex(shown, r"(?m)^ *1 +(tie +)?(dop853|rk4) ")
        self.assertRegex(shown, r"Do not apply: pefrl\.")
        self.assertRegex(shown, r"Too costly.*: euler\.")
        self.assertRegex(shown, r"Use (dop853|rk4) with")

    def test_an_energy_target_is_against_the_true_energy(self):
        for system in "simple", "damped":
            answer = self.answer(system, "--energy-error", "1e-3", "--methods", "verlet")
            met, missed = self.errors_at(system, 80, answer, [1, 1.3], "energy_error")
            self.assertTrue(met <= 1e-3 < missed, (system, met, missed))

    def test_set_changes_the_question_and_switches_are_located(self):
        answer = self.answer(
            "slack-spring", "--error", "1e-7", "--methods", "rk4", "--set", "experiment.duration=10"
        )
        self.assertEqual(answer["events"], "locate")
        (error,) = self.errors_at("slack-spring", 10, answer, [1])
        self.assertAlmostEqual(error / answer["error"], 1, places=10)

    def test_below_round_off_it_names_a_target_and_a_precision_that_work(self):
        text = "[experiment]\nsystem = simple\nduration = 10\n[sweep s]\nmethods = rk4\ndt = 1\n"
        self.write("a.ini", text)
        methods = "--methods", "dop853"
        answer = self.answer("a.ini", "--error", "1e-16", *methods, status=1)
        self.assertIsNone(answer["method"])
        self.assertIn("Round-off", answer["reason"])
        target = answer["reason"].split("A target of ")[1].split()[0]
        self.answer("a.ini", "--error", target, *methods)
        precision = answer["reason"].split("'precision = ")[1].split("'")[0]
        change = "--set", f"s.precision={precision}"
        finer = self.answer("a.ini", "--error", "1e-16", *methods, *change)
        self.assertEqual(finer["precision"], precision)

    def test_a_hopeless_method_is_declined_by_its_forecast(self):
        done = self.pendulab(
            "recommend", "simple", "--error", "1e-10", "--methods", "euler-cromer", status=1
        )
        self.assertRegex(done.stderr, r"would take about [\d.]+e11 evaluations")

    def test_a_stiff_system_gets_an_implicit_method(self):
        self.write("stiff.ini", """
            [experiment]
            duration = 10
            [equations]
            y' = -1e8*(y - cos(t)) - sin(t)
            [initial]
            y = 1
            """)
        answer = self.answer("stiff.ini", "--error", "1e-6", "--methods", "rk4,gsl-msbdf")
        self.assertEqual([choice["method"] for choice in answer["ranking"]], ["gsl-msbdf"])
        done = self.pendulab("recommend", "stiff.ini", "--error", "1e-15", status=1)
        self.assertIn("reference is itself only good to", done.stderr)
        done = self.pendulab("recommend", "stiff.ini", "--energy-error", "1", status=2)
        self.assertIn("has no energy", done.stderr)

    def test_a_path_error_is_met_all_the_way(self):
        """Euler's (1 - dt)^n is furthest from exp(-t) at t = 1, by about dt/(2e)."""
        self.write("d.ini", "[experiment]\nduration = 50\n[equations]\ny' = -y\n[initial]\ny = 1\n")
        answer = self.answer("d.ini", "--path-error", "1e-3", "--methods", "euler")
        self.assertTrue(0.88 < answer["dt"] / (2 * math.e * 1e-3) <= 1, answer["dt"])
        self.assertIs(answer["strays"], False)

        asked = "d.ini", "--path-error", "0.05", "--methods", "euler,heun"
        loose = self.answer(*asked)["ranking"]
        self.assertEqual([(row["strays"], row["warning"]) for row in loose], [(True, "strays")] * 2)
        self.assertIn("The target allows it", " ".join(self.pendulab("recommend", *asked).stdout.split()))
        refused = self.answer("d.ini", "--path-error", "1e-20", "--methods", "euler", status=1)
        self.assertIn("known only to", refused["reason"])

    def test_too_costly_is_one_rule_for_every_method(self):
        """The fast pole, R/L = 1e6, holds Heun to dt = 2e-6 and RK4 to 2.785e-6."""
        self.write("motor.ini", """
            [experiment]
            duration = 2
            [equations]
            i' = (12*sin(3*t) - 2*i - 0.05*theta')/2e-6
            theta'' = (0.05*i - 0.001*theta' - 0.2*sin(theta))/0.01
            [initial]
            i = 0
            theta = 0
            theta_dot = 0
            """)
        asked = "motor.ini", "--error", "1e-4", "--methods"
        answer = self.answer(*asked, "heun,rk4")
        costs = {row["method"]: row["evaluations"] for row in answer["ranking"]}
        self.assertEqual(costs["rk4"], 3_200_000)
        self.assertTrue(2e6 <= costs["heun"] < 2.3e6, costs)
        self.assertEqual(answer["evaluation_limit"], 30 * costs["heun"])

        answer = self.answer(*asked, "gauss16,rk4,radau5,heun")
        self.assertEqual([row["method"] for row in answer["ranking"]], ["radau5"])
        self.assertEqual(answer["evaluation_limit"], 1e6)
        self.assertEqual(answer["left_out"], dict.fromkeys(["gauss16", "rk4", "heun"], "too-costly"))

    def test_the_limit_of_cost_divides_the_methods_exactly(self):
        """Euler's final error here is dt/2, so it needs 1/(2 E) evaluations."""
        self.write("r.ini", "[experiment]\nduration = 1\n[equations]\ny' = t\n[initial]\ny = 0\n")
        for target, left_out in (5.6e-7, {}), (4.6e-7, {"euler": "too-costly"}):
            answer = self.answer("r.ini", "--error", target, "--methods", "euler,heun")
            self.assertEqual((answer["evaluation_limit"], answer["left_out"]), (1e6, left_out))

    def test_bad_usage(self):
        for arguments, cause in [
            ((), "give one target"),
            (("--error", "1e-3", "--energy-error", "1e-3"), "give one target"),
            (("--error", "1e-3", "--path-error", "1e-3"), "give one target"),
            (("--stable", "--error", "1e-3"), "no target and no --dt"),
            (("--stable", "--dt", "0.1"), "no target and no --dt"),
            (("--dt", "-1"), "must be positive"),
            (("--dt", "fast"), "--dt"),
            (("--dt", "100"), "longer than the duration"),
            (("--dt", "1e-9"), "over the limit"),
            (("--stable", "--events", "yes"), "ignore or locate"),
            (("--stable", "--precision", "half"), "float, double"),
            (("--error", "0"), "--error"),
            (("--error", "1e-3", "--methods", "rk5"), "did you mean"),
        ]:
            self.assertIn(cause, self.pendulab("recommend", "simple", *arguments, status=2).stderr)


if __name__ == "__main__":
    e2e.main()
