/* What one rounding can do to each quantity: of a state, or of a step in its formula. All is in
 * units of the precision's epsilon, and the largest over the points that have been probed. */
#ifndef MEASURE_ROUNDING_H
#define MEASURE_ROUNDING_H

#include "expr/tape.h"

/* One thread at a time may use it. */
typedef struct {
    const Tape *tape; /* of every quantity */
    size_t dim;
    const double *values; /* the parameters */
    double *work;
    double *terms; /* see rounding_terms */
    /* By quantity: the root sum square of |v dQ/dv| over the formula's intermediate values v. It is
     * far above |Q| where terms cancel, as in 1 - cos(theta) at a small angle. */
    double *formulas;
} Rounding;

/* Borrows its arguments. */
Rounding rounding_new(const Tape *tape, size_t dim, const double *values);
void rounding_free(Rounding *rounding);

void rounding_probe(Rounding *rounding, double t, const double *state);

/* By state y: |y dQ/dy|, which is 0 for one that the quantity does not depend on. */
static inline double *rounding_terms(const Rounding *rounding, size_t quantity)
{
    return rounding->terms + quantity * rounding->dim;
}

#endif
