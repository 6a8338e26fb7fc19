#include "reference/parting.h"

#include <math.h>

#include "base/memory.h"
#include "reference/agreement.h"

/* Gaps are base-2 logarithms of a share of a state's range. The growth is measured from a fifth of
 * the way, by when the passes' own errors have set the gap, in four equal sections. A gap that
 * grows as t^2 gains 4.6 bits in all, and a single event gains in one section. */
enum { SECTIONS = 4, GROWING_SECTIONS = 3, LEAST_GROWTH = 9, SATURATED = -8 };
static const double least_section_growth = 1.2;

/* The states with the widest gaps carry it, if they are within LEADER_BITS of the widest. There are
 * two, since an angle may turn one way throughout. */
enum { LEADER_BITS = 10 };
typedef struct {
    size_t state;
    double gap, range;
} Leader;

typedef struct {
    double t;
    double gap; /* the widest so far */
    Leader leaders[2];
} GapSample;

/* Fills samples[MARK_COUNT] from the marks that both passes have, up to the first at which the gap
 * is saturated. Gives their number. */
static size_t sample_gaps(GapSample *samples, const Inputs *inputs, const Pass *coarse,
                          const Pass *fine)
{
    size_t dim = inputs->system->dim, count = 0;
    double *low = duplicate(inputs_start(inputs), dim, sizeof *low);
    double *high = duplicate(low, dim, sizeof *high);
    /* No gap is taken to be much below what one step may be out by. */
    double largest = starting_scale(inputs), widest = -fmin(coarse->bits + 12, 150);
    for (size_t mark = 0; mark < coarse->mark_count && mark < fine->mark_count; mark++) {
        const Wide *a = coarse->marks + mark * dim, *b = fine->marks + mark * dim;
        if (isnan(a->hi) || isnan(b->hi))
            continue;
        GapSample sample = {mark_time(inputs, mark),
                            .leaders = {{.gap = -INFINITY}, {.gap = -INFINITY}}};
        for (size_t i = 0; i < dim; i++) {
            low[i] = fmin(low[i], b[i].hi);
            high[i] = fmax(high[i], b[i].hi);
            largest = fmax(largest, fabs(b[i].hi));
            double range = fmax(high[i] - low[i], least_scale(fine, i, largest));
            double gap = log2(fabs(wide_difference(a[i], b[i])) / range);
            Leader *leaders = sample.leaders;
            if (range > 0 && gap > leaders[1].gap) {
                leaders[1] = leaders[0];
                leaders[gap > leaders[0].gap ? 0 : 1] = (Leader){i, gap, range};
            }
        }
        sample.gap = widest = fmax(widest, sample.leaders[0].gap);
        samples[count++] = sample;
        if (widest > SATURATED)
            break;
    }
    free(low);
    free(high);
    return count;
}

bool passes_have_parted(const Inputs *inputs, const Pass *coarse, const Pass *fine)
{
    size_t dim = inputs->system->dim, mark = fine->mark_count - 1;
    /* Near a singularity any two passes are far apart, and it remains to see if both meet it. */
    const double near_the_end = 0.999;
    if (fine->mark_count == 0 || mark_time(inputs, mark) > near_the_end * coarse->t_reached)
        return false;
    /* Against the largest that each state has been; sizes are taken only if this one mark is out.
     */
    const Wide *a = coarse->marks + mark * dim, *b = fine->marks + mark * dim;
    if (isnan(a->hi) || isnan(b->hi))
        return false;
    double *sizes = NULL, largest = starting_scale(inputs);
    bool parted = false;
    for (size_t i = 0; i < dim && !parted; i++) {
        double gap = ldexp(fabs(wide_difference(a[i], b[i])), -SATURATED);
        if (!(gap > fmax(fabs(b[i].hi), least_scale(fine, i, largest))))
            continue;
        sizes = sizes ? sizes : dense_sizes(&fine->dense, fine->t_reached);
        parted = gap > sizes[i];
    }
    free(sizes);
    return parted;
}

/* Whether a state that carries the gap both rises and falls between two samples. Beside a saddle
 * the gap grows too, but the motion only creeps in or out. */
static bool swings(const Pass *fine, const GapSample *from, const GapSample *to)
{
    const double least_share = 0.01;
    double *state = allocate(fine->dense.dim, sizeof *state);
    bool swung = false;
    for (size_t k = 0; k < COUNT_OF(to->leaders) && !swung; k++) {
        const Leader *leader = &to->leaders[k];
        double low = INFINITY, high = -INFINITY, rise = 0, fall = 0;
        for (double t = from->t;
             t < to->t && !swung && leader->gap > to->leaders[0].gap - LEADER_BITS;
             t = dense_next_sample(&fine->dense, t)) {
            dense_at(&fine->dense, t, state);
            double value = state[leader->state];
            low = fmin(low, value);
            high = fmax(high, value);
            rise = fmax(rise, value - low);
            fall = fmax(fall, high - value);
            swung = fmin(rise, fall) > least_share * leader->range;
        }
    }
    free(state);
    return swung;
}

/* The last of the samples up to `last` that is no later than t, or else the first. */
static const GapSample *sample_at(const GapSample *first, const GapSample *last, double t)
{
    while (last > first && last->t > t)
        last--;
    return last;
}

double parting_rate(const Inputs *inputs, const Pass *coarse, const Pass *fine)
{
    GapSample samples[MARK_COUNT];
    size_t count = sample_gaps(samples, inputs, coarse, fine);
    if (count == 0)
        return NAN;
    /* Chaos may start late, and may die out. */
    const GapSample *last = sample_at(samples, samples + count - 1, pass_usable(fine));
    for (double top = last->gap; last > samples && last[-1].gap > top - 1;)
        last--;
    const GapSample *first = sample_at(samples, last, last->t / (SECTIONS + 1));
    for (double bottom = first->gap; first < last && first[1].gap < bottom + 1;)
        first++;
    if (last->gap - first->gap < LEAST_GROWTH)
        return NAN;

    int growing = 0;
    const GapSample *from = first;
    for (int section = 1; section <= SECTIONS; section++) {
        double t = last->t - (last->t - first->t) * (SECTIONS - section) / SECTIONS;
        const GapSample *to = sample_at(first, last, t);
        growing += to->gap - from->gap >= least_section_growth && swings(fine, from, to);
        from = to;
    }
    return growing >= GROWING_SECTIONS ? M_LN2 * (last->gap - first->gap) / (last->t - first->t)
                                       : NAN;
}
