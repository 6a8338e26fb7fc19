/* The latest of a stream of rows, in bounded memory. */
#ifndef MEASURE_ATTRACTOR_LATEST_H
#define MEASURE_ATTRACTOR_LATEST_H

#include <stdint.h>
#include <string.h>

#include "base/memory.h"

/* Start from {width, limit}, and free `cells`. */
typedef struct {
    size_t width, limit;
    uint64_t seen;
    double *cells;
} LatestRows;

static inline void latest_add(LatestRows *rows, const double *row)
{
    if (!rows->cells)
        rows->cells = allocate(rows->limit * rows->width, sizeof *row);
    memcpy(rows->cells + rows->seen++ % rows->limit * rows->width, row, rows->width * sizeof *row);
}

static inline size_t latest_count(const LatestRows *rows)
{
    return rows->seen < rows->limit ? (size_t)rows->seen : rows->limit;
}

/* The last is 0 back. */
static inline const double *latest_row(const LatestRows *rows, size_t back)
{
    return rows->cells + (rows->seen - 1 - back) % rows->limit * rows->width;
}

#endif
