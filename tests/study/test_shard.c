#include "support/check.h"

#include "base/memory.h"
#include "study/shard.h"

static Experiment *parse(const char *text)
{
    Experiment *experiment = NULL;
    Error err = {0};
    CHECK_OK(experiment_parse(&experiment, "shards.ini", text, NULL, &err), &err);
    return experiment;
}

static void test_a_duration_whole_to_rounding_takes_no_extra_step(void **state)
{
    (void)state;
    Experiment *experiment = parse("[experiment]\nsystem = simple\nduration = 0.9\n"
                                   "[sweep fixed]\nmethods = rk4\ndt = 0.03, 0.009, 0.4, 0.9\n"
                                   "[sweep adaptive]\nmethods = dopri5\ntolerance = 1e-6\n");
    const double steps[] = {30, 100, 3, 1};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        CHECK_NEAR(run_steps(experiment, &experiment->runs[i]), steps[i], 0);
    assert_true(isnan(run_steps(experiment, &experiment->runs[4])));
    experiment_free(experiment);
}

static void test_shards_divide_runs_evenly_by_cost_and_all_take_the_ensembles(void **state)
{
    (void)state;
    Experiment *experiment =
        parse("[experiment]\nsystem = simple\nduration = 80\n"
              "[sweep fixed]\nmethods = euler, rk4\ndt = geomspace(1e-2, 1e-5, 10)\n"
              "l = linspace(1, 2, 9)\n"
              "[sweep adaptive]\nmethods = dopri5, gsl-rk2\ntolerance = 1e-4, 1e-12\n"
              "[ensemble starts]\nmethods = rk4\ndt = 0.01\ntheta = linspace(0.1, 3, 100)\n");
    const int counts[] = {1, 2, 7, 300};
    for (size_t c = 0; c < COUNT_OF(counts); c++) {
        int *takers = allocate(experiment->run_count, sizeof *takers);
        double lightest = INFINITY, heaviest = 0;
        for (int number = 1; number <= counts[c]; number++) {
            bool *taken = shard_runs(experiment, (Shard){number, counts[c]});
            double load = 0;
            for (size_t i = 0; i < experiment->run_count; i++) {
                takers[i] += taken[i];
                if (taken[i] && !experiment->runs[i].sweep->ensemble)
                    load += run_cost(experiment, &experiment->runs[i]);
            }
            lightest = fmin(lightest, load);
            heaviest = fmax(heaviest, load);
            free(taken);
        }
        for (size_t i = 0; i < experiment->run_count; i++)
            assert_int_equal(takers[i], experiment->runs[i].sweep->ensemble ? counts[c] : 1);
        CHECK(counts[c] > 7 || heaviest < 1.01 * lightest, "%d shards range from %g to %g",
              counts[c], lightest, heaviest);
        free(takers);
    }
    experiment_free(experiment);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_duration_whole_to_rounding_takes_no_extra_step),
        cmocka_unit_test(test_shards_divide_runs_evenly_by_cost_and_all_take_the_ensembles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
