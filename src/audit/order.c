/* The order that ever shorter steps show over the audit's time. */
#include <math.h>

#include "audit/problem.h"
#include "base/memory.h"
#include "verdict/order_fit.h"

/* The steps shrink until a run has both this many steps and this many evaluations, so that a small
 * term of low order can surface. While the result is in doubt, they go on further. */
enum { ENOUGH_STEPS = 16, ENOUGH_EVALUATIONS = 1500, STEP_LIMIT = 1 << 16 };
enum { STEPS_IN_DOUBT = 64, EVALUATIONS_IN_DOUBT = 24000, FINEST_POINTS = 4 };

static const double STEP_RATIO = 1.42; /* as close as order_fit keeps them */
static const double LOST_SHARE = 0.1;  /* of the state's size */

typedef struct {
    OrderPoint *points;
    size_t count;
    Outcome last;
} OrderPoints;

/* Gives false if the error can fall no further. */
static bool add_point(OrderPoints *errors, const AuditRow *row, const AuditProblem *audited,
                      const Stepper *stepper, uint64_t steps)
{
    Wide *final = allocate(audited->system->dim, sizeof *final);
    errors->last = audit_problem_run(audited, stepper, audited->experiment->cases[0].values, 0,
                                     audited->time, steps, final);
    double error = audit_problem_distance(audited, final, reference_final(audited->reference));
    free(final);

    double epsilon = precisions[row->precision].epsilon;
    double short_digits = row->method->digits ? pow(10, -row->method->digits) : 0;
    OrderPoint point = {.dt = audited->time / steps,
                        .error = errors->last.status == RUN_OK ? error : NAN,
                        .floor =
                            fmax(reference_error(audited->reference),
                                 rounding_bound(fmax(epsilon, short_digits), audited->size, 1)),
                        .rounding = rounding_bound(audit_rounding(row), audited->size, steps)};
    *APPEND(errors->points, errors->count) = point;
    return !(point.error <= point.floor) && errors->last.status != RUN_TIMED_OUT;
}

/* The finest steps alone give the truest order, if round-off leaves them be. */
static double fit(const OrderPoints *errors, const AuditRow *row, const AuditProblem *audited)
{
    double stated = row->method->order ? (double)row->method->order : NAN;
    double ceiling = LOST_SHARE * audited->size;
    size_t end = errors->count;
    while (end > 0 && errors->points[end - 1].error <= errors->points[end - 1].floor)
        end--;
    size_t first = end > FINEST_POINTS ? end - FINEST_POINTS : 0;
    double order = order_fit(errors->points + first, end - first, ceiling, stated).order;
    return isnan(order) ? order_fit(errors->points, errors->count, ceiling, stated).order : order;
}

static bool is_in_doubt(const AuditRow *row)
{
    double stated = row->method->order ? row->method->order : round(row->order);
    return !(fabs(row->order - stated) <= 0.05 + 0.01 * stated);
}

static bool has_enough(const OrderPoints *errors, const AuditRow *row)
{
    bool doubt = is_in_doubt(row);
    return errors->last.counts.steps >= (doubt ? STEPS_IN_DOUBT : ENOUGH_STEPS) &&
           errors->last.counts.evaluations >= (doubt ? EVALUATIONS_IN_DOUBT : ENOUGH_EVALUATIONS);
}

static void explain(AuditRow *row, const OrderPoints *errors, bool floored)
{
    if (order_falls_short(row->order, row->method->order)) {
        text_add(&row->note, order_verdict(row->order, row->method->order));
    } else if (isnan(row->order) && errors->last.status != RUN_OK) {
        row->status = errors->last.status;
        text_add(&row->note, errors->last.note);
    } else if (isnan(row->order)) {
        text_add(&row->note, floored ? "its error reaches round-off before an order shows"
                                     : "its errors settle on no order");
    } else if (floored && is_in_doubt(row)) {
        text_add(&row->note, "rough, as its error soon reaches round-off");
    }
}

void audit_order(AuditRow *row, const AuditProblem *audited, const Stepper *stepper)
{
    OrderPoints errors = {0};
    bool falling = true, enough = false;
    for (uint64_t steps = 1; falling && !enough && steps <= STEP_LIMIT;
         steps = (uint64_t)ceil(STEP_RATIO * steps)) {
        falling = add_point(&errors, row, audited, stepper, steps);
        row->order = fit(&errors, row, audited);
        enough = has_enough(&errors, row);
    }
    explain(row, &errors, !falling);
    free(errors.points);
}
