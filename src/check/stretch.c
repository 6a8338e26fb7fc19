#include "check/stretch.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "check/row_times.h"

enum { MOST_NUDGES = 8, FLOW_STEP_LIMIT = 20000 };

static const double flow_tolerance = 1e-14;

static bool advance(const Replay *replay, Wide *values, double from, double to, double dt)
{
    const System *system = replay->system;
    if (!(to > from))
        return true;
    double least = INFINITY;
    for (size_t i = 0; i < system->dim; i++)
        least = replay->scales[i] > 0 ? fmin(least, replay->scales[i]) : least;
    Problem problem = {
        .values = values,
        .start = wide_of(from),
        /* A whole number of steps, which the rounding of the times must not spoil. */
        .duration = wide_of(replay->adaptive ? to - from : dt * round((to - from) / dt)),
        .dt = wide_of(dt),
        .tolerance = flow_tolerance,
        .abs_tolerance = flow_tolerance * (isfinite(least) ? least : 1),
        .step_limit = replay->adaptive ? FLOW_STEP_LIMIT : 0,
    };
    Wide *final = allocate(system->dim, sizeof *final);
    Outcome outcome;
    stepper_run(replay->stepper, &problem, NULL, final, &outcome);
    memcpy(values + system->parameter_count, final, system->dim * sizeof *final);
    free(final);
    return outcome.status == RUN_OK;
}

/* `nudges` are added to the states at the start, and its last to every time. It may be NULL. */
static bool replay_nudged(const Replay *replay, RowStretch stretch, const double *nudges,
                          double *state)
{
    const Trajectory *file = replay->trajectory;
    size_t dim = file->dim, parameters = replay->system->parameter_count;
    Wide *values = duplicate(replay->start, parameters + dim, sizeof *values);
    for (size_t i = 0; i < dim; i++) {
        double value = file->complete ? trajectory_row(file, stretch.from)[ROW_STATE + i]
                                      : values[parameters + i].hi;
        values[parameters + i] = wide_of(value + (nudges ? nudges[i] : 0));
    }
    double shift = nudges ? nudges[dim] : 0, t = file->complete ? row_time(file, stretch.from) : 0;
    bool sound = true;
    if (replay->adaptive || file->even.count)
        sound = advance(replay, values, t + shift, row_time(file, stretch.to) + shift,
                        file->even.spacing / replay->substeps);
    else
        for (size_t k = file->complete ? stretch.from : 0; sound && k <= stretch.to; k++) {
            double next = row_time(file, k);
            sound = advance(replay, values, t + shift, next + shift, next - t);
            t = next;
        }
    for (size_t i = 0; i < dim; i++)
        state[i] = values[parameters + i].hi;
    free(values);
    return sound;
}

bool replay_stretch(const Replay *replay, RowStretch stretch, double *state)
{
    return replay_nudged(replay, stretch, NULL, state);
}

/* How far a state in one of the file's rows can be from what exact arithmetic would give. */
static double row_rounding(const Replay *replay, size_t row, size_t state, double steps)
{
    const Trajectory *file = replay->trajectory;
    double value = trajectory_row(file, row)[ROW_STATE + state];
    double epsilon = file->may_be_float ? FLT_EPSILON
                     : replay->adaptive ? flow_tolerance
                                        : DBL_EPSILON;
    /* Mostly a random walk; but a rounded step or constant errs the same way every time. */
    double roundings = 2 + sqrt(steps) + steps / 64;
    return (isnan(value) ? 0 : trajectory_rounding(file, ROW_STATE + state, value)) +
           roundings * epsilon * fmax(fabs(value), replay->scales[state] / 2);
}

/* How far the program's own clock may have been from a row's time. */
static double clock_blur(const Replay *replay, size_t row)
{
    const Trajectory *file = replay->trajectory;
    double t = trajectory_row(file, row)[ROW_TIME], steps = replay->substeps * (double)row;
    /* The digits may hide a drift. */
    double hidden = fmin(2 * trajectory_rounding(file, ROW_TIME, t),
                         (file->may_be_float ? FLT_EPSILON : DBL_EPSILON) * fabs(t) * steps / 4);
    return row_time_blur(file, row) + fmax(2 * clock_drift(file, row), hidden) +
           (file->may_be_float ? FLT_EPSILON * fabs(t) : 0);
}

/* Adds what becomes of the rounding at the stretch's start. Many states are nudged in groups. */
static void add_carried(double *allowed, const Replay *replay, RowStretch stretch, double steps,
                        const double *end)
{
    const Trajectory *file = replay->trajectory;
    size_t dim = file->dim, groups = dim < MOST_NUDGES ? dim : MOST_NUDGES;
    double *nudges = allocate(2 * dim + 1, sizeof *nudges), *moved = nudges + dim + 1;
    for (size_t group = 0; group < groups + replay->system->time_dependent; group++) {
        for (size_t i = 0; i < dim; i++)
            nudges[i] = i % groups != group ? 0
                        : file->complete    ? row_rounding(replay, stretch.from, i, steps)
                                            : row_rounding(replay, 0, i, steps);
        nudges[dim] = group == groups ? clock_blur(replay, stretch.to) : 0;
        if (replay_nudged(replay, stretch, nudges, moved))
            for (size_t i = 0; i < dim; i++)
                allowed[i] += fabs(moved[i] - end[i]) * (dim > groups ? 2 : 1);
    }
    free(nudges);
}

/* Adds how far the states move in the time that the stretch's length leaves open. */
static void add_untimed(double *allowed, const Replay *replay, RowStretch stretch)
{
    const Trajectory *file = replay->trajectory;
    double length = row_time(file, stretch.to) - row_time(file, stretch.to - 1);
    double blur = row_time_blur(file, stretch.to) + row_time_blur(file, stretch.from);
    for (size_t i = 0; length > 0 && i < file->dim; i++) {
        double change = 0;
        for (size_t k = stretch.to; k <= stretch.to + 1 && k < file->count; k++) {
            double value = trajectory_row(file, k)[ROW_STATE + i];
            change = fmax(change, fabs(value - trajectory_row(file, k - 1)[ROW_STATE + i]));
        }
        allowed[i] += 2 * change / length * blur;
    }
}

static double largest_share(const Replay *replay, size_t row, const double *end,
                            const double *allowed)
{
    const double *values = trajectory_row(replay->trajectory, row) + ROW_STATE;
    double largest = 0;
    for (size_t i = 0; i < replay->trajectory->dim; i++)
        largest = fmax(largest, fabs(end[i] - values[i]) / allowed[i]);
    return largest;
}

double replay_misfit(const Replay *replay, RowStretch stretch)
{
    const double margin = 1.25;
    size_t dim = replay->trajectory->dim;
    double *end = allocate(2 * dim, sizeof *end), *allowed = end + dim, misfit = INFINITY;
    double steps = replay->substeps * (double)(stretch.to - stretch.from);
    if (replay_stretch(replay, stretch, end)) {
        for (size_t i = 0; i < dim; i++)
            allowed[i] = row_rounding(replay, stretch.to, i, steps);
        add_untimed(allowed, replay, stretch);
        if (largest_share(replay, stretch.to, end, allowed) > margin)
            add_carried(allowed, replay, stretch, steps, end);
        misfit = largest_share(replay, stretch.to, end, allowed) / margin;
    }
    free(end);
    return misfit;
}
