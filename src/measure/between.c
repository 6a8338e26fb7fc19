/* A source that cannot step aside has its error joined up from row to row, so that no error of
 * interpolation is laid at the method's door. That is fair only if the step resolves the true
 * motion. Where it does not, as over a pulse, the rows themselves are joined up. */
#include "measure/between.h"

#include <math.h>

#include "base/memory.h"
#include "results/record.h"

/* The quintic through these shares of a step knows only what happens at its ends. It follows a sine
 * to 1% of the range down to two steps in a period. */
static const double node_shares[] = {0, 1.0 / 256, 2.0 / 256, 254.0 / 256, 255.0 / 256, 1};
enum { NODES = COUNT_OF(node_shares) };

Between between_new(const RowSource *source, const Truth *truth)
{
    size_t dim = truth->system->dim;
    return (Between){source, truth, .nodes = allocate((NODES + 1) * dim, sizeof(double)),
                     .errors = allocate(2 * dim, sizeof(double)),
                     .unresolved = allocate(dim, sizeof(bool))};
}

void between_free(Between *between)
{
    free(between->nodes);
    free(between->errors);
    free(between->unresolved);
}

void between_set_step(Between *between, const double *from, const double *to)
{
    between->from = from;
    between->to = to;
    between->prepared = false;
}

static void test_resolution(Between *between, double t, double share)
{
    const Truth *truth = between->truth;
    size_t dim = truth->system->dim;
    double *miss = between->nodes + NODES * dim;
    truth_at(truth, t, miss, NULL);
    for (size_t n = 0; n < NODES; n++) {
        double weight = 1;
        for (size_t m = 0; m < NODES; m++)
            weight *= m == n ? 1 : (share - node_shares[m]) / (node_shares[n] - node_shares[m]);
        for (size_t i = 0; i < dim; i++)
            miss[i] -= weight * between->nodes[n * dim + i];
    }
    for (size_t i = 0; i < dim; i++)
        between->unresolved[i] |= fabs(miss[i]) > TRUSTED_SHARE * truth->motion.states[i].scale;
}

/* The longest part of the step in which the truth does not jump. */
static Extent smooth_part(const Between *between)
{
    const Jumps *jumps = &between->truth->jumps;
    double start = between->from[ROW_TIME], end = between->to[ROW_TIME];
    Extent longest = {start, start};
    for (size_t k = jumps_until(jumps, start), past = jumps_until(jumps, end); k <= past; k++) {
        Extent part = {start, k < past ? nextafter(jumps->times[k], 0) : end};
        longest = extent_span(part) > extent_span(longest) ? part : longest;
        start = k < past ? jumps->times[k] : end;
    }
    return longest;
}

static void find_errors(double *errors, const Truth *truth, const double *row)
{
    truth_at(truth, row[ROW_TIME], errors, NULL);
    for (size_t i = 0; i < truth->system->dim; i++)
        errors[i] = truth_state_error(truth, row[ROW_TIME], i, row[ROW_STATE + i] - errors[i]);
}

static void prepare(Between *between)
{
    const Motion *motion = &between->truth->motion;
    size_t dim = between->truth->system->dim;
    Extent part = smooth_part(between);
    double start = part.low, length = extent_span(part);
    bool reached = truth_reaches(between->truth, between->to[ROW_TIME]);
    for (size_t i = 0; i < dim; i++)
        between->unresolved[i] = false;
    between->prepared = true;
    /* A step that ends past the true motion has no error there, so it keeps its first. */
    find_errors(between->errors, between->truth, between->from);
    find_errors(between->errors + dim, between->truth, reached ? between->to : between->from);
    if (!reached || between->source->skips_steps)
        return;
    for (size_t n = 0; n < NODES; n++)
        truth_at(between->truth, fmin(start + node_shares[n] * length, part.high),
                 between->nodes + n * dim, NULL);
    for (size_t k = motion_time_after(motion, start);
         k < motion->time_count && motion->times[k] < start + length; k++)
        test_resolution(between, motion->times[k], (motion->times[k] - start) / length);
}

/* A long side step that happens to sample a pulse lands far from anywhere that the run has been. */
static bool is_wild(const Between *between, size_t i, double value)
{
    const StateMotion *truth = &between->truth->motion.states[i];
    Extent near = truth->extent;
    extent_add(&near, between->from[ROW_STATE + i]);
    extent_add(&near, between->to[ROW_STATE + i]);
    return value < near.low - truth->scale / 2 || value > near.high + truth->scale / 2;
}

bool between_state(Between *between, double t, const double *true_state, double *state)
{
    const RowSource *source = between->source;
    if (source->state_at && !source->state_at(source->self, between->from, t, state))
        return false;
    if (!source->state_at && !between->prepared)
        prepare(between);

    size_t dim = between->truth->system->dim;
    const double *from = between->from, *to = between->to;
    double share = (t - from[ROW_TIME]) / (to[ROW_TIME] - from[ROW_TIME]);
    for (size_t i = 0; i < dim; i++) {
        if (source->state_at && !is_wild(between, i, state[i]))
            continue;
        state[i] = (1 - share) * from[ROW_STATE + i] + share * to[ROW_STATE + i];
        if (!source->state_at && !between->unresolved[i])
            state[i] = true_state[i] +
                       ((1 - share) * between->errors[i] + share * between->errors[dim + i]);
    }
    return true;
}
