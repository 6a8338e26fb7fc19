/* Points spread over a system's times and states, for questions that algebra leaves open. */
#ifndef MODEL_PROBE_H
#define MODEL_PROBE_H

#include "model/system.h"

/* A point is a time and then a state. The points depend on nothing but the arguments. */
typedef struct {
    const System *system;
    const double *values; /* borrowed: the parameters, then the initial state */
    double *points;
    size_t count;
} Probe;

/* Points near the start and near 0, at scales from 1e-3 to 1e6. Thread-safe. */
Probe probe_new(const System *system, const double *values);
const double *probe_point(const Probe *probe, size_t index);
void probe_free(Probe *probe);

/* Adds points just either side of each switch below the roots, so that a narrow window between
 * two switches is not missed. */
void probe_add_switch_points(Probe *probe, const Expr *roots, size_t count);

/* Whether `expr` is discontinuous across one of its switches that uses any of `uses`. */
bool probe_finds_jump(const Probe *probe, Expr expr, unsigned uses);

#endif
