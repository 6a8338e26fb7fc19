/* Recursive descent, a function for each rule. NESTING_LIMIT bounds the recursion. */
#include "expr/parser.h"

#include <string.h>

#include "base/memory.h"
#include "expr/functions.h"
#include "expr/subgraph.h"

static Expr parse_sum(Parser *parser);
static Expr parse_signed(Parser *parser);

static Token advance(Parser *parser)
{
    parser->previous = parser->token;
    parser->token = token_after(parser->token);
    return parser->previous;
}

static bool accept(Parser *parser, int kind)
{
    if (parser->stopped || parser->token.kind != kind)
        return false;
    advance(parser);
    return true;
}

static void close_bracket(Parser *parser, Token opening)
{
    if (parser->token.kind == TOKEN_END)
        parser_stop(parser, opening, "this '(' is never closed");
    else if (!accept(parser, ')'))
        parser_unexpected(parser, "')'");
}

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

static void check_graph_size(Parser *parser, Token at)
{
    if (graph_size(parser->graph) > GRAPH_LIMIT)
        parser_stop(parser, at, "the expressions are too large: the limit is %d operations in all",
                    GRAPH_LIMIT);
}

static bool rates_are_known(const Parser *parser, const Subgraph *used)
{
    for (size_t i = 0; i < used->count; i++) {
        const ExprNode *node = graph_node(parser->graph, used->nodes[i]);
        if (node->op == OP_STATE && parser->scope->rates[node->index] == EXPR_NONE)
            return false;
    }
    return true;
}

static Expr time_derivative(Parser *parser, Token at, Expr expr)
{
    if (parser->faults)
        return expr;
    if (!parser->scope->rates)
        return parser_stop(parser, at, "a time derivative cannot be used here");
    Subgraph used = subgraph_of(parser->graph, &expr, 1);
    bool known = rates_are_known(parser, &used);
    free(used.nodes);
    if (!known)
        return parser_stop(parser, at,
                           "this derivative needs an acceleration or another rate that is still "
                           "being defined; differentiate only positions here");
    if (used.count > DIFFERENTIATED_LIMIT)
        return parser_stop(parser, at,
                           "this is too large to differentiate: the limit is %d operations",
                           DIFFERENTIATED_LIMIT);
    expr = expr_time_derivative(parser->graph, expr, parser->scope->rates);
    check_graph_size(parser, at);
    return expr;
}

/* derivative = "d" "(" sum ")" */
static Expr parse_derivative(Parser *parser, Token name)
{
    if (scope_find(parser->scope, name))
        return parser_stop(parser, name,
                           "d is a symbol here, so d(...) is ambiguous; write d*(...) for a "
                           "product, or (...)' for the time derivative");
    Token opening = advance(parser);
    Expr inner = parse_sum(parser);
    close_bracket(parser, opening);
    return time_derivative(parser, name, inner);
}

/* call = name "(" sum {"," sum} ")" */
static Expr parse_call(Parser *parser, Token name, const Function *function)
{
    if (!accept(parser, '('))
        return parser_stop(parser, name, "%s is a function: write %s(...)", function->name,
                           function->name);
    Token opening = parser->previous;
    Expr value = parse_sum(parser);
    int count = 1;
    for (; accept(parser, ','); count++)
        value = function_call(parser->graph, function, value, parse_sum(parser));
    close_bracket(parser, opening);
    if (count < function->arity || (count > function->arity && !function->takes_more))
        return parser_stop(parser, name, "%s takes %s, not %d", function->name,
                           function->arity == 1 ? "1 argument" : "2 arguments", count);
    return count == 1 ? function_call(parser->graph, function, value, EXPR_NONE) : value;
}

static Expr parse_name(Parser *parser, Token name)
{
    const Binding *binding = scope_find(parser->scope, name);
    if (function_named(name))
        return parse_call(parser, name, function_named(name));
    if (parser->token.kind == '(' && token_is(name, "d"))
        return parse_derivative(parser, name);
    if (token_is_pi(name))
        return expr_leaf(parser->graph, OP_PI, 0);
    if (token_is(name, "t") && parser->scope->has_time)
        return expr_leaf(parser->graph, OP_TIME, 0);
    if (!binding && parser->token.kind == '(')
        return parser_unknown_function(parser, name);
    return binding && binding->expr != EXPR_NONE ? binding->expr : parser_bad_name(parser, name);
}

/* primary = number | name | call | derivative | "(" sum ")" */
static Expr parse_primary(Parser *parser)
{
    if (accept(parser, TOKEN_NUMBER))
        return number_of(parser, parser->previous);
    if (accept(parser, TOKEN_NAME))
        return parse_name(parser, parser->previous);
    if (!accept(parser, '('))
        return parser_unexpected(parser, "a value");
    Token opening = parser->previous;
    Expr inner = parse_sum(parser);
    close_bracket(parser, opening);
    return inner;
}

typedef struct {
    const char *name;
    Quantity quantity;
    short divisor;
    bool times_pi;
} Unit;

static const Unit *unit_named(const Parser *parser, Token token)
{
    static const Unit units[] = {
        {"deg", QUANTITY_ANGLE, 180, true},
        {"rad", QUANTITY_ANGLE, 1, false},
        {"s", QUANTITY_TIME, 1, false},
        {"ms", QUANTITY_TIME, 1000, false},
    };
    Quantity allowed = parser->scope->quantity;
    if (token.kind == TOKEN_DEGREE)
        token = token_first("deg");
    else if (token.kind != TOKEN_NAME || scope_find(parser->scope, token))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (token_is(token, units[i].name) &&
            (allowed == QUANTITY_ANY || allowed == units[i].quantity))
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
    Token at = advance(parser);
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
    while (accept(parser, '\''))
        base = time_derivative(parser, parser->previous, base);
    if (accept(parser, TOKEN_SUPERSCRIPT))
        return expr_binary(parser->graph, OP_POW, base, number_of(parser, parser->previous));
    if (accept(parser, '^'))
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
    while (accept(parser, '+') || accept(parser, '-'))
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
    while (accept(parser, *op_name(one)) || accept(parser, *op_name(other))) {
        Op op = parser->previous.kind == *op_name(one) ? one : other;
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

static Parser parser_start(const Scope *scope, Source source, Error *err)
{
    Parser parser = {scope, scope->graph, source, err, .token = token_first(source.text)};
    if (graph_size(parser.graph) > GRAPH_LIMIT && err->count > 0) { /* it has been said */
        parser.stopped = true;
        parser.faults++;
    }
    if (strlen(source.text) > EXPRESSION_BYTE_LIMIT)
        parser_stop(&parser, parser.token, "this expression is longer than %d bytes",
                    EXPRESSION_BYTE_LIMIT);
    return parser;
}

static Status parser_finish(Parser *parser, Expr *out, size_t count)
{
    if (parser->token.kind != TOKEN_END)
        parser_unexpected(parser, "an operator");
    check_graph_size(parser, token_first(parser->source.text));
    for (size_t i = 0; parser->faults && i < count; i++)
        out[i] = EXPR_NONE;
    return parser->faults ? BAD_INPUT : OK;
}

Status expr_parse(Expr *out, const Scope *scope, Source source, Error *err)
{
    Parser parser = parser_start(scope, source, err);
    *out = parse_sum(&parser);
    return parser_finish(&parser, out, 1);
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

Status expr_parse_point(Expr out[2], const Scope *scope, Source source, Error *err)
{
    Parser parser = parser_start(scope, source, err);
    Token opening = parser.token;
    bool bracketed = is_bracketed(opening) && accept(&parser, '(');
    out[0] = parse_sum(&parser);
    out[1] = accept(&parser, ',') ? parse_sum(&parser)
                                  : parser_unexpected(&parser, "a comma and then y, as in 'x, y'");
    if (bracketed)
        close_bracket(&parser, opening);
    return parser_finish(&parser, out, 2);
}
