#include "measure/quantity.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "measure/ripple.h"
#include "measure/rounding.h"
#include "measure/sensitivity.h"
#include "measure/trend.h"

/* The rows at which a run's sensitivities are found. */
enum { PROBES = 13 };
/* A state that turns no more often than this makes one pulse, or none. */
enum { PULSE_TURNS = 2 };

void quantity_meter_init(QuantityMeter *meter, const Truth *truth, size_t index)
{
    *meter = (QuantityMeter){truth, index, NAN, NAN, no_extent, .lost_at = NAN};
    history_init(&meter->errors,
                 truth->quantities[index].conserved ? truth->duration : truth->motion.reach);
}

void quantity_see(QuantityMeter *meter, const RowBlock *block)
{
    size_t dim = meter->truth->system->dim, value = ROW_VALUE(dim, meter->index), count = 0;
    if (!meter->truth->system->quantities[meter->index].defined || !isnan(meter->lost_at))
        return;
    while (count < block->count && isfinite(block_row(block, count)[value]))
        count++;
    if (count < block->count)
        meter->lost_at = block_row(block, count)[ROW_TIME];
    if (count == 0)
        return;

    Extent extent = extent_of(block->rows + value, block->width, count);
    extent_add(&meter->extent, extent.low);
    extent_add(&meter->extent, extent.high);
    if (isnan(block->time_before)) {
        meter->initial = block->rows[value];
        history_begin_at(&meter->errors, block->rows[ROW_TIME]);
    }
    meter->final = block_row(block, count - 1)[value];
    if (meter->truth->quantities[meter->index].conserved)
        history_add(&meter->errors, block->rows + ROW_TIME,
                    block->rows + ROW_CHANGE(dim, meter->index), block->width, count);
}

double quantity_check(QuantityMeter *meter, const double *row, double true_value)
{
    if (row[ROW_TIME] >= meter->lost_at || !isfinite(true_value))
        return NAN;
    double gap = row[ROW_VALUE(meter->truth->system->dim, meter->index)] - true_value;
    double error = truth_quantity_error(meter->truth, row[ROW_TIME], meter->index, gap);
    history_add(&meter->errors, &row[ROW_TIME], &error, 1, 1);
    return error;
}

static size_t probe_stride(const KeptRows *rows)
{
    return 1 + rows->count / PROBES;
}

/* The size of the terms that make up each quantity, which sets its round-off: the sum over the
 * states of |y dQ/dy|. Q alone will not do: it may be 0 throughout, and an angle that has wound far
 * carries a large rounding error. */
static void find_magnitudes(double *magnitudes, Sensitivity *sensitivity, Rounding *rounding,
                            const KeptRows *rows, const Record *record)
{
    size_t stride = probe_stride(rows), probes = (rows->count + stride - 1) / stride;
    for (size_t k = 0; k < probes + (record->status == RUN_OK); k++) {
        const double *row = k < probes ? kept_row(rows, k * stride) : NULL;
        double t = row ? row[ROW_TIME] : record->t_reached;
        const double *state = row ? row + ROW_STATE : record->final;
        sensitivity_at(sensitivity, t, state, NULL);
        rounding_probe(rounding, t, state);
        for (size_t q = 0; q < record->quantity_count; q++)
            magnitudes[q] = fmax(magnitudes[q], sensitivity->sums[q]);
    }
}

/* Without a true motion, the opening of the run stands in for it. */
static void find_scales(double *scales, Sensitivity *sensitivity, const KeptRows *rows,
                        const Truth *truth)
{
    const System *system = truth->system;
    if (truth->motion.reach > 0) {
        for (size_t q = 0; q < system->quantity_count; q++)
            scales[q] = truth->quantities[q].scale;
        return;
    }
    size_t stride = probe_stride(rows), width = rows->width + 1;
    double *ranges = allocate(system->dim, sizeof *ranges);
    for (size_t i = 0; rows->count && i < system->dim; i++)
        ranges[i] = extent_span(extent_of(rows->cells + ROW_STATE + i, width, rows->count));
    quantity_scales(scales, sensitivity, rows->cells, stride * width,
                    (rows->count + stride - 1) / stride, ranges);
    free(ranges);
}

/* The truth is taken at the run's own times, so that sparse steps bias both ripples alike. */
static void measure_ripples(QuantityRecord *out, const QuantityMeter *meter, const Sampler *opening)
{
    const Truth *truth = meter->truth;
    size_t count = opening->kept.count, dim = truth->system->dim;
    if (opening->next < opening->times)
        return;
    double *times = allocate(2 * count + dim + truth->system->quantity_count, sizeof *times);
    double *values = times + count, *state = values + count, *true_values = state + dim;
    for (size_t i = 0; i < count; i++) {
        times[i] = kept_row(&opening->kept, i)[ROW_TIME];
        values[i] = kept_row(&opening->kept, i)[ROW_CHANGE(dim, meter->index)];
    }
    out->ripple = ripple_of(times, values, count);
    if (out->conserved && !isnan(out->ripple)) {
        out->true_ripple = 0;
    } else if (!out->conserved && truth_reaches(truth, times[count - 1])) {
        for (size_t i = 0; i < count; i++) {
            truth_at(truth, times[i], state, true_values);
            values[i] = true_values[meter->index];
        }
        out->true_ripple = ripple_of(times, values, count);
    }
    free(times);
}

/* Whether a state of the true motion has all but stopped by the last quarter of the run. */
static bool comes_to_rest(const Truth *truth, size_t state)
{
    const double faint = 0.01; /* of its range */
    if (truth->motion.reach < truth->duration)
        return false;
    const StateMotion *own = &truth->motion.states[state];
    return extent_span(own->quarters[QUARTERS - 1]) <= faint * own->scale;
}

/* Only the states that a quantity depends on have a say. */
static MotionKind motion_kind(const QuantityMeter *meter, const Rounding *rounding,
                              const Swing *swings)
{
    size_t turns = 0;
    bool rests = true;
    for (size_t i = 0; i < meter->truth->system->dim; i++) {
        if (rounding_terms(rounding, meter->index)[i] == 0)
            continue;
        turns = swings[i].turns > turns ? swings[i].turns : turns;
        rests = rests && comes_to_rest(meter->truth, i);
    }
    if (turns >= TREND_TURNS)
        return rests ? MOTION_DIES_AWAY : MOTION_OSCILLATES;
    return rests || turns <= PULSE_TURNS ? MOTION_PASSES : MOTION_FEW_SWINGS;
}

/* How far the roundings of one state can add up along a run, in units of one of them. */
static double roundings_added(const System *system, size_t state, const RunEvidence *run,
                              const Record *record, MotionKind motion)
{
    /* A coefficient is rounded the same way at every step, which costs a rounding on each swing. */
    const Swing *swing = &run->swings[state];
    double bias = swing->turns ? (double)swing->turns * record->t_reached / swing->turned_at : 0;
    if (run->source->compensated)
        return bias;
    /* Sums round at random, unless nearly the same increment is added time after time. Then each
     * step may be off the same way, on average by a quarter of the last place. */
    double steps = record->counts.steps, walk = sqrt(fmax(steps, record->counts.evaluations));
    bool uniform = motion == MOTION_PASSES || !expr_varies(system->graph, system->rhs[state]);
    return bias + (uniform && swing->direction != 0 ? fmax(walk, steps / 4) : walk);
}

/* Of a difference between two rows' values. */
static double resolution_of(const QuantityMeter *meter, const RunEvidence *run)
{
    const double *resolutions = run->source->resolutions;
    return resolutions ? 2 * resolutions[meter->truth->system->dim + meter->index]
                       : run->source->epsilon * meter->truth->quantities[meter->index].blur;
}

/* Q(0) is only as good as the run's precision; Q_true(t) is handed over as a double. */
static double floor_of(const QuantityMeter *meter, const RunEvidence *run, double magnitude)
{
    const TrueQuantity *truth = &meter->truth->quantities[meter->index];
    double floor = truth->conserved ? run->source->epsilon * magnitude / 2
                                    : fmax(truth->uncertainty, DBL_EPSILON * magnitude / 2);
    return fmax(floor, resolution_of(meter, run));
}

static Trend find_trend(const Record *record, const QuantityMeter *meter, const RunEvidence *run,
                        const Rounding *rounding, double magnitude, double scale)
{
    const System *system = meter->truth->system;
    const QuantityRecord *own = &record->quantities[meter->index];
    const double *terms = rounding_terms(rounding, meter->index);
    MotionKind motion = motion_kind(meter, rounding, run->swings);
    double epsilon = run->source->epsilon, once = 0, added = 0;
    for (size_t i = 0; i < system->dim; i++) {
        once += terms[i];
        added = hypot(added, terms[i] * roundings_added(system, i, run, record, motion));
    }
    /* A formula is worked out in doubles at the least, and afresh for each row. */
    double formula = fmin(epsilon, DBL_EPSILON) * rounding->formulas[meter->index];
    return trend_of(&(TrendEvidence){
        .history = &meter->errors,
        .conserved = own->conserved,
        .motion = motion,
        .resonant = !run->source->adaptive &&
                    steps_resonate(&run->opening->kept, terms, system->dim, record->counts.steps),
        .rounding = fmax(fmax(epsilon * once, formula), resolution_of(meter, run)),
        .added_up = epsilon * added,
        /* A motion that soon dies away moves little for most of the time. */
        .scale = fmax(scale, own->true_change),
        .floor = floor_of(meter, run, magnitude),
    });
}

static void record_error(QuantityRecord *out, const History *errors, Trend trend)
{
    out->error = history_largest(errors);
    out->drift = history_slope(errors);
    record_set(&out->trend, trend.verdict);
    out->band = trend.band.value;
    out->band_uncertainty = trend.band.uncertainty;
    out->steady_drift = trend.drift.value;
    out->steady_drift_uncertainty = trend.drift.uncertainty;
}

/* Sums over a run that blows up can overflow, though every row is finite. */
static void drop_overflows(QuantityRecord *out)
{
    double *figures[] = {&out->error,
                         &out->drift,
                         &out->scale,
                         &out->floor,
                         &out->ripple,
                         &out->band,
                         &out->band_uncertainty,
                         &out->steady_drift,
                         &out->steady_drift_uncertainty};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        if (!isfinite(*figures[i]))
            *figures[i] = NAN;
}

static void finish_one(Record *record, const QuantityMeter *meter, const RunEvidence *run,
                       const Rounding *rounding, double magnitude, double scale)
{
    const Truth *truth = meter->truth;
    const TrueQuantity *true_quantity = &truth->quantities[meter->index];
    QuantityRecord *out = &record->quantities[meter->index];
    out->conserved = true_quantity->conserved;
    out->true_change = out->conserved ? NAN : true_quantity->change;
    out->initial = meter->initial;
    record_set(&out->trend, "unclear");
    if (run->source->resolutions && isnan(resolution_of(meter, run))) {
        record_set(&out->trend, "");
        return;
    }
    bool cut_short = record->status == RUN_OK && !isnan(meter->lost_at);
    if (cut_short)
        record_add_note(
            record, "%s%s is not finite at t = %s", meter->index == ENERGY ? "the " : "",
            truth->system->quantities[meter->index].name, truth_time(truth, meter->lost_at).text);
    if (isnan(meter->initial))
        return;

    magnitude = fmax(magnitude, fmax(-meter->extent.low, meter->extent.high));
    scale = scale > 0 ? scale : magnitude;
    Trend trend = find_trend(record, meter, run, rounding, magnitude, scale);
    if (cut_short) {
        /* Its figures would leave out the worst, but growth up to there is growth. */
        if (strcmp(trend.verdict, "drifting") == 0)
            record_set(&out->trend, trend.verdict);
        return;
    }
    out->final = meter->final;
    out->min = meter->extent.low;
    out->max = meter->extent.high;
    out->scale = scale;
    measure_ripples(out, meter, run->opening);
    if (out->conserved || truth->motion.reach > 0) {
        out->floor = floor_of(meter, run, magnitude);
        record_error(out, &meter->errors, trend);
    }
    drop_overflows(out);
}

void quantities_finish(Record *record, const QuantityMeter *meters, const RunEvidence *run)
{
    const Truth *truth = meters->truth;
    const System *system = truth->system;
    double *magnitudes = allocate(2 * system->quantity_count, sizeof *magnitudes);
    double *scales = magnitudes + system->quantity_count;
    Sensitivity sensitivity =
        sensitivity_new(&truth->tape, system, truth->values, truth->reference);
    Rounding rounding = rounding_new(&truth->tape, system->dim, sensitivity.values);
    find_magnitudes(magnitudes, &sensitivity, &rounding, &run->opening->kept, record);
    find_scales(scales, &sensitivity, &run->opening->kept, truth);
    for (size_t q = 0; q < system->quantity_count; q++)
        if (system->quantities[q].defined)
            finish_one(record, &meters[q], run, &rounding, magnitudes[q], scales[q]);
    rounding_free(&rounding);
    sensitivity_free(&sensitivity);
    free(magnitudes);
}
