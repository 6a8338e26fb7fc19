#include "model/values.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "expr/multiprecision.h"
#include "model/formulas.h"

Quantity symbol_quantity(const Symbol *symbol)
{
    if (!*symbol->unit)
        return QUANTITY_ANY;
    if (starts_with(symbol->unit, "rad"))
        return QUANTITY_ANGLE;
    return strcmp(symbol->unit, "s") == 0 ? QUANTITY_TIME : QUANTITY_PLAIN;
}

/* The symbols, and then the definitions. */
static Formula *formulas_of(const System *system, Overrides overrides)
{
    size_t count = system->parameter_count + system->dim;
    Formula *formulas = allocate(count + system->definition_count, sizeof *formulas);
    for (size_t i = 0; i < system->definition_count; i++) {
        const Definition *definition = &system->definitions[i];
        formulas[count + i] = (Formula){
            {definition->name, definition->text, definition->place}, QUANTITY_ANGLE, EXPR_NONE};
    }
    for (size_t i = 0; i < count; i++) {
        const Symbol *symbol = &system->symbols[i];
        /* Only a system that has been refused for it lacks a value. */
        const char *text = symbol->value ? symbol->value : "1";
        formulas[i] =
            (Formula){{symbol->name, text, symbol->place}, symbol_quantity(symbol), EXPR_NONE};
    }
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

Status values_mpfr(mpfr_ptr out, const System *system, Overrides overrides, Error *err)
{
    size_t count = system->parameter_count + system->dim;
    Scope scope = {.graph = graph_new()};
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

Status values_default(double *out, const System *system, Error *err)
{
    size_t count = system->parameter_count + system->dim;
    Wide *wide = allocate(count, sizeof *wide);
    Status status = values_wide(wide, system, (Overrides){0}, err);
    for (size_t i = 0; i < count; i++)
        out[i] = wide[i].hi;
    free(wide);
    return status;
}

static bool mentions(const char *text, const char *name)
{
    Token token = token_first(text);
    while (token.kind != TOKEN_END && !token_is(token, name))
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

bool values_depend_on(const System *system, size_t symbol)
{
    const char *name = system->symbols[symbol].name;
    bool in_a_definition = false, definitions_are_used = false;
    for (size_t i = 0; i < system->definition_count; i++) {
        in_a_definition |= mentions(system->definitions[i].text, name);
        definitions_are_used |= a_default_mentions(system, system->definitions[i].name);
    }
    return a_default_mentions(system, name) || (in_a_definition && definitions_are_used);
}
