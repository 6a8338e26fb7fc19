/* What the kernel's driver and the program, which finds the events that only record, must judge
 * alike. */
#ifndef KERNEL_CROSSING_H
#define KERNEL_CROSSING_H

#include <math.h>
#include <stdbool.h>

enum {
    /* Times, or a trigger and 0, that differ by this many roundings are the same. */
    INSTANT_ROUNDINGS = 4,
    CLEAR_ROUNDINGS = 64, /* a trigger that is this far from 0 has truly left it */
    LOOK_DEPTH = 16,      /* how often a step may be divided, to look for crossings inside it */
    LOOK_LIMIT = 48,      /* on such looks in one step */
};

/* A function over an interval: its values at the ends, and its rates there times the length. */
typedef struct {
    double g0, g1, d0, d1;
    double noise; /* a smaller change may be only rounding */
} Arc;

static inline bool arc_is_noise(Arc arc)
{
    return fabs(arc.d0) + fabs(arc.d1) + fabs(arc.g1 - arc.g0) <= arc.noise;
}

/* Whether the interval is short enough to follow the function: the trapezoid rule roughly gives its
 * change. */
static inline bool arc_is_resolved(Arc arc)
{
    double size = fabs(arc.g0) + fabs(arc.g1);
    double miss = fabs(arc.g1 - arc.g0 - (arc.d0 + arc.d1) / 2);
    return arc_is_noise(arc) || !(miss > size / 8 || fabs(arc.d1 - arc.d0) > 4 * size);
}

/* A function that starts at or above 0 can cross and come back within the interval. Gives the
 * fraction of it at which to look for that, or 1 if there is no need: where the cubic through the
 * arc turns near or past 0, or else the middle of an arc that is not resolved. */
static inline double arc_look_inside(Arc arc)
{
    double rise = arc.g1 - arc.g0, slopes = fabs(arc.d0) + fabs(arc.d1);
    double c2 = 3 * rise - 2 * arc.d0 - arc.d1, c3 = arc.d0 + arc.d1 - 2 * rise;
    double x = -arc.d0 / (c2 + sqrt(c2 * c2 - 3 * c3 * arc.d0));
    double lowest = arc.g0 + x * (arc.d0 + x * (c2 + x * c3));
    double doubt = fmin(slopes / 32, 8 * (fmin(arc.g0, arc.g1) - lowest));
    bool crosses_once = arc.g1 < 0 && arc.d1 >= 0;
    if (x > 0 && x < 1 && lowest < doubt && !crosses_once && !arc_is_noise(arc))
        return x;
    return arc_is_resolved(arc) ? 1 : 0.5;
}

#endif
