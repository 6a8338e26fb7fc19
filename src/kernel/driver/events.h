/* Fires the events that set or stop, by the rules in docs/events.md. It looks only at the point
 * where a step has ended. With events located, steps end on crossings and ticks; with events
 * ignored they end where they will, and the same code is a game loop. */
#ifndef KERNEL_DRIVER_EVENTS_H
#define KERNEL_DRIVER_EVENTS_H

#include "driver/watched.h"

typedef struct {
    scalar after, every;
    uint64_t ticks; /* so far */
    scalar next_tick, last_firing;
    bool due, fired; /* in this round */
    bool turned;     /* its last firing turned its trigger back */
    int stalls;      /* firings in a row that have got nowhere */
} EventState;

/* The events that are due together make a round. They act in order; then the triggers are read
 * again, which may start another round at the same instant. */
struct Agenda {
    EventState each[EVENTS];
    EventPoint before; /* the round */
    bool in_round, stopped;
    uint64_t firings;
    scalar last_instant; /* at which any fired, or the start */
    scalar brief;        /* two firings of one event that are closer than this have got nowhere */
};

/* Bodies that touch may trade many blows at one instant. A game loop sinks at each stall. */
enum { STALL_LIMIT = (LOCATE_EVENTS ? 32 : 4) * EVENTS };

INLINE scalar direction_of(int e)
{
    return (scalar)(EVENT_RISES(e) - EVENT_FALLS(e));
}

INLINE scalar sign_of(real x)
{
    return (scalar)((x > 0) - (x < 0));
}

/* Times that are no further than this from t are the same instant. */
INLINE scalar slack_at(scalar t)
{
    return INSTANT_ROUNDINGS * (scalar)EPSILON * scalar_abs(t);
}

/* A trigger that is no further than this from 0 is on its root. */
static real root_width(const EventPoint *point, int e)
{
    return INSTANT_ROUNDINGS * noise_at(point, e) +
           2 * slack_at(point->t) * scalar_abs(rate_at(point, e));
}

/* Counts a trigger as on `side`, although it may have yet to get there. */
static void leave_root(Watch *watch, const EventPoint *point, int e, scalar side)
{
    watch->sides[e] = side;
    watch->roots[e] = side * point->g[e] < 0 ? point->g[e] : 0;
    watch->clear[e] = false;
}

/* For a trigger that has no past: at the start, or after a jump. On its root it has not crossed,
 * unless it is a barrier, which must not be passed. */
static void take_side(Watch *watch, const EventPoint *point, int e)
{
    bool barrier = EVENT_SETS(e) && direction_of(e) != 0;
    if (scalar_abs(point->g[e]) > root_width(point, e))
        leave_root(watch, point, e, sign_of(point->g[e]));
    else
        leave_root(watch, point, e, barrier ? -direction_of(e) : sign_of(rate_at(point, e)));
}

/* The point has been read. */
static void start_agenda(Agenda *agenda, const RunState *run, Watch *watch, const EventPoint *point,
                         scalar end)
{
    real times[2 * EVENTS];
    model_event_times(run->constants, NULL, 0, NULL, NULL, times);
    *agenda = (Agenda){.brief = CLEAR_ROUNDINGS * (scalar)EPSILON * end, .last_instant = point->t};
    for (int e = 0; e < EVENTS; e++) {
        if (run->job->aside && !SLIDING_EVENT(e))
            times[2 * e] = (scalar)INFINITY;
        agenda->each[e] = (EventState){
            .after = times[2 * e],
            .every = times[2 * e + 1],
            .next_tick = EVENT_TICKS(e) ? times[2 * e] : (scalar)INFINITY,
            .last_firing = -(scalar)INFINITY,
        };
        if (!EVENT_TICKS(e))
            take_side(watch, point, e);
    }
}

/* Where a step that would end at `end` must end, to meet the next tick. */
INLINE scalar end_or_tick(const Agenda *agenda, scalar end)
{
    scalar first = end;
    for (int e = 0; e < EVENTS; e++)
        first =
            EVENT_TICKS(e) && agenda->each[e].next_tick < first ? agenda->each[e].next_tick : first;
    return first < end - slack_at(end) ? first : end;
}

/* Whether leaving its present side at the time t would fire the event. */
INLINE bool would_fire(const Agenda *agenda, const Watch *watch, int e, scalar t)
{
    return watch->sides[e] != direction_of(e) && t + slack_at(t) >= agenda->each[e].after;
}

/* `width` is how near its root a trigger that heads for it has as good as crossed. */
static bool crossing_is_due(const Agenda *agenda, Watch *watch, const EventPoint *point, int e,
                            real width)
{
    if (watch->sides[e] == 0) {
        take_side(watch, point, e);
        return false;
    }
    real depth = depth_at(watch, point, e), inward = watch->sides[e] * rate_at(point, e);
    if (!watch->clear[e] && inward >= 0) { /* it is still on its way back, or at rest */
        leave_root(watch, point, e, watch->sides[e]);
        return false;
    }
    if (!(depth < 0 || (inward < 0 && depth <= width)))
        return false;
    if (would_fire(agenda, watch, e, point->t))
        return true;
    leave_root(watch, point, e, -watch->sides[e]);
    return false;
}

/* Marks the events that are due here, and gives whether there are any. */
static bool start_round(Agenda *agenda, Watch *watch, const EventPoint *point)
{
    scalar slack = slack_at(point->t);
    bool any = false;
    note_clearance(watch, point);
    for (int e = 0; e < EVENTS; e++)
        any |= agenda->each[e].due =
            EVENT_TICKS(e)
                ? agenda->each[e].next_tick <= point->t + slack
                : crossing_is_due(agenda, watch, point, e, slack * scalar_abs(rate_at(point, e)));
    /* One surface, typed in two ways, is reached a rounding apart. */
    for (int e = 0; any && e < EVENTS; e++)
        if (!EVENT_TICKS(e) && !agenda->each[e].due)
            agenda->each[e].due = crossing_is_due(agenda, watch, point, e, root_width(point, e));
    for (int e = 0; !any && e < EVENTS; e++)
        if (EVENT_LEVEL(e) && watch->sides[e] == direction_of(e) &&
            agenda->each[e].after < (scalar)INFINITY &&
            watch->sides[e] * point->g[e] > root_width(point, e)) {
            watch->sides[e] = -direction_of(e);
            any = agenda->each[e].due = true;
        }
    if (any)
        agenda->before = *point;
    return any;
}

/* The side of a trigger that has just fired, and still has the side that it came from. */
static void side_after_firing(EventState *event, Watch *watch, const EventPoint *before,
                              const EventPoint *point, int e)
{
    scalar came_from = watch->sides[e];
    real width = root_width(before, e);
    bool jumped = scalar_abs(point->g[e]) > scalar_abs(before->g[e]) + width;
    event->turned = !jumped && sign_of(rate_at(point, e)) * sign_of(rate_at(before, e)) <= 0;
    if (jumped)
        leave_root(watch, point, e, sign_of(point->g[e]));
    else if (event->turned || came_from * point->g[e] > width)
        leave_root(watch, point, e, came_from);
    else
        leave_root(watch, point, e, -came_from);
}

static void finish_round(Agenda *agenda, const RunState *run, Watch *watch, EventPoint *point)
{
    const EventPoint *before = &agenda->before;
    choose_sides(run, watch, point, true);
    for (int e = 0; e < EVENTS; e++) {
        EventState *event = &agenda->each[e];
        if (!EVENT_TICKS(e) && event->fired)
            side_after_firing(event, watch, before, point, e);
        else if (!EVENT_TICKS(e) && !(scalar_abs(point->g[e] - before->g[e]) <=
                                      INSTANT_ROUNDINGS * noise_at(before, e)))
            take_side(watch, point, e);
        event->fired = false;
    }
}

/* The next event to fire at this point, which the caller must then fire; -1 if there is none. */
static int next_event(Agenda *agenda, const RunState *run, Watch *watch, EventPoint *point)
{
    for (;;) {
        for (int e = 0; agenda->in_round && e < EVENTS; e++)
            if (agenda->each[e].due)
                return e;
        if (agenda->in_round)
            finish_round(agenda, run, watch, point);
        agenda->in_round = !agenda->stopped && start_round(agenda, watch, point);
        if (!agenda->in_round)
            return -1;
    }
}

/* False if a value is not finite. The states keep their meaning, so a velocity stays as it is when
 * a mass changes. */
static bool make_sets(Setup *setup, EventPoint *point, int e)
{
    real y[DIM], z[DIM];
    state_of(setup, point->t, point->y, y);
    if (!model_act(e, setup->constants, point->t, y, setup->parameters))
        return false;
    if (HELD + SLIDING_MODES > 0)
        derive_constants(setup);
    stepped_of(setup, point->t, y, z);
    for (int i = 0; i < DIM; i++)
        if (z[i] != point->y[i]) {
            point->y[i] = z[i];
            point->lost[i] = 0;
        }
    return is_finite(z);
}

/* Gives END_DONE if the run may go on. */
static Ending fire(Agenda *agenda, RunState *run, Setup *setup, Watch *watch, EventPoint *point,
                   int e)
{
    EventState *event = &agenda->each[e];
    bool stalled =
        point->t - event->last_firing <= (SLIDING_EVENT(e) ? watch->brief : agenda->brief) ||
        (event->turned && !watch->clear[e]);
    event->stalls = stalled && !EVENT_TICKS(e) ? event->stalls + 1 : 0;
    event->last_firing = point->t;
    event->due = false;
    event->fired = true;
    if (EVENT_TICKS(e))
        event->next_tick = event->after + (scalar)(int64_t)++event->ticks * event->every;
    if (!agenda->stopped)
        run->job->ending_event = EVENT_INDEX(e);
    agenda->stopped |= EVENT_STOPS(e);
    /* The model's own events, which settle an impact or a sticking, count once at each instant. */
    watch->crossings += LOCATE_EVENTS && (!EVENT_LEVEL(e) || point->t != agenda->last_instant);
    agenda->last_instant = point->t;
    run->fresh = true;
    Ending ending = event->stalls > STALL_LIMIT                    ? END_PILED_UP
                    : EVENT_SETS(e) && !make_sets(setup, point, e) ? END_SET_NOT_FINITE
                                                                   : END_DONE;
    if (SLIDING_EVENT(e) && (ending != END_DONE || EVENT_STOPS(e)))
        return EVENT_STOPS(e)           ? END_UNDECIDED
               : ending == END_PILED_UP ? END_CHATTERING
                                        : END_NOT_FINITE;
    if (ending != END_DONE)
        run->job->ending_event = EVENT_INDEX(e);
    return ending;
}

#endif
