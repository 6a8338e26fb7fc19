#include "support/check.h"

#include "base/memory.h"
#include "support/trial.h"

static const double LONG_TIME = 1e5;

/* How many times larger the energy error gets over a run than over its first tenth: 1 if it is
 * bounded, about 3 for a random walk, and 10 for a steady drift. */
static double growth(const char *system, const char *method, bool adaptive, double duration,
                     double setting)
{
    Trial *trial = trial_new(system, method, (Scheme){.adaptive = adaptive});
    CHECK(trial_run(trial, duration / 10, setting) == RUN_OK, "%s: %s", method,
          trial->outcome.note);
    double early = trial->energy_change;
    CHECK(trial_run(trial, duration, setting) == RUN_OK, "%s: %s", method, trial->outcome.note);
    double late = trial->energy_change;
    trial_free(trial);
    return late / early;
}

/* Long enough that truncation outweighs the round-off of a million steps. */
static double step_for_order(int order)
{
    return order <= 4 ? 0.0625 : order <= 8 ? 0.16 : order <= 10 ? 0.25 : 0.5;
}

static void symplectic_methods_keep_the_energy_bounded(void **state)
{
    (void)state;
    for (const Method *method = methods; method < methods + method_count; method++) {
        if (!(method->traits & METHOD_SYMPLECTIC) || method->engine == ENGINE_GSL ||
            method->traits & METHOD_NEEDS_CONSTRAINTS)
            continue;
        double factor =
            growth("simple", method->name, false, LONG_TIME, step_for_order(method->order));
        CHECK(factor < 1.2, "%s's energy error grew %g times", method->name, factor);
    }
}

static void rk4_and_dop853_drift(void **state)
{
    (void)state;
    CHECK_NEAR(growth("simple", "rk4", false, LONG_TIME, 0.02), 10, 1);
    CHECK_NEAR(growth("simple", "dop853", false, LONG_TIME, 0.125), 10, 1);
    CHECK_NEAR(growth("simple", "dop853", true, LONG_TIME, 1e-9), 10, 1);
}

/* In (q, v), the error on the double pendulum would grow three- to ninefold. */
static void verlet_stays_bounded_where_forces_depend_on_velocity(void **state)
{
    (void)state;
    CHECK_NEAR(growth("spring", "verlet", false, LONG_TIME, 0.1), 1, 0.2);
    CHECK_NEAR(growth("double", "verlet", false, 2e4, 0.005), 1, 0.2);
}

/* The series from this start has only the powers t^(4k + 2). The truth is tests/data/states.csv's.
 */
static void taylor_is_right_at_every_tolerance(void **state)
{
    (void)state;
    static const double truth[] = {1.54892351841982514675091, 0.639278076913707277406256};
    Trial *trial = trial_new("simple", "taylor", (Scheme){.adaptive = true});
    for (int quarter_decades = 4 * 6; quarter_decades <= 4 * 15; quarter_decades++) {
        double tolerance = pow(10, -quarter_decades / 4.0);
        assert_int_equal(trial_run(trial, 80, tolerance), RUN_OK);
        /* Each step may err by the tolerance, and an error of energy grows into one of phase. */
        double allowed = 10 * tolerance * trial->outcome.counts.steps;
        for (size_t i = 0; i < COUNT_OF(truth); i++)
            CHECK(fabs(trial->final[i].hi - truth[i]) < allowed, "at %g, the error is %g, over %g",
                  tolerance, trial->final[i].hi - truth[i], allowed);
    }
    trial_free(trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(symplectic_methods_keep_the_energy_bounded),
        cmocka_unit_test(rk4_and_dop853_drift),
        cmocka_unit_test(verlet_stays_bounded_where_forces_depend_on_velocity),
        cmocka_unit_test(taylor_is_right_at_every_tolerance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
