/* The motion itself: states, phase portraits, paths, and what the energy and the step do in it. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "report/figures/kinds.h"
#include "report/figures/quantity.h"
#include "report/figures/shown_motion.h"

enum { MOST_PAIRS = 2, MOST_CASES = 4, MOST_ADAPTIVE = 3 };

/* An adaptive run's long steps are shown as they are, not joined by chords. */
static Curve *add_run(Panel *panel, const ShownMotion *motion, size_t index)
{
    const Trace *trace = &motion->runs[index];
    const Results *results = trace->gallery->results;
    Mark mark = trace->table.rows < 200 && !trace_is_resolved(trace) ? MARK_POINTS : MARK_LINE;
    return panel_add_curve(panel, motion->labels[index], run_pen(results, trace->run), mark);
}

static Scale state_scale(const Gallery *gallery, size_t state)
{
    return symbol_scale(gallery, gallery->system->parameter_count + state);
}

/* `state` is -1 for the quantity now being drawn. */
static Panel *add_time_panel(Figure *figure, const Gallery *gallery, char *title,
                             const ShownMotion *motion, int state)
{
    char *column = state < 0 ? result_column(drawn_quantity(gallery)->name, "")
                             : string_copy(state_column(gallery, (size_t)state));
    Panel *panel = figure_add_panel(figure, title, time_scale(gallery, motion->like),
                                    state < 0 ? quantity_scale(gallery, AS_VALUE)
                                              : state_scale(gallery, (size_t)state));
    curve_add_columns(panel_add_truth(panel), &motion->truth, "t", column);
    for (size_t i = 0; i < motion->count; i++) {
        Curve *curve = add_run(panel, motion, i);
        curve->pen.dash = i ? DASH_DASHED : DASH_SOLID; /* so that the one beneath shows through */
        curve_add_columns(curve, &motion->runs[i], "t", column);
    }
    panel_mark_events(panel, &motion->truth, "t", column);
    panel->x.ceiling = motion->end;
    free(column);
    return panel;
}

void draw_states(Gallery *gallery, Runs runs)
{
    size_t dim = gallery->system->dim;
    ShownMotion motion = featured_motion(gallery, runs, dim > 4 ? FEW_SWINGS : MOST_SWINGS);
    Figure figure = {.name = string_copy("states"),
                     .title = string_copy("the states"),
                     .columns = dim > 4 ? 2 : 1,
                     .same_x = true};
    text_add(&figure.caption, "Each state against time. Angles are not wrapped.");
    for (size_t i = 0; motion.count && i < dim && i < MOST_STATES; i++)
        add_time_panel(&figure, gallery, NULL, &motion, (int)i);
    note_selection(&figure, figure.panel_count, dim, "states");
    shown_motion_finish(gallery, &figure, &motion);
}

static void draw_comparison(Gallery *gallery, Runs all, int state)
{
    if (!has_comparisons(gallery, state))
        return;
    Groups cases = runs_group(all, BY_CASE);
    size_t case_count = cases.count;
    groups_keep_cases(&cases, cases_differing_most(all.results, MOST_CASES));
    const char *name =
        state < 0 ? drawn_quantity(gallery)->name : gallery->system->states[state].name;
    Figure figure = {.name = string_printf("compare-%s",
                                           state < 0 ? name : state_column(gallery, (size_t)state)),
                     .title = string_printf("%s and its comparison curves", name)};
    text_add(&figure.caption, "The most accurate run, with the system's [compare] curves. Where "
                              "they part, the formula has stopped holding.");
    note_selection(&figure, cases.count, case_count, "cases");
    for (Runs *runs = cases.items; runs < cases.items + cases.count; runs++) {
        const Record *best = most_accurate(*runs);
        ShownMotion motion =
            shown_motion_of(gallery, (Runs){runs->results, &best, 1}, 0, MOST_SWINGS, NULL);
        if (motion.count) {
            char *title = case_count > 1 ? run_naming(runs->results, best, BY_CASE) : NULL;
            Panel *panel = add_time_panel(&figure, gallery, title, &motion, state);
            panel_add_comparisons(panel, gallery, best, state, motion.end);
            if (best->reference_reach < motion.end)
                note_reference_end(&figure, best);
        }
        shown_motion_free(&motion);
    }
    gallery_add(gallery, &figure);
    groups_free(&cases);
}

void draw_comparisons(Gallery *gallery, Runs runs)
{
    for (int state = 0; state < (int)gallery->system->dim; state++)
        draw_comparison(gallery, runs, state);
}

/* The energy's curves are mostly levels, such as the energy at rest, which its own figures show. */
void draw_quantity_comparison(Gallery *gallery, Runs runs)
{
    if (gallery->quantity != ENERGY)
        draw_comparison(gallery, runs, -1);
}

static void add_portraits(Figure *figure, const Gallery *gallery, const ShownMotion *motion,
                          size_t x, size_t y)
{
    const char *x_column = state_column(gallery, x), *y_column = state_column(gallery, y);
    for (size_t i = 0; i < motion->count; i++) {
        Panel *panel =
            figure_add_panel(figure, NULL, state_scale(gallery, x), state_scale(gallery, y));
        curve_add_columns(panel_add_truth(panel), &motion->truth, x_column, y_column);
        curve_add_columns(add_run(panel, motion, i), &motion->runs[i], x_column, y_column);
        panel_mark_events(panel, &motion->truth, x_column, y_column);
    }
}

void draw_phase_portraits(Gallery *gallery, Runs runs)
{
    const System *system = gallery->system;
    if (system->dim < 2)
        return;
    ShownMotion motion = featured_motion(gallery, runs, FEW_SWINGS);
    const Partition *groups = &system->partition;
    bool momenta = system_has_momenta(system) && 2 * groups->kicked_count == system->dim;
    size_t pairs = momenta ? groups->kicked_count : system->dof;
    const size_t *x = momenta ? groups->drifted : system->position;
    const size_t *y = momenta ? groups->kicked : system->velocity;
    Figure figure = {.name = string_copy("phase-portrait"),
                     .title = string_copy("phase portrait"),
                     .columns = motion.count,
                     .same_x = pairs < 2,
                     .same_y = pairs < 2};
    text_add(&figure.caption, system->hamiltons_equations ? "Momentum against position."
                              : momenta ? "Each kicked state against the one that it moves."
                              : pairs   ? "Velocity against position."
                                        : "The second state against the first.");
    for (size_t i = 0; i < pairs && i < MOST_PAIRS; i++)
        add_portraits(&figure, gallery, &motion, x[i], y[i]);
    if (!pairs)
        add_portraits(&figure, gallery, &motion, 0, 1);
    note_selection(&figure, MOST_PAIRS, pairs, "coordinates");
    shown_motion_finish(gallery, &figure, &motion);
}

/* A drawing has no [units] entry, but joules imply metres. */
static const char *length_unit(const System *system, Expr position)
{
    const ExprNode *node = graph_node(system->graph, position);
    if (node->op == OP_STATE)
        return system->states[node->index].unit;
    return strcmp(system->quantities[ENERGY].unit, "J") == 0 ? "m" : "";
}

/* A linkage is known by its last bob. Free bodies, and those of an index, all matter alike. */
static bool has_many_bodies(const System *system)
{
    bool alike = system->index_count > 0;
    for (size_t i = 0; i < system->bob_count; i++)
        alike |= system->bobs[i].anchor_x == EXPR_NONE;
    return alike && system->bob_count > 1;
}

void draw_paths(Gallery *gallery, Runs runs)
{
    const System *system = gallery->system;
    if (!system->bob_count)
        return;
    bool many = has_many_bodies(system);
    const Bob *end = system->bobs + system->bob_count, *first = many ? system->bobs : end - 1;
    /* The slowest body needs the longest span, and orbits that repeat do not tangle. */
    ShownMotion motion = featured_motion(gallery, runs, many ? INFINITY : FEW_SWINGS);
    Figure figure = {.name = string_copy("path"),
                     .title = string_copy(many                    ? "the bodies' paths"
                                          : system->bob_count > 1 ? "the last bob's path"
                                                                  : "the bob's path"),
                     .columns = motion.count,
                     .same_x = true,
                     .same_y = true};
    text_printf(&figure.caption, "The path%s in the plane, to scale.", many ? "s" : "");
    const char *unit = length_unit(system, end[-1].x);
    for (size_t i = 0; i < motion.count; i++) {
        Panel *panel = figure_add_panel(&figure, NULL, linear_scale("horizontal position", unit),
                                        linear_scale("vertical position", unit));
        panel->true_shape = true;
        for (const Bob *bob = first; bob < end; bob++)
            curve_add_expressions(panel_add_truth(panel), &motion.truth, bob->x, bob->y);
        for (const Bob *bob = first; bob < end; bob++)
            curve_add_expressions(add_run(panel, &motion, i), &motion.runs[i], bob->x, bob->y);
    }
    shown_motion_finish(gallery, &figure, &motion);
}

void draw_energy_exchange(Gallery *gallery, Runs runs)
{
    const System *system = gallery->system;
    if (!system->energy_is_sum)
        return;
    const Record *best = most_accurate(runs);
    ShownMotion motion = shown_motion_of(gallery, (Runs){runs.results, &best, 1},
                                         runs_differences(runs), FEW_SWINGS, NULL);
    Figure figure = {.name = string_copy("kinetic-and-potential"),
                     .title = string_copy("kinetic and potential energy")};
    if (motion.count) {
        bool truth = motion.truth.table.rows > 0;
        const Trace *trace = truth ? &motion.truth : &motion.runs[0];
        text_printf(&figure.caption, "How the energy changes form, by %s.",
                    truth ? "the reference" : motion.labels[0]);
        Panel *panel = figure_add_panel(
            &figure, NULL, time_scale(gallery, best),
            linear_scale("energy", runs.results->manifest.quantities[ENERGY].unit));
        curve_add_result(panel_add_curve(panel, "total", pen_truth, MARK_LINE), trace, "energy",
                         "");
        Pen pen = {.colour = 0x000000, .width = 1.3};
        curve_add_expressions(panel_add_curve(panel, "kinetic", pen, MARK_LINE), trace, EXPR_NONE,
                              system->kinetic);
        curve_add_expressions(panel_add_curve(panel, "potential", pen, MARK_LINE), trace, EXPR_NONE,
                              system->potential);
    }
    shown_motion_finish(gallery, &figure, &motion);
}

/* The last step is cut short to land on the duration. */
static void add_steps(Panel *panel, Gallery *gallery, const Record *run, const char *label, Pen pen,
                      Stretch stretch)
{
    Trace trace = trace_of_run(gallery, run, stretch);
    Curve *curve = panel_add_curve(panel, label, pen, MARK_LINE);
    curve_add_result(name_by_run(curve, gallery->results, run, 0), &trace, "step", "");
    if (curve->count > 2 && stretch == WHOLE_RUN && run_is_ok(run))
        curve->count--;
    trace_free(&trace);
}

void draw_step_sizes(Gallery *gallery, Runs runs)
{
    Runs adaptive = runs_where(runs, run_is_adaptive);
    if (!adaptive.count)
        return;
    ShownMotion motion = featured_motion(gallery, runs, FEW_SWINGS);
    if (!motion.count)
        motion = (ShownMotion){.stretch = OPENING,
                               .end = opening_end(gallery, adaptive.items[0]),
                               .like = adaptive.items[0]};
    Figure figure = {.name = string_copy("step-size"),
                     .title = string_copy("the steps that adaptive methods chose"),
                     .same_x = true,
                     .key_by_panel = true};
    text_add(&figure.caption, "The length of each accepted step.");
    Groups by_method = runs_group(adaptive, BY_METHOD);
    size_t count = by_method.count;
    groups_spread(&by_method, MOST_ADAPTIVE);
    note_selection(&figure, by_method.count, count, "adaptive methods");
    for (Runs *method = by_method.items; method < by_method.items + by_method.count; method++) {
        Runs shown = runs_like(*method, method->items[0], BY_SCHEME);
        runs_sort_by_setting(shown);
        runs_spread(&shown, MOST_ADAPTIVE);
        Scale steps = log_scale("step", gallery->system->time_unit);
        char *title = run_naming(runs.results, method->items[0],
                                 BY_METHOD | (runs_differences(adaptive) & BY_OPTIONS));
        Panel *panel = figure_add_panel(&figure, title, time_scale(gallery, motion.like), steps);
        panel->x.ceiling = motion.end;
        for (size_t i = 0; i < shown.count; i++) {
            char *label = run_naming(runs.results, shown.items[i], BY_SETTING);
            add_steps(panel, gallery, shown.items[i], label,
                      pen_shaded(run_pen(runs.results, shown.items[i]), i, shown.count),
                      motion.stretch);
            free(label);
        }
        runs_free(&shown);
    }
    shown_motion_finish(gallery, &figure, &motion);
    groups_free(&by_method);
    runs_free(&adaptive);
}
