/* How far two sections differ as distributions of points. docs/sections.md gives the method. */
#ifndef MEASURE_ATTRACTOR_SECTION_H
#define MEASURE_ATTRACTOR_SECTION_H

#include "measure/attractor/latest.h"
#include "model/system.h"

enum { LEAST_SECTION_POINTS = 32 };

/* Empty, for rows of a time and a state. */
LatestRows section_new(const System *system);

/* Whether the equations are the same when this state is moved on by a turn. That is more than its
 * being an angle: a torsion spring's is not. `values` are the parameters and a state. */
bool state_wraps(const System *system, const double *values, size_t state);

/* Each state's part in a distance. */
typedef struct {
    double range; /* on the true motion; a state with none is left out */
    bool wraps;
} SectionAxis;

/* Both are shares of a range. */
typedef struct {
    double distance; /* that the points of one must move on average, to lie as the other's do */
    double scatter;  /* the distance that chance alone hardly ever passes */
} SectionGap;

/* Between the last `count` points of each, or all that it has. Each needs LEAST_SECTION_POINTS. */
SectionGap section_gap(const LatestRows *a, const LatestRows *b, size_t count,
                       const SectionAxis *axes);

/* How far the points lie from the nearest true ones. A curve that is smeared into a band has much
 * the same projections, and only this shows it. */
SectionGap section_smear(const LatestRows *points, const LatestRows *truth,
                         const SectionAxis *axes);

#endif
