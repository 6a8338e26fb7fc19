/* The trend and slope of errors whose nature is known by construction. */
#include "support/check.h"

#include <gsl/gsl_randist.h>

#include "base/memory.h"
#include "study/trend.h"

enum { STEPS = 8000, DURATION = 80 };

static gsl_rng *random_source;

typedef double (*Curve)(double t);

static TrendEvidence evidence_for(const History *history)
{
    return (TrendEvidence){history,           .conservative = true,
                           .rounding = 1e-15, .roundings = STEPS,
                           .scale = 100,      .turns = TREND_TURNS};
}

static void follow(History *history, Curve error, double duration)
{
    history_init(history, duration);
    for (int i = 0; i <= STEPS; i++) {
        double t = (double)DURATION * i / STEPS, value = error(t);
        history_add(history, &t, &value, 1, 1);
    }
}

static void follow_random_walk(History *history, double step)
{
    history_init(history, DURATION);
    double value = 0;
    for (int i = 1; i <= STEPS; i++) {
        double t = (double)DURATION * i / STEPS;
        value += gsl_ran_gaussian_ziggurat(random_source, step);
        history_add(history, &t, &value, 1, 1);
    }
}

static double ripple(double t)
{
    return sin(5.3 * t);
}

static double one_sided_ripple(double t)
{
    return 1 - cos(5.3 * t);
}

static double beats(double t)
{
    return sin(5.3 * t) + sin(5.9 * t);
}

static double line(double t)
{
    return -3e-7 * t;
}

static double line_under_ripple(double t)
{
    return ripple(t) + t / 40;
}

static double hint_under_ripple(double t)
{
    return ripple(t) + t / 800;
}

static double exponential(double t)
{
    return expm1(t / 10);
}

static double saturation(double t)
{
    return expm1(-t / 10);
}

static double widening_ripple(double t)
{
    return t * ripple(t);
}

static double one_jump(double t)
{
    return t > 30 ? 1 : 0;
}

static double quick_rise(double t)
{
    return -expm1(-20 * t) + ripple(t) / 10;
}

static double as_large_as_the_motion(double t)
{
    return 100 * ripple(t);
}

static double widening_beats(double t)
{
    return t * sin(t / 3);
}

static double fitful_creep_under_spikes(double t)
{
    return (t / DURATION + sin(t / 3) / 8) / 8 - pow(ripple(t), 20);
}

static double slow_hump(double t)
{
    return sin(M_PI * t / DURATION);
}

static double dying_ripple(double t)
{
    return exp(-t / 25) * ripple(t);
}

static double last_bit(double t)
{
    return ripple(t) > 0 ? 1e-15 : 0;
}

static void test_each_shape_gets_its_verdict_even_if_the_run_ends_early(void **state)
{
    (void)state;
    const struct {
        Curve error;
        bool conservative;
        const char *trend;
    } cases[] = {
        {ripple, true, "bounded"},
        {one_sided_ripple, true, "bounded"},
        {beats, true, "bounded"},
        {dying_ripple, false, "bounded"},
        {line, true, "drifting"},
        {line_under_ripple, true, "drifting"},
        {exponential, true, "drifting"},
        {saturation, true, "drifting"},
        {widening_ripple, false, "drifting"},
        {hint_under_ripple, true, "unclear"},
        {one_jump, true, "unclear"},
        {slow_hump, true, "unclear"},
        {quick_rise, true, "unclear"},
        {as_large_as_the_motion, false, "unclear"},
        {widening_beats, false, "drifting"},
        {fitful_creep_under_spikes, true, "unclear"},
        {last_bit, true, "round-off"},
    };
    const double planned[] = {DURATION, 777 * DURATION};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t p = 0; p < COUNT_OF(planned); p++) {
            History history;
            follow(&history, cases[i].error, planned[p]);
            TrendEvidence evidence = evidence_for(&history);
            evidence.conservative = cases[i].conservative;
            CHECK(strcmp(energy_trend(&evidence), cases[i].trend) == 0,
                  "shape %zu, planned for %g s, is %s, not %s", i, planned[p],
                  energy_trend(&evidence), cases[i].trend);
        }
}

static void test_a_few_swings_or_an_error_below_the_reference_show_no_trend(void **state)
{
    (void)state;
    History history;
    follow(&history, line, DURATION);
    TrendEvidence evidence = evidence_for(&history);
    evidence.turns = 3;
    assert_string_equal(energy_trend(&evidence), "unclear");
    evidence = evidence_for(&history);
    evidence.floor = 1e-5;
    assert_string_equal(energy_trend(&evidence), "unclear");
}

static void test_random_walks_are_seldom_taken_for_anything_else(void **state)
{
    (void)state;
    enum { WALKS = 1000 };
    int recognised = 0, mistaken = 0;
    for (int i = 0; i < WALKS; i++) {
        History history;
        follow_random_walk(&history, i % 2 ? 1e-6 : 1e-16);
        TrendEvidence evidence = evidence_for(&history);
        evidence.conservative = i % 2;
        const char *trend = energy_trend(&evidence);
        recognised += strcmp(trend, "random-walk") == 0;
        mistaken += strcmp(trend, "random-walk") != 0 && strcmp(trend, "unclear") != 0;
    }
    CHECK(recognised >= 0.9 * WALKS && mistaken <= 0.01 * WALKS,
          "of %d walks, %d were recognised and %d mistaken", WALKS, recognised, mistaken);
}

static double noise(double t)
{
    (void)t;
    return gsl_ran_gaussian_ziggurat(random_source, 1);
}

static void test_noise_that_does_not_add_up_is_bounded(void **state)
{
    (void)state;
    for (int i = 0; i < 100; i++) {
        History history;
        follow(&history, noise, DURATION);
        TrendEvidence evidence = evidence_for(&history);
        assert_string_equal(energy_trend(&evidence), "bounded");
    }
}

static double parabola(double t)
{
    return t * t;
}

static void test_the_slope_is_by_time_however_the_steps_are_spread(void **state)
{
    (void)state;
    /* The least-squares slope of t^2 over 0..T is T, for even points and in the continuum. */
    History history;
    follow(&history, parabola, DURATION);
    CHECK_NEAR(history_slope(&history), DURATION, 1e-9);
    CHECK_NEAR(history_largest(&history), DURATION * DURATION, 0);

    history_init(&history, DURATION);
    for (int i = 0; i <= STEPS; i++) {
        double t = DURATION * pow((double)i / STEPS, 4), value = parabola(t);
        history_add(&history, &t, &value, 1, 1);
    }
    CHECK_NEAR(history_slope(&history), DURATION, 0.1);
}

int main(void)
{
    random_source = gsl_rng_alloc(gsl_rng_mt19937);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_shape_gets_its_verdict_even_if_the_run_ends_early),
        cmocka_unit_test(test_a_few_swings_or_an_error_below_the_reference_show_no_trend),
        cmocka_unit_test(test_random_walks_are_seldom_taken_for_anything_else),
        cmocka_unit_test(test_noise_that_does_not_add_up_is_bounded),
        cmocka_unit_test(test_the_slope_is_by_time_however_the_steps_are_spread),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    gsl_rng_free(random_source);
    return failures;
}
