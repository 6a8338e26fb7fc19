/* Finds and builds an experiment's system: a built-in, a file, or the experiment's own sections. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/embedded.h"
#include "base/files.h"
#include "base/memory.h"
#include "study/experiment_reader.h"

static const char SYSTEMS_FOLDER[] = "experiments/systems";

const EmbeddedFile *find_shipped(const char *folder, const char *name)
{
    char *file = string_printf("%s.ini", name);
    for (char *c = file; *c; c++)
        *c = (char)(*c == '_' || *c == ' ' ? '-' : tolower((unsigned char)*c));
    const EmbeddedFile *found = NULL;
    for (size_t i = 0; i < embedded_file_count; i++)
        if (strcmp(embedded_files[i].folder, folder) == 0 &&
            strcmp(embedded_files[i].name, file) == 0)
            found = &embedded_files[i];
    free(file);
    return found;
}

const EmbeddedFile *find_built_in_system(const char *name)
{
    return find_shipped(SYSTEMS_FOLDER, name);
}

char *nearest_shipped(const char *folder, const char *word)
{
    char *nearest = NULL;
    Suggestion suggestion = {.word = word};
    for (size_t i = 0; i < embedded_file_count; i++) {
        if (strcmp(embedded_files[i].folder, folder) != 0)
            continue;
        char *stem = path_stem(embedded_files[i].name);
        suggestion_offer(&suggestion, stem);
        if (suggestion.best != stem) {
            free(stem);
            continue;
        }
        free(nearest);
        nearest = stem;
    }
    return nearest;
}

static void report_unknown_system(const char *name, const char *remedy, Place place, Error *err)
{
    char *nearest = nearest_shipped(SYSTEMS_FOLDER, name);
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

static const ConfigEntry *system_entry(const Reader *reader)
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

static void read_system_file(Reader *reader, const ConfigEntry *entry)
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

void read_definition(Reader *reader)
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

void build_system(Reader *reader)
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
    } else if (config_section(config, "equations") || config_section(config, "lagrangian")) {
        system_new(&experiment->system, experiment->name, config, NULL, reader->err);
    } else {
        const ConfigSection *section = config_section(config, "experiment");
        error_add(reader->err, section ? section->place : (Place){config->file, 1},
                  "no system is given; add a line such as 'system = simple' to [experiment], or "
                  "define one under [equations] or [lagrangian]");
    }
}

bool warn_of_degrees(Reader *reader, const Symbol *symbol, const char *text, double value,
                     Place place)
{
    static const char *const deliberate[] = {"deg", "°", "º", "rad", "pi", "π"};
    const double full_turn = 6.3; /* with room for a rounded 2 pi */
    if (!symbol->angle || fabs(value) <= full_turn)
        return false;
    for (size_t i = 0; i < COUNT_OF(deliberate); i++)
        if (strcasestr(text, deliberate[i]))
            return false;
    reader_warn(reader, place,
                "%s = %g is more than a full turn, since angles are in radians; write '%g deg' "
                "for degrees",
                symbol->name, value, value);
    return true;
}
