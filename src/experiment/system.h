/* Finds and builds an experiment's system: a built-in, a file, or the experiment's own sections. */
#ifndef EXPERIMENT_SYSTEM_H
#define EXPERIMENT_SYSTEM_H

#include "experiment/reader.h"

/* Fills reader->definition from what `system =` names, if anything. */
void read_definition(ExperimentReader *reader);
/* Fills the experiment's system, unless none can be built. */
void build_system(ExperimentReader *reader);

#endif
