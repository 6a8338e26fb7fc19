#include "recommend/recommend.h"

#include <math.h>

#include "base/memory.h"
#include "recommend/questions.h"
#include "recommend/refusal.h"
#include "verdict/wording.h"

static Status check_request(const Experiment *starts, const RecommendRequest *request, Error *err)
{
    const char *file = starts->config->file;
    if (request->metric == METRIC_ENERGY && !system_has_energy(starts->system))
        return fail(err, BAD_INPUT,
                    "%s: the system has no energy, so --energy-error means nothing\n"
                    "  Use --path-error or --error, or add 'energy = ...' to its equations.",
                    file);
    for (size_t i = 0; request->question == QUESTION_GIVEN_STEP && i < starts->case_count; i++) {
        double duration = starts->cases[i].duration.hi, dt = request->dt.hi;
        if (dt > duration)
            return fail(err, BAD_INPUT, "%s: --dt %s is longer than the duration, %s", file,
                        closely(dt).text, closely(duration).text);
        if (duration / dt > LAST_BUDGET)
            return fail(err, BAD_INPUT,
                        "%s: --dt %s takes %s steps, over the limit of %s\n"
                        "  Shorten the run, with --set experiment.duration=...",
                        file, closely(dt).text, roughly(duration / dt).text,
                        roughly(LAST_BUDGET).text);
    }
    return OK;
}

static Status answer_question(Recommendation *out, Goal *goal, Error *err)
{
    static Status (*const answers[])(Recommendation *, Goal *, Error *) = {
        [QUESTION_CHEAPEST] = find_cheapest,
        [QUESTION_GIVEN_STEP] = rank_at_given_step,
        [QUESTION_STABLE] = find_stable_steps,
    };
    out->refusal = explain_unmeasurable(goal);
    out->searched = !out->refusal;
    Status status = out->refusal ? OK : answers[goal->request->question](out, goal, err);
    if (status != OK || out->refusal || out->candidate_count > 0)
        return status;
    if (goal->steppers.count == 0)
        out->refusal =
            string_copy("None of these methods applies to this question, for this system in this "
                        "precision; `pendulab list methods` gives the others.");
    else
        out->refusal = string_copy("No run gives the same result when it is made again.");
    return OK;
}

Status recommend(Recommendation *out, Experiment *experiment, const RecommendRequest *request,
                 Error *err)
{
    *out = (Recommendation){.left_out = allocate(request->method_count, sizeof(LeftOut)),
                            .known_until = NAN};
    Conditions conditions;
    Goal goal = {0};
    Status status = conditions_new(&conditions, out, experiment, request, err);
    out->scheme = conditions.scheme;
    out->start_count = conditions.experiment.case_count;
    if (status == OK)
        status = check_request(&conditions.experiment, request, err);
    if (status == OK)
        status = goal_new(&goal, &conditions, request, err);
    if (status == OK)
        status = answer_question(out, &goal, err);
    goal_free(&goal);
    conditions_free(&conditions);
    return status;
}

void recommendation_free(Recommendation *recommendation)
{
    for (size_t i = 0; i < recommendation->candidate_count; i++)
        record_free(&recommendation->candidates[i].record);
    Record *extras[] = {recommendation->follower, recommendation->without_events};
    for (size_t i = 0; i < COUNT_OF(extras); i++) {
        if (extras[i])
            record_free(extras[i]);
        free(extras[i]);
    }
    strings_free(recommendation->notes, recommendation->note_count);
    free(recommendation->candidates);
    free(recommendation->left_out);
    free(recommendation->refusal);
    free(recommendation->hardest_start);
}
