/* --set section.key=value, applied to the file's sections before they are read. */
#ifndef EXPERIMENT_EDITS_H
#define EXPERIMENT_EDITS_H

#include "experiment/reader.h"

/* Each --set waits for what decides which key it replaces. */
typedef enum { EDIT_EXPERIMENT, EDIT_SYSTEM, EDIT_SWEEPS } EditStage;

void apply_edits(ExperimentReader *reader, EditStage stage);

#endif
