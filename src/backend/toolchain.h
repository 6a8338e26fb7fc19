/* The compiler and CPU that kernels are built with and for. */
#ifndef BACKEND_TOOLCHAIN_H
#define BACKEND_TOOLCHAIN_H

#include <stdbool.h>

#include "base/status.h"

typedef struct {
    char *command; /* $CC, else "cc" */
    char *version;
    char *flags; /* ours, then $PENDULAB_CFLAGS */
    char *cpu;
    char *identity; /* a digest of all that, and of the instruction sets */
    bool fma;
    int vector_bytes;
} Toolchain;

/* Asks the compiler once; *out is borrowed. FAILED says what to install. Thread-safe. */
Status toolchain_get(const Toolchain **out, Error *err);

#endif
