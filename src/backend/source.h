/* A kernel's C source: settings, the system's functions and the method's coefficients, which are
 * generated, and then the hand-written stepper and driver, which are included. */
#ifndef BACKEND_SOURCE_H
#define BACKEND_SOURCE_H

#include "backend/scheme.h"

typedef struct {
    char *kernel;
    char *user;               /* the second translation unit, for a user's stepper; else NULL */
    const char *user_path;    /* borrowed from the method */
    const char *optimisation; /* the compiler's flag: lower for a huge system */
} KernelSource;

/* Adds to the system's graph. */
KernelSource kernel_source(System *system, const Scheme *scheme);
void kernel_source_free(KernelSource *source);

#endif
