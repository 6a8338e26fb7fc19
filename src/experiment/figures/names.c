#include "experiment/figures/names.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "experiment/experiment.h"
#include "expr/subgraph.h"
#include "model/constraints/constraints.h"
#include "model/formulas.h"
#include "model/indices.h"
#include "model/table_functions.h"
#include "results/columns.h"

/* To the lexer this is a letter, and to a reader a dot. */
#define LETTER_DOT "ꞏ"

static const char not_stored[] = "is not stored in the results; name it in [observables], run "
                                 "again, and draw that";

static void add_respelling(FigureNames *names, char *heading, const char *name)
{
    *APPEND(names->respellings, names->respelling_count) = (Respelling){heading, string_copy(name)};
}

/* Unless something has that name already. */
static void bind_name(FigureNames *names, const char *heading, Expr expr, const char *refusal)
{
    Text name = {0};
    bool plain = heading[token_first(heading).length] == '\0';
    for (const unsigned char *c = (const unsigned char *)heading; *c; c++)
        if (plain || isalnum(*c) || *c == '_' || !isascii(*c))
            text_add_char(&name, (char)*c);
        else
            text_add(&name, LETTER_DOT);
    Token token = token_first(text_get(&name));
    if (!scope_find(&names->scope, token)) {
        scope_bind(&names->scope,
                   (Binding){scope_keep_name(&names->scope, token), refusal, .expr = expr});
        if (!plain)
            add_respelling(names, string_copy(heading), text_get(&name));
    }
    text_free(&name);
}

static Expr add_input(FigureNames *names, FigureInput input)
{
    *APPEND(names->inputs, names->input_count) = input;
    return expr_leaf(names->graph, OP_STATE, (uint32_t)names->input_count - 1);
}

/* A user's symbol keeps its name, and the column of pendulab's own is then result.NAME. */
static void bind_result(FigureNames *names, const char *name, FigureInput input)
{
    bool taken = scope_find_text(&names->scope, name);
    char *heading = string_printf("%s%s", taken ? RESULT_PREFIX : "", name);
    bind_name(names, heading, add_input(names, input), NULL);
    free(heading);
}

static void bind_symbols(FigureNames *names)
{
    const System *system = names->system;
    for (size_t i = 0; i < system->parameter_count + system->dim; i++) {
        const Symbol *symbol = &system->symbols[i];
        if (symbol->hidden)
            continue;
        Expr expr = symbol->fixed ? symbol->value_built_in
                    : i < system->parameter_count
                        ? expr_leaf(names->graph, OP_PARAMETER, (uint32_t)i)
                        : add_input(names, (FigureInput){INPUT_STATE, i - system->parameter_count,
                                                         NULL, symbol->unit});
        bind_name(names, symbol->name, expr, NULL);
        if (strcmp(names->manifest->symbols[i].column, symbol->name) != 0)
            add_respelling(names, symbol_column(symbol), symbol->name);
        if (symbol->held)
            add_respelling(names, held_column(symbol), symbol->name);
    }
}

static void bind_definitions(FigureNames *names)
{
    static const char *const suffixes[] = {FORCE_SUFFIX, MULTIPLIER_SUFFIX};
    const System *system = names->system;
    for (size_t k = 0; k < constraint_count(system) * COUNT_OF(suffixes); k++) {
        char *name = constraint_symbol(system->constraints->items[k / 2].name, suffixes[k % 2]);
        bind_name(names, name, EXPR_NONE, not_stored);
        free(name);
    }
    size_t count = system->definition_count;
    Formula *formulas = allocate(count, sizeof *formulas);
    for (size_t i = 0; i < count; i++) {
        const Definition *definition = &system->definitions[i];
        formulas[i] = (Formula){
            {definition->name, definition->text, definition->place}, UNIT_ANGLE, .expr = EXPR_NONE};
    }
    Error ignored = {0};
    formulas_bind(&names->scope, formulas, count, count, &ignored);
    for (size_t i = 0; i < names->scope.count; i++)
        if (names->scope.bindings[i].expr == EXPR_NONE && !names->scope.bindings[i].refusal)
            names->scope.bindings[i].refusal = not_stored;
    free(formulas);
}

static const char *column_unit(const FigureNames *names, const NumericColumn *column)
{
    static const char *const times[] = {
        "dt",          "max_step",      "t_reached",       "start",
        "duration",    "trusted_until", "reference_reach", "period",
        "dt_min",      "dt_max",        "stop_time_error", "period_error",
        "round_off_dt"};
    if (column->owner == OF_FINAL_STATE)
        return names->system->states[column->index].unit;
    const char *field = column->field->name;
    if (column->owner == OF_QUANTITY)
        return strstr(field, "drift") ? "" : names->system->quantities[column->index].unit;
    for (size_t i = 0; i < COUNT_OF(times); i++)
        if (strcmp(field, times[i]) == 0)
            return names->system->time_unit;
    return starts_with(field, "seconds") ? "s" : "";
}

static void bind_results(FigureNames *names)
{
    static const char no_energy[] =
        "needs an energy, and the system has none; add 'energy = ...' to [equations]";
    const System *system = names->system;
    for (size_t q = 0; q < system->quantity_count; q++) {
        const Quantity *quantity = &system->quantities[q];
        if (quantity->defined)
            bind_result(names, quantity->name,
                        (FigureInput){INPUT_QUANTITY, q, NULL, quantity->unit});
        else
            bind_name(names, quantity->name, EXPR_NONE, no_energy);
    }
    bind_result(names, "state_error", (FigureInput){INPUT_STATE_ERROR, .unit = ""});
    bind_result(names, "step", (FigureInput){INPUT_STEP, .unit = system->time_unit});
    for (size_t i = 0; i < names->columns.count; i++) {
        const NumericColumn *column = &names->columns.items[i];
        if (column->owner == OF_QUANTITY && !system->quantities[column->index].defined)
            bind_name(names, column->name, EXPR_NONE, no_energy);
        else if (column->owner != OF_SWEPT_SYMBOL)
            bind_result(names, column->name,
                        (FigureInput){numeric_column_is(column, OF_QUANTITY, "error")
                                          ? INPUT_ERROR
                                          : INPUT_SUMMARY,
                                      column->index, column, column_unit(names, column)});
    }
    for (size_t i = 0; i < system->dim; i++) {
        char *heading = string_printf("initial.%s", system->states[i].name);
        bind_name(names, heading,
                  add_input(names, (FigureInput){INPUT_START, i, NULL, system->states[i].unit}),
                  NULL);
        free(heading);
    }
}

static void bind_energies(FigureNames *names)
{
    const System *system = names->system;
    if (system->kinetic != EXPR_NONE && system->potential != EXPR_NONE) {
        bind_name(names, "kinetic", system->kinetic, NULL);
        bind_name(names, "potential", system->potential, NULL);
    }
    if (!system_has_energy(system))
        return;
    if (system->hamiltons_equations)
        bind_name(names, "H", expr_leaf(names->graph, OP_STATE, (uint32_t)system->dim), NULL);
    bind_name(names, "E", EXPR_NONE, "is an unknown symbol; did you mean 'energy'?");
}

static char *advice_on(const System *system)
{
    enum { MOST_NAMED = 4 };
    Text states = {0};
    for (size_t i = 0; i < system->dim && i <= MOST_NAMED; i++)
        text_printf(&states, "%s%s", i ? ", " : "",
                    i < MOST_NAMED ? system->states[i].name : "...");
    char *advice = string_printf("a figure can use t, the states (%s), parameters, definitions, "
                                 "and the columns of the series and of summary.csv",
                                 text_get(&states));
    text_free(&states);
    return advice;
}

FigureNames figure_names_new(const System *system, const Manifest *manifest)
{
    FigureNames names = {system, manifest, graph_copy(system->graph),
                         .columns = numeric_columns_new(manifest), .advice = advice_on(system)};
    names.scope = (Scope){names.graph, .has_time = true, .unit_kind = UNIT_ANGLE,
                          .rates = system->rhs, .advice = names.advice};
    indices_bind(&names.scope, system);
    tables_bind(&names.scope, system);
    bind_symbols(&names);
    bind_definitions(&names);
    bind_results(&names);
    bind_energies(&names);
    names.scope.rates = names.rates = allocate(names.input_count, sizeof *names.rates);
    for (size_t i = 0; i < names.input_count; i++)
        names.rates[i] = i < system->dim ? system->rhs[i]
                         : names.inputs[i].kind & (INPUT_START | INPUT_SUMMARY)
                             ? expr_integer(names.graph, 0)
                             : EXPR_NONE;
    return names;
}

void figure_names_free(FigureNames *names)
{
    for (size_t i = 0; i < names->respelling_count; i++) {
        free(names->respellings[i].heading);
        free(names->respellings[i].name);
    }
    free(names->respellings);
    free(names->rates);
    free(names->advice);
    free(names->inputs);
    scope_free(&names->scope);
    numeric_columns_free(&names->columns);
    graph_free(names->graph);
}

/* The longest that the text starts with, as a whole name; NULL if there is none. */
static const Respelling *respelling_at(const FigureNames *names, const char *text)
{
    const Respelling *found = NULL;
    for (size_t i = 0; i < names->respelling_count; i++) {
        const Respelling *item = &names->respellings[i];
        if (!starts_with(text, item->heading))
            continue;
        unsigned char next = (unsigned char)text[strlen(item->heading)];
        if (!isalnum(next) && next != '_' &&
            (!found || strlen(item->heading) > strlen(found->heading)))
            found = item;
    }
    return found;
}

/* They are costly, so they wait for an expression that takes a derivative. */
static void learn_quantity_rates(FigureNames *names)
{
    const System *system = names->system;
    for (size_t i = 0; i < names->input_count; i++)
        if (names->inputs[i].kind == INPUT_QUANTITY && names->rates[i] == EXPR_NONE)
            names->rates[i] = expr_time_derivative(
                names->graph, system->quantities[names->inputs[i].index].value, system->rhs);
}

Status figure_parse(Expr *out, FigureNames *names, Source source, UnitKind unit_kind, Error *err)
{
    Text text = {0};
    const char *rest = source.text;
    for (Token token = token_first(rest); token.kind != TOKEN_END; token = token_first(rest)) {
        const Respelling *found =
            token.kind == TOKEN_NAME ? respelling_at(names, token.start) : NULL;
        if (token.kind == '\'' || token_is(token, "d"))
            learn_quantity_rates(names);
        const char *end = token.start + (found ? 0 : token.length);
        text_add_bytes(&text, rest, (size_t)(end - rest));
        text_add(&text, found ? found->name : "");
        rest = end + (found ? strlen(found->heading) : 0);
    }
    source.text = text_get(&text);
    names->scope.unit_kind = unit_kind;
    Status status = expr_parse(out, &names->scope, source, err);
    text_free(&text);
    return status;
}

static unsigned input_of(const FigureNames *names, const ExprNode *node)
{
    if (node->op == OP_STATE)
        return names->inputs[node->index].kind;
    if (node->op != OP_PARAMETER)
        return node->op == OP_TIME ? INPUT_TIME : 0;
    const Symbol *symbol = &names->system->symbols[node->index];
    return symbol->hidden ? INPUT_HIDDEN : symbol->held ? INPUT_HELD : INPUT_PARAMETER;
}

static Subgraph nodes_of(const FigureNames *names, Expr expr)
{
    return expr == EXPR_NONE ? (Subgraph){0} : subgraph_of(names->graph, &expr, 1);
}

unsigned figure_inputs(const FigureNames *names, Expr expr)
{
    Subgraph used = nodes_of(names, expr);
    unsigned inputs = 0;
    for (size_t i = 0; i < used.count; i++)
        inputs |= input_of(names, graph_node(names->graph, used.nodes[i]));
    free(used.nodes);
    return inputs;
}

bool figure_uses_symbol(const FigureNames *names, Expr expr, size_t symbol)
{
    Subgraph used = nodes_of(names, expr);
    bool uses = false;
    for (size_t i = 0; i < used.count; i++) {
        const ExprNode *node = graph_node(names->graph, used.nodes[i]);
        if (input_of(names, node) == INPUT_START)
            uses |= names->system->parameter_count + names->inputs[node->index].index == symbol;
        else
            uses |= node->op == OP_PARAMETER && node->index == symbol;
    }
    free(used.nodes);
    return uses;
}

const char *figure_unit(const FigureNames *names, Expr expr)
{
    const System *system = names->system;
    const ExprNode *node = graph_node(names->graph, expr);
    if (node->op == OP_STATE)
        return names->inputs[node->index].unit;
    if (node->op == OP_PARAMETER)
        return system->symbols[node->index].unit;
    if (node_varies(node) && (expr == system->kinetic || expr == system->potential))
        return system->quantities[ENERGY].unit;
    return node->op == OP_TIME ? system->time_unit : "";
}
