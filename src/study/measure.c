#include "study/measure.h"

#include <math.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "study/envelope.h"
#include "study/gauge.h"
#include "study/series.h"

typedef struct {
    size_t width;
    double last_time;
    Gauge *gauge;
    Envelope *series; /* NULL if none is written */
    Sampler closeup;  /* with no times if none is written */
} Recorder;

Measurement measurement_of(const Experiment *experiment, const Run *run, const Stepper *stepper,
                           const Reference *reference)
{
    return (Measurement){
        .experiment = experiment,
        .stepper = stepper,
        .problem = run_problem(experiment, run),
        .reference = reference,
        .precision = run->scheme.precision,
        .adaptive = run->scheme.adaptive,
        .compensated = run->scheme.compensated,
    };
}

/* The energy matters most. Its error and the first states get envelopes too, though coarser ones:
 * the energy's extremes fall at the same phase of every swing, and would hide the rest of it. */
static Envelope *series_envelope(const Measurement *measurement, bool conservative)
{
    const System *system = measurement->experiment->system;
    bool has_energy = system->energy != EXPR_NONE;
    EnvelopeKey keys[ENVELOPE_MAX_KEYS];
    size_t count = 0;
    if (has_energy)
        keys[count++] = (EnvelopeKey){conservative ? ROW_ENERGY_CHANGE : ROW_ENERGY, 1};
    if (has_energy && !conservative && measurement->reference)
        keys[count++] = (EnvelopeKey){KEY_FROM_CALLER, 2};
    for (size_t i = 0; i < system->dim && i < ENVELOPE_MAX_KEYS - 2; i++)
        keys[count++] = (EnvelopeKey){(int)(ROW_STATE + i), has_energy ? 4 : 1};
    return envelope_new(ROW_STATE + system->dim, measurement->problem.duration.hi,
                        measurement->experiment->samples, keys, count);
}

static Recorder recorder_new(const Measurement *measurement, bool conservative)
{
    const Experiment *experiment = measurement->experiment;
    Recorder recorder = {
        .width = ROW_STATE + experiment->system->dim,
        .last_time = NAN,
        .gauge = gauge_new(measurement, conservative),
    };
    if (measurement->series_path)
        recorder.series = series_envelope(measurement, conservative);
    Window window =
        closeup_window(measurement->problem.duration.hi, measurement->period, experiment->samples);
    if (recorder.series && measurement->closeup_path && window.times >= 2)
        recorder.closeup = sampler_new(recorder.width, window.until, window.times);
    return recorder;
}

static void see(void *context, const double *rows, size_t count)
{
    Recorder *recorder = context;
    if (count == 0)
        return;
    Block block = {rows, count, recorder->width, recorder->last_time};
    const double *energy_errors = gauge_see(recorder->gauge, &block);
    if (recorder->series)
        envelope_see(recorder->series, &block, energy_errors);
    if (recorder->closeup.times)
        sampler_see(&recorder->closeup, &block);
    recorder->last_time = block_row(&block, count - 1)[ROW_TIME];
}

static Status write_curves(const Recorder *recorder, const Measurement *measurement,
                           bool conservative, Error *err)
{
    SeriesFormat format = {
        .system = measurement->experiment->system,
        .reference = measurement->reference,
        .conservative = conservative,
        .adaptive = measurement->adaptive,
        .exact = true,
    };
    Status status =
        series_write(measurement->series_path, envelope_finish(recorder->series), &format, err);
    if (status != OK || !recorder->closeup.times || !envelope_thinned(recorder->series))
        return status;
    format.exact = false;
    return series_write(measurement->closeup_path, &recorder->closeup.kept, &format, err);
}

static void record_outcome(Record *record, const Outcome *outcome, const Wide *final, size_t dim)
{
    record->t_reached = outcome->t_reached;
    record->steps = (double)outcome->steps;
    record->rejected = (double)outcome->rejected;
    record->evaluations = (double)outcome->evaluations;
    record->jacobians = (double)outcome->jacobians;
    record->crossings = (double)outcome->events;
    for (size_t i = 0; i < dim; i++)
        record->final[i] = final[i].hi;
}

static void record_reference(Record *record, const Reference *reference, const Wide *final,
                             size_t dim)
{
    record_set(&record->reference, reference_kind(reference));
    record_set(&record->reference_note, reference_note(reference));
    if (!reference_known(reference)) {
        run_add_note(record, "no reference: %s", reference_note(reference));
        return;
    }
    double error = 0, range = 0;
    for (size_t i = 0; i < dim; i++) {
        error = fmax(error, fabs(wide_difference(final[i], reference_final(reference)[i])));
        range = fmax(range, reference_ranges(reference)[i]);
    }
    record->error = record->status == RUN_OK ? error : NAN;
    record->reference_error = reference_error(reference);
    record->state_range = range;
}

/* Sums over a run that blows up can overflow, though every row is finite. */
static void drop_overflows(Record *record)
{
    double *figures[] = {&record->energy_error, &record->energy_drift, &record->energy_scale,
                         &record->energy_floor, &record->ripple,       &record->error};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        if (!isfinite(*figures[i]))
            *figures[i] = NAN;
}

Status measure(Record *record, const Measurement *measurement, Error *err)
{
    size_t dim = measurement->experiment->system->dim;
    Measurement resolved = *measurement;
    if (resolved.reference && !reference_known(resolved.reference))
        resolved.reference = NULL;
    if (resolved.period == 0)
        resolved.period = motion_period(resolved.reference, dim, resolved.problem.duration.hi);

    Recorder recorder = recorder_new(&resolved, record->conservative);
    Wide *final = allocate(dim, sizeof *final);
    Outcome outcome = {0};
    stepper_run(resolved.stepper, &resolved.problem, &(Observer){see, &recorder}, final, &outcome);

    Status status = interrupted() ? fail(err, INTERRUPTED, "interrupted") : OK;
    if (status == OK) {
        record->status = outcome.status;
        if (outcome.note[0])
            run_add_note(record, "%s", outcome.note);
    }
    if (status == OK && outcome.status != RUN_UNSUPPORTED) {
        record_outcome(record, &outcome, final, dim);
        gauge_finish(recorder.gauge, record);
        if (measurement->reference)
            record_reference(record, measurement->reference, final, dim);
        drop_overflows(record);
        if (recorder.series && !isnan(recorder.last_time))
            status = write_curves(&recorder, &resolved, record->conservative, err);
    }
    free(final);
    gauge_free(recorder.gauge);
    envelope_free(recorder.series);
    kept_free(&recorder.closeup.kept);
    return status;
}
