"""The note of a run that broke down names what happened, and claims no cause that was not shown."""

import math

import e2e

METHODS_FAULT = "the true motion goes on there, so the fault is the method's"
UNSHOWN = ("singular", "stiff", "chatter", "looser")


class Notes(e2e.TestCase):
    def runs(self, equations, initial, duration, sweep, settings=""):
        text = (
            f"[experiment]\nduration = {duration}\n{settings}\n[equations]\n{equations}\n"
            f"[initial]\n{initial}\n[sweep main]\n{sweep}\n"
        )
        return e2e.summary(self.run_experiment(text))

    def check(self, row, lead, *present, absent=UNSHOWN):
        self.assertTrue(row["note"].startswith(lead), row["note"])
        for words in present:
            self.assertIn(words, row["note"])
        for words in absent:
            self.assertNotIn(words, row["note"])

    def test_a_population_that_turns_negative_needs_a_tighter_tolerance(self):
        loose, tight = self.runs(
            "prey' = prey*(5 - predators)/50\npredators' = predators*(prey - 20)/50",
            "prey = 100\npredators = 50",
            140,
            "methods = gsl-msbdf\ntolerance = 1e-4, 1e-12",
        )
        self.check(loose, "predators turned negative", METHODS_FAULT, "tighten tolerance")
        self.assertEqual((tight["status"], tight["note"]), ("ok", ""))

    def test_an_emptying_tank_needs_a_max_and_not_a_smaller_step(self):
        sweep = "methods = rk4, gsl-rkf45\ndt = 0.003\ntolerance = 1e-6"
        for row in self.runs("depth' = -sqrt(depth)", "depth = 1", 3, sweep):
            self.check(row, "depth ", "under a root", "max(..., 0)", absent=(*UNSHOWN, "fault"))
            self.assertAlmostEqual(float(row["t_reached"]), 2, delta=0.02)
        for row in self.runs("depth' = -sqrt(max(depth, 0))", "depth = 1", 3, sweep):
            self.assertEqual(row["status"], "ok")
            self.check(row, "")

    def test_the_state_that_ran_away_is_found_on_its_own_scale(self):
        # A step multiplies b by -9, and the run ends while b is still far smaller than a.
        system = "a' = -a\nb' = -1000*b\nc' = acos(b)", "a = 1e12\nb = 1e-9\nc = 0"
        (row,) = self.runs(*system, 10, "methods = euler\ndt = 0.01")
        self.check(row, f"b ran away to {1e-9 * 9**10:.3g}", METHODS_FAULT, "smaller dt")

    def test_without_a_reference_only_the_runs_own_evidence_is_given(self):
        system = "a' = -a\ny' = y^2", "a = 1e200\ny = 1"
        sweep = "methods = euler, dopri5\ndt = 0.01\ntolerance = 1e-6"
        for row in self.runs(*system, 2, sweep, "reference = none"):
            self.check(row, "y ran away", absent=(*UNSHOWN, "true motion", "try"))

    def test_a_true_singularity_is_not_blamed_on_the_method(self):
        for row in self.runs(
            "y' = y^2", "y = 1", 2, "methods = euler, dopri5\ndt = 0.01\ntolerance = 1e-6"
        ):
            self.check(
                row, "the true motion is singular at t = 1,", "y ran away", absent=("fault", "try")
            )

    def test_a_run_that_finishes_past_a_true_singularity_says_so(self):
        # Euler's y stays finite for a few steps after t = 1.
        (row,) = self.runs("y' = y^2", "y = 1", 1.2, "methods = euler\ndt = 0.1")
        self.assertEqual(row["status"], "ok")
        self.check(row, "the true motion is singular at t = 1,", "not a solution", absent=())

    def test_a_collision_names_the_divisor(self):
        (row,) = self.runs("x'' = -x^-2", "x = 1\nx_dot = 0", 3, "methods = rk4\ndt = 0.01")
        moment = f"the true motion is singular at t = {math.pi / math.sqrt(8):.6g}"
        self.check(row, moment, "x reached 0, where the rate of x_dot is infinite", absent=["fault"])

    def test_a_pole_that_only_the_run_meets_is_the_methods_fault(self):
        (row,) = self.runs("x' = -5*x\ny' = 1/x", "x = 1\ny = 0", 1, "methods = euler\ndt = 0.25")
        self.check(row, "x reached 0", METHODS_FAULT, absent=["true motion is singular"])

    def test_the_function_that_became_undefined_is_named(self):
        for equations, initial, dt, lead in (
            ("x' = -5*x*log(x)", "x = 100", 0.1, "x left the domain of log"),
            ("x' = 5*(0.99 - x)\ny' = asin(x)", "x = 0\ny = 0", 0.5, "x left the domain of asin"),
            ("y' = sin(t - 1)/(t - 1)", "y = 0", 0.125, "the equations divide by t - 1"),
        ):
            (row,) = self.runs(equations, initial, 3, f"methods = rk4\ndt = {dt}")
            self.check(row, lead, METHODS_FAULT)

    def test_stiffness_is_claimed_only_where_it_is_measured(self):
        sweep, settings = "methods = dopri5\ntolerance = 1e-6", "reference = none"
        (decay,) = self.runs("y' = -1e12*(y - cos(t))", "y = 1", 10, sweep, settings)
        self.check(decay, "the system is stiff", absent=())
        (swing,) = self.runs("x'' = -1e24*x", "x = 1\nx_dot = 0", 10, sweep, settings)
        self.check(swing, "the steps became too small ever to finish")


if __name__ == "__main__":
    e2e.main()
