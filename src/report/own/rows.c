/* The user's figures that follow runs along their series. */
#include <math.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "report/own/kinds.h"
#include "report/own/samples.h"

enum { MOST_LINES = 48 /* in all, where cases share a colour */ };

typedef struct {
    OwnFigure *own;
    bool has_link[LINK_COUNT];
    bool cuts_lost_runs, cut;
    bool reference_too_sparse;
} RowDrawing;

static bool crosses_wrap(const FigureRequest *request, size_t pair, Point from, Point to)
{
    return (figure_coordinate(request, AXIS_X, pair)->wrapped && fabs(to.x - from.x) > M_PI) ||
           (figure_coordinate(request, AXIS_Y, pair)->wrapped && fabs(to.y - from.y) > M_PI);
}

/* Joins what may be joined. A point that no line reaches goes to `dots`, unless that is NULL. */
static void add_samples(OwnFigure *own, size_t pair, CurveSamples samples, Curve *line, Curve *dots)
{
    size_t joined = 0; /* points in the line's last piece */
    Point last = {NAN, NAN};
    for (size_t i = 0; i <= samples.count; i++) {
        Point point =
            i < samples.count ? own_place(own, pair, samples.items[i].point) : (Point){NAN, NAN};
        if (joined && (isnan(point.x) || samples.items[i].link == LINK_UNKNOWN ||
                       crosses_wrap(own->request, pair, last, point))) {
            if (joined > 1)
                curve_add_point(line, NAN, NAN);
            else if (dots)
                own_add_dot(own, dots, last);
            joined = 0;
        }
        if (joined == 1)
            curve_add_point(line, last.x, last.y);
        if (joined)
            curve_add_point(line, point.x, point.y);
        joined += !isnan(point.x);
        last = point;
    }
}

static bool blows_up(const Record *run)
{
    return run->status == RUN_DIVERGED || run->path_error > 1e3;
}

/* The last steps of such a run would flatten every other curve. */
static size_t rows_in_sight(RowDrawing *drawing, const Record *run, CurveSamples samples)
{
    const double far = drawing->own->panel->y.log ? 1e3 : 3; /* ranges of the true motion */
    size_t count = 0;
    if (!drawing->cuts_lost_runs || !blows_up(run))
        return samples.count;
    while (count < samples.count && !(samples.items[count].away > far))
        count++;
    drawing->cut |= count < samples.count;
    return count;
}

static void add_layer(RowDrawing *drawing, size_t layer, size_t pair)
{
    OwnFigure *own = drawing->own;
    Runs runs = own->layers.items[layer];
    own_add_curve(own, layer, pair, MARK_LINE);
    Curve *dots = own_add_curve(own, layer, pair, MARK_DOTS), *line = dots - 1;
    for (size_t i = 0; i < runs.count && !interrupted(); i++) {
        PointSource source = own_source(own, pair, runs.items[i]);
        CurveSamples samples = samples_along(own->gallery, &source, pair, false);
        samples.count = rows_in_sight(drawing, runs.items[i], samples);
        for (size_t k = 1; k < samples.count; k++)
            drawing->has_link[samples.items[k].link] |=
                isfinite(samples.items[k].point.x + samples.items[k].point.y);
        add_samples(own, pair, samples, line, dots);
        free(samples.items);
        point_source_free(&source);
    }
    own_finish_cloud(own, dots);
    if (line->count) { /* beside a line, they must not look like marks with a meaning */
        dots->mark = MARK_DOTS;
        dots->pen.width = 2.4;
    }
    if (runs.items[0]->duration < 0) /* lines that run rightwards are thinned to their envelope */
        curve_reverse(line);
}

/* Its rows are evenly spaced, and can alias: it is shown only until they first prove too sparse. */
static void add_reference(RowDrawing *drawing, const Record *run, size_t pair, Curve *line)
{
    OwnFigure *own = drawing->own;
    PointSource source = own_source(own, pair, run);
    CurveSamples samples = samples_along(own->gallery, &source, pair, true);
    for (size_t i = 1; i < samples.count; i++) {
        if (samples.items[i].link != LINK_UNKNOWN)
            continue;
        drawing->reference_too_sparse = true;
        samples.count = i;
    }
    OwnFigure uncounted = *own;
    add_samples(&uncounted, pair, samples, line, NULL);
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        own->negative[axis] = uncounted.negative[axis];
    free(samples.items);
    point_source_free(&source);
}

static Runs drawn_runs(const OwnFigure *own)
{
    Runs drawn = {.results = own->runs.results};
    for (size_t layer = 0; layer < own->layers.count; layer++)
        for (size_t i = 0; i < own->layers.items[layer].count; i++)
            runs_add(&drawn, own->layers.items[layer].items[i]);
    return drawn;
}

static void add_references(RowDrawing *drawing, Runs drawn)
{
    OwnFigure *own = drawing->own;
    Runs solved = runs_where(drawn, run_has_reference);
    Groups cases = runs_group(solved, BY_CASE);
    for (size_t pair = 0; pair < own->request->pair_count; pair++) {
        Curve *line = own_add_reference(own, pair);
        for (size_t i = 0; i < cases.count; i++)
            add_reference(drawing, cases.items[i].items[0], pair, line);
    }
    groups_free(&cases);
    runs_free(&solved);
}

static void limit_lines(OwnFigure *own)
{
    size_t most = MOST_LINES / own->layers.count / own->request->pair_count, fullest = 0;
    for (Runs *runs = own->layers.items; runs < own->layers.items + own->layers.count; runs++) {
        fullest = runs->count > fullest ? runs->count : fullest;
        runs_spread(runs, most);
    }
    if (fullest > most)
        text_printf(&own->omitted,
                    " It asks for up to %zu cases in one colour, so %zu are shown, spread evenly; "
                    "choose fewer with 'sweep'.",
                    fullest, most);
}

static void note_links(const RowDrawing *drawing)
{
    Text *caption = &drawing->own->figure.caption;
    if (drawing->has_link[LINK_LONG_STEP])
        text_add(caption, " Some steps are long beside the swings shown, so the straight lines "
                          "between them are not the motion.");
    if (drawing->has_link[LINK_ENVELOPE])
        text_add(
            caption,
            " The stored rows are thinned, and keep the extremes of each stretch: a band shows the "
            "largest swings, but not how fast they come, nor what lies between them.");
    if (drawing->has_link[LINK_UNKNOWN])
        text_add(caption,
                 " Where the stored rows are too sparse to follow the motion, they are dots and "
                 "are not joined. Thinning favours extremes, so patterns among the dots mean "
                 "nothing. For a line, run again with more 'samples' in [experiment].");
    if (drawing->reference_too_sparse)
        text_add(caption, " The reference is shown only while its rows follow the motion.");
    if (drawing->cut)
        text_add(caption,
                 " A run that blows up is shown only until it is far from the true motion.");
}

static bool has_noise_for_error(const FigureRequest *request, const Record *run)
{
    const FigureNames *names = request->names;
    bool noise = false;
    for (size_t pair = 0; pair < request->pair_count && run_is_ok(run); pair++) {
        PointSource source = point_source_new(request, pair, run, NULL);
        for (size_t i = 0; i < source.used_count; i++) {
            const FigureInput *input = &names->inputs[source.used[i]];
            noise |= input->kind == INPUT_ERROR && run->quantities[input->index].error > 0 &&
                     !record_quantity_error_known(run, input->index);
        }
        point_source_free(&source);
    }
    return noise;
}

static void note_truth(OwnFigure *own, Runs drawn)
{
    const FigureRequest *request = own->request;
    if (!request->reference &&
        !(figure_request_inputs(request) & (INPUT_ERROR | INPUT_STATE_ERROR)))
        return;
    const Record *shortest = NULL;
    size_t noisy = 0, unsolved = 0;
    for (size_t i = 0; i < drawn.count; i++) {
        const Record *run = drawn.items[i];
        if (run_outlasts_reference(run) &&
            (!shortest || run->reference_reach < shortest->reference_reach))
            shortest = run;
        noisy += has_noise_for_error(request, run);
        unsolved += !run_has_reference(run);
    }
    if (shortest && (request->reference || own->unknown))
        note_reference_end(&own->figure, shortest);
    if (unsolved && (request->reference || own->unknown))
        text_printf(&own->figure.caption, " %s no reference.",
                    unsolved == drawn.count ? "There is" : "Some of the runs have");
    if (noisy)
        text_printf(&own->figure.caption,
                    " In %zu of the runs the error is no more than the uncertainty of the true "
                    "value, so its curve shows only noise.",
                    noisy);
}

void draw_own_rows(OwnFigure *own)
{
    RowDrawing drawing = {own, .cuts_lost_runs = false};
    text_add(&own->figure.caption, "From the stored steps of each run.");
    if (own->runs.items[0]->duration < 0)
        text_add(&own->figure.caption, " The runs go backward in time.");
    own_choose_layers(own, BY_SCHEME | BY_SETTING | BY_CASE);
    limit_lines(own);
    Runs drawn = drawn_runs(own);
    for (size_t i = 0; i < drawn.count; i++)
        drawing.cuts_lost_runs |= !blows_up(drawn.items[i]);
    if (own->request->reference)
        add_references(&drawing, drawn);
    for (size_t layer = 0; layer < own->layers.count; layer++)
        for (size_t pair = 0; pair < own->request->pair_count; pair++)
            add_layer(&drawing, layer, pair);
    own_note_early_ends(own);
    note_links(&drawing);
    note_truth(own, drawn);
    if (own->shown + own->unknown + own->zeros == 0)
        text_add(&own->omitted, " None of its runs has a stored row at those times.");
    runs_free(&drawn);
}
