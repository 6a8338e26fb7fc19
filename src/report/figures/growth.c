/* How the state's error grows with time, on log-log axes, where a power of t is a straight line. */
#include <gsl/gsl_fit.h>
#include <math.h>

#include "base/memory.h"
#include "measure/linear/eigenvalues.h"
#include "report/figures/kinds.h"
#include "report/figures/trace.h"

enum { MOST_PANELS = 12, MOST_CURVES_TOGETHER = 8 };
enum { POINTS_PER_DECADE = 12, FEWEST_POINTS = 7 };
/* Past this share of the largest range of a state, an error ceases to grow by its own law. */
static const double saturated = 0.25;
/* A slope is measured if those of its decade's two halves differ by less than the first, and no
 * point lies farther from the line than the second, in powers of ten. */
static const double largest_bend = 0.25, largest_wobble = 0.15;
/* The decade starts after this many pieces of the motion, which is about a swing: within the first,
 * an error follows the swing and no law. */
static const double pieces_in_swing = 24;
/* A shorter motion has no figure. */
static const double fewest_swings = 2;

/* The largest known error so far, at times that are evenly spaced in log t. */
typedef struct {
    Curve *curve;
    double start, end, largest, last_time;
} GrowthSampler;

static double stretch_of(const GrowthSampler *sampler, double t)
{
    return floor(POINTS_PER_DECADE * log10(sampler->end / t));
}

static void add_largest(const GrowthSampler *sampler, const Record *run)
{
    if (sampler->last_time >= sampler->start && error_is_known(run, STATE_ERROR, sampler->largest))
        curve_add_point(sampler->curve, sampler->last_time, sampler->largest);
}

static void sample_stretch(GrowthSampler *sampler, Gallery *gallery, const Record *run,
                           Stretch stretch)
{
    Trace trace = trace_of_run(gallery, run, stretch);
    Curve rows = {0};
    curve_add_result(&rows, &trace, "state", "_error");
    for (const Point *row = rows.points; row < rows.points + rows.count; row++) {
        if (!(row->x > sampler->last_time && row->x <= sampler->end))
            continue;
        if (sampler->last_time > 0 &&
            stretch_of(sampler, row->x) != stretch_of(sampler, sampler->last_time))
            add_largest(sampler, run);
        sampler->largest = fmax(sampler->largest, row->y);
        sampler->last_time = row->x;
    }
    free(rows.points);
    trace_free(&trace);
}

static void curve_add_growth(Curve *curve, Gallery *gallery, const Record *run)
{
    double end = run_outlasts_reference(run) ? run->reference_reach : fabs(run->duration);
    const double shortest_span = 20;
    double start = fmin(pieces_in_swing / 2 * run->scales.motion_time, end / shortest_span);
    GrowthSampler sampler = {curve, start, end * (1 + 1e-9), NAN, 0};
    sample_stretch(&sampler, gallery, run, OPENING);
    sample_stretch(&sampler, gallery, run, WHOLE_RUN);
    add_largest(&sampler, run);
}

/* Of the line through some points' logarithms. Raises *wobble to their largest distance from it. */
static double fitted_slope(const Point *points, size_t count, double *wobble)
{
    double *x = allocate(2 * count, sizeof *x), *y = x + count, level, slope, unused[4];
    for (size_t i = 0; i < count; i++) {
        x[i] = log10(points[i].x);
        y[i] = log10(points[i].y);
    }
    gsl_fit_linear(x, 1, y, 1, count, &level, &slope, unused, unused + 1, unused + 2, unused + 3);
    for (size_t i = 0; i < count; i++)
        *wobble = fmax(*wobble, fabs(y[i] - level - slope * x[i]));
    free(x);
    return slope;
}

/* Over the last decade before the error saturates; NaN unless the curve is straight there. */
static double measured_slope(const Curve *curve, const Record *run)
{
    const Point *points = curve->points;
    size_t end = 0;
    while (end < curve->count && points[end].y < saturated * run->state_range)
        end++;
    if (end < FEWEST_POINTS || run->parting_rate > 0 || !run_is_ok(run))
        return NAN;
    size_t first = end - FEWEST_POINTS;
    while (first > 0 && 10 * points[first].x > points[end - 1].x)
        first--;
    if (10 * points[first].x > points[end - 1].x ||
        !(points[first].x >= pieces_in_swing * run->scales.motion_time))
        return NAN;
    size_t middle = (first + end) / 2;
    double wobble = 0, slope = fitted_slope(points + first, end - first, &wobble);
    double bend = fitted_slope(points + first, middle + 1 - first, &wobble) -
                  fitted_slope(points + middle, end - middle, &wobble);
    return fabs(bend) < largest_bend && wobble < largest_wobble ? slope : NAN;
}

/* Of a scheme's runs, the coarsest that never saturates, since a drift shows soonest there. Failing
 * that, the finest. */
static const Record *clearest_run(Runs runs)
{
    runs_sort_by_setting(runs);
    for (size_t i = 0; i < runs.count; i++)
        if (run_is_ok(runs.items[i]) && runs.items[i]->path_error < saturated)
            return runs.items[i];
    return runs.items[runs.count - 1];
}

/* Below the curves, over their last decades. */
static void add_guides(Panel *panel)
{
    const double clearance = 4, longest = 30;
    double first = INFINITY, last = 0, level = INFINITY, highest = 0;
    for (const Curve *curve = panel->curves; curve < panel->curves + panel->curve_count; curve++)
        for (const Point *point = curve->points; point < curve->points + curve->count; point++) {
            first = fmin(first, point->x);
            last = fmax(last, point->x);
            highest = fmax(highest, point->y);
        }
    double span = fmin(sqrt(last / first), longest), from = last / span;
    for (const Curve *curve = panel->curves; curve < panel->curves + panel->curve_count; curve++)
        for (const Point *point = curve->points; point < curve->points + curve->count; point++)
            level = fmin(level, point->y / clearance / pow(point->x / from, 2));
    for (int power = 2; span > 1 && power >= 1; power--) {
        Curve *guide = panel_add_curve(panel, NULL, pen_guide, MARK_LINE);
        guide->tag = string_copy(power == 1 ? "t" : "t²");
        guide->name = string_printf("guide that grows as %s", guide->tag);
        curve_add_point(guide, from, level);
        curve_add_point(guide, last, level * pow(span, power));
        level /= pow(highest / level, 0.08); /* room for the tag */
    }
}

/* Gives whether some slope was measured. */
static bool add_growth_panel(Figure *figure, Gallery *gallery, char *title, Runs runs,
                             unsigned named)
{
    const Record *like = runs.items[0];
    Scale time = log_scale(timeline_is_plain(record_timeline(like)) ? "t" : "time from the start",
                           gallery->system->time_unit);
    Panel *panel = figure_add_panel(
        figure, title, time,
        error_scale(gallery, string_copy("largest error so far"), runs, STATE_ERROR));
    bool measured = false;
    for (size_t i = 0; i < runs.count; i++) {
        const Record *run = runs.items[i];
        Curve *curve = panel_add_curve(panel, NULL, run_pen(runs.results, run), MARK_SIGNED_LINE);
        curve_add_growth(name_by_run(curve, runs.results, run, named), gallery, run);
        if (curve->count < FEWEST_POINTS)
            curve->count = 0;
        double slope = measured_slope(curve, run);
        char *name = run_naming(runs.results, run, named);
        curve->label = isnan(slope) ? string_copy(name)
                                    : string_printf("%s: slope %.1f", name, fmax(slope, 0));
        measured |= !isnan(slope);
        free(name);
    }
    add_guides(panel);
    return measured;
}

static const char *theory_for(const Gallery *gallery, const Record *run)
{
    const System *system = gallery->system;
    if (run->parting_rate > 0)
        return "Nearby true motions part exponentially here, which outruns any power of t, so no "
               "slope is measured.";
    if (!system_has_energy(system) || !run->quantities[ENERGY].conserved)
        return "No energy is known to be conserved here, so no method need follow either guide. A "
               "level curve means that the error has not passed its earlier peak.";
    Lineariser *lineariser = lineariser_new(system);
    bool linear = equations_are_linear(lineariser);
    lineariser_free(lineariser);
    if (linear)
        return "The equations are linear, so a drift in energy changes no period: on an "
               "oscillation, an error grows as t while it is small, whether or not the method is "
               "symplectic.";
    if (system->switch_count || system->events_act)
        return "Switches or events can give even a symplectic method a drift in energy, so no "
               "method need follow either guide.";
    return "If the motion is regular and its period depends on its energy, then a symplectic "
           "method's error grows at most as t. That of a method whose energy drifts comes to grow "
           "as t², "
           "once the drift has changed the period by more than the method's own error does.";
}

void draw_error_growth(Gallery *gallery, Runs runs)
{
    const Record *like = runs.items[0];
    if (!run_has_reference(like) ||
        like->reference_reach < fewest_swings * pieces_in_swing * like->scales.motion_time)
        return;
    Groups schemes = runs_group(runs, BY_SCHEME);
    Runs chosen = {.results = runs.results};
    for (size_t i = 0; i < schemes.count; i++)
        runs_add(&chosen, clearest_run(schemes.items[i]));
    Groups panels = runs_group(chosen, chosen.count > MOST_CURVES_TOGETHER ? BY_FAMILY : 0);
    groups_split_by_order(&panels, panels.count > 1 ? MOST_CURVES_IN_PANEL : MOST_CURVES_TOGETHER);
    groups_spread(&panels, MOST_PANELS);
    Figure figure = {.name = string_copy("error-growth"),
                     .title = string_copy("growth of the state error"),
                     .columns = 2,
                     .same_x = true,
                     .key_by_panel = true};
    unsigned named = BY_METHOD | BY_SETTING | (runs_differences(chosen) & BY_OPTIONS);
    bool measured = false;
    size_t shown = 0;
    for (Runs *some = panels.items; some < panels.items + panels.count; some++) {
        char *title = panels.count > 1 ? runs_naming_part(*some, chosen, BY_FAMILY) : NULL;
        measured |= add_growth_panel(&figure, gallery, title, *some, named);
        shown += some->count;
    }
    text_printf(&figure.caption,
                "The largest difference of any state from the reference so far, with guides that "
                "grow as t and as t². %s An error as large as the motion follows neither.%s",
                theory_for(gallery, like),
                measured ? " A slope is that of the last decade in which the error is small, and "
                           "is given only if the curve is straight there."
                         : "");
    note_reference_end(&figure, like);
    note_selection(&figure, shown, runs.count, "runs");
    gallery_add(gallery, &figure);
    groups_free(&panels);
    runs_free(&chosen);
    groups_free(&schemes);
}
