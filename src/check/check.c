#include "check/check.h"

#include <math.h>

#include "base/files.h"
#include "base/memory.h"
#include "check/findings.h"
#include "check/records.h"
#include "check/row_times.h"
#include "check/source.h"
#include "measure/run.h"
#include "measure/series.h"
#include "results/store.h"
#include "verdict/verdicts.h"

static Status load_turned(Check *check, const CheckRequest *request, Error *err)
{
    ExperimentEdits edits = request->edits;
    const char **settings = allocate(edits.setting_count + 1, sizeof *settings);
    for (size_t i = 0; i < edits.setting_count; i++)
        settings[i] = edits.settings[i];
    const Case *start = check->experiment->cases;
    char *setting =
        string_printf("experiment.duration=%.17g",
                      start->timeline.backward ? start->duration.hi : -start->duration.hi);
    settings[edits.setting_count++] = setting;
    edits.settings = settings;
    experiment_free(check->experiment);
    Status status = experiment_load(&check->experiment, request->source, &edits, err);
    free(setting);
    free(settings);
    return status;
}

/* The files, not the experiment, say which way time runs. */
static Status read_files(Check *check, const CheckRequest *request, Error *err)
{
    const System *system = check->experiment->system;
    Timeline timeline = check->experiment->cases->timeline;
    double *values = values_rounded(system, check->experiment->cases->values);
    Status status = OK;
    int first_side = 0;
    for (size_t i = 0; status == OK && i < request->path_count; i++) {
        Trajectory *trajectory = &check->files[check->file_count++].trajectory;
        int side = 0;
        progress_tell(request->progress, "reading", (double)i, (double)request->path_count);
        status = trajectory_read(trajectory, request->paths[i], system,
                                 values + system->parameter_count, request->columns, err);
        if (status == OK)
            status = trajectory_side(&side, trajectory, timeline.start, err);
        first_side = i == 0 ? side : first_side;
        if (status == OK && side != first_side)
            status = fail_at(err, ((Place){request->paths[i], 0}),
                             "it runs the other way in time from %s; check them apart",
                             request->paths[0]);
    }
    free(values);
    if (status == OK && (first_side < 0) != timeline.backward)
        status = load_turned(check, request, err);
    for (size_t i = 0; status == OK && i < check->file_count; i++)
        trajectory_place(&check->files[i].trajectory, check->experiment->cases->timeline,
                         check->experiment->cases->duration.hi);
    return status;
}

/* The true motion from the experiment's start up to a file's last row. */
static Status solve_until(SolvedCase *out, const Experiment *experiment, double end, Error *err)
{
    Experiment shortened = *experiment;
    Case start = *experiment->cases;
    NumberText text = number_text(start.timeline.backward ? -end : end);
    if (end != start.duration.hi) {
        start.duration = wide_of(end);
        shortened.duration_text = text.text;
    }
    shortened.cases = &start;
    return case_solve(out, &shortened, 0, PRECISION_DOUBLE, err);
}

static Status examine_files(Check *check, const CheckRequest *request, const Truth *truth,
                            Error *err)
{
    Steppers steppers = {0};
    Status status = OK;
    for (size_t i = 0; status == OK && i < check->file_count; i++) {
        CheckedFile *file = &check->files[i];
        progress_tell(request->progress, "matching", (double)i, (double)check->file_count);
        settle_time_digits(&file->trajectory, truth);
        file->suspicion = find_suspicion(&file->trajectory, truth);
        file->claimed = claimed_method(file, check->experiment);
        status = match_method(&file->match, &file->trajectory, check->experiment, truth, &steppers,
                              request->jobs, err);
        /* Methods that fit alike may yet agree on the step. */
        const MethodMatch *match = &file->match;
        double substeps =
            match->fit_count && file->trajectory.even.count ? match->fits->substeps : NAN;
        for (size_t k = 1; k < match->fit_count; k++)
            substeps = match->fits[k].substeps == substeps ? substeps : NAN;
        file->dt = request->steps ? request->steps[i] : row_spacing(&file->trajectory) / substeps;
    }
    steppers_free(&steppers);
    return status;
}

static Status measure_file(Check *check, size_t index, const Truth *longest, Store *store,
                           Error *err)
{
    const CheckedFile *file = &check->files[index];
    Record *record = &check->results->records[index];
    double end = last_row_time(&file->trajectory);
    SolvedCase own = {0};
    Status status = OK;
    if (end != longest->duration && !file->trajectory.broken_line)
        status = solve_until(&own, check->experiment, end, err);
    char *series = store_data_path(store, "series", record->run);
    char *closeup = store_data_path(store, "closeups", record->run);
    double steps = round(end / (isnan(file->dt) ? record->dt : file->dt));
    if (status == OK)
        status = trajectory_measure(record, &file->trajectory, own.truth ? own.truth : longest,
                                    matched_method(&file->match), steps,
                                    (CurveFiles){series, closeup, check->experiment->samples, NULL},
                                    err);
    record->counts.steps = isnan(file->dt) ? NAN : steps;
    if (status == OK)
        status = store_put(store, record, err);
    free(closeup);
    free(series);
    solved_case_free(&own);
    return status;
}

/* What an expectation chooses a file by, and holds it to. */
static void describe_for_expectations(Record *record, const CheckedFile *file, double order)
{
    Text names = {0};
    if (file->claimed)
        text_printf(&names, "%s\n", file->claimed->name);
    bool named = matched_method(&file->match) || file->match.kind == MATCH_SEVERAL;
    for (size_t i = 0; named && i < file->match.fit_count; i++)
        text_printf(&names, "%s\n", file->match.fits[i].method->name);
    record_set(&record->file_methods, text_get(&names));
    record->file_order = order;
    text_free(&names);
}

static void judge_files(Check *check, const Truth *truth)
{
    SteppedFile *stepped = allocate(check->file_count, sizeof *stepped);
    bool by_spacing = spacing_follows_step(check);
    for (size_t i = 0; i < check->file_count; i++) {
        const CheckedFile *file = &check->files[i];
        stepped[i] =
            (SteppedFile){&file->trajectory, &check->results->records[i],
                          by_spacing ? row_spacing(&file->trajectory) : file->dt,
                          .explained = file->match.every_row && file->suspicion.kind == SLIP_NONE &&
                                       row_time(&file->trajectory, 0) == 0};
    }
    check->convergence = mixes_methods(check)
                             ? (Convergence){LIMIT_MIXED_METHODS, .order = NAN}
                             : judge_convergence(stepped, check->file_count, truth);
    free(stepped);
    for (size_t i = 0; i < check->file_count; i++)
        describe_for_expectations(&check->results->records[i], &check->files[i],
                                  check->convergence.order);
    judge_results(check->results);
    add_check_findings(check);
}

/* ROOT/<stem>, unless that would replace the results of `run`. The caller frees it. */
static char *choose_folder(const char *root, const char *name)
{
    char *folder = path_join(root, name);
    Results *earlier = NULL;
    Error *ignored = allocate(1, sizeof *ignored);
    bool taken = results_peek(&earlier, folder, ignored) == OK
                     ? earlier->record_count == 0 || !earlier->records->file[0]
                     : store_has_unfinished(folder);
    char *chosen = string_printf("%s%s", folder, taken ? "-check" : "");
    results_free(earlier);
    free(ignored);
    free(folder);
    return chosen;
}

static Status store_files(Check *check, const CheckRequest *request, const Truth *truth, Error *err)
{
    Results *results = check->results = allocate(1, sizeof *results);
    results->folder = choose_folder(request->root, check->experiment->name);
    Store *store = NULL;
    Status status = describe_files(check, truth->duration, err);
    if (status == OK)
        status = store_open(&store, results->folder, &results->manifest, false, err);
    if (status == OK)
        status = store_truth(store, check->experiment->cases->name, truth,
                             check->experiment->samples, err);
    for (size_t i = 0; status == OK && i < check->file_count; i++) {
        progress_tell(request->progress, "measuring", (double)i, (double)check->file_count);
        status = measure_file(check, i, truth, store, err);
    }
    if (status == OK) {
        judge_files(check, truth);
        status = store_finish(store, results, err);
    }
    store_close(store);
    return status;
}

Status check_run(Check *out, const CheckRequest *request, Error *err)
{
    *out = (Check){.files = allocate(request->path_count, sizeof(CheckedFile))};
    if (request->path_count > CHECKED_FILE_LIMIT)
        return fail(err, BAD_INPUT, "more than the limit of %d data files", CHECKED_FILE_LIMIT);
    Status status = experiment_load(&out->experiment, request->source, &request->edits, err);
    if (status == OK)
        status = read_files(out, request, err);
    double end = 0;
    for (size_t i = 0; status == OK && i < out->file_count; i++)
        end = fmax(end, last_row_time(&out->files[i].trajectory));
    SolvedCase solved = {0};
    if (status == OK)
        status = solve_until(&solved, out->experiment, end, err);
    if (status == OK)
        status = examine_files(out, request, solved.truth, err);
    if (status == OK)
        status = store_files(out, request, solved.truth, err);
    solved_case_free(&solved);
    return status;
}

void check_free(Check *check)
{
    for (size_t i = 0; i < check->file_count; i++) {
        trajectory_free(&check->files[i].trajectory);
        free(check->files[i].match.fits);
    }
    free(check->files);
    results_free(check->results);
    experiment_free(check->experiment);
}
