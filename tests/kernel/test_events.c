#include "support/check.h"

#include "base/memory.h"
#include "support/trial.h"

static const struct {
    const char *method;
    bool adaptive;
    double setting;
} methods_tried[] = {
    {"rk4", false, 0.003},        {"gauss8", false, 0.07},     {"dop853", true, 1e-12},
    {"taylor", true, 1e-12},      {"gsl-rkf45", false, 0.007}, {"gsl-rk8pd", true, 1e-12},
    {"gsl-msadams", true, 1e-12},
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
        assert_int_equal(trial->outcome.events, 4 + 36 + 2);
        trial_free(trial);
    }
}

static void chattering_ends_the_run_when_it_starts(void **state)
{
    (void)state;
    for (size_t row = 0; row < COUNT_OF(methods_tried); row += 2) {
        Trial *trial = locating("[equations]\ny' = -sign(y)\n[initial]\ny = 1\n", row);
        assert_int_equal(trial_run(trial, 2, methods_tried[row].setting), RUN_FAILED);
        CHECK_CONTAINS(trial->outcome.note, "chattering");
        CHECK_NEAR(trial->outcome.t_reached, 1, 1e-6);
        trial->initial[0] = wide_of(0); /* at rest on the switch, sign(0) = 0 keeps it there */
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
    CHECK_CONTAINS(trial->outcome.note, "chattering");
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jumps_are_located),
        cmocka_unit_test(chattering_ends_the_run_when_it_starts),
        cmocka_unit_test(unlocated_chattering_ends_an_adaptive_run_too),
        cmocka_unit_test(a_side_need_not_exist_past_its_switch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
