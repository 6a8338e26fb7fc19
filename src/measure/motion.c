#include "measure/motion.h"

#include <float.h>
#include <gsl/gsl_interp.h>
#include <math.h>

#include "base/memory.h"
#include "expr/tape.h"
#include "measure/period.h"

/* A state is straight if it keeps within this share of its range from a line: half of the error
 * that ends trust. A sine then gets 22 to 44 times to a period. */
static const double straightness = 0.005;
/* A range is no motion if it is under this share of the state's size, or is only the reference's
 * noise: within this many times its uncertainty. */
static const double still_share = 1e-12, noise_margin = 100;

/* Time is halved at least into 32 parts, and at most to a double's resolution. Once there are many
 * times, as in a run of thousands of periods, it is halved only to EVEN_DEPTH. */
enum { LEAST_DEPTH = 5, DEPTH_LIMIT = DBL_MANT_DIG - 4, MANY_TIMES = 1 << 17, EVEN_DEPTH = 15 };

typedef struct {
    const Reference *reference;
    size_t dim;
    Motion *motion;
    double *allowed; /* by state: its distance from a line; infinite if it is still */
    double *middles; /* a state for each depth */
    double *probe;
} Subdivision;

/* Across the jumps of a stiff oscillator, a reference is unsure of the path but not of its end. */
static bool moves(double range, double size, const Reference *reference, size_t state)
{
    double noise = reference_uncertainties(reference)[state];
    if (reference_known(reference))
        noise = fmin(noise, noise_margin * reference_error(reference));
    return range > fmax(still_share * size, REFERENCE_LEAST_SIZE) && range > noise_margin * noise;
}

static bool near_line(const Subdivision *work, const double *state, double fraction,
                      const double *from, const double *to, double leeway)
{
    for (size_t i = 0; i < work->dim; i++)
        if (fabs(state[i] - from[i] - fraction * (to[i] - from[i])) > leeway * work->allowed[i])
            return false;
    return true;
}

/* The middle decides, unless it hides something: a wiggle that is odd about it, or a pulse, which
 * the reference's own times crowd around. */
static bool is_straight(const Subdivision *work, double a, double b, const double *from,
                        const double *middle, const double *to)
{
    const double leeway = 2, odd_fraction = 0.3;
    if (!near_line(work, middle, 0.5, from, to, 1))
        return false;
    for (double end = a; end < b;) {
        double start = end;
        end = fmin(reference_next_time(work->reference, start), b);
        const double probes[] = {start + odd_fraction * (end - start), end};
        for (size_t i = 0; i < COUNT_OF(probes) && probes[i] < b; i++) {
            reference_at(work->reference, probes[i], work->probe);
            if (!near_line(work, work->probe, (probes[i] - a) / (b - a), from, to, leeway))
                return false;
        }
    }
    return true;
}

/* Adds the times after a, up to b. */
static void subdivide(const Subdivision *work, double a, double b, const double *from,
                      const double *to, int depth)
{
    Motion *motion = work->motion;
    double t = (a + b) / 2, *middle = work->middles + (size_t)depth * work->dim;
    bool finest = depth >= (motion->time_count < MANY_TIMES ? DEPTH_LIMIT : EVEN_DEPTH);
    if (!finest)
        reference_at(work->reference, t, middle);
    if (finest || (depth >= LEAST_DEPTH && is_straight(work, a, b, from, middle, to))) {
        *APPEND(motion->times, motion->time_count) = b;
        return;
    }
    subdivide(work, a, t, from, middle, depth + 1);
    subdivide(work, t, b, middle, to, depth + 1);
}

/* Whether a firing bends the motion from a line by itself. */
static bool is_a_leap(const Subdivision *work, const TrueFirings *firings, size_t index)
{
    for (size_t i = 0; i < work->dim; i++)
        if (fabs(firings_after(firings, index)[i] - firings_before(firings, index)[i]) >
            work->allowed[i] / 4)
            return true;
    return false;
}

/* Adds the times after the last so far, up to `end`. `first` and `last` each hold a state. */
static void add_stretch(const Subdivision *work, double end, double *first, double *last)
{
    const Motion *motion = work->motion;
    double start = motion->times[motion->time_count - 1];
    if (end <= start)
        return;
    reference_at(work->reference, start, first);
    reference_at(work->reference, end, last);
    subdivide(work, start, end, first, last,
              (int)fmin(log2(motion->reach / (end - start)), DEPTH_LIMIT));
}

static void find_times(Motion *motion, const Reference *reference, size_t dim)
{
    double *block = allocate((DEPTH_LIMIT + 4) * dim, sizeof *block);
    double *first = block, *last = block + dim;
    Subdivision work = {reference, dim, motion, block + 2 * dim, block + 4 * dim, block + 3 * dim};
    reference_at(reference, 0, first);
    for (size_t i = 0; i < dim; i++) {
        double range = reference_ranges(reference)[i];
        bool moving = moves(range, fabs(first[i]), reference, i);
        work.allowed[i] = moving ? straightness * range : INFINITY;
    }
    *APPEND(motion->times, motion->time_count) = 0;
    const TrueFirings *firings = reference_firings(reference);
    for (size_t f = 0; f < firings->count; f++) {
        double t = firings->items[f].t.hi;
        if (t > motion->times[motion->time_count - 1] && is_a_leap(&work, firings, f)) {
            add_stretch(&work, nextafter(t, 0), first, last);
            *APPEND(motion->times, motion->time_count) = t;
        }
    }
    add_stretch(&work, motion->reach, first, last);
    free(block);
}

/* Climbs from time number `at` to the top of the peak, or for sign -1 the bottom, of one state. */
static double climb(const Motion *motion, const Reference *reference, size_t at, size_t index,
                    double sign, double *state)
{
    enum { HALVINGS = 5 };
    const double *times = motion->times;
    double low = times[at - (at > 0)], high = times[at + (at + 1 < motion->time_count)];
    double t = times[at], stride = fmax(t - low, high - t);
    reference_at(reference, t, state);
    double best = sign * state[index];
    for (int k = 0; k < HALVINGS; k++) {
        stride /= 2;
        const double trials[] = {fmax(low, t - stride), fmin(high, t + stride)};
        for (size_t i = 0; i < COUNT_OF(trials); i++) {
            reference_at(reference, trials[i], state);
            t = sign * state[index] > best ? trials[i] : t;
            best = fmax(best, sign * state[index]);
        }
    }
    return sign * best;
}

static void find_extents(Motion *motion, const Reference *reference, size_t dim)
{
    double *state = allocate(2 * dim, sizeof *state), *before = state + dim;
    size_t(*extreme_at)[2] = allocate(dim, sizeof *extreme_at);
    TurnCounter counter = turn_counter_new(dim);
    for (size_t k = 0; k < motion->time_count; k++) {
        double t = motion->times[k];
        size_t quarter = motion_quarter(motion, t);
        reference_at(reference, t, state);
        for (size_t i = 0; i < dim; i++)
            motion->states[i].turns[quarter] -= counter.swings[i].turns;
        turn_counter_see(&counter, state);
        for (size_t i = 0; i < dim; i++) {
            StateMotion *own = &motion->states[i];
            own->turns[quarter] += counter.swings[i].turns;
            extreme_at[i][0] = state[i] < own->extent.low ? k : extreme_at[i][0];
            extreme_at[i][1] = state[i] > own->extent.high ? k : extreme_at[i][1];
            extent_add(&own->extent, state[i]);
            extent_add(&own->quarters[quarter], state[i]);
            /* The time is rounded too, which moves the state along its slope. */
            bool flows = k > 0 && motion->times[k - 1] < nextafter(t, 0);
            double slope = flows ? fabs(state[i] - before[i]) / (t - motion->times[k - 1]) : 0;
            own->uncertainty = fmax(own->uncertainty, DBL_EPSILON * (fabs(state[i]) + t * slope));
            before[i] = state[i];
        }
    }
    for (size_t i = 0; i < dim; i++) {
        StateMotion *own = &motion->states[i];
        own->extent.low = climb(motion, reference, extreme_at[i][0], i, -1, state);
        own->extent.high = climb(motion, reference, extreme_at[i][1], i, 1, state);
        own->uncertainty = fmax(own->uncertainty, reference_uncertainties(reference)[i]);
        if (firings_until(reference_firings(reference), 0) > 0)
            extent_add(&own->extent, firings_before(reference_firings(reference), 0)[i]);
    }
    free(counter.swings);
    free(extreme_at);
    free(state);
}

/* A state that stays at 0, such as the radial speed on a circle, is held there by a balance of the
 * others. Its scale is how far it would move over the run if they were off by their own. So is that
 * of one that moves far less than the others' rounding would drive it: that is the reference's
 * noise. */
static void scale_resting_states(Motion *motion, const System *system, const Reference *reference)
{
    const double nudge = 1e-6, imperceptible = 1e-4 * DBL_EPSILON;
    size_t dim = system->dim;
    Tape rhs = tape_new(system->graph, system->rhs, dim);
    double *state = allocate(4 * dim + rhs.count, sizeof *state), *slope = state + dim;
    double *nudged = slope + dim, *driven = nudged + dim, *work = driven + dim;
    bool *used = allocate(2 * dim, sizeof *used), *resting = used + dim;
    double t = motion->times[motion->time_count / 2];
    double *values = allocate(system->parameter_count, sizeof *values);
    reference_parameters_at(reference, t, values);
    reference_at(reference, t, state);
    tape_evaluate(&rhs, t, state, values, work, slope);
    for (bool spreading = true; spreading;) {
        for (size_t j = 0; j < dim; j++) {
            if (used[j] || motion->states[j].scale == 0)
                continue;
            used[j] = true;
            double kept = state[j];
            state[j] += nudge * motion->states[j].scale;
            tape_evaluate(&rhs, t, state, values, work, nudged);
            state[j] = kept;
            for (size_t i = 0; i < dim; i++)
                driven[i] = fmax(driven[i], fabs(nudged[i] - slope[i]) / nudge * motion->reach);
        }
        spreading = false;
        for (size_t i = 0; i < dim; i++)
            if (!resting[i] && motion->states[i].scale < imperceptible * driven[i] &&
                isfinite(driven[i]) && moves(driven[i], 0, reference, i)) {
                used[i] = false;
                motion->states[i].scale = driven[i];
                resting[i] = spreading = true;
            }
    }
    free(values);
    free(used);
    free(state);
    tape_free(&rhs);
}

Motion motion_new(const System *system, const Reference *reference)
{
    size_t dim = system->dim;
    Motion motion = {reference_reach(reference), .states = allocate(dim, sizeof *motion.states)};
    for (StateMotion *own = motion.states; own < motion.states + dim; own++) {
        own->extent = no_extent;
        for (size_t q = 0; q < QUARTERS; q++)
            own->quarters[q] = no_extent;
    }
    find_times(&motion, reference, dim);
    find_extents(&motion, reference, dim);

    for (size_t i = 0; i < dim; i++) {
        StateMotion *own = &motion.states[i];
        double range = extent_span(own->extent);
        double size = fmax(-own->extent.low, own->extent.high);
        own->scale = moves(range, size, reference, i) ? range
                     : moves(size, 0, reference, i)   ? size
                                                      : 0;
    }
    scale_resting_states(&motion, system, reference);
    return motion;
}

size_t motion_time_after(const Motion *motion, double t)
{
    if (t >= motion->reach)
        return motion->time_count;
    return gsl_interp_bsearch(motion->times, t, 0, motion->time_count - 1) + 1;
}

void motion_free(Motion *motion)
{
    free(motion->times);
    free(motion->states);
    *motion = (Motion){0};
}
