/* Building coefficients; method.h has what their users need. */
#ifndef METHOD_COEFFICIENTS_H
#define METHOD_COEFFICIENTS_H

#include "method/method.h"

/* The Gauss-Legendre collocation method with this many stages, of order 2 * stages. */
Coefficients gauss_coefficients(size_t stages);
/* Points in a step of such a method, and the weights that carry its stages' slopes there: their
 * polynomial's integral from 0, and the integral of that. The matrices are by columns. */
typedef struct {
    Wide *times, *once, *twice;
} StepPoints;

/* A Gauss method's stages, and the points of the Lobatto rule of the same order but for the one at
 * 0. `to_legendre`, by columns, takes the stages' slopes to their polynomial's Legendre terms. */
typedef struct {
    StepPoints gauss, lobatto;
    Wide *lobatto_weights, *to_legendre;
} GaussLobatto;

GaussLobatto gauss_lobatto_new(size_t stages);
void gauss_lobatto_free(GaussLobatto *rules);

/* The Radau IIA collocation method with 3 stages, of order 5. */
Coefficients radau5_coefficients(void);

/* Replaces each of `row`'s entries with b - row: an embedded solution becomes an error estimate. */
void subtract_from_weights(Wide *row, const Wide *b, size_t stages);

#endif
