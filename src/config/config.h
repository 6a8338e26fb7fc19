/* INI text, as people type it, turned into sections and keys that know their lines. */
#ifndef CONFIG_CONFIG_H
#define CONFIG_CONFIG_H

#include <stdbool.h>

#include "base/status.h"
#include "base/text.h"

enum {
    CONFIG_SIZE_LIMIT = 4 << 20, /* bytes in a file, and so in a line */
    CONFIG_ITEM_LIMIT = 10000,   /* sections and keys in a file */
    CONFIG_KEY_LIMIT = 150,      /* bytes in a key */
    CONFIG_HEADER_LIMIT = 1000,  /* bytes between a section's brackets */
};

/* All text is valid UTF-8, trimmed, and free of comments and enclosing quotes. */
typedef struct {
    char *key; /* in the case that it was typed in */
    char *value;
    Place place;
    int signed_line; /* a continuation line that starts with a sign: ambiguous in a list */
} ConfigEntry;

typedef struct {
    char *kind; /* the first word, in lower case: "sweep" */
    char *name; /* the rest, or "" */
    Place place;
    ConfigEntry *entries; /* no two have the same key */
    size_t entry_count;
} ConfigSection;

/* Owns the file name that its places point to. */
typedef struct {
    char *file;
    ConfigSection *sections;
    size_t section_count;
    char **origins; /* the other names that its places point to */
    size_t origin_count;
} Config;

/* Every fault goes to `err`. On BAD_INPUT, *out still holds the lines that could be read (or is
 * NULL), so that the caller can report their faults too. The caller frees *out. */
Status config_read(Config **out, const char *path, Error *err);
Status config_parse(Config **out, const char *file, const char *bytes, size_t count, Error *err);
/* The same for text that this program wrote, which may hold tables and has no limit on its size. */
Status config_parse_own(Config **out, const char *file, const char *text, Error *err);
void config_free(Config *config); /* Accepts NULL. */
void config_free_entries(ConfigSection *section);

/* The first section of this kind, or NULL. */
const ConfigSection *config_section(const Config *config, const char *kind);
/* The same with this name, ignoring case; NULL is any name. */
ConfigSection *config_named_section(const Config *config, const char *kind, const char *name);
/* The entry with this fixed key, ignoring case, or NULL. Accepts a NULL section. */
const ConfigEntry *config_entry(const ConfigSection *section, const char *key);

/* A place outside the file, such as an option, that lives as long as the config. */
Place config_origin(Config *config, const char *name);
/* Moves the config's sections in memory. */
ConfigSection *config_add_section(Config *config, const char *kind, const char *name, Place place);
void config_clear(ConfigSection *section); /* Removes its keys. */
/* Adds the key, or replaces its value. */
void config_set(ConfigSection *section, const char *key, const char *value, Place place);

/* Splits at commas outside brackets; an empty list or item is BAD_INPUT. Free *items with
 * strings_free. */
Status config_list(char ***items, size_t *count, const ConfigEntry *entry, Error *err);

/* For a list of numbers: BAD_INPUT if one of its commas could be a decimal comma. */
Status config_check_commas(const ConfigEntry *entry, Error *err);

/* Appends text that parses back to the same section. */
void config_write_section(Text *out, const ConfigSection *section);

#endif
