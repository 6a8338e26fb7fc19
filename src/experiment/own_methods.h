/* The user's methods, from [method] sections and --stepper. */
#ifndef EXPERIMENT_OWN_METHODS_H
#define EXPERIMENT_OWN_METHODS_H

#include "experiment/reader.h"

void read_own_methods(ExperimentReader *reader);

#endif
