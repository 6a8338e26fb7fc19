#include "experiment/figures/check.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "experiment/describe.h"
#include "results/run_choice.h"

/* Why a chosen run cannot be drawn; NULL if it can. */
static const char *obstacle(const FigureRequest *request, const Record *run)
{
    if (run->status == RUN_UNSUPPORTED)
        return "its method does not apply, so it is unsupported";
    if (request->kind == POINT_BY_ROW && manifest_ensemble(request->names->manifest, run))
        return "an ensemble stores no series; draw its firings with 'event', or its members with "
               "such names as initial.STATE, final_STATE and energy_error";
    if (request->kind == POINT_BY_FIRING && *run->file)
        return "`check` stores no firings";
    if (figure_request_inputs(request) & INPUT_STEP && isnan(run->tolerance))
        return "only an adaptive run stores 'step'; a fixed one has 'dt'";
    return NULL;
}

/* To the four digits that a legend or a table shows. */
static bool has_setting(SettingChoice choice, double value)
{
    bool has = false;
    for (size_t i = 0; i < choice.count; i++)
        has |= fabs(choice.values[i] / value - 1) < 5e-4;
    return has;
}

static bool has_chosen_options(const FigureRequest *request, const Record *run)
{
    return (!*request->precisions || word_list_has(request->precisions, run->precision)) &&
           (request->dt.count + request->tolerance.count == 0 ||
            has_setting(request->dt, run->dt) || has_setting(request->tolerance, run->tolerance));
}

bool figure_chooses(const FigureRequest *request, const Record *run)
{
    return run_is_chosen((RunChoice){request->methods, request->sweeps}, run) &&
           has_chosen_options(request, run);
}

bool figure_draws(const FigureRequest *request, const Record *run)
{
    return figure_chooses(request, run) && !obstacle(request, run);
}

typedef struct {
    const FigureRequest *request;
    const Record *records;
    size_t count;
    Error *err;
} RunCheck;

static Place key_place(const RunCheck *check, const char *key)
{
    const ConfigEntry *entry = config_entry(check->request->section, key);
    return entry ? entry->place : check->request->section->place;
}

static void add_methods_of_sweeps(Text *advice, const RunCheck *check)
{
    enum { MOST_NAMED = 8 };
    Text seen = {0};
    size_t named = 0;
    for (const Record *run = check->records; run < check->records + check->count; run++)
        if (named <= MOST_NAMED && run_is_chosen((RunChoice){"", check->request->sweeps}, run) &&
            !word_list_has(text_get(&seen), run->method)) {
            text_printf(&seen, "%s\n", run->method);
            text_printf(advice, "%s%s",
                        named                     ? ", "
                        : *check->request->sweeps ? "its sweeps run "
                                                  : "the study runs ",
                        named < MOST_NAMED ? run->method : "...");
            named++;
        }
    text_add(advice, named ? "" : "add a [sweep]");
    text_free(&seen);
}

/* `what` says how `choice` is narrower than the figure's own. */
static Status check_choice(const RunCheck *check, RunChoice choice, const char *what, Place place)
{
    const char *cause = NULL;
    for (const Record *run = check->records; run < check->records + check->count; run++) {
        if (!run_is_chosen(choice, run))
            continue;
        if (!has_chosen_options(check->request, run))
            cause = cause ? cause : "none has the dt, tolerance or precision that it asks for";
        else if (!(cause = obstacle(check->request, run)))
            return OK;
    }
    Text advice = {0};
    if (!cause)
        add_methods_of_sweeps(&advice, check);
    const char *name = check->request->section->name;
    error_add(check->err, place, "[figure%s%s] chooses no run%s%s%s", *name ? " " : "", name, what,
              cause ? " that it can draw: " : "; ", cause ? cause : text_get(&advice));
    text_free(&advice);
    return BAD_INPUT;
}

static Status check_each_name(const RunCheck *check, bool of_methods)
{
    const FigureRequest *request = check->request;
    Status status = OK;
    for (const char *list = of_methods ? request->methods : request->sweeps, *end;
         (end = strchr(list, '\n')); list = end + 1) {
        int length = (int)(end - list);
        char *one = string_printf("%.*s\n", length, list);
        char *what = string_printf(" of %s%.*s", of_methods ? "" : "the sweep ", length, list);
        RunChoice choice = {of_methods ? one : request->methods,
                            of_methods ? request->sweeps : one};
        if (check_choice(check, choice, what, key_place(check, of_methods ? "methods" : "sweep")))
            status = BAD_INPUT;
        free(what);
        free(one);
    }
    return status;
}

/* An ensemble's axes are NaN, so a time that follows them passes. */
static Status check_span(const RunCheck *check)
{
    const FigureRequest *request = check->request;
    const Record *missed = NULL;
    TimeSpan span = {0};
    for (const Record *run = check->records; run < check->records + check->count; run++) {
        if (!figure_draws(request, run))
            continue;
        span = figure_span(request, run->values, run->duration < 0);
        double end = run->start + run->duration;
        if (isnan(span.low) || isnan(span.high) || isnan(end)
                ? manifest_ensemble(request->names->manifest, run) != NULL
                : span.low < span.high && span.low <= fmax(run->start, end) &&
                      span.high > fmin(run->start, end))
            return OK;
        missed = run;
    }
    if (!missed)
        return OK;
    Place place = key_place(check, request->from != EXPR_NONE ? "from" : "to");
    if (!(span.low < span.high))
        return fail_at(check->err, place, "'from' and 'to' must be finite times, in that order");
    return fail_at(check->err, place,
                   "no run has any time between 'from' and 'to'; give times within a run, such as "
                   "one that goes from t = %g to %g",
                   missed->start, missed->start + missed->duration);
}

Status figure_check_runs(const FigureRequest *request, const Record *records, size_t count,
                         Error *err)
{
    RunCheck check = {request, records, count, err};
    Status status = check_each_name(&check, true);
    if (status == OK)
        status = check_each_name(&check, false);
    if (status == OK)
        status = check_choice(&check, (RunChoice){request->methods, request->sweeps}, "",
                              request->section->place);
    bool limited = request->from != EXPR_NONE || request->to != EXPR_NONE;
    return status == OK && limited ? check_span(&check) : status;
}

Status figures_check(const Config *config, FigureNames *names, const Experiment *experiment,
                     const Record *records, size_t count, Error *err)
{
    size_t faults = err->count, seen = 0;
    for (size_t i = 0; i < config->section_count; i++) {
        const ConfigSection *section = &config->sections[i];
        if (strcmp(section->kind, "figure") != 0)
            continue;
        if (++seen > FIGURE_LIMIT)
            return fail_at(err, section->place, "too many figures: the limit is %d", FIGURE_LIMIT);
        FigureRequest request;
        if (figure_request_read(&request, section, names, experiment, err) == OK && records)
            figure_check_runs(&request, records, count, err);
        figure_request_free(&request);
    }
    return err->count == faults ? OK : BAD_INPUT;
}

Status check_figure_sections(const Experiment *experiment, const Record *planned, Error *err)
{
    if (!config_section(experiment->config, "figure"))
        return OK;
    Manifest manifest = {0};
    describe_names(&manifest, experiment);
    FigureNames names = figure_names_new(experiment->system, &manifest);
    Status status =
        figures_check(experiment->config, &names, experiment, planned, experiment->run_count, err);
    figure_names_free(&names);
    manifest_free(&manifest);
    return status;
}
