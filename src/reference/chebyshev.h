/* The polynomial through a function's values at the Chebyshev points of [0, 1], ends included. */
#ifndef REFERENCE_CHEBYSHEV_H
#define REFERENCE_CHEBYSHEV_H

#include <stddef.h>

enum { CHEBYSHEV_POINTS = 12 };

typedef struct {
    double terms[CHEBYSHEV_POINTS]; /* of the Chebyshev polynomials, less the value at 0 */
    double start;                   /* that value */
    double size;                    /* of the largest value */
    double tail;                    /* the last terms: about how far it is from the function */
} Interpolant;

/* Rising from 0 to 1. */
double chebyshev_point(size_t index);

/* The value at point j is values[j * stride]. The tail is NaN unless all are finite. */
Interpolant interpolant_of(const double *values, size_t stride);
double interpolant_at(const Interpolant *interpolant, double s);

/* Fills powers[k * stride] with the coefficient of u^k, where s = share * u. */
void interpolant_powers(const Interpolant *interpolant, double share, double *powers,
                        size_t stride);

/* The first s at which `sign` times the polynomial falls to -depth, for a depth above 0; infinite
 * if there is none. It cannot miss a dip, however brief. *root is where that fall passed 0, or is 0
 * if it was never as far above. */
double interpolant_first_dip(const Interpolant *interpolant, int sign, double depth, double *root);

#endif
