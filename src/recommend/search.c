#include "recommend/search.h"

#include <math.h>
#include <stdio.h>

#include "base/memory.h"
#include "verdict/cost.h"
#include "verdict/order_fit.h"

enum { SETTINGS_PER_DECADE = 20, STALL_LIMIT = 3 };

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
                              1000 + (uint64_t)(leeway * attempts), err);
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
    for (size_t i = 0; cost > 0 && i < COUNT_OF(nearby); i++)
        status = check_setting(&cost, search, goal, nearby[i] * setting_at(search, index), attempts,
                               err);
    *safe = cost > 0;
    return status;
}

/* The present setting meets the target: looks for the coarsest safe one since the last that missed.
 */
static Status find_coarsest_safe(Search *search, const Goal *goal, double attempts, Error *err)
{
    Strides strides = strides_of(search);
    int first = search->index > 0 ? search->index - strides.coarse + strides.fine : 0;
    for (int index = first; index <= search->index; index += strides.fine) {
        bool safe;
        Status status = check_safety(&safe, search, goal, index, attempts, err);
        if (status != OK || safe) {
            search->state = safe ? SEARCH_MET : search->state;
            search->setting = setting_at(search, index);
            search->cost = search->costs[index];
            return status;
        }
    }
    return OK;
}

/* Whether the steps are short enough that halving them ought to help. Short of chaos, a run that
 * strays by more than rounding explains has yet to resolve something, however late that comes. */
static bool is_resolved(const Search *search, const Goal *goal, const Trial *trial)
{
    const Record *record = &trial->record;
    double rounding = path_rounding_bound(precisions[search->entrant.scheme.precision].epsilon,
                                          record->path_floor, record->counts.steps);
    if (record_strays(record) && isnan(record->parting_rate) && record->path_error > rounding)
        return false;
    if (goal_needs_reference(goal, &goal->starts[trial->hardest]))
        return record->trusted_until > 500 * record->dt ||
               (goal->request->metric == METRIC_PATH ? record->path_error < 1e-6
                                                     : record->error < 1e-6 * record->state_range);
    return record->quantities[ENERGY].error < 1e-6 * record->quantities[ENERGY].scale;
}

/* After a halving of the step: has the error stalled, or does it fall steadily enough to tell what
 * the target would cost? */
static void watch_convergence(Search *search, const Goal *goal, const Trial *trial)
{
    const double progress = 4; /* across a switch, the error falls by fits and starts */
    const Record *record = &trial->record;
    double error = metric_bound(goal->request->metric, record);
    double order = log2(search->last_error / error), worse = fmax(search->last_error, error);
    bool trusted_longer = record->trusted_until > 1.02 * search->longest_trust;
    if (progress * worse < search->stalled_error)
        search->stalls = 0;
    if (order < 0.5 && !trusted_longer && is_resolved(search, goal, trial) && search->stalls++ == 0)
        search->stalled_error = worse;
    if (search->stalls == STALL_LIMIT)
        search->state = SEARCH_STALLED;

    bool steady = order > 0.7 && fabs(order - search->last_order) < 0.2;
    double best_order = fmax(order, search->entrant.scheme.method->order);
    search->forecast =
        steady ? record->counts.evaluations * pow(error / goal->request->target, 1 / best_order)
               : 0;
    search->last_order = order;
}

static void record_least_error(Search *search, Metric metric, const Trial *trial, double error)
{
    const Record *record = &trial->record;
    double epsilon = precisions[search->entrant.scheme.precision].epsilon;
    search->least_error = error;
    search->hardest = trial->hardest;
    search->state_size = metric == METRIC_PATH     ? 1
                         : metric == METRIC_ENERGY ? record->quantities[ENERGY].scale
                                                   : record->state_range;
    search->rounding = metric == METRIC_PATH
                           ? path_rounding_bound(epsilon, record->path_floor, record->counts.steps)
                           : rounding_bound(epsilon, search->state_size, record->counts.steps);
}

static void record_progress(Search *search, const Goal *goal, const Trial *trial)
{
    const Record *record = &trial->record;
    double previous = search->last_error;
    if (!search->entrant.scheme.adaptive)
        watch_convergence(search, goal, trial);
    search->last_error = metric_bound(goal->request->metric, record);
    if (record->status == RUN_TIMED_OUT)
        search->state = SEARCH_OUT_OF_TIME;
    if (record->status == RUN_UNSUPPORTED)
        search->state = isfinite(search->least_error) ? SEARCH_STALLED : SEARCH_FAILED;
    if (isinf(search->least_error))
        search->hardest = trial->hardest;
    if (record->status != RUN_OK)
        return;
    search->longest_trust = fmax(search->longest_trust, record->trusted_until);
    /* An error counts once two settings in a row have reached it, since one may be lucky. */
    double held = isnan(previous) ? INFINITY : fmax(previous, search->last_error);
    if (held < search->least_error)
        record_least_error(search, goal->request->metric, trial, held);
}

/* A finer setting takes at least the work of this one. But a step that is far too long may take
 * many more iterations than a short one, so it proves only one evaluation for each step. */
static void move_to_finer(Search *search, const Goal *goal, const Record *record)
{
    bool adaptive = search->entrant.scheme.adaptive;
    if (record->status == RUN_OK)
        search->least_cost = record->counts.evaluations;
    else if (!adaptive)
        search->least_cost = goal->duration / record->dt;
    search->index += strides_of(search).coarse;
    if (!setting_exists(search, search->index))
        search->state = isfinite(search->least_error) ? SEARCH_STALLED : SEARCH_FAILED;
}

static Status try_present_setting(Search *search, const Goal *goal, double budget, Error *err)
{
    /* How much more this setting may cost than the coarsest since the last one tried. */
    double reach = search->entrant.scheme.adaptive ? 4 * budget : 2 * budget;
    double step_limit = ceil(reach / search->evaluations_per_step);
    Trial trial;
    Status status = try_index(&trial, search, goal, search->index,
                              (TrialOptions){(uint64_t)step_limit + 1, true}, err);
    const Record *record = &trial.record;
    double attempts = attempts_of(record), cost = record->counts.evaluations;
    bool cut_short = record->status == RUN_FAILED && attempts >= step_limit;
    bool met = goal_is_met_by(goal, record);
    search->evaluations_per_step = fmax(1, cost / fmax(attempts, 1));
    if (cut_short || (met && cost > reach)) {
        /* To be tried again with a larger budget, or at once if its steps were cheaper than
         * expected. */
        bool cheaper = cut_short && search->evaluations_per_step * step_limit < 0.9 * reach;
        search->least_cost = cheaper ? 0 : budget * fmax(cost / reach, 1.01);
    } else if (status == OK) {
        search->costs[search->index] = met ? fmax(cost, 1) : 0;
        record_progress(search, goal, &trial);
        if (met)
            status = find_coarsest_safe(search, goal, attempts, err);
        if (search->state == SEARCH_OPEN)
            move_to_finer(search, goal, record);
    }
    record_free(&trial.record);
    return status;
}

Status search_advance(Search *search, const Goal *goal, double budget, Error *err)
{
    const double forecast_doubt = 2;
    Status status = OK;
    while (status == OK && search->state == SEARCH_OPEN && search->least_cost <= budget &&
           search->forecast <= forecast_doubt * budget)
        status = try_present_setting(search, goal, budget, err);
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
