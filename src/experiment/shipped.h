/* The experiments and systems that are embedded in the program. */
#ifndef EXPERIMENT_SHIPPED_H
#define EXPERIMENT_SHIPPED_H

#include "base/embedded.h"

/* The file NAME.ini, ignoring case and reading `_` and a space as `-`, or NULL. */
const EmbeddedFile *find_shipped_experiment(const char *name);
const EmbeddedFile *find_built_in_system(const char *name);

/* The name that `word` may have meant, which the caller frees, or NULL. */
char *nearest_shipped_experiment(const char *word);
char *nearest_built_in_system(const char *word);

#endif
