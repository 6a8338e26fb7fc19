#include "experiment/resolved_text.h"

#include <string.h>
#include <strings.h>

#include "base/hash.h"
#include "base/memory.h"
#include "experiment/section_kinds.h"

static void write_without_system_key(Text *out, const ConfigSection *section)
{
    ConfigSection rest = *section;
    rest.entries = allocate(section->entry_count, sizeof *rest.entries);
    rest.entry_count = 0;
    for (size_t i = 0; i < section->entry_count; i++)
        if (strcasecmp(section->entries[i].key, "system") != 0)
            rest.entries[rest.entry_count++] = section->entries[i];
    config_write_section(out, &rest);
    free(rest.entries);
}

/* A system that comes from another file is written in, and so are the rows of tables. */
static char *text_of(const ExperimentReader *reader, bool whole)
{
    const Experiment *experiment = reader->experiment;
    bool inlined = reader->definition && !experiment->system->built_in;
    Text text = {0};
    for (size_t i = 0; i < experiment->config->section_count; i++) {
        const ConfigSection *section = &experiment->config->sections[i];
        if (inlined ? system_owns_section(section->kind) : strcmp(section->kind, "table") == 0)
            continue;
        if (!whole && !decides_results(section->kind))
            continue;
        text_separate(&text, "\n");
        if (inlined && strcmp(section->kind, "experiment") == 0)
            write_without_system_key(&text, section);
        else
            config_write_section(&text, section);
    }
    if (inlined)
        text_printf(&text, "\n%s", experiment->system->text);
    for (size_t i = 0; !inlined && i < experiment->system->table_count; i++) {
        text_add_char(&text, '\n');
        table_write(&text, &experiment->system->tables[i]);
    }
    return text_take(&text);
}

char *resolved_text(const ExperimentReader *reader)
{
    return text_of(reader, true);
}

char *fingerprint_of(const ExperimentReader *reader)
{
    const Experiment *experiment = reader->experiment;
    char *deciding = text_of(reader, false);
    Text all = {0};
    text_printf(&all, "%s\n%s", deciding, experiment->system->text);
    free(deciding);
    for (size_t i = 0; i < experiment->own_method_count; i++) {
        const Method *method = experiment->own_methods[i];
        if (engine_of(method)->users_code)
            text_printf(&all, "\n%s\n%s", method->name, method->data);
    }
    Digest digest = digest_of(all.data, all.length);
    text_free(&all);
    return string_copy(digest.hex);
}
