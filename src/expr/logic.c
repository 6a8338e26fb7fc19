#include "expr/logic.h"

#include "base/memory.h"
#include "expr/condition.h"
#include "expr/subgraph.h"

static Expr apply(const Parser *parser, Op op, Expr a, Expr b)
{
    return expr_logical(parser->graph, op, (Expr[]){a, b, EXPR_NONE});
}

/* Whether it changes only by jumps, as floor(t) and a comparison do. */
static bool is_stepwise(const ExprGraph *graph, Expr expr)
{
    Subgraph used = subgraph_of(graph, &expr, 1);
    bool *slides = allocate(used.count, sizeof *slides);
    for (size_t i = 0; i < used.count; i++) {
        const ExprNode *node = graph_node(graph, used.nodes[i]);
        slides[i] = node->op == OP_STATE || node->op == OP_TIME;
        for (int k = op_is_branch(node->op); k < op_arity(node->op); k++)
            slides[i] |= op_table[node->op].rule != RULE_LEVEL &&
                         slides[subgraph_index(&used, node->operand[k])];
    }
    bool stepwise = !slides[subgraph_index(&used, expr)];
    free(slides);
    free(used.nodes);
    return stepwise;
}

/* A value that slides is equal to another only for an instant, which every step would miss. */
static Expr compare_equality(Parser *parser, Token sign, Expr a, Expr b)
{
    if (!parser->skimming && !(is_stepwise(parser->graph, a) && is_stepwise(parser->graph, b)))
        return parser_stop(
            parser, sign,
            "'%.*s' is only for indices, parameters and steps such as floor(t): what "
            "changes smoothly is equal for just an instant; compare with <, <=, > or >=",
            sign.length, sign.start);
    Expr equal = apply(parser, OP_NOT, expr_sub(parser->graph, a, b), EXPR_NONE);
    return sign.kind == TOKEN_EQUAL ? equal : apply(parser, OP_NOT, equal, EXPR_NONE);
}

/* comparison = sum {sign sum}, where a < x < b is a < x and x < b */
static Expr parse_comparison(Parser *parser, ParseRule sum)
{
    static const struct {
        int kind;
        Op op;
    } signs[] = {
        {'<', OP_LESS},        {TOKEN_AT_MOST, OP_LESS_EQUAL},
        {'>', OP_GREATER},     {TOKEN_AT_LEAST, OP_GREATER_EQUAL},
        {TOKEN_EQUAL, OP_NOT}, {TOKEN_UNEQUAL, OP_NOT},
    };
    Expr left = sum(parser), all = EXPR_NONE;
    for (;;) {
        size_t i = 0;
        while (i < COUNT_OF(signs) && !parser_accept(parser, signs[i].kind))
            i++;
        if (i == COUNT_OF(signs))
            return all == EXPR_NONE ? left : all;
        Token sign = parser->previous;
        Expr right = sum(parser);
        Expr holds = signs[i].op == OP_NOT ? compare_equality(parser, sign, left, right)
                                           : apply(parser, signs[i].op, left, right);
        all = all == EXPR_NONE ? holds : apply(parser, OP_AND, all, holds);
        left = right;
    }
}

static bool accept_word(Parser *parser, Op op)
{
    return token_is(parser->token, op_table[op].name) && parser_accept(parser, TOKEN_NAME);
}

/* A symbol may be called `not`. The word is then the operator only right before a value. */
static bool accept_not(Parser *parser)
{
    if (parser->token.kind != TOKEN_NAME || !token_is(parser->token, op_table[OP_NOT].name))
        return false;
    Token next = token_after(parser->token);
    const Binding *binding = scope_find(parser->scope, parser->token);
    bool before_value = (next.kind == '(' && !(binding && binding->kind == BOUND_FUNCTION)) ||
                        next.kind == TOKEN_NUMBER ||
                        (next.kind == TOKEN_NAME && parser_has_symbol(parser, next));
    bool is_taken = binding || parser_local(parser, parser->token);
    return (before_value || !is_taken) && accept_word(parser, OP_NOT);
}

/* negation = {"not"} comparison */
static Expr parse_negation(Parser *parser, ParseRule sum)
{
    size_t count = 0;
    while (accept_not(parser))
        count++;
    Expr value = parse_comparison(parser, sum);
    for (size_t i = 0; count && i < 2 - count % 2; i++)
        value = apply(parser, OP_NOT, value, EXPR_NONE);
    return value;
}

/* logic = conjunction {"or" conjunction}; conjunction = negation {"and" negation} */
static Expr parse_joined(Parser *parser, ParseRule sum, Op op)
{
    Expr all = EXPR_NONE;
    do {
        /* As in `i > 1 and x[i - 1] > 0`, what cannot matter may name no element. */
        bool was_skimming = parser->skimming;
        bool settled = all != EXPR_NONE && expr_as_rational(parser->graph, all) &&
                       expr_is_zero(parser->graph, all) == (op == OP_AND);
        parser->skimming |= settled;
        Expr next = op == OP_OR ? parse_joined(parser, sum, OP_AND) : parse_negation(parser, sum);
        parser->skimming = was_skimming;
        all = all == EXPR_NONE ? next : apply(parser, op, all, settled ? all : next);
    } while (accept_word(parser, op));
    return all;
}

Expr parse_logic(Parser *parser, ParseRule sum)
{
    return parse_joined(parser, sum, OP_OR);
}
