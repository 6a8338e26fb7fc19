/* Fires a system's events along a Taylor pass, by the rules of docs/events.md. A step stops short
 * of a trigger's root as it does of a switch's, so no crossing lies within one. */
#ifndef REFERENCE_EVENTS_H
#define REFERENCE_EVENTS_H

#include "reference/pass.h"
#include "reference/trigger.h"

typedef struct {
    Expr item; /* of its trigger; EXPR_NONE if it ticks */
    Tape sets;
    TriggerReading reading;
    bool armed, due;
    bool has_acted;      /* since its trigger was last read */
    bool stalls;         /* its sets stopped its trigger on 0, and it is pressed on through */
    unsigned long ticks; /* so far */
    Wide fired_at[3];    /* the last instants at which it fired, the latest first; else NaN */
} EventWatch;

typedef struct {
    const Inputs *inputs;
    Pass *pass;
    SidedJet *expansion;
    mpfr_ptr parameters;
    EventWatch *watches;
    size_t count;
    Tape armed;
    mpfr_ptr after, every, next; /* by event; `next` is its next tick */
    mpfr_ptr scratch;            /* for a state, an event's new values, and whether each is armed */
    mpfr_t gap;
    double *log_scales; /* by item */
    bool started;
} EventWatcher;

/* Borrows its arguments, and sets the held ones among the `parameters`. Times are kept to
 * `time_precision`. */
void watcher_init(EventWatcher *watcher, const Inputs *inputs, Pass *pass, SidedJet *expansion,
                  mpfr_ptr parameters, mpfr_prec_t time_precision);
void watcher_free(EventWatcher *watcher);

/* Fires all that is due at t, and expands the jet about the state that this leaves. At the end of
 * the run, `is_last` counts what is a rounding away. Gives PASS_PILES_UP or PASS_CYCLES if the
 * motion cannot go on, and otherwise PASS_OK. */
PassEnd watcher_expand(EventWatcher *watcher, mpfr_srcptr t, bool is_last,
                       ExpansionOutcome *outcome);

/* The part of `log_step` in which no trigger changes its sign. */
double watcher_step_short_of_triggers(const EventWatcher *watcher, double log_step);
/* The next tick, or `end` if that is sooner. Borrowed. */
mpfr_srcptr watcher_next_halt(const EventWatcher *watcher, mpfr_srcptr end);

#endif
