/* A system's parameters and states: their names, defaults, units and limits. */
#include "model/builder.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "expr/functions.h"

static size_t symbol_count(const System *system)
{
    return system->parameter_count + system->dim;
}

static int find_name(const System *system, Token name)
{
    int found = -1, matches = 0;
    for (size_t i = 0; i < symbol_count(system); i++) {
        const char *candidate = system->symbols[i].name;
        if (token_is(name, candidate))
            return (int)i;
        if (strncasecmp(name.start, candidate, name.length) == 0 && !candidate[name.length]) {
            found = (int)i;
            matches++;
        }
    }
    return matches == 1 ? found : -1;
}

int system_find_symbol(const System *system, const char *key)
{
    Token name;
    int primes;
    if (!read_primed_name(key, &name, &primes) || primes > 1)
        return -1;
    int symbol = find_name(system, name), first_state = (int)system->parameter_count;
    if (primes == 0)
        return symbol;
    for (size_t i = 0; i < system->dof; i++)
        if (symbol == first_state + (int)system->position[i])
            return first_state + (int)system->velocity[i];
    return -1;
}

static const char *role_of(const Builder *builder, const Binding *binding)
{
    Op op = binding->expr == EXPR_NONE ? OP_COUNT : graph_node(builder->graph, binding->expr)->op;
    return op == OP_PARAMETER ? "a parameter" : op == OP_STATE ? "a state" : "a definition";
}

bool name_is_free(const Builder *builder, const char *name, Place place)
{
    Token token = token_first(name);
    const Binding *taken = scope_find(&builder->scope, token);
    if (token.kind != TOKEN_NAME || !token_is(token, name))
        error_add(builder->err, place,
                  "'%s' cannot be a name: use letters, digits and _, and start with a letter",
                  name);
    else if (reserved_meaning(token))
        error_add(builder->err, place, "'%s' would shadow %s; choose another name", name,
                  reserved_meaning(token));
    else if (taken)
        error_add(builder->err, place, "'%s' is already %s; choose another name", name,
                  role_of(builder, taken));
    else
        return true;
    return false;
}

Place keep_place(System *system, Place place)
{
    if (!place.file)
        return place;
    size_t i = 0;
    while (i < system->file_count && strcmp(system->files[i], place.file) != 0)
        i++;
    if (i == system->file_count)
        *APPEND(system->files, system->file_count) = string_copy(place.file);
    return (Place){system->files[i], place.line};
}

/* Takes `name`. `counter` is the system's count of this kind of symbol. */
static bool declare(Builder *builder, char *name, Place place, Op op, size_t *counter)
{
    System *system = builder->system;
    if (!name_is_free(builder, name, place)) {
        free(name);
        return false;
    }
    size_t count = symbol_count(system);
    system->symbols = grow_array(system->symbols, count, sizeof *system->symbols);
    system->symbols[count] = (Symbol){name, string_copy(""), .place = keep_place(system, place)};
    Expr leaf = expr_leaf(builder->graph, op, (uint32_t)(*counter)++);
    scope_bind(&builder->scope, (Binding){name, .expr = leaf});
    system->states = system->symbols + system->parameter_count;
    return true;
}

void declare_parameters(Builder *builder)
{
    System *system = builder->system;
    const ConfigSection *section = config_section(builder->definition, "parameters");
    for (size_t i = 0; section && i < section->entry_count; i++) {
        const ConfigEntry *entry = &section->entries[i];
        if (declare(builder, string_copy(entry->key), entry->place, OP_PARAMETER,
                    &system->parameter_count))
            system->symbols[system->parameter_count - 1].value = string_copy(entry->value);
    }
}

bool declare_state(Builder *builder, char *name, Place place)
{
    size_t index = builder->system->dim;
    if (!declare(builder, name, place, OP_STATE, &builder->system->dim))
        return false;
    builder->scope.rates = builder->rates = grow_array(builder->rates, index, sizeof(Expr));
    builder->rates[index] = EXPR_NONE;
    return true;
}

void declare_pair(Builder *builder, size_t position, size_t velocity)
{
    System *system = builder->system;
    system->position = grow_array(system->position, system->dof, sizeof *system->position);
    system->position[system->dof] = position;
    *APPEND(system->velocity, system->dof) = velocity;
    builder->rates[position] = expr_leaf(builder->graph, OP_STATE, (uint32_t)velocity);
}

static Suggestion nearest_symbol(const Symbol *symbols, size_t count, const char *word)
{
    Suggestion suggestion = {.word = word};
    for (size_t i = 0; i < count; i++)
        suggestion_offer(&suggestion, symbols[i].name);
    return suggestion;
}

int state_for_key(const Builder *builder, const char *key, Place place, const char *advice)
{
    const System *system = builder->system;
    int state = system_find_symbol(system, key) - (int)system->parameter_count;
    if (state < 0)
        builder_unknown(builder, place, "state", nearest_symbol(system->states, system->dim, key),
                        advice);
    return state < 0 ? -1 : state;
}

/* The symbol that a key of [parameters] or [initial] sets, else -1 and a report. */
static int symbol_to_set(const Builder *builder, const ConfigEntry *entry, bool initial)
{
    const System *system = builder->system;
    int symbol = system_find_symbol(system, entry->key);
    if (symbol >= 0 && initial == (symbol >= (int)system->parameter_count))
        return symbol;
    if (symbol >= 0)
        error_add(builder->err, entry->place, "'%s' is a %s; move it to [%s]", entry->key,
                  initial ? "parameter" : "state", initial ? "parameters" : "initial");
    else if (initial)
        state_for_key(builder, entry->key, entry->place, "it has an initial value but no equation");
    else
        builder_unknown(builder, entry->place, "parameter",
                        nearest_symbol(system->symbols, system->parameter_count, entry->key),
                        "`pendulab show` lists the system's parameters");
    return -1;
}

static void read_values(Builder *builder, const ConfigSection *section, bool initial)
{
    System *system = builder->system;
    const ConfigEntry **set_by = allocate(symbol_count(system), sizeof *set_by);
    for (size_t i = 0; section && i < section->entry_count; i++) {
        const ConfigEntry *entry = &section->entries[i];
        int index = symbol_to_set(builder, entry, initial);
        if (index < 0)
            continue;
        Symbol *symbol = &system->symbols[index];
        /* A key from the command line has no line, and replaces the file's. */
        if (set_by[index] && entry->place.line > 0)
            error_add(builder->err, entry->place, "'%s' and '%s' both set %s; remove one",
                      set_by[index]->key, entry->key, symbol->name);
        set_by[index] = entry;
        free(symbol->value);
        symbol->value = string_copy(entry->value);
        symbol->place = keep_place(system, entry->place);
    }
    free(set_by);
}

void read_defaults(Builder *builder)
{
    read_values(builder, config_section(builder->definition, "initial"), true);
    if (builder->overlay) {
        read_values(builder, config_section(builder->overlay, "parameters"), false);
        read_values(builder, config_section(builder->overlay, "initial"), true);
    }
    for (size_t i = 0; i < builder->system->dim; i++) {
        const Symbol *state = &builder->system->states[i];
        if (!state->value)
            error_add(builder->err, state->place,
                      "the state '%s' has no initial value; add '%s = ...' to [initial]",
                      state->name, state->name);
    }
}

static Symbol *symbol_named(const Builder *builder, const char *name, Place place)
{
    const System *system = builder->system;
    int index = system_find_symbol(system, name);
    if (index < 0)
        builder_unknown(builder, place, "symbol",
                        nearest_symbol(system->symbols, symbol_count(system), name),
                        "expected a parameter or a state");
    return index < 0 ? NULL : &system->symbols[index];
}

static void read_unit(Builder *builder, const ConfigEntry *entry)
{
    System *system = builder->system;
    bool is_symbol = scope_find_text(&builder->scope, entry->key);
    char **unit = NULL;
    if (strcmp(entry->key, "t") == 0) {
        unit = &system->time_unit;
    } else if (!is_symbol && strcasecmp(entry->key, "energy") == 0) {
        unit = &system->energy_unit;
    } else {
        Symbol *symbol = symbol_named(builder, entry->key, entry->place);
        if (!symbol)
            return;
        unit = &symbol->unit;
        symbol->angle = strcmp(entry->value, "rad") == 0;
    }
    free(*unit);
    *unit = string_copy(entry->value);
}

static void read_limit(Builder *builder, const ConfigEntry *entry)
{
    if (strcasecmp(entry->key, "positive") != 0) {
        Suggestion suggestion = {.word = entry->key};
        suggestion_offer(&suggestion, "positive");
        builder_unknown(builder, entry->place, "key", suggestion, "[limits] takes 'positive'");
        return;
    }
    char **names = NULL;
    size_t count = 0;
    if (config_list(&names, &count, entry, builder->err) != OK)
        return;
    for (size_t i = 0; i < count; i++) {
        Symbol *symbol = symbol_named(builder, names[i], entry->place);
        if (symbol)
            symbol->must_be_positive = true;
    }
    strings_free(names, count);
}

void read_units_and_limits(Builder *builder)
{
    const Config *configs[] = {builder->definition, builder->overlay};
    for (size_t c = 0; c < COUNT_OF(configs) && configs[c]; c++) {
        const ConfigSection *units = config_section(configs[c], "units");
        const ConfigSection *limits = config_section(configs[c], "limits");
        for (size_t i = 0; units && i < units->entry_count; i++)
            read_unit(builder, &units->entries[i]);
        for (size_t i = 0; limits && i < limits->entry_count; i++)
            read_limit(builder, &limits->entries[i]);
    }
}
