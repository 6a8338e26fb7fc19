/* How fast a motion oscillates, and the windows of time that follow from it. */
#ifndef STUDY_RHYTHM_H
#define STUDY_RHYTHM_H

#include "reference/reference.h"

typedef struct {
    double extreme;
    int direction; /* 1 rising, -1 falling, 0 not yet moved */
    size_t turns;
} Swing;

/* Counts the turning points of each state. */
typedef struct {
    Swing *swings;
    size_t dim, seen;
    size_t most; /* of any one state */
} TurnCounter;

/* Release with free(counter.swings). */
TurnCounter turn_counter_new(size_t dim);
void turn_counter_see(TurnCounter *counter, const double *state);

/* The period of the fastest state, early in the run. Infinite if the reference is NULL or unknown,
 * or does not oscillate. */
double motion_period(const Reference *reference, size_t dim, double duration);

/* Evenly spaced times, from 0 to `until`. */
typedef struct {
    double until;
    size_t times;
} Window;

Window ripple_window(double duration, double period);
/* With at most samples / 2 times; fewer than 2 means that there is no room for a close-up. */
Window closeup_window(double duration, double period, size_t samples);
/* The whole run, with at most `samples` times. */
Window whole_window(double duration, double period, size_t samples);

#endif
