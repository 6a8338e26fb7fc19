/* Logarithms good enough to choose a step by: a double's bits are one, to within 6% of the number.
 * Quotients, roots and powers then become a few quick operations on whole numbers. */
#ifndef KERNEL_STEPPERS_ROUGH_LOG_H
#define KERNEL_STEPPERS_ROUGH_LOG_H

#include "roots.h"

typedef int32_t RoughLog; /* in 4096ths of a doubling */

/* These outweigh the sum of a few others, and a few of them can be added up. */
enum { LOG_OF_ZERO = -(1 << 27), LOG_OF_INFINITY = 1 << 27 };

/* Of |x|, for a number that is not 0. */
INLINE RoughLog log_of(double x)
{
    return (RoughLog)(bits_of_size(x) >> 40) - 1023 * 4096;
}

/* The same for any number. NaN is infinite. */
INLINE RoughLog log_of_error(double x)
{
    RoughLog size = log_of(x);
    if (__builtin_expect(size > -1023 * 4096 && size < 1024 * 4096, 1))
        return size;
    return size < 0 ? LOG_OF_ZERO : LOG_OF_INFINITY;
}

/* The number must be within the range of doubles. */
INLINE double from_log(RoughLog x)
{
    return from_bits((int64_t)(x + 1023 * 4096) * (INT64_C(1) << 40));
}

INLINE RoughLog lesser_log(RoughLog a, RoughLog b)
{
    return a < b ? a : b;
}

INLINE RoughLog greater_log(RoughLog a, RoughLog b)
{
    return a > b ? a : b;
}

#endif
