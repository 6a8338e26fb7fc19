/* The order that ever shorter steps show over the bench's time. */
#include <math.h>

#include "base/memory.h"
#include "study/audit_bench.h"
#include "study/orders.h"

/* The steps shrink until a run has both this many steps and this many evaluations, so that a small
 * term of low order can surface. While the result is in doubt, they go on for PATIENCE times that.
 */
enum { ENOUGH_STEPS = 24, ENOUGH_EVALUATIONS = 1500, PATIENCE = 16, STEP_LIMIT = 1 << 16 };

static const double STEP_RATIO = 1.42; /* as close as order_fit keeps them */
static const double LOST_SHARE = 0.1;  /* of the state's size */
static const double DOUBT = 0.1;       /* a difference from the stated order */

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

static double fit(const Ladder *ladder, const AuditRow *row, const Bench *bench)
{
    double stated = row->method->order ? (double)row->method->order : NAN;
    return order_fit(ladder->points, ladder->count, LOST_SHARE * bench->size, stated).order;
}

static bool has_enough(const Ladder *ladder, const AuditRow *row)
{
    double stated = row->method->order ? row->method->order : round(row->order);
    uint64_t factor = fabs(row->order - stated) <= DOUBT * sqrt(stated) ? 1 : PATIENCE;
    return ladder->last.steps >= ENOUGH_STEPS &&
           ladder->last.evaluations >= factor * ENOUGH_EVALUATIONS;
}

static void explain(AuditRow *row, const Ladder *ladder, bool floored)
{
    row->falls_short = order_falls_short(row->order, row->method->order);
    if (row->falls_short) {
        text_add(&row->note, order_verdict(row->order, row->method->order));
    } else if (isnan(row->order) && ladder->last.status != RUN_OK) {
        row->status = ladder->last.status;
        text_add(&row->note, ladder->last.note);
    } else if (isnan(row->order)) {
        text_add(&row->note, floored ? "its error reaches round-off before an order shows"
                                     : "its errors settle on no order");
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
