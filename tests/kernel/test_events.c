#include "support/check.h"

#include <float.h>

#include "base/memory.h"
#include "base/text.h"
#include "expr/constant.h"
#include "support/switched.h"
#include "support/trial.h"

static const struct {
    const char *method;
    bool adaptive;
    double setting;
} methods_tried[] = {
    {"rk4", false, 0.003},      {"gauss8", false, 0.07},           {"dop853", true, 1e-12},
    {"taylor", true, 1e-12},    {"gauss16-adaptive", true, 1e-12}, {"gsl-rkf45", false, 0.007},
    {"gsl-rk8pd", true, 1e-12}, {"gsl-msadams", true, 1e-12},
};

static Trial *locating(const char *system, size_t row)
{
    return trial_new(system, methods_tried[row].method,
                     (Scheme){.adaptive = methods_tried[row].adaptive, .locate_events = true});
}

/* A constant pull towards 0 from x = 1 has the period 4 sqrt(2). Beside it, z sums a square wave,
 * and w a pulse that is over within a single step. */
static void jumps_are_located(void **state)
{
    (void)state;
    const char *system = "[equations]\nx'' = -sign(x)\nz' = sign(sin(10*t))\n"
                         "w' = (1 + sign(1e-6 - (t - 1.0005)^2))/2\n"
                         "[initial]\nx = 1\nx_dot = 0\nz = 0\nw = 0\n";
    double duration = 8 * sqrt(2);
    for (size_t row = 0; row < COUNT_OF(methods_tried); row++) {
        Trial *trial = locating(system, row);
        CHECK(trial_run(trial, duration, methods_tried[row].setting) == RUN_OK, "%s: %s",
              methods_tried[row].method, trial->outcome.note);
        CHECK_NEAR(trial->final[0].hi, 1, 1e-8);
        CHECK_NEAR(trial->final[1].hi, 0, 1e-8);
        CHECK_NEAR(trial->final[2].hi, acos(cos(10 * duration)) / 10, 1e-10);
        CHECK_NEAR(trial->final[3].hi, 2e-3, 1e-10);
        assert_int_equal(trial->outcome.counts.crossings, 4 + 36 + 2);
        trial_free(trial);
    }
}

static void chattering_ends_the_run_when_it_starts(void **state)
{
    (void)state;
    for (size_t row = 0; row < COUNT_OF(methods_tried); row += 2) {
        Trial *trial = locating("[equations]\ny' = 1 - 2*floor(y)\n[initial]\ny = 0\n", row);
        assert_int_equal(trial_run(trial, 2, methods_tried[row].setting), RUN_FAILED);
        CHECK_CONTAINS(trial->outcome.note, "chattering");
        CHECK_NEAR(trial->outcome.t_reached, 1, 1e-6);
        trial_free(trial);
    }
}

static void a_motion_at_rest_on_a_switch_stays_there(void **state)
{
    (void)state;
    for (size_t row = 0; row < COUNT_OF(methods_tried); row += 2) {
        Trial *trial = locating("[equations]\ny' = -sign(y)\n[initial]\ny = 0\n", row);
        assert_int_equal(trial_run(trial, 2, methods_tried[row].setting), RUN_OK);
        assert_true(trial->final[0].hi == 0);
        trial_free(trial);
    }
}

static void unlocated_chattering_ends_an_adaptive_run_too(void **state)
{
    (void)state;
    Trial *trial = trial_new("[equations]\ny' = -sign(y)\n[initial]\ny = 1\n", "dopri5",
                             (Scheme){.adaptive = true});
    assert_int_equal(trial_run(trial, 100, 1e-13), RUN_FAILED);
    assert_int_equal(trial->outcome.ending, END_CRAWLING);
    CHECK_NEAR(trial->outcome.t_reached, 1, 1e-3);
    trial_free(trial);
}

/* A Hertz contact is undefined past its switch. The bounce is elastic. */
static void a_side_need_not_exist_past_its_switch(void **state)
{
    (void)state;
    for (size_t row = 0; row < COUNT_OF(methods_tried); row++) {
        Trial *trial =
            locating("[equations]\nx'' = -max(x, 0)^1.5\n[initial]\nx = -1\nx_dot = 1\n", row);
        CHECK(trial_run(trial, 6, methods_tried[row].setting) == RUN_OK, "%s: %s",
              methods_tried[row].method, trial->outcome.note);
        CHECK_NEAR(trial->final[1].hi, -1, 1e-5);
        trial_free(trial);
    }
}

static double number(const char *text)
{
    Error err = {0};
    Wide value;
    CHECK_OK(constant_wide(&value, text, UNIT_PLAIN, (Place){0}, &err), &err);
    return value.hi;
}

/* Each case costs a kernel, so the methods take turns. */
static void conditions_and_staircases_are_located(void **state)
{
    (void)state;
    for (size_t i = 0; i < switched_case_count; i++) {
        const ClosedForm *c = &switched_cases[i];
        size_t row = i % COUNT_OF(methods_tried);
        char *text = string_printf("[equations]\ny' = %s\n[initial]\ny = %s\n", c->rate, c->start);
        Trial *trial = locating(text, row);
        RunStatus status = trial_run(trial, number(c->duration), methods_tried[row].setting);
        double error = fabs(trial->final[0].hi - number(c->exact));
        CHECK(status == RUN_OK && error < 1e-9, "%s, %s: off by %g %s", c->rate,
              methods_tried[row].method, error, trial->outcome.note);
        trial_free(trial);
        free(text);
    }
}

static void a_step_over_many_thresholds_loses_none(void **state)
{
    (void)state;
    for (Precision p = 0; p < PRECISION_COUNT; p++) {
        Trial *trial = trial_new("[equations]\ny' = mod(t, 1/8) < 1/32\nz' = floor(100*t)\n"
                                 "[initial]\ny = 0\nz = 0\n",
                                 "rk4", (Scheme){.precision = p, .locate_events = true});
        assert_int_equal(trial_run(trial, 2, 1), RUN_OK);
        double tolerance = 400 * fmax(precisions[p].epsilon, DBL_EPSILON);
        CHECK_NEAR(trial->final[0].hi, 0.5, tolerance);
        CHECK_NEAR(trial->final[1].hi, 199, 199 * tolerance);
        assert_in_range(trial->outcome.counts.crossings, 199 + 16, 199 + 31);
        assert_in_range(trial->outcome.counts.rejected, 1, 12 * 230);
        trial_free(trial);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jumps_are_located),
        cmocka_unit_test(chattering_ends_the_run_when_it_starts),
        cmocka_unit_test(a_motion_at_rest_on_a_switch_stays_there),
        cmocka_unit_test(unlocated_chattering_ends_an_adaptive_run_too),
        cmocka_unit_test(a_side_need_not_exist_past_its_switch),
        cmocka_unit_test(conditions_and_staircases_are_located),
        cmocka_unit_test(a_step_over_many_thresholds_loses_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
