#include "backend/gsl.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

#include "backend/gsl_newton.h"
#include "base/memory.h"

static const struct {
    const char *name;
    const gsl_odeiv2_step_type *const *type;
    bool iterates; /* by Newton's method, even at fixed steps */
} steppers[] = {
    {"rk2", &gsl_odeiv2_step_rk2, false},      {"rk4", &gsl_odeiv2_step_rk4, false},
    {"rkf45", &gsl_odeiv2_step_rkf45, false},  {"rkck", &gsl_odeiv2_step_rkck, false},
    {"rk8pd", &gsl_odeiv2_step_rk8pd, false},  {"rk1imp", &gsl_odeiv2_step_rk1imp, true},
    {"rk2imp", &gsl_odeiv2_step_rk2imp, true}, {"rk4imp", &gsl_odeiv2_step_rk4imp, true},
    {"bsimp", &gsl_odeiv2_step_bsimp, false},  {"msadams", &gsl_odeiv2_step_msadams, false},
    {"msbdf", &gsl_odeiv2_step_msbdf, false},
};

static size_t stepper_row(const char *name)
{
    size_t row = 0;
    while (row + 1 < COUNT_OF(steppers) && strcmp(steppers[row].name, name) != 0)
        row++;
    return row;
}

bool gsl_iterates(const char *name)
{
    return steppers[stepper_row(name)].iterates;
}

typedef struct {
    Library library;
    gsl_odeiv2_system system;
    gsl_odeiv2_driver *driver; /* holds the parts together, but never steps: see below */
    double *estimate;
    NewtonControl *newton; /* for fixed steps that iterate, else NULL */
} Adapter;

static void restart(void *self, const Callbacks *callbacks)
{
    Adapter *adapter = self;
    adapter->system.function = callbacks->rhs;
    adapter->system.jacobian = callbacks->jacobian;
    adapter->system.params = callbacks->run;
    gsl_odeiv2_driver_reset(adapter->driver);
    if (adapter->newton)
        newton_control_reset(adapter->newton);
}

/* The driver's fixed-step call tests the error, sums t and spends an extra evaluation. */
static int step(void *self, double t, double h, double *y)
{
    Adapter *adapter = self;
    if (adapter->newton)
        return newton_control_step(adapter->newton, t, h, y);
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

    size_t row = stepper_row(name);
    Adapter *adapter = allocate(1, sizeof *adapter);
    adapter->library = (Library){adapter, restart, step, adapt};
    adapter->system.dimension = dim;
    adapter->estimate = allocate(dim, sizeof *adapter->estimate);
    bool fixed = !(tolerance > 0); /* the driver then wants tolerances, but none is read */
    adapter->driver = gsl_odeiv2_driver_alloc_y_new(&adapter->system, *steppers[row].type, 1,
                                                    fixed ? 1 : abs_tolerance, tolerance);
    if (!adapter->driver)
        abort(); /* out of memory */
    if (fixed && steppers[row].iterates)
        adapter->newton = newton_control_new(adapter->driver->s, &adapter->system);
    return &adapter->library;
}

void gsl_library_free(Library *library)
{
    if (!library)
        return;
    Adapter *adapter = library->self;
    gsl_odeiv2_driver_free(adapter->driver);
    newton_control_free(adapter->newton);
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
