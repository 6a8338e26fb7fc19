/* Euler's method: follow the slope at the start of the step. Order 1. */

INLINE void step(RunState *run, scalar t, scalar h, real y[DIM])
{
    real slope[DIM];
    rhs(run, t, y, slope);
    EACH(i, DIM)
        advance(run, y, i, h, slope[i]);
}
