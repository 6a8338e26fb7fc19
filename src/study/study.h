/* Runs an experiment: compile, solve references, record, time, judge and store. */
#ifndef STUDY_STUDY_H
#define STUDY_STUDY_H

#include "results/results.h"
#include "study/experiment.h"

/* Is told how far a phase has come, by one thread at a time. `tell` may be NULL. */
typedef struct {
    void (*tell)(void *context, const char *phase, double done, double total);
    void *context;
} Progress;

/* Part `number` (from 1) of `count`. */
typedef struct {
    int number, count;
} Shard;

typedef struct {
    const char *folder; /* ROOT/<stem> */
    int jobs;
    bool timing, resume;
    Shard shard;
    Progress progress;
} StudyOptions;

/* Leaves a finished results folder, without figures. The caller frees *out. */
Status study_run(Results **out, Experiment *experiment, const StudyOptions *options, Error *err);

/* Derives orders, findings and each record's warnings from the manifest and records alone,
 * replacing any that were there. */
void study_judge(Results *results);

#endif
