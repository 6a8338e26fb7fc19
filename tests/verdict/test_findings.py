"""What studies conclude: orders, warnings and findings, from real runs."""

import json

import claims
import e2e


def findings(folder):
    """The sentences of each code."""
    stored = json.loads((folder / "findings.json").read_text(encoding="utf-8"))
    sentences = {}
    for finding in stored["findings"] if isinstance(stored, dict) else stored:
        sentences[finding["code"]] = sentences.get(finding["code"], "") + finding["sentence"]
    return sentences


def orders(folder):
    return e2e.rows(folder / "orders.csv")


def warned(folder, code):
    """The method and dt of each run with this warning."""
    rows = e2e.summary(folder)
    return [(row["method"], float(row["dt"] or 0)) for row in rows if code in row["warnings"].split()]


def experiment(system, duration, methods, dt, extra=""):
    return (
        f"[experiment]\nsystem = {system}\nduration = {duration}\ntime_limit = 600\n"
        f"[sweep s]\nmethods = {methods}\ndt = {dt}\n{extra}\n"
    )


class Verdicts(e2e.TestCase):
    def run_experiment(self, *arguments, **options):
        folder = super().run_experiment(*arguments, **options)
        claims.check(folder)
        return folder

    def test_euler_cromer_is_bounded_while_rk4_and_euler_drift(self):
        folder = self.run_experiment(
            experiment("simple", 80, "euler, euler-cromer, rk4", "0.01, 0.005")
        )
        trends = {r["method"]: r["energy_trend"] for r in e2e.summary(folder) if r["dt"] == "0.01"}
        self.assertEqual(
            trends, {"euler": "drifting", "euler-cromer": "bounded", "rk4": "drifting"}
        )
        told = findings(folder)
        self.assertRegex(told["energy-bounded"], "euler-cromer at dt = 0.01.*in proportion to dt")
        self.assertRegex(told["energy-drifting"], r"rk4 at dt = 0.01.*falls.*dt\^5.*euler")

    def test_the_smoothest_damped_run_is_exposed(self):
        self.write("d.ini", experiment("damped", 80, "euler-cromer, rk4", "0.01, 0.005, 0.001"))
        shown = " ".join(self.pendulab("run", "d.ini", "--no-timing", "--no-plots").stdout.split())
        self.assertIn(
            "euler-cromer at dt = 0.005 is smoother than the truth, "
            "and less accurate than at dt = 0.001",
            shown,
        )
        folder = self.folder / "results/d"
        self.assertEqual(warned(folder, "smoother-than-truth"), [("euler-cromer", 0.005)])

    def test_the_cancelling_step_follows_the_damping(self):
        """For small swings the ripples cancel at dt = b l / (m g)."""
        small = "[parameters]\nb = 0.1\n[initial]\ntheta = 0.1"
        folder = self.run_experiment(
            experiment("damped", 80, "euler-cromer", "0.02, 0.008, 0.001", small)
        )
        near = findings(folder)["ripple-cancels"].split("near dt = ")[1].split(". ")[0]
        self.assertAlmostEqual(float(near) / (0.1 * 1.05 / (1.25 * 9.81)), 1, delta=0.05)

    def test_the_tiny_error_of_a_motion_that_died_away_is_not_round_off(self):
        """The state ends near 1e-20, and rounding is relative to that."""
        steps = "0.1, 0.05, 0.02, 0.01, 0.005"
        folder = self.run_experiment(experiment("damped", 40, "euler-cromer", steps, "b = 3"))
        self.assertEqual(warned(folder, "round-off"), [])
        self.assertEqual(orders(folder)[0]["round_off_dt"], "")

    def test_round_off_wins_from_the_largest_step_where_the_method_is_exact(self):
        fall = "[experiment]\nduration = 10\n[equations]\ny'' = -9.81\n[initial]\ny = 0\ny' = 49\n"
        folder = self.run_experiment(fall + "[sweep]\nmethods = rk4\ndt = 0.1, 1e-3, 1e-4, 1e-5")
        self.assertEqual(float(orders(folder)[0]["round_off_dt"]), 0.1)

    def test_a_sweep_from_no_friction_is_not_said_to_lose_energy_throughout(self):
        for drags, opening in ("0.05", "This system does not"), ("0, 0.05", "Where its parameters"):
            folder = self.run_experiment(experiment("damped", 2, "rk4", "0.01", f"b = {drags}"))
            self.assertRegex(findings(folder)["energy-error"], f"^{opening}")

    def test_a_run_that_stays_balanced_upside_down_is_trusted(self):
        """Rounding pi moves it by under 1e-12 in 2 s, and the true motion has no range at all."""
        folder = self.run_experiment(experiment("simple", 2, "rk4", "0.01", "theta = 180 deg"))
        self.assertEqual(float(e2e.summary(folder)[0]["trusted_until"]), 2)

    def test_rk4_shows_order_4_between_unstable_steps_and_round_off(self):
        decades = "1, 0.1, 0.01, 1e-3, 1e-4, 1e-5, 1e-6"
        for system, steps in ("simple", decades), ("driven", "geomspace(1, 1e-6, 25)"):
            with self.subTest(system):
                folder = self.run_experiment(experiment(system, 1, "rk4", steps), name=system)
                (fit,) = orders(folder)
                self.assertAlmostEqual(float(fit["observed_order"]), 4, delta=0.15)
                self.assertLess(float(fit["dt_max"]), 0.3)
                self.assertGreater(float(fit["dt_min"]), 3e-5)
                past = [dt for _, dt in warned(folder, "round-off")]
                self.assertIn(1e-6, past)
                self.assertLess(max(past), float(fit["dt_min"]))

    def test_a_long_run_is_not_asymptotic(self):
        for system, steps in (
            ("simple", "0.04, 0.02, 0.01, 0.005, 0.0025"),
            ("driven", "geomspace(0.2, 2e-4, 20)"),
        ):
            (fit,) = orders(self.run_experiment(experiment(system, 80, "rk4", steps)))
            self.assertEqual((fit["observed_order"], fit["verdict"]), ("", "not asymptotic"))

    def test_a_wrong_stepper_falls_short_of_its_order(self):
        text = experiment("driven", 1, "wrong-rk4, rk4", "geomspace(1e-2, 1e-4, 7)")
        folder = self.run_experiment(
            text, "--stepper", e2e.SOURCE / "experiments/steppers/wrong-rk4.c"
        )
        self.assertEqual({m for m, _ in warned(folder, "below-stated-order")}, {"wrong-rk4"})
        self.assertIn("where 4 is stated", findings(folder)["below-stated-order"])

    def test_ignoring_events_has_its_cost_told(self):
        text = experiment("slack-spring", 80, "rk4", "0.02", "events = ignore, locate")
        folder = self.run_experiment(text)
        self.assertEqual(len(warned(folder, "events-ignored")), 1)
        self.assertIn("every crossing (11 in all)", findings(folder)["events-ignored"])

    def test_without_a_reference_the_energy_figures_still_stand(self):
        text = experiment("double", 1e5, "rk4", "0.05").replace("600", "5")
        folder = self.run_experiment(text)
        (row,) = e2e.summary(folder)
        self.assertEqual(row["error"], "")
        self.assertLess(float(row["trusted_until"]), float(row["reference_reach"]))
        self.assertIn("no-reference", row["warnings"].split())
        self.assertGreater(float(row["energy_error"]), 0)
        self.assertIn("no-reference", findings(folder))

    def test_chaos_hides_behind_a_good_energy_and_makes_recommend_decline(self):
        folder = self.run_experiment(experiment("double", 60, "rk4", "1e-3"))
        self.assertEqual(warned(folder, "energy-misleads"), [("rk4", 1e-3)])
        question = "recommend", "study.ini", "--error", "1e-10", "--methods", "gauss16,dop853"
        declined = self.pendulab(*question, status=1).stderr
        self.assertRegex(declined, "in double precision.*chaos")
        shorter = declined.split("A duration of about ")[1].split()[0]
        self.pendulab(*question, "--set", f"experiment.duration={shorter}")


if __name__ == "__main__":
    e2e.main()
