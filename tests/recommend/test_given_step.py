"""pendulab recommend --dt."""

import math

import e2e
from advice import AdviceTest

DECAY = "[experiment]\nduration = 50\n[equations]\ny' = -y\n[initial]\ny = 1\n"


class GivenStep(AdviceTest):
    def setUp(self):
        super().setUp()
        self.write("d.ini", DECAY)

    def test_methods_are_ranked_by_path_error(self):
        answer = self.answer("d.ini", "--dt", "1/8", "--methods", "euler,rk4,heun,gsl-msbdf")
        rows = [(row["method"], row["dt"], row["strays"]) for row in answer["ranking"]]
        self.assertEqual(rows, [("rk4", 0.125, False), ("heun", 0.125, False), ("euler", 0.125, True)])
        self.assertAlmostEqual(answer["ranking"][2]["path_error"], math.exp(-1) - 0.875**8, places=5)
        self.assertEqual(answer["left_out"], {"gsl-msbdf": "unsupported"})

    def test_a_target_keeps_those_that_meet_it(self):
        asked = "d.ini", "--dt", "125 ms", "--methods", "euler,heun", "--path-error"
        answer = self.answer(*asked, "0.01")
        self.assertEqual((answer["method"], answer["left_out"]), ("heun", {"euler": "misses-target"}))
        self.assertIn("The nearest is heun", self.answer(*asked, "1e-6", status=1)["reason"])

    def test_no_method_is_advised_at_a_step_that_is_too_long_for_all(self):
        shown = self.shown("d.ini", "--dt", "2.5", "--methods", "euler,rk4")
        self.assertRegex(shown, r"euler .* unstable")
        self.assertIn("No method follows the motion at this step", shown)


if __name__ == "__main__":
    e2e.main()
