#include "support/check.h"

#include "base/memory.h"
#include "support/trial.h"

/* On y' = z y, s-stage Gauss multiplies y by the (s, s) Pade approximant of exp(z). */
static double pade(int stages, double z)
{
    double term = 1, above = 1, below = 1;
    for (int k = 1; k <= stages; k++) {
        term *= z * (stages - k + 1) / (k * (2 * stages - k + 1));
        above += term;
        below += k % 2 ? -term : term;
    }
    return above / below;
}

static void gauss_is_solved_to_round_off(void **state)
{
    (void)state;
    const char *names[] = {"gauss2", "gauss4", "gauss8", "gauss16"};
    for (int i = 0; i < 4; i++) {
        Trial *trial = trial_new("[equations]\nbig' = 0\ny' = -y\n[initial]\nbig = 1e12\ny = 1\n",
                                 names[i], (Scheme){0});
        assert_int_equal(trial_run(trial, 4, 1), RUN_OK);
        CHECK_NEAR(trial->final[1].hi / pow(pade(1 << i, -1), 4), 1, 1e-14);
        trial_free(trial);
    }
}

static void a_solve_without_a_solution_fails_the_run(void **state)
{
    (void)state;
    const char *names[] = {"gauss2", "verlet", "leapfrog"};
    for (size_t i = 0; i < COUNT_OF(names); i++) { /* v = 1 + h/2 v^2 has no real root for h = 2 */
        Trial *trial = trial_new("[equations]\nx'' = x_dot^2\n[initial]\nx = 0\nx_dot = 1\n",
                                 names[i], (Scheme){0});
        assert_int_equal(trial_run(trial, 2, 2), RUN_FAILED);
        CHECK_CONTAINS(trial->outcome.note, "did not converge");
        assert_true(trial->final[1].hi == 1);
        trial_free(trial);
    }
}

/* Near the edge of convergence the changes shrink slowly, and not in every pass. */
static void slow_convergence_is_finished_or_refused(void **state)
{
    (void)state;
    Trial *trial = trial_new("[equations]\ny' = -y\n[initial]\ny = 1\n", "gauss4", (Scheme){0});
    int solved = 0, refused = 0;
    for (int i = 0; i < 150; i++) {
        double h = 2 + 0.01 * i;
        if (trial_run(trial, h, h) == RUN_OK) {
            solved++;
            CHECK_NEAR(trial->final[0].hi, pade(2, -h), 2e-13);
        } else {
            refused++;
        }
    }
    assert_true(solved > 0 && refused > 0);
    trial_free(trial);
}

static void a_state_that_is_only_rounding_does_not_stop_a_solve(void **state)
{
    (void)state;
    Trial *trial =
        trial_new("[equations]\nx' = -x\ny' = (x + 1)^2 - x^2 - 2*x - 1\n[initial]\nx = 1\ny = 0\n",
                  "gauss8", (Scheme){0});
    assert_int_equal(trial_run(trial, 2, 0.01), RUN_OK);
    CHECK_NEAR(trial->final[0].hi, exp(-2), 1e-14);
    trial_free(trial);
}

/* Gauss keeps quadratic invariants exactly, so any drift is the solve's. */
static void stopping_the_iteration_leaves_no_drift(void **state)
{
    (void)state;
    Trial *trial = trial_new(
        "[equations]\nx'' = -x\nenergy = (x^2 + x_dot^2)/2\n[initial]\nx = 1\nx_dot = 0\n",
        "gauss8", (Scheme){0});
    assert_int_equal(trial_run(trial, 5e4, 0.5), RUN_OK);
    CHECK(trial->energy_change < 1e5 * 0x1p-54, "the energy moved by %g in 1e5 steps",
          trial->energy_change);
    trial_free(trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gauss_is_solved_to_round_off),
        cmocka_unit_test(a_solve_without_a_solution_fails_the_run),
        cmocka_unit_test(slow_convergence_is_finished_or_refused),
        cmocka_unit_test(a_state_that_is_only_rounding_does_not_stop_a_solve),
        cmocka_unit_test(stopping_the_iteration_leaves_no_drift),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
