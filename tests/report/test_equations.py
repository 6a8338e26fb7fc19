"""The report's MathML means what was typed."""

import math
import random
import re

import e2e
import typeset

# As they are typed, and as typeset.read gives them.
NAMES = {"theta1": "θ_1", "omega_0": "ω_0", "x": "x", "rate": "rate", "Gamma": "Γ", "t": "t"}
NUMBERS = ["2", "3", "0.25", "1.5", "(1/3)", "(-2)", "(-2/7)", "3e-9", "2e7", "pi"]
FORMS = 4 * ["({} + {})", "({} - {})", "({}*{})", "({}/{})", "(-{})"] + [
    "({}^2)", "({}^3)", "({}^(-1))", "(abs({})^sin({}))", "(2^cos({}))", "sqrt(1 + {}^2)", "sin({})",
    "exp(tanh({}))", "log(2 + cos({}))", "log10(2 + sin({}))", "atan({})", "asinh({})", "abs({})",
    "sign({})", "heaviside({})", "min({}, {})", "max({}, {})", "hypot({}, {})", "atan2({}, x)",
    "floor(x + sin({}))", "ceil(x + sin({}))", "mod(x + sin({}), 2)", "({} < x)", "({} >= x)",
    "if(x > {}, {}, {})", "if(x <= {}, {}, {})", "if({} < x, {}, {})",
]
FUNCTIONS = {
    **vars(math), "π": math.pi, "ln": math.log, "log_10": math.log10, "arctan": math.atan,
    "arsinh": math.asinh, "mod": lambda a, b: a % b, "choose": lambda c, a, b: a if c else b,
    "sign": lambda a: (a > 0) - (a < 0), "sgn": lambda a: (a > 0) - (a < 0),
    "heaviside": lambda a: (a > 0) + (a == 0) / 2,
}


def expression(rng, depth):
    if depth == 0:
        return rng.choice([*NAMES, *NAMES, *NUMBERS])
    form = rng.choice(FORMS)
    return form.format(*(expression(rng, rng.randrange(depth // 2, depth)) for _ in range(3)))


def typed_value(text, point):
    return eval(text.replace("^", "**").replace("if(", "choose("), {**FUNCTIONS, **point})


def is_tame(text, points):
    """Whether rounding cannot change its value at these points, nor a tie decide it."""
    try:
        return all(math.isclose(typed_value(text, point),
                                typed_value(text, {k: v * (1 + 1e-13) for k, v in point.items()}),
                                rel_tol=1e-9) and 1e-6 < abs(typed_value(text, point)) < 1e6
                   for point in points)
    except (ArithmeticError, ValueError):
        return False


class Formulas(dict):
    """Works out a name from its equation, when it is asked for."""

    def __init__(self, equations, known):
        super().__init__({**FUNCTIONS, **known})
        self.texts = dict(equation.split(" = ") for equation in equations)

    def __missing__(self, name):
        return eval(self.texts[name], {}, self)


class Equations(e2e.TestCase):
    def section(self, system):
        self.write("s.ini", f"[experiment]\nduration = 1\n{system}\n{typeset.NO_RUNS}")
        self.pendulab("run", "s.ini", "--no-timing")
        return typeset.section(self.folder / "results/s")

    def test_random_expressions_keep_their_values(self):
        rng = random.Random(19)
        with_parts = 0
        for page in range(12):
            points = [{name: rng.uniform(-2, 2) for name in NAMES} for _ in range(3)]
            texts = []
            while len(texts) < 20:
                text = expression(rng, 2 + page % 4)
                texts += [text] * is_tame(text, points)
            markup = self.section(
                "[equations]\nx' = 1\n[initial]\nx = 0.3\n[parameters]\n"
                "theta1 = 0.7\nomega_0 = 1.1\nrate = 1.3\nGamma = 1.7\n[observables]\n"
                + "".join(f"q{k} = {text}\n" for k, text in enumerate(texts)))
            equations = typeset.equations(markup)
            with_parts += "Named parts" in markup
            # Factors are parted by a space, which must not be all that parts two numbers.
            self.assertNotRegex(markup, "\u2062</mo>(<mrow>|<mfrac>|<msup>)*<mn>")
            for point in points:
                drawn = Formulas(equations, {NAMES[name]: value for name, value in point.items()})
                for k, text in enumerate(texts):
                    self.assertTrue(
                        math.isclose(drawn[f"q_{k}"], typed_value(text, point), rel_tol=1e-7),
                        f"{text} is drawn as {drawn.texts[f'q_{k}']}")
        self.assertGreater(with_parts, 0)

    def test_names_have_letters_subscripts_and_dots_and_stay_distinct(self):
        markup = self.section(
            "[indices]\ni = 1..2\n[equations]\nphi[i]'' = -phi[i]'\nprey' = top_speed*k1*k_1\n"
            "[parameters]\ntop_speed = 1\nk1 = 1\nk_1 = 2\n"
            "[initial]\nphi[i] = 1\nphi[i]' = 0\nprey = 1")
        self.assertCountEqual(typeset.equations(markup), [
            "ϕ_ddot_1 = -ϕ_dot_1", "ϕ_ddot_2 = -ϕ_dot_2", "prey' = top_speed*k1*k_1"])
        self.assertIn("<mi>k_1</mi>", markup)

    def test_every_heading_and_equation_of_show_is_there(self):
        for name in "double", "string", "cart-pole", "henon-heiles", "dry-friction":
            with self.subTest(name):
                text = (e2e.SOURCE / f"experiments/{name}.ini").read_text("utf-8")
                text = re.sub(r"(?ms)^\[(sweep|ensemble|expect|figure).*?(?=^\[|\Z)", "", text)
                self.write("s.ini", text + typeset.NO_RUNS)
                self.pendulab("run", "s.ini", "--no-timing")
                markup = typeset.section(self.folder / "results/s")
                drawn = {heading: body.count('"equation"') for heading, body
                         in re.findall("<h3>(.*?)</h3>(.*?)(?=<h3>)", markup, re.S)}
                for block in self.pendulab("show", "s.ini").stdout.split("\n\n"):
                    heading = block.splitlines()[0]
                    if heading not in ("Shared parts", "Parameters", "Initial state", "Structure"):
                        self.assertEqual(drawn[heading], block.count(" = "), heading)

    def test_a_large_system_is_cut_short_and_says_so(self):
        markup = self.section(
            "[indices]\ni = 1..1000\n[definitions]\nu[0] = 0\n[equations]\nu[i]' = u[i-1] - u[i]\n"
            "[initial]\nu[i] = i")
        self.assertIn("u_dot_2 = u_1-u_2", typeset.equations(markup))
        self.assertIn(f"the first {len(typeset.equations(markup))} of 1000", markup)
        self.assertIn("pendulab show", markup)

    def test_a_long_chain_is_small_and_has_every_part_that_it_names(self):
        markup = self.section(
            "[indices]\ni = 1..20\n[definitions]\nx[0] = 0\ny[0] = 0\n"
            "x[i] = x[i-1] + l[i]*sin(a[i])\ny[i] = y[i-1] - l[i]*cos(a[i])\n"
            "[lagrangian]\ncoordinates = a[i]\nkinetic = sum(i, m[i]*(x[i]'^2 + y[i]'^2)/2)\n"
            "potential = sum(i, m[i]*y[i])\n[parameters]\nl[i] = 1\nm[i] = 1\n"
            "[initial]\na[i] = 0.1\na[i]' = 0")
        self.assertLess(len(markup.encode()), 90_000)
        self.assertIn("<details>", markup)
        equations = typeset.equations(markup)
        named = set(re.findall(r"\bw_\d+", " ".join(equations)))
        self.assertTrue(named)
        self.assertLessEqual(named, {equation.split(" = ")[0] for equation in equations})


if __name__ == "__main__":
    e2e.main()
