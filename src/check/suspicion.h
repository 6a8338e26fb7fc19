/* Common slips that have nothing to do with the stepper, and that the opening of a file betrays. */
#ifndef CHECK_SUSPICION_H
#define CHECK_SUSPICION_H

#include "check/trajectory.h"
#include "measure/truth.h"

typedef enum {
    SLIP_NONE,
    SLIP_DEGREES,          /* a column is the true one in degrees */
    SLIP_FACTOR,           /* or times `factor`, as another unit or sign convention makes it */
    SLIP_START_IN_DEGREES, /* only its first row is */
    SLIP_ROWS_AHEAD,       /* the row at the start holds the state of one row later */
    SLIP_CLOCK,            /* the first row holds the start, but at another time */
    SLIP_START,
} SlipKind;

typedef struct {
    SlipKind kind;
    size_t state;
    double time;            /* of the first row, elapsed */
    double value, expected; /* of the state there */
    double factor;
} Suspicion;

Suspicion find_suspicion(const Trajectory *trajectory, const Truth *truth);

#endif
