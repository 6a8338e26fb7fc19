/* The keys under [experiment], apart from `system`. */
#ifndef EXPERIMENT_EXPERIMENT_SECTION_H
#define EXPERIMENT_EXPERIMENT_SECTION_H

#include "experiment/experiment.h"

void read_experiment_section(Experiment *experiment, Error *err);

#endif
