#include "measure/metrics.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "measure/path.h"
#include "measure/period.h"
#include "measure/quantity.h"
#include "measure/stability.h"
#include "measure/trend.h"

/* The reference costs many steps' time. It is consulted at each of this many first steps, and from
 * then on at this many evenly spaced times over the run. */
enum { CHECKS = 100000 };

struct Metrics {
    const RowSource *source;
    const Truth *truth;
    uint64_t rows_seen;
    double checked_until; /* the first step after this time is due for a check */
    double *last_row;     /* of the block before */

    QuantityMeter *quantities;
    bool any_defined, any_changing; /* a changing one is held against the reference */
    Sampler opening;
    TurnCounter turns;
    bool counting_turns;
    PathMeter path; /* if there is a true motion */

    double *true_state, *true_values;
    double *errors; /* a copy of the block */
    size_t error_capacity;
};

static bool has_path(const Metrics *metrics)
{
    return metrics->truth->motion.reach > 0;
}

static bool is_changing(const Truth *truth, size_t quantity)
{
    return truth->system->quantities[quantity].defined && !truth->quantities[quantity].conserved;
}

Metrics *metrics_new(const RowSource *source, const Truth *truth)
{
    const System *system = truth->system;
    Window window = ripple_window(truth->duration, truth->period);
    Metrics *metrics = allocate(1, sizeof *metrics);
    *metrics = (Metrics){
        .source = source,
        .truth = truth,
        .last_row = allocate(row_width(system), sizeof(double)),
        .quantities = allocate(system->quantity_count, sizeof(QuantityMeter)),
        .opening = sampler_new(row_width(system), window.until, window.times),
        .turns = turn_counter_new(system->dim),
        .true_state = allocate(system->dim, sizeof(double)),
        .true_values = allocate(system->quantity_count, sizeof(double)),
    };
    for (size_t q = 0; q < system->quantity_count; q++) {
        quantity_meter_init(&metrics->quantities[q], truth, q);
        metrics->any_defined |= system->quantities[q].defined;
        metrics->any_changing |= is_changing(truth, q);
    }
    metrics->counting_turns = metrics->any_defined;
    if (has_path(metrics))
        metrics->path = path_meter_new(source, truth);
    return metrics;
}

void metrics_free(Metrics *metrics)
{
    if (has_path(metrics))
        path_meter_free(&metrics->path);
    kept_free(&metrics->opening.kept);
    free(metrics->turns.swings);
    free(metrics->last_row);
    free(metrics->quantities);
    free(metrics->true_state);
    free(metrics->true_values);
    free(metrics->errors);
    free(metrics);
}

/* Compares row i with the truth. The quantities are left out of a check that is only for the path,
 * so that their errors are evenly sampled. */
static void check(Metrics *metrics, const RowBlock *block, size_t i, bool with_quantities)
{
    const Truth *truth = metrics->truth;
    const double *row = block_row(block, i);
    if (with_quantities && metrics->counting_turns)
        metrics->counting_turns =
            turn_counter_follow(&metrics->turns, row[ROW_TIME], row + ROW_STATE, TREND_TURNS);
    if (!has_path(metrics))
        return;

    bool reached = truth_reaches(truth, row[ROW_TIME]);
    with_quantities = with_quantities && reached && metrics->any_changing;
    if (reached)
        truth_at(truth, row[ROW_TIME], metrics->true_state,
                 with_quantities ? metrics->true_values : NULL);
    const double *before = i > 0                ? row - block->width
                           : metrics->rows_seen ? metrics->last_row
                                                : NULL;
    path_see(&metrics->path, before, row, reached ? metrics->true_state : NULL);
    for (size_t q = 0; with_quantities && q < truth->system->quantity_count; q++)
        if (is_changing(truth, q))
            metrics->errors[i * block->width + ROW_CHANGE(truth->system->dim, q)] =
                quantity_check(&metrics->quantities[q], row, metrics->true_values[q]);
}

static RowBlock copy_unchecked(Metrics *metrics, const RowBlock *block)
{
    const System *system = metrics->truth->system;
    if (block->count > metrics->error_capacity) {
        metrics->errors = reallocate(metrics->errors, block->count * block->width, sizeof(double));
        metrics->error_capacity = block->count;
    }
    memcpy(metrics->errors, block->rows, block->count * block->width * sizeof(double));
    for (size_t q = 0; q < system->quantity_count; q++) {
        double *errors = metrics->errors + ROW_CHANGE(system->dim, q);
        for (size_t i = 0, count = is_changing(metrics->truth, q) ? block->count : 0; i < count;
             i++)
            errors[i * block->width] = NAN;
    }
    return (RowBlock){metrics->errors, block->count, block->width, block->time_before};
}

RowBlock metrics_see(Metrics *metrics, const RowBlock *block)
{
    for (size_t q = 0; q < metrics->truth->system->quantity_count; q++)
        quantity_see(&metrics->quantities[q], block);
    if (metrics->any_defined)
        sampler_see(&metrics->opening, block);
    if (has_path(metrics))
        path_count_overruns(&metrics->path, block);
    RowBlock errors = metrics->any_changing ? copy_unchecked(metrics, block) : *block;

    double duration = metrics->truth->duration, spacing = duration / CHECKS;
    for (size_t i = 0; i < block->count;) {
        double t = block_row(block, i)[ROW_TIME];
        double called_for = has_path(metrics) ? path_next_time(&metrics->path) : INFINITY;
        bool due = metrics->rows_seen + i <= CHECKS || t > metrics->checked_until;
        if (!due && t < called_for) {
            i = block_next_after(block, i, fmin(metrics->checked_until, nextafter(called_for, 0)));
            continue;
        }
        if (due && metrics->rows_seen + i >= CHECKS)
            metrics->checked_until =
                fmin(duration, (floor(t / spacing) + 1) * spacing) * (1 - DBL_EPSILON);
        check(metrics, block, i++, due);
    }
    memcpy(metrics->last_row, block_row(block, block->count - 1), block->width * sizeof(double));
    metrics->rows_seen += block->count;
    return errors;
}

void metrics_finish(Metrics *metrics, Record *record)
{
    if (metrics->any_defined)
        quantities_finish(
            record, metrics->quantities,
            &(RunEvidence){metrics->source, &metrics->opening, metrics->turns.swings});
    if (has_path(metrics))
        path_finish(&metrics->path, record);
    judge_stability(record, metrics->source, metrics->truth,
                    has_path(metrics) ? &metrics->path : NULL);
}
