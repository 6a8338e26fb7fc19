/* A system's structure, in words. */
#ifndef MODEL_FACTS_H
#define MODEL_FACTS_H

#include "model/system.h"

/* One phrase for each fact, at these values of the symbols. Release them with strings_free. */
char **structure_facts(const System *system, const double *values, size_t *count);

/* When an event fires, and what it does beside its sets. The caller frees it. */
char *event_heading(const Event *event);

#endif
