/* Takes a method over a stretch of a file, from the file's own row, to see whether it arrives where
 * the file does. No error is carried from one stretch to the next, so chaos does no harm. */
#ifndef CHECK_STRETCH_H
#define CHECK_STRETCH_H

#include "backend/stepper.h"
#include "check/trajectory.h"

/* Rows. Where the file lacks a state, a stretch can begin only at the system's own start, and
 * `from` is not used. */
typedef struct {
    size_t from, to;
} RowStretch;

typedef struct {
    const Trajectory *trajectory;
    const System *system;
    const Wide *start;    /* the parameters, then the initial state */
    const double *scales; /* by state: a size that is typical of it, or 0 */
    const Stepper *stepper;
    bool adaptive;   /* it stands for the true motion */
    double substeps; /* from one row to the next */
} Replay;

/* Fills state[dim]. False if the method fails on the way. */
bool replay_stretch(const Replay *replay, RowStretch stretch, double *state);

/* The largest gap between the method and the file at the stretch's end, over what the rounding of
 * the file's digits and of its arithmetic allows; infinite if the method fails. Up to 1 they agree,
 * and such a result is only a bound. */
double replay_misfit(const Replay *replay, RowStretch stretch);

#endif
