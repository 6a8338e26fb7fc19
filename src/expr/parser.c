/* The steps that the grammar's rules are made of. */
#include "expr/parser.h"

#include "base/memory.h"
#include "expr/tape.h"

Token parser_advance(Parser *parser)
{
    parser->previous = parser->token;
    parser->token = token_after(parser->token);
    return parser->previous;
}

bool parser_accept(Parser *parser, int kind)
{
    if (parser->stopped || parser->token.kind != kind)
        return false;
    parser_advance(parser);
    return true;
}

const Local *parser_local(const Parser *parser, Token name)
{
    const Local *local = parser->locals;
    while (local && !tokens_match(local->name, name))
        local = local->outer;
    return local;
}

bool parser_has_symbol(const Parser *parser, Token name)
{
    const Binding *binding = scope_find(parser->scope, name);
    return parser_local(parser, name) || (binding && binding->kind == BOUND_VALUE);
}

bool parser_awaits(Parser *parser, const Binding *binding)
{
    if (binding->waiting && !parser->faults)
        *APPEND(parser->log->awaited, parser->log->awaited_count) = binding->waiting;
    return binding->waiting;
}

Expr parser_stand_in(const Parser *parser)
{
    return expr_leaf(parser->graph, OP_TIME, 0);
}

Expr parser_skim(Parser *parser, ParseRule rule)
{
    bool was_skimming = parser->skimming;
    parser->skimming = true;
    rule(parser);
    parser->skimming = was_skimming;
    return parser_stand_in(parser);
}

bool parser_constant(const Parser *parser, Expr expr, double *out)
{
    const ExprNode *node = graph_node(parser->graph, expr);
    if (node->uses)
        return false;
    *out = node->value;
    if (node->op != OP_NUMBER) {
        Tape tape = tape_new(parser->graph, &expr, 1);
        double *work = allocate(tape.count, sizeof *work);
        tape_evaluate(&tape, 0, NULL, NULL, work, out);
        free(work);
        tape_free(&tape);
    }
    return true;
}

bool parser_expand(Parser *parser, size_t tokens)
{
    parser->log->expanded += tokens;
    parser->stopped |=
        parser->log->expanded > EXPANSION_LIMIT || graph_size(parser->graph) > GRAPH_LIMIT;
    return !parser->stopped;
}
