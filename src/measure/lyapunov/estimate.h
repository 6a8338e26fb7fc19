/* From the growth of tangents to exponents with intervals, and to what they show of a motion.
 * docs/lyapunov.md gives the rules. */
#ifndef MEASURE_LYAPUNOV_ESTIMATE_H
#define MEASURE_LYAPUNOV_ESTIMATE_H

#include "measure/lyapunov/growth.h"
#include "results/exponents.h"

/* The mark at which the transient is taken to end. */
int transient_end(const Growth *growth);

/* Over the marks from `from` on. */
Exponent exponent_of(const TangentGrowth *tangent, int from, double duration);

/* The largest exponents that measuring can lend to a regular motion whose own is 0. */
typedef struct {
    double of_steps;  /* by repeating an adaptive run's; 0 for fixed ones */
    double of_lapses; /* by rough legs, and by rounding where it passes very close to a saddle */
} SpuriousRates;

SpuriousRates spurious_rates(const Orbit *orbit, const OrbitSurvey *survey, const Growth *growth);

/* A MOTION_ word. */
const char *motion_shown(const Orbit *orbit, const OrbitSurvey *survey, const Growth *growth,
                         int from);

#endif
