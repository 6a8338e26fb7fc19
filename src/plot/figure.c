#include "plot/figure.h"

#include <math.h>

#include "base/memory.h"

Scale linear_scale(const char *name, const char *unit)
{
    return (Scale){.name = string_copy(name), .unit = string_copy(unit)};
}

Scale log_scale(const char *name, const char *unit)
{
    Scale scale = linear_scale(name, unit);
    scale.log = true;
    return scale;
}

Scale elapsed_scale(const char *unit, Timeline timeline)
{
    Scale scale = linear_scale("t", unit);
    scale.from_zero = true;
    scale.timeline = timeline;
    return scale;
}

char *scale_label(const Scale *scale, int power)
{
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    Text unit = {0};
    if (power) {
        text_add(&unit, power < 0 ? "10⁻" : "10");
        for (int place = 100; place; place /= 10)
            text_add(&unit, abs(power) >= place ? raised[abs(power) / place % 10] : "");
    }
    text_separate(&unit, *scale->unit ? " " : "");
    text_add(&unit, scale->unit);
    char *label = unit.length ? string_printf("%s (%s)", scale->name, text_get(&unit))
                              : string_copy(scale->name);
    text_free(&unit);
    return label;
}

Panel *figure_add_panel(Figure *figure, char *title, Scale x, Scale y)
{
    Panel *panel = APPEND(figure->panels, figure->panel_count);
    *panel = (Panel){.title = title, .x = x, .y = y};
    return panel;
}

Curve *panel_add_curve(Panel *panel, const char *label, Pen pen, Mark mark)
{
    Curve *curve = APPEND(panel->curves, panel->curve_count);
    *curve = (Curve){.label = string_copy(label), .pen = pen, .mark = mark, .key = {NAN, NAN}};
    return curve;
}

Curve *panel_add_intervals(Panel *panel, const char *label, Pen pen)
{
    pen.dash = DASH_SOLID;
    Curve *bars = panel_add_curve(panel, label, pen, MARK_LINE);
    bars->name = string_printf("95%% interval of %s", label);
    bars->unlisted = true;
    return bars;
}

void curve_add_point(Curve *curve, double x, double y)
{
    *APPEND(curve->points, curve->count) = (Point){x, y};
}

void curve_add_run(Curve *curve, double x, double y, char *setting)
{
    curve_add_point(curve, x, y);
    while (curve->setting_count < curve->count)
        *APPEND(curve->settings, curve->setting_count) = NULL;
    curve->settings[curve->count - 1] = setting;
}

static void scale_free(Scale *scale)
{
    free(scale->name);
    free(scale->unit);
}

static void curve_free(Curve *curve)
{
    free(curve->label);
    free(curve->name);
    free(curve->tag);
    strings_free(curve->settings, curve->setting_count);
    free(curve->points);
}

static int by_x(const void *left, const void *right)
{
    const Point *a = left, *b = right;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : isnan(a->y) - isnan(b->y);
}

void curve_sort(Curve *curve)
{
    if (curve->count)
        qsort(curve->points, curve->count, sizeof *curve->points, by_x);
}

void curve_reverse(Curve *curve)
{
    for (size_t i = 0; i < curve->count / 2; i++) {
        Point first = curve->points[i];
        curve->points[i] = curve->points[curve->count - 1 - i];
        curve->points[curve->count - 1 - i] = first;
    }
}

static void panel_free(Panel *panel)
{
    for (size_t i = 0; i < panel->curve_count; i++)
        curve_free(&panel->curves[i]);
    free(panel->curves);
    free(panel->title);
    scale_free(&panel->x);
    scale_free(&panel->y);
    scale_free(&panel->map.scale);
    free(panel->map.name);
    free(panel->map.x);
    free(panel->map.y);
    free(panel->map.cells);
}

void figure_free(Figure *figure)
{
    for (size_t i = 0; i < figure->panel_count; i++)
        panel_free(&figure->panels[i]);
    free(figure->panels);
    free(figure->name);
    free(figure->title);
    text_free(&figure->caption);
    *figure = (Figure){0};
}

/* The bounds leave room to widen a range without overflow. */
static bool can_show(const Scale *scale, double value)
{
    return fabs(value) < 1e250 && (!scale->log || value > 1e-250);
}

static void move_setting(Curve *curve, size_t from, size_t to)
{
    if (to >= curve->setting_count || from == to)
        return;
    free(curve->settings[to]);
    curve->settings[to] = from < curve->setting_count ? curve->settings[from] : NULL;
    if (from < curve->setting_count)
        curve->settings[from] = NULL;
}

/* Leaves one NaN for each gap, and none at the ends. */
static void prune_curve(Curve *curve, const Panel *panel)
{
    size_t kept = 0;
    bool gap = false;
    for (size_t i = 0; i < curve->count; i++) {
        Point point = curve->points[i];
        if (!can_show(&panel->x, point.x) || !can_show(&panel->y, point.y)) {
            gap = kept > 0;
            continue;
        }
        if (gap) {
            move_setting(curve, curve->setting_count, kept);
            curve->points[kept++] = (Point){NAN, NAN};
        }
        move_setting(curve, i, kept);
        curve->points[kept++] = point;
        gap = false;
    }
    curve->count = kept;
}

/* Gives whether the panel still has something of its own to show. */
static bool prune_panel(Panel *panel)
{
    bool shows = false;
    size_t kept = 0;
    for (size_t i = 0; i < panel->curve_count; i++) {
        Curve curve = panel->curves[i];
        panel->curves[i] = (Curve){0};
        prune_curve(&curve, panel);
        shows = shows || (curve.count && !curve.backdrop);
        if (curve.count)
            panel->curves[kept++] = curve;
        else
            curve_free(&curve);
    }
    panel->curve_count = kept;

    HeatMap *map = &panel->map;
    for (size_t i = 0; i < map->columns * map->rows; i++) {
        if (can_show(&map->scale, map->cells[i]))
            shows = true;
        else
            map->cells[i] = NAN;
    }
    return shows;
}

void figure_prune(Figure *figure)
{
    size_t kept = 0;
    for (size_t i = 0; i < figure->panel_count; i++) {
        Panel panel = figure->panels[i];
        figure->panels[i] = (Panel){0};
        if (prune_panel(&panel))
            figure->panels[kept++] = panel;
        else
            panel_free(&panel);
    }
    figure->panel_count = kept;
}
