/* What runs will cost, and their division among machines. */
#ifndef STUDY_SHARD_H
#define STUDY_SHARD_H

#include "experiment/experiment.h"

/* Part `number` (from 1) of `count`. {0} means the whole. */
typedef struct {
    int number, count;
} Shard;

/* The steps that a run, or each member of an ensemble, will take; NaN if it is adaptive. */
double run_steps(const Experiment *experiment, const Run *run);

/* Rough seconds, for all members, on a nominal core. It depends on the experiment alone, so every
 * machine finds the same. */
double run_cost(const Experiment *experiment, const Run *run);

/* The part of that which the steps of one member take. */
double stepping_cost(const Experiment *experiment, const Run *run);

/* For each run, whether the shard takes part in it. A single run belongs to exactly one shard; an
 * ensemble belongs to all, which divide its members. The caller frees the array. */
bool *shard_runs(const Experiment *experiment, Shard shard);

#endif
