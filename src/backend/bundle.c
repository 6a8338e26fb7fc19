#include "backend/bundle.h"

#include <ctype.h>
#include <search.h>
#include <string.h>

#include "backend/kernel_cache.h"
#include "base/memory.h"

/* A word that stands before each kernel. */
#define BOUNDARY "PENDULAB_NEXT_KERNEL"

/* Those that do not begin with an underscore. */
static const char keywords[] =
    "asm auto break case char const continue default do double else enum extern float for goto if "
    "inline int long register restrict return short signed sizeof static struct switch typedef "
    "typeof union unsigned void volatile while";

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

static void add_system_includes(Text *out, const char *source)
{
    for (const char *at = source; (at = strstr(at, "\n#include <")); at++)
        text_printf(out, "%.*s\n", (int)strcspn(at + 1, "\n"), at + 1);
}

/* Include guards are among them, so that the next kernel reads each header afresh. */
static void undefine_macros(Text *out, const char *source)
{
    static const char directive[] = "#define ";
    for (const char *at = source; (at = strstr(at, directive));) {
        at += strlen(directive);
        text_printf(out, "#undef %.*s\n", (int)word_length(at), at);
    }
}

char *bundle_join(const char *const *kernels, size_t count)
{
    Text out = {0}, undefinitions = {0};
    for (size_t i = 0; i < embedded_file_count; i++)
        if (kernel_header_folder(&embedded_files[i])) {
            add_system_includes(&out, embedded_files[i].text);
            undefine_macros(&undefinitions, embedded_files[i].text);
        }
    for (size_t i = 0; i < count; i++) {
        text_printf(&out, BOUNDARY "\n%s\n%s", kernels[i], text_get(&undefinitions));
        undefine_macros(&out, kernels[i]);
    }
    text_free(&undefinitions);
    return text_take(&out);
}

static bool starts_word(const char *text)
{
    return isalpha((unsigned char)*text) || *text == '_';
}

/* A word, a number, a quotation or a pragma; or else one character. A number may end at the sign of
 * its exponent, since the rest then passes for another. */
static size_t token_length(const char *text)
{
    size_t length = 1;
    if (starts_word(text))
        return word_length(text);
    if (*text == '#')
        return strcspn(text, "\n");
    if (*text == '"' || *text == '\'') {
        while (text[length] && text[length] != *text)
            length += text[length] == '\\' && text[length + 1] ? 2 : 1;
        return length + (text[length] != 0);
    }
    while (isdigit((unsigned char)*text) &&
           (isalnum((unsigned char)text[length]) || text[length] == '.'))
        length++;
    return length;
}

/* Each is given by its start, in a longer text. */
static int compare_words(const void *left, const void *right)
{
    size_t a = word_length(left), b = word_length(right);
    return a != b ? (a > b) - (a < b) : memcmp(left, right, a);
}

static bool is_word(const char *text, const char *word)
{
    return compare_words(text, word) == 0;
}

/* Puts the words before the next boundary in a tree, and gives where they end. */
static const char *collect_words(void **tree, const char *text)
{
    for (; *text && !is_word(text, BOUNDARY); text += token_length(text))
        if (starts_word(text))
            tsearch(text, tree, compare_words);
    return text;
}

/* Whether the word is the compiler's or libc's. A kernel declares libm's functions for quad itself.
 */
static bool is_shared(const char *word, size_t length, void *const *known)
{
    return *word == '_' || (length > 4 && memcmp(word + length - 4, "f128", 4) == 0) ||
           tfind(word, known, compare_words);
}

/* Copies up to the next boundary, and gives where that is. */
static const char *rename_kernel(Text *out, const char *text, size_t number, const char *symbol,
                                 void *const *known)
{
    int depth = 0, attribute_names = -1; /* depths of parentheses */
    for (size_t length; *text && !is_word(text, BOUNDARY); text += length) {
        length = token_length(text);
        depth += (*text == '(') - (*text == ')');
        if (is_word(text, "__attribute__"))
            attribute_names = depth + 2;
        else if (*text == ')' && depth == attribute_names - 2)
            attribute_names = -1;
        if (is_word(text, KERNEL_SYMBOL)) {
            text_add(out, symbol);
            continue;
        }
        text_add_bytes(out, text, length);
        if (starts_word(text) && depth != attribute_names && !is_shared(text, length, known))
            text_printf(out, "_k%zu", number);
    }
    return text;
}

static void keep_word(void *word)
{
    (void)word;
}

char *bundle_rename(const char *preprocessed, const char *const *symbols, size_t count)
{
    void *known = NULL;
    collect_words(&known, keywords);
    const char *at = collect_words(&known, preprocessed);
    Text out = {0};
    text_add_bytes(&out, preprocessed, (size_t)(at - preprocessed));
    size_t found = 0;
    for (; *at && found < count; found++)
        at = rename_kernel(&out, at + strlen(BOUNDARY), found, symbols[found], &known);
    tdestroy(known, keep_word);
    if (found == count && !*at)
        return text_take(&out);
    text_free(&out);
    return NULL;
}
