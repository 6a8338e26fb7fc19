#include "model/system.h"

#include <string.h>

#include "base/embedded.h"
#include "base/files.h"
#include "base/memory.h"
#include "model/builder.h"
#include "model/constraints/constraints.h"
#include "model/indices.h"
#include "model/values.h"

#define SYSTEMS_FOLDER "experiments/systems"

/* The ways to give the equations of motion. */
typedef struct {
    const char *kind;
    void (*declare)(Builder *builder), (*read)(Builder *builder);
    void (*check_values)(const Builder *builder, const double *values); /* or NULL */
} Formalism;

static const Formalism formalisms[] = {
    {"equations", equations_declare, equations_read, NULL},
    {"lagrangian", lagrangian_declare, lagrangian_read, lagrangian_check_jumps},
    {"hamiltonian", hamiltonian_declare, hamiltonian_read, hamiltonian_check_jumps},
};

/* Sets the builder's `dynamics`. NULL, and a report, unless there is exactly one. */
static const Formalism *find_dynamics(Builder *builder)
{
    const Formalism *found = NULL;
    for (size_t i = 0; i < COUNT_OF(formalisms); i++) {
        const ConfigSection *section = config_section(builder->sections, formalisms[i].kind);
        if (section && found) {
            error_add(builder->err, section->place,
                      "a system has [%s] or [%s], not both; remove one", found->kind,
                      section->kind);
            return NULL;
        }
        if (section) {
            found = &formalisms[i];
            builder->dynamics = section;
        }
    }
    if (!found)
        error_add(builder->err, (Place){builder->definition->file, 0},
                  "there is no system; add [equations], [lagrangian] or [hamiltonian], or name "
                  "one in [experiment], as in 'system = simple'");
    return found;
}

static void check_defaults(const Builder *builder, const Formalism *formalism)
{
    const System *system = builder->system;
    double *values = allocate(system->parameter_count + system->dim, sizeof *values);
    values_default(values, system, builder->err);
    if (formalism->check_values && !builder_failed(builder))
        formalism->check_values(builder, values);
    if (!builder_failed(builder))
        refuse_impulses(builder, values);
    if (!builder_failed(builder))
        values_check_events(system, values, builder->err);
    free(values);
}

static void build(Builder *builder)
{
    const Formalism *formalism = find_dynamics(builder);
    if (!formalism)
        return;
    indices_bind(&builder->scope, builder->system);
    declare_parameters(builder);
    formalism->declare(builder);
    if (builder->system->dim == 0 || builder->system->dim > STATE_LIMIT)
        return;
    read_tables(builder);
    declare_constraints(builder);
    read_definitions(builder);
    declare_quantities(builder);
    read_units_and_limits(builder);
    formalism->read(builder);
    read_quantities(builder);
    read_events(builder);
    lower_contacts(builder);
    read_defaults(builder);
    check_defaults(builder, formalism);
    read_drawing(builder);
    sketch_constraints(builder);
    read_comparisons(builder);
    if (builder_failed(builder))
        return;
    find_structure(builder->system);
    finish_events(builder);
    builder->system->text = sections_text(builder);
}

/* From the configs with their indices written out. */
static void build_repeated(Builder *builder)
{
    size_t faults = builder->err->count;
    SystemText text = {builder->definition, builder->overlay};
    Scope scope = {.graph = graph_new(),
                   .advice = "declare an index in [indices], as in 'i = 1..N', and a size in "
                             "[parameters], as in 'N = 10'"};
    Config definition = {0}, overlay = {0};
    indices_read(builder->system, &scope, text, builder->err);
    if (builder->err->count == faults)
        definition = repeat_keys(text.definition, text, &scope, builder->err);
    if (builder->err->count == faults && text.overlay)
        overlay = repeat_keys(text.overlay, text, &scope, builder->err);
    graph_free(scope.graph);
    scope_free(&scope);

    if (builder->err->count == faults) {
        builder->definition = &definition;
        builder->overlay = text.overlay ? &overlay : NULL;
        Config sections = sections_merge(builder);
        builder->sections = &sections;
        build(builder);
        sections_free(&sections);
    }
    builder->definition = builder->overlay = builder->sections = NULL;
    repeated_free(&definition);
    repeated_free(&overlay);
}

Status system_new(System **out, const char *name, const Config *definition, const Config *overlay,
                  Error *err)
{
    System *system = allocate(1, sizeof *system);
    system->name = string_copy(name);
    system->graph = graph_new();
    system->kinetic = system->potential = EXPR_NONE;
    system->time_unit = string_copy("");

    Builder builder = {
        .system = system,
        .graph = system->graph,
        .definition = definition,
        .overlay = overlay,
        .scope = {.graph = system->graph, .has_time = true, .unit_kind = UNIT_ANGLE},
        .log = {.keeps_differentiated = true},
        .err = err,
        .earlier_faults = err->count,
    };
    builder.scope.log = &builder.log;
    build_repeated(&builder);
    scope_free(&builder.scope);
    free(builder.log.differentiated);
    free(builder.rates);
    free(builder.quantity_entries);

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
    Status status = config_parse_own(&config, file, text, err);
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
    for (size_t i = 0; i < system->quantity_count; i++) {
        free(system->quantities[i].name);
        free(system->quantities[i].unit);
        free(system->quantities[i].rate_terms);
    }
    for (size_t i = 0; i < system->comparison_count; i++)
        free(system->comparisons[i].name);
    for (size_t i = 0; i < system->definition_count; i++) {
        free(system->definitions[i].name);
        free(system->definitions[i].text);
    }
    for (size_t i = 0; i < system->index_count; i++)
        free(system->indices[i].name);
    for (size_t i = 0; i < system->table_count; i++)
        table_free(&system->tables[i]);
    for (size_t i = 0; i < system->event_count; i++) {
        free(system->events[i].name);
        free(system->events[i].sets);
        free(system->events[i].quantity_changes);
    }
    void *parts[] = {
        system->events,
        system->tables,
        system->indices,
        system->definitions,
        system->name,
        system->text,
        system->symbols,
        system->rhs,
        system->typed_rhs,
        system->time_unit,
        system->position,
        system->velocity,
        system->partition.drifted,
        system->partition.kicked,
        system->hamiltons_equations,
        system->canonical.from_state,
        system->canonical.to_state,
        system->canonical.rhs,
        system->switches,
        system->pivots,
        system->mass,
        system->forces,
        system->accelerations,
        system->quantities,
        system->comparisons,
        system->bobs,
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        free(parts[i]);
    strings_free(system->files, system->file_count);
    constraints_free(system->constraints);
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
