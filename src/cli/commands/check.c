#include <jansson.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "check/check.h"
#include "cli/answer.h"
#include "cli/figures.h"
#include "cli/terminal.h"
#include "verdict/wording.h"

/* Fifteen digits keep a round step round. */
static json_t *number_or_null(double value)
{
    return isfinite(value) ? json_real(strtod(to_digits(value, 15).text, NULL)) : json_null();
}

static json_t *file_to_json(const CheckedFile *file, const Record *record)
{
    const Method *method = matched_method(&file->match);
    json_t *candidates = json_array();
    for (size_t i = 0; (method || file->match.kind == MATCH_SEVERAL) && i < file->match.fit_count;
         i++)
        json_array_append_new(candidates, json_string(file->match.fits[i].method->name));
    return json_pack(
        "{so ss ss sI so so sb so sb so ss ss? so ss}", "file", answer_text(record->file), "run",
        record->run, "status", run_status_name(record->status), "rows",
        (json_int_t)file->trajectory.count, "dt", number_or_null(file->dt), "error",
        number_or_null(record->error), "error_measured", record_error_known(record), "path_error",
        number_or_null(record->path_error), "path_error_measured", record_path_error_known(record),
        "energy_error", number_or_null(record->quantities[ENERGY].error), "energy_trend",
        record->quantities[ENERGY].trend, "matches", method ? method->name : NULL, "candidates",
        candidates, "warnings", record->warnings);
}

static json_t *check_to_json(const Check *check)
{
    const Results *results = check->results;
    json_t *files = json_array(), *findings = json_array();
    for (size_t i = 0; i < check->file_count; i++)
        json_array_append_new(files, file_to_json(&check->files[i], &results->records[i]));
    for (const Finding *finding = results->findings;
         finding < results->findings + results->finding_count; finding++)
        json_array_append_new(findings, json_pack("{ss sb so}", "code", finding->code, "warning",
                                                  finding->warning, "sentence",
                                                  answer_text(finding->sentence)));
    return json_pack("{ss so so so so ss}", "verdict", convergence_verdict(&check->convergence),
                     "observed_order", number_or_null(check->convergence.order), "files", files,
                     "findings", findings, "folder", answer_text(results->folder), "expectations",
                     expectations_outcome(results));
}

/* Fills steps[count] from the text of --dt. */
static Status read_steps(double *steps, size_t count, const char *text, Error *err)
{
    const char *at = text;
    for (size_t i = 0; i < count; i++) {
        char *end;
        steps[i] = strtod(at, &end);
        if (*end == '/')
            steps[i] /= strtod(end + 1, &end);
        if (!(steps[i] > 0 && isfinite(steps[i])) || *end != (i + 1 < count ? ',' : '\0'))
            return fail(
                err, BAD_INPUT,
                "pendulab check: --dt needs a positive step for each of the %zu data files, "
                "with commas between, not \"%s\"",
                count, text);
        at = end + 1;
    }
    return OK;
}

Status command_check(const Options *options, Error *err)
{
    size_t count = options->argument_count - 1;
    double *steps = options->steps ? allocate(count, sizeof *steps) : NULL;
    CheckRequest request = {options->arguments[0],
                            options->edits,
                            options->arguments + 1,
                            count,
                            options->columns,
                            steps,
                            output_root(options),
                            options->jobs,
                            progress_bar(options->quiet)};
    Check check = {0};
    Status status = steps ? read_steps(steps, count, options->steps, err) : OK;
    if (status == OK)
        status = check_run(&check, &request, err);
    progress_bar_clear();
    if (status == OK) {
        print_message(STYLE_WARNING, check.experiment->warnings);
        if (options->answer)
            json_object_update_new(options->answer, check_to_json(&check));
        status = present_results(check.results, request.root, options, err);
    }
    check_free(&check);
    free(steps);
    return status;
}
