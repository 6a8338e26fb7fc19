/* RK4 with a deliberate slip. Its curves look plausible, but the order fit finds 2, not 4.
 *
 *     pendulab run own-method --stepper wrong-rk4.c
 *     pendulab audit own-method --stepper wrong-rk4.c
 */
#include "pendulab_stepper.h"

#define STEPPER_NAME "wrong-rk4"
#define STEPPER_ORDER 4

/* The slope at time t, a distance `along` from y in the direction of `towards`. */
static void slope_at(real t, const real y[DIM], real along, const real towards[DIM],
                     real slope[DIM])
{
    real stage[DIM];
    for (int i = 0; i < DIM; i++)
        stage[i] = y[i] + along * towards[i];
    rhs(t, stage, slope);
}

void step(real t, real h, real y[DIM])
{
    real k1[DIM], k2[DIM], k3[DIM], k4[DIM];
    rhs(t, y, k1);
    slope_at(t + h / 2, y, h / 2, k1, k2);
    slope_at(t + h / 2, y, h / 2, k1, k3); /* the slip: this should follow k2 */
    slope_at(t + h, y, h, k3, k4);
    for (int i = 0; i < DIM; i++)
        y[i] += h * (k1[i] + 2 * k2[i] + 2 * k3[i] + k4[i]) / 6;
}
