#ifndef BASE_PARALLEL_H
#define BASE_PARALLEL_H

#include "base/status.h"

typedef Status (*Task)(void *context, size_t index, Error *err);

/* Runs task(0) ... task(count - 1) on up to `jobs` threads, starting them in order. A failure or
 * an interrupt lets running tasks finish and starts no more; `err` gets the first failure. */
Status parallel_for(size_t count, int jobs, Task task, void *context, Error *err);

/* The cores that this process may use. */
int available_cores(void);

#endif
