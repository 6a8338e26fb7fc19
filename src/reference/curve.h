/* A solution at every time, as polynomial pieces in doubles. */
#ifndef REFERENCE_CURVE_H
#define REFERENCE_CURVE_H

#include <stddef.h>

#include "base/wide.h"

/* Start from {.dim, .terms}; release with curve_free. */
typedef struct {
    size_t dim, terms; /* states, and coefficients for each in a piece: a multiple of 3 */
    size_t count;
    double *pieces;
    /* If the period is not 0, the pieces cover one, and each adds `advance` to state `turning`. */
    Wide period;
    double advance;
    size_t turning;
} Curve;

/* The doubles that one piece takes. */
size_t curve_piece_size(const Curve *curve);
/* The most pieces that a curve of this shape should hold, which bounds its memory. */
size_t curve_capacity(const Curve *curve);

/* Adds a piece, in order of time, and gives its terms * dim coefficients to fill: entry
 * k * dim + i multiplies ((t - start) / length)^k in state i. */
double *curve_add(Curve *curve, Wide start, double length);
void curve_free(Curve *curve);

/* Past the last piece, the state stays as that piece leaves it. */
void curve_at(const Curve *curve, double t, double *state);
/* Widens low[dim] and high[dim] to hold the pieces' values. */
void curve_extend_bounds(const Curve *curve, double *low, double *high);

#endif
