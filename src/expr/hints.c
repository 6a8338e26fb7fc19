#include "expr/hints.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "expr/functions.h"

const char *hint_for_operator(Token token, Token before)
{
    static const char *const hints[][2] = {
        {"&", "unexpected '&': write 'and'"},
        {"|", "unexpected '|': write 'or', or abs(x) for |x|"},
        {"!", "unexpected '!': write 'not'; there is no factorial"},
        {"?", "unexpected '?': for c ? a : b, write if(c, a, b)"},
        {"%", "unexpected '%': for a % b, write mod(a, b), which has the sign of b"},
        {"=", "unexpected '=': compare with <, <=, > or >=, and indices also with == or !="},
        {"[", "unexpected '[': square brackets hold an index, as in x[i]'; group with ( )"},
    };
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (token_is(token, hints[i][0]) && token.length)
            return hints[i][1];
    if (token.kind == TOKEN_NAME && token_is(token, "if"))
        return "for 'a if c else b', write if(c, a, b)";
    if (before.length && before.start[before.length - 1] == ']' && token_is(token, "_dot"))
        return "the velocity of x[i] is x[i]', or x_dot[i]";
    if (token.kind == '/' && before.kind == '/')
        return "for a // b, write floor(a/b); a comment starts with ; or #";
    return NULL;
}

/* Compares the indices of two elements as numbers. */
static bool element_precedes(const char *a, const char *b)
{
    while ((a = strchr(a, '[')) && (b = strchr(b, '['))) {
        long i = strtol(++a, NULL, 10), j = strtol(++b, NULL, 10);
        if (i != j)
            return i < j;
    }
    return false;
}

/* False if no element has this name's stem. */
static bool explain_missing_element(Text *message, const Scope *scope, const char *name)
{
    Token stem = token_stem(token_first(name));
    const char *first = NULL, *last = NULL;
    for (size_t i = 0; i < scope->count; i++) {
        const char *other = scope->bindings[i].name;
        if (strncmp(other, name, (size_t)stem.length) != 0 || other[stem.length] != '[')
            continue;
        first = !first || element_precedes(other, first) ? other : first;
        last = !last || element_precedes(last, other) ? other : last;
    }
    if (first && name[stem.length])
        text_printf(message,
                    "%s is out of range: the elements run from %s to %s; give it a value in "
                    "[definitions], or change the index",
                    name, first, last);
    else if (first)
        text_printf(message, "'%s' needs an index, as in %s", name, first);
    return first;
}

void explain_unknown_symbol(Text *message, const Scope *scope, const char *name)
{
    if (explain_missing_element(message, scope, name))
        return;
    Suggestion suggestion = {.word = name};
    Token stem = token_stem(token_first(name));
    for (size_t i = 0; i < scope->count; i++)
        if (scope->bindings[i].kind == BOUND_VALUE)
            suggestion_offer(&suggestion, scope->bindings[i].name);
    if (strcasecmp(name, "pi") == 0)
        suggestion.best = "pi";
    text_printf(message, "unknown symbol '%s'", name);
    if (name[stem.length] && scope_find(scope, stem))
        text_printf(message, "; %.*s has no elements", stem.length, name);
    else if (strcmp(name, "e") == 0)
        text_add(message, "; for powers of Euler's number, write exp(...)");
    else if (strcasecmp(name, "inf") == 0 || strcasecmp(name, "nan") == 0)
        text_add(message, "; a value must be finite");
    else if (suggestion.best)
        text_printf(message, "; did you mean '%s'?", suggestion.best);
    else if (scope->advice)
        text_printf(message, "; %s", scope->advice);
    else if (scope->has_time)
        text_add(message, "; give it a value in [parameters]");
    else if (scope->count == 0)
        text_add(message, "; expected a number");
}

/* Functions that other languages have, and their exact meaning in this one. */
static const char *const equivalents[][2] = {
    {"sine", "sin(x)"},
    {"cosine", "cos(x)"},
    {"tg", "tan(x)"},
    {"sgn", "sign(x)"},
    {"fabs", "abs(x)"},
    {"absolute", "abs(x)"},
    {"square", "x^2"},
    {"exp2", "2^x"},
    {"exp10", "10^x"},
    {"coth", "1/tanh(x)"},
    {"csch", "1/sinh(x)"},
    {"erfc", "1 - erf(x)"},
    {"sind", "sin(x deg)"},
    {"cosd", "cos(x deg)"},
    {"tand", "tan(x deg)"},
    {"radians", "x*pi/180"},
    {"deg2rad", "x*pi/180"},
    {"degrees", "x*180/pi"},
    {"rad2deg", "x*180/pi"},
    {"power", "x^y"},
    {"minimum", "min(x, y)"},
    {"maximum", "max(x, y)"},
    {"clip", "clamp(x, lo, hi)"},
    {"where", "if(c, a, b)"},
    {"ifelse", "if(c, a, b)"},
    {"piecewise", "if(c1, a, if(c2, b, otherwise))"},
    {"interp", "a [table NAME] section, and call NAME(x)"},
};

/* The same letters, but for their case or for two neighbours that changed places. Any other slip
 * is too often the name of another function: log10 for log1p, sinc for sin, erfc for erf. */
static bool is_slip_for(const char *word, const char *name)
{
    size_t same = 0;
    while (word[same] && strncasecmp(word + same, name + same, 1) == 0)
        same++;
    word += same;
    name += same;
    if (!*word || !*name)
        return *word == *name;
    return word[0] == name[1] && word[1] == name[0] && strcmp(word + 2, name + 2) == 0;
}

void explain_unknown_function(Text *message, const Scope *scope, const char *name)
{
    text_printf(message, "unknown function '%s'", name);
    for (size_t i = 0; i < COUNT_OF(equivalents); i++)
        if (strcasecmp(name, equivalents[i][0]) == 0) {
            text_printf(message, "; write %s", equivalents[i][1]);
            return;
        }
    const char *meant = NULL;
    for (size_t i = 0; i < operation_count; i++)
        if (op_table[i].is_function && is_slip_for(name, op_table[i].name))
            meant = op_table[i].name;
    for (size_t i = 0; i < scope->count; i++)
        if (scope->bindings[i].kind == BOUND_FUNCTION && is_slip_for(name, scope->bindings[i].name))
            meant = scope->bindings[i].name;
    if (meant)
        text_printf(message, "; did you mean '%s'?", meant);
    else if (scope->has_time)
        text_printf(message, "; define it in [definitions], as in '%s(x) = ...'", name);
}
