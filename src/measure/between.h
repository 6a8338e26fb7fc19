/* A run's state between two of its rows. */
#ifndef MEASURE_BETWEEN_H
#define MEASURE_BETWEEN_H

#include "measure/source.h"
#include "measure/truth.h"

/* One step of a run. Start from between_new. */
typedef struct {
    const RowSource *source;
    const Truth *truth;
    const double *from, *to; /* rows */
    /* For a source that knows only its rows: the truth at some times of the step, and by state
     * whether the step is too long to follow it. */
    double *nodes;
    double *errors; /* of the two rows, by state */
    bool *unresolved, prepared;
} Between;

Between between_new(const RowSource *source, const Truth *truth);
void between_free(Between *between);

/* Borrows both rows. The truth must reach `from`. */
void between_set_step(Between *between, const double *from, const double *to);
/* Fills state[dim], given the true state at t. False if it cannot be had. */
bool between_state(Between *between, double t, const double *true_state, double *state);

#endif
