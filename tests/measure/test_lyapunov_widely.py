"""Lyapunov exponents over many starts, and on systems whose kernels are slow to make."""

import e2e
import exponents as known
from exponents import exponents

KEPLER = """
    [parameters]
    eccentricity = 0.6
    [equations]
    x'' = -x/(x^2 + y^2)^1.5
    y'' = -y/(x^2 + y^2)^1.5
    [initial]
    x = 1 - eccentricity
    y = 0
    x' = 0
    y' = sqrt((1 + eccentricity)/(1 - eccentricity))
"""
HENON_HEILES = """
    [parameters]
    E = 1/12
    [equations]
    x'' = -x - 2*x*y
    y'' = -y - x^2 + y^2
    [initial]
    x = 0
    y = -0.1
    x' = sqrt(2*E - y^2 + 2*y^3/3)
    y' = 0
"""
IN_A_BOWL = """
    [lagrangian]
    coordinates = x, y
    kinetic = (x'^2 + y'^2)/2
    potential = y
    [constraints]
    wall = x^2 + y^2 {}
    [initial]
    x = 0.6
    y = {}
    x' = 0
    y' = 0
"""


class Widely(known.TestCase):
    def test_about_95_in_100_intervals_cover_the_long_run_value(self):
        rows = self.measure(known.UEDA, 2000, "methods = rk4; dt = 0.05; x = linspace(2.4, 2.6, 200)", which="largest")
        covered = sum(own.low <= known.UEDA_EXPONENT <= own.high for row in rows for own in exponents(row))
        self.assertTrue(179 <= covered <= 198, covered)  # a binomial count is outside once in 1000

    def test_kepler_is_never_chaotic_though_an_adaptive_runs_neighbours_repeat_its_steps(self):
        rows = self.measure(KEPLER, 3000, "methods = verlet; dt = 0.005",
                            "methods = dopri5; tolerance = 1e-6, 1e-9; eccentricity = 0, 0.6, 0.9", which="largest")
        for row, record in zip(rows, self.records):
            self.assertCovers(exponents(row)[0], 0)
            self.assertEqual(record["true_motion"], "regular")
            self.assertNotEqual(record["motion"], "chaotic")

    def test_henon_heiles_is_regular_at_low_energy_and_its_sticky_orbits_blame_no_method(self):
        self.measure(HENON_HEILES, 3000, "methods = yoshida4; dt = 0.05",
                     "methods = yoshida4; dt = 0.05; E = 0.125; y = linspace(-0.35, 0.5, 20)", which="largest")
        self.assertEqual(self.records[0]["motion"], "regular")
        self.assertLessEqual({"chaos", "no-chaos"}, set(self.findings))
        self.assertFalse({"false-chaos", "hidden-chaos"} & set(self.findings))

    def test_holding_a_constraint_wipes_out_two_directions(self):
        (row,) = self.measure(IN_A_BOWL.format("- 1", -0.8), 400, "methods = rattle; dt = 0.02")
        first, second, third, fourth = exponents(row)
        self.assertCovers(first, 0)
        self.assertCovers(second, 0)
        self.assertEqual([third.value, fourth.value], [float("-inf")] * 2)
        self.assertIn("no-chaos", self.findings)

    def test_elastic_impacts_keep_the_pairs(self):
        (row,) = self.measure(IN_A_BOWL.format("<= 1\n    wall.restitution = 1", 0.3), 400, "methods = rk4; dt = 0.02")
        first, second, third, fourth = exponents(row)
        self.assertAlmostEqual(first.value, -fourth.value, delta=0.01)
        self.assertAlmostEqual(second.value, -third.value, delta=0.01)
        self.assertIn("chaos", self.findings)


if __name__ == "__main__":
    e2e.main()
