/* The words of the expression language, typed in ASCII or pasted from a document. */
#ifndef EXPR_LEXER_H
#define EXPR_LEXER_H

#include <stdbool.h>
#include <stddef.h>

#include <gmp.h>

/* An operator, bracket, comma or prime has its ASCII character as its kind; `**` is '^'.
 * An element with plain numbers for its indices, such as x[2] or a[1][-1], is one name. */
enum {
    TOKEN_END = 0,
    TOKEN_NUMBER = 256,
    TOKEN_NAME,
    TOKEN_SUPERSCRIPT,
    TOKEN_DEGREE,
    TOKEN_AT_MOST,
    TOKEN_AT_LEAST,
    TOKEN_EQUAL,
    TOKEN_UNEQUAL,
    TOKEN_OTHER
};

/* Borrows its text. */
typedef struct {
    int kind;
    const char *start;
    int length;
} Token;

/* The first token of `text`, and the one after `token`. */
Token token_first(const char *text);
Token token_after(Token token);
bool token_is(Token token, const char *word);
bool tokens_match(Token a, Token b);
/* A name without its indices: the x of x[2]. */
Token token_stem(Token name);

enum { NUMBER_DIGIT_LIMIT = 1000, NUMBER_EXPONENT_LIMIT = 1000 };

/* The exact value of a number or a superscript; false if it is past those limits. */
bool token_value(mpq_ptr out, Token token);

/* Reads a text that is one name and then any primes, such as x''. False for any other text. */
bool read_primed_name(const char *text, Token *name, int *primes);

#endif
