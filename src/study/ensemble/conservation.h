/* Which quantities an ensemble conserves. Its members have no references, so only those have
 * errors. */
#ifndef STUDY_ENSEMBLE_CONSERVATION_H
#define STUDY_ENSEMBLE_CONSERVATION_H

#include "experiment/experiment.h"

/* A flag for each quantity, the same in every shard. The caller frees the array. */
bool *ensemble_conservation(const Experiment *experiment, const Run *run);

#endif
