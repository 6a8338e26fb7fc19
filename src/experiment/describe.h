/* An experiment's names, as a manifest lists them. */
#ifndef EXPERIMENT_DESCRIBE_H
#define EXPERIMENT_DESCRIBE_H

#include "experiment/experiment.h"
#include "results/results.h"

/* Adds its symbols, sweeps, quantities and events to a manifest that has none yet. */
void describe_names(Manifest *manifest, const Experiment *experiment);

#endif
