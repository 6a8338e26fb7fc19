/* Where Taylor series do not serve: stiff systems. */
#include "support/check.h"

#include "base/memory.h"
#include "base/text.h"
#include "support/solved.h"
#include "support/switched.h"

/* The answer is from the Bari Test Set, as in tests/data/published.json. */
static void solves_van_der_pol_by_implicit_steppers_and_says_so(void **state)
{
    (void)state;
    Solved solved = solved_new("[equations]\nx'' = 1000*(1 - x^2)*x_dot - x\n"
                               "[initial]\nx = 2\nx_dot = 0\n",
                               NULL, (ReferenceRequest){.duration = "2000"});
    assert_string_equal(reference_kind(solved.reference), "gsl");
    CHECK_CONTAINS(reference_note(solved.reference), "stiff");
    double error = reference_error(solved.reference);
    CHECK(error < 1e-8, "only good to %g", error);
    CHECK_NEAR(solved_distance(&solved, 0, "1.706167732170469"), 0, error);
    CHECK_NEAR(solved_distance(&solved, 1, "-0.8928097010248125e-3"), 0, error);
    solved_free(&solved);
}

static void stiff_dense_output_is_within_its_error_bar(void **state)
{
    (void)state;
    Solved solved = solved_new("[equations]\ny' = -1e7*(y - cos(t)) - sin(t)\nenergy = y\n"
                               "[initial]\ny = 1\n",
                               NULL, (ReferenceRequest){.duration = "10"});
    assert_string_equal(reference_kind(solved.reference), "gsl");
    double doubt = solved_energy_uncertainty(&solved);
    CHECK(doubt < 1e-9, "only good to %g", doubt);
    CHECK_NEAR(solved_distance(&solved, 0, "cos(10)"), 0, reference_error(solved.reference));
    for (int i = 0; i <= 1000; i++) {
        double energy = solved_energy(&solved, i / 100.0);
        CHECK_NEAR(energy, cos(i / 100.0), doubt);
    }
    solved_free(&solved);
}

/* The pulse adds 1e-15 sqrt(pi) to z, which is far below what GSL's steppers could tell. */
static void a_stiff_end_has_more_digits_than_a_double_for_a_study_in_quad(void **state)
{
    (void)state;
    Solved solved =
        solved_new("[equations]\ny' = -1e7*(y - cos(t)) - sin(t)\n"
                   "z' = y + 1e-12*exp(-((t - 0.7)/1e-3)^2)\n[initial]\ny = 1\nz = 0\n",
                   NULL, (ReferenceRequest){.duration = "pi/3", .epsilon = QUAD_EPSILON});
    CHECK_CONTAINS(reference_note(solved.reference), "radau5 in quad");
    double error = reference_error(solved.reference);
    CHECK(error < 1e-17, "only good to %g", error);
    CHECK_NEAR(solved_distance(&solved, 0, "1/2"), 0, error);
    CHECK_NEAR(solved_distance(&solved, 1, "sqrt(3)/2 + 1e-15*sqrt(pi)"), 0, error);
    solved_free(&solved);
}

/* A first-order equation for y, beside a state that makes the system stiff. */
static void check_stiff_cases(const ClosedForm *cases, size_t count)
{
    for (const ClosedForm *c = cases; c < cases + count; c++) {
        char *text = string_printf("[equations]\ny' = %s\ns' = -1e8*(s - cos(t)) - sin(t)\n"
                                   "[initial]\ny = %s\ns = 1\n",
                                   c->rate, c->start);
        Solved solved = solved_new(text, NULL, (ReferenceRequest){.duration = c->duration});
        assert_string_equal(reference_kind(solved.reference), "gsl");
        double distance = solved_distance(&solved, 0, c->exact);
        double claimed =
            fmin(reference_error(solved.reference), reference_uncertainties(solved.reference)[0]);
        CHECK(distance <= claimed, "%s is out by %g, and claims %g", c->rate, distance, claimed);
        double size = fmax(reference_ranges(solved.reference)[0],
                           fabs(reference_final(solved.reference)[0].hi));
        CHECK(claimed < 1e-6 * size, "%s is only good to %g", c->rate, claimed);
        solved_free(&solved);
        free(text);
    }
}

static void skips_no_pulse(void **state)
{
    (void)state;
    static const ClosedForm cases[] = {
        {"500*(sign(t - 5.123) - sign(t - 5.124))", "0", "10", "1"},
        {"exp(-((t - 7.3)/1e-4)^2)", "0", "10", "1e-4*sqrt(pi)"},
        {"1/cosh(1e5*(t - 7.3))^2", "1", "10", "1 + 2e-5"},
        {"1/(1 + ((t - 5.1)/1e-4)^20)", "1", "10", "1 + 1e-5*pi/sin(pi/20)"},
        {"sign((t - 1)^2 - 1e-14)", "0", "10", "10 - 4e-7"},
    };
    check_stiff_cases(cases, COUNT_OF(cases));
}

static void locates_switches_and_follows_arrivals(void **state)
{
    (void)state;
    static const ClosedForm cases[] = {
        {"sign(s)", "0", "10", "3*pi - 10"},
        {"-sqrt(y)", "1", "5", "0"},
        {"-sign(y)", "1/3", "2", "0"},
        {"1e-15*cos(10*t)", "0", "10", "1e-16*sin(100)"},
    };
    check_stiff_cases(cases, COUNT_OF(cases));
}

static void stiff_path_is_within_each_uncertainty(void **state)
{
    (void)state;
    Solved solved =
        solved_new("[equations]\nx' = -1e7*(x - 1e15*cos(t)) - 1e15*sin(t)\nq'' = -25*q\n"
                   "z' = sin(t)^2 + cos(t)^2 - 1\n"
                   "[initial]\nx = 1e15\nq = 1e-15\nq_dot = 0\nz = 0\n",
                   NULL, (ReferenceRequest){.duration = "4"});
    assert_true(reference_known(solved.reference));
    assert_string_equal(reference_kind(solved.reference), "gsl");
    const double *doubts = reference_uncertainties(solved.reference);
    CHECK(doubts[0] < 1e7 && doubts[1] < 1e-23, "only good to %g and %g", doubts[0], doubts[1]);
    for (int i = 0; i <= 1000; i++) {
        double t = i / 250.0, y[4];
        reference_at(solved.reference, t, y);
        CHECK_NEAR(y[0], 1e15 * cos(t), doubts[0]);
        CHECK_NEAR(y[1], 1e-15 * cos(5 * t), doubts[1]);
    }
    solved_free(&solved);
}

static void meets_conditions_and_staircases(void **state)
{
    (void)state;
    check_stiff_cases(switched_cases, switched_case_count);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meets_conditions_and_staircases),
        cmocka_unit_test(solves_van_der_pol_by_implicit_steppers_and_says_so),
        cmocka_unit_test(stiff_dense_output_is_within_its_error_bar),
        cmocka_unit_test(a_stiff_end_has_more_digits_than_a_double_for_a_study_in_quad),

        cmocka_unit_test(skips_no_pulse),
        cmocka_unit_test(locates_switches_and_follows_arrivals),
        cmocka_unit_test(stiff_path_is_within_each_uncertainty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
