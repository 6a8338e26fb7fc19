#include "check/suspicion.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "check/row_times.h"
#include "results/record.h"

static const double degrees = 180 / M_PI;
/* An explanation must leave no more than this share of the error. */
static const double left_over = 0.1;

typedef struct {
    const Trajectory *file;
    const Truth *truth;
    const double *start;
    double *state;
} FileOpening;

static double value_at(const FileOpening *opening, size_t row, size_t state)
{
    return trajectory_row(opening->file, row)[ROW_STATE + state];
}

/* To the file's digits, or a float's, or the six that a constant is often typed with. */
static bool is_written_as(const FileOpening *opening, size_t row, size_t state, double expected)
{
    const double typed = 5e-6;
    const Motion *motion = &opening->truth->motion;
    double value = value_at(opening, row, state);
    double slack = opening->file->may_be_float ? typed : 8 * DBL_EPSILON;
    double size = fmax(fabs(expected), motion->states ? motion->states[state].scale : 0);
    return !(fabs(value - expected) >
             1.01 * trajectory_rounding(opening->file, ROW_STATE + state, value) + slack * size);
}

/* The first state in which a row differs from the start; dim if there is none. */
static size_t differs_from_start(const FileOpening *opening, size_t row)
{
    size_t i = 0;
    while (i < opening->file->dim && is_written_as(opening, row, i, opening->start[i]))
        i++;
    return i;
}

/* The largest gap from a row to the true state at t, as a share of a state's range. It leaves that
 * true state in the opening's. */
static double gap(const FileOpening *opening, size_t row, double t, size_t *worst)
{
    double largest = 0;
    truth_at(opening->truth, t, opening->state, NULL);
    for (size_t i = 0; i < opening->file->dim; i++) {
        double share = fabs(value_at(opening, row, i) - opening->state[i]) /
                       opening->truth->motion.states[i].scale;
        if (share > largest && isfinite(share) &&
            !is_written_as(opening, row, i, opening->state[i])) {
            largest = share;
            *worst = i;
        }
    }
    return largest;
}

/* The factor, of those that units and signs bring, that makes the true state into the file's over
 * the first swing; NaN if there is none. */
static double find_factor(const FileOpening *opening, size_t state)
{
    const double factors[] = {degrees, 1 / degrees, -1, 100, 1000, 0.01, 0.001};
    const size_t samples = 16;
    const Truth *truth = opening->truth;
    double first = row_time(opening->file, 0), misses[COUNT_OF(factors)] = {0};
    double length = fmin(truth->period / 2, (truth->motion.reach - first) / 4);
    size_t last = row_before(opening->file, first + length);
    Extent moved = no_extent;
    for (size_t k = 0; k <= last; k += 1 + last / samples) {
        truth_at(truth, row_time(opening->file, k), opening->state, NULL);
        double value = value_at(opening, k, state), expected = opening->state[state];
        extent_add(&moved, expected);
        for (size_t f = 0; f < COUNT_OF(factors); f++)
            misses[f] = fmax(misses[f], fabs(value / factors[f] - expected));
    }
    for (size_t f = 0; f < COUNT_OF(factors); f++)
        if (last > 1 && misses[f] < left_over * extent_span(moved))
            return factors[f];
    return NAN;
}

static Suspicion suspect(const FileOpening *opening, SlipKind kind, size_t row, size_t state,
                         double expected)
{
    return (Suspicion){kind,     state, row_time(opening->file, row), value_at(opening, row, state),
                       expected, NAN};
}

static Suspicion suspect_at_start(const FileOpening *opening)
{
    const Trajectory *file = opening->file;
    size_t state = differs_from_start(opening, 0), unused = 0;
    if (state == file->dim)
        return (Suspicion){.kind = SLIP_NONE};
    double expected = opening->start[state], ratio = value_at(opening, 0, state) / expected;
    double next = file->count > 1 ? row_time(file, 1) : INFINITY;
    SlipKind kind = SLIP_START;
    if (fabs(ratio / degrees - 1) < 1e-3 || fabs(ratio * degrees - 1) < 1e-3)
        kind = SLIP_START_IN_DEGREES;
    else if (next <= opening->truth->motion.reach &&
             gap(opening, 0, next, &unused) < 3 * left_over * gap(opening, 0, 0, &unused))
        kind = SLIP_ROWS_AHEAD;
    return suspect(opening, kind, 0, state, expected);
}

/* A file that begins within a row of the start has had no time to gather a large error. */
static Suspicion suspect_later(const FileOpening *opening)
{
    const Trajectory *file = opening->file;
    size_t state = 0, unused = 0;
    if (file->count < 3 || row_time(file, 2) > opening->truth->motion.reach ||
        row_time(file, 0) > 1.5 * row_spacing(file))
        return (Suspicion){.kind = SLIP_NONE};
    double later = gap(opening, 2, row_time(file, 2), &unused);
    double first = gap(opening, 0, row_time(file, 0), &state);
    if (first > TRUSTED_SHARE && fabs(later - first) < left_over * first)
        return suspect(opening, SLIP_START, 0, state, opening->state[state]);
    return (Suspicion){.kind = SLIP_NONE};
}

static Suspicion search(const FileOpening *opening)
{
    const Trajectory *file = opening->file;
    const Truth *truth = opening->truth;
    for (size_t i = 0; row_time(file, 0) < truth->motion.reach && i < file->dim; i++) {
        double factor = trajectory_has(file, i) ? find_factor(opening, i) : NAN;
        if (!isnan(factor))
            return (Suspicion){factor == degrees ? SLIP_DEGREES : SLIP_FACTOR, i, .factor = factor};
    }
    size_t first = file->reversed ? file->count - 1 : 0, state = 0;
    double t = row_time(file, first);
    if (t > 0 && truth_reaches(truth, t) && differs_from_start(opening, first) == file->dim &&
        gap(opening, first, t, &state) > 0 && file->complete &&
        (!file->reversed || differs_from_start(opening, 0) < file->dim))
        return suspect(opening, SLIP_CLOCK, first, state, opening->start[state]);
    return row_time(file, 0) == 0 ? suspect_at_start(opening) : suspect_later(opening);
}

Suspicion find_suspicion(const Trajectory *trajectory, const Truth *truth)
{
    FileOpening opening = {trajectory, truth, truth->values + truth->system->parameter_count,
                           allocate(trajectory->dim, sizeof(double))};
    Suspicion found = search(&opening);
    free(opening.state);
    return found;
}
