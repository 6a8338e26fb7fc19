/* Each state on its own scale, in any units, and the times that the motion calls for. */
#include "support/check.h"

#include "base/memory.h"
#include "base/text.h"
#include "support/solved.h"

/* q = size (1 - cos(w t)), beside a larger state that takes no notice of it. */
static void a_small_state_is_as_accurate_in_any_units(void **state)
{
    (void)state;
    static const double cases[][3] = {
        {1e7, 1e-9, 100}, {1e15, 1e-15, 100}, {1, 1e-15, 1e17}, {1e-15, 1e15, 1e-13}};
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        double size = cases[c][1], w = cases[c][2];
        char *text = string_printf("[equations]\nq'' = %g^2*(%g - q)\nx' = -%g*x/1e4\n"
                                   "[initial]\nq = 0\nq_dot = 0\nx = %g\n",
                                   w, size, w, cases[c][0]);
        char *duration = string_printf("100/%g", w);
        Solved solved = solved_new(text, NULL, (ReferenceRequest){.duration = duration});
        double doubt = reference_uncertainties(solved.reference)[0], y[3];
        CHECK(doubt < 1e-14 * size, "%s is only good to %g", text, doubt);
        CHECK_NEAR(reference_final(solved.reference)[0].hi, size * (1 - cos(100)), 1e-15 * size);
        reference_at(solved.reference, 1 / w, y);
        CHECK_NEAR(y[0], size * (1 - cos(1)), 1e-15 * size);
        solved_free(&solved);
        free(duration);
        free(text);
    }
}

static void states_that_are_zero_or_only_rounding_do_no_harm(void **state)
{
    (void)state;
    check_taylor_ends_at(
        "[equations]\nx'' = -x\nz'' = x^2 + x_dot^2 - 1\nw' = z\nu' = 0\nv' = sin(pi)\n"
        "[initial]\nx = 1\nx_dot = 0\nz = 0\nz_dot = 0\nw = 0\nu = 0\nv = 0\n",
        "10", "cos(10)");
}

static void ranges_and_times_catch_a_narrow_pulse(void **state)
{
    (void)state;
    Solved solved =
        solved_new("[equations]\ny' = -2e8*(t - 50.3)*exp(-1e8*(t - 50.3)^2)\n[initial]\ny = 0\n",
                   NULL, (ReferenceRequest){.duration = "100"});
    CHECK_NEAR(reference_ranges(solved.reference)[0], 1, 0.01);
    double highest = 0, t = 0, y;
    while (t < 100) {
        t = reference_next_time(solved.reference, t);
        reference_at(solved.reference, t, &y);
        highest = fmax(highest, y);
    }
    CHECK(highest > 0.8, "the times see only %g of the pulse", highest);
    solved_free(&solved);
}

static void times_go_on_through_every_period(void **state)
{
    (void)state;
    Solved solved = solved_new("simple", NULL, (ReferenceRequest){.duration = "1000"});
    double first_step = reference_next_time(solved.reference, 0);
    for (double t = 0; t < 1000;) {
        double next = reference_next_time(solved.reference, t);
        CHECK(next > t && next <= fmin(1000, t + 1.01 * first_step), "after %.17g comes %.17g", t,
              next);
        t = next;
    }
    solved_free(&solved);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_state_is_as_accurate_in_any_units),
        cmocka_unit_test(states_that_are_zero_or_only_rounding_do_no_harm),
        cmocka_unit_test(ranges_and_times_catch_a_narrow_pulse),
        cmocka_unit_test(times_go_on_through_every_period),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
