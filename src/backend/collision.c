/* If the tangent to the motion meets a pole, the motion is followed in small steps of RK4, to see
 * whether it gets there, or turns back as at a repulsive core. */
#include "backend/collision.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"

/* Points are a time and then a state. */
typedef struct {
    const Poles *poles;
    size_t width;
    double *parameters, *work, *slope, *stage, *sum;
} Flow;

static void slope_at(const Flow *flow, const double *point)
{
    flow->slope[0] = 1;
    tape_evaluate(&flow->poles->rates, point[0], point + 1, flow->parameters, flow->work,
                  flow->slope + 1);
}

static void rk4_step(const Flow *flow, double *point, double h)
{
    static const double weights[] = {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6}, next[] = {0.5, 0.5, 1, 0};
    memcpy(flow->sum, point, flow->width * sizeof *point);
    for (size_t k = 0; k < COUNT_OF(weights); k++) {
        slope_at(flow, k == 0 ? point : flow->stage);
        for (size_t i = 0; i < flow->width; i++) {
            flow->sum[i] += h * weights[k] * flow->slope[i];
            flow->stage[i] = point[i] + h * next[k] * flow->slope[i];
        }
    }
    memcpy(point, flow->sum, flow->width * sizeof *point);
}

/* Fills `to` by two half steps, and gives whether one whole step, taken in `whole`, agrees. */
static bool accurate_step(const Flow *flow, const double *from, double h, double *to, double *whole)
{
    const double tolerance = 1e-6;
    memcpy(whole, from, flow->width * sizeof *from);
    memcpy(to, from, flow->width * sizeof *from);
    rk4_step(flow, whole, h);
    rk4_step(flow, to, h / 2);
    rk4_step(flow, to, h / 2);
    bool agrees = true;
    for (size_t i = 1; i < flow->width; i++)
        agrees &= fabs(to[i] - whole[i]) <= tolerance * (fabs(from[i]) + fabs(to[i]));
    return agrees;
}

static double value_of(const Flow *flow, const Tape *tape, const double *point)
{
    double value, *work = allocate(tape->count, sizeof *work);
    tape_evaluate(tape, point[0], point + 1, flow->parameters, work, &value);
    free(work);
    return value;
}

/* No step may halve `zero`. It is reached once both it and the step have all but vanished: a decay
 * shrinks only the first. */
static bool reaches(const Flow *flow, Expr zero, const double *from, double span, double epsilon)
{
    enum { MOST_TRIES = 2000 };
    const double close = sqrt(fmax(epsilon, DBL_EPSILON));
    Tape tape = tape_new(flow->poles->system->graph, &zero, 1);
    double *point = allocate(3 * flow->width, sizeof *point), *next = point + flow->width;
    memcpy(point, from, flow->width * sizeof *from);
    double first = value_of(flow, &tape, from), left = 1; /* a share of `first` */
    double done = 0, step = 0.25;                         /* shares of the span */
    bool reached = false;
    for (int n = 0; n < MOST_TRIES && done < 1 && !reached; n++) {
        step = fmin(step, 1 - done);
        bool accurate = accurate_step(flow, point, step * span, next, next + flow->width);
        double share = value_of(flow, &tape, next) / first;
        if (!accurate || !(share > left / 2)) {
            step /= 2;
            continue;
        }
        memcpy(point, next, flow->width * sizeof *next);
        reached = share < close && step < close;
        left = share;
        done += step;
        step *= 1.25;
    }
    free(point);
    tape_free(&tape);
    return reached;
}

Pole pole_ahead(const Poles *poles, const Wide *parameters, const double *from, double until,
                double epsilon)
{
    /* A fall under a force of 1/x^n ends (n + 1)/2 times as soon as its tangent would have it. */
    const double tangent_steps = 4, span = until - from[0];
    size_t width = 1 + poles->system->dim, count = poles->system->parameter_count;
    double *room = allocate(3 * width + count + poles->rates.count, sizeof *room);
    Flow flow = {poles,
                 width,
                 .slope = room,
                 .stage = room + width,
                 .sum = room + 2 * width,
                 .parameters = room + 3 * width,
                 .work = room + 3 * width + count};
    for (size_t i = 0; i < count; i++)
        flow.parameters[i] = parameters[i].hi;
    slope_at(&flow, from);
    for (size_t i = 0; i < width; i++)
        flow.stage[i] = from[i] + tangent_steps * span * flow.slope[i];
    Pole pole = pole_between(poles, parameters, from, flow.stage, epsilon);
    if (pole.state >= 0 && !reaches(&flow, pole.zero, from, span, epsilon))
        pole.state = -1;
    free(room);
    return pole;
}
