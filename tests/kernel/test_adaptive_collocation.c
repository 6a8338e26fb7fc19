#include "support/check.h"

#include "backend/formulation.h"
#include "backend/side_step.h"
#include "base/memory.h"
#include "support/trial.h"

static Trial *adaptive_trial(const char *system, Scheme scheme)
{
    scheme.adaptive = true;
    return trial_new(system, "gauss16-adaptive", scheme);
}

static double rippled(double t)
{
    return sin(t) + 1e-6 * sin(40 * t);
}

static double two_modes(double t)
{
    return cos(t) + 1e-4 * cos(7 * t);
}

static double triangle(double t)
{
    return acos(cos(1.3 * t)) / 1.3;
}

static double relaxed(double t)
{
    return cos(t) - exp(-100 * t);
}

/* None of these magnifies an error, so a run errs by at most the sum of its steps' errors. */
static void no_tolerance_misses_what_the_stages_alone_would_hide(void **state)
{
    (void)state;
    static const struct {
        const char *name, *text;
        double (*truth)(double t);
    } cases[] = {
        {"a faint ripple", "[equations]\nx' = cos(t) + 4e-5*cos(40*t)\n[initial]\nx = 0\n",
         rippled},
        {"a faint fast mode",
         "[equations]\nx'' = -x - 24*(x - y)\ny'' = -y - 24*(y - x)\n"
         "[initial]\nx = 1.0001\ny = 0.9999\nx' = 0\ny' = 0\n",
         two_modes},
        {"jumps that are not located",
         "[equations]\nx' = if(sin(1.3*t) >= 0, 1, -1)\n[initial]\nx = 0\n", triangle},
        {"a decay too fast for the iteration",
         "[equations]\nx' = -100*(x - cos(t)) - sin(t)\n[initial]\nx = 0\n", relaxed},
    };
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        Trial *trial = adaptive_trial(cases[c].text, (Scheme){0});
        for (int eighths = 24; eighths <= 96; eighths++) {
            double tolerance = pow(10, -eighths / 8.0);
            assert_int_equal(trial_run(trial, 20, tolerance), RUN_OK);
            double error = fabs(trial->final[0].hi - cases[c].truth(20));
            CHECK(error <= tolerance * trial->outcome.counts.steps,
                  "%s at %.2g: an error of %.2g in %g steps", cases[c].name, tolerance, error,
                  trial->outcome.counts.steps);
        }
        trial_free(trial);
    }
}

/* After whole periods it is back at its start, here the far end of an orbit with e = 0.9. */
static void the_error_on_an_eccentric_orbit_falls_with_the_tolerance(void **state)
{
    (void)state;
    static const char *const forms[] = {
        "[equations]\nx'' = -x/(x^2 + y^2)^1.5\ny'' = -y/(x^2 + y^2)^1.5\n"
        "[initial]\nx = 1.9\ny = 0\nx' = 0\ny' = sqrt(0.1/1.9)\n",
        "[hamiltonian]\ncoordinates = x, y\nmomenta = u, v\nH = (u^2 + v^2)/2 - 1/sqrt(x^2 + y^2)\n"
        "[initial]\nx = 1.9\ny = 0\nu = 0\nv = sqrt(0.1/1.9)\n"};
    for (size_t f = 0; f < COUNT_OF(forms); f++) {
        Trial *trial = adaptive_trial(forms[f], (Scheme){0});
        for (int eighths = 32; eighths <= 88; eighths++) {
            double tolerance = pow(10, -eighths / 8.0), error = 0;
            assert_int_equal(trial_run(trial, 4 * M_PI, tolerance), RUN_OK);
            for (size_t i = 0; i < 4; i++)
                error = fmax(error, fabs(trial->final[i].hi - trial->initial[i].hi));
            const Counts *counts = &trial->outcome.counts;
            CHECK(error <= tolerance * counts->steps, "form %zu at %.2g: an error of %.2g", f,
                  tolerance, error);
            CHECK(counts->rejected <= counts->steps / 3, "form %zu at %.2g: %g rejected of %g", f,
                  tolerance, counts->rejected, counts->steps);
        }
        trial_free(trial);
    }
}

/* x = 1/(1 + t), which is 1/4 at t = 3. It changes in times of about 1, and a step errs as h^17. */
static void every_precision_reaches_its_own_rounding(void **state)
{
    (void)state;
    for (Precision precision = 0; precision < PRECISION_COUNT; precision++) {
        Trial *trial = adaptive_trial("[equations]\nx'' = -2*x*x'\n[initial]\nx = 1\nx' = -1\n",
                                      (Scheme){.precision = precision, .compensated = true});
        double epsilon = precisions[precision].epsilon;
        assert_int_equal(trial_run(trial, 3, epsilon), RUN_OK);
        CHECK_NEAR(wide_difference(trial->final[0], wide_of(0.25)), 0, 4 * epsilon);
        CHECK(trial->outcome.counts.steps < 4 * pow(epsilon, -1.0 / 17), "%s took %g steps",
              precisions[precision].name, trial->outcome.counts.steps);
        trial_free(trial);
    }
}

static void a_change_of_unit_changes_no_step(void **state)
{
    (void)state;
    Trial *trial =
        adaptive_trial("[equations]\nx'' = -x - x'/4\n[initial]\nx = 1\nx' = 0\n", (Scheme){0});
    assert_int_equal(trial_run(trial, 30, 1e-9), RUN_OK);
    const double final = trial->final[0].hi, evaluations = trial->outcome.counts.evaluations;
    for (int power = -600; power <= 600; power += 1200) {
        trial->initial[0] = wide_of(ldexp(1, power));
        Problem problem = trial_problem(trial, 30, 1e-9);
        problem.abs_tolerance = ldexp(1e-9, power);
        stepper_run(trial->stepper, &problem, NULL, trial->final, &trial->outcome);
        CHECK_NEAR(ldexp(trial->final[0].hi, -power), final, 0);
        CHECK_NEAR(trial->outcome.counts.evaluations, evaluations, 0);
    }
    trial_free(trial);
}

/* Each has the solution x = 2 + sin(t), and damps an error. Only a smooth one is differentiated. */
static void first_order_equations_meet_the_tolerance_in_either_form(void **state)
{
    (void)state;
    static const struct {
        const char *rate;
        bool differentiated;
    } cases[] = {
        {"cos(t)*(2 + sin(t))/x - x + 2 + sin(t)", true},
        {"cos(t) - sin(x - 2 - sin(t))", true},
        {"cos(t) + (2 + sin(t))^3/9 - x^3/9", true},
        {"cos(t) + sqrt(2 + sin(t)) - sqrt(x)", false},
        {"cos(t) + 2 + sin(t) - abs(x)", false},
    };
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        char *text = string_printf(
            "[equations]\nx' = %s\nclock' = 1\n[initial]\nx = 2\nclock = 0\n", cases[c].rate);
        const Scheme scheme = {.method = method_find("gauss16-adaptive"), .adaptive = true};
        Trial *trial = adaptive_trial(text, scheme);
        assert_int_equal(formulation_of(&scheme, trial->system, 2).differentiated,
                         cases[c].differentiated);
        for (int digits = 3; digits <= 13; digits++) {
            double tolerance = pow(10, -digits);
            assert_int_equal(trial_run(trial, 20, tolerance), RUN_OK);
            CHECK_NEAR(trial->final[0].hi, 2 + sin(20), 3 * tolerance);
            /* A wrong derivative would leave the error to the gap, and need thousands of steps. */
            CHECK(trial->outcome.counts.steps < 100, "%s took %g steps to %g", cases[c].rate,
                  trial->outcome.counts.steps, tolerance);
        }
        trial_free(trial);
        free(text);
    }
}

/* The steps take 1e9 units of time, and z has no size but the absolute tolerance's. */
static void a_state_at_rest_does_not_hold_the_step_down(void **state)
{
    (void)state;
    Trial *trial = adaptive_trial("[equations]\nx'' = -1e-18*x\nz'' = -1e-18*z\n"
                                  "[initial]\nx = 1\nx' = 1e-9\nz = 0\nz' = 0\n",
                                  (Scheme){0});
    Problem problem = trial_problem(trial, 1e10, 1e-9);
    problem.abs_tolerance = 1e-300;
    problem.step_limit = 1000;
    stepper_run(trial->stepper, &problem, NULL, trial->final, &trial->outcome);
    assert_int_equal(trial->outcome.status, RUN_OK);
    CHECK_NEAR(trial->final[0].hi, cos(10) + sin(10), 1e-8);
    trial_free(trial);
}

static void a_side_step_is_solved_to_the_runs_tolerance(void **state)
{
    (void)state;
    Trial *trial = adaptive_trial("[equations]\nx'' = -x\n[initial]\nx = 1\nx' = 0\n", (Scheme){0});
    Problem problem = trial_problem(trial, 10, 1e-11);
    SideStepper *side = side_stepper_new(trial->stepper, &problem);
    double row[8] = {[ROW_STATE] = 1}, between[2];
    assert_true(side_step(side, row, 1.5, between));
    CHECK_NEAR(between[0], cos(1.5), 1e-11);
    CHECK_NEAR(between[1], -sin(1.5), 1e-11);
    side_stepper_free(side);
    trial_free(trial);
}

static void it_ends_where_the_solution_does(void **state)
{
    (void)state;
    Trial *trial = adaptive_trial("[equations]\nx' = sqrt(1 - t)\n[initial]\nx = 0\n", (Scheme){0});
    assert_int_equal(trial_run(trial, 2, 1e-9), RUN_DIVERGED);
    CHECK_NEAR(trial->outcome.t_reached, 1, 1e-12);
    CHECK_NEAR(trial->final[0].hi, 2.0 / 3, 1e-8);
    trial_free(trial);
    trial = adaptive_trial("[equations]\nx' = x^2\n[initial]\nx = 1\n", (Scheme){0});
    for (int digits = 5; digits <= 12; digits++) {
        assert_int_equal(trial_run(trial, 2, pow(10, -digits)), RUN_FAILED);
        CHECK_NEAR(trial->outcome.t_reached, 1, pow(10, 1 - digits));
    }
    trial_free(trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_tolerance_misses_what_the_stages_alone_would_hide),
        cmocka_unit_test(the_error_on_an_eccentric_orbit_falls_with_the_tolerance),
        cmocka_unit_test(every_precision_reaches_its_own_rounding),
        cmocka_unit_test(a_change_of_unit_changes_no_step),
        cmocka_unit_test(first_order_equations_meet_the_tolerance_in_either_form),
        cmocka_unit_test(a_state_at_rest_does_not_hold_the_step_down),
        cmocka_unit_test(a_side_step_is_solved_to_the_runs_tolerance),
        cmocka_unit_test(it_ends_where_the_solution_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
