#include "study/series.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "results/csv.h"
#include "study/experiment.h"

enum { DIAGNOSTIC_DIGITS = 4, EXACT = DBL_DECIMAL_DIG };

static void write_number(CsvWriter *writer, double value, int digits)
{
    if (digits < DBL_DIG && isfinite(value)) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", digits, value);
        value = strtod(text, NULL);
    }
    csv_number(writer, isfinite(value) ? value : NAN);
}

/* The digits that resolve 1e-5 of a column's range, however far from 0 it lies. */
static int drawing_digits(const KeptRows *rows, size_t column)
{
    Extent extent = extent_of(rows->cells + column, rows->width + 1, rows->count);
    double size = fmax(fabs(extent.low), fabs(extent.high));
    double digits = 6 + floor(log10(2 * size / (extent.high - extent.low)));
    return digits > 0 && digits < EXACT ? (int)digits : EXACT;
}

/* By the row's columns. The caller frees them. */
static int *column_digits(const KeptRows *rows, bool exact)
{
    int *digits = allocate(rows->width, sizeof *digits);
    for (size_t column = 0; column < rows->width; column++)
        digits[column] = exact ? EXACT : drawing_digits(rows, column);
    return digits;
}

static void write_motion_header(CsvWriter *writer, const System *system)
{
    csv_text(writer, "t");
    for (size_t i = 0; i < system->dim; i++) {
        char *column = symbol_column(&system->states[i]);
        csv_text(writer, column);
        free(column);
    }
    csv_text(writer, "energy");
}

static void write_motion(CsvWriter *writer, const double *row, size_t width, const int *digits)
{
    write_number(writer, row[ROW_TIME], digits[ROW_TIME]);
    for (size_t column = ROW_STATE; column < width; column++)
        write_number(writer, row[column], digits[column]);
    write_number(writer, row[ROW_ENERGY], digits[ROW_ENERGY]);
}

/* The largest difference from `truth`, or NaN if it is lost in the reference's own error, or in the
 * rounding of the state and of the time to doubles. `work` holds dim values. */
static double known_state_error(const SeriesFormat *format, const double *row, const double *truth,
                                double *work)
{
    const double nudge = 1e-9;
    reference_at(format->reference, row[ROW_TIME] * (1 - nudge), work, NULL);
    double error = 0, noise = reference_error(format->reference);
    for (size_t i = 0; i < format->system->dim; i++) {
        error = fmax(error, fabs(row[ROW_STATE + i] - truth[i]));
        noise = fmax(noise, DBL_EPSILON * (fabs(truth[i]) + fabs(truth[i] - work[i]) / nudge));
    }
    return error > 2 * noise ? error : NAN;
}

/* `work` holds 2 * dim values. */
static void write_errors(CsvWriter *writer, const double *row, const SeriesFormat *format,
                         double *work)
{
    double true_energy = NAN, state_error = NAN;
    if (format->reference) {
        reference_at(format->reference, row[ROW_TIME], work,
                     format->conservative ? NULL : &true_energy);
        state_error = known_state_error(format, row, work, work + format->system->dim);
    }
    write_number(writer,
                 format->conservative ? row[ROW_ENERGY_CHANGE] : row[ROW_ENERGY] - true_energy,
                 format->exact ? EXACT : DIAGNOSTIC_DIGITS);
    write_number(writer, state_error, DIAGNOSTIC_DIGITS);
}

Status series_write(const char *path, const KeptRows *rows, const SeriesFormat *format, Error *err)
{
    CsvWriter writer;
    Status status = csv_open(&writer, path, err);
    if (status != OK)
        return status;
    write_motion_header(&writer, format->system);
    csv_text(&writer, "energy_error");
    csv_text(&writer, "state_error");
    if (format->adaptive)
        csv_text(&writer, "step");
    csv_end_row(&writer);

    int *digits = column_digits(rows, format->exact);
    double *work = allocate(2 * format->system->dim, sizeof *work);
    for (size_t i = 0; i < rows->count; i++) {
        const double *row = kept_row(rows, i);
        write_motion(&writer, row, rows->width, digits);
        write_errors(&writer, row, format, work);
        if (format->adaptive)
            write_number(&writer, row[rows->width], DIAGNOSTIC_DIGITS);
        csv_end_row(&writer);
    }
    free(work);
    free(digits);
    return atomic_commit(&writer.file, err);
}

Status truth_write(const char *path, Window window, const SeriesFormat *format, Error *err)
{
    CsvWriter writer;
    Status status = csv_open(&writer, path, err);
    if (status != OK)
        return status;
    write_motion_header(&writer, format->system);
    csv_end_row(&writer);

    KeptRows rows = {.width = ROW_STATE + format->system->dim};
    for (size_t i = 0, last = window.times - 1; i <= last; i++) {
        double *row = kept_append(&rows);
        row[ROW_TIME] = i == last ? window.until : window.until * (double)i / (double)last;
        reference_at(format->reference, row[ROW_TIME], row + ROW_STATE, &row[ROW_ENERGY]);
    }
    int *digits = column_digits(&rows, format->exact);
    for (size_t i = 0; i < rows.count; i++) {
        write_motion(&writer, kept_row(&rows, i), rows.width, digits);
        csv_end_row(&writer);
    }
    free(digits);
    kept_free(&rows);
    return atomic_commit(&writer.file, err);
}
