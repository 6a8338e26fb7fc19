/* When a fixed-point iteration has converged. A symplectic method stays so only if its equations
 * are solved to round-off, so there is no tolerance. Each lane is judged by itself, and is to be
 * left alone once it is no longer `busy`: then no member depends on its neighbours.
 * The stepper sets REMAINDER: the relative error that a solve may be predicted to leave. */
#ifndef KERNEL_ITERATION_H
#define KERNEL_ITERATION_H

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

INLINE void count_evaluations(Run *run, const Iteration *iteration, int count)
{
#if MEMBER_LANES
    run->evaluations += iteration->busy & count;
#else
    (void)iteration;
    run->evaluations += (tally)count;
#endif
}

/* Changes are relative to each unknown's own size. One that is 0 but for the others' rounding never
 * settles on that scale, so in the last window the largest state is added to every size. */
INLINE real size_floor(const Iteration *iteration, const real y[DIM])
{
    real floor = REAL(of)((scalar)SMALLEST);
    if (iteration->count >= ITERATION_LIMIT - ITERATION_WINDOW)
        EACH(i, DIM)
            floor = REAL(max)(REAL(abs)(y[i]), floor);
    return floor;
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

/* Takes the largest relative change of the latest pass, and says whether to make another. */
INLINE bool iterate_again(Iteration *it, real change)
{
    const scalar epsilon = (scalar)EPSILON;
    /* What is left is about the change times the rate: take the slower of the last two rates. */
    mask settled =
        (change <= epsilon) | ((change * change < (scalar)REMAINDER * it->last) &
                               (change * it->last < (scalar)REMAINDER * it->before_last));
    /* Rounding in the force can keep a small change from ever shrinking. A larger one passes for
     * rounding only if a whole window gains nothing: slow convergence, too, goes up and down. */
    if (it->count >= 2)
        settled |= (change >= it->before_last) & (change <= 64 * epsilon);
    if (__builtin_expect(it->count >= ITERATION_LATE, 0))
        settled |= has_stalled(it, change);

    it->busy &= settled == 0;
    it->before_last = it->last;
    it->last = change;
    return REAL(any)(it->busy) && ++it->count < ITERATION_LIMIT;
}

#endif
