/* Groups the records, fits their orders, and asks each judge in turn for its findings. */
#include "study/judge.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "study/orders.h"
#include "study/study.h"

void record_warn(Record *record, const char *code)
{
    char *codes = string_printf("%s%s%s", record->warnings, record->warnings[0] ? " " : "", code);
    record_set(&record->warnings, codes);
    free(codes);
}

void judge_add(Judge *judge, const char *code, bool warning, Text *sentence)
{
    text_add_char(sentence, '.');
    *APPEND(judge->results->findings, judge->results->finding_count) =
        (Finding){.code = string_copy(code), .sentence = text_take(sentence), .warning = warning};
}

static void forget_verdicts(Results *results)
{
    for (size_t i = 0; i < results->order_count; i++)
        free(results->orders[i].verdict);
    for (size_t i = 0; i < results->finding_count; i++) {
        free(results->findings[i].code);
        free(results->findings[i].sentence);
    }
    free(results->orders);
    free(results->findings);
    results->orders = NULL;
    results->findings = NULL;
    results->order_count = results->finding_count = 0;
    for (size_t i = 0; i < results->record_count; i++)
        record_set(&results->records[i].warnings, "");
}

int compare_schemes(const Record *a, const Record *b)
{
    int order = strcmp(a->case_name, b->case_name);
    order = order ? order : strcmp(a->method, b->method);
    order = order ? order : strcmp(a->precision, b->precision);
    return order ? order : strcmp(a->summation, b->summation);
}

static int compare_ladder_keys(const Record *a, const Record *b)
{
    int order = compare_schemes(a, b);
    order = order ? order : strcmp(a->sweep, b->sweep);
    order = order ? order : strcmp(a->events, b->events);
    return order ? order : (isnan(a->dt) != 0) - (isnan(b->dt) != 0);
}

static int by_ladder_then_setting(const void *left, const void *right)
{
    const Record *a = *(Record *const *)left, *b = *(Record *const *)right;
    int keys = compare_ladder_keys(a, b);
    double x = fmax(a->dt, a->tolerance), y = fmax(b->dt, b->tolerance);
    if (keys == 0 && x != y)
        return x > y ? -1 : 1;
    return keys ? keys : (a > b) - (a < b);
}

static int by_plan(const void *left, const void *right)
{
    const Record *a = ((const Ladder *)left)->runs[0], *b = ((const Ladder *)right)->runs[0];
    return (a > b) - (a < b);
}

static void find_ladders(Judge *judge)
{
    Results *results = judge->results;
    Record **sorted = judge->sorted = allocate(results->record_count, sizeof *sorted);
    size_t count = 0;
    for (size_t i = 0; i < results->record_count; i++)
        if (isnan(results->records[i].members) && results->records[i].status != RUN_UNSUPPORTED)
            sorted[count++] = &results->records[i];
    qsort(sorted, count, sizeof *sorted, by_ladder_then_setting);

    judge->ladders = allocate(count, sizeof *judge->ladders);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || strcmp(sorted[i]->case_name, sorted[i - 1]->case_name) != 0)
            judge->case_count++;
        if (i == 0 || compare_ladder_keys(sorted[i], sorted[i - 1]) != 0)
            judge->ladders[judge->ladder_count++] =
                (Ladder){.runs = sorted + i, .case_number = judge->case_count - 1};
        judge->ladders[judge->ladder_count - 1].count++;
        judge->several_precisions |= strcmp(sorted[i]->precision, sorted[0]->precision) != 0;
        judge->several_summations |= strcmp(sorted[i]->summation, sorted[0]->summation) != 0;
        judge->several_events |= strcmp(sorted[i]->events, sorted[0]->events) != 0;
    }
    qsort(judge->ladders, judge->ladder_count, sizeof *judge->ladders, by_plan);
}

static double stated_order(const Manifest *manifest, const char *method)
{
    for (size_t i = 0; i < manifest->method_count; i++)
        if (strcmp(manifest->methods[i].name, method) == 0 && manifest->methods[i].order > 0)
            return manifest->methods[i].order;
    return NAN;
}

/* The size of the numbers whose rounding is still in the final state. A motion that has died away
 * took its early rounding errors with it. */
static double rounded_size(const Record *record, size_t dim)
{
    const double died_away = 1e-3; /* of the state's range */
    double size = 0;
    for (size_t i = 0; i < dim; i++)
        size = fmax(size, fabs(record->final[i]));
    return size < died_away * record->state_range ? size : fmax(size, record->state_range);
}

static OrderPoint point_of(const Record *record, size_t dim)
{
    double epsilon = 0;
    for (size_t i = 0; i < PRECISION_COUNT; i++)
        if (strcmp(precisions[i].name, record->precision) == 0)
            epsilon = precisions[i].epsilon;
    return (OrderPoint){
        .dt = record->dt,
        .error = record_error_known(record) ? record->error : NAN,
        .rounding = rounding_bound(epsilon, rounded_size(record, dim), record->steps),
    };
}

static OrderFit fit_ladder(const Results *results, const Ladder *ladder)
{
    const double lost_share = 0.25; /* of the state's range: a larger error has saturated */
    OrderPoint *points = allocate(ladder->count, sizeof *points);
    double range = NAN;
    for (size_t i = 0; i < ladder->count; i++) {
        points[i] = point_of(ladder->runs[i], results->manifest.dim);
        range = fmax(range, ladder->runs[i]->state_range);
    }
    double stated = stated_order(&results->manifest, ladder->runs[0]->method);
    ObservedOrder seen = order_fit(points, ladder->count, lost_share * range, stated);
    free(points);
    return (OrderFit){
        .record = (size_t)(ladder->runs[0] - results->records),
        .stated_order = stated,
        .observed_order = seen.order,
        .dt_min = seen.dt_min,
        .dt_max = seen.dt_max,
        .constant = seen.constant,
        .round_off_dt = seen.round_off_dt,
        .verdict = string_copy(order_verdict(seen.order, stated)),
    };
}

static void fit_orders(Judge *judge)
{
    Results *results = judge->results;
    results->orders = allocate(judge->ladder_count, sizeof *results->orders);
    for (size_t i = 0; i < judge->ladder_count; i++) {
        Ladder *ladder = &judge->ladders[i];
        if (ladder->count < 2 || isnan(ladder->runs[0]->dt))
            continue;
        results->orders[results->order_count] = fit_ladder(results, ladder);
        ladder->fit = &results->orders[results->order_count++];
    }
}

void study_judge(Results *results)
{
    /* What could mislead comes first, then what the study shows, then its footnotes. */
    static void (*const judges[])(Judge *) = {
        judge_missing_references,
        judge_smoothness,
        judge_short_orders,
        judge_misleading_energy,
        judge_failures,
        judge_events,
        judge_energy_trends,
        judge_energy_errors,
        judge_round_off,
        judge_outclassed,
        judge_cheapest,
        judge_trust,
        judge_orders,
        judge_ensembles,
        judge_unsupported,
        judge_reference,
    };
    forget_verdicts(results);
    Judge judge = {.results = results};
    find_ladders(&judge);
    fit_orders(&judge);
    for (size_t i = 0; i < COUNT_OF(judges); i++)
        judges[i](&judge);
    free(judge.ladders);
    free(judge.sorted);
}
