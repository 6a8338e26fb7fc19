#include "report/html/system/cases.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "results/csv.h"

static int rising(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static void settle(ValueSet *set)
{
    if (set->count)
        qsort(set->items, set->count, sizeof *set->items, rising);
    set->settled = 0;
    for (size_t i = 0; i < set->count; i++)
        if (i == 0 || set->items[i] != set->items[set->settled - 1])
            set->items[set->settled++] = set->items[i];
    set->count = set->settled;
}

/* Memory grows with the distinct values, and not with an ensemble's members. */
static void add_value(ValueSet *set, double value)
{
    if (isnan(value) || (set->count && set->items[set->count - 1] == value))
        return;
    *APPEND(set->items, set->count) = value;
    if (set->count > 2 * set->settled + 1000)
        settle(set);
}

static void free_sets(ValueSet *sets, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(sets[i].items);
    free(sets);
}

/* A record has no value on an ensemble's axes. If the file cannot be read, they stay unrecorded. */
static void read_members(SweepCases *group, const Results *results, const Record *run)
{
    const ManifestSweep *sweep = group->sweep;
    char *path = string_printf("%s/ensembles/%s.csv", results->folder, run->run);
    int *columns = allocate(sweep->axis_count, sizeof *columns);
    CsvReader *reader = NULL;
    Error ignored = {0};
    bool more = csv_reader_open(&reader, path, &ignored) == OK;
    for (size_t k = 0; more && k < sweep->axis_count; k++) {
        columns[k] = csv_column(reader, results->manifest.symbols[sweep->axes[k].symbol].column);
        more = columns[k] >= 0;
    }
    while (more && csv_next_row(reader, &more, &ignored) == OK && more) {
        group->members++;
        for (size_t k = 0; k < sweep->axis_count; k++) {
            ValueSet *set = &group->values[sweep->axes[k].symbol];
            const char *field = csv_field(reader, (size_t)columns[k]);
            add_value(set, *field ? strtod(field, NULL) : NAN);
            set->unrecorded = false;
        }
    }
    csv_reader_close(reader);
    free(columns);
    free(path);
}

static int by_values(const void *a, const void *b, void *symbol_count)
{
    const double *x = *(const double *const *)a, *y = *(const double *const *)b;
    int order = 0;
    for (size_t i = 0; i < *(size_t *)symbol_count && !order; i++)
        order = rising(&x[i], &y[i]);
    return order;
}

static void settle_cases(SweepCases *group, size_t symbol_count)
{
    const double **cases = group->cases;
    size_t count = group->case_count;
    if (count)
        qsort_r(cases, count, sizeof *cases, by_values, &symbol_count);
    group->case_count = 0;
    for (size_t k = 0; k < count; k++)
        if (k == 0 || by_values(&cases[group->case_count - 1], &cases[k], &symbol_count) != 0)
            cases[group->case_count++] = cases[k];
    for (size_t i = 0; i < symbol_count; i++)
        settle(&group->values[i]);
}

static void add_case(SweepCases *group, const double *values, size_t symbol_count)
{
    *APPEND(group->cases, group->case_count) = values;
    for (size_t i = 0; i < symbol_count; i++) {
        add_value(&group->values[i], values[i]);
        group->values[i].unrecorded = group->values[i].unrecorded || isnan(values[i]);
    }
}

static SweepCases cases_of_sweep(const Results *results, const ManifestSweep *sweep,
                                 size_t symbol_count)
{
    SweepCases group = {.sweep = sweep, .values = allocate(symbol_count, sizeof *group.values)};
    for (size_t i = 0; i < results->record_count; i++) {
        const Record *run = &results->records[i];
        if (run->status == RUN_UNSUPPORTED || strcmp(run->sweep, sweep->name) != 0)
            continue;
        add_case(&group, run->values, symbol_count);
        if (sweep->ensemble && !group.members)
            read_members(&group, results, run);
    }
    settle_cases(&group, symbol_count);
    return group;
}

static bool same_cases(const SweepCases *a, const SweepCases *b, size_t symbol_count)
{
    bool same = a->case_count == b->case_count && a->members == b->members &&
                a->sweep->ensemble == b->sweep->ensemble;
    for (size_t k = 0; same && k < a->case_count; k++)
        same = memcmp(a->cases[k], b->cases[k], symbol_count * sizeof(double)) == 0;
    for (size_t i = 0; same && i < symbol_count; i++) {
        const ValueSet *x = &a->values[i], *y = &b->values[i];
        same = x->count == y->count &&
               (!x->count || memcmp(x->items, y->items, x->count * sizeof *x->items) == 0);
    }
    return same;
}

static void free_group(SweepCases *group, size_t symbol_count)
{
    free_sets(group->values, symbol_count);
    free(group->cases);
    text_free(&group->names);
}

/* Takes `group`. */
static void add_group(RunCases *all, SweepCases group)
{
    const char *name = *group.sweep->name ? group.sweep->name : "(no name)";
    for (size_t k = 0; k < all->sweep_count; k++)
        if (same_cases(&all->sweeps[k], &group, all->symbol_count)) {
            text_printf(&all->sweeps[k].names, ", %s", name);
            free_group(&group, all->symbol_count);
            return;
        }
    for (size_t i = 0; i < all->symbol_count; i++) {
        for (size_t k = 0; k < group.values[i].count; k++)
            add_value(&all->values[i], group.values[i].items[k]);
        all->values[i].unrecorded = all->values[i].unrecorded || group.values[i].unrecorded;
    }
    text_add(&group.names, name);
    *APPEND(all->sweeps, all->sweep_count) = group;
}

RunCases run_cases_of(const Results *results)
{
    const Manifest *manifest = &results->manifest;
    size_t symbol_count = manifest->parameter_count + manifest->dim;
    RunCases all = {.symbol_count = symbol_count,
                    .values = allocate(symbol_count, sizeof *all.values)};
    for (size_t i = 0; i < manifest->sweep_count; i++) {
        SweepCases group = cases_of_sweep(results, &manifest->sweeps[i], symbol_count);
        if (group.case_count)
            add_group(&all, group);
        else
            free_group(&group, symbol_count);
    }
    for (size_t i = 0; i < symbol_count; i++)
        settle(&all.values[i]);
    return all;
}

void run_cases_free(RunCases *cases)
{
    for (size_t k = 0; k < cases->sweep_count; k++)
        free_group(&cases->sweeps[k], cases->symbol_count);
    free(cases->sweeps);
    free_sets(cases->values, cases->symbol_count);
}
