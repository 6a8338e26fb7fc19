/* The interval of a median time, its noise, and the ripple about a fit. */
#include "support/check.h"

#include <gsl/gsl_randist.h>

#include "base/memory.h"
#include "measure/ripple.h"
#include "study/timing.h"
#include "verdict/cost.h"

enum { TRIALS = 4000, MOST_SAMPLES = 15 };

/* Both have the median 1. */
static double lognormal(const gsl_rng *source)
{
    return gsl_ran_lognormal(source, 0, 0.2);
}

static double with_rare_long_delays(const gsl_rng *source)
{
    return 0.9 + 0.1 * pow(2 * gsl_rng_uniform_pos(source), -3);
}

static double coverage(double (*draw)(const gsl_rng *), size_t count)
{
    gsl_rng *source = gsl_rng_alloc(gsl_rng_mt19937);
    int covered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double samples[MOST_SAMPLES];
        for (size_t i = 0; i < count; i++)
            samples[i] = draw(source);
        MedianInterval interval = median_interval(samples, count);
        CHECK(interval.low <= interval.median && interval.median <= interval.high,
              "the median lies outside its interval");
        covered += interval.low <= 1 && 1 <= interval.high;
    }
    gsl_rng_free(source);
    return (double)covered / TRIALS;
}

static void test_intervals_hold_the_true_median_95_times_in_100(void **state)
{
    (void)state;
    double least = 0.95 - 3 * sqrt(0.95 * 0.05 / TRIALS);
    for (size_t count = 2; count <= MOST_SAMPLES; count++) {
        double share = coverage(lognormal, count);
        CHECK(share >= least, "%zu samples cover %g", count, share);
        share = count >= 6 ? coverage(with_rare_long_delays, count) : 1;
        CHECK(share >= least, "%zu skewed samples cover %g", count, share);
    }
}

static void test_fifteen_samples_give_the_fourth_and_twelfth(void **state)
{
    (void)state;
    double samples[] = {15, 1, 14, 2, 13, 3, 12, 4, 11, 5, 10, 6, 9, 7, 8};
    MedianInterval interval = median_interval(samples, COUNT_OF(samples));
    CHECK_NEAR(interval.median, 8, 0);
    CHECK_NEAR(interval.low, 4, 0);
    CHECK_NEAR(interval.high, 12, 0);
}

static Cost cost_from(double *samples, size_t count)
{
    MedianInterval time = median_interval(samples, count);
    return (Cost){time.median, time.low, time.high};
}

static void test_one_wide_interval_does_not_tie_distant_times(void **state)
{
    (void)state;
    double quick[] = {104e-6, 105e-6, 106e-6}, alike[] = {105e-6, 107e-6, 110e-6};
    double disturbed[] = {10e-3, 11e-3, 900e-3};
    Cost slow = cost_from(disturbed, 3), fast = cost_from(quick, 3);
    CHECK(slow.low < fast.high, "the intervals should overlap, but one begins at %g", slow.low);
    CHECK(!costs_tie(fast, slow) && !costs_tie(slow, fast), "105 us ties with 11 ms");
    CHECK(costs_tie(fast, cost_from(alike, 3)), "105 us does not tie with 107 us");
    CHECK(cost_is_noisy(slow) && !cost_is_noisy(fast), "the wrong time is called noisy");
}

static void test_a_noisy_time_gets_more_samples_while_they_are_cheap(void **state)
{
    (void)state;
    double samples[MOST_TIMINGS];
    for (size_t i = 0; i < MOST_TIMINGS; i++)
        samples[i] = 1 + 0.001 * (double)i;
    CHECK(more_samples_wanted(samples, 15, 1e-3) == 0, "a steady time is sampled again");

    for (size_t i = 0; i < MOST_TIMINGS; i++)
        samples[i] = i % 2 ? 1 : 4;
    CHECK(more_samples_wanted(samples, 15, 1e-3) == 15, "a noisy time gets no second pass");
    CHECK(more_samples_wanted(samples, 15, 1) == 0, "a long run is sampled without end");
    CHECK(more_samples_wanted(samples, MOST_TIMINGS, 1e-3) == 0, "the samples would overflow");

    /* With one sample in four delayed, 15 are too few to tell, and 60 are enough. */
    for (size_t i = 0; i < MOST_TIMINGS; i++)
        samples[i] = i % 4 ? 1 : 50;
    CHECK(cost_is_noisy(cost_from(samples, 15)), "15 samples hide the delays");
    CHECK(!cost_is_noisy(cost_from(samples, MOST_TIMINGS)), "more samples do not help");
}

static void test_ripple_is_what_a_degree_six_polynomial_leaves(void **state)
{
    (void)state;
    enum { COUNT = 1000 };
    double times[COUNT], smooth[COUNT], rippled[COUNT];
    for (int i = 0; i < COUNT; i++) {
        double t = times[i] = 20 * pow(i / (COUNT - 1.0), 1.5);
        smooth[i] = 3 - t + pow(t / 10, 6);
        rippled[i] = smooth[i] + 0.01 * sin(12 * t);
    }
    CHECK_NEAR(ripple_of(times, smooth, COUNT), 0, 1e-12);
    CHECK_NEAR(ripple_of(times, rippled, COUNT), 0.01 / sqrt(2), 1e-4);
    assert_true(isnan(ripple_of(times, rippled, 10)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_intervals_hold_the_true_median_95_times_in_100),
        cmocka_unit_test(test_fifteen_samples_give_the_fourth_and_twelfth),
        cmocka_unit_test(test_one_wide_interval_does_not_tie_distant_times),
        cmocka_unit_test(test_a_noisy_time_gets_more_samples_while_they_are_cheap),
        cmocka_unit_test(test_ripple_is_what_a_degree_six_polynomial_leaves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
