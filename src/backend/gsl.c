#include "backend/gsl.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

#include "base/memory.h"

/* At fixed steps, the tolerance of the implicit steppers' Newton iteration. A huge one would stop
 * the iteration early and cost them their order. */
static const double newton_tolerance = 1e-12;

static const struct {
    const char *name;
    const gsl_odeiv2_step_type *const *type;
} steppers[] = {
    {"rk2", &gsl_odeiv2_step_rk2},       {"rk4", &gsl_odeiv2_step_rk4},
    {"rkf45", &gsl_odeiv2_step_rkf45},   {"rkck", &gsl_odeiv2_step_rkck},
    {"rk8pd", &gsl_odeiv2_step_rk8pd},   {"rk1imp", &gsl_odeiv2_step_rk1imp},
    {"rk2imp", &gsl_odeiv2_step_rk2imp}, {"rk4imp", &gsl_odeiv2_step_rk4imp},
    {"bsimp", &gsl_odeiv2_step_bsimp},   {"msadams", &gsl_odeiv2_step_msadams},
    {"msbdf", &gsl_odeiv2_step_msbdf},
};

typedef struct {
    Library library;
    gsl_odeiv2_system system;
    gsl_odeiv2_driver *driver; /* holds the parts together, but never steps: see below */
    double *estimate;
} Adapter;

static void restart(void *self, const Callbacks *callbacks)
{
    Adapter *adapter = self;
    adapter->system.function = callbacks->rhs;
    adapter->system.jacobian = callbacks->jacobian;
    adapter->system.params = callbacks->run;
    gsl_odeiv2_driver_reset(adapter->driver);
}

/* The driver's fixed-step call tests the error, sums t and spends an extra evaluation. */
static int step(void *self, double t, double h, double *y)
{
    Adapter *adapter = self;
    int code = gsl_odeiv2_step_apply(adapter->driver->s, t, h, y, adapter->estimate, NULL, NULL,
                                     &adapter->system);
    /* bsimp gives up on a step by returning success with an infinite error estimate. */
    for (size_t i = 0; i < adapter->system.dimension && code == GSL_SUCCESS; i++)
        if (!isfinite(adapter->estimate[i]))
            code = GSL_EDIVERGE;
    return code;
}

/* One accepted step at a time, always aimed at the end: an output time would cut a step short. */
static int adapt(void *self, double *t, double end, double *h, double *y, uint64_t *rejected)
{
    Adapter *adapter = self;
    gsl_odeiv2_driver *driver = adapter->driver;
    unsigned long before = driver->e->failed_steps;
    int code =
        gsl_odeiv2_evolve_apply(driver->e, driver->c, driver->s, &adapter->system, t, end, h, y);
    *rejected += driver->e->failed_steps - before;
    return code;
}

static void stop_aborting(void)
{
    gsl_set_error_handler_off();
}

Library *gsl_library_new(const char *name, size_t dim, double tolerance, double abs_tolerance)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, stop_aborting);

    size_t row = 0;
    while (row + 1 < COUNT_OF(steppers) && strcmp(steppers[row].name, name) != 0)
        row++;
    Adapter *adapter = allocate(1, sizeof *adapter);
    adapter->library = (Library){adapter, restart, step, adapt};
    adapter->system.dimension = dim;
    adapter->estimate = allocate(dim, sizeof *adapter->estimate);
    adapter->driver = gsl_odeiv2_driver_alloc_y_new(
        &adapter->system, *steppers[row].type, 1, tolerance > 0 ? abs_tolerance : newton_tolerance,
        tolerance > 0 ? tolerance : newton_tolerance);
    if (!adapter->driver)
        abort(); /* out of memory */
    return &adapter->library;
}

void gsl_library_free(Library *library)
{
    if (!library)
        return;
    Adapter *adapter = library->self;
    gsl_odeiv2_driver_free(adapter->driver);
    free(adapter->estimate);
    free(adapter);
}

const char *gsl_library_explain(int code, bool adaptive)
{
    if (code == GSL_EDIVERGE)
        return "the stepper abandoned a step, which only an adaptive run can take again";
    if (code != GSL_FAILURE)
        return gsl_strerror(code);
    return adaptive ? "no step was small enough to meet the tolerance"
                    : "the implicit solve did not converge; try a smaller dt";
}
