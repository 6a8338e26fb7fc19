/* The Lyapunov exponents of one run, measured apart from it. */
#ifndef MEASURE_LYAPUNOV_SPECTRUM_H
#define MEASURE_LYAPUNOV_SPECTRUM_H

#include "measure/lyapunov/estimate.h"

typedef struct {
    const char *motion; /* a MOTION_ word */
    char *why_not;      /* a clause, if it is unmeasured: then there is nothing else. Or NULL */
    Growth growth;      /* its tangents are in the order of the exponents */
    Exponent *exponents;
    int from; /* the mark at which their means start */
    SpuriousRates spurious;
} Spectrum;

/* The scheme for an orbit's `in_double`. */
Scheme scheme_in_double(const Scheme *scheme);

/* The largest `count`. Makes the run twice, each time under its time limit. Thread-safe. After an
 * interrupt it is unmeasured. */
Spectrum spectrum_new(const Orbit *orbit, size_t count);
void spectrum_free(Spectrum *spectrum); /* Accepts {0}. */

/* For a motion that may be regular with an exponent of 0: if the largest is positive but under
 * `rate`, widens its interval to 0, and withdraws the verdict. */
void spectrum_doubt(Spectrum *spectrum, double rate);

/* The MOTION_ word for the orbit's method, from a row of any run of its case to the same end. */
const char *motion_from_row(const Orbit *orbit, const double *row);

static inline bool spectrum_is_known(const Spectrum *spectrum)
{
    return spectrum->exponents != NULL;
}

#endif
