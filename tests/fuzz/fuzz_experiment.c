/* The input is an experiment file. What follows each SETTING_MARK is the value of a --set. */
#include <string.h>

#include "base/memory.h"
#include "experiment/experiment.h"
#include "fuzz/fuzz.h"

static const char SETTING_MARK[] = "\n--set ";
static const char FILE_NAME[] = "/nonexistent/fuzz.ini";

static char *written(const Config *config)
{
    Text text = {0};
    for (size_t i = 0; i < config->section_count; i++)
        config_write_section(&text, &config->sections[i]);
    return text_take(&text);
}

static void check_config(const uint8_t *data, size_t size)
{
    Error err = {0};
    Config *config, *again;
    Status status = config_parse(&config, FILE_NAME, (const char *)data, size, &err);
    require_explained(status, &err);
    if (status == OK) {
        char *text = written(config);
        require(config_parse(&again, FILE_NAME, text, strlen(text), &err) == OK,
                "a written config can be read", err.message);
        char *text_again = written(again);
        require(strcmp(text, text_again) == 0, "a written config reads back the same", text);
        free(text_again);
        free(text);
        config_free(again);
    }
    config_free(config);
}

static void check_resolved_text(const Experiment *experiment)
{
    Error err = {0};
    Experiment *again;
    require(experiment_parse(&again, FILE_NAME, experiment->text, NULL, &err) == OK,
            "the resolved text can be read", err.message);
    require(again->run_count == experiment->run_count && !strcmp(again->title, experiment->title),
            "the resolved text is the same experiment", experiment->text);
    for (size_t i = 0; i < experiment->run_count; i++) {
        const char *name = experiment->runs[i].name;
        require(strcmp(name, again->runs[i].name) == 0, "names are stable", name);
        require(!strchr(name, '/') && !strchr(".-", name[0]), "names are safe", name);
    }
    experiment_free(again);
}

/* `system` and a table's `file` open files, and made-up absolute paths are not the fuzzer's. */
static bool may_name_absolute_path(const char *text, const ExperimentEdits *edits)
{
    Error ignored = {0};
    Config *config;
    config_parse(&config, FILE_NAME, text, strlen(text), &ignored);
    const ConfigEntry *system =
        config ? config_entry(config_section(config, "experiment"), "system") : NULL;
    bool may = system && strchr(system->value, '/');
    for (size_t i = 0; config && i < config->section_count; i++) {
        const ConfigEntry *file = config_entry(&config->sections[i], "file");
        may |= file && strchr(file->value, '/');
    }
    for (size_t i = 0; i < edits->setting_count; i++) {
        const char *setting = edits->settings[i];
        may |=
            (strcasestr(setting, "system") || strcasestr(setting, "file")) && strchr(setting, '/');
    }
    config_free(config);
    return may;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_config(data, size);
    char *text = string_printf("%.*s", (int)size, (const char *)data);
    const char **settings = NULL;
    size_t count = 0;
    for (char *mark = text; (mark = strstr(mark, SETTING_MARK));) {
        *mark = '\0';
        *APPEND(settings, count) = mark += strlen(SETTING_MARK);
    }
    ExperimentEdits edits = {.settings = settings, .setting_count = count};
    if (!may_name_absolute_path(text, &edits)) {
        Error err = {0};
        Experiment *experiment;
        require_explained(experiment_parse(&experiment, FILE_NAME, text, &edits, &err), &err);
        if (experiment)
            check_resolved_text(experiment);
        experiment_free(experiment);
    }
    free(settings);
    free(text);
    return 0;
}
