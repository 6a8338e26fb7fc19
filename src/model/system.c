#include "model/system.h"

#include <string.h>

#include "base/embedded.h"
#include "base/files.h"
#include "base/memory.h"
#include "model/builder.h"
#include "model/formulas.h"
#include "model/values.h"

#define SYSTEMS_FOLDER "experiments/systems"

static const ConfigSection *find_dynamics(const Builder *builder)
{
    const ConfigSection *equations = config_section(builder->sections, "equations");
    const ConfigSection *lagrangian = config_section(builder->sections, "lagrangian");
    if (equations && lagrangian)
        error_add(builder->err, lagrangian->place,
                  "a system has [equations] or [lagrangian], not both; remove one");
    else if (!equations && !lagrangian)
        error_add(builder->err, (Place){builder->definition->file, 0},
                  "there is no system; add [equations] or [lagrangian], or name one in "
                  "[experiment], as in 'system = simple'");
    else
        return equations ? equations : lagrangian;
    return NULL;
}

static void read_definitions(Builder *builder)
{
    System *system = builder->system;
    const ConfigSection *section = config_section(builder->sections, "definitions");
    Formula *formulas = NULL;
    size_t count = 0;
    for (size_t i = 0; section && i < section->entry_count; i++) {
        const ConfigEntry *entry = &section->entries[i];
        if (name_is_free(builder, entry->key, entry->place))
            *APPEND(formulas, count) = (Formula){
                {entry->key, entry->value, entry->place}, builder->scope.quantity, EXPR_NONE};
    }
    formulas_bind(&builder->scope, formulas, count, count, builder->err);
    for (size_t i = 0; i < count; i++) {
        Source source = formulas[i].source;
        /* A fault is not to be found again through a default. */
        const char *text = formulas[i].expr == EXPR_NONE ? "1" : source.text;
        *APPEND(system->definitions, system->definition_count) = (Definition){
            string_copy(source.key), string_copy(text), keep_place(system, source.place)};
    }
    free(formulas);
}

static void check_defaults(const Builder *builder)
{
    const System *system = builder->system;
    double *values = allocate(system->parameter_count + system->dim, sizeof *values);
    values_default(values, system, builder->err);
    if (system->mass && !builder_failed(builder))
        lagrangian_check_jumps(builder, values);
    free(values);
}

static void build(Builder *builder)
{
    builder->dynamics = find_dynamics(builder);
    if (!builder->dynamics)
        return;
    bool lagrangian = strcmp(builder->dynamics->kind, "lagrangian") == 0;
    declare_parameters(builder);
    (lagrangian ? lagrangian_declare : equations_declare)(builder);
    if (builder->system->dim == 0 || builder->system->dim > STATE_LIMIT)
        return;
    read_definitions(builder);
    read_units_and_limits(builder);
    (lagrangian ? lagrangian_read : equations_read)(builder);
    read_defaults(builder);
    check_defaults(builder);
    read_drawing(builder);
    read_comparisons(builder);
    if (builder_failed(builder))
        return;
    find_structure(builder->system);
    builder->system->text = sections_text(builder);
}

Status system_new(System **out, const char *name, const Config *definition, const Config *overlay,
                  Error *err)
{
    System *system = allocate(1, sizeof *system);
    system->name = string_copy(name);
    system->graph = graph_new();
    system->energy = system->kinetic = system->potential = EXPR_NONE;
    system->energy_unit = string_copy("");
    system->time_unit = string_copy("");

    Builder builder = {
        .system = system,
        .graph = system->graph,
        .definition = definition,
        .overlay = overlay,
        .scope = {.graph = system->graph, .has_time = true, .quantity = QUANTITY_ANGLE},
        .err = err,
        .earlier_faults = err->count,
    };
    Config sections = sections_merge(&builder);
    builder.sections = &sections;
    build(&builder);
    sections_free(&sections);
    scope_free(&builder.scope);
    free(builder.rates);

    *out = builder_failed(&builder) ? NULL : system;
    if (!*out)
        system_free(system);
    return *out ? OK : BAD_INPUT;
}

static Status parse_system(System **out, const char *name, const char *file, const char *text,
                           const Config *overlay, Error *err)
{
    Config *config = NULL;
    *out = NULL;
    Status status = config_parse(&config, file, text, strlen(text), err);
    if (status == OK)
        status = system_new(out, name, config, overlay, err);
    config_free(config);
    return status;
}

Status system_from_text(System **out, const char *name, const char *text, Error *err)
{
    return parse_system(out, name, name, text, NULL, err);
}

static Status refuse_built_in(const char *name, const char *file, Error *err)
{
    Suggestion suggestion = {.word = file};
    for (size_t i = 0; i < embedded_file_count; i++)
        if (strcmp(embedded_files[i].folder, SYSTEMS_FOLDER) == 0)
            suggestion_offer(&suggestion, embedded_files[i].name);
    if (suggestion.best && suggestion.distance <= strlen(name) / 2)
        return fail(err, BAD_INPUT, "unknown system '%s'; did you mean '%.*s'?", name,
                    (int)strcspn(suggestion.best, "."), suggestion.best);
    return fail(err, BAD_INPUT, "unknown system '%s'; `pendulab list systems` names them", name);
}

Status system_built_in(System **out, const char *name, const Config *overlay, Error *err)
{
    *out = NULL;
    char *file = string_printf("%s.ini", name), *path = path_join(SYSTEMS_FOLDER, file);
    const char *text = embedded_text(SYSTEMS_FOLDER, file);
    Status status =
        text ? parse_system(out, name, path, text, overlay, err) : refuse_built_in(name, file, err);
    if (*out)
        (*out)->built_in = true;
    free(file);
    free(path);
    return status;
}

void system_free(System *system)
{
    if (!system)
        return;
    for (size_t i = 0; i < system->parameter_count + system->dim; i++) {
        free(system->symbols[i].name);
        free(system->symbols[i].unit);
        free(system->symbols[i].value);
    }
    for (size_t i = 0; i < system->comparison_count; i++)
        free(system->comparisons[i].name);
    for (size_t i = 0; i < system->definition_count; i++) {
        free(system->definitions[i].name);
        free(system->definitions[i].text);
    }
    void *parts[] = {
        system->definitions,
        system->name,
        system->text,
        system->symbols,
        system->rhs,
        system->energy_unit,
        system->time_unit,
        system->position,
        system->velocity,
        system->canonical.from_state,
        system->canonical.to_state,
        system->canonical.rhs,
        system->switches,
        system->pivots,
        system->mass,
        system->forces,
        system->accelerations,
        system->power_terms,
        system->comparisons,
        system->bobs,
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        free(parts[i]);
    strings_free(system->files, system->file_count);
    graph_free(system->graph);
    free(system);
}

void system_jacobian(System *system, Expr *jacobian, Expr *dfdt)
{
    ExprGraph *graph = system->graph;
    size_t dim = system->dim;
    Expr *column = allocate(dim, sizeof *column);
    for (size_t j = 0; j < dim; j++) {
        expr_derivatives(graph, system->rhs, dim, expr_leaf(graph, OP_STATE, (uint32_t)j), column);
        for (size_t i = 0; i < dim; i++)
            jacobian[i * dim + j] = column[i];
    }
    expr_derivatives(graph, system->rhs, dim, expr_leaf(graph, OP_TIME, 0), dfdt);
    free(column);
}
