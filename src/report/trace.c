#include "report/trace.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "expr/tape.h"

enum { ENVELOPE_STRETCHES = 40, COMPARISON_POINTS = 4000 };

static const char *const error_columns[] = {
    [STATE_ERROR] = "state_error", [ENERGY_ERROR] = "energy_error"};

static double cell(const NumberTable *table, size_t row, int column)
{
    return column < 0 ? NAN : table->cells[row * table->columns + (size_t)column];
}

static void read_table(Gallery *gallery, NumberTable *table, const char *path)
{
    Error err = {0};
    if (number_table_read(table, path, &err) != OK) {
        *table = (NumberTable){0};
    } else if (number_table_column(table, "t") < 0) {
        error_add(&err, (Place){path, 1}, "there is no column t");
        table->rows = 0;
    }
    if (err.count)
        gallery_spoil(gallery, err.message);
}

/* Keeps one row past the end, so that a line reaches it. */
static void cut_after(NumberTable *table, double end)
{
    int time = number_table_column(table, "t");
    while (table->rows > 1 && cell(table, table->rows - 2, time) >= end)
        table->rows--;
}

static char *closeup_path(const Gallery *gallery, const Record *run, bool truth)
{
    return string_printf("%s/closeups/%s%s.csv", gallery->results->folder, truth ? "truth-" : "",
                         truth ? run->case_name : run->run);
}

double opening_end(const Gallery *gallery, const Record *run)
{
    char *path = closeup_path(gallery, run, isfinite(run->reference_error));
    NumberTable table = {0};
    Error absent = {0};
    double end = NAN;
    if (number_table_read(&table, path, &absent) == OK) {
        end = table.rows ? cell(&table, table.rows - 1, number_table_column(&table, "t")) : NAN;
        number_table_free(&table);
    }
    free(path);
    return end > 0 ? end : gallery->results->manifest.duration / 10;
}

/* Without a close-up, the whole series holds every step. */
static Trace read_trace(Gallery *gallery, const Record *run, Stretch stretch, bool truth)
{
    char *whole = string_printf("%s/%s/%s.csv", gallery->results->folder,
                                truth ? "truth" : "series", truth ? run->case_name : run->run);
    char *closeup = closeup_path(gallery, run, truth);
    bool expected = truth ? isfinite(run->reference_error) : run_is_ok(run);
    Trace trace = {.gallery = gallery, .run = run};
    if (stretch == OPENING && path_exists(closeup))
        read_table(gallery, &trace.table, closeup);
    else if (expected || path_exists(whole))
        read_table(gallery, &trace.table, whole);
    if (stretch == OPENING)
        cut_after(&trace.table, opening_end(gallery, run));
    free(closeup);
    free(whole);
    return trace;
}

Trace trace_of_run(Gallery *gallery, const Record *run, Stretch stretch)
{
    return read_trace(gallery, run, stretch, false);
}

Trace trace_of_truth(Gallery *gallery, const Record *run, Stretch stretch)
{
    return read_trace(gallery, run, stretch, true);
}

void trace_free(Trace *trace)
{
    number_table_free(&trace->table);
}

const char *state_column(const Gallery *gallery, size_t state)
{
    const Manifest *manifest = &gallery->results->manifest;
    return manifest->symbols[manifest->parameter_count + state].column;
}

/* A sine with n rows to a period moves 2/n of its range from one row to the next. */
bool trace_is_resolved(const Trace *trace)
{
    const NumberTable *table = &trace->table;
    for (size_t state = 0; state < trace->gallery->results->manifest.dim; state++) {
        int column = number_table_column(table, state_column(trace->gallery, state));
        double low = NAN, high = NAN, travel = 0;
        for (size_t row = 0; row < table->rows; row++) {
            low = fmin(low, cell(table, row, column));
            high = fmax(high, cell(table, row, column));
            travel += row ? fabs(cell(table, row, column) - cell(table, row - 1, column)) : 0;
        }
        if (travel > 2.0 / 16 * (high - low) * table->rows)
            return false;
    }
    return true;
}

void curve_add_columns(Curve *curve, const Trace *trace, const char *x, const char *y)
{
    const NumberTable *table = &trace->table;
    int x_column = number_table_column(table, x), y_column = number_table_column(table, y);
    for (size_t row = 0; row < table->rows; row++)
        curve_add_point(curve, cell(table, row, x_column), cell(table, row, y_column));
}

void curve_add_expressions(Curve *curve, const Trace *trace, Expr x, Expr y)
{
    const System *system = trace->gallery->system;
    const NumberTable *table = &trace->table;
    Tape tape = tape_new(system->graph, (Expr[]){x == EXPR_NONE ? y : x, y}, 2);
    double *work = allocate(tape.count, sizeof *work),
           *state = allocate(system->dim, sizeof *state);
    int *columns = allocate(system->dim, sizeof *columns), time = number_table_column(table, "t");
    for (size_t i = 0; i < system->dim; i++)
        columns[i] = number_table_column(table, state_column(trace->gallery, i));
    for (size_t row = 0; row < table->rows; row++) {
        double t = cell(table, row, time), out[2];
        for (size_t i = 0; i < system->dim; i++)
            state[i] = cell(table, row, columns[i]);
        tape_evaluate(&tape, t, state, trace->run->values, work, out);
        curve_add_point(curve, x == EXPR_NONE ? t : out[0], out[1]);
    }
    free(columns);
    free(state);
    free(work);
    tape_free(&tape);
}

bool error_is_known(const Record *run, ErrorKind kind, double size)
{
    Record sample = *run;
    sample.status = RUN_OK;
    sample.error = sample.energy_error = size;
    return kind == STATE_ERROR ? record_error_known(&sample) : record_energy_error_known(&sample);
}

void curve_add_error_envelope(Curve *curve, const Trace *trace, ErrorKind kind)
{
    const NumberTable *table = &trace->table;
    int time = number_table_column(table, "t");
    int error = number_table_column(table, error_columns[kind]);
    double length = trace->gallery->results->manifest.duration * (1 + 1e-9) / ENVELOPE_STRETCHES;
    for (size_t row = 0; row < table->rows;) {
        double stretch = floor(cell(table, row, time) / length), largest = NAN;
        do
            largest = fmax(largest, fabs(cell(table, row++, error)));
        while (row < table->rows && floor(cell(table, row, time) / length) == stretch);
        curve_add_point(curve, cell(table, row - 1, time),
                        error_is_known(trace->run, kind, largest) ? largest : NAN);
    }
}

void panel_add_error_limit(Panel *panel, const Trace *trace, ErrorKind kind)
{
    const Record *run = trace->run;
    const NumberTable *table = &trace->table;
    int error = number_table_column(table, error_columns[kind]);
    size_t below = 0;
    for (size_t row = 0; row < table->rows; row++) {
        double size = fabs(cell(table, row, error));
        below += isfinite(size) && !error_is_known(run, kind, size);
    }
    double limit = kind == STATE_ERROR ? run->reference_error : run->energy_floor;
    if (10 * below <= 9 * table->rows || !(limit > 1e-300))
        return;
    while (isfinite(limit) && !error_is_known(run, kind, limit))
        limit *= 1.1;
    Pen pen = run_pen(trace->gallery->results, run);
    pen.dash = DASH_DOTTED;
    char *label = string_printf("%s: mostly below this", run->method);
    Curve *curve = panel_add_curve(panel, label, pen, MARK_LINE);
    curve_add_point(curve, 0, limit);
    curve_add_point(curve, run->t_reached, limit);
    free(label);
}

Curve *panel_add_truth(Panel *panel)
{
    return panel_add_curve(panel, "reference", pen_truth, MARK_LINE);
}

void panel_add_comparisons(Panel *panel, const Gallery *gallery, const Record *run, int state,
                           double end)
{
    const System *system = gallery->system;
    for (size_t i = 0, drawn = 0; i < system->comparison_count; i++) {
        const Comparison *comparison = &system->comparisons[i];
        if (comparison->state != state)
            continue;
        Curve *curve =
            panel_add_curve(panel, comparison->name, pen_of_comparison(drawn++), MARK_LINE);
        Tape tape = tape_new(system->graph, &comparison->value, 1);
        double *work = allocate(tape.count, sizeof *work);
        for (int point = 0; point <= COMPARISON_POINTS; point++) {
            double t = end * point / COMPARISON_POINTS, value = NAN;
            tape_evaluate(&tape, t, run->values + system->parameter_count, run->values, work,
                          &value);
            curve_add_point(curve, t, value);
        }
        free(work);
        tape_free(&tape);
    }
}
