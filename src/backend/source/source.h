/* A kernel's C source: settings, the system's functions and the method's coefficients, which are
 * generated, and then the hand-written stepper and driver, which are included. */
#ifndef BACKEND_SOURCE_SOURCE_H
#define BACKEND_SOURCE_SOURCE_H

#include "backend/scheme.h"
#include "backend/source/emit.h"

typedef struct KernelSource {
    char *kernel;
    char *user;               /* the second translation unit, for a user's stepper; else NULL */
    const char *user_path;    /* borrowed from the method */
    const char *optimisation; /* the compiler's flag */
    bool unrolled;            /* its loops over the states are short */
    /* That of the system's sliding form, for the runs that this one gives up; else NULL. */
    struct KernelSource *sliding;
} KernelSource;

/* Adds to the system's graph. */
KernelSource kernel_source(System *system, const Scheme *scheme);
void kernel_source_free(KernelSource *source);

/* The job's members of these names; NULL unless the method is a composition. The caller frees it.
 */
double *substep_table(const Method *method, int *count);

/* That of the system as the scheme has it; NULL if no run of the scheme can slide. The caller frees
 * it with sliding_form_free. */
System *sliding_form_for(const System *system, const Scheme *scheme);

/* The same kernel without vectors, and in the user's names. `numbers_header` takes the place of
 * number/real.h, and `stepper` that of the method's own header, unless it is NULL. One that
 * `can_slide` gives up where it would. The caller frees the result. */
char *readable_source(System *system, const Scheme *scheme, bool can_slide, const CNames *names,
                      const char *numbers_header, const char *stepper);

#endif
