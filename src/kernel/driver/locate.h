/* Locates the crossings of watched functions. A step that ends on the other side of one is taken
 * again, shorter, until it ends on the crossing; there the stepper starts afresh. */
#ifndef KERNEL_DRIVER_LOCATE_H
#define KERNEL_DRIVER_LOCATE_H

#include "driver/watched.h"
#if EVENTS
#include "driver/events.h"
#endif

enum { CHATTER_STREAK = 40 * SWITCHES, SEARCH_LIMIT = 4 * PRECISION_BITS, MOST_STRIDES = 16 };

/* The least distance of any function into its own side: negative once one has crossed. */
static real margin(const Watch *watch, const EventPoint *point, int *which)
{
    real least = (scalar)LARGEST;
    for (int i = 0; i < WATCHED; i++)
        if (watch->sides[i] != 0 && !watch->passive[i] && depth_at(watch, point, i) < least) {
            least = depth_at(watch, point, i);
            *which = i;
        }
    return least;
}

static bool can_go_on(const RunState *run, const EventPoint *point)
{
    return run->ending == END_DONE && !run->unsolved && is_finite(point->y);
}

/* try_step, and a reading where it ends. */
static void step_point(RunState *run, EventPoint *point, scalar end, scalar *h)
{
#if SWITCHES
    const EventPoint from = *point;
    const scalar wanted = *h, *held = run->sides;
#endif
    try_step(run, point, end, h);
#if SWITCHES
    if (!can_go_on(run, point)) {
        /* A side such as max(x, 0)^1.5 does not exist past its switch, so let the branches go. */
        static const scalar free_sides[WATCHED + STAIRCASES];
        *point = from;
        *h = wanted;
        run->ending = END_DONE;
        run->unsolved = false;
        run->sides = free_sides;
        run->fresh = true;
        try_step(run, point, end, h);
        run->sides = held;
        run->fresh = true;
    }
#endif
    read_watched(run, point);
}

/* Where the method gets to from `from` at the time `end`. */
static EventPoint retake(RunState *run, const EventPoint *from, scalar end)
{
    EventPoint point = *from;
    scalar h = end - from->t;
    run->fresh = true;
    run->rejected++;
    do
        step_point(run, &point, end, &h);
    while (point.t != end && can_go_on(run, &point));
    return point;
}

/* Function i between two points, as a depth into its side if it has one. */
static Arc arc_between(const Watch *watch, const EventPoint *from, const EventPoint *to, int i)
{
    scalar side = watch->sides[i] != 0 ? watch->sides[i] : 1, h = side * (to->t - from->t);
    return (Arc){(double)(side * (from->g[i] - watch->roots[i])),
                 (double)(side * (to->g[i] - watch->roots[i])), (double)(h * rate_at(from, i)),
                 (double)(h * rate_at(to, i)), (double)(CLEAR_ROUNDINGS * noise_at(from, i))};
}

/* An adaptive step is sized for the state, and can be too long to follow a function such as
 * sin(100 t). */
static bool follows_watched(const Watch *watch, const EventPoint *from, const EventPoint *to)
{
    for (int i = 0; i < WATCHED; i++)
        if ((i >= FIRST_SWITCH || watch->sides[i] != 0) &&
            !arc_is_resolved(arc_between(watch, from, to, i)))
            return false;
    return true;
}

typedef struct {
    RunState *run;
    Watch *watch;
    const EventPoint *from; /* the step's start */
    int looks;
} Lookout;

/* A fixed step may span a whole period of a trigger, and then looks like a small part of one. So an
 * interval is trusted only up to twice the length of one that was resolved. `look` is from
 * arc_look_inside, and so is the result. */
static double keep_to_stride(Watch *watch, scalar length, double look, bool whole_step)
{
    if (whole_step)
        watch->stride = scalar_max(watch->stride, length / MOST_STRIDES);
    if (look == 1 && length > watch->stride)
        return 0.5;
    if (look == 1)
        watch->stride = scalar_max(watch->stride, 2 * length);
    else if (look == 0.5 && length < watch->stride)
        watch->stride = length;
    return look;
}

/* A function can cross and come back between two points of a step. Gives whether it finds a point
 * between them that is past a crossing, and sets `found` to the earliest. */
static bool look_between(Lookout *lookout, const EventPoint *a, const EventPoint *b, int depth,
                         EventPoint *found)
{
    Watch *watch = lookout->watch;
    double first = 1;
    for (int i = 0; i < WATCHED; i++) {
        double x = watch->sides[i] != 0 ? arc_look_inside(arc_between(watch, a, b, i)) : 1;
        first = x < first ? x : first;
    }
    scalar length = b->t - a->t;
    if (!ADAPTIVE && CROSSING_EVENTS > 0)
        first = keep_to_stride(watch, length, first, depth == 0);
    scalar t = a->t + (scalar)first * length;
    if (first == 1 || t == a->t || t == b->t || depth == LOOK_DEPTH ||
        lookout->looks++ >= LOOK_LIMIT)
        return false;

    EventPoint inside = retake(lookout->run, lookout->from, t);
    lookout->run->fresh = true;
    bool crossed = !can_go_on(lookout->run, &inside);
    if (!crossed && look_between(lookout, a, &inside, depth + 1, found))
        return true;
    for (int i = 0; i < WATCHED; i++)
        crossed |= depth_at(watch, &inside, i) < 0;
    if (crossed) {
        *found = inside;
        return true;
    }
    note_clearance(watch, &inside);
    return look_between(lookout, &inside, b, depth + 1, found);
}

/* Narrows [from, past] onto the first crossing by the Illinois method, and gives its far end. */
static EventPoint find_crossing(RunState *run, Watch *watch, const EventPoint *from,
                                EventPoint past)
{
    EventPoint near = *from;
    scalar near_weight = 1, past_weight = 1;
    int which = 0, last_moved = 0, on_root = 0;
    margin(watch, &past, &which);
    scalar least = 2 * (scalar)EPSILON * scalar_max(scalar_abs(past.t), scalar_abs(from->t));
    for (int n = 0; n < SEARCH_LIMIT && scalar_abs(past.t - near.t) > 2 * least; n++) {
        scalar a = scalar_abs(depth_at(watch, &near, which)) * near_weight,
               b = scalar_abs(depth_at(watch, &past, which)) * past_weight;
        /* Just after a crossing, `from` is itself a root, and not the one that is wanted. */
        bool leaving = near.t == from->t &&
                       watch->sides[which] * (past.t - near.t) * rate_at(&near, which) >= 0;
        scalar x = leaving || n % 8 == 7 ? (scalar)0.5 : a / (a + b);
        scalar edge = least / scalar_abs(past.t - near.t);
        /* A slow switch may round to 0 for much longer than `least`. */
        on_root = a == 0 && last_moved < 0 ? on_root + 1 : 0;
        for (int k = 2; k < on_root && 8 * edge < 1; k++)
            edge *= 4;
        x = x > 1 - edge ? 1 - edge : scalar_max(x, edge);

        EventPoint trial = retake(run, from, near.t + x * (past.t - near.t));
        if (!can_go_on(run, &trial))
            return trial;
        int crossed = which;
        if (margin(watch, &trial, &crossed) < 0) {
            past = trial;
            which = crossed;
            near_weight = last_moved > 0 ? near_weight / 2 : 1;
            past_weight = 1;
            last_moved = 1;
        } else {
            near = trial;
            note_clearance(watch, &near);
            past_weight = last_moved < 0 ? past_weight / 2 : 1;
            near_weight = 1;
            last_moved = -1;
        }
    }
    return past;
}

/* A branch that starts at exactly 0 takes the side that the step leaves it on. Gives whether any
 * switch that was free can now be held. */
static bool settle_sides(Watch *watch, const EventPoint *to)
{
    bool changed = false;
    for (int i = FIRST_SWITCH; i < WATCHED; i++)
        if (watch->sides[i] == 0 && scalar_abs(to->g[i]) > 0) {
            if (i < FIRST_EDGE)
                watch->sides[i] = to->g[i] > 0 ? 1 : -1;
            changed = true;
        }
    return changed;
}

/* Ends a run whose crossings keep coming without time passing. Going on up or down a staircase is
 * not chatter, and a table's rows may be close enough to pass for it in a coarse precision. */
static void count_crossing(RunState *run, Watch *watch, int which, scalar elapsed)
{
    scalar brief = watch->brief;
    if (which >= FIRST_EDGE && which == watch->last_crossed && EPSILON > DBL_EPSILON)
        brief *= (scalar)sqrt(DBL_EPSILON / EPSILON);
    watch->crossings++;
    watch->last_crossed = which;
    watch->brief_streak = scalar_abs(elapsed) < brief ? watch->brief_streak + 1 : 0;
    if (watch->brief_streak > CHATTER_STREAK && run->ending == END_DONE)
        run->ending = END_CHATTERING;
}

/* Whether the point lies on a switch that is not held, and both its sides push onto it. */
static bool rests_stuck(const RunState *run, Watch *watch, const EventPoint *point)
{
    for (int i = FIRST_SWITCH; i < FIRST_EDGE; i++) {
        if (watch->sides[i] != 0)
            continue;
        bool pushed = true;
        for (int side = -1; pushed && side <= 1; side += 2) {
            EventPoint tried = *point;
            watch->sides[i] = (scalar)side;
            read_watched(run, &tried);
            pushed = watch->sides[i] * rate_at(&tried, i) < 0;
        }
        watch->sides[i] = 0;
        if (pushed)
            return true;
    }
    return false;
}

/* Steps `point` as step_point does, but stops just past the first crossing. */
static void step_to_crossing(RunState *run, Watch *watch, const Agenda *agenda, EventPoint *point,
                             scalar end, scalar *h)
{
    const bool can_cross = SWITCHES > 0 || CROSSING_EVENTS > 0;
    const scalar shortest __attribute__((unused)) =
        CLEAR_ROUNDINGS * (scalar)EPSILON * scalar_abs(point->t);
    if (CAN_SLIDE && rests_stuck(run, watch, point)) {
        run->ending = END_CHATTERING;
        return;
    }
    EventPoint from = *point;
    if (ADAPTIVE && can_cross && *h == 0)
        *h = (end - from.t) / 65536;
    step_point(run, point, end, h);
    if (can_go_on(run, point) && settle_sides(watch, point)) {
        choose_sides(run, watch, &from, false);
        *point = retake(run, &from, point->t);
    }
    for (int n = 0; ADAPTIVE && n < 8 && can_go_on(run, point) &&
                    !follows_watched(watch, &from, point) && point->t - from.t > shortest;
         n++) {
        *h = (point->t - from.t) / 2;
        *point = retake(run, &from, from.t + *h);
    }
    if (!can_cross || !can_go_on(run, point))
        return;

    /* Growing no faster than this, a step cannot leap a whole period of a function unnoticed. */
    if (ADAPTIVE && *h > 2 * (point->t - from.t))
        *h = scalar_max(2 * (point->t - from.t), shortest);

#if EVENTS
    for (int e = 0; e < EVENTS; e++)
        watch->passive[e] = !agenda || !would_fire(agenda, watch, e, point->t);
#endif
    (void)agenda;
    int which = 0;
    look_between(&(Lookout){run, watch, &from, 0}, &from, point, 0, point);
    if (!can_go_on(run, point) || margin(watch, point, &which) >= 0) {
        watch->brief_streak = 0;
        return;
    }

    *point = find_crossing(run, watch, &from, *point);
    margin(watch, point, &which);
    choose_sides(run, watch, point, true);
    run->fresh = true;
    if (CAN_SLIDE && which >= FIRST_SWITCH && watch->sides[which] * rate_at(point, which) < 0)
        run->ending = END_CHATTERING;
    if (which >= FIRST_SWITCH)
        count_crossing(run, watch, which, point->t - from.t);
    else
        watch->brief_streak = 0;
}

#endif
