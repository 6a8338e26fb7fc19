#include "reference/implicit_stepper.h"

#include <gsl/gsl_errno.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

enum { STEP_LIMIT = 400 }; /* from one point to the next */

static bool all_finite(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

/* GSL_EBADFUNC stops it at once: a shorter piece is a surer cure than a shorter step. */
static int evaluate_rhs(double elapsed, const double *y, double *dydt, void *context)
{
    ImplicitPiece *piece = context;
    LockedEquations *equations = piece->equations;
    const double *rates = locked_evaluate(equations, &equations->tape, piece->start + elapsed, y);
    /* A side need not exist past its switch, nor on it. */
    if (equations->switch_count > 0 && !all_finite(rates, equations->dim))
        rates = locked_evaluate(equations, equations->own, piece->start + elapsed, y);
    memcpy(dydt, rates, equations->dim * sizeof *dydt);
    return all_finite(dydt, equations->dim) ? GSL_SUCCESS : GSL_EBADFUNC;
}

static int evaluate_jacobian(double elapsed, const double *y, double *dfdy, double *dfdt,
                             void *context)
{
    ImplicitPiece *piece = context;
    LockedEquations *equations = piece->equations;
    size_t dim = equations->dim;
    const double *values =
        locked_evaluate(equations, &equations->derivatives, piece->start + elapsed, y);
    /* Where a slope is infinite, as sqrt's is at 0, the error control has to cope without it. */
    for (size_t i = 0; i < dim * dim + dim; i++)
        *(i < dim * dim ? dfdy++ : dfdt++) = isfinite(values[i]) ? values[i] : 0;
    return GSL_SUCCESS;
}

static void silence_gsl(void)
{
    gsl_set_error_handler_off();
}

void implicit_stepper_init(ImplicitStepper *stepper, ImplicitPiece *piece,
                           const gsl_odeiv2_step_type *type)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, silence_gsl);
    *stepper = (ImplicitStepper){
        piece, .system = {evaluate_rhs, evaluate_jacobian, piece->equations->dim, piece}};
    stepper->driver = gsl_odeiv2_driver_alloc_y_new(&stepper->system, type, 1, 1, 1);
}

void implicit_stepper_free(ImplicitStepper *stepper)
{
    gsl_odeiv2_driver_free(stepper->driver);
}

void implicit_stepper_restart(ImplicitStepper *stepper)
{
    gsl_odeiv2_driver_reset(stepper->driver);
    stepper->h = 0;
}

static bool step_to(ImplicitStepper *stepper, double *elapsed, double target, double *y)
{
    gsl_odeiv2_driver *driver = stepper->driver;
    for (int steps = 0; *elapsed < target; steps++) {
        /* Even steps: a sliver at the end would upset a multistep method. */
        double left = target - *elapsed, count = ceil(left / stepper->h);
        double h = count > 1 ? left / count : 2 * left;
        stepper->steps++;
        if (steps == STEP_LIMIT ||
            gsl_odeiv2_evolve_apply(driver->e, driver->c, driver->s, &stepper->system, elapsed,
                                    target, &h, y) != GSL_SUCCESS)
            return false;
        if (*elapsed < target)
            stepper->h = h;
    }
    return all_finite(y, stepper->system.dimension);
}

bool implicit_stepper_fill(ImplicitStepper *stepper, double relative, const double *absolute)
{
    const ImplicitPiece *piece = stepper->piece;
    size_t dim = piece->equations->dim;
    gsl_odeiv2_driver *driver = stepper->driver;
    gsl_odeiv2_control_free(driver->c);
    driver->c = gsl_odeiv2_control_scaled_new(1, relative, 1, 0, absolute, dim);
    gsl_odeiv2_control_set_driver(driver->c, driver);
    if (stepper->h == 0)
        stepper->h = piece->length;

    double elapsed = 0;
    for (size_t point = 1; point < CHEBYSHEV_POINTS; point++) {
        double *y = piece->states + point * dim;
        memcpy(y, y - dim, dim * sizeof *y);
        if (!step_to(stepper, &elapsed, piece->length * chebyshev_point(point), y))
            return false;
    }
    return true;
}
