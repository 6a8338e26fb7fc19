#include "model/latex.h"

#include <string.h>

#include "base/memory.h"

static const struct {
    const char *name, *letter;
} greek[] = {
    {"alpha", "α"},  {"beta", "β"},  {"gamma", "γ"},  {"delta", "δ"},   {"epsilon", "ε"},
    {"zeta", "ζ"},   {"eta", "η"},   {"theta", "θ"},  {"iota", "ι"},    {"kappa", "κ"},
    {"lambda", "λ"}, {"mu", "μ"},    {"mu", "µ"},     {"nu", "ν"},      {"xi", "ξ"},
    {"rho", "ρ"},    {"sigma", "σ"}, {"tau", "τ"},    {"upsilon", "υ"}, {"phi", "φ"},
    {"phi", "ϕ"},    {"chi", "χ"},   {"psi", "ψ"},    {"omega", "ω"},   {"Gamma", "Γ"},
    {"Delta", "Δ"},  {"Theta", "Θ"}, {"Lambda", "Λ"}, {"Xi", "Ξ"},      {"Sigma", "Σ"},
    {"Phi", "Φ"},    {"Psi", "Ψ"},   {"Omega", "Ω"},  {"ell", "ℓ"},
};

void latex_add_words(Text *out, const char *words)
{
    for (; *words; words++)
        if (strchr("#$%&_{}", *words))
            text_printf(out, "\\%c", *words);
        else if (strchr("\\^~", *words))
            text_printf(out, "{\\char%d}", *words);
        else
            text_add_char(out, *words);
}

static void add_word(Text *out, const char *word)
{
    for (size_t i = 0; i < COUNT_OF(greek); i++)
        if (strcmp(word, greek[i].name) == 0 || strcmp(word, greek[i].letter) == 0) {
            text_printf(out, "\\%s", greek[i].name);
            return;
        }
    bool bare = strspn(word, "0123456789") == strlen(word) || (!word[1] && *word != '_');
    text_add(out, bare ? "" : "\\textit{");
    latex_add_words(out, word);
    text_add(out, bare ? "" : "}");
}

char *latex_symbol(const char *name)
{
    bool dotted = strlen(name) > strlen("_dot") && ends_with(name, "_dot");
    char *whole = string_printf("%.*s", (int)(strlen(name) - dotted * strlen("_dot")), name);
    size_t stem_length = 1 + strcspn(whole + 1, "_0123456789");
    char *stem = string_printf("%.*s", (int)stem_length, whole);
    const char *subscript = whole + stem_length;
    subscript += subscript[0] == '_' && subscript[1];

    Text out = {0};
    text_add(&out, dotted ? "\\dot{" : "");
    add_word(&out, stem);
    text_add(&out, dotted ? "}" : "");
    if (*subscript) {
        text_add(&out, "_{");
        add_word(&out, subscript);
        text_add(&out, "}");
    }
    free(stem);
    free(whole);
    return text_take(&out);
}
