/* An experiment as self-contained text, and the digest that identifies it. */
#ifndef EXPERIMENT_RESOLVED_TEXT_H
#define EXPERIMENT_RESOLVED_TEXT_H

#include "experiment/reader.h"

/* The caller frees these. */
char *resolved_text(const ExperimentReader *reader);
char *fingerprint_of(const ExperimentReader *reader);

#endif
