/* What libFuzzer, or replay.c, calls. A target aborts when a reader breaks a promise. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/status.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(int holds, const char *promise, const char *detail)
{
    if (holds)
        return;
    fprintf(stderr, "broken promise: %s\n%s\n", promise, detail);
    abort();
}

/* Also clears `err`. */
static inline void require_explained(Status status, Error *err)
{
    require((status == OK) == (err->count == 0), "a message comes exactly with a failure",
            err->message);
    error_clear(err);
}

#endif
