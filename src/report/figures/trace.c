#include "report/figures/trace.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "expr/tape.h"
#include "results/columns.h"

enum { ENVELOPE_STRETCHES = 40, COMPARISON_POINTS = 4000, MOST_MARKS = 60 };

static double cell(const NumberTable *table, size_t row, int column)
{
    return column < 0 ? NAN : table->cells[row * table->columns + (size_t)column];
}

char *result_column(const char *name, const char *ending)
{
    return string_printf("%s%s%s", RESULT_PREFIX, name, ending);
}

/* By place, since the first release repeats a name that a state holds. */
static void mark_result_columns(NumberTable *table, size_t dim)
{
    for (size_t column = 1 + dim; column < table->columns; column++) {
        char *name = table->names[column];
        if (starts_with(name, RESULT_PREFIX))
            continue;
        table->names[column] = result_column(name, "");
        free(name);
    }
}

/* Makes `t` the elapsed time. Keeps one row past the end, so that a line reaches it. */
static void read_table(Gallery *gallery, NumberTable *table, const char *path, const Record *run,
                       double begin, double end)
{
    Error err = {0};
    if (number_table_read_between(table, path, record_timeline(run), begin, end, &err) != OK) {
        *table = (NumberTable){0};
    } else if (number_table_column(table, "t") < 0) {
        error_add(&err, (Place){path, 1}, "there is no column t");
        table->rows = 0;
    }
    mark_result_columns(table, gallery->results->manifest.dim);
    if (err.count)
        gallery_spoil(gallery, err.message);
}

static char *closeup_path(const Gallery *gallery, const Record *run, bool truth)
{
    return string_printf("%s/closeups/%s%s.csv", gallery->results->folder, truth ? "truth-" : "",
                         truth ? run->case_name : run->run);
}

static double last_time_in(const char *path)
{
    NumberTable table = {0};
    Error absent = {0};
    if (number_table_read(&table, path, &absent) != OK)
        return NAN;
    double last = table.rows ? cell(&table, table.rows - 1, number_table_column(&table, "t")) : NAN;
    number_table_free(&table);
    return last;
}

double opening_end(Gallery *gallery, const Record *run)
{
    char *path = closeup_path(gallery, run, run_has_reference(run));
    if (!gallery->closeup || strcmp(gallery->closeup, path) != 0)
        gallery->closeup_end = last_time_in(path);
    free(gallery->closeup);
    gallery->closeup = path;
    double end = timeline_elapsed(record_timeline(run), gallery->closeup_end);
    return end > 0 ? end : fabs(run->duration) / 10;
}

bool trace_has_closeup(const Gallery *gallery, const Record *run, bool truth)
{
    char *path = closeup_path(gallery, run, truth);
    bool exists = path_exists(path);
    free(path);
    return exists;
}

Trace trace_between(Gallery *gallery, const Record *run, Stretch stretch, bool truth, double begin,
                    double end)
{
    char *whole = string_printf("%s/%s/%s.csv", gallery->results->folder,
                                truth ? "truth" : "series", truth ? run->case_name : run->run);
    char *closeup = closeup_path(gallery, run, truth);
    bool expected = truth ? run_has_reference(run) : run_is_ok(run);
    Trace trace = {.gallery = gallery, .run = run};
    if (stretch == OPENING && path_exists(closeup))
        read_table(gallery, &trace.table, closeup, run, begin, end);
    else if (expected || path_exists(whole))
        read_table(gallery, &trace.table, whole, run, begin, end);
    free(closeup);
    free(whole);
    return trace;
}

static double stretch_end(Gallery *gallery, const Record *run, Stretch stretch)
{
    return stretch == OPENING ? opening_end(gallery, run) : INFINITY;
}

Trace trace_of_run(Gallery *gallery, const Record *run, Stretch stretch)
{
    return trace_between(gallery, run, stretch, false, -INFINITY,
                         stretch_end(gallery, run, stretch));
}

Trace trace_of_truth(Gallery *gallery, const Record *run, Stretch stretch)
{
    return trace_between(gallery, run, stretch, true, -INFINITY,
                         stretch_end(gallery, run, stretch));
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
bool trace_resolves(const Trace *trace, const char *name)
{
    const NumberTable *table = &trace->table;
    int column = number_table_column(table, name);
    double low = NAN, high = NAN, travel = 0;
    for (size_t row = 0; row < table->rows; row++) {
        low = fmin(low, cell(table, row, column));
        high = fmax(high, cell(table, row, column));
        travel += row ? fabs(cell(table, row, column) - cell(table, row - 1, column)) : 0;
    }
    return !(travel > 2.0 / 16 * (high - low) * table->rows);
}

bool trace_is_resolved(const Trace *trace)
{
    for (size_t state = 0; state < trace->gallery->results->manifest.dim; state++)
        if (!trace_resolves(trace, state_column(trace->gallery, state)))
            return false;
    return true;
}

void curve_add_columns(Curve *curve, const Trace *trace, const char *x, const char *y)
{
    const NumberTable *table = &trace->table;
    int x_column = number_table_column(table, x), y_column = number_table_column(table, y);
    for (size_t row = 0; row < table->rows; row++)
        curve_add_point(curve, cell(table, row, x_column), cell(table, row, y_column));
}

void curve_add_result(Curve *curve, const Trace *trace, const char *name, const char *ending)
{
    char *column = result_column(name, ending);
    curve_add_columns(curve, trace, "t", column);
    free(column);
}

int *trace_symbol_columns(const Trace *trace)
{
    const System *system = trace->gallery->system;
    int *columns = allocate(system->parameter_count + system->dim, sizeof *columns);
    for (size_t i = 0; i < system->parameter_count; i++) {
        char *held = held_column(&system->symbols[i]), *name = result_column(held, "");
        columns[i] = system->symbols[i].held ? number_table_column(&trace->table, name) : -1;
        free(name);
        free(held);
    }
    for (size_t i = 0; i < system->dim; i++)
        columns[system->parameter_count + i] =
            number_table_column(&trace->table, state_column(trace->gallery, i));
    return columns;
}

void curve_add_expressions(Curve *curve, const Trace *trace, Expr x, Expr y)
{
    const System *system = trace->gallery->system;
    const NumberTable *table = &trace->table;
    size_t count = system->parameter_count + system->dim;
    Tape tape = tape_new(system->graph, (Expr[]){x == EXPR_NONE ? y : x, y}, 2);
    double *work = allocate(tape.count, sizeof *work);
    double *values = duplicate(trace->run->values, count, sizeof *values);
    int *columns = trace_symbol_columns(trace), time = number_table_column(table, "t");
    for (size_t row = 0; row < table->rows; row++) {
        double t = cell(table, row, time), out[2];
        for (size_t i = 0; i < count; i++)
            if (i >= system->parameter_count || columns[i] >= 0)
                values[i] = cell(table, row, columns[i]);
        tape_evaluate(&tape, timeline_time(record_timeline(trace->run), t),
                      values + system->parameter_count, values, work, out);
        curve_add_point(curve, x == EXPR_NONE ? t : out[0], out[1]);
    }
    free(columns);
    free(values);
    free(work);
    tape_free(&tape);
}

int trace_error_column(const Trace *trace, ErrorKind kind)
{
    const ManifestQuantity *quantities = trace->gallery->results->manifest.quantities;
    char *name = result_column(kind == STATE_ERROR ? "state" : quantities[kind].name, "_error");
    int column = number_table_column(&trace->table, name);
    free(name);
    return column;
}

/* The time up to which there are errors. Those of a conserved quantity need no reference. */
static double errors_end(const Trace *trace, ErrorKind kind)
{
    const Record *run = trace->run;
    bool conserved = kind != STATE_ERROR && run->quantities[kind].conserved;
    return run_outlasts_reference(run) && !conserved ? run->reference_reach : fabs(run->duration);
}

static size_t rows_with_errors(const Trace *trace, ErrorKind kind)
{
    const NumberTable *table = &trace->table;
    int time = number_table_column(table, "t");
    double end = errors_end(trace, kind);
    size_t rows = table->rows;
    while (rows && run_outlasts_reference(trace->run) && cell(table, rows - 1, time) > end)
        rows--;
    return rows;
}

void curve_add_error_envelope(Curve *curve, const Trace *trace, ErrorKind kind)
{
    const NumberTable *table = &trace->table;
    int time = number_table_column(table, "t"), error = trace_error_column(trace, kind);
    double length = errors_end(trace, kind) * (1 + 1e-9) / ENVELOPE_STRETCHES;
    for (size_t row = 0, rows = rows_with_errors(trace, kind); row < rows;) {
        double stretch = floor(cell(table, row, time) / length), largest = NAN;
        do
            largest = fmax(largest, fabs(cell(table, row++, error)));
        while (row < rows && floor(cell(table, row, time) / length) == stretch);
        curve_add_point(curve, cell(table, row - 1, time),
                        error_is_known(trace->run, kind, largest) ? largest : NAN);
    }
}

void panel_add_error_limit(Panel *panel, const Trace *trace, ErrorKind kind)
{
    const Record *run = trace->run;
    int error = trace_error_column(trace, kind);
    size_t below = 0, rows = rows_with_errors(trace, kind);
    for (size_t row = 0; row < rows; row++) {
        double size = fabs(cell(&trace->table, row, error));
        below += isfinite(size) && !error_is_known(run, kind, size);
    }
    double limit = run_error_floor(run, kind);
    if (10 * below <= 9 * rows || !(limit > 1e-300))
        return;
    while (isfinite(limit) && !error_is_known(run, kind, limit))
        limit *= 1.1;
    Pen pen = run_pen(trace->gallery->results, run);
    pen.dash = DASH_DOTTED;
    char *name = run_naming(trace->gallery->results, run, BY_METHOD | BY_STABILISE);
    char *label = string_printf("%s: mostly below this", name);
    free(name);
    Curve *curve = panel_add_curve(panel, label, pen, MARK_LINE);
    curve_add_point(curve, 0, limit);
    curve_add_point(curve, fmin(run->t_reached, errors_end(trace, kind)), limit);
    free(label);
}

Curve *panel_add_truth(Panel *panel)
{
    return panel_add_curve(panel, "reference", pen_truth, MARK_LINE);
}

void panel_mark_events(Panel *panel, const Trace *truth, const char *x, const char *y)
{
    const System *system = truth->gallery->system;
    const NumberTable *table = &truth->table;
    int fired = number_table_column(table, RESULT_PREFIX "fired");
    int x_column = number_table_column(table, x), y_column = number_table_column(table, y);
    size_t first = panel->curve_count;
    for (size_t e = 0; e < system->event_count; e++) {
        size_t count = 0;
        for (size_t row = 0; row < table->rows; row++)
            count += cell(table, row, fired) == (double)(1 + e);
        if (count == 0 || count > MOST_MARKS)
            continue;
        Curve *curve = panel_add_curve(panel, system->events[e].name,
                                       pen_of_event(panel->curve_count - first), MARK_POINTS);
        for (size_t row = 0; row < table->rows; row++)
            if (cell(table, row, fired) == (double)(1 + e))
                curve_add_point(curve, cell(table, row, x_column), cell(table, row, y_column));
    }
}

static bool is_drawn_over(const Comparison *comparison, const Gallery *gallery, int state)
{
    return comparison->state == state && (state >= 0 || comparison->quantity == gallery->quantity);
}

bool has_comparisons(const Gallery *gallery, int state)
{
    for (size_t i = 0; i < gallery->system->comparison_count; i++)
        if (is_drawn_over(&gallery->system->comparisons[i], gallery, state))
            return true;
    return false;
}

void panel_add_comparisons(Panel *panel, const Gallery *gallery, const Record *run, int state,
                           double end)
{
    const System *system = gallery->system;
    for (size_t i = 0, drawn = 0; i < system->comparison_count; i++) {
        const Comparison *comparison = &system->comparisons[i];
        if (!is_drawn_over(comparison, gallery, state))
            continue;
        Curve *curve =
            panel_add_curve(panel, comparison->name, pen_of_comparison(drawn++), MARK_LINE);
        Tape tape = tape_new(system->graph, &comparison->value, 1);
        double *work = allocate(tape.count, sizeof *work);
        for (int point = 0; point <= COMPARISON_POINTS; point++) {
            double t = end * point / COMPARISON_POINTS, value = NAN;
            tape_evaluate(&tape, timeline_time(record_timeline(run), t),
                          run->values + system->parameter_count, run->values, work, &value);
            curve_add_point(curve, t, value);
        }
        free(work);
        tape_free(&tape);
    }
}
