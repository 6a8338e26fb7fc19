"""Loops end on the bits of unrolled code with switches, Jacobians and a moving mass matrix too."""

import e2e
import test_large

SWITCHED = test_large.LATTICE.replace(
    "FORCE", "if(x[i] > 0.5, -1, 0) - abs(x[i]) + floor(x[i] + i)/100"
)
BODIES = """
[indices]
i, j = 1..13
[definitions]
r[i, j] = sqrt((x[i] - x[j])^2 + (y[i] - y[j])^2)
[equations]
x[i]'' = sum(j, j*(x[j] - x[i])/r[i, j]^3, j != i)
y[i]'' = sum(j, j*(y[j] - y[i])/r[i, j]^3, j != i)
[initial]
x[i] = 2*i*sin(i)
y[i] = 2*i*cos(i)
x[i]' = 0
y[i]' = 1
"""
LINKS = """
[indices]
i, j = 1..18
[definitions]
x[i] = sum(j, sin(q[j]), j <= i)
y[i] = -sum(j, cos(q[j]), j <= i)
[lagrangian]
coordinates = q[i]
kinetic = sum(i, d(x[i])^2 + d(y[i])^2)/2
potential = sum(i, y[i])
[initial]
q[i] = sin(i)
q[i]' = 0
"""
CASES = [
    (SWITCHED, "dopri5", "tolerance = 1e-6; events = locate", "model_rhs"),
    (BODIES, "rodas5p", "tolerance = 1e-6", "model_jacobian"),
    (LINKS, "gauss4", "dt = 0.02", "model_place"),
]


class Large(e2e.TestCase):
    def test_loops_end_on_the_bits_of_unrolled_code(self):
        test_large.compare_with_exports(self, CASES)


if __name__ == "__main__":
    e2e.main()
