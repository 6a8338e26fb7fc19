"""Exported C as an engineer calls it, and what the command refuses."""

import math
import re

import e2e
import exported

SPRING = """
[experiment]
duration = 1
[equations]
x'' = -k*x + u
energy = (x'^2 + k*x^2)/2
[parameters]
k = 4
u = 0
[initial]
x = 1
x' = 0
"""
AWKWARD = """
[experiment]
title = ends */ a comment /* or ??/ a line \\
duration = 1
[indices]
i = 1..2
[parameters]
gamma = 0.5
y0 = 2
int = 3
DIM = 1
real = 1
pow = 1
c_0 = 1
theta = 1
lambda = 1
[equations]
θ' = -gamma*θ*pow^real*theta
y' = y0*DIM*c_0*lambda
step' = int
x[i]' = i*step
[initial]
θ = 1
y = 0
step = 0
x[i] = 0
[units]
y = */ #error
"""
RK4 = ["--method", "rk4", "--dt", "0.001"]


class Interface(e2e.TestCase):
    def export(self, text, *options, name="spring", **more):
        self.write(f"{name}.ini", text)
        return self.pendulab("export", f"{name}.ini", "-o", ".", *options, **more)

    def call(self, statements, *names):
        includes = "".join(f'#include "{name}.h"\n' for name in names)
        self.write("main.c", f"#include <stdio.h>\n{includes}int main(void)\n{{\n{statements}\n}}\n")
        text = exported.build_and_run(self.folder, "main.c", *[f"{name}.c" for name in names])
        return [float(word) for word in text.split()]

    def assertClose(self, found, expected, within):
        self.assertEqual(len(found), len(expected))
        for a, b in zip(found, expected):
            self.assertAlmostEqual(a, b, delta=within, msg=found)

    def test_a_loop_meets_its_frames_and_takes_inputs(self):
        """From x = 1 with k = 9, a force of 9 x(1) at rest holds the mass where it is."""
        for setting in RK4, ["--method", "dopri5", "--tolerance", "1e-12"]:
            self.export(SPRING, *setting)
            found = self.call("""
                spring_parameters parameters = spring_default_parameters();
                parameters.k = 9;
                spring_simulation sim, copy;
                spring_init(&sim, &parameters, NULL, NULL);
                for (int frame = 1; frame <= 60; frame++)
                    spring_advance_to(&sim, frame / 60.0);
                printf("%.17g %.17g %.17g\\n", sim.t, sim.state.x, spring_measure(&sim).energy);
                copy = sim;
                sim.parameters.u = 9 * sim.state.x;
                sim.state.x_dot = 0;
                spring_update(&sim);
                spring_advance_to(&sim, 2.5);
                spring_advance_to(&copy, 2);
                printf("%.17g %.17g %.17g\\n", sim.t, sim.state.x, copy.state.x);
                printf("%d\\n", spring_step(&sim) == SPRING_FINISHED);
                spring_settings bad = spring_default_settings();
                bad.duration = -1;
                printf("%d\\n", spring_init(&sim, NULL, NULL, &bad) == SPRING_FAILED);
            """, "spring")
            expected = [1, math.cos(3), 4.5, 2.5, math.cos(3), math.cos(6), 1, 1]
            self.assertClose(found, expected, 1e-9)

    def test_two_systems_link_although_their_names_are_the_kernels_own(self):
        self.export(SPRING, *RK4, name="model")
        self.export(SPRING, *RK4, "--precision", "float", "--set", "parameters.k=1", name="take")
        found = self.call("""
            model_simulation a;
            take_simulation b;
            model_init(&a, NULL, NULL, NULL);
            take_init(&b, NULL, NULL, NULL);
            while (model_step(&a) == MODEL_OK && take_step(&b) == TAKE_OK) {}
            printf("%.9g %.9g\\n", a.state.x, (double)b.state.x);
        """, "model", "take")
        self.assertClose(found, [math.cos(2), math.cos(1)], 1e-5)

    def test_awkward_names_and_text_are_safe(self):
        self.export(AWKWARD, *RK4, name="2 odd")
        text = exported.build_and_run(self.folder, "example.c", "system_2_odd.c", flags=["-std=gnu11"])
        header, rows = exported.table(text)
        self.assertEqual(header, ["t", "θ", "y", "step", "x[1]", "x[2]"])
        self.assertClose(rows[-1], [1, math.exp(-0.5), 2, 3, 1.5, 3], 1e-12)
        members = re.findall(r"^    double (\w+);", (self.folder / "system_2_odd.h").read_text(), re.M)
        self.assertLessEqual({"gamma", "y0", "int_", "theta", "x_2"}, set(members))

    def test_the_comment_gives_the_true_error_and_the_warnings(self):
        self.export(SPRING, "--method", "euler", "--dt", "0.1")
        header = (self.folder / "spring.h").read_text()
        end = (1 + 0.2j) ** 10
        error = max(abs(end.real - math.cos(2)), 2 * abs(end.imag - math.sin(2)))
        self.assertAlmostEqual(float(re.search(r"  error +(\S+)", header)[1]), error, delta=0.006)
        self.assertIn("strays", header)

    def test_edited_files_stay_unless_forced(self):
        self.export(SPRING, *RK4)
        source, header = self.folder / "spring.c", self.folder / "spring.h"
        header.write_bytes(header.read_bytes().replace(b"\n", b"\r\n"))
        self.export(SPRING, *RK4)
        source.write_text(source.read_text().replace(".k = 4.0", ".k = 5.0"))
        before = source.read_text(), header.read_text()
        refused = self.export(SPRING, "--method", "heun", "--dt", "0.01", status=2)
        self.assertRegex(refused.stderr, r"spring\.c: .*edited(.|\n)*--force")
        self.assertEqual((source.read_text(), header.read_text()), before)
        self.export(SPRING, *RK4, "--force")
        self.assertIn(".k = 4.0", source.read_text())

    def test_a_stuck_block_slides_when_it_is_struck(self):
        """Friction of 1 stops a speed v after v^2/2."""
        block = "[experiment]\nduration = 9\n[equations]\nx'' = -sign(x')\n[initial]\nx = 0\nx' = 1\n"
        self.export(block, *RK4, name="block")
        found = self.call("""
            block_simulation sim;
            block_init(&sim, NULL, NULL, NULL);
            for (int blow = 0; blow < 3; blow++) {
                block_advance_to(&sim, 3 * (blow + 1));
                printf("%.17g %.17g ", sim.state.x, sim.state.x_dot);
                sim.state.x_dot = blow ? 0 : -2;
                block_update(&sim);
            }
            return sim.status != BLOCK_OK;
        """, "block")
        self.assertClose(found, [0.5, 0, -1.5, 0, -1.5, 0], 1e-12)

    def test_refusals_name_the_cause_and_write_nothing(self):
        self.write("mine.c", (e2e.SOURCE / "experiments/steppers/wrong-rk4.c").read_bytes())
        for text, options, status, cause in [
            (SPRING, ["--method", "rk4"], 2, "--dt H or --tolerance T"),
            (SPRING, ["--method", "rk4", "--tolerance", "1e-6"], 2, "no error estimate"),
            (SPRING, ["--method", "rk5", "--dt", "1"], 2, "rk4"),
            (SPRING, ["--method", "rk4", "--dt", "-1"], 2, "above 0"),
            (SPRING, [*RK4, "--precision", "quad"], 2, "float or double"),
            (SPRING, [*RK4, "--lang", "fortran"], 2, "c or python"),
            (SPRING, ["--method", "gsl-rk4", "--dt", "1", "--precision", "float"], 2, "double"),
            (SPRING, [*RK4, "--set", "parameters.k=1e12"], 1, "overflowed"),
            (SPRING, ["--stepper", "mine.c", "--method", "wrong-rk4", "--dt", "0.1"], 2, "your own C"),
        ]:
            with self.subTest(options=options):
                self.assertIn(cause, self.export(text, *options, status=status).stderr)
                self.assertEqual(e2e.files_in(self.folder), ["mine.c", "spring.ini"])


if __name__ == "__main__":
    e2e.main()
