#include "backend/trigger_walk.h"

enum {
    /* A run that blows up may turn an angle 1e15 times in a step. */
    CROSSING_LIMIT = 1000,
    WALK_LOOK_LIMIT = 256, /* in a step, with no crossing among them */
    ROOT_SEARCH_LIMIT = 200,
    FIRST_STRIDES = 1024, /* in the first step */
};

static double sign_of(double x)
{
    return (x > 0) - (x < 0);
}

static double slack_at(const TriggerWalk *walk, double t)
{
    return INSTANT_ROUNDINGS * walk->epsilon * fabs(t);
}

static double root_width(const TriggerWalk *walk)
{
    return INSTANT_ROUNDINGS * walk->at.noise +
           2 * slack_at(walk, walk->at.t) * fabs(walk->at.rate);
}

static double depth_of(const TriggerWalk *walk, TriggerSample sample)
{
    return walk->side * (sample.g - walk->root);
}

static void move_to(TriggerWalk *walk, TriggerSample sample)
{
    walk->fired_here &= sample.t - walk->at.t <= 2 * slack_at(walk, sample.t);
    walk->at = sample;
    if (walk->side * sample.g > CLEAR_ROUNDINGS * sample.noise) {
        walk->clear = true;
        walk->root = 0;
    }
}

static void leave_root(TriggerWalk *walk, double side)
{
    walk->side = walk->crowded ? 0 : side;
    walk->root = side * walk->at.g < 0 ? walk->at.g : 0;
    walk->clear = false;
    move_to(walk, walk->at);
}

static void take_side(TriggerWalk *walk)
{
    leave_root(walk, sign_of(fabs(walk->at.g) > root_width(walk) ? walk->at.g : walk->at.rate));
}

/* Passes the root that the walk is at, and gives whether the event fires. */
static bool cross(TriggerWalk *walk)
{
    bool fires =
        walk->side != walk->direction && walk->at.t + slack_at(walk, walk->at.t) >= walk->after;
    walk->crowded |= ++walk->crossings == CROSSING_LIMIT;
    leave_root(walk, -walk->side);
    walk->looks = 0;
    walk->fired_here |= fires;
    return fires;
}

static bool is_about_to_cross(const TriggerWalk *walk, double width)
{
    return walk->side * walk->at.rate < 0 && depth_of(walk, walk->at) <= width;
}

TriggerWalk trigger_walk_new(EventDirection direction, double after, double epsilon,
                             TriggerSampler sample, void *context)
{
    return (TriggerWalk){direction, after, epsilon, sample, context, .started = false};
}

void trigger_walk_extend(TriggerWalk *walk, TriggerSample end)
{
    walk->at = walk->started ? walk->end : end;
    walk->end = end;
    walk->looks = walk->crossings = 0;
    if (!walk->started || walk->side == 0)
        take_side(walk);
    walk->started = true;
    if (walk->stride == 0)
        walk->stride = (end.t - walk->at.t) / FIRST_STRIDES;
}

void trigger_walk_skip(TriggerWalk *walk, TriggerSample end, double step)
{
    walk->end = end;
    walk->stride = fmax(walk->stride, 2 * step);
    move_to(walk, end);
}

/* The end of the next interval, which is short enough to hide no crossing. Since the stride no more
 * than doubles, it cannot leap a whole period of the trigger unnoticed. */
static TriggerSample look_ahead(TriggerWalk *walk)
{
    const TriggerSample a = walk->at;
    if (walk->looks >= WALK_LOOK_LIMIT)
        return walk->end;
    double goal = a.t + fmax(walk->stride, CLEAR_ROUNDINGS * walk->epsilon * a.t);
    TriggerSample b = goal < walk->end.t ? walk->sample(walk->context, goal) : walk->end;
    walk->stride = fmax(walk->stride, 2 * (b.t - a.t));
    for (int depth = 0; depth < LOOK_DEPTH; depth++, walk->looks++) {
        double h = walk->side * (b.t - a.t);
        double x = arc_look_inside((Arc){depth_of(walk, a), depth_of(walk, b), h * a.rate,
                                         h * b.rate, CLEAR_ROUNDINGS * a.noise});
        double t = a.t + x * (b.t - a.t);
        if (x == 1 || !(t > a.t && t < b.t))
            break;
        b = walk->sample(walk->context, t);
        walk->stride = 2 * (b.t - a.t);
    }
    return b;
}

/* Moves the walk just past the root that lies before `past`, by the Illinois method. */
static void find_root(TriggerWalk *walk, TriggerSample past)
{
    double least = slack_at(walk, past.t) / INSTANT_ROUNDINGS, near_weight = 1, past_weight = 1;
    int last_moved = 0;
    for (int n = 0; n < ROOT_SEARCH_LIMIT && past.t - walk->at.t > 2 * least; n++) {
        double length = past.t - walk->at.t, a = fabs(depth_of(walk, walk->at)) * near_weight;
        double b = fabs(depth_of(walk, past)) * past_weight;
        /* Heading inward, it may be on a root that is not the one wanted. */
        bool halve = walk->side * walk->at.rate >= 0 || n % 8 == 7 || !(a + b < INFINITY);
        double reach = fmin(fmax(length * (halve ? 0.5 : a / (a + b)), least), length - least);
        TriggerSample trial = walk->sample(walk->context, walk->at.t + reach);
        int moved = depth_of(walk, trial) < 0 || (trial.g == 0 && !halve) ? 1 : -1;
        near_weight = moved > 0 && last_moved > 0 ? near_weight / 2 : 1;
        past_weight = moved < 0 && last_moved < 0 ? past_weight / 2 : 1;
        last_moved = moved;
        if (moved > 0)
            past = trial;
        else
            move_to(walk, trial);
        if (past.g == 0 && walk->clear)
            break;
    }
    move_to(walk, past);
}

double trigger_walk_next(TriggerWalk *walk)
{
    while (walk->at.t < walk->end.t) {
        TriggerSample b = walk->side == 0 ? walk->end : look_ahead(walk);
        if (!(depth_of(walk, b) < 0)) {
            move_to(walk, b);
        } else if (!walk->clear && walk->side * b.rate >= 0) { /* rounding, just after a root */
            move_to(walk, b);
            leave_root(walk, walk->side);
        } else {
            find_root(walk, b);
            if (cross(walk))
                return walk->at.t;
        }
    }
    bool due = is_about_to_cross(walk, slack_at(walk, walk->at.t) * fabs(walk->at.rate));
    return due && cross(walk) ? walk->at.t : INFINITY;
}

bool trigger_walk_meets_event(TriggerWalk *walk)
{
    move_to(walk, walk->end);
    return !walk->fired_here && is_about_to_cross(walk, root_width(walk)) && cross(walk);
}

void trigger_walk_jump(TriggerWalk *walk, TriggerSample after)
{
    bool jumped = !(fabs(after.g - walk->at.g) <= root_width(walk));
    walk->at = walk->end = after;
    if (jumped || walk->fired_here) /* if it has been turned back, that is no second crossing */
        take_side(walk);
}
