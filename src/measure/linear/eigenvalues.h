/* The eigenvalues of a system's Jacobian, at times along its true motion. */
#ifndef MEASURE_LINEAR_EIGENVALUES_H
#define MEASURE_LINEAR_EIGENVALUES_H

#include <complex.h>

#include "measure/motion.h"

/* Eigenvalues cost dim^3, so a study finds none for a larger system. */
enum { LARGEST_LINEARISED_DIM = 300 };
/* Rounding splits a double eigenvalue by about the root of epsilon times the largest. */
#define NEGLIGIBLE_EIGENVALUE 1e-7

typedef struct Lineariser Lineariser;

/* Only reads the system, so threads may each have one. The caller frees it. */
Lineariser *lineariser_new(const System *system);
void lineariser_free(Lineariser *lineariser);

bool jacobian_is_constant(const Lineariser *lineariser);
/* Whether it is, and nothing switches or jumps. */
bool equations_are_linear(const Lineariser *lineariser);

/* These give dim values, which last until the next call, or NULL if they cannot be found. A slope
 * that is not finite counts as 0. */

/* `values` holds the parameters, then the initial state. */
const double complex *eigenvalues_at_start(Lineariser *lineariser, const double *values);
/* Unless `states` is NULL, those that nothing moves are left out: they excite no mode. */
const double complex *eigenvalues_at(Lineariser *lineariser, const Reference *reference, double t,
                                     const StateMotion *states);

/* `weight` is the length of time that the sample stands for. */
typedef void SeeEigenvalues(void *context, const double complex *values, double t, double weight);

/* Shows `see` the start, and then up to `most` times of the motion, but never over 4000. */
void eigenvalues_along(Lineariser *lineariser, const Reference *reference, const Motion *motion,
                       double most, SeeEigenvalues *see, void *context);

double largest_eigenvalue(const double complex *values, size_t count);

#endif
