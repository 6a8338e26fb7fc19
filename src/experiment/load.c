/* Finds an experiment file, and takes it through the steps of reading in their order. */
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "experiment/edits.h"
#include "experiment/expectations.h"
#include "experiment/experiment.h"
#include "experiment/experiment_section.h"
#include "experiment/figures/check.h"
#include "experiment/names.h"
#include "experiment/own_methods.h"
#include "experiment/plan.h"
#include "experiment/quantity_names.h"
#include "experiment/resolved_text.h"
#include "experiment/section_kinds.h"
#include "experiment/shipped.h"
#include "experiment/stored_tables.h"
#include "experiment/sweeps.h"
#include "experiment/system.h"
#include "experiment/times.h"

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
    ExperimentReader reader = {
        .experiment = experiment, .edits = edits ? edits : &no_edits, .err = err};

    apply_edits(&reader, EDIT_EXPERIMENT);
    check_sections(config, err);
    read_experiment_section(experiment, err);
    read_definition(&reader);
    apply_edits(&reader, EDIT_SYSTEM);
    restore_tables(&reader);
    build_system(&reader);
    if (experiment->system)
        check_quantity_names(experiment->system, err);
    read_times(&reader);
    apply_edits(&reader, EDIT_SWEEPS);
    read_own_methods(&reader);
    SweepLists *lists = read_sweeps(&reader);
    require_duration(experiment, err);
    if (experiment->system)
        plan_runs(&reader, lists, err->count == earlier_faults);
    if (experiment->system) {
        read_expectations(experiment, err);
        check_figure_sections(experiment, NULL, err);
    }

    experiment->warnings = text_take(&reader.warnings);
    if (experiment->system && err->count == earlier_faults) {
        experiment->text = resolved_text(&reader);
        experiment->fingerprint = fingerprint_of(&reader);
        *out = experiment;
    }
    for (size_t i = 0; i < experiment->sweep_count; i++)
        sweep_lists_free(&lists[i]);
    free(lists);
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
    char *stem = path_stem(source), *nearest = nearest_shipped_experiment(stem);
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
        const EmbeddedFile *file = find_shipped_experiment(source);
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
