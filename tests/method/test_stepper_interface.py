"""What pendulab_stepper.h promises: memory, the Jacobian, and a tolerance."""

import e2e

HEADER = '#include "pendulab_stepper.h"\n#define ALL for (int i = 0; i < DIM; i++)\n'
CONTACT = """
[experiment]
duration = 2
[equations]
x'' = -10*x - 1000*max(0, x - 0.5)
[initial]
x = -1
x_dot = 0
[sweep s]
methods = verlet, mine
dt = 0.004, 0.002, 0.001, 0.0005
events = ignore, locate
"""
# Velocity Verlet that keeps its last acceleration.
KEPT_FORCE = HEADER + """
STORAGE real a[DIM];
STORAGE int have;
void step(real t, real h, real y[DIM]) {
    if (!have) rhs(t, y, a), have = 1;
    y[1] += h / 2 * a[1];
    y[0] += h * y[1];
    rhs(t + h, y, a);
    y[1] += h / 2 * a[1];
}
"""
# Adams-Bashforth of order 3, for equal steps only, started by Kutta's third-order rule.
ADAMS = HEADER + """
static real f[3][DIM];
static int known;
void step(real t, real h, real y[DIM]) {
    ALL f[2][i] = f[1][i], f[1][i] = f[0][i];
    rhs(t, y, f[0]);
    if (++known >= 3) {
        ALL y[i] += h * (23 * f[0][i] - 16 * f[1][i] + 5 * f[2][i]) / 12;
        return;
    }
    real b[DIM], c[DIM];
    ALL b[i] = y[i] + h / 2 * f[0][i];
    rhs(t + h / 2, b, b);
    ALL c[i] = y[i] + h * (2 * b[i] - f[0][i]);
    rhs(t + h, c, c);
    ALL y[i] += h * (f[0][i] + 4 * b[i] + c[i]) / 6;
}
"""
# Bogacki and Shampine's pair, which keeps its last slope for the next step.
PAIR = HEADER + """
#define STEPPER_ESTIMATE_ORDER 2
static real a[DIM];
static int have;
void step_with_error(real t, real h, real y[DIM], real error[DIM]) {
    real b[DIM], c[DIM], d[DIM];
    if (!have) rhs(t, y, a), have = 1;
    ALL b[i] = y[i] + h / 2 * a[i];
    rhs(t + h / 2, b, b);
    ALL c[i] = y[i] + 3 * h / 4 * b[i];
    rhs(t + 3 * h / 4, c, c);
    ALL y[i] += h * (2 * a[i] + 3 * b[i] + 4 * c[i]) / 9;
    rhs(t + h, y, d);
    ALL error[i] = h * (-5 * a[i] + 6 * b[i] + 8 * c[i] - 9 * d[i]) / 72, a[i] = d[i];
}
"""
# Taylor's series to second order, which needs both derivatives to be right.
TAYLOR = HEADER + """
#define STEPPER_JACOBIAN
void step(real t, real h, real y[DIM]) {
    real f[DIM], dfdy[DIM][DIM], second[DIM];
    rhs(t, y, f);
    jacobian(t, y, dfdy, second);
    ALL for (int j = 0; j < DIM; j++) second[i] += dfdy[i][j] * f[j];
    ALL y[i] += h * f[i] + h * h / 2 * second[i];
}
"""


class Case(e2e.TestCase):
    def rows(self, source, study):
        self.write("mine.c", source)
        self.results = self.run_experiment(study, "--stepper", "mine.c")
        rows = e2e.summary(self.results)
        self.assertEqual({row["status"] for row in rows}, {"ok"})
        return rows

    def assertSameErrors(self, rows, share):
        mine = [row for row in rows if row["method"] == "mine"]
        others = [row for row in rows if row["method"] != "mine"]
        self.assertEqual(2 * len(mine), len(rows))
        for own, other in zip(mine, others):
            self.assertAlmostEqual(float(own["error"]) / float(other["error"]), 1, delta=share, msg=own)

    def assertOrder(self, order):
        (fit,) = e2e.rows(self.results / "orders.csv")
        self.assertAlmostEqual(float(fit["observed_order"] or 0), order, delta=0.15)


class Memory(Case):
    def test_a_kept_force_is_dropped_at_a_crossing(self):
        for storage in ("static", "static _Thread_local"):
            rows = self.rows(KEPT_FORCE.replace("STORAGE", storage), CONTACT)
            self.assertSameErrors(rows, 1e-5)
            self.assertEqual({(row["method"], row["events"]) for row in rows if "history" in row["note"]},
                             {("mine", "locate")})

    def test_a_hook_restarts_in_place_of_the_reset(self):
        source = KEPT_FORCE.replace("STORAGE", "static").replace("have = 1;", "have = 1, ever = 1;")
        source = source.replace("void step(real t, real h, real y[DIM]) {", """
            #define STEPPER_RESTART
            static int ever;
            void restart(void) { have = 0; }
            void step(real t, real h, real y[DIM]) {
                if (t > 0 && !ever) y[0] = 1e9;""")
        self.assertSameErrors(self.rows(source, CONTACT), 1e-5)

    def test_a_multistep_method_keeps_its_order_through_crossings_and_ticks(self):
        study = CONTACT.replace("verlet, ", "").replace("ignore, ", "")
        study = study.replace("0.004, 0.002, 0.001, 0.0005", "4e-4, 2e-4, 1e-4, 5e-5, 2.5e-5")
        ticking = study.replace(" - 1000*max(0, x - 0.5)", "").replace("e-4", "e-3").replace("e-5", "e-4")
        for text in (study, ticking + "[event kick]\nevery = pi/7\nset.x' = x' + 1\n"):
            self.rows(ADAMS, text)
            self.assertOrder(3)

    def test_a_table_outlives_a_restart(self):
        study = CONTACT.replace("1000*max(0, x - 0.5)", "wall(x)") + "[table wall]\nrows = 0.5 0, 2 1500\n"
        self.assertSameErrors(self.rows(KEPT_FORCE.replace("STORAGE", "static"), study), 1e-5)

    def test_every_timed_repeat_starts_clean(self):
        """A run is timed only if it repeats its result. rand() has a state of its own."""
        self.write("adams.c", ADAMS)
        self.write("noisy.c", "#include <stdlib.h>\n" + HEADER
                   + "void step(real t, real h, real y[DIM]) { y[0] += h * (rand() % 3); }")
        self.write("study.ini", "[experiment]\nsystem = simple\nduration = 1\n[sweep]\n"
                   "methods = adams, noisy\ndt = 0.1\n")
        self.pendulab("run", "study.ini", "--stepper", "adams.c", "--stepper", "noisy.c", "--no-plots")
        self.assertEqual([bool(row["seconds"]) for row in e2e.summary(self.folder / "results/study")],
                         [True, True])


class Additions(Case):
    def test_the_jacobian_is_exact_in_either_direction(self):
        for duration in (1, -1):
            rows = self.rows(TAYLOR, f"[experiment]\nstart = 2\nduration = {duration}\n[equations]\n"
                             "x'' = -sin(x) - x'/3 + cos(2*t)\n[initial]\nx = 1\nx' = 0\n"
                             "[sweep]\nmethods = mine\ndt = 0.02, 0.01, 0.005\n")
            self.assertOrder(2)
            self.assertEqual([row["jacobians"] for row in rows], ["50", "100", "200"])

    def test_an_estimate_gets_the_steps_of_the_same_tableau(self):
        study = CONTACT.replace("verlet", "table").replace("dt = 0.004, 0.002, 0.001, 0.0005",
                                                           "dt = 0.001\ntolerance = 1e-4, 1e-7")
        study += ("[method table]\norder = 3\na2 = 1/2\na3 = 0, 3/4\na4 = 2/9, 1/3, 4/9\n"
                  "b = 2/9, 1/3, 4/9, 0\nbhat = 7/24, 1/4, 1/3, 1/8\n")
        rows = self.rows(PAIR, study)
        self.assertSameErrors(rows, 1e-3)
        steps = [row["steps"] for row in rows]
        self.assertEqual(steps[:6], steps[6:])
        self.assertGreater(float(rows[7]["rejected"]), 0)

    def test_the_new_names_stay_free_and_give_no_new_mode(self):
        source = HEADER + """
            static int restart, step_with_error;
            static real jacobian(real x) { return x; }
            enum { IMPLICIT, QUANTITIES, EVENTS, HELD, STAIRCASES, CONSTRAINTS, CROSSING_EVENTS, USES_TABLES };
            void step(real t, real h, real y[DIM]) { y[0] += jacobian(h) + restart + step_with_error; }
        """
        rows = self.rows(source, "[experiment]\nsystem = simple\nduration = 1\n[sweep]\n"
                         "methods = dopri5\ndt = 0.1\ntolerance = 1e-6\n")
        self.assertEqual([row["dt"] for row in rows if row["method"] == "mine"], ["0.1"])


if __name__ == "__main__":
    e2e.main()
