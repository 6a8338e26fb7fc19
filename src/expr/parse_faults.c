/* What to say about an expression that cannot be read. */
#include "expr/parser.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/text.h"
#include "expr/functions.h"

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

/* Takes the message. */
static Expr report(Parser *parser, Token at, Text *message)
{
    if (!parser->stopped) {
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
} Word;

static Word word_of(Token token)
{
    Word word = {{0}};
    if (token.start)
        memcpy(word.text, token.start,
               utf8_prefix(token.start, token.length < QUOTED_BYTES ? token.length : QUOTED_BYTES));
    return word;
}

static Expr refuse_unit(Parser *parser, Token unit)
{
    static const char *const advice[] = {
        [QUANTITY_PLAIN] = "give a plain number, in the system's own units",
        [QUANTITY_TIME] = "a time may be in s or ms",
        [QUANTITY_ANGLE] = "an angle may be in deg or rad; give anything else as a plain number",
        [QUANTITY_ANY] = "only deg, rad, s and ms are known; give anything else as a plain number",
    };
    Word word = word_of(unit);
    bool is_symbol = scope_find(parser->scope, unit);
    return parser_stop(parser, unit, "the unit '%s' cannot be used here: %s%s%s", word.text,
                       advice[parser->scope->quantity], is_symbol ? ". To multiply, write *" : "",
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

static void add_suggestion(Text *message, const char *best)
{
    if (best)
        text_printf(message, "; did you mean '%s'?", best);
}

static bool appears_earlier(const Parser *parser, Token name)
{
    Token token = token_first(parser->source.text);
    for (; token.start < name.start; token = token_after(token))
        if (token.length == name.length && memcmp(token.start, name.start, name.length) == 0)
            return true;
    return false;
}

static void explain_unknown(Text *message, const Scope *scope, const char *name)
{
    Suggestion suggestion = {.word = name};
    for (size_t i = 0; i < scope->count; i++)
        suggestion_offer(&suggestion, scope->bindings[i].name);
    suggestion_offer(&suggestion, "pi");
    text_printf(message, "unknown symbol '%s'", name);
    if (strcmp(name, "e") == 0)
        text_add(message, "; for powers of Euler's number, write exp(...)");
    else if (strcasecmp(name, "inf") == 0 || strcasecmp(name, "nan") == 0)
        text_add(message, "; a value must be finite");
    else if (!suggestion.best && scope->has_time)
        text_add(message, "; give it a value in [parameters]");
    else if (!suggestion.best && scope->count == 0)
        text_add(message, "; expected a number");
    else
        add_suggestion(message, suggestion.best);
}

Expr parser_bad_name(Parser *parser, Token name)
{
    const Binding *binding = scope_find(parser->scope, name);
    if ((binding && !binding->refusal) || (parser->faults && appears_earlier(parser, name))) {
        parser->faults += !parser->faults;
        return expr_integer(parser->graph, 1);
    }
    Word word = word_of(name);
    Text message = {0};
    if (binding)
        text_printf(&message, "'%s' %s", word.text, binding->refusal);
    else if (token_is(name, "t"))
        text_add(&message, "this must be a constant, so it cannot use the time t");
    else
        explain_unknown(&message, parser->scope, word.text);
    return report(parser, name, &message);
}

Expr parser_unknown_function(Parser *parser, Token name)
{
    static const struct {
        const char *elsewhere, *here;
    } synonyms[] = {{"ln", "log"},      {"arcsin", "asin"}, {"arccos", "acos"},
                    {"arctan", "atan"}, {"pow", "^"},       {"sgn", "sign"}};
    Word word = word_of(name);
    Suggestion suggestion = {.word = word.text};
    for (size_t i = 0; i < expr_function_count; i++)
        suggestion_offer(&suggestion, expr_functions[i].name);
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (token_is(name, synonyms[i].elsewhere))
            suggestion.best = synonyms[i].here;
    Text message = {0};
    text_printf(&message, "unknown function '%s'", word.text);
    add_suggestion(&message, suggestion.best);
    Expr stand_in = report(parser, name, &message);
    parser->stopped = true;
    return stand_in;
}
