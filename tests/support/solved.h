/* References for tests, solved afresh: the cache is an empty folder of the test's own. */
#ifndef TESTS_SUPPORT_SOLVED_H
#define TESTS_SUPPORT_SOLVED_H

#include "measure/truth.h"

#define QUAD_EPSILON 0x1p-112

#define LORENZ                                                              \
    "[equations]\nx' = 10*(y - x)\ny' = x*(28 - z) - y\nz' = x*y - 8*z/3\n" \
    "[initial]\nx = 1\ny = 1\nz = 20\n"

typedef struct {
    System *system;
    Reference *reference;
    Truth *truth;
} Solved;

/* `system` is a built-in's name or a system's text. `overlay` (may be NULL) is text that changes a
 * built-in's defaults. The request's epsilon may be 0, for doubles. */
Solved solved_new(const char *system, const char *overlay, ReferenceRequest request);
/* The true energy at a time that the reference reaches. */
double solved_energy(const Solved *solved, double t);
double solved_energy_uncertainty(const Solved *solved);
void solved_free(Solved *solved);

/* The distance of one final state from a constant expression. */
double solved_distance(const Solved *solved, size_t state, const char *exact);

/* Fails unless a system's first state ends at `exact`, to within a reference error that is itself
 * far below a double's, by Taylor series. */
void check_taylor_ends_at(const char *system, const char *duration, const char *exact);

#endif
