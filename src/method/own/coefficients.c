#include "method/own/coefficients.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "expr/constant.h"
#include "expr/multiprecision.h"

enum {
    STAGE_LIMIT = 128,
    ROUNDED_DIGITS = 6, /* a decimal this long may be rounded; a shorter one is taken as exact */
    EXACT_DIGITS = 40,  /* what a Wide holds, less a margin */
    DIGITS_LOST = 3,    /* in the sums and products of a condition */
};

static const char KINDS[] = "give a tableau (a2, a3, ... and b), a splitting (drift and kick) or a "
                            "composition (weights)";

typedef struct {
    const char *name;
    Engine engine;
} Key;

static const Key keys[] = {
    {"b", ENGINE_RUNGE_KUTTA},   {"bhat", ENGINE_RUNGE_KUTTA}, {"c", ENGINE_RUNGE_KUTTA},
    {"drift", ENGINE_SPLITTING}, {"kick", ENGINE_SPLITTING},   {"weights", ENGINE_COMPOSITION},
};

typedef struct {
    const ConfigSection *section;
    int digits; /* of the shortest decimal so far that may be rounded */
    Error *err;
} CoefficientReader;

typedef struct {
    Wide values[STAGE_LIMIT];
    size_t count;
} List;

/* N for the key aN, else 0. */
static size_t row_number(const char *key)
{
    if (tolower((unsigned char)key[0]) != 'a' || key[1] < '1' || key[1] > '9')
        return 0;
    char *end = NULL;
    size_t row = strtoul(key + 1, &end, 10);
    return *end ? 0 : row;
}

/* ENGINE_COUNT for a key that holds no coefficients. */
static Engine engine_of_key(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (strcasecmp(key, keys[i].name) == 0)
            return keys[i].engine;
    return row_number(key) ? ENGINE_RUNGE_KUTTA : ENGINE_COUNT;
}

static Status refuse_key(const ConfigEntry *entry, Error *err)
{
    Suggestion suggestion = {.word = entry->key};
    suggestion_offer(&suggestion, "order");
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        suggestion_offer(&suggestion, keys[i].name);
    if (suggestion.best && strlen(entry->key) > 2)
        return fail_at(err, entry->place, "unknown key '%s' in [method]; did you mean '%s'?",
                       entry->key, suggestion.best);
    return fail_at(err, entry->place, "unknown key '%s' in [method]; %s", entry->key, KINDS);
}

static Status find_engine(Engine *engine, const ConfigSection *section, Error *err)
{
    Status status = OK;
    const ConfigEntry *first = NULL;
    for (size_t i = 0; i < section->entry_count; i++) {
        const ConfigEntry *entry = &section->entries[i];
        Engine own = engine_of_key(entry->key);
        if (config_entry(section, entry->key) != entry) {
            status = fail_at(err, entry->place, "'%s' is given twice; remove one", entry->key);
        } else if (own == ENGINE_COUNT) {
            if (strcasecmp(entry->key, "order") != 0)
                status = refuse_key(entry, err);
        } else if (!first) {
            first = entry;
            *engine = own;
        } else if (own != *engine) {
            status =
                fail_at(err, entry->place, "'%s' and '%s' belong to different kinds of method; %s",
                        first->key, entry->key, KINDS);
        }
    }
    if (!first && status == OK)
        return fail_at(err, section->place, "this method has no coefficients; %s", KINDS);
    return status;
}

/* Whole numbers are exact, however long. */
static void note_digits(CoefficientReader *reader, const char *text)
{
    for (const char *c = text; *c;) {
        size_t length = strspn(c, "0123456789.");
        size_t zeros = strspn(c, "0.");
        const char *point = memchr(c, '.', length);
        int digits = (int)(length - zeros) - (point && point >= c + zeros);
        if (point && digits >= ROUNDED_DIGITS && digits < reader->digits)
            reader->digits = digits;
        c += length ? length : 1;
    }
}

static Status read_list(List *list, CoefficientReader *reader, const ConfigEntry *entry)
{
    char **items = NULL;
    size_t count = 0;
    *list = (List){0};
    Status status = config_list(&items, &count, entry, reader->err);
    if (status == OK && (count == 0 || count > STAGE_LIMIT))
        status = fail_at(reader->err, entry->place, "'%s' has %zu entries; give from 1 to %d",
                         entry->key, count, STAGE_LIMIT);
    if (status == OK)
        list->count = count;
    for (size_t i = 0; i < list->count; i++) {
        if (constant_wide(&list->values[i], items[i], UNIT_PLAIN, entry->place, reader->err))
            status = BAD_INPUT;
        note_digits(reader, items[i]);
    }
    strings_free(items, count);
    return status;
}

static Status read_required(List *list, CoefficientReader *reader, const char *key)
{
    const ConfigEntry *entry = config_entry(reader->section, key);
    if (!entry)
        return fail_at(reader->err, reader->section->place, "this method has no '%s'; %s", key,
                       KINDS);
    return read_list(list, reader, entry);
}

/* Leaves *out NULL if the key is absent. */
static Status read_per_stage(Wide **out, CoefficientReader *reader, const char *key, size_t stages)
{
    const ConfigEntry *entry = config_entry(reader->section, key);
    List list;
    if (!entry)
        return OK;
    if (read_list(&list, reader, entry) != OK)
        return BAD_INPUT;
    if (list.count != stages)
        return fail_at(reader->err, entry->place,
                       "'%s' has %zu entries, but b has %zu; give one for each stage, zeros too",
                       entry->key, list.count, stages);
    *out = duplicate(list.values, stages, sizeof **out);
    return OK;
}

static Status read_row(Coefficients *tableau, CoefficientReader *reader, const ConfigEntry *entry)
{
    size_t row = row_number(entry->key), stages = tableau->stages;
    if (row > stages)
        return fail_at(reader->err, entry->place,
                       "there is no row %s, as b gives %zu stages; write row N as one list, "
                       "aN = first, second, ...",
                       entry->key + 1, stages);
    List list;
    if (read_list(&list, reader, entry) != OK)
        return BAD_INPUT;
    if (list.count < row - 1 || list.count > stages)
        return fail_at(reader->err, entry->place,
                       "'%s' has %zu entries; give %zu, one for each earlier stage, zeros too",
                       entry->key, list.count, row - 1);
    for (size_t j = row - 1; j < list.count; j++)
        if (list.values[j].hi != 0)
            return fail_at(reader->err, entry->place,
                           "entry %zu of '%s' is on or above the diagonal, which makes the method "
                           "implicit; only explicit tableaux can be typed in, so use a gauss "
                           "method, or write the step in C for --stepper",
                           j + 1, entry->key);
    memcpy(tableau->a + (row - 1) * stages, list.values, list.count * sizeof *list.values);
    return OK;
}

static Status read_rows(Coefficients *tableau, CoefficientReader *reader)
{
    const ConfigSection *section = reader->section;
    Status status = OK;
    bool given[STAGE_LIMIT + 1] = {false};
    tableau->a = allocate(tableau->stages * tableau->stages, sizeof *tableau->a);
    for (size_t i = 0; i < section->entry_count; i++) {
        size_t row = row_number(section->entries[i].key);
        if (row && read_row(tableau, reader, &section->entries[i]) != OK)
            status = BAD_INPUT;
        if (row <= tableau->stages)
            given[row] = true;
    }
    for (size_t row = 2; row <= tableau->stages; row++)
        if (!given[row])
            return fail_at(reader->err, section->place,
                           "b gives %zu stages, but there is no row a%zu; add it", tableau->stages,
                           row);
    return status;
}

static double tolerance_of(const CoefficientReader *reader)
{
    return pow(10, DIGITS_LOST - reader->digits);
}

static Wide sum_of(const Wide *values, size_t count)
{
    mpfr_t sum, term;
    mpfr_inits2(WIDE_BITS, sum, term, NULL);
    mpfr_set_zero(sum, 1);
    for (size_t i = 0; i < count; i++) {
        wide_to_mp(term, values[i]);
        mpfr_add(sum, sum, term, MPFR_RNDN);
    }
    Wide wide = wide_from_mp(sum);
    mpfr_clears(sum, term, NULL);
    return wide;
}

/* The nodes are always the row sums; typed ones serve to catch a slip in a row. */
static Status set_nodes(Coefficients *tableau, CoefficientReader *reader)
{
    size_t stages = tableau->stages;
    Wide *typed = NULL;
    Status status = read_per_stage(&typed, reader, "c", stages);
    tableau->c = allocate(stages, sizeof *tableau->c);
    for (size_t i = 0; i < stages; i++) {
        tableau->c[i] = sum_of(tableau->a + i * stages, stages);
        double miss = typed ? fabs(wide_difference(typed[i], tableau->c[i])) : 0;
        if (typed && !(miss <= tolerance_of(reader)))
            status = fail_at(reader->err, config_entry(reader->section, "c")->place,
                             "entry %zu of c is %.9g, but row a%zu adds up to %.9g (off by %.2g); "
                             "make them agree",
                             i + 1, typed[i].hi, i + 1, tableau->c[i].hi, miss);
    }
    free(typed);
    return status;
}

static Status read_tableau(Coefficients *tableau, CoefficientReader *reader)
{
    List b;
    if (read_required(&b, reader, "b") != OK)
        return BAD_INPUT;
    tableau->stages = b.count;
    tableau->b = duplicate(b.values, b.count, sizeof *b.values);
    Status status = read_per_stage(&tableau->e, reader, "bhat", b.count);
    if (read_rows(tableau, reader) != OK || set_nodes(tableau, reader) != OK)
        return BAD_INPUT;
    return status;
}

/* Drifts and kicks alternate. A drift comes first, unless there are more kicks. */
static Status read_splitting(Coefficients *splitting, CoefficientReader *reader)
{
    List drift, kick;
    Status status = read_required(&drift, reader, "drift");
    if (read_required(&kick, reader, "kick") != OK || status != OK)
        return BAD_INPUT;
    if (drift.count > kick.count + 1 || kick.count > drift.count + 1)
        return fail_at(reader->err, config_entry(reader->section, "kick")->place,
                       "%zu drifts and %zu kicks cannot alternate; their numbers may differ by one "
                       "at most",
                       drift.count, kick.count);
    bool kick_first = kick.count > drift.count;
    splitting->stages = kick_first ? kick.count : drift.count;
    splitting->drift = allocate(splitting->stages, sizeof(Wide));
    splitting->kick = allocate(splitting->stages, sizeof(Wide));
    memcpy(splitting->drift + (kick_first ? 1 : 0), drift.values, drift.count * sizeof(Wide));
    memcpy(splitting->kick, kick.values, kick.count * sizeof(Wide));
    return OK;
}

static Status read_composition(Coefficients *composition, CoefficientReader *reader)
{
    List weights;
    if (read_required(&weights, reader, "weights") != OK)
        return BAD_INPUT;
    composition->stages = weights.count;
    composition->weight = duplicate(weights.values, weights.count, sizeof(Wide));
    return OK;
}

Status typed_coefficients_read(TypedCoefficients *out, const ConfigSection *section, Error *err)
{
    static Status (*const readers[ENGINE_COUNT])(Coefficients *, CoefficientReader *) = {
        [ENGINE_RUNGE_KUTTA] = read_tableau,
        [ENGINE_SPLITTING] = read_splitting,
        [ENGINE_COMPOSITION] = read_composition,
    };
    *out = (TypedCoefficients){0};
    CoefficientReader reader = {section, EXACT_DIGITS, err};
    Status status = find_engine(&out->engine, section, err);
    if (status == OK)
        status = readers[out->engine](&out->coefficients, &reader);
    out->tolerance = tolerance_of(&reader);
    return status;
}
