/* The order of convergence that errors show. docs/verdicts.md gives the rules. */
#ifndef VERDICT_ORDER_FIT_H
#define VERDICT_ORDER_FIT_H

#include <stdbool.h>
#include <stddef.h>

/* An order needs this many steps, which span about a factor of 2. */
enum { ORDER_FEWEST_STEPS = 3 };
#define ORDER_LEAST_SPAN 1.9

typedef struct {
    double dt, error; /* the error is NaN for a run that failed */
    double floor;     /* an error that is no larger is not known */
    double rounding;  /* the most that round-off could explain; 0 if the floor covers that */
} OrderPoint;

/* Every number is NaN where it is not seen. */
typedef struct {
    double order, constant; /* error = constant * dt^order, from dt_min to dt_max */
    double dt_min, dt_max;
    double round_off_dt; /* below it, round-off outweighs truncation */
} ObservedOrder;

/* Takes points in any order and at any spacing. Errors above `ceiling` (which may be infinite) have
 * lost the solution. A result far from `stated` (NaN if none is) needs more evidence. */
ObservedOrder order_fit(const OrderPoint *points, size_t count, double ceiling, double stated);

/* The same for errors that scatter about their line, as they do when each depends on where in a
 * step an event falls. It gives an order only if that is surely short of `stated`. */
ObservedOrder order_fit_scattered(const OrderPoint *points, size_t count, double ceiling,
                                  double stated);

/* The most that round-off could explain, after `steps` on a state of this size. */
double rounding_bound(double epsilon, double size, double steps);

/* The same for a path_error, whose floor shows how coarsely doubles hold the states. */
double path_rounding_bound(double epsilon, double path_floor, double steps);

bool order_falls_short(double observed, double stated);
bool order_exceeds(double observed, double stated); /* by as much */
/* "ok", "below stated order" or "not asymptotic". */
const char *order_verdict(double observed, double stated);

#endif
