/* Step control for an embedded pair, after Hairer, Norsett and Wanner, Solving ODEs I, II.4: accept
 * a step whose scaled rms error is at most 1, and multiply h by 0.9 error^(-1/(order + 1)), by no
 * less than 0.2 and no more than 10, and by no more than 1 just after a rejection. */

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
        double factor = 0.9 * inverse_root(error, 2 * (ESTIMATE_ORDER + 1));
#ifdef OWN_STEP_FACTOR
        factor = step_factor(run, error, factor);
#endif
        factor = factor > most ? most : factor > 0.2 ? factor : 0.2; /* 0.2 for NaN */
        *h = taken * (scalar)factor;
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
