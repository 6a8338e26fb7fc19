#include "study/study.h"

#include "backend/stepper_set.h"
#include "base/memory.h"
#include "measure/run.h"
#include "study/attractor/attractor.h"
#include "study/manifest.h"
#include "study/passes.h"
#include "verdict/verdicts.h"

static int by_case(const void *a, const void *b)
{
    const Run *first = ((const PlannedRun *)a)->run, *second = ((const PlannedRun *)b)->run;
    if (first->case_index != second->case_index)
        return first->case_index < second->case_index ? -1 : 1;
    return (first > second) - (first < second);
}

/* Gives each of the shard's runs a job, a record in `results` and, if it applies, a stepper. */
static void plan_jobs(Study *study, Experiment *experiment, Results *results, Steppers *steppers)
{
    bool *taken = shard_runs(experiment, study->options.shard);
    size_t count = 0;
    for (size_t i = 0; i < experiment->run_count; i++)
        count += taken[i];
    results->records = allocate(count, sizeof *results->records);
    study->jobs = allocate(count, sizeof *study->jobs);

    for (size_t i = 0; i < experiment->run_count; i++) {
        if (!taken[i])
            continue;
        PlannedRun *job = &study->jobs[study->job_count++];
        job->run = &experiment->runs[i];
        job->record = &results->records[results->record_count++];
        if (!job->run->sweep->ensemble)
            settle_conservation(experiment, job->run->case_index, job->run->scheme.method);
        if (run_describe(job->record, experiment, job->run))
            job->stepper = steppers_add(steppers, experiment->system, &job->run->scheme);
        job->record->index = (double)i;
    }
    qsort(study->jobs, study->job_count, sizeof *study->jobs, by_case);
    free(taken);
}

static void take_stored_records(const Study *study)
{
    for (size_t i = 0; i < study->job_count; i++) {
        PlannedRun *job = &study->jobs[i];
        Record stored;
        job->stored = store_get(study->store, job->run->name, &stored);
        if (job->stored) {
            record_free(job->record);
            *job->record = stored;
        }
    }
}

static Status run_passes(Study *study, Results *results, Error *err)
{
    const StudyOptions *options = &study->options;
    Status status =
        store_open(&study->store, options->folder, &results->manifest, options->resume, err);
    if (status != OK)
        return status;
    if (options->resume)
        take_stored_records(study);
    static Status (*const passes[])(const Study *, Error *) = {
        recording_pass, section_pass, true_threshold_pass, lyapunov_pass, stability_pass};
    for (size_t i = 0; status == OK && i < COUNT_OF(passes); i++)
        status = passes[i](study, err);
    if (status == OK && options->timing)
        status = timing_pass(study, err);
    if (status == OK)
        status = read_thresholds(results, study->store, err);
    if (status == OK) {
        judge_results(results);
        status = store_finish(study->store, results, err);
    }
    store_close(study->store);
    return status;
}

Status study_run(Results **out, Experiment *experiment, const StudyOptions *options, Error *err)
{
    Study study = {.experiment = experiment, .options = *options};
    if (options->shard.count < 1)
        study.options.shard = (Shard){1, 1};
    if (options->jobs < 1)
        study.options.jobs = 1;
    Steppers steppers = {0};
    Results *results = allocate(1, sizeof *results);
    results->folder = string_copy(options->folder);

    /* Kernels come first: a user's stepper that does not compile must leave nothing written. */
    Status status = manifest_of(&results->manifest, experiment, study.options.shard, err);
    if (status == OK) {
        plan_jobs(&study, experiment, results, &steppers);
        status = steppers_load(&steppers, study.options.jobs, options->progress, err);
    }
    if (status == OK)
        status = run_passes(&study, results, err);

    steppers_free(&steppers);
    free(study.jobs);
    if (status != OK)
        results_free(results);
    *out = status == OK ? results : NULL;
    return status;
}
