/* Reads an event's trigger from its series: which side of 0 the motion goes on to, and how far a
 * step may go before that can change. Every name that starts with log_ is a base-2 logarithm. */
#ifndef REFERENCE_TRIGGER_H
#define REFERENCE_TRIGGER_H

#include "reference/expansion.h"

/* Of a pass's bits, the share that its errors are taken to leave good when they have added up.
 * Within the rest, two times are one instant, and a trigger touches 0 without crossing it. */
static const double sure_share = 0.75;

typedef struct {
    Switch root;       /* its leading term is past the order if it stays on 0, or has no series */
    int side;          /* the sign that it takes from here on; 0 if it rests on 0 */
    bool is_near_root; /* to within the errors that have added up */
    /* How long it stays on the other side first, if that excursion is too slight to follow. */
    double log_lost_time;
} TriggerReading;

/* Fills log_scales[list->count] with the size that each item's error is a share of: its own, or
 * that of what cancels in it. */
void trigger_scales(double *log_scales, const SidedJet *expansion);

/* Updates `reading` for a jet that has just been expanded, and lowers the expansion's log_step to
 * what the trigger's series allows. `at_instant` takes one that is near its root to be on it. */
void trigger_read(TriggerReading *reading, SidedJet *expansion, Expr item, double log_scale,
                  bool at_instant);

#endif
