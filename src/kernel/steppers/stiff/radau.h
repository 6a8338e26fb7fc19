/* Radau IIA with three stages under a tolerance, after Hairer and Wanner, Solving ODEs II, IV.8.
 * The simplified Newton iteration starts from the last step's polynomial and stops well within the
 * tolerance. A step whose iteration is too slow is rejected, as one with a large error is. */
#include "steppers/stiff/stages.h"
#include "steppers/tolerance.h"

#define SCRATCH_BYTES sizeof(Linearisation)

#define STEPPER_MEMORY
struct Memory {
    real first[DIM], start[DIM]; /* the slope and the state at the start of the step */
    real z[STAGES][DIM];         /* of the last accepted step */
    scalar t, h, last_h;         /* of this try; last_h is 0 if there is no step to go on from */
    double rate, last_error;     /* of convergence, in this try; squared, of the last step */
    int tries;
    bool converged, jacobian_is_new;
};

enum { PASS_LIMIT = 7 };
/* An iteration that converges at this rate would gain little from a new Jacobian. */
static const double fast_rate = 1e-3;

INLINE void first_slope(RunState *run, scalar t, const real y[DIM])
{
    struct Memory *memory = run->memory;
    rhs(run, t, y, memory->first);
    copy_state(memory->start, y);
    memory->t = t;
    memory->tries = 0;
    if (run->fresh)
        memory->last_h = 0;
    memory->jacobian_is_new = run->fresh || memory->rate > fast_rate;
    if (memory->jacobian_is_new)
        renew_jacobian(run, run->job->scratch, t, y);
}

/* The polynomial that is 1 at node s, and 0 at the others and at 0, divided by x. */
INLINE scalar lagrange_over_x(int s, scalar x)
{
    scalar a = rk_c[(s + 1) % STAGES], b = rk_c[(s + 2) % STAGES];
    return (x - a) * (x - b) * (1 / (rk_c[s] * (rk_c[s] - a) * (rk_c[s] - b)));
}

INLINE void guess_stages(struct Memory *memory, scalar h, real z[STAGES][DIM])
{
    if (memory->last_h == 0) {
        memset(z, 0, sizeof memory->z);
        return;
    }
    EACH_STAGE(s) {
        scalar x = 1 + rk_c[s] * (h / memory->last_h);
        EACH(i, DIM)
            z[s][i] = -memory->z[LAST][i];
        EACH_STAGE(j)
            EACH(i, DIM)
                z[s][i] = along(z[s][i], x * lagrange_over_x(j, x), memory->z[j][i]);
    }
}

/* The estimate is of a lower order than the result, whose error is about sqrt(tolerance) of it. The
 * iteration must leave less than that, but cannot get below rounding. */
INLINE bool iterate(RunState *run, scalar t, scalar h, const real y[DIM], real z[STAGES][DIM])
{
    const Job *job = run->job;
    struct Memory *memory = run->memory;
    const double rounding = 10 * EPSILON / job->tolerance;
    const double wanted = fmax(rounding, fmin(0.03, sqrt(job->tolerance)));
    double last = 0;
    memory->rate = 0;
    for (int pass = 0; pass < PASS_LIMIT; pass++) {
        real corrections[STAGES][DIM];
        find_residuals(run, t, h, y, memory->first, z, corrections);
        solve_simplified(job->scratch, corrections);
        double sum = 0;
        EACH(i, DIM) {
            EACH_STAGE(s)
                z[s][i] += corrections[s][i];
            double size = fmax(real_size(y[i]), real_size(y[i] + z[LAST][i]));
            double weight = 1 / (job->solve_abs_tolerance + job->tolerance * size);
            EACH_STAGE(s)
                sum += square(weight * (double)corrections[s][i]);
        }
        double change = sqrt(sum / (STAGES * DIM));
        if (change == 0 || (pass > 0 && change <= rounding))
            return true;
        if (pass > 0) {
            double rate = memory->rate = change / last;
            if (!(rate < 1))
                return change <= wanted && memory->jacobian_is_new; /* rounding in the slopes */
            if (change * rate <= wanted * (1 - rate))
                return true;
        }
        last = change;
    }
    return false;
}

/* Moves y by one step, and leaves the stages in z. */
INLINE void take_stages(RunState *run, scalar t, scalar h, real y[DIM], real z[STAGES][DIM])
{
    struct Memory *memory = run->memory;
    if (memory->tries++ > 0 && !memory->jacobian_is_new) {
        renew_jacobian(run, run->job->scratch, t, y);
        memory->jacobian_is_new = true;
    }
    memory->h = h;
    factor_for(run->job->scratch, h);
    guess_stages(memory, h, z);
    memory->converged = iterate(run, t, h, y, z);
    if (memory->converged || !is_finite(memory->first))
        EACH(i, DIM)
            advance(run, y, i, 1, z[LAST][i]);
}

/* How far the step's polynomial sets off from `slope`, with its stiff part damped. */
INLINE double estimate_error(const RunState *run, const real slope[DIM], const real next[DIM],
                             real z[STAGES][DIM], real estimate[DIM])
{
    const Linearisation *linear = run->job->scratch;
    const struct Memory *memory = run->memory;
    EACH(i, DIM) {
        estimate[i] = memory->h * slope[i];
        EACH_STAGE(s)
            estimate[i] = along(estimate[i], -lagrange_over_x(s, 0), z[s][i]);
    }
    real_solve(&linear->single, estimate);
    double sum = 0;
    EACH(i, DIM)
        sum += square((double)estimate[i] / allowed_error(run, memory->start[i], next[i]));
    return sum / DIM;
}

INLINE double squared_error(RunState *run, scalar h, const real y[DIM], const real next[DIM],
                            real z[STAGES][DIM])
{
    const struct Memory *memory = run->memory;
    (void)h;
    if (!memory->converged)
        return INFINITY;
    real estimate[DIM], slope[DIM];
    double error = estimate_error(run, memory->first, next, z, estimate);
    if (error <= 1 || (memory->tries == 1 && memory->last_h != 0))
        return error;
    /* From a start off the slow motion, the estimate is that distance however short the step. */
    EACH(i, DIM)
        estimate[i] += y[i];
    rhs(run, memory->t, estimate, slope);
    return estimate_error(run, slope, next, z, estimate);
}

/* Gustafsson's rule carries on the trend of the last two steps, which spares the rejections on the
 * way into a jump. A step that would grow only a little keeps its length, and so its factors. */
#define OWN_STEP_FACTOR
INLINE double step_factor(RunState *run, double error, double usual)
{
    struct Memory *memory = run->memory;
    if (!memory->converged)
        return 0.5;
    if (!(error <= 1))
        return usual;
    double factor = usual;
    if (memory->last_h != 0)
        factor *= fmin(1, (double)(memory->h / memory->last_h) *
                              sqrt(sqrt(sqrt(memory->last_error / error))));
    memory->last_error = fmax(error, 1e-4);
    return memory->rate <= fast_rate && factor > 1 && factor < 1.2 ? 1 : factor;
}

INLINE void keep_last(RunState *run, real z[STAGES][DIM])
{
    memcpy(run->memory->z, z, sizeof run->memory->z);
    run->memory->last_h = run->memory->h;
}

#include "steppers/controller.h"
