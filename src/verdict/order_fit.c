#include "verdict/order_fit.h"

#include <float.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_fit.h>
#include <math.h>

#include "base/memory.h"

enum { NOISE_POINTS = 3, DROPPABLE_POINTS = 2 };

/* An error that falls more slowly than this power of dt has stalled. */
static const double least_order = 0.4;

/* Points from the largest step to the smallest. */
typedef struct {
    OrderPoint *items;
    size_t count;
} UsablePoints;

static int by_falling_step(const void *left, const void *right)
{
    const OrderPoint *a = left, *b = right;
    return (a->dt < b->dt) - (a->dt > b->dt);
}

/* Those with a known error, after the last step that lost the solution. */
static UsablePoints usable_points(const OrderPoint *all, size_t count, double ceiling)
{
    UsablePoints points = {duplicate(all, count, sizeof *all), 0};
    qsort(points.items, count, sizeof *all, by_falling_step);
    for (size_t i = 0; i < count; i++) {
        OrderPoint point = points.items[i];
        bool repeated = points.count > 0 && point.dt == points.items[points.count - 1].dt;
        if (point.error > ceiling && point.error > point.rounding)
            points.count = 0;
        else if (isfinite(point.error) && point.error > fmax(point.floor, 0) && !repeated)
            points.items[points.count++] = point;
    }
    return points;
}

/* The slope between close steps is mostly noise, so keeps steps that are well apart. */
static void thin(UsablePoints *points)
{
    if (points->count == 0)
        return;
    double span = points->items[0].dt / points->items[points->count - 1].dt;
    double least_ratio = fmin(1.4, pow(span, 0.2));
    size_t kept = 1;
    for (size_t i = 1; i < points->count; i++)
        if (points->items[kept - 1].dt >= least_ratio * points->items[i].dt)
            points->items[kept++] = points->items[i];
    points->count = kept;
}

static double slope(const OrderPoint *a, const OrderPoint *b)
{
    return log(a->error / b->error) / log(a->dt / b->dt);
}

static double typical_error(const OrderPoint *points, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += log(points[i].error);
    return exp(sum / (double)count);
}

/* The first point at which the error stalls for good, at a size that round-off explains; `count` if
 * there is none. Past a dip where two error terms cancel, it goes on falling. */
static size_t noise_onset(const UsablePoints *points, double stated)
{
    double stalled = fmax(least_order, stated / 4);
    for (size_t i = 1; i < points->count; i++) {
        const OrderPoint *point = &points->items[i];
        if (point->error <= point->rounding && slope(point - 1, point) < stalled &&
            typical_error(point, points->count - i) > point->error / 8)
            return i;
    }
    return points->count;
}

/* The first of the points that lie on one line with the two that end at `last`. */
static size_t settled_from(const OrderPoint *points, size_t last)
{
    size_t first = last - 1;
    for (; first > 0; first--) {
        double so_far = slope(&points[first], &points[last]);
        if (fabs(slope(&points[first - 1], &points[first]) - so_far) > 0.04 + 0.05 * so_far)
            break;
    }
    return first;
}

/* `variance` is that of the order. */
static ObservedOrder regress(const OrderPoint *points, size_t count, double *variance)
{
    double *x = allocate(2 * count, sizeof *x), *y = x + count;
    for (size_t i = 0; i < count; i++) {
        x[i] = log(points[i].dt);
        y[i] = log(points[i].error);
    }
    double intercept, order, unused[3];
    gsl_fit_linear(x, 1, y, 1, count, &intercept, &order, unused, unused + 1, variance, unused + 2);
    free(x);
    return (ObservedOrder){order, exp(intercept), points[count - 1].dt, points[0].dt, NAN};
}

static ObservedOrder fit_line(const OrderPoint *points, size_t count)
{
    double variance;
    return regress(points, count, &variance);
}

static bool is_near(double order, double expected)
{
    return fabs(order - expected) <= 0.1 + 0.04 * order;
}

/* A short stretch may be straight by chance, or ruled by a higher term that smaller steps would
 * shed. So the further an order is from what is expected, the longer and straighter it must hold.
 */
static bool is_convincing(const OrderPoint *points, size_t count, double stated, bool to_the_floor)
{
    const OrderPoint *middle = &points[count / 2], *last = &points[count - 1];
    double span = points->dt / last->dt, order = fit_line(points, count).order;
    if (count < ORDER_FEWEST_STEPS || span < ORDER_LEAST_SPAN || order < least_order)
        return false;
    if (is_near(order, isnan(stated) ? round(order) : stated))
        return true;
    bool bends = fabs(slope(points, middle) - slope(middle, last)) > 0.04 + 0.03 * order;
    if (bends || (order > stated && span < 30 && !to_the_floor))
        return false;
    bool long_enough = count > ORDER_FEWEST_STEPS && span >= 8;
    return long_enough || (is_near(order, round(order)) && last->error > last->rounding);
}

/* A long range can spare the large steps at which higher terms still bend it. */
static ObservedOrder fit_straightest(const OrderPoint *points, size_t count)
{
    const OrderPoint *last = &points[count - 1];
    while (points[1].dt > 7.9 * last->dt &&
           fabs(slope(points, points + 1) / slope(points + 1, last) - 1) > 0.015)
        points++;
    return fit_line(points, (size_t)(last - points) + 1);
}

/* Whether round-off has lifted the last point, in a sweep too sparse to show the floor itself. */
static bool ends_lifted(const OrderPoint *points, size_t count)
{
    const OrderPoint *last = &points[count - 1];
    return count > ORDER_FEWEST_STEPS && last->error <= last->rounding &&
           slope(last - 1, last) < 0.97 * slope(last - 2, last - 1);
}

/* The settled range must reach the smallest of `count` steps, but for a few that round-off may have
 * touched: a line that the smaller steps leave is not the limit. */
static ObservedOrder fit_tail(const OrderPoint *points, size_t count, double stated, bool floored)
{
    ObservedOrder fit = {NAN, NAN, NAN, NAN, NAN};
    for (size_t dropped = 0; dropped <= DROPPABLE_POINTS && count >= ORDER_FEWEST_STEPS;
         dropped++) {
        size_t first = settled_from(points, count - 1);
        if (is_convincing(points + first, count - first, stated, floored))
            fit = fit_straightest(points + first, count - first);
        if (!isnan(fit.order) && !ends_lifted(points, count))
            break;
        count--;
        if (points[count].error > points[count].rounding)
            break;
    }
    return fit;
}

static double step_for_error(const ObservedOrder *fit, double error)
{
    return pow(error / fit->constant, 1 / fit->order);
}

ObservedOrder order_fit(const OrderPoint *points, size_t count, double ceiling, double stated)
{
    UsablePoints usable = usable_points(points, count, ceiling);
    thin(&usable);
    const OrderPoint *items = usable.items;
    size_t onset = noise_onset(&usable, stated), clean = onset, after = usable.count - onset;
    double noise =
        after ? typical_error(items + onset, after < NOISE_POINTS ? after : NOISE_POINTS) : 0;
    while (clean > 0 && items[clean - 1].error < 10 * noise)
        clean--;

    ObservedOrder fit = fit_tail(items, clean, stated, after > 0);
    if (after > 0) {
        /* With no line to follow, a step whose error is already no more than noise bounds it. */
        const OrderPoint *before = &items[onset - 1];
        bool in_noise = isnan(fit.order) && before->error <= noise;
        double between = in_noise ? before->dt : sqrt(before->dt * items[onset].dt);
        fit.round_off_dt = fmax(step_for_error(&fit, noise), between);
    } else if (!isnan(fit.order)) {
        /* The sweep may end just as round-off takes over. */
        const OrderPoint *last = &items[usable.count - 1];
        if (last->error <= last->rounding && step_for_error(&fit, last->error / 3) > last->dt)
            fit.round_off_dt = step_for_error(&fit, last->error);
    }
    free(usable.items);
    return fit;
}

ObservedOrder order_fit_scattered(const OrderPoint *points, size_t count, double ceiling,
                                  double stated)
{
    const double least_span = 8, confidence = 0.975;
    UsablePoints usable = usable_points(points, count, ceiling);
    while (usable.count &&
           usable.items[usable.count - 1].error <= usable.items[usable.count - 1].rounding)
        usable.count--;
    ObservedOrder fit = {NAN, NAN, NAN, NAN, NAN};
    if (usable.count > ORDER_FEWEST_STEPS &&
        usable.items[0].dt >= least_span * usable.items[usable.count - 1].dt) {
        double variance;
        ObservedOrder line = regress(usable.items, usable.count, &variance);
        double doubt = gsl_cdf_tdist_Pinv(confidence, (double)usable.count - 2) * sqrt(variance);
        if (line.order > fmax(doubt, least_order) && order_falls_short(line.order + doubt, stated))
            fit = line;
    }
    free(usable.items);
    return fit;
}

double rounding_bound(double epsilon, double size, double steps)
{
    const double amplification = 10;
    return amplification * epsilon * size * fmax(steps, 10);
}

double path_rounding_bound(double epsilon, double path_floor, double steps)
{
    /* The floor has a margin of its own, so here the roundings add up as a random walk. */
    return fmax(rounding_bound(epsilon, 1, steps),
                epsilon / DBL_EPSILON * path_floor * sqrt(steps));
}

bool order_falls_short(double observed, double stated)
{
    return observed < stated - fmax(0.4, 0.1 * stated);
}

bool order_exceeds(double observed, double stated)
{
    return order_falls_short(2 * stated - observed, stated);
}

const char *order_verdict(double observed, double stated)
{
    if (isnan(observed))
        return "not asymptotic";
    return order_falls_short(observed, stated) ? "below stated order" : "ok";
}
