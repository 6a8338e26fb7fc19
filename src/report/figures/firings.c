/* An event's firings against a swept name: bifurcation diagrams, resonance curves and periods. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "measure/rows.h"
#include "report/figures/firing_dots.h"
#include "report/figures/kinds.h"
#include "results/csv.h"

enum { MOST_OVERLAID = 4, LEAST_VALUES = 3, LEAST_IN_DIAGRAM = 5 };
enum { DOTS_ACROSS = 250 }; /* fewer are drawn larger */

/* The runs of one method and setting: an ensemble's one, or one for each case. */
typedef struct {
    const ManifestSweep *grid; /* NULL for single runs */
    Groups settings;
    size_t setting_count; /* before some were left out */
    unsigned named;
    size_t symbol, values;
    size_t axis; /* its place among an ensemble's */
    bool alone;  /* nothing else varies */
} Family;

typedef struct {
    Curve *curve;
    double key;   /* for a single run */
    double begin; /* elapsed */
} DiagramDots;

static void take_dot(void *context, FiringDot dot)
{
    const DiagramDots *dots = context;
    if (dot.elapsed >= dots->begin)
        curve_add_dot(dots->curve, isnan(dot.key) ? dots->key : dot.key, dot.states[0]);
}

static bool waits_out_transient(const Gallery *gallery, const Event *event)
{
    return event->after != expr_integer(gallery->system->graph, 0);
}

/* Dots have no shape or dash, so each layer needs a colour of its own: its method's, if that is
 * free. */
static Pen layer_pen(const Family *family, size_t layer)
{
    Runs runs = family->settings.items[layer];
    Pen pen = run_pen(runs.results, runs.items[0]);
    for (size_t earlier = 0, spare = 0; earlier < layer;) {
        bool taken = layer_pen(family, earlier).colour == pen.colour;
        pen.colour = taken ? pen_numbered(spare++).colour : pen.colour;
        earlier = taken ? 0 : earlier + 1;
    }
    return pen;
}

/* Later dots are smaller, so that each layer shows where they coincide. */
static void add_layers(Panel *panel, Gallery *gallery, const Family *family,
                       const ShownEvent *shown)
{
    for (size_t layer = 0; layer < family->settings.count; layer++) {
        Runs runs = family->settings.items[layer];
        char *label = run_naming(runs.results, runs.items[0], family->named);
        Pen pen = layer_pen(family, layer);
        double above = (double)(family->settings.count - 1 - layer);
        pen.width = fmin(fmax(DOTS_ACROSS / (double)family->values, 1), 3) * (1.1 + 0.7 * above);
        DiagramDots dots = {.curve = panel_add_curve(panel, label, pen, MARK_DOTS)};
        for (size_t i = 0; i < runs.count; i++) {
            const Record *run = runs.items[i];
            dots.key = run->values[family->symbol];
            dots.begin = waits_out_transient(gallery, shown->event) || shown->event->stop
                             ? 0
                             : fabs(run->duration) / 2;
            read_firings(gallery, run, false, shown, family->axis, take_dot, &dots);
        }
        free(label);
    }
}

static Extent height_of(const Panel *panel)
{
    Extent extent = no_extent;
    for (const Curve *curve = panel->curves; curve < panel->curves + panel->curve_count; curve++)
        for (size_t i = 0; i < curve->count; i++)
            extent_add(&extent, curve->points[i].y);
    return extent;
}

static bool is_on_grid(const Results *results, const Threshold *threshold, const Family *family,
                       size_t event)
{
    return threshold->event == event && threshold_doubles(threshold) &&
           results_grid(results, &results->records[threshold->record]) == family->grid;
}

static void mark_true_doublings(Panel *panel, const Results *results, const Family *family,
                                size_t event)
{
    Extent height = height_of(panel);
    for (size_t i = 0; i < results->threshold_count; i++) {
        const Threshold *threshold = &results->thresholds[i];
        if (!threshold->accurate || !is_on_grid(results, threshold, family, event))
            continue;
        Curve *box = panel_add_curve(panel, "a true doubling lies within", pen_guide, MARK_LINE);
        box->backdrop = true;
        for (int corner = 0; corner <= 4; corner++)
            curve_add_point(box, corner & 2 ? threshold->high : threshold->low,
                            (corner + 1) & 2 ? height.high : height.low);
    }
}

/* Round the first true doubling of the shortest cycle, with every run's nearest such. */
static Extent first_doublings(const Results *results, const Family *family, size_t event)
{
    const Threshold *first = NULL, *end = results->thresholds + results->threshold_count;
    for (const Threshold *item = results->thresholds; item != end; item++)
        if (item->accurate && is_on_grid(results, item, family, event) &&
            (!first || threshold_cycle(item) < threshold_cycle(first)))
            first = item;
    Extent extent = first ? (Extent){first->low, first->high} : no_extent;
    for (size_t i = 0; first && i < family->settings.count; i++) {
        const Threshold *nearest = NULL;
        for (const Threshold *item = results->thresholds; item != end; item++)
            if (&results->records[item->record] == family->settings.items[i].items[0] &&
                !item->accurate && item->event == event &&
                item->cycle_below == first->cycle_below &&
                item->cycle_above == first->cycle_above &&
                (!nearest || fabs(item->low - first->low) < fabs(nearest->low - first->low)))
                nearest = item;
        extent_add(&extent, nearest ? nearest->low : NAN);
        extent_add(&extent, nearest ? nearest->high : NAN);
    }
    return extent;
}

static void add_magnified(Figure *figure, const Gallery *gallery, const Family *family,
                          const ShownEvent *shown)
{
    const double least_gain = 2;
    Extent window = first_doublings(gallery->results, family, shown->number), whole = no_extent;
    for (size_t i = 0; figure->panels->curve_count && i < figure->panels->curves->count; i++)
        extent_add(&whole, figure->panels->curves->points[i].x);
    double margin = fmax(extent_span(window), extent_span(whole) / 50);
    if (extent_span(window) == 0 || least_gain * 3 * margin > extent_span(whole))
        return;
    Panel *panel =
        figure_add_panel(figure, string_copy("the first doubling, magnified"),
                         swept_scale(gallery, family->symbol), shown_scale(gallery, shown, 0));
    for (size_t c = 0; c < figure->panels->curve_count; c++) {
        const Curve *all = &figure->panels->curves[c];
        Pen pen = all->pen;
        pen.width *= 1.6;
        Curve *part = panel_add_curve(panel, all->label, pen, MARK_DOTS);
        for (const Point *point = all->points; point < all->points + all->count; point++)
            if (point->x > window.low - margin && point->x < window.high + margin)
                curve_add_point(part, point->x, point->y);
    }
}

static Figure family_figure(const char *kind, char *title, const Family *family,
                            const ShownEvent *shown)
{
    const char *sweep = family->grid ? family->grid->name : "";
    return (Figure){
        .name = string_printf("%s-%s%s%s", kind, sweep, *sweep ? "-" : "", shown->event->name),
        .title = title};
}

static void finish_figure(Gallery *gallery, Figure *figure, const Family *family)
{
    if (!family->alone)
        text_add(&figure->caption, " Other values vary too, and all are shown.");
    note_selection(figure, family->settings.count, family->setting_count, "methods and settings");
    gallery_add(gallery, figure);
}

static void draw_diagram(Gallery *gallery, const Family *family, const ShownEvent *shown)
{
    const char *name = shown->event->name, *state = gallery->system->states[shown->states[0]].name;
    Figure figure = family_figure(
        "bifurcation", string_printf("the values of %s at %s", state, name), family, shown);
    text_printf(&figure.caption,
                "A dot for each firing of %s%s. Where they make one line, the motion repeats at "
                "every firing.",
                name,
                waits_out_transient(gallery, shown->event) || shown->event->stop
                    ? ""
                    : " in the second half of a run");
    add_layers(figure_add_panel(&figure, NULL, swept_scale(gallery, family->symbol),
                                shown_scale(gallery, shown, 0)),
               gallery, family, shown);
    add_magnified(&figure, gallery, family, shown);
    for (size_t i = 0; i < figure.panel_count; i++)
        mark_true_doublings(&figure.panels[i], gallery->results, family, shown->number);
    finish_figure(gallery, &figure, family);
}

/* The members' file has the axes first, and ends with each event's count, period and cycle. */
static void add_member_periods(Curve *curve, Gallery *gallery, const Family *family,
                               const Record *run, size_t event)
{
    char *path = string_printf("%s/ensembles/%s.csv", gallery->results->folder, run->run);
    size_t from_end = 3 * (run->event_count - event) - 1;
    CsvReader *reader = NULL;
    Error err = {0};
    Status status = csv_reader_open(&reader, path, &err);
    if (status == OK && csv_column_count(reader) <= family->axis + from_end)
        status = fail_at(&err, ((Place){path, 1}), "it lacks the columns of the events");
    for (bool more = true; status == OK && more;) {
        status = csv_next_row(reader, &more, &err);
        const char *period =
            status == OK && more ? csv_field(reader, csv_column_count(reader) - from_end) : "";
        if (*period)
            curve_add_dot(curve, strtod(csv_field(reader, family->axis), NULL),
                          strtod(period, NULL));
    }
    if (status != OK)
        gallery_spoil(gallery, err.message);
    csv_reader_close(reader);
    free(path);
}

/* The times of firings are no surer than this, from the reference's last digits and the run's. */
static double period_floor(const Record *run, size_t event)
{
    return 100 * DBL_EPSILON * fabs(run->duration) / run->firings[event].count;
}

static void draw_periods(Gallery *gallery, const Family *family, const ShownEvent *shown)
{
    const char *name = shown->event->name, *unit = gallery->system->time_unit;
    size_t e = shown->number;
    Figure figure = family_figure("period", string_printf("the period of %s", name), family, shown);
    figure.same_x = true;
    text_printf(&figure.caption, "The mean time from one firing of %s to the next%s.", name,
                family->grid ? ""
                             : ", and how far that is from the reference's, where that is known");
    figure_add_panel(&figure, NULL, swept_scale(gallery, family->symbol),
                     linear_scale("period", unit));
    figure_add_panel(&figure, NULL, swept_scale(gallery, family->symbol),
                     log_scale("period error", unit));
    for (size_t layer = 0; layer < family->settings.count; layer++) {
        Runs runs = family->settings.items[layer];
        char *label = run_naming(runs.results, runs.items[0], family->named);
        Pen pen = layer_pen(family, layer);
        Mark mark = family->alone ? MARK_JOINED_POINTS : MARK_POINTS;
        if (family->grid) {
            mark = MARK_DOTS;
            pen.width = 2.5 + 1.5 * (double)(family->settings.count - 1 - layer);
        }
        Curve *periods = panel_add_curve(&figure.panels[0], label, pen, mark);
        Curve *errors = panel_add_curve(&figure.panels[1], label, pen, mark);
        for (const Record **run = runs.items; run < runs.items + runs.count; run++) {
            const EventRecord *own = &(*run)->firings[e];
            double x = (*run)->values[family->symbol];
            if (family->grid) {
                add_member_periods(periods, gallery, family, *run, e);
                continue;
            }
            curve_add_point(periods, x, own->period);
            curve_add_point(errors, x,
                            own->period_error > period_floor(*run, e) ? own->period_error : NAN);
        }
        if (!family->grid) {
            curve_sort(periods);
            curve_sort(errors);
        }
        free(label);
    }
    finish_figure(gallery, &figure, family);
}

static void draw_family(Gallery *gallery, Family *family, Runs runs)
{
    family->settings = runs_group(runs, BY_SCHEME | BY_TYPED_SETTING);
    family->setting_count = family->settings.count;
    family->named = BY_METHOD | BY_TYPED_SETTING | (runs_differences(runs) & BY_OPTIONS);
    groups_spread(&family->settings, MOST_OVERLAID);
    ShownEvent shown;
    for (size_t e = 0; (shown = shown_event(gallery, runs.items[0], e)).event; e++) {
        if (family->grid || family->values >= LEAST_IN_DIAGRAM)
            draw_diagram(gallery, family, &shown);
        if (shown.event->when != EXPR_NONE)
            draw_periods(gallery, family, &shown);
    }
    groups_free(&family->settings);
}

void draw_bifurcations(Gallery *gallery, Runs runs)
{
    const Manifest *manifest = &runs.results->manifest;
    /* A shard holds only part of the grid. */
    for (size_t s = 0;
         manifest->event_count && manifest->shard_count <= 1 && s < manifest->sweep_count; s++) {
        const ManifestSweep *sweep = &manifest->sweeps[s];
        Runs own = {.results = runs.results};
        for (size_t i = 0; i < runs.count; i++)
            if (results_grid(runs.results, runs.items[i]) == sweep && runs.items[i]->members_ok > 0)
                runs_add(&own, runs.items[i]);
        Family family = {.grid = sweep};
        for (size_t i = 0; i < sweep->axis_count; i++)
            if (sweep->axes[i].count > family.values) {
                family.axis = i;
                family.symbol = sweep->axes[i].symbol;
                family.values = sweep->axes[i].count;
            }
        if (own.count && family.values >= LEAST_VALUES) {
            family.alone = own.items[0]->members == (double)family.values;
            draw_family(gallery, &family, own);
        }
        runs_free(&own);
    }
}

void draw_firings_by_case(Gallery *gallery, Runs all)
{
    const Manifest *manifest = &all.results->manifest;
    if (!manifest->event_count)
        return;
    Runs runs = runs_where(all, run_is_ok);
    Family family = {0};
    size_t varied = 0;
    for (size_t i = 0; i < manifest->parameter_count + manifest->dim; i++) {
        size_t count = manifest->symbols[i].swept ? runs_distinct_values(runs, i) : 0;
        varied += count > 1;
        if (count > family.values) {
            family.symbol = i;
            family.values = count;
        }
    }
    family.alone = varied == 1;
    if (family.values >= LEAST_VALUES)
        draw_family(gallery, &family, runs);
    runs_free(&runs);
}
