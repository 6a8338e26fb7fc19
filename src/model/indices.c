/* The ranges of [indices], and the parameters that must be known to write a system out. */
#include "model/indices.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "expr/functions.h"
#include "model/formulas.h"

static const ConfigSection *section_in(const Config *config, const char *kind)
{
    return config ? config_section(config, kind) : NULL;
}

bool section_has_formulas(const ConfigSection *section, SystemText text)
{
    /* A bob's name is any text, unless there are indices for it to use. */
    if (strcmp(section->kind, "drawing") == 0)
        return section_in(text.definition, "indices") || section_in(text.overlay, "indices");
    return system_owns_section(section->kind) && strcmp(section->kind, "units") != 0 &&
           strcmp(section->kind, "table") != 0;
}

static bool is_argument(const Signature *signature, Token name)
{
    for (size_t i = 0; i < signature->arity; i++)
        if (tokens_match(signature->arguments[i], name))
            return true;
    return false;
}

/* Adds the stems of the names within indices and sums' conditions, or of `all` names. */
static void collect_names(Scope *set, const char *text, const char *key, bool all)
{
    struct {
        bool counts, is_sum;
        int commas;
    } open[NESTING_LIMIT + 1] = {{.counts = all}};
    Signature signature;
    read_signature(&signature, key);
    size_t depth = 0;
    Token before = token_first(""), token = token_first(text);
    for (; token.kind != TOKEN_END; before = token, token = token_after(token)) {
        if ((token.kind == '(' || token.kind == '[') && depth < NESTING_LIMIT) {
            depth++;
            open[depth].counts =
                open[depth - 1].counts ||
                (token.kind == '[' && (before.kind == TOKEN_NAME || before.kind == ']'));
            open[depth].is_sum = before.kind == TOKEN_NAME && token_is(before, "sum");
            open[depth].commas = 0;
        } else if ((token.kind == ')' || token.kind == ']') && depth > 0) {
            depth--;
        } else if (token.kind == ',' && open[depth].is_sum && ++open[depth].commas == 2) {
            open[depth].counts = true;
        } else if (token.kind == TOKEN_NAME && open[depth].counts &&
                   !is_argument(&signature, token)) {
            scope_add_name(set, token_stem(token));
        }
    }
}

/* The names that ranges and keys use, and with `in_values` those that all other indices use. */
static Scope names_in_indices(SystemText text, bool in_values)
{
    Scope set = {0};
    const Config *configs[] = {text.definition, text.overlay};
    for (size_t c = 0; c < COUNT_OF(configs) && configs[c]; c++)
        for (size_t s = 0; s < configs[c]->section_count; s++) {
            const ConfigSection *section = &configs[c]->sections[s];
            bool ranges = strcmp(section->kind, "indices") == 0;
            for (size_t i = 0; section_has_formulas(section, text) && i < section->entry_count;
                 i++) {
                const ConfigEntry *entry = &section->entries[i];
                collect_names(&set, entry->key, "", false);
                if (ranges || in_values)
                    collect_names(&set, entry->value, entry->key, ranges);
            }
        }
    return set;
}

typedef struct {
    Formula *items;
    size_t count;
    Scope names;
} FormulaList;

/* A key that cannot be one is passed over: its section's reader will say so. */
static void add_formulas(FormulaList *list, const ConfigSection *section, const Scope *scope)
{
    for (size_t i = 0; section && i < section->entry_count; i++) {
        const ConfigEntry *entry = &section->entries[i];
        Token name = token_first(entry->key);
        Signature signature;
        if (name.kind == TOKEN_NAME &&
            (token_is(name, entry->key) || read_signature(&signature, entry->key)) &&
            !scope_find(scope, name) && scope_add_name(&list->names, name))
            *APPEND(list->items, list->count) =
                (Formula){{entry->key, entry->value, entry->place}, UNIT_ANY, .expr = EXPR_NONE};
    }
}

/* By the rule of system_find_symbol: the exact match, else one that differs only in case. */
static void override_formula(FormulaList *list, const ConfigEntry *entry)
{
    Source *match = NULL;
    for (size_t i = 0; i < list->count; i++) {
        Source *source = &list->items[i].source;
        if (strcmp(source->key, entry->key) == 0 ||
            (!match && strcasecmp(source->key, entry->key) == 0))
            match = source;
    }
    if (match)
        *match = (Source){match->key, entry->value, entry->place};
}

/* Binds the parameters and definitions with these stems, and those that they use in turn. */
static void bind_constants(Scope *scope, SystemText text, const Scope *stems, Error *err)
{
    FormulaList list = {0};
    add_formulas(&list, config_section(text.definition, "parameters"), scope);
    const ConfigSection *overrides = section_in(text.overlay, "parameters");
    for (size_t i = 0; overrides && i < overrides->entry_count; i++)
        override_formula(&list, &overrides->entries[i]);
    add_formulas(&list, config_section(text.definition, "definitions"), scope);
    add_formulas(&list, section_in(text.overlay, "definitions"), scope);

    size_t wanted = 0;
    for (size_t i = 0; i < list.count; i++) {
        Formula formula = list.items[i];
        if (scope_find(stems, token_stem(token_first(formula.source.key)))) {
            list.items[i] = list.items[wanted];
            list.items[wanted++] = formula;
        }
    }
    if (wanted)
        formulas_bind(scope, list.items, list.count, wanted, err);
    free(list.items);
    scope_free(&list.names);
}

void indices_find_fixed(Scope *scope, SystemText text)
{
    Scope stems = names_in_indices(text, true);
    Error reported_later = {0};
    if (stems.count)
        bind_constants(scope, text, &stems, &reported_later);
    scope_free(&stems);
}

static Status read_range(IndexRange *out, const Scope *scope, const ConfigEntry *entry, Error *err)
{
    const char *dots = strstr(entry->value, "..");
    if (!dots || dots[2] == '.')
        return fail_at(err, entry->place,
                       "an index needs its first and last value, as in '%s = 1..10'", entry->key);
    char *first = string_printf("%.*s", (int)(dots - entry->value), entry->value);
    Status status = expr_parse_index(&out->first, scope, (Source){NULL, first, entry->place}, err);
    free(first);
    if (status == OK)
        status = expr_parse_index(&out->last, scope, (Source){NULL, dots + 2, entry->place}, err);
    if (status == OK && out->last < out->first)
        return fail_at(err, entry->place, "%s runs from %ld up to %ld, so it has no values",
                       entry->key, out->first, out->last);
    return status;
}

/* An overlay's index replaces the definition's. */
static void declare_index(System *system, const char *name, IndexRange range)
{
    size_t at = 0;
    while (at < system->index_count && strcmp(system->indices[at].name, name) != 0)
        at++;
    if (at == system->index_count)
        APPEND(system->indices, system->index_count)->name = string_copy(name);
    system->indices[at].range = range;
}

/* The key may list several, as in `i, j = 1..N`. */
static void read_index(System *system, const Scope *scope, const ConfigEntry *entry, Error *err)
{
    IndexRange range;
    char **names = NULL;
    size_t count = 0;
    if (read_range(&range, scope, entry, err) == OK)
        config_list(&names, &count, &(ConfigEntry){entry->key, entry->key, .place = entry->place},
                    err);
    for (size_t i = 0; i < count; i++) {
        Token name = token_stem(token_first(names[i]));
        if (name.kind != TOKEN_NAME || !token_is(name, names[i]) || reserved_meaning(name))
            error_add(err, entry->place, "'%s' cannot be an index; choose a name such as i",
                      names[i]);
        else if (scope_find(scope, name))
            error_add(err, entry->place,
                      "'%s' is already a parameter or a definition; choose another name", names[i]);
        else
            declare_index(system, names[i], range);
    }
    strings_free(names, count);
}

/* Whether a range uses an index, which the parser could only call an unknown name. */
static bool refuse_nested_range(const ConfigSection *section, const ConfigEntry *entry, Error *err)
{
    Scope used = {0};
    collect_names(&used, entry->value, "", true);
    const char *index = NULL;
    for (size_t i = 0; i < section->entry_count; i++)
        index = scope_find_text(&used, section->entries[i].key) ? section->entries[i].key : index;
    scope_free(&used);
    if (index)
        error_add(err, entry->place,
                  "a range cannot use the index %s; give the whole range, and a condition in the "
                  "sum, as in sum(j, ..., j > i)",
                  index);
    return index;
}

void indices_read(System *system, Scope *scope, SystemText text, Error *err)
{
    Scope stems = names_in_indices(text, false);
    if (stems.count)
        bind_constants(scope, text, &stems, err);
    scope_free(&stems);
    const ConfigSection *sections[] = {section_in(text.definition, "indices"),
                                       section_in(text.overlay, "indices")};
    for (size_t s = 0; s < COUNT_OF(sections); s++)
        for (size_t i = 0; sections[s] && i < sections[s]->entry_count; i++)
            if (!refuse_nested_range(sections[s], &sections[s]->entries[i], err))
                read_index(system, scope, &sections[s]->entries[i], err);
    indices_bind(scope, system);
}

void indices_bind(Scope *scope, const System *system)
{
    for (const Index *index = system->indices;
         index && index < system->indices + system->index_count; index++)
        scope_bind(scope, (Binding){index->name, .expr = EXPR_NONE, .kind = BOUND_INDEX,
                                    .range = index->range});
}
