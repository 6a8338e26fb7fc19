"""Lyapunov exponents match theory and published values, and leave the runs as they are."""

import json
import math

import e2e
import exponents as known
from exponents import exponents

RALSTON = """
    [method ralston]
    order = 2
    a2 = 2/3
    b = 1/4, 3/4
"""


class Values(known.TestCase):
    def test_duffing_ueda_has_its_published_exponent_and_the_sum_is_its_divergence(self):
        for row in self.measure(known.UEDA, 5000, "methods = rk4; dt = 0.04"):
            first, second = exponents(row)
            self.assertLess(first.high - first.low, 0.025)
            # Three standard errors, so that another CPU's rounding hardly ever fails it.
            self.assertAlmostEqual(first.value, known.UEDA_EXPONENT, delta=0.72 * (first.high - first.low))
            self.assertAlmostEqual(first.value + second.value, -0.05, delta=1e-4)

    def test_they_are_those_of_the_methods_own_map(self):
        """At rest, a step is a matrix with complex eigenvalues, of size sqrt(determinant)."""
        h, friction = 0.5, 0.2
        z = h * complex(-friction / 2, math.sqrt(1 - friction**2 / 4))
        sizes = {"euler": abs(1 + z), "ralston": abs(1 + z + z * z / 2), "backward-euler": abs(1 / (1 - z)),
                 "euler-cromer": math.sqrt(1 - h * friction), "gsl-rk2": abs(1 + z + z * z / 2 + z**3 / 6)}
        sweep = f"methods = {', '.join(sizes)}; dt = {h}; x = 0; friction = {friction}"
        for row in self.measure(known.PENDULUM + RALSTON, 2000, sweep):
            with self.subTest(row["method"]):
                first, second = exponents(row)
                rate = math.log(sizes[row["method"]]) / h
                self.assertAlmostEqual(first.value + second.value, 2 * rate, delta=1e-7)
                self.assertCovers(first, rate)

    def test_an_adaptive_run_at_rest_has_the_rate_of_decay_however_long_its_steps(self):
        for row in self.measure(known.PENDULUM, 1000, "methods = dop853; tolerance = 1e-8; friction = 0.5; x = 0, 1"):
            for exponent in exponents(row):
                self.assertAlmostEqual(exponent.value, -0.25, delta=0.003)

    def test_a_hamiltonians_come_in_opposite_pairs_where_a_step_is_in_momenta(self):
        double = "system = double\n[initial]\ntheta1 = 2\ntheta2 = 2\n"
        (row,) = self.measure(double, 100, "methods = gauss4; dt = 0.01")
        first, second, third, fourth = exponents(row)
        self.assertGreater(first.low, 0.5)
        # What is left is the change from velocities to momenta at the two ends.
        self.assertAlmostEqual(first.value, -fourth.value, delta=0.03)
        self.assertAlmostEqual(second.value, -third.value, delta=0.03)
        self.assertCovers(second, 0)

    def test_they_do_not_depend_on_units(self):
        """Powers of two change no bit of the motion."""
        rows = self.measure(known.LORENZ, 100, "methods = rk4; dt = 0.01; a = 1, 2^30; c = 1, 2^-40")
        for row in rows:
            for own, first in zip(exponents(row), exponents(rows[0]), strict=True):
                self.assertAlmostEqual(own.value, first.value, delta=1e-6)
        self.assertAlmostEqual(sum(own.value for own in exponents(rows[0])), -(11 + 8 / 3), delta=1e-3)


class Events(known.TestCase):
    def test_a_reset_is_carried_through_with_the_parameters_that_it_holds(self):
        """At each tick u becomes the next logistic value, which x reaches at the tick after."""
        system = """
            [parameters]
            r = 4
            u = 0
            [equations]
            x' = u
            [initial]
            x = 0.3
            [event tick]
            every = 1
            set.u = r*x*(1 - x) - x
        """
        chaotic, periodic = self.measure(system, 1000, "methods = euler; dt = 0.25; r = 3.9, 3.2")
        x, total = 0.3, 0
        for _ in range(200000):
            x = 3.9 * x * (1 - x)
            total += math.log(abs(3.9 * (1 - 2 * x)))
        self.assertAlmostEqual(exponents(chaotic)[0].value, total / 200000, delta=0.04)
        self.assertAlmostEqual(exponents(periodic)[0].value, math.log(4 + 2 * 3.2 - 3.2**2) / 2, delta=3e-3)

    def test_a_bounce_and_a_jump_in_the_force_keep_area_if_they_are_located(self):
        """Without the shift in its time, a bounce would shrink area by e, and not by its square."""
        system = """
            [equations]
            x'' = -1 - 0.5*sign(x - 1) + 0.3*sin(t)
            [initial]
            x = 3
            x' = 0
            [event bounce]
            when = x
            direction = down
            set.x' = -0.9*x' + 0.3
        """
        located, ignored = self.measure(system, 1000, "methods = rk4; dt = 0.05; events = locate, ignore")
        start = self.records[0]["lyapunov_from"]
        speeds = [-float(firing["x_dot"]) for firing in e2e.rows(self.results / "events" / f"{located['run']}.csv")
                  if float(firing["t"]) > start]
        area = sum(math.log(0.9 * (0.9 * speed + 0.3) / speed) for speed in speeds)
        self.assertAlmostEqual(sum(own.value for own in exponents(located)), area / (1000 - start), delta=5e-4)
        self.assertEqual(exponents(ignored), [])
        self.assertIn("use events = locate", ignored["note"])
        self.assertIn("no-exponents", self.findings)


class Study(known.TestCase):
    SWEEPS = ("methods = rk4, gsl-msadams; dt = 0.01; tolerance = 1e-6; r = 28, 10",)

    def test_asking_changes_no_run_and_shards_and_a_resume_give_the_same(self):
        def exponent_files(folder):
            return {path.name: path.read_bytes() for path in (folder / "lyapunov").iterdir()}

        rows = self.measure(known.LORENZ, 60, *self.SWEEPS)
        whole, files = e2e.untimed(self.results), exponent_files(self.results)
        self.assertIn("remember earlier steps", rows[1]["note"])
        self.assertEqual([len(exponents(row)) for row in rows], [3, 0, 3, 0])

        plain = self.run_experiment(known.study(known.LORENZ, 60, *self.SWEEPS, which="none"), name="plain")
        for own, other in zip(rows, e2e.summary(plain), strict=True):
            self.assertEqual({name: own[name] for name in other} | {"note": ""}, other | {"note": ""})
            self.assertNotIn("lyapunov", other)
        self.assertNotEqual(e2e.manifest(plain)["fingerprint"], e2e.manifest(self.results)["fingerprint"])

        quick = ("run", "study.ini", "--no-timing", "--no-plots")
        for shard in "123":
            self.pendulab(*quick, "--shard", f"{shard}/3", "-o", shard)
        self.pendulab("merge", "1/study", "2/study", "3/study", "-o", "merged", "--no-plots")
        (self.results / "lyapunov" / f"{rows[0]['run']}.csv").unlink()
        self.pendulab(*quick, "--resume")
        for folder in (self.folder / "merged/study", self.results):
            self.assertSameResults(folder, whole)
            self.assertEqual(exponent_files(folder), files)

    def test_expect_bounds_them_and_a_symbol_keeps_its_name(self):
        text = known.study(known.LORENZ.replace("r = 28", "r = 28\n    lyapunov = 1"), 60,
                           "methods = rk4; dt = 0.01; option.lyapunov = all", which="2")
        (row,) = e2e.summary(self.run_experiment(text + "[expect]\nmin_result.lyapunov = 0.5\nmax_lyapunov_3_high = -14\n"))
        self.assertEqual(row["lyapunov"], "2")
        self.assertLess(float(row["lyapunov_low"]), float(row["result.lyapunov"]))
        self.run_experiment(text + "[expect]\nmax_lyapunov_high = 0\n", status=3)

    def test_what_cannot_be_done_is_refused(self):
        asked = known.study(known.LORENZ, 60, "methods = rk4; dt = 0.01", which="largest")
        for text, words in ((asked.replace("[sweep", "[ensemble"), "make this section a [sweep]"),
                            (asked.replace("largest", "largest, all"), "takes one word"),
                            (asked.replace("largest", "yes"), "write none, largest or all"),
                            (asked + "[expect]\nmax_lyapunov_2 = 0\n", "add 'lyapunov = all'")):
            self.assertIn(words, self.pendulab("run", self.write("bad.ini", text), status=2).stderr)

    def test_compare_finds_an_exponent_that_leaves_the_truth(self):
        for name, weight in (("old", "2/3"), ("new", "1/3")):  # the second is only of first order
            method = f"[method mine]\norder = 1\na2 = {weight}\nb = 1/4, 3/4\n"
            self.run_experiment(known.study(known.PENDULUM.replace("\n    ", "\n") + method, 2000,
                                            "methods = mine; dt = 0.1; friction = 0.5"), name=name)
        changes = json.loads(self.pendulab("compare", "results/old", "results/new", "--json", status=3).stdout)
        self.assertIn("away from that of the accurate methods", json.dumps(changes))


if __name__ == "__main__":
    e2e.main()
