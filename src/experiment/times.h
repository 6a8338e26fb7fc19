/* `start` and `duration`, which may use the system's parameters, and so differ from case to case.
 */
#ifndef EXPERIMENT_TIMES_H
#define EXPERIMENT_TIMES_H

#include "experiment/reader.h"

/* Checks them at the defaults, and puts the system into elapsed time. */
void read_times(ExperimentReader *reader);
/* For a file that gives no duration, which is a fault if it has a sweep. */
void require_duration(const Experiment *experiment, Error *err);

/* Fills the case's duration and timeline. `values` are those that the overrides give. */
Status find_times(Case *out, const ExperimentReader *reader, Overrides overrides,
                  const Wide *values, Error *err);

#endif
