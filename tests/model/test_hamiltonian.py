"""Systems typed with momenta: as a [hamiltonian], or as separable [equations]."""

import json
import math

import e2e

PENDULUM = """
[experiment]
duration = 40
[parameters]
g = 9.81
l = 2
m = 0.25
[sweep steps]
methods = euler, euler-cromer, symplectic-euler, heun, rk4, verlet, leapfrog, pefrl, blanes-moan6, gauss4
dt = 0.2, 0.1, 0.05
[sweep long-steps]
methods = blanes-casas8, dprkn12
dt = 0.8
[sweep damping]
methods = backward-euler
dt = 0.01
[initial]
theta = 2
w = 0
"""
# m l^2 = 1, so the momentum w is the velocity too, and the errors are in the same units.
SPELLINGS = {
    "equations": "[equations]\ntheta' = w\nw' = -g/l*sin(theta)\n"
    "energy = m*l^2*w^2/2 - m*g*l*cos(theta)",
    "momenta": "[equations]\nw' = -m*g*l*sin(theta)\ntheta' = w/(m*l^2)\n"
    "energy = w^2/(2*m*l^2) - m*g*l*cos(theta)",
    "lagrangian": "[lagrangian]\ncoordinates = theta\nvelocities = w\n"
    "kinetic = m*l^2*w^2/2\npotential = -m*g*l*cos(theta)",
    "hamiltonian": "[hamiltonian]\ncoordinates = theta\nmomenta = w\n"
    "H = w^2/(2*m*l^2) - m*g*l*cos(theta)",
}

BEAD = """
[experiment]
duration = 20
[sweep]
methods = symplectic-euler, verlet, leapfrog, yoshida4, gauss4
dt = 0.05
[initial]
x = 1
w = 0
"""


def hamiltonian(lines, duration=1):
    return (
        f"[experiment]\nduration = {duration}\n[hamiltonian]\ncoordinates = q\nmomenta = p\n"
        f"{lines}\n[initial]\nq = 1\np = 0\n"
    )


class Spellings(e2e.TestCase):
    def test_one_pendulum_has_the_same_errors_and_verdicts_however_it_is_typed(self):
        folders = [self.run_experiment(PENDULUM + text, name=n) for n, text in SPELLINGS.items()]
        first, *others = map(e2e.summary, folders)
        self.assertEqual({row["status"] for row in first}, {"ok"})
        self.assertIn("numerical-damping", first[-1]["warnings"])
        for name, rows in zip(list(SPELLINGS)[1:], others):
            for expected, row in zip(first, rows, strict=True):
                with self.subTest(spelling=name, run=row["run"]):
                    for column in ("status", "note", "warnings", "energy_trend"):
                        self.assertEqual(row[column], expected[column])
                    for column in ("error", "path_error", "energy_error"):
                        value = float(expected[column])
                        self.assertAlmostEqual(float(row[column]), value, delta=1e-6 * value + 1e-11)
        stored = [json.loads((folder / "findings.json").read_text()) for folder in folders]
        first, *others = ([f["sentence"] for f in each["findings"]] for each in stored)
        self.assertEqual(others, [first] * len(others))

    def test_a_bead_on_a_parabola_takes_the_same_steps_by_lagrange_or_hamilton(self):
        lagrange = "[lagrangian]\ncoordinates = x\nvelocities = w\nkinetic = (1 + x^2)*w^2/2\n"
        hamilton = "[hamiltonian]\ncoordinates = x\nmomenta = w\nH = w^2/(2*(1 + x^2)) + x^2\n"
        by_l = e2e.summary(self.run_experiment(BEAD + lagrange + "potential = x^2", name="l"))
        by_h = e2e.summary(self.run_experiment(BEAD + hamilton, name="h"))
        for a, b in zip(by_l, by_h, strict=True):
            x, velocity = float(a["final_x"]), float(a["final_w"])
            self.assertAlmostEqual(float(b["final_x"]), x, delta=1e-11)
            self.assertAlmostEqual(float(b["final_w"]), (1 + x * x) * velocity, delta=1e-11)


class Momenta(e2e.TestCase):
    def test_an_oscillator_reaches_its_true_position_at_each_methods_order(self):
        folder = self.run_experiment("""
            [experiment]
            duration = 10
            [equations]
            q' = p/m
            p' = -k*q
            [parameters]
            m = 2
            k = 8
            [initial]
            q = 1
            p = 0
            [sweep]
            methods = euler-cromer, verlet, yoshida4
            dt = 0.01, 0.005
        """)
        misses = [abs(float(row["final_q"]) - math.cos(20)) for row in e2e.summary(folder)]
        for order, coarse, fine in zip((1, 2, 4), misses[::2], misses[1::2], strict=True):
            self.assertAlmostEqual(math.log2(coarse / fine), order, delta=0.05)

    def test_an_own_splitting_runs_only_where_it_keeps_its_order(self):
        # The first is of order 4 for q'' = f(t, q) alone: McLachlan and Atela (1992).
        folder = self.run_experiment(hamiltonian("H = sqrt(1 + p^2) + q^2/2") + (
            "[method nystrom]\norder = 4\n"
            "drift = 0.5153528374311229364, -0.085782019412973646, 0.4415830236164665242, "
            "0.1288461583653841854\n"
            "kick = 0.1344961992774310892, -0.2248198030794208058, 0.7563200005156682911, "
            "0.3340036032863214255, 0\n"
            "[method ruth]\norder = 3\ndrift = 7/24, 3/4, -1/24\nkick = 2/3, -2/3, 1\n"
            "[sweep]\nmethods = nystrom, ruth\ndt = 0.02, 0.01\n"
        ))
        nystrom, _, coarse, fine = e2e.summary(folder)
        self.assertEqual(nystrom["status"], "unsupported")
        self.assertIn("quadratic in the momenta", nystrom["note"])
        ratio = float(coarse["error"]) / float(fine["error"])
        self.assertAlmostEqual(math.log2(ratio), 3, delta=0.1)

    def test_euler_cromer_is_flagged_where_only_symplectic_euler_keeps_the_energy(self):
        text = hamiltonian("H = (1 + q^2)*(1 + p^2)/2 + q^3*p/3", duration=300)
        folder = self.run_experiment(
            text + "[sweep]\nmethods = euler-cromer, symplectic-euler\ndt = 0.02\n"
        )
        self.assertEqual([run["lost_symplecticity"] for run in e2e.records(folder)], [True, False])
        self.assertEqual(e2e.summary(folder)[1]["energy_trend"], "bounded")


class Hamiltonians(e2e.TestCase):
    def test_the_energy_is_h_with_its_unit_and_explicit_time(self):
        # p = -t^2/2 and q = 1 - t^3/6, so H(2) = 2 - 2/3.
        text = hamiltonian("H = p^2/2 + q*t", duration=2) + "[units]\nH = J\n"
        folder = self.run_experiment(text + "[sweep]\nmethods = gauss4\ndt = 0.5\n")
        self.assertAlmostEqual(float(e2e.summary(folder)[0]["energy_final"]), 4 / 3, delta=1e-13)
        self.assertEqual(e2e.manifest(folder)["energy_unit"], "J")
        self.assertIn("energy is not conserved", self.pendulab("show", "study.ini").stdout)

    def test_show_prints_hamiltons_equations(self):
        self.write("study.ini", hamiltonian("H = p^2/6 - cos(q)"))
        text = self.pendulab("show", "study.ini").stdout
        for line in ("q' = p/3", "p' = -sin(q)", "H = p^2/6 - cos(q)", "a drift moves q"):
            self.assertIn(line, text)
        self.assertIn(r"\dot{p}", self.pendulab("show", "study.ini", "--latex").stdout)

    def test_a_fall_into_the_centre_fails(self):
        text = hamiltonian("H = p^2/4 - 1/abs(q)", duration=5)
        folder = self.run_experiment(text + "[sweep]\nmethods = verlet, rk4\ndt = 0.01\n")
        self.assertEqual([row["status"] for row in e2e.summary(folder)], ["failed"] * 2)

    def test_faults_are_named(self):
        for lines, message in {
            "": "study.ini:3: [hamiltonian] has no H",
            "H = p^2\nkinetic = p^2": "study.ini:7: unknown key 'kinetic'",
            "H = p^2 + sign(q)": "study.ini:6: H jumps",
            "H = q'^2/2 + q^2": "study.ini:6: H is a function of the coordinates and momenta",
            "H = p^2\n[equations]\nx' = 1": "[equations] or [hamiltonian], not both",
        }.items():
            self.write("study.ini", hamiltonian(lines))
            self.assertIn(message, self.pendulab("show", "study.ini", status=2).stderr)


if __name__ == "__main__":
    e2e.main()
