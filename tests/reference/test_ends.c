/* References that end early: where, why, and what is kept. */
#include "support/check.h"

#include "base/memory.h"
#include "base/text.h"
#include "support/solved.h"

static Solved solve(const char *system, const char *duration)
{
    return solved_new(system, NULL, (ReferenceRequest){.duration = duration});
}

/* By Taylor series, and again beside a state that makes the system stiff. */
static void check_end(const char *equation, const char *start, ReferenceEnd end, double t)
{
    for (int stiff = 0; stiff < 2; stiff++) {
        char *text = string_printf("[equations]\n%s\ns' = -%s*(s - cos(t))\n[initial]\n%s\ns = 0\n",
                                   equation, stiff ? "1e8" : "1", start);
        Solved solved = solve(text, "4");
        const Reference *reference = solved.reference;
        CHECK(reference_end(reference) == end, "%s\n%s", text, reference_note(reference));
        assert_string_equal(reference_kind(reference), stiff ? "gsl" : "taylor");
        assert_false(reference_known(reference));
        CHECK_NEAR(reference_end_time(reference), t, 1e-8);
        CHECK(reference_reach(reference) > 0.9 * t &&
                  reference_reach(reference) <= reference_end_time(reference),
              "%s reaches %g", equation, reference_reach(reference));
        CHECK(reference_ranges(reference)[0] < 25, "%s has a range of %g", equation,
              reference_ranges(reference)[0]);
        assert_true(isnan(reference_parting_rate(reference)));
        solved_free(&solved);
        free(text);
    }
}

static void ends_at_a_singularity(void **state)
{
    (void)state;
    check_end("y' = y^2", "y = 1", REFERENCE_SINGULAR, 1);
    check_end("y'' = -1/y^2", "y = 1\ny_dot = 0", REFERENCE_SINGULAR, M_PI / sqrt(8));
    check_end("y' = 1/(1 - t)^2", "y = 1", REFERENCE_SINGULAR, 1);
    check_end("y' = log(1 - t)", "y = 0", REFERENCE_SINGULAR, 1);
    check_end("y' = -1 - sqrt(y)", "y = 1", REFERENCE_SINGULAR, 2 - 2 * M_LN2);
}

static void ends_where_the_motion_chatters(void **state)
{
    (void)state;
    check_end("y' = 0.5 - floor(y)", "y = 0.25", REFERENCE_CHATTERS, 1.5);
}

static void a_lagrangian_collides_at_the_same_time(void **state)
{
    (void)state;
    Solved solved = solve("[lagrangian]\ncoordinates = x\nkinetic = x'^2/2\npotential = -1/x\n"
                          "[initial]\nx = 1\nx_dot = 0\n",
                          "3");
    CHECK_CONTAINS(reference_note(solved.reference), "singular at t = 1.11072");
    double energy = solved_energy(&solved, reference_reach(solved.reference));
    CHECK_NEAR(energy, -1, solved_energy_uncertainty(&solved));
    solved_free(&solved);
}

static void a_singularity_at_the_last_moment_is_one_too(void **state)
{
    (void)state;
    Solved solved = solve("[equations]\ny' = y^2\n[initial]\ny = 1\n", "1");
    assert_int_equal(reference_end(solved.reference), REFERENCE_SINGULAR);
    solved_free(&solved);
}

static void growth_past_a_double_is_no_singularity(void **state)
{
    (void)state;
    Solved solved = solve("[equations]\ny' = y\n[initial]\ny = 1\n", "1000");
    assert_int_equal(reference_end(solved.reference), REFERENCE_BUDGET);
    CHECK(reference_reach(solved.reference) > 650, "%s", reference_note(solved.reference));
    solved_free(&solved);
}

/* The true y sinks to e^-625 and is back at 1 by the end. */
static void the_fallback_stops_where_a_lost_state_grows_back(void **state)
{
    (void)state;
    Solved solved = solve(
        "[equations]\ny' = 50*(t - 5)*y\ns' = -1e8*(s - cos(t))\n[initial]\ny = 1\ns = 0\n", "10");
    assert_int_equal(reference_end(solved.reference), REFERENCE_SENSITIVE);
    solved_free(&solved);
}

/* Doubles lose the Lorenz system by t = 45, since its largest Lyapunov exponent is 0.906. */
static void hopeless_chaos_is_kept_for_longer_than_runs_last(void **state)
{
    (void)state;
    Solved partial = solve(LORENZ, "1e5"), whole = solve(LORENZ, "55");
    assert_int_equal(reference_end(partial.reference), REFERENCE_SENSITIVE);
    CHECK_CONTAINS(reference_note(partial.reference), "chaos");
    CHECK_NEAR(reference_parting_rate(partial.reference), 0.906, 0.2);
    CHECK(reference_reach(partial.reference) > 55, "%s", reference_note(partial.reference));
    double kept[3];
    reference_at(partial.reference, 55, kept);
    CHECK_NEAR(kept[0], reference_final(whole.reference)[0].hi,
               reference_uncertainties(partial.reference)[0]);
    solved_free(&partial);
    solved_free(&whole);
}

static void regular_motion_has_no_parting_rate(void **state)
{
    (void)state;
    static const struct {
        const char *force, *x, *v, *duration;
    } cases[] = {
        {"-sin(x)", "3", "0", "500"},          /* errors grow as a power of the time */
        {"x_dot/2 - 9*x", "1", "0", "100"},    /* the state itself grows */
        {"-sin(x)", "pi - 1e-12", "0", "300"}, /* away from a saddle */
        {"-sin(x)", "0", "2", "60"},           /* towards one */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *text = string_printf("[equations]\nx'' = %s\n[initial]\nx = %s\nx_dot = %s\n",
                                   cases[i].force, cases[i].x, cases[i].v);
        Solved solved = solve(text, cases[i].duration);
        assert_true(reference_known(solved.reference));
        CHECK(isnan(reference_parting_rate(solved.reference)), "%s parts", text);
        solved_free(&solved);
        free(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ends_at_a_singularity),
        cmocka_unit_test(ends_where_the_motion_chatters),
        cmocka_unit_test(a_lagrangian_collides_at_the_same_time),
        cmocka_unit_test(a_singularity_at_the_last_moment_is_one_too),
        cmocka_unit_test(growth_past_a_double_is_no_singularity),
        cmocka_unit_test(the_fallback_stops_where_a_lost_state_grows_back),
        cmocka_unit_test(hopeless_chaos_is_kept_for_longer_than_runs_last),
        cmocka_unit_test(regular_motion_has_no_parting_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
