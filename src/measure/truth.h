/* All that the runs of one case are held against: the true motion as far as it is known, and what
 * it does to each quantity. */
#ifndef MEASURE_TRUTH_H
#define MEASURE_TRUTH_H

#include "base/timeline.h"
#include "expr/tape.h"
#include "measure/contacts.h"
#include "measure/jumps.h"
#include "measure/stiffness.h"

typedef struct {
    bool conserved; /* so that its true value is the first one, at every time */
    /* These are NaN without a true motion. */
    double change;      /* the largest |Q - Q(0)| */
    double uncertainty; /* of its true values as doubles */
    double scale;       /* see quantity_scales */
    double blur;        /* of a one-sided constraint: see ContactSizes; else 0 */
} TrueQuantity;

/* Does not change once it is made, so threads may share it. */
typedef struct {
    const System *system;
    double duration; /* elapsed, like every time in this folder */
    Timeline timeline;
    double *values;             /* the parameters, then the initial state */
    const Reference *reference; /* NULL if none was sought */
    Motion motion;              /* its reach is 0 if there is no true motion */
    Jumps jumps;
    double period; /* see motion_period */
    TimeScales scales;
    SharedImpact shared_impact;
    Tape tape; /* of every quantity */
    TrueQuantity *quantities;
} Truth;

/* Borrows the system, and the reference, which may be NULL. Thread-safe. The caller frees the
 * result. */
Truth *truth_new(const System *system, const Wide *values, double duration,
                 const Reference *reference);
void truth_free(Truth *truth); /* Accepts NULL. */

/* Whether the true motion is known at this time. */
static inline bool truth_reaches(const Truth *truth, double t)
{
    /* A run's last time is the duration rounded to its own precision. */
    return truth->motion.reach > 0 &&
           (t <= truth->motion.reach || truth->motion.reach == truth->duration);
}

/* Whether an event ends a run or the true motion early, given the time at which the run ended well.
 * The two are then compared where each ends. Needs reference_known. */
bool truth_or_run_stops(const Truth *truth, double t_reached, double epsilon);

/* The user's own t, for a note. */
static inline NumberText truth_time(const Truth *truth, double elapsed)
{
    return timeline_text(truth->timeline, elapsed, 6);
}

/* For a time that it reaches, fills state[dim] and, unless that is NULL,
 * quantities[quantity_count]. */
void truth_at(const Truth *truth, double t, double *state, double *quantities);

/* A run's errors at t, from its value less the true one: see jumps_error. */
static inline double truth_state_error(const Truth *truth, double t, size_t state, double gap)
{
    return truth->jumps.count
               ? jumps_error(&truth->jumps, t, state, gap, truth->motion.states[state].scale)
               : gap;
}

double truth_quantity_error(const Truth *truth, double t, size_t quantity, double gap);
/* The largest error of a state at the end of a run, or where it stopped. Needs reference_known. */
double truth_final_error(const Truth *truth, const Wide *final);

#endif
