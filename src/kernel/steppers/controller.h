/* Step control for an embedded pair, after Hairer, Norsett and Wanner, Solving ODEs I, II.4: accept
 * a step whose scaled rms error is at most 1, and multiply h by 0.9 error^(-1/(order + 1)), by no
 * less than 0.2 and no more than 10, and by no more than 1 just after a rejection. */

/* What the step is to be multiplied by, after one with this squared error. */
INLINE DOUBLE next_factor(RunState *run, DOUBLE error, DOUBLE most)
{
    DOUBLE factor = 0.9 * inverse_root(error, 2 * (ESTIMATE_ORDER + 1));
#ifdef OWN_STEP_FACTOR
    factor = step_factor(run, error, factor);
#endif
    (void)run;
    return WHERE(factor > most, most, WHERE(factor > 0.2, factor, 0.2)); /* 0.2 for NaN */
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
        scalar next_t = step_end(*t, *h, end), taken = next_t - *t;
        real next[DIM], k[STAGES][DIM];
        copy_state(next, y);
        take_stages(run, *t, taken, next, k);
        double error = squared_error(run, taken, y, next, k);
        *h = taken * (scalar)next_factor(run, error, most);
        if (error <= 1) {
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

/* No lane waits for another's step to be accepted, so lanes go by attempts. A lane's
 * evaluations count as they would in a single run, which keeps the first slope while it tries. */
INLINE void start_attempts(RunState *run, real t, real end, real *h, const real y[DIM])
{
    first_slope(run, t, y);
    choose_missing_steps(run, t, end, h, y);
    run->evaluations -= !REUSE_LAST;
    run->fresh = false;
}

typedef struct {
    real next_t, taken, error;
    real next[DIM], lost[DIM], k[STAGES][DIM]; /* `next` is where the step leads */
} LaneAttempt;

enum { ATTEMPT_PARTS = STEP_PARTS + 2 };

/* Tries a step, and chooses the one to try after it. `rejected` is for the last attempt. */
INLINE void attempt_part(RunState *run, int part, LaneAttempt *attempt, real t, real end, real *h,
                         const real y[DIM], mask rejected)
{
    if (part == 0) {
        first_slope(run, t, y);
        run->evaluations -= rejected & !REUSE_LAST;
        choose_missing_steps(run, t, end, h, y);
        attempt->next_t = step_end(t, *h, end);
        attempt->taken = attempt->next_t - t;
    }
    if (part < STEP_PARTS) {
        take_part(run, part, t, attempt->taken, y, attempt->k, attempt->next);
    } else if (part == STEP_PARTS) {
        copy_state(attempt->next, y);
        end_stages(run, t, attempt->taken, attempt->next, attempt->k);
        attempt->error = squared_error(run, attempt->taken, y, attempt->next, attempt->k);
        if (COMPENSATED)
            copy_state(attempt->lost, run->lost);
    } else {
        *h = attempt->taken * next_factor(run, attempt->error, WHERE(rejected, 1, 10));
    }
}

/* Moves on the lanes whose step is good, and gives the others. */
INLINE mask end_attempt(struct Memory *memory, const LaneAttempt *attempt, real *t, real y[DIM],
                        real lost[DIM])
{
    mask good = attempt->error <= 1;
    *t = WHERE(good, attempt->next_t, *t);
    EACH(i, DIM) {
        y[i] = WHERE(good, attempt->next[i], y[i]);
        if (COMPENSATED)
            lost[i] = WHERE(good, attempt->lost[i], lost[i]);
        if (REUSE_LAST)
            memory->first[i] = WHERE(good, attempt->k[STAGES - 1][i], memory->first[i]);
    }
    return ~good;
}
#endif
