#include "backend/stoppable.h"

#include <gsl/gsl_errno.h>

#include "base/clock.h"
#include "base/interrupt.h"

/* From this many states on, reading the clock costs under 1% of the linear solve that follows an
 * evaluation. Below it, a step takes milliseconds at most. */
enum { DEAR_DIM = 64 };

static int call_rhs(double t, const double *y, double *dydt, void *self)
{
    StoppableLibrary *library = self;
    library->stopped = interrupted() || clock_seconds() > *library->deadline;
    if (library->stopped)
        return GSL_EBADFUNC; /* the one code that GSL does not answer with a shorter step */
    return library->callbacks.rhs(t, y, dydt, library->callbacks.run);
}

static int call_jacobian(double t, const double *y, double *dfdy, double *dfdt, void *self)
{
    const StoppableLibrary *library = self;
    return library->callbacks.jacobian(t, y, dfdy, dfdt, library->callbacks.run);
}

static void restart(void *self, const Callbacks *callbacks)
{
    StoppableLibrary *library = self;
    library->callbacks = *callbacks;
    library->inner->restart(library->inner->self, &(Callbacks){call_rhs, call_jacobian, self});
}

static int step(void *self, double t, double h, double *y)
{
    const Library *inner = ((const StoppableLibrary *)self)->inner;
    return inner->step(inner->self, t, h, y);
}

static int adapt(void *self, double *t, double end, double *h, double *y, uint64_t *rejected)
{
    const Library *inner = ((const StoppableLibrary *)self)->inner;
    return inner->adapt(inner->self, t, end, h, y, rejected);
}

const Library *stoppable_library(StoppableLibrary *stoppable, const Library *library,
                                 const Method *method, size_t dim, const double *deadline)
{
    *stoppable =
        (StoppableLibrary){{stoppable, restart, step, adapt}, library, .deadline = deadline};
    bool dear = library && method->traits & METHOD_NEEDS_JACOBIAN && dim >= DEAR_DIM;
    return dear ? &stoppable->outer : library;
}
