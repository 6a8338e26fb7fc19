/* The interface for a stepper of your own: `pendulab run FILE --stepper my-method.c`.
 *
 *     #include "pendulab_stepper.h"
 *     #define STEPPER_NAME "my-euler"   // optional; the default is the file's stem
 *     #define STEPPER_ORDER 1           // optional; the order fit checks this claim
 *
 *     void step(real t, real h, real y[DIM])
 *     {
 *         real slope[DIM];
 *         rhs(t, y, slope);
 *         for (int i = 0; i < DIM; i++)
 *             y[i] += h * slope[i];
 *     }
 *
 * The file is compiled once for each system and precision, with the right-hand side inlined.
 * Every run starts in a fresh process, so static variables may carry a multistep history. */
#ifndef PENDULAB_STEPPER_H
#define PENDULAB_STEPPER_H

#ifndef PENDULAB_KERNEL       /* Stand-ins, so that an editor can check the file by itself. */
typedef double real;          /* the sweep's precision; write constants as (real)1 / 6 to keep it */
#define DIM 2                 /* the number of states */
#define DOF 1                 /* how many of them are positions with a velocity among the states */
#define POSITION(i) (2 * (i)) /* the index in y of position i < DOF */
#define VELOCITY(i) (2 * (i) + 1)

/* dydt = f(t, y). Each call is counted as one evaluation. */
void rhs(real t, const real y[DIM], real dydt[DIM]);
#endif

/* Yours to write: advances y from t to t + h. */
void step(real t, real h, real y[DIM]);

#endif
