// GSL's implicit steppers, through the driver as its manual shows, with the exact Jacobian.
#include <algorithm>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>
#include <gsl/gsl_version.h>

#include "solver.hpp"
#include "stiff_equations.hpp"

namespace
{

const PeerMethod methods[] = {FOR_STIFF_WORK("bsimp"), FOR_STIFF_WORK("msbdf"),
                              FOR_STIFF_WORK("rk4imp")};
const gsl_odeiv2_step_type *const *const types[] = {&gsl_odeiv2_step_bsimp, &gsl_odeiv2_step_msbdf,
                                                    &gsl_odeiv2_step_rk4imp};
static_assert(std::size(types) * ABS_SHARES == std::size(methods));

constexpr double STIFF_FIRST_STEP = 1e-4;
constexpr unsigned long STIFF_STEP_LIMIT = 100000;

template <class Equations> struct ImplicitSolver : Solver {
    static constexpr size_t n = Equations::dim;
    gsl_odeiv2_system system = {slope_of, jacobian_of, n, nullptr};
    gsl_odeiv2_driver *driver;

    ImplicitSolver(const Work &work, size_t method, double chosen)
        : Solver(work, chosen),
          driver(gsl_odeiv2_driver_alloc_y_new(&system, *types[method / ABS_SHARES],
                                               STIFF_FIRST_STEP, chosen * methods[method].abs_share,
                                               chosen))
    {
        gsl_odeiv2_driver_set_nmax(driver, STIFF_STEP_LIMIT);
    }

    ~ImplicitSolver() override
    {
        gsl_odeiv2_driver_free(driver);
    }

    static int slope_of(double, const double *y, double *slope, void *)
    {
        Equations::slope(y, slope);
        return GSL_SUCCESS;
    }

    static int jacobian_of(double, const double *y, double *dfdy, double *dfdt, void *)
    {
        std::fill_n(dfdy, n * n, 0);
        std::fill_n(dfdt, n, 0);
        Equations::jacobian(y, [=](size_t i, size_t j, double value) { dfdy[i * n + j] = value; });
        return GSL_SUCCESS;
    }

    bool solve(double *state) override
    {
        double t = 0;
        gsl_odeiv2_driver_reset_hstart(driver, STIFF_FIRST_STEP);
        return gsl_odeiv2_driver_apply(driver, &t, duration, state) == GSL_SUCCESS;
    }
};

void *prepare(const Work *work, size_t method, double setting)
{
    gsl_set_error_handler_off();
    return with_stiff_equations(*work, [&](auto equations) -> Solver * {
        return new ImplicitSolver<decltype(equations)>(*work, method, setting);
    });
}

} // namespace

const Peer pendulab_peer = {GSL_VERSION, methods,    std::size(methods),
                            prepare,     run_solver, release_solver};
