/* Child processes, whose arguments no shell reads. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include "base/text.h"

enum { PROCESS_NOT_STARTED = -1 };

/* Runs argv (NULL-terminated, found on PATH) in `folder` (NULL: here) with no input, and appends
 * its stdout and stderr to `output`. Gives its exit code, 128 + the signal that ended it, or
 * PROCESS_NOT_STARTED. An interrupt kills it and its descendants, and so does the end of this
 * process, even by kill -9. Thread-safe. */
int process_run(const char *const *argv, const char *folder, Text *output);
/* The same, with one "NAME=value" set in its environment, unless that is NULL. */
int process_run_with(const char *setting, const char *const *argv, const char *folder,
                     Text *output);

#endif
