// The systems as a careful user of another library writes them: solved for the accelerations by
// hand, with constants worked out once and as few sines as possible. T is double, or heyoka's
// expression, which so gets the parameters as literals that its compiler can fold.
#ifndef TESTS_PEERS_EQUATIONS_HPP
#define TESTS_PEERS_EQUATIONS_HPP

#include <array>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include "peer.h"

using std::cos;
using std::sin;

inline double parameter(const Work &work, const std::string &name)
{
    for (size_t i = 0; i < work.parameter_count; i++)
        if (name == work.parameter_names[i])
            return work.parameters[i];
    throw std::invalid_argument("no parameter " + name);
}

// heyoka has a cheaper recurrence for a square than for a product.
template <class T> T square(const T &x)
{
    using std::pow;
    return pow(x, 2.0);
}

struct Simple {
    static constexpr size_t dim = 2;
    double minus_g_over_l;

    explicit Simple(const Work &work) : minus_g_over_l(-parameter(work, "g") / parameter(work, "l"))
    {
    }

    template <class T> void operator()(const T &, const T *y, T *slope) const
    {
        slope[0] = y[1];
        slope[1] = minus_g_over_l * sin(y[0]);
    }
};

struct Driven : Simple {
    double drive, frequency, phase;

    explicit Driven(const Work &work)
        : Simple(work), drive(parameter(work, "C")), frequency(parameter(work, "Omega")),
          phase(parameter(work, "phi"))
    {
    }

    template <class T> void operator()(const T &t, const T *y, T *slope) const
    {
        slope[0] = y[1];
        slope[1] = minus_g_over_l * sin(y[0]) + drive * sin(frequency * t + phase);
    }
};

struct TwoLinks {
    double g, l1, l2, m1, m2;

    explicit TwoLinks(const Work &work)
        : g(parameter(work, "g")), l1(parameter(work, "l1")), l2(parameter(work, "l2")),
          m1(parameter(work, "m1")), m2(parameter(work, "m2"))
    {
    }
};

// Through the links' tensions over m1, which takes one division and two sine-cosine pairs.
struct Double : TwoLinks {
    static constexpr size_t dim = 4;
    double mass_ratio = m2 / m1, minus_over_l1 = -1 / l1, over_l2 = 1 / l2;

    using TwoLinks::TwoLinks;

    template <class T> void operator()(const T &, const T *y, T *slope) const
    {
        const T theta1 = y[0], between = y[0] - y[1], omega1 = y[2], omega2 = y[3];
        const T sine = sin(between), cosine = cos(between);
        const T outward = l1 * square(omega1) + g * cos(theta1);
        const T lower = mass_ratio * (l2 * square(omega2) + cosine * outward) /
                        (1.0 + mass_ratio * square(sine));
        slope[0] = omega1;
        slope[1] = omega2;
        slope[2] = minus_over_l1 * (g * sin(theta1) + lower * sine);
        slope[3] = over_l2 * (sine * (outward + lower * cosine));
    }
};

struct ElasticDouble : TwoLinks {
    static constexpr size_t dim = 8;
    double k1_over_m1, k2_over_m1, k2_over_reduced_mass;

    explicit ElasticDouble(const Work &work)
        : TwoLinks(work), k1_over_m1(parameter(work, "k1") / m1),
          k2_over_m1(parameter(work, "k2") / m1),
          k2_over_reduced_mass(k2_over_m1 + parameter(work, "k2") / m2)
    {
    }

    template <class T> void operator()(const T &, const T *y, T *slope) const
    {
        const T x1 = y[0], theta1 = y[1], x2 = y[2], between = y[1] - y[3];
        const T v1 = y[4], omega1 = y[5], v2 = y[6], omega2 = y[7];
        const T sine = sin(between), cosine = cos(between), r1 = l1 + x1, r2 = l2 + x2;
        const T upper = k1_over_m1 * x1, lower = k2_over_m1 * x2;
        slope[0] = v1;
        slope[1] = omega1;
        slope[2] = v2;
        slope[3] = omega2;
        slope[4] = r1 * square(omega1) + g * cos(theta1) - upper + lower * cosine;
        slope[5] = (-2.0 * (v1 * omega1) - g * sin(theta1) - lower * sine) / r1;
        slope[6] = r2 * square(omega2) - k2_over_reduced_mass * x2 + upper * cosine;
        slope[7] = (upper * sine - 2.0 * (v2 * omega2)) / r2;
    }
};

// r^-3 from r^2. heyoka has a recurrence for a power, but libm's is slower than a root.
template <class T> T inverse_cube(const T &r2)
{
    return pow(r2, -1.5);
}

inline double inverse_cube(double r2)
{
    return 1 / (r2 * std::sqrt(r2));
}

struct Kepler {
    static constexpr size_t dim = 4;

    template <class T> void operator()(const T &, const T *y, T *slope) const
    {
        const T pull = -inverse_cube(square(y[0]) + square(y[2]));
        slope[0] = y[1];
        slope[1] = pull * y[0];
        slope[2] = y[3];
        slope[3] = pull * y[2];
    }
};

// The sum of a few terms. heyoka adds them in one operation.
template <size_t N> double add_up(const std::array<double, N> &terms)
{
    return std::accumulate(terms.begin() + 1, terms.end(), terms[0]);
}

template <class T, size_t N> T add_up(const std::array<T, N> &terms)
{
    return sum(std::vector<T>(terms.begin(), terms.end()));
}

// In a plane, with G = 1, and each pair taken once. The states are the x, the y, and their rates.
template <size_t N> struct Bodies {
    static constexpr size_t dim = 4 * N;
    double mass[N];

    explicit Bodies(const Work &work)
    {
        for (size_t i = 0; i < N; i++)
            mass[i] = parameter(work, "m[" + std::to_string(i + 1) + "]");
    }

    template <class T> void operator()(const T &, const T *y, T *slope) const
    {
        std::array<T, N - 1> pulls[2 * N];
#pragma GCC unroll 8
        for (size_t i = 0; i < N; i++)
#pragma GCC unroll 8
            for (size_t j = i + 1; j < N; j++) {
                const T dx = y[j] - y[i], dy = y[N + j] - y[N + i];
                const T pull = mass[j] * inverse_cube(square(dx) + square(dy));
                pulls[i][j - 1] = pull * dx;
                pulls[N + i][j - 1] = pull * dy;
                pulls[j][i] = -mass[i] / mass[j] * pulls[i][j - 1];
                pulls[N + j][i] = -mass[i] / mass[j] * pulls[N + i][j - 1];
            }
        for (size_t i = 0; i < 2 * N; i++) {
            slope[i] = y[2 * N + i];
            slope[2 * N + i] = add_up(pulls[i]);
        }
    }
};

// Fermi, Pasta, Ulam and Tsingou's masses on hardening springs, between two walls.
struct Chain {
    static constexpr size_t masses = 12, dim = 2 * masses;

    template <class T> void operator()(const T &, const T *y, T *slope) const
    {
        T tension[masses + 1];
        for (size_t i = 0; i <= masses; i++) {
            const T stretch = i == 0 ? y[0] : i == masses ? -y[i - 1] : y[i] - y[i - 1];
            tension[i] = stretch * (1.0 + square(stretch));
        }
        for (size_t i = 0; i < masses; i++) {
            slope[i] = y[masses + i];
            slope[masses + i] = tension[i + 1] - tension[i];
        }
    }
};

struct Lorenz {
    static constexpr size_t dim = 3;

    template <class T> void operator()(const T &, const T *y, T *slope) const
    {
        slope[0] = 10.0 * (y[1] - y[0]);
        slope[1] = y[0] * (28.0 - y[2]) - y[1];
        slope[2] = y[0] * y[1] - 8.0 / 3 * y[2];
    }
};

struct LotkaVolterra {
    static constexpr size_t dim = 2;

    template <class T> void operator()(const T &, const T *y, T *slope) const
    {
        const T meetings = y[0] * y[1];
        slope[0] = 1.5 * y[0] - meetings;
        slope[1] = meetings - 3.0 * y[1];
    }
};

struct RigidBody {
    static constexpr size_t dim = 3;

    template <class T> void operator()(const T &, const T *y, T *slope) const
    {
        slope[0] = -2.0 * (y[1] * y[2]);
        slope[1] = 1.25 * (y[0] * y[2]);
        slope[2] = -0.5 * (y[0] * y[1]);
    }
};

// Gives make(equations) for the work's equations, each as a type of its own so that it inlines.
template <class Make> auto with_equations(const Work &work, Make make)
{
    const std::string name = work.equations;
    if (name == "simple")
        return make(Simple(work));
    if (name == "driven")
        return make(Driven(work));
    if (name == "double")
        return make(Double(work));
    if (name == "elastic-double")
        return make(ElasticDouble(work));
    if (name == "kepler")
        return make(Kepler());
    if (name == "3 bodies")
        return make(Bodies<3>(work));
    if (name == "7 bodies")
        return make(Bodies<7>(work));
    if (name == "chain")
        return make(Chain());
    if (name == "lorenz")
        return make(Lorenz());
    if (name == "lotka-volterra")
        return make(LotkaVolterra());
    if (name == "rigid-body")
        return make(RigidBody());
    throw std::invalid_argument("no equations " + name);
}

#endif
