#include <math.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "cli/answer.h"
#include "cli/figures.h"
#include "cli/text_table.h"
#include "measure/run.h"
#include "results/store.h"
#include "study/figure_check.h"

static Status check_runnable(Experiment *const *experiments, size_t index, const Options *options,
                             Error *err)
{
    const Experiment *experiment = experiments[index];
    Place place = {options->arguments[index], 0};
    if (experiment->run_count == 0)
        return fail_at(err, place,
                       "there is nothing to run, since the file has no [sweep] or [ensemble]\n"
                       "  Add one, such as:\n    [sweep]\n    methods = rk4\n    dt = 0.01, 0.001");
    for (size_t i = 0; i < index; i++)
        if (experiments[i] && strcmp(experiments[i]->name, experiment->name) == 0)
            return fail_at(err, place,
                           "its results would replace those of %s, in the folder \"%s\"\n"
                           "  Rename one of the files, or run them apart with different -o.",
                           options->arguments[i], experiment->name);
    return study_check_figures(experiment, err);
}

/* Reports the faults of every file, so that none shows only after the others have run. */
static Status load_all(Experiment **experiments, const Options *options, Error *err)
{
    Status worst = OK;
    ExperimentEdits edits = options->edits;
    edits.resumed_root = options->resume ? output_root(options) : NULL;
    for (size_t i = 0; i < options->argument_count; i++) {
        Status status = experiment_load(&experiments[i], options->arguments[i], &edits, err);
        if (status == OK) {
            print_message(STYLE_WARNING, experiments[i]->warnings);
            status = check_runnable(experiments, i, options, err);
        }
        worst = status > worst ? status : worst;
    }
    return worst;
}

/* Gives the steps that the run is known to take. */
static double add_planned_run(TextTable *table, const Experiment *experiment, const Run *run)
{
    Record record;
    bool applies = run_describe(&record, experiment, run);
    double steps = applies ? run_steps(experiment, run) : 0;
    text_table_add(table, "%s", run->name);
    if (!applies)
        text_table_add(table, "unsupported");
    else if (isnan(steps))
        text_table_add(table, "adaptive");
    else
        text_table_add(table, "%.0f", steps);
    if (run->sweep->ensemble)
        text_table_add(table, "%zu", run->sweep->member_count);
    else
        text_table_add(table, "%s", "");
    text_table_add(table, "%s", applies ? "" : record.note);
    record_free(&record);
    return isnan(steps) ? 0 : steps * (run->sweep->ensemble ? (double)run->sweep->member_count : 1);
}

static void print_plan(const Experiment *experiment, Shard shard)
{
    static const TextColumn columns[] = {
        {"run", false, STYLE_PLAIN},
        {"steps", true, STYLE_PLAIN},
        {"members", true, STYLE_PLAIN},
        {"note", false, STYLE_WARNING},
    };
    TextTable table = {.columns = columns, .column_count = COUNT_OF(columns)};
    bool *mine = shard_runs(experiment, shard);
    size_t count = 0;
    double steps = 0;
    for (size_t i = 0; i < experiment->run_count; i++) {
        const Run *run = &experiment->runs[i];
        if (!mine[i])
            continue;
        steps +=
            add_planned_run(&table, experiment, run) / (run->sweep->ensemble ? shard.count : 1);
        count++;
    }
    free(mine);
    text_table_print(&table);
    printf("%s: %zu run%s, %.0f fixed steps in all\n", experiment->name, count,
           count == 1 ? "" : "s", steps);
}

static json_t *plan_to_json(const Experiment *experiment, Shard shard)
{
    json_t *runs = json_array();
    bool *mine = shard_runs(experiment, shard);
    for (size_t i = 0; i < experiment->run_count; i++) {
        if (!mine[i])
            continue;
        const Run *run = &experiment->runs[i];
        Record record;
        bool applies = run_describe(&record, experiment, run);
        json_array_append_new(
            runs,
            json_pack("{s:s, s:b, s:o, s:o, s:s}", "run", run->name, "supported", applies, "steps",
                      number_to_json(applies ? run_steps(experiment, run) : NAN), "members",
                      number_to_json(run->sweep->ensemble ? (double)run->sweep->member_count : NAN),
                      "note", record.note));
        record_free(&record);
    }
    free(mine);
    return json_pack("{s:o, s:o}", "name", answer_text(experiment->name), "runs", runs);
}

static void add_to_answer(const Options *options, json_t *experiment)
{
    json_array_append_new(json_object_get(options->answer, "experiments"), experiment);
}

/* A shard's findings and figures would show only part of the picture, so it has none. */
static Status present_shard(const Results *results, const Options *options, Error *err)
{
    if (!options->quiet && !options->answer)
        printf("Shard %d/%d: %zu of %zu runs, in %s\nWhen all are done, join them with `pendulab "
               "merge`.\n",
               options->shard.number, options->shard.count, results->record_count,
               results->manifest.run_count, results->folder);
    report_expectations(results, err);
    Options without_plots = *options;
    without_plots.no_plots = true;
    without_plots.formats = 0;
    return update_figures(results->folder, true, &without_plots, err);
}

static Status run_study(Results **results, Experiment *experiment, const Options *options,
                        Error *err)
{
    char *folder = path_join(output_root(options), experiment->name);
    StudyOptions study = {
        .folder = folder,
        .jobs = options->jobs,
        .timing = !options->no_timing,
        .resume = options->resume,
        .shard = options->shard,
        .progress = progress_bar(options->quiet),
    };
    Status status = study_run(results, experiment, &study, err);
    progress_bar_clear();
    if (status != OK && status != BAD_INPUT && store_has_unfinished(folder))
        error_add(err, (Place){0},
                  "The finished runs are kept in %s; add --resume to go on from them.", folder);
    free(folder);
    return status;
}

/* A failure to draw stops nothing: the data of the other experiments are still wanted. */
static Status run_all(Experiment *const *experiments, const Options *options, Error *err)
{
    Status presented = OK;
    for (size_t i = 0; i < options->argument_count && presented != INTERRUPTED; i++) {
        Results *results = NULL;
        Status status = run_study(&results, experiments[i], options, err);
        if (status != OK)
            return status;
        if (options->answer)
            add_to_answer(options, answer_of_results(results));
        else if (i > 0 && !options->quiet)
            putchar('\n');
        status = options->shard.count > 1
                     ? present_shard(results, options, err)
                     : present_results(results, output_root(options), options, err);
        fflush(stdout);
        results_free(results);
        presented = graver(presented, status);
    }
    return presented;
}

Status command_run(const Options *options, Error *err)
{
    Experiment **experiments = allocate(options->argument_count, sizeof *experiments);
    if (options->answer)
        json_object_set_new(options->answer, "experiments", json_array());
    Status status = load_all(experiments, options, err);
    if (status == OK && !options->dry_run)
        status = run_all(experiments, options, err);
    for (size_t i = 0; i < options->argument_count; i++) {
        if (status == OK && options->dry_run && options->answer)
            add_to_answer(options, plan_to_json(experiments[i], options->shard));
        else if (status == OK && options->dry_run)
            print_plan(experiments[i], options->shard);
        experiment_free(experiments[i]);
    }
    free(experiments);
    return status;
}
