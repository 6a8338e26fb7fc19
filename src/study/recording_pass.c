/* Cases are taken a few at a time, so that only a few references are ever in memory: first their
 * references are solved in parallel, then their runs. */
#include "base/memory.h"
#include "base/parallel.h"
#include "study/measure.h"
#include "study/passes.h"
#include "study/series.h"

enum { CASES_PER_THREAD = 4 };

typedef struct {
    size_t case_index;
    Reference *reference;
    double period;
} Truth;

typedef struct {
    const Job *job;
    const Truth *truth;
    double cost;
} Pending;

typedef struct {
    const Study *study;
    Precision *finest; /* by case */
    Tally tally;
    Truth *truths;
    size_t truth_count, truth_limit;
    Pending *pending;
    size_t pending_count;
} Batch;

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

static Status write_truth(const Study *study, const Truth *truth, Error *err)
{
    const Experiment *experiment = study->experiment;
    const char *name = experiment->cases[truth->case_index].name;
    double duration = experiment->duration.hi;
    SeriesFormat format = {experiment->system, truth->reference, .exact = true};
    char *path = store_data_path(study->store, "truth", name);
    Status status =
        truth_write(path, whole_window(duration, truth->period, experiment->samples), &format, err);
    free(path);

    Window closeup = closeup_window(duration, truth->period, experiment->samples);
    if (status != OK || closeup.times < 2)
        return status;
    char *closeup_name = string_printf("truth-%s", name);
    path = store_data_path(study->store, "closeups", closeup_name);
    format.exact = false;
    status = truth_write(path, closeup, &format, err);
    free(path);
    free(closeup_name);
    return status;
}

static Status solve_case(void *context, size_t index, Error *err)
{
    const Batch *batch = context;
    const Experiment *experiment = batch->study->experiment;
    Truth *truth = &batch->truths[index];
    Status status = case_reference(&truth->reference, experiment, truth->case_index,
                                   batch->finest[truth->case_index], err);
    if (status != OK || !reference_known(truth->reference))
        return status;
    truth->period =
        motion_period(truth->reference, experiment->system->dim, experiment->duration.hi);
    return write_truth(batch->study, truth, err);
}

static Status record_run(void *context, size_t index, Error *err)
{
    Batch *batch = context;
    const Study *study = batch->study;
    const Pending *pending = &batch->pending[index];
    const Job *job = pending->job;
    char *series = store_data_path(study->store, "series", job->run->name);
    char *closeup = store_data_path(study->store, "closeups", job->run->name);
    Measurement measurement =
        measurement_of(study->experiment, job->run, job->stepper, pending->truth->reference);
    measurement.period = pending->truth->period;
    measurement.series_path = series;
    measurement.closeup_path = closeup;
    Status status = measure(job->record, &measurement, err);
    if (status == OK)
        status = store_put(study->store, job->record, err);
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

static Status finish_batch(Batch *batch, Error *err)
{
    int threads = batch->study->options.jobs;
    Status status = parallel_for(batch->truth_count, threads, solve_case, batch, err);
    /* A long run that started last would leave the other threads idle. */
    qsort(batch->pending, batch->pending_count, sizeof *batch->pending, dearest_first);
    if (status == OK)
        status = parallel_for(batch->pending_count, threads, record_run, batch, err);
    for (size_t i = 0; i < batch->truth_count; i++)
        reference_free(batch->truths[i].reference);
    batch->truth_count = batch->pending_count = 0;
    return status;
}

static Status add_to_batch(Batch *batch, const Job *job, Error *err)
{
    size_t case_index = job->run->case_index;
    if (!batch->truth_count || batch->truths[batch->truth_count - 1].case_index != case_index) {
        Status status = batch->truth_count == batch->truth_limit ? finish_batch(batch, err) : OK;
        if (status != OK)
            return status;
        batch->truths[batch->truth_count++] = (Truth){.case_index = case_index};
    }
    batch->pending[batch->pending_count++] = (Pending){
        job, &batch->truths[batch->truth_count - 1], run_cost(batch->study->experiment, job->run)};
    return OK;
}

static bool is_pending_single_run(const Job *job)
{
    return !job->stored && job->stepper && !job->run->sweep->ensemble;
}

static Status record_single_runs(const Study *study, Error *err)
{
    double total = 0;
    for (size_t i = 0; i < study->job_count; i++)
        if (is_pending_single_run(&study->jobs[i]))
            total += run_cost(study->experiment, study->jobs[i].run);

    size_t truth_limit = CASES_PER_THREAD * (size_t)study->options.jobs;
    Batch batch = {
        .study = study,
        .finest = finest_precisions(study->experiment),
        .tally = tally_start(study->options.progress, "running", total),
        .truths = allocate(truth_limit, sizeof *batch.truths),
        .truth_limit = truth_limit,
        .pending = allocate(study->job_count, sizeof *batch.pending),
    };
    Status status = OK;
    for (size_t i = 0; status == OK && i < study->job_count; i++)
        if (is_pending_single_run(&study->jobs[i]))
            status = add_to_batch(&batch, &study->jobs[i], err);
    if (status == OK)
        status = finish_batch(&batch, err);
    free(batch.pending);
    free(batch.truths);
    free(batch.finest);
    return status;
}

static Status record_ensemble(const Study *study, const Job *job, Error *err)
{
    EnsembleJob ensemble = study_ensemble(study, job);
    char *path = store_data_path(study->store, "ensembles", job->run->name);
    Status status = ensemble_run(job->record, &ensemble, path, err);
    free(path);
    return status;
}

Status recording_pass(const Study *study, Error *err)
{
    Status status = record_single_runs(study, err);
    for (size_t i = 0; status == OK && i < study->job_count; i++) {
        const Job *job = &study->jobs[i];
        if (job->stored || is_pending_single_run(job))
            continue;
        if (job->stepper)
            status = record_ensemble(study, job, err);
        if (status == OK)
            status = store_put(study->store, job->record, err);
    }
    return status;
}
