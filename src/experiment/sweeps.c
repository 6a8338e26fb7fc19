#include "experiment/sweeps.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "experiment/section_kinds.h"

static void check_complete(const SweepLists *lists, Error *err)
{
    const ConfigSection *section = lists->section;
    const ConfigEntry *absolute = config_entry(section, "abs_tolerance");
    bool has_tolerance = config_entry(section, "tolerance");
    if (!config_entry(section, "methods") && lists->methods.count == 0)
        error_add(err, section->place, "this %s has no methods; add a line such as 'methods = rk4'",
                  section->kind);
    if (absolute && !has_tolerance)
        error_add(
            err, absolute->place,
            "abs_tolerance needs a relative tolerance; add a line such as 'tolerance = 1e-9'");
    else if (lists->max_step.count && !has_tolerance)
        error_add(err, lists->max_step.place,
                  "max_step limits the steps of adaptive runs; add a line such as 'tolerance = "
                  "1e-9', or write dt for fixed steps");
    else if (!has_tolerance && !config_entry(section, "dt"))
        error_add(err, section->place,
                  "this %s has neither dt nor tolerance; add a line such as 'dt = 0.01'",
                  section->kind);
}

/* A stepper from the command line that no sweep names joins those that it can run. */
static void place_own_method(ExperimentReader *reader, SweepLists *all, const Method *method)
{
    Experiment *experiment = reader->experiment;
    bool used = false, joins = engine_of(method)->users_code;
    for (size_t i = 0; i < experiment->sweep_count; i++)
        if (is_chosen(&all[i].methods, method))
            return;
    for (size_t i = 0; joins && i < experiment->sweep_count; i++) {
        SweepLists *lists = &all[i];
        if (config_entry(lists->section, "dt") ||
            (method->traits & METHOD_ADAPTIVE && config_entry(lists->section, "tolerance"))) {
            choose_method(&lists->methods, method);
            used = true;
        }
    }
    if (!used && experiment->sweep_count > 0)
        reader_warn(reader, (Place){experiment->config->file, 0},
                    "no sweep runs the method '%s'; %s", method->name,
                    joins ? "it needs a sweep that has dt" : "add it to a sweep's methods");
}

static Status check_size(const ExperimentReader *reader, const SweepLists *all)
{
    const Experiment *experiment = reader->experiment;
    const System *system = experiment->system;
    double runs = 0, members = 0, values = 0;
    for (size_t i = 0; i < experiment->sweep_count; i++) {
        double points = 1;
        for (size_t j = 0; j < all[i].axis_count; j++)
            points *= all[i].axes[j].count;
        bool ensemble = experiment->sweeps[i].ensemble;
        const SweepLists *lists = &all[i];
        double listed = lists->dt.count + lists->tolerance.count + lists->abs_tolerance.count +
                        lists->max_step.count;
        /* A list that no method uses is still expanded. */
        runs += fmax(fmax(1, listed / 2), sweep_run_count(lists)) * (ensemble ? 1 : points);
        members += ensemble ? points : 0;
        values += ensemble || !system ? 0 : points * (system->parameter_count + system->dim);
        Place place = lists->section->place;
        if (runs > EXPERIMENT_RUN_LIMIT)
            return fail_at(reader->err, place,
                           "this makes %.15g runs, over the limit of %d in a file; shorten the "
                           "lists, or use an [ensemble] for a grid of starts",
                           runs, EXPERIMENT_RUN_LIMIT);
        if (members > EXPERIMENT_MEMBER_LIMIT)
            return fail_at(reader->err, place,
                           "this makes %.15g members, over the limit of %d in a file; use a "
                           "coarser grid",
                           members, EXPERIMENT_MEMBER_LIMIT);
        if (values > EXPERIMENT_VALUE_LIMIT)
            return fail_at(reader->err, place,
                           "this makes %.15g parameters and initial values, over the limit of %d "
                           "in a file; shorten the lists",
                           values, EXPERIMENT_VALUE_LIMIT);
    }
    return OK;
}

static void expand_axis(ExperimentReader *reader, Axis *axis, NumberList *list, bool ensemble)
{
    const Symbol *symbol = &reader->experiment->system->symbols[axis->symbol];
    for (size_t i = 0; i < 2 * list->range_count; i++) {
        const char *end = i % 2 ? list->ranges[i / 2].first : list->ranges[i / 2].last;
        Wide value;
        if (constant_wide(&value, end, list->unit_kind, list->place, reader->err) == OK &&
            warn_of_degrees(reader, symbol, end, value.hi, list->place))
            break;
    }
    if (ensemble) {
        axis->values = number_list_doubles(list);
    } else {
        number_list_expand(list);
        axis->values = allocate(list->count, sizeof *axis->values);
        for (size_t i = 0; i < list->count; i++)
            axis->values[i] = list->values[i].hi;
        axis->texts = list->texts;
        list->texts = NULL;
    }
    axis->count = list->count;
}

static void expand_sweep(ExperimentReader *reader, Sweep *sweep, SweepLists *lists)
{
    number_list_expand(&lists->dt);
    number_list_expand(&lists->tolerance);
    number_list_expand(&lists->abs_tolerance);
    number_list_expand(&lists->max_step);
    sweep->member_count = 1;
    for (size_t i = 0; i < lists->axis_count; i++) {
        expand_axis(reader, &sweep->axes[i], &lists->axes[i], sweep->ensemble);
        sweep->member_count *= sweep->axes[i].count;
    }
}

static Sweep *add_sweep(ExperimentReader *reader, const SweepLists *all,
                        const ConfigSection *section)
{
    Experiment *experiment = reader->experiment;
    const char *name = *section->name ? section->name : section->kind;
    for (size_t i = 0; i < experiment->sweep_count; i++)
        if (strcasecmp(experiment->sweeps[i].name, name) == 0 &&
            config_named_section(experiment->config, section->kind, section->name) == section)
            error_add(reader->err, section->place,
                      "the name '%s' is already used on line %d; give each sweep its own", name,
                      all[i].section->place.line);
    Sweep *sweep = APPEND(experiment->sweeps, experiment->sweep_count);
    sweep->name = string_copy(name);
    sweep->ensemble = strcmp(section->kind, "ensemble") == 0;
    return sweep;
}

SweepLists *read_sweeps(ExperimentReader *reader)
{
    Experiment *experiment = reader->experiment;
    const Config *config = experiment->config;
    SweepLists *all = allocate(config->section_count, sizeof *all);
    for (size_t i = 0; i < config->section_count; i++) {
        const ConfigSection *section = &config->sections[i];
        if (!is_sweep_kind(section->kind))
            continue;
        Sweep *sweep = add_sweep(reader, all, section);
        sweep_lists_read(&all[experiment->sweep_count - 1], sweep, section, reader);
    }
    for (size_t i = 0; i < experiment->own_method_count; i++)
        place_own_method(reader, all, experiment->own_methods[i]);

    bool fits = check_size(reader, all) == OK;
    for (size_t i = 0; i < experiment->sweep_count; i++) {
        if (!all[i].has_unknown_key)
            check_complete(&all[i], reader->err);
        if (fits)
            expand_sweep(reader, &experiment->sweeps[i], &all[i]);
    }
    return all;
}
