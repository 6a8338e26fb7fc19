/* Orthonormal small differences from a run, and what a leg does to them: the method of Benettin,
 * Galgani, Giorgilli and Strelcyn (1980), with the derivative taken from two nearby runs. */
#ifndef MEASURE_LYAPUNOV_TANGENTS_H
#define MEASURE_LYAPUNOV_TANGENTS_H

#include "measure/lyapunov/orbit.h"

typedef struct Tangents Tangents;

/* Borrows both. One thread at a time may use it. */
Tangents *tangents_new(const Orbit *orbit, const OrbitSurvey *survey, size_t count);
void tangents_free(Tangents *tangents);

typedef enum {
    LEG_FAILED, /* a nearby run could not be made */
    LEG_ROUGH,  /* where it ends is not a smooth function of where it starts */
    LEG_SMOOTH,
} LegKind;

/* Tries the leg from rows[0] to rows[last]. Unless that fails, fills stretches[count] with the
 * logarithms of the factors by which the tangents grow: -infinity for one that is wiped out. */
LegKind tangents_try_leg(Tangents *tangents, const double *rows, size_t last, double *stretches);
/* Moves them to the end of the leg that was tried last. */
void tangents_accept_leg(Tangents *tangents);

/* Whether one step of h from the row does to them what two half steps do. */
bool tangents_follow_step(Tangents *tangents, const double *row, double h);

/* The first one: a unit vector over the survey's axes, each in its scale. */
const double *tangents_leading(const Tangents *tangents);

#endif
