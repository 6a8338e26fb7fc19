/* Error against the step: the order of convergence, where round-off ends it, and where runs stray.
 */
#include <math.h>

#include "base/memory.h"
#include "report/figures/kinds.h"

enum { FEWEST_STEPS = 3, MOST_POINTS = 60, MOST_CURVES_TOGETHER = 5, MOST_PANELS = 6 };
enum { MOST_PATH_CURVES = 12, MOST_PATH_PANELS = 8 };

static Panel *add_step_panel(Figure *figure, const Gallery *gallery, char *title, Runs runs)
{
    return figure_add_panel(figure, title, log_scale("dt", gallery->system->time_unit),
                            error_scale(gallery, string_copy("final error"), runs, STATE_ERROR));
}

static void add_errors(Panel *panel, Runs *runs, const char *label, unsigned named, Pen pen,
                       ErrorKind kind)
{
    runs_sort_by_setting(*runs);
    runs_spread(runs, MOST_POINTS);
    Curve *curve = panel_add_curve(panel, label, pen, MARK_JOINED_POINTS);
    curve->name = run_naming(runs->results, runs->items[0], BY_METHOD | named);
    for (size_t i = 0; i < runs->count; i++) {
        const Record *run = runs->items[i];
        curve_add_run(curve, run_is_adaptive(run) ? run->tolerance : run->dt,
                      run_known_error(run, kind), run_naming(runs->results, run, BY_SETTING));
    }
}

/* Of a scheme's runs in several sweeps, prefers a fit that found an order. */
static const OrderFit *fit_of(Runs runs)
{
    const Results *results = runs.results;
    const OrderFit *found = NULL;
    for (const OrderFit *fit = results->orders; fit < results->orders + results->order_count; fit++)
        for (size_t i = 0; i < runs.count; i++)
            if (runs.items[i] == &results->records[fit->record] &&
                (!found || isnan(found->observed_order)))
                found = fit;
    return found;
}

static double guide_slope(const OrderFit *fit)
{
    if (!fit || isnan(fit->observed_order))
        return NAN;
    return isnan(fit->stated_order) ? round(fit->observed_order) : fit->stated_order;
}

/* A line of the stated slope, a little below the fitted range. It hangs from the end that keeps it
 * below the curve. */
static void add_guide(Panel *panel, const OrderFit *fit, double slope)
{
    double span = fmin(fit->dt_max / fit->dt_min, 30);
    bool steeper = slope > fit->observed_order + 0.3;
    double dt = steeper ? fit->dt_max : fit->dt_min, other = steeper ? dt / span : dt * span;
    double error = fit->constant * pow(dt, fit->observed_order) / 8;
    Curve *guide = panel_add_curve(panel, NULL, pen_guide, MARK_LINE);
    guide->tag = string_printf("%g", slope);
    guide->name = string_printf("guide of slope %g", slope);
    curve_add_point(guide, dt, error);
    curve_add_point(guide, other, error * pow(other / dt, slope));
}

/* The line of slope 1 through the errors of runs that act late on events, however they scatter. */
static OrderFit first_order_fit(Runs runs)
{
    OrderFit fit = {.observed_order = 1, .dt_min = NAN, .dt_max = NAN};
    double sum = 0, count = 0;
    for (size_t i = 0; i < runs.count; i++) {
        const Record *run = runs.items[i];
        if (!record_overruns_events(run) || !(run_known_error(run, STATE_ERROR) > 0))
            continue;
        sum += log(run->error / run->dt);
        count++;
        fit.dt_min = fmin(fit.dt_min, run->dt);
        fit.dt_max = fmax(fit.dt_max, run->dt);
    }
    fit.constant = count >= FEWEST_STEPS ? exp(sum / count) : NAN;
    return fit;
}

/* One for each slope, under the lowest curve that has it. */
static void add_guides(Panel *panel, Groups schemes)
{
    OrderFit *fits = allocate(schemes.count, sizeof *fits);
    double *slopes = allocate(schemes.count, sizeof *slopes);
    for (size_t i = 0; i < schemes.count; i++) {
        const OrderFit *fit = fit_of(schemes.items[i]);
        OrderFit late = first_order_fit(schemes.items[i]);
        bool is_late = !isnan(late.constant) && !(fit && fit->observed_order >= 2);
        fits[i] = fit && !is_late ? *fit : late;
        slopes[i] = is_late ? 1 : guide_slope(fit);
    }
    for (size_t i = 0; i < schemes.count; i++) {
        bool lowest = !isnan(slopes[i]);
        for (size_t j = 0; lowest && j < schemes.count; j++)
            lowest = slopes[j] != slopes[i] || fits[j].constant > fits[i].constant ||
                     (fits[j].constant == fits[i].constant && j >= i);
        if (lowest)
            add_guide(panel, &fits[i], slopes[i]);
    }
    free(slopes);
    free(fits);
}

static void add_orders(Panel *panel, Runs runs, unsigned named)
{
    Groups schemes = runs_group(runs, BY_SCHEME);
    add_guides(panel, schemes);
    for (Runs *scheme = schemes.items; scheme < schemes.items + schemes.count; scheme++) {
        const OrderFit *fit = fit_of(*scheme);
        char *name = run_naming(runs.results, scheme->items[0], named);
        char *label = !fit ? string_copy(name)
                      : isnan(fit->observed_order)
                          ? string_printf("%s: %s", name, fit->verdict)
                          : string_printf("%s: %.2f", name, fit->observed_order);
        add_errors(panel, scheme, label, named, run_pen(runs.results, scheme->items[0]),
                   STATE_ERROR);
        free(label);
        free(name);
    }
    groups_free(&schemes);
}

/* The fixed-step runs of the schemes that have enough steps for a slope. */
static Runs step_sweeps(Runs runs, size_t *scheme_count)
{
    Runs fixed = runs_where(runs, run_has_fixed_steps), chosen = {.results = runs.results};
    Groups schemes = runs_group(fixed, BY_SCHEME);
    *scheme_count = 0;
    for (Runs *scheme = schemes.items; scheme < schemes.items + schemes.count; scheme++) {
        *scheme_count += scheme->count >= FEWEST_STEPS;
        for (size_t i = 0; scheme->count >= FEWEST_STEPS && i < scheme->count; i++)
            runs_add(&chosen, scheme->items[i]);
    }
    groups_free(&schemes);
    runs_free(&fixed);
    return chosen;
}

/* Each method in the arithmetic that shows its order over the widest range; the round-off figure
 * has the others. */
static Runs in_one_arithmetic(Runs runs)
{
    Runs chosen = {.results = runs.results};
    Groups by_method = runs_group(runs, BY_METHOD | BY_STABILISE);
    for (size_t m = 0; m < by_method.count; m++) {
        Groups ways = runs_group(by_method.items[m], BY_PRECISION | BY_SUMMATION);
        Runs most = groups_largest(ways);
        double widest = 0;
        for (size_t i = 0; i < ways.count; i++) {
            const OrderFit *fit = fit_of(ways.items[i]);
            if (!isnan(guide_slope(fit)) && fit->dt_max / fit->dt_min > widest) {
                widest = fit->dt_max / fit->dt_min;
                most = ways.items[i];
            }
        }
        for (size_t i = 0; i < most.count; i++)
            runs_add(&chosen, most.items[i]);
        groups_free(&ways);
    }
    groups_free(&by_method);
    return chosen;
}

void draw_order(Gallery *gallery, Runs runs)
{
    size_t schemes = 0;
    Runs candidates = in_one_arithmetic(runs), shown = step_sweeps(candidates, &schemes);
    Figure figure = {.name = string_copy("order"),
                     .title = string_copy("error against the step, with observed orders"),
                     .columns = 2,
                     .same_x = true,
                     .same_y = true,
                     .key_by_panel = true};
    text_add(&figure.caption, "The final error against the step, with each observed order in the "
                              "legend. A grey dashed line has the slope written beside it, which "
                              "is the stated order of the method just above.");
    Runs late = runs_where(shown, record_overruns_events);
    if (late.count)
        text_add(&figure.caption,
                 " Where events are ignored it is 1, since each acts up to a step late, and a "
                 "motion that should stick chatters.");
    runs_free(&late);
    note_missing_errors(&figure, shown, STATE_ERROR);
    Groups panels = runs_group(shown, schemes > MOST_CURVES_TOGETHER ? BY_FAMILY : 0);
    groups_split_by_order(&panels, MOST_CURVES_IN_PANEL);
    for (Runs *part = panels.items; part < panels.items + panels.count; part++) {
        char *title = panels.count > 1 ? runs_naming_part(*part, shown, BY_FAMILY) : NULL;
        add_orders(add_step_panel(&figure, gallery, title, shown), *part,
                   BY_METHOD | (runs_differences(runs) & BY_OPTIONS));
    }
    gallery_add(gallery, &figure);
    groups_free(&panels);
    runs_free(&shown);
    runs_free(&candidates);
}

static void add_arithmetics(Panel *panel, Runs runs, unsigned named)
{
    Groups ways = runs_group(runs, named);
    for (Runs *way = ways.items; way < ways.items + ways.count; way++) {
        char *label = run_naming(runs.results, way->items[0], named);
        add_errors(panel, way, label, named, run_pen_by_precision(runs.results, way->items[0]),
                   STATE_ERROR);
        free(label);
    }
    groups_free(&ways);
}

void draw_round_off(Gallery *gallery, Runs runs)
{
    size_t schemes = 0, count = 0;
    Runs swept = step_sweeps(runs, &schemes);
    Figure figure = {.name = string_copy("round-off"),
                     .title = string_copy("error against the step, by precision"),
                     .same_x = true,
                     .key_by_panel = true};
    text_add(&figure.caption,
             "The final error against the step, in each arithmetic. From the right, the error "
             "falls with the step until round-off wins; smaller steps then only add more of it.");
    note_missing_errors(&figure, swept, STATE_ERROR);
    Groups by_method = runs_group(swept, BY_METHOD | BY_EVENTS | BY_STABILISE);
    for (Runs *method = by_method.items; method < by_method.items + by_method.count; method++) {
        unsigned named = runs_differences(swept) & (BY_PRECISION | BY_SUMMATION);
        if (!named || count++ >= MOST_PANELS)
            continue;
        char *title =
            run_naming(runs.results, method->items[0],
                       BY_METHOD | (runs_differences(swept) & (BY_EVENTS | BY_STABILISE)));
        add_arithmetics(add_step_panel(&figure, gallery, title, swept), *method, named);
    }
    note_selection(&figure, figure.panel_count, count, "methods");
    figure.columns = figure.panel_count > 2 ? 2 : 1;
    gallery_add(gallery, &figure);
    groups_free(&by_method);
    runs_free(&swept);
}

static bool has_path_error(const Record *run)
{
    return !isnan(run_known_error(run, PATH_ERROR));
}

/* Whether a method has runs that differ only in their absolute tolerance. */
static bool repeats_a_tolerance(Runs runs)
{
    bool repeats = false;
    Groups schemes = runs_group(runs, BY_SCHEME);
    for (Runs *scheme = schemes.items; scheme < schemes.items + schemes.count; scheme++) {
        runs_sort_by_setting(*scheme);
        for (size_t i = 1; i < scheme->count; i++) {
            const Record *a = scheme->items[i - 1], *b = scheme->items[i];
            repeats |= a->tolerance == b->tolerance && a->abs_tolerance != b->abs_tolerance;
        }
    }
    groups_free(&schemes);
    return repeats;
}

/* The runs all have fixed steps, or are all adaptive. */
static void add_path_panel(Figure *figure, const Gallery *gallery, char *title, Runs runs,
                           unsigned named)
{
    bool adaptive = run_is_adaptive(runs.items[0]);
    Scale setting =
        adaptive ? log_scale("tolerance", "") : log_scale("dt", gallery->system->time_unit);
    Panel *panel = figure_add_panel(
        figure, title, setting, error_scale(gallery, string_copy("path error"), runs, PATH_ERROR));
    unsigned limits = adaptive && repeats_a_tolerance(runs) ? BY_ABS_TOLERANCE : 0;
    limits |= runs_differences(runs) & BY_MAX_STEP;
    Groups schemes = runs_group(runs, BY_SCHEME | limits);
    size_t count = schemes.count;
    groups_spread(&schemes, MOST_PATH_CURVES);
    note_selection(figure, schemes.count, count,
                   adaptive ? "adaptive methods" : "fixed-step methods");
    for (Runs *scheme = schemes.items; scheme < schemes.items + schemes.count; scheme++) {
        const Record *first = scheme->items[0];
        char *label = run_naming(runs.results, first, named | limits);
        Pen pen = named & BY_PRECISION ? run_pen_by_precision(runs.results, first)
                                       : run_pen(runs.results, first);
        add_errors(panel, scheme, label, named | limits, pen, PATH_ERROR);
        free(label);
    }
    panel_add_trusted_share(panel);
    groups_free(&schemes);
}

void draw_path_error(Gallery *gallery, Runs runs)
{
    Runs measured = runs_where(runs, has_path_error), strays = runs_where(runs, record_strays);
    Figure figure = {.name = string_copy("path-error"),
                     .title = string_copy("error over the whole path"),
                     .columns = 2,
                     .same_y = true,
                     .key_by_panel = true};
    text_add(&figure.caption,
             "The largest error of any state at any time, as a share of that state's own "
             "range. A run above the dashed line strays from the true motion.");
    note_reference_end(&figure, runs.items[0]);
    note_missing_errors(&figure, runs, PATH_ERROR);
    Groups controls = runs_group(measured, BY_CONTROL);
    size_t unsplit = controls.count;
    groups_split_by_order(&controls, MOST_CURVES_IN_PANEL);
    size_t count = controls.count;
    groups_spread(&controls, MOST_PATH_PANELS);
    note_selection(&figure, controls.count, count, "groups of methods");
    for (size_t i = 0; strays.count && i < controls.count; i++) {
        char *title =
            count > unsplit ? runs_naming_part(controls.items[i], measured, BY_CONTROL) : NULL;
        add_path_panel(&figure, gallery, title, controls.items[i],
                       BY_METHOD | (runs_differences(runs) & BY_OPTIONS));
    }
    gallery_add(gallery, &figure);
    groups_free(&controls);
    runs_free(&strays);
    runs_free(&measured);
}
