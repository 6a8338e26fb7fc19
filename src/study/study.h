/* Runs an experiment: compile, solve references, record, time, judge and store. */
#ifndef STUDY_STUDY_H
#define STUDY_STUDY_H

#include "base/progress.h"
#include "experiment/experiment.h"
#include "results/results.h"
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

#endif
