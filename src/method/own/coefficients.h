/* The coefficients in a [method NAME] section. */
#ifndef METHOD_OWN_COEFFICIENTS_H
#define METHOD_OWN_COEFFICIENTS_H

#include "method/method.h"

typedef struct {
    Engine engine;
    Coefficients coefficients; /* a tableau's `e` still holds bhat, as it was typed */
    double tolerance;          /* by how much the typed digits may miss a condition */
} TypedCoefficients;

/* Reports every fault but those of `order`. The caller frees the coefficients, whatever happens. */
Status typed_coefficients_read(TypedCoefficients *out, const ConfigSection *section, Error *err);

#endif
