/* A draft kernel stands in for the tuned one wherever nothing is timed. */
#include "support/check.h"

#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "study/timing.h"
#include "support/trial.h"

/* With functions of numbers alone, which a compiler may work out itself, and unlike libm. */
static const char system_text[] =
    "[equations]\n"
    "x'' = -sin(x)*tanh(0.7) - cbrt(0.011)*x'*abs(x') + erf(0.3)*cos(t)/(2 + x^2)^1.5\n"
    "[initial]\nx = 2\nx_dot = 0\n";

static void a_draft_gives_the_bits_of_the_tuned_kernel_that_replaces_it(void **state)
{
    (void)state;
    static const struct {
        const char *method;
        bool adaptive;
    } cases[] = {{"verlet", false}, {"gauss4", false}, {"dopri5", true}, {"trapezoid", false}};
    Trial *trial = trial_new(system_text, "euler", (Scheme){0});
    Stepper *own = trial->stepper;
    Error err = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scheme scheme = {method_find(cases[i].method), .adaptive = cases[i].adaptive};
        double setting = scheme.adaptive ? 1e-8 : 0.05;
        trial->adaptive = scheme.adaptive;
        trial->stepper = stepper_new(trial->system, &scheme);
        CHECK_OK(stepper_load_draft(trial->stepper, &err), &err);
        assert_true(stepper_is_draft(trial->stepper));
        assert_int_equal(trial_run(trial, 20, setting), RUN_OK);
        Trial drafted = *trial;

        CHECK_OK(stepper_load(trial->stepper, &err), &err);
        assert_false(stepper_is_draft(trial->stepper));
        assert_int_equal(trial_run(trial, 20, setting), RUN_OK);
        assert_memory_equal(drafted.final, trial->final, 2 * sizeof(Wide));
        assert_memory_equal(&drafted.outcome.counts, &trial->outcome.counts, sizeof(Counts));
        stepper_free(trial->stepper);
    }
    trial->stepper = own;
    trial_free(trial);
}

static void a_draft_is_never_timed_nor_taken_when_the_tuned_kernel_is_cached(void **state)
{
    (void)state;
    Trial *trial = trial_new(system_text, "euler", (Scheme){0});
    Error err = {0};
    Stepper *cached = stepper_new(trial->system, &(Scheme){.method = method_find("euler")});
    CHECK_OK(stepper_load_draft(cached, &err), &err);
    assert_false(stepper_is_draft(cached));

    Stepper *draft = stepper_new(trial->system, &(Scheme){.method = method_find("heun")});
    CHECK_OK(stepper_load_draft(draft, &err), &err);
    Record record;
    record_init(&record, 2, 2, 1);
    record_set(&record.method, "heun");
    TimedRun run = {.record = &record, .stepper = draft, .problem = trial_problem(trial, 1, 0.1)};
    assert_int_equal(time_runs(&run, 1, (Progress){0}, &err), FAILED);
    assert_true(isnan(record.seconds));
    error_clear(&err);
    record_free(&record);
    stepper_free(draft);
    stepper_free(cached);
    trial_free(trial);
}

int main(void)
{
    char *empty_cache = NULL;
    Error err = {0};
    if (make_temporary_folder(&empty_cache, &err) != OK)
        return 1;
    setenv("XDG_CACHE_HOME", empty_cache, 1);
    free(empty_cache);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_draft_gives_the_bits_of_the_tuned_kernel_that_replaces_it),
        cmocka_unit_test(a_draft_is_never_timed_nor_taken_when_the_tuned_kernel_is_cached),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
