"""A large system's kernel is written as loops, and its exported code is not. Both end on the same
bits."""

import e2e

LATTICE = """
[indices]
i = 1..70
[definitions]
x[0] = x[70]
x[71] = x[1]
[equations]
x[i]'' = (1 + i/7)*(x[i + 1] - 2*x[i] + x[i - 1])/m[i] - sin(x[i])*cos(x[i]) + FORCE
[parameters]
m[i] = 1 + 1/i
p = 2.5
[observables]
spread = sum(i, exp(-i/10)*(x[i] - x[i - 1])^2)
[initial]
x[i] = sin(i)
x[i]' = cos(3*i)
"""
SMOOTH = LATTICE.replace("FORCE", "tanh(i/9)*t")
SERIES = LATTICE.replace("70", "23").replace("71", "24").replace(
    "FORCE", "atan2(x[i], 2 + x[i + 1]) + (2 + x[i])^p/sqrt(3 + x[i - 1]) - max(x[i], t)"
)
# The last of each is a function that must be in loops.
CASES = [
    (SMOOTH, "rk4", "dt = 0.01; precision = float", "model_rhs"),
    (SMOOTH, "gauss8", "dt = 0.02", "model_stage_rhs"),
    (SERIES, "taylor", "tolerance = 1e-10", "model_series_next"),
]
EULER_IN_PLACE = """
#include "pendulab_stepper.h"
void step(real t, real h, real y[DIM]) {
    real z[DIM];
    for (int i = 0; i < DIM; i++) z[i] = y[i];
    rhs(t, z, z);
    for (int i = 0; i < DIM; i++) y[i] += h * z[i];
}
"""


def study(system, sweep):
    return f"[experiment]\nmath = libm\nduration = 0.0625\n{system}[sweep]\n{sweep}\n"


def finals(run):
    return [float(value) for key, value in run.items() if key.startswith("final_x")]


def compare_with_exports(test, cases):
    """`export` compiles and runs its code, and says whether that ends where the kernel does."""
    for system, method, sweep, rolled in cases:
        with test.subTest(method=method, sweep=sweep):
            test.setUp()
            cache = test.folder / "cache"
            test.write("study.ini", study(system, f"methods = {method}\n" + sweep.replace("; ", "\n")))
            key, value = sweep.split("; ")[0].split(" = ")
            said = test.pendulab("export", "study.ini", "--method", method, f"--{key}", value,
                                 "-o", ".", env={"XDG_CACHE_HOME": str(cache)})
            test.assertIn("on the same bits", said.stdout)
            kernels = b"".join(path.read_bytes() for path in cache.rglob("*.so"))
            test.assertTrue(f"{rolled}_part0".encode() in kernels, f"{rolled} is not in loops")
            test.assertNotIn("_part0", (test.folder / "study.c").read_text(encoding="utf-8"))


class Large(e2e.TestCase):
    def test_loops_end_on_the_bits_of_unrolled_code(self):
        compare_with_exports(self, CASES)

    def test_a_stepper_may_put_the_slopes_in_place_of_the_state(self):
        self.write("in-place.c", EULER_IN_PLACE)
        text = study(SMOOTH, "methods = euler\ndt = 0.015625")  # so h times a slope is exact
        built_in, own = e2e.summary(self.run_experiment(text, "--stepper", "in-place.c"))
        self.assertEqual(len(finals(own)), 140)
        self.assertEqual(finals(own), finals(built_in))


if __name__ == "__main__":
    e2e.main()
