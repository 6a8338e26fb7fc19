// The C++ side of peer.h.
#ifndef TESTS_PEERS_SOLVER_HPP
#define TESTS_PEERS_SOLVER_HPP

#include <iterator>

#include "equations.hpp"

// A first step for the libraries that ask for one; their controllers correct it in a step or two.
constexpr double FIRST_STEP = 1e-2;
// The search tries settings so loose that a run may never end.
constexpr long STEP_LIMIT = 1000000;

// A method at one setting, ready to run.
struct Solver {
    const double duration, setting;
    const size_t dim;

    Solver(const Work &work, double chosen)
        : duration(work.duration), setting(chosen), dim(work.dim)
    {
    }
    virtual ~Solver() = default;
    virtual bool solve(double *state) = 0;

    virtual bool solve_all(double *states, size_t count)
    {
        for (size_t i = 0; i < count; i++)
            if (!solve(states + i * dim))
                return false;
        return true;
    }
};

inline bool run_solver(void *solver, double *states, size_t count)
{
    try {
        return static_cast<Solver *>(solver)->solve_all(states, count);
    } catch (const std::exception &) { // how Boost and heyoka give up
        return false;
    }
}

inline void release_solver(void *solver)
{
    delete static_cast<Solver *>(solver);
}

#endif
