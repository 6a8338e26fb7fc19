/* Each fixed-step method's stability region, under the system's eigenvalues times the step. */
#include <math.h>

#include "base/memory.h"
#include "measure/linear/eigenvalues.h"
#include "report/figures/kinds.h"
#include "report/figures/stored_region.h"
#include "results/csv.h"
#include "verdict/wording.h"

enum { FEW_PANELS = 6, MOST_PANELS = 24, HATCH_LINES = 36, CIRCLE_POINTS = 72 };
/* A panel widens to show eigenvalues up to this many times the region's own size. */
static const double widest_view = 3;
/* Marks nearer than this share of the panel are drawn once. */
static const double mark_spacing = 0.015;

static const Pen pen_axis = {.colour = 0xBBBBBB, .width = 0.6};
static const Pen pen_hatch = {.colour = 0xCFE0EE, .width = 2};
static const Pen pen_boundary = {.colour = 0x4477AA, .width = 1.4};
static const Pen pen_interval = {.colour = 0xA9C6E0, .width = 9};
static const Pen pen_growing = {.colour = 0x888888, .width = 1, .shape = 6};
static const Pen pen_outside = {.colour = 0xCC3311, .width = 1.2, .shape = 2};
/* For the longest step that is drawn, and for the next. */
static const Pen step_pens[] = {{.colour = 0x000000, .width = 1, .shape = 7},
                                {.colour = 0x009E73, .width = 1, .shape = 13}};

/* What is drawn of one case, and what the panels so far call on the caption to explain. */
typedef struct {
    Gallery *gallery;
    const Record *like;
    Point *rates; /* the eigenvalues' upper half, largest first, and negated in a backward run */
    size_t rate_count;
    bool regions, intervals, growing, outside, pulled_in, iterates, never_stable;
} StabilityView;

static int largest_first(const void *left, const void *right)
{
    const Point *a = left, *b = right;
    double gap = hypot(b->x, b->y) - hypot(a->x, a->y);
    gap = gap != 0 ? gap : a->x - b->x;
    return (gap > 0) - (gap < 0);
}

static void read_rates(StabilityView *view)
{
    char *path = string_printf("%s/stability/eigenvalues-%s.csv", view->gallery->results->folder,
                               view->like->case_name);
    NumberTable table = {0};
    Error err = {0};
    if (path_exists(path) && number_table_read(&table, path, &err) != OK) {
        gallery_spoil(view->gallery, err.message);
        table = (NumberTable){0};
    }
    int re = number_table_column(&table, "real"), im = number_table_column(&table, "imaginary");
    for (size_t row = 0; re >= 0 && im >= 0 && row < table.rows; row++) {
        const double *cells = table.cells + row * table.columns;
        *APPEND(view->rates, view->rate_count) =
            (Point){view->like->duration < 0 ? -cells[re] : cells[re], cells[im]};
    }
    if (view->rate_count)
        qsort(view->rates, view->rate_count, sizeof *view->rates, largest_first);
    number_table_free(&table);
    free(path);
}

static Point rate_times(const StabilityView *view, size_t i, double dt)
{
    return (Point){view->rates[i].x * dt, view->rates[i].y * dt};
}

static bool step_fits(const StabilityView *view, const StoredRegion *region, double dt,
                      bool loosely)
{
    for (size_t i = 0; i < view->rate_count; i++) {
        Point z = rate_times(view, i, dt);
        if (region_excludes(region, z) &&
            !(loosely && hypot(z.x, z.y) < region->real_axis && region->oscillator == 0))
            return false;
    }
    return true;
}

/* The longest step that fits, and the one before it, where there are such. A method that amplifies
 * every oscillation may have none that fits: it then goes by the length of its region. Gives how
 * many. */
static size_t choose_steps(const Record *shown[2], const StabilityView *view,
                           const StoredRegion *region, Runs runs)
{
    runs_sort_by_setting(runs);
    bool loosely = !step_fits(view, region, runs.items[runs.count - 1]->dt, false);
    size_t first = 0;
    while (first < runs.count && !step_fits(view, region, runs.items[first]->dt, loosely))
        first++;
    shown[0] = runs.items[first ? first - 1 : 0];
    shown[1] = first && first < runs.count ? runs.items[first] : NULL;
    return shown[1] ? 2 : 1;
}

/* A part of the plane, centred on the real axis. */
typedef struct {
    double left, right, top;
} PlaneWindow;

static void window_include(PlaneWindow *window, Point z)
{
    *window = (PlaneWindow){fmin(window->left, z.x), fmax(window->right, z.x),
                            fmax(window->top, fabs(z.y))};
}

/* Around the region, or around the origin if the region has no end. */
static PlaneWindow region_window(const StoredRegion *region)
{
    double size = isfinite(region->iteration)    ? region->iteration
                  : isfinite(region->real_axis)  ? 0
                  : isfinite(region->oscillator) ? fmax(region->oscillator, 1)
                                                 : 3;
    PlaneWindow window = {-size, size, size};
    for (size_t i = 0; isfinite(region->real_axis) && i < region->count; i++)
        window_include(&window, region->boundary[i]);
    return window;
}

static void add_axes(Panel *panel, PlaneWindow window)
{
    const Point ends[] = {
        {window.left, 0}, {window.right, 0}, {NAN, NAN}, {0, -window.top}, {0, window.top}};
    Curve *axes = panel_add_curve(panel, NULL, pen_axis, MARK_LINE);
    axes->name = string_copy("axes");
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        curve_add_point(axes, ends[i].x, ends[i].y);
}

static NumberText limit_text(double limit)
{
    return isinf(limit) ? (NumberText){"∞"} : to_digits(limit, 4);
}

static Curve *add_backdrop(Panel *panel, char *label, Pen pen)
{
    Curve *curve = panel_add_curve(panel, label, pen, MARK_LINE);
    curve->backdrop = true;
    free(label);
    return curve;
}

static void add_region(Panel *panel, StabilityView *view, const StoredRegion *region, double span)
{
    bool interval = region_is_interval(region);
    view->intervals |= interval;
    view->regions |= !interval;
    view->never_stable |= region->oscillator == 0;
    if (interval) {
        char *label =
            string_printf("limit on an oscillator: %s", limit_text(region->oscillator).text);
        curve_add_boundary(add_backdrop(panel, label, pen_interval), region, 2 * span);
        return;
    }
    Curve *hatch = add_backdrop(panel, NULL, pen_hatch);
    hatch->name = string_copy("stable region");
    for (int k = -HATCH_LINES; k < HATCH_LINES; k++)
        if (abs(2 * k + 1) < 1.2 * HATCH_LINES)
            curve_add_hatch(hatch, region, (k + 0.5) * span / HATCH_LINES, 2 * span);
    char *label = string_printf("limits: real %s, imaginary %s", limit_text(region->real_axis).text,
                                limit_text(region->imaginary_axis).text);
    curve_add_boundary(add_backdrop(panel, label, pen_boundary), region, 2 * span);
    if (!isfinite(region->iteration))
        return;
    view->iterates = true;
    label = string_printf("limit of its iteration: %s", limit_text(region->iteration).text);
    Curve *circle = add_backdrop(panel, label, pen_guide);
    for (int k = 0; k <= CIRCLE_POINTS; k++)
        curve_add_point(circle, region->iteration * cos(2 * M_PI * k / CIRCLE_POINTS),
                        region->iteration * sin(2 * M_PI * k / CIRCLE_POINTS));
}

/* With its conjugate. */
static void add_mark(Curve *curve, Point z, double spacing)
{
    for (size_t i = 0; i < curve->count; i++)
        if (hypot(curve->points[i].x - z.x, curve->points[i].y - z.y) < spacing)
            return;
    curve_add_point(curve, z.x, z.y);
    if (z.y != 0)
        curve_add_point(curve, z.x, -z.y);
}

static void add_step(Panel *panel, StabilityView *view, const StoredRegion *region,
                     const Record *run, Pen pen, double reach, double spacing)
{
    char *setting = run_naming(view->gallery->results, run, BY_SETTING);
    double farthest = hypot(view->rates->x, view->rates->y) * run->dt;
    char *label = string_printf("%s: |λ dt| ≤ %s", setting, closely(farthest).text);
    view->pulled_in |= farthest > reach;
    panel_add_curve(panel, "true growth", pen_growing, MARK_POINTS);
    name_by_run(panel_add_curve(panel, label, pen, MARK_POINTS), view->gallery->results, run, 0);
    panel_add_curve(panel, "past a limit", pen_outside, MARK_POINTS);
    Curve *growing = panel->curves + panel->curve_count - 3, *rest = growing + 1,
          *outside = rest + 1;
    for (size_t i = 0; i < view->rate_count; i++) {
        Point z = rate_times(view, i, run->dt);
        add_mark(z.x > 0 ? growing : rest, pulled_in(z, reach), spacing);
        if (region_excludes(region, z))
            add_mark(outside, pulled_in(z, reach), spacing);
    }
    /* The legend needs a curve with a point. */
    if (!rest->count) {
        free(growing->label);
        growing->label = rest->label;
        rest->label = NULL;
    }
    view->growing |= growing->count > 0;
    view->outside |= outside->count > 0;
    free(label);
    free(setting);
}

static void add_method(Figure *figure, StabilityView *view, const StoredRegion *region, Runs runs)
{
    const Record *shown[2];
    size_t steps = choose_steps(shown, view, region, runs);
    PlaneWindow window = region_window(region);
    bool endless = isinf(region->real_axis) && isnan(region->iteration);
    double reach = endless ? INFINITY : widest_view * fmax(-window.left, window.top);
    for (size_t i = 0; i < view->rate_count; i++)
        window_include(&window, pulled_in(rate_times(view, i, shown[0]->dt), reach));
    double span = fmax(window.right - window.left, 2 * window.top);

    Panel *panel = figure_add_panel(figure, string_copy(shown[0]->method),
                                    linear_scale("Re λ dt", ""), linear_scale("Im λ dt", ""));
    panel->true_shape = true;
    add_region(panel, view, region, span);
    add_axes(panel, window);
    for (size_t i = 0; view->rate_count && i < steps; i++)
        add_step(panel, view, region, shown[i], step_pens[i], reach, mark_spacing * span);
}

static void explain_regions(Text *caption, const StabilityView *view)
{
    if (view->regions)
        text_add(caption,
                 "In the shaded region, a step does not amplify the solution of y′ = λy. ");
    if (view->never_stable)
        text_add(
            caption,
            "With an imaginary limit of 0, every undamped oscillation grows, though slowly at a "
            "high order or a short step. ");
    if (view->iterates)
        text_add(caption, "The iteration that solves a Gauss step converges only well within the "
                          "dashed circle. ");
    if (view->intervals)
        text_add(caption, "A method that steps positions and velocities apart has no region. "
                          "Its bar is the interval of ω dt in which it is stable on x″ = −ω²x; "
                          "damping moves that limit, and the bar says nothing of a real λ. ");
}

static void explain_marks(Text *caption, const StabilityView *view)
{
    text_printf(caption, "Dots are the eigenvalues λ of the system's Jacobian, times dt%s.",
                view->like->duration < 0 ? ", which is negative in these backward runs" : "");
    if (view->outside)
        text_add(caption, " A red cross marks one that is past a limit. Of each method's steps, "
                          "the one or two nearest its limit are drawn.");
    else
        text_add(caption, " Each method's longest step is drawn.");
    if (view->growing)
        text_add(caption, " Grey rings have a positive real part. That growth is the true motion's "
                          "own, so lying right of the region is no fault of the method.");
    if (view->gallery->system->constraints)
        text_add(caption, " Some eigenvalues are those of a drift off the constraints, which the "
                          "true motion never makes.");
    if (view->pulled_in)
        text_add(caption, " Dots far outside are drawn nearer than they are.");
}

static void explain_motion(Figure *figure, const StabilityView *view)
{
    Text *caption = &figure->caption;
    Lineariser *lineariser = lineariser_new(view->gallery->system);
    bool linear = equations_are_linear(lineariser);
    lineariser_free(lineariser);
    if (linear) {
        text_add(caption, " The equations are linear, so the eigenvalues never change.");
        return;
    }
    if (!run_has_reference(view->like))
        text_add(caption, " Without a reference, the eigenvalues are those of the start alone.");
    else if (run_outlasts_reference(view->like))
        text_printf(caption,
                    " The eigenvalues follow the true motion, which is known up to t = %s.",
                    record_time(view->like, view->like->reference_reach, 4).text);
    else
        text_add(caption, " The eigenvalues follow the true motion.");
    text_add(caption, " The equations are not linear with constant coefficients, so this is only a "
                      "guide: “pendulab recommend --stable” checks it by runs.");
}

static void explain(Figure *figure, const StabilityView *view)
{
    explain_regions(&figure->caption, view);
    if (view->rate_count) {
        explain_marks(&figure->caption, view);
        explain_motion(figure, view);
    } else if (view->gallery->system->dim > LARGEST_LINEARISED_DIM) {
        text_printf(&figure->caption, "With over %d states, no eigenvalues are sought.",
                    LARGEST_LINEARISED_DIM);
    } else {
        text_add(&figure->caption, "These results hold no eigenvalues.");
    }
}

static bool can_be_drawn(const StoredRegion *region)
{
    return region && (region->count > 1 || (region_is_interval(region) && !region->note[0]));
}

static void note_undrawn(Text *caption, Groups by_method, const StoredRegions *regions)
{
    for (size_t i = 0; i < by_method.count; i++) {
        const char *name = by_method.items[i].items[0]->method;
        const StoredRegion *region = stored_region_of(regions, name);
        if (region && !can_be_drawn(region))
            text_printf(caption, " %s has no panel: %s.", name, region->note);
    }
}

enum { REGION_PANELS = 1, INTERVAL_PANELS = 2, ALL_PANELS = REGION_PANELS | INTERVAL_PANELS };

static void draw_panels(StabilityView view, Groups by_method, const StoredRegions *regions,
                        unsigned kinds, const char *left_out)
{
    Figure figure = {.columns = 2, .key_by_panel = true};
    size_t wanted = 0;
    for (const Runs *runs = by_method.items; runs < by_method.items + by_method.count; runs++) {
        const StoredRegion *region = stored_region_of(regions, runs->items[0]->method);
        if (can_be_drawn(region) &&
            (kinds & (region_is_interval(region) ? INTERVAL_PANELS : REGION_PANELS)) &&
            ++wanted <= MOST_PANELS)
            add_method(&figure, &view, region, *runs);
    }
    figure.name = string_copy(kinds & REGION_PANELS ? "stability" : "stability-intervals");
    figure.title = string_printf("stability %s%s", view.regions ? "regions" : "intervals",
                                 view.rate_count ? ", and the eigenvalues times dt" : "");
    explain(&figure, &view);
    if (kinds & REGION_PANELS)
        note_undrawn(&figure.caption, by_method, regions);
    text_add(&figure.caption, left_out);
    note_selection(&figure, figure.panel_count, wanted, "methods");
    gallery_add(view.gallery, &figure);
}

/* A cure for the drift off constraints changes the equations, or the step. */
static bool takes_plain_fixed_steps(const Record *run)
{
    return run_has_fixed_steps(run) && !record_is_stabilised(run);
}

void draw_stability(Gallery *gallery, Runs runs)
{
    StoredRegions regions = stored_regions_read(gallery);
    Runs fixed = runs_where(runs, run_has_fixed_steps);
    Runs plain = runs_where(runs, takes_plain_fixed_steps);
    Groups by_method = runs_group(plain, BY_METHOD);
    StabilityView view = {gallery, .like = runs.items[0]};
    read_rates(&view);
    size_t counts[2] = {0};
    for (size_t i = 0; i < by_method.count; i++) {
        const StoredRegion *own = stored_region_of(&regions, by_method.items[i].items[0]->method);
        if (can_be_drawn(own))
            counts[region_is_interval(own)]++;
    }
    const char *left_out = plain.count < fixed.count ? " Stabilised runs are left out." : "";
    bool apart = counts[0] && counts[0] + counts[1] > FEW_PANELS;
    draw_panels(view, by_method, &regions, apart ? REGION_PANELS : ALL_PANELS, left_out);
    if (apart)
        draw_panels(view, by_method, &regions, INTERVAL_PANELS, left_out);
    free(view.rates);
    groups_free(&by_method);
    runs_free(&plain);
    runs_free(&fixed);
    stored_regions_free(&regions);
}
