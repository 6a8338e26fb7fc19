/* The compiler and CPU that kernels are built with and for. */
#ifndef BACKEND_TOOLCHAIN_H
#define BACKEND_TOOLCHAIN_H

#include <stdbool.h>

#include "base/text.h"

typedef struct {
    char *command; /* $CC, else "cc" */
    char *version;
    char *flags; /* ours, then $PENDULAB_CFLAGS */
    char *own_flags, *user_flags;
    char *cpu;
    char *identity; /* a digest of all that, and of the instruction sets */
    bool fma;
    bool clang, sanitized;
    int vector_bytes;
} Toolchain;

/* Asks the compiler once; *out is borrowed. FAILED says what to install. Thread-safe. */
Status toolchain_get(const Toolchain **out, Error *err);

/* Runs the compiler with our flags, then `arguments`, then the user's flags. Its own temporary
 * files go in `scratch`, unless that is NULL. Gives what process_run gives. */
int toolchain_run(const Toolchain *toolchain, const char *const *arguments, const char *scratch,
                  Text *output);
/* The same, with more flags, apart by spaces, before `arguments`. */
int toolchain_run_with(const Toolchain *toolchain, const char *flags, const char *const *arguments,
                       const char *scratch, Text *output);

#endif
