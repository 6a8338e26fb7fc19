#include "report/own/sketch.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "measure/rows.h"
#include "report/own/layers.h"
#include "verdict/wording.h"

enum { LONGEST_EXPRESSION = 60 /* bytes, in a label */ };

/* Dots have no shape or dash, so a method keeps its usual colour only while that is free. */
static Pen layer_pen(const OwnFigure *own, size_t layer)
{
    unsigned taken[MOST_OWN_CURVES];
    Pen pen = {0};
    for (size_t i = 0; i <= layer; i++) {
        pen = run_pen(own->runs.results, own->layers.items[i].items[0]);
        for (size_t earlier = i - i % COLOUR_COUNT, spare = 0; earlier < i;) {
            bool clash = taken[earlier] == pen.colour;
            pen = clash ? pen_numbered(spare++) : pen;
            earlier = clash ? i - i % COLOUR_COUNT : earlier + 1;
        }
        taken[i] = pen.colour;
    }
    pen.dash = layer < COLOUR_COUNT ? DASH_SOLID : DASH_DASHED;
    return pen;
}

static Pen curve_pen(const OwnFigure *own, size_t layer, size_t pair)
{
    size_t pairs = own->request->pair_count, number = layer * pairs + pair;
    if (pairs == 1)
        return layer_pen(own, layer);
    bool by_dash = own->request->kind == POINT_BY_ROW && pairs <= DASH_COUNT &&
                   own->layers.count * pairs > COLOUR_COUNT;
    Pen pen = by_dash ? layer_pen(own, layer) : pen_numbered(number);
    pen.dash = (Dash)(by_dash ? pair : number / COLOUR_COUNT);
    return pen;
}

static void add_expression(Text *words, const char *text)
{
    size_t length = utf8_prefix(text, LONGEST_EXPRESSION);
    text_printf(words, "%.*s%s", (int)length, text, text[length] ? "…" : "");
}

char *axis_words(const FigureAxis *axis)
{
    Text words = {0};
    for (size_t i = 0; i < axis->count; i++) {
        text_separate(&words, ", ");
        add_expression(&words, axis->items[i].text);
    }
    return text_take(&words);
}

/* A unit that the axis cannot give, since its expressions differ in that, goes here. */
static Curve *add_named_curve(OwnFigure *own, const char *name, size_t pair, Pen pen, Mark mark)
{
    const FigureRequest *request = own->request;
    Text label = {0};
    for (int axis = AXIS_Y; axis >= AXIS_X; axis--) {
        if (request->axes[axis].count == 1)
            continue;
        const Coordinate *coordinate = figure_coordinate(request, axis, pair);
        const char *unit = figure_unit(request->names, coordinate->expr);
        text_separate(&label, " against ");
        add_expression(&label, coordinate->text);
        if (*unit && !*(axis == AXIS_X ? own->panel->x : own->panel->y).unit &&
            !request->axes[axis].label)
            text_printf(&label, " (%s)", unit);
    }
    text_separate(&label, ": ");
    text_add(&label, name);
    Curve *curve = panel_add_curve(own->panel, text_get(&label), pen, mark);
    text_free(&label);
    return curve;
}

Curve *own_add_curve(OwnFigure *own, size_t layer, size_t pair, Mark mark)
{
    char *name = own_layer_name(own, layer);
    Curve *curve = add_named_curve(own, name, pair, curve_pen(own, layer, pair), mark);
    free(name);
    return curve;
}

Curve *own_add_reference(OwnFigure *own, size_t pair)
{
    return add_named_curve(own, "reference", pair, pen_truth, MARK_LINE);
}

PointSource own_source(const OwnFigure *own, size_t pair, const Record *run)
{
    return point_source_new(own->request, pair, run, own->fits[run - own->runs.results->records]);
}

Point own_place(OwnFigure *own, size_t pair, Point point)
{
    double *values[AXIS_COUNT] = {&point.x, &point.y};
    bool known = isfinite(point.x) && isfinite(point.y), zero = false;
    for (int axis = 0; known && axis < AXIS_COUNT; axis++) {
        if (figure_coordinate(own->request, axis, pair)->wrapped)
            *values[axis] = remainder(*values[axis], 2 * M_PI);
        if (!own->request->axes[axis].log)
            continue;
        own->negative[axis] |= *values[axis] < 0;
        *values[axis] = fabs(*values[axis]);
        zero |= *values[axis] == 0;
    }
    *(!known ? &own->unknown : zero ? &own->zeros : &own->shown) += 1;
    return known && !zero ? point : (Point){NAN, NAN};
}

/* A cloud drops the dots that all but coincide, so it must hold them as the axes space them. */
void own_add_dot(const OwnFigure *own, Curve *cloud, Point placed)
{
    curve_add_dot(cloud, own->panel->x.log ? log(placed.x) : placed.x,
                  own->panel->y.log ? log(placed.y) : placed.y);
}

void own_finish_cloud(const OwnFigure *own, Curve *cloud)
{
    enum { FEW_DOTS = 100, MANY_DOTS = 5000 };
    for (size_t i = 0; i < cloud->count; i++) {
        Point *point = &cloud->points[i];
        *point = (Point){own->panel->x.log ? exp(point->x) : point->x,
                         own->panel->y.log ? exp(point->y) : point->y};
    }
    if (cloud->count <= FEW_DOTS)
        cloud->mark = MARK_POINTS;
    else
        cloud->pen.width = cloud->count < MANY_DOTS ? 2.4 : 1.4;
}

static void note_stops(OwnFigure *own)
{
    size_t count = 0, all = 0;
    Extent times = no_extent;
    for (const Runs *runs = own->layers.items; runs < own->layers.items + own->layers.count; runs++)
        for (size_t i = 0; i < runs->count; i++, all++)
            if (record_is_stopped(runs->items[i])) {
                count++;
                extent_add(&times, timeline_time(record_timeline(runs->items[i]),
                                                 runs->items[i]->t_reached));
            }
    if (count == 0)
        return;
    Text *caption = &own->figure.caption;
    if (count < all)
        text_printf(caption, " An event stops %zu of the %zu runs", count, all);
    else
        text_printf(caption, " An event stops the run%s", count > 1 ? "s" : "");
    NumberText low = to_digits(times.low, 6), high = to_digits(times.high, 6);
    if (strcmp(low.text, high.text) == 0)
        text_printf(caption, " at t = %s.", low.text);
    else
        text_printf(caption, " between t = %s and %s.", low.text, high.text);
}

void own_note_early_ends(OwnFigure *own)
{
    enum { MOST_TOLD = 3 };
    Text *caption = &own->figure.caption;
    unsigned named = own->named | (runs_differences(own->runs) & BY_CASE);
    size_t count = 0;
    for (const Runs *runs = own->layers.items; runs < own->layers.items + own->layers.count; runs++)
        for (size_t i = 0; i < runs->count; i++) {
            const Record *run = runs->items[i];
            if (run_is_whole(run) || ++count > MOST_TOLD)
                continue;
            char *name = run_naming(runs->results, run, named);
            if (run->members_ok < run->members)
                text_printf(caption, " Of the %.0f members of %s, %.0f did not finish.",
                            run->members, name, run->members - run->members_ok);
            else if (isnan(run->t_reached))
                text_printf(caption, " The run %s did not finish (%s).", name,
                            run_status_name(run->status));
            else
                text_printf(caption, " The run %s ends at t = %s (%s).", name,
                            record_time(run, run->t_reached, 4).text, run_status_name(run->status));
            free(name);
        }
    if (count > MOST_TOLD)
        text_printf(caption, " Other runs that did not finish: %zu.", count - MOST_TOLD);
    note_stops(own);
}
