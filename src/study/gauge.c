#include "study/gauge.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "expr/tape.h"
#include "study/rhythm.h"
#include "study/ripple.h"
#include "study/trend.h"

/* The reference costs many steps' time. It is consulted at each of this many first steps, and from
 * then on at this many evenly spaced times over the run. */
enum { CHECKS = 100000 };

struct Gauge {
    const Measurement *measurement;
    size_t dim;
    bool conservative, has_energy;
    uint64_t rows_seen;
    double checked_until; /* the first step after this time is due for a check */

    double energy_initial, energy_final, energy_min, energy_max, kinetic_max;
    double energy_lost_at; /* when it first was not finite, which ends its figures; else NaN */
    History history;
    Sampler ripple;
    TurnCounter turns;

    double *allowed;      /* by state: the error that ends trust */
    double trust_lost_at; /* NaN while it lasts */
    double last_trusted;  /* the time of the last check that was passed */
    double *truth, *errors;
    size_t error_capacity;
};

/* 1% of each state's range. A state that does not move has none, so it borrows the largest; and if
 * nothing moves, its own size or 1 stands in. The caller frees the array. */
static double *allowed_errors(const Reference *reference, size_t dim)
{
    const double *ranges = reference_ranges(reference);
    const double still = 1e-12; /* a range below this share of a size is no motion */
    double *allowed = allocate(dim, sizeof *allowed), largest = 0, largest_size = 0;
    for (size_t i = 0; i < dim; i++) {
        largest = fmax(largest, ranges[i]);
        largest_size = fmax(largest_size, fabs(reference_final(reference)[i].hi));
    }
    bool moves = largest > DBL_EPSILON * largest_size;
    for (size_t i = 0; i < dim; i++) {
        double size = fabs(reference_final(reference)[i].hi);
        double negligible = still * fmax(size, largest);
        double range = ranges[i] > negligible ? ranges[i] : largest;
        allowed[i] = 0.01 * (moves && range > negligible ? range : fmax(size, 1));
    }
    return allowed;
}

Gauge *gauge_new(const Measurement *measurement, bool conservative)
{
    const System *system = measurement->experiment->system;
    double duration = measurement->problem.duration.hi;
    Window window = ripple_window(duration, measurement->period);
    Gauge *gauge = allocate(1, sizeof *gauge);
    *gauge = (Gauge){
        .measurement = measurement,
        .dim = system->dim,
        .conservative = conservative,
        .has_energy = system->energy != EXPR_NONE,
        .energy_min = INFINITY,
        .energy_max = -INFINITY,
        .energy_lost_at = NAN,
        .ripple = sampler_new(ROW_STATE + system->dim, window.until, window.times),
        .turns = turn_counter_new(system->dim),
        .trust_lost_at = NAN,
        .truth = allocate(system->dim, sizeof *gauge->truth),
    };
    history_init(&gauge->history, duration);
    if (measurement->reference)
        gauge->allowed = allowed_errors(measurement->reference, system->dim);
    return gauge;
}

void gauge_free(Gauge *gauge)
{
    kept_free(&gauge->ripple.kept);
    free(gauge->turns.swings);
    free(gauge->allowed);
    free(gauge->truth);
    free(gauge->errors);
    free(gauge);
}

static bool follows_energy(const Gauge *gauge)
{
    return gauge->has_energy && isnan(gauge->energy_lost_at);
}

/* Gives the number of leading rows whose energy is finite. */
static size_t see_energies(Gauge *gauge, const Block *block)
{
    size_t count = 0;
    while (count < block->count && isfinite(block_row(block, count)[ROW_ENERGY]))
        count++;
    if (count < block->count)
        gauge->energy_lost_at = block_row(block, count)[ROW_TIME];
    if (count == 0)
        return 0;

    Extent energy = extent_of(block->rows + ROW_ENERGY, block->width, count);
    gauge->energy_min = fmin(gauge->energy_min, energy.low);
    gauge->energy_max = fmax(gauge->energy_max, energy.high);
    gauge->kinetic_max =
        fmax(gauge->kinetic_max, extent_of(block->rows + ROW_KINETIC, block->width, count).high);
    if (gauge->rows_seen == 0)
        gauge->energy_initial = block->rows[ROW_ENERGY];
    gauge->energy_final = block_row(block, count - 1)[ROW_ENERGY];
    if (gauge->conservative)
        history_add(&gauge->history, block->rows + ROW_TIME, block->rows + ROW_ENERGY_CHANGE,
                    block->width, count);
    sampler_see(&gauge->ripple, &(Block){block->rows, count, block->width, block->time_before});
    return count;
}

/* Compares a row with the reference. `energy_error` is NULL unless that is wanted too. */
static void check(Gauge *gauge, const double *row, double *energy_error)
{
    if (gauge->turns.most < TREND_TURNS)
        turn_counter_see(&gauge->turns, row + ROW_STATE);
    const Reference *reference = gauge->measurement->reference;
    bool trusted = isnan(gauge->trust_lost_at);
    if (!reference || !(trusted || energy_error))
        return;

    double true_energy = NAN;
    reference_at(reference, row[ROW_TIME], gauge->truth, energy_error ? &true_energy : NULL);
    for (size_t i = 0; trusted && i < gauge->dim; i++)
        if (!(fabs(row[ROW_STATE + i] - gauge->truth[i]) <= gauge->allowed[i]))
            gauge->trust_lost_at = row[ROW_TIME];
    if (isnan(gauge->trust_lost_at))
        gauge->last_trusted = row[ROW_TIME];
    if (energy_error && isfinite(true_energy)) {
        *energy_error = row[ROW_ENERGY] - true_energy;
        history_add(&gauge->history, &row[ROW_TIME], energy_error, 1, 1);
    }
}

static double *unchecked_errors(Gauge *gauge, size_t count)
{
    if (count > gauge->error_capacity) {
        gauge->errors = reallocate(gauge->errors, count, sizeof *gauge->errors);
        gauge->error_capacity = count;
    }
    for (size_t i = 0; i < count; i++)
        gauge->errors[i] = NAN;
    return gauge->errors;
}

const double *gauge_see(Gauge *gauge, const Block *block)
{
    size_t with_energy = follows_energy(gauge) ? see_energies(gauge, block) : 0;
    double *errors =
        gauge->has_energy && !gauge->conservative ? unchecked_errors(gauge, block->count) : NULL;

    double duration = gauge->measurement->problem.duration.hi, spacing = duration / CHECKS;
    for (size_t i = 0; i < block->count;) {
        const double *row = block_row(block, i);
        if (gauge->rows_seen + i > CHECKS && row[ROW_TIME] <= gauge->checked_until) {
            i = block_next_after(block, i, gauge->checked_until);
            continue;
        }
        double next_due = fmin(duration, (floor(row[ROW_TIME] / spacing) + 1) * spacing);
        gauge->checked_until = next_due * (1 - DBL_EPSILON);
        check(gauge, row, errors && i < with_energy ? &errors[i] : NULL);
        i++;
    }
    gauge->rows_seen += block->count;
    return errors;
}

/* The sum over the states of |y dE/dy|: what a relative change of the state does to the energy.
 * Nudges `state` and puts it back. */
static double sensitivity_at(const Tape *tape, const Record *record, double t, double *state,
                             size_t dim)
{
    const double nudge = 1e-6;
    double *work = allocate(tape->count, sizeof *work), energy, nudged, sum = 0;
    tape_evaluate(tape, t, state, record->values, work, &energy);
    for (size_t i = 0; i < dim; i++) {
        double saved = state[i];
        state[i] *= 1 - nudge;
        tape_evaluate(tape, t, state, record->values, work, &nudged);
        state[i] = saved;
        sum += fabs(nudged - energy) / nudge;
    }
    free(work);
    return isfinite(sum) ? sum : 0;
}

/* The size of the terms that make up the energy, which sets its round-off. E alone will not do: it
 * may be 0 throughout, and an angle that has wound far carries a large rounding error. */
static double energy_magnitude(const Gauge *gauge, const Record *record)
{
    enum { PROBES = 13 };
    const System *system = gauge->measurement->experiment->system;
    const KeptRows *rows = &gauge->ripple.kept;
    double magnitude = fmax(gauge->kinetic_max, fmax(-gauge->energy_min, gauge->energy_max));
    Tape tape = tape_new(system->graph, &system->energy, 1);
    for (size_t i = 0; i < rows->count; i += 1 + rows->count / PROBES) {
        double *row = kept_row(rows, i);
        magnitude = fmax(magnitude,
                         sensitivity_at(&tape, record, row[ROW_TIME], row + ROW_STATE, gauge->dim));
    }
    if (record->status == RUN_OK)
        magnitude = fmax(
            magnitude, sensitivity_at(&tape, record, record->t_reached, record->final, gauge->dim));
    tape_free(&tape);
    return magnitude;
}

/* The truth is taken at the run's own times, so that sparse steps bias both ripples alike. */
static void measure_ripples(const Gauge *gauge, Record *record)
{
    const Sampler *sampler = &gauge->ripple;
    const Reference *reference = gauge->measurement->reference;
    size_t count = sampler->kept.count;
    if (sampler->next < sampler->times)
        return;
    double *times = allocate(2 * count, sizeof *times), *energies = times + count;
    for (size_t i = 0; i < count; i++) {
        times[i] = kept_row(&sampler->kept, i)[ROW_TIME];
        energies[i] = kept_row(&sampler->kept, i)[ROW_ENERGY_CHANGE];
    }
    record->ripple = ripple_of(times, energies, count);
    if (gauge->conservative && !isnan(record->ripple)) {
        record->true_ripple = 0;
    } else if (reference) {
        for (size_t i = 0; i < count; i++)
            reference_at(reference, times[i], NULL, &energies[i]);
        record->true_ripple = ripple_of(times, energies, count);
    }
    free(times);
}

static void judge_energy_error(const Gauge *gauge, Record *record)
{
    const Measurement *measurement = gauge->measurement;
    double magnitude = energy_magnitude(gauge, record);
    double rounding = precisions[measurement->precision].epsilon * magnitude;
    record->energy_error = history_largest(&gauge->history);
    record->energy_drift = history_slope(&gauge->history);
    /* E(0) is only as good as the run's precision; E_true(t) is handed over as a double. */
    record->energy_floor =
        gauge->conservative
            ? rounding / 2
            : fmax(reference_energy_error(measurement->reference), DBL_EPSILON * magnitude / 2);
    TrendEvidence evidence = {
        .history = &gauge->history,
        .conservative = gauge->conservative,
        .rounding = rounding,
        .roundings = measurement->compensated ? 0 : record->steps,
        .scale = record->energy_scale,
        .floor = record->energy_floor,
        .turns = gauge->turns.most,
    };
    record_set(&record->energy_trend, energy_trend(&evidence));
}

static void finish_energy(const Gauge *gauge, Record *record)
{
    record_set(&record->energy_trend, "unclear");
    bool cut_short = record->status == RUN_OK && !isnan(gauge->energy_lost_at);
    if (cut_short)
        run_add_note(record, "the energy is not finite at t = %.6g", gauge->energy_lost_at);
    if (gauge->energy_min > gauge->energy_max)
        return;
    record->energy_initial = gauge->energy_initial;
    if (cut_short)
        return;
    record->energy_final = gauge->energy_final;
    record->energy_min = gauge->energy_min;
    record->energy_max = gauge->energy_max;
    record->energy_scale =
        gauge->kinetic_max > 0 ? gauge->kinetic_max : energy_magnitude(gauge, record);
    measure_ripples(gauge, record);
    if (gauge->conservative || gauge->measurement->reference)
        judge_energy_error(gauge, record);
}

/* The duration means "never lost", so a loss at the very last step is put at the check before. */
static double trusted_until(const Gauge *gauge, const Record *record)
{
    if (isnan(gauge->trust_lost_at))
        return record->t_reached;
    bool at_the_end = record->status == RUN_OK && gauge->trust_lost_at >= record->t_reached;
    return at_the_end ? gauge->last_trusted : gauge->trust_lost_at;
}

void gauge_finish(const Gauge *gauge, Record *record)
{
    if (gauge->measurement->reference)
        record->trusted_until = trusted_until(gauge, record);
    if (gauge->has_energy)
        finish_energy(gauge, record);
}
