#include "model/describe/mathml_names.h"

#include <string.h>
#include <unistr.h>

#include "base/memory.h"
#include "expr/mathml.h"
#include "expr/print.h"
#include "model/latex.h"

static const char letters[] = "αβγδϵεζηθϑικλμνξπϖρϱσςτυϕφχψωΓΔΘΛΞΠΣΥΦΨΩℓℏ";

/* The letter that LaTeX shows for a word such as "theta", or else the word. The caller frees it. */
static char *letter_called(const char *word)
{
    char *command = *word ? latex_symbol(word) : string_copy(""), *found = NULL;
    bool is_letter = *command == '\\' && strcmp(command + 1, word) == 0;
    for (const char *at = letters; is_letter && *at && !found;) {
        char *letter = string_printf("%.*s", u8_strmblen((const uint8_t *)at), at);
        char *its_command = latex_symbol(letter);
        at += strlen(letter);
        found = strcmp(its_command, command) == 0 ? string_copy(letter) : NULL;
        free(its_command);
        free(letter);
    }
    free(command);
    return found ? found : string_copy(word);
}

static void add_token(Text *out, const char *tag, const char *text)
{
    text_printf(out, "<%s>", tag);
    for (; *text; text++)
        if (strchr("<>&\"", *text))
            text_printf(out, "&#%d;", *text);
        else
            text_add_char(out, *text);
    text_printf(out, "</%s>", tag);
}

/* Gives whether it is one character. */
static bool add_word(Text *out, const char *start, size_t length)
{
    char *word = string_printf("%.*s", (int)length, start), *shown = letter_called(word);
    add_token(out, word[strspn(word, "-0123456789")] ? "mi" : "mn", shown);
    bool single = u8_mbsnlen((const uint8_t *)shown, strlen(shown)) == 1;
    free(shown);
    free(word);
    return single;
}

/* Takes `base`. */
static char *with_primes(char *base, int order)
{
    char *primed = string_printf(MATHML_PRIMED("%s", "%.*s"), base, order, "'''");
    free(base);
    return primed;
}

static char *typeset(const char *name, int order)
{
    enum { LONGEST_SUBSCRIPT_OF_WORD = 3 };
    const char *indices = name + strcspn(name, "["), *end = indices;
    size_t suffix = strlen("_dot");
    if ((size_t)(end - name) > suffix && starts_with(end - suffix, "_dot")) {
        end -= suffix;
        order++;
    }
    const char *subscript = name + 1 + strcspn(name + 1, "_0123456789[");
    Text stem = {0}, below = {0}, out = {0};
    bool single = add_word(&stem, name, (size_t)(subscript - name));
    if (!single && *subscript == '_' && end - subscript > LONGEST_SUBSCRIPT_OF_WORD + 1) {
        text_free(&stem); /* words, such as angular_momentum */
        add_word(&stem, name, (size_t)(end - name));
        subscript = end;
    }
    subscript += *subscript == '_' && subscript + 1 < end;
    if (subscript < end)
        add_word(&below, subscript, (size_t)(end - subscript));
    for (const char *at = indices; at && *at; at = strchr(at + 1, '[')) {
        text_separate(&below, MATHML_COMMA);
        add_word(&below, at + 1, strcspn(at + 1, "]"));
    }

    bool dotted = single && (order == 1 || order == 2);
    char *base = dotted ? string_printf("<mover accent=\"true\">%s" MO("%s") "</mover>", stem.data,
                                        order == 1 ? "˙" : "¨")
                        : string_copy(stem.data);
    form_fill(&out, below.length ? "<msub>@0" MROW("@1") "</msub>" : "@0", base, text_get(&below));
    free(base);
    text_free(&below);
    text_free(&stem);
    return order && !dotted ? with_primes(text_take(&out), order) : text_take(&out);
}

char *mathml_symbol(const char *name)
{
    return typeset(name, 0);
}

char *mathml_derivative(const char *name, const char *shown, int order)
{
    char *usual = mathml_symbol(name);
    bool as_typed = strcmp(usual, shown) != 0;
    free(usual);
    return as_typed ? with_primes(string_copy(shown), order) : typeset(name, order);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(**(char **const *)a, **(char **const *)b);
}

void mathml_tell_apart(char **shown, const Symbol *symbols, size_t count)
{
    char ***sorted = allocate(count, sizeof *sorted);
    bool *alike = allocate(count, sizeof *alike);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &shown[i];
    qsort(sorted, count, sizeof *sorted, by_text);
    for (size_t i = 1; i < count; i++)
        if (by_text(&sorted[i - 1], &sorted[i]) == 0)
            alike[sorted[i - 1] - shown] = alike[sorted[i] - shown] = true;
    for (size_t i = 0; i < count; i++)
        if (alike[i]) {
            Text typed = {0};
            add_token(&typed, "mi", symbols[i].name);
            free(shown[i]);
            shown[i] = text_take(&typed);
        }
    free(alike);
    free(sorted);
}
