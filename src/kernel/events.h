/* Locates the crossings of switching functions. Each branch of the system is held on one side for a
 * whole step, so the stepper only ever sees a smooth system. A step that ends on the other side is
 * taken again, shorter, until it ends on the crossing; there the side changes and the stepper
 * starts afresh. */
#ifndef KERNEL_EVENTS_H
#define KERNEL_EVENTS_H

/* A state, with each switching function and then each one's rate of change. */
typedef struct {
    scalar t;
    real y[DIM], lost[DIM], g[2 * SWITCHES];
} Point;

typedef struct {
    scalar sides[SWITCHES];
    scalar brief; /* crossings closer in time than this may be chatter */
    int brief_streak;
    uint64_t crossings;
} Events;

enum { CHATTER_STREAK = 40 * SWITCHES, SEARCH_LIMIT = 4 * PRECISION_BITS };

OUTLINE void read_switches(const Run *run, Point *point)
{
    model_switches(run->constants, run->sides, point->t, point->y, NULL, point->g);
}

/* Puts each switch on the side that it is on here. Switches can nest, the inner ones first. */
static void choose_sides(const Run *run, Events *events, Point *point)
{
    read_switches(run, point);
    for (int i = 0; i < SWITCHES; i++)
        if (point->g[i] != 0 && point->g[i] * events->sides[i] <= 0) {
            events->sides[i] = point->g[i] > 0 ? 1 : -1;
            read_switches(run, point);
        }
}

/* The least distance of any switch into its own side: negative once one has crossed. */
static real margin(const Events *events, const Point *point, int *which)
{
    real least = (scalar)LARGEST;
    for (int i = 0; i < SWITCHES; i++)
        if (events->sides[i] != 0 && point->g[i] * events->sides[i] < least) {
            least = point->g[i] * events->sides[i];
            *which = i;
        }
    return least;
}

static bool can_go_on(const Run *run, const Point *point)
{
    return run->ending == END_DONE && !run->unsolved && is_finite(point->y);
}

OUTLINE void try_step(Run *run, Point *point, scalar end, scalar *h)
{
    copy_state(run->lost, point->lost);
#if ADAPTIVE
    adapt(run, &point->t, end, h, point->y);
#else
    step(run, point->t, *h, point->y);
    point->t = end;
#endif
    run->fresh = false;
    copy_state(point->lost, run->lost);
}

/* One step of the method, of *h or, if it is adaptive, of its own choice, no further than `end`. */
static void step_point(Run *run, Point *point, scalar end, scalar *h)
{
    const Point from = *point;
    const scalar wanted = *h, *held = run->sides;
    try_step(run, point, end, h);
    if (!can_go_on(run, point)) {
        /* A side such as max(x, 0)^1.5 does not exist past its switch, so let the branches go. */
        static const scalar free_sides[SWITCHES];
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
    read_switches(run, point);
}

/* Where the method gets to from `from` at the time `end`. */
static Point retake(Run *run, const Point *from, scalar end)
{
    Point point = *from;
    scalar h = end - from->t;
    run->fresh = true;
    run->rejected++;
    do
        step_point(run, &point, end, &h);
    while (point.t != end && can_go_on(run, &point));
    return point;
}

/* A switch can cross and come back within a step. If the cubic through some switch's values and
 * rates turns near or past 0, gives the fraction of the step at which it does; otherwise 0. */
static scalar nearest_turn(const Events *events, const Point *from, const Point *to)
{
    scalar h = to->t - from->t, first = 0;
    for (int i = 0; i < SWITCHES; i++) {
        scalar side = events->sides[i], g0 = side * from->g[i], g1 = side * to->g[i];
        scalar d0 = side * h * from->g[SWITCHES + i], d1 = side * h * to->g[SWITCHES + i];
        if (!(d0 < 0 && d1 > 0))
            continue;
        scalar c2 = 3 * (g1 - g0) - 2 * d0 - d1, c3 = 2 * (g0 - g1) + d0 + d1;
        scalar x = -d0 / (c2 + scalar_sqrt(c2 * c2 - 3 * c3 * d0));
        scalar lowest = g0 + x * (d0 + x * (c2 + x * c3));
        if (x > 0 && x < 1 && lowest < (d1 - d0) / 32 && (first == 0 || x < first))
            first = x;
    }
    return first;
}

/* An adaptive step is sized for the state, and can be too long to follow a switch such as
 * sin(100 t). It is short enough if the trapezoid rule roughly gives each switch's change. */
static bool follows_switches(const Point *from, const Point *to)
{
    scalar h = to->t - from->t;
    for (int i = 0; i < SWITCHES; i++) {
        scalar d0 = h * from->g[SWITCHES + i], d1 = h * to->g[SWITCHES + i];
        scalar size = scalar_abs(from->g[i]) + scalar_abs(to->g[i]);
        scalar miss = scalar_abs(to->g[i] - from->g[i] - (d0 + d1) / 2);
        if (miss > size / 8 || scalar_abs(d1 - d0) > 4 * size)
            return false;
    }
    return true;
}

/* Narrows [from, past] onto the first crossing by the Illinois method, and gives its far end. */
static Point find_crossing(Run *run, const Events *events, const Point *from, Point past)
{
    Point near = *from;
    scalar near_weight = 1, past_weight = 1;
    int which = 0, last_moved = 0;
    margin(events, &past, &which);
    scalar least = 2 * (scalar)EPSILON * scalar_max(scalar_abs(past.t), scalar_abs(from->t));
    for (int n = 0; n < SEARCH_LIMIT && scalar_abs(past.t - near.t) > 2 * least; n++) {
        scalar a = scalar_abs(near.g[which]) * near_weight,
               b = scalar_abs(past.g[which]) * past_weight;
        /* Just after a crossing, `from` is itself a root, and not the one that is wanted. */
        bool leaving = near.t == from->t &&
                       events->sides[which] * (past.t - near.t) * near.g[SWITCHES + which] >= 0;
        scalar x = leaving || n % 8 == 7 ? (scalar)0.5 : a / (a + b);
        scalar edge = least / scalar_abs(past.t - near.t);
        x = x > 1 - edge ? 1 - edge : scalar_max(x, edge);

        Point trial = retake(run, from, near.t + x * (past.t - near.t));
        if (!can_go_on(run, &trial))
            return trial;
        int crossed = which;
        if (margin(events, &trial, &crossed) < 0) {
            past = trial;
            which = crossed;
            near_weight = last_moved > 0 ? near_weight / 2 : 1;
            past_weight = 1;
            last_moved = 1;
        } else {
            near = trial;
            past_weight = last_moved < 0 ? past_weight / 2 : 1;
            near_weight = 1;
            last_moved = -1;
        }
    }
    return past;
}

/* A switch that starts at exactly 0 takes the side that the step leaves it on. */
static bool settle_sides(Events *events, const Point *to)
{
    bool changed = false;
    for (int i = 0; i < SWITCHES; i++)
        if (events->sides[i] == 0 && to->g[i] != 0) {
            events->sides[i] = to->g[i] > 0 ? 1 : -1;
            changed = true;
        }
    return changed;
}

/* Steps `point` as step_point does, but stops just past the first crossing. */
static void step_to_event(Run *run, Events *events, Point *point, scalar end, scalar *h)
{
    Point from = *point;
    if (ADAPTIVE && *h == 0)
        *h = (end - from.t) / 65536;
    step_point(run, point, end, h);
    if (can_go_on(run, point) && settle_sides(events, point)) {
        read_switches(run, &from);
        *point = retake(run, &from, point->t);
    }
    for (int n = 0; ADAPTIVE && n < 8 && can_go_on(run, point) && !follows_switches(&from, point);
         n++) {
        *h = (point->t - from.t) / 2;
        *point = retake(run, &from, from.t + *h);
    }
    if (!can_go_on(run, point))
        return;

    /* Growing no faster than this, a step cannot leap a whole period of a switch unnoticed. */
    if (ADAPTIVE && *h > 2 * (point->t - from.t))
        *h = 2 * (point->t - from.t);

    int which = 0;
    scalar turn = nearest_turn(events, &from, point);
    if (turn > 0) {
        Point inside = retake(run, &from, from.t + turn * (point->t - from.t));
        if (margin(events, &inside, &which) < 0)
            *point = inside;
        run->fresh = true;
    }
    if (margin(events, point, &which) >= 0) {
        events->brief_streak = 0;
        return;
    }

    *point = find_crossing(run, events, &from, *point);
    choose_sides(run, events, point);
    run->fresh = true;
    events->crossings++;
    events->brief_streak =
        scalar_abs(point->t - from.t) < events->brief ? events->brief_streak + 1 : 0;
    if (events->brief_streak > CHATTER_STREAK && run->ending == END_DONE)
        run->ending = END_CHATTERING;
}

#endif
