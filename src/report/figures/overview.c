#include "report/figures/overview.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

enum { MOST_IN_COLOUR = 6, MOST_POINTS = 40, MOST_OTHERS = 300 };

static const Pen pen_others = {.colour = 0xB4B4B4, .width = 1, .shape = 7, .enlarged = -0.35};
static const int ring_shapes[RANKING_COUNT] = {
    [MOST_ACCURATE] = 6, [CHEAPEST] = 4, [BEST_KEEPER] = 12};

typedef struct {
    const Standings *standings;
    Groups coloured; /* by scheme */
    Runs others;
    unsigned options; /* in which the runs differ */
    bool too_large;   /* some error may lie above its panel */
    bool at_limit;    /* some error is drawn at the least that can be measured */
} Overview;

static bool has_leader(const Standings *standings, Runs scheme, bool or_tie)
{
    for (const LeadingRun *leader = standings->leaders; leader < standings->leaders + RANKING_COUNT;
         leader++)
        for (size_t i = 0; i < scheme.count; i++) {
            bool found = scheme.items[i] == leader->run ||
                         scheme.items[i] == standings->cheapest_fine ||
                         (or_tie && scheme.items[i] == leader->next);
            for (size_t k = 0; or_tie && k < leader->ties.count; k++)
                found |= scheme.items[i] == leader->ties.items[k];
            if (found)
                return true;
        }
    return false;
}

/* The leaders' schemes get a colour, then their nearest rivals', then any, while there is room. */
static void choose_schemes(Overview *overview)
{
    Groups schemes = runs_group(overview->standings->runs, BY_SCHEME);
    bool *chosen = allocate(schemes.count, sizeof *chosen);
    size_t count = 0;
    for (int round = 0; round < 3; round++)
        for (size_t i = 0; i < schemes.count && count < MOST_IN_COLOUR; i++)
            if (!chosen[i] &&
                (round == 2 || has_leader(overview->standings, schemes.items[i], round))) {
                chosen[i] = true;
                count++;
            }
    overview->coloured = (Groups){schemes.items, 0};
    for (size_t i = 0; i < schemes.count; i++) {
        Runs scheme = schemes.items[i];
        if (chosen[i]) {
            runs_sort_by_setting(scheme);
            runs_spread(&scheme, MOST_POINTS);
            overview->coloured.items[overview->coloured.count++] = scheme;
            continue;
        }
        for (size_t k = 0; k < scheme.count; k++)
            runs_add(&overview->others, scheme.items[k]);
        runs_free(&scheme);
    }
    runs_spread(&overview->others, MOST_OTHERS);
    free(chosen);
}

/* `by` is MOST_ACCURATE or BEST_KEEPER, for the panel of that error. */
static void add_point(Curve *curve, Overview *overview, RankedBy by, const Record *run,
                      unsigned named)
{
    const Standings *standings = overview->standings;
    ErrorKind kind = by == BEST_KEEPER ? standings->quantity : standings_error(standings);
    bool by_time = by == MOST_ACCURATE && standings->accuracy == ACCURACY_BY_TIME;
    double y = by_time ? run->trusted_until : error_at_most(run, kind);
    bool at_limit = !by_time && y > 0 && isnan(run_known_error(run, kind));
    char *name = run_naming(standings->runs.results, run, named | BY_SETTING);
    curve_add_run(curve, cost_of(run, standings->cost).value, y,
                  string_printf("%s%s", name, at_limit ? ": at most this error" : ""));
    overview->at_limit |= at_limit;
    free(name);
}

static void add_ring(Panel *panel, Overview *overview, RankedBy shown, RankedBy by,
                     const char *label)
{
    const Record *run = overview->standings->leaders[by].run;
    Pen pen = {.width = 1.3, .shape = ring_shapes[by], .enlarged = 1.5};
    if (run)
        add_point(panel_add_curve(panel, label, pen, MARK_POINTS), overview, shown, run,
                  BY_METHOD | overview->options);
}

static Panel *add_panel(Figure *figure, const Gallery *gallery, Overview *overview, RankedBy by,
                        Scale y)
{
    const Standings *standings = overview->standings;
    const Results *results = gallery->results;
    Scale cost = standings->cost == COST_SECONDS ? log_scale("wall-clock time", "s")
                                                 : log_scale("evaluations", "");
    Panel *panel = figure_add_panel(figure, NULL, cost, y);
    Curve *others = panel_add_curve(panel, "other runs", pen_others, MARK_POINTS);
    for (size_t i = 0; i < overview->others.count; i++)
        add_point(others, overview, by, overview->others.items[i], BY_METHOD | overview->options);
    const Groups *schemes = &overview->coloured;
    for (const Runs *scheme = schemes->items; scheme < schemes->items + schemes->count; scheme++) {
        const Record *first = scheme->items[0];
        Runs alike = runs_like(standings->runs, first, BY_METHOD);
        char *label = run_naming(
            results, first, BY_METHOD | overview->options | (runs_differences(alike) & BY_CONTROL));
        Pen pen = overview->options & BY_PRECISION ? run_pen_by_precision(results, first)
                                                   : run_pen(results, first);
        Curve *curve = panel_add_curve(panel, label,
                                       has_leader(standings, *scheme, false) ? pen_bold(pen) : pen,
                                       MARK_JOINED_POINTS);
        for (size_t i = 0; i < scheme->count; i++)
            add_point(curve, overview, by, scheme->items[i], 0);
        free(label);
        runs_free(&alike);
    }
    for (const Curve *curve = panel->curves; curve < panel->curves + panel->curve_count; curve++)
        for (size_t i = 0; i < curve->count; i++)
            overview->too_large |= y.ceiling > 0 && curve->points[i].y > y.ceiling;
    return panel;
}

static void add_accuracy(Figure *figure, const Gallery *gallery, Overview *overview)
{
    const Standings *standings = overview->standings;
    bool by_time = standings->accuracy == ACCURACY_BY_TIME,
         path = standings->accuracy == ACCURACY_OF_PATH;
    Scale y = by_time ? linear_scale("time until it strays", gallery->system->time_unit)
                      : error_scale(gallery, string_copy(path ? "path error" : "final error"),
                                    standings->runs, standings_error(standings));
    Panel *panel = add_panel(figure, gallery, overview, MOST_ACCURATE, y);
    if (path)
        panel_add_trusted_share(panel);
    add_ring(panel, overview, MOST_ACCURATE, MOST_ACCURATE, "most accurate");
    add_ring(panel, overview, MOST_ACCURATE, CHEAPEST, "cheapest");
    text_add(&figure->caption, by_time ? " The later it strays, the better." : " Lower is better.");
    if (path)
        text_add(&figure->caption, " A run above the dashed line strays.");
}

static void add_quantity(Figure *figure, const Gallery *gallery, Overview *overview)
{
    const Standings *standings = overview->standings;
    const char *name = gallery->results->manifest.quantities[standings->quantity].name;
    Scale y = error_scale(gallery, string_printf("largest %s error", name), standings->runs,
                          standings->quantity);
    Panel *panel = add_panel(figure, gallery, overview, BEST_KEEPER, y);
    char *label = string_printf("best %s", name);
    add_ring(panel, overview, BEST_KEEPER, BEST_KEEPER, label);
    free(label);
    if (standings->accuracy)
        return;
    add_ring(panel, overview, BEST_KEEPER, CHEAPEST, "cheapest");
    text_add(&figure->caption, " Lower is better.");
}

void draw_overview(Gallery *gallery)
{
    const Standings *standings = &gallery->standings;
    Overview overview = {standings, .others.results = gallery->results,
                         .options = runs_differences(standings->runs) & BY_OPTIONS};
    choose_schemes(&overview);
    Figure figure = {.name = string_copy("overview"), .columns = 2, .same_x = true};
    text_add(&figure.caption, "Each point is a run, and further left is cheaper.");
    if (standings->accuracy)
        add_accuracy(&figure, gallery, &overview);
    if (standings->quantity != NO_QUANTITY)
        add_quantity(&figure, gallery, &overview);
    if (overview.too_large)
        text_add(&figure.caption,
                 " An error far larger than the motion itself may lie above the top.");
    if (overview.at_limit)
        text_add(&figure.caption,
                 " An error too small to measure is drawn at the most that it can be.");
    char *values = standings->case_count > 1 && standings->runs.count
                       ? run_naming(gallery->results, standings->runs.items[0], BY_CASE)
                       : NULL;
    figure.title = values ? string_printf("accuracy against cost (%s)", values)
                          : string_copy("accuracy against cost");
    size_t pictures = gallery->picture_count;
    gallery->section = OVERVIEW_SECTION;
    gallery->quantity = ENERGY;
    if (standings->runs.count > 1)
        gallery_add(gallery, &figure);
    if (values && gallery->picture_count > pictures)
        gallery->pictures[pictures].case_name = standings->runs.items[0]->case_name;
    gallery->section = NULL;
    figure_free(&figure);
    free(values);
    groups_free(&overview.coloured);
    runs_free(&overview.others);
}
