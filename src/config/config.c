#include "config/config.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "config/value.h"

void config_free(Config *config)
{
    if (!config)
        return;
    for (size_t i = 0; i < config->section_count; i++) {
        ConfigSection *section = &config->sections[i];
        for (size_t j = 0; j < section->entry_count; j++) {
            free(section->entries[j].key);
            free(section->entries[j].value);
        }
        free(section->entries);
        free(section->kind);
        free(section->name);
    }
    free(config->sections);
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
