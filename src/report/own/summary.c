/* The user's figures with a point for each run, or for each member of an ensemble. */
#include <math.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "report/own/kinds.h"
#include "results/columns.h"

enum { MOST_NAMED_POINTS = 500 };

static bool uses_symbol(const PointSource *source, size_t pair, size_t symbol)
{
    const FigureRequest *request = source->request;
    return figure_uses_symbol(request->names, figure_coordinate(request, AXIS_X, pair)->expr,
                              symbol) ||
           figure_uses_symbol(request->names, figure_coordinate(request, AXIS_Y, pair)->expr,
                              symbol);
}

/* Whether the run is an ensemble, and the pair uses what only its members have. */
static bool needs_members(const PointSource *source, size_t pair)
{
    const FigureNames *names = source->request->names;
    const ManifestSweep *grid = manifest_ensemble(names->manifest, source->run);
    bool needs = source->follows_axes;
    for (size_t i = 0; grid && i < grid->axis_count; i++)
        needs = needs || uses_symbol(source, pair, grid->axes[i].symbol);
    for (size_t i = 0; grid && i < source->used_count; i++) {
        const NumericColumn *column = names->inputs[source->used[i]].column;
        needs = needs || (column && column->owner == OF_FINAL_STATE);
    }
    return needs;
}

/* What the summary says of all the members together is not known of one. */
static void take_member(PointSource *source, const CsvReader *reader)
{
    const FigureNames *names = source->request->names;
    point_source_take_member(source, manifest_ensemble(names->manifest, source->run), reader);
    for (size_t i = 0; i < source->used_count; i++) {
        const NumericColumn *column = names->inputs[source->used[i]].column;
        if (!column || column_is_setting(column))
            continue;
        int place = csv_column(reader, column->name);
        if (place < 0 && starts_with(column->name, RESULT_PREFIX))
            place = csv_column(reader, column->name + strlen(RESULT_PREFIX));
        source->inputs[source->used[i]] = place < 0 ? NAN : field_number(reader, (size_t)place);
    }
}

static void add_members(OwnFigure *own, Curve *cloud, PointSource *source, size_t pair)
{
    const Results *results = own->runs.results;
    size_t keys = manifest_ensemble(&results->manifest, source->run)->axis_count;
    char *path = string_printf("%s/ensembles/%s.csv", results->folder, source->run->run);
    CsvReader *reader = NULL;
    Error err = {0};
    Status status =
        run_is_ok(source->run) || path_exists(path) ? csv_reader_open(&reader, path, &err) : OK;
    if (reader && csv_column_count(reader) <= keys)
        status = fail_at(&err, ((Place){path, 1}), "it lacks the column status");
    for (bool more = reader; status == OK && more && !interrupted();) {
        status = csv_next_row(reader, &more, &err);
        if (!more || strcmp(csv_field(reader, keys), run_status_name(RUN_OK)) != 0)
            continue;
        take_member(source, reader);
        own_add_dot(own, cloud, own_place(own, pair, point_source_at(source, NAN)));
    }
    if (status != OK)
        gallery_spoil(own->gallery, err.message);
    csv_reader_close(reader);
    free(path);
}

typedef struct {
    Point point;
    const Record *run;
} PlacedRun;

static int by_place_on_x(const void *left, const void *right)
{
    const PlacedRun *a = left, *b = right;
    return (a->point.x > b->point.x) - (a->point.x < b->point.x);
}

static void add_layer(OwnFigure *own, size_t layer, size_t pair, bool by_symbol, bool joined)
{
    Runs runs = own->layers.items[layer];
    Curve *cloud = own_add_curve(own, layer, pair, MARK_DOTS);
    PlacedRun *singles = allocate(runs.count, sizeof *singles);
    size_t count = 0;
    runs_sort_by_setting(runs);
    for (size_t i = 0; i < runs.count; i++) {
        PointSource source = own_source(own, pair, runs.items[i]);
        if (needs_members(&source, pair)) {
            add_members(own, cloud, &source, pair);
        } else {
            Point point = own_place(own, pair, point_source_at(&source, NAN));
            if (!by_symbol || !isnan(point.x))
                singles[count++] = (PlacedRun){point, runs.items[i]};
        }
        point_source_free(&source);
    }
    own_finish_cloud(own, cloud);
    if (by_symbol)
        qsort(singles, count, sizeof *singles, by_place_on_x);
    Curve *curve = own_add_curve(own, layer, pair, joined ? MARK_JOINED_POINTS : MARK_POINTS);
    for (const PlacedRun *single = singles; single < singles + count; single++)
        curve_add_run(curve, single->point.x, single->point.y,
                      count > MOST_NAMED_POINTS
                          ? NULL
                          : run_naming(runs.results, single->run, BY_SETTING | BY_CASE));
    free(singles);
}

static bool x_uses_swept_symbol(const OwnFigure *own)
{
    const Manifest *manifest = &own->runs.results->manifest;
    const FigureAxis *x = &own->request->axes[AXIS_X];
    if (x->inputs & (INPUT_SUMMARY | INPUT_ERROR))
        return false;
    for (size_t symbol = 0; symbol < manifest->parameter_count + manifest->dim; symbol++) {
        bool varies = false;
        for (size_t i = 0; i < own->runs.count; i++)
            varies |= own->runs.items[i]->values[symbol] != own->runs.items[0]->values[symbol];
        if (varies && own_x_uses(own, symbol))
            return true;
    }
    return false;
}

static bool some_pair_needs_members(const OwnFigure *own)
{
    bool needs = false;
    for (size_t i = 0; i < own->runs.count && !needs; i++)
        for (size_t pair = 0; pair < own->request->pair_count; pair++) {
            PointSource source = own_source(own, pair, own->runs.items[i]);
            needs = needs || needs_members(&source, pair);
            point_source_free(&source);
        }
    return needs;
}

/* An ensemble's counts and times are for all its members, so they cannot stand beside a run's. */
static void leave_out_ensembles(OwnFigure *own)
{
    Runs singles = {.results = own->runs.results};
    for (size_t i = 0; i < own->runs.count; i++)
        if (!manifest_ensemble(&singles.results->manifest, own->runs.items[i]))
            runs_add(&singles, own->runs.items[i]);
    if (singles.count == 0)
        return;
    if (singles.count < own->runs.count)
        text_add(&own->figure.caption,
                 " Ensembles are left out, since their numbers are for all members together.");
    runs_free(&own->runs);
    own->runs = singles;
}

/* A curve follows a swept symbol if x does, and otherwise the step or tolerance. */
void draw_own_summary(OwnFigure *own)
{
    Text *caption = &own->figure.caption;
    bool members = some_pair_needs_members(own);
    text_add(caption, members ? "A point for each run, or for each member of an ensemble."
                              : "A point for each run.");
    if (!members)
        leave_out_ensembles(own);
    bool by_symbol = x_uses_swept_symbol(own);
    own_choose_layers(own, BY_SCHEME | (by_symbol ? BY_TYPED_SETTING
                                        : members ? BY_SETTING | BY_CASE
                                                  : BY_CASE));
    if (by_symbol)
        own_part_by_other_values(own);
    bool wraps = false;
    for (size_t pair = 0; pair < own->request->pair_count; pair++)
        wraps |= figure_coordinate(own->request, AXIS_X, pair)->wrapped ||
                 figure_coordinate(own->request, AXIS_Y, pair)->wrapped;
    bool mixed = (by_symbol || !members) && own_note_other_values(own);
    for (size_t layer = 0; layer < own->layers.count; layer++)
        for (size_t pair = 0; pair < own->request->pair_count; pair++)
            add_layer(own, layer, pair, by_symbol, !mixed && !wraps);
    if (figure_request_inputs(own->request) & INPUT_ERROR)
        text_add(caption, " A quantity's error is its largest size over the run.");
    if (results_mix_cpus(own->runs.results))
        text_add(caption,
                 " The runs were timed on different CPUs, so times may not be comparable.");
    own_note_early_ends(own);
}
