// The bifurcation diagram of bifurcation.py, as a user of Boost.odeint would write it: RK4 on the
// same grid, and a shorter step aside to each strobe.
// Usage: PROGRAM LOW HIGH VALUES PERIODS SKIPPED DT > FILE
#include <array>
#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>
#include <cmath>
#include <cstdio>
#include <cstdlib>

int main(int argc, char **argv)
{
    if (argc != 7)
        return 2;
    using State = std::array<double, 2>;
    const double low = std::atof(argv[1]), high = std::atof(argv[2]), dt = std::atof(argv[6]);
    const int values = std::atoi(argv[3]), periods = std::atoi(argv[4]);
    const double frequency = 2.0 / 3, period = 2 * M_PI / frequency;
    boost::numeric::odeint::runge_kutta4<State> rk4;
    std::puts("F,t,theta,omega");
    for (int i = 0; i < values; i++) {
        const double drive = low + (high - low) * i / (values - 1);
        auto rates = [=](const State &y, State &rate, double t) {
            rate = {y[1], -std::sin(y[0]) - y[1] / 2 + drive * std::sin(frequency * t)};
        };
        State y = {0.2, 0}, aside;
        long n = 0;
        for (int strobe = std::atoi(argv[5]); strobe <= periods; strobe++) {
            const double t = strobe * period;
            for (; (n + 1) * dt <= t; n++)
                rk4.do_step(rates, y, n * dt, dt);
            rk4.do_step(rates, y, n * dt, aside, t - n * dt);
            std::printf("%.17g,%.17g,%.17g,%.17g\n", drive, t, aside[0], aside[1]);
        }
    }
}
