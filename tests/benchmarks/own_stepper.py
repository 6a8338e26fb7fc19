"""A stepper in C takes about the time of the built-in method that it copies, however short the run."""

import e2e

VERLET = """
#include "pendulab_stepper.h"
static real a[DIM];
static int have;
void step(real t, real h, real y[DIM]) {
    if (!have) rhs(t, y, a), have = 1;
    y[1] += h / 2 * a[1];
    y[0] += h * y[1];
    rhs(t + h, y, a);
    y[1] += h / 2 * a[1];
}
"""
RK4 = """
#include "pendulab_stepper.h"
#define ALL for (int i = 0; i < DIM; i++)
void step(real t, real h, real y[DIM]) {
    real a[DIM], b[DIM], c[DIM], d[DIM], z[DIM];
    rhs(t, y, a);
    ALL z[i] = y[i] + h / 2 * a[i];
    rhs(t + h / 2, z, b);
    ALL z[i] = y[i] + h / 2 * b[i];
    rhs(t + h / 2, z, c);
    ALL z[i] = y[i] + h * c[i];
    rhs(t + h, z, d);
    ALL y[i] += h / 6 * (a[i] + 2 * b[i] + 2 * c[i] + d[i]);
}
"""


class OwnStepper(e2e.TestCase):
    def test_it_takes_at_most_half_as_long_again(self):
        self.write("my-verlet.c", VERLET)
        self.write("my-rk4.c", RK4)
        self.write("study.ini", "[experiment]\nsystem = simple\nduration = 1\n[sweep]\n"
                   "methods = verlet, rk4\ndt = 0.1, 0.01, 0.001, 0.0001\n")
        self.pendulab("run", "study.ini", "--stepper", "my-verlet.c", "--stepper", "my-rk4.c",
                      "--no-plots")
        seconds = {(row["method"], int(row["steps"])): float(row["seconds"])
                   for row in e2e.summary(self.folder / "results/study")}
        ratios = {(method, steps): seconds[f"my-{method}", steps] / time
                  for (method, steps), time in seconds.items() if not method.startswith("my-")}
        for (method, steps), ratio in ratios.items():
            print(f"{method} in C, over {steps} steps, takes {ratio:.2f} of the built-in's time")
        self.assertLessEqual(max(ratios.values()), 1.5)


if __name__ == "__main__":
    e2e.main()
