/* The stiff methods: backward-euler, trapezoid, radau5 and rodas5p. */
#include "support/check.h"

#include "backend/side_step.h"
#include "base/memory.h"
#include "support/trial.h"

static const char *const newton_methods[] = {"backward-euler", "trapezoid", "radau5"};
static const char *const adaptive_methods[] = {"radau5", "rodas5p"};

/* `unit` multiplies the second state, and divides the third. */
static const char robertson[] =
    "[equations]\na' = -0.04*a + 1e4*b*c\nb' = unit*(0.04*a - 1e4*b*c - 3e7*(b/unit)^2)\n"
    "c' = 3e7*(b/unit)^2/unit\n[parameters]\nunit = 1\n[initial]\na = 1\nb = 0\nc = 0\n";
static const char van_der_pol[] =
    "[equations]\nx' = v\nv' = 1000*(1 - x^2)*v - x\n[initial]\nx = 2\nv = 0\n";
/* It follows sin(t) from any start, at the rate k. */
static const char prothero_robinson[] =
    "[equations]\ny' = -k*(y - sin(t)) + cos(t)\n[parameters]\nk = 1e6\n[initial]\ny = 0\n";

static void run_well(Trial *trial, double duration, double setting)
{
    CHECK(trial_run(trial, duration, setting) == RUN_OK, "at %g: %s, at t = %g", setting,
          trial->outcome.note, trial->outcome.t_reached);
}

/* A step multiplies the solution of y' = -y by a Pade approximant of exp(-h). */
static void a_step_is_the_stability_function_in_every_precision(void **state)
{
    (void)state;
    static const double fractions[][2] = {
        {1, 1 + 3}, {2 - 3, 2 + 3}, {60 - 72 + 27, 60 + 108 + 81 + 27}};
    for (size_t m = 0; m < COUNT_OF(newton_methods); m++)
        for (Precision precision = 0; precision < PRECISION_COUNT; precision++) {
            Trial *trial = trial_new("[equations]\ny' = -y\n[initial]\ny = 1\n", newton_methods[m],
                                     (Scheme){.precision = precision});
            trial->initial[0] = wide_of(fractions[m][1]);
            run_well(trial, 3, 3);
            CHECK_NEAR(wide_difference(trial->final[0], wide_of(fractions[m][0])), 0,
                       4 * fractions[m][1] * precisions[precision].epsilon);
            trial_free(trial);
        }
}

/* The true value is from GSL's bsimp and msbdf at a tolerance of 1e-13, which agree to 5e-12. */
static void newton_solves_robertson_from_its_start_in_any_units(void **state)
{
    (void)state;
    static const struct {
        const char *method;
        double dt, error;
    } cases[] = {{"backward-euler", 40, 0.1},
                 {"backward-euler", 0.1, 1e-3},
                 {"trapezoid", 0.1, 0.1},
                 {"radau5", 40, 1e-2},
                 {"radau5", 0.1, 1e-7}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Trial *trial = trial_new(robertson, cases[i].method, (Scheme){0});
        run_well(trial, 40, cases[i].dt);
        double a = trial->final[0].hi, evaluations = trial->outcome.counts.evaluations;
        CHECK_NEAR(a, 0.7158270687194, cases[i].error);
        CHECK_NEAR(a + trial->final[1].hi + trial->final[2].hi, 1, 1e-12);
        for (int power = -80; power <= 80; power += 160) {
            trial->values[0] = wide_of(ldexp(1, power));
            run_well(trial, 40, cases[i].dt);
            CHECK(trial->final[0].hi == a && trial->outcome.counts.evaluations == evaluations,
                  "%s depends on the unit", cases[i].method);
        }
        trial_free(trial);
    }
}

/* The slow motion ends at x = 1, at t = 807, and the solution beside the last one with it. */
static void newton_gets_over_the_jump_of_van_der_pol(void **state)
{
    (void)state;
    for (size_t m = 0; m < COUNT_OF(newton_methods); m++) {
        Trial *trial = trial_new(van_der_pol, newton_methods[m], (Scheme){0});
        for (int digits = -1; digits <= 1; digits++)
            run_well(trial, 1000, pow(10, digits));
        trial_free(trial);
    }
}

/* A diode charges a capacitor nearly to the supply's peak. Left where it is for a step, the voltage
 * would drive a current of exp(60). */
static void newton_comes_down_an_exponential(void **state)
{
    (void)state;
    for (size_t m = 0; m < COUNT_OF(newton_methods); m++) {
        Trial *trial = trial_new("[equations]\nu' = 1e-7*(exp((5*sin(t) - u)/0.026) - 1)\n"
                                 "[initial]\nu = 0\n",
                                 newton_methods[m], (Scheme){0});
        run_well(trial, 3, 0.3);
        /* Within 0.026 log(1e7) = 0.42 of the supply the current is 1, so it gets that close. */
        CHECK(trial->final[0].hi > 4.5 && trial->final[0].hi < 5, "%g", trial->final[0].hi);
        trial_free(trial);
    }
}

static void a_step_without_a_solution_fails(void **state)
{
    (void)state;
    Trial *trial =
        trial_new("[equations]\ny' = y^2\n[initial]\ny = 1\n", "backward-euler", (Scheme){0});
    assert_int_equal(trial_run(trial, 0.3, 0.3), RUN_FAILED); /* y = 1 + h y^2 needs h <= 1/4 */
    CHECK_CONTAINS(trial->outcome.note, "did not converge");
    run_well(trial, 0.1875, 0.1875);
    CHECK_NEAR(trial->final[0].hi, 4.0 / 3, 1e-15); /* and not the other root, 4 */
    trial_free(trial);
}

/* 1 - h J has 0 on its diagonal, so it cannot be factored without exchanging rows. */
static void rows_are_exchanged(void **state)
{
    (void)state;
    Trial *trial = trial_new("[equations]\nx' = x + y\ny' = y + z\nz' = x + z\n"
                             "[initial]\nx = 1\ny = 2\nz = 3\n",
                             "backward-euler", (Scheme){0});
    run_well(trial, 1, 1);
    static const double expected[] = {-3, -1, -2};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        CHECK_NEAR(trial->final[i].hi, expected[i], 1e-15);
    trial_free(trial);
}

/* x ends as rounding noise of exp(x) - 1, and z is never anything else. */
static void states_that_are_all_rounding_do_not_stop_newton(void **state)
{
    (void)state;
    for (size_t m = 0; m < COUNT_OF(newton_methods); m++) {
        Trial *trial = trial_new("[equations]\nx' = 10*(1 - exp(x))/(2 + sin(w))\nw' = 1\n"
                                 "z' = sin(w)^2 + cos(w)^2 - 1 - z^3\n"
                                 "[initial]\nx = 1\nw = 0\nz = 0\n",
                                 newton_methods[m], (Scheme){0});
        run_well(trial, 100, 0.25);
        CHECK_NEAR(trial->final[0].hi, 0, 1e-14);
        trial_free(trial);
    }
}

/* The true values are the Bari Test Set's. */
static void van_der_pol_is_reached(void **state)
{
    (void)state;
    for (size_t m = 0; m < COUNT_OF(adaptive_methods); m++) {
        Trial *trial = trial_new(van_der_pol, adaptive_methods[m], (Scheme){.adaptive = true});
        for (int digits = 5; digits <= 11; digits += 3) {
            double tolerance = pow(10, -digits);
            run_well(trial, 2000, tolerance);
            CHECK_NEAR(trial->final[0].hi, 1.706167732170469, 30 * tolerance);
            CHECK_NEAR(trial->final[1].hi, -0.8928097010248125e-3, tolerance);
            CHECK(trial->outcome.counts.steps < 100 * pow(tolerance, -0.25), "%g steps",
                  trial->outcome.counts.steps);
        }
        trial_free(trial);
    }
}

/* The Bari Test Set's E5, with y3' formed as that set forms it, so that rounding does the least
 * harm to y2 = y3 + y4. The true values are from SciPy, with y3 eliminated; the published ones,
 * computed in double, are a thousandth off. */
static void e5_is_reached(void **state)
{
    (void)state;
    static const char e5[] =
        "[definitions]\nr2 = A*y1 - M*C*y2*y3\nr4 = B*y1*y3 - C*y4\n"
        "[equations]\ny1' = -A*y1 - B*y1*y3\ny2' = r2\ny3' = r2 - r4\ny4' = r4\n"
        "[parameters]\nA = 7.89e-10\nB = 1.1e7\nC = 1.13e3\nM = 1e6\n"
        "[initial]\ny1 = 1.76e-3\ny2 = 0\ny3 = 0\ny4 = 0\n";
    static const struct {
        const char *method;
        Precision precision;
        double share;
    } cases[] = {{"radau5", PRECISION_DOUBLE, 1e-2},
                 {"radau5", PRECISION_QUAD, 1e-6},
                 {"rodas5p", PRECISION_QUAD, 1e-6}}; /* no iteration mends its rounding in double */
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Trial *trial = trial_new(e5, cases[i].method,
                                 (Scheme){.adaptive = true, .precision = cases[i].precision});
        Problem problem = trial_problem(trial, 1e13, 1e-8);
        problem.abs_tolerance = 1e-32;
        stepper_run(trial->stepper, &problem, NULL, trial->final, &trial->outcome);
        assert_int_equal(trial->outcome.status, RUN_OK);
        CHECK_NEAR(trial->final[1].hi / 8.8612335e-23, 1, cases[i].share);
        CHECK_NEAR(trial->final[2].hi / 8.8612335e-23, 1, cases[i].share);
        trial_free(trial);
    }
}

static void a_linear_system_needs_one_jacobian_unless_the_method_is_rosenbrocks(void **state)
{
    (void)state;
    Trial *radau = trial_new(prothero_robinson, "radau5", (Scheme){.adaptive = true}),
          *euler = trial_new(prothero_robinson, "backward-euler", (Scheme){0}),
          *rodas = trial_new(prothero_robinson, "rodas5p", (Scheme){0});
    run_well(radau, 10, 1e-8);
    CHECK(radau->outcome.counts.jacobians <= 1 + radau->outcome.counts.rejected, "%g Jacobians",
          radau->outcome.counts.jacobians);
    run_well(euler, 10, 0.125);
    assert_int_equal(euler->outcome.counts.jacobians, 1);
    assert_int_equal(euler->outcome.counts.evaluations, 2 * 80);
    run_well(rodas, 10, 0.125);
    assert_int_equal(rodas->outcome.counts.jacobians, 80);
    assert_int_equal(rodas->outcome.counts.evaluations, 8 * 80);
    CHECK_NEAR(rodas->final[0].hi, sin(10), 1e-9);
    trial_free(radau);
    trial_free(euler);
    trial_free(rodas);
}

/* Both are exact for y' = y to 1e-22 at this step, but for their coefficients. */
static void only_the_digits_of_rodas5p_limit_quad(void **state)
{
    (void)state;
    const Wide e = {2.718281828459045, 1.4456468917292502e-16, -2.1277171080381768e-33};
    double errors[COUNT_OF(adaptive_methods)];
    for (size_t m = 0; m < COUNT_OF(adaptive_methods); m++) {
        Trial *trial = trial_new("[equations]\ny' = y\n[initial]\ny = 1\n", adaptive_methods[m],
                                 (Scheme){.precision = PRECISION_QUAD});
        run_well(trial, 1, 0x1p-13);
        errors[m] = fabs(wide_difference(trial->final[0], e));
        trial_free(trial);
    }
    CHECK(errors[0] < 1e-22 && errors[1] < 1e-14 * e.hi && errors[1] > 1e-17, "%g, %g", errors[0],
          errors[1]);
}

/* A side step lifts the test of the error, but must still solve its equations. */
static void a_side_step_is_solved(void **state)
{
    (void)state;
    Trial *trial = trial_new("[equations]\ny' = -y^3\n[initial]\ny = 1\n", "radau5",
                             (Scheme){.adaptive = true});
    Problem problem = trial_problem(trial, 1, 1e-10);
    SideStepper *side = side_stepper_new(trial->stepper, &problem);
    double y = 0;
    assert_true(side_step(side, (const double[]){0, 1}, 0.03125, &y));
    CHECK_NEAR(y, 1 / sqrt(1.0625), 1e-10);
    side_stepper_free(side);
    trial_free(trial);
}

/* y follows |t - 1| at the rate k, so that it ends 1/k behind. */
static void events_are_located(void **state)
{
    (void)state;
    static const char kink[] = "[equations]\ny' = 1000*(abs(t - 1) - y)\nz' = sign(t - 1)\n"
                               "[initial]\ny = 1.001\nz = 0\n";
    for (const Method *method = methods; method < methods + method_count; method++)
        for (int adaptive = 0; adaptive <= !!(method->traits & METHOD_ADAPTIVE); adaptive++) {
            if (strcmp(method->family, "stiff") != 0)
                continue;
            Trial *trial = trial_new(kink, method->name,
                                     (Scheme){.adaptive = adaptive, .locate_events = true});
            run_well(trial, 3, adaptive ? 1e-9 : 0.007);
            assert_int_equal(trial->outcome.counts.crossings, 1);
            CHECK_NEAR(trial->final[0].hi, 1.999, 1e-9);
            CHECK_NEAR(trial->final[1].hi, 1, 1e-12);
            trial_free(trial);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_is_the_stability_function_in_every_precision),
        cmocka_unit_test(newton_solves_robertson_from_its_start_in_any_units),
        cmocka_unit_test(newton_gets_over_the_jump_of_van_der_pol),
        cmocka_unit_test(newton_comes_down_an_exponential),
        cmocka_unit_test(a_step_without_a_solution_fails),
        cmocka_unit_test(rows_are_exchanged),
        cmocka_unit_test(states_that_are_all_rounding_do_not_stop_newton),
        cmocka_unit_test(van_der_pol_is_reached),
        cmocka_unit_test(e5_is_reached),
        cmocka_unit_test(a_linear_system_needs_one_jacobian_unless_the_method_is_rosenbrocks),
        cmocka_unit_test(only_the_digits_of_rodas5p_limit_quad),
        cmocka_unit_test(a_side_step_is_solved),
        cmocka_unit_test(events_are_located),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
