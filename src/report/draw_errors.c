/* How the errors grow along a run. */
#include <math.h>

#include "base/memory.h"
#include "report/kinds.h"
#include "report/trace.h"

enum { MOST_PANELS = 6, MOST_CURVES_TOGETHER = 8, MOST_CURVES_IN_PANEL = 12 };

static const char envelope_note[] =
    " A curve joins the largest errors of short stretches, and is left out where it is too small "
    "to measure. For a run that is mostly so, a dotted line marks that limit.";

static void add_envelopes(Panel *panel, Gallery *gallery, Runs runs, unsigned named, ErrorKind kind)
{
    for (size_t i = 0; i < runs.count; i++) {
        char *label = run_naming(runs.results, runs.items[i], named);
        Pen pen = run_pen(runs.results, runs.items[i]);
        Trace trace = trace_of_run(gallery, runs.items[i], WHOLE_RUN);
        curve_add_error_envelope(panel_add_curve(panel, label, pen, MARK_SIGNED_LINE), &trace,
                                 kind);
        panel_add_error_limit(panel, &trace, kind);
        trace_free(&trace);
        free(label);
    }
}

static Panel *add_error_panel(Figure *figure, const Gallery *gallery, char *title, Runs runs,
                              ErrorKind kind)
{
    Scale errors = kind == STATE_ERROR ? state_error_scale(gallery, "state error", runs)
                                       : energy_error_scale(gallery, "|energy error|", runs);
    return figure_add_panel(figure, title, time_scale(gallery), errors);
}

/* Of each scheme's settings, coarse to fine and thinned to `each`, the one at `rank`. */
static Runs runs_at_rank(Runs runs, size_t rank, size_t each)
{
    Runs chosen = {.results = runs.results};
    Groups schemes = runs_group(runs, BY_SCHEME);
    for (Runs *scheme = schemes.items; scheme < schemes.items + schemes.count; scheme++) {
        runs_sort_by_setting(*scheme);
        runs_spread(scheme, each);
        if (rank < scheme->count)
            runs_add(&chosen, scheme->items[rank]);
    }
    groups_free(&schemes);
    runs_spread(&chosen, MOST_CURVES_IN_PANEL);
    return chosen;
}

/* A column for each family, and in it a few of its settings; with many families, one of each. */
void draw_energy_error(Gallery *gallery, Runs runs)
{
    if (!runs.results->manifest.has_energy)
        return;
    Groups families =
        runs_group(runs, runs.count > MOST_CURVES_TOGETHER ? BY_FAMILY | BY_CONTROL : 0);
    groups_spread(&families, MOST_PANELS + 2);
    size_t each = families.count == 1 ? 4 : families.count <= 3 ? 2 : 1, shown = 0;
    Figure figure = {.name = string_copy("energy-error"),
                     .title = string_copy("size of the energy error"),
                     .columns = 2,
                     .same_x = true,
                     .same_y = true,
                     .key_by_panel = true};
    for (size_t pick = 0; pick < each * families.count; pick++) {
        bool side_by_side = families.count == 2;
        size_t rank = side_by_side ? pick / 2 : pick % each;
        Runs some = runs_at_rank(families.items[side_by_side ? pick % 2 : pick / each], rank, each);
        if (some.count) {
            unsigned ways = BY_SETTING | (runs_differences(runs) & (BY_FAMILY | BY_OPTIONS));
            unsigned varied = runs_differences(some) & ways;
            char *title =
                ways & ~varied ? run_naming(runs.results, some.items[0], ways & ~varied) : NULL;
            add_envelopes(add_error_panel(&figure, gallery, title, runs, ENERGY_ERROR), gallery,
                          some, BY_METHOD | varied, ENERGY_ERROR);
        }
        shown += some.count;
        runs_free(&some);
    }
    text_printf(&figure.caption,
                "The distance from the true energy: level where it is bounded, and rising where it "
                "drifts. Runs at one setting can differ widely in cost.%s",
                envelope_note);
    note_selection(&figure, shown, runs.count, "runs");
    gallery_add(gallery, &figure);
    groups_free(&families);
}

/* The runs at the setting that most methods share; of several such, the middle one. */
static Runs runs_at_common_setting(Runs runs)
{
    Runs sorted = runs_like(runs, runs.items[0], 0);
    runs_sort_by_setting(sorted);
    Groups settings = runs_group(sorted, BY_SETTING);
    runs_free(&sorted);
    size_t most = groups_largest(settings).count;
    Runs firsts = {.results = runs.results};
    for (size_t i = 0; i < settings.count; i++)
        if (settings.items[i].count == most)
            runs_add(&firsts, settings.items[i].items[0]);
    Runs chosen = firsts.count ? runs_like(runs, firsts.items[(firsts.count - 1) / 2], BY_SETTING)
                               : (Runs){.results = runs.results};
    runs_free(&firsts);
    groups_free(&settings);
    return chosen;
}

void draw_energy_and_state(Gallery *gallery, Runs runs)
{
    if (!isfinite(runs.items[0]->reference_error))
        return;
    Groups controls = runs_group(runs, BY_CONTROL);
    Runs shown = runs_at_common_setting(controls.items[0]);
    size_t count = shown.count;
    runs_spread(&shown, MOST_CURVES_TOGETHER);
    bool energy = runs.results->manifest.has_energy;
    char *setting = shown.count ? run_naming(runs.results, shown.items[0], BY_SETTING) : NULL;
    Figure figure = {.name = string_copy(energy ? "energy-and-state-error" : "state-error"),
                     .title = string_printf("%s at %s",
                                            energy ? "energy error and state error" : "state error",
                                            setting ? setting : ""),
                     .columns = 2,
                     .same_x = true};
    unsigned named = BY_METHOD | (runs_differences(shown) & BY_OPTIONS);
    if (energy) {
        add_envelopes(add_error_panel(&figure, gallery, NULL, runs, ENERGY_ERROR), gallery, shown,
                      named, ENERGY_ERROR);
        text_add(&figure.caption, "A small energy error does not mean a small state error: a "
                                  "method can hold the energy while its phase drifts. ");
    }
    add_envelopes(add_error_panel(&figure, gallery, NULL, runs, STATE_ERROR), gallery, shown, named,
                  STATE_ERROR);
    text_printf(&figure.caption,
                "The state error is the largest difference of any state from the reference.%s",
                envelope_note);
    note_selection(&figure, shown.count, count, "runs at this setting");
    gallery_add(gallery, &figure);
    free(setting);
    runs_free(&shown);
    groups_free(&controls);
}
