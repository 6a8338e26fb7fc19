#include "expr/lexer.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <unistr.h>

#include "base/memory.h"
#include "base/text.h"

/* A character, as the ASCII one that it stands for, or else as one of these classes. */
enum { LETTER = 512, RAISED = 1024 /* plus an ASCII digit or sign */ };

typedef struct {
    int meaning, length;
} Character;

/* The first range that holds a code point decides. Whatever is in none is a letter. */
static const struct {
    unsigned first, last;
    int meaning;
} pasted[] = {
    {0x00A0, 0x00A0, ' '},            /* no-break space */
    {0x2000, 0x200B, ' '},            /* typographic spaces */
    {0x202F, 0x202F, ' '},            /* narrow no-break space */
    {0x205F, 0x2060, ' '},            /* mathematical space, word joiner */
    {0x3000, 0x3000, ' '},            /* ideographic space */
    {0xFEFF, 0xFEFF, ' '},            /* zero-width no-break space */
    {0x2010, 0x2013, '-'},            /* hyphens, en dash */
    {0x2212, 0x2212, '-'},            /* − */
    {0x00D7, 0x00D7, '*'},            /* × */
    {0x00B7, 0x00B7, '*'},            /* · */
    {0x22C5, 0x22C5, '*'},            /* ⋅ */
    {0x2217, 0x2217, '*'},            /* ∗ */
    {0x00F7, 0x00F7, '/'},            /* ÷ */
    {0x2215, 0x2215, '/'},            /* ∕ */
    {0x2019, 0x2019, '\''},           /* ’ */
    {0x2032, 0x2032, '\''},           /* ′ */
    {0x2033, 0x2033, '"'},            /* ″ */
    {0x2264, 0x2264, TOKEN_AT_MOST},  /* ≤ */
    {0x2265, 0x2265, TOKEN_AT_LEAST}, /* ≥ */
    {0x2260, 0x2260, TOKEN_UNEQUAL},  /* ≠ */
    {0x00B0, 0x00B0, TOKEN_DEGREE},   /* ° */
    {0x00BA, 0x00BA, TOKEN_DEGREE},   /* º, its usual stand-in */
    {0x2070, 0x2070, RAISED + '0'},
    {0x00B9, 0x00B9, RAISED + '1'},
    {0x00B2, 0x00B2, RAISED + '2'},
    {0x00B3, 0x00B3, RAISED + '3'},
    {0x2074, 0x2074, RAISED + '4'},
    {0x2075, 0x2075, RAISED + '5'},
    {0x2076, 0x2076, RAISED + '6'},
    {0x2077, 0x2077, RAISED + '7'},
    {0x2078, 0x2078, RAISED + '8'},
    {0x2079, 0x2079, RAISED + '9'},
    {0x207B, 0x207B, RAISED + '-'},
    {0x00B5, 0x00B5, LETTER},      /* µ */
    {0x0080, 0x00BF, TOKEN_OTHER}, /* controls and Latin-1 signs */
    {0x2000, 0x207F, TOKEN_OTHER}, /* punctuation */
    {0x2150, 0x2BFF, TOKEN_OTHER}, /* fractions, arrows, operators */
    {0xFFF0, 0xFFFF, TOKEN_OTHER}, /* specials */
};

static Character character_at(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80) {
        bool letter = isalpha(bytes[0]) || bytes[0] == '_';
        return (Character){letter ? LETTER : isspace(bytes[0]) ? ' ' : bytes[0], 1};
    }
    ucs4_t code;
    int length = u8_strmbtouc(&code, bytes);
    if (length < 0)
        return (Character){TOKEN_OTHER, 1};
    for (size_t i = 0; i < COUNT_OF(pasted); i++)
        if (code >= pasted[i].first && code <= pasted[i].last)
            return (Character){pasted[i].meaning, length};
    return (Character){LETTER, length};
}

static bool is_digit(int meaning)
{
    return meaning >= '0' && meaning <= '9';
}

static bool is_raised_digit(int meaning)
{
    return is_digit(meaning - RAISED);
}

static bool is_in_name(int meaning)
{
    return meaning == LETTER || is_digit(meaning);
}

static bool is_space(int meaning)
{
    return meaning == ' ';
}

static const char *skip(const char *text, bool (*matches)(int meaning))
{
    for (Character c = character_at(text); matches(c.meaning); c = character_at(text))
        text += c.length;
    return text;
}

static const char *skip_number(const char *text)
{
    text = skip(text, is_digit);
    if (*text == '.')
        text = skip(text + 1, is_digit);
    if (*text != 'e' && *text != 'E')
        return text;
    Character sign = character_at(text + 1);
    const char *digits = text + 1 + (sign.meaning == '+' || sign.meaning == '-' ? sign.length : 0);
    return is_digit(*digits) ? skip(digits, is_digit) : text;
}

/* Only indices in the one spelling that elements are named by: not [02], [-0] or [ 2 ]. */
static const char *skip_plain_indices(const char *text)
{
    while (*text == '[') {
        const char *digits = text + 1 + (text[1] == '-'), *end = skip(digits, is_digit);
        if (end == digits || *end != ']' || (*digits == '0' && end != text + 2))
            break;
        text = end + 1;
    }
    return text;
}

/* The kind of the operator of two characters that `text` starts with, else 0. */
static int digraph_at(const char *text)
{
    static const struct {
        const char *spelling;
        int kind;
    } digraphs[] = {{"**", '^'},
                    {"<=", TOKEN_AT_MOST},
                    {">=", TOKEN_AT_LEAST},
                    {"==", TOKEN_EQUAL},
                    {"!=", TOKEN_UNEQUAL}};
    for (size_t i = 0; i < COUNT_OF(digraphs); i++)
        if (text[0] == digraphs[i].spelling[0] && text[1] == digraphs[i].spelling[1])
            return digraphs[i].kind;
    return 0;
}

Token token_first(const char *text)
{
    text = skip(text, is_space);
    Character c = character_at(text);
    int kind = c.meaning;
    const char *end = text + c.length;
    if (kind == TOKEN_END) {
        end = text;
    } else if (is_digit(kind) || (kind == '.' && is_digit(text[1]))) {
        kind = TOKEN_NUMBER;
        end = skip_number(text);
    } else if (kind == LETTER) {
        kind = TOKEN_NAME;
        end = skip_plain_indices(skip(text, is_in_name));
    } else if (kind >= RAISED) {
        const char *digits = is_raised_digit(kind) ? text : end;
        end = skip(digits, is_raised_digit);
        kind = end > digits ? TOKEN_SUPERSCRIPT : TOKEN_OTHER;
    } else if (digraph_at(text)) {
        kind = digraph_at(text);
        end = text + 2;
    } else if (kind <= UCHAR_MAX && !strchr("+-*/^()[]<>,'\"", kind)) {
        kind = TOKEN_OTHER;
    }
    return (Token){kind, text, (int)(end - text)};
}

Token token_after(Token token)
{
    return token_first(token.start + token.length);
}

bool token_is(Token token, const char *word)
{
    return strncmp(token.start, word, (size_t)token.length) == 0 && word[token.length] == '\0';
}

bool tokens_match(Token a, Token b)
{
    return a.length == b.length && memcmp(a.start, b.start, (size_t)a.length) == 0;
}

Token token_stem(Token name)
{
    const char *bracket = memchr(name.start, '[', (size_t)name.length);
    return bracket ? (Token){name.kind, name.start, (int)(bracket - name.start)} : name;
}

/* The token in plain ASCII. The caller frees it. */
static char *plain_text(Token token)
{
    Text plain = {0};
    for (const char *at = token.start; at < token.start + token.length;) {
        Character c = character_at(at);
        text_add_char(&plain, (char)(c.meaning == LETTER ? 'e' : c.meaning % RAISED));
        at += c.length;
    }
    return text_take(&plain);
}

bool token_value(mpq_ptr out, Token token)
{
    char *digits = plain_text(token), *mark = strchr(digits, 'e');
    long exponent = mark ? strtol(mark + 1, NULL, 10) : 0;
    if (mark)
        *mark = '\0';
    bool fits = strlen(digits) <= NUMBER_DIGIT_LIMIT && exponent <= NUMBER_EXPONENT_LIMIT &&
                exponent >= -NUMBER_EXPONENT_LIMIT;
    char *point = strchr(digits, '.');
    if (fits && point) {
        exponent -= (long)strlen(point + 1);
        memmove(point, point + 1, strlen(point));
    }
    if (fits) {
        mpz_set_str(mpq_numref(out), digits, 10);
        mpz_ui_pow_ui(mpq_denref(out), 10, (unsigned long)labs(exponent));
        if (exponent > 0) {
            mpz_mul(mpq_numref(out), mpq_numref(out), mpq_denref(out));
            mpz_set_ui(mpq_denref(out), 1);
        }
        mpq_canonicalize(out);
    }
    free(digits);
    return fits;
}

bool read_primed_name(const char *text, Token *name, int *primes)
{
    *name = token_first(text);
    *primes = 0;
    Token token = token_after(*name);
    for (; token.kind == '\'' || token.kind == '"'; token = token_after(token))
        *primes += token.kind == '"' ? 2 : 1;
    return name->kind == TOKEN_NAME && token.kind == TOKEN_END;
}
