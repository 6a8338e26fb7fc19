#include "recommend/ranking.h"

#include <math.h>

#include "base/memory.h"
#include "study/timing.h"
#include "verdict/cost.h"

/* Finalists are ordered by `merit`, the least first, and then by time. */
typedef struct {
    Finalist *finalist;
    double merit;
} Placing;

static double merit_of(const RecommendRequest *request, const Finalist *finalist)
{
    const Record *record = &finalist->trial.record;
    if (request->question == QUESTION_STABLE)
        return -record->dt;
    if (request->target == 0)
        return record_path_error_known(record) ? record->path_error
               : isnan(record->path_error)     ? INFINITY
                                               : 0;
    /* A run that misses the motion meets any other target only by luck. */
    return request->metric != METRIC_PATH && run_is_troubled(record);
}

static int by_merit(const void *left, const void *right)
{
    const Placing *a = left, *b = right;
    double a_time = a->finalist->trial.record.seconds, b_time = b->finalist->trial.record.seconds;
    if (a->merit != b->merit)
        return a->merit < b->merit ? -1 : 1;
    if (a_time < b_time || a_time > b_time)
        return a_time < b_time ? -1 : 1;
    return (a->finalist > b->finalist) - (a->finalist < b->finalist);
}

static bool placings_tie(const RecommendRequest *request, const Placing *a, const Placing *b)
{
    return a->merit == b->merit &&
           (request->target == 0 || costs_tie(cost_of(&a->finalist->trial.record, COST_SECONDS),
                                              cost_of(&b->finalist->trial.record, COST_SECONDS)));
}

static Status time_finalists(const Goal *goal, Finalist *finalists, size_t count, Error *err)
{
    const Experiment *experiment = &goal->conditions->experiment;
    TimedRun *timed = allocate(count, sizeof *timed);
    for (size_t i = 0; i < count; i++) {
        Trial *trial = &finalists[i].trial;
        timed[i] = (TimedRun){.record = &trial->record,
                              .stepper = trial->stepper,
                              .problem = run_problem(experiment, &trial->run),
                              .dim = experiment->system->dim,
                              .resample = true};
    }
    Status status = time_runs(timed, count, goal->request->progress, err);
    free(timed);
    return status;
}

/* A plain loop does not locate events, so the user must know what it would make of the advice. */
static Status try_without_events(Recommendation *out, Goal *goal, const Finalist *winner,
                                 Error *err)
{
    const double leeway = 100; /* over the steps that it takes with them */
    Run run = winner->trial.run;
    double steps = winner->trial.record.counts.steps;
    if (!run.scheme.locate_events || !has_events_to_locate(goal->conditions->experiment.system) ||
        isnan(steps))
        return OK;
    run.scheme.locate_events = false;
    Entrant entrant = goal_enter(goal, run.scheme);
    Status status = goal_load_steppers(goal, err);
    if (status != OK)
        return status;
    Trial trial;
    TrialOptions options = {.step_limit = (uint64_t)fmax(1e6, leeway * steps)};
    status = trial_run(&trial, goal, &entrant, run, options, err);
    out->without_events = duplicate(&trial.record, 1, sizeof trial.record);
    return status;
}

Status rank_finalists(Recommendation *out, Goal *goal, Finalist *finalists, size_t count,
                      Error *err)
{
    const RecommendRequest *request = goal->request;
    bool timed = request->question != QUESTION_STABLE;
    Status status = timed ? time_finalists(goal, finalists, count, err) : OK;

    Placing *placings = allocate(count, sizeof *placings);
    size_t placed = 0;
    for (Finalist *finalist = finalists; finalist < finalists + count; finalist++) {
        out->left_out[finalist->method] = LEFT_FAILED; /* until it is placed */
        if (timed && isnan(finalist->trial.record.seconds))
            record_free(&finalist->trial.record);
        else
            placings[placed++] = (Placing){finalist, merit_of(request, finalist)};
    }
    qsort(placings, placed, sizeof *placings, by_merit);

    /* A tie is with the first of a rank, so that ties do not chain. */
    out->candidates = allocate(placed, sizeof *out->candidates);
    for (size_t i = 0, first = 0, rank = 1; i < placed; i++) {
        Finalist *finalist = placings[i].finalist;
        if (out->left_out[finalist->method] == LEFT_COUNT) {
            record_free(&finalist->trial.record);
            continue;
        }
        out->left_out[finalist->method] = LEFT_COUNT;
        if (!placings_tie(request, &placings[i], &placings[first])) {
            first = i;
            rank = out->candidate_count + 1;
        }
        out->candidates[out->candidate_count++] =
            (Candidate){finalist->trial.record, rank, finalist->cause};
    }

    if (status == OK && placed > 0) {
        const Finalist *winner = placings[0].finalist;
        if (goal->start_count > 1 && timed)
            out->hardest_start = describe_start(goal->conditions->experiment.system,
                                                goal->starts[winner->trial.hardest].given);
        if (timed)
            status = try_without_events(out, goal, winner, err);
    }
    free(placings);
    return status;
}

LeftOut left_out_for(RunStatus status)
{
    return status == RUN_UNSUPPORTED ? LEFT_UNSUPPORTED
           : status == RUN_TIMED_OUT ? LEFT_OUT_OF_TIME
                                     : LEFT_FAILED;
}
