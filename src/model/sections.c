/* The sections that describe a system: which they are, how an experiment adds to them, and how
 * they are written back. */
#include "model/builder.h"

#include <string.h>

#include "base/memory.h"

typedef struct {
    const char *kind;
    bool by_symbol; /* its content ends up in the symbols, and is written from them */
    bool extends;   /* an experiment may have one beside `system =` */
    bool replaces;  /* and then its keys replace the system's */
    bool named;
} SectionRule;

static const SectionRule rules[] = {
    {"equations", .extends = false},
    {"lagrangian", .extends = false},
    {"hamiltonian", .extends = false},
    {"constraints", .extends = false},
    {"parameters", .by_symbol = true, .extends = true},
    {"initial", .by_symbol = true, .extends = true},
    {"units", .by_symbol = true, .extends = true},
    {"limits", .by_symbol = true, .extends = true},
    {"definitions", .extends = true},
    {"indices", .extends = true, .replaces = true},
    {"invariants", .extends = true, .replaces = true},
    {"observables", .extends = true, .replaces = true},
    {"event", .extends = true, .replaces = true, .named = true},
    {"drawing", .extends = true, .replaces = true},
    {"table", .extends = true, .replaces = true, .named = true},
    {"compare", .extends = true, .replaces = true, .named = true},
};

static const SectionRule *rule_for(const char *kind)
{
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (strcmp(kind, rules[i].kind) == 0)
            return &rules[i];
    return NULL;
}

bool system_owns_section(const char *kind)
{
    return rule_for(kind);
}

SystemSection system_section(size_t index)
{
    if (index >= COUNT_OF(rules))
        return (SystemSection){0};
    const SectionRule *rule = &rules[index];
    return (SystemSection){.kind = rule->kind,
                           .named = rule->named,
                           .defines_system = !rule->extends,
                           .overridable = rule->by_symbol || rule->replaces};
}

static void merge_section(Config *merged, const ConfigSection *section, const Builder *builder,
                          bool replaces)
{
    ConfigSection *target = config_named_section(merged, section->kind, section->name);
    if (!target) {
        target = APPEND(merged->sections, merged->section_count);
        *target = (ConfigSection){section->kind, section->name, .place = section->place};
    }
    size_t earlier = target->entry_count;
    for (size_t i = 0; i < section->entry_count; i++) {
        const ConfigEntry *entry = &section->entries[i];
        size_t at = 0;
        while (at < earlier && strcmp(target->entries[at].key, entry->key) != 0)
            at++;
        if (at == earlier)
            *APPEND(target->entries, target->entry_count) = *entry;
        else if (replaces)
            target->entries[at] = *entry;
        else
            error_add(builder->err, entry->place,
                      "the system defines '%s' already; choose another name", entry->key);
    }
}

static void merge_config(Config *merged, const Config *config, const Builder *builder)
{
    for (size_t i = 0; config && i < config->section_count; i++) {
        const ConfigSection *section = &config->sections[i];
        const SectionRule *rule = rule_for(section->kind);
        if (!rule)
            continue;
        if (*section->name && !rule->named)
            error_add(builder->err, section->place, "[%s] takes no name; remove '%s'", rule->kind,
                      section->name);
        if (config == builder->overlay && !rule->extends)
            error_add(builder->err, section->place,
                      "[%s] defines a system, but 'system =' names one too; remove one of them",
                      rule->kind);
        else if (!rule->by_symbol)
            merge_section(merged, section, builder, rule->replaces);
    }
}

Config sections_merge(const Builder *builder)
{
    Config merged = {0};
    merge_config(&merged, builder->definition, builder);
    merge_config(&merged, builder->overlay, builder);
    return merged;
}

void sections_free(Config *sections)
{
    for (size_t i = 0; i < sections->section_count; i++)
        free(sections->sections[i].entries);
    free(sections->sections);
}

static void add_entry(ConfigSection *section, char *key, char *value)
{
    if (*value)
        *APPEND(section->entries, section->entry_count) = (ConfigEntry){key, .value = value};
}

/* Releases the section's entries. */
static void write_section(Text *out, char *kind, ConfigSection section)
{
    static char no_name[] = "";
    section.kind = kind;
    section.name = no_name;
    if (section.entry_count)
        config_write_section(out, &section);
    free(section.entries);
}

char *sections_text(const Builder *builder)
{
    const System *system = builder->system;
    Text text = {0}, positive = {0};
    for (size_t i = 0; i < builder->sections->section_count; i++)
        if (strcmp(builder->sections->sections[i].kind, "table") != 0)
            config_write_section(&text, &builder->sections->sections[i]);

    ConfigSection parameters = {0}, initial = {0}, units = {0}, limits = {0};
    for (size_t i = 0; i < system->parameter_count + system->dim; i++) {
        const Symbol *symbol = &system->symbols[i];
        if (symbol->hidden)
            continue;
        add_entry(i < system->parameter_count ? &parameters : &initial, symbol->name,
                  symbol->value);
        add_entry(&units, symbol->name, symbol->unit);
        if (symbol->must_be_positive) {
            text_separate(&positive, ", ");
            text_add(&positive, symbol->name);
        }
    }
    char time_key[] = "t", positive_key[] = "positive";
    char *positive_list = text_take(&positive);
    add_entry(&units, time_key, system->time_unit);
    for (size_t i = 0; i < system->quantity_count; i++)
        add_entry(&units, system->quantities[i].name, system->quantities[i].unit);
    add_entry(&limits, positive_key, positive_list);
    write_section(&text, (char[]){"parameters"}, parameters);
    write_section(&text, (char[]){"initial"}, initial);
    write_section(&text, (char[]){"units"}, units);
    write_section(&text, (char[]){"limits"}, limits);
    free(positive_list);
    for (size_t i = 0; i < system->table_count; i++)
        table_write(&text, &system->tables[i]);
    return text_take(&text);
}
