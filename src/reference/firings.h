/* What the events of a true motion did, in order of time. */
#ifndef REFERENCE_FIRINGS_H
#define REFERENCE_FIRINGS_H

#include "base/wide.h"
#include "model/system.h"

typedef struct {
    Wide t;       /* the same for all the firings of one instant */
    size_t event; /* among the system's */
} TrueFiring;

/* Start from firings_new. */
typedef struct {
    size_t dim, held_count;
    size_t count;
    TrueFiring *items;
    double *values; /* for each: the state before, the state after, and the held parameters after */
    double reach;   /* none is missing up to this time */
} TrueFirings;

TrueFirings firings_new(const System *system);
void firings_free(TrueFirings *firings);

/* The doubles of `values` that one firing takes. */
static inline size_t firings_width(const TrueFirings *firings)
{
    return 2 * firings->dim + firings->held_count;
}

static inline double *firings_before(const TrueFirings *firings, size_t index)
{
    return firings->values + index * firings_width(firings);
}

static inline double *firings_after(const TrueFirings *firings, size_t index)
{
    return firings_before(firings, index) + firings->dim;
}

static inline double *firings_held(const TrueFirings *firings, size_t index)
{
    return firings_after(firings, index) + firings->dim;
}

/* Adds one, whose values are to be filled, and gives its index. */
size_t firings_add(TrueFirings *firings, Wide t, size_t event);
/* How many there are up to and including time t. */
size_t firings_until(const TrueFirings *firings, double t);
TrueFirings firings_copy(const TrueFirings *firings, double until);

#endif
