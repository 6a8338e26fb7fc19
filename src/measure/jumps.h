/* What events do to the true motion, and the rule by which a run whose own jump comes a little
 * sooner or later is compared with it. docs/measuring.md states the rule. */
#ifndef MEASURE_JUMPS_H
#define MEASURE_JUMPS_H

#include "expr/tape.h"
#include "measure/motion.h"

/* One for each firing that sets or stops. A column is a state, or after those, a quantity. */
typedef struct {
    size_t count, columns;
    double *times;
    double *paces;   /* the most of its scale that any state moves in a unit of time, either side */
    double *changes; /* a row of columns for each */
} Jumps;

/* `quantities` is the tape of them all. The reference must reach past 0. */
Jumps jumps_new(const System *system, const Reference *reference, const Motion *motion,
                const Tape *quantities);
void jumps_free(Jumps *jumps);

/* How many there are up to and including time t. */
size_t jumps_until(const Jumps *jumps, double t);

/* The error that a run has in a column, whose value less the true one at t is `gap`. That is the
 * gap itself, unless the run is better seen as on the other side of the column's last or next jump.
 * Then it is what is left of the gap, but at least the time to that jump, at its pace, as a share
 * of `scale`. */
double jumps_error(const Jumps *jumps, double t, size_t column, double gap, double scale);

#endif
