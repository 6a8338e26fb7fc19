/* Poincaré and stroboscopic sections: a panel for the accurate run, and one for each other. */
#include <math.h>

#include "base/files.h"
#include "base/memory.h"
#include "measure/attractor/section.h"
#include "report/figures/firing_dots.h"
#include "report/figures/kinds.h"

enum { MOST_RUN_PANELS = 5 };

static const Pen accurate_pen = {.colour = 0x333333, .width = 1.5};

typedef struct {
    Curve *curve;
    bool return_map;
    double previous;
} SectionDots;

static void take_dot(void *context, FiringDot dot)
{
    SectionDots *dots = context;
    if (dots->return_map)
        curve_add_dot(dots->curve, dots->previous, dot.states[0]);
    else
        curve_add_dot(dots->curve, dot.states[0], dot.states[1]);
    dots->previous = dot.states[0];
}

static Scale vertical_scale(const Gallery *gallery, const ShownEvent *shown)
{
    Scale scale = shown_scale(gallery, shown, shown->state_count - 1);
    if (shown->state_count == 1) {
        char *name = string_printf("next %s", scale.name);
        free(scale.name);
        scale.name = name;
    }
    return scale;
}

/* Takes over `title`. The few points of a cycle would be lost as dots. */
static void add_section(Figure *figure, Gallery *gallery, const ShownEvent *shown, char *title,
                        const Record *run, bool accurate, Pen pen, double cycle)
{
    Panel *panel = figure_add_panel(figure, title, shown_scale(gallery, shown, 0),
                                    vertical_scale(gallery, shown));
    pen.width = cycle <= 16 ? 7 : accurate_pen.width;
    SectionDots dots = {panel_add_curve(panel, NULL, pen, MARK_DOTS), shown->state_count == 1, NAN};
    dots.curve->name = string_copy(title);
    read_firings(gallery, run, accurate, shown, 0, take_dot, &dots);
}

/* Without this, the picture of a fixed point would magnify the last digits of its transient. */
static void keep_in_proportion(Figure *figure)
{
    const double least_share = 0.05;
    for (Panel *panel = figure->panels; panel < figure->panels + figure->panel_count; panel++)
        panel->x.least_share = panel->y.least_share = least_share;
}

static const Record *farthest_of(Runs runs, size_t event)
{
    const Record *farthest = runs.items[0];
    for (size_t i = 1; i < runs.count; i++)
        if (runs.items[i]->firings[event].section_distance >
            farthest->firings[event].section_distance)
            farthest = runs.items[i];
    return farthest;
}

/* With too many runs, each method's farthest from the truth stands for it. */
static Runs runs_to_show(Runs runs, size_t event)
{
    Groups groups = runs_group(runs, runs.count > MOST_RUN_PANELS ? BY_METHOD : ~0U);
    Runs shown = {.results = runs.results};
    for (size_t i = 0; i < groups.count; i++)
        runs_add(&shown, farthest_of(groups.items[i], event));
    groups_free(&groups);
    runs_spread(&shown, MOST_RUN_PANELS);
    return shown;
}

static void describe_distances(Figure *figure, Runs runs, size_t event, unsigned named)
{
    const char *lead = " The mean distance of each from it, as a share of a state's range, with "
                       "what chance could give in brackets: ";
    for (size_t i = 0; i < runs.count; i++) {
        const EventRecord *own = &runs.items[i]->firings[event];
        if (isnan(own->section_distance))
            continue;
        char *name = run_naming(runs.results, runs.items[i], named);
        text_printf(&figure->caption, "%s%s: %.2g%% (%.2g%%)", lead, name,
                    100 * own->section_distance, 100 * own->section_scatter);
        free(name);
        lead = "; ";
    }
    text_add(&figure->caption, *lead == ';' ? "." : "");
}

static void draw_section(Gallery *gallery, Runs all, const ShownEvent *shown)
{
    size_t e = shown->number;
    Runs runs = runs_to_show(all, e);
    const Record *first = runs.items[0];
    const char *name = shown->event->name;
    Figure figure = {.name = string_printf("section-%s", name),
                     .title = string_printf(
                         "%s at %s", shown->state_count == 1 ? "return map" : "section", name),
                     .columns = 2,
                     .same_x = true,
                     .same_y = true};
    text_printf(&figure.caption, "A dot for each firing of %s.", name);
    char *path = firings_path(gallery, first, true);
    unsigned named = BY_METHOD | BY_SETTING | (runs_differences(all) & BY_OPTIONS);
    if (path_exists(path)) {
        add_section(&figure, gallery, shown, string_copy("an accurate method"), first, true,
                    accurate_pen, first->firings[e].true_cycle);
        text_add(&figure.caption, " The first panel is the best estimate of the truth.");
        describe_distances(&figure, runs, e, named);
    }
    for (size_t i = 0; i < runs.count; i++) {
        const Record *run = runs.items[i];
        add_section(&figure, gallery, shown, run_naming(runs.results, run, named), run, false,
                    run_pen(runs.results, run), run->firings[e].cycle);
    }
    keep_in_proportion(&figure);
    note_selection(&figure, runs.count, all.count, "runs");
    gallery_add(gallery, &figure);
    free(path);
    runs_free(&runs);
}

void draw_sections(Gallery *gallery, Runs runs)
{
    ShownEvent shown;
    for (size_t e = 0; (shown = shown_event(gallery, runs.items[0], e)).event; e++) {
        Runs fired = {.results = runs.results};
        for (size_t i = 0; i < runs.count && !event_acts(shown.event); i++)
            if (run_is_ok(runs.items[i]) && runs.items[i]->firings[e].count >= LEAST_SECTION_POINTS)
                runs_add(&fired, runs.items[i]);
        if (fired.count)
            draw_section(gallery, fired, &shown);
        runs_free(&fired);
    }
}
