/* For explicit partitioned methods: the rates of each of the two groups of states, apart. The
 * forces and the speeds are together one right-hand side, which is counted with the forces. */
#ifndef KERNEL_STEPPERS_GROUPS_H
#define KERNEL_STEPPERS_GROUPS_H

INLINE void find_forces(RunState *run, scalar t, const real y[DIM], real forces[KICKED_COUNT])
{
    run->evaluations += 1;
    model_force(run->constants, run->sides, REAL(of)(t), y, NULL, forces);
}

INLINE void kick(RunState *run, scalar h, const real forces[KICKED_COUNT], real y[DIM])
{
    EACH(i, KICKED_COUNT)
        advance(run, y, KICKED(i), h, forces[i]);
}

INLINE void drift(RunState *run, scalar t, scalar h, real y[DIM])
{
    real speeds[DRIFTED_COUNT];
    model_speed(run->constants, run->sides, REAL(of)(t), y, NULL, speeds);
    EACH(i, DRIFTED_COUNT)
        advance(run, y, DRIFTED(i), h, speeds[i]);
}

#endif
