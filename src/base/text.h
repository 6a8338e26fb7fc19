/* Growing strings, numbers as text, and spelling suggestions. The program never leaves the C
 * locale. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/status.h"

/* Start from {0}; release with text_free or text_take. */
typedef struct {
    char *data;
    size_t length, capacity;
} Text;

void text_add(Text *text, const char *string);
void text_add_bytes(Text *text, const void *bytes, size_t count);
void text_add_char(Text *text, char c);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
/* Adds `separator` unless the text is empty. */
void text_separate(Text *text, const char *separator);
const char *text_get(const Text *text) __attribute__((returns_nonnull));
/* Hands the string to the caller, and leaves the text empty. */
char *text_take(Text *text) __attribute__((returns_nonnull));
void text_free(Text *text);

/* The caller frees these. string_copy(NULL) is NULL. */
char *string_copy(const char *string);
char *string_printf(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));
/* Frees `count` strings and their array. */
void strings_free(char **strings, size_t count);

bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);
/* The length of the longest prefix of at most `limit` bytes that splits no UTF-8 character. */
size_t utf8_prefix(const char *string, size_t limit);

typedef struct {
    char text[32];
} NumberText;

/* A short decimal that reads back as exactly `value`. */
NumberText number_text(double value);

/* Finds the candidate nearest to a mistyped word: set `word`, offer each, then read `best`,
 * which stays NULL if none is near. */
typedef struct {
    const char *word, *best;
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);

#endif
