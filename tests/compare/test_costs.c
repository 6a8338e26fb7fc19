/* Times count only on one CPU, and only where their intervals part by the threshold. */
#include "base/text.h"
#include "compare/compare.h"
#include "support/check.h"
#include "support/sample_results.h"

static Results *timed(const char *cpu, double low, double high)
{
    Results *results = sample_results("run", 1);
    results->manifest.system_text = string_copy("");
    Record *record = results->records;
    record_set(&record->cpu, cpu);
    record->seconds_low = low;
    record->seconds = sqrt(low * high);
    record->seconds_high = high;
    return results;
}

static void test_a_time_regresses_only_when_that_is_sure(void **state)
{
    (void)state;
    static const struct {
        const char *cpu;
        double low, high, factor;
        bool with_times;
        size_t regressions, improvements;
    } cases[] = {
        {"a", 4.1, 5, 0, true, 1, 0},  {"a", 3.9, 500, 0, true, 0, 0}, {"a", 2.1, 3, 1, true, 1, 0},
        {"a", 1.9, 3, 1, true, 0, 0},  {"a", 0.1, 0.4, 0, true, 0, 1}, {"b", 50, 60, 0, true, 0, 0},
        {"a", 50, 60, 0, false, 0, 0},
    };
    Results *old = timed("a", 1, 2);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Results *new = timed(cases[i].cpu, cases[i].low, cases[i].high);
        StudyComparison found = compare_results(
            old, new, (Thresholds){.time_factor = cases[i].factor}, cases[i].with_times);
        CHECK(changes_count(&found.changes, CHANGE_REGRESSION) == cases[i].regressions &&
                  changes_count(&found.changes, CHANGE_IMPROVEMENT) == cases[i].improvements,
              "case %zu gives %zu changes", i, found.changes.count);
        changes_free(&found.changes);
        results_free(new);
    }
    results_free(old);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_time_regresses_only_when_that_is_sure)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
