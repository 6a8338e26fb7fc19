/* The stability of each method that takes fixed steps. It does not depend on the system, so every
 * shard writes the same files. The eigenvalues are stored with each case's true motion. */
#include <math.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "measure/digits.h"
#include "measure/linear/region.h"
#include "results/csv.h"
#include "study/passes.h"

enum { LIMIT_DIGITS = 8, BOUNDARY_DIGITS = 6 };
/* Long steps may never end a loop in a user's stepper. Its steps otherwise take milliseconds. */
static const double most_seconds = 3;

typedef struct {
    const Method *method;
    Stepper *kernel; /* NULL unless it needs one */
    StabilityRegion region;
} StudiedMethod;

typedef struct {
    const Experiment *experiment;
    StudiedMethod *items;
    size_t count;
} StudiedMethods;

static void list_methods(StudiedMethods *list)
{
    const Experiment *experiment = list->experiment;
    for (const Run *run = experiment->runs; run < experiment->runs + experiment->run_count; run++) {
        bool wanted = !run->scheme.adaptive;
        for (size_t i = list->count; wanted && i-- > 0;)
            wanted = list->items[i].method != run->scheme.method;
        /* Whether a case conserves its energy is known only to the shards that run it. */
        Text note = {0};
        if (wanted && scheme_applies(&run->scheme, experiment->system, true, &note))
            APPEND(list->items, list->count)->method = run->scheme.method;
        text_free(&note);
    }
}

static Status study_method(void *context, size_t index, Error *err)
{
    (void)err;
    const StudiedMethods *list = context;
    StudiedMethod *own = &list->items[index];
    const Experiment *experiment = list->experiment;
    if (own->region.note)
        return OK;
    if (own->kernel && stepper_load(own->kernel, &(Error){0}) != OK)
        region_unknown(&own->region, "it does not compile for the test equation");
    else
        region_find(&own->region, own->method, own->kernel,
                    fmin(experiment->time_limit, most_seconds));
    /* A user's stepper sees no positions in such a system, and so takes other steps. */
    if (own->kernel && !experiment->system->dof && !own->region.note &&
        isnan(own->region.real_axis))
        region_unknown(&own->region, "it steps positions apart, and this system has none");
    return OK;
}

static Status study_methods(StudiedMethods *list, int jobs, Error *err)
{
    System *damped = NULL, *undamped = NULL;
    Status status = test_system_new(&damped, false, err);
    if (status == OK)
        status = test_system_new(&undamped, true, err);
    for (StudiedMethod *own = list->items; status == OK && own < list->items + list->count; own++)
        if (!test_applies(own->method, undamped))
            region_unknown(&own->region, "it cannot take fixed steps on the test equation");
        else if (test_needs_kernel(own->method))
            own->kernel = stepper_new(damped, &(Scheme){.method = own->method});
    if (status == OK)
        status = parallel_for(list->count, jobs, study_method, list, err);
    for (size_t i = 0; i < list->count; i++)
        stepper_free(list->items[i].kernel);
    system_free(undamped);
    system_free(damped);
    return status == OK && interrupted() ? fail(err, INTERRUPTED, "interrupted") : status;
}

static void write_limits(CsvWriter *csv, const StudiedMethod *own)
{
    const StabilityRegion *region = &own->region;
    const double limits[] = {region->real_axis, region->imaginary_axis, region->oscillator,
                             region->iteration};
    csv_text(csv, own->method->name);
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        csv_number(csv, rounded_to(limits[i], LIMIT_DIGITS));
    csv_text(csv, region->note ? region->note : "");
    csv_end_row(csv);
}

static void write_boundary(CsvWriter *csv, const StudiedMethod *own)
{
    for (size_t i = 0; i < own->region.boundary_count; i++) {
        csv_text(csv, own->method->name);
        csv_number(csv, rounded_to(creal(own->region.boundary[i]), BOUNDARY_DIGITS));
        csv_number(csv, rounded_to(cimag(own->region.boundary[i]), BOUNDARY_DIGITS));
        csv_end_row(csv);
    }
}

typedef struct {
    const char *name, *columns[7]; /* NULL ends them */
    void (*write_rows)(CsvWriter *csv, const StudiedMethod *own);
} StabilityFile;

static Status write_file(Store *store, const StabilityFile *file, const StudiedMethods *list,
                         Error *err)
{
    char *path = store_data_path(store, "stability", file->name);
    CsvWriter csv;
    Status status = csv_open(&csv, path, err);
    free(path);
    if (status != OK)
        return status;
    for (const char *const *column = file->columns; *column; column++)
        csv_text(&csv, *column);
    csv_end_row(&csv);
    for (size_t i = 0; i < list->count; i++)
        file->write_rows(&csv, &list->items[i]);
    return csv_finish(&csv, OK, err);
}

Status stability_pass(const Study *study, Error *err)
{
    static const StabilityFile files[] = {
        {"limits",
         {"method", "real_axis", "imaginary_axis", "oscillator", "iteration", "note"},
         write_limits},
        {"regions", {"method", "real", "imaginary"}, write_boundary},
    };
    StudiedMethods list = {.experiment = study->experiment};
    list_methods(&list);
    Status status = list.count ? study_methods(&list, study->options.jobs, err) : OK;
    for (size_t i = 0; list.count && status == OK && i < COUNT_OF(files); i++)
        status = write_file(study->store, &files[i], &list, err);
    free(list.items);
    return status;
}
