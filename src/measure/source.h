/* Where the rows to be measured come from: a run of ours, or anything else that gives states in
 * order of time. */
#ifndef MEASURE_SOURCE_H
#define MEASURE_SOURCE_H

#include "backend/side_step.h"
#include "backend/stepper.h"

typedef struct {
    void *self;
    /* Shows the observer every row, as stepper_run does, and fills final[dim]. A file's rows may
     * begin after t = 0, and have NaN throughout for a state or a quantity that it lacks. */
    void (*read)(void *self, const Observer *observer, Wide *final, Outcome *outcome);
    /* Fills state[dim] for a time between a row and the next, or gives false. It is called while
     * rows are being read. NULL if the source knows only its rows. */
    bool (*state_at)(void *self, const double *row, double t, double *state);

    double epsilon;   /* of the arithmetic behind the rows */
    bool compensated; /* its rounding errors do not add up */
    bool undamped;    /* its method keeps the amplitude of every linear oscillation */
    bool adaptive;    /* its steps are worth recording */
    bool skips_steps; /* rows may lie many steps apart, so a gap between them is no fault */
    /* NULL unless the rows were rounded as they were written. By state, and then by quantity: how
     * far that can have moved a value, or NaN for one that the rows lack. */
    const double *resolutions;
    bool has_firings; /* it tells the observer where events fire */
} RowSource;

/* The rows of one run. Borrows the stepper and the problem's values. */
RowSource run_source_new(const Stepper *stepper, const Scheme *scheme, const Problem *problem);
void run_source_free(RowSource *source);

#endif
