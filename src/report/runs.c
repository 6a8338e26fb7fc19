#include "report/runs.h"

#include <math.h>
#include <string.h>

#include "backend/scheme.h"
#include "base/memory.h"

bool run_is_ok(const Record *record)
{
    return record->status == RUN_OK;
}

bool run_is_whole(const Record *record)
{
    return run_is_ok(record) && !(record->members_ok < record->members);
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

double error_at_most(const Record *run, ErrorKind kind)
{
    double error = run_error(run, kind);
    return isnan(error) || error_is_known(run, kind, error)
               ? error
               : fmax(error, KNOWN_MARGIN * run_error_floor(run, kind));
}

double run_known_error(const Record *record, ErrorKind kind)
{
    double error = run_error(record, kind);
    return run_is_ok(record) && error_is_known(record, kind, error) ? error : NAN;
}

const ManifestMethod *run_method(const Results *results, const Record *record)
{
    for (size_t i = 0; i < results->manifest.method_count; i++)
        if (strcmp(results->manifest.methods[i].name, record->method) == 0)
            return &results->manifest.methods[i];
    return NULL;
}

const char *run_family(const Results *results, const Record *record)
{
    const ManifestMethod *method = run_method(results, record);
    return method ? method->family : "";
}

int run_stated_order(const Results *results, const Record *record)
{
    const ManifestMethod *method = run_method(results, record);
    return method ? method->order : 0;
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

size_t runs_count_groups(Runs runs, unsigned ways)
{
    Groups groups = runs_group(runs, ways);
    size_t count = groups.count;
    groups_free(&groups);
    return count;
}

static int by_stated_order(const void *left, const void *right)
{
    const Runs *a = left, *b = right;
    int mine = run_stated_order(a->results, a->items[0]),
        other = run_stated_order(b->results, b->items[0]);
    int gap = mine && other ? mine - other : other - mine; /* none stated comes last */
    return gap ? gap : (a->items[0] > b->items[0]) - (a->items[0] < b->items[0]);
}

void groups_split_by_order(Groups *groups, size_t most)
{
    Groups parts = {0};
    for (const Runs *group = groups->items; group < groups->items + groups->count; group++) {
        Groups schemes = runs_group(*group, BY_SCHEME);
        size_t count = (schemes.count + most - 1) / most, first = parts.count;
        if (count > 1)
            qsort(schemes.items, schemes.count, sizeof *schemes.items, by_stated_order);
        for (size_t i = 0; i < schemes.count; i++) {
            if (first + i * count / schemes.count == parts.count)
                APPEND(parts.items, parts.count)->results = group->results;
            for (size_t k = 0; k < schemes.items[i].count; k++)
                runs_add(&parts.items[parts.count - 1], schemes.items[i].items[k]);
        }
        groups_free(&schemes);
    }
    groups_free(groups);
    *groups = parts;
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
