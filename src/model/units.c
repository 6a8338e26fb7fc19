/* [units] and [limits]. */
#include "model/builder.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"

static Symbol *symbol_named(const Builder *builder, const char *name, Place place)
{
    const System *system = builder->system;
    int index = system_find_symbol(system, name);
    if (index < 0)
        builder_unknown(
            builder, place, "symbol",
            nearest_symbol(system->symbols, system->parameter_count + system->dim, name),
            "expected a parameter or a state");
    return index < 0 ? NULL : &system->symbols[index];
}

static void read_unit(Builder *builder, const ConfigEntry *entry)
{
    System *system = builder->system;
    int quantity = quantity_for_key(builder, entry->key);
    char **unit = NULL;
    if (strcmp(entry->key, "t") == 0) {
        unit = &system->time_unit;
    } else if (quantity >= 0) {
        unit = &system->quantities[quantity].unit;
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
