/* How a system's quantities respond to changes of its state. */
#ifndef MEASURE_SENSITIVITY_H
#define MEASURE_SENSITIVITY_H

#include "expr/tape.h"
#include "reference/reference.h"

/* One thread at a time may use it. */
typedef struct {
    const Tape *tape; /* of every quantity */
    const System *system;
    const Reference *reference; /* gives the held parameters; may be NULL */
    double *values;             /* the parameters, at the last time that was asked about */
    double *state, *work;
    double *at, *nudged, *sums, *largest; /* by quantity */
} Sensitivity;

/* Borrows its arguments. */
Sensitivity sensitivity_new(const Tape *tape, const System *system, const double *values,
                            const Reference *reference);
void sensitivity_free(Sensitivity *sensitivity);

/* Sets `at` to the quantities. From the terms |shifts[i] dQ/dy[i]|, one for each state, sets `sums`
 * and `largest`; each is 0 where a term is not finite. NULL shifts each state by its own size. */
void sensitivity_at(Sensitivity *sensitivity, double t, const double *state, const double *shifts);

/* How much of each quantity a motion moves about: what the state that matters most changes it by,
 * over a quarter of that state's range, in the median of some points of the motion. For a harmonic
 * oscillator's energy that is about the energy above rest. A point is a time and then a state, and
 * they are `stride` doubles apart. Fills scales[quantity_count]. */
void quantity_scales(double *scales, Sensitivity *sensitivity, const double *points, size_t stride,
                     size_t count, const double *ranges);

#endif
