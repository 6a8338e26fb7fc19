/* A solution at every time, as polynomial pieces in doubles. */
#ifndef REFERENCE_DENSE_OUTPUT_H
#define REFERENCE_DENSE_OUTPUT_H

#include <stddef.h>

#include "base/wide.h"

/* Start from {.dim, .terms}; release with dense_free. */
typedef struct {
    size_t dim, terms; /* states, and coefficients for each in a piece: a multiple of 3 */
    size_t count;
    double *pieces;
    /* If the period is not 0, the pieces cover one, and each adds `advance` to state `turning`. */
    Wide period;
    double advance;
    size_t turning;
} DenseOutput;

/* The doubles that one piece takes. */
size_t dense_piece_size(const DenseOutput *dense);
/* The most pieces that a dense output of this shape should hold, which bounds its memory. */
size_t dense_capacity(const DenseOutput *dense);

/* Adds a piece, in order of time, and gives its terms * dim coefficients to fill: entry
 * k * dim + i multiplies ((t - start) / length)^k in state i. */
double *dense_add(DenseOutput *dense, Wide start, double length);
void dense_free(DenseOutput *dense);

/* Past the last piece, the state stays as that piece leaves it. */
void dense_at(const DenseOutput *dense, double t, double *state);
/* The first start of a piece after t; infinite if there is none. */
double dense_next_time(const DenseOutput *dense, double t);
/* The next of a few times in each piece, which are enough to see its shape; infinite past the last.
 * Ignores the period. */
double dense_next_sample(const DenseOutput *dense, double t);

/* Widens low[dim] and high[dim] to hold the pieces' values up to `until`. Ignores the period. */
void dense_extend_bounds(const DenseOutput *dense, double until, double *low, double *high);
/* Each state's largest size up to `until`. The caller frees them. */
double *dense_sizes(const DenseOutput *dense, double until);
/* The pieces that start before `until`. */
DenseOutput dense_copy(const DenseOutput *dense, double until);

#endif
