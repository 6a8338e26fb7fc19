#ifndef MEASURE_RIPPLE_H
#define MEASURE_RIPPLE_H

#include <stddef.h>

/* The rms, over time, of `values` about their least-squares polynomial of degree 6. The times rise,
 * at any spacing. NaN if there are too few to tell. */
double ripple_of(const double *times, const double *values, size_t count);

#endif
