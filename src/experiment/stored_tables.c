#include "experiment/stored_tables.h"

#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "results/store.h"

static void replace_section(Config *config, const ConfigSection *stored, Place place)
{
    ConfigSection *section = config_named_section(config, stored->kind, stored->name);
    if (!section)
        section = config_add_section(config, stored->kind, stored->name, place);
    config_clear(section);
    for (size_t i = 0; i < stored->entry_count; i++)
        config_set(section, stored->entries[i].key, stored->entries[i].value, place);
}

void restore_tables(ExperimentReader *reader)
{
    Config *config = reader->experiment->config, *stored = NULL;
    const Config *definition = reader->definition;
    bool has_tables =
        config_section(config, "table") || (definition && config_section(definition, "table"));
    if (!reader->edits->resumed_root || !has_tables)
        return;
    char *folder = path_join(reader->edits->resumed_root, reader->experiment->name);
    char *text = store_system_text(folder);
    Error damage = {0}; /* the missing file is then reported as usual */
    if (text)
        config_parse_own(&stored, "", text, &damage);
    for (size_t i = 0; stored && !damage.count && i < stored->section_count; i++) {
        const ConfigSection *section = &stored->sections[i];
        char *path = strcmp(section->kind, "table") == 0
                         ? table_lost_file(section, definition, config)
                         : NULL;
        if (path) {
            Place place = config_origin(config, path);
            reader_warn(reader, place,
                        "the file is gone, so '%s' keeps the rows that are stored with the results",
                        section->name);
            replace_section(config, section, place);
        }
        free(path);
    }
    config_free(stored);
    free(text);
    free(folder);
}
