/* The rows of orders.csv: each list's order, and where round-off is shown to end it. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "verdict/judge.h"
#include "verdict/order_fit.h"

/* The size of the numbers whose rounding is still in the final state. A motion that has died away
 * took its early rounding errors with it. */
static double rounded_size(const Record *record, size_t dim)
{
    const double died_away = 1e-3; /* of the state's range */
    double size = 0;
    for (size_t i = 0; i < dim; i++)
        size = fmax(size, fabs(record->final[i]));
    return size < died_away * record->state_range ? size : fmax(size, record->state_range);
}

static bool same_method_and_case(const Record *a, const Record *b)
{
    return strcmp(a->method, b->method) == 0 && strcmp(a->case_name, b->case_name) == 0;
}

/* The share of a run's error that is left when it is run in a finer precision; NaN if it is not. */
static double share_left_by_precision(const Judge *judge, const StepList *list, const Record *run)
{
    if (!judge->labels.several_precisions || !record_error_known(run))
        return NAN;
    Record **sorted = judge->lists.sorted, **other = list->runs;
    while (other > sorted && same_method_and_case(other[-1], run))
        other--;
    double least = NAN;
    for (; other < sorted + judge->lists.run_count && same_method_and_case(*other, run); other++)
        if ((*other)->dt == run->dt && strcmp((*other)->events, run->events) == 0 &&
            run_epsilon(*other) < run_epsilon(run))
            least = fmin(least, (*other)->error / run->error);
    return least;
}

/* Round-off is most of an error of which a finer precision leaves less than this. */
static const double mostly_round_off = 0.5;

static OrderPoint point_of(const Record *run, size_t dim, double share_left)
{
    double rounding = rounding_bound(run_epsilon(run), rounded_size(run, dim), run->counts.steps);
    return (OrderPoint){
        .dt = run->dt,
        .error = record_error_known(run) ? run->error : NAN,
        .rounding = share_left < mostly_round_off ? fmax(rounding, run->error) : rounding,
    };
}

static double path_slope(const Record *coarse, const Record *fine)
{
    bool known = coarse->status == RUN_OK && fine->status == RUN_OK &&
                 record_path_error_known(coarse) && record_path_error_known(fine);
    return known ? log(coarse->path_error / fine->path_error) / log(coarse->dt / fine->dt) : NAN;
}

/* The final error is that of the largest state, at one time. It can stall while the error of a
 * small state, or of a brief part of the motion, is far above rounding. */
static bool is_round_off(const Record *run, double share_left)
{
    if (!isnan(share_left))
        return share_left < mostly_round_off;
    return !record_path_error_known(run) ||
           run->path_error <=
               path_rounding_bound(run_epsilon(run), run->path_floor, run->counts.steps);
}

/* Lowers the step at which the final error stalls to below every run that round-off does not
 * explain. NaN if no run is left, or if path_error falls at every step from there. */
static double confirm_round_off(const StepList *list, const double *shares_left, double dt,
                                double stated)
{
    bool any = false, falling = true;
    for (size_t i = 0; i < list->count; i++) {
        const Record *run = list->runs[i];
        if (!(run->dt < dt) || run->status != RUN_OK)
            continue;
        any = is_round_off(run, shares_left[i]);
        falling = !any || (falling && i > 0 &&
                           path_slope(list->runs[i - 1], run) > fmax(stated, 1) * 3 / 4);
        dt = any ? dt : run->dt;
    }
    return any && !falling ? dt : NAN;
}

/* Between the smallest step of the fit, and the nearest that is well apart from it. */
static double path_order(const StepList *list, double dt_min)
{
    const double apart = 1.3;
    const Record *coarse = NULL;
    for (size_t i = 0; i < list->count; i++) {
        if (coarse && list->runs[i]->dt == dt_min)
            return path_slope(coarse, list->runs[i]);
        coarse = list->runs[i]->dt >= apart * dt_min ? list->runs[i] : coarse;
    }
    return NAN;
}

static bool has_too_few_steps(const StepList *list, double round_off_dt)
{
    size_t count = 0;
    double largest = NAN, smallest = NAN;
    for (size_t i = 0; i < list->count; i++) {
        const Record *run = list->runs[i];
        if (!record_error_known(run) || run->dt < round_off_dt || run->dt == smallest ||
            is_paced_by_events(list, i))
            continue;
        largest = fmax(largest, smallest = run->dt);
        count++;
    }
    return count < ORDER_FEWEST_STEPS || largest < ORDER_LEAST_SPAN * smallest;
}

static const char *verdict_of(const StepList *list, const OrderFit *fit)
{
    if (isnan(list->runs[0]->reference_error))
        return VERDICT_NO_REFERENCE;
    if (isnan(fit->observed_order) && has_too_few_steps(list, fit->round_off_dt))
        return VERDICT_TOO_FEW;
    if (order_exceeds(fit->observed_order, fit->stated_order) &&
        order_falls_short(fit->path_order, fit->observed_order))
        return VERDICT_ABOVE_ORDER;
    return order_verdict(fit->observed_order, fit->stated_order);
}

static OrderFit fit_list(const Judge *judge, const StepList *list)
{
    const double lost_share = 0.25; /* of the state's range: a larger error has saturated */
    const Results *results = judge->results;
    OrderPoint *points = allocate(list->count, sizeof *points);
    double *shares_left = allocate(list->count, sizeof *shares_left), range = NAN;
    for (size_t i = 0; i < list->count; i++) {
        shares_left[i] = share_left_by_precision(judge, list, list->runs[i]);
        points[i] = point_of(list->runs[i], results->manifest.dim, shares_left[i]);
        points[i].error = is_paced_by_events(list, i) ? NAN : points[i].error;
        range = fmax(range, list->runs[i]->state_range);
    }
    double stated = stated_order(&results->manifest, list->runs[0]);
    ObservedOrder seen = order_fit(points, list->count, lost_share * range, stated);
    if (isnan(seen.order) && list_overruns_events(list)) {
        ObservedOrder trend = order_fit_scattered(points, list->count, lost_share * range, stated);
        seen = isnan(trend.order) ? seen : trend;
    }
    OrderFit fit = {
        .record = (size_t)(list->runs[0] - results->records),
        .stated_order = stated,
        .observed_order = seen.order,
        .dt_min = seen.dt_min,
        .dt_max = seen.dt_max,
        .constant = seen.constant,
        .round_off_dt = confirm_round_off(list, shares_left, seen.round_off_dt, stated),
        .path_order = path_order(list, seen.dt_min),
    };
    fit.verdict = string_copy(verdict_of(list, &fit));
    free(shares_left);
    free(points);
    return fit;
}

void fit_orders(Judge *judge)
{
    Results *results = judge->results;
    results->orders = allocate(judge->lists.count, sizeof *results->orders);
    for (size_t i = 0; i < judge->lists.count; i++) {
        StepList *list = &judge->lists.items[i];
        if (list->count < 2 || isnan(list->runs[0]->dt))
            continue;
        results->orders[results->order_count] = fit_list(judge, list);
        list->fit = &results->orders[results->order_count++];
    }
}
