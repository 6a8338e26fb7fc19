/* The order of convergence that errors show. docs/verdicts.md gives the rules. */
#ifndef STUDY_ORDERS_H
#define STUDY_ORDERS_H

#include <stdbool.h>
#include <stddef.h>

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

/* The most that round-off could explain, after `steps` on a state of this size. */
double rounding_bound(double epsilon, double size, double steps);

bool order_falls_short(double observed, double stated);
/* "ok", "below stated order" or "not asymptotic". */
const char *order_verdict(double observed, double stated);

#endif
