#include <jansson.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "cli/command.h"
#include "cli/grid.h"
#include "cli/method_choice.h"
#include "study/recommend.h"
#include "study/wording.h"

static const char *target_name(const RecommendRequest *request)
{
    return request->energy ? "an energy error" : "an error";
}

static void add_setting(Text *text, const Record *record)
{
    if (isnan(record->dt))
        text_printf(text, "tolerance = %s", closely(record->tolerance).text);
    else
        text_printf(text, "dt = %s", closely(record->dt).text);
}

static void add_error_cell(Grid *grid, bool known, double error, double uncertainty)
{
    if (known || isnan(error))
        grid_add(grid, "%s", known ? roughly(error).text : "");
    else
        grid_add(grid, "< %s", roughly(fmax(error + uncertainty, 10 * uncertainty)).text);
}

static bool is_tied(const Recommendation *answer, size_t index)
{
    const Choice *choices = answer->choices;
    return choices[index].rank != index + 1 ||
           (index + 1 < answer->choice_count && choices[index + 1].rank == choices[index].rank);
}

static void print_ranking(const Recommendation *answer)
{
    static const GridColumn columns[] = {
        {.heading = "rank", .right = true},
        {.heading = "method"},
        {.heading = "setting"},
        {.heading = "error", .right = true},
        {.heading = "energy error", .right = true},
        {.heading = "evaluations", .right = true},
        {.heading = "time", .right = true},
        {.heading = "95% interval"},
    };
    Grid grid = {.columns = columns, .column_count = COUNT_OF(columns)};
    for (size_t i = 0; i < answer->choice_count; i++) {
        const Record *record = &answer->choices[i].record;
        Text setting = {0};
        add_setting(&setting, record);
        grid_add(&grid, "%zu%s", answer->choices[i].rank, is_tied(answer, i) ? " tie" : "    ");
        grid_add(&grid, "%s", record->method);
        grid_add(&grid, "%s", setting.data);
        add_error_cell(&grid, record_error_known(record), record->error, record->reference_error);
        add_error_cell(&grid, record_energy_error_known(record), record->energy_error,
                       record->energy_floor);
        grid_add(&grid, "%.0f", record->evaluations);
        grid_add(&grid, "%s", duration_text(record->seconds).text);
        grid_add(&grid, "%s to %s", duration_text(record->seconds_low).text,
                 duration_text(record->seconds_high).text);
        text_free(&setting);
    }
    grid_print(&grid);
}

static void print_paragraph(Style style, Text *text)
{
    print_wrapped("", style, text_get(text));
    text_free(text);
}

static void print_left_out(const Recommendation *answer)
{
    static const char *const reasons[LEFT_COUNT] = {
        [LEFT_UNSUPPORTED] = "Do not apply",
        [LEFT_COSTLY] = "Too costly",
        [LEFT_STALLED] = "Stop improving short of the target",
        [LEFT_FAILED] = "Failed",
    };
    for (size_t i = 0; i < LEFT_COUNT; i++) {
        if (answer->left_out[i].length == 0)
            continue;
        Text line = {0};
        text_add(&line, reasons[i]);
        if (i == LEFT_COSTLY)
            text_printf(&line, " (over %s evaluations)", roughly(answer->budget).text);
        text_printf(&line, ": %s.", answer->left_out[i].data);
        print_paragraph(STYLE_PLAIN, &line);
    }
}

static void print_advice(const Recommendation *answer)
{
    const Record *winner = &answer->choices[0].record;
    Text text = {0};
    text_printf(&text, "Use %s with ", winner->method);
    add_setting(&text, winner);
    if (strcmp(winner->events, "locate") == 0)
        text_add(&text, " and events = locate");
    text_printf(&text, ". A fresh run confirms it, and so do %s.",
                isnan(winner->dt) ? "tighter tolerances" : "smaller steps down to half of it");
    if (is_tied(answer, 0))
        text_add(&text, " The methods tied with it are as fast, as far as the timings can tell.");
    print_paragraph(STYLE_HEADING, &text);
}

/* A target for the final state, or for the energy, says nothing of the states on the way. */
static void warn_if_astray(const Record *winner)
{
    if (!(winner->trusted_until < winner->t_reached))
        return;
    Text text = {0};
    text_printf(&text,
                "That run meets the target, but it is more than 1%% off the true motion at t = %s. "
                "If the motion itself matters, ask for a smaller error, or a shorter duration.",
                closely(winner->trusted_until).text);
    print_paragraph(STYLE_WARNING, &text);
}

static void print_answer(const Recommendation *answer, const Experiment *experiment,
                         const RecommendRequest *request)
{
    const Record *winner = &answer->choices[0].record;
    Text heading = {0};
    text_printf(&heading, "%s: %s of at most %s by t = %g, in %s precision", experiment->title,
                target_name(request), closely(request->target).text, experiment->duration.hi,
                winner->precision);
    if (strcmp(winner->summation, "plain") != 0)
        text_printf(&heading, " with %s summation", winner->summation);
    if (experiment->case_count > 1)
        text_add(&heading, ", from the default parameters and start");
    print_paragraph(STYLE_HEADING, &heading);
    putchar('\n');
    print_ranking(answer);
    putchar('\n');
    print_left_out(answer);
    print_advice(answer);
    warn_if_astray(winner);
}

static json_t *number_or_null(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *choice_to_json(const Choice *choice)
{
    const Record *record = &choice->record;
    bool adaptive = isnan(record->dt);
    return json_pack(
        "{ss sf so so so sf sf sf sI ss ss ss sI}", "method", record->method,
        adaptive ? "tolerance" : "dt", adaptive ? record->tolerance : record->dt, "error",
        number_or_null(record->error), "energy_error", number_or_null(record->energy_error),
        "trusted_until", number_or_null(record->trusted_until), "seconds", record->seconds,
        "seconds_low", record->seconds_low, "seconds_high", record->seconds_high, "evaluations",
        (json_int_t)record->evaluations, "precision", record->precision, "summation",
        record->summation, "events", record->events, "rank", (json_int_t)choice->rank);
}

static void print_json(const Recommendation *answer)
{
    json_t *json = answer->refusal ? json_pack("{sn ss}", "method", "reason", answer->refusal)
                                   : choice_to_json(&answer->choices[0]);
    json_t *ranking = json_array();
    for (size_t i = 0; i < answer->choice_count; i++)
        json_array_append_new(ranking, choice_to_json(&answer->choices[i]));
    json_object_set_new(json, "ranking", ranking);
    /* Fifteen digits keep a round setting round. */
    json_dumpf(json, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    putchar('\n');
    json_decref(json);
}

static Status answer_request(Experiment *experiment, const RecommendRequest *request, bool json,
                             Error *err)
{
    Recommendation answer;
    Status status = recommend(&answer, experiment, request, err);
    progress_bar_clear();
    if (status == OK && json)
        print_json(&answer);
    if (status == OK && answer.refusal)
        status = fail(err, FAILED, "%s: %s of %s by t = %g cannot be met in %s precision. %s",
                      experiment->config->file, target_name(request), closely(request->target).text,
                      experiment->duration.hi, precisions[answer.precision].name, answer.refusal);
    else if (status == OK && !json)
        print_answer(&answer, experiment, request);
    recommendation_free(&answer);
    return status;
}

Status command_recommend(const Options *options, Error *err)
{
    if ((options->error > 0) == (options->energy_error > 0))
        return fail(err, BAD_INPUT,
                    "pendulab recommend: give one target, --error E or --energy-error E\n"
                    "  For example: pendulab recommend simple --error 1e-8");
    Experiment *experiment = NULL;
    MethodChoice chosen = {0};
    RecommendRequest request = {
        .target = fmax(options->error, options->energy_error),
        .energy = options->energy_error > 0,
        .jobs = options->jobs,
        .progress = progress_bar(options->quiet),
    };
    Status status = experiment_load(&experiment, options->arguments[0], &options->edits, err);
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
