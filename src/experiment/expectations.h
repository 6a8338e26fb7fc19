/* [expect] sections: what the runs must show. */
#ifndef EXPERIMENT_EXPECTATIONS_H
#define EXPERIMENT_EXPECTATIONS_H

#include "experiment/experiment.h"

/* Fills the experiment's expectations, once it has its system, own methods and sweeps. */
void read_expectations(Experiment *experiment, Error *err);

#endif
