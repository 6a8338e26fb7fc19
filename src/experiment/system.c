#include "experiment/system.h"

#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "experiment/section_kinds.h"
#include "experiment/shipped.h"

static void report_unknown_system(const char *name, const char *remedy, Place place, Error *err)
{
    char *nearest = nearest_built_in_system(name);
    report_unknown(err, place, "system", (Suggestion){.word = name, .best = nearest}, remedy);
    free(nearest);
}

Status built_in_system_new(System **out, const char *name, Place place, Error *err)
{
    *out = NULL;
    const EmbeddedFile *file = find_built_in_system(name);
    if (!file) {
        report_unknown_system(name, "`pendulab list systems` names them all", place, err);
        return BAD_INPUT;
    }
    char *stem = path_stem(file->name);
    Status status = system_built_in(out, stem, NULL, err);
    free(stem);
    return status;
}

static const ConfigEntry *system_entry(const ExperimentReader *reader)
{
    return config_entry(config_section(reader->experiment->config, "experiment"), "system");
}

static void report_missing_system(const ConfigEntry *entry, const char *path, Error *err)
{
    char *remedy = string_printf("there is no such file as '%.*s', and `pendulab list systems` "
                                 "names the built-in ones",
                                 (int)utf8_prefix(path, 300), path);
    report_unknown_system(entry->value, remedy, entry->place, err);
    free(remedy);
}

static void read_system_file(ExperimentReader *reader, const ConfigEntry *entry)
{
    char *folder = path_folder(reader->experiment->config->file);
    char *path = path_join(strcmp(folder, ".") == 0 ? "" : folder, entry->value);
    if (!*entry->value || !path_exists(path) || is_folder(path))
        report_missing_system(entry, path, reader->err);
    else
        config_read(&reader->definition, path, reader->err);
    if (reader->definition)
        check_sections(reader->definition, reader->err);
    free(path);
    free(folder);
}

void read_definition(ExperimentReader *reader)
{
    const ConfigEntry *entry = system_entry(reader);
    if (!entry)
        return;
    const EmbeddedFile *built_in = find_built_in_system(entry->value);
    if (built_in)
        config_parse(&reader->definition, built_in->name, built_in->text, strlen(built_in->text),
                     reader->err);
    else
        read_system_file(reader, entry);
}

static bool defines_system(const Config *config)
{
    for (size_t i = 0; i < config->section_count; i++)
        if (system_section_of(config->sections[i].kind).defines_system)
            return true;
    return false;
}

void build_system(ExperimentReader *reader)
{
    Experiment *experiment = reader->experiment;
    const Config *config = experiment->config;
    const ConfigEntry *entry = system_entry(reader);
    if (reader->definition) {
        char *name = path_stem(reader->definition->file);
        if (find_built_in_system(entry->value) && !reader->definition_edited)
            system_built_in(&experiment->system, name, config, reader->err);
        else
            system_new(&experiment->system, name, reader->definition, config, reader->err);
        /* The sweeps can still be checked against the system as it is without the faulty changes.
         */
        Error reported = {0};
        if (!experiment->system)
            system_new(&experiment->system, name, reader->definition, NULL, &reported);
        free(name);
    } else if (entry) {
        return;
    } else if (defines_system(config)) {
        system_new(&experiment->system, experiment->name, config, NULL, reader->err);
    } else {
        const ConfigSection *section = config_section(config, "experiment");
        error_add(reader->err, section ? section->place : (Place){config->file, 1},
                  "no system is given; add a line such as 'system = simple' to [experiment], or "
                  "define one under [equations], [lagrangian] or [hamiltonian]");
    }
}
