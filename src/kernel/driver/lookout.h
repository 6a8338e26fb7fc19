/* Tells the host of each step of a member in which an event that only records might fire. Most
 * steps plainly have none, and are passed over here, for all the lanes at once. */
#ifndef KERNEL_DRIVER_LOOKOUT_H
#define KERNEL_DRIVER_LOOKOUT_H

typedef struct {
    real wake;                                           /* as Batch.wakes */
    real triggers[AT_LEAST_ONE(2 * RECORDED_CROSSINGS)]; /* each, and its rate */
    real low[DIM], high[DIM];
} FiringLookout;

INLINE void read_triggers(real *triggers, const Setup *setup, real t, const real z[DIM])
{
#if RECORDED_CROSSINGS
    model_recorded(setup->constants, NULL, t, z, NULL, triggers);
#else
    (void)setup, (void)t, (void)z;
    triggers[0] = REAL(of)(0);
#endif
}

INLINE void start_lookout(FiringLookout *lookout, const Setup *setup, real t, const real z[DIM])
{
    read_triggers(lookout->triggers, setup, t, z);
    state_of(setup, t, z, lookout->low);
    copy_state(lookout->high, lookout->low);
}

/* Moves on to the end of a step. It is quiet only where arc_look_inside (crossing.h) would find no
 * reason to look: the trigger keeps its sign, further from 0 than its rates could carry it, and
 * they account for its change. */
INLINE mask step_may_fire(FiringLookout *lookout, const Setup *setup, real t, real h,
                          const real z[DIM])
{
    real y[DIM], next[AT_LEAST_ONE(2 * RECORDED_CROSSINGS)];
    state_of(setup, t, z, y);
    EACH(i, DIM) {
        lookout->low[i] = -REAL(max)(-lookout->low[i], -y[i]);
        lookout->high[i] = REAL(max)(lookout->high[i], y[i]);
    }
    read_triggers(next, setup, t, z);
    mask quiet = lookout->wake > t;
    for (int k = 0; k < 2 * RECORDED_CROSSINGS; k += 2) {
        real g0 = lookout->triggers[k], d0 = h * lookout->triggers[k + 1];
        real g1 = next[k], d1 = h * next[k + 1];
        real a = REAL(abs)(g0), b = REAL(abs)(g1), reach = REAL(abs)(d0) + REAL(abs)(d1);
        quiet &= ((g0 > 0) == (g1 > 0)) & (a > reach) & (b > reach) &
                 (8 * REAL(abs)(g1 - g0 - (d0 + d1) / 2) < a + b);
        lookout->triggers[k] = g1;
        lookout->triggers[k + 1] = next[k + 1];
    }
    return quiet == 0;
}

#endif
