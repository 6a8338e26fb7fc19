/* A quantity against time. */
#include "report/figures/quantity.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "report/figures/kinds.h"

enum { MOST_OVERLAYS = 2, LONGEST_LABEL = 22 /* bytes */ };

Scale quantity_scale(const Gallery *gallery, QuantityView view)
{
    /* A long name would not fit beside a low panel. The figure's title has it. */
    static const struct {
        const char *of_energy, *before, *after, *nameless;
    } labels[] = {
        [AS_VALUE] = {"E", "", "", "value"},
        [AS_CHANGE] = {"E − E(0)", "change in ", "", "change"},
        [AS_ERROR] = {"E − true E", "", " error", "error"},
        [AS_RIPPLE] = {"E − trend", "", " − trend", "ripple"},
    };
    const ManifestQuantity *quantity = drawn_quantity(gallery);
    if (gallery->quantity == ENERGY)
        return linear_scale(labels[view].of_energy, quantity->unit);
    char *name = string_printf("%s%s%s", labels[view].before, quantity->name, labels[view].after);
    Scale scale = linear_scale(
        strlen(name) + strlen(quantity->unit) > LONGEST_LABEL ? labels[view].nameless : name,
        quantity->unit);
    free(name);
    return scale;
}

/* Where a conserved quantity hardly moves, its change is stored with more digits than it is. */
static bool shown_as_change(const Gallery *gallery, Runs runs)
{
    bool change = true;
    for (size_t i = 0; i < runs.count; i++) {
        const QuantityRecord *own = drawn_record(gallery, runs.items[i]);
        change = change && own->conserved && !(own->max - own->min > 1e-3 * fabs(own->initial));
    }
    return change;
}

void panel_add_quantity(Panel *panel, Gallery *gallery, Runs runs, unsigned named, Stretch stretch,
                        QuantityView view)
{
    bool shaded = !(runs_differences(runs) & BY_METHOD);
    for (size_t i = 0; i < runs.count; i++) {
        Pen pen = pen_shaded(run_pen(runs.results, runs.items[i]), i, shaded ? runs.count : 1);
        char *label = named ? run_naming(runs.results, runs.items[i], named) : NULL;
        Trace trace = trace_of_run(gallery, runs.items[i], stretch);
        Curve *curve = panel_add_curve(panel, label, pen, MARK_LINE);
        curve_add_result(name_by_run(curve, runs.results, runs.items[i], named), &trace,
                         drawn_quantity(gallery)->name,
                         view == AS_CHANGE || view == AS_ERROR ? "_error" : "");
        trace_free(&trace);
        free(label);
    }
}

void panel_add_true_quantity(Panel *panel, Gallery *gallery, const Record *run, Stretch stretch)
{
    Trace truth = trace_of_truth(gallery, run, stretch);
    curve_add_result(panel_add_truth(panel), &truth, drawn_quantity(gallery)->name, "");
    trace_free(&truth);
}

static bool has_known_error(const Gallery *gallery, const Record *run)
{
    return record_quantity_error_known(run, (size_t)gallery->quantity);
}

/* Whether the quantity's errors are differences from a reference, and not from its first value. */
static bool follows_reference(const Gallery *gallery, const Record *run)
{
    return !drawn_record(gallery, run)->conserved && run_has_reference(run);
}

static void add_value_panel(Figure *figure, Gallery *gallery, Runs runs, unsigned named)
{
    const Record *first = runs.items[0];
    QuantityView view = shown_as_change(gallery, runs) ? AS_CHANGE : AS_VALUE;
    Panel *panel = figure_add_panel(figure, NULL, time_scale(gallery, runs.items[0]),
                                    quantity_scale(gallery, view));
    /* The true energy would hide beneath the runs'; its close-up has it. */
    if (gallery->quantity != ENERGY && follows_reference(gallery, first))
        panel_add_true_quantity(panel, gallery, first, WHOLE_RUN);
    panel_add_quantity(panel, gallery, runs, named, WHOLE_RUN, view);
    bool noise = true;
    for (size_t i = 0; i < runs.count; i++) {
        const QuantityRecord *own = drawn_record(gallery, runs.items[i]);
        noise = noise && own->conserved && !isnan(own->error) && run_is_ok(runs.items[i]) &&
                !has_known_error(gallery, runs.items[i]);
    }
    if (noise)
        text_add(&figure->caption,
                 " What moves here is rounding noise, too small to count as an error.");
    size_t own = panel->curve_count;
    if (view == AS_VALUE)
        panel_add_comparisons(panel, gallery, first, -1, fabs(first->duration));
    for (size_t i = own; i < panel->curve_count; i++)
        panel->curves[i].backdrop = drawn_record(gallery, first)->conserved;
}

/* An error that is not known is left out; the runs' own values are still drawn. */
static void add_difference_panel(Figure *figure, Gallery *gallery, Runs runs, unsigned named)
{
    Panel *panel = figure_add_panel(figure, NULL, time_scale(gallery, runs.items[0]),
                                    quantity_scale(gallery, AS_ERROR));
    panel_add_quantity(panel, gallery, runs, named, WHOLE_RUN, AS_ERROR);
    bool any = false;
    for (size_t i = 0; i < runs.count; i++) {
        if (error_is_known(runs.items[i], gallery->quantity,
                           run_error(runs.items[i], gallery->quantity)))
            any = true;
        else
            panel->curves[i].count = 0;
    }
    if (any)
        text_printf(&figure->caption, " The true %s changes too, so the lower panel takes it away.",
                    drawn_quantity(gallery)->name);
    note_reference_end(figure, runs.items[0]);
}

/* The last runs, if beside the first they would be a flat line. */
static void add_magnified_panel(Figure *figure, Gallery *gallery, Runs runs, unsigned named)
{
    while (runs.count > 1 && !has_known_error(gallery, runs.items[runs.count - 1]))
        runs.count--;
    size_t first = runs.count;
    while (first > 1 && run_error(runs.items[first - 1], gallery->quantity) <
                            0.01 * run_error(runs.items[0], gallery->quantity))
        first--;
    if (first == runs.count)
        return;
    add_value_panel(figure, gallery, (Runs){runs.results, runs.items + first, runs.count - first},
                    named);
    text_add(&figure->caption, " The lower panel magnifies what looks flat in the upper one.");
}

static void add_overlay(Gallery *gallery, Figure *figure, Runs runs, unsigned named)
{
    figure->same_x = true;
    add_value_panel(figure, gallery, runs, named);
    if (follows_reference(gallery, runs.items[0]))
        add_difference_panel(figure, gallery, runs, named);
    else if (named & BY_METHOD)
        add_magnified_panel(figure, gallery, runs, named);
    gallery_add(gallery, figure);
}

/* A run whose quantity is off by more than the motion holds would dwarf the others. One that only
 * falls out of step with a changing quantity stays within that quantity's own swing. */
static bool keeps_its_scale(const Gallery *gallery, const Record *run)
{
    const QuantityRecord *own = drawn_record(gallery, run);
    double swing = gallery->quantity == ENERGY ? 0 : 2 * own->true_change;
    return run_is_ok(run) && !(own->error > 0.5 * own->scale && !(own->error <= swing));
}

bool wants_own_figure(const Results *results, const Record *run)
{
    const ManifestSweep *sweep = manifest_sweep(&results->manifest, run);
    return sweep && sweep->figure_each;
}

Runs overlay_candidates(const Gallery *gallery, Runs runs)
{
    Runs chosen = {.results = runs.results};
    if (!drawn_quantity(gallery)->defined)
        return chosen;
    for (size_t i = 0; i < runs.count; i++)
        if (wants_own_figure(runs.results, runs.items[i]))
            runs_add(&chosen, runs.items[i]);
    if (chosen.count)
        return chosen;
    for (size_t i = 0; i < runs.count; i++)
        if (keeps_its_scale(gallery, runs.items[i]))
            runs_add(&chosen, runs.items[i]);
    return chosen.count ? chosen : runs_like(runs, runs.items[0], 0);
}

/* Says how many of the runs that are like those shown were no candidates. */
static void note_passed_over(Figure *figure, Runs runs, Runs candidates, const Record *shown,
                             unsigned ways)
{
    Runs all = runs_like(runs, shown, ways), kept = runs_like(candidates, shown, ways);
    size_t count = all.count - kept.count;
    if (count && !wants_own_figure(runs.results, shown))
        text_printf(&figure->caption,
                    " Left out: %zu %s that did not finish or would dwarf the rest.", count,
                    count == 1 ? "run" : "runs");
    runs_free(&kept);
    runs_free(&all);
}

void draw_quantity_by_step(Gallery *gallery, Runs runs)
{
    const char *name = drawn_quantity(gallery)->name;
    Runs candidates = overlay_candidates(gallery, runs);
    Groups schemes = runs_group(candidates, BY_METHOD);
    for (size_t i = 0, drawn = 0; i < schemes.count && drawn < MOST_OVERLAYS; i++) {
        const Record *first = schemes.items[i].items[0];
        Runs shown = runs_like(schemes.items[i], first, BY_SCHEME);
        size_t count = shown.count;
        runs_sort_by_setting(shown);
        shown.count = count < MOST_OVERLAID ? count : MOST_OVERLAID;
        if (count > 1) {
            const char *setting = run_is_adaptive(first) ? "tolerance" : "step";
            char *scheme =
                run_naming(runs.results, first, BY_METHOD | (runs_differences(runs) & BY_OPTIONS));
            Figure figure = {.name = string_printf("%s-by-step-%s", name, first->method),
                             .title = string_printf("%s by %s, %s", name, setting, scheme)};
            text_printf(&figure.caption, "One method; the smaller the %s, the darker the line.",
                        setting);
            note_selection(&figure, shown.count, count, "settings");
            note_passed_over(&figure, runs, candidates, first, BY_SCHEME);
            add_overlay(gallery, &figure, shown, BY_SETTING);
            free(scheme);
            drawn++;
        }
        runs_free(&shown);
    }
    groups_free(&schemes);
    runs_free(&candidates);
}

static int larger_error_first(const void *left, const void *right, void *quantity)
{
    const Record *a = *(const Record *const *)left, *b = *(const Record *const *)right;
    double first = run_error(a, *(int *)quantity), second = run_error(b, *(int *)quantity);
    int order = (first < second) - (first > second);
    return order ? order : (a > b) - (a < b);
}

/* At the coarsest of the steps that most methods share, or else of the tolerances. */
void draw_quantity_by_method(Gallery *gallery, Runs runs)
{
    const char *name = drawn_quantity(gallery)->name;
    Runs candidates = overlay_candidates(gallery, runs);
    runs_sort_by_setting(candidates);
    Runs fixed = runs_where(candidates, run_has_fixed_steps);
    Groups settings = runs_group(fixed, BY_SETTING | BY_OPTIONS);
    if (!settings.count || groups_largest(settings).count < 2) {
        groups_free(&settings);
        settings = runs_group(candidates, BY_SETTING | BY_OPTIONS);
    }
    runs_free(&fixed);
    if (settings.count) {
        Runs shown = groups_largest(settings);
        size_t count = shown.count;
        qsort_r(shown.items, count, sizeof *shown.items, larger_error_first, &gallery->quantity);
        runs_spread(&shown, MOST_OVERLAID);
        char *setting = run_naming(runs.results, shown.items[0],
                                   BY_SETTING | (runs_differences(runs) & BY_OPTIONS));
        Figure figure = {.name = string_printf("%s-by-method", name),
                         .title = string_printf("%s by method, %s", name, setting)};
        text_printf(&figure.caption, "What each method makes of %s%s, at one setting.",
                    gallery->quantity == ENERGY ? "the " : "", name);
        note_selection(&figure, shown.count, count, "methods");
        note_passed_over(&figure, runs, candidates, shown.items[0], BY_SETTING | BY_OPTIONS);
        add_overlay(gallery, &figure, shown, BY_METHOD);
        free(setting);
    }
    groups_free(&settings);
    runs_free(&candidates);
}

static void describe_run(Text *caption, const Gallery *gallery, const Record *run)
{
    const QuantityRecord *own = drawn_record(gallery, run);
    const char *unit = drawn_quantity(gallery)->unit, *space = *unit ? " " : "";
    text_printf(caption, "%s%s starts at ", gallery->quantity == ENERGY ? "The " : "",
                drawn_quantity(gallery)->name);
    if (fabs(own->initial) < 1e-14 * own->scale)
        text_add(caption, "0");
    else
        text_printf(caption, "%.6g%s%s", own->initial, space, unit);
    if (has_known_error(gallery, run))
        text_printf(caption, " and is at most %.2g%s%s from the truth", own->error, space, unit);
    text_add(caption, ".");
    if (*own->trend && !isnan(own->error))
        text_printf(caption, " Trend of the error: %s.", own->trend);
    if (!run_is_ok(run))
        text_printf(caption, " The run ended at t = %s as %s.",
                    record_time(run, run->t_reached, 4).text, run_status_name(run->status));
}

void draw_each_run(Gallery *gallery, Runs runs)
{
    const char *name = drawn_quantity(gallery)->name;
    unsigned named = BY_METHOD | BY_SETTING | (runs_differences(runs) & (BY_OPTIONS | BY_CASE));
    for (size_t i = 0; drawn_quantity(gallery)->defined && i < runs.count; i++) {
        const Record *run = runs.items[i];
        if (!wants_own_figure(runs.results, run))
            continue;
        char *label = run_naming(runs.results, run, named);
        Figure figure = {.name = string_printf("%s-%s", name, run->run),
                         .title = string_printf("%s, %s", name, label)};
        describe_run(&figure.caption, gallery, run);
        if (follows_reference(gallery, run))
            note_reference_end(&figure, run);
        add_value_panel(&figure, gallery, (Runs){runs.results, &run, 1}, 0);
        gallery_add(gallery, &figure);
        free(label);
    }
}
