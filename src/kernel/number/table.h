/* Tables, as in expr/table.c: stretch k lies between rows k - 1 and k. Part of scalar.h's template.
 * `data` is a table's number. */
#ifndef KERNEL_NUMBER_TABLE_H
#define KERNEL_NUMBER_TABLE_H

#include "table_rows.h"

/* Those of this thread's job. Weak, since a user's stepper is compiled apart. */
__attribute__((weak, visibility("hidden"))) _Thread_local const PendulabRows *pendulab_tables;

#endif

/* Evenly spaced rows are found at the first guess, and others by bisection. */
OUTLINE SCALAR S(stretch)(SCALAR u, SCALAR data)
{
    const PendulabRows *rows = &pendulab_tables[(int)data];
    const double *x = rows->x;
    int low = 1, high = rows->count - 1;
    if (!(u >= (SCALAR)x[0] && u < (SCALAR)x[high]))
        return u < (SCALAR)x[0] ? 0 : u >= (SCALAR)x[high] ? (SCALAR)rows->count : u;
    double place = ((double)u - x[0]) * rows->density;
    int guess = place > 0 && place < high ? (int)place + 1 : high;
    if ((SCALAR)x[guess - 1] <= u && u < (SCALAR)x[guess])
        return (SCALAR)guess;
    while (low < high) {
        int middle = (low + high) / 2;
        if ((SCALAR)x[middle] <= u)
            low = middle + 1;
        else
            high = middle;
    }
    return (SCALAR)low;
}

INLINE SCALAR S(stretch_start)(SCALAR k, SCALAR data)
{
    const PendulabRows *rows = &pendulab_tables[(int)data];
    if (k >= 1 && k <= (SCALAR)rows->count)
        return (SCALAR)rows->x[(int)k - 1];
    return (k - (SCALAR)0.5) * (SCALAR)INFINITY;
}

/* The line of stretch k at u, or its slope. Never in less than double, as the rows are not. */
INLINE SCALAR S(table_line)(SCALAR u, SCALAR k, SCALAR data, bool slope_alone)
{
    const PendulabRows *rows = &pendulab_tables[(int)data];
    if (!(k >= 1 && k < (SCALAR)rows->count))
        return 0 * k + (slope_alone ? 0 : (SCALAR)rows->y[k < 1 ? 0 : rows->count - 1]);
    const double *x = rows->x + (int)k - 1, *y = rows->y + (int)k - 1;
    __typeof__(u + 0.0) left = x[0], low = y[0], slope = (y[1] - low) / (x[1] - left);
    return (SCALAR)(slope_alone ? slope : low + slope * (u - left));
}

INLINE SCALAR S(table)(SCALAR u, SCALAR k, SCALAR data)
{
    return S(table_line)(u, k, data, false);
}

INLINE SCALAR S(table_slope)(SCALAR u, SCALAR k, SCALAR data)
{
    return S(table_line)(u, k, data, true);
}
