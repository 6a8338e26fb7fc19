/* Child processes, started without a shell. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include "base/text.h"

enum { PROCESS_NOT_STARTED = -1 };

/* Runs argv (NULL-terminated, found on PATH) in `folder` (NULL: here) with no input, and appends
 * its stdout and stderr to `output`. Gives its exit code, 128 + the signal that ended it, or
 * PROCESS_NOT_STARTED. Thread-safe. */
int process_run(const char *const *argv, const char *folder, Text *output);

#endif
