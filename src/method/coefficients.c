/* Reads the files in coefficients/. A line is "ARRAY I VALUE" or "a I J VALUE", with indices from
 * 1 and a decimal or a fraction as the value. Entries that are left out are 0. */
#include "method/coefficients.h"

#include <assert.h>
#include <stddef.h>
#include <string.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "expr/multiprecision.h"

typedef struct {
    const char *name;
    size_t offset;
    bool square;
    bool embedded; /* holds a lower-order solution's weights, which are stored as b minus them */
} ArrayKind;

static const ArrayKind array_kinds[] = {
    {"a", offsetof(Coefficients, a), .square = true},
    {"b", offsetof(Coefficients, b), .square = false},
    {"c", offsetof(Coefficients, c), .square = false},
    {"e", offsetof(Coefficients, e), .square = false},
    {"bhat", offsetof(Coefficients, e), .embedded = true},
    {"bhat_low", offsetof(Coefficients, e_low), .embedded = true},
    {"bv", offsetof(Coefficients, bv), .square = false},
    {"ev", offsetof(Coefficients, ev), .square = false},
    {"g", offsetof(Coefficients, g), .square = true},
    {"d", offsetof(Coefficients, d), .square = false},
    {"drift", offsetof(Coefficients, drift), .square = false},
    {"kick", offsetof(Coefficients, kick), .square = false},
    {"weight", offsetof(Coefficients, weight), .square = false},
};

static Wide **array_in(Coefficients *coefficients, const ArrayKind *kind)
{
    return (Wide **)((char *)coefficients + kind->offset);
}

static size_t array_length(const ArrayKind *kind, size_t stages)
{
    return kind->square ? stages * stages : stages;
}

static Wide read_value(const char *text)
{
    mpfr_t value;
    mpfr_init2(value, WIDE_BITS);
    char *end = NULL;
    mpfr_strtofr(value, text, &end, 10, MPFR_RNDN);
    if (*end == '/')
        mpfr_div_ui(value, value, strtoul(end + 1, NULL, 10), MPFR_RNDN);
    Wide wide = wide_from_mp(value);
    mpfr_clear(value);
    return wide;
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return *line ? line + 1 : line;
}

static size_t count_stages(const char *text)
{
    size_t stages = 0;
    for (const char *line = text; *line; line = next_line(line)) {
        size_t index = *line == '#' ? 0 : strtoul(line + strcspn(line, " "), NULL, 10);
        stages = index > stages ? index : stages;
    }
    return stages;
}

/* NULL if the file has no line for this array. */
static Wide *read_array(const char *text, const ArrayKind *kind, size_t stages)
{
    Wide *array = NULL;
    size_t name_length = strlen(kind->name);
    for (const char *line = text; *line; line = next_line(line)) {
        if (!starts_with(line, kind->name) || line[name_length] != ' ')
            continue;
        char *rest = NULL;
        size_t index = strtoul(line + name_length, &rest, 10) - 1;
        if (kind->square)
            index = index * stages + strtoul(rest, &rest, 10) - 1;
        if (!array)
            array = allocate(array_length(kind, stages), sizeof *array);
        array[index] = read_value(rest);
    }
    return array;
}

void subtract_from_weights(Wide *row, const Wide *b, size_t stages)
{
    mpfr_t weight, entry;
    mpfr_inits2(WIDE_BITS, weight, entry, NULL);
    for (size_t i = 0; i < stages; i++) {
        wide_to_mp(weight, b[i]);
        wide_to_mp(entry, row[i]);
        mpfr_sub(entry, weight, entry, MPFR_RNDN);
        row[i] = wide_from_mp(entry);
    }
    mpfr_clears(weight, entry, NULL);
}

static Coefficients read_file(const char *text)
{
    Coefficients result = {.stages = count_stages(text)};
    for (const ArrayKind *kind = array_kinds; kind < array_kinds + COUNT_OF(array_kinds); kind++) {
        Wide *array = read_array(text, kind, result.stages);
        if (!array)
            continue;
        if (kind->embedded) {
            assert(result.b);
            subtract_from_weights(array, result.b, result.stages);
        }
        *array_in(&result, kind) = array;
    }
    return result;
}

static Coefficients copy_of(Coefficients original)
{
    Coefficients copy = {.stages = original.stages};
    for (const ArrayKind *kind = array_kinds; kind < array_kinds + COUNT_OF(array_kinds); kind++) {
        const Wide *array = *array_in(&original, kind);
        if (array && !*array_in(&copy, kind))
            *array_in(&copy, kind) =
                duplicate(array, array_length(kind, copy.stages), sizeof *array);
    }
    return copy;
}

Coefficients coefficients_new(const Method *method)
{
    if (method->own)
        return copy_of(*method->own);
    if (method->engine == ENGINE_COLLOCATION || method->engine == ENGINE_ADAPTIVE_COLLOCATION)
        return gauss_coefficients((size_t)method->order / 2);
    if (method->engine == ENGINE_NEWTON && !method->data)
        return radau5_coefficients();
    const char *text = method->data ? embedded_text("src/method/coefficients", method->data) : NULL;
    return text ? read_file(text) : (Coefficients){0};
}

void coefficients_free(Coefficients *coefficients)
{
    for (const ArrayKind *kind = array_kinds; kind < array_kinds + COUNT_OF(array_kinds); kind++) {
        free(*array_in(coefficients, kind));
        *array_in(coefficients, kind) = NULL;
    }
    coefficients->stages = 0;
}
