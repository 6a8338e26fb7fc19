/* The motion itself: states, phase portraits, paths, and what the energy and the step do in it. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "report/kinds.h"
#include "report/trace.h"

enum { MOST_FEATURED = 2, MOST_STATES = 8, MOST_PAIRS = 2, MOST_CASES = 4, MOST_ADAPTIVE = 3 };

/* A line that only goes rightwards can show more swings than one that crosses itself or others. */
enum { MOST_SWINGS = 60, FEW_SWINGS = 16 };

static bool follows_the_motion(const Record *run)
{
    return run_is_ok(run) && !(run->energy_error > 0.1 * run->energy_scale) &&
           !(run->error > 3 * run->state_range);
}

/* The first methods, each at its coarsest setting that still resembles the motion. */
static Runs featured_runs(Runs runs)
{
    Runs sound = runs_where(runs, follows_the_motion), featured = {.results = runs.results};
    Groups by_method = runs_group(sound.count ? sound : runs, BY_METHOD);
    for (size_t i = 0; i < by_method.count && i < MOST_FEATURED; i++) {
        runs_sort_by_setting(by_method.items[i]);
        runs_add(&featured, by_method.items[i].items[0]);
    }
    groups_free(&by_method);
    runs_free(&sound);
    return featured;
}

static const Record *most_accurate(Runs runs)
{
    const Record *best = runs.items[0];
    for (size_t i = 1; i < runs.count; i++) {
        const Record *run = runs.items[i];
        bool better =
            isnan(run->error) ? run->evaluations > best->evaluations : run->error < best->error;
        if (run_is_ok(run) && (better || !run_is_ok(best)))
            best = run;
    }
    return best;
}

/* Some runs and their reference, over one stretch of time. */
typedef struct {
    Trace truth, runs[MOST_FEATURED];
    char *labels[MOST_FEATURED];
    size_t count;
    Stretch stretch;
    double end;
} Motion;

static void motion_free(Motion *motion)
{
    for (size_t i = 0; i < motion->count; i++) {
        trace_free(&motion->runs[i]);
        free(motion->labels[i]);
    }
    trace_free(&motion->truth);
    *motion = (Motion){0};
}

/* Whether the lines would be too many to tell apart, or would join rows that are far apart. */
static bool is_tangled(const Trace *trace, double most_swings)
{
    Curve first = {0};
    curve_add_columns(&first, trace, "t", state_column(trace->gallery, 0));
    double turns = 0;
    for (size_t i = 2; i < first.count; i++)
        turns += (first.points[i].y > first.points[i - 1].y) !=
                 (first.points[i - 1].y > first.points[i - 2].y);
    free(first.points);
    return turns > 2 * most_swings || !trace_is_resolved(trace);
}

/* The whole run if it has at most `swings`, else its opening; nothing if even that is a blur. */
static Motion motion_of(Gallery *gallery, Runs shown, unsigned varied, double swings)
{
    const double most_swings[] = {[WHOLE_RUN] = swings, [OPENING] = MOST_SWINGS};
    Motion motion = {0};
    for (Stretch stretch = WHOLE_RUN; stretch <= OPENING && shown.count; stretch++) {
        motion = (Motion){.count = shown.count, .stretch = stretch};
        motion.end = stretch == OPENING ? opening_end(gallery, shown.items[0])
                                        : shown.results->manifest.duration;
        motion.truth = trace_of_truth(gallery, shown.items[0], stretch);
        for (size_t i = 0; i < shown.count; i++) {
            motion.runs[i] = trace_of_run(gallery, shown.items[i], stretch);
            motion.labels[i] = run_naming(shown.results, shown.items[i],
                                          BY_METHOD | BY_SETTING | (varied & BY_OPTIONS));
        }
        if (!is_tangled(motion.truth.table.rows ? &motion.truth : &motion.runs[0],
                        most_swings[stretch]))
            break;
        motion_free(&motion);
    }
    return motion;
}

static Motion featured_motion(Gallery *gallery, Runs runs, double swings)
{
    Runs featured = featured_runs(runs);
    Motion motion = motion_of(gallery, featured, runs_differences(runs), swings);
    runs_free(&featured);
    return motion;
}

/* An adaptive run's long steps are shown as they are, not joined by chords. */
static Curve *add_run(Panel *panel, const Motion *motion, size_t index, const char *label)
{
    const Trace *trace = &motion->runs[index];
    return panel_add_curve(panel, label, run_pen(trace->gallery->results, trace->run),
                           trace->table.rows < 200 && !trace_is_resolved(trace) ? MARK_POINTS
                                                                                : MARK_LINE);
}

static void finish(Gallery *gallery, Figure *figure, Motion *motion)
{
    if (motion->stretch == OPENING)
        text_printf(&figure->caption, " Only the start of the run is shown, to t = %.3g.",
                    motion->end);
    gallery_add(gallery, figure);
    motion_free(motion);
}

static Scale state_scale(const Gallery *gallery, size_t state)
{
    return symbol_scale(gallery, gallery->system->parameter_count + state);
}

static Panel *add_state_panel(Figure *figure, const Gallery *gallery, char *title,
                              const Motion *motion, size_t state)
{
    const char *column = state_column(gallery, state);
    Panel *panel =
        figure_add_panel(figure, title, time_scale(gallery), state_scale(gallery, state));
    curve_add_columns(panel_add_truth(panel), &motion->truth, "t", column);
    for (size_t i = 0; i < motion->count; i++) {
        Curve *curve = add_run(panel, motion, i, motion->labels[i]);
        curve->pen.dash = i ? DASH_DASHED : DASH_SOLID; /* so that the one beneath shows through */
        curve_add_columns(curve, &motion->runs[i], "t", column);
    }
    panel->x.ceiling = motion->end;
    return panel;
}

void draw_states(Gallery *gallery, Runs runs)
{
    size_t dim = gallery->system->dim;
    Motion motion = featured_motion(gallery, runs, dim > 4 ? FEW_SWINGS : MOST_SWINGS);
    Figure figure = {.name = string_copy("states"),
                     .title = string_copy("the states"),
                     .columns = dim > 4 ? 2 : 1,
                     .same_x = true};
    text_add(&figure.caption, "Each state against time. Angles are not wrapped.");
    for (size_t i = 0; motion.count && i < dim && i < MOST_STATES; i++)
        add_state_panel(&figure, gallery, NULL, &motion, i);
    note_selection(&figure, figure.panel_count, dim, "states");
    finish(gallery, &figure, &motion);
}

static void draw_comparison(Gallery *gallery, Groups cases, size_t case_count, int state)
{
    const char *name = gallery->system->states[state].name;
    Figure figure = {.name = string_printf("compare-%s", state_column(gallery, (size_t)state)),
                     .title = string_printf("%s and its comparison curves", name)};
    text_add(&figure.caption, "The most accurate run, with the system's [compare] curves. Where "
                              "they part, the formula has stopped holding.");
    note_selection(&figure, cases.count, case_count, "cases");
    for (Runs *runs = cases.items; runs < cases.items + cases.count; runs++) {
        const Record *best = most_accurate(*runs);
        Motion motion = motion_of(gallery, (Runs){runs->results, &best, 1}, 0, MOST_SWINGS);
        if (motion.count) {
            char *title = case_count > 1 ? run_naming(runs->results, best, BY_CASE) : NULL;
            Panel *panel = add_state_panel(&figure, gallery, title, &motion, (size_t)state);
            panel_add_comparisons(panel, gallery, best, state, motion.end);
        }
        motion_free(&motion);
    }
    gallery_add(gallery, &figure);
}

void draw_comparisons(Gallery *gallery, Runs runs)
{
    const System *system = gallery->system;
    Groups cases = runs_group(runs, BY_CASE);
    size_t case_count = cases.count;
    groups_spread(&cases, MOST_CASES);
    for (int state = 0; state < (int)system->dim; state++) {
        bool compared = false;
        for (size_t i = 0; i < system->comparison_count; i++)
            compared = compared || system->comparisons[i].state == state;
        if (compared)
            draw_comparison(gallery, cases, case_count, state);
    }
    groups_free(&cases);
}

static void add_portraits(Figure *figure, const Gallery *gallery, const Motion *motion, size_t x,
                          size_t y)
{
    const char *x_column = state_column(gallery, x), *y_column = state_column(gallery, y);
    for (size_t i = 0; i < motion->count; i++) {
        Panel *panel =
            figure_add_panel(figure, NULL, state_scale(gallery, x), state_scale(gallery, y));
        curve_add_columns(panel_add_truth(panel), &motion->truth, x_column, y_column);
        curve_add_columns(add_run(panel, motion, i, motion->labels[i]), &motion->runs[i], x_column,
                          y_column);
    }
}

void draw_phase_portraits(Gallery *gallery, Runs runs)
{
    const System *system = gallery->system;
    if (system->dim < 2)
        return;
    Motion motion = featured_motion(gallery, runs, FEW_SWINGS);
    Figure figure = {.name = string_copy("phase-portrait"),
                     .title = string_copy("phase portrait"),
                     .columns = motion.count,
                     .same_x = system->dof < 2,
                     .same_y = system->dof < 2};
    text_add(&figure.caption,
             system->dof ? "Velocity against position." : "The second state against the first.");
    for (size_t i = 0; i < system->dof && i < MOST_PAIRS; i++)
        add_portraits(&figure, gallery, &motion, system->position[i], system->velocity[i]);
    if (!system->dof)
        add_portraits(&figure, gallery, &motion, 0, 1);
    note_selection(&figure, MOST_PAIRS, system->dof, "coordinates");
    finish(gallery, &figure, &motion);
}

/* A drawing has no [units] entry, but joules imply metres. */
static const char *length_unit(const System *system, Expr position)
{
    const ExprNode *node = graph_node(system->graph, position);
    if (node->op == OP_STATE)
        return system->states[node->index].unit;
    return strcmp(system->energy_unit, "J") == 0 ? "m" : "";
}

void draw_paths(Gallery *gallery, Runs runs)
{
    const System *system = gallery->system;
    if (!system->bob_count)
        return;
    const Bob *bob = &system->bobs[system->bob_count - 1];
    Motion motion = featured_motion(gallery, runs, FEW_SWINGS);
    Figure figure = {
        .name = string_copy("path"),
        .title = string_copy(system->bob_count > 1 ? "the last bob's path" : "the bob's path"),
        .columns = motion.count,
        .same_x = true,
        .same_y = true};
    text_add(&figure.caption, "The path in the plane, to scale.");
    const char *unit = length_unit(system, bob->x);
    for (size_t i = 0; i < motion.count; i++) {
        Panel *panel = figure_add_panel(&figure, NULL, linear_scale("horizontal position", unit),
                                        linear_scale("vertical position", unit));
        panel->true_shape = true;
        curve_add_expressions(panel_add_truth(panel), &motion.truth, bob->x, bob->y);
        curve_add_expressions(add_run(panel, &motion, i, motion.labels[i]), &motion.runs[i], bob->x,
                              bob->y);
    }
    finish(gallery, &figure, &motion);
}

void draw_energy_exchange(Gallery *gallery, Runs runs)
{
    const System *system = gallery->system;
    if (system->kinetic == EXPR_NONE || system->potential == EXPR_NONE)
        return;
    const Record *best = most_accurate(runs);
    Motion motion =
        motion_of(gallery, (Runs){runs.results, &best, 1}, runs_differences(runs), FEW_SWINGS);
    Figure figure = {.name = string_copy("kinetic-and-potential"),
                     .title = string_copy("kinetic and potential energy")};
    if (motion.count) {
        bool truth = motion.truth.table.rows > 0;
        const Trace *trace = truth ? &motion.truth : &motion.runs[0];
        text_printf(&figure.caption, "How the energy changes form, by %s.",
                    truth ? "the reference" : motion.labels[0]);
        Panel *panel = figure_add_panel(&figure, NULL, time_scale(gallery),
                                        linear_scale("energy", runs.results->manifest.energy_unit));
        curve_add_columns(panel_add_curve(panel, "total", pen_truth, MARK_LINE), trace, "t",
                          "energy");
        Pen pen = {.colour = 0x000000, .width = 1.3};
        curve_add_expressions(panel_add_curve(panel, "kinetic", pen, MARK_LINE), trace, EXPR_NONE,
                              system->kinetic);
        curve_add_expressions(panel_add_curve(panel, "potential", pen, MARK_LINE), trace, EXPR_NONE,
                              system->potential);
    }
    finish(gallery, &figure, &motion);
}

/* The last step is cut short to land on the duration. */
static void add_steps(Panel *panel, Gallery *gallery, const Record *run, const char *label, Pen pen,
                      Stretch stretch)
{
    Trace trace = trace_of_run(gallery, run, stretch);
    Curve *curve = panel_add_curve(panel, label, pen, MARK_LINE);
    curve_add_columns(curve, &trace, "t", "step");
    if (curve->count > 2 && stretch == WHOLE_RUN && run_is_ok(run))
        curve->count--;
    trace_free(&trace);
}

void draw_step_sizes(Gallery *gallery, Runs runs)
{
    Runs adaptive = runs_where(runs, run_is_adaptive);
    if (!adaptive.count)
        return;
    Motion motion = featured_motion(gallery, runs, FEW_SWINGS);
    if (!motion.count)
        motion = (Motion){.stretch = OPENING, .end = opening_end(gallery, adaptive.items[0])};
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
        Panel *panel = figure_add_panel(&figure, title, time_scale(gallery), steps);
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
    finish(gallery, &figure, &motion);
    groups_free(&by_method);
    runs_free(&adaptive);
}
