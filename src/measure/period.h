/* How fast a motion oscillates, and the windows of time that follow from it. */
#ifndef MEASURE_PERIOD_H
#define MEASURE_PERIOD_H

#include "measure/rows.h"
#include "reference/reference.h"

typedef struct {
    double extreme;
    int direction; /* 1 rising, -1 falling, 0 not yet moved */
    size_t turns;
    double turned_at; /* the time of the last turn, if turn_counter_follow counted it */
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
/* The same for the row at time t, but it leaves alone a state that has made `enough` turns. Gives
 * whether any has not. */
bool turn_counter_follow(TurnCounter *counter, double t, const double *state, size_t enough);

/* Whether a few equal steps make up whole swings so nearly that a run of `steps` keeps landing on
 * the same phases. `rows` are its first; only the states whose weight is not 0 count. */
bool steps_resonate(const KeptRows *rows, const double *weights, size_t dim, double steps);

/* The period of the fastest state, early in the run; infinite if none oscillates. The reference
 * must reach past 0. */
double motion_period(const Reference *reference, size_t dim);

/* Evenly spaced times, from 0 to `until`. */
typedef struct {
    double until;
    size_t times;
    size_t most; /* that there is room for, with those of events */
} Window;

Window ripple_window(double duration, double period);
/* With at most samples / 2 times; fewer than 2 means that there is no room for a close-up. */
Window closeup_window(double duration, double period, size_t samples);
/* The whole run, with at most `samples` times. */
Window whole_window(double duration, double period, size_t samples);

#endif
