#include "backend/firings.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "backend/firing_row.h"
#include "backend/host.h"
#include "backend/side_step.h"
#include "backend/source/triggers.h"
#include "backend/trigger_walk.h"
#include "base/clock.h"
#include "base/interrupt.h"
#include "base/memory.h"

enum { TRIGGER_PARTS = 3 };

Recordings recordings_new(System *system)
{
    Recordings recordings = {0};
    Expr *triggers = allocate(TRIGGER_PARTS * system->event_count, sizeof *triggers);
    Expr *times = allocate(2 * system->event_count, sizeof *times);
    for (size_t e = 0; e < system->event_count; e++) {
        const Event *event = &system->events[e];
        if (event_acts(event) || event->internal)
            continue;
        bool ticks = event->when == EXPR_NONE;
        Expr *parts = triggers + TRIGGER_PARTS * recordings.count;
        parts[0] = ticks ? expr_integer(system->graph, 0) : event->when;
        parts[1] = rate_along(system, system->rhs, parts[0]);
        parts[2] = rounding_scale(system, parts[0]);
        times[2 * recordings.count] = event->after;
        times[2 * recordings.count + 1] = ticks ? event->every : event->after;
        *APPEND(recordings.events, recordings.count) = e;
    }
    Expr *quantities = allocate(system->quantity_count, sizeof *quantities);
    for (size_t q = 0; q < system->quantity_count; q++)
        quantities[q] = system->quantities[q].value;
    recordings.triggers = tape_new(system->graph, triggers, TRIGGER_PARTS * recordings.count);
    recordings.times = tape_new(system->graph, times, 2 * recordings.count);
    recordings.quantities =
        tape_new(system->graph, quantities, recordings.count ? system->quantity_count : 0);
    free(quantities);
    free(times);
    free(triggers);
    return recordings;
}

void recordings_free(Recordings *recordings)
{
    free(recordings->events);
    tape_free(&recordings->triggers);
    tape_free(&recordings->times);
    tape_free(&recordings->quantities);
}

/* An event that only records, along one run. */
typedef struct {
    FiringFinder *finder;
    size_t number; /* among the recordings */
    const Event *event;
    double after, every, ticks;
    TriggerWalk walk;
    double next;  /* when it next fires in this step; infinite if it does not */
    bool pending; /* it fires at the last row, in its turn among the events that act there */
} Recording;

struct FiringFinder {
    const System *system;
    const Recordings *compiled;
    const Observer *observer;
    SideStepper *side;
    bool own_steps; /* the side steps are the method's, and not a stand-in's */
    double epsilon, deadline;
    Recording *each;
    bool missed;
    uint64_t found;

    double *from;     /* the last row */
    const double *to; /* the one after it, while that step is searched */
    double *parameters, *row, *values, *work;
};

/* A crossing of an event that acts is located to within a few instants. */
static double slack_at(const FiringFinder *finder, double t)
{
    return 2 * INSTANT_ROUNDINGS * finder->epsilon * fabs(t);
}

/* Fills the time and the state of finder->row. */
static void step_aside(FiringFinder *finder, double t)
{
    const double *from = finder->from, *to = finder->to;
    double *row = finder->row;
    row[ROW_TIME] = t;
    if (side_step_joined(finder->side, from, to, t, row + ROW_STATE))
        return;
    double share = (t - from[ROW_TIME]) / (to[ROW_TIME] - from[ROW_TIME]);
    for (size_t i = ROW_STATE; i < ROW_STATE + finder->system->dim; i++)
        row[i] = from[i] + share * (to[i] - from[i]);
}

static void evaluate(FiringFinder *finder, const Tape *tape, const double *row)
{
    tape_evaluate(tape, row[ROW_TIME], row + ROW_STATE, finder->parameters, finder->work,
                  finder->values);
}

/* From the last evaluation of the triggers. */
static TriggerSample sample_of(const Recording *recording, double t)
{
    const FiringFinder *finder = recording->finder;
    const double *parts = finder->values + TRIGGER_PARTS * recording->number;
    return (TriggerSample){t, parts[0], parts[1], finder->epsilon * parts[2]};
}

static TriggerSample sample_aside(void *context, double t)
{
    const Recording *recording = context;
    FiringFinder *finder = recording->finder;
    step_aside(finder, t);
    evaluate(finder, &finder->compiled->triggers, finder->row);
    return sample_of(recording, t);
}

FiringFinder *firing_finder_new(const Stepper *stepper, const Problem *problem,
                                const Observer *observer)
{
    const System *system = stepper->system;
    const Recordings *compiled = &stepper->recordings;
    FiringFinder *finder = allocate(1, sizeof *finder);
    *finder = (FiringFinder){
        .system = system,
        .compiled = compiled,
        .observer = observer,
        .side = compiled->count ? side_stepper_for_any(stepper, problem) : NULL,
        .own_steps = !stepper->stand_in,
        .epsilon = fmax(DBL_EPSILON, precisions[stepper->scheme.precision].epsilon),
        .deadline = problem->time_limit > 0 ? clock_seconds() + problem->time_limit : INFINITY,
        .each = allocate(compiled->count, sizeof(Recording)),
        .from = allocate(firing_width(system), sizeof(double)),
        .parameters = allocate(system->parameter_count, sizeof(double)),
        .row = allocate(firing_width(system), sizeof(double)),
        .values =
            allocate(TRIGGER_PARTS * compiled->count + system->quantity_count, sizeof(double)),
        .work =
            allocate(compiled->triggers.count + compiled->times.count + compiled->quantities.count,
                     sizeof(double)),
    };
    for (size_t i = 0; i < system->parameter_count; i++)
        finder->parameters[i] = problem->values[i].hi;
    evaluate(finder, &compiled->times, finder->row);
    for (size_t r = 0; r < compiled->count; r++) {
        Recording *recording = &finder->each[r];
        *recording =
            (Recording){finder, r, &system->events[compiled->events[r]],
                        .after = finder->values[2 * r], .every = finder->values[2 * r + 1]};
        if (recording->event->when == EXPR_NONE) /* a run may go on from part of the way */
            recording->ticks =
                fmax(0, ceil((problem->start.hi - recording->after) / recording->every));
        recording->walk = trigger_walk_new(recording->event->direction, recording->after,
                                           finder->epsilon, sample_aside, recording);
    }
    return finder;
}

static void report(const FiringFinder *finder, const Event *event, const double *row)
{
    finder->observer->fired(finder->observer->context, (size_t)(event - finder->system->events),
                            row);
}

static void add_quantities(FiringFinder *finder, double *row)
{
    evaluate(finder, &finder->compiled->quantities, row);
    for (size_t q = 0; q < finder->system->quantity_count; q++)
        row[ROW_VALUE(finder->system->dim, q)] = finder->values[q];
}

static void add_blur(FiringFinder *finder)
{
    double *blur = finder->row + firing_blur_place(finder->system);
    bool known =
        finder->own_steps && side_step(finder->side, finder->row, finder->to[ROW_TIME], blur);
    for (size_t i = 0; i < finder->system->dim; i++)
        blur[i] = known ? fabs(blur[i] - finder->to[ROW_STATE + i]) : 0;
}

static void report_aside(FiringFinder *finder, const Recording *recording)
{
    memcpy(finder->row, finder->from, row_width(finder->system) * sizeof *finder->row);
    step_aside(finder, recording->next);
    add_blur(finder);
    add_quantities(finder, finder->row);
    report(finder, recording->event, finder->row);
}

/* Those that are pending and come before event `limit` in the system. */
static void report_pending(FiringFinder *finder, size_t limit)
{
    for (size_t r = 0; r < finder->compiled->count && finder->compiled->events[r] < limit; r++) {
        if (finder->each[r].pending)
            report(finder, finder->each[r].event, finder->from);
        finder->each[r].pending = false;
    }
}

/* Sets `next`, or `pending` if that would be the instant at which the step ends. */
static void find_next(Recording *recording, double end)
{
    double slack = slack_at(recording->finder, end), t;
    if (recording->event->when != EXPR_NONE) {
        t = trigger_walk_next(&recording->walk);
    } else {
        t = recording->after + recording->ticks * recording->every;
        t = t <= end + slack ? t : INFINITY;
        recording->ticks += isfinite(t);
    }
    recording->pending |= isfinite(t) && t >= end - slack;
    recording->next = t < end - slack ? t : INFINITY;
}

static bool is_out_of_time(FiringFinder *finder)
{
    enum { FIRINGS_PER_LOOK = 256 }; /* at the clock */
    return ++finder->found % FIRINGS_PER_LOOK == 0 &&
           (interrupted() || clock_seconds() > finder->deadline);
}

/* The first row is a step of no length. */
static void search_step(FiringFinder *finder, const double *to)
{
    size_t count = finder->compiled->count;
    double end = to[ROW_TIME];
    finder->to = to;
    evaluate(finder, &finder->compiled->triggers, to);
    for (size_t r = 0; r < count; r++)
        trigger_walk_extend(&finder->each[r].walk, sample_of(&finder->each[r], end));
    for (size_t r = 0; r < count; r++)
        find_next(&finder->each[r], end);
    for (;;) {
        Recording *first = finder->each;
        for (size_t r = 1; r < count; r++)
            if (finder->each[r].next + slack_at(finder, end) < first->next)
                first = &finder->each[r];
        if (isinf(first->next))
            return;
        if (is_out_of_time(finder)) {
            finder->missed = true;
            return;
        }
        report_aside(finder, first);
        find_next(first, end);
    }
}

/* `after` is the row that the event has left. */
static void pass_event(FiringFinder *finder, size_t event, const double *after)
{
    for (size_t r = 0; r < finder->compiled->count; r++)
        finder->each[r].pending |= trigger_walk_meets_event(&finder->each[r].walk);
    report_pending(finder, event);
    if (!finder->system->events[event].internal)
        report(finder, &finder->system->events[event], finder->from);
    row_parameters(finder->system, after, finder->parameters);
    evaluate(finder, &finder->compiled->triggers, after);
    for (size_t r = 0; r < finder->compiled->count; r++)
        trigger_walk_jump(&finder->each[r].walk, sample_of(&finder->each[r], after[ROW_TIME]));
}

void firing_finder_see(void *context, const double *rows, size_t count)
{
    FiringFinder *finder = context;
    size_t width = row_width(finder->system);
    finder->observer->see(finder->observer->context, rows, count);
    for (const double *row = rows; row < rows + count * width; row += width) {
        int event = row_event(finder->system, row);
        if (event >= 0) {
            pass_event(finder, (size_t)event, row);
        } else if (finder->compiled->count && !finder->missed) {
            report_pending(finder, SIZE_MAX);
            search_step(finder, row);
        }
        memcpy(finder->from, row, width * sizeof *row);
    }
}

/* The end of a step that could hold its next tick. For a trigger that swings within a step, the
 * kernel's own test is not enough, so every step is wanted. */
static double wake_of(const Recording *recording, double step)
{
    if (recording->event->when != EXPR_NONE)
        return recording->walk.stride > step || recording->walk.crowded ? INFINITY : -INFINITY;
    double tick = recording->after + recording->ticks * recording->every;
    return tick - 2 * slack_at(recording->finder, tick);
}

double firing_finder_look(FiringFinder *finder, const double *from, const double *to)
{
    size_t count = finder->compiled->count, bytes = (ROW_STATE + finder->system->dim) * sizeof *to;
    if (finder->missed)
        return INFINITY;
    if (from[ROW_TIME] > finder->from[ROW_TIME]) {
        evaluate(finder, &finder->compiled->triggers, from);
        for (size_t r = 0; r < count; r++)
            trigger_walk_skip(&finder->each[r].walk, sample_of(&finder->each[r], from[ROW_TIME]),
                              to[ROW_TIME] - from[ROW_TIME]);
    }
    memcpy(finder->from, from, bytes);
    search_step(finder, to);
    memcpy(finder->from, to, bytes);
    add_quantities(finder, finder->from);
    report_pending(finder, SIZE_MAX);
    double wake = INFINITY;
    for (size_t r = 0; r < count; r++)
        wake = fmin(wake, wake_of(&finder->each[r], to[ROW_TIME] - from[ROW_TIME]));
    return wake;
}

bool firing_finder_finish(FiringFinder *finder)
{
    report_pending(finder, SIZE_MAX);
    bool whole = !finder->missed;
    for (size_t r = 0; r < finder->compiled->count; r++)
        whole &= !finder->each[r].walk.crowded;
    side_stepper_free(finder->side);
    void *parts[] = {finder->each, finder->from,   finder->parameters,
                     finder->row,  finder->values, finder->work};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        free(parts[i]);
    free(finder);
    return whole;
}
