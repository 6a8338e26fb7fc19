#include "report/own/added.h"

#include <string.h>
#include <strings.h>

#include "base/files.h"
#include "base/memory.h"
#include "experiment/figures/check.h"
#include "experiment/section_kinds.h"

typedef struct {
    char *file; /* the stem of the one that it came from */
    char *name, *text;
    /* The experiment's section of that name when this was added, or "". Once that is edited, it is
     * the later word, and this one lapses. */
    char *replaces;
} AddedFigure;

static const Field added_fields[] = {
    {MEMBER(AddedFigure, file), FIELD_TEXT, 0},
    {MEMBER(AddedFigure, name), FIELD_TEXT, 0},
    {MEMBER(AddedFigure, text), FIELD_TEXT, FIELD_REQUIRED},
    {MEMBER(AddedFigure, replaces), FIELD_TEXT, 0},
    {0},
};

typedef struct {
    char *path;
    Config *experiment;
    AddedFigure *items;
    size_t count;
} AddedFigures;

/* "" for NULL. The caller frees it. */
static char *section_text(const ConfigSection *section)
{
    Text text = {0};
    if (section)
        config_write_section(&text, section);
    return text_take(&text);
}

static char *experiments_text(const AddedFigures *added, const char *name)
{
    return section_text(config_named_section(added->experiment, "figure", name));
}

static void drop(AddedFigures *added, size_t index)
{
    fields_free(added_fields, &added->items[index]);
    memmove(added->items + index, added->items + index + 1,
            (--added->count - index) * sizeof *added->items);
}

static Status read_list(AddedFigures *added, Error *err)
{
    json_t *json;
    void *items = NULL;
    Status status = json_read_file(&json, added->path, err);
    if (status == OK)
        status = items_from_json(added_fields, &items, &added->count, sizeof *added->items, json,
                                 "figures", (Place){added->path, 0}, err);
    added->items = items;
    json_decref(json);
    if (status != OK)
        error_add(err, (Place){0}, "  Delete it, and add its figures again with `plot --figures`.");
    return status;
}

/* Leaves out those that have lapsed. */
static Status added_read(AddedFigures *added, const Results *results, Error *err)
{
    *added = (AddedFigures){.path = path_join(results->folder, ADDED_FIGURES_FILE)};
    Error ignored = {0}; /* a fault elsewhere in the text is no reason not to draw */
    config_parse_own(&added->experiment, "manifest.json", results->manifest.experiment, &ignored);
    if (!added->experiment)
        config_parse_own(&added->experiment, "manifest.json", "", &ignored);
    Status status = path_exists(added->path) ? read_list(added, err) : OK;
    for (size_t i = added->count; status == OK && i-- > 0;) {
        char *now = experiments_text(added, added->items[i].name);
        if (strcmp(now, added->items[i].replaces) != 0)
            drop(added, i);
        free(now);
    }
    return status;
}

static void added_free(AddedFigures *added)
{
    items_free(added_fields, added->items, added->count, sizeof *added->items);
    config_free(added->experiment);
    free(added->path);
}

static bool is_added(const AddedFigures *added, const char *name)
{
    for (size_t i = 0; i < added->count; i++)
        if (strcasecmp(added->items[i].name, name) == 0)
            return true;
    return false;
}

Status figure_sections_read(Config **out, const Results *results, Error *err)
{
    AddedFigures added;
    Text text = {0};
    Status status = added_read(&added, results, err);
    for (size_t i = 0; i < added.experiment->section_count; i++) {
        const ConfigSection *section = &added.experiment->sections[i];
        if (strcmp(section->kind, "figure") == 0 && !is_added(&added, section->name))
            config_write_section(&text, section);
    }
    for (size_t i = 0; status == OK && i < added.count; i++)
        text_printf(&text, "%s\n", added.items[i].text);
    *out = NULL;
    if (status == OK)
        status = config_parse_own(out, added.path, text_get(&text), err);
    text_free(&text);
    added_free(&added);
    return status;
}

static Status check_file(const Config *config, const Results *results, const System *system,
                         Error *err)
{
    size_t faults = err->count;
    check_sections(config, err);
    if (!config_section(config, "figure") && err->count == faults)
        return fail_at(err, ((Place){config->file, 1}),
                       "there is no [figure] section\n  Add one, such as:\n    [figure mine]\n"
                       "    y = %s",
                       system->states[0].name);
    FigureNames names = figure_names_new(system, &results->manifest);
    figures_check(config, &names, NULL, results->records, results->record_count, err);
    figure_names_free(&names);
    return err->count == faults ? OK : BAD_INPUT;
}

/* JSON holds only UTF-8, and a file's name may be any bytes. */
static char *file_label(const char *path)
{
    char *stem = path_stem(path);
    json_t *valid = json_string(stem);
    for (char *c = stem; !valid && *c; c++)
        *c = (char)(*c & 0x80 ? '?' : *c);
    json_decref(valid);
    return stem;
}

static Status keep_sections(AddedFigures *added, const Config *config, Error *err)
{
    char *file = file_label(config->file);
    for (size_t i = added->count; i-- > 0;)
        if (strcmp(added->items[i].file, file) == 0 ||
            config_named_section(config, "figure", added->items[i].name))
            drop(added, i);
    json_t *list = items_to_json(added_fields, added->items, added->count, sizeof *added->items);
    for (size_t i = 0; i < config->section_count; i++) {
        const ConfigSection *section = &config->sections[i];
        if (strcmp(section->kind, "figure") != 0)
            continue;
        AddedFigure figure = {file, section->name, section_text(section),
                              experiments_text(added, section->name)};
        json_array_append_new(list, fields_to_json(added_fields, &figure, json_object()));
        free(figure.text);
        free(figure.replaces);
    }
    free(file);
    return json_write_file(added->path, json_pack("{s:o}", "figures", list), err);
}

Status figure_file_read(Config **out, const char *path, const Results *results,
                        const System *system, Error *err)
{
    Status status = config_read(out, path, err);
    bool readable = *out && (status == OK || config_section(*out, "figure"));
    return readable && check_file(*out, results, system, err) != OK ? BAD_INPUT : status;
}

Status figure_sections_add(const char *path, const Results *results, const System *system,
                           Error *err)
{
    Config *config;
    AddedFigures added = {0};
    Status status = figure_file_read(&config, path, results, system, err);
    if (status == OK)
        status = added_read(&added, results, err);
    if (status == OK)
        status = keep_sections(&added, config, err);
    added_free(&added);
    config_free(config);
    return status;
}
