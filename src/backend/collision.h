/* A step whose stages pass a pole can be thrown back by the force on its far side, and so end on
 * the side that it started on. Private to this folder. */
#ifndef BACKEND_COLLISION_H
#define BACKEND_COLLISION_H

#include "backend/poles.h"

/* The pole, if any, that the system's own motion from the point `from` hits before the time
 * `until`. The arguments are as for pole_between. Thread-safe. */
Pole pole_ahead(const Poles *poles, const Wide *parameters, const double *from, double until,
                double epsilon);

#endif
