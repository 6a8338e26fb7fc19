#include "study/experiment.h"

#include <string.h>
#include <strings.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/memory.h"
#include "study/experiment_names.h"
#include "study/experiment_reader.h"

enum { DEFAULT_SAMPLES = 2000, DEFAULT_TIME_LIMIT = 60, QUOTE_LIMIT = 60 };

/* For a file with no sweep, such as a system's, given to a command that needs a duration. */
static const char DEFAULT_DURATION[] = "10";

static const char *const section_kinds[] = {
    "experiment", "parameters", "initial", "equations", "lagrangian", "definitions", "units",
    "limits",     "drawing",    "compare", "method",    "sweep",      "ensemble",
};

void reader_warn(Reader *reader, Place place, const char *format, ...)
{
    Text *out = &reader->warnings;
    text_separate(out, "\n");
    text_add(out, place.file ? place.file : reader->experiment->config->file);
    if (place.line > 0)
        text_printf(out, ":%d", place.line);
    text_add(out, ": warning: ");
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(out, format, arguments);
    va_end(arguments);
}

void report_unknown(Error *err, Place place, const char *what, Suggestion suggestion,
                    const char *remedy)
{
    int shown = (int)utf8_prefix(suggestion.word, QUOTE_LIMIT);
    if (suggestion.best)
        error_add(err, place, "unknown %s '%.*s'; did you mean '%s'?", what, shown, suggestion.word,
                  suggestion.best);
    else
        error_add(err, place, "unknown %s '%.*s'; %s", what, shown, suggestion.word, remedy);
}

void report_duplicate(Error *err, const ConfigEntry *entry, const ConfigEntry *first)
{
    error_add(err, entry->place,
              "duplicate key '%s', first set as '%s' on line %d; keep one of them", entry->key,
              first->key, first->place.line);
}

bool is_section_kind(const char *kind)
{
    for (size_t i = 0; i < COUNT_OF(section_kinds); i++)
        if (strcmp(kind, section_kinds[i]) == 0)
            return true;
    return system_owns_section(kind);
}

bool takes_name(const char *kind)
{
    return is_sweep_kind(kind) || strcmp(kind, "method") == 0 || strcmp(kind, "compare") == 0;
}

void suggest_section_kinds(Suggestion *suggestion)
{
    for (size_t i = 0; i < COUNT_OF(section_kinds); i++)
        suggestion_offer(suggestion, section_kinds[i]);
}

void check_sections(const Config *config, Error *err)
{
    for (size_t i = 0; i < config->section_count; i++) {
        const ConfigSection *section = &config->sections[i];
        Suggestion suggestion = {.word = section->kind};
        if (!is_section_kind(section->kind)) {
            suggest_section_kinds(&suggestion);
            report_unknown(err, section->place, "section", suggestion,
                           "a file has [experiment], [parameters], [initial], [sweep NAME], "
                           "[ensemble NAME], [method NAME] and a system's sections");
        } else if (*section->name && strcmp(section->kind, "experiment") == 0) {
            error_add(err, section->place, "[experiment] takes no name; set 'title' under it");
        }
    }
}

static void read_time(Wide *out, const ConfigEntry *entry, Error *err)
{
    Wide value;
    if (constant_wide(&value, entry->value, QUANTITY_TIME, entry->place, err) != OK)
        return;
    if (value.hi > 0)
        *out = value;
    else
        error_add(err, entry->place, "%s must be positive, got %s", entry->key,
                  number_text(value.hi).text);
}

static void read_title(Experiment *experiment, const ConfigEntry *entry, Error *err)
{
    (void)err;
    experiment->title = *entry->value ? string_copy(entry->value) : NULL;
}

static void read_duration(Experiment *experiment, const ConfigEntry *entry, Error *err)
{
    experiment->duration_text = string_copy(entry->value);
    read_time(&experiment->duration, entry, err);
}

static void read_samples(Experiment *experiment, const ConfigEntry *entry, Error *err)
{
    read_count(&experiment->samples, entry->value, "samples", 2, EXPERIMENT_SAMPLE_LIMIT,
               entry->place, err);
}

static void read_time_limit(Experiment *experiment, const ConfigEntry *entry, Error *err)
{
    Wide limit = wide_of(experiment->time_limit);
    read_time(&limit, entry, err);
    experiment->time_limit = limit.hi;
}

static void read_math(Experiment *experiment, const ConfigEntry *entry, Error *err)
{
    experiment->libm = strcasecmp(entry->value, "libm") == 0;
    if (!experiment->libm && strcasecmp(entry->value, "inline") != 0)
        report_unknown(err, entry->place, "math", (Suggestion){.word = entry->value},
                       "write inline or libm");
}

static const struct {
    const char *key;
    void (*read)(Experiment *experiment, const ConfigEntry *entry, Error *err);
} experiment_keys[] = {
    {"title", read_title},           {"system", NULL},
    {"duration", read_duration},     {"samples", read_samples},
    {"time_limit", read_time_limit}, {"math", read_math},
};

static void read_experiment_entry(Experiment *experiment, const ConfigEntry *entry, Error *err)
{
    Suggestion suggestion = {.word = entry->key};
    for (size_t i = 0; i < COUNT_OF(experiment_keys); i++) {
        if (strcasecmp(entry->key, experiment_keys[i].key) == 0) {
            if (experiment_keys[i].read)
                experiment_keys[i].read(experiment, entry, err);
            return;
        }
        suggestion_offer(&suggestion, experiment_keys[i].key);
    }
    report_unknown(
        err, entry->place, "key", suggestion,
        sweep_key_meaning(NULL, entry->key) >= 0
            ? "it belongs under [sweep NAME]"
            : "[experiment] takes title, system, duration, samples, time_limit and math");
}

static void read_experiment_section(Experiment *experiment, Error *err)
{
    const ConfigSection *section = config_section(experiment->config, "experiment");
    experiment->samples = DEFAULT_SAMPLES;
    experiment->time_limit = DEFAULT_TIME_LIMIT;
    for (size_t i = 0; section && i < section->entry_count; i++) {
        const ConfigEntry *entry = &section->entries[i], *first = config_entry(section, entry->key);
        if (first == entry)
            read_experiment_entry(experiment, entry, err);
        else
            report_duplicate(err, entry, first);
    }
    if (!experiment->title)
        experiment->title = string_copy(experiment->name);
}

static void supply_duration(Experiment *experiment, Error *err)
{
    const ConfigSection *section = config_section(experiment->config, "experiment");
    if (experiment->sweep_count > 0)
        error_add(err, section ? section->place : (Place){experiment->config->file, 1},
                  "the duration is missing; add a line such as 'duration = 80' to [experiment]");
    experiment->duration_text = string_copy(DEFAULT_DURATION);
    experiment->duration = wide_of(strtod(DEFAULT_DURATION, NULL));
}

static void add_own_method(Experiment *experiment, Method *method, Place place, Error *err)
{
    for (size_t i = 0; i < experiment->own_method_count; i++)
        if (method_is_called(experiment->own_methods[i], method->name)) {
            error_add(err, place, "there is already a method called '%s'; rename one of them",
                      method->name);
            method_free(method);
            return;
        }
    *APPEND(experiment->own_methods, experiment->own_method_count) = method;
}

static void read_own_methods(Reader *reader)
{
    Experiment *experiment = reader->experiment;
    Method *method;
    for (size_t i = 0; i < experiment->config->section_count; i++) {
        const ConfigSection *section = &experiment->config->sections[i];
        if (strcmp(section->kind, "method") == 0 &&
            method_from_section(&method, section, reader->err) == OK)
            add_own_method(experiment, method, section->place, reader->err);
    }
    for (size_t i = 0; i < reader->edits->stepper_file_count; i++) {
        const char *path = reader->edits->stepper_files[i];
        if (method_from_c_file(&method, path, reader->err) == OK)
            add_own_method(experiment, method, (Place){path, 0}, reader->err);
    }
}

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

/* A system that comes from another file is written in. */
static char *resolved_text(const Reader *reader)
{
    const Experiment *experiment = reader->experiment;
    bool inlined = reader->definition && !experiment->system->built_in;
    Text text = {0};
    for (size_t i = 0; i < experiment->config->section_count; i++) {
        const ConfigSection *section = &experiment->config->sections[i];
        if (inlined && system_owns_section(section->kind))
            continue;
        text_separate(&text, "\n");
        if (inlined && strcmp(section->kind, "experiment") == 0)
            write_without_system_key(&text, section);
        else
            config_write_section(&text, section);
    }
    if (inlined)
        text_printf(&text, "\n%s", experiment->system->text);
    return text_take(&text);
}

static char *fingerprint_of(const Experiment *experiment)
{
    Text all = {0};
    text_printf(&all, "%s\n%s", experiment->text, experiment->system->text);
    for (size_t i = 0; i < experiment->own_method_count; i++) {
        const Method *method = experiment->own_methods[i];
        if (method->engine == ENGINE_USER_C)
            text_printf(&all, "\n%s\n%s", method->name, method->data);
    }
    Digest digest = digest_of(all.data, all.length);
    text_free(&all);
    return string_copy(digest.hex);
}

/* Takes over `config`, which may be NULL. `earlier_faults` is err->count before it was read. */
static Status resolve(Experiment **out, Config *config, const ExperimentEdits *edits,
                      size_t earlier_faults, Error *err)
{
    static const ExperimentEdits no_edits = {0};
    *out = NULL;
    if (!config)
        return BAD_INPUT;
    Experiment *experiment = allocate(1, sizeof *experiment);
    experiment->config = config;
    experiment->name = experiment_name_of(config->file);
    Reader reader = {.experiment = experiment, .edits = edits ? edits : &no_edits, .err = err};

    apply_edits(&reader, EDIT_EXPERIMENT);
    check_sections(config, err);
    read_experiment_section(experiment, err);
    read_definition(&reader);
    apply_edits(&reader, EDIT_SYSTEM);
    build_system(&reader);
    apply_edits(&reader, EDIT_SWEEPS);
    read_own_methods(&reader);
    read_sweeps(&reader);
    if (!experiment->duration_text)
        supply_duration(experiment, err);
    if (experiment->system)
        plan_runs(&reader, err->count == earlier_faults);

    experiment->warnings = text_take(&reader.warnings);
    if (experiment->system && err->count == earlier_faults) {
        experiment->text = resolved_text(&reader);
        experiment->fingerprint = fingerprint_of(experiment);
        *out = experiment;
    }
    for (size_t i = 0; i < experiment->sweep_count; i++)
        settings_free(&reader.settings[i]);
    free(reader.settings);
    config_free(reader.definition);
    if (!*out)
        experiment_free(experiment);
    return *out ? OK : BAD_INPUT;
}

Status experiment_parse(Experiment **out, const char *file, const char *text,
                        const ExperimentEdits *edits, Error *err)
{
    size_t earlier_faults = err->count;
    Config *config;
    config_parse(&config, file, text, strlen(text), err);
    return resolve(out, config, edits, earlier_faults, err);
}

static Status load_built_in_system(Experiment **out, const EmbeddedFile *system,
                                   const ExperimentEdits *edits, Error *err)
{
    char *name = path_stem(system->name);
    char *text = string_printf("[experiment]\nsystem = %s\n", name);
    Status status = experiment_parse(out, system->name, text, edits, err);
    free(text);
    free(name);
    return status;
}

static Status report_missing(const char *source, Error *err)
{
    Place place = {source, 0};
    char *stem = path_stem(source), *nearest = nearest_shipped("experiments", stem);
    char *with_ending = string_printf("%s.ini", source);
    const char *meant = path_exists(with_ending) ? with_ending : nearest;
    if (meant)
        error_add(err, place, "no such file or shipped experiment; did you mean '%s'?", meant);
    else
        error_add(err, place,
                  "no such file or shipped experiment; `pendulab init FILE` writes a file, and "
                  "`pendulab list experiments` names the shipped ones");
    free(with_ending);
    free(nearest);
    free(stem);
    return BAD_INPUT;
}

Status experiment_load(Experiment **out, const char *source, const ExperimentEdits *edits,
                       Error *err)
{
    *out = NULL;
    if (!path_exists(source) || is_folder(source)) {
        const EmbeddedFile *file = find_shipped("experiments", source);
        if (file)
            return experiment_parse(out, file->name, file->text, edits, err);
        if ((file = find_built_in_system(source)))
            return load_built_in_system(out, file, edits, err);
        if (!is_folder(source))
            return report_missing(source, err);
    }
    size_t earlier_faults = err->count;
    Config *config;
    config_read(&config, source, err);
    return resolve(out, config, edits, earlier_faults, err);
}

static void sweep_free(Sweep *sweep)
{
    for (size_t i = 0; i < sweep->axis_count; i++) {
        strings_free(sweep->axes[i].texts, sweep->axes[i].count);
        free(sweep->axes[i].values);
    }
    free(sweep->axes);
    free(sweep->name);
}

void experiment_free(Experiment *experiment)
{
    if (!experiment)
        return;
    for (size_t i = 0; i < experiment->run_count; i++)
        free(experiment->runs[i].name);
    for (size_t i = 0; i < experiment->case_count; i++) {
        free(experiment->cases[i].name);
        free((Override *)experiment->cases[i].overrides.items);
        free(experiment->cases[i].values);
    }
    for (size_t i = 0; i < experiment->sweep_count; i++)
        sweep_free(&experiment->sweeps[i]);
    for (size_t i = 0; i < experiment->own_method_count; i++)
        method_free(experiment->own_methods[i]);
    free(experiment->runs);
    free(experiment->cases);
    free(experiment->sweeps);
    free(experiment->own_methods);
    system_free(experiment->system);
    config_free(experiment->config);
    free(experiment->name);
    free(experiment->title);
    free(experiment->text);
    free(experiment->fingerprint);
    free(experiment->warnings);
    free(experiment->duration_text);
    free(experiment);
}
