/* The user's figures with a dot for each firing of an event: sections and bifurcation diagrams. */
#include <math.h>
#include <string.h>

#include "base/interrupt.h"
#include "report/figures/firing_dots.h"
#include "report/own/kinds.h"

/* A row has an ensemble's axes, and then the event, t, the states and the quantities. */
static void take_firing(OwnFigure *own, Curve *cloud, PointSource *source, size_t pair,
                        const CsvReader *reader, size_t keys)
{
    const FigureNames *names = own->request->names;
    double t = field_number(reader, keys + 1);
    if (!span_holds(source->span, t))
        return;
    for (size_t i = 0; i < source->used_count; i++) {
        const FigureInput *input = &names->inputs[source->used[i]];
        size_t first = keys + 2 + (input->kind == INPUT_QUANTITY ? names->system->dim : 0);
        if (input->kind & (INPUT_STATE | INPUT_QUANTITY))
            source->inputs[source->used[i]] = field_number(reader, first + input->index);
    }
    own_add_dot(own, cloud, own_place(own, pair, point_source_at(source, t)));
}

static void add_firings(OwnFigure *own, Curve *cloud, size_t pair, const Record *run)
{
    const System *system = own->gallery->system;
    const ManifestSweep *grid = manifest_ensemble(&own->runs.results->manifest, run);
    size_t keys = grid ? grid->axis_count : 0;
    char *path = firings_path(own->gallery, run, false);
    PointSource source = own_source(own, pair, run);
    CsvReader *reader = NULL;
    Error err = {0};
    Status status = run_is_ok(run) || path_exists(path) ? csv_reader_open(&reader, path, &err) : OK;
    if (reader && csv_column_count(reader) < keys + 2 + system->dim + system->quantity_count)
        status = fail_at(&err, ((Place){path, 1}), "it lacks some of the states and quantities");
    for (bool more = reader; status == OK && more && !interrupted();) {
        status = csv_next_row(reader, &more, &err);
        if (!more || strcmp(csv_field(reader, keys), own->request->event) != 0)
            continue;
        if (grid)
            point_source_take_member(&source, grid, reader);
        take_firing(own, cloud, &source, pair, reader, keys);
    }
    if (status != OK)
        gallery_spoil(own->gallery, err.message);
    csv_reader_close(reader);
    point_source_free(&source);
    free(path);
}

void draw_own_firings(OwnFigure *own)
{
    const FigureRequest *request = own->request;
    text_printf(&own->figure.caption,
                "A dot for each firing of %s, at the values that the event found.", request->event);
    /* Where an axis tells the cases apart, colours need not. */
    bool by_axis = !(request->axes[AXIS_X].inputs & INPUTS_AT_A_TIME) &&
                   request->axes[AXIS_X].inputs & (INPUT_PARAMETER | INPUT_START);
    own_choose_layers(own, BY_SCHEME | (by_axis ? BY_TYPED_SETTING : BY_SETTING | BY_CASE));
    if (by_axis) {
        own_part_by_other_values(own);
        own_note_other_values(own);
    }
    for (size_t layer = 0; layer < own->layers.count; layer++)
        for (size_t pair = 0; pair < request->pair_count; pair++) {
            Curve *cloud = own_add_curve(own, layer, pair, MARK_DOTS);
            for (size_t i = 0; i < own->layers.items[layer].count; i++)
                add_firings(own, cloud, pair, own->layers.items[layer].items[i]);
            own_finish_cloud(own, cloud);
            /* Later dots are smaller, so that each layer shows where they coincide. */
            if (cloud->mark == MARK_DOTS && own->layers.count <= 3)
                cloud->pen.width *= 1 + 0.6 * (double)(own->layers.count - 1 - layer);
        }
    own_note_early_ends(own);
    if (own->shown + own->unknown + own->zeros == 0)
        text_printf(&own->omitted, " The event %s never fires in its runs%s.", request->event,
                    request->from != EXPR_NONE || request->to != EXPR_NONE
                        ? " between 'from' and 'to'"
                        : "");
}
