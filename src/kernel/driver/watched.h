/* The functions whose signs a run watches: the triggers of the events that set or stop, and then,
 * with events located, the switches. Each has a side, the sign that it is known to have.
 *
 * Each branch of the system is held on its switch's side for a whole step, so the stepper only ever
 * sees a smooth system. A staircase is held on one level in the same way, between two switches: its
 * edges, which come after the branches' (expr/switches.h). */
#ifndef KERNEL_DRIVER_WATCHED_H
#define KERNEL_DRIVER_WATCHED_H

#include "crossing.h"

/* Places in the list. An event that ticks has one too, with no side. */
enum {
    FIRST_SWITCH = EVENTS,
    WATCHED = EVENTS + LOCATE_EVENTS * SWITCHES,
    FIRST_EDGE = WATCHED - 2 * STAIRCASES,
};

typedef struct Agenda Agenda; /* of the events, if there are any */

/* A state, with what model_watched gives there. */
typedef struct {
    scalar t;
    real y[DIM], lost[DIM], g[2 * WATCHED + STAIRCASES + EVENTS];
} EventPoint;

INLINE real rate_at(const EventPoint *point, int i)
{
    return point->g[WATCHED + i];
}

/* A trigger's rounding error. */
INLINE real noise_at(const EventPoint *point, int i)
{
    return i < EVENTS ? (scalar)EPSILON * point->g[2 * WATCHED + STAIRCASES + i] : 0;
}

typedef struct {
    scalar sides[WATCHED + STAIRCASES]; /* and then the levels */
    /* An event acts a little past its trigger's root, or with events ignored, a long way past. If
     * it turns the trigger back, that point serves as the root until the trigger is `clear` of 0
     * on its own side, so the way back is no crossing. */
    real roots[WATCHED];
    bool clear[WATCHED];
    bool passive[WATCHED]; /* a crossing in this step would not fire, so it is not located */
    scalar stride;         /* the longest part of a fixed step that may be taken on trust */

    scalar brief; /* crossings of switches closer in time than this may be chatter */
    int brief_streak, last_crossed;
    uint64_t crossings;
} Watch;

OUTLINE void read_watched(const RunState *run, EventPoint *point)
{
    model_watched(run->constants, run->sides, point->t, point->y, NULL, point->g);
}

/* How far function i is into its own side: negative once it has crossed. */
INLINE real depth_at(const Watch *watch, const EventPoint *point, int i)
{
    return watch->sides[i] * (point->g[i] - watch->roots[i]);
}

/* Call it with any point that the run is known to reach before its next crossing. */
INLINE void note_clearance(Watch *watch, const EventPoint *point)
{
    for (int i = 0; i < EVENTS; i++)
        if (watch->sides[i] * point->g[i] > CLEAR_ROUNDINGS * noise_at(point, i)) {
            watch->clear[i] = true;
            watch->roots[i] = 0;
        }
}

/* The side that a branch is on here, or 0 to leave it free. On its root it keeps the side that it
 * has, unless `release` is set and it is resting there. */
static scalar side_at(const Watch *watch, const EventPoint *point, int i, bool release)
{
    if (point->g[i] != 0)
        return (scalar)((point->g[i] > 0) - (point->g[i] < 0));
    return release && rate_at(point, i) == 0 ? 0 : watch->sides[i];
}

/* Reads the point, and puts each switch on the side that it is on there. One side can move or wake
 * another switch. */
static void choose_sides(const RunState *run, Watch *watch, EventPoint *point, bool release)
{
    for (int i = FIRST_EDGE; i < WATCHED; i++)
        watch->sides[i] = 0;
    read_watched(run, point);
    bool changed = true;
    for (int round = 0; changed && round <= FIRST_EDGE - FIRST_SWITCH; round++) {
        changed = false;
        for (int i = FIRST_SWITCH; i < FIRST_EDGE; i++) {
            scalar side = side_at(watch, point, i, release);
            if (side != watch->sides[i]) {
                watch->sides[i] = side;
                read_watched(run, point);
                changed = true;
            }
        }
    }
    for (int s = 0, edge = FIRST_EDGE; s < STAIRCASES; s++, edge += 2)
        if (point->g[edge] > point->g[edge + 1]) { /* it is live, and has a level */
            watch->sides[edge] = 1;
            watch->sides[edge + 1] = -1;
            watch->sides[WATCHED + s] = point->g[2 * WATCHED + s];
        }
}

/* One step of the method, of *h or, if it is adaptive, of its own choice, no further than `end`. */
OUTLINE void try_step(RunState *run, EventPoint *point, scalar end, scalar *h)
{
    copy_state(run->lost, point->lost);
#if ADAPTIVE
    adapt(run, &point->t, end, h, point->y);
#else
    step(run, point->t, *h, point->y);
    point->t = end;
#endif
#ifdef SLIDING_DRIFTS
    for (int n = 0; n < 8; n++) { /* back onto the surfaces on which it is stuck */
        real move[DIM], size = 0;
        model_settle(run->constants, run->sides, point->t, point->y, NULL, move);
        for (int i = 0; i < DIM; i++) {
            point->y[i] += move[i];
            size = scalar_max(size, scalar_abs(move[i]) -
                                        1024 * (scalar)EPSILON * scalar_abs(point->y[i]));
        }
        if (!(size > 0))
            break;
    }
#endif
    run->fresh = false;
    copy_state(point->lost, run->lost);
}

#endif
