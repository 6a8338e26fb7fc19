/* An accurate method on every member would cost more than the ensemble. So it takes a few, and then
 * halves the stretches between those that differ. The second method checks either side of each
 * threshold. */
#include <math.h>

#include "backend/stepper_set.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "measure/accurate.h"
#include "measure/attractor/cascade.h"
#include "measure/firings.h"
#include "measure/run.h"
#include "study/attractor/attractor.h"

enum { FIRST_PROBES = 25, MOST_PROBES = 128, LEAST_FIRINGS = 3 };
enum { LONGEST_SOUGHT = 4 }; /* the end of a longer cycle is not looked for */
/* A cycle is told to 1e-4 of a range, which needs less than a section or an exponent does. */
static const double looser = 1000;

typedef struct {
    size_t member;
    int *cycles; /* by the user's events; NULL until it has run */
} MemberProbe;

typedef struct {
    const Study *study;
    const Run *run; /* the ensemble's first */
    const Axis *axis;
    const Stepper *steppers[ACCURATE_COUNT];
    double deadline;
    MemberProbe *probes;
    size_t count;
} ThresholdSearch;

const char *const true_threshold_columns[] = {"event_number", "cycle_below", "cycle_above", "low",
                                              "high"};

/* The caller frees the array. */
static int *cycles_of_member(const ThresholdSearch *search, size_t which, size_t member)
{
    const Experiment *experiment = search->study->experiment;
    const System *system = experiment->system;
    Run run = accurate_run(experiment, which, search->run->case_index, NULL);
    Problem problem = run_problem(experiment, &run);
    problem.tolerance *= looser;
    problem.abs_tolerance *= looser;
    problem.time_limit = search->deadline - clock_seconds();
    Wide *values = allocate(system->parameter_count + 2 * system->dim, sizeof *values);
    problem.values = values;
    FiringLog *log = firing_log_new(system, (FiringFile){0});
    Outcome outcome = {.status = RUN_FAILED};
    Error ignored = {0};
    if (problem.time_limit > 0 &&
        member_values(values, system, search->run->sweep, member, &ignored) == OK)
        stepper_run(search->steppers[which], &problem,
                    &(Observer){firing_log_see, log, firing_log_add},
                    values + system->parameter_count + system->dim, &outcome);
    EventRecord *firings = allocate(system->user_event_count, sizeof *firings);
    int *cycles = allocate(system->user_event_count, sizeof *cycles);
    firing_log_finish(log, outcome.status == RUN_OK, firings);
    for (size_t e = 0; e < system->user_event_count; e++)
        cycles[e] = cycle_or_none(outcome.status == RUN_OK, firings[e].cycle);
    free(firings);
    firing_log_free(log);
    free(values);
    return cycles;
}

static Status run_probe(void *context, size_t index, Error *err)
{
    (void)err;
    const ThresholdSearch *search = context;
    MemberProbe *probe = &search->probes[index];
    if (!probe->cycles)
        probe->cycles = cycles_of_member(search, 0, probe->member);
    return OK;
}

static bool differ_at(const ThresholdSearch *search, const MemberProbe *pair, int shortest)
{
    bool differ = false;
    for (size_t e = 0; e < search->study->experiment->system->user_event_count; e++) {
        int a = pair[0].cycles[e], b = pair[1].cycles[e];
        differ |=
            a != b && a != LOST_MEMBER && b != LOST_MEMBER && (a == shortest || b == shortest);
    }
    return differ;
}

static int by_member(const void *left, const void *right)
{
    const MemberProbe *a = left, *b = right;
    return (a->member > b->member) - (a->member < b->member);
}

/* Adds a probe between neighbours that differ, those with the shortest cycle first. A cycle's far
 * side is worth knowing only beside one that is sought, where a doubling ends. */
static bool add_probes(ThresholdSearch *search)
{
    size_t known = search->count;
    for (int cycle = 1; cycle <= 2 * LONGEST_SOUGHT && search->count == known; cycle++)
        for (size_t i = 0; i + 1 < known && search->count < MOST_PROBES; i++) {
            const MemberProbe *pair = &search->probes[i];
            size_t middle = (pair[0].member + pair[1].member) / 2;
            if (middle > pair[0].member && differ_at(search, pair, cycle))
                *APPEND(search->probes, search->count) = (MemberProbe){middle, NULL};
        }
    qsort(search->probes, search->count, sizeof *search->probes, by_member);
    return search->count > known;
}

static bool second_method_agrees(const ThresholdSearch *search, const CycleChange *change,
                                 size_t event)
{
    bool agrees = true;
    for (size_t side = 0; agrees && side < 2; side++) {
        int *cycles = cycles_of_member(search, 1, change->members[side]);
        agrees = cycles[event] == change->cycles[side];
        free(cycles);
    }
    return agrees;
}

static void write_thresholds(CsvWriter *csv, const ThresholdSearch *search, size_t event)
{
    Cascade cascade = {0};
    for (const MemberProbe *probe = search->probes; probe < search->probes + search->count; probe++)
        cascade_add(&cascade, probe->member, search->axis->values[probe->member],
                    probe->cycles[event]);
    size_t count;
    CycleChange *changes = cascade_changes(&cascade, &count);
    for (size_t i = 0; i < count; i++) {
        const Threshold *found = &changes[i].threshold;
        if (threshold_cycle(found) > LONGEST_SOUGHT ||
            !second_method_agrees(search, &changes[i], event))
            continue;
        const double row[TRUE_THRESHOLD_COLUMNS] = {(double)event + 1, found->cycle_below,
                                                    found->cycle_above, found->low, found->high};
        for (size_t k = 0; k < COUNT_OF(row); k++)
            csv_number(csv, row[k]);
        csv_end_row(csv);
    }
    free(changes);
    free(cascade.plateaus);
}

static Status search_grid(ThresholdSearch *search, const char *path, Error *err)
{
    size_t members = search->axis->count, first = members < FIRST_PROBES ? members : FIRST_PROBES;
    for (size_t i = 0; i < first; i++)
        *APPEND(search->probes, search->count) =
            (MemberProbe){i * (members - 1) / (first - 1), NULL};
    Status status;
    do
        status = parallel_for(search->count, search->study->options.jobs, run_probe, search, err);
    while (status == OK && add_probes(search));

    CsvWriter csv = {0};
    if (status == OK)
        status = csv_open(&csv, path, err);
    if (status == OK) {
        for (size_t k = 0; k < TRUE_THRESHOLD_COLUMNS; k++)
            csv_text(&csv, true_threshold_columns[k]);
        csv_end_row(&csv);
        for (size_t e = 0; e < search->study->experiment->system->user_event_count; e++)
            write_thresholds(&csv, search, e);
    }
    for (size_t i = 0; i < search->count; i++)
        free(search->probes[i].cycles);
    free(search->probes);
    if (status == OK && interrupted())
        status = fail(err, INTERRUPTED, "interrupted");
    return csv_finish(&csv, status, err);
}

/* NULL unless just one varies. */
static const Axis *only_axis(const Sweep *sweep)
{
    for (size_t i = 0; sweep->member_count > 1 && i < sweep->axis_count; i++)
        if (sweep->axes[i].count == sweep->member_count)
            return &sweep->axes[i];
    return NULL;
}

static bool could_have_cycles(const Study *study, const Sweep *sweep)
{
    for (const PlannedRun *job = study->jobs; job < study->jobs + study->job_count; job++)
        for (size_t e = 0; first_on_grid(study->experiment, job->run->sweep) == sweep &&
                           e < job->record->event_count;
             e++)
            if (job->record->firings[e].count >= LEAST_FIRINGS * job->record->members)
                return true;
    return false;
}

static Status search_sweep(const Study *study, const Run *run, const char *path, Error *err)
{
    ThresholdSearch search = {.study = study, .run = run, .axis = only_axis(run->sweep)};
    Steppers steppers = {0};
    accurate_steppers_add(search.steppers, &steppers, study->experiment);
    Status status = steppers_load(&steppers, study->options.jobs, study->options.progress, err);
    search.deadline = clock_seconds() + study->experiment->time_limit;
    if (status == OK)
        status = search_grid(&search, path, err);
    steppers_free(&steppers);
    return status;
}

Status true_threshold_pass(const Study *study, Error *err)
{
    const Experiment *experiment = study->experiment;
    Status status = OK;
    for (size_t i = 0;
         status == OK && study->options.shard.number == 1 && i < experiment->run_count; i++) {
        const Run *run = &experiment->runs[i];
        if ((i && run->sweep == run[-1].sweep) ||
            first_on_grid(experiment, run->sweep) != run->sweep || !only_axis(run->sweep) ||
            !could_have_cycles(study, run->sweep))
            continue;
        char *path = true_data_path(study->store, "thresholds", run->name);
        if (!path_exists(path))
            status = search_sweep(study, run, path, err);
        free(path);
    }
    return status;
}
