/* The trend and slope of errors whose nature is known by construction. */
#include "support/check.h"

#include <gsl/gsl_randist.h>

#include "base/memory.h"
#include "measure/trend.h"

enum { STEPS = 8000, DURATION = 80 };

static gsl_rng *random_source;

typedef double (*Curve)(double t);

static TrendEvidence evidence_for(const History *history)
{
    return (TrendEvidence){history, .conserved = true, .rounding = 1e-15, .added_up = 1e-13,
                           .scale = 100};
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

static double faint_line_under_ripple(double t)
{
    return ripple(t) + t / 40000;
}

/* The level and the band change together, as when a swing passes to another oscillator. */
static double slow_beat(double t)
{
    return (1 + t / 400) * one_sided_ripple(t);
}

static double explosion(double t)
{
    return exp(8 * t) * ripple(t);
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
        bool conserved;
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
        {hint_under_ripple, true, "drifting"},
        {one_jump, true, "unclear"},
        {slow_hump, true, "unclear"},
        {quick_rise, true, "unclear"},
        {as_large_as_the_motion, false, "unclear"},
        {widening_beats, false, "drifting"},
        {fitful_creep_under_spikes, true, "unclear"},
        {faint_line_under_ripple, true, "drifting"},
        {slow_beat, true, "bounded"},
        {explosion, true, "drifting"},
        {explosion, false, "drifting"},
        {last_bit, true, "round-off"},
    };
    const double planned[] = {DURATION, 777 * DURATION};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t p = 0; p < COUNT_OF(planned); p++) {
            History history;
            follow(&history, cases[i].error, planned[p]);
            TrendEvidence evidence = evidence_for(&history);
            evidence.conserved = cases[i].conserved;
            CHECK(strcmp(trend_of(&evidence).verdict, cases[i].trend) == 0,
                  "shape %zu, planned for %g s, is %s, not %s", i, planned[p],
                  trend_of(&evidence).verdict, cases[i].trend);
        }
}

static void test_a_few_swings_or_an_error_below_the_reference_show_no_trend(void **state)
{
    (void)state;
    History history;
    follow(&history, line_under_ripple, DURATION);
    TrendEvidence evidence = evidence_for(&history);
    evidence.motion = MOTION_FEW_SWINGS;
    assert_string_equal(trend_of(&evidence).verdict, "unclear");
    follow(&history, line, DURATION); /* It does not swing with the motion at all. */
    assert_string_equal(trend_of(&evidence).verdict, "drifting");
    evidence = evidence_for(&history);
    evidence.floor = 1e-5;
    assert_string_equal(trend_of(&evidence).verdict, "unclear");
}

static void test_random_walks_are_seldom_taken_for_anything_else(void **state)
{
    (void)state;
    enum { WALKS = 1000 };
    int recognised = 0, mistaken = 0;
    for (int i = 0; i < WALKS; i++) {
        History history;
        follow_random_walk(&history, 1e-6);
        TrendEvidence evidence = evidence_for(&history);
        const char *trend = trend_of(&evidence).verdict;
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
        assert_string_equal(trend_of(&evidence).verdict, "bounded");
    }
}

static void test_a_motion_that_passes_is_bounded_only_once_its_error_stops_growing(void **state)
{
    (void)state;
    const struct {
        Curve error;
        const char *trend;
    } cases[] = {
        {one_jump, "bounded"}, {saturation, "bounded"}, {line, "unclear"}, {slow_hump, "unclear"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        History history;
        follow(&history, cases[i].error, DURATION);
        TrendEvidence evidence = evidence_for(&history);
        evidence.motion = MOTION_PASSES;
        assert_string_equal(trend_of(&evidence).verdict, cases[i].trend);
    }
}

/* Of sin(rate t + 1) + slope t, with times and errors in other units, in blocks of some rows. */
static Trend trend_in_units(double rate, double slope, double time_unit, double unit, size_t block)
{
    static double times[STEPS], errors[STEPS];
    for (int i = 0; i < STEPS; i++) {
        double t = (double)DURATION * (i + 1) / STEPS;
        times[i] = t * time_unit;
        errors[i] = (sin(rate * t + 1) + slope * t) * unit;
    }
    History history;
    history_init(&history, DURATION * time_unit);
    for (size_t i = 0; i < STEPS; i += block)
        history_add(&history, times + i, errors + i, 1, block < STEPS - i ? block : STEPS - i);
    return trend_of(&(TrendEvidence){&history, .conserved = true, .scale = 100 * unit});
}

static void test_the_band_and_the_drift_are_found_apart_at_any_frequency(void **state)
{
    (void)state;
    /* From 3 swings in the run to 2 in each bin, through every resonance with bins and windows. */
    enum { RATES = 2000 };
    const double slope = 1e-3;
    int covered = 0;
    for (int i = 0; i < RATES; i++) {
        double swings = 3 * pow(2.0 * HISTORY_BINS / 3, (i + 1.0) / RATES),
               rate = 2 * M_PI * swings / DURATION;
        Trend level = trend_in_units(rate, 0, 1, 1, STEPS);
        CHECK(strcmp(level.verdict, "bounded") == 0, "%g swings are %s", swings, level.verdict);
        Trend sloping = trend_in_units(rate, slope, 1, 1, STEPS);
        covered += fabs(sloping.drift.value - slope) <= sloping.drift.uncertainty;
        if (swings < 12)
            continue;
        CHECK(strcmp(sloping.verdict, "drifting") == 0, "%g swings are %s", swings,
              sloping.verdict);
        CHECK_NEAR(sloping.drift.value, slope, 0.05 * slope);
        CHECK_NEAR(sloping.band.value, 1, 0.02);
    }
    CHECK(covered >= 0.95 * RATES, "the interval holds the slope %d times of %d", covered, RATES);
}

static void test_neither_units_nor_blocks_change_a_trend(void **state)
{
    (void)state;
    const double slope = 1e-4, units[] = {1e-60, 1e-15, 1e15, 1e60};
    Trend plain = trend_in_units(5.3, slope, 1, 1, STEPS),
          split = trend_in_units(5.3, slope, 1, 1, 7);
    assert_memory_equal(&plain, &split, sizeof plain);
    for (size_t i = 0; i < COUNT_OF(units); i++)
        for (size_t k = 0; k < COUNT_OF(units); k++) {
            Trend other = trend_in_units(5.3, slope, units[i], units[k], STEPS);
            assert_string_equal(other.verdict, plain.verdict);
            CHECK_NEAR(other.band.value / units[k], 1, 1e-3);
            CHECK_NEAR(other.drift.value / units[k] * units[i], slope, plain.drift.uncertainty);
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
        cmocka_unit_test(test_a_motion_that_passes_is_bounded_only_once_its_error_stops_growing),
        cmocka_unit_test(test_the_band_and_the_drift_are_found_apart_at_any_frequency),
        cmocka_unit_test(test_neither_units_nor_blocks_change_a_trend),
        cmocka_unit_test(test_the_slope_is_by_time_however_the_steps_are_spread),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    gsl_rng_free(random_source);
    return failures;
}
