#include "report/own/samples.h"

#include <math.h>

#include "base/memory.h"
#include "measure/rows.h"
#include "report/figures/trace.h"

/* A close-up's numbers are rounded to about this share of their column's range. */
static const double closeup_resolution = 1e-5;
/* Thinning keeps the extremes of at least this many states, and of this many quantities. */
enum { STATES_WITH_EXTREMES = 4, QUANTITIES_WITH_EXTREMES = 4 };
/* A swing is followed if it has the first number of rows; that is judged over the second. */
enum { ROWS_TO_A_SWING = 16, JUDGED_ROWS = 32 };
/* With fewer, the strokes of an envelope stand apart, and would pass for the swings themselves. */
enum { ROWS_IN_A_BAND = 500 };

/* A series or a close-up, and where the figure's inputs are in it. */
typedef struct {
    Trace trace;
    int *symbols, *inputs; /* columns, or -1: by symbol, and by the source's used inputs */
    int time, step;
} StoredRows;

typedef struct {
    const StoredRows *stored;
    size_t index;
} StoredRow;

static double value_in(StoredRow row, int column)
{
    const NumberTable *table = &row.stored->trace.table;
    return column < 0 ? NAN : table->cells[row.index * table->columns + (size_t)column];
}

static double elapsed_at(StoredRow row)
{
    return value_in(row, row.stored->time);
}

static int own_column(const Trace *trace, const char *name)
{
    char *heading = result_column(name, "");
    int column = number_table_column(&trace->table, heading);
    free(heading);
    return column;
}

static int input_column(const StoredRows *stored, const FigureInput *input)
{
    const System *system = stored->trace.gallery->system;
    if (input->kind == INPUT_STATE)
        return stored->symbols[system->parameter_count + input->index];
    if (input->kind == INPUT_QUANTITY)
        return own_column(&stored->trace, system->quantities[input->index].name);
    if (input->kind & (INPUT_ERROR | INPUT_STATE_ERROR))
        return trace_error_column(&stored->trace,
                                  input->kind == INPUT_ERROR ? (int)input->index : STATE_ERROR);
    return input->kind == INPUT_STEP ? stored->step : -1;
}

static StoredRows read_rows(Gallery *gallery, const PointSource *source, Stretch stretch,
                            bool truth)
{
    Timeline timeline = record_timeline(source->run);
    double a = timeline_elapsed(timeline, source->span.low);
    double b = timeline_elapsed(timeline, source->span.high);
    double slack = 1e-9 * (fabs(timeline.start) + fabs(source->run->duration));
    StoredRows stored = {
        trace_between(gallery, source->run, stretch, truth, fmin(a, b) - slack, fmax(a, b) + slack),
        .inputs = allocate(source->used_count, sizeof(int))};
    stored.symbols = trace_symbol_columns(&stored.trace);
    stored.time = number_table_column(&stored.trace.table, "t");
    stored.step = own_column(&stored.trace, "step");
    for (size_t i = 0; i < source->used_count; i++)
        stored.inputs[i] = input_column(&stored, &source->request->names->inputs[source->used[i]]);
    return stored;
}

static void stored_rows_free(StoredRows *stored)
{
    trace_free(&stored->trace);
    free(stored->symbols);
    free(stored->inputs);
}

static double time_at(const PointSource *source, StoredRow row)
{
    return timeline_time(record_timeline(source->run), elapsed_at(row));
}

static Point point_at(PointSource *source, StoredRow row)
{
    const FigureNames *names = source->request->names;
    for (size_t i = 0; i < source->used_count; i++)
        if (!(names->inputs[source->used[i]].kind & (INPUT_START | INPUT_SUMMARY)))
            source->inputs[source->used[i]] = value_in(row, row.stored->inputs[i]);
    for (size_t i = 0; i < names->system->parameter_count; i++)
        if (row.stored->symbols[i] >= 0)
            source->values[i] = value_in(row, row.stored->symbols[i]);
    return point_source_at(source, time_at(source, row));
}

/* A series is exact. Where an expression is a small difference of large terms, the rounding of a
 * close-up would pass for a ripple, so this tries what such rounding does to it. */
static bool survives_rounding(PointSource *source, const StoredRows *closeup,
                              const StoredRows *series)
{
    const double visible = 2e-3; /* of an axis */
    const NumberTable *table = &closeup->trace.table;
    Extent xs = no_extent, ys = no_extent;
    for (StoredRow row = {series, 0}; row.index < series->trace.table.rows; row.index++) {
        Point point = point_at(source, row);
        extent_add(&xs, point.x);
        extent_add(&ys, point.y);
    }
    double *quanta = allocate(source->used_count, sizeof *quanta);
    for (size_t i = 0; i < source->used_count; i++)
        if (closeup->inputs[i] >= 0)
            quanta[i] = closeup_resolution / 2 *
                        extent_span(extent_of(table->cells + closeup->inputs[i], table->columns,
                                              table->rows));
    size_t spoiled = 0;
    for (StoredRow row = {closeup, 0}; row.index < table->rows; row.index++) {
        Point point = point_at(source, row), noise = {0, 0};
        for (size_t i = 0; i < source->used_count; i++) {
            double *input = &source->inputs[source->used[i]], exact = *input;
            *input += quanta[i];
            Point moved = point_source_at(source, time_at(source, row));
            *input = exact;
            noise = (Point){noise.x + fabs(moved.x - point.x), noise.y + fabs(moved.y - point.y)};
        }
        spoiled += noise.x > visible * extent_span(xs) || noise.y > visible * extent_span(ys);
    }
    free(quanta);
    return series->trace.table.rows < 3 || 10 * spoiled <= table->rows;
}

typedef struct {
    StoredRow *items;
    size_t count;
} StoredRowList;

/* In order of time. Of a row that both have, the series' is taken. */
static StoredRowList merge_rows(const PointSource *source, const StoredRows *series,
                                const StoredRows *closeup, size_t closeup_rows)
{
    StoredRowList rows = {0};
    StoredRow exact = {series, 0}, rounded = {closeup, 0};
    size_t series_rows = series->trace.table.rows;
    double near =
        closeup_rows ? closeup_resolution * elapsed_at((StoredRow){closeup, closeup_rows - 1}) : 0;
    double last_exact = -INFINITY;
    while (exact.index < series_rows || rounded.index < closeup_rows) {
        bool from_series =
            rounded.index == closeup_rows ||
            (exact.index < series_rows && elapsed_at(exact) <= elapsed_at(rounded) + near);
        StoredRow row = from_series ? exact : rounded;
        (from_series ? &exact : &rounded)->index++;
        last_exact = from_series ? elapsed_at(row) : last_exact;
        if ((from_series || elapsed_at(row) > last_exact + near) &&
            span_holds(source->span, time_at(source, row)))
            *APPEND(rows.items, rows.count) = row;
    }
    return rows;
}

/* 0 for a jump, which is two rows at one time, and for a gap. */
static double move_to(CurveSamples samples, const double *values, size_t i)
{
    return samples.items[i].t == samples.items[i - 1].t ? 0
                                                        : fmax(fabs(values[i] - values[i - 1]), 0);
}

/* Marks the links where the values swing too fast for the rows, or leap. A sine with n rows to a
 * period moves 2/n of its range from one row to the next. What is too small to see does not count.
 */
static void mark_swings(CurveSamples samples, const double *values)
{
    double whole = extent_span(extent_of(values, 1, samples.count));
    double time = samples.count ? fabs(samples.items[samples.count - 1].t - samples.items->t) : 0;
    for (size_t next = 1; next < samples.count; next += JUDGED_ROWS) {
        size_t end = next + JUDGED_ROWS < samples.count ? next + JUDGED_ROWS : samples.count;
        size_t first = end > JUDGED_ROWS ? end - JUDGED_ROWS : 1;
        double range = extent_span(extent_of(values + first - 1, 1, end - first + 1)), travel = 0;
        for (size_t i = first; i < end; i++)
            travel += move_to(samples, values, i);
        bool swings =
            travel > 2.0 / ROWS_TO_A_SWING * fmax(range, whole / 100) * (double)(end - first);
        for (size_t i = next; i < end; i++) {
            bool leaps = move_to(samples, values, i) > fmax(range, whole / 10) / 2 &&
                         fabs(samples.items[i].t - samples.items[i - 1].t) > time / ROWS_IN_A_BAND;
            if (swings || leaps)
                samples.items[i].link = LINK_UNKNOWN;
        }
    }
}

/* Rows that lack a column's extremes can alias it, and then only the states show the swings. */
static bool keeps_extremes(const FigureInput *input)
{
    if (input->kind == INPUT_STATE)
        return input->index < STATES_WITH_EXTREMES;
    if (input->kind & (INPUT_QUANTITY | INPUT_ERROR))
        return input->index < QUANTITIES_WITH_EXTREMES;
    return input->kind & (INPUT_START | INPUT_SUMMARY);
}

static void mark_all_swings(CurveSamples samples, StoredRowList rows, const PointSource *source,
                            bool truth)
{
    const FigureNames *names = source->request->names;
    double *values = allocate(rows.count, sizeof *values);
    bool all_states = truth || figure_request_inputs(source->request) & INPUT_HELD;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        for (size_t i = 0; i < rows.count; i++)
            values[i] = axis == AXIS_X ? samples.items[i].point.x : samples.items[i].point.y;
        mark_swings(samples, values);
    }
    for (size_t k = 0; k < source->used_count; k++) {
        all_states |= !keeps_extremes(&names->inputs[source->used[k]]);
        for (size_t i = 0; i < rows.count; i++)
            values[i] = value_in(rows.items[i], rows.items[i].stored->inputs[k]);
        mark_swings(samples, values);
    }
    for (size_t k = 0; all_states && k < names->system->dim; k++) {
        for (size_t i = 0; i < rows.count; i++)
            values[i] = value_in(rows.items[i],
                                 rows.items[i].stored->symbols[names->system->parameter_count + k]);
        mark_swings(samples, values);
    }
    free(values);
}

/* Whether a line against the time would outline the swings: y has its extremes where one column
 * has, and the rows keep those. */
static bool shows_envelope(const PointSource *source, size_t pair)
{
    const unsigned columns = INPUT_STATE | INPUT_QUANTITY | INPUT_ERROR;
    const FigureRequest *request = source->request;
    const Coordinate *x = figure_coordinate(request, AXIS_X, pair);
    const Coordinate *y = figure_coordinate(request, AXIS_Y, pair);
    size_t changing = 0;
    bool plain = !x->wrapped && !y->wrapped;
    for (const ExprNode *node = source->tape.nodes; node < source->tape.nodes + source->tape.count;
         node++) {
        Op op = node->op;
        if (op == OP_STATE) {
            plain &= keeps_extremes(&request->names->inputs[node->index]);
            changing += (request->names->inputs[node->index].kind & columns) != 0;
        } else if (node_varies(node)) {
            plain &= op == OP_TIME || op == OP_ADD || op == OP_SUB || op == OP_MUL ||
                     op == OP_DIV || op == OP_NEG || op == OP_BRANCH;
        }
    }
    return plain && changing == 1 &&
           (figure_inputs(request->names, x->expr) & (INPUTS_AT_A_TIME | columns)) == INPUT_TIME &&
           !(figure_inputs(request->names, y->expr) & (INPUT_TIME | INPUT_HELD));
}

static bool turns_far(const FigureRequest *request, size_t pair, Point from, Point to, double far)
{
    return (figure_coordinate(request, AXIS_X, pair)->wrapped && fabs(to.x - from.x) > far) ||
           (figure_coordinate(request, AXIS_Y, pair)->wrapped && fabs(to.y - from.y) > far);
}

static bool is_one_step(StoredRowList rows, size_t i, const Record *run)
{
    if (i == 0 || i == rows.count)
        return true;
    StoredRow row = rows.items[i];
    double step = row.stored->step < 0 ? run->dt : value_in(row, row.stored->step);
    double gap = elapsed_at(row) - elapsed_at(rows.items[i - 1]);
    return gap == 0 || gap < 1.25 * step;
}

static void settle_links(CurveSamples samples, StoredRowList rows, const PointSource *source,
                         size_t pair, bool truth)
{
    size_t sparse = 0;
    for (size_t i = 1; i < samples.count; i++)
        sparse += samples.items[i].link == LINK_UNKNOWN && !is_one_step(rows, i, source->run);
    bool envelope = !truth && sparse >= ROWS_IN_A_BAND && shows_envelope(source, pair);
    for (size_t i = 1; i < samples.count; i++) {
        CurveSample *sample = &samples.items[i];
        /* Two thinned rows may be neighbours by chance. */
        bool stepwise = !truth && is_one_step(rows, i, source->run) &&
                        (!sparse || (is_one_step(rows, i - 1, source->run) &&
                                     is_one_step(rows, i + 1, source->run)));
        if (turns_far(source->request, pair, sample[-1].point, sample->point,
                      stepwise ? M_PI : M_PI / 2))
            sample->link = LINK_UNKNOWN;
        else if (sample->link == LINK_UNKNOWN && stepwise)
            sample->link = sparse ? LINK_FOLLOWS : LINK_LONG_STEP;
        else if (sample->link == LINK_UNKNOWN && envelope)
            sample->link = LINK_ENVELOPE;
    }
}

static double distance_from_start(const PointSource *source, StoredRow row)
{
    const System *system = source->request->names->system;
    double distance = 0;
    for (size_t i = system->parameter_count; i < system->parameter_count + system->dim; i++)
        distance = fmax(distance, fabs(value_in(row, row.stored->symbols[i]) - source->values[i]));
    return source->run->state_range > 0 ? distance / source->run->state_range : NAN;
}

CurveSamples samples_along(Gallery *gallery, PointSource *source, size_t pair, bool truth)
{
    StoredRows series = read_rows(gallery, source, WHOLE_RUN, truth), closeup = {0};
    if (trace_has_closeup(gallery, source->run, truth))
        closeup = read_rows(gallery, source, OPENING, truth);
    bool finer = closeup.trace.table.rows && survives_rounding(source, &closeup, &series);
    StoredRowList rows =
        merge_rows(source, &series, &closeup, finer ? closeup.trace.table.rows : 0);
    CurveSamples samples = {allocate(rows.count, sizeof(CurveSample)), rows.count};
    for (size_t i = 0; i < rows.count; i++)
        samples.items[i] =
            (CurveSample){time_at(source, rows.items[i]), point_at(source, rows.items[i]),
                          LINK_FOLLOWS, distance_from_start(source, rows.items[i])};
    mark_all_swings(samples, rows, source, truth);
    settle_links(samples, rows, source, pair, truth);
    free(rows.items);
    stored_rows_free(&closeup);
    stored_rows_free(&series);
    return samples;
}
