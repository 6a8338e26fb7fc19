/* When a fixed-point iteration has converged. A symplectic method stays so only if its equations
 * are solved to round-off, so there is no tolerance. Each lane is judged by itself, and is to be
 * left alone once it is no longer `busy`: then no member depends on its neighbours.
 * The stepper sets REMAINDER, the relative error that a solve may be predicted to leave, and
 * NEGLIGIBLE, the relative change that ends a solve with no prediction. */
#ifndef KERNEL_STEPPERS_ITERATION_H
#define KERNEL_STEPPERS_ITERATION_H

/* In passes. An iteration that gains a bit in each has converged before it is late. */
enum {
    ITERATION_WINDOW = 16,
    ITERATION_LATE = PRECISION_BITS / ITERATION_WINDOW * ITERATION_WINDOW,
    ITERATION_LIMIT = 2 * ITERATION_LATE + ITERATION_WINDOW
};

typedef struct {
    real last, before_last;  /* the two latest changes */
    real peak, earlier_peak; /* once late: the largest change in this window, and in the last */
    mask busy;
    int count;
} Iteration;

INLINE Iteration iteration_start(mask busy)
{
    return (Iteration){.busy = busy};
}

INLINE mask every_lane(void)
{
    return REAL(of)(0) == 0;
}

INLINE void count_evaluations(RunState *run, const Iteration *iteration, int count)
{
#if MEMBER_LANES
    run->evaluations += iteration->busy & count;
#else
    (void)iteration;
    run->evaluations += (tally)count;
#endif
}

enum { NOISE_ROUNDS = 2, NOISE_TRIALS = 4 };

/* Raises each floor to the size of which a step's rounding noise in that state would be one
 * rounding. The states are nudged both ways: a first difference of the slopes shows the noise that
 * they inherit from the states, and a second difference shows that of their own arithmetic. The
 * second round passes noise on, as from a velocity to its position. */
OUTLINE void measure_noise(const real *constants, const scalar *sides, scalar t, scalar h,
                           const real y[DIM], real floors[DIM])
{
    /* It changes every rounding, but its square is far below one. */
    const scalar nudge = (scalar)pow(EPSILON, 2.0 / 3);
    real sizes[DIM], nudged[DIM], slopes[3][DIM];
    for (int first = 0; first < NOISE_ROUNDS * NOISE_TRIALS; first += NOISE_TRIALS) {
        for (int i = 0; i < DIM; i++)
            sizes[i] = REAL(abs)(y[i]) + floors[i];
        for (int trial = first; trial < first + NOISE_TRIALS; trial++) {
            for (int side = 0; side < 3; side++) {
                for (int i = 0; i < DIM; i++) {
                    scalar irregular = (scalar)sin((1.0 + trial) * (1 + i));
                    nudged[i] = y[i] + (scalar)(side - 1) * nudge * irregular * sizes[i];
                }
                model_rhs(constants, sides, REAL(of)(t), nudged, NULL, slopes[side]);
            }
            for (int i = 0; i < DIM; i++) {
                real up = slopes[2][i] - slopes[1][i], down = slopes[1][i] - slopes[0][i];
                real size = REAL(abs)(up) / nudge + REAL(abs)(up - down) / (scalar)EPSILON;
                floors[i] = REAL(max)(scalar_abs(h) * size, floors[i]);
            }
        }
    }
}

INLINE bool is_last_window(const Iteration *iteration)
{
    return __builtin_expect(iteration->count >= ITERATION_LIMIT - ITERATION_WINDOW, 0);
}

INLINE void raise_floors(RunState *run, const Iteration *iteration, scalar t, scalar h,
                         const real y[DIM], real floors[DIM])
{
    real state[DIM], noisy[DIM]; /* copies, so that the others can stay in registers */
    copy_state(state, y);
    EACH(i, DIM)
        noisy[i] = REAL(of)((scalar)SMALLEST);
    measure_noise(run->constants, run->sides, t, h, state, noisy);
    EACH(i, DIM)
        floors[i] = REAL(max)(noisy[i], floors[i]);
    count_evaluations(run, iteration, 3 * NOISE_ROUNDS * NOISE_TRIALS);
}

/* Changes are relative to each unknown's own size, so that no state's unit matters. One that is 0
 * but for rounding never settles on that scale, so the last window adds a floor to each size. */
INLINE void size_floors(RunState *run, const Iteration *iteration, scalar t, scalar h,
                        const real y[DIM], real floors[DIM])
{
    EACH(i, DIM)
        floors[i] = REAL(of)((scalar)SMALLEST);
    if (is_last_window(iteration))
        raise_floors(run, iteration, t, h, y, floors);
}

INLINE mask has_stalled(Iteration *it, real change)
{
    it->peak = REAL(max)(change, it->peak);
    if (it->count % ITERATION_WINDOW != ITERATION_WINDOW - 1)
        return every_lane() == 0;
    real peak = it->peak, earlier = it->earlier_peak;
    it->earlier_peak = peak;
    it->peak = REAL(of)(0);
    return (2 * peak >= earlier) & (earlier > 0) & (peak <= (scalar)pow(EPSILON, 0.6));
}

/* Most passes leave so much that no test below could be met, and those tests take time. */
INLINE bool is_far_from_settled(const Iteration *it, real change)
{
#if MEMBER_LANES
    (void)it, (void)change;
    return false;
#else
    return change > 64 * (scalar)EPSILON && change * change >= (scalar)REMAINDER * it->last &&
           it->count < ITERATION_LATE;
#endif
}

INLINE mask has_settled(Iteration *it, real change)
{
    const scalar epsilon = (scalar)EPSILON;
    /* What is left is about the change times the rate: take the slower of the last two rates. */
    mask settled = (change <= (scalar)NEGLIGIBLE) |
                   ((change * change < (scalar)REMAINDER * it->last) &
                    (change * it->last < (scalar)REMAINDER * it->before_last));
    /* Rounding in the force can keep a small change from ever shrinking. A larger one passes for
     * rounding only if a whole window gains nothing: slow convergence, too, goes up and down. */
    if (it->count >= 2)
        settled |= (change >= it->before_last) & (change <= 64 * epsilon);
    if (__builtin_expect(it->count >= ITERATION_LATE, 0))
        settled |= has_stalled(it, change);
    return settled;
}

/* Takes the largest relative change of the latest pass, and says whether to make another. */
INLINE bool iterate_again(Iteration *it, real change)
{
    if (!is_far_from_settled(it, change))
        it->busy &= has_settled(it, change) == 0;
    it->before_last = it->last;
    it->last = change;
    return REAL(any)(it->busy) && ++it->count < ITERATION_LIMIT;
}

#endif
