#include "report/own/layers.h"

#include <math.h>

#include "base/memory.h"

bool own_x_uses(const OwnFigure *own, size_t symbol)
{
    const FigureAxis *x = &own->request->axes[AXIS_X];
    for (size_t i = 0; i < x->count; i++)
        if (figure_uses_symbol(own->request->names, x->items[i].expr, symbol))
            return true;
    return false;
}

void own_choose_layers(OwnFigure *own, unsigned ways)
{
    size_t pairs = own->request->pair_count, most = MOST_OWN_CURVES / pairs;
    unsigned differences = runs_differences(own->runs);
    own->layers = runs_group(own->runs, ways);
    if (own->layers.count > most && ways & differences & BY_CASE) {
        groups_free(&own->layers);
        ways = (ways & ~(BY_CASE | BY_SETTING)) | (ways & BY_SETTING ? BY_TYPED_SETTING : 0);
        own->layers = runs_group(own->runs, ways);
        text_add(&own->figure.caption, " The cases are too many to name, so they share a colour.");
    }
    if (own->layers.count > most)
        text_printf(&own->omitted,
                    " It asks for %zu curves, and the limit is %d, so %zu are shown, spread evenly "
                    "over the runs; choose fewer with 'methods' or 'sweep'.",
                    own->layers.count * pairs, MOST_OWN_CURVES, most * pairs);
    groups_spread(&own->layers, most);
    unsigned always = BY_METHOD | BY_SETTING | BY_TYPED_SETTING;
    own->named = ways & (always | (differences & (BY_CONTROL | BY_OPTIONS | BY_CASE)));
}

/* The swept symbols that differ among the runs and are not on the x axis. The caller frees them. */
static size_t *other_symbols(const OwnFigure *own, size_t *count)
{
    const Manifest *manifest = &own->runs.results->manifest;
    size_t *symbols = NULL;
    *count = 0;
    for (size_t symbol = 0; symbol < manifest->parameter_count + manifest->dim; symbol++) {
        bool differs = false;
        for (size_t i = 1; manifest->symbols[symbol].swept && i < own->runs.count; i++)
            differs |= islessgreater(own->runs.items[i]->values[symbol],
                                     own->runs.items[0]->values[symbol]);
        if (differs && !own_x_uses(own, symbol))
            *APPEND(symbols, *count) = symbol;
    }
    return symbols;
}

static bool values_agree(const Record *a, const Record *b, const size_t *symbols, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a->values[symbols[i]] != b->values[symbols[i]])
            return false;
    return true;
}

void own_part_by_other_values(OwnFigure *own)
{
    size_t count, most = MOST_OWN_CURVES / own->request->pair_count;
    size_t *symbols = other_symbols(own, &count);
    Groups parts = {0};
    for (const Runs *runs = own->layers.items; runs < own->layers.items + own->layers.count; runs++)
        for (size_t i = 0, first = parts.count; i < runs->count && parts.count <= most; i++) {
            size_t k = first;
            while (k < parts.count &&
                   !values_agree(parts.items[k].items[0], runs->items[i], symbols, count))
                k++;
            if (k == parts.count)
                APPEND(parts.items, parts.count)->results = runs->results;
            runs_add(&parts.items[k], runs->items[i]);
        }
    own->by_values = parts.count <= most;
    groups_free(own->by_values ? &own->layers : &parts);
    own->layers = own->by_values ? parts : own->layers;
    free(symbols);
}

char *own_layer_name(const OwnFigure *own, size_t layer)
{
    const Results *results = own->runs.results;
    const Record *run = own->layers.items[layer].items[0];
    if (!own->by_values)
        return run_naming(results, run, own->named);
    /* A case is named by those of its swept values that are not NaN. */
    size_t count, *symbols = other_symbols(own, &count);
    size_t value_count = results->manifest.parameter_count + results->manifest.dim;
    Record shown = *run;
    shown.values = allocate(value_count, sizeof *shown.values);
    for (size_t i = 0; i < value_count; i++)
        shown.values[i] = NAN;
    for (size_t i = 0; i < count; i++)
        shown.values[symbols[i]] = run->values[symbols[i]];
    char *name = run_naming(results, &shown, own->named | BY_CASE);
    free(shown.values);
    free(symbols);
    return name;
}

static bool varies_within(const OwnFigure *own, Runs runs, size_t symbol)
{
    const Manifest *manifest = &own->runs.results->manifest;
    for (size_t i = 0; i < runs.count; i++) {
        const ManifestSweep *grid = manifest_ensemble(manifest, runs.items[i]);
        for (size_t k = 0; grid && k < grid->axis_count; k++)
            if (grid->axes[k].symbol == symbol && grid->axes[k].count > 1)
                return true;
        if (manifest->symbols[symbol].swept &&
            runs.items[i]->values[symbol] != runs.items[0]->values[symbol])
            return true;
    }
    return false;
}

bool own_note_other_values(OwnFigure *own)
{
    const Manifest *manifest = &own->runs.results->manifest;
    Text others = {0};
    for (size_t symbol = 0; symbol < manifest->parameter_count + manifest->dim; symbol++) {
        bool varies = false;
        for (size_t layer = 0; layer < own->layers.count; layer++)
            varies = varies || varies_within(own, own->layers.items[layer], symbol);
        if (varies && !own_x_uses(own, symbol)) {
            text_separate(&others, ", ");
            text_add(&others, manifest->symbols[symbol].name);
        }
    }
    bool any = others.length;
    if (any)
        text_printf(&own->figure.caption, " One colour holds several values of %s.", others.data);
    text_free(&others);
    return any;
}
