/* Cases are taken a few at a time, so that only a few references are ever in memory: first their
 * references are solved in parallel, then their runs. */
#include "base/memory.h"
#include "base/parallel.h"
#include "measure/run.h"
#include "measure/series.h"
#include "study/passes.h"
#include "study/step_limits.h"

enum { CASES_PER_THREAD = 4 };

typedef struct {
    size_t case_index;
    SolvedCase solved;
} OpenCase;

typedef struct {
    const PlannedRun *job;
    const OpenCase *start;
    double cost;
} Pending;

typedef struct {
    const Study *study;
    Precision *finest;  /* by case */
    bool *seeks_limits; /* by run */
    Tally tally;
    OpenCase *cases;
    size_t case_count, case_limit;
    Pending *pending;
    size_t pending_count;
} CaseBatch;

/* Over the whole experiment, so that every shard and every resumed study finds the same reference.
 * The caller frees the array. */
static Precision *finest_precisions(const Experiment *experiment)
{
    Precision *finest = allocate(experiment->case_count, sizeof *finest);
    for (size_t i = 0; i < experiment->case_count; i++)
        finest[i] = PRECISION_DOUBLE;
    for (size_t i = 0; i < experiment->run_count; i++) {
        const Run *run = &experiment->runs[i];
        Precision *known = &finest[run->case_index];
        if (!run->sweep->ensemble &&
            precisions[run->scheme.precision].epsilon < precisions[*known].epsilon)
            *known = run->scheme.precision;
    }
    return finest;
}

static Status solve_case(void *context, size_t index, Error *err)
{
    const CaseBatch *batch = context;
    OpenCase *start = &batch->cases[index];
    Status status = case_solve(&start->solved, batch->study->experiment, start->case_index,
                               batch->finest[start->case_index], err);
    if (status != OK)
        return status;
    const Experiment *experiment = batch->study->experiment;
    return store_truth(batch->study->store, experiment->cases[start->case_index].name,
                       start->solved.truth, experiment->samples, err);
}

static Status record_run(void *context, size_t index, Error *err)
{
    CaseBatch *batch = context;
    const Study *study = batch->study;
    const Pending *pending = &batch->pending[index];
    const PlannedRun *job = pending->job;
    char *series = store_data_path(study->store, "series", job->run->name);
    char *closeup = store_data_path(study->store, "closeups", job->run->name);
    char *events = study->experiment->system->user_event_count
                       ? store_data_path(study->store, "events", job->run->name)
                       : NULL;
    Problem problem = run_problem(study->experiment, job->run);
    Status status =
        run_measure(job->record, job->run, job->stepper, &problem, pending->start->solved.truth,
                    (CurveFiles){series, closeup, study->experiment->samples, events}, err);
    if (status == OK && batch->seeks_limits[job->run - study->experiment->runs])
        status = find_step_limits(job->record, study->experiment, job->run, job->stepper,
                                  pending->start->solved.truth, err);
    if (status == OK)
        status = store_put(study->store, job->record, err);
    free(events);
    free(closeup);
    free(series);
    tally_add(&batch->tally, pending->cost);
    return status;
}

static int dearest_first(const void *a, const void *b)
{
    double first = ((const Pending *)a)->cost, second = ((const Pending *)b)->cost;
    return (first < second) - (first > second);
}

static Status finish_batch(CaseBatch *batch, Error *err)
{
    int threads = batch->study->options.jobs;
    Status status = parallel_for(batch->case_count, threads, solve_case, batch, err);
    /* A long run that started last would leave the other threads idle. */
    qsort(batch->pending, batch->pending_count, sizeof *batch->pending, dearest_first);
    if (status == OK)
        status = parallel_for(batch->pending_count, threads, record_run, batch, err);
    for (size_t i = 0; i < batch->case_count; i++)
        solved_case_free(&batch->cases[i].solved);
    batch->case_count = batch->pending_count = 0;
    return status;
}

static Status add_to_batch(CaseBatch *batch, const PlannedRun *job, Error *err)
{
    size_t case_index = job->run->case_index;
    if (!batch->case_count || batch->cases[batch->case_count - 1].case_index != case_index) {
        Status status = batch->case_count == batch->case_limit ? finish_batch(batch, err) : OK;
        if (status != OK)
            return status;
        batch->cases[batch->case_count++] = (OpenCase){.case_index = case_index};
    }
    batch->pending[batch->pending_count++] = (Pending){
        job, &batch->cases[batch->case_count - 1], run_cost(batch->study->experiment, job->run)};
    return OK;
}

static bool is_pending_single_run(const PlannedRun *job)
{
    return !job->stored && job->stepper && !job->run->sweep->ensemble;
}

static Status record_single_runs(const Study *study, Error *err)
{
    double total = 0;
    for (size_t i = 0; i < study->job_count; i++)
        if (is_pending_single_run(&study->jobs[i]))
            total += run_cost(study->experiment, study->jobs[i].run);

    size_t case_limit = CASES_PER_THREAD * (size_t)study->options.jobs;
    CaseBatch batch = {
        .study = study,
        .finest = finest_precisions(study->experiment),
        .seeks_limits = runs_seeking_limits(study->experiment),
        .tally = tally_start(study->options.progress, "running", total),
        .cases = allocate(case_limit, sizeof *batch.cases),
        .case_limit = case_limit,
        .pending = allocate(study->job_count, sizeof *batch.pending),
    };
    Status status = OK;
    for (size_t i = 0; status == OK && i < study->job_count; i++)
        if (is_pending_single_run(&study->jobs[i]))
            status = add_to_batch(&batch, &study->jobs[i], err);
    if (status == OK)
        status = finish_batch(&batch, err);
    free(batch.pending);
    free(batch.cases);
    free(batch.finest);
    free(batch.seeks_limits);
    return status;
}

static Status record_ensemble(const Study *study, const PlannedRun *job, Error *err)
{
    EnsembleJob ensemble = study_ensemble(study, job);
    char *path = store_data_path(study->store, "ensembles", job->run->name);
    char *events = study->experiment->system->user_event_count
                       ? store_data_path(study->store, "events", job->run->name)
                       : NULL;
    Status status = ensemble_run(job->record, &ensemble, (EnsembleFiles){path, events}, err);
    free(events);
    free(path);
    return status;
}

Status recording_pass(const Study *study, Error *err)
{
    Status status = record_single_runs(study, err);
    for (size_t i = 0; status == OK && i < study->job_count; i++) {
        const PlannedRun *job = &study->jobs[i];
        if (job->stored || is_pending_single_run(job))
            continue;
        if (job->stepper)
            status = record_ensemble(study, job, err);
        if (status == OK)
            status = store_put(study->store, job->record, err);
    }
    return status;
}
