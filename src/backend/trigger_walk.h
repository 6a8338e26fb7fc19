/* Follows one trigger along a run that it cannot change, and finds where it crosses 0. The rules
 * are those of kernel/driver/events.h. Private to this folder. */
#ifndef BACKEND_TRIGGER_WALK_H
#define BACKEND_TRIGGER_WALK_H

#include "kernel/crossing.h"
#include "model/events.h"

typedef struct {
    double t, g, rate;
    double noise; /* the rounding error of g */
} TriggerSample;

/* Gives the trigger at a time inside the present step. */
typedef TriggerSample (*TriggerSampler)(void *context, double t);

typedef struct {
    EventDirection direction;
    double after, epsilon;
    TriggerSampler sample;
    void *context;

    TriggerSample at, end; /* how far it has been followed, and where the step ends */
    double side, root;     /* as in a kernel's Watch */
    bool clear, started;
    bool fired_here;
    double stride;        /* the longest interval that may be taken on trust */
    int looks, crossings; /* since the last crossing, and in this step */
    bool crowded;         /* some step had too many crossings, so it is followed no further */
} TriggerWalk;

TriggerWalk trigger_walk_new(EventDirection direction, double after, double epsilon,
                             TriggerSampler sample, void *context);
/* Starts a step, or at the first call, the run. */
void trigger_walk_extend(TriggerWalk *walk, TriggerSample end);
/* Passes over steps of length `step` that are known to hide no crossing. */
void trigger_walk_skip(TriggerWalk *walk, TriggerSample end, double step);
/* The time of the next firing in this step; infinite if there is none. */
double trigger_walk_next(TriggerWalk *walk);

/* An event is about to act where the step ended. Gives whether the trigger fires there too,
 * although it is a rounding short of its root. */
bool trigger_walk_meets_event(TriggerWalk *walk);
/* That event has acted. */
void trigger_walk_jump(TriggerWalk *walk, TriggerSample after);

#endif
