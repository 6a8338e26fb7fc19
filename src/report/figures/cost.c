/* Work-precision figures: true error against what it cost. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "report/figures/kinds.h"
#include "report/figures/plotted_measure.h"

enum { MOST_CURVES_TOGETHER = 8, MOST_CURVES_IN_FAMILY = 14, MOST_POINTS = 40, MOST_PANELS = 6 };

static const Pen pen_strays = {
    .colour = 0x000000, .width = 1.6, .shape = 3}; /* no method has the star */

static Panel *add_cost_panel(Figure *figure, const Gallery *gallery, char *title, Runs runs,
                             PlottedMeasure measure)
{
    Scale cost = measure.timed ? log_scale("wall-clock time", "s")
                               : log_scale("evaluations of the right-hand side", "");
    return figure_add_panel(figure, title, cost, measure_scale(gallery, runs, measure));
}

static void add_points(Curve *curve, Runs runs, unsigned named, PlottedMeasure measure)
{
    for (size_t i = 0; i < runs.count; i++)
        curve_add_run(curve, plotted_cost(runs.items[i], measure),
                      plotted_error(runs.items[i], measure),
                      run_naming(runs.results, runs.items[i], named | BY_SETTING));
}

static void add_intervals(Panel *panel, Runs runs, const char *label, Pen pen,
                          PlottedMeasure measure)
{
    pen.width = 0.6;
    Curve *bars = panel_add_intervals(panel, label, pen);
    bars->backdrop = true;
    for (size_t i = 0; i < runs.count; i++) {
        const Record *run = runs.items[i];
        if (!(run->seconds_high > 1.1 * run->seconds_low)) /* it would hide under its point */
            continue;
        curve_add_point(bars, run->seconds_low, plotted_error(run, measure));
        curve_add_point(bars, run->seconds_high, plotted_error(run, measure));
        curve_add_point(bars, NAN, NAN);
    }
}

/* One scheme over its settings. */
static void add_scheme(Panel *panel, Runs *runs, unsigned named, Pen pen, PlottedMeasure measure)
{
    runs_sort_by_setting(*runs);
    runs_spread(runs, MOST_POINTS);
    char *label = run_naming(runs->results, runs->items[0], named);
    if (measure.timed)
        add_intervals(panel, *runs, label, pen, measure);
    Curve *curve = panel_add_curve(panel, label, pen, MARK_JOINED_POINTS);
    curve->name = run_naming(runs->results, runs->items[0], named | BY_METHOD);
    add_points(curve, *runs, 0, measure);
    free(label);
}

/* A method's variants share its colour, and differ in shade and dash. Those on the frontier are
 * bold. */
static void add_methods(Panel *panel, Runs runs, Runs frontier, unsigned named,
                        PlottedMeasure measure)
{
    Groups by_method = runs_group(runs, BY_METHOD);
    for (size_t m = 0; m < by_method.count; m++) {
        Groups variants = runs_group(by_method.items[m], BY_SCHEME);
        unsigned own = runs_differences(by_method.items[m]) & (BY_CONTROL | BY_PRECISION);
        for (size_t v = 0; v < variants.count; v++) {
            const Record *run = variants.items[v].items[0];
            Pen pen = own & BY_PRECISION ? run_pen_by_precision(runs.results, run)
                                         : run_pen(runs.results, run);
            Runs wins = runs_like(frontier, run, BY_SCHEME);
            add_scheme(panel, &variants.items[v], named | own, wins.count ? pen_bold(pen) : pen,
                       measure);
            runs_free(&wins);
        }
        groups_free(&variants);
    }
    groups_free(&by_method);
}

static int cheaper_first(const void *left, const void *right, void *measure)
{
    const Record *a = *(const Record *const *)left, *b = *(const Record *const *)right;
    PlottedMeasure by = *(PlottedMeasure *)measure;
    double gap = plotted_cost(a, by) - plotted_cost(b, by);
    gap = gap != 0 ? gap : plotted_error(a, by) - plotted_error(b, by);
    return gap != 0 ? (gap > 0) - (gap < 0) : (a > b) - (a < b);
}

/* The runs that no cheaper run beats. One that has lost the motion is no answer at any price. */
static Runs frontier_of(Runs runs, PlottedMeasure measure)
{
    Runs sorted = {.results = runs.results}, frontier = {.results = runs.results};
    for (size_t i = 0; i < runs.count; i++) {
        const Record *run = runs.items[i];
        double size = measure.error >= ENERGY       ? run->quantities[measure.error].scale
                      : measure.error == PATH_ERROR ? 1
                                                    : run->state_range;
        if (plotted_cost(run, measure) > 0 && plotted_error(run, measure) > 0 &&
            !(plotted_error(run, measure) > 0.1 * size))
            runs_add(&sorted, run);
    }
    if (sorted.count)
        qsort_r(sorted.items, sorted.count, sizeof *sorted.items, cheaper_first, &measure);
    double best = INFINITY;
    for (size_t i = 0; i < sorted.count; i++)
        if (plotted_error(sorted.items[i], measure) < best) {
            best = plotted_error(sorted.items[i], measure);
            runs_add(&frontier, sorted.items[i]);
        }
    runs_free(&sorted);
    return frontier;
}

static void add_frontier(Panel *panel, Runs frontier, PlottedMeasure measure, const char *label)
{
    Curve *curve = panel_add_curve(panel, label, pen_frontier, MARK_LINE);
    curve->name = string_copy("frontier");
    curve->backdrop = true;
    for (size_t i = 0; frontier.count > 1 && i < frontier.count; i++)
        curve_add_point(curve, plotted_cost(frontier.items[i], measure),
                        plotted_error(frontier.items[i], measure));
}

static void add_winners(Panel *panel, Runs frontier, unsigned named, PlottedMeasure measure)
{
    Groups winners = runs_group(frontier, named);
    for (Runs *runs = winners.items; runs < winners.items + winners.count; runs++) {
        char *label = run_naming(runs->results, runs->items[0], named);
        Curve *curve = panel_add_curve(
            panel, label, pen_bold(run_pen(runs->results, runs->items[0])), MARK_POINTS);
        runs_spread(runs, MOST_POINTS);
        add_points(curve, *runs, 0, measure);
        free(label);
    }
    groups_free(&winners);
}

/* Adds `runs` as one panel, or as several if that would be crowded. */
static void add_panels(Figure *figure, const Gallery *gallery, Runs runs, Runs frontier,
                       unsigned split, PlottedMeasure measure)
{
    static const unsigned finer[] = {BY_FAMILY, BY_CONTROL,   BY_PRECISION,
                                     BY_EVENTS, BY_SUMMATION, BY_STABILISE};
    unsigned differences = runs_differences(runs);
    size_t most = split ? MOST_CURVES_IN_FAMILY : MOST_CURVES_TOGETHER;
    for (size_t i = 0; i < COUNT_OF(finer) && runs_count_groups(runs, BY_SCHEME) > most; i++) {
        if (!(differences & finer[i]))
            continue;
        Groups parts = runs_group(runs, finer[i]);
        for (size_t part = 0; part < parts.count; part++)
            add_panels(figure, gallery, parts.items[part], frontier, split | finer[i], measure);
        groups_free(&parts);
        return;
    }
    Groups parts = runs_group(runs, 0);
    bool crowded = split || runs_count_groups(runs, BY_SCHEME) > MOST_CURVES_TOGETHER;
    groups_split_by_order(&parts, crowded ? MOST_CURVES_IN_PANEL : MOST_CURVES_TOGETHER);
    for (const Runs *part = parts.items; part < parts.items + parts.count; part++) {
        char *title = crowded ? runs_naming_part(*part, runs, split ? split : BY_FAMILY) : NULL;
        Panel *panel = add_cost_panel(figure, gallery, title, runs, measure);
        add_frontier(panel, frontier, measure, crowded ? NULL : "frontier");
        add_methods(panel, *part, frontier, BY_METHOD | (differences & BY_OPTIONS), measure);
    }
    groups_free(&parts);
}

/* A run can end near the truth, or keep a quantity, and yet have strayed on the way. */
static void mark_strays(Figure *figure, Runs frontier, PlottedMeasure measure)
{
    Runs strays = runs_where(frontier, record_strays);
    if (strays.count) {
        Curve *curve = panel_add_curve(figure->panels, "strays", pen_strays, MARK_POINTS);
        add_points(curve, strays, BY_METHOD, measure);
        text_printf(
            &figure->caption,
            " A black star marks a run of the frontier that strays: at some time, one of its "
            "states is off by over %g%% of its range.",
            100 * TRUSTED_SHARE);
    }
    runs_free(&strays);
}

static void draw_cost(Gallery *gallery, Figure *figure, Runs runs, PlottedMeasure measure)
{
    Runs frontier = frontier_of(runs, measure);
    bool crowded = runs_count_groups(runs, BY_SCHEME) > MOST_CURVES_TOGETHER;
    if (crowded) {
        Panel *panel = add_cost_panel(figure, gallery, string_copy("the frontier"), runs, measure);
        add_frontier(panel, frontier, measure, NULL);
        add_winners(panel, frontier, BY_METHOD | (runs_differences(runs) & BY_OPTIONS), measure);
    }
    add_panels(figure, gallery, runs, frontier, 0, measure);
    figure->columns = 2;
    figure->same_x = figure->same_y = figure->key_by_panel = true;
    text_add(&figure->caption, " Each point is a run; lower and further left is better.");
    if (frontier.count > 1 || (frontier.count && crowded)) {
        text_printf(
            &figure->caption,
            " The frontier, in grey, is the runs that no cheaper "
            "run beats, among those whose error is under a tenth of %s. Its methods are bold.",
            measure.error >= ENERGY ? "that quantity's scale in this motion" : "the state's range");
    }
    mark_strays(figure, frontier, measure);
    if (measure.error == PATH_ERROR)
        note_reference_end(figure, runs.items[0]);
    note_missing_errors(figure, runs, measure.error);
    if (runs.count > 1)
        gallery_add(gallery, figure);
    figure_free(figure);
    runs_free(&frontier);
}

static bool is_timed(const Record *run)
{
    return run->seconds > 0;
}

void draw_cost_in_time(Gallery *gallery, Runs runs)
{
    Runs timed = runs_where(runs, is_timed);
    Groups by_cpu = runs_group(timed, BY_CPU);
    if (by_cpu.count) {
        PlottedMeasure measure = measure_for(runs, true);
        Runs shown = groups_largest(by_cpu);
        Figure figure = {.name = string_copy("error-vs-time"),
                         .title = string_copy("error against computing time")};
        describe_measure(&figure, gallery, measure);
        text_add(&figure.caption,
                 ", against the median time of the integration. A bar is a 95% interval; "
                 "where two overlap, the runs tie.");
        if (by_cpu.count > 1)
            text_printf(&figure.caption, " Only the %zu runs timed on %s are compared.",
                        shown.count, shown.items[0]->cpu);
        draw_cost(gallery, &figure, shown, measure);
    }
    groups_free(&by_cpu);
    runs_free(&timed);
}

void draw_cost_in_evaluations(Gallery *gallery, Runs runs)
{
    PlottedMeasure measure = measure_for(runs, false);
    Figure figure = {.name = string_copy("error-vs-evaluations"),
                     .title = string_copy("error against evaluations")};
    describe_measure(&figure, gallery, measure);
    text_add(&figure.caption,
             ", against the count of evaluations. That count is the same on any computer, but "
             "leaves out a method's other work, such as Jacobians and Taylor coefficients.");
    draw_cost(gallery, &figure, runs, measure);
}

void draw_events(Gallery *gallery, Runs runs)
{
    PlottedMeasure measure = measure_for(runs, false);
    Figure figure = {.name = string_copy("events"),
                     .title = string_copy("the cost of ignoring events"),
                     .columns = 2,
                     .same_x = true,
                     .same_y = true,
                     .key_by_panel = true};
    describe_measure(&figure, gallery, measure);
    text_add(
        &figure.caption,
        ", with each event, and each kink or jump in the force, either located or stepped across. "
        "Stepping across caps the order of any method.");
    Groups schemes = runs_group(runs, BY_SCHEME & ~BY_EVENTS);
    unsigned named = BY_METHOD | (runs_differences(runs) & BY_SCHEME & ~BY_EVENTS);
    size_t pairs = 0;
    for (Runs *scheme = schemes.items; scheme < schemes.items + schemes.count; scheme++) {
        if (!(runs_differences(*scheme) & BY_EVENTS) || pairs++ >= MOST_PANELS)
            continue;
        Panel *panel = add_cost_panel(
            &figure, gallery, run_naming(runs.results, scheme->items[0], named), runs, measure);
        Groups both = runs_group(*scheme, BY_EVENTS);
        for (Runs *way = both.items; way < both.items + both.count; way++)
            add_scheme(panel, way, BY_EVENTS, run_pen(runs.results, way->items[0]), measure);
        groups_free(&both);
    }
    note_selection(&figure, figure.panel_count, pairs, "methods");
    groups_free(&schemes);
    gallery_add(gallery, &figure);
}
