#include "recommend/search.h"

#include <math.h>
#include <stdio.h>

#include "base/memory.h"
#include "recommend/convergence.h"
#include "verdict/cost.h"

enum { SETTINGS_PER_DECADE = 20 };

/* In indices: the stride of the first pass, that of the final pass, and how far below a setting
 * the target must go on being met. */
typedef struct {
    int coarse, fine, safety;
} Strides;

static Strides strides_of(const Search *search)
{
    const Strides halving_steps = {6, 1, 6}, tenths_of_tolerance = {20, 4, 20};
    return search->entrant.scheme.adaptive ? tenths_of_tolerance : halving_steps;
}

/* Through its decimal text, so that it is the very number that a user would type. */
static double setting_at(const Search *search, int index)
{
    static const int digits[SETTINGS_PER_DECADE] = {10, 11, 12, 14, 16, 18, 20, 22, 25, 28,
                                                    32, 36, 40, 45, 50, 56, 63, 71, 80, 90};
    int level = search->coarsest_level - index,
        decade = (int)floor((double)level / SETTINGS_PER_DECADE);
    char text[32];
    snprintf(text, sizeof text, "%de%d", digits[level - decade * SETTINGS_PER_DECADE], decade - 1);
    return strtod(text, NULL);
}

static bool setting_exists(const Search *search, int index)
{
    double least_tolerance = 4 * precisions[search->entrant.scheme.precision].epsilon;
    return index < SETTING_COUNT &&
           (!search->entrant.scheme.adaptive || setting_at(search, index) >= least_tolerance);
}

/* A located event ends a step, so a dt beyond the longest time without one says nothing. */
static double longest_step(const Goal *goal, const Scheme *scheme)
{
    double longest = 0;
    for (const Start *start = goal->starts; start < goal->starts + goal->start_count; start++) {
        const Truth *truth = start->solved.truth;
        if (!scheme->locate_events || !truth || truth->jumps.count == 0)
            return goal->duration;
        const Jumps *jumps = &truth->jumps;
        for (size_t k = 0; k <= jumps->count; k++)
            longest = fmax(longest, (k < jumps->count ? jumps->times[k] : goal->duration) -
                                        (k > 0 ? jumps->times[k - 1] : 0));
    }
    return longest;
}

void search_init(Search *search, const Goal *goal, Entrant entrant, size_t method)
{
    double coarsest = entrant.scheme.adaptive ? 0.1 : longest_step(goal, &entrant.scheme);
    *search = (Search){
        .entrant = entrant,
        .method = method,
        .coarsest_level = (int)floor(SETTINGS_PER_DECADE * log10(coarsest) + 1e-9),
        .least_error = INFINITY,
        .coarsest = -1,
        .last_error = NAN,
        .evaluations_per_step = 1,
    };
    for (size_t i = 0; i < SETTING_COUNT; i++)
        search->costs[i] = NAN;
}

static Status try_index(Trial *out, const Search *search, const Goal *goal, int index,
                        TrialOptions options, Error *err)
{
    Run run = goal_run(goal, &search->entrant, setting_at(search, index));
    return trial_run(out, goal, &search->entrant, run, options, err);
}

static double attempts_of(const Record *record)
{
    return record->counts.steps + fmax(record->counts.rejected, 0);
}

/* `attempts` are those of a run that met the target at a setting near this one. */
static Status check_setting(double *cost, const Search *search, const Goal *goal, double setting,
                            double attempts, Error *err)
{
    const double leeway = 30;
    return trial_meets_target(cost, goal, &search->entrant,
                              goal_run(goal, &search->entrant, setting),
                              1000 + (uint64_t)(leeway * attempts), search->energy_floor, err);
}

/* Whether a setting a little finer than that at `index` is a round one that has met the target. */
static bool is_known_to_meet(const Search *search, int index, double setting)
{
    const double rounding = 1e-12;
    while (index + 1 < SETTING_COUNT && setting_at(search, index) > setting * (1 + rounding))
        index++;
    return search->costs[index] > 0 && setting_at(search, index) > setting * (1 - rounding);
}

/* A setting is safe if finer ones meet the target too, both the round ones and some just beside it.
 */
static Status check_safety(bool *safe, Search *search, const Goal *goal, int index, double attempts,
                           Error *err)
{
    static const double nearby[] = {0.99, 0.95, 0.9, 0.8, 0.7};
    Strides strides = strides_of(search);
    Status status = OK;
    double cost = 1;
    for (int finer = index;
         cost > 0 && finer <= index + strides.safety && setting_exists(search, finer);
         finer += strides.fine) {
        if (isnan(search->costs[finer]))
            status = check_setting(&search->costs[finer], search, goal, setting_at(search, finer),
                                   attempts, err);
        cost = search->costs[finer];
    }
    for (size_t i = 0; cost > 0 && i < COUNT_OF(nearby); i++) {
        double setting = nearby[i] * setting_at(search, index);
        if (!is_known_to_meet(search, index, setting))
            status = check_setting(&cost, search, goal, setting, attempts, err);
    }
    *safe = cost > 0;
    return status;
}

/* The evaluations of a setting no finer than the present one, or if it is untried, the least that
 * they can be: no method's steps grow faster than the root of its tolerance. */
static double cost_at(const Search *search, int index)
{
    double ratio = setting_at(search, search->index) / setting_at(search, index);
    if (!isnan(search->costs[index]))
        return search->costs[index];
    return search->costs[search->index] * (search->entrant.scheme.adaptive ? sqrt(ratio) : ratio);
}

static Status try_within_budget(Search *search, const Goal *goal, int index, double budget,
                                Error *err)
{
    if (!isnan(search->costs[index]) || cost_at(search, index) > budget)
        return OK;
    return check_setting(&search->costs[index], search, goal, setting_at(search, index),
                         search->attempts, err);
}

/* The present setting meets the target. Looks for a miss since the last setting, which makes all
 * coarser ones unsafe, and then for the first after it that meets. Nothing over the budget is run.
 */
static Status narrow_down(Search *search, const Goal *goal, double budget, Error *err)
{
    Strides strides = strides_of(search);
    int first = search->index > 0 ? search->index - strides.coarse + strides.fine : 0;
    int index = search->likely_miss;
    Status status = OK;
    for (; status == OK && index >= first; index -= strides.fine) {
        status = try_within_budget(search, goal, index, budget, err);
        if (search->costs[index] == 0)
            break;
    }
    do {
        index += strides.fine;
        if (status == OK)
            status = try_within_budget(search, goal, index, budget, err);
    } while (search->costs[index] == 0);
    search->coarsest = index;
    /* Iterations can make a longer step the dearer one. */
    search->least_cost = fmin(cost_at(search, index), search->costs[search->index]);
    return status;
}

/* The finest index that misses, if the error falls as a power between the last setting's and the
 * present one's, which meets the target. Where that is unknown, the coarsest is cheapest to try. */
static int likely_miss(const Search *search, double target, double last_error, double error)
{
    Strides strides = strides_of(search);
    int places = strides.coarse / strides.fine;
    double share = log(target / error) / log(last_error / error);
    int back = share >= 0 && share < 1 ? (int)(share * places) + 1 : places - 1;
    return search->index - (search->index > 0 ? back : 1) * strides.fine;
}

static void move_to_finer(Search *search)
{
    search->attempts = 0;
    search->index += strides_of(search).coarse;
    if (!setting_exists(search, search->index))
        search->state = isfinite(search->least_error) ? SEARCH_STALLED : SEARCH_FAILED;
}

/* A finer setting takes at least the work of this one. But a step that is far too long may take
 * many more iterations than a short one, so it proves only one evaluation for each step. */
static void raise_least_cost(Search *search, const Goal *goal, const Record *record)
{
    if (record->status == RUN_OK) {
        search->least_cost = record->counts.evaluations;
        search->coarsest = search->index;
    } else if (!search->entrant.scheme.adaptive) {
        search->least_cost = goal->duration / record->dt;
    }
}

static Status try_lazily(Trial *out, const Search *search, const Goal *goal, uint64_t step_limit,
                         Error *err)
{
    TrialOptions options = {
        .step_limit = step_limit,
        .target_only = true,
        .end_only = convergence_may_skip_path(search, goal, setting_at(search, search->index)),
        .energy_floor = search->energy_scale > 0 ? search->energy_floor : 0,
        .energy_scale = search->energy_scale,
    };
    Status status = try_index(out, search, goal, search->index, options, err);
    if (status != OK || !options.end_only || !convergence_needs_path(search, goal, &out->record))
        return status;
    record_free(&out->record);
    options.end_only = false;
    return try_index(out, search, goal, search->index, options, err);
}

static Status try_present_setting(Search *search, const Goal *goal, double budget, Error *err)
{
    /* How much more this setting may cost than the coarsest since the last one tried. */
    double reach = search->entrant.scheme.adaptive ? 4 * budget : 2 * budget;
    double step_limit = ceil(reach / search->evaluations_per_step);
    Trial trial;
    Status status = try_lazily(&trial, search, goal, (uint64_t)step_limit + 1, err);
    const Record *record = &trial.record;
    double attempts = attempts_of(record), cost = record->counts.evaluations;
    bool cut_short = record->status == RUN_FAILED && attempts >= step_limit;
    bool met = goal_is_met_by(goal, record);
    search->evaluations_per_step = fmax(1, cost / fmax(attempts, 1));
    if (cut_short) {
        /* To be tried again with a larger budget, or at once if its steps were cheaper than
         * expected. */
        bool cheaper = search->evaluations_per_step * step_limit < 0.9 * reach;
        search->least_cost = cheaper ? 0 : budget * fmax(cost / reach, 1.01);
    } else if (status == OK) {
        double last_error = search->last_error;
        search->costs[search->index] = met ? fmax(cost, 1) : 0;
        convergence_record(search, goal, &trial);
        if (met) {
            search->stalled = search->state == SEARCH_STALLED;
            search->state = SEARCH_OPEN;
            search->attempts = fmax(attempts, 1);
            search->energy_floor = record->quantities[ENERGY].floor;
            search->likely_miss =
                likely_miss(search, goal->request->target, last_error, search->last_error);
        } else if (search->state == SEARCH_OPEN) {
            raise_least_cost(search, goal, record);
            move_to_finer(search);
        }
    }
    record_free(&trial.record);
    return status;
}

Status search_approach(Search *search, const Goal *goal, SearchLimits limits, Error *err)
{
    const double forecast_doubt = 2;
    Status status = OK;
    while (status == OK && search->state == SEARCH_OPEN && search->attempts == 0 &&
           search->least_cost <= limits.budget &&
           convergence_forecast(search, goal, limits) <= forecast_doubt * limits.budget)
        status = try_present_setting(search, goal, limits.budget, err);
    if (status == OK && search->state == SEARCH_OPEN && search->attempts > 0)
        status = narrow_down(search, goal, limits.budget, err);
    return status;
}

bool search_awaits_checks(const Search *search, double budget)
{
    return search->state == SEARCH_OPEN && search->attempts > 0 && search->least_cost <= budget;
}

Status search_check(Search *search, const Goal *goal, Error *err)
{
    /* What is recommended, and timed, is the kernel that `run` uses. */
    Status status = goal_tune(goal, search->entrant.stepper, err);
    for (int index = search->coarsest; status == OK && index <= search->index;
         index += strides_of(search).fine) {
        bool safe;
        status = check_safety(&safe, search, goal, index, search->attempts, err);
        if (status == OK && safe) {
            search->state = SEARCH_MET;
            search->setting = setting_at(search, index);
            search->cost = search->costs[index];
            return OK;
        }
    }
    search->least_cost = search->costs[search->index];
    search->coarsest = search->index;
    if (search->stalled)
        search->state = SEARCH_STALLED;
    else
        move_to_finer(search);
    return status;
}

double search_setting_bound(const Search *search)
{
    return search->coarsest < 0 ? 0 : setting_at(search, search->coarsest);
}

Status search_advance(Search *search, const Goal *goal, double budget, Error *err)
{
    Status status = search_approach(search, goal, (SearchLimits){budget, 0}, err);
    while (status == OK && search_awaits_checks(search, budget)) {
        status = search_check(search, goal, err);
        if (status == OK)
            status = search_approach(search, goal, (SearchLimits){budget, 0}, err);
    }
    return status;
}

typedef enum { SETTING_STRAYS, SETTING_FOLLOWS, SETTING_OUT_OF_REACH } SettingFate;

static Status try_to_follow(SettingFate *fate, Search *search, const Goal *goal, int index,
                            double budget, Error *err)
{
    double step_limit = ceil(budget / search->evaluations_per_step);
    *fate = SETTING_OUT_OF_REACH;
    if (!setting_exists(search, index) || (!search->entrant.scheme.adaptive &&
                                           goal->duration > step_limit * setting_at(search, index)))
        return OK;
    Trial trial;
    Status status = try_index(&trial, search, goal, index,
                              (TrialOptions){.step_limit = (uint64_t)step_limit + 1}, err);
    const Record *record = &trial.record;
    if (status == OK && record->status == RUN_OK && record->counts.evaluations <= budget) {
        bool follows = goal_is_met_by(goal, record) && !run_is_troubled(record);
        search->evaluations_per_step = fmax(1, record->counts.evaluations / attempts_of(record));
        if (follows)
            status = check_safety(&follows, search, goal, index, attempts_of(record), err);
        *fate = follows ? SETTING_FOLLOWS : SETTING_STRAYS;
    } else if (record->status == RUN_DIVERGED) {
        *fate = SETTING_STRAYS;
    }
    record_free(&trial.record);
    return status;
}

Status search_follow_motion(bool *found, Search *search, const Goal *goal, double budget,
                            Error *err)
{
    Strides strides = strides_of(search);
    int index = search->index;
    SettingFate fate;
    Status status = try_to_follow(&fate, search, goal, index, budget, err);
    while (status == OK && fate == SETTING_STRAYS)
        status = try_to_follow(&fate, search, goal, index += strides.coarse, budget, err);
    *found = status == OK && fate == SETTING_FOLLOWS;

    double strayed = search->setting;
    while (status == OK && fate == SETTING_FOLLOWS) {
        search->setting = setting_at(search, index);
        index -= strides.fine;
        if (index < 0 || setting_at(search, index) >= strayed)
            break;
        status = try_to_follow(&fate, search, goal, index, budget, err);
    }
    return status;
}
