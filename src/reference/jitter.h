/* How much of a value in doubles is rounding, found by shaking what it is computed from. */
#ifndef REFERENCE_JITTER_H
#define REFERENCE_JITTER_H

#include "expr/tape.h"

/* Raises jitter[tape->count] to how far each node moves when the time, the states and the inexact
 * numbers move by a few roundings, and state i by doubts[i] too. */
void tape_jitter(const Tape *tape, double t, const double *state, const double *doubts,
                 const double *parameters, double *jitter);

#endif
