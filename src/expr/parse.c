/* Reads a user's expressions, within the limits on their size. */
#include "expr/parse.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "expr/calls.h"
#include "expr/functions.h"
#include "expr/grammar.h"
#include "expr/indexed.h"
#include "expr/subgraph.h"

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
    if (parser->faults || parser->skimming || parser->log->awaited_count)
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
    ParseLog *log = parser->log;
    if (log->keeps_differentiated && used.count > 1)
        *APPEND(log->differentiated, log->differentiated_count) =
            (Differentiated){expr, parser->source.place};
    expr = expr_time_derivative(parser->graph, expr, parser->scope->rates);
    check_graph_size(parser, at);
    return expr;
}

static bool is_too_large(const Parser *parser)
{
    return graph_size(parser->graph) > GRAPH_LIMIT || parser->log->expanded > EXPANSION_LIMIT;
}

/* `log` serves if the scope has none. */
static Parser parser_start(const Scope *scope, ParseLog *log, Source source, Error *err)
{
    Parser parser = {scope,
                     scope->graph,
                     source,
                     err,
                     time_derivative,
                     .token = token_first(source.text),
                     .log = scope->log ? scope->log : log};
    if (is_too_large(&parser) && err->count > 0) { /* it has been said */
        parser.stopped = parser.began_too_large = true;
        parser.faults++;
    }
    if (strlen(source.text) > EXPRESSION_BYTE_LIMIT)
        parser_stop(&parser, parser.token, "this expression is longer than %d bytes",
                    EXPRESSION_BYTE_LIMIT);
    return parser;
}

static Status parser_finish(Parser *parser, Expr *out, size_t count)
{
    Token first = token_first(parser->source.text);
    if (is_too_large(parser) && !parser->began_too_large) {
        parser->stopped = false;
        parser->log->awaited_count = 0;
    }
    check_graph_size(parser, first);
    if (parser->log->expanded > EXPANSION_LIMIT)
        parser_stop(parser, first,
                    "written out, the sums and own functions are too long: the limit is %d names, "
                    "numbers and signs in all",
                    EXPANSION_LIMIT);
    if (parser->token.kind != TOKEN_END)
        parser_unexpected(parser, "an operator");
    bool failed = parser->faults || parser->log->awaited_count;
    for (size_t i = 0; failed && i < count; i++)
        out[i] = EXPR_NONE;
    return failed ? BAD_INPUT : OK;
}

Status expr_parse(Expr *out, const Scope *scope, Source source, Error *err)
{
    ParseLog log = {0};
    Parser parser = parser_start(scope, &log, source, err);
    *out = grammar_expression(&parser);
    return parser_finish(&parser, out, 1);
}

Status expr_parse_point(Expr out[2], const Scope *scope, Source source, Error *err)
{
    ParseLog log = {0};
    Parser parser = parser_start(scope, &log, source, err);
    grammar_point(&parser, out);
    return parser_finish(&parser, out, 2);
}

Status expr_parse_index(long *out, const Scope *scope, Source source, Error *err)
{
    ParseLog log = {0};
    Parser parser = parser_start(scope, &log, source, err);
    parse_index(&parser, out, grammar_expression);
    return parser_finish(&parser, NULL, 0);
}

Status expr_parse_elements(Text *out, const Scope *scope, Source source, Error *err)
{
    ParseLog log = {0};
    Parser parser = parser_start(scope, &log, source, err);
    const char *copied = source.text;
    while (parser.token.kind != TOKEN_END && !parser.stopped) {
        Token name = parser_advance(&parser);
        if (name.kind != TOKEN_NAME || parser.token.kind != '[')
            continue;
        text_add_bytes(out, copied, (size_t)(name.start - copied));
        parse_element_name(&parser, out, name, grammar_expression);
        copied = parser.previous.start + parser.previous.length;
    }
    text_add(out, copied);
    return parser_finish(&parser, NULL, 0);
}

Status expr_check_function(const Scope *scope, Source source, Error *err)
{
    ParseLog log = {0};
    Parser parser = parser_start(scope, &log, source, err);
    Expr arguments[ARGUMENT_LIMIT];
    for (size_t i = 0; i < ARGUMENT_LIMIT; i++)
        arguments[i] = parser_stand_in(&parser);
    parser.skimming = true;
    parse_body(&parser, source, arguments, grammar_expression);
    parser.token = token_first("");
    return parser_finish(&parser, NULL, 0);
}
