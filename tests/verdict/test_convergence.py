"""Orders of convergence on the three classic systems, over 1 s, where they are asymptotic."""

import math

import e2e

SYSTEMS = ("simple", "damped", "driven")

# Each method's order, how closely it must show, and two counts of steps between the unstable range
# and round-off. The highest orders reach round-off in a few steps, before their slopes settle.
HAND_WRITTEN = {
    "euler": (1, 0.03, 2048, 4096),
    "euler-cromer": (1, 0.03, 2048, 4096),
    "rk4": (4, 0.03, 512, 1024),
}
GSL = {
    "gsl-rk2": (3, 0.05, 256, 512),  # third order, with a second-order error estimate
    "gsl-rk4": (4, 0.05, 256, 512),
    "gsl-rkf45": (5, 0.05, 64, 128),
    "gsl-rkck": (5, 0.05, 64, 128),
    "gsl-rk8pd": (8, 0.5, 6, 20),
    "gsl-rk1imp": (1, 0.05, 1024, 2048),
    "gsl-rk2imp": (2, 0.05, 128, 256),
    "gsl-rk4imp": (4, 0.05, 64, 128),
    "gsl-bsimp": (13, 0.5, 1, 2),
}
# `driven` swings nearly three times as fast.
STEPS_ON_DRIVEN = {"gsl-rk8pd": (16, 48), "gsl-bsimp": (2, 4)}
ADAPTIVE_ONLY = ("gsl-msadams", "gsl-msbdf")


class Convergence(e2e.TestCase):
    def errors(self, system, duration, settings):
        """The errors of each method, given the line that lists its steps or tolerances."""
        text = f"[experiment]\nsystem = {system}\nduration = {duration}\n"
        for method, setting in settings.items():
            text += f"[sweep {method}]\nmethods = {method}\n{setting}\n"
        errors = {method: [] for method in settings}
        for row in e2e.summary(self.run_experiment(text)):
            self.assertEqual(row["status"], "ok", row)
            errors[row["method"]].append(float(row["error"]))
        return errors

    def check_orders(self, table):
        for system in SYSTEMS:
            steps = {method: row[2:] for method, row in table.items()}
            if system == "driven":
                steps = {method: STEPS_ON_DRIVEN.get(method, n) for method, n in steps.items()}
            settings = {method: f"dt = 1/{few}, 1/{many}" for method, (few, many) in steps.items()}
            for method, (coarse, fine) in self.errors(system, 1, settings).items():
                order, tolerance = table[method][:2]
                observed = math.log(coarse / fine, steps[method][1] / steps[method][0])
                print(f"{system:7} {method:13} order {observed:5.2f}")
                with self.subTest(system=system, method=method):
                    self.assertAlmostEqual(observed, order, delta=tolerance)

    def test_hand_written_methods_have_orders_1_1_and_4(self):
        self.check_orders(HAND_WRITTEN)

    def test_gsl_steppers_have_their_orders_at_fixed_steps(self):
        self.check_orders(GSL)

    def test_every_gsl_steppers_error_falls_with_its_tolerance(self):
        # Over 1 s, bsimp is near round-off at any tolerance; over 10 s its control has work to do.
        settings = {method: "tolerance = 1e-6, 1e-9" for method in (*GSL, *ADAPTIVE_ONLY)}
        settings["gsl-rk1imp"] = "tolerance = 1e-4, 1e-7"
        for system in SYSTEMS:
            for method, (loose, tight) in self.errors(system, 10, settings).items():
                with self.subTest(system=system, method=method):
                    self.assertLess(tight, loose / 10)


if __name__ == "__main__":
    e2e.main()
