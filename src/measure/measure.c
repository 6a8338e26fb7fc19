#include "measure/measure.h"

#include <math.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "measure/failure.h"
#include "measure/firings.h"
#include "measure/metrics.h"
#include "measure/true_counts.h"

typedef struct {
    size_t width;
    double last_time;
    Metrics *metrics;
    RunEnd end;
    Curves *curves;     /* NULL if none are written */
    FiringLog *firings; /* NULL if the user has no events */
} Recorder;

static void see(void *context, const double *rows, size_t count)
{
    Recorder *recorder = context;
    if (count == 0)
        return;
    RowBlock block = {rows, count, recorder->width, recorder->last_time};
    RowBlock errors = metrics_see(recorder->metrics, &block);
    run_end_see(&recorder->end, &block);
    if (recorder->firings)
        firing_log_see(recorder->firings, rows, count);
    if (recorder->curves)
        curves_see(recorder->curves, &errors);
    recorder->last_time = block_row(&block, count - 1)[ROW_TIME];
}

static void see_firing(void *context, size_t event, const double *row)
{
    firing_log_add(((Recorder *)context)->firings, event, row);
}

/* `csv` is left closed if there is no file to write. */
static Status start_firings(Recorder *recorder, CsvWriter *csv, const Truth *truth,
                            const char *path, Error *err)
{
    if (!truth->system->user_event_count)
        return OK;
    Status status = path ? csv_open(csv, path, err) : OK;
    if (status != OK)
        return status;
    if (path)
        firings_write_header(csv, truth->system, NULL);
    recorder->firings = firing_log_new(
        truth->system, (FiringFile){.csv = path ? csv : NULL, .timeline = truth->timeline});
    return OK;
}

static void record_firings(Record *record, const FiringLog *log, const Outcome *outcome)
{
    if (log && record->event_count)
        firing_log_finish(log, outcome->status == RUN_OK, record->firings);
    if (outcome->missed_firings)
        record_add_note(record, "%s", missed_firings_note);
}

static void record_outcome(Record *record, const Outcome *outcome, const Wide *final, size_t dim)
{
    record->t_reached = outcome->t_reached;
    record->counts = outcome->counts;
    for (size_t i = 0; i < dim; i++)
        record->final[i] = final[i].hi;
}

/* `explained`: the note says already why the true motion ends. */
static void record_reference(Record *record, const Truth *truth, const Wide *final, bool explained)
{
    static const char *const ends[] = {
        [REFERENCE_WHOLE] = "whole",       [REFERENCE_SINGULAR] = "singular",
        [REFERENCE_CHATTERS] = "chatters", [REFERENCE_SENSITIVE] = "sensitive",
        [REFERENCE_BUDGET] = "budget",     [REFERENCE_OUT_OF_TIME] = "out-of-time",
        [REFERENCE_PILES_UP] = "piles-up", [REFERENCE_DEPENDENT] = "dependent",
    };
    const Reference *reference = truth->reference;
    double reach = record->reference_reach = truth->motion.reach;
    record_set(&record->reference, reference ? reference_kind(reference) : "none");
    record_set(&record->reference_end, reference ? ends[reference_end(reference)] : "skipped");
    record_set(&record->reference_note,
               reference ? reference_note(reference) : "the experiment says reference = none");
    if (!reference)
        return;

    record->reference_end_time = reference_end_time(reference);
    record->scales = truth->scales;
    record->shared_impact_time = truth->shared_impact.t;
    record_set(&record->shared_impact, truth->shared_impact.names);
    record->parting_rate = reference_parting_rate(reference);
    record->sticks_at = reference_sticks_at(reference);
    if (reach == 0) {
        if (!explained)
            record_add_note(record, "no reference: %s", reference_note(reference));
        return;
    }
    record->state_range = 0;
    for (size_t i = 0; i < truth->system->dim; i++)
        record->state_range = fmax(record->state_range, reference_ranges(reference)[i]);
    if (!reference_known(reference)) {
        if (!explained)
            record_add_note(record, "no reference to the end: %s", reference_note(reference));
        return;
    }
    double error = truth_final_error(truth, final);
    record->error = record->status == RUN_OK && isfinite(error) ? error : NAN;
    record->reference_error = reference_error(reference);
}

Status measure(Record *record, const RowSource *source, const Truth *truth, CurveFiles files,
               Error *err)
{
    size_t dim = truth->system->dim;
    Recorder recorder = {.width = row_width(truth->system), .last_time = NAN};
    Status status = curves_new(&recorder.curves, truth, source->adaptive, files, err);
    CsvWriter firings = {0};
    if (status == OK && source->has_firings)
        status = start_firings(&recorder, &firings, truth, files.events, err);
    if (status != OK) {
        curves_free(recorder.curves);
        return status;
    }
    recorder.metrics = metrics_new(source, truth);
    recorder.end = run_end_new(truth);
    Wide *final = allocate(dim, sizeof *final);
    Outcome outcome = {0};
    source->read(source->self, &(Observer){see, &recorder, see_firing}, final, &outcome);

    status = interrupted() ? fail(err, INTERRUPTED, "interrupted") : OK;
    if (status == OK)
        record->status = outcome.status;
    if (status == OK && outcome.status == RUN_UNSUPPORTED) {
        record_lead_note(record, outcome.note);
    } else if (status == OK) {
        record_outcome(record, &outcome, final, dim);
        record_firings(record, recorder.firings, &outcome);
        if (!outcome.missed_firings)
            compare_firings(record, truth);
        metrics_finish(recorder.metrics, record);
        record_reference(record, truth, final,
                         explain_ending(record, &outcome, &recorder.end, source));
        if (outcome.forgot)
            record_add_note(record, "it keeps a history in static variables, which were reset "
                                    "wherever a step did not go on from the last");
        if (recorder.curves && !isnan(recorder.last_time))
            status = curves_write(recorder.curves, err);
    }
    status = csv_finish(&firings, status, err);
    firing_log_free(recorder.firings);
    free(final);
    metrics_free(recorder.metrics);
    run_end_free(&recorder.end);
    curves_free(recorder.curves);
    return status;
}
