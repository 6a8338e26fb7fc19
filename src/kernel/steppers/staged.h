/* The step of an explicit method that has first_slope, place_stage, finish_slope and end_stages.
 * `trial` is the state at a stage, and k holds the stages' slopes. */

INLINE void begin_stages(RunState *run, real t, const real y[DIM], real k[STAGES][DIM],
                         real trial[DIM])
{
    if (!ADAPTIVE) /* otherwise it is kept from try to try */
        first_slope(run, t, y);
    copy_state(k[0], run->memory->first);
    finish_slope(run, k[0]);
    copy_state(trial, y);
}

INLINE void evaluate_stage(RunState *run, int s, real t, real h, const real trial[DIM],
                           real k[STAGES][DIM])
{
    rhs(run, t + rk_c[s] * h, trial, k[s]);
    finish_slope(run, k[s]);
}

/* Moves y by one step. */
INLINE void take_stages(RunState *run, real t, real h, real y[DIM], real k[STAGES][DIM])
{
    real trial[DIM];
    begin_stages(run, t, y, k, trial);
    UNROLLED_FOR(int s = 1; s < STAGES - REUSE_LAST; s++) {
        place_stage(run, s, h, y, k, trial);
        evaluate_stage(run, s, t, h, trial, k);
    }
    end_stages(run, t, h, y, k);
}

#if !ADAPTIVE
INLINE void step(RunState *run, scalar t, scalar h, real y[DIM])
{
    real k[STAGES][DIM];
    take_stages(run, SPREAD(t), SPREAD(h), y, k);
}
#endif

#if MEMBER_LANES
/* All of take_stages but its end, a part at a time. */
#define STEP_PARTS (2 * (STAGES - REUSE_LAST) - 1)

INLINE void take_part(RunState *run, int part, real t, real h, const real y[DIM],
                      real k[STAGES][DIM], real trial[DIM])
{
    if (part == 0)
        begin_stages(run, t, y, k, trial);
    else if (part % 2 == 1)
        place_stage(run, (part + 1) / 2, h, y, k, trial);
    else
        evaluate_stage(run, part / 2, t, h, trial, k);
}

#if !ADAPTIVE
INLINE void step_part(RunState *run, int part, scalar t, scalar h, real y[DIM],
                      real work[STAGES + 1][DIM])
{
    take_part(run, part, SPREAD(t), SPREAD(h), y, work, work[STAGES]);
    if (part == STEP_PARTS - 1)
        end_stages(run, SPREAD(t), SPREAD(h), y, work);
}
#endif
#endif
