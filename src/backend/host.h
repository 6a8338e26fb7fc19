/* The program's side of a running kernel: its steps, its clock and its ending. Private to this
 * folder. */
#ifndef BACKEND_HOST_H
#define BACKEND_HOST_H

#include "backend/firings.h"
#include "backend/poles.h"
#include "backend/source/source.h"
#include "backend/statics.h"
#include "backend/stepper.h"
#include "kernel/abi.h"
#include "kernel/table_rows.h"

struct Stepper {
    const System *system;
    Scheme scheme;
    KernelSource source;
    Poles poles;
    Recordings recordings;
    Stepper *stand_in; /* takes the side steps for recordings, if the method cannot; or NULL */
    PendulabRows *tables;
    double *substep_table; /* as in Job */
    int substep_count;
    void *library;
    const Kernel *kernel;
    bool draft;       /* see stepper_load_draft */
    Statics *statics; /* of a user's stepper; else NULL */
    /* For runs that slide: a copy that owns only its library, kernel and statics. May be NULL. */
    Stepper *sliding;
};

/* Whether a run that ended in this way is one for `sliding`. From a
 * start on several switches, a method may crawl or fail before it has taken their sides. */
static inline bool run_slides(const Stepper *stepper, Ending ending, Counts counts)
{
    bool fails_at_once = ending != END_DONE && !ending_is_event(ending) && counts.steps == 0;
    return stepper->sliding &&
           (ending == END_CHATTERING || ending == END_CRAWLING || fails_at_once);
}

/* A job's link to the world outside its kernel. */
typedef struct {
    Job job;
    const System *system;
    const Scheme *scheme;
    const Observer *observer;
    double time_limit;
    double last_poll, deadline; /* by clock_seconds */

    const Poles *poles;
    const Wide *parameters;  /* of each member of the batch in turn */
    Pole pole;               /* from the latest look */
    double deciding_seconds; /* spent on has_pole and between repeats: no part of a method's cost */

    const Statics *statics;
    bool forgot; /* a user's stepper had a history to lose */
} Host;

/* Sets the job's times, steps, limits and tables. `host` must stay where it is. */
void host_prepare(Host *host, const Problem *problem, const Stepper *stepper);
/* Has the job's guards watched, if any of `count` members could meet a pole. Borrows `parameters`.
 */
void host_watch_poles(Host *host, const Poles *poles, const Wide *parameters, size_t count);
/* The time limit counts from `now`. */
void host_start_clock(Host *host, double now);
/* Sets the outcome's status and note. Only the endings of a library or an event need the host. */
void outcome_explain(Outcome *outcome, Ending ending, const Host *host);
/* Ends its note with the time that it reached, as the user's own t. */
void outcome_add_time(Outcome *outcome, const System *system, const Wide *parameters);

/* Puts the values of the held parameters, as a row has them, in their places. */
void put_held(const System *system, const double *held, Wide *parameters);

/* stepper_run in this process. Gives whether every repeat ended in the same state. A user's stepper
 * starts each with its static variables as they were loaded. */
bool run_here(const Stepper *stepper, const Problem *problem, const Observer *observer, Wide *final,
              Outcome *outcome);

#endif
