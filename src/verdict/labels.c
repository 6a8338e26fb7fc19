#include "verdict/labels.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "verdict/wording.h"

enum { SETTING_DIGITS = 3, VALUE_DIGITS = 4 };

static int compare_numbers(double a, double b)
{
    return isnan(a) || isnan(b) ? !isnan(a) - !isnan(b) : (a > b) - (a < b);
}

static int by_value(const void *left, const void *right)
{
    return compare_numbers(*(const double *)left, *(const double *)right);
}

/* The fewest, from `digits` up. Sorts the values. */
static int digits_to_tell_apart(double *values, size_t count, int digits)
{
    qsort(values, count, sizeof *values, by_value);
    for (size_t i = 1; i < count && digits < DBL_DECIMAL_DIG; i++)
        if (values[i - 1] < values[i] &&
            strcmp(to_digits(values[i - 1], digits).text, to_digits(values[i], digits).text) == 0) {
            digits++;
            i = 0;
        }
    return digits;
}

static int setting_digits(const Results *results, size_t offset, double *values)
{
    for (size_t i = 0; i < results->record_count; i++)
        memcpy(&values[i], (const char *)&results->records[i] + offset, sizeof *values);
    return digits_to_tell_apart(values, results->record_count, SETTING_DIGITS);
}

static void find_digits(RunLabels *labels)
{
    const Results *results = labels->results;
    const Manifest *manifest = &results->manifest;
    double *values = allocate(results->record_count, sizeof *values);
    labels->dt_digits = setting_digits(results, offsetof(Record, dt), values);
    labels->tolerance_digits = setting_digits(results, offsetof(Record, tolerance), values);
    labels->abs_tolerance_digits = setting_digits(results, offsetof(Record, abs_tolerance), values);
    labels->max_step_digits = setting_digits(results, offsetof(Record, max_step), values);
    labels->value_digits = VALUE_DIGITS;
    for (size_t k = 0; k < manifest->parameter_count + manifest->dim; k++) {
        size_t count = manifest->symbols[k].swept ? results->record_count : 0;
        for (size_t i = 0; i < count; i++)
            values[i] = results->records[i].values[k];
        labels->value_digits = digits_to_tell_apart(values, count, labels->value_digits);
    }
    free(values);
}

static int by_all_but_sweep(const void *left, const void *right, void *context)
{
    const Manifest *manifest = context;
    const Record *a = *(const Record *const *)left, *b = *(const Record *const *)right;
    int order = compare_numbers(a->dt, b->dt);
    order = order ? order : compare_numbers(a->tolerance, b->tolerance);
    order = order ? order : compare_numbers(a->abs_tolerance, b->abs_tolerance);
    order = order ? order : compare_numbers(a->max_step, b->max_step);
    order = order ? order : strcmp(a->method, b->method);
    order = order ? order : strcmp(a->precision, b->precision);
    order = order ? order : strcmp(a->summation, b->summation);
    order = order ? order : strcmp(a->events, b->events);
    order = order ? order : strcmp(a->stabilise, b->stabilise);
    for (size_t k = 0; !order && k < manifest->parameter_count + manifest->dim; k++)
        order = manifest->symbols[k].swept ? compare_numbers(a->values[k], b->values[k]) : 0;
    return order;
}

static void find_lookalikes(RunLabels *labels)
{
    const Results *results = labels->results;
    Manifest manifest = results->manifest;
    const Record **runs = allocate(results->record_count, sizeof *runs);
    for (size_t i = 0; i < results->record_count; i++)
        runs[i] = &results->records[i];
    qsort_r(runs, results->record_count, sizeof *runs, by_all_but_sweep, &manifest);
    for (size_t i = 1; i < results->record_count; i++)
        if (by_all_but_sweep(&runs[i - 1], &runs[i], &manifest) == 0)
            labels->needs_sweep[runs[i - 1] - results->records] =
                labels->needs_sweep[runs[i] - results->records] = true;
    free(runs);
}

RunLabels run_labels_new(const Results *results)
{
    RunLabels labels = {results, .needs_sweep = allocate(results->record_count, sizeof(bool))};
    for (size_t i = 1; i < results->record_count; i++) {
        const Record *first = results->records, *run = first + i;
        labels.several_precisions |= strcmp(run->precision, first->precision) != 0;
        labels.several_summations |= strcmp(run->summation, first->summation) != 0;
        labels.several_events |= strcmp(run->events, first->events) != 0;
        labels.several_cases |= strcmp(run->case_name, first->case_name) != 0;
    }
    find_digits(&labels);
    find_lookalikes(&labels);
    return labels;
}

void run_labels_free(RunLabels *labels)
{
    free(labels->needs_sweep);
}

bool label_needs_sweep(const RunLabels *labels, const Record *run)
{
    return labels->needs_sweep[run - labels->results->records];
}

bool label_needs_abs_tolerance(const Record *run)
{
    return islessgreater(run->abs_tolerance, run->tolerance);
}

bool label_needs_value(const RunLabels *labels, const Record *run, size_t symbol)
{
    return labels->results->manifest.symbols[symbol].swept && !isnan(run->values[symbol]);
}
