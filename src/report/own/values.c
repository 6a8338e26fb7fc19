#include "report/own/values.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "model/values.h"
#include "report/runs.h"

bool column_is_setting(const NumericColumn *column)
{
    return column->owner == OF_RECORD &&
           (column->field->traits & COLUMN_KEY || numeric_column_is(column, OF_RECORD, "start") ||
            numeric_column_is(column, OF_RECORD, "duration") ||
            numeric_column_is(column, OF_RECORD, "max_step"));
}

/* The numbers of a run that broke off are not those of the run that was asked for. */
static double summary_value(const NumericColumn *column, const Record *run, const OrderFit *fit)
{
    if (numeric_column_is(column, OF_RECORD, "error"))
        return run_known_error(run, STATE_ERROR);
    if (numeric_column_is(column, OF_RECORD, "path_error"))
        return run_known_error(run, PATH_ERROR);
    if (numeric_column_is(column, OF_QUANTITY, "error"))
        return run_known_error(run, (ErrorKind)column->index);
    bool holds = run_is_ok(run) || column_is_setting(column) ||
                 numeric_column_is(column, OF_QUANTITY, "initial") ||
                 numeric_column_is(column, OF_RECORD, "t_reached") ||
                 numeric_column_is(column, OF_RECORD, "trusted_until");
    return holds ? numeric_column_value(column, run, fit) : NAN;
}

static void follow_values(PointSource *source)
{
    const FigureNames *names = source->request->names;
    for (size_t i = 0; i < source->used_count; i++) {
        const FigureInput *input = &names->inputs[source->used[i]];
        if (input->kind == INPUT_START)
            source->inputs[source->used[i]] =
                source->values[names->system->parameter_count + input->index];
    }
    source->span = figure_span(source->request, source->values, names->manifest->duration < 0);
}

static bool follows_axes(const FigureRequest *request, size_t pair, const Record *run)
{
    const ManifestSweep *grid = manifest_ensemble(request->names->manifest, run);
    const System *system = request->names->system;
    const Expr needed[] = {figure_coordinate(request, AXIS_X, pair)->expr,
                           figure_coordinate(request, AXIS_Y, pair)->expr, request->from,
                           request->to};
    for (size_t symbol = 0; grid && symbol < system->parameter_count + system->dim; symbol++) {
        bool derived = isnan(run->values[symbol]);
        for (size_t i = 0; i < grid->axis_count; i++)
            derived &= grid->axes[i].symbol != symbol;
        for (size_t i = 0; derived && i < COUNT_OF(needed); i++)
            if (figure_uses_symbol(request->names, needed[i], symbol))
                return true;
    }
    return false;
}

PointSource point_source_new(const FigureRequest *request, size_t pair, const Record *run,
                             const OrderFit *fit)
{
    const FigureNames *names = request->names;
    const Expr roots[] = {figure_coordinate(request, AXIS_X, pair)->expr,
                          figure_coordinate(request, AXIS_Y, pair)->expr};
    PointSource source = {
        request,
        run,
        tape_new(names->graph, roots, COUNT_OF(roots)),
        .inputs = allocate(names->input_count, sizeof(double)),
        .values = duplicate(run->values, names->system->parameter_count + names->system->dim,
                            sizeof(double)),
        .follows_axes = follows_axes(request, pair, run),
    };
    source.work = allocate(source.tape.count, sizeof *source.work);
    for (const ExprNode *node = source.tape.nodes; node < source.tape.nodes + source.tape.count;
         node++) {
        if (node->op != OP_STATE)
            continue;
        const NumericColumn *column = names->inputs[node->index].column;
        *APPEND(source.used, source.used_count) = node->index;
        source.inputs[node->index] = column ? summary_value(column, run, fit) : NAN;
    }
    follow_values(&source);
    return source;
}

void point_source_free(PointSource *source)
{
    tape_free(&source->tape);
    free(source->used);
    free(source->inputs);
    free(source->values);
    free(source->work);
}

double field_number(const CsvReader *reader, size_t column)
{
    const char *field = csv_field(reader, column);
    return *field ? strtod(field, NULL) : NAN;
}

static void derive_values(PointSource *source, const ManifestSweep *grid, const CsvReader *reader)
{
    const System *system = source->request->names->system;
    Override *overrides = allocate(grid->axis_count, sizeof *overrides);
    for (size_t i = 0; i < grid->axis_count; i++)
        overrides[i] = (Override){grid->axes[i].symbol, csv_field(reader, i), {0}};
    Error ignored = {0};
    if (values_typed(source->values, system, (Overrides){overrides, grid->axis_count}, &ignored))
        memcpy(source->values, source->run->values,
               (system->parameter_count + system->dim) * sizeof *source->values);
    free(overrides);
}

void point_source_take_member(PointSource *source, const ManifestSweep *grid,
                              const CsvReader *reader)
{
    bool same = true;
    for (size_t i = 0; i < grid->axis_count; i++) {
        double value = field_number(reader, i), *held = &source->values[grid->axes[i].symbol];
        same &= value == *held;
        *held = value;
    }
    if (same)
        return;
    if (source->follows_axes)
        derive_values(source, grid, reader);
    follow_values(source);
}

/* A number that is not known leaves a gap, even where a comparison would hide it. */
Point point_source_at(const PointSource *source, double t)
{
    double out[2];
    for (size_t i = 0; i < source->used_count; i++)
        if (isnan(source->inputs[source->used[i]]))
            return (Point){NAN, NAN};
    tape_evaluate(&source->tape, t, source->inputs, source->values, source->work, out);
    return (Point){out[0], out[1]};
}

bool span_holds(TimeSpan span, double t)
{
    double slack = 1e-13 * fabs(t);
    return t >= span.low - slack && t <= span.high + slack;
}
