/* The order that ever shorter steps show over the bench's time. */
#include <math.h>

#include "base/memory.h"
#include "study/audit_bench.h"
#include "study/orders.h"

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
} Ladder;

/* Gives false if the error can fall no further. */
static bool add_rung(Ladder *ladder, const AuditRow *row, const Bench *bench,
                     const Stepper *stepper, uint64_t steps)
{
    Wide *final = allocate(bench->system->dim, sizeof *final);
    ladder->last =
        bench_run(bench, stepper, bench->experiment->cases[0].values, 0, bench->time, steps, final);
    double error = bench_distance(bench, final, reference_final(bench->reference));
    free(final);

    double epsilon = precisions[row->precision].epsilon;
    double short_digits = row->method->digits ? pow(10, -row->method->digits) : 0;
    OrderPoint point = {.dt = bench->time / steps,
                        .error = ladder->last.status == RUN_OK ? error : NAN,
                        .floor = fmax(reference_error(bench->reference),
                                      rounding_bound(fmax(epsilon, short_digits), bench->size, 1)),
                        .rounding = rounding_bound(audit_rounding(row), bench->size, steps)};
    *APPEND(ladder->points, ladder->count) = point;
    return !(point.error <= point.floor) && ladder->last.status != RUN_TIMED_OUT;
}

/* The finest steps alone give the truest order, if round-off leaves them be. */
static double fit(const Ladder *ladder, const AuditRow *row, const Bench *bench)
{
    double stated = row->method->order ? (double)row->method->order : NAN;
    double ceiling = LOST_SHARE * bench->size;
    size_t end = ladder->count;
    while (end > 0 && ladder->points[end - 1].error <= ladder->points[end - 1].floor)
        end--;
    size_t first = end > FINEST_POINTS ? end - FINEST_POINTS : 0;
    double order = order_fit(ladder->points + first, end - first, ceiling, stated).order;
    return isnan(order) ? order_fit(ladder->points, ladder->count, ceiling, stated).order : order;
}

static bool is_in_doubt(const AuditRow *row)
{
    double stated = row->method->order ? row->method->order : round(row->order);
    return !(fabs(row->order - stated) <= 0.05 + 0.01 * stated);
}

static bool has_enough(const Ladder *ladder, const AuditRow *row)
{
    bool doubt = is_in_doubt(row);
    return ladder->last.steps >= (doubt ? STEPS_IN_DOUBT : ENOUGH_STEPS) &&
           ladder->last.evaluations >= (doubt ? EVALUATIONS_IN_DOUBT : ENOUGH_EVALUATIONS);
}

static void explain(AuditRow *row, const Ladder *ladder, bool floored)
{
    if (order_falls_short(row->order, row->method->order)) {
        text_add(&row->note, order_verdict(row->order, row->method->order));
    } else if (isnan(row->order) && ladder->last.status != RUN_OK) {
        row->status = ladder->last.status;
        text_add(&row->note, ladder->last.note);
    } else if (isnan(row->order)) {
        text_add(&row->note, floored ? "its error reaches round-off before an order shows"
                                     : "its errors settle on no order");
    } else if (floored && is_in_doubt(row)) {
        text_add(&row->note, "rough, as its error soon reaches round-off");
    }
}

void audit_order(AuditRow *row, const Bench *bench, const Stepper *stepper)
{
    Ladder ladder = {0};
    bool falling = true, enough = false;
    for (uint64_t steps = 1; falling && !enough && steps <= STEP_LIMIT;
         steps = (uint64_t)ceil(STEP_RATIO * steps)) {
        falling = add_rung(&ladder, row, bench, stepper, steps);
        row->order = fit(&ladder, row, bench);
        enough = has_enough(&ladder, row);
    }
    explain(row, &ladder, !falling);
    free(ladder.points);
}
