// heyoka's Taylor integrator, scalar and in batches, plain and with its options for speed.
#include <algorithm>
#include <heyoka/expression.hpp>
#include <heyoka/math/cos.hpp>
#include <heyoka/math/pow.hpp>
#include <heyoka/math/sin.hpp>
#include <heyoka/math/sum.hpp>
#include <heyoka/math/time.hpp>
#include <heyoka/taylor.hpp>
#include <limits>

#include "solver.hpp"

namespace
{

namespace kw = heyoka::kw;

// The tolerance sets only the order, ceil(1 - ln(tolerance) / 2).
constexpr double ONE_ORDER = 7.38905609893065;
constexpr double DEFAULT_TOLERANCE = std::numeric_limits<double>::epsilon();

#define SAME_STEPS .same_steps = true, .tolerance_ratio = ONE_ORDER

// Compact mode compiles in a moment, so it is what the search tries each order with.
const PeerMethod methods[] = {
    {.name = "batch of 1 vector, compact", .tolerance_ratio = ONE_ORDER},
    {.name = "batch of 8 vectors, tuned", SAME_STEPS},
    {.name = "batch of 4 vectors, tuned", SAME_STEPS},
    {.name = "batch of 2 vectors, tuned", SAME_STEPS},
    {.name = "batch of 1 vector, tuned", SAME_STEPS},
    {.name = "batch of 1 vector", SAME_STEPS},
    {.name = "scalar, compact",
     .tolerance_ratio = ONE_ORDER,
     .default_tolerance = DEFAULT_TOLERANCE},
    {.name = "scalar, tuned", SAME_STEPS},
    {.name = "scalar", SAME_STEPS},
};

const struct Options {
    unsigned vectors; // 0 for the scalar integrator
    bool tuned;       // fast_math, slp_vectorize and force_avx512
    bool compact;
} options[] = {{1, false, true}, {8, true},        {4, true}, {2, true}, {1, true},
               {1, false},       {0, false, true}, {0, true}, {0, false}};
static_assert(std::size(options) == std::size(methods));

using Odes = std::vector<std::pair<heyoka::expression, heyoka::expression>>;

template <class Equations> Odes odes_of(const Equations &equations)
{
    std::vector<heyoka::expression> y, slope(Equations::dim);
    for (size_t i = 0; i < Equations::dim; i++)
        y.emplace_back("y" + std::to_string(i));
    equations(heyoka::time, y.data(), slope.data());
    Odes odes;
    for (size_t i = 0; i < Equations::dim; i++)
        odes.emplace_back(y[i], slope[i]);
    return odes;
}

struct ScalarSolver : Solver {
    heyoka::taylor_adaptive<double> integrator;

    ScalarSolver(const Work &work, const Odes &odes, Options own, double tolerance)
        : Solver(work, tolerance),
          integrator(odes, std::vector<double>(dim), kw::tol = tolerance, kw::fast_math = own.tuned,
                     kw::slp_vectorize = own.tuned, kw::force_avx512 = own.tuned,
                     kw::compact_mode = own.compact)
    {
    }

    bool solve(double *state) override
    {
        integrator.set_time(0);
        std::copy_n(state, dim, integrator.get_state_data());
        auto outcome =
            std::get<0>(integrator.propagate_until(duration, kw::max_steps = STEP_LIMIT));
        std::copy_n(integrator.get_state_data(), dim, state);
        return outcome == heyoka::taylor_outcome::time_limit;
    }
};

struct BatchSolver : Solver {
    const std::uint32_t lanes;
    heyoka::taylor_adaptive_batch<double> integrator;

    BatchSolver(const Work &work, const Odes &odes, Options own, double tolerance)
        : Solver(work, tolerance), lanes(own.vectors * heyoka::recommended_simd_size<double>()),
          integrator(odes, std::vector<double>(dim * lanes), lanes, kw::tol = tolerance,
                     kw::fast_math = own.tuned, kw::slp_vectorize = own.tuned,
                     kw::force_avx512 = own.tuned, kw::compact_mode = own.compact)
    {
    }

    bool solve(double *state) override
    {
        return solve_batch(state, 1);
    }

    bool solve_all(double *states, size_t count) override
    {
        for (size_t first = 0; first < count; first += lanes)
            if (!solve_batch(states + first * dim, std::min<size_t>(lanes, count - first)))
                return false;
        return true;
    }

    // Spare lanes repeat the last member.
    bool solve_batch(double *states, size_t count)
    {
        double *batch = integrator.get_state_data();
        for (size_t i = 0; i < dim; i++)
            for (size_t lane = 0; lane < lanes; lane++)
                batch[i * lanes + lane] = states[std::min(lane, count - 1) * dim + i];
        integrator.set_time(0.0);
        integrator.propagate_until(duration);
        for (size_t i = 0; i < dim; i++)
            for (size_t lane = 0; lane < count; lane++)
                states[lane * dim + i] = batch[i * lanes + lane];
        return std::ranges::all_of(integrator.get_propagate_res(), [](const auto &result) {
            return std::get<0>(result) == heyoka::taylor_outcome::time_limit;
        });
    }
};

void *prepare(const Work *work, size_t method, double setting)
{
    const Options own = options[method];
    if ((own.vectors > 0) != work->ensemble)
        return nullptr;
    const Odes odes = with_equations(*work, [](auto equations) { return odes_of(equations); });
    if (work->ensemble)
        return static_cast<Solver *>(new BatchSolver(*work, odes, own, setting));
    return static_cast<Solver *>(new ScalarSolver(*work, odes, own, setting));
}

} // namespace

const Peer pendulab_peer = {HEYOKA_VERSION_STRING, methods, std::size(methods), prepare, run_solver,
                            release_solver};
