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
 *
 * Static variables may carry a history from step to step. They have their initial values at the
 * start of every run, and again before a step that does not go on from the last: one that is taken
 * again, or that follows a located switch, an event or a projection.
 *
 * Each of these lines, in the file itself, adds one of the functions below:
 *
 *     #define STEPPER_JACOBIAN           // you may call jacobian()
 *     #define STEPPER_ESTIMATE_ORDER 4   // you write step_with_error(), and it takes a tolerance
 *     #define STEPPER_RESTART            // you write restart()
 *
 * Without them, those names are free. */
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

#ifdef STEPPER_JACOBIAN
/* Exactly: dfdy[i][j] = df_i/dy_j, and dfdt = df/dt unless it is NULL. Each call is counted. */
void jacobian(real t, const real y[DIM], real dfdy[DIM][DIM], real dfdt[DIM]);
#endif

#ifdef STEPPER_ESTIMATE_ORDER
/* Yours to write: as step(), which you may then leave out. It also fills `error` with an estimate
 * of the step's error in each state, which shrinks as h^(STEPPER_ESTIMATE_ORDER + 1). pendulab
 * accepts or rejects the step, and chooses the next. */
void step_with_error(real t, real h, real y[DIM], real error[DIM]);
#endif

#ifdef STEPPER_RESTART
/* Yours to write: forgets the history. Within a run, it is called in place of resetting the static
 * variables, so it can keep tables, memory from malloc and open files. */
void restart(void);
#endif
#endif

/* Yours to write: advances y from t to t + h. In a backward run, h is negative. */
void step(real t, real h, real y[DIM]);

#endif
