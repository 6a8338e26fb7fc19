#include "report/runs.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "backend/scheme.h"
#include "base/memory.h"
#include "base/text.h"
#include "method/method.h"

bool run_is_ok(const Record *record)
{
    return record->status == RUN_OK;
}

bool run_is_adaptive(const Record *record)
{
    return !isnan(record->tolerance);
}

bool run_has_fixed_steps(const Record *record)
{
    return !run_is_adaptive(record);
}

bool run_has_own_abs_tolerance(const Record *record)
{
    return fabs(record->abs_tolerance - record->tolerance) > 0;
}

bool run_has_reference(const Record *record)
{
    return isfinite(record->reference_error) || record->reference_reach > 0;
}

bool run_outlasts_reference(const Record *record)
{
    return run_has_reference(record) && !isfinite(record->reference_error);
}

double run_error(const Record *record, ErrorKind kind)
{
    if (kind >= ENERGY)
        return record->quantities[kind].error;
    return kind == PATH_ERROR ? record->path_error : record->error;
}

double run_error_floor(const Record *record, ErrorKind kind)
{
    if (kind >= ENERGY)
        return fmax(record->quantities[kind].floor, 0);
    if (kind == PATH_ERROR)
        return record_path_floor(record);
    return run_outlasts_reference(record) ? record_path_floor(record) * record->state_range
                                          : record_error_floor(record);
}

bool error_is_known(const Record *record, ErrorKind kind, double size)
{
    return record_error_known(&(Record){
        .status = RUN_OK, .error = size, .reference_error = run_error_floor(record, kind)});
}

double run_known_error(const Record *record, ErrorKind kind)
{
    double error = run_error(record, kind);
    return run_is_ok(record) && error_is_known(record, kind, error) ? error : NAN;
}

const ManifestSweep *run_sweep(const Results *results, const Record *record)
{
    for (size_t i = 0; i < results->manifest.sweep_count; i++)
        if (strcmp(results->manifest.sweeps[i].name, record->sweep) == 0)
            return &results->manifest.sweeps[i];
    return NULL;
}

const ManifestMethod *run_method(const Results *results, const Record *record)
{
    for (size_t i = 0; i < results->manifest.method_count; i++)
        if (strcmp(results->manifest.methods[i].name, record->method) == 0)
            return &results->manifest.methods[i];
    return NULL;
}

static const char *run_family(const Results *results, const Record *record)
{
    const ManifestMethod *method = run_method(results, record);
    return method ? method->family : "";
}

Pen run_pen(const Results *results, const Record *record)
{
    const ManifestMethod *own = run_method(results, record);
    size_t rank = 0;
    for (const ManifestMethod *other = results->manifest.methods; own && other < own; other++)
        rank += !method_find(other->name);
    Pen pen = pen_of_method(record->method, rank);
    for (size_t cure = STABILISE_NONE + 1; cure < STABILISE_COUNT; cure++)
        if (strcmp(record->stabilise, stabilise_names[cure]) == 0) {
            pen = pen_shaded(pen, cure == STABILISE_PROJECT ? 2 : 0, STABILISE_COUNT);
            pen.dash = DASH_DOTTED;
        }
    bool located = strcmp(record->events, "locate") == 0;
    if (strcmp(record->summation, "compensated") == 0)
        pen.dash = located ? DASH_DOT_DASH : DASH_DASHED;
    else if (located)
        pen.dash = DASH_DASHED;
    return pen;
}

Pen run_pen_by_precision(const Results *results, const Record *record)
{
    double epsilon = INFINITY;
    for (int i = 0; i < PRECISION_COUNT; i++)
        if (strcmp(precisions[i].name, record->precision) == 0)
            epsilon = precisions[i].epsilon;
    size_t coarser = 0;
    for (int i = 0; i < PRECISION_COUNT; i++)
        coarser += precisions[i].epsilon > epsilon;
    return pen_shaded(run_pen(results, record), coarser, PRECISION_COUNT);
}

static int larger_first(double a, double b)
{
    return (a < b) - (a > b);
}

/* `as_typed` compares steps by their formulas, where they have them. */
static int compare_settings(const Record *a, const Record *b, bool as_typed)
{
    int order = run_is_adaptive(a) - run_is_adaptive(b);
    if (!order && as_typed)
        order = strcmp(a->step_formula, b->step_formula);
    if (!order && !(as_typed && a->step_formula[0]))
        order = larger_first(record_longest_step(a), record_longest_step(b));
    order = order ? order : larger_first(a->tolerance, b->tolerance);
    return order ? order : larger_first(a->abs_tolerance, b->abs_tolerance);
}

static int compare_in(const Results *results, const Record *a, const Record *b, unsigned ways)
{
    const struct {
        unsigned way;
        const char *a, *b;
    } texts[] = {
        {BY_METHOD, a->method, b->method},          {BY_PRECISION, a->precision, b->precision},
        {BY_SUMMATION, a->summation, b->summation}, {BY_EVENTS, a->events, b->events},
        {BY_CASE, a->case_name, b->case_name},      {BY_CPU, a->cpu, b->cpu},
        {BY_STABILISE, a->stabilise, b->stabilise},
    };
    int order = ways & BY_FAMILY ? strcmp(run_family(results, a), run_family(results, b)) : 0;
    for (size_t i = 0; !order && i < COUNT_OF(texts); i++)
        order = ways & texts[i].way ? strcmp(texts[i].a, texts[i].b) : 0;
    if (!order && ways & BY_CONTROL)
        order = run_is_adaptive(a) - run_is_adaptive(b);
    if (!order && ways & BY_ABS_TOLERANCE)
        order = larger_first(a->abs_tolerance, b->abs_tolerance);
    if (!order && ways & BY_MAX_STEP && run_is_adaptive(a) && run_is_adaptive(b))
        order = larger_first(record_longest_step(a), record_longest_step(b));
    if (!order && ways & BY_TYPED_SETTING)
        order = compare_settings(a, b, true);
    return !order && ways & BY_SETTING ? compare_settings(a, b, false) : order;
}

void runs_add(Runs *runs, const Record *record)
{
    *APPEND(runs->items, runs->count) = record;
}

Runs runs_all(const Results *results)
{
    Runs runs = {.results = results};
    for (size_t i = 0; i < results->record_count; i++)
        runs_add(&runs, &results->records[i]);
    return runs;
}

Runs runs_where(Runs runs, bool (*wanted)(const Record *))
{
    Runs chosen = {.results = runs.results};
    for (size_t i = 0; i < runs.count; i++)
        if (wanted(runs.items[i]))
            runs_add(&chosen, runs.items[i]);
    return chosen;
}

Runs runs_like(Runs runs, const Record *like, unsigned ways)
{
    Runs chosen = {.results = runs.results};
    for (size_t i = 0; i < runs.count; i++)
        if (compare_in(runs.results, runs.items[i], like, ways) == 0)
            runs_add(&chosen, runs.items[i]);
    return chosen;
}

/* The index of pick `rank` of `limit`, among `count` > `limit`. A single pick is the middle one. */
static size_t spread_index(size_t rank, size_t limit, size_t count)
{
    return limit == 1 ? count / 2 : (rank * (count - 1) + (limit - 1) / 2) / (limit - 1);
}

void runs_spread(Runs *runs, size_t limit)
{
    if (runs->count <= limit)
        return;
    for (size_t i = 0; i < limit; i++)
        runs->items[i] = runs->items[spread_index(i, limit, runs->count)];
    runs->count = limit;
}

static int by_setting_then_plan(const void *left, const void *right)
{
    const Record *a = *(const Record *const *)left, *b = *(const Record *const *)right;
    int order = compare_settings(a, b, false);
    return order ? order : (a > b) - (a < b);
}

void runs_sort_by_setting(Runs runs)
{
    if (runs.count)
        qsort(runs.items, runs.count, sizeof *runs.items, by_setting_then_plan);
}

void runs_free(Runs *runs)
{
    free(runs->items);
    runs->items = NULL;
    runs->count = 0;
}

unsigned runs_differences(Runs runs)
{
    unsigned ways = 0;
    for (unsigned way = 1; way <= BY_CPU; way <<= 1)
        for (size_t i = 1; i < runs.count && !(ways & way); i++)
            ways |= compare_in(runs.results, runs.items[0], runs.items[i], way) ? way : 0;
    return ways;
}

typedef struct {
    Runs runs;
    unsigned ways;
} Grouping;

static int by_ways_then_place(const void *left, const void *right, void *context)
{
    const Grouping *grouping = context;
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    int order = compare_in(grouping->runs.results, grouping->runs.items[a], grouping->runs.items[b],
                           grouping->ways);
    return order ? order : (a > b) - (a < b);
}

/* By sorting, as there may be as many groups as runs. */
static int by_value(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

size_t runs_distinct_values(Runs runs, size_t symbol)
{
    double *values = allocate(runs.count, sizeof *values);
    for (size_t i = 0; i < runs.count; i++)
        values[i] = runs.items[i]->values[symbol];
    qsort(values, runs.count, sizeof *values, by_value);
    size_t count = 0;
    for (size_t i = 0; i < runs.count; i++)
        count += !i || values[i] != values[i - 1];
    free(values);
    return count;
}

Groups runs_group(Runs runs, unsigned ways)
{
    size_t *sorted = allocate(runs.count, sizeof *sorted);
    for (size_t i = 0; i < runs.count; i++)
        sorted[i] = i;
    qsort_r(sorted, runs.count, sizeof *sorted, by_ways_then_place, &(Grouping){runs, ways});

    Runs *by_first_place = allocate(runs.count, sizeof *by_first_place);
    for (size_t i = 0, first = 0; i < runs.count; i++) {
        if (i == 0 || compare_in(runs.results, runs.items[first], runs.items[sorted[i]], ways))
            first = sorted[i];
        by_first_place[first].results = runs.results;
        runs_add(&by_first_place[first], runs.items[sorted[i]]);
    }
    Groups groups = {.items = by_first_place};
    for (size_t i = 0; i < runs.count; i++)
        if (by_first_place[i].count)
            groups.items[groups.count++] = by_first_place[i];
    free(sorted);
    return groups;
}

void groups_spread(Groups *groups, size_t limit)
{
    if (groups->count <= limit)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < groups->count; i++) {
        if (kept < limit && i == spread_index(kept, limit, groups->count))
            groups->items[kept++] = groups->items[i];
        else
            runs_free(&groups->items[i]);
    }
    groups->count = kept;
}

void groups_keep_cases(Groups *groups, CaseChoice choice)
{
    size_t kept = 0;
    for (size_t i = 0; i < groups->count; i++) {
        if (case_is_chosen(&choice, groups->items[i].items[0]->case_name))
            groups->items[kept++] = groups->items[i];
        else
            runs_free(&groups->items[i]);
    }
    groups->count = kept;
}

Runs groups_largest(Groups groups)
{
    Runs largest = groups.items[0];
    for (size_t i = 1; i < groups.count; i++)
        if (groups.items[i].count > largest.count)
            largest = groups.items[i];
    return largest;
}

void groups_free(Groups *groups)
{
    for (size_t i = 0; i < groups->count; i++)
        runs_free(&groups->items[i]);
    free(groups->items);
    *groups = (Groups){0};
}

static void add_part(Text *label, const char *part)
{
    text_separate(label, ", ");
    text_add(label, part);
}

double run_key(const Record *record, RunKey key)
{
    if (key >= 0)
        return record->values[key];
    if (key == KEY_OF_DT)
        return record->dt;
    if (key == KEY_OF_MAX_STEP)
        return record->max_step;
    return key == KEY_OF_TOLERANCE ? record->tolerance : record->abs_tolerance;
}

static bool look_alike(double a, double b, int digits)
{
    NumberText first, second;
    snprintf(first.text, sizeof first.text, "%.*g", digits, a);
    snprintf(second.text, sizeof second.text, "%.*g", digits, b);
    return strcmp(first.text, second.text) == 0;
}

int run_key_digits(const Results *results, const Record *record, RunKey key, int least)
{
    double value = run_key(record, key), below = -INFINITY, above = INFINITY;
    for (size_t i = 0; i < results->record_count; i++) {
        double other = run_key(&results->records[i], key);
        below = other < value && other > below ? other : below;
        above = other > value && other < above ? other : above;
    }
    int digits = least;
    while (digits < DBL_DIG &&
           (look_alike(value, below, digits) || look_alike(value, above, digits)))
        digits++;
    return digits;
}

/* Its dt, or its max_step if it has one. */
static void add_step(Text *label, const Results *results, const Record *record, bool as_typed)
{
    RunKey key = run_has_fixed_steps(record) ? KEY_OF_DT : KEY_OF_MAX_STEP;
    if (isnan(run_key(record, key)))
        return;
    add_part(label, key == KEY_OF_DT ? record_step_name(record) : "max_step");
    text_add(label, " = ");
    if (as_typed && record->step_formula[0])
        text_printf(label, "%.*s", (int)utf8_prefix(record->step_formula, 60),
                    record->step_formula);
    else
        text_printf(label, "%.*g", run_key_digits(results, record, key, 4), run_key(record, key));
}

static void add_setting(Text *label, const Results *results, const Record *record, bool as_typed)
{
    if (run_is_adaptive(record)) {
        text_separate(label, ", ");
        text_printf(label, "tolerance %.*g", run_key_digits(results, record, KEY_OF_TOLERANCE, 3),
                    record->tolerance);
    }
    if (run_has_own_abs_tolerance(record))
        text_printf(label, " (absolute %.*g)",
                    run_key_digits(results, record, KEY_OF_ABS_TOLERANCE, 3),
                    record->abs_tolerance);
    add_step(label, results, record, as_typed);
}

static void add_case(Text *label, const Results *results, const Record *record)
{
    const Manifest *manifest = &results->manifest;
    for (size_t i = 0; i < manifest->parameter_count + manifest->dim; i++) {
        const ManifestSymbol *symbol = &manifest->symbols[i];
        if (!symbol->swept || isnan(record->values[i]))
            continue;
        text_separate(label, ", ");
        text_printf(label, "%s%s = %.*g%s%s", symbol->name,
                    i < manifest->parameter_count ? "" : "(0)",
                    run_key_digits(results, record, (RunKey)i, 5), record->values[i],
                    *symbol->unit ? " " : "", symbol->unit);
    }
}

char *run_naming(const Results *results, const Record *record, unsigned ways)
{
    Text label = {0};
    if (ways & BY_METHOD)
        add_part(&label, record->method);
    else if (ways & BY_FAMILY)
        text_printf(&label, "%s methods", run_family(results, record));
    if (ways & (BY_SETTING | BY_TYPED_SETTING))
        add_setting(&label, results, record, !(ways & BY_SETTING));
    else if (ways & BY_CONTROL)
        add_part(&label, run_is_adaptive(record) ? "adaptive" : "fixed steps");
    if (ways & BY_ABS_TOLERANCE) {
        text_separate(&label, ", ");
        text_printf(&label, "absolute %.*g",
                    run_key_digits(results, record, KEY_OF_ABS_TOLERANCE, 3),
                    record->abs_tolerance);
    }
    if (ways & BY_MAX_STEP && run_is_adaptive(record))
        add_step(&label, results, record, false);
    if (ways & BY_PRECISION)
        add_part(&label, record->precision);
    if (ways & BY_SUMMATION)
        add_part(&label, record->summation);
    if (ways & BY_EVENTS)
        add_part(&label, strcmp(record->events, "locate") ? "events ignored" : "events located");
    if (ways & BY_STABILISE && record_is_stabilised(record))
        add_part(&label, record->stabilise);
    else if (ways == BY_STABILISE)
        add_part(&label, "no cure");
    if (ways & BY_CASE)
        add_case(&label, results, record);
    return text_take(&label);
}
