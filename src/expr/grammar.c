/* Recursive descent, a function for each rule. NESTING_LIMIT bounds the recursion. */
#include "expr/grammar.h"

#include <string.h>

#include "base/memory.h"
#include "expr/calls.h"
#include "expr/condition.h"
#include "expr/functions.h"
#include "expr/indexed.h"
#include "expr/logic.h"

static Expr parse_signed(Parser *parser);

static Expr number_of(Parser *parser, Token token)
{
    mpq_t value;
    mpq_init(value);
    Expr expr = token_value(value, token)
                    ? expr_rational(parser->graph, value)
                    : parser_stop(parser, token,
                                  "this number is out of range: the limits are %d digits and an "
                                  "exponent of %d",
                                  NUMBER_DIGIT_LIMIT, NUMBER_EXPONENT_LIMIT);
    mpq_clear(value);
    return expr;
}

/* derivative = "d" "(" expression ")" */
static Expr parse_derivative(Parser *parser, Token name)
{
    if (parser_has_symbol(parser, name))
        return parser_stop(parser, name,
                           "d is a symbol here, so d(...) is ambiguous; write d*(...) for a "
                           "product, or (...)' for the time derivative");
    Token opening = parser_advance(parser);
    Expr inner = grammar_expression(parser);
    parser_close(parser, opening);
    return parser->time_derivative(parser, name, inner);
}

/* As NumPy and SymPy write it, with the value at 0. */
static const Operation heaviside_at_zero = {"heaviside", 2,
                                            .meaning = "if(u > 0, 1, if(u >= 0, v, 0))"};

/* call = name "(" expression {"," expression} ")" */
static Expr parse_call(Parser *parser, Token name, const Operation *function)
{
    if (!parser_accept(parser, '('))
        return parser_stop(parser, name, "%s is a function: write %s(...)", function->name,
                           function->name);
    Token opening = parser->previous;
    Expr operands[3] = {EXPR_NONE, EXPR_NONE, EXPR_NONE};
    int count = 0, arity = function->arity;
    do {
        if (count == 1 && strcmp(function->name, "heaviside") == 0) {
            function = &heaviside_at_zero;
            arity = function->arity;
        }
        if (count >= arity)
            operands[0] = expr_call(parser->graph, function, operands);
        /* An index may rule out a side of an `if`, which may then name no element. */
        bool ruled_out = function == &op_table[OP_IF] && count > 0 &&
                         expr_as_rational(parser->graph, operands[0]) &&
                         expr_is_zero(parser->graph, operands[0]) == (count == 1);
        operands[count < arity ? count : arity - 1] =
            ruled_out ? parser_skim(parser, grammar_expression) : grammar_expression(parser);
        count++;
    } while (parser_accept(parser, ','));
    parser_close(parser, opening);
    if (count < arity || (count > arity && !(function->traits & OPERATION_TAKES_MORE)))
        return parser_stop(parser, name, "%s takes %d argument%s, not %d", function->name, arity,
                           arity == 1 ? "" : "s", count);
    return expr_call(parser->graph, function, operands);
}

/* For a name, or an element's, which begins at `at`. */
static Expr parse_users_name(Parser *parser, Token name, Token at)
{
    const Binding *binding = scope_find(parser->scope, name);
    if (binding && binding->kind == BOUND_FUNCTION)
        return parse_named_call(parser, at, binding, grammar_expression);
    return parser_value_of(parser, name, at);
}

static Expr parse_element(Parser *parser, Token at)
{
    Text name = {0};
    Expr value = parser_stand_in(parser);
    if (parse_element_name(parser, &name, at, grammar_expression) && !parser->skimming) {
        value = parse_users_name(parser, token_first(text_get(&name)), at);
    } else if (parser_accept(parser, '(')) { /* of a function such as f[i](x) */
        Token opening = parser->previous;
        do
            parser_skim(parser, grammar_expression);
        while (parser_accept(parser, ','));
        parser_close(parser, opening);
    }
    text_free(&name);
    return value;
}

/* After `np.` and its kind, a name is never the user's. */
static Expr parse_library_name(Parser *parser)
{
    parser_advance(parser);
    Token name = parser_advance(parser);
    if (token_is_pi(name))
        return expr_leaf(parser->graph, OP_PI, 0);
    if (token_is(name, "e"))
        return expr_unary(parser->graph, OP_EXP, expr_integer(parser->graph, 1));
    const Operation *function = function_named(name);
    return function ? parse_call(parser, name, function) : parser_unknown_function(parser, name);
}

static Expr parse_name(Parser *parser, Token name)
{
    if (parser->token.kind == '[' || token_stem(name).length < name.length)
        return parse_element(parser, name);
    if (is_library_prefix(name))
        return parse_library_name(parser);
    bool called = parser->token.kind == '(';
    const Local *local = parser_local(parser, name);
    const Binding *binding = scope_find(parser->scope, name);
    if (local && !called)
        return local->expr;
    if (binding && binding->kind == BOUND_FUNCTION)
        return parse_users_name(parser, name, name);
    const Operation *function = parser->in_formula && token_is(name, op_table[OP_BRANCH].name)
                                    ? &op_table[OP_BRANCH]
                                    : function_named(name);
    if (function && (!binding || called))
        return parse_call(parser, name, function);
    if (called && token_is(name, "d"))
        return parse_derivative(parser, name);
    if (called && token_is(name, "sum"))
        return parse_indexed_sum(parser, grammar_expression);
    if (local)
        return local->expr;
    if (token_is_pi(name))
        return expr_leaf(parser->graph, OP_PI, 0);
    if (token_is(name, "t") && parser->scope->has_time)
        return expr_leaf(parser->graph, OP_TIME, 0);
    if (!binding && called)
        return parser_unknown_function(parser, name);
    return parser_value_of(parser, name, name);
}

/* primary = number | name | element | call | derivative | indexed sum | "(" expression ")" */
static Expr parse_primary(Parser *parser)
{
    if (parser_accept(parser, TOKEN_NUMBER))
        return number_of(parser, parser->previous);
    if (parser_accept(parser, TOKEN_NAME))
        return parse_name(parser, parser->previous);
    if (!parser_accept(parser, '('))
        return parser_unexpected(parser, "a value");
    Token opening = parser->previous;
    Expr inner = grammar_expression(parser);
    parser_close(parser, opening);
    return inner;
}

typedef struct {
    const char *name;
    UnitKind unit_kind;
    short divisor;
    bool times_pi;
} Unit;

static const Unit *unit_named(const Parser *parser, Token token)
{
    static const Unit units[] = {
        {"deg", UNIT_ANGLE, 180, true},
        {"rad", UNIT_ANGLE, 1, false},
        {"s", UNIT_TIME, 1, false},
        {"ms", UNIT_TIME, 1000, false},
    };
    UnitKind allowed = parser->scope->unit_kind;
    if (token.kind == TOKEN_DEGREE)
        token = token_first("deg");
    else if (token.kind != TOKEN_NAME || parser_local(parser, token) ||
             scope_find(parser->scope, token))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (token_is(token, units[i].name) &&
            (allowed == UNIT_ANY || allowed == units[i].unit_kind))
            return &units[i];
    return NULL;
}

/* measure = primary [unit] */
static Expr parse_measure(Parser *parser)
{
    int operator_before = parser->previous.kind;
    Expr value = parse_primary(parser);
    const Unit *unit = parser->stopped ? NULL : unit_named(parser, parser->token);
    if (!unit)
        return value;
    Token at = parser_advance(parser);
    if (unit->divisor != 1 && (operator_before == '/' || operator_before == '^'))
        return parser_stop(parser, at,
                           "it is unclear what this unit applies to; use brackets, as in (1/2) %s",
                           unit->name);
    ExprGraph *graph = parser->graph;
    value = expr_div(graph, value, expr_integer(graph, unit->divisor));
    return unit->times_pi ? expr_mul(graph, value, expr_leaf(graph, OP_PI, 0)) : value;
}

/* power = measure {"'"} [superscript | "^" signed] */
static Expr parse_power(Parser *parser)
{
    Expr base = parse_measure(parser);
    while (parser_accept(parser, '\''))
        base = parser->time_derivative(parser, parser->previous, base);
    if (parser_accept(parser, TOKEN_SUPERSCRIPT))
        return expr_binary(parser->graph, OP_POW, base, number_of(parser, parser->previous));
    if (parser_accept(parser, '^'))
        return expr_binary(parser->graph, OP_POW, base, parse_signed(parser));
    return base;
}

/* signed = {"+" | "-"} power */
static Expr parse_signed(Parser *parser)
{
    if (parser->depth > NESTING_LIMIT)
        return parser_stop(parser, parser->token, "this is nested more than %d deep",
                           NESTING_LIMIT);
    bool negative = false;
    while (parser_accept(parser, '+') || parser_accept(parser, '-'))
        negative ^= parser->previous.kind == '-';
    parser->depth++;
    Expr value = parse_power(parser);
    parser->depth--;
    return negative ? expr_neg(parser->graph, value) : value;
}

/* Operands joined, from the left, by either of two operators. */
static Expr parse_chain(Parser *parser, Expr (*parse_operand)(Parser *), Op one, Op other)
{
    Expr value = parse_operand(parser);
    while (parser_accept(parser, *op_table[one].name) ||
           parser_accept(parser, *op_table[other].name)) {
        Op op = parser->previous.kind == *op_table[one].name ? one : other;
        value = expr_binary(parser->graph, op, value, parse_operand(parser));
    }
    return value;
}

/* product = signed {("*" | "/") signed} */
static Expr parse_product(Parser *parser)
{
    return parse_chain(parser, parse_signed, OP_MUL, OP_DIV);
}

/* sum = product {("+" | "-") product} */
static Expr parse_sum(Parser *parser)
{
    return parse_chain(parser, parse_product, OP_ADD, OP_SUB);
}

/* expression = sums joined by comparisons and logic */
Expr grammar_expression(Parser *parser)
{
    return parse_logic(parser, parse_sum);
}

/* Whether the text is wholly inside one pair of brackets. */
static bool is_bracketed(Token token)
{
    int depth = 0;
    do {
        depth += (token.kind == '(') - (token.kind == ')');
        token = token_after(token);
    } while (depth > 0 && token.kind != TOKEN_END);
    return token.kind == TOKEN_END;
}

void grammar_point(Parser *parser, Expr out[2])
{
    Token opening = parser->token;
    bool bracketed = is_bracketed(opening) && parser_accept(parser, '(');
    out[0] = grammar_expression(parser);
    out[1] = parser_accept(parser, ',')
                 ? grammar_expression(parser)
                 : parser_unexpected(parser, "a comma and then y, as in 'x, y'");
    if (bracketed)
        parser_close(parser, opening);
}

static Expr read_formula(ExprGraph *graph, const char *text, const Expr operands[3], Expr du,
                         Expr dv)
{
    Binding sorted[] = {{"du", .expr = du},
                        {"dv", .expr = dv},
                        {"u", .expr = operands[0]},
                        {"v", .expr = operands[1]},
                        {"w", .expr = operands[2]}};
    Scope scope = {.graph = graph, .bindings = sorted, .count = COUNT_OF(sorted)};
    Parser parser = {&scope, graph, {.text = text}, .token = token_first(text), .in_formula = true};
    return grammar_expression(&parser);
}

Expr expr_formula(ExprGraph *graph, const char *text, const Expr operands[3])
{
    return read_formula(graph, text, operands, EXPR_NONE, EXPR_NONE);
}

Expr expr_call(ExprGraph *graph, const Operation *function, const Expr operands[3])
{
    if (function->meaning)
        return expr_formula(graph, function->meaning, operands);
    if (function->traits & OPERATION_LOGICAL)
        return expr_logical(graph, (Op)(function - op_table), operands);
    return expr_apply(graph, (Op)(function - op_table), operands);
}

Expr expr_differential(ExprGraph *graph, Op op, Expr u, Expr v, Expr du, Expr dv)
{
    return read_formula(graph, op_table[op].differential, (Expr[]){u, v, EXPR_NONE}, du, dv);
}
