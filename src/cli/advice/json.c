/* The answer for programs. docs/recommend.md lists the keys. */
#include <jansson.h>
#include <math.h>

#include "cli/advice/advice.h"
#include "verdict/cost.h"

static json_t *number_or_null(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *count_or_null(double value)
{
    return isfinite(value) ? json_integer((json_int_t)value) : json_null();
}

static json_t *setting_to_json(const Record *record)
{
    bool adaptive = isnan(record->dt);
    json_t *json = json_pack("{ss so so}", "method", record->method, adaptive ? "tolerance" : "dt",
                             number_or_null(adaptive ? record->tolerance : record->dt),
                             "evaluations", count_or_null(record->counts.evaluations));
    if (!isnan(record->max_step))
        json_object_set_new(json, "max_step", json_real(record->max_step));
    return json;
}

static json_t *run_to_json(const Record *record)
{
    json_t *json = setting_to_json(record);
    json_object_update_new(
        json,
        json_pack("{so so so so ss so ss ss ss}", "error", number_or_null(record->error),
                  "energy_error", number_or_null(record->quantities[ENERGY].error), "trusted_until",
                  number_or_null(timeline_time(record_timeline(record), record->trusted_until)),
                  "path_error", number_or_null(record->path_error), "warning",
                  gravest_trouble(record), "strays",
                  isnan(record->path_error) ? json_null() : json_boolean(record_strays(record)),
                  "precision", record->precision, "summation", record->summation, "events",
                  record->events));
    if (record->stabilise[0])
        json_object_set_new(json, "stabilise", json_string(record->stabilise));
    return json;
}

static json_t *candidate_to_json(const Candidate *candidate, Question question)
{
    static const char *const causes[] = {
        [STEP_UNLIMITED] = "nothing",
        [STEP_LIMITED_BY_MODE] = "linear-theory",
        [STEP_LIMITED_BY_SOLVE] = "failed-steps",
        [STEP_LIMITED_BY_GROWTH] = "runs",
        [STEP_LIMITED_BY_DRIFT] = "slow-growth",
    };
    const Record *record = &candidate->record;
    json_t *json = run_to_json(record);
    json_object_update_new(json,
                           json_pack("{so so so sb sI}", "seconds", number_or_null(record->seconds),
                                     "seconds_low", number_or_null(record->seconds_low),
                                     "seconds_high", number_or_null(record->seconds_high), "noisy",
                                     cost_is_noisy(cost_of(record, COST_SECONDS)), "rank",
                                     (json_int_t)candidate->rank));
    if (question == QUESTION_STABLE)
        json_object_set_new(json, "limited_by", json_string(causes[candidate->cause]));
    return json;
}

static json_t *without_events_to_json(const Record *record, const RecommendRequest *request)
{
    json_t *json = run_to_json(record);
    bool met = metric_bound(request->metric, record) <= request->target;
    json_object_update_new(json, json_pack("{ss so}", "status", run_status_name(record->status),
                                           "meets_target",
                                           request->target > 0 ? json_boolean(met) : json_null()));
    return json;
}

static json_t *left_out_to_json(const Advice *advice)
{
    static const char *const reasons[LEFT_COUNT] = {
        [LEFT_UNSUPPORTED] = "unsupported",   [LEFT_FAILED] = "failed",
        [LEFT_STALLED] = "stalled",           [LEFT_COSTLY] = "too-costly",
        [LEFT_OUT_OF_TIME] = "timed-out",     [LEFT_MISSED] = "misses-target",
        [LEFT_NEVER_STABLE] = "never-stable",
    };
    json_t *json = json_object();
    for (size_t i = 0; advice->answer->searched && i < advice->request->method_count; i++)
        if (advice->answer->left_out[i] != LEFT_COUNT)
            json_object_set_new(json, advice->request->methods[i]->name,
                                json_string(reasons[advice->answer->left_out[i]]));
    return json;
}

void print_advice_json(const Advice *advice)
{
    const Recommendation *answer = advice->answer;
    Question question = advice->request->question;
    json_t *json = answer->candidate_count > 0
                       ? candidate_to_json(&answer->candidates[0], question)
                       : json_pack("{sn ss?}", "method", "reason", answer->refusal);
    json_t *ranking = json_array(), *notes = json_array();
    for (size_t i = 0; i < answer->candidate_count; i++)
        json_array_append_new(ranking, candidate_to_json(&answer->candidates[i], question));
    for (size_t i = 0; i < answer->note_count; i++)
        json_array_append_new(notes, json_string(answer->notes[i]));
    const Record *plain = answer->without_events;
    json_object_update_new(json,
                           json_pack("{so so? so? so so sI ss? so}", "ranking", ranking, "follower",
                                     answer->follower ? setting_to_json(answer->follower) : NULL,
                                     "without_events",
                                     plain ? without_events_to_json(plain, advice->request) : NULL,
                                     "left_out", left_out_to_json(advice), "evaluation_limit",
                                     count_or_null(answer->budget > 0 ? answer->budget : NAN),
                                     "starts", (json_int_t)answer->start_count, "worst_start",
                                     answer->hardest_start, "notes", notes));
    if (question == QUESTION_STABLE && answer->searched)
        json_object_update_new(json, json_pack("{sb sf}", "linear", answer->linear, "fastest_rate",
                                               answer->fastest_rate));
    /* Fifteen digits keep a round setting round. */
    json_dumpf(json, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    putchar('\n');
    json_decref(json);
}
