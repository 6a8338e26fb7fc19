#include "expr/indexed.h"

#include <math.h>

bool parse_index(Parser *parser, long *out, ParseRule expression)
{
    Token at = parser->token;
    Expr index = expression(parser);
    double value;
    if (parser->skimming || parser->faults || parser->stopped)
        return false;
    if (!parser_constant(parser, index, &value)) {
        parser_stop(parser, at,
                    "an index must be known before the run: use numbers, [indices], and "
                    "parameters named in the brackets themselves");
    } else if (value != floor(value)) {
        parser_stop(parser, at, "an index must be a whole number, but this is %g", value);
    } else if (fabs(value) > INDEX_LIMIT) {
        parser_stop(parser, at, "this index is %g, beyond the limit of %d", value, INDEX_LIMIT);
    } else {
        *out = (long)value;
        return true;
    }
    return false;
}

/* element = name {"[" expression {"," expression} "]"} */
bool parse_element_name(Parser *parser, Text *out, Token name, ParseRule expression)
{
    bool known = true;
    text_add_bytes(out, name.start, (size_t)name.length);
    while (parser_accept(parser, '[')) {
        Token opening = parser->previous;
        do {
            long index = 0;
            known &= parse_index(parser, &index, expression);
            text_printf(out, "[%ld]", index);
        } while (parser_accept(parser, ','));
        parser_close(parser, opening);
    }
    return known && !parser->stopped;
}

/* The comma or closing bracket that ends an argument. Adds the tokens before it to *count. */
static Token argument_end(Token token, size_t *count)
{
    for (int depth = 0; token.kind != TOKEN_END; token = token_after(token), ++*count) {
        depth +=
            (token.kind == '(' || token.kind == '[') - (token.kind == ')' || token.kind == ']');
        if (depth < 0 || (depth == 0 && token.kind == ','))
            break;
    }
    return token;
}

/* A sum's term and condition, which are read again for each value of its index. */
typedef struct {
    Token before_term, before_condition; /* the second is a comma only if there is a condition */
    size_t term_length, condition_length;
} Summand;

static Expr parse_after(Parser *parser, Token comma, ParseRule expression)
{
    parser->token = comma;
    parser_advance(parser);
    return expression(parser);
}

/* The condition comes first, since a term that it leaves out may name no element. */
static Expr parse_term(Parser *parser, const Summand *summand, ParseRule expression)
{
    double wanted = 1;
    if (summand->before_condition.kind == ',' && parser_expand(parser, summand->condition_length)) {
        Expr condition = parse_after(parser, summand->before_condition, expression);
        if (!parser_constant(parser, condition, &wanted) || (wanted != 0 && wanted != 1))
            return parser_stop(parser, token_after(summand->before_condition),
                               "a sum's third part is a condition on indices, such as j > i; for "
                               "any other, use if(condition, term, 0) as the term");
    }
    if (wanted == 0 || !parser_expand(parser, summand->term_length + 1))
        return expr_integer(parser->graph, 0);
    return parse_after(parser, summand->before_term, expression);
}

/* Reads to the closing bracket once, which finds the faults of terms that are all left out too. */
static void skim_summand(Parser *parser, Token opening, ParseRule expression)
{
    parser_skim(parser, expression);
    if (parser_accept(parser, ','))
        parser_skim(parser, expression);
    parser_close(parser, opening);
}

/* indexed sum = "sum" "(" index "," expression ["," expression] ")" */
Expr parse_indexed_sum(Parser *parser, ParseRule expression)
{
    Token opening = parser_advance(parser), name = parser->token;
    const Binding *index = name.kind == TOKEN_NAME ? scope_find(parser->scope, name) : NULL;
    if (!index || index->kind != BOUND_INDEX || token_after(name).kind != ',')
        return parser_stop(parser, name,
                           "a sum starts with an index, as in sum(i, x[i]), whose range is in "
                           "[indices], as in 'i = 1..10'");
    if (parser_local(parser, name))
        return parser_stop(parser, name, "%s has a value here already; sum over another index",
                           index->name);
    parser_advance(parser);
    Summand summand = {.before_term = parser_advance(parser)};
    summand.before_condition = argument_end(parser->token, &summand.term_length);
    argument_end(token_after(summand.before_condition), &summand.condition_length);

    Local local = {name, parser_stand_in(parser), parser->locals};
    parser->locals = &local;
    skim_summand(parser, opening, expression);
    Token closing = parser->previous;
    Expr sum = parser->skimming ? local.expr : expr_integer(parser->graph, 0);
    for (long i = index->range.first;
         i <= index->range.last && !parser->skimming && !parser->faults && !parser->stopped; i++) {
        local.expr = expr_integer(parser->graph, i);
        sum = expr_add(parser->graph, sum, parse_term(parser, &summand, expression));
    }
    parser->locals = local.outer;
    parser->token = closing;
    parser_advance(parser);
    return sum;
}
