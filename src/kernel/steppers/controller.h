/* Step control for an embedded pair, after Hairer, Norsett and Wanner, Solving ODEs I, II.4: accept
 * a step whose scaled rms error is at most 1, and multiply h by 0.9 error^(-1/(order + 1)), by no
 * less than 0.2 and no more than 10, and by no more than 1 just after a rejection. */

/* Takes `next` from y by a step from t to next_t, and chooses the step to try after it. Gives
 * whether it is good enough. */
INLINE mask try_stages(RunState *run, real t, real next_t, real *h, DOUBLE most, const real y[DIM],
                       real next[DIM], real k[STAGES][DIM])
{
    real taken = next_t - t;
    copy_state(next, y);
    take_stages(run, t, taken, next, k);

    DOUBLE error = squared_error(run, taken, y, next, k);
    DOUBLE factor = 0.9 * inverse_root(error, 2 * (ESTIMATE_ORDER + 1));
#ifdef OWN_STEP_FACTOR
    factor = step_factor(run, error, factor);
#endif
    factor = WHERE(factor > most, most, WHERE(factor > 0.2, factor, 0.2)); /* 0.2 for NaN */
    *h = taken * (real)factor;
    return error <= 1;
}

#if !MEMBER_LANES
INLINE void adapt(RunState *run, scalar *t, scalar end, scalar *h, real y[DIM])
{
    first_slope(run, *t, y);
    if (*h == 0)
        *h = choose_first_step(run, *t, end, y, run->memory->first);

    real lost[DIM];
    copy_state(lost, run->lost);
    for (double most = 10;; most = 1) {
        scalar next_t = step_end(*t, *h, end);
        real next[DIM], k[STAGES][DIM];
        if (try_stages(run, *t, next_t, h, most, y, next, k)) {
            *t = next_t;
            copy_state(y, next);
            keep_last(run, k);
            return;
        }
        run->rejected++;
        copy_state(run->lost, lost);
        if (step_underflows(*t, *h)) {
            run->ending = is_finite(next) ? END_STEP_UNDERFLOW : END_NOT_FINITE;
            return;
        }
    }
}
#else
/* A step is 0 at the start, and after one that was lost in the rounding of t. */
INLINE void choose_missing_steps(RunState *run, real t, real end, real *h, const real y[DIM])
{
    mask missing = *h == 0;
    if (__builtin_expect(!REAL(any)(missing), 1))
        return;
    *h = WHERE(missing, choose_first_step(run, t, end, y, run->memory->first), *h);
    run->evaluations -= ~missing & 1;
}

/* No lane waits for another's step to be accepted, so each call is one attempt. A lane's
 * evaluations count as they would in a single run, which keeps the first slope while it tries. */
INLINE void start_attempts(RunState *run, real t, real end, real *h, const real y[DIM])
{
    first_slope(run, t, y);
    choose_missing_steps(run, t, end, h, y);
    run->evaluations -= !REUSE_LAST;
    run->fresh = false;
}

/* Moves on the lanes whose step is good. `rejected` comes in for the last attempt, and goes out for
 * this one. `next` is where each step led. */
INLINE void attempt(RunState *run, real *t, real end, real *h, real y[DIM], real next[DIM],
                    mask *rejected)
{
    first_slope(run, *t, y);
    run->evaluations -= *rejected & !REUSE_LAST;
    choose_missing_steps(run, *t, end, h, y);
    real lost[DIM], k[STAGES][DIM], next_t = step_end(*t, *h, end);
    copy_state(lost, run->lost);
    mask good = try_stages(run, *t, next_t, h, WHERE(*rejected, 1, 10), y, next, k);
    *rejected = ~good;
    *t = WHERE(good, next_t, *t);
    EACH(i, DIM) {
        y[i] = WHERE(good, next[i], y[i]);
        if (COMPENSATED)
            run->lost[i] = WHERE(good, run->lost[i], lost[i]);
        if (REUSE_LAST)
            run->memory->first[i] = WHERE(good, k[STAGES - 1][i], run->memory->first[i]);
    }
}
#endif
