/* How the errors grow along a run. */
#include <math.h>

#include "base/memory.h"
#include "report/figures/kinds.h"
#include "report/figures/trace.h"

enum { MOST_PANELS = 12, MOST_CURVES_TOGETHER = 8 };

static const char envelope_note[] =
    " A curve joins the largest errors of short stretches, and is left out where it is too small "
    "to measure. For a run that is mostly so, a dotted line marks that limit.";

static void add_envelopes(Panel *panel, Gallery *gallery, Runs runs, unsigned named, ErrorKind kind)
{
    for (size_t i = 0; i < runs.count; i++) {
        char *label = run_naming(runs.results, runs.items[i], named);
        Pen pen = run_pen(runs.results, runs.items[i]);
        Trace trace = trace_of_run(gallery, runs.items[i], WHOLE_RUN);
        Curve *curve = panel_add_curve(panel, label, pen, MARK_SIGNED_LINE);
        curve_add_error_envelope(name_by_run(curve, runs.results, runs.items[i], named), &trace,
                                 kind);
        panel_add_error_limit(panel, &trace, kind);
        trace_free(&trace);
        free(label);
    }
}

static Panel *add_error_panel(Figure *figure, const Gallery *gallery, char *title, Runs runs,
                              ErrorKind kind)
{
    char *name = kind == STATE_ERROR ? string_copy("state error")
                                     : string_printf("|%s error|", drawn_quantity(gallery)->name);
    return figure_add_panel(figure, title, time_scale(gallery, runs.items[0]),
                            error_scale(gallery, name, runs, kind));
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
    return chosen;
}

/* A column for each family, and in it a few of its settings; with many families, one of each. */
void draw_quantity_error(Gallery *gallery, Runs runs)
{
    const char *name = drawn_quantity(gallery)->name;
    if (!drawn_quantity(gallery)->defined)
        return;
    Groups families =
        runs_group(runs, runs.count > MOST_CURVES_TOGETHER ? BY_FAMILY | BY_CONTROL : 0);
    groups_split_by_order(&families,
                          families.count > 1 ? MOST_CURVES_IN_PANEL : MOST_CURVES_TOGETHER);
    groups_spread(&families, MOST_PANELS);
    size_t each = families.count == 1 ? 4 : families.count <= 3 ? 2 : 1, shown = 0;
    Figure figure = {.name = string_printf("%s-error", name),
                     .title = string_printf("size of the %s error", name),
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
            /* A setting of two numbers overruns a title. */
            if (run_has_own_abs_tolerance(some.items[0]) || some.items[0]->max_step > 0)
                varied |= BY_SETTING;
            char *title =
                ways & ~varied ? run_naming(runs.results, some.items[0], ways & ~varied) : NULL;
            add_envelopes(add_error_panel(&figure, gallery, title, runs, gallery->quantity),
                          gallery, some, BY_METHOD | varied, gallery->quantity);
        }
        shown += some.count;
        runs_free(&some);
    }
    text_printf(&figure.caption,
                "The distance from the true %s: level where it is bounded, and rising where it "
                "drifts. Runs at one setting can differ widely in cost.%s",
                name, envelope_note);
    if (!drawn_record(gallery, runs.items[0])->conserved)
        note_reference_end(&figure, runs.items[0]);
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

void draw_quantity_and_state(Gallery *gallery, Runs runs)
{
    /* Another program's file may lack a state that the quantity needs. */
    const Record *first = runs.items[0];
    bool known = drawn_quantity(gallery)->defined &&
                 !(first->file[0] && isnan(first->quantities[gallery->quantity].initial));
    if (!run_has_reference(first) || (!known && gallery->quantity != ENERGY))
        return;
    Groups controls = runs_group(runs, BY_CONTROL);
    Runs shown = runs_at_common_setting(controls.items[0]);
    size_t count = shown.count;
    runs_spread(&shown, MOST_CURVES_TOGETHER);
    const char *name = drawn_quantity(gallery)->name;
    char *setting =
        shown.count ? run_naming(runs.results, shown.items[0], BY_SETTING) : string_copy("");
    Figure figure = {.name = known ? string_printf("%s-and-state-error", name)
                                   : string_copy("state-error"),
                     .title = known ? string_printf("%s error and state error at %s", name, setting)
                                    : string_printf("state error at %s", setting),
                     .columns = 2,
                     .same_x = true};
    unsigned named = BY_METHOD | (runs_differences(shown) & BY_OPTIONS);
    if (known) {
        add_envelopes(add_error_panel(&figure, gallery, NULL, runs, gallery->quantity), gallery,
                      shown, named, gallery->quantity);
        text_printf(&figure.caption,
                    "A small %s error does not mean a small state error: a "
                    "method can get one quantity right while its phase drifts. ",
                    name);
    }
    add_envelopes(add_error_panel(&figure, gallery, NULL, runs, STATE_ERROR), gallery, shown, named,
                  STATE_ERROR);
    text_printf(&figure.caption,
                "The state error is the largest difference of any state from the reference.%s",
                envelope_note);
    note_reference_end(&figure, runs.items[0]);
    note_selection(&figure, shown.count, count, "runs at this setting");
    gallery_add(gallery, &figure);
    free(setting);
    runs_free(&shown);
    groups_free(&controls);
}
