/* Energy against time. */
#include <gsl/gsl_multifit.h>
#include <math.h>

#include "base/memory.h"
#include "report/kinds.h"
#include "report/trace.h"

enum { MOST_OVERLAID = 4, MOST_OVERLAYS = 2, TREND_TERMS = 4 };

static const char *energy_unit(const Gallery *gallery)
{
    return gallery->results->manifest.energy_unit;
}

/* Where a conserved energy hardly moves, its change is stored with more digits than it is. */
static bool shown_as_change(Runs runs)
{
    bool change = true;
    for (size_t i = 0; i < runs.count; i++) {
        const Record *run = runs.items[i];
        double span = run->energy_max - run->energy_min;
        change = change && run->conservative && !(span > 1e-3 * fabs(run->energy_initial));
    }
    return change;
}

/* Several runs of one method are told apart by shade. */
static void add_runs(Panel *panel, Gallery *gallery, Runs runs, unsigned named, Stretch stretch,
                     const char *column)
{
    bool shaded = !(runs_differences(runs) & BY_METHOD);
    for (size_t i = 0; i < runs.count; i++) {
        Pen pen = pen_shaded(run_pen(runs.results, runs.items[i]), i, shaded ? runs.count : 1);
        char *label = named ? run_naming(runs.results, runs.items[i], named) : NULL;
        Trace trace = trace_of_run(gallery, runs.items[i], stretch);
        curve_add_columns(panel_add_curve(panel, label, pen, MARK_LINE), &trace, "t", column);
        trace_free(&trace);
        free(label);
    }
}

static Panel *add_energy_panel(Figure *figure, Gallery *gallery, Runs runs, unsigned named)
{
    const Record *first = runs.items[0];
    bool change = shown_as_change(runs);
    Panel *panel = figure_add_panel(figure, NULL, time_scale(gallery),
                                    linear_scale(change ? "E − E(0)" : "E", energy_unit(gallery)));
    add_runs(panel, gallery, runs, named, WHOLE_RUN, change ? "energy_error" : "energy");
    bool noise = true;
    for (size_t i = 0; i < runs.count; i++)
        noise = noise && runs.items[i]->conservative && run_is_ok(runs.items[i]) &&
                !record_energy_error_known(runs.items[i]);
    if (noise)
        text_add(&figure->caption,
                 " What moves here is rounding noise, too small to count as an error.");
    size_t own = panel->curve_count;
    if (!change)
        panel_add_comparisons(panel, gallery, first, -1, gallery->results->manifest.duration);
    for (size_t i = own; i < panel->curve_count; i++)
        panel->curves[i].backdrop = first->conservative;
    return panel;
}

/* An error that is not known is left out; the runs' own energies are still drawn. */
static void add_difference_panel(Figure *figure, Gallery *gallery, Runs runs, unsigned named)
{
    Panel *panel = figure_add_panel(figure, NULL, time_scale(gallery),
                                    linear_scale("E − true E", energy_unit(gallery)));
    add_runs(panel, gallery, runs, named, WHOLE_RUN, "energy_error");
    for (size_t i = 0; i < runs.count; i++)
        if (!error_is_known(runs.items[i], ENERGY_ERROR, runs.items[i]->energy_error))
            panel->curves[i].count = 0;
    text_add(&figure->caption, " The true energy changes too, so the lower panel takes it away.");
}

/* The last runs, if beside the first they would be a flat line. */
static void add_magnified_panel(Figure *figure, Gallery *gallery, Runs runs, unsigned named)
{
    while (runs.count > 1 && !record_energy_error_known(runs.items[runs.count - 1]))
        runs.count--;
    size_t first = runs.count;
    while (first > 1 && runs.items[first - 1]->energy_error < 0.01 * runs.items[0]->energy_error)
        first--;
    if (first == runs.count)
        return;
    add_energy_panel(figure, gallery, (Runs){runs.results, runs.items + first, runs.count - first},
                     named);
    text_add(&figure->caption, " The lower panel magnifies what looks flat in the upper one.");
}

static void add_overlay(Gallery *gallery, Figure *figure, Runs runs, unsigned named)
{
    figure->same_x = true;
    add_energy_panel(figure, gallery, runs, named);
    if (!runs.items[0]->conservative && isfinite(runs.items[0]->reference_error))
        add_difference_panel(figure, gallery, runs, named);
    else if (named & BY_METHOD)
        add_magnified_panel(figure, gallery, runs, named);
    gallery_add(gallery, figure);
}

/* A run whose energy has strayed by more than the motion holds would dwarf the others. */
static bool keeps_its_scale(const Record *run)
{
    return run_is_ok(run) && !(run->energy_error > 0.5 * run->energy_scale);
}

static bool wants_own_figure(const Results *results, const Record *run)
{
    const ManifestSweep *sweep = run_sweep(results, run);
    return sweep && sweep->figure_each;
}

/* The runs to overlay: those that the experiment singles out, else all that keep their scale,
 * else all. */
static Runs overlay_candidates(Runs runs)
{
    Runs chosen = {.results = runs.results};
    for (size_t i = 0; runs.results->manifest.has_energy && i < runs.count; i++)
        if (wants_own_figure(runs.results, runs.items[i]))
            runs_add(&chosen, runs.items[i]);
    if (chosen.count || !runs.results->manifest.has_energy)
        return chosen;
    chosen = runs_where(runs, keeps_its_scale);
    return chosen.count ? chosen : runs_like(runs, runs.items[0], 0);
}

void draw_energy_by_step(Gallery *gallery, Runs runs)
{
    Runs candidates = overlay_candidates(runs);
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
            Figure figure = {.name = string_printf("energy-by-step-%s", first->method),
                             .title = string_printf("energy by %s, %s", setting, scheme)};
            text_printf(&figure.caption, "One method; the smaller the %s, the darker the line.",
                        setting);
            note_selection(&figure, shown.count, count, "settings");
            add_overlay(gallery, &figure, shown, BY_SETTING);
            free(scheme);
            drawn++;
        }
        runs_free(&shown);
    }
    groups_free(&schemes);
    runs_free(&candidates);
}

static int larger_error_first(const void *left, const void *right)
{
    const Record *a = *(const Record *const *)left, *b = *(const Record *const *)right;
    int order = (a->energy_error < b->energy_error) - (a->energy_error > b->energy_error);
    return order ? order : (a > b) - (a < b);
}

/* At the coarsest of the steps that most methods share, or else of the tolerances. */
void draw_energy_by_method(Gallery *gallery, Runs runs)
{
    Runs candidates = overlay_candidates(runs);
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
        qsort(shown.items, count, sizeof *shown.items, larger_error_first);
        runs_spread(&shown, MOST_OVERLAID);
        char *setting = run_naming(runs.results, shown.items[0],
                                   BY_SETTING | (runs_differences(runs) & BY_OPTIONS));
        Figure figure = {.name = string_copy("energy-by-method"),
                         .title = string_printf("energy by method, %s", setting)};
        text_add(&figure.caption, "The energy of each method at one setting.");
        note_selection(&figure, shown.count, count, "methods");
        add_overlay(gallery, &figure, shown, BY_METHOD);
        free(setting);
    }
    groups_free(&settings);
    runs_free(&candidates);
}

static void describe_energy(Text *caption, const Record *run, const char *unit)
{
    const char *space = *unit ? " " : "";
    text_printf(caption, "The energy starts at %.6g%s%s", run->energy_initial, space, unit);
    if (fabs(run->energy_initial) < 1e-14 * run->energy_scale) {
        text_free(caption);
        text_add(caption, "The energy starts at 0");
    }
    if (record_energy_error_known(run))
        text_printf(caption, " and is at most %.2g%s%s from the truth", run->energy_error, space,
                    unit);
    text_add(caption, ".");
    if (*run->energy_trend)
        text_printf(caption, " Trend of the error: %s.", run->energy_trend);
    if (!run_is_ok(run))
        text_printf(caption, " The run ended at t = %.4g as %s.", run->t_reached,
                    run_status_name(run->status));
}

void draw_each_energy(Gallery *gallery, Runs runs)
{
    unsigned named = BY_METHOD | BY_SETTING | (runs_differences(runs) & (BY_OPTIONS | BY_CASE));
    for (size_t i = 0; runs.results->manifest.has_energy && i < runs.count; i++) {
        const Record *run = runs.items[i];
        if (!wants_own_figure(runs.results, run))
            continue;
        char *label = run_naming(runs.results, run, named);
        Figure figure = {.name = string_printf("energy-%s", run->run),
                         .title = string_printf("energy, %s", label)};
        describe_energy(&figure.caption, run, energy_unit(gallery));
        add_energy_panel(&figure, gallery, (Runs){runs.results, &run, 1}, 0);
        gallery_add(gallery, &figure);
        free(label);
    }
}

/* The runs of the scheme whose ripple departs most from the truth's, by setting. */
static Runs rippling_runs(Runs runs)
{
    Runs candidates = overlay_candidates(runs), chosen = {.results = runs.results};
    const Record *oddest = NULL;
    double departure = 0;
    for (size_t i = 0; i < candidates.count; i++) {
        const Record *run = candidates.items[i];
        double away = fabs(1 - run->ripple / run->true_ripple);
        if (run->conservative || !isfinite(run->reference_error) || !run_is_ok(run))
            continue;
        if (!oddest || away > departure) {
            oddest = run;
            departure = isnan(away) ? 0 : away;
        }
    }
    if (oddest)
        chosen = runs_like(candidates, oddest, BY_SCHEME);
    runs_sort_by_setting(chosen);
    if (chosen.count > MOST_OVERLAID) { /* keep the oddest, between its neighbours */
        size_t first = 0;
        while (first + MOST_OVERLAID < chosen.count && chosen.items[first + 1] != oddest &&
               chosen.items[first] != oddest)
            first++;
        for (size_t i = 0; i < MOST_OVERLAID; i++)
            chosen.items[i] = chosen.items[first + i];
        chosen.count = MOST_OVERLAID;
    }
    runs_free(&candidates);
    return chosen;
}

static void add_true_energy(Panel *panel, Gallery *gallery, const Record *run)
{
    Trace truth = trace_of_truth(gallery, run, OPENING);
    curve_add_columns(panel_add_truth(panel), &truth, "t", "energy");
    trace_free(&truth);
}

void draw_closeup(Gallery *gallery, Runs runs)
{
    Runs shown = rippling_runs(runs);
    if (!shown.count)
        return;
    Figure figure = {.name = string_copy("energy-closeup"),
                     .title = string_copy("the energy close up")};
    text_add(&figure.caption, "The first moments, over the true energy. Whatever ripple the wide "
                              "grey line has is physical, and a good run has it too.");
    Panel *panel = figure_add_panel(&figure, NULL, time_scale(gallery),
                                    linear_scale("E", energy_unit(gallery)));
    add_true_energy(panel, gallery, shown.items[0]);
    add_runs(panel, gallery, shown, BY_METHOD | BY_SETTING, OPENING, "energy");
    panel->x.ceiling = opening_end(gallery, shown.items[0]) / 2;
    for (Curve *curve = panel->curves; curve < panel->curves + panel->curve_count; curve++)
        while (curve->count > 2 && curve->points[curve->count - 2].x >= panel->x.ceiling)
            curve->count--;
    gallery_add(gallery, &figure);
    runs_free(&shown);
}

/* Subtracts a least-squares cubic, in which each point weighs as much as the time it covers. */
static void remove_trend(Curve *curve, double end)
{
    size_t count = curve->count;
    for (size_t i = 0; i < count; i++)
        if (!isfinite(curve->points[i].x + curve->points[i].y))
            count = 0;
    if (count <= 2 * (size_t)TREND_TERMS) {
        curve->count = 0;
        return;
    }
    gsl_matrix *terms = gsl_matrix_alloc(count, TREND_TERMS);
    gsl_matrix *covariance = gsl_matrix_alloc(TREND_TERMS, TREND_TERMS);
    gsl_vector *weights = gsl_vector_alloc(count), *fit = gsl_vector_alloc(TREND_TERMS);
    gsl_vector_view energies = gsl_vector_view_array_with_stride(&curve->points[0].y, 2, count);
    for (size_t i = 0; i < count; i++) {
        for (int power = 0; power < TREND_TERMS; power++)
            gsl_matrix_set(terms, i, power, pow(curve->points[i].x / end, power));
        gsl_vector_set(weights, i,
                       curve->points[i + (i + 1 < count)].x - curve->points[i - (i > 0)].x);
    }
    gsl_multifit_linear_workspace *work = gsl_multifit_linear_alloc(count, TREND_TERMS);
    double squares = 0;
    gsl_multifit_wlinear(terms, weights, &energies.vector, fit, covariance, &squares, work);
    for (size_t i = 0; i < count; i++)
        for (int power = 0; power < TREND_TERMS; power++)
            curve->points[i].y -= gsl_vector_get(fit, power) * gsl_matrix_get(terms, i, power);
    gsl_multifit_linear_free(work);
    gsl_vector_free(fit);
    gsl_vector_free(weights);
    gsl_matrix_free(covariance);
    gsl_matrix_free(terms);
}

void draw_ripple(Gallery *gallery, Runs runs)
{
    Runs shown = rippling_runs(runs);
    Figure figure = {.name = string_copy("energy-ripple"),
                     .title = string_copy("a smoother curve is not a truer one"),
                     .same_x = true,
                     .same_y = true};
    text_add(
        &figure.caption,
        "Each energy minus its own smooth trend. The ripple in the reference is physical. A "
        "run that lacks it has an energy error of the same rhythm and the opposite sign, which "
        "cancels the ripple at one step size only; a smaller step brings it back.");
    bool smoother = false;
    for (size_t i = 0; i < shown.count; i++)
        smoother = smoother || shown.items[i]->ripple < 0.5 * shown.items[i]->true_ripple;
    for (size_t i = 0; smoother && i < shown.count; i++) {
        const Record *run = shown.items[i];
        char *label = run_naming(runs.results, run, BY_SETTING);
        char *title = record_energy_error_known(run)
                          ? string_printf("%s: largest energy error %.2g %s", label,
                                          run->energy_error, energy_unit(gallery))
                          : string_copy(label);
        Panel *panel = figure_add_panel(&figure, title, time_scale(gallery),
                                        linear_scale("E − trend", energy_unit(gallery)));
        add_true_energy(panel, gallery, run);
        add_runs(panel, gallery, (Runs){runs.results, &run, 1}, BY_METHOD, OPENING, "energy");
        for (size_t c = 0; c < panel->curve_count; c++)
            remove_trend(&panel->curves[c], opening_end(gallery, run));
        free(label);
    }
    gallery_add(gallery, &figure);
    runs_free(&shown);
}
