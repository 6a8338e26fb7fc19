/* Ranges and ticks. They are always explicit, because gnuplot fails on an empty range. */
#include <math.h>

#include "base/memory.h"
#include "plot/figure.h"

typedef struct {
    double low, high;
} DataRange;

static const DataRange nothing = {INFINITY, -INFINITY};

/* The least room for a tick, in pixels. */
static const double x_tick_room = 55, y_tick_room = 32;

static void extend(DataRange *extent, double value)
{
    extent->low = fmin(extent->low, value);
    extent->high = fmax(extent->high, value);
}

double scale_fraction(const Scale *scale, double value)
{
    if (scale->log)
        return (log(value) - log(scale->low)) / (log(scale->high) - log(scale->low));
    return (value - scale->low) / (scale->high - scale->low);
}

double round_step(double span, double parts)
{
    double least = span / fmax(parts, 1), decade = pow(10, floor(log10(least)));
    double ratio = least / decade * (1 - 1e-9);
    return decade * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

bool evenly_spaced(const double *values, size_t count)
{
    if (count < 2 || !(values[count - 1] > values[0]))
        return false;
    /* Within a pixel or so, as cells that merge members are not quite even. */
    double span = values[count - 1] - values[0], step = span / (count - 1);
    for (size_t i = 0; i < count; i++)
        if (!(fabs(values[i] - values[0] - i * step) <= 0.004 * span))
            return false;
    return true;
}

static void fit_log(Scale *scale, DataRange extent, double ticks)
{
    if (scale->ceiling > 10 * extent.low)
        extent.high = fmin(extent.high, scale->ceiling);
    double low = log10(extent.low), high = log10(extent.high);
    double margin = 0.04 * (high - low) + 0.02;
    low -= margin;
    high += margin;
    if (floor(high) - ceil(low) < 1) { /* so that two ticks show, whatever the rounding */
        low = floor(low) - 1e-6;
        high = ceil(high) + 1e-6;
    }
    scale->low = pow(10, low);
    scale->high = pow(10, high);
    scale->step = fmax(1, ceil((high - low) / ticks));
}

static void fit_linear(Scale *scale, DataRange extent, double ticks, double margin)
{
    double span = extent.high - extent.low;
    double room = span > 1e-290 ? margin * span : fmax(0.1 * fabs(extent.low), 1e-290);
    if (span == 0 && extent.low == 0)
        room = 1;
    scale->low = extent.low - room;
    scale->high = extent.high + room;
    scale->step = round_step(scale->high - scale->low, fmax(ticks, 5)); /* at least two show */
}

static double *coordinate(Point *point, bool vertical)
{
    return vertical ? &point->y : &point->x;
}

static DataRange extent_of(const Panel *panels, size_t count, bool vertical)
{
    DataRange extent = nothing;
    for (const Panel *panel = panels; panel < panels + count; panel++)
        for (size_t c = 0; c < panel->curve_count; c++)
            for (size_t i = 0; !panel->curves[c].backdrop && i < panel->curves[c].count; i++)
                extend(&extent, *coordinate(&panel->curves[c].points[i], vertical));
    return extent;
}

/* A short number near a range that is tiny beside its distance from 0; else 0. */
static double offset_for(DataRange extent)
{
    double span = extent.high - extent.low;
    if (!(span > 0 && span < 1e-4 * fabs(extent.low)))
        return 0;
    double unit = pow(10, ceil(log10(span)));
    char *digits = string_printf("%.15g", round(extent.low / unit) * unit);
    double offset = strtod(digits, NULL);
    free(digits);
    return offset;
}

static void subtract(Panel *panel, bool vertical, double offset)
{
    Scale *scale = vertical ? &panel->y : &panel->x;
    char *name = string_printf("%s %s %.15g", scale->name, offset > 0 ? "−" : "+", fabs(offset));
    free(scale->name);
    scale->name = name;
    for (size_t c = 0; c < panel->curve_count; c++)
        for (size_t i = 0; i < panel->curves[c].count; i++)
            *coordinate(&panel->curves[c].points[i], vertical) -= offset;
}

/* Turns the panel's elapsed times, up to `end`, into t. Lines still run rightwards, and an
 * arrow shows a run that went the other way. */
static void fit_times(Panel *panel, double end, double ticks)
{
    Timeline timeline = panel->x.timeline;
    for (Curve *curve = panel->curves; curve < panel->curves + panel->curve_count; curve++) {
        for (size_t i = 0; i < curve->count; i++)
            curve->points[i].x = timeline_time(timeline, curve->points[i].x);
        if (timeline.backward)
            curve_reverse(curve);
    }
    DataRange extent = nothing;
    extend(&extent, timeline.start);
    extend(&extent, timeline_time(timeline, end));
    bool far = fabs(timeline.start) > 1e3 * end; /* so that the ticks would be long */
    double offset = far ? timeline.start : 0;
    if (far)
        subtract(panel, false, offset);
    if (timeline.backward) {
        char *name = string_printf("← %s", panel->x.name);
        free(panel->x.name);
        panel->x.name = name;
    }
    fit_linear(&panel->x, (DataRange){extent.low - offset, extent.high - offset}, ticks, 0);
}

/* Fits one scale of `count` panels to all their data. */
static void fit_together(Panel *panels, size_t count, bool vertical)
{
    DataRange extent = extent_of(panels, count, vertical);
    for (Panel *panel = panels; panel < panels + count; panel++) {
        if (panel->map.cells)
            continue;
        Scale *scale = vertical ? &panel->y : &panel->x;
        double ticks = vertical ? panel->box.height / y_tick_room : panel->box.width / x_tick_room;
        if (scale->log) {
            fit_log(scale, extent, 1.1 * ticks);
            continue;
        }
        if (scale->from_zero && (extent.high > 0 || !timeline_is_plain(scale->timeline))) {
            double end = scale->ceiling > 0 ? fmin(scale->ceiling, extent.high) : extent.high;
            if (vertical)
                fit_linear(scale, (DataRange){0, end}, ticks, 0);
            else
                fit_times(panel, end, ticks);
            continue;
        }
        double spare = scale->least_share * fmax(fabs(extent.low), fabs(extent.high)) -
                       (extent.high - extent.low);
        if (spare > 0)
            extent = (DataRange){extent.low - spare / 2, extent.high + spare / 2};
        double offset = offset_for(extent);
        if (offset != 0)
            subtract(panel, vertical, offset);
        fit_linear(scale, (DataRange){extent.low - offset, extent.high - offset}, ticks, 0.05);
    }
}

static void widen(Scale *scale, double span)
{
    double middle = (scale->low + scale->high) / 2;
    scale->low = middle - span / 2;
    scale->high = middle + span / 2;
}

static void equalise(Panel *panel)
{
    double per_pixel = fmax((panel->x.high - panel->x.low) / panel->box.width,
                            (panel->y.high - panel->y.low) / panel->box.height);
    widen(&panel->x, per_pixel * panel->box.width);
    widen(&panel->y, per_pixel * panel->box.height);
    panel->x.step = panel->y.step = round_step(per_pixel * 45, 1);
}

/* An uneven axis is drawn by cell number. */
static void fit_cells(Scale *scale, const double *centres, size_t count, double ticks)
{
    bool even = evenly_spaced(centres, count);
    DataRange extent =
        even ? (DataRange){centres[0], centres[count - 1]} : (DataRange){0, count - 1.0};
    double half = even ? (extent.high - extent.low) / (count - 1) / 2 : 0.5;
    scale->low = extent.low - half;
    scale->high = extent.high + half;
    scale->step = even ? round_step(scale->high - scale->low, ticks) : ceil(count / ticks);
}

static void fit_maps(Panel *panels, size_t count)
{
    DataRange extent = nothing;
    for (const Panel *panel = panels; panel < panels + count; panel++)
        for (size_t i = 0; i < panel->map.columns * panel->map.rows; i++)
            extend(&extent, panel->map.cells[i]);
    for (Panel *panel = panels; panel < panels + count; panel++) {
        HeatMap *map = &panel->map;
        if (!map->cells)
            continue;
        fit_cells(&panel->x, map->x, map->columns, panel->box.width / x_tick_room);
        fit_cells(&panel->y, map->y, map->rows, panel->box.height / x_tick_room);
        if (map->scale.log)
            fit_log(&map->scale, extent, 8);
        else
            fit_linear(&map->scale, extent, 8, 0);
    }
}

void figure_fit(Figure *figure)
{
    size_t count = figure->panel_count;
    for (int vertical = 0; vertical < 2; vertical++) {
        size_t together = (vertical ? figure->same_y : figure->same_x) ? count : 1;
        for (size_t i = 0; i < count; i += together)
            fit_together(&figure->panels[i], together, vertical);
    }
    fit_maps(figure->panels, count);
    for (size_t i = 0; i < count; i++)
        if (figure->panels[i].true_shape)
            equalise(&figure->panels[i]);
}
