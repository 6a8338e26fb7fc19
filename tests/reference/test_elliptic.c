#include "support/check.h"

#include "base/memory.h"
#include "support/solved.h"

#define ESCAPE_SPEED "2*sqrt(9.81/1.05)"

/* The built-in pendulum, and the same one as a user would type it, which goes to Taylor series. */
static void solve_both_ways(Solved *exact, Solved *series, const char *theta, const char *omega,
                            const char *duration)
{
    ReferenceRequest request = {.duration = duration, .epsilon = QUAD_EPSILON};
    char *start = string_printf("[initial]\ntheta = %s\nomega = %s\n", theta, omega);
    char *typed =
        string_printf("[equations]\ntheta' = omega\nomega' = -9.81/1.05*sin(theta)\n%s", start);
    *exact = solved_new("simple", start, request);
    *series = solved_new(typed, NULL, request);
    assert_string_equal(reference_kind(exact->reference), "elliptic");
    assert_string_equal(reference_kind(series->reference), "taylor");
    free(start);
    free(typed);
}

static void check_agreement(const char *theta, const char *omega)
{
    Solved exact, series;
    solve_both_ways(&exact, &series, theta, omega, "20");
    for (size_t i = 0; i < 2; i++) {
        Wide a = reference_final(exact.reference)[i], b = reference_final(series.reference)[i];
        CHECK(fabs(wide_difference(a, b)) <= 1e-34, "from (%s, %s): %.17g and %.17g differ by %g",
              theta, omega, a.hi, b.hi, wide_difference(a, b));
        double range = reference_ranges(series.reference)[i];
        CHECK_NEAR(reference_ranges(exact.reference)[i], range, 0.01 * range + 1e-30);
    }
    for (int k = 0; k <= 500; k++) {
        double a[2], b[2];
        reference_at(exact.reference, k / 25.0, a);
        reference_at(series.reference, k / 25.0, b);
        for (size_t i = 0; i < 2; i++)
            CHECK_NEAR(a[i], b[i], 1e-15 * (10 + fabs(b[i])));
    }
    solved_free(&exact);
    solved_free(&series);
}

static void agrees_with_taylor_from_every_kind_of_start(void **state)
{
    (void)state;
    static const char *const starts[][2] = {
        {"pi/2", "0"},
        {"179.99*pi/180", "0"},
        {"0", "0"},
        {"1e-9", "0"},
        {"-1", "-2"},
        {"100", "1"},
        {"0", "7"},
        {"2", "-9"},
        {"pi", "1e-6"},
        {"-pi", "-3"},
        {"0", ESCAPE_SPEED},
        {"pi - 1e-15", "0"},
        {"0", ESCAPE_SPEED " + 1e-25"},
        {"1", "-" ESCAPE_SPEED "*cos(1/2)"},
    };
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        check_agreement(starts[i][0], starts[i][1]);
}

static void check_ends_on_top(const char *start)
{
    Solved solved = solved_new("simple", start, (ReferenceRequest){.duration = "1e5"});
    double y[2];
    reference_at(solved.reference, 5e4, y);
    CHECK_NEAR(y[0], M_PI, 1e-15);
    CHECK_NEAR(solved_distance(&solved, 0, "pi"), 0, 1e-40);
    CHECK_NEAR(solved_distance(&solved, 1, "0"), 0, 1e-40);
    solved_free(&solved);
}

static void stays_on_top_for_ever_on_the_separatrix(void **state)
{
    (void)state;
    check_ends_on_top("[initial]\ntheta = pi\n");
    check_ends_on_top("[initial]\ntheta = 0\nomega = " ESCAPE_SPEED "\n");
}

/* OEIS A256514: at this amplitude the period is twice the small-angle one. */
static void keeps_its_phase_over_a_long_run(void **state)
{
    (void)state;
#define AMPLITUDE "2.7882311241072043014215218475308907276159087254649493"
    Solved solved =
        solved_new("simple", "[parameters]\nl = 9.81\n[initial]\ntheta = " AMPLITUDE "\n",
                   (ReferenceRequest){.duration = "40000*pi"});
    CHECK_NEAR(solved_distance(&solved, 0, AMPLITUDE), 0, 1e-40);
    CHECK_NEAR(solved_distance(&solved, 1, "0"), 0, 1e-40);
    solved_free(&solved);
}

static void dense_output_keeps_its_digits_after_many_periods(void **state)
{
    (void)state;
    Solved whole = solved_new("simple", NULL, (ReferenceRequest){.duration = "1e5"});
    Solved part = solved_new("simple", NULL, (ReferenceRequest){.duration = "87654.5"});
    double y[2];
    reference_at(whole.reference, 87654.5, y);
    for (size_t i = 0; i < 2; i++)
        CHECK_NEAR(y[i], reference_final(part.reference)[i].hi, 5e-15);
    solved_free(&whole);
    solved_free(&part);
}

static void leaves_a_pendulum_without_gravity_to_taylor(void **state)
{
    (void)state;
    Solved solved = solved_new("simple", "[parameters]\ng = 0\n[initial]\nomega = 2\n",
                               (ReferenceRequest){.duration = "3"});
    CHECK_NEAR(solved_distance(&solved, 0, "pi/2 + 6"), 0, 1e-25);
    solved_free(&solved);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_taylor_from_every_kind_of_start),
        cmocka_unit_test(stays_on_top_for_ever_on_the_separatrix),
        cmocka_unit_test(keeps_its_phase_over_a_long_run),
        cmocka_unit_test(dense_output_keeps_its_digits_after_many_periods),
        cmocka_unit_test(leaves_a_pendulum_without_gravity_to_taylor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
