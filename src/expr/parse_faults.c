/* What to say about an expression that cannot be read. */
#include "expr/parser.h"

#include <string.h>

#include "base/text.h"
#include "expr/functions.h"
#include "expr/hints.h"

enum { CONTEXT_BYTES = 60, QUOTED_BYTES = 60, FAULTS_PER_LINE = 5 };

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static void add_printable(Text *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        text_add_char(out, (unsigned char)text[i] < ' ' || text[i] == '\x7F' ? ' ' : text[i]);
}

/* The line, cut to the stretch around `at`, and a caret below it. */
static void add_excerpt(Text *out, Source source, const char *at)
{
    const char *from = at - source.text > CONTEXT_BYTES ? at - CONTEXT_BYTES : source.text;
    while (from < at && continues_character(*from))
        from++;
    Text line = {0};
    if (from > source.text)
        text_add(&line, "...");
    else if (source.key)
        text_printf(&line, "%.*s = ", (int)utf8_prefix(source.key, QUOTED_BYTES), source.key);
    add_printable(&line, from, (size_t)(at - from));
    int column = 0;
    for (size_t i = 0; i < line.length; i++)
        column += !continues_character(line.data[i]);
    size_t shown = utf8_prefix(at, CONTEXT_BYTES);
    add_printable(&line, at, shown);
    text_printf(out, "\n    %s%s\n    %*s^", text_get(&line), at[shown] ? "..." : "", column, "");
    text_free(&line);
}

/* A line with an index in its key is read once for each element, and a function once a call. */
static bool was_blamed(const Parser *parser)
{
    Place place = parser->source.place, last = parser->log->last_fault;
    return !parser->faults && place.line > 0 && place.line == last.line &&
           place.file == last.file && parser->source.key && strpbrk(parser->source.key, "[(");
}

/* Takes the message. A trial, which has met a waiting name, says nothing. */
static Expr report(Parser *parser, Token at, Text *message)
{
    parser->stopped |= parser->log->awaited_count || was_blamed(parser);
    if (!parser->stopped) {
        parser->log->last_fault = parser->source.place;
        if (*parser->source.text)
            add_excerpt(message, parser->source, at.start);
        error_add(parser->err, parser->source.place, "%s", text_get(message));
    }
    text_free(message);
    parser->stopped |= ++parser->faults >= FAULTS_PER_LINE;
    return expr_integer(parser->graph, 1);
}

Expr parser_stop(Parser *parser, Token at, const char *format, ...)
{
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    Expr stand_in = report(parser, at, &message);
    parser->stopped = true;
    return stand_in;
}

typedef struct {
    char text[QUOTED_BYTES + 1];
} QuotedWord;

static QuotedWord word_of(Token token)
{
    QuotedWord word = {{0}};
    if (token.start)
        memcpy(word.text, token.start,
               utf8_prefix(token.start, token.length < QUOTED_BYTES ? token.length : QUOTED_BYTES));
    return word;
}

static Expr refuse_unit(Parser *parser, Token unit)
{
    static const char *const advice[] = {
        [UNIT_PLAIN] = "give a plain number, in the system's own units",
        [UNIT_TIME] = "a time may be in s or ms",
        [UNIT_ANGLE] = "an angle may be in deg or rad; give anything else as a plain number",
        [UNIT_ANY] = "only deg, rad, s and ms are known; give anything else as a plain number",
    };
    QuotedWord word = word_of(unit);
    bool is_symbol = scope_find(parser->scope, unit);
    return parser_stop(parser, unit, "the unit '%s' cannot be used here: %s%s%s", word.text,
                       advice[parser->scope->unit_kind], is_symbol ? ". To multiply, write *" : "",
                       is_symbol ? word.text : "");
}

/* Two values with nothing between them. */
static Expr refuse_neighbours(Parser *parser)
{
    Token left = parser->previous, right = parser->token;
    if (right.kind == TOKEN_NAME && left.kind == TOKEN_NUMBER && !parser->scope->has_time &&
        !reserved_meaning(right))
        return refuse_unit(parser, right);
    if (left.kind == TOKEN_NUMBER && right.kind == TOKEN_NUMBER)
        return parser_stop(parser, right, "two numbers in a row: '%s' and '%s'", word_of(left).text,
                           word_of(right).text);
    if (token_is(right, "mod") && !parser_has_symbol(parser, right) &&
        token_after(right).kind != '(')
        return parser_stop(parser, right, "for 'a mod b', write mod(a, b)");
    const Binding *called = right.kind == '(' ? scope_find(parser->scope, left) : NULL;
    if (called && called->expr != EXPR_NONE && expr_varies(parser->graph, called->expr) &&
        token_is(token_after(right), "t"))
        return parser_stop(parser, right,
                           "%s is not a function: write it alone for its value now, or %s*(...) "
                           "for a product. Its value at another time, as in a delay equation, "
                           "cannot be used",
                           word_of(left).text, word_of(left).text);
    return parser_stop(parser, right, "an operator is missing; to multiply, write %s*%s",
                       word_of(left).text, word_of(right).text);
}

Expr parser_unexpected(Parser *parser, const char *expected)
{
    Token left = parser->previous, token = parser->token, right = token_after(token);
    if (token.kind == ',' && left.kind == TOKEN_NUMBER && right.kind == TOKEN_NUMBER &&
        right.start == token.start + 1)
        return parser_stop(parser, token,
                           "a decimal comma cannot be used; for a decimal point, write %s.%s",
                           word_of(left).text, word_of(right).text);
    const char *hint = hint_for_operator(token, left);
    if (hint)
        return parser_stop(parser, token, "%s", hint);
    if (token.kind == TOKEN_NAME || token.kind == TOKEN_NUMBER || token.kind == '(')
        return refuse_neighbours(parser);
    if (token.kind == TOKEN_DEGREE && left.kind == TOKEN_NUMBER)
        return refuse_unit(parser, token);
    if (token.kind == TOKEN_END && !left.start)
        return parser_stop(parser, token, "%s has no value",
                           parser->source.key ? parser->source.key : "this");
    if (token.kind == TOKEN_END)
        return parser_stop(parser, token, "the expression ends too soon: expected %s", expected);
    if ((unsigned char)*token.start < ' ')
        return parser_stop(parser, token, "unexpected control character: expected %s", expected);
    return parser_stop(parser, token, "unexpected '%s': expected %s", word_of(token).text,
                       expected);
}

static bool appears_earlier(const Parser *parser, Token name)
{
    Token token = token_first(parser->source.text);
    for (; token.start < name.start; token = token_after(token))
        if (tokens_match(token, name))
            return true;
    return false;
}

Expr parser_bad_name(Parser *parser, Token name, Token at)
{
    const Binding *binding = scope_find(parser->scope, name);
    bool has_value = !binding || binding->kind != BOUND_INDEX;
    if ((binding && has_value && !binding->refusal) ||
        (parser->faults && appears_earlier(parser, at))) {
        parser->faults += !parser->faults;
        return expr_integer(parser->graph, 1);
    }
    QuotedWord word = word_of(name);
    Text message = {0};
    if (!has_value)
        text_printf(&message,
                    "the index %s has no value here; use it in the key too, or within sum(%s, ...)",
                    word.text, word.text);
    else if (binding)
        text_printf(&message, "'%s' %s", word.text, binding->refusal);
    else if (token_is(name, "t"))
        text_add(&message, "this must be a constant, so it cannot use the time t");
    else
        explain_unknown_symbol(&message, parser->scope, word.text);
    return report(parser, at, &message);
}

Expr parser_unknown_function(Parser *parser, Token name)
{
    Text message = {0};
    explain_unknown_function(&message, parser->scope, word_of(name).text);
    Expr stand_in = report(parser, name, &message);
    parser->stopped = true;
    return stand_in;
}

void parser_close(Parser *parser, Token opening)
{
    bool square = opening.kind == '[';
    if (parser->token.kind == TOKEN_END)
        parser_stop(parser, opening, "this '%c' is never closed", square ? '[' : '(');
    else if (!parser_accept(parser, square ? ']' : ')'))
        parser_unexpected(parser, square ? "']'" : "')'");
}

Expr parser_value_of(Parser *parser, Token name, Token at)
{
    const Binding *binding = scope_find(parser->scope, name);
    if (binding && binding->primed && parser_accept(parser, '\''))
        binding = scope_find(parser->scope, name = token_first(binding->primed));
    if (binding && binding->kind == BOUND_VALUE && parser_awaits(parser, binding))
        return parser_stand_in(parser);
    return binding && binding->expr != EXPR_NONE ? binding->expr
                                                 : parser_bad_name(parser, name, at);
}
