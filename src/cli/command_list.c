#include <string.h>

#include "base/embedded.h"
#include "base/files.h"
#include "base/memory.h"
#include "cli/command.h"
#include "cli/grid.h"

static const GridColumn columns[5];

static void list_methods(void)
{
    static const char *const stepping[] = {
        [METHOD_FIXED_STEP] = "dt",
        [METHOD_ADAPTIVE] = "tolerance",
        [METHOD_FIXED_STEP | METHOD_ADAPTIVE] = "dt, tolerance",
    };
    Grid grid = {.columns = columns, .column_count = COUNT_OF(columns)};
    for (const Method *method = methods; method < methods + method_count; method++) {
        grid_add(&grid, "%s", method->name);
        grid_add(&grid, "%s", method->family);
        if (method->order)
            grid_add(&grid, "order %d", method->order);
        else
            grid_add(&grid, "variable");
        grid_add(&grid, "%s", stepping[method->traits & (METHOD_FIXED_STEP | METHOD_ADAPTIVE)]);
        grid_add(&grid, "%s", method->summary);
    }
    grid_print(&grid);
}

/* A file's title, or else the first line of its opening comment. */
static void add_description(Grid *grid, const EmbeddedFile *file)
{
    Config *config = NULL;
    Error ignored = {0};
    config_parse(&config, file->name, file->text, strlen(file->text), &ignored);
    const ConfigEntry *title =
        config ? config_entry(config_section(config, "experiment"), "title") : NULL;
    const char *comment = file->text + strspn(file->text, "#; ");
    if (title)
        grid_add(grid, "%s", title->value);
    else
        grid_add(grid, "%.*s", comment > file->text ? (int)strcspn(comment, "\n") : 0, comment);
    config_free(config);
}

static void list_files(const char *folder)
{
    Grid grid = {.columns = columns, .column_count = 2};
    for (size_t i = 0; i < embedded_file_count; i++) {
        const EmbeddedFile *file = &embedded_files[i];
        if (strcmp(file->folder, folder) != 0 || !ends_with(file->name, ".ini"))
            continue;
        char *name = path_stem(file->name);
        grid_add(&grid, "%s", name);
        add_description(&grid, file);
        free(name);
    }
    grid_print(&grid);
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
