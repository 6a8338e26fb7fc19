/* The error against a swept parameter or start. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "report/figures/kinds.h"
#include "report/figures/plotted_measure.h"

enum { MOST_CURVES_TOGETHER = 8, MOST_POINTS = 40, MOST_PANELS = 6 };

/* Leaves the largest y at each x. */
static void keep_worst(Curve *curve)
{
    if (!curve->count)
        return;
    curve_sort(curve);
    size_t last = 0;
    for (size_t i = 1; i < curve->count; i++) {
        if (curve->points[i].x == curve->points[last].x)
            curve->points[last].y = fmax(curve->points[last].y, curve->points[i].y);
        else
            curve->points[++last] = curve->points[i];
    }
    curve->count = last + 1;
}

static void add_across(Panel *panel, Groups settings, size_t symbol, unsigned named,
                       PlottedMeasure measure)
{
    for (size_t i = 0; i < settings.count; i++) {
        Runs runs = settings.items[i];
        size_t rank = 0, count = 0;
        for (size_t j = 0; j < settings.count; j++)
            if (strcmp(settings.items[j].items[0]->method, runs.items[0]->method) == 0) {
                rank += j < i;
                count++;
            }
        char *label = run_naming(runs.results, runs.items[0], named);
        Pen pen = run_pen(runs.results, runs.items[0]);
        pen.colour = pen_shaded(pen, rank, count).colour;
        Curve *curve = panel_add_curve(panel, label, pen, MARK_JOINED_POINTS);
        for (size_t run = 0; run < runs.count; run++)
            curve_add_point(curve, runs.items[run]->values[symbol],
                            plotted_error(runs.items[run], measure));
        keep_worst(curve);
        curve->mark = curve->count > MOST_POINTS ? MARK_LINE : MARK_JOINED_POINTS;
        free(label);
    }
}

void draw_across_cases(Gallery *gallery, Runs runs)
{
    const Manifest *manifest = &runs.results->manifest;
    PlottedMeasure measure = measure_for(runs, false);
    Figure figure = {.name = string_copy("error-by-case"),
                     .title = string_copy("error across the sweep"),
                     .same_y = true};
    describe_measure(&figure, gallery, measure);
    text_add(&figure.caption,
             ", against each swept value. Where other values vary too, the worst run is shown.");
    Groups settings = runs_group(runs, BY_SCHEME | BY_TYPED_SETTING);
    size_t count = settings.count;
    groups_spread(&settings, MOST_CURVES_TOGETHER);
    note_selection(&figure, settings.count, count, "methods and settings");
    note_missing_errors(&figure, runs, measure.error);
    unsigned named = BY_METHOD | BY_TYPED_SETTING | (runs_differences(runs) & BY_OPTIONS);
    for (size_t i = 0; i < manifest->parameter_count + manifest->dim; i++)
        if (manifest->symbols[i].swept && runs_distinct_values(runs, i) >= 3 &&
            figure.panel_count < MOST_PANELS) {
            Panel *panel = figure_add_panel(&figure, NULL, swept_scale(gallery, i),
                                            measure_scale(gallery, runs, measure));
            add_across(panel, settings, i, named, measure);
        }
    groups_free(&settings);
    gallery_add(gallery, &figure);
}
