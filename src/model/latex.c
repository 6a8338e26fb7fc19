#include "model/latex.h"

#include <iconv.h>
#include <string.h>
#include <unictype.h>
#include <uninorm.h>
#include <unistr.h>

#include "base/memory.h"

typedef struct {
    ucs4_t code;
    const char *command; /* without its backslash */
} Glyph;

/* These two are for maths mode. A symbol may also be called by a letter's name. */
static const Glyph letters[] = {
    {U'α', "alpha"},   {U'β', "beta"},       {U'γ', "gamma"},    {U'δ', "delta"},
    {U'ϵ', "epsilon"}, {U'ε', "varepsilon"}, {U'ζ', "zeta"},     {U'η', "eta"},
    {U'θ', "theta"},   {U'ϑ', "vartheta"},   {U'ι', "iota"},     {U'κ', "kappa"},
    {U'λ', "lambda"},  {U'μ', "mu"},         {U'µ', "mu"},       {U'ν', "nu"},
    {U'ξ', "xi"},      {U'π', "pi"},         {U'ϖ', "varpi"},    {U'ρ', "rho"},
    {U'ϱ', "varrho"},  {U'σ', "sigma"},      {U'ς', "varsigma"}, {U'τ', "tau"},
    {U'υ', "upsilon"}, {U'ϕ', "phi"},        {U'φ', "varphi"},   {U'χ', "chi"},
    {U'ψ', "psi"},     {U'ω', "omega"},      {U'Γ', "Gamma"},    {U'Δ', "Delta"},
    {U'Θ', "Theta"},   {U'Λ', "Lambda"},     {U'Ξ', "Xi"},       {U'Π', "Pi"},
    {U'Σ', "Sigma"},   {U'Υ', "Upsilon"},    {U'Φ', "Phi"},      {U'Ψ', "Psi"},
    {U'Ω', "Omega"},   {U'ℓ', "ell"},        {U'ℏ', "hbar"},     {U'ħ', "hbar"},
    {0, NULL},
};
static const Glyph signs[] = {
    {U'°', "mathord{{}^\\circ}"},
    {U'·', "cdot"},
    {U'⋅', "cdot"},
    {U'×', "times"},
    {U'−', "mathord{-}"},
    {U'±', "pm"},
    {U'√', "surd"},
    {U'≤', "leq"},
    {U'≥', "geq"},
    {U'≈', "approx"},
    {U'∞', "infty"},
    {U'→', "rightarrow"},
    {U'′', "mathord{{}'}"},
    {U'⁄', "mathord{/}"},
    {U'☉', "odot"},
    {U'⊙', "odot"},
    {'<', "mathord{<}"},
    {'>', "mathord{>}"},
    {'|', "vert"},
    {'\\', "backslash"},
    {'~', "sim"},
    {'^', "hat{\\ }"},
    {'$', "mathdollar"},
    {0, NULL},
};
/* For text mode. */
static const Glyph text_glyphs[] = {
    {U'–', "textendash"},
    {U'—', "textemdash"},
    {U'‘', "textquoteleft"},
    {U'’', "textquoteright"},
    {U'“', "textquotedblleft"},
    {U'”', "textquotedblright"},
    {U'ß', "ss"},
    {U'ø', "o"},
    {U'Ø', "O"},
    {U'æ', "ae"},
    {U'Æ', "AE"},
    {U'œ', "oe"},
    {U'ł', "l"},
    {U'Ł', "L"},
    {0, NULL},
};
/* For text mode: amsmath's accents do not nest through text. */
static const Glyph accents[] = {
    {0x300, "`"}, {0x301, "'"},  {0x302, "^"}, {0x303, "~"}, {0x304, "="}, {0x306, "u"},
    {0x307, "."}, {0x308, "\""}, {0x30A, "r"}, {0x30C, "v"}, {0, NULL},
};

static const char *command_for(const Glyph *table, ucs4_t code)
{
    while (table->command && table->code != code)
        table++;
    return table->command;
}

/* Its transliteration, such as "zh" for "ж", or else its code point. */
static void add_foreign(Text *out, ucs4_t code)
{
    char character[8] = "", latin[16] = "", *from = character, *to = latin;
    size_t length = (size_t)u8_uctomb((uint8_t *)character, code, sizeof character);
    size_t room = sizeof latin - 1;
    iconv_t converter = iconv_open("ASCII//TRANSLIT", "UTF-8");
    if ((intptr_t)converter != -1) {
        iconv(converter, &from, &length, &to, &room);
        iconv_close(converter);
    }
    text_add(out, LATEX_FOREIGN "{");
    if (uc_is_alpha(code) && latin[0] && !strchr(latin, '?'))
        latex_add_words(out, latin);
    else
        text_printf(out, "\\tiny[%04X]", code);
    text_printf(out, "}{%s}", uc_is_print(code) ? character : "");
}

static void add_characters(Text *out, const ucs4_t *codes, size_t count);

/* Gives whether Unicode says how to make it of others: é of e and an accent, ² of a raised 2. */
static bool add_decomposed(Text *out, ucs4_t code)
{
    ucs4_t parts[UC_DECOMPOSITION_MAX_LENGTH];
    int kind, count = uc_decomposition(code, &kind, parts);
    if (count < 0 || kind == UC_DECOMP_FONT ||
        (kind == UC_DECOMP_CANONICAL && count > 1 && !command_for(accents, parts[1])))
        return false;
    bool shifted = kind == UC_DECOMP_SUPER || kind == UC_DECOMP_SUB;
    if (shifted)
        text_add(out, kind == UC_DECOMP_SUPER ? "\\textsuperscript{" : "\\textsubscript{");
    add_characters(out, parts, (size_t)count);
    text_add(out, shifted ? "}" : "");
    return true;
}

static void add_character(Text *out, ucs4_t code)
{
    const char *letter = command_for(letters, code);
    const char *command = letter ? letter : command_for(signs, code);
    if (command)
        text_printf(out, "\\ensuremath{\\%s}", command);
    else if (command_for(text_glyphs, code))
        text_printf(out, "\\mbox{\\%s}", command_for(text_glyphs, code));
    else if (code >= ' ' && code <= '~')
        text_printf(out, "%s%c", strchr("#%&_{}", (int)code) ? "\\" : "", (char)code);
    else if (!add_decomposed(out, code))
        add_foreign(out, code);
}

static void add_characters(Text *out, const ucs4_t *codes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *accent = i + 1 < count ? command_for(accents, codes[i + 1]) : NULL;
        bool plain = codes[i] < 0x80 && uc_is_alpha(codes[i]);
        if (accent)
            text_printf(out, plain ? "\\%s{" : "{\\rlap{\\raisebox{0.6ex}{\\%s{}}}", accent);
        add_character(out, codes[i]);
        text_add(out, accent ? "}" : "");
        i += accent != NULL;
    }
}

void latex_add_words(Text *out, const char *words)
{
    size_t count = 0;
    ucs4_t *codes = allocate(strlen(words), sizeof *codes);
    while (*words)
        words += u8_mbtouc(&codes[count++], (const uint8_t *)words, strlen(words));
    add_characters(out, codes, count);
    free(codes);
}

static void add_word(Text *out, const char *word)
{
    ucs4_t first;
    bool single = !word[u8_mbtouc(&first, (const uint8_t *)word, strlen(word))];
    for (const Glyph *letter = letters; letter->command; letter++)
        if (strcmp(word, letter->command) == 0 || (single && first == letter->code)) {
            text_printf(out, "\\%s", letter->command);
            return;
        }
    bool bare = strspn(word, "0123456789") == strlen(word) || (!word[1] && *word != '_');
    text_add(out, bare ? "" : "\\textit{");
    latex_add_words(out, word);
    text_add(out, bare ? "" : "}");
}

void latex_add_preamble(Text *out, const char *body)
{
    enum { ROWS_ON_ANY_PAGE = 15 };
    size_t rows = 0;
    for (const char *at = body; (at = strstr(at, "\\\\\n")); at++)
        rows++;
    if (rows > ROWS_ON_ANY_PAGE)
        text_add(out, "\\allowdisplaybreaks\n");
    if (strstr(body, LATEX_FOREIGN))
        text_add(
            out,
            "% Shows a stand-in for a character that pdfLaTeX lacks. Where your fonts have it, "
            "use #2.\n\\providecommand{" LATEX_FOREIGN "}[2]{\\textsf{#1}}\n");
}

char *latex_symbol(const char *name)
{
    const char *indices = name + strcspn(name, "[");
    size_t length = (size_t)(indices - name), suffix = strlen("_dot");
    bool dotted = length > suffix && starts_with(indices - suffix, "_dot");
    char *whole = string_printf("%.*s", (int)(length - dotted * suffix), name);
    size_t stem_length = 1 + strcspn(whole + 1, "_0123456789");
    char *stem = string_printf("%.*s", (int)stem_length, whole);
    const char *subscript = whole + stem_length;
    subscript += subscript[0] == '_' && subscript[1];

    Text out = {0}, below = {0};
    text_add(&out, dotted ? "\\dot{" : "");
    add_word(&out, stem);
    text_add(&out, dotted ? "}" : "");
    if (*subscript)
        add_word(&below, subscript);
    for (const char *at = indices; at && *at; at = strchr(at + 1, '[')) {
        text_separate(&below, ",");
        text_add_bytes(&below, at + 1, strcspn(at + 1, "]"));
    }
    if (below.length)
        text_printf(&out, "_{%s}", text_get(&below));
    text_free(&below);
    free(stem);
    free(whole);
    return text_take(&out);
}
