/* The cheapest safe setting. All searches advance under one rising budget, so that none runs far
 * past what another needed. */
#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "recommend/questions.h"
#include "recommend/ranking.h"
#include "recommend/refusal.h"
#include "verdict/cost.h"

/* Budgets are evaluations in one run. Past the open budget, the searches that have come closest get
 * a lead, since they are the likeliest to end the wait. That changes no answer. */
static const double first_budget = 4e3, open_budget = 3e5, growth = 4, lead = 16;
enum { CLOSEST_COUNT = 6 };

typedef struct {
    Goal *goal;
    Search *searches;
    size_t count;
    Search **running;
    size_t leaders; /* the first of those running */
    double budget, others_budget;
    Tally tally;
} SearchSet;

static void add_searches(SearchSet *set)
{
    const RecommendRequest *request = set->goal->request;
    set->searches = allocate(2 * request->method_count, sizeof(Search));
    for (size_t i = 0; i < 2 * request->method_count; i++) {
        Entrant entrant = goal_enter_method(set->goal, request->methods[i / 2], i % 2);
        if (entrant.stepper)
            search_init(&set->searches[set->count++], set->goal, entrant, i / 2);
    }
    set->running = allocate(set->count, sizeof *set->running);
}

/* The one rule of cost: a setting is too costly if it takes more evaluations than this. */
static double cost_limit(const SearchSet *set)
{
    const double least_limit = 1e6, multiple = 30; /* of the cheapest that meets the target */
    double least = INFINITY;
    for (size_t i = 0; i < set->count; i++)
        if (set->searches[i].state == SEARCH_MET)
            least = fmin(least, set->searches[i].cost);
    return fmin(fmax(multiple * least, least_limit), LAST_BUDGET);
}

static Status advance_one(void *context, size_t index, Error *err)
{
    SearchSet *set = context;
    double budget = index < set->leaders ? set->budget : set->others_budget;
    Status status = search_advance(set->running[index], set->goal, budget, err);
    tally_add(&set->tally, 1);
    return status;
}

static int by_closeness(const void *left, const void *right)
{
    const Search *a = *(Search *const *)left, *b = *(Search *const *)right;
    if (a->longest_trust != b->longest_trust)
        return a->longest_trust > b->longest_trust ? -1 : 1;
    if (a->least_error != b->least_error)
        return a->least_error < b->least_error ? -1 : 1;
    return (a > b) - (a < b);
}

static Status advance_searches(SearchSet *set, Error *err)
{
    size_t open = 0;
    for (size_t i = 0; i < set->count; i++)
        if (set->searches[i].state == SEARCH_OPEN)
            set->running[open++] = &set->searches[i];
    qsort(set->running, open, sizeof *set->running, by_closeness);
    const RecommendRequest *request = set->goal->request;
    set->tally = tally_start(request->progress, "searching", (double)open);
    return parallel_for(open, request->jobs, advance_one, set, err);
}

/* The methods that stall first are the most efficient. The rest take more steps, and so gather
 * more round-off. */
static bool is_hopeless(const SearchSet *set)
{
    size_t stalled = 0;
    double least_error = INFINITY;
    for (size_t i = 0; i < set->count; i++) {
        if (set->searches[i].state == SEARCH_MET)
            return false;
        stalled += set->searches[i].state == SEARCH_STALLED;
        least_error = fmin(least_error, set->searches[i].least_error);
    }
    bool far = least_error > 100 * set->goal->request->target;
    return stalled >= (far ? CLOSEST_COUNT : 3 * CLOSEST_COUNT);
}

/* Ends once every search has had the limit, which falls as cheaper settings are found. */
static Status raise_budget_to_limit(SearchSet *set, Error *err)
{
    Status status = OK;
    double budget = first_budget;
    set->leaders = CLOSEST_COUNT;
    while (status == OK && set->others_budget < cost_limit(set) && !is_hopeless(set)) {
        set->budget = fmin(budget, cost_limit(set));
        set->others_budget = fmin(fmax(fmin(budget, open_budget), budget / lead), cost_limit(set));
        status = advance_searches(set, err);
        budget *= growth;
    }
    set->budget = cost_limit(set);
    return status;
}

static Status measure_found(Trial *out, const Goal *goal, const Search *search, Error *err)
{
    return trial_run(out, goal, &search->entrant, goal_run(goal, &search->entrant, search->setting),
                     (TrialOptions){0}, err);
}

/* Replaces the trial by that of a finer setting which follows the motion, if there is one. */
static Status follow_motion(Trial *trial, Search *search, const SearchSet *set, Error *err)
{
    bool found;
    Status status = search_follow_motion(&found, search, set->goal, set->budget, err);
    if (status != OK || !found)
        return status;
    record_free(&trial->record);
    return measure_found(trial, set->goal, search, err);
}

/* Keeps the run with the fewest evaluations that follows the motion. */
static Status offer_follower(Recommendation *out, Search finer, const SearchSet *set, Error *err)
{
    double budget = out->follower ? out->follower->counts.evaluations - 1 : set->budget;
    bool found;
    Status status = search_follow_motion(&found, &finer, set->goal, budget, err);
    if (status != OK || !found)
        return status;
    Trial trial;
    status = measure_found(&trial, set->goal, &finer, err);
    if (out->follower)
        record_free(out->follower);
    free(out->follower);
    out->follower = duplicate(&trial.record, 1, sizeof trial.record);
    return status;
}

/* Runs that stray are refined until they follow the motion, so that no method wins by luck, or
 * loses for having met the target sooner. Where there is one method only, or a target for the
 * energy that none meets while following, the question stands as asked, and a follower is only
 * mentioned. A target for the path says itself how far a run may stray. */
static Status deal_with_strays(Recommendation *out, const SearchSet *set, Finalist *finalists,
                               size_t count, Error *err)
{
    const Goal *goal = set->goal;
    Metric metric = goal->request->metric;
    bool refine = metric == METRIC_FINAL && goal->request->method_count > 1;
    bool can_tell = metric != METRIC_PATH;
    for (size_t i = 0; i < count; i++)
        refine = refine || !run_is_troubled(&finalists[i].trial.record);
    for (size_t i = 0; i < goal->start_count; i++) {
        const Reference *reference = goal->starts[i].solved.reference;
        can_tell = can_tell && reference && reference_known(reference);
    }
    Status status = OK;
    for (size_t i = 0; can_tell && status == OK && i < count; i++)
        if (!refine)
            status = offer_follower(out, *set->running[i], set, err);
        else if (run_is_troubled(&finalists[i].trial.record))
            status = follow_motion(&finalists[i].trial, set->running[i], set, err);
    return status;
}

/* Of a method's two searches, the one that leaves more hope gives the reason. */
static void list_left_out(Recommendation *out, const SearchSet *set)
{
    static const LeftOut reasons[] = {
        [SEARCH_OPEN] = LEFT_COSTLY,     [SEARCH_MET] = LEFT_COSTLY,
        [SEARCH_STALLED] = LEFT_STALLED, [SEARCH_OUT_OF_TIME] = LEFT_OUT_OF_TIME,
        [SEARCH_FAILED] = LEFT_FAILED,
    };
    for (const Search *search = set->searches; search < set->searches + set->count; search++)
        if (reasons[search->state] > out->left_out[search->method])
            out->left_out[search->method] = reasons[search->state];
}

/* Every setting that was found is run afresh, and then timed, which checks its result again. */
static Status confirm_and_rank(Recommendation *out, SearchSet *set, Error *err)
{
    Finalist *finalists = allocate(set->count, sizeof *finalists);
    size_t count = 0;
    Status status = OK;
    for (size_t i = 0; status == OK && i < set->count; i++) {
        Search *search = &set->searches[i];
        if (search->state != SEARCH_MET || search->cost > set->budget)
            continue;
        Finalist *finalist = &finalists[count];
        finalist->method = search->method;
        status = measure_found(&finalist->trial, set->goal, search, err);
        if (status == OK && goal_is_met_by(set->goal, &finalist->trial.record)) {
            set->running[count++] = search;
        } else {
            search->state = SEARCH_FAILED;
            record_free(&finalist->trial.record);
        }
    }
    list_left_out(out, set);
    if (status == OK)
        status = deal_with_strays(out, set, finalists, count, err);
    if (status == OK)
        status = rank_finalists(out, set->goal, finalists, count, err);
    else
        for (size_t i = 0; i < count; i++)
            record_free(&finalists[i].trial.record);
    free(finalists);
    return status;
}

Status find_cheapest(Recommendation *out, Goal *goal, Error *err)
{
    SearchSet set = {.goal = goal};
    add_searches(&set);
    Status status = goal_load_steppers(goal, err);
    if (status == OK)
        status = raise_budget_to_limit(&set, err);
    if (status == OK)
        status = confirm_and_rank(out, &set, err);
    out->budget = set.budget;
    if (status == OK && out->candidate_count == 0 && set.count > 0)
        out->refusal = explain_refusal(goal, set.searches, set.count, set.budget);
    free(set.searches);
    free(set.running);
    return status;
}
