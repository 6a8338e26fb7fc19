"""`pendulab audit`, on methods whose properties are known from theory."""

import json
import re

import e2e

ROW = re.compile(
    r"^(?P<method>\S+) +(?:quad|double|long-double) +(?:\d+ +)?(?P<order>\d+\.\d\d|unclear) +"
    r"(?P<reversible>yes|no|unclear)(?: +\(\S+\))?(?: +(?P<symplectic>yes|no|unclear))?",
    re.MULTILINE,
)


class Audit(e2e.TestCase):
    def audit(self, *arguments):
        """The rows that were measured, by method; self.output has the whole text on one line."""
        text = self.pendulab("audit", *arguments).stdout
        self.output = " ".join(text.split())
        return {match["method"]: match for match in ROW.finditer(text)}

    def assertRow(self, row, order, reversible, symplectic):
        self.assertAlmostEqual(float(row["order"]), order, delta=0.15)
        self.assertEqual((row["reversible"], row["symplectic"]), (reversible, symplectic))

    def test_a_file_s_own_methods_and_steppers_are_told_apart(self):
        rows = self.audit("own-method", "--stepper", "wrong-rk4.c")
        self.assertEqual(set(rows), {"rk4", "bogacki-shampine", "ruth", "suzuki", "wrong-rk4"})
        self.assertRow(rows["rk4"], 4, "no", "no")
        self.assertRow(rows["ruth"], 3, "no", "yes")
        self.assertRow(rows["suzuki"], 4, "yes", "yes")
        self.assertRow(rows["wrong-rk4"], 2, "no", "no")
        self.assertEqual(self.output.count("below stated order"), 1)

    def test_symplecticity_is_judged_in_canonical_variables(self):
        rows = self.audit("double", "--methods", "Verlet, gsl-rk2imp,pefrl,taylor")
        self.assertRow(rows["verlet"], 2, "yes", "yes")
        self.assertRow(rows["gsl-rk2imp"], 2, "yes", "no")  # it steps in (q, v)
        self.assertRegex(self.output, "pefrl 4 unsupported the accelerations depend on velocity")
        self.assertRegex(self.output, "taylor unsupported it chooses its own steps")

    def test_friction_leaves_nothing_symplectic_to_measure(self):
        rows = self.audit("damped", "--methods", "verlet")
        self.assertRow(rows["verlet"], 2, "yes", None)
        self.assertIn("Symplecticity is not measured", self.output)

    def test_round_off_that_a_stiff_system_magnifies_is_no_defect(self):
        self.write("stiff.ini", """
            [equations]
            y'' = 1000*(1 - y^2)*y' - y
            [initial]
            y = 2
            y_dot = 0
        """)
        rows = self.audit("stiff.ini", "--methods", "gauss4,rk4")
        self.assertEqual(rows["gauss4"]["reversible"], "yes")
        self.assertEqual(rows["rk4"]["reversible"], "no")

    def test_a_switch_is_not_blamed_on_the_method(self):
        self.write("pulse.ini", """
            [equations]
            x'' = -sin(x) + heaviside(t) - heaviside(t - 0.3)
            [initial]
            x = 0
            x_dot = 0
        """)
        rows = self.audit("pulse.ini", "--methods", "rk4")
        self.assertAlmostEqual(float(rows["rk4"]["order"]), 4, delta=0.3)
        self.assertIn("for events = locate", self.output)

    def test_a_solve_that_takes_many_jacobians_still_gets_long_steps(self):
        self.write("toda.ini", """
            [hamiltonian]
            coordinates = x
            H = p_x^2/2 + exp(-2*x) + 2*exp(x)
            [initial]
            x = 0
            p_x = 1
        """)
        text = self.pendulab("audit", "toda.ini", "--methods", "trapezoid", "--json").stdout
        (defect,) = [row["symplectic"]["defect"] for row in json.loads(text)["methods"]]
        self.assertGreater(defect, 1e-6)

    def test_a_system_at_rest_proves_nothing(self):
        rows = self.audit("simple", "--methods", "rk4", "--set", "initial.theta=0")
        self.assertEqual((rows["rk4"]["order"], rows["rk4"]["reversible"]), ("unclear", "unclear"))
        self.assertEqual(rows["rk4"]["symplectic"], "unclear")

    def test_the_time_follows_the_system_s_own_scale(self):
        for length in ("1e-8", "1e6"):
            with self.subTest(length):
                rows = self.audit(
                    "simple", "--methods", "rk4,verlet", "--set", f"parameters.l={length}",
                    "--set", "experiment.duration=1e4",
                )
                self.assertRow(rows["rk4"], 4, "no", "no")
                self.assertRow(rows["verlet"], 2, "yes", "yes")

    def test_a_crashing_stepper_is_a_failed_row(self):
        self.write("fragile.c", """
            #include <signal.h>
            #include "pendulab_stepper.h"
            void step(real t, real h, real y[DIM]) { raise(SIGILL); }
        """)
        rows = self.audit("simple", "--stepper", "fragile.c", "--methods", "fragile,rk4")
        self.assertEqual(list(rows), ["rk4"])
        self.assertIn("fragile failed the stepper crashed", self.output)

    def test_an_unknown_method_gets_a_suggestion(self):
        done = self.pendulab("audit", "simple", "--methods", "verlett", status=2)
        self.assertIn("did you mean 'verlet'?", done.stderr)


if __name__ == "__main__":
    e2e.main()
