#include "support/check.h"

#include "base/memory.h"
#include "support/trial.h"

static const char growth[] = "[equations]\ny' = y\n[initial]\ny = 1\n";
static const char oscillator[] = "[equations]\nx'' = -x\n[initial]\nx = 1\nx_dot = 1\n";

static void one_step_is_the_textbook_formula(void **state)
{
    (void)state;
    const double h = 0.5;
    const struct {
        const char *system, *method;
        double first_state;
        uint64_t evaluations;
    } rows[] = {
        {growth, "euler", 1 + h, 1},
        {growth, "heun", 1 + h + h * h / 2, 2},
        {growth, "rk4", 1 + h + h * h / 2 + h * h * h / 6 + h * h * h * h / 24, 4},
        {oscillator, "euler-cromer", 1 + h * (1 - h), 1},
        {oscillator, "verlet", 1 + h * (1 - h / 2), 2},
        {oscillator, "leapfrog", 1 + h - h * h / 2 * (1 + h / 2), 1},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Trial *trial = trial_new(rows[i].system, rows[i].method, (Scheme){0});
        assert_int_equal(trial_run(trial, h, h), RUN_OK);
        CHECK_NEAR(trial->final[0].hi, rows[i].first_state, 5e-16);
        assert_int_equal(trial->outcome.counts.evaluations, rows[i].evaluations);
        trial_free(trial);
    }
}

static void the_last_step_lands_on_the_duration(void **state)
{
    (void)state;
    Trial *trial = trial_new("[equations]\ny' = 1\n[initial]\ny = 0\n", "euler", (Scheme){0});
    const struct {
        double duration, dt;
        uint64_t steps;
    } rows[] = {{0.3, 0.1, 3}, {0.7, 0.1, 7}, {1.1, 0.1, 11},
                {1, 0.3, 4},   {1, 5, 1},     {-1, -0.25, 4}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_int_equal(trial_run(trial, rows[i].duration, rows[i].dt), RUN_OK);
        assert_int_equal(trial->outcome.counts.steps, rows[i].steps);
        assert_true(trial->outcome.t_reached == rows[i].duration);
        CHECK_NEAR(trial->final[0].hi, rows[i].duration, 1e-15);
    }
    trial_free(trial);
}

static void last_stages_are_reused(void **state)
{
    (void)state;
    Trial *verlet = trial_new(oscillator, "verlet", (Scheme){0});
    trial_run(verlet, 10, 0.1);
    assert_int_equal(verlet->outcome.counts.evaluations, 101);
    Trial *dopri = trial_new(oscillator, "dopri5", (Scheme){.adaptive = true});
    trial_run(dopri, 10, 1e-8);
    assert_int_equal(dopri->outcome.counts.evaluations,
                     2 + 6 * (dopri->outcome.counts.steps + dopri->outcome.counts.rejected));
    trial_free(verlet);
    trial_free(dopri);
}

static void compensation_keeps_what_plain_sums_drop(void **state)
{
    (void)state;
    const char *creep = "[equations]\ny' = 1e-17\n[initial]\ny = 1\n";
    Trial *plain = trial_new(creep, "euler", (Scheme){0});
    Trial *compensated = trial_new(creep, "euler", (Scheme){.compensated = true});
    trial_run(plain, 1e5, 1);
    trial_run(compensated, 1e5, 1);
    assert_true(plain->final[0].hi == 1);
    CHECK_NEAR(compensated->final[0].hi, 1 + 1e-12, 3e-16);
    trial_free(plain);
    trial_free(compensated);
}

/* 10 * 0.1 * sin(pi/6) is 1/2 only if the numbers and the sine have the run's own precision. */
static void constants_are_right_in_every_precision(void **state)
{
    (void)state;
    const char *system = "[parameters]\na = 0.1\n[equations]\ny' = a*sin(pi*x/6)\nx' = 0\n"
                         "[initial]\ny = 0\nx = 1\n";
    for (Precision precision = 0; precision < PRECISION_COUNT; precision++) {
        Trial *trial = trial_new(system, "euler", (Scheme){.precision = precision});
        trial_run(trial, 10, 10);
        CHECK_NEAR(wide_difference(trial->final[0], wide_of(0.5)), 0,
                   2 * precisions[precision].epsilon);
        trial_free(trial);
    }
}

static void projection_holds_the_energy_and_leaves_rest_alone(void **state)
{
    (void)state;
    Trial *trial = trial_new("[equations]\nx'' = -sin(x)\nenergy = x_dot^2/2 + 1 - cos(x)\n"
                             "[initial]\nx = 2\nx_dot = 0\n",
                             "rk4-projected", (Scheme){0});
    assert_int_equal(trial_run(trial, 100, 0.25), RUN_OK);
    assert_true(trial->energy_change < 1e-14);
    /* So small a swing is harmonic, and its energy is lost in the rounding of 1 - cos x. */
    const double amplitudes[] = {0, 1e-9, 1e-7};
    for (size_t i = 0; i < COUNT_OF(amplitudes); i++) {
        trial->initial[0] = wide_of(amplitudes[i]);
        assert_int_equal(trial_run(trial, 10, 0.01), RUN_OK);
        CHECK_NEAR(trial->final[0].hi, amplitudes[i] * cos(10), 1e-8 * amplitudes[i]);
    }
    trial_free(trial);
}

static void taylor_knows_every_function(void **state)
{
    (void)state;
    /* With x = t + 0.3, each state is the integral of its function from 0.3 to 0.8. */
    Trial *trial =
        trial_new("[equations]\nx' = 1\na' = tan(x) + tanh(x)\nb' = asin(x) + 2*acos(x)\n"
                  "c' = atan(x) + 2*atan2(1, x)\nd_' = sinh(x) + 2*cosh(x) + exp(x)\n"
                  "e' = log(x) + sqrt(x) + 1/x\nf' = x^0.3 + 2^x + t\n"
                  "[initial]\nx = 0.3\na = 0\nb = 0\nc = 0\nd_ = 0\ne = 0\nf = 0\n",
                  "taylor", (Scheme){.adaptive = true});
    assert_int_equal(trial_run(trial, 0.5, 1e-15), RUN_OK);
    double integral[6] = {0};
    for (int end = 0; end < 2; end++) {
        double x = end ? 0.8 : 0.3, t = x - 0.3;
        const double primitive[] = {log(cosh(x) / cos(x)),
                                    M_PI * x - x * asin(x) - sqrt(1 - x * x),
                                    M_PI * x - x * atan(x) + log(1 + x * x) / 2,
                                    cosh(x) + 2 * sinh(x) + exp(x),
                                    x * log(x) - x + 2 * x * sqrt(x) / 3 + log(x),
                                    pow(x, 1.3) / 1.3 + pow(2, x) / log(2) + t * t / 2};
        for (int i = 0; i < 6; i++)
            integral[i] = primitive[i] - integral[i];
    }
    for (int i = 0; i < 6; i++)
        CHECK_NEAR(trial->final[1 + i].hi, integral[i], 1e-14);
    assert_true(trial->outcome.counts.steps <
                20); /* a wrong term would pass its defect only in tiny steps */
    trial_free(trial);
}

static void taylor_is_not_fooled_by_a_gap(void **state)
{
    (void)state;
    Trial *trial = trial_new("[equations]\ny' = t^30*(2 - t)^2\n[initial]\ny = 0\n", "taylor",
                             (Scheme){.adaptive = true});
    assert_int_equal(trial_run(trial, 2, 1e-10), RUN_OK);
    CHECK_NEAR(trial->final[0].hi / (0x1p33 * 2 / (31. * 32 * 33)), 1, 1e-8);
    trial_free(trial);
}

static void a_blow_up_is_never_a_success(void **state)
{
    (void)state;
    const struct {
        const char *method;
        bool adaptive;
    } rows[] = {{"rk4", false}, {"gauss4", false}, {"dopri5", true}, {"taylor", true}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) { /* y = 1/(1 - t) */
        Trial *trial = trial_new("[equations]\ny' = y^2\n[initial]\ny = 1\n", rows[i].method,
                                 (Scheme){.adaptive = rows[i].adaptive});
        RunStatus status = trial_run(trial, 2, rows[i].adaptive ? 1e-9 : 1e-3);
        assert_true(status == RUN_DIVERGED || status == RUN_FAILED);
        CHECK_NEAR(trial->outcome.t_reached, 1, 0.01);
        assert_true(isfinite(trial->final[0].hi));
        trial_free(trial);
    }
}

static void a_pole_that_is_stepped_over_ends_the_run(void **state)
{
    (void)state;
    Trial *pole = trial_new("[equations]\nx' = -1\ny' = 1/x\n[initial]\nx = 1.003\ny = 0\n", "rk4",
                            (Scheme){0});
    assert_int_equal(trial_run(pole, 2, 0.01), RUN_FAILED);
    CHECK_CONTAINS(pole->outcome.note, "singular");
    CHECK_NEAR(pole->outcome.t_reached, 1, 1e-12);
    Trial *removable = trial_new(
        "[equations]\nx' = -1\ny' = sin(x)/x\n[initial]\nx = 1.003\ny = 0\n", "rk4", (Scheme){0});
    assert_int_equal(trial_run(removable, 2, 0.01), RUN_OK);
    trial_free(pole);
    trial_free(removable);
}

static void budgets_end_a_run(void **state)
{
    (void)state;
    Trial *trial = trial_new(oscillator, "verlet", (Scheme){0});
    Problem problem = trial_problem(trial, 1e12, 0.01);
    problem.time_limit = 0.01;
    stepper_run(trial->stepper, &problem, NULL, trial->final, &trial->outcome);
    assert_int_equal(trial->outcome.status, RUN_TIMED_OUT);
    problem.time_limit = 0;
    problem.step_limit = 1000;
    stepper_run(trial->stepper, &problem, NULL, trial->final, &trial->outcome);
    assert_int_equal(trial->outcome.status, RUN_FAILED);
    assert_int_equal(trial->outcome.counts.steps, 1000);
    trial_free(trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_step_is_the_textbook_formula),
        cmocka_unit_test(the_last_step_lands_on_the_duration),
        cmocka_unit_test(last_stages_are_reused),
        cmocka_unit_test(compensation_keeps_what_plain_sums_drop),
        cmocka_unit_test(constants_are_right_in_every_precision),
        cmocka_unit_test(projection_holds_the_energy_and_leaves_rest_alone),
        cmocka_unit_test(taylor_knows_every_function),
        cmocka_unit_test(taylor_is_not_fooled_by_a_gap),
        cmocka_unit_test(a_blow_up_is_never_a_success),
        cmocka_unit_test(a_pole_that_is_stepped_over_ends_the_run),
        cmocka_unit_test(budgets_end_a_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
