#include "model/builder.h"

#include <strings.h>

bool builder_failed(const Builder *builder)
{
    return builder->err->count > builder->earlier_faults;
}

Expr builder_parse(const Builder *builder, const ConfigEntry *entry)
{
    Expr expr;
    expr_parse(&expr, &builder->scope, (Source){entry->key, entry->value, entry->place},
               builder->err);
    return expr;
}

const ConfigEntry *builder_entry(const Builder *builder, const char *key)
{
    const ConfigSection *section = builder->dynamics;
    const ConfigEntry *first = config_entry(section, key);
    for (size_t i = 0; first && i < section->entry_count; i++) {
        const ConfigEntry *entry = &section->entries[i];
        if (entry != first && strcasecmp(entry->key, key) == 0)
            error_add(builder->err, entry->place,
                      "duplicate key '%s': it is also on line %d; remove one", entry->key,
                      first->place.line);
    }
    return first;
}

Expr builder_parse_key(const Builder *builder, const char *key, Expr absent)
{
    const ConfigEntry *entry = builder_entry(builder, key);
    return entry ? builder_parse(builder, entry) : absent;
}

void builder_learn_rates(Builder *builder)
{
    for (size_t i = 0; i < builder->system->dim; i++)
        builder->rates[i] =
            builder_failed(builder) ? expr_integer(builder->graph, 0) : builder->system->rhs[i];
}

void builder_unknown(const Builder *builder, Place place, const char *what, Suggestion suggestion,
                     const char *advice)
{
    if (suggestion.best)
        error_add(builder->err, place, "unknown %s '%s'; did you mean '%s'?", what, suggestion.word,
                  suggestion.best);
    else
        error_add(builder->err, place, "unknown %s '%s'; %s", what, suggestion.word, advice);
}
