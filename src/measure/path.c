#include "measure/path.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"

PathMeter path_meter_new(const RowSource *source, const Truth *truth)
{
    size_t dim = truth->system->dim;
    double *weights = allocate(3 * dim, sizeof *weights);
    PathMeter path = {
        .truth = truth,
        .step = between_new(source, truth),
        .next_time = 1,
        .lost_at = NAN,
        .quarters = allocate(dim, sizeof *path.quarters),
        .stepped = allocate(dim, sizeof *path.stepped),
        .weights = weights,
        .state = weights + dim,
        .true_state = weights + 2 * dim,
    };
    for (size_t i = 0; i < dim; i++) {
        double scale = truth->motion.states[i].scale;
        weights[i] = scale > 0 ? 1 / scale : 0;
        path.stepped[i] = no_extent;
        for (size_t q = 0; q < QUARTERS; q++)
            path.quarters[i][q] = no_extent;
    }
    return path;
}

void path_meter_free(PathMeter *path)
{
    between_free(&path->step);
    free(path->quarters);
    free(path->stepped);
    free(path->weights);
}

/* The largest error of any state, as a share of its scale, less what a file's digits explain. */
static double error_of(const PathMeter *path, double t, const double *state,
                       const double *true_state, size_t *worst)
{
    const double *resolutions = path->step.source->resolutions;
    double largest = 0;
    for (size_t i = 0; i < path->truth->system->dim; i++) {
        double gap = fabs(truth_state_error(path->truth, t, i, state[i] - true_state[i]));
        double error = (resolutions ? gap - resolutions[i] : gap) * path->weights[i];
        *worst = error > largest ? i : *worst;
        largest = error > largest ? error : largest;
    }
    return largest;
}

static bool state_within_step(PathMeter *path, double t)
{
    truth_at(path->truth, t, path->true_state, NULL);
    return between_state(&path->step, t, path->true_state, path->state);
}

/* When, in the present step and before `failed`, the error passes TRUSTED_SHARE. */
static double find_loss(PathMeter *path, double failed)
{
    enum { HALVINGS = 30 };
    double passed = fmax(path->passed_at, path->step.from[ROW_TIME]);
    for (int k = 0; k < HALVINGS; k++) {
        double t = (passed + failed) / 2;
        size_t worst = 0;
        bool within = state_within_step(path, t) &&
                      error_of(path, t, path->state, path->true_state, &worst) <= TRUSTED_SHARE;
        *(within ? &passed : &failed) = t;
    }
    return passed;
}

static void check(PathMeter *path, double t, const double *state, const double *true_state)
{
    size_t quarter = motion_quarter(&path->truth->motion, t), worst = 0;
    for (size_t i = 0; i < path->truth->system->dim; i++)
        extent_add(&path->quarters[i][quarter], state[i]);
    double error = error_of(path, t, state, true_state, &worst);
    if (error > path->largest) {
        path->largest = error;
        path->worst_state = worst;
    }
    if (error <= TRUSTED_SHARE)
        path->passed_at = t;
    else if (isnan(path->lost_at))
        path->lost_at = path->step.from && path->step.from[ROW_TIME] < t ? find_loss(path, t) : t;
}

/* A time within a step needs a look of its own only where the motion's times are closer together
 * than the run's. */
static void check_within_step(PathMeter *path, double start, double end)
{
    const double slack = 1e-3; /* so that rounding does not decide where the two grids coincide */
    const Motion *motion = &path->truth->motion;
    for (double t; (t = path_next_time(path)) <= end; path->next_time++) {
        const double *times = motion->times + path->next_time;
        double later = path->next_time + 1 < motion->time_count ? times[1] - t : INFINITY;
        double spacing = fmin(t - times[-1], later), margin = slack * spacing;
        bool closer = spacing + margin < end - start;
        bool inside = fmin(t - start, end - t) > margin;
        if (closer && inside && state_within_step(path, t))
            check(path, t, path->state, path->true_state);
    }
}

void path_see(PathMeter *path, const double *from, const double *to, const double *true_state)
{
    between_set_step(&path->step, from, to);
    if (from && path_next_time(path) <= to[ROW_TIME])
        check_within_step(path, from[ROW_TIME], to[ROW_TIME]);
    for (size_t i = 0; true_state && i < path->truth->system->dim; i++)
        extent_add(&path->stepped[i], to[ROW_STATE + i]);
    if (true_state)
        check(path, to[ROW_TIME], to + ROW_STATE, true_state);
}

void path_count_overruns(PathMeter *path, const RowBlock *block)
{
    const Jumps *jumps = &path->truth->jumps;
    double rounding = 8 * fmax(path->step.source->epsilon, DBL_EPSILON);
    for (size_t i = 0; path->next_jump < jumps->count; path->next_jump++) {
        double t = jumps->times[path->next_jump], earliest = t * (1 - rounding);
        if (block_row(block, i)[ROW_TIME] < earliest)
            i = block_next_after(block, i, earliest);
        if (i == block->count)
            return;
        path->overrun += block_row(block, i)[ROW_TIME] > t * (1 + rounding);
    }
}

/* The run's end against the true one, with the time between them at the pace of the motion. */
static void check_stop(PathMeter *path, const Record *record)
{
    const Truth *truth = path->truth;
    const Jumps *jumps = &truth->jumps;
    double reach = truth->motion.reach;
    double pace = reference_stops(truth->reference) ? jumps->paces[jumps->count - 1] : 1 / reach;
    size_t worst = path->worst_state;
    truth_at(truth, reach, path->true_state, NULL);
    double error = fmax(error_of(path, reach, record->final, path->true_state, &worst),
                        fabs(record->t_reached - reach) * pace);
    if (error > path->largest) {
        path->largest = error;
        path->worst_state = worst;
    }
}

void path_finish(PathMeter *path, Record *record)
{
    const Truth *truth = path->truth;
    if (record->status == RUN_OK && reference_known(truth->reference) &&
        truth_or_run_stops(truth, record->t_reached, path->step.source->epsilon)) {
        record->stop_time_error = fabs(record->t_reached - truth->motion.reach);
        check_stop(path, record);
    }
    if (truth->system->events_act)
        record->true_jumps = (double)truth->jumps.count;
    if (truth->system->events_act && strcmp(record->events, "ignore") == 0)
        record->events_overrun = (double)path->overrun;
    record->path_floor = 0;
    for (size_t i = 0; i < truth->system->dim; i++)
        record->path_floor =
            fmax(record->path_floor, truth->motion.states[i].uncertainty * path->weights[i]);
    /* A verdict on either side of the line needs the truth to be surer than the gap to the line. */
    if (record->path_floor > TRUSTED_SHARE / 2 &&
        path->largest < TRUSTED_SHARE + record->path_floor) {
        record_add_note(
            record,
            "no path_error: the reference is itself unsure of the path by %.2g of a state's range",
            record->path_floor);
        return;
    }
    record->path_error = path->largest;
    record_set(&record->path_state, truth->system->states[path->worst_state].name);
    record->path_range = truth->motion.states[path->worst_state].scale;
    record->trusted_until =
        isnan(path->lost_at) ? fmin(record->t_reached, truth->motion.reach) : path->lost_at;
}
