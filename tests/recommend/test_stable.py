"""pendulab recommend --stable, against the methods' stability functions."""

import math

import e2e
from advice import AdviceTest


def system(duration, equation, start="x = 1\nx_dot = 0"):
    return f"[experiment]\nduration = {duration}\n[equations]\n{equation}\n[initial]\n{start}\n"


class Stable(AdviceTest):
    def limits(self, text, methods, *options):
        self.write("s.ini", text)
        self.last = self.answer("s.ini", "--stable", "--methods", methods, *options)
        return {row["method"]: row for row in self.last["ranking"]}

    def assert_just_below(self, row, limit):
        self.assertTrue(0.99 * limit < row["dt"] < limit, (row, limit))
        self.assertEqual(row["limited_by"], "linear-theory")

    def test_an_oscillator_whatever_its_units_and_duration(self):
        for omega, radians in (1, 0.5), (1, 2000), (3e6, 40), (2e-5, 40):
            text = system(radians / omega, "x'' = -w^2*x") + f"[parameters]\nw = {omega}\n"
            rows = self.limits(text, "euler,heun,verlet,rk4,trapezoid")
            self.assertEqual(list(rows), ["trapezoid", "rk4", "verlet"])
            self.assert_just_below(rows["verlet"], 2 / omega)
            self.assert_just_below(rows["rk4"], math.sqrt(8) / omega)
            self.assertEqual((rows["trapezoid"]["dt"], rows["trapezoid"]["limited_by"]), (None, "nothing"))
            self.assertEqual(self.last["left_out"], {"euler": "never-stable", "heun": "never-stable"})
            self.assertIs(self.last["linear"], True)

    def test_a_decay(self):
        """RK4's limit is the real root of z^3 - 4 z^2 + 12 z - 24."""
        rows = self.limits(system(1, "y' = -50*y", "y = 1"), "euler,rk4,backward-euler,gauss2")
        self.assert_just_below(rows["euler"], 2 / 50)
        self.assert_just_below(rows["rk4"], 2.785293 / 50)
        self.assertIsNone(rows["backward-euler"]["dt"])
        # The method is A-stable, but its fixed-point iteration converges only for 50 dt/2 < 1.
        self.assertEqual(rows["gauss2"]["limited_by"], "failed-steps")
        self.assertLess(rows["gauss2"]["dt"], 2 / 50)

    def test_damping_gives_euler_a_limit_and_lowers_that_of_euler_cromer(self):
        """For x'' = -x - c x', they need dt < c (if c < 2) and dt^2 + 2 c dt < 4."""
        for c in 0.01, 3:
            text = system(10, "x'' = -x - c*x'") + f"[parameters]\nc = {c}\n"
            rows = self.limits(text, "euler,euler-cromer")
            self.assert_just_below(rows["euler-cromer"], math.sqrt(c * c + 4) - c)
            self.assert_just_below(rows["euler"], c if c < 2 else 4 / (c + math.sqrt(c * c - 4)))

    def test_damping_that_couples_the_modes(self):
        """Euler-Cromer needs 4 - 2 dt C - dt^2 K to be positive definite."""
        equations = "x'' = -2*x + y - 3*x' + 5*cos(t)\ny'' = -9*y + x"
        row = self.limits(system(1, equations, "x = 1\nx_dot = 0\ny = 0\ny_dot = 0"), "euler-cromer")

        def determinant(h):
            return (4 - 6 * h - 2 * h * h) * (4 - 9 * h * h) - h**4

        dt = row["euler-cromer"]["dt"]
        self.assertTrue(dt < 0.6 and determinant(dt) > 0 > determinant(1.01 * dt), dt)

    def test_a_stepper_with_memory_is_judged_by_runs(self):
        """Adams-Bashforth 2 needs dt < 1 here, though its first step, Euler's, allows 2."""
        self.write("ab2.c", """
            #include "pendulab_stepper.h"
            static real last[DIM];
            void step(real t, real h, real y[DIM]) {
                real slope[DIM];
                rhs(t, y, slope);
                for (int i = 0; i < DIM; i++) {
                    y[i] += h * (t == 0 ? slope[i] : (3 * slope[i] - last[i]) / 2);
                    last[i] = slope[i];
                }
            }
            """)
        row = self.limits(system(300, "y' = -y", "y = 1"), "ab2", "--stepper", "ab2.c")["ab2"]
        self.assertTrue(0.88 < row["dt"] < 1.02, row)
        self.assertNotEqual(row["limited_by"], "linear-theory")

    def test_without_a_stable_step_there_is_no_answer(self):
        self.write("s.ini", system(10, "x'' = -x"))
        answer = self.answer("s.ini", "--stable", "--methods", "euler", status=1)
        self.assertIn("no stable range", answer["reason"])
        self.write("s.ini", system(2, "y' = y^2", "y = 1"))
        answer = self.answer("s.ini", "--stable", "--methods", "euler", status=1)
        self.assertIn("no true solution", answer["reason"])

    def test_the_stiffest_of_all_starts_sets_the_limit(self):
        text = system(10, "x'' = -w^2*x") + "[parameters]\nw = 1\n"
        text += "[sweep s]\nmethods = rk4\ndt = 0.1\nw = 2, 7, 3\n"
        self.assert_just_below(self.limits(text, "verlet", "--all-starts")["verlet"], 2 / 7)

    def test_a_brief_stiff_contact_sets_the_limit(self):
        text = system(10, "x'' = -x - 9999*max(0, x - 0.5)", "x = -1\nx_dot = 0")
        self.assert_just_below(self.limits(text, "rk4")["rk4"], math.sqrt(8) / 100)
        self.assertIs(self.last["linear"], False)

    def test_runs_lower_the_limit_of_a_wide_swing(self):
        text = system(200, "x'' = -sin(x)", "x = 2\nx_dot = 0")
        row = self.limits(text, "euler,verlet")["verlet"]
        self.assertEqual(self.last["left_out"], {"euler": "never-stable"})
        self.assertNotEqual(row["limited_by"], "linear-theory")
        held, whirling = self.take(text, row, dt=f"{row['dt']}, 1.99")
        self.assertLess(abs(float(held["final_x"])), math.pi)
        self.assertGreater(abs(float(whirling["final_x"])), 10)
        self.assertIn("for this motion only", self.shown("s.ini", "--stable", "--methods", "verlet"))


if __name__ == "__main__":
    e2e.main()
