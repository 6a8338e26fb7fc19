#include "support/check.h"

#include <gsl/gsl_rng.h>

#include "base/memory.h"
#include "verdict/order_fit.h"

enum { MOST_POINTS = 2000 };

typedef double (*ErrorLaw)(double dt);

/* Errors by a law, at geometric steps, with round-off of about `noise` * sqrt(steps) added. */
static ObservedOrder fit_law(ErrorLaw law, double from, double to, size_t count, double noise,
                             double stated, unsigned long seed)
{
    static OrderPoint points[MOST_POINTS];
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, seed);
    for (size_t i = 0; i < count; i++) {
        double dt = from * pow(to / from, (double)i / (double)(count - 1));
        double rounding = noise * (2 * gsl_rng_uniform(random) - 1) / sqrt(dt);
        points[count - 1 - i] = (OrderPoint){.dt = dt,
                                             .error = fabs(law(dt) + rounding),
                                             .rounding = rounding_bound(noise, 1, 1 / dt)};
    }
    gsl_rng_free(random);
    return order_fit(points, count, 1, stated);
}

static double fourth_order(double dt)
{
    return dt > 0.5 ? 1e6 * dt : 3 * pow(dt, 4) * (1 + 4 * dt);
}

static void finds_the_order_between_instability_and_round_off_at_any_spacing(void **state)
{
    (void)state;
    static const size_t counts[] = {13, 21, 60, MOST_POINTS};
    for (unsigned long seed = 1; seed <= 200; seed++) {
        ObservedOrder fit = fit_law(fourth_order, 1, 1e-6, counts[seed % 4], 1e-16, 4, seed);
        CHECK_NEAR(fit.order, 4, 0.1);
        CHECK(fit.dt_max < 0.5 && fit.dt_min > 1e-4, "fitted %g to %g", fit.dt_min, fit.dt_max);
        /* 3 dt^4 = 1e-16 / sqrt(dt) at 2.2e-4. */
        CHECK_NEAR(log10(fit.round_off_dt), log10(2.2e-4), 0.5);
    }
}

static void sees_no_round_off_where_there_is_none(void **state)
{
    (void)state;
    ObservedOrder fit = fit_law(fourth_order, 1e-2, 2.5e-3, 3, 1e-16, 4, 1);
    CHECK_NEAR(fit.order, 4, 0.05);
    CHECK_NEAR(fit.constant, 3, 0.6);
    assert_true(isnan(fit.round_off_dt));
    assert_string_equal(order_verdict(fit.order, 4), "ok");
}

static double cancelling(double dt)
{
    return 100 * pow(dt, 5) - pow(dt, 4);
}

static void waits_for_cancelling_terms_to_settle(void **state)
{
    (void)state;
    assert_true(isnan(fit_law(cancelling, 0.3, 0.05, 5, 0, 4, 1).order));
    assert_true(isnan(fit_law(cancelling, 0.3, 0.006, 12, 0, 4, 1).order));
    ObservedOrder fit = fit_law(cancelling, 0.3, 1e-4, 24, 0, 4, 1);
    CHECK_NEAR(fit.order, 4, 0.15);
    assert_true(isnan(fit.round_off_dt));
}

static double flawed(double dt)
{
    return pow(dt, 4) + 1e-5 * dt * dt;
}

static void reports_the_order_that_the_smallest_steps_show(void **state)
{
    (void)state;
    ObservedOrder fit = fit_law(flawed, 0.3, 1e-5, 20, 0, 4, 1);
    CHECK_NEAR(fit.order, 2, 0.05);
    assert_string_equal(order_verdict(fit.order, 4), "below stated order");
}

static double saturated(double dt)
{
    return 19 + sin(1 / dt);
}

static double inconsistent(double dt)
{
    return 0.1 + dt * dt;
}

static double exact(double dt)
{
    return 0 * dt;
}

static void gives_no_order_rather_than_a_wrong_one(void **state)
{
    (void)state;
    assert_true(isnan(fit_law(saturated, 0.1, 1e-5, 20, 1e-16, 1, 1).order));
    assert_true(isnan(fit_law(fourth_order, 1e-2, 1e-3, 2, 0, 4, 1).order));
    assert_true(isnan(fit_law(fourth_order, 1e-2, 9e-3, 5, 0, 4, 1).order));
    ObservedOrder stuck = fit_law(inconsistent, 0.1, 1e-5, 20, 1e-16, 2, 1);
    assert_true(isnan(stuck.order) && isnan(stuck.round_off_dt));
    assert_string_equal(order_verdict(stuck.order, 2), "not asymptotic");
    for (unsigned long seed = 1; seed <= 200; seed++)
        assert_true(isnan(fit_law(exact, 1e-3, 1e-6, 10, 1e-16, 4, seed).order));
    assert_true(isnan(order_fit(NULL, 0, 1, 4).order));
}

static void never_fits_an_error_under_its_floor(void **state)
{
    (void)state;
    OrderPoint points[8];
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i] =
            (OrderPoint){.dt = pow(10, -(double)i), .error = pow(100, -(double)i), .floor = 1e-7};
    points[0].error = NAN;
    ObservedOrder fit = order_fit(points, COUNT_OF(points), INFINITY, NAN);
    CHECK_NEAR(fit.order, 2, 1e-9);
    CHECK_NEAR(fit.dt_min, 1e-3, 1e-12);
    CHECK_NEAR(fit.dt_max, 1e-1, 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_order_between_instability_and_round_off_at_any_spacing),
        cmocka_unit_test(sees_no_round_off_where_there_is_none),
        cmocka_unit_test(waits_for_cancelling_terms_to_settle),
        cmocka_unit_test(reports_the_order_that_the_smallest_steps_show),
        cmocka_unit_test(gives_no_order_rather_than_a_wrong_one),
        cmocka_unit_test(never_fits_an_error_under_its_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
