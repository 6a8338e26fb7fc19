/* Findings from made-up records, for what real runs cannot be made to do on demand. */
#include "base/text.h"
#include "support/check.h"

#include "support/sample_results.h"
#include "verdict/verdicts.h"

typedef struct {
    const char *method;
    double error, evaluations, low, high;
} Entry;

static Results *results_of(const Entry *entries, size_t count)
{
    Results *results = sample_results("run", count);
    for (size_t i = 0; i < count; i++) {
        Record *record = &results->records[i];
        record_set(&record->method, entries[i].method);
        record_set(&record->precision, "double");
        record_set(&record->cpu, "one");
        record_set(&record->reference_note, "made up");
        record->dt = 0.1;
        record->error = entries[i].error;
        record->reference_error = 1e-14;
        record->counts.evaluations = entries[i].evaluations;
        record->seconds_low = entries[i].low;
        record->seconds_high = entries[i].high;
        record->seconds = (entries[i].low + entries[i].high) / 2;
    }
    return results;
}

static const char *sentence_of(Results *results, const char *code)
{
    judge_results(results);
    for (size_t i = 0; i < results->finding_count; i++)
        if (strcmp(results->findings[i].code, code) == 0)
            return results->findings[i].sentence;
    return "";
}

static const Entry race[] = {
    {"quick", 1e-7, 900, 1, 2},
    {"frugal", 1e-7, 100, 5, 7},
    {"sloppy", 0.1, 1, 0.1, 0.2},
};

static void ranks_by_time_and_ties_overlapping_intervals(void **state)
{
    (void)state;
    Results *results = results_of(race, 3);
    CHECK_CONTAINS(sentence_of(results, "cheapest"), "is quick at");
    CHECK_CONTAINS(sentence_of(results, "cheapest"), "frugal at dt = 0.1, costs 4 times");
    results->records[1].seconds_low = 1.9;
    CHECK_CONTAINS(sentence_of(results, "cheapest"), "costs 4 times");
    results->records[1].seconds = 2.5;
    CHECK_CONTAINS(sentence_of(results, "cheapest"), "in a tie with frugal.");
    results_free(results);
}

static void says_why_a_cheaper_run_that_strayed_does_not_win(void **state)
{
    (void)state;
    Results *results = results_of(race, 3);
    results->records[0].t_reached = 10;
    results->records[0].trusted_until = 5;
    CHECK_CONTAINS(sentence_of(results, "cheapest"), "is frugal at");
    CHECK_CONTAINS(sentence_of(results, "cheapest"), "not counted, such as the cheaper quick at");
    results_free(results);
}

static void counts_evaluations_unless_all_were_timed_on_one_cpu(void **state)
{
    (void)state;
    Results *results = results_of(race, 3);
    record_set(&results->records[1].cpu, "another");
    CHECK_CONTAINS(sentence_of(results, "cheapest"), "is frugal at dt = 0.1 (error 1e-7, 100 eval");
    record_set(&results->records[1].cpu, "one");
    results->records[0].seconds = NAN;
    CHECK_CONTAINS(sentence_of(results, "cheapest"), "is frugal at");
    results_free(results);
}

static void never_takes_an_error_below_the_references_as_known(void **state)
{
    (void)state;
    Results *results = results_of(race, 3);
    for (size_t i = 0; i < 3; i++)
        results->records[i].reference_error = 1e-5;
    const char *cheapest = sentence_of(results, "cheapest");
    CHECK_CONTAINS(cheapest, "within 0.001");
    CHECK(!strstr(cheapest, "1e-7"), "%s", cheapest);
    assert_string_equal(results->records[0].warnings, "below-reference-error");
    assert_string_equal(results->records[2].warnings, "");
    results_free(results);
}

static void names_a_limit_only_where_the_runs_agree(void **state)
{
    (void)state;
    Entry entries[] = {race[0], race[0], race[0]};
    Results *results = results_of(entries, 3);
    Record *runs = results->records;
    runs[0].dt = 4;
    runs[1].dt = 2;
    runs[2].dt = 1;
    runs[0].growth = 1e9;
    runs[0].stable_dt = 2.5;
    CHECK_CONTAINS(sentence_of(results, "unstable"), "quick is stable up to dt = 2.5.");
    runs[1].growth = 10;
    CHECK_CONTAINS(sentence_of(results, "unstable"), "is unstable at dt = 2, but not at dt = 1.");
    runs[2].status = RUN_TIMED_OUT;
    CHECK_CONTAINS(sentence_of(results, "unstable"), "at dt = 2, and no finer run ends well");
    results_free(results);
}

static void stays_short_for_a_huge_sweep(void **state)
{
    (void)state;
    enum { RUNS = 20000 };
    static Entry entries[RUNS];
    for (size_t i = 0; i < RUNS; i++)
        entries[i] = race[i / 4 % 3];
    Results *results = results_of(entries, RUNS);
    for (size_t i = 0; i < RUNS; i++) {
        Record *record = &results->records[i];
        record_set(&record->case_name, number_text(floor(i / 12.0)).text);
        record->dt = pow(0.5, (double)(i % 4));
        record->error *= record->dt * record->dt;
        record->status = i % 100 == 0 ? RUN_DIVERGED : RUN_OK;
    }
    CHECK_CONTAINS(sentence_of(results, "diverged"), "In all, 200 runs");
    CHECK_CONTAINS(sentence_of(results, "observed-order"), "2.00 for quick (l = 0.5)");
    assert_int_equal(results->order_count, RUNS / 4);
    assert_in_range(results->finding_count, 3, 10);
    for (size_t i = 0; i < results->finding_count; i++)
        assert_in_range(strlen(results->findings[i].sentence), 20, 500);
    results_free(results);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_by_time_and_ties_overlapping_intervals),
        cmocka_unit_test(says_why_a_cheaper_run_that_strayed_does_not_win),
        cmocka_unit_test(counts_evaluations_unless_all_were_timed_on_one_cpu),
        cmocka_unit_test(never_takes_an_error_below_the_references_as_known),
        cmocka_unit_test(names_a_limit_only_where_the_runs_agree),
        cmocka_unit_test(stays_short_for_a_huge_sweep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
