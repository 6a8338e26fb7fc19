// The stiff systems, each with its Jacobian worked out by hand. `set(i, j, value)` takes the
// entries that are not 0, so that each library gets them straight in its own layout.
#ifndef TESTS_PEERS_STIFF_EQUATIONS_HPP
#define TESTS_PEERS_STIFF_EQUATIONS_HPP

#include <stdexcept>
#include <string>

#include "peer.h"

struct Robertson {
    static constexpr size_t dim = 3;

    static void slope(const double *y, double *out)
    {
        out[0] = -0.04 * y[0] + 1e4 * y[1] * y[2];
        out[2] = 3e7 * y[1] * y[1];
        out[1] = -out[0] - out[2];
    }

    template <class Set> static void jacobian(const double *y, Set set)
    {
        set(0, 0, -0.04), set(0, 1, 1e4 * y[2]), set(0, 2, 1e4 * y[1]);
        set(1, 0, 0.04), set(1, 1, -1e4 * y[2] - 6e7 * y[1]), set(1, 2, -1e4 * y[1]);
        set(2, 1, 6e7 * y[1]);
    }
};

struct VanDerPol {
    static constexpr size_t dim = 2;
    static constexpr double mu = 1000;

    static void slope(const double *y, double *out)
    {
        out[0] = y[1];
        out[1] = mu * (1 - y[0] * y[0]) * y[1] - y[0];
    }

    template <class Set> static void jacobian(const double *y, Set set)
    {
        set(0, 1, 1);
        set(1, 0, -2 * mu * y[0] * y[1] - 1), set(1, 1, mu * (1 - y[0] * y[0]));
    }
};

struct Hires {
    static constexpr size_t dim = 8;

    static void slope(const double *y, double *out)
    {
        const double binding = 280 * y[5] * y[7];
        out[0] = -1.71 * y[0] + 0.43 * y[1] + 8.32 * y[2] + 0.0007;
        out[1] = 1.71 * y[0] - 8.75 * y[1];
        out[2] = -10.03 * y[2] + 0.43 * y[3] + 0.035 * y[4];
        out[3] = 8.32 * y[1] + 1.71 * y[2] - 1.12 * y[3];
        out[4] = -1.745 * y[4] + 0.43 * y[5] + 0.43 * y[6];
        out[5] = -binding + 0.69 * y[3] + 1.71 * y[4] - 0.43 * y[5] + 0.69 * y[6];
        out[6] = binding - 1.81 * y[6];
        out[7] = -out[6];
    }

    template <class Set> static void jacobian(const double *y, Set set)
    {
        const double by_5 = 280 * y[7], by_7 = 280 * y[5];
        set(0, 0, -1.71), set(0, 1, 0.43), set(0, 2, 8.32);
        set(1, 0, 1.71), set(1, 1, -8.75);
        set(2, 2, -10.03), set(2, 3, 0.43), set(2, 4, 0.035);
        set(3, 1, 8.32), set(3, 2, 1.71), set(3, 3, -1.12);
        set(4, 4, -1.745), set(4, 5, 0.43), set(4, 6, 0.43);
        set(5, 3, 0.69), set(5, 4, 1.71), set(5, 5, -by_5 - 0.43), set(5, 6, 0.69),
            set(5, 7, -by_7);
        set(6, 5, by_5), set(6, 6, -1.81), set(6, 7, by_7);
        set(7, 5, -by_5), set(7, 6, 1.81), set(7, 7, -by_7);
    }
};

template <class Make> auto with_stiff_equations(const Work &work, Make make)
{
    const std::string name = work.equations;
    if (name == "robertson")
        return make(Robertson());
    if (name == "van-der-pol")
        return make(VanDerPol());
    if (name == "hires")
        return make(Hires());
    throw std::invalid_argument("no equations " + name);
}

#endif
