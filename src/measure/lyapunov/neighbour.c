#include "measure/lyapunov/neighbour.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "backend/side_step.h"
#include "base/memory.h"
#include "expr/tape.h"
#include "model/values.h"

/* Steps up to a time, or one firing. */
typedef struct {
    double t;
    uint64_t steps; /* 0 for a firing */
    int event;      /* that fires, or at whose crossing the steps end; else -1 */
    bool whole;     /* the steps go from grid point to grid point */
} LegPart;

typedef struct {
    Tape trigger, sets;
} EventTapes;

struct Neighbour {
    const Orbit *orbit;
    SideStepper *side;
    size_t width;
    Tape rhs;
    EventTapes *events;
    double *values; /* of every symbol, as tapes want them */
    double *work, *results, *trial;
    double start;
    LegPart *parts;
    size_t part_count, part_room;
};

static EventTapes event_tapes(const System *system, const Event *event)
{
    Expr *values = allocate(event->set_count, sizeof *values);
    for (size_t i = 0; i < event->set_count; i++)
        values[i] = event->sets[i].value;
    EventTapes tapes = {tape_new(system->graph, &event->when, event->when != EXPR_NONE),
                        tape_new(system->graph, values, event->set_count)};
    free(values);
    return tapes;
}

Neighbour *neighbour_new(const Orbit *orbit)
{
    const System *system = orbit->system;
    Neighbour *near = allocate(1, sizeof *near);
    *near = (Neighbour){orbit, side_stepper_new(orbit->in_double, &orbit->problem),
                        row_width(system), tape_new(system->graph, system->rhs, system->dim),
                        .events = allocate(system->event_count, sizeof *near->events)};
    size_t nodes = near->rhs.count;
    for (size_t e = 0; e < system->event_count; e++) {
        near->events[e] = event_tapes(system, &system->events[e]);
        nodes += near->events[e].trigger.count + near->events[e].sets.count;
    }
    near->values = values_rounded(system, orbit->problem.values);
    near->work = allocate(nodes, sizeof *near->work);
    near->results = allocate(system->parameter_count + system->dim, sizeof *near->results);
    near->trial = allocate(near->width, sizeof *near->trial);
    return near;
}

void neighbour_free(Neighbour *near)
{
    for (size_t e = 0; e < near->orbit->system->event_count; e++) {
        tape_free(&near->events[e].trigger);
        tape_free(&near->events[e].sets);
    }
    side_stepper_free(near->side);
    tape_free(&near->rhs);
    free(near->events);
    free(near->values);
    free(near->work);
    free(near->results);
    free(near->trial);
    free(near->parts);
    free(near);
}

static const double *evaluate(Neighbour *near, const Tape *tape, const double *point)
{
    row_parameters(near->orbit->system, point, near->values);
    tape_evaluate(tape, point[ROW_TIME], point + ROW_STATE, near->values, near->work,
                  near->results);
    return near->results;
}

const double *neighbour_rates(Neighbour *near, const double *point)
{
    return evaluate(near, &near->rhs, point);
}

static void start_plan(Neighbour *near, double start, size_t most_parts)
{
    if (most_parts > near->part_room)
        near->parts = reallocate(near->parts, near->part_room = most_parts, sizeof *near->parts);
    near->part_count = 0;
    near->start = start;
}

/* Whether a time is on the grid of a fixed-step run. If so, it loses the rounding of a float. */
static bool snap_to_grid(const Orbit *orbit, double *t)
{
    if (orbit->scheme->adaptive)
        return false;
    double start = orbit->problem.start.hi, dt = orbit->problem.dt.hi;
    double nearest = start + rint((*t - start) / dt) * dt;
    double epsilon = fmax(precisions[orbit->scheme->precision].epsilon, DBL_EPSILON);
    bool on_grid = fabs(*t - nearest) <= 2 * epsilon * nearest;
    *t = on_grid ? nearest : *t;
    return on_grid;
}

/* Whether the event fires in the row after this one because its trigger has just reached 0, so that
 * it comes sooner or later in a nearby run. A level event may instead be tripped by a jump. */
static bool is_crossing(Neighbour *near, int event, const double *before, const double *row)
{
    const double near_root = 1e-3;
    const Event *own = &near->orbit->system->events[event];
    if (own->when == EXPR_NONE || !own->level)
        return own->when != EXPR_NONE;
    double earlier = *evaluate(near, &near->events[event].trigger, before);
    return fabs(*evaluate(near, &near->events[event].trigger, row)) <= near_root * fabs(earlier);
}

void neighbour_plan(Neighbour *near, const double *rows, size_t last)
{
    const Orbit *orbit = near->orbit;
    start_plan(near, rows[ROW_TIME], last);
    bool from_grid = snap_to_grid(orbit, &near->start);
    for (size_t i = 1; i <= last; i++) {
        const double *row = rows + i * near->width;
        LegPart part = {row[ROW_TIME], .event = row_event(orbit->system, row)};
        int next = i < last ? row_event(orbit->system, row + near->width) : -1;
        bool on_grid = snap_to_grid(orbit, &part.t);
        if (part.event < 0) {
            /* A fixed step that a switch cuts short is cut elsewhere in a nearby run. */
            if (!orbit->scheme->adaptive && !on_grid && next < 0 && i < last)
                continue;
            part.steps = 1;
            part.event = next >= 0 && is_crossing(near, next, row - near->width, row) ? next : -1;
            part.whole = from_grid && on_grid && part.event < 0;
        }
        from_grid = on_grid;
        LegPart *previous = near->part_count ? &near->parts[near->part_count - 1] : NULL;
        if (previous && previous->whole && part.whole) {
            previous->steps += part.t > previous->t;
            previous->t = part.t;
        } else {
            near->parts[near->part_count++] = part;
        }
    }
}

void neighbour_plan_steps(Neighbour *near, double from, double to, int steps)
{
    start_plan(near, from, (size_t)steps);
    for (int i = 1; i <= steps; i++)
        near->parts[near->part_count++] = (LegPart){from + (to - from) * i / steps, 1, .event = -1};
}

/* An event may leave a point a moment past `t`. So short a way back is a straight line. */
static bool step_to(Neighbour *near, double *point, double t, uint64_t steps)
{
    double *state = point + ROW_STATE, h = t - point[ROW_TIME];
    bool stepped = true;
    if (steps > 1) {
        stepped = side_steps(near->side, point, near->orbit->problem.dt.hi, steps, t, state);
    } else if (h > 64 * DBL_EPSILON * t) {
        stepped = side_step(near->side, point, t, state);
    } else if (h != 0) {
        const double *rates = neighbour_rates(near, point);
        for (size_t i = 0; i < near->orbit->system->dim; i++)
            state[i] += h * rates[i];
    }
    point[ROW_TIME] = t;
    return stepped;
}

/* The trigger after a step to t, which ends in `trial`. NaN if the step fails. */
static double trigger_after(Neighbour *near, const double *point, int event, double t)
{
    memcpy(near->trial, point, near->width * sizeof *point);
    return step_to(near, near->trial, t, 1)
               ? *evaluate(near, &near->events[event].trigger, near->trial)
               : NAN;
}

/* By the secant method, from the time at which the run itself crossed. */
static bool step_to_crossing(Neighbour *near, double *point, const LegPart *part)
{
    enum { SECANTS = 3 };
    double t = part->t, other = t + fmax(1e-6 * fabs(t - point[ROW_TIME]), 1e3 * DBL_EPSILON * t);
    double other_value = trigger_after(near, point, part->event, other);
    double value = trigger_after(near, point, part->event, t);
    for (int n = 0; n < SECANTS && value != other_value; n++) {
        double shift = value * (other - t) / (value - other_value);
        if (!(fabs(shift) > 2 * DBL_EPSILON * t))
            break;
        other = t;
        other_value = value;
        value = trigger_after(near, point, part->event, t += shift);
    }
    memcpy(point, near->trial, near->width * sizeof *point);
    return isfinite(value);
}

static void fire(Neighbour *near, double *point, int index)
{
    const System *system = near->orbit->system;
    const Event *event = &system->events[index];
    const double *results = evaluate(near, &near->events[index].sets, point);
    for (size_t i = 0; i < event->set_count; i++) {
        size_t symbol = event->sets[i].symbol;
        if (symbol < system->parameter_count)
            near->values[symbol] = results[i];
        else
            point[ROW_STATE + symbol - system->parameter_count] = results[i];
    }
    double *held = point + ROW_HELD(system->dim, system->quantity_count);
    for (size_t i = 0; i < system->parameter_count; i++)
        if (system->symbols[i].held)
            *held++ = near->values[i];
}

bool neighbour_carry(Neighbour *near, double *point)
{
    bool stepped = true;
    double end = point[ROW_TIME] = near->start;
    for (const LegPart *part = near->parts; stepped && part < near->parts + near->part_count;
         part++) {
        end = part->t;
        if (part->steps == 0)
            fire(near, point, part->event);
        else if (part->event >= 0)
            stepped = step_to_crossing(near, point, part);
        else
            stepped = step_to(near, point, part->t, part->steps);
    }
    return stepped && step_to(near, point, end, 1);
}
