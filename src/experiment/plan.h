/* From checked lists to cases and named runs, in time proportional to their number. */
#ifndef EXPERIMENT_PLAN_H
#define EXPERIMENT_PLAN_H

#include "experiment/sweep_lists.h"

/* Checks every case, and lists the runs if the file has been `sound` so far. `lists` has an item
 * for each of the experiment's sweeps. */
void plan_runs(ExperimentReader *reader, const SweepLists *lists, bool sound);

#endif
