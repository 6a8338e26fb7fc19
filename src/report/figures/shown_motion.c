#include "report/figures/shown_motion.h"

#include <math.h>
#include <stdlib.h>

#include "report/figures/quantity.h"

enum { USUALLY_FEATURED = 2 };

static bool follows_the_motion(const Record *run)
{
    const QuantityRecord *energy = &run->quantities[ENERGY];
    return run_is_ok(run) && !(energy->error > 0.1 * fmax(energy->scale, energy->true_change)) &&
           !(run->error > 3 * run->state_range);
}

static bool is_asked_for(Runs runs)
{
    bool asked = runs.count <= MOST_FEATURED;
    for (size_t i = 0; i < runs.count; i++)
        asked = asked && run_is_ok(runs.items[i]) && wants_own_figure(runs.results, runs.items[i]);
    return asked;
}

/* A few runs that the user wants to see, however wrong they are. Otherwise the first methods, each
 * at its coarsest setting that still resembles the motion. */
static Runs featured_runs(Runs runs)
{
    if (is_asked_for(runs))
        return runs_like(runs, runs.items[0], 0);
    Runs sound = runs_where(runs, follows_the_motion), featured = {.results = runs.results};
    Groups by_method = runs_group(sound.count ? sound : runs, BY_METHOD);
    for (size_t i = 0; i < by_method.count && i < USUALLY_FEATURED; i++) {
        runs_sort_by_setting(by_method.items[i]);
        runs_add(&featured, by_method.items[i].items[0]);
    }
    groups_free(&by_method);
    runs_free(&sound);
    return featured;
}

const Record *most_accurate(Runs runs)
{
    const Record *best = runs.items[0];
    for (size_t i = 1; i < runs.count; i++) {
        const Record *run = runs.items[i];
        bool better = !isnan(run->error) ? run->error < best->error
                      : !isnan(run->path_error)
                          ? run->path_error < best->path_error
                          : run->counts.evaluations > best->counts.evaluations;
        if (run_is_ok(run) && (better || !run_is_ok(best)))
            best = run;
    }
    return best;
}

void shown_motion_free(ShownMotion *motion)
{
    for (size_t i = 0; i < motion->count; i++) {
        trace_free(&motion->runs[i]);
        free(motion->labels[i]);
    }
    trace_free(&motion->truth);
    *motion = (ShownMotion){0};
}

/* Whether the lines would be too many to tell apart, or would join rows that are far apart. */
static bool is_tangled(const Trace *trace, double most_swings, const char *slow)
{
    if (slow)
        return !trace_resolves(trace, slow);
    Curve first = {0};
    curve_add_columns(&first, trace, "t", state_column(trace->gallery, 0));
    double turns = 0;
    for (size_t i = 2; i < first.count; i++)
        turns += (first.points[i].y > first.points[i - 1].y) !=
                 (first.points[i - 1].y > first.points[i - 2].y);
    free(first.points);
    return turns > 2 * most_swings || !trace_is_resolved(trace);
}

ShownMotion shown_motion_of(Gallery *gallery, Runs shown, unsigned varied, double swings,
                            const char *slow)
{
    const double most_swings[] = {[WHOLE_RUN] = swings, [OPENING] = MOST_SWINGS};
    ShownMotion motion = {0};
    for (Stretch stretch = WHOLE_RUN; stretch <= OPENING && shown.count; stretch++) {
        motion = (ShownMotion){.count = shown.count, .stretch = stretch, .like = shown.items[0]};
        motion.end = stretch == OPENING ? opening_end(gallery, shown.items[0])
                                        : fabs(shown.items[0]->duration);
        motion.truth = trace_of_truth(gallery, shown.items[0], stretch);
        for (size_t i = 0; i < shown.count; i++) {
            motion.runs[i] = trace_of_run(gallery, shown.items[i], stretch);
            motion.labels[i] = run_naming(shown.results, shown.items[i],
                                          BY_METHOD | BY_SETTING | (varied & BY_OPTIONS));
        }
        bool covered = motion.truth.table.rows &&
                       (stretch == OPENING || !run_outlasts_reference(shown.items[0]));
        if (!is_tangled(covered ? &motion.truth : &motion.runs[0], most_swings[stretch], slow))
            break;
        shown_motion_free(&motion);
    }
    return motion;
}

ShownMotion featured_motion(Gallery *gallery, Runs runs, double swings)
{
    Runs featured = featured_runs(runs);
    ShownMotion motion = shown_motion_of(gallery, featured, runs_differences(runs), swings, NULL);
    runs_free(&featured);
    return motion;
}

void shown_motion_finish(Gallery *gallery, Figure *figure, ShownMotion *motion)
{
    if (motion->stretch == OPENING)
        text_printf(&figure->caption, " Only the start of the run is shown, to t = %s.",
                    record_time(motion->like, motion->end, 3).text);
    if (motion->count && motion->runs[0].run->reference_reach < motion->end)
        note_reference_end(figure, motion->runs[0].run);
    gallery_add(gallery, figure);
    shown_motion_free(motion);
}
