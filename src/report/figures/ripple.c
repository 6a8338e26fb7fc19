/* The first moments of a quantity that truly changes, over the reference's. */
#include <gsl/gsl_multifit.h>
#include <math.h>

#include "base/memory.h"
#include "report/figures/kinds.h"
#include "report/figures/quantity.h"

enum { TREND_TERMS = 4 };

/* The runs of the scheme whose ripple departs most from the truth's, by setting. */
static Runs rippling_runs(const Gallery *gallery, Runs runs)
{
    Runs candidates = overlay_candidates(gallery, runs), chosen = {.results = runs.results};
    const Record *oddest = NULL;
    double departure = 0;
    for (size_t i = 0; i < candidates.count; i++) {
        const Record *run = candidates.items[i];
        const QuantityRecord *own = drawn_record(gallery, run);
        double away = fabs(1 - own->ripple / own->true_ripple);
        if (own->conserved || !run_has_reference(run) || !run_is_ok(run))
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

void draw_closeup(Gallery *gallery, Runs runs)
{
    Runs shown = rippling_runs(gallery, runs);
    if (!shown.count)
        return;
    const char *name = drawn_quantity(gallery)->name;
    Figure figure = {
        .name = string_printf("%s-closeup", name),
        .title = string_printf("%s%s close up", gallery->quantity == ENERGY ? "the " : "", name)};
    text_printf(&figure.caption,
                "The first moments, over the true %s. Whatever ripple the wide "
                "grey line has is physical, and a good run has it too.",
                name);
    Panel *panel = figure_add_panel(&figure, NULL, time_scale(gallery, runs.items[0]),
                                    quantity_scale(gallery, AS_VALUE));
    panel_add_true_quantity(panel, gallery, shown.items[0], OPENING);
    panel_add_quantity(panel, gallery, shown, BY_METHOD | BY_SETTING, OPENING, AS_VALUE);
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
    gsl_vector_view values = gsl_vector_view_array_with_stride(&curve->points[0].y, 2, count);
    for (size_t i = 0; i < count; i++) {
        for (int power = 0; power < TREND_TERMS; power++)
            gsl_matrix_set(terms, i, power, pow(curve->points[i].x / end, power));
        gsl_vector_set(weights, i,
                       curve->points[i + (i + 1 < count)].x - curve->points[i - (i > 0)].x);
    }
    gsl_multifit_linear_workspace *work = gsl_multifit_linear_alloc(count, TREND_TERMS);
    double squares = 0;
    gsl_multifit_wlinear(terms, weights, &values.vector, fit, covariance, &squares, work);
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
    Runs shown = rippling_runs(gallery, runs);
    const ManifestQuantity *quantity = drawn_quantity(gallery);
    Figure figure = {.name = string_printf("%s-ripple", quantity->name),
                     .title = string_printf("a smoother %s is not a truer one",
                                            gallery->quantity == ENERGY ? "curve" : quantity->name),
                     .same_x = true,
                     .same_y = true};
    text_printf(&figure.caption,
                "Each curve is the %s less its own smooth trend. The ripple in the reference is "
                "physical. A run that lacks it has an error of the same rhythm and the opposite "
                "sign, which cancels the ripple; a small enough step brings it back.",
                quantity->name);
    bool smoother = false;
    for (size_t i = 0; i < shown.count; i++)
        smoother =
            smoother || record_smoother_than_truth(shown.items[i], (size_t)gallery->quantity);
    for (size_t i = 0; smoother && i < shown.count; i++) {
        const Record *run = shown.items[i];
        char *label = run_naming(runs.results, run, BY_SETTING);
        double error = run_known_error(run, gallery->quantity);
        char *title = isnan(error) ? string_copy(label)
                                   : string_printf("%s: largest %s error %.2g %s", label,
                                                   quantity->name, error, quantity->unit);
        Panel *panel = figure_add_panel(&figure, title, time_scale(gallery, run),
                                        quantity_scale(gallery, AS_RIPPLE));
        panel_add_true_quantity(panel, gallery, run, OPENING);
        panel_add_quantity(panel, gallery, (Runs){runs.results, &run, 1}, BY_METHOD, OPENING,
                           AS_RIPPLE);
        for (size_t c = 0; c < panel->curve_count; c++)
            remove_trend(&panel->curves[c], opening_end(gallery, run));
        free(label);
    }
    gallery_add(gallery, &figure);
    runs_free(&shown);
}
