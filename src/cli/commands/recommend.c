#include <math.h>
#include <strings.h>

#include "base/memory.h"
#include "cli/advice/advice.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "experiment/method_choice.h"
#include "expr/constant.h"

static Status read_question(RecommendRequest *request, const Options *options, Error *err)
{
    const double targets[] = {[METRIC_PATH] = options->path_error,
                              [METRIC_FINAL] = options->error,
                              [METRIC_ENERGY] = options->energy_error};
    size_t given = 0;
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (targets[i] > 0) {
            request->metric = (Metric)i;
            request->target = targets[i];
            given++;
        }
    if (options->stable && (given > 0 || options->dt))
        return fail(err, BAD_INPUT,
                    "pendulab recommend: --stable finds steps whatever their accuracy, so it takes "
                    "no target and no --dt\n  Ask the two questions one at a time.");
    if (given > 1 || (given == 0 && !options->stable && !options->dt))
        return fail(err, BAD_INPUT,
                    "pendulab recommend: give one target, --path-error E, --error E or "
                    "--energy-error E; or ask for --dt H or --stable\n"
                    "  For example: pendulab recommend damped --path-error 1e-4");
    request->question = options->stable ? QUESTION_STABLE
                        : options->dt   ? QUESTION_GIVEN_STEP
                                        : QUESTION_CHEAPEST;
    if (!options->dt)
        return OK;
    Status status =
        constant_wide(&request->dt, options->dt, UNIT_TIME, (Place){.file = "--dt"}, err);
    if (status == OK && !(request->dt.hi > 0))
        return fail(err, BAD_INPUT, "pendulab recommend: --dt must be positive, not \"%s\"",
                    options->dt);
    return status;
}

/* PRECISION_COUNT if there is none. */
static Precision precision_find(const char *name)
{
    Precision found = 0;
    while (found < PRECISION_COUNT && strcasecmp(name, precisions[found].name) != 0)
        found++;
    return found;
}

static Status read_run_options(RecommendRequest *request, const Options *options, Error *err)
{
    request->precision = options->precision ? precision_find(options->precision) : PRECISION_COUNT;
    if (options->precision && request->precision == PRECISION_COUNT)
        return fail(err, BAD_INPUT,
                    "pendulab recommend: --precision needs float, double, long-double or quad, "
                    "not \"%s\"",
                    options->precision);
    if (!options->events)
        return OK;
    request->events = strcasecmp(options->events, "locate") == 0 ? EVENTS_LOCATE : EVENTS_IGNORE;
    if (request->events == EVENTS_IGNORE && strcasecmp(options->events, "ignore") != 0)
        return fail(err, BAD_INPUT,
                    "pendulab recommend: --events needs ignore or locate, not \"%s\"",
                    options->events);
    return OK;
}

static Status answer_request(Experiment *experiment, const RecommendRequest *request, bool json,
                             Error *err)
{
    Recommendation answer;
    Advice advice = {experiment, request, &answer};
    Status status = recommend(&answer, experiment, request, err);
    progress_bar_clear();
    if (status == OK && json)
        print_advice_json(&advice);
    if (status == OK && answer.refusal)
        status = fail_with_refusal(&advice, err);
    else if (status == OK && !json)
        print_advice(&advice);
    recommendation_free(&answer);
    return status;
}

Status command_recommend(const Options *options, Error *err)
{
    RecommendRequest request = {.all_starts = options->all_starts,
                                .jobs = options->jobs,
                                .progress = progress_bar(options->quiet)};
    Experiment *experiment = NULL;
    MethodChoice chosen = {0};
    Status status = read_question(&request, options, err);
    if (status == OK)
        status = read_run_options(&request, options, err);
    if (status == OK)
        status = experiment_load(&experiment, options->arguments[0], &options->edits, err);
    if (status == OK) {
        print_message(STYLE_WARNING, experiment->warnings);
        if (options->methods)
            status = choose_listed_methods(&chosen, experiment, options->methods, err);
        else
            choose_all_methods(&chosen, experiment);
    }
    request.methods = chosen.items;
    request.method_count = chosen.count;
    if (status == OK)
        status = answer_request(experiment, &request, options->json, err);
    free(chosen.items);
    experiment_free(experiment);
    return status;
}
