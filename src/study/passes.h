/* The passes of study_run, and what they share. */
#ifndef STUDY_PASSES_H
#define STUDY_PASSES_H

#include "results/store.h"
#include "study/ensemble/ensemble.h"
#include "study/study.h"

/* One of this shard's runs. */
typedef struct {
    const Run *run;
    const Stepper *stepper; /* NULL if its scheme does not apply */
    Record *record;
    bool stored;
} PlannedRun;

typedef struct {
    const Experiment *experiment;
    StudyOptions options;
    Store *store;
    PlannedRun *jobs; /* by case, so that runs that will be compared are timed together */
    size_t job_count;
} Study;

static inline EnsembleJob study_ensemble(const Study *study, const PlannedRun *job)
{
    return (EnsembleJob){
        .experiment = study->experiment,
        .run = job->run,
        .stepper = job->stepper,
        .shard = study->options.shard,
        .jobs = study->options.jobs,
        .progress = study->options.progress,
    };
}

/* Each stores what it finishes, and skips what is stored already. */
Status recording_pass(const Study *study, Error *err);
Status lyapunov_pass(const Study *study, Error *err);
Status stability_pass(const Study *study, Error *err);
Status timing_pass(const Study *study, Error *err);

#endif
