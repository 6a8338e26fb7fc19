/* The passes of study_run, and what they share. */
#ifndef STUDY_PASSES_H
#define STUDY_PASSES_H

#include "results/store.h"
#include "study/ensemble.h"
#include "study/study.h"

/* One of this shard's runs. */
typedef struct {
    const Run *run;
    const Stepper *stepper; /* NULL if its scheme does not apply */
    Record *record;
    bool stored;
} Job;

typedef struct {
    const Experiment *experiment;
    StudyOptions options;
    Store *store;
    Job *jobs; /* by case, so that runs that will be compared are timed together */
    size_t job_count;
} Study;

EnsembleJob study_ensemble(const Study *study, const Job *job);

/* Each stores what it finishes, and skips what is stored already. */
Status recording_pass(const Study *study, Error *err);
Status timing_pass(const Study *study, Error *err);

#endif
