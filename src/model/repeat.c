/* Writes out each key that has an index, once for each of its elements. */
#include "model/indices.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"

enum { KEY_INDEX_LIMIT = 4 };

/* The indices of one key, and the values that they have now. The last one runs fastest. */
typedef struct {
    const Binding *indices[KEY_INDEX_LIMIT];
    long values[KEY_INDEX_LIMIT];
    size_t count;
    size_t element_count;
} Repetition;

typedef struct {
    const Scope *scope;
    Error *err;
    size_t key_count, byte_count; /* so far */
    ConfigSection *section;       /* being written */
    size_t *index_counts;         /* of the key that each of its entries came from */
} Repeater;

static size_t length_of(const Binding *index)
{
    return (size_t)(index->range.last - index->range.first + 1);
}

/* Its place among the repetition's indices, or their count. */
static size_t position_in(const Repetition *repetition, Token name)
{
    size_t at = 0;
    while (at < repetition->count && !token_is(name, repetition->indices[at]->name))
        at++;
    return at;
}

static Status check_size(Repeater *repeater, size_t keys, size_t bytes, Place place)
{
    bool said =
        repeater->key_count > WRITTEN_KEY_LIMIT || repeater->byte_count > WRITTEN_BYTE_LIMIT;
    repeater->key_count += keys;
    repeater->byte_count += bytes;
    if (repeater->key_count <= WRITTEN_KEY_LIMIT && repeater->byte_count <= WRITTEN_BYTE_LIMIT)
        return OK;
    return said ? BAD_INPUT
                : fail_at(repeater->err, place,
                          "written out for each index, the system is too large: the limits are %d "
                          "keys and %d bytes",
                          WRITTEN_KEY_LIMIT, WRITTEN_BYTE_LIMIT);
}

static Status start_repetition(Repetition *out, Repeater *repeater, const char *key, Place place)
{
    *out = (Repetition){.element_count = 1};
    int depth = 0;
    for (Token token = token_first(key); token.kind != TOKEN_END; token = token_after(token)) {
        depth += (token.kind == '[') - (token.kind == ']');
        const Binding *index = depth > 0 ? scope_find(repeater->scope, token) : NULL;
        if (!index || index->kind != BOUND_INDEX || position_in(out, token) < out->count)
            continue;
        if (out->count == KEY_INDEX_LIMIT)
            return fail_at(repeater->err, place, "a key may have at most %d indices",
                           KEY_INDEX_LIMIT);
        out->values[out->count] = index->range.first;
        out->indices[out->count++] = index;
        if (out->element_count <= WRITTEN_KEY_LIMIT)
            out->element_count *= length_of(index);
    }
    return check_size(repeater, out->element_count, 0, place);
}

static void next_element(Repetition *repetition)
{
    for (size_t i = repetition->count; i-- > 0;) {
        if (++repetition->values[i] <= repetition->indices[i]->range.last)
            return;
        repetition->values[i] = repetition->indices[i]->range.first;
    }
}

/* Puts in each index's value; in a key, only within square brackets. The caller frees it. */
static char *with_values(const Repetition *repetition, const char *text, bool is_key)
{
    Text out = {0};
    Token before = token_first(""), token = token_first(text);
    for (int depth = 0; token.kind != TOKEN_END; before = token, token = token_after(token)) {
        depth += (token.kind == '[') - (token.kind == ']');
        size_t at = position_in(repetition, token);
        if (at == repetition->count || (is_key && depth <= 0) ||
            (before.kind == TOKEN_OTHER && *before.start == '.' && !is_key))
            continue;
        /* 2i must not become a number, nor i^2 a negative one. */
        bool bare = repetition->values[at] >= 0 && before.kind != TOKEN_NUMBER &&
                    token_after(token).kind != TOKEN_NUMBER;
        text_add_bytes(&out, text, (size_t)(token.start - text));
        text_printf(&out, bare ? "%ld" : "(%ld)", repetition->values[at]);
        text = token.start + token.length;
    }
    text_add(&out, text);
    return text_take(&out);
}

/* Appends a key, or a name in a list, for the present element. */
static Status add_element(Text *out, const Repeater *repeater, const Repetition *repetition,
                          const char *key, Place place)
{
    char *text = with_values(repetition, key, true);
    Status status =
        expr_parse_elements(out, repeater->scope, (Source){NULL, text, place}, repeater->err);
    free(text);
    return status;
}

/* The key with fewer indices is the exception, and wins. Of equals, the command line's does. */
static Status put_entry(Repeater *repeater, ConfigEntry entry, size_t index_count)
{
    ConfigSection *section = repeater->section;
    size_t at = 0;
    while (at < section->entry_count && strcmp(section->entries[at].key, entry.key) != 0)
        at++;
    Status status = check_size(repeater, 0, strlen(entry.key) + strlen(entry.value), entry.place);
    if (strlen(entry.key) > CONFIG_KEY_LIMIT)
        status =
            fail_at(repeater->err, entry.place, "a key must have 1 to %d bytes", CONFIG_KEY_LIMIT);
    if (at == section->entry_count) {
        repeater->index_counts = grow_array(repeater->index_counts, at, sizeof(size_t));
        repeater->index_counts[at] = SIZE_MAX;
        (void)APPEND(section->entries, section->entry_count);
    }
    ConfigEntry loser = entry;
    if (index_count < repeater->index_counts[at] ||
        (index_count == repeater->index_counts[at] && entry.place.line == 0)) {
        loser = section->entries[at];
        section->entries[at] = entry;
        repeater->index_counts[at] = index_count;
    } else if (index_count == repeater->index_counts[at]) {
        status = fail_at(repeater->err, entry.place, "%s is set on line %d too; keep one of them",
                         entry.key, section->entries[at].place.line);
    }
    free(loser.key);
    free(loser.value);
    return status;
}

/* Whether the text is wholly within one pair of square brackets. */
static bool is_row(const char *text)
{
    return text[0] == '[' && ends_with(text, "]");
}

typedef struct {
    char **items;
    size_t count;
} ValueList;

/* A list may be in square brackets, and so may each row of `row_length` values within it. */
static Status read_values(ValueList *out, ConfigEntry entry, size_t row_length, int depth,
                          Error *err)
{
    char **items;
    size_t count;
    Status status = config_list(&items, &count, &entry, err);
    for (size_t i = 0; i < count && status == OK; i++) {
        size_t before = out->count;
        if (!is_row(items[i]) || depth > KEY_INDEX_LIMIT) {
            *APPEND(out->items, out->count) = string_copy(items[i]);
            continue;
        }
        items[i][strlen(items[i]) - 1] = '\0';
        entry.value = items[i] + 1;
        status = read_values(out, entry, row_length, depth + 1, err);
        if (status == OK && (out->count - before) % row_length != 0)
            status = fail_at(err, entry.place, "%s needs %zu values in each [...], but one has %zu",
                             entry.key, row_length, out->count - before);
    }
    strings_free(items, count);
    return status;
}

static bool is_list(const char *value)
{
    int depth = 0;
    for (const char *c = value; *c; c++) {
        depth += (*c == '(' || *c == '[') - (*c == ')' || *c == ']');
        if (depth == 0 && *c == ',')
            return true;
    }
    return is_row(value);
}

static Status read_list(ValueList *out, const Repetition *repetition, const ConfigEntry *entry,
                        Error *err)
{
    size_t row_length = length_of(repetition->indices[repetition->count - 1]);
    Status status = config_check_commas(entry, err);
    if (status == OK)
        status = read_values(out, *entry, row_length, 0, err);
    if (status == OK && out->count != repetition->element_count)
        return fail_at(err, entry->place,
                       "%s has %zu elements, but the list has %zu values; give one for each, or "
                       "one expression for all",
                       entry->key, repetition->element_count, out->count);
    return status;
}

static Status check_sums(const Repetition *repetition, const ConfigEntry *entry, Error *err)
{
    for (Token token = token_first(entry->value); token.kind != TOKEN_END;
         token = token_after(token)) {
        Token bracket = token_after(token), index = token_after(bracket);
        if (token_is(token, "sum") && bracket.kind == '(' && token_after(index).kind == ',' &&
            position_in(repetition, index) < repetition->count)
            return fail_at(err, entry->place,
                           "%.*s is the index of %s already; sum over another, such as j",
                           index.length, index.start, entry->key);
    }
    return OK;
}

static bool lists_names(const ConfigSection *section, const char *key)
{
    static const char *const keys[][2] = {
        {"lagrangian", "coordinates"}, {"lagrangian", "velocities"}, {"hamiltonian", "coordinates"},
        {"hamiltonian", "momenta"},    {"limits", "positive"},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (strcmp(section->kind, keys[i][0]) == 0 && strcasecmp(key, keys[i][1]) == 0)
            return true;
    return false;
}

/* "x[i], y" becomes "x[1], x[2], y". The caller frees it. */
static char *repeat_names(Repeater *repeater, const ConfigEntry *entry)
{
    Text out = {0};
    char **names;
    size_t count;
    Status status = config_list(&names, &count, entry, repeater->err);
    for (size_t i = 0; i < count && status == OK; i++) {
        Repetition repetition;
        status = start_repetition(&repetition, repeater, names[i], entry->place);
        for (size_t e = 0; e < repetition.element_count && status == OK; e++) {
            text_separate(&out, ", ");
            status = add_element(&out, repeater, &repetition, names[i], entry->place);
            next_element(&repetition);
        }
    }
    strings_free(names, count);
    return text_take(&out);
}

/* The caller frees it. */
static char *value_for_element(Repeater *repeater, const Repetition *repetition,
                               const ConfigEntry *entry, const char *value)
{
    if (lists_names(repeater->section, entry->key) && strchr(value, '['))
        return repeat_names(repeater, entry);
    const char *kind = repeater->section->kind;
    if (strcmp(kind, "units") == 0)
        return string_copy(value);
    const char *property = strrchr(entry->key, '.');
    if (strcmp(kind, "drawing") != 0 || !property || strcasecmp(property, ".anchor") != 0 ||
        is_list(value))
        return with_values(repetition, value, false);
    Text bob = {0};
    add_element(&bob, repeater, repetition, value, entry->place);
    return text_take(&bob);
}

static void repeat_entry(Repeater *repeater, const ConfigEntry *entry)
{
    Repetition repetition;
    ValueList list = {0};
    size_t faults = repeater->err->count;
    Status status = start_repetition(&repetition, repeater, entry->key, entry->place);
    if (status == OK && strstr(entry->key, "'["))
        status = fail_at(repeater->err, entry->place, "a prime follows the index, as in x[i]'");
    if (status == OK)
        status = check_sums(&repetition, entry, repeater->err);
    if (status == OK && repetition.count && is_list(entry->value) &&
        strcmp(repeater->section->kind, "drawing") != 0 &&
        strcmp(repeater->section->kind, "units") != 0)
        status = read_list(&list, &repetition, entry, repeater->err);
    for (size_t e = 0;
         e < repetition.element_count && status == OK && repeater->err->count == faults; e++) {
        Text key = {0};
        add_element(&key, repeater, &repetition, entry->key, entry->place);
        char *value = value_for_element(repeater, &repetition, entry,
                                        list.count ? list.items[e] : entry->value);
        status = put_entry(repeater,
                           (ConfigEntry){text_take(&key), value, entry->place, entry->signed_line},
                           repetition.count);
        next_element(&repetition);
    }
    strings_free(list.items, list.count);
}

/* An overlay that changes a size gives new lists too, and the old ones no longer fit. */
static const ConfigEntry *latest(const ConfigSection *section, const ConfigEntry *entry,
                                 const Config *overlay)
{
    bool is_value =
        strcmp(section->kind, "parameters") == 0 || strcmp(section->kind, "initial") == 0;
    const ConfigSection *other =
        overlay && is_value ? config_section(overlay, section->kind) : NULL;
    for (size_t i = 0; other && strchr(entry->key, '[') && i < other->entry_count; i++)
        if (strcmp(other->entries[i].key, entry->key) == 0)
            return &other->entries[i];
    return entry;
}

static bool has_brackets(const ConfigSection *section)
{
    for (size_t i = 0; i < section->entry_count; i++)
        if (strchr(section->entries[i].key, '[') || strchr(section->entries[i].value, '['))
            return true;
    return false;
}

Config repeat_keys(const Config *config, SystemText text, const Scope *scope, Error *err)
{
    Repeater repeater = {scope, .err = err};
    Config out = *config;
    out.sections = duplicate(config->sections, config->section_count, sizeof *out.sections);
    for (size_t s = 0; s < config->section_count; s++) {
        const ConfigSection *section = &config->sections[s];
        bool repeats = has_brackets(section) &&
                       (section_has_formulas(section, text) || strcmp(section->kind, "units") == 0);
        repeater.section = &out.sections[s];
        repeater.section->entries = NULL;
        repeater.section->entry_count = 0;
        for (size_t i = 0; i < section->entry_count; i++) {
            ConfigEntry entry = *latest(section, &section->entries[i], text.overlay);
            if (repeats) {
                repeat_entry(&repeater, &entry);
                continue;
            }
            entry.key = string_copy(entry.key);
            entry.value = string_copy(entry.value);
            *APPEND(repeater.section->entries, repeater.section->entry_count) = entry;
        }
        free(repeater.index_counts);
        repeater.index_counts = NULL;
    }
    return out;
}

void repeated_free(Config *config)
{
    for (size_t s = 0; s < config->section_count; s++)
        config_free_entries(&config->sections[s]);
    free(config->sections);
}
