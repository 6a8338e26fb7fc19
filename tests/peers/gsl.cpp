// GSL's explicit steppers, through the driver as its manual shows, and at fixed steps without it.
// The implicit ones are in gsl_stiff.cpp.
#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>
#include <gsl/gsl_version.h>

#include "solver.hpp"

namespace
{

const PeerMethod methods[] = {
    {.name = "rk8pd"}, {.name = "rk8pd", .fixed_step = true}, {.name = "msadams"}, {.name = "rkck"},
    {.name = "rkf45"},
};
const gsl_odeiv2_step_type *const *const types[] = {
    &gsl_odeiv2_step_rk8pd, &gsl_odeiv2_step_rk8pd, &gsl_odeiv2_step_msadams,
    &gsl_odeiv2_step_rkck,  &gsl_odeiv2_step_rkf45,
};
static_assert(std::size(types) == std::size(methods));

template <class Equations> struct GslSolver : Solver {
    Equations equations;
    const bool fixed_step;
    gsl_odeiv2_system system = {slope_of, nullptr, Equations::dim, &equations};
    gsl_odeiv2_driver *driver;

    GslSolver(const Work &work, const Equations &own, size_t method, double chosen)
        : Solver(work, chosen), equations(own), fixed_step(methods[method].fixed_step),
          driver(gsl_odeiv2_driver_alloc_y_new(&system, *types[method], FIRST_STEP, chosen, chosen))
    {
        gsl_odeiv2_driver_set_nmax(driver, STEP_LIMIT);
    }

    ~GslSolver() override
    {
        gsl_odeiv2_driver_free(driver);
    }

    static int slope_of(double t, const double *y, double *slope, void *equations)
    {
        (*static_cast<const Equations *>(equations))(t, y, slope);
        return GSL_SUCCESS;
    }

    bool solve(double *state) override
    {
        gsl_odeiv2_driver_reset_hstart(driver, FIRST_STEP);
        double t = 0, h = duration / setting, error[Equations::dim];
        if (!fixed_step)
            return gsl_odeiv2_driver_apply(driver, &t, duration, state) == GSL_SUCCESS;
        for (long n = 0; n < long(setting); n++)
            if (gsl_odeiv2_step_apply(driver->s, n * h, h, state, error, nullptr, nullptr, &system))
                return false;
        return true;
    }
};

void *prepare(const Work *work, size_t method, double setting)
{
    gsl_set_error_handler_off();
    return with_equations(*work, [&](auto equations) -> Solver * {
        return new GslSolver(*work, equations, method, setting);
    });
}

} // namespace

const Peer pendulab_peer = {GSL_VERSION, methods,    std::size(methods),
                            prepare,     run_solver, release_solver};
