/* A run from a nearby state, over a leg: a few consecutive rows of the run itself. It takes the
 * same steps by the same method, and meets the same events, each at its own time. */
#ifndef MEASURE_LYAPUNOV_NEIGHBOUR_H
#define MEASURE_LYAPUNOV_NEIGHBOUR_H

#include "measure/lyapunov/orbit.h"

typedef struct Neighbour Neighbour;

/* Borrows the orbit, whose method must step aside. One thread at a time may use it. */
Neighbour *neighbour_new(const Orbit *orbit);
void neighbour_free(Neighbour *near);

/* Takes the leg from rows[0] to rows[last], which must not end among the rows of one instant. */
void neighbour_plan(Neighbour *near, const double *rows, size_t last);
/* The same for a leg that is cut into equal steps, with no event. */
void neighbour_plan_steps(Neighbour *near, double from, double to, int steps);
/* Moves a point, which is laid out as a row, from the leg's start to its end. False if a step
 * fails. */
bool neighbour_carry(Neighbour *near, double *point);

/* The states' rates at a point. They last until the next call. */
const double *neighbour_rates(Neighbour *near, const double *point);

#endif
