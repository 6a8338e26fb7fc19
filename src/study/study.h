/* Runs an experiment: compile, solve references, record, time, judge and store. */
#ifndef STUDY_STUDY_H
#define STUDY_STUDY_H

#include "results/results.h"
#include "study/experiment.h"
#include "study/progress.h"
#include "study/shard.h"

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
