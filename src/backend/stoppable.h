/* One call of an implicit library stepper may factorise a large matrix many times, and try again
 * and again before it returns. This lets the clock or Ctrl-C end it at its next evaluation. */
#ifndef BACKEND_STOPPABLE_H
#define BACKEND_STOPPABLE_H

#include "kernel/abi.h"
#include "method/method.h"

typedef struct {
    Library outer;
    const Library *inner;
    Callbacks callbacks; /* the kernel's */
    const double *deadline;
    bool stopped; /* the library's failure is then ours */
} StoppableLibrary;

/* What a job should call in place of `library`: itself where steps are always short, or it is NULL.
 * `stoppable` must stay where it is, and borrows the deadline, which is by clock_seconds. */
const Library *stoppable_library(StoppableLibrary *stoppable, const Library *library,
                                 const Method *method, size_t dim, const double *deadline);

#endif
