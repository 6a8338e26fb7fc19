/* [definitions]: named expressions, and the user's own functions. */
#include "model/builder.h"

#include <string.h>

#include "base/memory.h"
#include "expr/functions.h"
#include "model/formulas.h"

/* An argument may hide a symbol or the time, as in V(x) and drive(t). */
static bool arguments_are_sound(const Builder *builder, const Signature *signature, Place place)
{
    for (size_t i = 0; i < signature->arity; i++) {
        Token name = signature->arguments[i];
        const char *meaning = token_is(name, "t") ? NULL : reserved_meaning(name);
        for (size_t j = 0; j < i; j++)
            meaning = tokens_match(name, signature->arguments[j]) ? "another argument" : meaning;
        if (meaning) {
            error_add(builder->err, place,
                      "the argument '%.*s' would shadow %s; choose another name", name.length,
                      name.start, meaning);
            return false;
        }
    }
    return true;
}

static bool key_is_sound(const Builder *builder, const ConfigEntry *entry)
{
    Signature signature;
    if (!strchr(entry->key, '('))
        return name_is_free(builder, entry->key, entry->place);
    if (!read_signature(&signature, entry->key)) {
        error_add(builder->err, entry->place,
                  "'%s' cannot be a function: give it a name and 1 to %d named arguments, as in "
                  "f(x, y)",
                  entry->key, ARGUMENT_LIMIT);
        return false;
    }
    char *name = string_printf("%.*s", signature.name.length, signature.name.start);
    bool sound = name_is_free(builder, name, entry->place) &&
                 arguments_are_sound(builder, &signature, entry->place);
    free(name);
    return sound;
}

/* Keys that differ can still give one name: f, f(x) and f(y). */
static bool is_repeated(const Builder *builder, const ConfigEntry *entry, const Formula *earlier,
                        size_t count)
{
    Token name = token_first(entry->key);
    for (size_t i = 0; i < count; i++) {
        const Source *other = &earlier[i].source;
        if (strncmp(other->key, name.start, (size_t)name.length) == 0 &&
            tokens_match(token_first(other->key), name)) {
            error_add(builder->err, entry->place,
                      "'%.*s' is defined on line %d already; choose another name", name.length,
                      name.start, other->place.line);
            return true;
        }
    }
    return false;
}

void read_definitions(Builder *builder)
{
    System *system = builder->system;
    const ConfigSection *section = config_section(builder->sections, "definitions");
    Formula *formulas = NULL;
    size_t count = 0;
    for (size_t i = 0; section && i < section->entry_count; i++) {
        const ConfigEntry *entry = &section->entries[i];
        if (key_is_sound(builder, entry) && !is_repeated(builder, entry, formulas, count))
            *APPEND(formulas, count) = (Formula){{entry->key, entry->value, entry->place},
                                                 builder->scope.unit_kind,
                                                 .expr = EXPR_NONE};
    }
    formulas_bind(&builder->scope, formulas, count, count, builder->err);
    for (size_t i = 0; i < count; i++) {
        Source source = formulas[i].source;
        /* A fault is not to be found again through a default. */
        const char *text = formulas[i].faulty ? "1" : source.text;
        *APPEND(system->definitions, system->definition_count) = (Definition){
            string_copy(source.key), string_copy(text), keep_place(system, source.place)};
    }
    free(formulas);
}
