#include "support/check.h"

#include "base/memory.h"
#include "results/csv.h"
#include "support/solved.h"

static void check_published_digits(const Solved *solved, const char *quantity, const char *value,
                                   double t)
{
    double expected = strtod(value, NULL);
    if (strcmp(quantity, "energy") == 0) {
        double doubt = solved_energy_uncertainty(solved), energy = solved_energy(solved, t);
        CHECK_NEAR(energy, expected, fmin(doubt, 1e-11));
        /* A conserved energy is never taken from the reference, so its bound is of no account. */
        CHECK(doubt < 1e-11 || solved->truth->quantities[ENERGY].conserved,
              "the energy is only good to %g", doubt);
        return;
    }
    size_t state = system_find_symbol(solved->system, quantity) - solved->system->parameter_count;
    double last_digit = pow(10, floor(log10(fabs(expected))) - 23);
    double distance = solved_distance(solved, state, value);
    CHECK(distance <= 0.51 * last_digit, "%s at t = %g: %s is off by %g", solved->system->name, t,
          quantity, distance);
}

static void gives_all_24_digits_for_the_seven_systems(void **state)
{
    (void)state;
    char *path = source_path("tests/data/states.csv"), solved_for[64] = "", wanted[64];
    CsvReader *reader;
    Error err = {0};
    Solved solved = {0};
    size_t problems = 0;
    bool more;
    CHECK_OK(csv_reader_open(&reader, path, &err), &err);
    while (csv_next_row(reader, &more, &err) == OK && more) {
        const char *system = csv_field(reader, 0), *t = csv_field(reader, 1);
        snprintf(wanted, sizeof wanted, "%s %s", system, t);
        if (problems == 0 || strcmp(wanted, solved_for) != 0) {
            solved_free(&solved);
            solved = solved_new(system, NULL, (ReferenceRequest){.duration = t});
            memcpy(solved_for, wanted, sizeof wanted);
            problems++;
        }
        check_published_digits(&solved, csv_field(reader, 2), csv_field(reader, 3),
                               strtod(t, NULL));
    }
    assert_int_equal(problems, 21);
    solved_free(&solved);
    csv_reader_close(reader);
    free(path);
}

typedef struct {
    const char *slope, *start, *duration, *exact;
} Quadrature;

static void check_quadratures(const Quadrature *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *text = string_printf("[equations]\ny' = %s\n[parameters]\nn = 3\n[initial]\ny = %s\n",
                                   cases[i].slope, cases[i].start);
        check_taylor_ends_at(text, cases[i].duration, cases[i].exact);
        free(text);
    }
}

static void integrates_every_function(void **state)
{
    (void)state;
    static const Quadrature cases[] = {
        {"y*cos(t)", "1", "20", "exp(sin(20))"},
        {"tan(t)", "0", "1.5", "-log(cos(1.5))"},
        {"asin(t)", "0", "0.9", "0.9*asin(0.9) + sqrt(0.19) - 1"},
        {"acos(t)", "0", "0.9", "0.9*acos(0.9) - sqrt(0.19) + 1"},
        {"atan(t)", "0", "3", "3*atan(3) - log(10)/2"},
        {"atan2(sin(t), cos(t))", "0", "3", "4.5"},
        {"sinh(t) + 2*cosh(t)", "1", "2", "cosh(2) + 2*sinh(2)"},
        {"tanh(t)", "0", "30", "log(cosh(30))"},
        {"exp(-y)", "0", "5", "log(6)"},
        {"y*log(y)", "2", "1", "2^exp(1)"},
        {"sqrt(y)", "1", "4", "9"},
        {"1/y", "1", "4", "3"},
        {"y^0.3", "1", "10", "8^(1/0.7)"},
        {"2^t", "0", "3", "7/log(2)"},
        {"(t - 1)^n", "0", "3", "15/4"},
        {"(t + 1)^(-n)", "0", "1", "3/8"},
        {"0", "0", "1", "0"},
    };
    check_quadratures(cases, COUNT_OF(cases));
}

static void is_not_fooled_by_gaps_in_a_series(void **state)
{
    (void)state;
    static const Quadrature cases[] = {
        {"t^30", "0", "1", "1/31"},
        {"t^30", "0", "2", "2^31/31"},
        {"t^200", "0", "1", "1/201"},
        {"1 + t^100", "1", "1", "2 + 1/101"},
        {"sin(pi*t)^60*cos(pi*t)", "0", "6.5", "1/(61*pi)"},
        {"exp(-1e6*(t - 5)^2)", "0", "80", "sqrt(pi)/1000"},
        {"1/cosh(1e3*(t - 5))^2", "0", "80", "2/1000"},
        {"1/(1 + ((t - 5.1)/1e-4)^20)", "1", "80", "1 + 1e-5*pi/sin(pi/20)"},
    };
    check_quadratures(cases, COUNT_OF(cases));
}

static void passes_points_that_have_no_series(void **state)
{
    (void)state;
    static const Quadrature cases[] = {
        {"sqrt(t)", "0", "9", "18"},
        {"1e15*sqrt(max(t - 1, 0))", "0", "10", "18e15"},
        {"sqrt(abs(t - 1))", "0", "2", "4/3"},
        {"-1 - y*sqrt(y^2)", "1", "2", "-tanh(2 - pi/4)"},
        {"atan2(sin(t), cos(t))", "0", "5", "(5 - 2*pi)^2/2"},
        {"cos(t - 1)/(t - 1) - sin(t - 1)/(t - 1)^2", "0", "3", "sin(2)/2 - sin(1)"},
    };
    check_quadratures(cases, COUNT_OF(cases));
}

static void dense_output_is_as_good_as_a_double(void **state)
{
    (void)state;
    Solved solved =
        solved_new("[equations]\nx'' = -x\nenergy = x^2 + t\n[initial]\nx = 1\nx_dot = 0\n", NULL,
                   (ReferenceRequest){.duration = "50"});
    for (int i = 0; i <= 5000; i++) {
        double t = i / 100.0, y[2], energy = solved_energy(&solved, t);
        reference_at(solved.reference, t, y);
        CHECK_NEAR(y[0], cos(t), 1e-15);
        CHECK_NEAR(y[1], -sin(t), 1e-15);
        CHECK_NEAR(energy, cos(t) * cos(t) + t, solved_energy_uncertainty(&solved));
    }
    CHECK_NEAR(reference_ranges(solved.reference)[0], 2, 0.01);
    solved_free(&solved);
}

/* From a start on the stable manifold, any rounding grows as e^t while the solution decays. */
static void raises_its_precision_until_sensitivity_is_overcome(void **state)
{
    (void)state;
    check_taylor_ends_at("[equations]\nx'' = 2*x\n[initial]\nx = 1\nx_dot = -sqrt(2)\n", "200",
                         "exp(-200*sqrt(2))");
}

static void aims_below_the_precision_that_it_judges(void **state)
{
    (void)state;
    Solved solved = solved_new("[equations]\ny' = y*cos(t)\n[initial]\ny = 1\n", NULL,
                               (ReferenceRequest){.duration = "20", .epsilon = QUAD_EPSILON});
    CHECK(reference_error(solved.reference) < QUAD_EPSILON / 100, "too coarse for quad");
    CHECK_NEAR(solved_distance(&solved, 0, "exp(sin(20))"), 0, reference_error(solved.reference));
    solved_free(&solved);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_all_24_digits_for_the_seven_systems),
        cmocka_unit_test(integrates_every_function),
        cmocka_unit_test(is_not_fooled_by_gaps_in_a_series),
        cmocka_unit_test(passes_points_that_have_no_series),
        cmocka_unit_test(dense_output_is_as_good_as_a_double),
        cmocka_unit_test(raises_its_precision_until_sensitivity_is_overcome),
        cmocka_unit_test(aims_below_the_precision_that_it_judges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
