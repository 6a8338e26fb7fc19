#include "support/check.h"

#include "base/memory.h"
#include "support/trial.h"

/* On y' = z y, s-stage Gauss multiplies y by the (s, s) Pade approximant of exp(z). */
static double pade(int stages, double z)
{
    double term = 1, above = 1, below = 1;
    for (int k = 1; k <= stages; k++) {
        term *= z * (stages - k + 1) / (k * (2 * stages - k + 1));
        above += term;
        below += k % 2 ? -term : term;
    }
    return above / below;
}

static void gauss_is_solved_to_round_off(void **state)
{
    (void)state;
    const char *names[] = {"gauss2", "gauss4", "gauss8", "gauss16"};
    for (int i = 0; i < 4; i++) {
        Trial *trial = trial_new("[equations]\nbig' = 0\ny' = -y\n[initial]\nbig = 1e12\ny = 1\n",
                                 names[i], (Scheme){0});
        assert_int_equal(trial_run(trial, 4, 1), RUN_OK);
        CHECK_NEAR(trial->final[1].hi / pow(pade(1 << i, -1), 4), 1, 1e-14);
        trial_free(trial);
    }
}

/* A quarter of a car, whose steps onto its bump stop start where the force is far less noisy. */
static void rounding_in_a_stiff_contact_is_not_taken_for_failure(void **state)
{
    (void)state;
    Trial *trial = trial_new("[definitions]\nroad = 0.08*(1 + tanh((t - 0.2)/0.005))/2\n"
                             "F = 20000*(zu - zs) + 1500*(zu' - zs') + 5e7*max(0, zu - zs - 0.04)\n"
                             "[equations]\nzs'' = F/300\nzu'' = (-F + 200000*(road - zu))/40\n"
                             "[initial]\nzs = 0\nzu = 0\nzs_dot = 0\nzu_dot = 0\n",
                             "gauss2", (Scheme){.precision = PRECISION_FLOAT});
    for (int tenths = 7; tenths <= 12; tenths++)
        CHECK(trial_run(trial, 2, tenths * 1e-4) == RUN_OK, "at %de-4: %s", tenths,
              trial->outcome.note);
    trial_free(trial);
}

static void a_solve_without_a_solution_fails_the_run(void **state)
{
    (void)state;
    const char *names[] = {"gauss2", "verlet", "leapfrog"};
    for (size_t i = 0; i < COUNT_OF(names); i++) { /* v = 1 + h/2 v^2 has no real root for h = 2 */
        Trial *trial = trial_new("[equations]\nx'' = x_dot^2\n[initial]\nx = 0\nx_dot = 1\n",
                                 names[i], (Scheme){0});
        assert_int_equal(trial_run(trial, 2, 2), RUN_FAILED);
        CHECK_CONTAINS(trial->outcome.note, "did not converge");
        assert_true(trial->final[1].hi == 1);
        trial_free(trial);
    }
}

/* Near the edge of convergence the changes shrink slowly, and not in every pass. */
static void slow_convergence_is_finished_or_refused(void **state)
{
    (void)state;
    Trial *trial = trial_new("[equations]\ny' = -y\n[initial]\ny = 1\n", "gauss4", (Scheme){0});
    int solved = 0, refused = 0;
    for (int i = 0; i < 150; i++) {
        double h = 2 + 0.01 * i;
        if (trial_run(trial, h, h) == RUN_OK) {
            solved++;
            CHECK_NEAR(trial->final[0].hi, pade(2, -h), 2e-13);
        } else {
            refused++;
        }
    }
    assert_true(solved > 0 && refused > 0);
    trial_free(trial);
}

static void a_state_that_is_only_rounding_does_not_stop_a_solve(void **state)
{
    (void)state;
    Trial *trial =
        trial_new("[equations]\nx' = -x\ny' = (x + 1)^2 - x^2 - 2*x - 1\n[initial]\nx = 1\ny = 0\n",
                  "gauss8", (Scheme){0});
    assert_int_equal(trial_run(trial, 2, 0.01), RUN_OK);
    CHECK_NEAR(trial->final[0].hi, exp(-2), 1e-14);
    trial_free(trial);
}

/* The middle mass is at rest by symmetry, but its two springs round differently. */
static void noise_in_a_state_is_told_from_motion_in_any_units(void **state)
{
    (void)state;
    Trial *trial = trial_new("[equations]\n"
                             "a'' = -a - (a - b/u) - a_dot/100\n"
                             "b'' = u*((a - b/u) - (b/u - 3*c))\n"
                             "c'' = -c - (c - b/u/3) - c_dot/100\n"
                             "[parameters]\nu = 1\n"
                             "[initial]\na = 1\na_dot = 0\nb = 0\nb_dot = 0\nc = -1/3\nc_dot = 0\n",
                             "gauss4", (Scheme){0});
    const double rate = 0.005, frequency = sqrt(2 - rate * rate), end = 50;
    for (int power = -15; power <= 15; power += 15) {
        trial->values[0] = wide_of(pow(10, power));
        CHECK(trial_run(trial, end, 0.02) == RUN_OK, "1e%d: %s", power, trial->outcome.note);
        CHECK_NEAR(trial->final[0].hi,
                   exp(-rate * end) *
                       (cos(frequency * end) + rate / frequency * sin(frequency * end)),
                   1e-7); /* the phase errs by (h w)^4 w t / 720 = 6e-8 */
    }
    trial_free(trial);
}

/* The friction is bounded, so at this step the iteration hops about without overflowing. */
static void an_unrelated_large_state_does_not_hide_a_failed_solve(void **state)
{
    (void)state;
    const char *names[] = {"gauss2", "gauss8", "verlet"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Trial *trial = trial_new("[equations]\nbig'' = 0\nx'' = -tanh(100*x_dot)\n"
                                 "[initial]\nbig = 1e15\nbig_dot = 0\nx = 0\nx_dot = 0.01\n",
                                 names[i], (Scheme){0});
        CHECK(trial_run(trial, 1, 1) == RUN_FAILED, "%s ends at %g", names[i], trial->final[3].hi);
        trial_free(trial);
    }
}

/* Each energy is quadratic, or its truncation error is far below rounding, so only rounding moves
 * it. In n steps of under one rounding each, a random walk strays by under sqrt(n) on average. */
static void rounding_makes_gauss_walk_at_random_and_not_creep(void **state)
{
    (void)state;
    enum { STEPS = 100000, STARTS = 4 };
    static const char oscillator[] =
        "[equations]\nx'' = -x\nenergy = (x^2 + x_dot^2)/2\n[initial]\nx = 1\nx_dot = 0\n";
    static const char rigid_body[] = "[equations]\na' = b*c\nb' = -2*a*c\nc' = a*b\n"
                                     "energy = (a^2 + b^2 + c^2)/2\n"
                                     "[initial]\na = 1\nb = 0.3\nc = 0.2\n";
    static const char magnetic[] = "[equations]\nx'' = y_dot - x\ny'' = -x_dot - 2*y\n"
                                   "energy = (x_dot^2 + y_dot^2 + x^2 + 2*y^2)/2\n"
                                   "[initial]\nx = 1\ny = 0\nx_dot = 0\ny_dot = 0.3\n";
    static const char polar[] = "[lagrangian]\ncoordinates = r, f\npotential = r^2/2\n"
                                "kinetic = (r'^2 + r^2*f'^2)/2\n"
                                "[initial]\nr = 1\nf = 0\nr_dot = 0\nf_dot = 1.2\n";
    static const struct {
        const char *system, *method;
        double step;
        Precision precision;
    } cases[] = {
        {oscillator, "gauss4", 0.3, PRECISION_DOUBLE},
        {oscillator, "gauss16", 1.1, PRECISION_DOUBLE},
        {oscillator, "gauss8", 0.7, PRECISION_FLOAT},
        {oscillator, "gauss8", 0.7, PRECISION_LONG_DOUBLE},
        {rigid_body, "gauss8", 0.7, PRECISION_DOUBLE},
        {magnetic, "gauss16", 0.7, PRECISION_DOUBLE},
        {polar, "gauss16", 0.45, PRECISION_DOUBLE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scheme scheme = {.precision = cases[i].precision, .compensated = true};
        Trial *trial = trial_new(cases[i].system, cases[i].method, scheme);
        double mean = 0;
        for (int start = 0; start < STARTS; start++) {
            trial->initial[0] = wide_of(1 + start / 512.0);
            assert_int_equal(trial_run(trial, STEPS * cases[i].step, cases[i].step), RUN_OK);
            mean += trial->energy_change / precisions[scheme.precision].epsilon / STARTS;
        }
        CHECK(mean < sqrt(STEPS), "case %zu moves by %.0f roundings", i, mean);
        trial_free(trial);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gauss_is_solved_to_round_off),
        cmocka_unit_test(rounding_in_a_stiff_contact_is_not_taken_for_failure),
        cmocka_unit_test(a_solve_without_a_solution_fails_the_run),
        cmocka_unit_test(slow_convergence_is_finished_or_refused),
        cmocka_unit_test(a_state_that_is_only_rounding_does_not_stop_a_solve),
        cmocka_unit_test(noise_in_a_state_is_told_from_motion_in_any_units),
        cmocka_unit_test(an_unrelated_large_state_does_not_hide_a_failed_solve),
        cmocka_unit_test(rounding_makes_gauss_walk_at_random_and_not_creep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
