/* Decides whether a step that turned a guard round has passed over a pole, or only over a 0 that
 * the motion does not feel, as in sin(x)/x. Private to this folder. */
#ifndef BACKEND_POLES_H
#define BACKEND_POLES_H

#include "backend/source/guards.h"
#include "backend/stepper.h"

typedef struct {
    const System *system;
    Guards guards;
    Tape components, rates;
} Poles;

/* Adds to the system's graph, and borrows the system. The rest are thread-safe. */
Poles poles_new(System *system);
void poles_free(Poles *poles);

/* False if, with these parameters, no guard can be 0 at any state: m1 + m2*sin(x)^2 cannot. */
bool poles_possible(const Poles *poles, const Wide *parameters);

/* The pole, if any, on the straight line from one point to another.
 * A point is a time and then a state, rounded with the unit `epsilon`. */
Pole pole_between(const Poles *poles, const Wide *parameters, const double *from, const double *to,
                  double epsilon);

#endif
