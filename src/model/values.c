#include "model/values.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "expr/multiprecision.h"
#include "model/constraints/constraints.h"
#include "model/formulas.h"
#include "model/indices.h"
#include "model/table_functions.h"

UnitKind symbol_unit_kind(const Symbol *symbol)
{
    if (!*symbol->unit)
        return UNIT_ANY;
    if (starts_with(symbol->unit, "rad"))
        return UNIT_ANGLE;
    return strcmp(symbol->unit, "s") == 0 ? UNIT_TIME : UNIT_PLAIN;
}

/* The symbols, and then the definitions. */
static Formula *formulas_of(const System *system, Overrides overrides)
{
    size_t count = system->parameter_count + system->dim;
    Formula *formulas = allocate(count + system->definition_count, sizeof *formulas);
    for (size_t i = 0; i < system->definition_count; i++) {
        const Definition *definition = &system->definitions[i];
        formulas[count + i] = (Formula){
            {definition->name, definition->text, definition->place}, UNIT_ANGLE, .expr = EXPR_NONE};
    }
    for (size_t i = 0; i < count; i++) {
        const Symbol *symbol = &system->symbols[i];
        /* Only a system that has been refused for it lacks a value. */
        const char *text = symbol->value ? symbol->value : "1";
        formulas[i] = (Formula){
            {symbol->name, text, symbol->place}, symbol_unit_kind(symbol), .expr = EXPR_NONE};
    }
    for (size_t i = 0; i < system->dof; i++)
        formulas[system->parameter_count + system->position[i]].primed =
            system->states[system->velocity[i]].name;
    for (const Override *o = overrides.items; o && o < overrides.items + overrides.count; o++)
        formulas[o->symbol].source = (Source){system->symbols[o->symbol].name, o->text, o->place};
    return formulas;
}

static Status check_value(const Symbol *symbol, Source source, double value, Error *err)
{
    int shown = (int)utf8_prefix(source.text, 80);
    if (!isfinite(value))
        return fail_at(err, source.place, "%s = %.*s is not a finite number", symbol->name, shown,
                       source.text);
    if (symbol->must_be_positive && !(value > 0))
        return fail_at(err, source.place, "%s must be positive, but is %g", symbol->name, value);
    return OK;
}

static Status values_as_typed(mpfr_ptr out, const System *system, Overrides overrides, Error *err)
{
    size_t count = system->parameter_count + system->dim;
    Scope scope = {.graph = graph_new()};
    indices_bind(&scope, system);
    tables_bind(&scope, system);
    Formula *formulas = formulas_of(system, overrides);
    Status status = formulas_bind(&scope, formulas, count + system->definition_count, count, err);

    Expr *constants = allocate(count, sizeof *constants);
    for (size_t i = 0; i < count; i++)
        constants[i] =
            formulas[i].expr != EXPR_NONE ? formulas[i].expr : expr_integer(scope.graph, 1);
    if (count > 0)
        constants_evaluate(out, scope.graph, constants, count);
    for (size_t i = 0; i < count; i++)
        if (check_value(&system->symbols[i], formulas[i].source, mpfr_get_d(out + i, MPFR_RNDN),
                        err) != OK)
            status = BAD_INPUT;

    free(constants);
    free(formulas);
    graph_free(scope.graph);
    scope_free(&scope);
    return status;
}

Status values_mpfr(mpfr_ptr out, const System *system, Overrides overrides, Error *err)
{
    Status status = values_as_typed(out, system, overrides, err);
    if (status != OK || !system->constraints)
        return status;
    Place place = overrides.count ? overrides.items[0].place : system->states[0].place;
    return constraints_settle(system, out, place, err);
}

Status values_wide(Wide *out, const System *system, Overrides overrides, Error *err)
{
    size_t count = system->parameter_count + system->dim;
    mpfr_ptr precise = mp_array_new(count, WIDE_BITS);
    Status status = values_mpfr(precise, system, overrides, err);
    for (size_t i = 0; i < count; i++)
        out[i] = wide_from_mp(precise + i);
    mp_array_free(precise, count);
    return status;
}

Status values_typed(double *out, const System *system, Overrides overrides, Error *err)
{
    size_t count = system->parameter_count + system->dim;
    mpfr_ptr precise = mp_array_new(count, WIDE_BITS);
    Status status = values_as_typed(precise, system, overrides, err);
    for (size_t i = 0; i < count; i++)
        out[i] = mpfr_get_d(precise + i, MPFR_RNDN);
    mp_array_free(precise, count);
    return status;
}

double *values_rounded(const System *system, const Wide *values)
{
    size_t count = system->parameter_count + system->dim;
    double *doubles = allocate(count, sizeof *doubles);
    for (size_t i = 0; i < count; i++)
        doubles[i] = values[i].hi;
    return doubles;
}

Status values_default(double *out, const System *system, Error *err)
{
    return values_typed(out, system, (Overrides){0}, err);
}

bool values_are_needed(const char *text, UnitKind unit_kind)
{
    Scope scope = {.graph = graph_new(), .unit_kind = unit_kind};
    Error ignored = {0};
    Expr expr;
    bool needed = expr_parse(&expr, &scope, (Source){.text = text}, &ignored) != OK;
    graph_free(scope.graph);
    return needed;
}

/* Binds the formulas from `first` on, and then parses `source`. A definition that cannot be bound,
 * as it uses t, is a fault only if the source uses it. */
static Status parse_with_values(Expr *out, Scope *scope, const System *system, Overrides overrides,
                                size_t first, Source source, Error *err)
{
    size_t count = system->parameter_count + system->dim + system->definition_count - first;
    Formula *formulas = formulas_of(system, overrides);
    Error ignored = {0};
    indices_bind(scope, system);
    tables_bind(scope, system);
    formulas_bind(scope, formulas + first, count, count, &ignored);
    for (size_t i = 0; i < scope->count; i++)
        if (scope->bindings[i].expr == EXPR_NONE && !scope->bindings[i].refusal)
            scope->bindings[i].refusal = "changes along a run, so it cannot be used here";
    Status status = expr_parse(out, scope, source, err);
    free(formulas);
    return status;
}

Status values_evaluate(mpfr_ptr out, const System *system, Overrides overrides, Source source,
                       UnitKind unit_kind, Error *err)
{
    if (!system || !values_are_needed(source.text, unit_kind))
        return constant_evaluate(out, source.text, unit_kind, source.place, err);
    Scope scope = {.graph = graph_new(), .unit_kind = unit_kind};
    Expr expr;
    Status status = parse_with_values(&expr, &scope, system, overrides, 0, source, err);
    if (status == OK)
        constants_evaluate(out, scope.graph, &expr, 1);
    if (status == OK && !isfinite(mpfr_get_d(out, MPFR_RNDN)))
        status = fail_at(err, source.place, "'%.*s' is not a finite number",
                         (int)utf8_prefix(source.text, 80), source.text);
    graph_free(scope.graph);
    scope_free(&scope);
    return status;
}

Status parameter_expression(Expr *out, System *system, Source source, UnitKind unit_kind,
                            Error *err)
{
    size_t count = system->parameter_count + system->dim;
    Scope scope = {.graph = system->graph, .unit_kind = unit_kind};
    if (!values_are_needed(source.text, unit_kind))
        return expr_parse(out, &scope, source, err);
    for (uint32_t i = 0; i < count; i++) {
        Binding binding = {system->symbols[i].name, .expr = EXPR_NONE};
        if (i < system->parameter_count && !system->symbols[i].hidden)
            binding.expr = system->symbols[i].fixed ? system->symbols[i].value_built_in
                                                    : expr_leaf(system->graph, OP_PARAMETER, i);
        scope_bind(&scope, binding);
    }
    Status status = parse_with_values(out, &scope, system, (Overrides){0}, count, source, err);
    scope_free(&scope);
    return status;
}

/* Any element counts for all, and a function's name for its signature. */
static bool mentions(const char *text, const char *name)
{
    Token token = token_first(text), stem = token_stem(token_first(name));
    while (token.kind != TOKEN_END && !tokens_match(token_stem(token), stem))
        token = token_after(token);
    return token.kind != TOKEN_END;
}

static bool a_default_mentions(const System *system, const char *name)
{
    for (size_t i = 0; i < system->parameter_count + system->dim; i++)
        if (mentions(system->symbols[i].value, name))
            return true;
    return false;
}

static bool a_default_uses(const System *system, const char *name)
{
    bool in_a_definition = false, definitions_are_used = false;
    for (size_t i = 0; i < system->definition_count; i++) {
        in_a_definition |= mentions(system->definitions[i].text, name);
        definitions_are_used |= a_default_mentions(system, system->definitions[i].name);
    }
    return a_default_mentions(system, name) || (in_a_definition && definitions_are_used);
}

bool values_depend_on(const System *system, size_t symbol)
{
    for (size_t i = 0; i < system->dof; i++) /* a velocity may be written as a primed position */
        if (symbol == system->parameter_count + system->velocity[i] &&
            a_default_uses(system, system->states[system->position[i]].name))
            return true;
    return a_default_uses(system, system->symbols[symbol].name);
}
