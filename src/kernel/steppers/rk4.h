/* The classical Runge-Kutta method: four slopes, weighted 1, 2, 2, 1. Order 4. */

INLINE void step(RunState *run, scalar t, scalar h, real y[DIM])
{
    real k1[DIM], k2[DIM], k3[DIM], k4[DIM], trial[DIM];

    rhs(run, t, y, k1);

    EACH(i, DIM)
        trial[i] = along(y[i], h / 2, k1[i]);
    rhs(run, t + h / 2, trial, k2);

    EACH(i, DIM)
        trial[i] = along(y[i], h / 2, k2[i]);
    rhs(run, t + h / 2, trial, k3);

    EACH(i, DIM)
        trial[i] = along(y[i], h, k3[i]);
    rhs(run, t + h, trial, k4);

    EACH(i, DIM)
        advance(run, y, i, h / 6, k1[i] + 2 * k2[i] + 2 * k3[i] + k4[i]);
}
