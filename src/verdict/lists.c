#include "verdict/lists.h"

#include <math.h>
#include <string.h>

#include "backend/scheme.h"
#include "base/memory.h"

int compare_schemes(const Record *a, const Record *b)
{
    int order = strcmp(a->case_name, b->case_name);
    order = order ? order : strcmp(a->method, b->method);
    order = order ? order : strcmp(a->precision, b->precision);
    order = order ? order : strcmp(a->summation, b->summation);
    return order ? order : strcmp(a->stabilise, b->stabilise);
}

double run_setting(const Record *run)
{
    return fmax(run->dt, run->tolerance);
}

double run_epsilon(const Record *run)
{
    for (size_t i = 0; i < PRECISION_COUNT; i++)
        if (strcmp(precisions[i].name, run->precision) == 0)
            return precisions[i].epsilon;
    return 0;
}

bool is_locating_twin(const Record *ignoring, const Record *locating)
{
    return run_setting(ignoring) == run_setting(locating) &&
           record_longest_step(ignoring) == record_longest_step(locating) &&
           !isnan(ignoring->dt) == !isnan(locating->dt) &&
           !islessgreater(ignoring->abs_tolerance, locating->abs_tolerance) &&
           (locating->counts.crossings > 0 || ignoring->events_overrun > 0) &&
           strcmp(ignoring->events, "locate") != 0 && strcmp(locating->events, "locate") == 0 &&
           compare_schemes(ignoring, locating) == 0;
}

bool list_overruns_events(const StepList *list)
{
    return record_overruns_events(list->runs[list->count - 1]);
}

bool is_paced_by_events(const StepList *list, size_t index)
{
    const Record *run = list->runs[index];
    if (!(run->true_jumps > 0) || run->counts.steps < 2 * run->t_reached / run->dt)
        return false;
    const Record *finer = index + 1 < list->count ? list->runs[index + 1] : NULL;
    return !finer || finer->counts.steps < run->counts.steps * sqrt(run->dt / finer->dt);
}

double stated_order(const Manifest *manifest, const Record *run)
{
    for (size_t i = 0; i < manifest->method_count; i++)
        if (strcmp(manifest->methods[i].name, run->method) == 0 && manifest->methods[i].order > 0)
            return manifest->methods[i].order;
    return NAN;
}

static int compare_list_keys(const Record *a, const Record *b, bool by_sweep)
{
    int order = compare_schemes(a, b);
    order = order ? order : strcmp(a->events, b->events);
    order = order ? order : (isnan(a->dt) != 0) - (isnan(b->dt) != 0);
    return order || !by_sweep ? order : strcmp(a->sweep, b->sweep);
}

static int larger_first(double a, double b)
{
    return (a < b) - (a > b);
}

static int by_list_then_setting(const void *left, const void *right, void *by_sweep)
{
    const Record *a = *(Record *const *)left, *b = *(Record *const *)right;
    int order = compare_list_keys(a, b, *(bool *)by_sweep);
    order = order ? order : larger_first(record_longest_step(a), record_longest_step(b));
    order = order ? order : larger_first(run_setting(a), run_setting(b));
    order = order ? order : larger_first(a->abs_tolerance, b->abs_tolerance);
    return order ? order : (a > b) - (a < b);
}

static int by_plan(const void *left, const void *right)
{
    const Record *a = ((const StepList *)left)->runs[0], *b = ((const StepList *)right)->runs[0];
    return (a > b) - (a < b);
}

StepLists step_lists_new(Results *results, bool by_sweep)
{
    Record **sorted = allocate(results->record_count, sizeof *sorted);
    StepLists lists = {.sorted = sorted, .drawn = cases_drawn(results)};
    for (size_t i = 0; i < results->record_count; i++)
        if (isnan(results->records[i].members) && results->records[i].status != RUN_UNSUPPORTED)
            sorted[lists.run_count++] = &results->records[i];
    qsort_r(sorted, lists.run_count, sizeof *sorted, by_list_then_setting, &by_sweep);

    lists.items = allocate(lists.run_count, sizeof *lists.items);
    for (size_t i = 0; i < lists.run_count; i++) {
        if (i == 0 || strcmp(sorted[i]->case_name, sorted[i - 1]->case_name) != 0)
            lists.case_count++;
        if (i == 0 || compare_list_keys(sorted[i], sorted[i - 1], by_sweep) != 0) {
            StepList *list = &lists.items[lists.count++];
            *list = (StepList){.runs = sorted + i, .case_number = lists.case_count - 1};
            if (i > 0 && compare_list_keys(sorted[i], sorted[i - 1], false) == 0)
                list->needs_sweep = list[-1].needs_sweep = true;
        }
        lists.items[lists.count - 1].count++;
    }
    qsort(lists.items, lists.count, sizeof *lists.items, by_plan);
    return lists;
}

void step_lists_free(StepLists *lists)
{
    free(lists->items);
    free(lists->sorted);
}
