#include "measure/series.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "experiment/experiment.h"
#include "measure/digits.h"
#include "measure/linear/eigenvalues_file.h"
#include "results/columns.h"
#include "results/csv.h"

enum { DIAGNOSTIC_DIGITS = 4, EXACT = DBL_DECIMAL_DIG };

static void write_number(CsvWriter *writer, double value, int digits)
{
    csv_number(writer, isfinite(value) ? rounded_to(value, digits) : NAN);
}

/* The digits that resolve 1e-5 of a column's range, however far from 0 it lies. */
static int drawing_digits(Extent extent)
{
    double size = fmax(fabs(extent.low), fabs(extent.high));
    double digits = 6 + floor(log10(2 * size / (extent.high - extent.low)));
    return digits > 0 && digits < EXACT ? (int)digits : EXACT;
}

/* By the row's columns. The caller frees them. */
static int *column_digits(RowList rows, size_t width, bool exact, Timeline timeline)
{
    int *digits = allocate(width, sizeof *digits);
    Extent *extents = allocate(width, sizeof *extents);
    for (size_t column = 0; column < width; column++)
        extents[column] = no_extent;
    for (size_t i = 0; !exact && i < rows.count; i++) {
        const double *row = rows.row(rows.self, i);
        for (size_t column = 0; column < width; column++)
            extent_add(&extents[column],
                       column == ROW_TIME ? timeline_time(timeline, row[column]) : row[column]);
    }
    for (size_t column = 0; column < width; column++)
        digits[column] = exact ? EXACT : drawing_digits(extents[column]);
    free(extents);
    return digits;
}

/* A column of pendulab's own gives way to a state of its name. */
static void write_heading(CsvWriter *writer, const System *system, const char *name,
                          const char *ending)
{
    char *heading = string_printf("%s%s%s", RESULT_PREFIX, name, ending);
    const char *plain = heading + strlen(RESULT_PREFIX);
    bool held = false;
    for (size_t i = 0; i < system->dim; i++)
        held |= strcmp(system->states[i].name, plain) == 0 && !column_is_reserved(plain);
    csv_text(writer, held ? heading : plain);
    free(heading);
}

/* The energy's columns come before those of the state's error and the step, and the other
 * quantities' after them. */
static void write_header(CsvWriter *writer, const SeriesFormat *format, bool with_errors)
{
    const System *system = format->truth->system;
    csv_text(writer, "t");
    for (size_t i = 0; i < system->dim; i++) {
        char *column = symbol_column(&system->states[i]);
        csv_text(writer, column);
        free(column);
    }
    for (size_t q = 0; q < system->quantity_count; q++) {
        write_heading(writer, system, system->quantities[q].name, "");
        if (with_errors)
            write_heading(writer, system, system->quantities[q].name, "_error");
        if (with_errors && q == ENERGY)
            write_heading(writer, system, "state_error", "");
        if (with_errors && q == ENERGY && format->adaptive)
            write_heading(writer, system, "step", "");
    }
    for (size_t i = 0; i < system->parameter_count; i++)
        if (system->symbols[i].held && !system->symbols[i].hidden) {
            char *column = held_column(&system->symbols[i]);
            csv_text(writer, column);
            free(column);
        }
    if (!with_errors && system->event_count)
        write_heading(writer, system, "fired", "");
    csv_end_row(writer);
}

/* The largest difference from `true_state`, or NaN if it is lost in the reference's own error, or
 * in the rounding of the state and of the time to doubles. `work` holds dim values. */
static double known_state_error(const Truth *truth, const double *row, const double *true_state,
                                double *work)
{
    const double nudge = 1e-9;
    double t = row[ROW_TIME];
    bool has_jumped = jumps_until(&truth->jumps, t * (1 - nudge)) < jumps_until(&truth->jumps, t);
    truth_at(truth, has_jumped ? t : t * (1 - nudge), work, NULL);
    /* A whole series is surest at the start, so its error at the end bounds every other. */
    const Reference *reference = truth->reference;
    bool by_end = reference_known(reference) && strcmp(reference_kind(reference), "gsl") != 0;
    double error = 0, noise = 0;
    for (size_t i = 0; i < truth->system->dim; i++) {
        double slope = fabs(true_state[i] - work[i]) / nudge;
        error =
            fmax(error, fabs(truth_state_error(truth, t, i, row[ROW_STATE + i] - true_state[i])));
        double own = by_end ? reference_error(reference) : reference_uncertainties(reference)[i];
        noise = fmax(noise, fmax(own, DBL_EPSILON * (fabs(true_state[i]) + slope)));
    }
    return error > 2 * noise ? error : NAN;
}

/* `work` is NULL for a row without errors, and otherwise holds 2 * dim + quantity_count values. */
static void write_row(CsvWriter *writer, const SeriesFormat *format, const double *row,
                      const int *digits, double *work)
{
    const Truth *truth = format->truth;
    const System *system = truth->system;
    size_t dim = system->dim;
    bool reached = work && truth_reaches(truth, row[ROW_TIME]);
    if (reached)
        truth_at(truth, row[ROW_TIME], work, work + 2 * dim);
    write_number(writer, timeline_time(truth->timeline, row[ROW_TIME]), digits[ROW_TIME]);
    for (size_t column = ROW_STATE; column < ROW_STATE + dim; column++)
        write_number(writer, row[column], digits[column]);
    for (size_t q = 0; q < system->quantity_count; q++) {
        double value = system->quantities[q].defined ? row[ROW_VALUE(dim, q)] : NAN;
        write_number(writer, value, digits[ROW_VALUE(dim, q)]);
        if (!work)
            continue;
        double error =
            truth->quantities[q].conserved ? row[ROW_CHANGE(dim, q)]
            : reached ? truth_quantity_error(truth, row[ROW_TIME], q, value - work[2 * dim + q])
                      : NAN;
        write_number(writer, error, format->exact ? EXACT : DIAGNOSTIC_DIGITS);
        if (q != ENERGY)
            continue;
        write_number(writer, reached ? known_state_error(truth, row, work, work + dim) : NAN,
                     DIAGNOSTIC_DIGITS);
        if (format->adaptive)
            write_number(writer, row[row_width(system)], DIAGNOSTIC_DIGITS);
    }
    size_t held = ROW_HELD(dim, system->quantity_count);
    for (size_t i = 0; i < system->parameter_count; held += system->symbols[i++].held)
        if (system->symbols[i].held && !system->symbols[i].hidden)
            write_number(writer, row[held], digits[held]);
    if (!work && system->event_count)
        write_number(writer, row[ROW_FIRED(dim, system->quantity_count)], EXACT);
    csv_end_row(writer);
}

static Status write_rows(const char *path, RowList rows, const SeriesFormat *format,
                         bool with_errors, Error *err)
{
    const System *system = format->truth->system;
    CsvWriter writer;
    Status status = csv_open(&writer, path, err);
    if (status != OK)
        return status;
    write_header(&writer, format, with_errors);
    int *digits = column_digits(rows, row_width(system), format->exact, format->truth->timeline);
    double *work = allocate(2 * system->dim + system->quantity_count, sizeof *work);
    for (size_t i = 0; i < rows.count && !interrupted(); i++)
        write_row(&writer, format, rows.row(rows.self, i), digits, with_errors ? work : NULL);
    free(work);
    free(digits);
    if (!interrupted())
        return atomic_commit(&writer.file, err);
    atomic_abandon(&writer.file);
    return fail(err, INTERRUPTED, "interrupted");
}

Status series_write(const char *path, RowList rows, const SeriesFormat *format, Error *err)
{
    return write_rows(path, rows, format, true, err);
}

typedef struct {
    double t;
    size_t fired; /* as ROW_FIRED */
} TrueTime;

typedef struct {
    const Truth *truth;
    TrueTime *times;
    size_t count;
    double *row, *values;
} TrueRows;

static const double *true_row(void *self, size_t i)
{
    const TrueRows *rows = self;
    const System *system = rows->truth->system;
    double *row = rows->row;
    row[ROW_TIME] = rows->times[i].t;
    truth_at(rows->truth, row[ROW_TIME], row + ROW_STATE, rows->values);
    for (size_t q = 0; q < system->quantity_count; q++)
        row[ROW_VALUE(system->dim, q)] = rows->values[q];
    row[ROW_FIRED(system->dim, system->quantity_count)] = (double)rows->times[i].fired;
    double *held = row + ROW_HELD(system->dim, system->quantity_count);
    reference_parameters_at(rows->truth->reference, row[ROW_TIME], rows->values);
    for (size_t p = 0; p < system->parameter_count; p++)
        if (system->symbols[p].held)
            *held++ = rows->values[p];
    return row;
}

/* Adds both sides of an event's firings, but for those too near the one before to be told from it.
 * One that fires all the time gets none. */
static void add_firings(TrueRows *rows, size_t event, Window window)
{
    const TrueFirings *firings = reference_firings(rows->truth->reference);
    size_t first = rows->count;
    double apart = 3 * window.until / (double)window.most, last = -INFINITY;
    for (size_t f = 0, count = firings_until(firings, window.until); f < count; f++) {
        double t = firings->items[f].t.hi;
        if (firings->items[f].event != event || t < last + apart)
            continue;
        if (t > 0)
            *APPEND(rows->times, rows->count) = (TrueTime){nextafter(t, 0), 0};
        *APPEND(rows->times, rows->count) = (TrueTime){last = t, 1 + event};
    }
    if (rows->count > (window.most - 2) / 3)
        rows->count = first;
}

static int by_true_time(const void *left, const void *right)
{
    const TrueTime *a = left, *b = right;
    return a->t != b->t ? (a->t > b->t) - (a->t < b->t)
                        : (a->fired > b->fired) - (a->fired < b->fired);
}

static Status truth_write(const char *path, Window window, const SeriesFormat *format, Error *err)
{
    const Truth *truth = format->truth;
    const System *system = truth->system;
    window.until = fmin(window.until, truth->motion.reach);
    TrueRows rows = {
        truth, .row = allocate(row_width(system) + 1, sizeof(double)),
        .values = allocate(system->quantity_count + system->parameter_count, sizeof(double))};
    for (size_t e = 0; e < system->event_count; e++)
        if (!system->events[e].internal)
            add_firings(&rows, e, window);
    /* Each flight or hold needs some rows of its own. */
    size_t wanted = window.times + 2 * rows.count, room = window.most - rows.count;
    for (size_t i = 0, last = (wanted < room ? wanted : room) - 1; i <= last; i++)
        *APPEND(rows.times, rows.count) =
            (TrueTime){i == last ? window.until : window.until * (double)i / (double)last, 0};
    qsort(rows.times, rows.count, sizeof *rows.times, by_true_time);
    Status status = write_rows(path, (RowList){&rows, rows.count, true_row}, format, false, err);
    free(rows.times);
    free(rows.row);
    free(rows.values);
    return status;
}

Status store_truth(Store *store, const char *name, const Truth *truth, size_t samples, Error *err)
{
    Status status = store_eigenvalues(store, name, truth, err);
    if (status != OK || truth->motion.reach == 0)
        return status;
    SeriesFormat format = {truth, .exact = true};
    char *path = store_data_path(store, "truth", name);
    status =
        truth_write(path, whole_window(truth->motion.reach, truth->period, samples), &format, err);
    free(path);

    Window closeup = closeup_window(truth->duration, truth->period, samples);
    if (status != OK || closeup.times < 2)
        return status;
    char *closeup_name = string_printf("truth-%s", name);
    path = store_data_path(store, "closeups", closeup_name);
    format.exact = false;
    status = truth_write(path, closeup, &format, err);
    free(path);
    free(closeup_name);
    return status;
}
