/* Cases are taken a few at a time: first their accurate runs in parallel, then their own. Every
 * shard that has a run of a case makes the same accurate runs. */
#include "backend/stepper_set.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "measure/lyapunov/true_spectrum.h"
#include "measure/run.h"
#include "study/passes.h"

enum { CASES_PER_THREAD = 4 };

typedef struct {
    const PlannedRun *job;
    const Stepper *in_double;
    size_t case_number; /* in its batch */
} AwaitingRun;

typedef struct {
    const Study *study;
    Scheme schemes[ACCURATE_COUNT];
    const Stepper *steppers[ACCURATE_COUNT];
    Tally tally;
    AwaitingRun *runs; /* from the batch's first on */
    size_t *case_indices;
    AccurateSpectrum *accurate; /* ACCURATE_COUNT for each case */
} ExponentBatch;

static Status measure_accurate(void *context, size_t index, Error *err)
{
    (void)err;
    const ExponentBatch *batch = context;
    size_t which = index % ACCURATE_COUNT;
    batch->accurate[index] = accurate_spectrum_new(batch->study->experiment, which,
                                                   batch->case_indices[index / ACCURATE_COUNT],
                                                   &batch->schemes[which], batch->steppers[which]);
    return OK;
}

static Status measure_run(void *context, size_t index, Error *err)
{
    ExponentBatch *batch = context;
    const Study *study = batch->study;
    const AwaitingRun *awaiting = &batch->runs[index];
    const PlannedRun *job = awaiting->job;
    Orbit orbit = {study->experiment->system, &job->run->scheme, job->stepper, awaiting->in_double,
                   run_problem(study->experiment, job->run)};
    char *path = store_data_path(study->store, "lyapunov", job->run->name);
    Status status =
        measure_exponents(job->record, job->record->status == RUN_OK ? &orbit : NULL,
                          &batch->accurate[ACCURATE_COUNT * awaiting->case_number], path, err);
    if (status == OK)
        status = store_put(study->store, job->record, err);
    free(path);
    tally_add(&batch->tally, 1);
    return status;
}

/* Measures the first runs of those that are left, and moves past them. */
static Status measure_batch(ExponentBatch *batch, size_t left, size_t case_limit, Error *err)
{
    size_t runs = 0, cases = 0;
    for (; runs < left; runs++) {
        size_t index = batch->runs[runs].job->run->case_index;
        bool fresh = cases == 0 || batch->case_indices[cases - 1] != index;
        if (fresh && cases == case_limit)
            break;
        if (fresh)
            batch->case_indices[cases++] = index;
        batch->runs[runs].case_number = cases - 1;
    }
    int threads = batch->study->options.jobs;
    Status status = parallel_for(ACCURATE_COUNT * cases, threads, measure_accurate, batch, err);
    if (status == OK)
        status = parallel_for(runs, threads, measure_run, batch, err);
    for (size_t i = 0; i < ACCURATE_COUNT * cases; i++)
        spectrum_free(&batch->accurate[i].spectrum);
    batch->runs += runs;
    return status;
}

static Status measure_all(const Study *study, AwaitingRun *runs, size_t count, Steppers *steppers,
                          Error *err)
{
    ExponentBatch batch = {study, .runs = runs};
    for (size_t k = 0; k < ACCURATE_COUNT; k++)
        batch.schemes[k] = accurate_scheme(study->experiment, k);
    accurate_steppers_add(batch.steppers, steppers, study->experiment);
    Status status = steppers_load(steppers, study->options.jobs, study->options.progress, err);
    size_t case_limit = CASES_PER_THREAD * (size_t)study->options.jobs;
    batch.case_indices = allocate(case_limit, sizeof *batch.case_indices);
    batch.accurate = allocate(ACCURATE_COUNT * case_limit, sizeof *batch.accurate);
    batch.tally = tally_start(study->options.progress, "finding exponents", (double)count);
    while (status == OK && batch.runs < runs + count)
        status = measure_batch(&batch, (size_t)(runs + count - batch.runs), case_limit, err);
    free(batch.accurate);
    free(batch.case_indices);
    return status;
}

Status lyapunov_pass(const Study *study, Error *err)
{
    Steppers steppers = {0};
    AwaitingRun *runs = NULL;
    size_t count = 0;
    for (const PlannedRun *job = study->jobs; job < study->jobs + study->job_count; job++) {
        if (!job->stepper || !job->record->exponent_count || job->record->chaos.motion[0])
            continue;
        Scheme in_double = scheme_in_double(&job->run->scheme);
        *APPEND(runs, count) = (AwaitingRun){
            job, .in_double = scheme_equal(&in_double, &job->run->scheme)
                                  ? job->stepper
                                  : steppers_add(&steppers, study->experiment->system, &in_double)};
    }
    Status status = count ? measure_all(study, runs, count, &steppers, err) : OK;
    free(runs);
    steppers_free(&steppers);
    return status;
}
