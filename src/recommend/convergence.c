#include "recommend/convergence.h"

#include <math.h>

#include "verdict/order_fit.h"

enum { STALL_LIMIT = 3, RESOLVING_STEPS = 500 };
static const double least_order = 0.5; /* of an error that is still falling */

static bool is_trusted_longer(const Search *search, const Record *record)
{
    return record->trusted_until > 1.02 * search->longest_trust;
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
        return record->trusted_until > RESOLVING_STEPS * record->dt ||
               (goal->request->metric == METRIC_PATH ? record->path_error < 1e-6
                                                     : record->error < 1e-6 * record->state_range);
    return record->quantities[ENERGY].error < 1e-6 * record->quantities[ENERGY].scale;
}

/* After a halving of the step: has the error stalled? */
static void watch_for_stall(Search *search, const Goal *goal, const Trial *trial)
{
    const double progress = 4; /* across a switch, the error falls by fits and starts */
    const Record *record = &trial->record;
    double error = metric_bound(goal->request->metric, record);
    double order = log2(search->last_error / error), worse = fmax(search->last_error, error);
    if (progress * worse < search->stalled_error)
        search->stalls = 0;
    if (order < least_order && !is_trusted_longer(search, record) &&
        is_resolved(search, goal, trial) && search->stalls++ == 0)
        search->stalled_error = worse;
    if (search->stalls >= STALL_LIMIT)
        search->state = SEARCH_STALLED;
}

/* If the error falls steadily as the steps shorten, that tells what the target would cost. A
 * method that varies its order may yet do better. */
static void forecast_cost(Search *search, const Goal *goal, const Record *record)
{
    const Scheme *scheme = &search->entrant.scheme;
    double error = metric_bound(goal->request->metric, record);
    double halvings = scheme->adaptive ? log2(record->counts.steps / search->last_steps) : 1;
    double order = log2(search->last_error / error) / halvings;
    bool steady = order > 0.7 && fabs(order - search->last_order) < 0.2 && halvings > 0 &&
                  (scheme->method->order > 0 || !scheme->adaptive);
    double best_order = fmax(order, scheme->method->order);
    search->forecast =
        steady ? record->counts.evaluations * pow(error / goal->request->target, 1 / best_order)
               : 0;
    search->last_order = order;
    search->last_steps = record->counts.steps;
}

/* Whether a run strays because small errors add up, and not for a mode that it amplifies or a
 * pulse that it misses, which a shorter step may mend all at once. */
static bool strays_by_truncation(const Search *search, const Goal *goal, const Trial *trial)
{
    const double many_steps = 100;
    const Record *record = &trial->record;
    const TimeScales *scales = &goal->starts[trial->hardest].solved.truth->scales;
    double step = goal->duration / record->counts.steps;
    /* No path is measured for a conserved energy, so only a method for stiff systems is sure to
     * amplify no mode. */
    if (goal->request->metric == METRIC_ENERGY)
        return goal->conservative &&
               (search->entrant.scheme.method->traits & METHOD_NEEDS_JACOBIAN) &&
               step < scales->motion_time &&
               record->quantities[ENERGY].error > TRUSTED_SHARE * record->quantities[ENERGY].scale;
    return record_strays(record) && search->longest_trust > 0 &&
           is_trusted_longer(search, record) && record->trusted_until > many_steps * step &&
           step * scales->fastest_rate < 1;
}

/* The error of a run that strays shows no order, but it can fall no faster than the method's own.
 * One more is allowed, for a leading term that happens to cancel. */
double convergence_forecast(const Search *search, const Goal *goal, SearchLimits limits)
{
    int order = search->entrant.scheme.method->order;
    double gain = limits.stray_error / goal->request->target;
    return fmax(search->forecast,
                order > 0 ? search->stray_cost * pow(gain, 1.0 / (order + 1)) : 0);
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

void convergence_record(Search *search, const Goal *goal, const Trial *trial)
{
    const Record *record = &trial->record;
    double previous = search->last_error;
    if (!search->entrant.scheme.adaptive)
        watch_for_stall(search, goal, trial);
    forecast_cost(search, goal, record);
    search->last_error = metric_bound(goal->request->metric, record);
    if (record->status == RUN_TIMED_OUT)
        search->state = SEARCH_OUT_OF_TIME;
    if (record->status == RUN_UNSUPPORTED)
        search->state = isfinite(search->least_error) ? SEARCH_STALLED : SEARCH_FAILED;
    if (isinf(search->least_error))
        search->hardest = trial->hardest;
    if (record->status != RUN_OK)
        return;
    if (strays_by_truncation(search, goal, trial))
        search->stray_cost = record->counts.evaluations;
    const QuantityRecord *energy = &record->quantities[ENERGY];
    if (energy->error < TRUSTED_SHARE * energy->scale) {
        search->energy_floor = energy->floor;
        search->energy_scale = energy->scale;
    }
    search->longest_trust = fmax(search->longest_trust, record->trusted_until);
    /* An error counts once two settings in a row have reached it, since one may be lucky. */
    double held = isnan(previous) ? INFINITY : fmax(previous, search->last_error);
    if (held < search->least_error)
        record_least_error(search, goal->request->metric, trial, held);
}

/* For a target on the final state, the path matters only to tell a stall, or how far runs stray.
 * It tells neither once a run has followed the motion and the error goes on falling, nor while a
 * few long steps end far off. */
bool convergence_may_skip_path(const Search *search, const Goal *goal, double setting)
{
    bool few_steps = !search->entrant.scheme.adaptive && goal->duration < RESOLVING_STEPS * setting;
    return goal->request->metric == METRIC_FINAL &&
           (few_steps || search->longest_trust >= goal->duration);
}

bool convergence_needs_path(const Search *search, const Goal *goal, const Record *end)
{
    if (end->status != RUN_OK)
        return false;
    if (search->longest_trust < goal->duration)
        return !(end->error > TRUSTED_SHARE * end->state_range);
    return !search->entrant.scheme.adaptive &&
           log2(search->last_error / metric_bound(METRIC_FINAL, end)) < least_order;
}
