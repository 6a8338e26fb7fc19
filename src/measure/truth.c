#include "measure/truth.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "expr/multiprecision.h"
#include "measure/period.h"
#include "measure/sensitivity.h"
#include "model/constraints/constraints.h"
#include "model/elapsed.h"

/* A true quantity has changed if it moves by this many times its own uncertainty. */
static const double change_margin = 10;
/* A change that overrules the symbols is also this share of its scale: far more than rounding. */
static const double plain_change = 1e-9;

void truth_at(const Truth *truth, double t, double *state, double *quantities)
{
    reference_at(truth->reference, t, state);
    if (!quantities)
        return;
    const Tape *tape = &truth->tape;
    double small[512];
    size_t size = tape->count + truth->system->parameter_count;
    double *work = size <= COUNT_OF(small) ? small : allocate(size, sizeof *work);
    const double *parameters = truth->values;
    if (truth->system->held_count) {
        reference_parameters_at(truth->reference, t, work + tape->count);
        parameters = work + tape->count;
    }
    tape_evaluate(tape, t, state, parameters, work, quantities);
    if (work != small)
        free(work);
}

/* What a shift in time is a share of. */
static double quantity_span(const Truth *truth, size_t quantity)
{
    return fmax(truth->quantities[quantity].scale, truth->quantities[quantity].change);
}

double truth_quantity_error(const Truth *truth, double t, size_t quantity, double gap)
{
    return jumps_error(&truth->jumps, t, truth->system->dim + quantity, gap,
                       quantity_span(truth, quantity));
}

bool truth_or_run_stops(const Truth *truth, double t_reached, double epsilon)
{
    bool can_stop = false;
    for (size_t e = 0; e < truth->system->event_count; e++)
        can_stop |= truth->system->events[e].stop;
    return reference_stops(truth->reference) ||
           (can_stop && t_reached < truth->duration * (1 - fmax(epsilon, DBL_EPSILON)));
}

double truth_final_error(const Truth *truth, const Wide *final)
{
    double error = 0;
    for (size_t i = 0; i < truth->system->dim; i++) {
        double gap = wide_difference(final[i], reference_final(truth->reference)[i]);
        error = fmax(error, fabs(truth_state_error(truth, truth->motion.reach, i, gap)));
    }
    return error;
}

/* The quantities in many digits: `inputs` holds the parameters, the state and the time. */
typedef struct {
    mpfr_ptr inputs, state, t, out;
    size_t count;
} ExactQuantities;

static ExactQuantities exact_new(const Truth *truth, const Wide *values)
{
    const System *system = truth->system;
    size_t symbols = system->parameter_count + system->dim;
    ExactQuantities exact = {.count = symbols + 1 + 2 * system->quantity_count};
    exact.inputs = mp_array_new(exact.count, WIDE_BITS);
    exact.state = exact.inputs + system->parameter_count;
    exact.t = exact.inputs + symbols;
    exact.out = exact.t + 1;
    for (size_t i = 0; i < symbols; i++)
        wide_to_mp(exact.inputs + i, values[i]);
    return exact;
}

static void exact_hold(ExactQuantities *exact, const Truth *truth, double t)
{
    const System *system = truth->system;
    double *parameters = allocate(system->parameter_count, sizeof *parameters);
    reference_parameters_at(truth->reference, t, parameters);
    for (size_t i = 0; i < system->parameter_count; i++)
        if (system->symbols[i].held)
            mpfr_set_d(exact->inputs + i, parameters[i], MPFR_RNDN);
    free(parameters);
}

/* What doubles cost the true values: the rounding of the time, the states and the formula. It is
 * sampled as the gap to the exactly evaluated quantity at the next double's time. */
static void find_rounding(Truth *truth, const Wide *values)
{
    const int samples = 128;
    const double safety = 4;
    const System *system = truth->system;
    double *state = allocate(system->dim + system->quantity_count, sizeof *state);
    double *rounded = state + system->dim;
    ExactQuantities exact = exact_new(truth, values);
    for (int sample = 1; sample <= samples; sample++) {
        double t = truth->motion.reach * sample / samples, before = nextafter(t, 0);
        if (jumps_until(&truth->jumps, before) < jumps_until(&truth->jumps, t))
            before = t;
        exact_hold(&exact, truth, t);
        truth_at(truth, t, state, rounded);
        truth_at(truth, before, state, NULL);
        mpfr_set_d(exact.t, before, MPFR_RNDN);
        for (size_t i = 0; i < system->dim; i++)
            mpfr_set_d(exact.state + i, state[i], MPFR_RNDN);
        tape_evaluate_mpfr(&truth->tape, exact.t, exact.state, exact.inputs, exact.out);
        for (size_t q = 0; q < system->quantity_count; q++) {
            mpfr_sub_d(exact.out + q, exact.out + q, rounded[q], MPFR_RNDN);
            double gap = safety * fabs(mpfr_get_d(exact.out + q, MPFR_RNDN));
            truth->quantities[q].uncertainty = fmax(truth->quantities[q].uncertainty, gap);
        }
    }
    mp_array_free(exact.inputs, exact.count);
    free(state);
}

/* Sets each scale, and raises each uncertainty to what the reference's own error implies. */
static void find_scales(Truth *truth)
{
    enum { POINTS = 25 };
    const System *system = truth->system;
    const Motion *motion = &truth->motion;
    size_t dim = system->dim;
    double *points = allocate(POINTS * (1 + dim) + dim + system->quantity_count, sizeof *points);
    double *ranges = points + POINTS * (1 + dim), *scales = ranges + dim, share = 0;
    for (size_t k = 0; k < POINTS; k++) {
        /* Multiples of the golden ratio fall in step with no period. */
        double fraction = fmod((double)k * (sqrt(5) - 1) / 2, 1), *point = points + k * (1 + dim);
        point[0] = motion->times[(size_t)(fraction * (double)motion->time_count)];
        truth_at(truth, point[0], point + 1, NULL);
    }
    for (size_t i = 0; i < dim; i++) {
        ranges[i] = motion->states[i].scale;
        if (ranges[i] > 0)
            share = fmax(share, reference_uncertainties(truth->reference)[i] / ranges[i]);
    }
    Sensitivity sensitivity =
        sensitivity_new(&truth->tape, system, truth->values, truth->reference);
    quantity_scales(scales, &sensitivity, points, 1 + dim, POINTS, ranges);
    for (size_t q = 0; q < system->quantity_count; q++)
        truth->quantities[q].scale = scales[q];

    /* The uncertainties are too small to nudge by, so they are magnified by 1/share. */
    for (size_t i = 0; share > 0 && i < dim; i++)
        ranges[i] = reference_uncertainties(truth->reference)[i] / share;
    for (size_t k = 0; share > 0 && k < POINTS; k++) {
        const double *point = points + k * (1 + dim);
        sensitivity_at(&sensitivity, point[0], point + 1, ranges);
        for (size_t q = 0; q < system->quantity_count; q++)
            truth->quantities[q].uncertainty =
                fmax(truth->quantities[q].uncertainty, share * sensitivity.sums[q]);
    }
    sensitivity_free(&sensitivity);
    free(points);
}

static void find_contact_sizes(Truth *truth)
{
    const System *system = truth->system;
    for (size_t k = 0; k < constraint_count(system); k++) {
        const Constraint *constraint = &system->constraints->items[k];
        if (!constraint->one_sided)
            continue;
        ContactSizes sizes = contact_sizes(system, truth->reference, k);
        TrueQuantity *own = &truth->quantities[constraint->quantity];
        own->scale = fmax(own->scale, sizes.scale);
        own->blur = sizes.blur;
    }
}

static void find_changes(Truth *truth)
{
    size_t dim = truth->system->dim, count = truth->system->quantity_count;
    double *state = allocate(dim + 2 * count, sizeof *state), *first = state + dim,
           *now = first + count;
    truth_at(truth, 0, state, first);
    const Jumps *jumps = &truth->jumps;
    for (size_t k = 0; k < jumps->count; k++)
        for (size_t q = 0; q < count; q++) {
            double leap = jumps->changes[k * jumps->columns + dim + q];
            first[q] -= jumps->times[k] == 0 ? leap : 0;
            /* The motion's times may all miss a value that is held briefly. */
            truth->quantities[q].change = fmax(truth->quantities[q].change, fabs(leap) / 2);
        }
    for (size_t k = 0; k < truth->motion.time_count; k++) {
        truth_at(truth, truth->motion.times[k], state, now);
        for (size_t q = 0; q < count; q++)
            truth->quantities[q].change =
                fmax(truth->quantities[q].change, fabs(now[q] - first[q]));
    }
    free(state);
}

/* A jump's time is rounded too, and that shift counts as an error of what jumps. */
static void allow_for_shifts(Truth *truth, size_t q)
{
    const Jumps *jumps = &truth->jumps;
    TrueQuantity *own = &truth->quantities[q];
    for (size_t k = 0; k < jumps->count; k++) {
        double leap = fabs(jumps->changes[k * jumps->columns + truth->system->dim + q]);
        double shift = DBL_EPSILON * jumps->times[k] * jumps->paces[k] * quantity_span(truth, q);
        own->uncertainty = fmax(own->uncertainty, fmin(leap, shift));
    }
}

/* Whether the last value is the first, in all the reference's digits. A loss too weak for doubles
 * to show may yet show in a quad run. */
static bool ends_as_it_starts(const Truth *truth, const Wide *values, size_t q)
{
    const System *system = truth->system;
    const Wide *final = reference_final(truth->reference);
    ExactQuantities exact = exact_new(truth, values);
    mpfr_ptr last = exact.out + system->quantity_count;
    tape_evaluate_mpfr(&truth->tape, exact.t, exact.state, exact.inputs, exact.out);
    double *state = allocate(2 * system->dim, sizeof *state), *ranges = state + system->dim,
           share = 0;
    for (size_t i = 0; i < system->dim; i++) {
        wide_to_mp(exact.state + i, final[i]);
        state[i] = final[i].hi;
        ranges[i] = truth->motion.states[i].scale;
        share = fmax(share, ranges[i] > 0 ? reference_error(truth->reference) / ranges[i] : 0);
    }
    mpfr_set_d(exact.t, truth->motion.reach, MPFR_RNDN);
    exact_hold(&exact, truth, truth->motion.reach);
    tape_evaluate_mpfr(&truth->tape, exact.t, exact.state, exact.inputs, last);
    mpfr_sub(last + q, last + q, exact.out + q, MPFR_RNDN);
    double change = fabs(mpfr_get_d(last + q, MPFR_RNDN));

    Sensitivity sensitivity =
        sensitivity_new(&truth->tape, system, truth->values, truth->reference);
    sensitivity_at(&sensitivity, truth->motion.reach, state, ranges);
    double allowed = change_margin * share * fmax(sensitivity.sums[q], truth->quantities[q].scale);
    if (system->held_count) /* they are known only as doubles */
        allowed += change_margin * truth->quantities[q].uncertainty;
    sensitivity_free(&sensitivity);
    mp_array_free(exact.inputs, exact.count);
    free(state);
    return change <= allowed;
}

/* Symbols speak for every motion, and the reference for this one. */
static bool is_conserved(const Truth *truth, const Wide *values, size_t q)
{
    const System *system = truth->system;
    const Quantity *quantity = &system->quantities[q];
    const TrueQuantity *own = &truth->quantities[q];
    bool by_symbols = system_conserves(system, q, truth->values);
    if (!quantity->defined || quantity->constraint || !truth->motion.states)
        return by_symbols;
    /* The points at which the rate was tried may all have missed a brief change. */
    if (by_symbols)
        return !(own->change > change_margin * own->uncertainty &&
                 own->change > plain_change * own->scale);
    if (!(own->change <= change_margin * own->uncertainty))
        return false;
    bool uses_time = graph_node(system->graph, quantity->value)->uses & USES_TIME;
    if (reference_known(truth->reference))
        return uses_time || ends_as_it_starts(truth, values, q);
    /* An analytic function that is constant for a while is constant for good. */
    return !uses_time && !system->time_dependent && system->switch_count == 0 &&
           !system->events_act;
}

Truth *truth_new(const System *system, const Wide *values, double duration,
                 const Reference *reference)
{
    size_t count = system->quantity_count, symbols = system->parameter_count + system->dim;
    Truth *truth = allocate(1, sizeof *truth);
    *truth = (Truth){system,
                     duration,
                     system_timeline(system, values),
                     allocate(symbols, sizeof(double)),
                     reference,
                     .period = INFINITY,
                     .quantities = allocate(count, sizeof(TrueQuantity))};
    for (size_t i = 0; i < symbols; i++)
        truth->values[i] = values[i].hi;
    Expr *roots = allocate(count, sizeof *roots);
    for (size_t q = 0; q < count; q++) {
        roots[q] = system->quantities[q].value;
        truth->quantities[q] = (TrueQuantity){false, NAN, NAN, NAN, 0};
    }
    truth->tape = tape_new(system->graph, roots, count);
    free(roots);

    if (reference && reference_reach(reference) > 0) {
        truth->motion = motion_new(system, reference);
        truth->jumps = jumps_new(system, reference, &truth->motion, &truth->tape);
        truth->period = motion_period(reference, system->dim);
    }
    truth->scales = time_scales_of(system, reference, &truth->motion);
    if (truth->motion.reach > 0 && (count > 1 || system_has_energy(system))) {
        find_rounding(truth, values);
        find_scales(truth);
        find_contact_sizes(truth);
        find_changes(truth);
    }
    for (size_t q = 0; q < count; q++) {
        truth->quantities[q].conserved = is_conserved(truth, values, q);
        if (system->quantities[q].defined && !truth->quantities[q].conserved)
            allow_for_shifts(truth, q);
    }
    truth->shared_impact = find_shared_impact(system, reference);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); /* This thread may be about to end. */
    return truth;
}

void truth_free(Truth *truth)
{
    if (!truth)
        return;
    motion_free(&truth->motion);
    jumps_free(&truth->jumps);
    tape_free(&truth->tape);
    free(truth->quantities);
    free(truth->shared_impact.names);
    free(truth->values);
    free(truth);
}
