/* A file's sweeps and ensembles, held against its limits and then expanded. */
#ifndef EXPERIMENT_SWEEPS_H
#define EXPERIMENT_SWEEPS_H

#include "experiment/sweep_lists.h"

/* Fills the experiment's sweeps, and gives the lists of each. The caller frees those and their
 * array. */
SweepLists *read_sweeps(ExperimentReader *reader);

#endif
