/* C source as a list of tokens that can be edited. This folder cuts the kernels' headers down to
 * one kernel: it knows the plain C that they are written in, and is never given a user's C. */
#ifndef EXPORT_TAILOR_CODE_H
#define EXPORT_TAILOR_CODE_H

#include <string.h>

#include "base/text.h"

typedef struct CToken CToken;
struct CToken {
    const char *text;
    const char *above, *beside; /* comments before it, and after it on its line; or NULL */
    const char *heading;        /* the comment that opens its file; or NULL */
    bool spaced, starts_line, after_blank;
    CToken *prev, *next;
    CToken *match; /* a bracket's partner. A macro's definition runs from "#define" to "#end" */
};

typedef struct {
    const char *name;
    long value;
} NamedInteger;

/* Owns every token and string, in or out of a list. Start from {0}. */
typedef struct {
    CToken *list;
    NamedInteger *integers; /* the macros and enumerators whose values are known */
    size_t integer_count;
    void **blocks;
    size_t block_count;
} Code;

void code_free(Code *code);
const char *code_keep(Code *code, char *string); /* Takes the string over. */

/* A list is a ring through a token with the text "", which is given here. */
CToken *list_new(Code *code);
CToken *list_from_text(Code *code, const char *text);
CToken *insert_copy(Code *code, CToken *before, const CToken *token);
void insert_text(Code *code, CToken *before, const char *text);
void match_brackets(CToken *list);

/* Ranges of tokens leave out `to`. The second hands the layout of `from` on to `to`. */
void cut(CToken *from, CToken *to);
void cut_front(CToken *from, CToken *to);
void copy_layout(CToken *to, const CToken *from);

static inline bool is(const CToken *token, const char *text)
{
    return token->text[0] == text[0] && strcmp(token->text, text) == 0;
}

bool word_is_in(const char *word, const char *words); /* which have spaces between them */
bool is_any(const CToken *token, const char *words);
bool is_word(const CToken *token);
bool is_member(const CToken *token); /* it follows . or -> */
bool is_assignment(const CToken *token);
bool opens(const CToken *token);
bool closes(const CToken *token);
bool ends_control(const CToken *token); /* the ) of an if, for or while */

/* The next token that is not inside this one's brackets. */
CToken *skip(const CToken *token);
/* The first of `words`, or closing bracket, from here on at this depth. */
CToken *find_any(CToken *token, const char *words);
CToken *statement_end(CToken *first);
/* The next statement, brace or `else` in the text, whether inside this one or after it. */
CToken *next_statement(CToken *first);
CToken *declaration_end(CToken *first);
/* The { of a function that is defined here; else NULL. */
CToken *function_body(CToken *first);
/* Whether leaving these tokens out can change nothing. */
bool is_pure(const CToken *from, const CToken *to);
/* Removes a statement, but leaves {} where the grammar needs one. */
void remove_statement(Code *code, CToken *first);

/* False unless the tokens are a constant expression of integers. For #if, an unknown name is 0. */
bool evaluate_integer(const Code *code, CToken *from, CToken *to, bool for_if, long *value);
void note_integer(Code *code, const char *name, CToken *from, CToken *to);

#endif
