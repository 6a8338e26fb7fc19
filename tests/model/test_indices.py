"""Systems with indices and own functions, run by the program and held against independent answers."""

import math
import re

import e2e

RING = """
    [experiment]
    duration = 3
    [indices]
    i = 0..N - 1
    [parameters]
    N = 5
    [initial]
    x[i] = cos(2*pi*i/N)
    {speed} = 0
    {dynamics}
    [sweep]
    methods = yoshida4
    dt = 0.002
    """


class KnownAnswers(e2e.TestCase):
    def shipped(self, name, *settings):
        self.pendulab("run", name, "--no-timing", *(f"--set={s}" for s in settings), "--no-plots")
        return self.folder / "results" / name

    def test_a_neuron_with_a_function_of_its_own(self):
        (row,) = e2e.summary(self.run_experiment("""
            [experiment]
            duration = 20
            [definitions]
            ramp(z) = z/(1 - exp(-z))
            [equations]
            u' = 120*m^3*h*(50 - u) - 36*n^4*(u + 77) - 0.3*(u + 54.4)
            m' = ramp((u + 40)/10)*(1 - m) - 4*m*exp(-(u + 65)/18)
            h' = 0.07*(1 - h)*exp(-(u + 65)/20) - h/(1 + exp(-(u + 35)/10))
            n' = ramp((u + 55)/10)*(1 - n)/10 - n*exp(-(u + 65)/80)/8
            [initial]
            u = -65
            m = 0.1
            h = 0.9
            n = 0.1
            [sweep]
            methods = dopri5
            tolerance = 1e-12
            """))
        # SciPy's DOP853 at a tolerance of 1e-13.
        truth = dict(u=-64.6649385652088, m=0.0547226053047004, h=0.607602204636423,
                     n=0.312963159523098)
        for state, value in truth.items():
            self.assertAlmostEqual(float(row[f"final_{state}"]), value, delta=1e-9)

    def test_equations_are_shown_as_typed_though_pairs_share_their_sines(self):
        self.write("pair.ini", """
            [experiment]
            duration = 1
            [indices]
            i, j = 1..2
            [equations]
            a[i]' = sum(j, sin(a[j] - a[i]), j != i)
            [initial]
            a[i] = i
            """)
        shown = self.pendulab("show", "pair.ini").stdout
        self.assertIn("a[1]' = sin(a[2] - a[1])", shown)
        self.assertIn("a[2]' = sin(a[1] - a[2])", shown)

    def test_a_ring_swings_at_its_mode_frequency_however_it_is_typed(self):
        omega = 2 * math.sin(math.pi / 5)
        potential = "sum(i, (x[mod(i + 1, N)] - x[i])^2/2)"
        forms = [
            ("x[i]'", "[equations]\nx[i]'' = x[mod(i - 1, N)] - 2*x[i] + x[mod(i + 1, N)]"),
            ("v[i]", "[lagrangian]\ncoordinates = x[i]\nvelocities = v[i]\n"
                     f"kinetic = sum(i, v[i]^2/2)\npotential = {potential}"),
            ("p[i]", "[hamiltonian]\ncoordinates = x[i]\nmomenta = p[i]\n"
                     f"H = sum(i, p[i]^2/2) + {potential}"),
        ]
        for speed, dynamics in forms:
            with self.subTest(speed):
                (row,) = e2e.summary(self.run_experiment(RING.format(speed=speed, dynamics=dynamics)))
                for i in range(5):
                    self.assertAlmostEqual(float(row[f"final_x[{i}]"]),
                                           math.cos(2 * math.pi * i / 5) * math.cos(3 * omega),
                                           delta=1e-10)

    def test_the_planets_reach_their_places(self):
        # SciPy's DOP853 at a tolerance of 2.3e-14, which odeint confirms to 2.5e-7 AU.
        places = [
            (1.2358425424, -0.48994382114, -0.24610536181),
            (2.6110795704, -5.0795254967, -2.2447206778),
            (-7.6691362474, -4.0520522455, -1.3311156697),
            (-5.8247439498, 15.337173754, 6.7824634099),
            (20.663980248, 20.582956042, 7.8947954147),
            (36.566950699, -13.767684401, -15.043469222),
        ]
        folder = self.shipped("solar-system", "experiment.samples=10", "fixed.methods=rk4",
                              "fixed.dt=40", "adaptive.tolerance=1e-13")
        (row,) = (row for row in e2e.summary(folder) if row["method"] == "dop853")
        for body, place in enumerate(places, 1):
            for axis, value in zip("xyz", place):
                self.assertAlmostEqual(float(row[f"final_{axis}[{body}]"]), value, delta=1e-6)

    def test_the_energy_of_the_chain_leaves_its_first_mode_and_returns(self):
        folder = self.shipped("fermi-pasta-ulam", "experiment.samples=100", "sweep.methods=verlet",
                              "sweep.dt=0.1")
        first = [float(row["mode_energy[1]"]) for row in e2e.rows(folder / "truth/default.csv")]
        self.assertAlmostEqual(first[0], 16 * math.sin(math.pi / 32) ** 2)
        self.assertLess(min(first), 0.25 * first[0])
        self.assertGreater(max(first[len(first) // 2:]), 0.95 * first[0])


class Elements(e2e.TestCase):
    DECAYS = """
        [experiment]
        duration = 1
        [indices]
        i, j = 1..N
        [parameters]
        N = 2
        k[i, j] = i*j
        [equations]
        x[i, j]' = -k[i, j]*x[i, j]
        [observables]
        row[i] = sum(j, x[i, j])
        [initial]
        x[i, j] = 1
        [sweep]
        methods = rk4
        dt = 0.01
        """

    def test_they_are_swept_set_and_drawn_by_name(self):
        self.write("study.ini", self.DECAYS + "initial.x[1, N] = 2, 3")
        self.pendulab("run", "study.ini", "--no-timing", "--set", "parameters.k[1][2]=0.5")
        folder = self.folder / "results/study"
        rows = e2e.summary(folder)
        self.assertEqual([float(row["x[1][2]"]) for row in rows], [2, 3])
        for row in rows:
            self.assertAlmostEqual(float(row["final_x[1][2]"]), float(row["x[1][2]"]) * math.exp(-0.5))
        refused = self.pendulab("run", "study.ini", "--set", "parameters.k[1][3]=0.5", status=2)
        self.assertIn("unknown parameter 'k[1][3]'", refused.stderr)
        self.assertIn("row[2]", (folder / "report.html").read_text())
        figure = next((folder / "plots").glob("row-elements*.svg")).read_text()
        self.assertEqual(set(re.findall(r"row\[\d\]", figure)), {"row[1]", "row[2]"})

    def test_a_size_can_be_set_but_not_swept(self):
        (row,) = e2e.summary(self.run_experiment(self.DECAYS, "--set", "parameters.N=3"))
        self.assertAlmostEqual(float(row["final_x[3][1]"]), math.exp(-3), delta=1e-8)
        self.write("sizes.ini", self.DECAYS + "N = 2, 3")
        self.assertIn("sizes.ini:17: 'N' cannot be swept", self.pendulab("run", "sizes.ini", status=2).stderr)

    def test_an_experiment_resizes_the_system_that_it_names(self):
        self.write("decays.ini", "[indices]\ni = 1..N\n[parameters]\nN = 2\nk[i] = 1, 2\n"
                                 "[equations]\nx[i]' = -k[i]*x[i]\n[initial]\nx[i] = 1\n")
        (row,) = e2e.summary(self.run_experiment("""
            [experiment]
            system = decays.ini
            duration = 1
            [parameters]
            N = 3
            k[i] = 3, 2, 1
            [sweep]
            methods = rk4
            dt = 0.01
            """))
        self.assertAlmostEqual(float(row["final_x[3]"]), math.exp(-1), delta=1e-8)


if __name__ == "__main__":
    e2e.main()
