"""What the shipped experiments conclude, and that every claim of theirs is in the records."""

import json
import os
import re
import shutil

import claims
import e2e


class Shipped(e2e.TestCase):
    @classmethod
    def setUpClass(cls):
        """Figures' scripts are written before any is drawn, so a gnuplot that fails saves time."""
        cls.shared = cls.class_folder()
        stand_in = cls.shared / "gnuplot"
        stand_in.write_text("#!/bin/sh\nexit 1\n", encoding="utf-8")
        stand_in.chmod(0o755)
        path = {"PATH": f"{cls.shared}:{os.environ['PATH']}"}
        cls.shown = {}
        for file in sorted((e2e.SOURCE / "experiments").glob("*.ini")):
            timing = () if file.stem == "simple" else ("--no-timing",)
            done = e2e.pendulab("run", file.stem, *timing, cwd=cls.shared, status=1, env=path)
            cls.shown[file.stem] = done.stdout

    def results(self, name):
        return self.shared / "results" / name

    def told(self, name):
        return " ".join(self.shown[name].split())

    def test_every_claim_holds_and_every_figure_exists(self):
        self.assertGreater(len(self.shown), 15)
        figures = set()
        for name in self.shown:
            with self.subTest(name):
                self.assertTrue((self.results(name) / "plots").is_dir())
                figures |= {finding["figure"] for finding in claims.check(self.results(name))}
        wanted = {"order", "path-error", "energy-error", "energy-ripple", "runge_lenz_y-error", "events"}
        self.assertLessEqual(wanted | {"error-vs-time", "error-vs-evaluations"}, figures)

    def test_the_check_notices_a_wrong_number_run_kind_or_figure(self):
        copy = shutil.copytree(self.results("kepler"), self.folder / "copy")
        stored = json.loads((copy / "findings.json").read_text(encoding="utf-8"))
        for finding in stored["findings"]:
            changes = [{"kind": "novel"}, {"figure": "none"}, {"sentence": finding["sentence"] + " 777"}]
            changes += [{"numbers": {**finding["numbers"], k: 1.1 * v}} for k, v in finding["numbers"].items()]
            changes.append({"runs": ["adaptive_gsl-rk8pd_tol1e-09", *finding["runs"][1:]]})
            for change in changes[:-1] if finding["kind"] in ("reference", "cheapest") else changes:
                changed = {**stored, "findings": [{**f, **change} if f is finding else f for f in stored["findings"]]}
                (copy / "findings.json").write_text(json.dumps(changed), encoding="utf-8")
                with self.assertRaises((AssertionError, KeyError, ValueError), msg=(finding["kind"], change)):
                    claims.check(copy)

    def test_tables_fit_a_wide_terminal(self):
        for name in "simple", "damped", "driven", "double", "kepler", "long-run":
            self.assertLessEqual(max(map(len, self.shown[name].splitlines())), 120, name)

    def test_verlet_keeps_angular_momentum_and_precesses(self):
        self.assertRegex(self.told("kepler"), r"verlet at dt = [\d.]+ keeps angular_momentum to round-off")
        self.assertRegex(self.told("kepler"), r"runge_lenz_y of verlet at dt = [\d.]+ is drifting")
        self.assertRegex(self.shown["kepler"], r"(?m)^verlet +dt 0.001 +\S+ round-off .* drifting$")

    def test_euler_cromer_is_not_symplectic_for_a_double_pendulum(self):
        self.assertRegex(self.told("double"), r"euler-cromer is not symplectic here[^!]*pumps in")
        self.assertIn("every run strays sooner or later", self.told("double"))
        self.assertFalse(re.search("not symplectic|chao", self.told("simple") + self.told("kepler")))

    def test_three_eulers_gain_lose_and_keep_energy(self):
        rows = e2e.summary(self.results("three-eulers"))
        self.assertEqual([row["energy_trend"] for row in rows], ["drifting", "drifting", "bounded"])
        gain, loss, kept = (float(r["energy_final"]) - float(r["energy_initial"]) for r in rows)
        self.assertGreater(min(gain, -loss), 50 * abs(kept))
        self.assertRegex(self.told("three-eulers"), r"euler [^!]* it rises[^!]*backward-euler \(downwards\)")
        for figure in "energy-by-method", "phase-portrait":
            script = (self.results("three-eulers") / f"plots/{figure}.gp").read_text(encoding="utf-8")
            for row in rows:
                self.assertRegex(script, rf"""['"]{row["method"]}\b""")

    def test_cart_pole_balances_and_keeps_order_4_only_on_its_samples(self):
        folder = self.results("cart-pole")
        orders = [float(fit["observed_order"]) for fit in e2e.rows(folder / "orders.csv")]
        self.assertEqual([round(order) for order in orders], [1, 4, 4])
        for row in e2e.summary(folder):
            self.assertEqual(row["control_count"], "501")
            self.assertLess(abs(float(row["final_theta"])), 0.01)

    def test_round_off_study_has_a_v_for_each_precision(self):
        folder = self.results("round-off")
        tips = {}
        for fit in e2e.rows(folder / "orders.csv"):
            if fit["summation"] == "plain":
                tips[fit["precision"]] = float(fit["round_off_dt"])
        self.assertTrue(tips["float"] > 10 * tips["double"] > 20 * tips["long-double"], tips)
        self.assertIn("quad", tips)
        finest = {
            (row["precision"], row["summation"]): float(row["error"])
            for row in e2e.summary(folder)
            if float(row["dt"]) < 4e-6
        }
        for precision in "float", "double", "long-double":
            self.assertLess(10 * finest[precision, "compensated"], finest[precision, "plain"])

    def test_convergence_study_shows_every_stated_order(self):
        fits = e2e.rows(self.results("convergence") / "orders.csv")
        self.assertEqual(len(fits), 5)
        for fit in fits:
            self.assertAlmostEqual(
                float(fit["observed_order"]), float(fit["stated_order"]), delta=0.15, msg=fit
            )

    def test_long_run_study_separates_bounded_from_drifting(self):
        folder = self.results("long-run")
        for row in e2e.summary(folder):
            drifts = row["method"] in ("rk4", "dop853")
            self.assertEqual(row["energy_trend"], "drifting" if drifts else "bounded", row["run"])
            if row["method"] == "gauss4":
                self.assertIn("energy-misleads", row["warnings"].split())


if __name__ == "__main__":
    e2e.main()
