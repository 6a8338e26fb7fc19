#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"

static char *reserve(Text *text, size_t extra)
{
    if (!text->data || text->length + extra + 1 > text->capacity) {
        text->capacity = 2 * (text->length + extra) + 32;
        text->data = reallocate(text->data, text->capacity, 1);
    }
    return text->data + text->length;
}

void text_add_bytes(Text *text, const void *bytes, size_t count)
{
    char *end = reserve(text, count);
    if (count)
        memcpy(end, bytes, count);
    end[count] = '\0';
    text->length += count;
}

void text_add(Text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_add_char(Text *text, char c)
{
    text_add_bytes(text, &c, 1);
}

void text_vprintf(Text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char *end = reserve(text, 64);
    size_t room = text->capacity - text->length;
    int count = vsnprintf(end, room, format, arguments);
    if (count > 0 && (size_t)count >= room)
        vsnprintf(reserve(text, (size_t)count), (size_t)count + 1, format, again);
    text->length += count > 0 ? (size_t)count : 0;
    va_end(again);
}

void text_printf(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

void text_separate(Text *text, const char *separator)
{
    if (text->length)
        text_add(text, separator);
}

const char *text_get(const Text *text)
{
    return text->data ? text->data : "";
}

char *text_take(Text *text)
{
    char *string = text->data ? text->data : allocate(1, 1);
    *text = (Text){0};
    return string;
}

void text_free(Text *text)
{
    free(text->data);
    *text = (Text){0};
}

char *string_copy(const char *string)
{
    return string ? duplicate(string, strlen(string) + 1, 1) : NULL;
}

char *string_printf(const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return text_take(&text);
}

void strings_free(char **strings, size_t count)
{
    for (size_t i = 0; strings && i < count; i++)
        free(strings[i]);
    free(strings);
}

bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string), tail = strlen(suffix);
    return length >= tail && strcmp(string + length - tail, suffix) == 0;
}

size_t utf8_prefix(const char *string, size_t limit)
{
    size_t length = strnlen(string, limit);
    while (length > 0 && ((unsigned char)string[length] & 0xC0) == 0x80)
        length--;
    return length;
}

NumberText number_text(double value)
{
    NumberText number;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(number.text, sizeof number.text, "%.*g", digits, isnan(value) ? NAN : value);
        if (strtod(number.text, NULL) == value)
            break;
    }
    return number;
}

enum { LONGEST_WORD = 48 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours, ignoring case. */
static size_t edit_distance(const char *a, size_t m, const char *b, size_t n)
{
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= m; i++)
        for (size_t j = 0; j <= n; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            cost[i][j] =
                smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + differ);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[m][n];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate)
{
    size_t m = strlen(suggestion->word), n = strlen(candidate);
    if (m > LONGEST_WORD || n > LONGEST_WORD)
        return;
    /* x[1] is no misspelling of x[7]. */
    const char *word = suggestion->word;
    if (strcmp(word + strcspn(word, "["), candidate + strcspn(candidate, "[")) != 0)
        return;
    size_t distance = edit_distance(suggestion->word, m, candidate, n);
    size_t longer = m > n ? m : n;
    bool near = distance <= (longer + 2) / 3 && distance < longer;
    if (near && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
