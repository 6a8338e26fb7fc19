/* The ways in which GSL's steppers mislead a caller, and that none of them reaches a result. */
#include "support/check.h"

#include "base/memory.h"
#include "support/trial.h"

static const char pendulum[] = "[equations]\nx'' = -sin(x)\nenergy = x_dot^2/2 - cos(x)\n"
                               "[initial]\nx = 2\nx_dot = 0\n";

/* Calls `check` for each GSL stepper, adaptive and, where it can be, at fixed steps. */
static void for_each_stepper(const char *system, void (*check)(Trial *, const Method *))
{
    int count = 0;
    for (const Method *method = methods; method < methods + method_count; method++) {
        count += method->engine == ENGINE_GSL;
        for (int fixed = 0;
             method->engine == ENGINE_GSL && fixed <= !!(method->traits & METHOD_FIXED_STEP);
             fixed++) {
            Trial *trial = trial_new(system, method->name, (Scheme){.adaptive = !fixed});
            check(trial, method);
            trial_free(trial);
        }
    }
    assert_int_equal(count, 11);
}

static void gsl_rk4_is_two_half_steps_and_its_evaluations_say_so(void **state)
{
    (void)state;
    Trial *gsl = trial_new(pendulum, "gsl-rk4", (Scheme){0}),
          *ours = trial_new(pendulum, "rk4", (Scheme){0});
    trial_run(gsl, 10, 0.1);
    trial_run(ours, 10, 0.05);
    CHECK_NEAR(gsl->final[0].hi, ours->final[0].hi, 1e-13);
    assert_int_equal(gsl->outcome.evaluations, 11 * 100);
    assert_int_equal(ours->outcome.evaluations, 8 * 100);
    trial_free(gsl);
    trial_free(ours);
}

static void check_stops_at_nan(Trial *trial, const Method *method)
{
    RunStatus status = trial_run(trial, 2, trial->adaptive ? 1e-6 : 0.01);
    CHECK(status == RUN_DIVERGED || status == RUN_FAILED, "%s is %s", method->name,
          run_status_name(status));
    CHECK_NEAR(trial->outcome.t_reached, 1, 0.02);
    assert_true(isfinite(trial->final[0].hi));
}

static void nan_is_never_a_success(void **state)
{
    (void)state;
    for_each_stepper("[equations]\ny' = sqrt(1 - t)\n[initial]\ny = 0\n", check_stops_at_nan);
}

static void check_repeats(Trial *trial, const Method *method)
{
    double setting = trial->adaptive ? 1e-6 : 0.1;
    CHECK(trial_run(trial, 10, setting) == RUN_OK, "%s: %s", method->name, trial->outcome.note);
    if (!trial->adaptive) /* no error test refuses a step, and t is not a running sum */
        assert_true(trial->outcome.steps == 100 && trial->outcome.rejected == 0);
    Problem problem = trial_problem(trial, 10, setting);
    problem.repeats = 3;
    Wide final[2];
    Outcome unrecorded;
    stepper_run(trial->stepper, &problem, NULL, final, &unrecorded);
    assert_memory_equal(final, trial->final, sizeof final);
    assert_int_equal(unrecorded.evaluations, trial->outcome.evaluations);
    assert_int_equal(unrecorded.rejected, trial->outcome.rejected);
    assert_int_equal(unrecorded.jacobians > 0, (method->traits & METHOD_NEEDS_JACOBIAN) != 0);
}

static void neither_recording_nor_repeating_changes_a_run(void **state)
{
    (void)state;
    for_each_stepper(pendulum, check_repeats);
}

static void fixed_steps_do_not_cut_the_newton_iteration_short(void **state)
{
    (void)state;
    Trial *trial = trial_new(pendulum, "gsl-rk4imp", (Scheme){0});
    assert_int_equal(trial_run(trial, 1000, 0.2), RUN_OK);
    assert_true(trial->energy_change < 1e-6); /* cut short, it drifts to 6e-2 */
    assert_int_equal(trial_run(trial, 1000, 50), RUN_FAILED);
    CHECK_CONTAINS(trial->outcome.note, "did not converge");
    trial_free(trial);
}

static void bsimp_gets_the_true_time_derivative(void **state)
{
    (void)state;
    Trial *trial = trial_new("[equations]\ny' = -50*(y - sin(t)) + cos(t)\n[initial]\ny = 0\n",
                             "gsl-bsimp", (Scheme){0});
    assert_int_equal(trial_run(trial, 1, 0.05), RUN_OK);
    CHECK_NEAR(trial->final[0].hi, sin(1), 1e-12);
    trial_free(trial);
}

static void a_step_that_bsimp_abandons_is_not_a_result(void **state)
{
    (void)state;
    Trial *trial = trial_new("driven", "gsl-bsimp", (Scheme){0});
    int abandoned = 0;
    for (int steps = 8; steps < 200; steps++) {
        if (trial_run(trial, 1, 1.0 / steps) == RUN_OK)
            CHECK_NEAR(trial->final[0].hi, 0.183831657338339079, 1e-11); /* data/states.csv */
        else
            abandoned += strstr(trial->outcome.note, "abandoned") != NULL;
    }
    print_message("%d of 192 runs had a step abandoned\n", abandoned);
    trial_free(trial);
}

static void tolerances_that_would_abort_or_never_end_do_neither(void **state)
{
    (void)state;
    Trial *trial = trial_new(pendulum, "gsl-msbdf", (Scheme){.adaptive = true});
    assert_int_equal(trial_run(trial, 1, 1e-30), RUN_UNSUPPORTED);
    CHECK_CONTAINS(trial->outcome.note, "finer than double");
    Problem problem = trial_problem(trial, 1, 1e-8);
    problem.abs_tolerance = 0; /* and x_dot starts at exactly 0 */
    stepper_run(trial->stepper, &problem, NULL, trial->final, &trial->outcome);
    assert_int_equal(trial->outcome.status, RUN_OK);
    trial_free(trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gsl_rk4_is_two_half_steps_and_its_evaluations_say_so),
        cmocka_unit_test(nan_is_never_a_success),
        cmocka_unit_test(neither_recording_nor_repeating_changes_a_run),
        cmocka_unit_test(fixed_steps_do_not_cut_the_newton_iteration_short),
        cmocka_unit_test(bsimp_gets_the_true_time_derivative),
        cmocka_unit_test(a_step_that_bsimp_abandons_is_not_a_result),
        cmocka_unit_test(tolerances_that_would_abort_or_never_end_do_neither),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
