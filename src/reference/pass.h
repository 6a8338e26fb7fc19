/* One integration of the whole problem, by one method at one accuracy. A reference is the stretch
 * on which two passes agree. */
#ifndef REFERENCE_PASS_H
#define REFERENCE_PASS_H

#include "reference/solution.h"

typedef enum {
    PASS_OK,
    PASS_STOPPED, /* there was nothing further to compare it with */
    PASS_TOO_MANY_STEPS,
    PASS_OUT_OF_TIME, /* or interrupted */
    PASS_SINGULAR,
    PASS_CHATTERS,
    PASS_UNDECIDED, /* what PASS_CYCLES means where the motion slides */
    PASS_PILES_UP,  /* an event fires without end in a finite time */
    PASS_CYCLES,    /* level-triggered events go on undoing each other */
    PASS_OVERFLOWS,
    PASS_UNDERFLOWS, /* a state that had sunk below the tolerance is being amplified */
} PassEnd;

/* Every pass records its state, with all its digits, at the same marks in time. */
enum { MARKS_PER_OCTAVE = 24, MARK_COUNT = 20 * MARKS_PER_OCTAVE };
double mark_time(const Inputs *inputs, size_t mark);

/* A state is held to a share of its scale: its largest size so far, or its floor if that is more.
 * A floor may exceed the state's size by this many bits before it counts as too loose. */
enum { FLOOR_SLACK_BITS = 10 };

typedef struct Pass Pass;

typedef struct {
    const double *floors; /* by state; NULL gives every state the scale of the largest */
    const Pass *checked;  /* the pass that this one is to be compared with; may be NULL */
    double budget;        /* of work, in the integrator's own unit */
    double on_trust;      /* the share of it that may be spent before the pace is judged */
    double deadline;      /* by clock_seconds */
} PassPlan;

struct Pass {
    PassEnd end;
    int bits;         /* to which each step is good */
    double tolerance; /* the share of a state's scale to which the dense output is good */
    double t_reached, started, seconds, work;
    double *floors; /* the plan's */
    double *noise;  /* by state: what rounding does to it in a step, if that matters */
    Wide *final;
    Wide *marks; /* mark_count rows of the state; one that was left out starts with NaN */
    size_t mark_count;
    DenseOutput dense;
    TrueFirings firings;
    bool stopped;       /* by an event, which is as good as the end of the run */
    size_t culprit;     /* the event that piles up or cycles */
    double time_beyond; /* from t_reached to where it piles up */
};

Pass pass_new(const Inputs *inputs, const PassPlan *plan, size_t dense_terms);
void pass_free(Pass *pass);

/* The scale that all states share at the start: the largest of them, or 1 if all are 0. */
double starting_scale(const Inputs *inputs);

/* The row to fill for the next mark, whose time goes in *t, if that is no later than `until`. */
Wide *pass_next_mark(Pass *pass, const Inputs *inputs, double until, double *t);

/* PASS_OK to go on from t_reached. A pass that cannot finish at its present pace gives up early,
 * but not before it has a stretch to show. Updates `seconds`. */
PassEnd pass_outlook(Pass *pass, const Inputs *inputs, const PassPlan *plan);

/* Whether the end is the motion's own, rather than a limit of ours. */
bool pass_met_an_end(const Pass *pass);
/* How far its dense output is of use: t_reached, or well short of a singularity. */
double pass_usable(const Pass *pass);

#endif
