#include "study/shard.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"

/* Nominal costs. Only their ratios matter. */
static const double seconds_per_run = 2e-3, seconds_per_state_evaluation = 5e-9;
static const double precision_factors[PRECISION_COUNT] = {[PRECISION_DOUBLE] = 1,
                                                          [PRECISION_FLOAT] = 1,
                                                          [PRECISION_LONG_DOUBLE] = 5,
                                                          [PRECISION_QUAD] = 50};

double run_steps(const Experiment *experiment, const Run *run)
{
    if (run->scheme.adaptive)
        return NAN;
    double ratio = experiment->cases[run->case_index].duration.hi / run->dt.hi;
    return fmax(1, ceil(ratio * (1 - 8 * DBL_EPSILON)));
}

/* An estimate never changes, or shards made by different versions would not fit together. */
static int costed_order(const Method *method)
{
    return method->costed_order ? method->costed_order : method->order;
}

/* Supposes a motion on the scale of the system's unit of time. The root is taken in powers of two,
 * so that no machine's libm can tip a run into another shard. */
static double adaptive_steps(const Experiment *experiment, const Run *run)
{
    const Method *method = run->scheme.method;
    int order = method->estimate_order ? method->estimate_order : costed_order(method);
    int bits;
    frexp(run->tolerance, &bits);
    double root = fmax(0, (double)-bits / (order ? order + 1 : 8));
    double duration = experiment->cases[run->case_index].duration.hi;
    double steps = ldexp(duration * (1 + root - floor(root)), (int)root + 1);
    return run->max_step > 0 ? fmax(steps, duration / run->max_step) : steps;
}

static double evaluations_per_step(const Method *method)
{
    double order = method->order ? costed_order(method) : 4;
    double explicit = order <= 4 ? order : order * order / 4;
    return explicit * engine_of(method)->cost_factor *
           (method->traits & METHOD_NEEDS_JACOBIAN ? 3 : 1) *
           (method->traits & METHOD_STEP_DOUBLING ? 3 : 1);
}

double stepping_cost(const Experiment *experiment, const Run *run)
{
    double steps =
        run->scheme.adaptive ? adaptive_steps(experiment, run) : run_steps(experiment, run);
    return steps * evaluations_per_step(run->scheme.method) * (double)experiment->system->dim *
           seconds_per_state_evaluation * precision_factors[run->scheme.precision];
}

double run_cost(const Experiment *experiment, const Run *run)
{
    Text note = {0};
    bool applies = scheme_applies(&run->scheme, experiment->system,
                                  experiment->cases[run->case_index].conservative, &note);
    text_free(&note);
    if (!applies)
        return 0;
    double members = run->sweep->ensemble ? (double)run->sweep->member_count : 1;
    return seconds_per_run + members * fmin(stepping_cost(experiment, run), experiment->time_limit);
}

typedef struct {
    double cost;
    size_t run;
} Load;

static int dearest_first(const void *a, const void *b)
{
    const Load *first = a, *second = b;
    if (first->cost != second->cost)
        return first->cost > second->cost ? -1 : 1;
    return (first->run > second->run) - (first->run < second->run);
}

/* Graham's rule: each run in turn, dearest first, goes to the shard with least so far. */
static void deal(bool *taken, Load *loads, size_t count, Shard shard)
{
    qsort(loads, count, sizeof *loads, dearest_first);
    size_t shards = (size_t)shard.count < count ? (size_t)shard.count : count;
    double *totals = allocate(shards, sizeof *totals);
    for (size_t i = 0; i < count; i++) {
        size_t lightest = 0;
        for (size_t s = 1; s < shards; s++)
            lightest = totals[s] < totals[lightest] ? s : lightest;
        totals[lightest] += loads[i].cost;
        taken[loads[i].run] = lightest + 1 == (size_t)shard.number;
    }
    free(totals);
}

bool *shard_runs(const Experiment *experiment, Shard shard)
{
    bool *taken = allocate(experiment->run_count, sizeof *taken);
    Load *loads = allocate(experiment->run_count, sizeof *loads);
    size_t count = 0;
    for (size_t i = 0; i < experiment->run_count; i++) {
        const Run *run = &experiment->runs[i];
        taken[i] = shard.count <= 1 || run->sweep->ensemble;
        if (!taken[i])
            loads[count++] = (Load){run_cost(experiment, run), i};
    }
    deal(taken, loads, count, shard);
    free(loads);
    return taken;
}
