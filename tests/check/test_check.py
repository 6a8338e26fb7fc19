"""`check` tells planted slips apart, and names methods."""

import math

import checking
import e2e
from simulators import (
    Model, driven, euler, euler_cromer, heun, lorenz, oscillator, pendulum, rk4,
    rk4_with_a_wrong_stage, rk4_with_stale_times, simulate, single, verlet,
)

STEPS = (0.04, 0.02, 0.01)
PENDULUM = pendulum()
SLIPS = {"degrees", "scaled-column", "shifted-times", "wrong-start"}


def halved(model, step, duration=10, steps=STEPS, **options):
    return [simulate(model, step, dt, duration, **options) for dt in steps]


def in_degrees(rows):
    return [[t, *map(math.degrees, state)] for t, *state in rows]


class Verdicts(checking.TestCase):
    def assertOtherSystem(self, answer, slip=None):
        self.assertEqual((answer["verdict"], answer["observed_order"]), ("other-system", None))
        self.assertEqual(SLIPS & set(answer["sentences"]), {slip} - {None})

    def test_sound_programs_converge_at_their_orders_and_are_named(self):
        cases = [
            (PENDULUM, rk4, "rk4", 4), (PENDULUM, verlet, "verlet", 2), (PENDULUM, heun, "heun", 2),
            (PENDULUM, euler, "euler", 1), (PENDULUM, euler_cromer, "euler-cromer", 1),
            (driven(), rk4, "rk4", 4),
        ]
        for model, step, name, order in cases:
            with self.subTest(name):
                answer = self.check(model, halved(model, step))
                self.assertConverges(answer, order)
                self.assertEqual(answer["matches"], [name] * 3)
                self.assertFalse(SLIPS & set(answer["sentences"]))

    def test_a_wrong_stage_converges_too_slowly(self):
        for model, step, order in (PENDULUM, rk4_with_a_wrong_stage, 2), (driven(), rk4_with_stale_times, 1):
            answer = self.check(model, halved(model, step), stem="my_rk4")
            self.assertConverges(answer, order)
            self.assertEqual(answer["matches"], [None] * 3)
            self.assertIn("too slow for rk4", answer["sentences"]["converges"])

    def test_wrong_equations_converge_to_another_motion(self):
        cases = [
            (PENDULUM, halved(pendulum(sign=1), rk4)), (PENDULUM, halved(pendulum(sign=1), euler)),
            (PENDULUM, halved(pendulum(g=9.8), rk4)), (driven(), halved(driven(sign=1), rk4)[:2]),
        ]
        for model, files in cases:
            answer = self.check(model, files)
            self.assertOtherSystem(answer)
            self.assertEqual(set(answer["matches"]), {None})

    def test_a_slip_beneath_a_falling_error_shows_in_the_extrapolation(self):
        answer = self.check(PENDULUM, halved(pendulum(g=9.8), heun, steps=(0.04, 0.02, 0.01)))
        self.assertOtherSystem(answer)
        self.assertIn("extrapolate", answer["sentences"]["other-system"])

    def test_chaos_hides_neither_the_method_nor_a_wrong_constant(self):
        steps = (0.01, 0.005, 0.0025)
        answer = self.check(lorenz(), halved(lorenz(), rk4, 40, steps))
        self.assertTrue(all(file["path_error"] > 0.5 for file in answer["files"]))
        self.assertConverges(answer, 4, delta=0.3)
        self.assertEqual(answer["matches"], ["rk4"] * 3)
        self.assertOtherSystem(self.check(lorenz(), halved(lorenz(beta=2.667), rk4, 40, steps)))

    def test_degrees_and_wrong_starts_are_suspected(self):
        sound = halved(PENDULUM, rk4)
        self.assertOtherSystem(self.check(PENDULUM, list(map(in_degrees, sound))), "degrees")
        self.assertOtherSystem(self.check(PENDULUM, halved(PENDULUM, rk4, start=[28.648, 0])), "degrees")
        flipped = [[[t, theta, -omega] for t, theta, omega in rows] for rows in sound]
        self.assertOtherSystem(self.check(PENDULUM, flipped), "scaled-column")
        wrong = halved(PENDULUM, rk4, start=[0.6, 0])
        self.assertOtherSystem(self.check(PENDULUM, [rows[1:] for rows in wrong]), "wrong-start")
        answer = self.check(PENDULUM, wrong)
        self.assertOtherSystem(answer, "wrong-start")
        self.assertEqual(answer["matches"], ["rk4"] * 3)

    def test_times_that_are_one_step_out_are_suspected(self):
        rows = simulate(PENDULUM, rk4, 0.01, 5)
        for shifted in [[t - 0.01, *y] for t, *y in rows[1:]], [[t + 0.01, *y] for t, *y in rows]:
            self.assertIn("shifted-times", self.check(PENDULUM, [shifted])["sentences"])

    def test_too_little_evidence_is_unclear(self):
        rows = simulate(PENDULUM, rk4, 0.02, 10)
        wrong = simulate(pendulum(sign=1), rk4, 0.02, 10)
        for files in [rows], [wrong], [wrong, wrong], [rows, simulate(PENDULUM, euler, 0.04, 10)]:
            answer = self.check(PENDULUM, files)
            self.assertEqual((answer["verdict"], answer["observed_order"]), ("unclear", None))

    def test_files_that_step_over_a_pulse_are_not_another_system(self):
        text = "[equations]\nx' = -x + 1000*exp(-((t - 3.013)/0.001)^2)\n[initial]\nx = 0.01\n"
        model = Model(text, ["x"], [0.01], lambda t, y: [-y[0] + 1000 * math.exp(-(((t - 3.013) / 0.001) ** 2))])
        self.assertEqual(self.check(model, halved(model, rk4_with_a_wrong_stage, steps=(0.2, 0.1)))["verdict"], "unclear")

    def test_a_wrong_restitution_is_found_at_the_bounce(self):
        text = (
            "[equations]\nx'' = -9.81 - 0.1*x'\n[initial]\nx = 1\nx' = 0\n"
            "[event bounce]\nwhen = x\ndirection = down\nset.x' = -0.8*x'\n"
        )
        model = Model(text, ["x", "v"], [1, 0], lambda t, y: [y[1], -9.81 - 0.1 * y[1]])

        def files(restitution):
            def step(f, t, y, h):
                x, v = euler(f, t, y, h)
                return [x, -restitution * v if x < 0 < y[0] else v]
            return halved(model, step, 2, (0.002, 0.001, 0.0005))

        answer = self.check(model, files(0.8))
        self.assertEqual((answer["verdict"], answer["matches"]), ("converges", ["euler"] * 3))
        answer = self.check(model, files(0.6))
        self.assertOtherSystem(answer)
        self.assertIn("but not those from t = 0.4", answer["sentences"]["method-unknown"])


class Methods(checking.TestCase):
    def test_a_name_that_the_rows_belie_is_pointed_out(self):
        answer = self.check(PENDULUM, [simulate(PENDULUM, euler_cromer, 0.01, 10)], stem="rk4", form="%g")
        self.assertIn("the method is euler-cromer, not rk4", answer["sentences"]["method"])

    def test_steps_between_the_rows_are_counted(self):
        counts = (3, 7, 14)
        answer = self.check(PENDULUM, [simulate(PENDULUM, rk4, 0.1 / k, 10, every=k) for k in counts])
        self.assertConverges(answer, 4)
        for file, k in zip(answer["files"], counts):
            self.assertEqual(file["matches"], "rk4")
            self.assertAlmostEqual(file["dt"], 0.1 / k, delta=1e-12)

    def test_steps_that_cannot_be_counted_give_no_order_until_they_are_given(self):
        files = [simulate(PENDULUM, rk4_with_a_wrong_stage, 0.1 / k, 10, every=k) for k in (5, 10, 20)]
        answer = self.check(PENDULUM, files)
        self.assertEqual((answer["verdict"], answer["observed_order"]), ("converges", None))
        self.assertConverges(self.check(PENDULUM, files, "--dt", "0.02,0.01,1/200"), 2)

    def test_floats_with_a_drifting_clock_are_recognised(self):
        files = halved(PENDULUM, euler_cromer, steps=(0.002, 0.001), rounded=single)
        self.assertGreater(abs(files[1][10000][0] - 10), 1e-4)
        for form in "%g", "%.9g", "%.17g":
            answer = self.check(PENDULUM, files, form=form)
            self.assertConverges(answer, 1)
            self.assertEqual([(f["matches"], f["dt"]) for f in answer["files"]], [("euler-cromer", 0.002), ("euler-cromer", 0.001)])
            self.assertEqual({row["precision"] for row in e2e.summary(answer["folder"])}, {"float"})

    def test_methods_that_coincide_are_not_told_apart(self):
        (file,) = self.check(oscillator(), [simulate(oscillator(), heun, 0.02, 5)])["files"]
        self.assertEqual((file["matches"], file["candidates"]), (None, ["midpoint", "heun"]))

    def test_errors_beneath_the_digits_are_no_error_drift_order_or_method(self):
        answer = self.check(PENDULUM, halved(PENDULUM, rk4, steps=(0.01, 0.005, 0.0025)), form="%.5f")
        self.assertEqual((answer["verdict"], answer["observed_order"]), ("converges", None))
        for file in answer["files"]:
            self.assertEqual(
                [file[key] for key in ("matches", "error_measured", "energy_trend", "warnings")],
                [None, False, "round-off", "below-file-digits"],
            )
        self.assertEqual(e2e.rows(answer["folder"] / "orders.csv")[0]["observed_order"], "")

    def test_uneven_steps_are_followed_one_by_one(self):
        steps = [lambda n, h=h: h * (1 + math.sin(n) / 2) for h in STEPS]
        answer = self.check(PENDULUM, halved(PENDULUM, verlet, steps=steps), form="%.8g")
        self.assertConverges(answer, 2)
        self.assertEqual(answer["matches"], ["verlet"] * 3)


if __name__ == "__main__":
    e2e.main()
