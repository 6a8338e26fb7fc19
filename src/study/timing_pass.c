/* Runs are timed in groups, each stored when it is done, so that an interruption loses little. */
#include <math.h>

#include "base/memory.h"
#include "measure/run.h"
#include "study/passes.h"
#include "study/timing.h"

/* A group is full at this many runs, or about a minute's evaluations. */
enum { GROUP_RUNS = 500 };
static const double group_evaluations = 1e9;

typedef struct {
    const Study *study;
    TimedRun runs[GROUP_RUNS];
    EnsembleJob ensembles[GROUP_RUNS];
    size_t count;
    double evaluations;
    size_t runs_done, runs_in_all;
} TimingGroup;

static bool awaits_timing(const PlannedRun *job)
{
    return job->stepper && job->record->status == RUN_OK && isnan(job->record->timings) &&
           job->record->counts.steps > 0;
}

/* Turns one group's progress into that of the whole pass. */
static void tell_overall(void *context, const char *phase, double done, double total)
{
    const TimingGroup *group = context;
    progress_tell(group->study->options.progress, phase,
                  (double)group->runs_done + (double)group->count * done / total,
                  (double)group->runs_in_all);
}

static void add_to_group(TimingGroup *group, const PlannedRun *job)
{
    const Experiment *experiment = group->study->experiment;
    EnsembleJob *ensemble = &group->ensembles[group->count];
    *ensemble = study_ensemble(group->study, job);
    ensemble->progress = (Progress){0};
    group->runs[group->count++] = (TimedRun){
        .record = job->record,
        .stepper = job->stepper,
        .problem = run_problem(experiment, job->run),
        .dim = experiment->system->dim,
        .ensemble = job->run->sweep->ensemble ? ensemble : NULL,
    };
    group->evaluations += job->record->counts.evaluations;
}

static Status finish_group(TimingGroup *group, Error *err)
{
    Status status = time_runs(group->runs, group->count, (Progress){tell_overall, group}, err);
    for (size_t i = 0; status == OK && i < group->count; i++)
        status = store_put(group->study->store, group->runs[i].record, err);
    group->runs_done += group->count;
    group->count = 0;
    group->evaluations = 0;
    return status;
}

Status timing_pass(const Study *study, Error *err)
{
    TimingGroup *group = allocate(1, sizeof *group);
    group->study = study;
    for (size_t i = 0; i < study->job_count; i++)
        group->runs_in_all += awaits_timing(&study->jobs[i]);

    Status status = OK;
    for (size_t i = 0; status == OK && i < study->job_count; i++) {
        if (awaits_timing(&study->jobs[i]))
            add_to_group(group, &study->jobs[i]);
        if (group->count == GROUP_RUNS || group->evaluations >= group_evaluations)
            status = finish_group(group, err);
    }
    if (status == OK)
        status = finish_group(group, err);
    free(group);
    return status;
}
