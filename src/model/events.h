/* What happens at an instant. Between its events a system is an ordinary ODE, whose held parameters
 * (those that events set) keep their values. docs/events.md gives the rules of firing. */
#ifndef MODEL_EVENTS_H
#define MODEL_EVENTS_H

#include "base/status.h"
#include "expr/graph.h"

enum { EVENT_LIMIT = 100 }; /* of the user's */

/* The sign that a function takes by crossing 0, as the run goes on. */
typedef enum { DIRECTION_DOWN = -1, DIRECTION_BOTH, DIRECTION_UP } EventDirection;

typedef struct {
    size_t symbol; /* a parameter or a state, by its index in the system's symbols */
    Expr value;    /* from the values just before this event */
} Assignment;

typedef struct {
    char *name;
    Place place;        /* the system owns the file name */
    bool internal;      /* the model's own, not an [event]: it has no columns, and is not listed */
    bool of_constraint; /* made by a constraint, though it may have columns */

    /* It fires where `when` crosses 0 in `direction`; a jump across 0 at an event is no crossing.
     * If `when` is EXPR_NONE it ticks instead, at the elapsed times after + k*every, from k = 0. */
    Expr when;
    EventDirection direction;
    Expr every, after; /* in parameters that are not held; nothing fires before `after` */
    /* It also fires whenever `when` is past 0 in `direction` at the start, or after an event or a
     * switch: the first such event in the list, and then again, until there is none. */
    bool level;
    Expr armed; /* in the parameters: it is watched only while this is positive */

    Assignment *sets;
    size_t set_count;
    bool stop;
    /* Two terms for each quantity, whose sum is what the sets add to it; both are 0 if they cannot
     * touch it. NULL if there are no sets. */
    Expr *quantity_changes;
} Event;

/* False for an event that only records, and so leaves a run as it is. */
static inline bool event_acts(const Event *event)
{
    return event->set_count > 0 || event->stop;
}

#endif
