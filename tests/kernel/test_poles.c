#include "support/check.h"

#include <float.h>

#include "backend/poles.h"
#include "base/memory.h"
#include "model/values.h"
#include "support/systems.h"
#include "support/trial.h"

#define FALL "\n[initial]\nx = 1\nx_dot = 0\n"
#define WELL(potential) \
    "[lagrangian]\ncoordinates = x\nkinetic = x'^2/2\npotential = " potential FALL
/* x passes 0 at t = 1.003, whatever becomes of y. */
#define DRIFT(rate) "[equations]\nx' = -1\ny' = " rate "\n[initial]\nx = 1.003\ny = 0\n"

static const char plane_swing[] =
    "[lagrangian]\ncoordinates = x, phi\nkinetic = (x'^2 + sin(x)^2*phi'^2)/2\n"
    "potential = -9.81*cos(x)\n[initial]\nx = 0.5\nx_dot = 0\nphi = 0\nphi_dot = 0\n";

/* Whether a step of x from 0.004 to -0.006 meets a pole. The other states stay at their defaults.
 */
static bool meets_pole(const char *text)
{
    Error err = {0};
    System *system = system_of(text);
    Wide values[TRIAL_SYMBOLS];
    CHECK_OK(values_wide(values, system, (Overrides){0}, &err), &err);
    double from[TRIAL_SYMBOLS] = {0, 0.004}, to[TRIAL_SYMBOLS] = {0.01, -0.006};
    for (size_t i = 1; i < system->dim; i++)
        from[1 + i] = to[1 + i] = values[system->parameter_count + i].hi;
    Poles poles = poles_new(system);
    bool met = poles_possible(&poles, values) &&
               pole_between(&poles, values, from, to, DBL_EPSILON).state >= 0;
    poles_free(&poles);
    system_free(system);
    return met;
}

static void a_pole_is_found_however_it_is_typed(void **state)
{
    (void)state;
    static const char *const singular[] = {
        DRIFT("1/x"),
        DRIFT("x^-2"),
        DRIFT("1/(x*x)"),
        DRIFT("1/abs(x)"),
        DRIFT("x/abs(x)^3"),
        DRIFT("1/sqrt(x^2)"),
        DRIFT("1/r^2\n[definitions]\nr = 2*x"),
        DRIFT("x^n\n[parameters]\nn = -2"),
        DRIFT("1/(x^2 + a^2)\n[parameters]\na = 0"),
        DRIFT("1/(x^2 + y^2)^1.5"),
        DRIFT("1/(a*x^2 + y*y)\n[parameters]\na = 3"),
        DRIFT("tan(x + pi/2)"),
        DRIFT("1/tan(x)"),
        DRIFT("1/sinh(x)"),
        DRIFT("sec(x + pi/2)"),
        DRIFT("csc(x)"),
        DRIFT("cot(x)"),
        DRIFT("log10(abs(x))"),
        DRIFT("1/hypot(x, y)"),
        DRIFT("1/cbrt(x)"),
        DRIFT("if(x > -5, 1/x, 0)"),
        DRIFT("log(abs(x))"),
        DRIFT("abs(x)^-0.3"),
        DRIFT("1/(exp(x) - 1)"),
        DRIFT("1/log(1 + x)"),
        DRIFT("1/(1 - ((x + a)/a)^2)\n[parameters]\na = 3"),
        DRIFT("sin(x)/x^2"),
        DRIFT("(x + 1)/x"),
        DRIFT("1000 + x + 1e-9/x"),
        DRIFT("1e-200/x"),
        WELL("-1/x"),
        WELL("-1/abs(x)"),
        WELL("-x^-1"),
        WELL("log(x)"),
        WELL("abs(x)^0.5"),
        WELL("-abs(x)^n\n[parameters]\nn = -1"),
        WELL("tan(x + pi/2)"),
    };
    for (size_t i = 0; i < COUNT_OF(singular); i++)
        CHECK(meets_pole(singular[i]), "no pole in %s", singular[i]);
}

static void a_zero_that_the_rates_do_not_feel_is_no_pole(void **state)
{
    (void)state;
    static const char *const regular[] = {
        DRIFT("sin(x)/x"),
        DRIFT("sin(5000*x)/x"),
        DRIFT("sin(x)*x^-1"),
        DRIFT("(1 - cos(x))/x^2"),
        DRIFT("(sin(x) - x + x^3/6)/x^5"),
        DRIFT("x/(1 - exp(-x))"),
        DRIFT("x/abs(x)"),
        DRIFT("x/expm1(x)"),
        DRIFT("if(abs(x) > 1e-5, 1/x, 0)"),
        DRIFT("if(x > 5, log(x), 1)"),
        DRIFT("x*log(abs(x))"),
        DRIFT("x/abs(x)^0.5"),
        DRIFT("y/x"),
        DRIFT("atan(1/x)"),
        DRIFT("exp(-1/x^2)"),
        DRIFT("1/max(abs(x), 1e-5)"),
        DRIFT("x^n\n[parameters]\nn = 3"),
        DRIFT("k/x\n[parameters]\nk = 0"),
        DRIFT("1/(x^2 + a^2)\n[parameters]\na = 1e-5"),
        DRIFT("1/(x^2 + (y + 1e-5)^2)"),
        WELL("sin(x)/x"),
        plane_swing,
    };
    for (size_t i = 0; i < COUNT_OF(regular); i++)
        CHECK(!meets_pole(regular[i]), "a pole in %s", regular[i]);
}

/* So that their runs pay nothing for the watch. */
static void a_divisor_that_cannot_vanish_is_not_watched(void **state)
{
    (void)state;
    static const char *const safe[] = {
        "double",
        DRIFT("1/(2*a + b - b*cos(2*x))\n[parameters]\na = 1\nb = 5"),
        DRIFT("1/(a + sin(x)^2)\n[parameters]\na = 1"),
        DRIFT("1/(1 + exp(x))"),
    };
    for (size_t i = 0; i < COUNT_OF(safe); i++) {
        Error err = {0};
        System *system = system_of(safe[i]);
        Wide values[TRIAL_SYMBOLS];
        CHECK_OK(values_wide(values, system, (Overrides){0}, &err), &err);
        Poles poles = poles_new(system);
        CHECK(!poles_possible(&poles, values), "%s is watched", safe[i]);
        poles_free(&poles);
        system_free(system);
    }
}

/* From rest at distance 1, a body reaches the centre at t = pi/sqrt(8). */
static void a_fall_into_the_centre_ends_in_the_step_that_holds_it(void **state)
{
    (void)state;
    static const char *const falls[] = {
        "[equations]\nx'' = -x^-2" FALL,
        WELL("-1/x"),
        ("[lagrangian]\ncoordinates = x, y\nkinetic = (x'^2 + y'^2)/2\n"
         "potential = -1/sqrt(x^2 + y^2)\n[initial]\nx = 0.6\ny = 0.8\nx_dot = 0\ny_dot = 0\n"),
    };
    static const char *const tried[] = {"rk4", "verlet", "gsl-rk4"};
    for (size_t i = 0; i < COUNT_OF(falls) * COUNT_OF(tried); i++) {
        const char *fall = falls[i / COUNT_OF(tried)], *method = tried[i % COUNT_OF(tried)];
        Trial *trial = trial_new(fall, method, (Scheme){0});
        trial_run(trial, 3, 0.01);
        CHECK(trial->outcome.ending == END_SINGULAR, "%s on %s: %s", method, fall,
              trial->outcome.note);
        CHECK_NEAR(trial->outcome.t_reached, floor(100 * M_PI / sqrt(8)) / 100, 1e-12);
        trial_free(trial);
    }
}

/* About one start in four has RK4's stages pass the centre, and throw the body back. */
static void no_start_survives_an_attracting_pole_and_all_survive_a_repelling_one(void **state)
{
    (void)state;
    enum { MEMBERS = 60, WIDTH = 3 };
    for (int lanes = 0; lanes < 2; lanes++) {
        Trial *trial =
            trial_new(WELL("k/abs(x)\n[parameters]\nk = 1"), "rk4", (Scheme){.lanes = lanes});
        double values[MEMBERS][WIDTH], final[2 * MEMBERS];
        RunStatus status[MEMBERS];
        for (int i = 0; i < MEMBERS; i++) {
            values[i][0] =
                i % 3 ? -1 : 0.01; /* the repelled turn round two steps from the centre */
            values[i][1] = 0.5 + 0.0137 * i;
            values[i][2] = -1;
        }
        Problem problem = trial_problem(trial, 3, 0.01);
        Members members = {MEMBERS, &values[0][0], final, status, NULL, NULL};
        stepper_run_members(trial->stepper, &problem, &members, &trial->outcome);
        for (int i = 0; i < MEMBERS; i++)
            CHECK(status[i] == (values[i][0] < 0 ? RUN_FAILED : RUN_OK), "member %d is %s", i,
                  run_status_name(status[i]));
        trial_free(trial);
    }
}

static void a_fast_decay_towards_a_pole_never_meets_it(void **state)
{
    (void)state;
    Trial *trial = trial_new("[equations]\nx' = -100*x\ny' = log(x)\n[initial]\nx = 1\ny = 0\n",
                             "rk4", (Scheme){0});
    assert_int_equal(trial_run(trial, 1, 0.01), RUN_OK);
    trial_free(trial);
}

static void a_plane_swing_passes_the_pole_of_its_coordinates(void **state)
{
    (void)state;
    static const char *const tried[] = {"rk4", "gauss4"}; /* the second steps in momenta */
    for (size_t i = 0; i < COUNT_OF(tried); i++) {
        Trial *sphere = trial_new(plane_swing, tried[i], (Scheme){0});
        Trial *plane = trial_new("[equations]\nx'' = -9.81*sin(x)\n[initial]\nx = 0.5\nx_dot = 0\n",
                                 tried[i], (Scheme){0});
        CHECK(trial_run(sphere, 3, 0.01) == RUN_OK, "%s", sphere->outcome.note);
        trial_run(plane, 3, 0.01);
        CHECK_NEAR(sphere->final[0].hi, plane->final[0].hi, 1e-12);
        trial_free(sphere);
        trial_free(plane);
    }
}

/* Gauss's stages lie inside a step, so it never divides by the 0 itself. */
static void a_pole_on_the_grid_is_met(void **state)
{
    (void)state;
    Trial *trial =
        trial_new("[equations]\ny' = 1/(t - 1)\n[initial]\ny = 0\n", "gauss4", (Scheme){0});
    assert_int_equal(trial_run(trial, 2, 0.125), RUN_FAILED);
    assert_true(trial->outcome.t_reached == 0.875);
    trial_free(trial);
}

static void each_member_is_judged_by_its_own_parameters(void **state)
{
    (void)state;
    enum { MEMBERS = 19, WIDTH = 3 };
    for (int lanes = 0; lanes < 2; lanes++) {
        Trial *trial = trial_new(DRIFT("(sin(x) + k)/x\n[parameters]\nk = 0"), "rk4",
                                 (Scheme){.lanes = lanes});
        double values[MEMBERS][WIDTH] = {0}, final[2 * MEMBERS];
        RunStatus status[MEMBERS];
        for (int i = 0; i < MEMBERS; i++) {
            values[i][0] = i % 3 == 2;
            values[i][1] = 0.103 + 0.1 * i;
        }
        Problem problem = trial_problem(trial, 1.75, 0.01);
        Members members = {MEMBERS, &values[0][0], final, status, NULL, NULL};
        stepper_run_members(trial->stepper, &problem, &members, &trial->outcome);
        for (int i = 0; i < MEMBERS; i++)
            assert_int_equal(status[i], values[i][0] && values[i][1] < 1.75 ? RUN_FAILED : RUN_OK);
        trial_free(trial);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pole_is_found_however_it_is_typed),
        cmocka_unit_test(a_zero_that_the_rates_do_not_feel_is_no_pole),
        cmocka_unit_test(a_divisor_that_cannot_vanish_is_not_watched),
        cmocka_unit_test(a_fall_into_the_centre_ends_in_the_step_that_holds_it),
        cmocka_unit_test(no_start_survives_an_attracting_pole_and_all_survive_a_repelling_one),
        cmocka_unit_test(a_fast_decay_towards_a_pole_never_meets_it),
        cmocka_unit_test(a_plane_swing_passes_the_pole_of_its_coordinates),
        cmocka_unit_test(a_pole_on_the_grid_is_met),
        cmocka_unit_test(each_member_is_judged_by_its_own_parameters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
