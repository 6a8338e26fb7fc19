"""Built-in and typed systems, run by the program and held against independent answers."""

import json
import math
import re

import e2e


def lines(template, items):
    return "".join(template.format(*item) + "\n" for item in items)


class KnownAnswers(e2e.TestCase):
    def test_the_seven_systems_reach_their_true_states(self):
        truth = {}
        for row in e2e.rows(e2e.SOURCE / "tests/data/states.csv"):
            if row["t"] == "10":
                truth.setdefault(row["system"], {})[row["quantity"]] = float(row["value"])
        self.assertEqual(len(truth), 7)
        for system, expected in truth.items():
            with self.subTest(system):
                (row,) = e2e.summary(self.run_experiment(f"""
                    [experiment]
                    system = {system}
                    duration = 10
                    [sweep]
                    methods = dop853
                    tolerance = 1e-15
                    precision = long-double
                    events = locate
                    """, name=system))
                for quantity, value in expected.items():
                    column = "energy_final" if quantity == "energy" else f"final_{quantity}"
                    self.assertAlmostEqual(float(row[column]), value, delta=1e-9, msg=quantity)

    def test_published_problems_reach_their_published_answers(self):
        problems = json.loads((e2e.SOURCE / "tests/data/published.json").read_text())
        self.assertEqual(len(problems), 4)
        for problem in problems:
            with self.subTest(problem["name"]):
                method = "gsl-bsimp" if problem["kind"] == "stiff" else "gsl-rk8pd"
                (row,) = e2e.summary(self.run_experiment(
                    f"[experiment]\nduration = {problem['t_end']}\n"
                    + "[equations]\n" + lines("{}' = {}", problem["equations"].items())
                    + "[parameters]\n" + lines("{} = {}", problem["parameters"].items())
                    + "[initial]\n" + lines("{} = {}", problem["initial"].items())
                    + f"[sweep]\nmethods = {method}\ntolerance = 1e-13\n", name=problem["name"]))
                for state, value in problem["reference"].items():
                    self.assertAlmostEqual(float(row[f"final_{state}"]), float(value), delta=1e-8)

    def test_two_hundred_states(self):
        """A string of beads, in its lowest mode."""
        count = 100
        beads = range(1, count + 1)
        names = ["0", *(f"q{i}" for i in beads), "0"]
        (row,) = e2e.summary(self.run_experiment(
            "[experiment]\nduration = 2\n[sweep]\nmethods = rk4\ndt = 0.01\n[lagrangian]\n"
            + "coordinates = " + ", ".join(names[1:-1])
            + "\nkinetic = " + " + ".join(f"q{i}'^2/2" for i in beads)
            + "\npotential = " + " + ".join(f"50*({b} - {a})^2" for a, b in zip(names, names[1:]))
            + "\n[initial]\n"
            + "".join(f"q{i} = sin({i}*pi/{count + 1})\nq{i}' = 0\n" for i in beads)))
        phase = 2 * 20 * math.sin(math.pi / (2 * (count + 1)))
        for i in beads:
            expected = math.sin(i * math.pi / (count + 1)) * math.cos(phase)
            self.assertAlmostEqual(float(row[f"final_q{i}"]), expected, delta=1e-10)

    def test_any_identifier_can_be_a_symbol(self):
        (row,) = e2e.summary(self.run_experiment("""
            [experiment]
            duration = 1
            [equations]
            θ' = double
            double' = −gamma × y0² × θ
            d' = int*NULL
            [parameters]
            gamma = 4
            y0 = 1.5
            int = 2
            NULL = 3
            [initial]
            θ = 1
            double = 0
            d = 0
            [sweep]
            methods = rk4
            dt = 0.001
            """))
        self.assertAlmostEqual(float(row["final_θ"]), math.cos(3), delta=1e-11)
        self.assertAlmostEqual(float(row["final_d"]), 6, delta=1e-11)


class KinksAndSingularities(e2e.TestCase):
    def test_locating_events_restores_rk4_s_order_on_the_slack_spring(self):
        self.pendulab("run", "slack-spring", "--no-timing", "--no-plots")
        folder = self.folder / "results/slack-spring"
        orders = {row["events"]: row["observed_order"] for row in e2e.rows(folder / "orders.csv")
                  if row["method"] == "rk4"}
        self.assertAlmostEqual(float(orders["locate"]), 4, delta=0.15)
        self.assertLess(float(orders["ignore"] or 0), 3.5)
        finest = {row["events"]: row for row in e2e.summary(folder) if row["dt"] == "0.002"}
        self.assertGreater(float(finest["ignore"]["error"]), 1000 * float(finest["locate"]["error"]))
        self.assertIn("steps across", finest["ignore"]["note"])

    def test_a_spring_that_bounces_straight_through_its_pivot_goes_on(self):
        """It hangs straight down, with x = g/k + A cos(t sqrt(k)), whatever the sign of l + x."""
        folder = self.run_experiment("""
            [experiment]
            system = spring
            duration = 20
            [initial]
            x = 200
            theta = 0
            [sweep]
            methods = rk4, verlet, gsl-rkf45
            dt = 0.001
            """)
        sag = 9.81 / 0.5
        stretch = sag + (200 - sag) * math.cos(20 * math.sqrt(0.5))
        for row in e2e.summary(folder):
            self.assertEqual(row["status"], "ok", row["method"])
            self.assertAlmostEqual(float(row["final_x"]), stretch, delta=1e-4)

    def test_a_method_that_needs_velocities_says_so(self):
        (row,) = e2e.summary(self.run_experiment(
            "[experiment]\nduration = 1\n[equations]\ny' = -y\n[initial]\ny = 1\n"
            "[sweep]\nmethods = euler-cromer\ndt = 0.1\n"))
        self.assertEqual(row["status"], "unsupported")
        self.assertIn("velocit", row["note"])


class Show(e2e.TestCase):
    def show(self, *arguments):
        return self.pendulab("show", *arguments).stdout

    def test_the_spring_s_equations_come_out_as_in_a_textbook(self):
        text = self.show("spring")
        self.assertIn("x'' = g*cos(theta) + (l + x)*omega^2 - k*x/m\n", text)
        self.assertIn("theta'' = -(2*v*omega + g*sin(theta))/(l + x)\n", text)
        self.assertIn("theta = pi/4 = 0.7853981634 rad\n", text)
        self.assertIn("forces depend on velocity", text)

    def test_a_coupled_system_is_shown_by_its_mass_matrix(self):
        self.assertIn("M[1,2] = l1*l2*m2*cos(theta1 - theta2)\n", self.show("double"))

    def test_structure_follows_the_expressions_and_the_parameters(self):
        self.assertIn("independent of velocity", self.show("kapitza"))
        self.assertIn("0 = x\n", self.show("slack-spring"))
        self.assertIn("energy is not conserved", self.show("damped"))
        self.assertIn("energy is conserved", self.show("damped", "--set", "parameters.b=0"))

    def test_latex_names_greek_letters_and_escapes_the_rest(self):
        self.write("own.ini", """
            [equations]
            theta1'' = -k_max*sin(theta1)/2
            [parameters]
            k_max = 2
            [initial]
            theta1 = 1
            theta1' = 0
            [units]
            k_max = 100% & more
            """)
        text = self.show("own.ini", "--latex")
        self.assertIn(r"\ddot{\theta}_{1} &= ", text)
        self.assertIn(r"k_{\textit{max}} \, \sin(\theta_{1})}{2}", text)
        self.assertIn(r"100\% \& more", text)
        self.assertEqual(re.findall(r"\\begin\{(.*?)\}", text), re.findall(r"\\end\{(.*?)\}", text))

    def test_a_syntax_error_shows_its_line_and_exits_2(self):
        self.write("own.ini", "[equations]\nx' = 2x\n[initial]\nx = 1\n")
        message = self.pendulab("show", "own.ini", status=2).stderr
        self.assertIn("own.ini:2: ", message)
        self.assertIn("    x' = 2x\n          ^\n", message)


if __name__ == "__main__":
    e2e.main()
