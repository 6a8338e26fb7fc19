#include <string.h>

#include "base/embedded.h"
#include "base/files.h"
#include "base/memory.h"
#include "cli/command.h"
#include "cli/text_table.h"

static const TextColumn columns[5];

static void add_summary(TextTable *table, const Method *method)
{
    Text aliases = {0};
    for (size_t i = 0; method_alias(method, i); i++)
        text_printf(&aliases, "%s%s", i ? " or " : "; also called ", method_alias(method, i));
    text_table_add(table, "%s%s", method->summary, text_get(&aliases));
    text_free(&aliases);
}

static void list_methods(void)
{
    static const char *const stepping[] = {
        [METHOD_FIXED_STEP] = "dt",
        [METHOD_ADAPTIVE] = "tolerance",
        [METHOD_FIXED_STEP | METHOD_ADAPTIVE] = "dt, tolerance",
    };
    TextTable table = {.columns = columns, .column_count = COUNT_OF(columns)};
    for (const Method *method = methods; method < methods + method_count; method++) {
        text_table_add(&table, "%s", method->name);
        text_table_add(&table, "%s", method->family);
        if (method->order)
            text_table_add(&table, "order %d", method->order);
        else
            text_table_add(&table, "variable");
        text_table_add(&table, "%s",
                       stepping[method->traits & (METHOD_FIXED_STEP | METHOD_ADAPTIVE)]);
        add_summary(&table, method);
    }
    text_table_print(&table);
}

/* A file's title, or else the first line of its opening comment. */
static void add_description(TextTable *table, const EmbeddedFile *file)
{
    Config *config = NULL;
    Error ignored = {0};
    config_parse(&config, file->name, file->text, strlen(file->text), &ignored);
    const ConfigEntry *title =
        config ? config_entry(config_section(config, "experiment"), "title") : NULL;
    const char *comment = file->text + strspn(file->text, "#; ");
    if (title)
        text_table_add(table, "%s", title->value);
    else
        text_table_add(table, "%.*s", comment > file->text ? (int)strcspn(comment, "\n") : 0,
                       comment);
    config_free(config);
}

static void list_files(const char *folder)
{
    TextTable table = {.columns = columns, .column_count = 2};
    for (size_t i = 0; i < embedded_file_count; i++) {
        const EmbeddedFile *file = &embedded_files[i];
        if (strcmp(file->folder, folder) != 0 || !ends_with(file->name, ".ini"))
            continue;
        char *name = path_stem(file->name);
        text_table_add(&table, "%s", name);
        add_description(&table, file);
        free(name);
    }
    text_table_print(&table);
}

Status command_list(const Options *options, Error *err)
{
    const char *topic = options->arguments[0];
    if (strcmp(topic, "methods") == 0)
        list_methods();
    else if (strcmp(topic, "systems") == 0)
        list_files("experiments/systems");
    else if (strcmp(topic, "experiments") == 0)
        list_files("experiments");
    else
        return fail(err, BAD_INPUT,
                    "pendulab list: cannot list \"%s\"\n  Choose methods, systems or experiments.",
                    topic);
    return OK;
}
