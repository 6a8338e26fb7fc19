/* A system's parameters and states: their names and defaults. */
#include "model/builder.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "expr/functions.h"
#include "model/indices.h"

static size_t symbol_count(const System *system)
{
    return system->parameter_count + system->dim;
}

static int find_name(const System *system, Token name)
{
    int found = -1, matches = 0;
    for (size_t i = 0; i < symbol_count(system); i++) {
        const char *candidate = system->symbols[i].name;
        if (system->symbols[i].hidden)
            continue;
        if (token_is(name, candidate))
            return (int)i;
        if (strncasecmp(name.start, candidate, name.length) == 0 && !candidate[name.length]) {
            found = (int)i;
            matches++;
        }
    }
    return matches == 1 ? found : -1;
}

static int find_primed_name(const System *system, const char *key)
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

int system_find_symbol(const System *system, const char *key)
{
    int symbol = find_primed_name(system, key);
    if (symbol >= 0 || !strchr(key, '['))
        return symbol;
    /* An element in another spelling, such as x[N] or a[1, 2]. */
    Scope scope = {.graph = graph_new()};
    for (size_t i = 0; i < system->parameter_count; i++) {
        const Symbol *size = &system->symbols[i];
        mpq_srcptr value =
            size->fixed ? expr_as_rational(system->graph, size->value_built_in) : NULL;
        if (value)
            scope_bind(&scope, (Binding){size->name, .expr = expr_rational(scope.graph, value)});
    }
    Text plain = {0};
    Error unknown = {0};
    if (expr_parse_elements(&plain, &scope, (Source){.text = key}, &unknown) == OK)
        symbol = find_primed_name(system, text_get(&plain));
    text_free(&plain);
    graph_free(scope.graph);
    scope_free(&scope);
    return symbol;
}

const Symbol *system_first_element(const System *system, const char *key)
{
    Token stem = token_stem(token_first(key));
    for (size_t i = 0; i < symbol_count(system); i++) {
        const char *name = system->symbols[i].name;
        if (strncmp(name, stem.start, (size_t)stem.length) == 0 && name[stem.length] == '[')
            return &system->symbols[i];
    }
    return NULL;
}

static const char *role_of(const Builder *builder, const Binding *binding)
{
    if (binding->kind != BOUND_VALUE)
        return binding->kind == BOUND_INDEX ? "an index" : "a function";
    const System *system = builder->system;
    for (size_t i = 0; i < symbol_count(system); i++)
        if (strcmp(system->symbols[i].name, binding->name) == 0)
            return i < system->parameter_count ? "a parameter" : "a state";
    return binding->refusal ? "a name of a constraint" : "a definition";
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

/* Such a parameter stands for its value, which the parser can then use in an index. */
static void fix_parameters(Builder *builder)
{
    Scope constants = {.graph = builder->graph};
    indices_bind(&constants, builder->system);
    indices_find_fixed(&constants, (SystemText){builder->definition, builder->overlay});
    for (size_t i = 0; i < builder->system->parameter_count; i++) {
        Symbol *symbol = &builder->system->symbols[i];
        const Binding *constant = scope_find_text(&constants, symbol->name);
        symbol->fixed = constant && constant->expr != EXPR_NONE;
        if (!symbol->fixed)
            continue;
        scope_find_text(&builder->scope, symbol->name)->expr = constant->expr;
        symbol->value_built_in = constant->expr;
    }
    scope_free(&constants);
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
    fix_parameters(builder);
}

char *default_velocity_name(const char *position)
{
    int stem = (int)strcspn(position, "[");
    return string_printf("%.*s_dot%s", stem, position, position + stem);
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

Expr declare_mode(Builder *builder)
{
    System *system = builder->system;
    size_t at = system->parameter_count;
    Text name = {0};
    text_printf(&name, "mode_%zu", at);
    while (scope_find_text(&builder->scope, name.data))
        text_add_char(&name, '_');
    system->symbols = grow_array(system->symbols, symbol_count(system), sizeof *system->symbols);
    system->states = system->symbols + ++system->parameter_count;
    memmove(system->states, system->symbols + at, system->dim * sizeof *system->states);
    system->symbols[at] =
        (Symbol){text_take(&name), string_copy(""), string_copy("0"), .hidden = true, .held = true};
    for (size_t e = 0; e < system->event_count; e++)
        for (size_t i = 0; i < system->events[e].set_count; i++)
            system->events[e].sets[i].symbol += system->events[e].sets[i].symbol >= at;
    return expr_leaf(builder->graph, OP_PARAMETER, (uint32_t)at);
}

void declare_pair(Builder *builder, size_t position, size_t velocity)
{
    System *system = builder->system;
    system->position = grow_array(system->position, system->dof, sizeof *system->position);
    system->position[system->dof] = position;
    *APPEND(system->velocity, system->dof) = velocity;
    builder->rates[position] = expr_leaf(builder->graph, OP_STATE, (uint32_t)velocity);
}

Suggestion nearest_symbol(const Symbol *symbols, size_t count, const char *word)
{
    Suggestion suggestion = {.word = word};
    for (size_t i = 0; i < count; i++)
        if (!symbols[i].hidden)
            suggestion_offer(&suggestion, symbols[i].name);
    return suggestion;
}

int state_for_key(const Builder *builder, const char *key, Place place, const char *advice)
{
    const System *system = builder->system;
    int state = system_find_symbol(system, key) - (int)system->parameter_count;
    const Symbol *element = system_first_element(system, key);
    if (state < 0 && element && !strchr(key, '['))
        error_add(builder->err, place, "'%s' needs an index, as in %s", key, element->name);
    else if (state < 0)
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
    Scope said = {0}; /* the stems, so that a name's elements share one message */
    for (size_t i = 0; i < builder->system->dim; i++) {
        const Symbol *state = &builder->system->states[i];
        if (!state->value && scope_add_name(&said, token_stem(token_first(state->name))))
            error_add(builder->err, state->place,
                      "the state '%s' has no initial value; add '%s = ...' to [initial]%s",
                      state->name, state->name,
                      strchr(state->name, '[') ? ", or a key with an index for all its kind" : "");
    }
    scope_free(&said);
}
