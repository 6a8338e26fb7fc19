#include "config/config.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "config/value.h"

void config_free_entries(ConfigSection *section)
{
    for (size_t i = 0; i < section->entry_count; i++) {
        free(section->entries[i].key);
        free(section->entries[i].value);
    }
    free(section->entries);
}

void config_clear(ConfigSection *section)
{
    for (size_t i = 0; i < section->entry_count; i++) {
        free(section->entries[i].key);
        free(section->entries[i].value);
    }
    free(section->entries);
    section->entries = NULL;
    section->entry_count = 0;
}

void config_free(Config *config)
{
    if (!config)
        return;
    for (size_t i = 0; i < config->section_count; i++) {
        ConfigSection *section = &config->sections[i];
        config_clear(section);
        free(section->kind);
        free(section->name);
    }
    free(config->sections);
    strings_free(config->origins, config->origin_count);
    free(config->file);
    free(config);
}

ConfigSection *config_named_section(const Config *config, const char *kind, const char *name)
{
    for (size_t i = 0; i < config->section_count; i++) {
        ConfigSection *section = &config->sections[i];
        if (strcmp(section->kind, kind) == 0 && (!name || strcasecmp(section->name, name) == 0))
            return section;
    }
    return NULL;
}

const ConfigSection *config_section(const Config *config, const char *kind)
{
    return config_named_section(config, kind, NULL);
}

const ConfigEntry *config_entry(const ConfigSection *section, const char *key)
{
    for (size_t i = 0; section && i < section->entry_count; i++)
        if (strcasecmp(section->entries[i].key, key) == 0)
            return &section->entries[i];
    return NULL;
}

Place config_origin(Config *config, const char *name)
{
    char **origin = APPEND(config->origins, config->origin_count);
    *origin = string_copy(name);
    return (Place){*origin, 0};
}

ConfigSection *config_add_section(Config *config, const char *kind, const char *name, Place place)
{
    ConfigSection *section = APPEND(config->sections, config->section_count);
    *section =
        (ConfigSection){.kind = string_copy(kind), .name = string_copy(name), .place = place};
    for (char *c = section->kind; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return section;
}

void config_set(ConfigSection *section, const char *key, const char *value, Place place)
{
    ConfigEntry fresh = {.key = string_copy(key), .value = string_copy(value), .place = place};
    size_t at = 0;
    while (at < section->entry_count && strcmp(section->entries[at].key, key) != 0)
        at++;
    ConfigEntry *entry = at < section->entry_count ? &section->entries[at]
                                                   : APPEND(section->entries, section->entry_count);
    free(entry->key);
    free(entry->value);
    *entry = fresh;
}

static size_t item_length(const char *text)
{
    size_t length = 0;
    for (int depth = 0; text[length] && (text[length] != ',' || depth > 0); length++)
        depth += (strchr("([", text[length]) != NULL) - (strchr(")]", text[length]) != NULL);
    return length;
}

Status config_list(char ***items, size_t *count, const ConfigEntry *entry, Error *err)
{
    *items = NULL;
    *count = 0;
    if (entry->signed_line)
        return fail_at(err, ((Place){entry->place.file, entry->signed_line}),
                       "this line could be a new item of '%s' or part of a sum; end the line "
                       "before it with a comma or with the sign",
                       entry->key);
    if (!*entry->value)
        return fail_at(err, entry->place, "'%s' has no value", entry->key);
    for (const char *at = entry->value; *at; at += strspn(at, " ")) {
        size_t length = item_length(at);
        char *item = *APPEND(*items, *count) = value_unquoted(at, length);
        if (!*item) {
            strings_free(*items, *count);
            *items = NULL;
            *count = 0;
            return fail_at(err, entry->place, "'%s' has an empty item; remove the extra comma",
                           entry->key);
        }
        at += length + (at[length] == ',');
    }
    return OK;
}

void config_write_section(Text *out, const ConfigSection *section)
{
    text_printf(out, "[%s%s", section->kind, *section->name ? " " : "");
    value_write(out, section->name);
    text_add(out, "]\n");
    for (size_t i = 0; i < section->entry_count; i++) {
        text_printf(out, "%s = ", section->entries[i].key);
        value_write(out, section->entries[i].value);
        text_add_char(out, '\n');
    }
}
