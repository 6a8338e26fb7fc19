/* Holds the runs to the manifest's expectations. docs/gates.md gives the rules. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "results/run_choice.h"
#include "verdict/judge.h"
#include "verdict/order_fit.h"
#include "verdict/reading.h"
#include "verdict/verdicts.h"
#include "verdict/wording.h"

enum { MOST_FAILURES_TOLD = 20 };

/* One line, while it is held against the runs. */
typedef struct {
    const Results *results;
    const OrderFit **fits;
    const NumericColumns *columns;
    const Expectation *line;
    /* What the other lines of its section allow for. */
    const char *statuses;
    bool counts_members;
} LineTest;

/* How one run fails a line. Start from {0}. */
typedef struct {
    Text words; /* what follows the run's name; empty if it passes */
    const char *column;
    double value; /* if there is a column */
} Shortfall;

static const OrderFit *fit_of(const LineTest *test, const Record *run)
{
    return test->fits[run - test->results->records];
}

/* Enough that a value does not look like the bound that it misses. */
static int digits_apart(double value, double bound)
{
    int digits = 3;
    while (digits < 17 && strcmp(to_digits(value, digits).text, to_digits(bound, digits).text) == 0)
        digits++;
    return value == rint(value) && fabs(value) < 1e15 ? 15 : digits;
}

static void tell_reading(Shortfall *out, const char *column, Reading reading, double bound)
{
    char *text = reading_text(reading, digits_apart(reading.value, bound));
    if (isnan(reading.value))
        text_printf(&out->words, "has no known %s", column);
    else
        text_printf(&out->words, "has %s %s", column, text);
    if (reading.doubt)
        text_printf(&out->words, " (%s)", reading.doubt);
    out->column = column;
    out->value = reading.value;
    free(text);
}

static void test_limit(const LineTest *test, const Record *run, Shortfall *out)
{
    const Expectation *line = test->line;
    const NumericColumn *column = numeric_column_find(test->columns, line->subject);
    Reading reading = column ? reading_of(column, run, fit_of(test, run))
                             : (Reading){NAN, NAN, NAN, "there is no such column"};
    bool met = strcmp(line->rule, RULE_MIN) == 0   ? reading.low >= line->bound
               : strcmp(line->rule, RULE_MAX) == 0 ? reading.high <= line->bound
                                                   : fabs(reading.value) <= line->bound;
    if (!met)
        tell_reading(out, line->subject, reading, line->bound);
}

static bool is_order(double observed, double wanted)
{
    return !isnan(observed) && !order_falls_short(observed, wanted) &&
           !order_exceeds(observed, wanted);
}

/* The leading error can cancel at the final time, which the whole path then shows. */
static void test_order(const LineTest *test, const Record *run, Shortfall *out)
{
    const OrderFit *fit = fit_of(test, run);
    double wanted = test->line->bound;
    const NumericColumn *column = numeric_column_find(test->columns, "observed_order");
    Reading order = reading_of(column, run, fit);
    if (!is_order(order.value, wanted) &&
        !(fit && order.value > wanted && is_order(fit->path_order, wanted)))
        tell_reading(out, column->name, order, wanted);
}

static void test_trend(const LineTest *test, const Record *run, Shortfall *out)
{
    const Expectation *line = test->line;
    const char *trend = "";
    for (size_t q = 0; q < run->quantity_count; q++)
        if (strcmp(test->results->manifest.quantities[q].name, line->subject) == 0)
            trend = run->quantities[q].trend;
    if (!trend[0])
        text_printf(&out->words, "has no known %s_trend", line->subject);
    else if (!word_list_has(line->words, trend) &&
             !(strcmp(trend, "round-off") == 0 && word_list_has(line->words, "bounded")))
        text_printf(&out->words, "has %s_trend %s", line->subject, trend);
}

static void test_warnings(const LineTest *test, const Record *run, Shortfall *out)
{
    if (!run->warnings[0] && !word_list_has(test->line->words, NO_WARNING))
        text_add(&out->words, "has no warning");
    char *codes = string_copy(run->warnings), *rest = NULL;
    for (char *code = strtok_r(codes, " ", &rest); code; code = strtok_r(NULL, " ", &rest))
        if (!word_list_has(test->line->words, code))
            text_printf(&out->words, "%s%s", out->words.length ? " and " : "is warned of as ",
                        code);
    free(codes);
}

static void tell_status(const Record *run, Shortfall *out)
{
    text_printf(&out->words, "has status %s", run_status_name(run->status));
    if (run->status != RUN_OK && run->note[0])
        text_printf(&out->words, " (%s)", run->note);
}

static void test_status(const LineTest *test, const Record *run, Shortfall *out)
{
    if (!word_list_has(test->line->words, run_status_name(run->status)))
        tell_status(run, out);
}

/* The numbers of a run that stopped early are not those of the run that was asked for. */
static Shortfall test_run(const LineTest *test, const Record *run)
{
    static const struct {
        const char *rule;
        void (*test)(const LineTest *test, const Record *run, Shortfall *out);
    } rules[] = {
        {RULE_MAX, test_limit},     {RULE_MAX_SIZE, test_limit}, {RULE_MIN, test_limit},
        {RULE_ORDER, test_order},   {RULE_TREND, test_trend},    {RULE_WARNINGS, test_warnings},
        {RULE_STATUS, test_status},
    };
    Shortfall out = {0};
    size_t i = 0;
    while (i < COUNT_OF(rules) && strcmp(rules[i].rule, test->line->rule) != 0)
        i++;
    if (run->status != RUN_OK && !word_list_has(test->statuses, run_status_name(run->status)))
        tell_status(run, &out);
    else if (run->status == RUN_OK && run->members_ok < run->members && !test->counts_members)
        text_printf(&out.words, "finished only %.0f of its %.0f members", run->members_ok,
                    run->members);
    else if (i == COUNT_OF(rules))
        text_add(&out.words, "cannot be held to this by this version of pendulab");
    else
        rules[i].test(test, run, &out);
    return out;
}

static bool chooses(const Expectation *line, const Record *run)
{
    return run_is_chosen((RunChoice){line->methods, line->sweeps}, run);
}

static void add_number(Finding *finding, char *name, double value)
{
    *APPEND(finding->numbers, finding->number_count) = (FindingNumber){name, value};
}

/* Says which of the names in `list` choose no run. A gate that guards nothing must not pass. */
static void tell_idle_names(Text *faults, const LineTest *test, const char *list, bool of_methods)
{
    const Results *results = test->results;
    char *names = string_copy(list), *rest = NULL;
    for (char *name = strtok_r(names, "\n", &rest); name; name = strtok_r(NULL, "\n", &rest)) {
        char *one = string_printf("%s\n", name);
        RunChoice narrowed = {of_methods ? one : "", of_methods ? "" : one};
        bool used = false;
        for (size_t i = 0; i < results->record_count && !used; i++) {
            const Record *run = &results->records[i];
            used = run_is_chosen(narrowed, run) && chooses(test->line, run);
        }
        free(one);
        if (!used) {
            text_separate(faults, "; ");
            text_printf(faults, "it chooses no run of %s%s", of_methods ? "" : "the sweep ", name);
        }
    }
    free(names);
}

/* Puts the runs that fail into the finding, and gives the number that were chosen. */
static size_t tell_failures(Text *faults, Finding *finding, const LineTest *test)
{
    const Results *results = test->results;
    bool by_list = strcmp(test->line->rule, RULE_ORDER) == 0;
    const OrderFit *last_told = NULL;
    size_t chosen = 0, told = 0, untold = 0;
    for (const Record *run = results->records; run < results->records + results->record_count;
         run++) {
        if (!chooses(test->line, run))
            continue;
        chosen++;
        Shortfall shortfall = test_run(test, run);
        if (!shortfall.words.length)
            continue;
        if (shortfall.column)
            add_number(finding,
                       finding->run_count ? string_printf("%s:%s", run->run, shortfall.column)
                                          : string_copy(shortfall.column),
                       shortfall.value);
        *APPEND(finding->runs, finding->run_count) = string_copy(run->run);
        const OrderFit *fit = by_list && shortfall.column ? fit_of(test, run) : NULL;
        if (!fit || fit != last_told) {
            last_told = fit;
            if (told++ < MOST_FAILURES_TOLD) {
                text_separate(faults, "; ");
                text_printf(faults, "%s%s %s", run->run, fit ? ", with its other steps," : "",
                            shortfall.words.data);
            } else {
                untold++;
            }
        }
        text_free(&shortfall.words);
    }
    if (untold)
        text_printf(faults, "; and %zu more, which findings.json lists", untold);
    return chosen;
}

static void read_allowances(LineTest *test)
{
    const Manifest *manifest = &test->results->manifest;
    test->statuses = "";
    test->counts_members = false;
    for (size_t i = 0; i < manifest->expectation_count; i++) {
        const Expectation *other = &manifest->expectations[i];
        if (strcmp(other->name, test->line->name) != 0)
            continue;
        if (strcmp(other->rule, RULE_STATUS) == 0)
            test->statuses = other->words;
        test->counts_members |= strcmp(other->subject, "members_ok") == 0;
    }
}

/* False if the line is met, and then there is no finding. */
static bool find_fault(Finding *finding, const LineTest *test)
{
    const Expectation *line = test->line;
    Text faults = {0};
    *finding = finding_new(FINDING_EXPECTATION_FAILED, true);
    tell_idle_names(&faults, test, line->methods, true);
    if (!faults.length)
        tell_idle_names(&faults, test, line->sweeps, false);
    if (tell_failures(&faults, finding, test) == 0 && !faults.length)
        text_add(&faults, "it chooses no run");
    if (!faults.length) {
        finding_free(finding);
        return false;
    }
    if (!isnan(line->bound))
        add_number(finding, string_copy("bound"), line->bound);
    free(finding->sentence);
    finding->sentence = string_printf("[expect%s%s] %s is not met: %s.", line->name[0] ? " " : "",
                                      line->name, line->text, faults.data);
    text_free(&faults);
    return true;
}

static Finding all_met(size_t count)
{
    Finding finding = finding_new(FINDING_EXPECTATIONS_MET, false);
    free(finding.sentence);
    finding.sentence = count == 1 ? string_copy("The expectation is met.")
                                  : string_printf("All %zu expectations are met.", count);
    add_number(&finding, string_copy("count"), (double)count);
    return finding;
}

void judge_expectations(Results *results)
{
    const Manifest *manifest = &results->manifest;
    if (manifest->expectation_count == 0 || manifest->shard_count > 1)
        return;
    NumericColumns columns = numeric_columns_new(manifest);
    LineTest test = {.results = results, .fits = fits_by_record(results), .columns = &columns};
    Finding *findings = NULL, finding;
    size_t count = 0;
    for (size_t i = 0; i < manifest->expectation_count; i++) {
        test.line = &manifest->expectations[i];
        read_allowances(&test);
        if (find_fault(&finding, &test))
            *APPEND(findings, count) = finding;
    }
    if (count == 0)
        *APPEND(findings, count) = all_met(manifest->expectation_count);
    for (size_t i = 0; i < results->finding_count; i++)
        *APPEND(findings, count) = results->findings[i];
    free(results->findings);
    results->findings = findings;
    results->finding_count = count;
    free(test.fits);
    numeric_columns_free(&columns);
}
