// Boost.odeint, with std::array states and the right-hand side inlined.
#include <algorithm>
#include <array>
#include <boost/numeric/odeint.hpp>
#include <boost/version.hpp>

#include "solver.hpp"

namespace
{

namespace odeint = boost::numeric::odeint;

enum { FEHLBERG_FIXED, FEHLBERG, BULIRSCH_STOER, ADAMS, DOPRI5, RK4, RK4_CLASSIC };

const PeerMethod methods[] = {
    {.name = "runge_kutta_fehlberg78", .fixed_step = true},
    {.name = "runge_kutta_fehlberg78"},
    {.name = "bulirsch_stoer"},
    {.name = "adams_bashforth_moulton<8>", .fixed_step = true},
    {.name = "runge_kutta_dopri5"},
    {.name = "runge_kutta4", .fixed_step = true, .rk4 = true},
    {.name = "runge_kutta4_classic", .fixed_step = true, .rk4 = true},
};

template <class Equations> struct BoostSolver : Solver {
    using State = std::array<double, Equations::dim>;
    using Fehlberg = odeint::runge_kutta_fehlberg78<State>;
    const Equations equations;
    const size_t method;

    BoostSolver(const Work &work, const Equations &own, size_t number, double chosen)
        : Solver(work, chosen), equations(own), method(number)
    {
    }

    auto system() const
    {
        return [own = equations](const State &y, State &slope, double t) {
            own(t, y.data(), slope.data());
        };
    }

    template <class Stepper> void march(Stepper stepper, State &y, double t = 0, long taken = 0)
    {
        const double h = duration / setting;
        for (long n = taken; n < long(setting); n++, t = n * h)
            stepper.do_step(system(), y, t, h);
    }

    template <class Stepper> void adapt(Stepper stepper, State &y)
    {
        odeint::integrate_adaptive(std::ref(stepper), system(), y, 0.0, duration, FIRST_STEP);
    }

    // Its own starter is RK4, which would spoil the eighth order.
    void march_adams(State &y)
    {
        odeint::adams_bashforth_moulton<8, State> stepper;
        double t = 0;
        stepper.initialize(Fehlberg(), system(), y, t, duration / setting);
        march(stepper, y, t, 7);
    }

    void advance(State &y)
    {
        switch (method) {
        case FEHLBERG_FIXED:
            return march(Fehlberg(), y);
        case FEHLBERG:
            return adapt(odeint::make_controlled<Fehlberg>(setting, setting), y);
        case BULIRSCH_STOER:
            return adapt(odeint::bulirsch_stoer<State>(setting, setting), y);
        case ADAMS:
            return march_adams(y);
        case DOPRI5:
            return adapt(
                odeint::make_controlled<odeint::runge_kutta_dopri5<State>>(setting, setting), y);
        case RK4:
            return march(odeint::runge_kutta4<State>(), y);
        case RK4_CLASSIC:
            return march(odeint::runge_kutta4_classic<State>(), y);
        }
    }

    bool solve(double *state) override
    {
        State y;
        std::copy_n(state, y.size(), y.begin());
        advance(y);
        std::copy(y.begin(), y.end(), state);
        return true;
    }
};

void *prepare(const Work *work, size_t method, double setting)
{
    return with_equations(*work, [&](auto equations) -> Solver * {
        return new BoostSolver(*work, equations, method, setting);
    });
}

} // namespace

const Peer pendulab_peer = {BOOST_LIB_VERSION, methods,    std::size(methods),
                            prepare,           run_solver, release_solver};
