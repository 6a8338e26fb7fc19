#include "results/format.h"

#include <string.h>

#include "base/files.h"
#include "base/memory.h"

static const Field manifest_fields[] = {
    {MEMBER(Manifest, name), FIELD_TEXT, 0},
    {MEMBER(Manifest, title), FIELD_TEXT, 0},
    {MEMBER(Manifest, experiment), FIELD_TEXT, 0},
    {MEMBER(Manifest, fingerprint), FIELD_TEXT, 0},
    {MEMBER(Manifest, system_name), FIELD_TEXT, 0},
    {MEMBER(Manifest, system_text), FIELD_TEXT, 0},
    {MEMBER(Manifest, duration), FIELD_NUMBER, 0},
    {MEMBER(Manifest, run_count), FIELD_SIZE, FIELD_REQUIRED},
    {MEMBER(Manifest, shard), FIELD_INT, FIELD_REQUIRED},
    {MEMBER(Manifest, shard_count), FIELD_INT, FIELD_REQUIRED},
    {MEMBER(Manifest, version), FIELD_TEXT, 0},
    {MEMBER(Manifest, compiler), FIELD_TEXT, 0},
    {MEMBER(Manifest, flags), FIELD_TEXT, 0},
    {MEMBER(Manifest, math), FIELD_TEXT, 0},
    {MEMBER(Manifest, cpu), FIELD_TEXT, 0},
    {MEMBER(Manifest, fma), FIELD_FLAG, 0},
    {MEMBER(Manifest, gsl), FIELD_TEXT, 0},
    {MEMBER(Manifest, mpfr), FIELD_TEXT, 0},
    {MEMBER(Manifest, parameter_count), FIELD_SIZE, FIELD_REQUIRED},
    {MEMBER(Manifest, dim), FIELD_SIZE, FIELD_REQUIRED},
    {0},
};

static const Field symbol_fields[] = {
    {MEMBER(ManifestSymbol, name), FIELD_TEXT, FIELD_REQUIRED},
    {MEMBER(ManifestSymbol, column), FIELD_TEXT, 0},
    {MEMBER(ManifestSymbol, unit), FIELD_TEXT, 0},
    {MEMBER(ManifestSymbol, swept), FIELD_FLAG, 0},
    {0},
};

static const Field listed_quantity_fields[] = {
    {MEMBER(ManifestQuantity, name), FIELD_TEXT, FIELD_REQUIRED},
    {MEMBER(ManifestQuantity, unit), FIELD_TEXT, 0},
    {MEMBER(ManifestQuantity, invariant), FIELD_FLAG, 0},
    {MEMBER(ManifestQuantity, constraint), FIELD_FLAG, 0},
    {0},
};

/* The energy's keys stand among the manifest's own, and "quantities" lists the others. */
static const Field energy_fields[] = {
    {"has_energy", offsetof(ManifestQuantity, defined), FIELD_FLAG, 0},
    {"energy_unit", offsetof(ManifestQuantity, unit), FIELD_TEXT, 0},
    {"energy_invariant", offsetof(ManifestQuantity, invariant), FIELD_FLAG, 0},
    {0},
};

static const Field listed_event_fields[] = {
    {MEMBER(ManifestEvent, name), FIELD_TEXT, FIELD_REQUIRED},
    {0},
};

static const Field sweep_fields[] = {
    {MEMBER(ManifestSweep, name), FIELD_TEXT, 0},
    {MEMBER(ManifestSweep, ensemble), FIELD_FLAG, 0},
    {MEMBER(ManifestSweep, figure_each), FIELD_FLAG, 0},
    {MEMBER(ManifestSweep, grid_back), FIELD_SIZE, 0},
    {0},
};

static const Field axis_fields[] = {
    {MEMBER(ManifestAxis, symbol), FIELD_SIZE, FIELD_REQUIRED},
    {MEMBER(ManifestAxis, count), FIELD_SIZE, FIELD_REQUIRED},
    {0},
};

static const Field method_fields[] = {
    {MEMBER(ManifestMethod, name), FIELD_TEXT, FIELD_REQUIRED},
    {MEMBER(ManifestMethod, family), FIELD_TEXT, 0},
    {MEMBER(ManifestMethod, order), FIELD_INT, 0},
    {0},
};

void manifest_free(Manifest *manifest)
{
    fields_free(manifest_fields, manifest);
    size_t symbol_count = manifest->symbols ? manifest->parameter_count + manifest->dim : 0;
    items_free(symbol_fields, manifest->symbols, symbol_count, sizeof *manifest->symbols);
    items_free(listed_quantity_fields, manifest->quantities, manifest->quantity_count,
               sizeof *manifest->quantities);
    items_free(listed_event_fields, manifest->events, manifest->event_count,
               sizeof *manifest->events);
    for (size_t i = 0; i < manifest->sweep_count; i++)
        free(manifest->sweeps[i].axes);
    items_free(sweep_fields, manifest->sweeps, manifest->sweep_count, sizeof *manifest->sweeps);
    items_free(method_fields, manifest->methods, manifest->method_count, sizeof *manifest->methods);
    expectations_free(manifest->expectations, manifest->expectation_count);
    *manifest = (Manifest){0};
}

bool manifest_same_experiment(const Manifest *a, const Manifest *b)
{
    return strcmp(a->fingerprint, b->fingerprint) == 0 && a->run_count == b->run_count &&
           a->parameter_count == b->parameter_count && a->dim == b->dim &&
           a->quantity_count == b->quantity_count && a->event_count == b->event_count;
}

const ManifestSweep *manifest_sweep(const Manifest *manifest, const Record *run)
{
    for (size_t i = 0; i < manifest->sweep_count; i++)
        if (strcmp(manifest->sweeps[i].name, run->sweep) == 0)
            return &manifest->sweeps[i];
    return NULL;
}

const ManifestSweep *manifest_ensemble(const Manifest *manifest, const Record *run)
{
    const ManifestSweep *sweep = manifest_sweep(manifest, run);
    return sweep && sweep->ensemble ? sweep : NULL;
}

static json_t *sweeps_to_json(const ManifestSweep *sweeps, size_t count)
{
    json_t *array = items_to_json(sweep_fields, sweeps, count, sizeof *sweeps);
    for (size_t i = 0; i < count; i++)
        json_object_set_new(json_array_get(array, i), "axes",
                            items_to_json(axis_fields, sweeps[i].axes, sweeps[i].axis_count,
                                          sizeof *sweeps[i].axes));
    return array;
}

Status manifest_write(const Manifest *manifest, const char *folder, Error *err)
{
    json_t *json = json_pack("{s:i, s:s}", "format", RESULTS_FORMAT, "program", "pendulab");
    fields_to_json(manifest_fields, manifest, json);
    json_object_set_new(json, "symbols",
                        items_to_json(symbol_fields, manifest->symbols,
                                      manifest->parameter_count + manifest->dim,
                                      sizeof *manifest->symbols));
    fields_to_json(energy_fields, &manifest->quantities[ENERGY], json);
    json_object_set_new(json, "quantities",
                        items_to_json(listed_quantity_fields, manifest->quantities + 1,
                                      manifest->quantity_count - 1, sizeof *manifest->quantities));
    if (manifest->event_count)
        json_object_set_new(json, "events",
                            items_to_json(listed_event_fields, manifest->events,
                                          manifest->event_count, sizeof *manifest->events));
    json_object_set_new(json, "sweeps", sweeps_to_json(manifest->sweeps, manifest->sweep_count));
    json_object_set_new(json, "methods",
                        items_to_json(method_fields, manifest->methods, manifest->method_count,
                                      sizeof *manifest->methods));
    if (manifest->expectation_count > 0)
        json_object_set_new(json, "expectations",
                            items_to_json(expectation_fields, manifest->expectations,
                                          manifest->expectation_count, sizeof(Expectation)));
    char *path = path_join(folder, MANIFEST_FILE);
    Status status = json_write_file(path, json, err);
    free(path);
    return status;
}

static Status check_format(const json_t *json, Place place, Error *err)
{
    double format = json_number_value(json_object_get(json, "format"));
    if (format > RESULTS_FORMAT)
        return fail_at(err, place,
                       "the results have format %g, which is newer than the format %d that this "
                       "pendulab reads\n  Open them with a newer pendulab.",
                       format, RESULTS_FORMAT);
    if (format != RESULTS_FORMAT)
        return fail_at(err, place, "damaged, or not written by pendulab: no valid \"format\"");
    return OK;
}

static Status read_symbols(Manifest *manifest, const json_t *json, Place place, Error *err)
{
    void *symbols = NULL;
    size_t count = 0, size = sizeof *manifest->symbols;
    Status status =
        items_from_json(symbol_fields, &symbols, &count, size, json, "symbols", place, err);
    if (status == OK && (manifest->dim == 0 || count != manifest->parameter_count + manifest->dim))
        status = fail_at(err, place, "damaged: \"symbols\" does not match \"dim\"");
    if (status == OK)
        manifest->symbols = symbols;
    else
        items_free(symbol_fields, symbols, count, size);
    return status;
}

static Status read_quantities(Manifest *manifest, const json_t *json, Place place, Error *err)
{
    ManifestQuantity *energy = APPEND(manifest->quantities, manifest->quantity_count);
    *energy = (ManifestQuantity){.name = string_copy("energy"), .unit = string_copy("")};
    Status status = fields_from_json(energy_fields, energy, json, place, err);
    void *all = manifest->quantities;
    if (status == OK && json_object_get(json, "quantities"))
        status = items_from_json(listed_quantity_fields, &all, &manifest->quantity_count,
                                 sizeof *manifest->quantities, json, "quantities", place, err);
    manifest->quantities = all;
    for (size_t i = ENERGY + 1; i < manifest->quantity_count; i++)
        manifest->quantities[i].defined = true;
    if (status == OK && manifest->quantity_count > 1 + QUANTITY_LIMIT)
        return fail_at(err, place, "damaged: there are too many \"quantities\"");
    return status;
}

static Status read_event_names(Manifest *manifest, const json_t *json, Place place, Error *err)
{
    void *events = NULL;
    Status status = json_object_get(json, "events")
                        ? items_from_json(listed_event_fields, &events, &manifest->event_count,
                                          sizeof *manifest->events, json, "events", place, err)
                        : OK;
    manifest->events = events;
    return status;
}

static Status read_axes(ManifestSweep *sweep, size_t symbol_count, const json_t *json, Place place,
                        Error *err)
{
    void *axes = NULL;
    Status status = items_from_json(axis_fields, &axes, &sweep->axis_count, sizeof *sweep->axes,
                                    json, "axes", place, err);
    sweep->axes = axes;
    for (size_t i = 0; status == OK && i < sweep->axis_count; i++)
        if (sweep->axes[i].symbol >= symbol_count || sweep->axes[i].count == 0)
            status = fail_at(err, place, "damaged: sweep \"%s\" has a bad axis", sweep->name);
    return status;
}

static Status read_sweeps(Manifest *manifest, const json_t *json, Place place, Error *err)
{
    void *sweeps = NULL;
    Status status = items_from_json(sweep_fields, &sweeps, &manifest->sweep_count,
                                    sizeof *manifest->sweeps, json, "sweeps", place, err);
    manifest->sweeps = sweeps;
    for (size_t i = 0; status == OK && i < manifest->sweep_count; i++)
        status = read_axes(&manifest->sweeps[i], manifest->parameter_count + manifest->dim,
                           json_array_get(json_object_get(json, "sweeps"), i), place, err);
    return status;
}

static Status read_methods(Manifest *manifest, const json_t *json, Place place, Error *err)
{
    void *methods = NULL;
    Status status = items_from_json(method_fields, &methods, &manifest->method_count,
                                    sizeof *manifest->methods, json, "methods", place, err);
    manifest->methods = methods;
    return status;
}

static Status read_expectations(Manifest *manifest, const json_t *json, Place place, Error *err)
{
    void *lines = NULL;
    Status status = items_from_json(expectation_fields, &lines, &manifest->expectation_count,
                                    sizeof(Expectation), json, "expectations", place, err);
    manifest->expectations = lines;
    return status;
}

Status manifest_read(Manifest *manifest, const char *folder, Error *err)
{
    *manifest = (Manifest){0};
    fields_init(manifest_fields, manifest);
    char *path = path_join(folder, MANIFEST_FILE);
    Place place = {path, 0};
    json_t *json;
    Status status = json_read_file(&json, path, err);
    if (status == OK)
        status = check_format(json, place, err);
    if (status == OK)
        status = fields_from_json(manifest_fields, manifest, json, place, err);
    if (status == OK && manifest->shard > manifest->shard_count)
        status = fail_at(err, place, "damaged: \"shard\" is greater than \"shard_count\"");
    if (status == OK)
        status = read_symbols(manifest, json, place, err);
    if (status == OK)
        status = read_quantities(manifest, json, place, err);
    if (status == OK)
        status = read_event_names(manifest, json, place, err);
    if (status == OK)
        status = read_sweeps(manifest, json, place, err);
    if (status == OK)
        status = read_methods(manifest, json, place, err);
    if (status == OK && json_object_get(json, "expectations"))
        status = read_expectations(manifest, json, place, err);
    json_decref(json);
    free(path);
    return status;
}

double manifest_format(const char *folder)
{
    char *path = path_join(folder, MANIFEST_FILE);
    json_t *json;
    Error ignored = {0};
    json_read_file(&json, path, &ignored);
    const char *program = json_string_value(json_object_get(json, "program"));
    bool ours = program && strcmp(program, "pendulab") == 0;
    double format = ours ? json_number_value(json_object_get(json, "format")) : 0;
    json_decref(json);
    free(path);
    return format;
}
