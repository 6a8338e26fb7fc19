/* Building coefficients; method.h has what their users need. */
#ifndef METHOD_COEFFICIENTS_H
#define METHOD_COEFFICIENTS_H

#include "method/method.h"

/* The Gauss-Legendre collocation method with this many stages, of order 2 * stages. */
Coefficients gauss_coefficients(size_t stages);
/* The Radau IIA collocation method with 3 stages, of order 5. */
Coefficients radau5_coefficients(void);

/* Replaces each of `row`'s entries with b - row: an embedded solution becomes an error estimate. */
void subtract_from_weights(Wide *row, const Wide *b, size_t stages);

#endif
