/* The true solution of one problem, with its own error bar. Its times are elapsed ones, but for
 * those in its note. */
#ifndef REFERENCE_REFERENCE_H
#define REFERENCE_REFERENCE_H

#include "base/wide.h"
#include "model/values.h"
#include "reference/firings.h"

typedef struct Reference Reference;

/* A state that stays smaller than this counts as 0, as the far end of a chain does before a wave
 * arrives: its errors would be lost to a double's underflow. */
#define REFERENCE_LEAST_SIZE 1e-250

typedef struct {
    Overrides overrides;
    /* A formula, so that it is exact at any precision. The system says which way time runs. */
    const char *duration;
    double epsilon;    /* of the finest precision that will be compared: aim far below it */
    double time_limit; /* wall-clock seconds */
} ReferenceRequest;

/* Solves the system, or takes the solution from the cache. Having no solution is a result, not a
 * failure: see reference_known. Borrows `system`; threads may solve one system together.
 * The caller frees *out. */
Status reference_new(Reference **out, System *system, const ReferenceRequest *request, Error *err);
void reference_free(Reference *reference); /* Accepts NULL. */

/* Why a reference ends where it does. */
typedef enum {
    REFERENCE_WHOLE,
    REFERENCE_SINGULAR,  /* the motion blows up, or leaves the domain of its equations */
    REFERENCE_CHATTERS,  /* each side of a switch drives the motion to the other */
    REFERENCE_SENSITIVE, /* the digits ran out */
    REFERENCE_BUDGET,    /* the steps ran out */
    REFERENCE_OUT_OF_TIME,
    REFERENCE_PILES_UP,  /* events fire without end by some time */
    REFERENCE_DEPENDENT, /* the constraints become so */
} ReferenceEnd;

/* All of these are thread-safe. */

/* Whether it reaches the end of the run, or an event that stops it. */
bool reference_known(const Reference *reference);
bool reference_stops(const Reference *reference);
/* The time up to which it is good: the duration or the stop if it is known, and 0 if there is
 * nothing. */
double reference_reach(const Reference *reference);
ReferenceEnd reference_end(const Reference *reference);
/* The time of the singularity, the chatter or the pile-up, which may be a little past the reach;
 * else NaN. */
double reference_end_time(const Reference *reference);
/* The time at which the motion first sticks to a switch, and slides along it; else NaN. */
double reference_sticks_at(const Reference *reference);
/* "elliptic", "taylor" or "gsl"; "none" if the reach is 0. */
const char *reference_kind(const Reference *reference);
/* How it was found, or why it ends early, as a phrase for the reader. */
const char *reference_note(const Reference *reference);
/* The rate, per unit of time, at which nearby motions were measured to part exponentially, against
 * the motion's own size; NaN if they were not. Only a number here is evidence of chaos. */
double reference_parting_rate(const Reference *reference);

/* Every firing, as far as its own `reach`. That is the reference's if any event sets or stops. */
const TrueFirings *reference_firings(const Reference *reference);
/* Fills parameters[parameter_count] as they are once the first `fired` firings have acted. */
void reference_parameters(const Reference *reference, size_t fired, double *parameters);
/* The same at a time, after any firings there. */
void reference_parameters_at(const Reference *reference, double t, double *parameters);

/* These need reference_known. */

/* The state at the end, and its uncertainty in the max norm. Smaller errors are noise. */
const Wide *reference_final(const Reference *reference);
double reference_error(const Reference *reference);

/* These need a reach above 0, and speak of the times from 0 to the reach. */

/* At the time of a jump, this is the state after it. */
void reference_at(const Reference *reference, double t, double *state);
/* For each state, a bound on the error of reference_at, apart from the rounding of doubles. */
const double *reference_uncertainties(const Reference *reference);
/* Each state's largest minus its smallest value. */
const double *reference_ranges(const Reference *reference);
/* The next time after t that the motion calls for a look at, or else the reach. The motion is one
 * polynomial from each such time to the next, so they include its switches and crowd at a pulse. */
double reference_next_time(const Reference *reference, double t);

#endif
