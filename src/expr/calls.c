#include "expr/calls.h"

#include "expr/functions.h"

static size_t token_count(const char *text)
{
    size_t count = 1;
    for (Token token = token_first(text); token.kind != TOKEN_END; token = token_after(token))
        count++;
    return count;
}

Expr parse_body(Parser *parser, Source body, const Expr *arguments, ParseRule expression)
{
    Signature signature;
    Local locals[ARGUMENT_LIMIT];
    read_signature(&signature, body.key);
    Parser inner = *parser;
    inner.source = body;
    inner.token = token_first(body.text);
    inner.previous = (Token){0};
    inner.locals = NULL;
    for (size_t i = 0; i < signature.arity; i++) {
        locals[i] = (Local){signature.arguments[i], arguments[i], inner.locals};
        inner.locals = &locals[i];
    }
    Expr value = expression(&inner);
    if (inner.token.kind != TOKEN_END && !inner.stopped)
        parser_unexpected(&inner, "an operator");
    parser->faults = inner.faults;
    parser->stopped = inner.stopped;
    return value;
}

/* A prime gives a table's slope.
 * call = name ["'"] "(" expression {"," expression} ")" */
Expr parse_named_call(Parser *parser, Token at, const Binding *binding, ParseRule expression)
{
    const NamedFunction *function = &binding->function;
    bool slope = !function->body.text && !binding->waiting && parser->token.kind == '\'' &&
                 token_after(parser->token).kind == '(' && parser_accept(parser, '\'');
    if (!parser_accept(parser, '('))
        return parser_stop(parser, at, "%s is a function: write %s(...)%s", binding->name,
                           binding->name,
                           parser->token.kind == '\''
                               ? ". A prime is a time derivative, so write out its slope as a "
                                 "function of its own"
                               : "");
    Token opening = parser->previous;
    Expr arguments[ARGUMENT_LIMIT + 1] = {0};
    size_t count = 0;
    for (bool more = parser->token.kind != ')'; more; count++) {
        arguments[count < ARGUMENT_LIMIT ? count : ARGUMENT_LIMIT] = expression(parser);
        more = parser_accept(parser, ',');
    }
    parser_close(parser, opening);
    if (parser_awaits(parser, binding))
        return parser_stand_in(parser);
    if (!function->build && !function->body.text)
        return parser_bad_name(parser, token_first(binding->name), at);
    if (count != function->arity)
        return parser_stop(parser, at, "%s takes %zu argument%s, not %zu", binding->name,
                           function->arity, function->arity == 1 ? "" : "s", count);
    if (parser->skimming || parser->faults || parser->stopped)
        return parser_stand_in(parser);
    if (function->build) {
        Expr value = function->build(parser->graph, function->data, arguments);
        ExprNode table = *graph_node(parser->graph, value);
        return slope ? expr_apply(parser->graph, OP_TABLE_SLOPE, table.operand) : value;
    }
    return parser_expand(parser, token_count(function->body.text))
               ? parse_body(parser, function->body, arguments, expression)
               : parser_stand_in(parser);
}
