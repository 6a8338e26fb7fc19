/* Numbers for files, with no more digits than they deserve. */
#ifndef MEASURE_DIGITS_H
#define MEASURE_DIGITS_H

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* To so many significant digits. DBL_DIG or more leave it as it is. */
static inline double rounded_to(double value, int digits)
{
    if (digits >= DBL_DIG || !isfinite(value))
        return value;
    char text[32];
    snprintf(text, sizeof text, "%.*g", digits, value);
    return strtod(text, NULL);
}

#endif
