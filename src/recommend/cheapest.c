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

/* A method's searches: with fixed steps, with tolerances, or both. */
typedef struct {
    Search *searches;
    size_t count;
} MethodSearches;

typedef struct {
    Goal *goal;
    Search *searches;
    size_t count;
    Trial *found;            /* by search, once it is met: a fresh run of its setting */
    double *budgets;         /* by search, in this round */
    MethodSearches *methods; /* by the request's */
    Search **open;
    size_t *running; /* the methods that have an open search */
    double budget, others_budget, limit, stray_error;
    Tally tally;
} SearchSet;

static void add_searches(SearchSet *set)
{
    const RecommendRequest *request = set->goal->request;
    set->searches = allocate(2 * request->method_count, sizeof *set->searches);
    set->methods = allocate(request->method_count, sizeof *set->methods);
    for (size_t m = 0; m < request->method_count; m++) {
        size_t first = set->count;
        for (int adaptive = 0; adaptive < 2; adaptive++) {
            Entrant entrant = goal_enter_method(set->goal, request->methods[m], adaptive);
            if (entrant.stepper)
                search_init(&set->searches[set->count++], set->goal, entrant, m);
        }
        set->methods[m] = (MethodSearches){set->searches + first, set->count - first};
    }
    set->found = allocate(set->count, sizeof *set->found);
    set->budgets = allocate(set->count, sizeof *set->budgets);
    set->open = allocate(set->count, sizeof *set->open);
    set->running = allocate(set->count, sizeof *set->running);
}

/* The one rule of cost: a setting is too costly if it takes more evaluations than this. */
static double cost_limit(const SearchSet *set)
{
    const double multiple = 30; /* of the cheapest that meets the target */
    double least = INFINITY;
    for (size_t i = 0; i < set->count; i++)
        if (set->searches[i].state == SEARCH_MET)
            least = fmin(least, set->searches[i].cost);
    return fmin(fmax(multiple * least, LEAST_LIMIT), LAST_BUDGET);
}

/* What 1% off the motion comes to in the goal's metric, at the least. A motion may forget its
 * errors, so the runs that have met the target must show how much of an error on the path is left
 * at the end. */
static double least_stray_error(const SearchSet *set)
{
    const double doubt = 10;
    double least = NAN;
    for (size_t i = 0; i < set->count; i++) {
        const Record *record = &set->found[i].record;
        if (set->searches[i].state != SEARCH_MET)
            continue;
        const double sizes[] = {
            [METRIC_PATH] = 1,
            [METRIC_FINAL] = record_error_known(record) ? record->error / record->path_error : 0,
            [METRIC_ENERGY] = record->quantities[ENERGY].scale,
        };
        least = fmin(least, sizes[set->goal->request->metric]);
    }
    return isfinite(least) ? TRUSTED_SHARE * least / doubt : 0;
}

static Status measure_found(Trial *out, const Goal *goal, const Search *search, Error *err)
{
    return trial_run(out, goal, &search->entrant, goal_run(goal, &search->entrant, search->setting),
                     (TrialOptions){0}, err);
}

/* Only the faster of a method's two searches is ranked. One that is already behind the other's
 * answer, in both evaluations and time, need not go on. */
static Status drop_if_outdone(Search *search, const Search *other, const SearchSet *set, Error *err)
{
    const Goal *goal = set->goal;
    const Trial *rival = &set->found[other - set->searches];
    double setting = search_setting_bound(search);
    if (search->state != SEARCH_OPEN || other->state != SEARCH_MET || setting == 0 ||
        search->least_cost < other->cost || run_is_troubled(&rival->record))
        return OK;
    Status status = goal_tune(goal, search->entrant.stepper, err);
    Run run = goal_run(goal, &search->entrant, setting);
    if (status == OK && trial_is_slower(goal, &search->entrant, run, rival))
        search->state = SEARCH_OUTDONE;
    return status;
}

static Status check_and_confirm(Search *search, const SearchSet *set, Error *err)
{
    Trial *found = &set->found[search - set->searches];
    Status status = search_check(search, set->goal, err);
    if (status != OK || search->state != SEARCH_MET)
        return status;
    status = measure_found(found, set->goal, search, err);
    if (!goal_is_met_by(set->goal, &found->record))
        search->state = SEARCH_FAILED;
    return status;
}

/* Checks of safety are most of a search's work, so the cheaper of two settings has them first. */
static Status advance_method(void *context, size_t index, Error *err)
{
    SearchSet *set = context;
    const MethodSearches *method = &set->methods[set->running[index]];
    Status status = OK;
    for (Search *next = method->searches; status == OK && next;) {
        next = NULL;
        for (size_t i = 0; status == OK && i < method->count; i++) {
            Search *search = &method->searches[i];
            SearchLimits limits = {set->budgets[search - set->searches], set->stray_error};
            status = search_approach(search, set->goal, limits, err);
            if (status == OK && search->least_cost <= set->limit)
                status =
                    drop_if_outdone(search, &method->searches[method->count - 1 - i], set, err);
            if (search_awaits_checks(search, limits.budget) &&
                (!next || search->least_cost < next->least_cost))
                next = search;
        }
        if (status == OK && next)
            status = check_and_confirm(next, set, err);
    }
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
    size_t open = 0, running = 0;
    for (size_t i = 0; i < set->count; i++)
        if (set->searches[i].state == SEARCH_OPEN)
            set->open[open++] = &set->searches[i];
    qsort(set->open, open, sizeof *set->open, by_closeness);
    for (size_t i = 0; i < open; i++) {
        set->budgets[set->open[i] - set->searches] =
            i < CLOSEST_COUNT ? set->budget : set->others_budget;
        size_t place = 0;
        while (place < running && set->running[place] != set->open[i]->method)
            place++;
        if (place == running)
            set->running[running++] = set->open[i]->method;
    }
    const RecommendRequest *request = set->goal->request;
    set->stray_error = least_stray_error(set);
    set->tally = tally_start(request->progress, "searching", (double)running);
    return parallel_for(running, request->jobs, advance_method, set, err);
}

/* The methods that stall first are the most efficient. The rest take more steps, and so gather
 * more round-off. */
static bool is_hopeless(const SearchSet *set)
{
    size_t stalled = 0;
    double least_error = INFINITY;
    for (size_t i = 0; i < set->count; i++) {
        const Search *search = &set->searches[i];
        if (search->state == SEARCH_MET || search_awaits_checks(search, LAST_BUDGET))
            return false;
        stalled += search->state == SEARCH_STALLED;
        least_error = fmin(least_error, search->least_error);
    }
    bool far = least_error > 100 * set->goal->request->target;
    return stalled >= (far ? CLOSEST_COUNT : 3 * CLOSEST_COUNT);
}

/* Ends once every search has had the limit, which falls as cheaper settings are found. */
static Status raise_budget_to_limit(SearchSet *set, Error *err)
{
    Status status = OK;
    double budget = first_budget;
    while (status == OK && set->others_budget < cost_limit(set) && !is_hopeless(set)) {
        set->limit = cost_limit(set);
        set->budget = fmin(budget, set->limit);
        set->others_budget = fmin(fmax(fmin(budget, open_budget), budget / lead), set->limit);
        status = advance_searches(set, err);
        budget *= growth;
    }
    set->budget = cost_limit(set);
    return status;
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
                               Search **searches, size_t count, Error *err)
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
            status = offer_follower(out, *searches[i], set, err);
        else if (run_is_troubled(&finalists[i].trial.record))
            status = follow_motion(&finalists[i].trial, searches[i], set, err);
    return status;
}

/* Of a method's two searches, the one that leaves more hope gives the reason. */
static void list_left_out(Recommendation *out, const SearchSet *set)
{
    static const LeftOut reasons[] = {
        [SEARCH_OPEN] = LEFT_COSTLY,     [SEARCH_MET] = LEFT_COSTLY,
        [SEARCH_STALLED] = LEFT_STALLED, [SEARCH_OUT_OF_TIME] = LEFT_OUT_OF_TIME,
        [SEARCH_OUTDONE] = LEFT_COSTLY,  [SEARCH_FAILED] = LEFT_FAILED,
    };
    for (const Search *search = set->searches; search < set->searches + set->count; search++)
        if (reasons[search->state] > out->left_out[search->method])
            out->left_out[search->method] = reasons[search->state];
}

/* Timing checks each result again. */
static Status rank_found(Recommendation *out, SearchSet *set, Error *err)
{
    Finalist *finalists = allocate(set->count, sizeof *finalists);
    Search **searches = allocate(set->count, sizeof *searches);
    size_t count = 0;
    for (size_t i = 0; i < set->count; i++) {
        Search *search = &set->searches[i];
        if (search->state != SEARCH_MET || search->cost > set->budget)
            continue;
        searches[count] = search;
        finalists[count++] = (Finalist){.trial = set->found[i], .method = search->method};
        set->found[i] = (Trial){0};
    }
    list_left_out(out, set);
    Status status = deal_with_strays(out, set, finalists, searches, count, err);
    if (status == OK)
        status = rank_finalists(out, set->goal, finalists, count, err);
    else
        for (size_t i = 0; i < count; i++)
            record_free(&finalists[i].trial.record);
    free(finalists);
    free(searches);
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
        status = rank_found(out, &set, err);
    out->budget = set.budget;
    if (status == OK && out->candidate_count == 0 && set.count > 0)
        out->refusal = explain_refusal(goal, set.searches, set.count, set.budget);
    for (size_t i = 0; i < set.count; i++)
        record_free(&set.found[i].record);
    free(set.searches);
    free(set.found);
    free(set.budgets);
    free(set.methods);
    free(set.open);
    free(set.running);
    return status;
}
