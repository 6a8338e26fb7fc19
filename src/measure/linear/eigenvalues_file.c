#include "measure/linear/eigenvalues_file.h"

#include <math.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "measure/digits.h"
#include "measure/linear/eigenvalues.h"
#include "results/csv.h"

enum { MOST_ROWS = 300, DIGITS = 8 };
/* This over dim^2 is the number of times to look at, which keeps a case to about 10 ms. */
static const double sample_budget = 64000;

typedef struct {
    double t;
    double complex value;
    double sector, ring; /* its cell in a polar grid */
} FoundEigenvalue;

typedef struct {
    size_t dim;
    FoundEigenvalue *items;
    size_t count;
} FoundEigenvalues;

static void collect(void *context, const double complex *values, double t, double weight)
{
    (void)weight;
    FoundEigenvalues *found = context;
    double noise = NEGLIGIBLE_EIGENVALUE * largest_eigenvalue(values, found->dim);
    for (size_t i = 0; i < found->dim; i++) {
        double re = fabs(creal(values[i])) > noise ? creal(values[i]) : 0;
        double im = fabs(cimag(values[i])) > noise ? cimag(values[i]) : 0;
        if (im >= 0)
            *APPEND(found->items, found->count) = (FoundEigenvalue){.t = t, .value = re + im * I};
    }
}

static int ascending(double a, double b)
{
    return (a > b) - (a < b);
}

static int by_time(const void *left, const void *right)
{
    const FoundEigenvalue *a = left, *b = right;
    int order = ascending(a->t, b->t);
    order = order ? order : ascending(creal(a->value), creal(b->value));
    return order ? order : ascending(cimag(a->value), cimag(b->value));
}

static int compare_cells(const FoundEigenvalue *a, const FoundEigenvalue *b)
{
    return a->sector != b->sector ? ascending(a->sector, b->sector) : ascending(a->ring, b->ring);
}

static int by_cell_then_largest(const void *left, const void *right)
{
    const FoundEigenvalue *a = left, *b = right;
    int order = compare_cells(a, b);
    order = order ? order : ascending(cabs(b->value), cabs(a->value));
    return order ? order : by_time(a, b);
}

/* Keeps the largest in each cell, since it is the one that limits a step. The imaginary axis is a
 * sector of its own. */
static void thin(FoundEigenvalues *found, double cell)
{
    const double innermost = 1e-3; /* of the largest: all within it share a ring */
    double largest = 0;
    for (size_t i = 0; i < found->count; i++)
        largest = fmax(largest, cabs(found->items[i].value));
    for (FoundEigenvalue *item = found->items; item < found->items + found->count; item++) {
        double angle = atan2(creal(item->value), cimag(item->value));
        item->sector = copysign(ceil(fabs(angle) / cell), angle);
        item->ring = floor(-log(fmax(cabs(item->value) / largest, innermost)) / cell);
    }
    qsort(found->items, found->count, sizeof *found->items, by_cell_then_largest);
    size_t kept = 1;
    for (size_t i = 1; i < found->count; i++)
        if (compare_cells(&found->items[kept - 1], &found->items[i]) != 0)
            found->items[kept++] = found->items[i];
    found->count = kept;
}

static Status write_eigenvalues(const char *path, const FoundEigenvalues *found, Timeline timeline,
                                Error *err)
{
    CsvWriter csv;
    Status status = csv_open(&csv, path, err);
    if (status != OK)
        return status;
    csv_text(&csv, "t");
    csv_text(&csv, "real");
    csv_text(&csv, "imaginary");
    csv_end_row(&csv);
    for (const FoundEigenvalue *item = found->items; item < found->items + found->count; item++) {
        /* In elapsed time, a backward run's equations have the opposite sign. */
        double re = timeline.backward ? 0 - creal(item->value) : creal(item->value);
        csv_number(&csv, timeline_time(timeline, item->t));
        csv_number(&csv, rounded_to(re, DIGITS));
        csv_number(&csv, rounded_to(cimag(item->value), DIGITS));
        csv_end_row(&csv);
    }
    return csv_finish(&csv, interrupted() ? fail(err, INTERRUPTED, "interrupted") : OK, err);
}

Status store_eigenvalues(Store *store, const char *case_name, const Truth *truth, Error *err)
{
    size_t dim = truth->system->dim;
    if (dim > LARGEST_LINEARISED_DIM)
        return OK;
    FoundEigenvalues found = {.dim = dim};
    Lineariser *lineariser = lineariser_new(truth->system);
    if (truth->motion.reach > 0) {
        eigenvalues_along(lineariser, truth->reference, &truth->motion,
                          sample_budget / (double)(dim * dim), collect, &found);
    } else {
        const double complex *values = eigenvalues_at_start(lineariser, truth->values);
        if (values)
            collect(&found, values, 0, 0);
    }
    lineariser_free(lineariser);
    if (!found.count)
        return OK;

    double cell = 0.02;
    do {
        thin(&found, cell);
        cell *= 1.3;
    } while (found.count > MOST_ROWS);
    qsort(found.items, found.count, sizeof *found.items, by_time);
    char *name = string_printf("eigenvalues-%s", case_name);
    char *path = store_data_path(store, "stability", name);
    Status status = write_eigenvalues(path, &found, truth->timeline, err);
    free(path);
    free(name);
    free(found.items);
    return status;
}
