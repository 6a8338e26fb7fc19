/* Every method at one step that the user cannot choose, such as a frame or a sample time. */
#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "recommend/questions.h"
#include "recommend/ranking.h"
#include "verdict/wording.h"

typedef struct {
    const Goal *goal;
    Entrant *entrants;
    Finalist *finalists;
    Tally tally;
} GivenStep;

static Status run_one(void *context, size_t index, Error *err)
{
    GivenStep *step = context;
    const Entrant *entrant = &step->entrants[index];
    Run run = {.scheme = entrant->scheme, .dt = step->goal->request->dt};
    Status status =
        trial_run(&step->finalists[index].trial, step->goal, entrant, run, (TrialOptions){0}, err);
    tally_add(&step->tally, 1);
    return status;
}

/* Keeps those that finish and meet any target; if there are none, says how near they came. */
static size_t keep_finalists(Recommendation *out, const Goal *goal, Finalist *finalists,
                             size_t count)
{
    const RecommendRequest *request = goal->request;
    const char *nearest = NULL;
    double least = INFINITY;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        Record *record = &finalists[i].trial.record;
        bool finished = record->status == RUN_OK;
        if (finished && (request->target == 0 || goal_is_met_by(goal, record))) {
            finalists[kept++] = finalists[i];
            continue;
        }
        out->left_out[finalists[i].method] = finished ? LEFT_MISSED : left_out_for(record->status);
        if (metric_bound(request->metric, record) < least) {
            least = metric_bound(request->metric, record);
            nearest = request->methods[finalists[i].method]->name;
        }
        record_free(record);
    }
    if (kept == 0 && nearest)
        out->refusal = string_printf("The nearest is %s, with %s. Leave out --dt to find a step "
                                     "that meets it.",
                                     nearest, roughly(least).text);
    else if (kept == 0 && count > 0)
        out->refusal = string_copy("No run reaches the end. --stable gives each method's largest "
                                   "stable step, and `pendulab run` each run's reason.");
    return kept;
}

Status rank_at_given_step(Recommendation *out, Goal *goal, Error *err)
{
    const RecommendRequest *request = goal->request;
    GivenStep step = {.goal = goal,
                      .entrants = allocate(request->method_count, sizeof(Entrant)),
                      .finalists = allocate(request->method_count, sizeof(Finalist))};
    size_t count = 0;
    for (size_t i = 0; i < request->method_count; i++) {
        step.entrants[count] = goal_enter_method(goal, request->methods[i], false);
        if (step.entrants[count].stepper)
            step.finalists[count++].method = i;
    }
    Status status = goal_load_steppers(goal, err);
    step.tally = tally_start(request->progress, "running", (double)count);
    if (status == OK)
        status = parallel_for(count, request->jobs, run_one, &step, err);
    if (status == OK)
        status = rank_finalists(out, goal, step.finalists,
                                keep_finalists(out, goal, step.finalists, count), err);
    else
        for (size_t i = 0; i < count; i++)
            record_free(&step.finalists[i].trial.record);
    free(step.entrants);
    free(step.finalists);
    return status;
}
