/* Kutta's 3/8 rule, as a stepper of your own. Copy it, and change the step.
 *
 *     pendulab run own-method --stepper three-eighths.c
 */
#include "pendulab_stepper.h"

#define STEPPER_NAME "three-eighths"
#define STEPPER_ORDER 4

void step(real t, real h, real y[DIM])
{
    real k1[DIM], k2[DIM], k3[DIM], k4[DIM], stage[DIM];

    rhs(t, y, k1);
    for (int i = 0; i < DIM; i++)
        stage[i] = y[i] + h * k1[i] / 3;

    rhs(t + h / 3, stage, k2);
    for (int i = 0; i < DIM; i++)
        stage[i] = y[i] + h * (k2[i] - k1[i] / 3);

    rhs(t + 2 * h / 3, stage, k3);
    for (int i = 0; i < DIM; i++)
        stage[i] = y[i] + h * (k1[i] - k2[i] + k3[i]);

    rhs(t + h, stage, k4);
    for (int i = 0; i < DIM; i++)
        y[i] += h * (k1[i] + 3 * (k2[i] + k3[i]) + k4[i]) / 8;
}
