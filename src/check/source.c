#include "check/source.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "check/row_times.h"

enum { BLOCK_ROWS = 64, RESOLUTION_SAMPLES = 64 };

typedef struct {
    const Trajectory *trajectory;
    const Truth *truth;
    double steps;
    double *resolutions; /* as in RowSource */
    double *state, *other, *values, *nudged, *work;
} FileSource;

bool trajectory_gives(const Trajectory *trajectory, const System *system, size_t quantity)
{
    Tape tape = tape_new(system->graph, &system->quantities[quantity].value, 1);
    bool gives = true;
    for (const ExprNode *node = tape.nodes; node < tape.nodes + tape.count; node++)
        gives = gives && !(node->op == OP_STATE && !trajectory_has(trajectory, node->index)) &&
                !(node->op == OP_PARAMETER && system->symbols[node->index].held);
    tape_free(&tape);
    return gives;
}

/* Those that the file cannot give are NaN. */
static void quantities_at(const FileSource *file, double t, const double *state, double *values)
{
    const Truth *truth = file->truth;
    tape_evaluate(&truth->tape, t, state, truth->values, file->work, values);
    for (size_t q = 0; q < truth->system->quantity_count; q++)
        values[q] = isnan(file->resolutions[truth->system->dim + q]) ? NAN : values[q];
}

static void read_file(void *self, const Observer *observer, Wide *final, Outcome *outcome)
{
    const FileSource *file = self;
    const Trajectory *trajectory = file->trajectory;
    const System *system = file->truth->system;
    size_t dim = system->dim, width = row_width(system), filled = 0;
    double *rows = allocate(BLOCK_ROWS * width, sizeof *rows), *first = file->nudged;
    quantities_at(file, 0,
                  row_time(trajectory, 0) == 0 ? trajectory_row(trajectory, 0) + ROW_STATE
                                               : file->truth->values + system->parameter_count,
                  first);
    for (size_t k = 0; k < trajectory->count && !interrupted(); k++) {
        double *row = rows + filled++ * width;
        row[ROW_TIME] = row_time(trajectory, k);
        memcpy(row + ROW_STATE, trajectory_row(trajectory, k) + ROW_STATE, dim * sizeof *row);
        quantities_at(file, row[ROW_TIME], row + ROW_STATE, file->values);
        for (size_t q = 0; q < system->quantity_count; q++) {
            row[ROW_VALUE(dim, q)] = file->values[q];
            row[ROW_CHANGE(dim, q)] = file->values[q] - first[q];
        }
        for (size_t i = 0, held = 0; held < system->held_count; i++)
            if (system->symbols[i].held)
                row[ROW_HELD(dim, system->quantity_count) + held++] = file->truth->values[i];
        if (filled == BLOCK_ROWS || k + 1 == trajectory->count) {
            observer->see(observer->context, rows, filled);
            filled = 0;
        }
    }
    free(rows);
    for (size_t i = 0; i < dim; i++)
        final[i] = wide_of(trajectory_row(trajectory, trajectory->count - 1)[ROW_STATE + i]);
    *outcome = (Outcome){.status = trajectory->broken_line ? RUN_DIVERGED : RUN_OK,
                         .t_reached = last_row_time(trajectory),
                         .counts = {file->steps, NAN, NAN, NAN, NAN}};
    if (trajectory->broken_line)
        snprintf(outcome->note, sizeof outcome->note, "its numbers are not finite after t = %s",
                 truth_time(file->truth, outcome->t_reached).text);
}

/* Fills state[dim], and gives in shift[dim] how far it moves in the time that a row leaves open. */
static void true_state_and_shift(const Trajectory *trajectory, const Truth *truth, size_t index,
                                 double *state, double *shift)
{
    double t = row_time(trajectory, index), blur = row_time_blur(trajectory, index);
    double earlier = fmax(t - fmax(blur, 1e-9 * t), 0);
    truth_at(truth, t, state, NULL);
    truth_at(truth, earlier, shift, NULL);
    for (size_t i = 0; i < trajectory->dim; i++) {
        double change = fabs(state[i] - shift[i]);
        bool jump =
            truth->system->events_act && change > TRUSTED_SHARE * truth->motion.states[i].scale;
        shift[i] = t > earlier && !jump ? change * blur / (t - earlier) : 0;
    }
}

void settle_time_digits(Trajectory *trajectory, const Truth *truth)
{
    const double far_closer = 0.05;
    const size_t most = 8;
    size_t dim = trajectory->dim, first = trajectory->even.count, closer = 0, tried = 0;
    double *state = allocate(2 * dim, sizeof *state), *shift = state + dim;
    for (size_t k = first; k < trajectory->count && tried < most; k++) {
        double t = row_time(trajectory, k), error = 0, allowed = 0;
        if (t == 0 || !truth_reaches(truth, t))
            continue;
        true_state_and_shift(trajectory, truth, k, state, shift);
        for (size_t i = 0; i < dim; i++) {
            double scale = truth->motion.states[i].scale;
            if (!trajectory_has(trajectory, i) || scale == 0)
                continue;
            error =
                fmax(error, fabs(trajectory_row(trajectory, k)[ROW_STATE + i] - state[i]) / scale);
            allowed = fmax(allowed, shift[i] / scale);
        }
        closer += error < far_closer * allowed;
        tried++;
    }
    /* A lone last row that is off the grid was cut short to land on a time that was asked for. */
    trajectory->exact_times = first > 0 || (tried > 0 && closer == tried);
    free(state);
}

/* The values are the true ones where those are known: a file that blows up would hide its own early
 * errors behind the rounding of its last rows. */
static void raise_resolutions(FileSource *file, size_t index)
{
    const Trajectory *trajectory = file->trajectory;
    const Truth *truth = file->truth;
    size_t dim = trajectory->dim, count = truth->system->quantity_count;
    double t = row_time(trajectory, index), *state = file->state, *shift = file->other;
    memset(shift, 0, dim * sizeof *shift);
    if (truth_reaches(truth, t))
        true_state_and_shift(trajectory, truth, index, state, shift);
    else
        memcpy(state, trajectory_row(trajectory, index) + ROW_STATE, dim * sizeof *state);
    double *sums = allocate(count, sizeof *sums);
    quantities_at(file, t, state, file->values);
    for (size_t i = 0; i < dim; i++) {
        if (!trajectory_has(trajectory, i))
            continue;
        double value = state[i];
        double rounding = trajectory_rounding(trajectory, ROW_STATE + i, value) +
                          (trajectory->is_float ? FLT_EPSILON : DBL_EPSILON) * fabs(value) / 2;
        file->resolutions[i] = fmax(file->resolutions[i], rounding + shift[i]);
        for (int timed = 0; timed <= (shift[i] > 0); timed++) {
            state[i] = value + (timed ? shift[i] : rounding);
            quantities_at(file, t, state, file->nudged);
            for (size_t q = 0; q < count; q++)
                if (!timed || !truth->quantities[q].conserved)
                    sums[q] += fabs(file->nudged[q] - file->values[q]);
        }
        state[i] = value;
    }
    for (size_t q = 0; q < count; q++)
        if (isfinite(sums[q]))
            file->resolutions[dim + q] = fmax(file->resolutions[dim + q], sums[q]);
    free(sums);
}

static void find_resolutions(FileSource *file)
{
    const Trajectory *trajectory = file->trajectory;
    const Truth *truth = file->truth;
    const System *system = truth->system;
    for (size_t i = 0; i < system->dim; i++)
        file->resolutions[i] = trajectory_has(trajectory, i) ? 0 : NAN;
    for (size_t q = 0; q < system->quantity_count; q++)
        file->resolutions[system->dim + q] = trajectory_gives(trajectory, system, q) ? 0 : NAN;
    /* Without a truth, only the opening of the file can be relied on. */
    size_t last =
        row_before(trajectory, truth->motion.reach > 0 ? truth->motion.reach : truth->duration / 8);
    raise_resolutions(file, last);
    for (size_t k = 0; k < RESOLUTION_SAMPLES; k++)
        raise_resolutions(file, (size_t)(fmod((double)k * (sqrt(5) - 1) / 2, 1) * (double)last));
}

static void record_resolutions(Record *record, const FileSource *file)
{
    const Truth *truth = file->truth;
    double coarsest = NAN;
    for (size_t i = 0; i < truth->system->dim; i++) {
        record->resolution = fmax(record->resolution, file->resolutions[i]);
        if (!truth->motion.states || !(truth->motion.states[i].scale > 0))
            continue;
        double share = file->resolutions[i] / truth->motion.states[i].scale;
        coarsest = fmax(coarsest, share);
        if (record->path_error > 0 &&
            strcmp(record->path_state, truth->system->states[i].name) == 0)
            record->path_resolution = share;
    }
    if (isnan(record->path_resolution))
        record->path_resolution = coarsest;
}

Status trajectory_measure(Record *record, const Trajectory *trajectory, const Truth *truth,
                          const Method *method, double steps, CurveFiles files, Error *err)
{
    size_t dim = trajectory->dim, count = truth->system->quantity_count;
    FileSource file = {trajectory, truth, steps,
                       .resolutions =
                           allocate(3 * (dim + count) + truth->tape.count, sizeof(double))};
    file.state = file.resolutions + dim + count;
    file.other = file.state + dim;
    file.values = file.other + dim;
    file.nudged = file.values + count;
    file.work = file.nudged + count;
    find_resolutions(&file);
    RowSource source = {
        .self = &file,
        .read = read_file,
        .epsilon = trajectory->is_float ? FLT_EPSILON : DBL_EPSILON,
        .undamped = method && method->traits & (METHOD_SYMMETRIC | METHOD_SYMPLECTIC),
        .adaptive = !trajectory->even.count,
        .resolutions = file.resolutions,
        .skips_steps = true,
    };
    Status status = measure(record, &source, truth, files, err);
    record_resolutions(record, &file);
    free(file.resolutions);
    return status == OK ? trajectory_status(trajectory, err) : status;
}
