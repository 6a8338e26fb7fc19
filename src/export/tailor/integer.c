/* Constant expressions of integers, in C's grammar. */
#include <ctype.h>

#include "base/memory.h"
#include "export/tailor/code.h"

typedef struct {
    const Code *code;
    CToken *at, *end;
    bool for_if, known;
} IntegerParser;

static long conditional(IntegerParser *parser);

static bool take(IntegerParser *parser, const char *text)
{
    bool found = parser->at != parser->end && is(parser->at, text);
    if (found)
        parser->at = parser->at->next;
    return found;
}

static long operand(IntegerParser *parser)
{
    if (take(parser, "!"))
        return !operand(parser);
    if (take(parser, "-"))
        return -operand(parser);
    if (take(parser, "(")) {
        long value = conditional(parser);
        parser->known &= take(parser, ")");
        return value;
    }
    const CToken *token = parser->at;
    if (token == parser->end || !take(parser, token->text))
        return parser->known = false;
    if (isdigit((unsigned char)*token->text)) {
        char *rest;
        long value = strtol(token->text, &rest, 0);
        parser->known &= !*rest;
        return value;
    }
    for (size_t i = parser->code->integer_count; i-- > 0;)
        if (is(token, parser->code->integers[i].name))
            return parser->code->integers[i].value;
    parser->known &= parser->for_if && is_word(token);
    return 0;
}

/* From the loosest to the tightest. */
static const char *const levels[] = {"||", "&&", "== !=", "< > <= >=", "+ -", "* / %"};

static long apply(IntegerParser *parser, const char *op, long a, long b)
{
    switch (*op) {
    case '|':
        return a || b;
    case '&':
        return a && b;
    case '=':
    case '!':
        return (a == b) == (*op == '=');
    case '<':
    case '>':
        return a == b ? op[1] == '=' : (a < b) == (*op == '<');
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    default:
        parser->known &= b != 0;
        return b == 0 ? 0 : *op == '/' ? a / b : a % b;
    }
}

static long binary(IntegerParser *parser, size_t level)
{
    if (level == COUNT_OF(levels))
        return operand(parser);
    long value = binary(parser, level + 1);
    while (parser->known && parser->at != parser->end && is_any(parser->at, levels[level])) {
        const char *op = parser->at->text;
        parser->at = parser->at->next;
        value = apply(parser, op, value, binary(parser, level + 1));
    }
    return value;
}

static long conditional(IntegerParser *parser)
{
    long condition = binary(parser, 0);
    if (!parser->known || !take(parser, "?"))
        return condition;
    long yes = conditional(parser);
    parser->known &= take(parser, ":");
    long no = conditional(parser);
    return condition ? yes : no;
}

bool evaluate_integer(const Code *code, CToken *from, CToken *to, bool for_if, long *value)
{
    IntegerParser parser = {code, from, to, for_if, true};
    *value = conditional(&parser);
    return parser.known && parser.at == to;
}

void note_integer(Code *code, const char *name, CToken *from, CToken *to)
{
    long value;
    if (evaluate_integer(code, from, to, false, &value))
        *APPEND(code->integers, code->integer_count) = (NamedInteger){name, value};
}
