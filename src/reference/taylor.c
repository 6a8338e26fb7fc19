#include "reference/taylor.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "expr/multiprecision.h"
#include "reference/events.h"
#include "reference/parting.h"
#include "reference/step_size.h"

/* Every name that starts with log_ is a base-2 logarithm. */

typedef struct {
    const Inputs *inputs;
    Pass *pass;
    SidedJet expansion;
    Jet *jet;
    EventWatcher watcher;
    mpfr_srcptr halt;         /* the next tick, or the end */
    mpfr_ptr values;          /* the parameters as they are now, then the initial state */
    mpfr_t t, end, remaining; /* finer than the jet, so that no step is lost in rounding */
    mpfr_t step, elapsed, gap;
    int hops; /* in a row */
} Integrator;

static void integrator_init(Integrator *it, const Inputs *inputs, Pass *pass)
{
    const System *system = inputs->system;
    mpfr_prec_t precision = jet_precision(pass->bits);
    *it = (Integrator){.inputs = inputs, .pass = pass, .jet = &it->expansion.jet};
    mpfr_inits2(precision + 64, it->t, it->end, it->remaining, (mpfr_ptr)NULL);
    mpfr_inits2(precision, it->step, it->elapsed, it->gap, (mpfr_ptr)NULL);
    mpfr_set_zero(it->t, 1);

    it->values = mp_array_new(system->parameter_count + system->dim, precision);
    inputs_exact(inputs, it->values, it->end);
    /* The longest step differs between precisions, so that two passes look in different places. */
    expansion_init(&it->expansion, &inputs->recurrences, it->values, pass->bits,
                   inputs->duration / (1.47 * sqrt(pass->bits)));
    for (size_t i = 0; i < system->dim; i++) {
        mpfr_set(jet_state(it->jet, i), it->values + system->parameter_count + i, MPFR_RNDN);
        it->expansion.log_scales[i] = log2(pass->floors ? pass->floors[i] : starting_scale(inputs));
    }
    expansion_raise_scales(&it->expansion, !pass->floors);
    watcher_init(&it->watcher, inputs, pass, &it->expansion, it->values, mpfr_get_prec(it->t));
}

static void integrator_free(Integrator *it)
{
    mpfr_clears(it->t, it->end, it->remaining, it->step, it->elapsed, it->gap, (mpfr_ptr)NULL);
    mp_array_free(it->values, it->inputs->system->parameter_count + it->jet->dim);
    watcher_free(&it->watcher);
    expansion_free(&it->expansion);
}

/* Whether a series changes by more than `gap` in less than the time can resolve. Beside a pole,
 * rounding alone makes such gaps, and shorter steps would not close them. */
static bool is_a_shift_in_time(const Integrator *it, mpfr_srcptr series)
{
    const double margin_bits = 8;
    return log_size(it->gap) <=
           log_size(series + 1) + log_size(it->t) - it->jet->bits - margin_bits;
}

static double log_defect_allowed(const Jet *jet)
{
    return log2(4.0 * jet->order) - jet->bits;
}

/* Whether the polynomial of a switch or a trigger gives the value that the jet was probed for. */
static bool series_holds(Integrator *it, Expr item, const Switch *state, mpfr_srcptr elapsed)
{
    Jet *jet = it->jet;
    mpfr_ptr series = jet_item(jet, item);
    jet_value(jet, it->gap, series, elapsed);
    mpfr_sub(it->gap, it->gap, jet_probed(jet, series), MPFR_RNDN);
    double log_gap = log_size(it->gap) - log_defect_allowed(jet);
    return !(log_gap > state->log_scale) ||
           !(log_gap > largest_term(jet, series, log_size(it->step))) ||
           is_a_shift_in_time(it, series);
}

/* Whether the polynomials still obey the equations `elapsed` into the step. A series cannot vouch
 * for itself: the terms that matter may all lie beyond its order. */
static bool defect_is_small(Integrator *it, mpfr_srcptr elapsed)
{
    Jet *jet = it->jet;
    const Recurrences *list = jet->list;
    double log_tolerance = log_defect_allowed(jet), log_step = log_size(it->step);
    jet_probe(jet, it->t, elapsed);
    for (size_t i = 0; i < jet->dim; i++) {
        jet_slope(jet, it->gap, i, elapsed);
        mpfr_sub(it->gap, it->gap, jet_probed(jet, jet_item(jet, list->roots[i])), MPFR_RNDN);
        if (!(log_size(it->gap) + log_step <= it->expansion.log_scales[i] + log_tolerance) &&
            !is_a_shift_in_time(it, jet_item(jet, list->roots[i])))
            return false;
    }
    for (size_t s = 0; s < list->switch_count; s++)
        if (jet->live[list->switches[s]] &&
            !series_holds(it, list->switches[s], &it->expansion.switches[s], elapsed))
            return false;
    for (size_t e = 0; e < it->watcher.count; e++) {
        const EventWatch *watch = &it->watcher.watches[e];
        if (watch->reading.root.leading <= jet->order &&
            !series_holds(it, watch->item, &watch->reading.root, elapsed))
            return false;
    }
    return true;
}

/* The series of sqrt(x^2) goes on below 0, as x does. A step must stop short of that, however
 * small the defect, or an arrival at 0 would be overshot for ever. */
static bool roots_stay_positive(Integrator *it)
{
    const Jet *jet = it->jet;
    for (Expr i = 0; i < jet->list->count; i++) {
        if (!jet->live[i] || !jet_vanishes_with_its_base(jet, i))
            continue;
        jet_value(jet, it->gap, jet_item(jet, i), it->step);
        if (mpfr_sgn(it->gap) < 0)
            return false;
    }
    return true;
}

/* Leaves the jet probed at the step's end. */
static bool step_is_verified(Integrator *it)
{
    /* No simple fraction, so that a defect with roots at round times cannot hide. */
    const double inner_point = 0.6180339887498949;
    mpfr_mul_d(it->elapsed, it->step, inner_point, MPFR_RNDN);
    return roots_stay_positive(it) && defect_is_small(it, it->elapsed) &&
           defect_is_small(it, it->step);
}

/* No further than the next tick, or the end. */
static void set_step(Integrator *it, double log_step)
{
    mpfr_set_d(it->step, exp2(log_step - floor(log_step)), MPFR_RNDN);
    mpfr_mul_2si(it->step, it->step, (long)floor(log_step), MPFR_RNDN);
    it->halt = watcher_next_halt(&it->watcher, it->end);
    mpfr_sub(it->remaining, it->halt, it->t, MPFR_RNDN);
    mpfr_min(it->step, it->step, it->remaining, MPFR_RNDU);
}

static void record_marks(Integrator *it)
{
    /* The first steps would each hold many marks, which cost more than they tell. */
    const double unmarked_steps = 24;
    Jet *jet = it->jet;
    double until = mpfr_get_d(it->t, MPFR_RNDN) + mpfr_get_d(it->step, MPFR_RNDN), t;
    for (Wide *row; (row = pass_next_mark(it->pass, it->inputs, until, &t));) {
        mpfr_d_sub(it->elapsed, t, it->t, MPFR_RNDN);
        row[0].hi = NAN;
        /* Where a step ends, two passes may be on either side of a jump. */
        bool may_jump = it->watcher.count &&
                        fmin(mpfr_get_d(it->elapsed, MPFR_RNDN), until - t) <= 4 * DBL_EPSILON * t;
        bool is_telling = it->pass->work > unmarked_steps && it->hops == 0 && !may_jump;
        for (size_t i = 0; i < jet->dim && is_telling; i++) {
            jet_value(jet, it->gap, jet_state(jet, i), it->elapsed);
            row[i] = wide_from_mp(it->gap);
        }
    }
}

/* Takes the step, to the states that the jet was probed at. */
static void advance(Integrator *it)
{
    Jet *jet = it->jet;
    jet_record(jet, &it->pass->dense, wide_from_mp(it->t),
               fmax(mpfr_get_d(it->step, MPFR_RNDN), DBL_MIN));
    record_marks(it);
    for (size_t i = 0; i < jet->dim; i++)
        mpfr_set(jet_state(jet, i), jet_probed(jet, jet_state(jet, i)), MPFR_RNDN);
    expansion_raise_scales(&it->expansion, !it->pass->floors);
    if (mpfr_cmp(it->step, it->remaining) >= 0)
        mpfr_set(it->t, it->halt, MPFR_RNDN);
    else
        mpfr_add(it->t, it->t, it->step, MPFR_RNDN);
}

/* Whether a step of Euler's method is accurate for state i, given its rates at the two ends. */
static bool hop_is_accurate(Integrator *it, size_t i, mpfr_srcptr before, mpfr_srcptr after)
{
    if (mpfr_inf_p(before) || !mpfr_number_p(after))
        return false;
    if (mpfr_zero_p(jet_state(it->jet, i)) && mpfr_number_p(before))
        return true; /* It has no size yet. The gap between two passes will tell. */
    mpfr_sub(it->gap, after, jet_state(it->jet, i) + 1, MPFR_RNDN);
    return log_size(it->gap) + log_size(it->step) <=
           it->expansion.log_scales[i] - 0.75 * it->jet->bits;
}

/* Passes a point at which the motion is well defined but has no series, as where x^1.5 sets in or
 * sin(x)/x meets 0, by a step of Euler's method that is too short to matter. False if the rates
 * are unbounded there or undefined beyond, which is a true singularity. */
static bool hop(Integrator *it, double log_shortest)
{
    const double first_bits = 6, further_bits = 2; /* a hop is longer than the steps that failed */
    Jet *jet = it->jet;
    size_t dim = jet->dim;
    if (it->hops > jet->bits / 4)
        return false;
    set_step(it, log_shortest + first_bits + further_bits * it->hops++);

    mpfr_ptr state = mp_array_new(3 * dim, mpfr_get_prec(it->step));
    mpfr_ptr before = state + dim, after = before + dim;
    for (size_t i = 0; i < dim; i++)
        mpfr_set(state + i, jet_state(jet, i), MPFR_RNDN);
    tape_evaluate_mpfr(&it->inputs->rhs, it->t, state, it->values, before);
    for (size_t i = 0; i < dim; i++) {
        mpfr_ptr series = jet_state(jet, i);
        for (size_t k = 1; k <= jet->order; k++)
            mpfr_set_zero(series + k, 1);
        if (mpfr_number_p(before + i))
            mpfr_set(series + 1, before + i, MPFR_RNDN);
        jet_value(jet, state + i, series, it->step);
        mpfr_set(jet_probed(jet, series), state + i, MPFR_RNDN);
    }
    mpfr_add(it->elapsed, it->t, it->step, MPFR_RNDN);
    tape_evaluate_mpfr(&it->inputs->rhs, it->elapsed, state, it->values, after);
    bool accurate = true;
    for (size_t i = 0; i < dim; i++)
        accurate = accurate && hop_is_accurate(it, i, before + i, after + i);
    mp_array_free(state, 3 * dim);
    if (accurate)
        advance(it);
    return accurate;
}

/* False if no step is verified that is longer than log_shortest, or than the switches allow. */
static bool follow_series(Integrator *it, double log_shortest)
{
    set_step(it, watcher_step_short_of_triggers(&it->watcher,
                                                expansion_step_short_of_switches(&it->expansion)));
    while (!step_is_verified(it)) {
        mpfr_mul_d(it->step, it->step, 0.6, MPFR_RNDN);
        if (log_size(it->step) < log_shortest)
            return false;
    }
    it->hops = 0;
    advance(it);
    return true;
}

static PassEnd take_step(Integrator *it)
{
    const double start_bits = 16, shrunken_bits = 20;
    SidedJet *expansion = &it->expansion;
    for (size_t i = 0; i < it->jet->dim; i++)
        if (expansion->log_scales[i] > DBL_MAX_EXP - 32 &&
            log_size(jet_state(it->jet, i)) > DBL_MAX_EXP - 32)
            return log_size(it->step) < log_size(it->t) - shrunken_bits ? PASS_SINGULAR
                                                                        : PASS_OVERFLOWS;

    ExpansionOutcome outcome = EXPANSION_OK;
    PassEnd end = watcher_expand(&it->watcher, it->t, false, &outcome);
    if (end != PASS_OK || it->pass->stopped)
        return end;
    if (outcome == EXPANSION_CHATTERS)
        return PASS_CHATTERS;
    /* What the time can resolve. At 0 it resolves anything, so the series is given every chance. */
    bool at_start = mpfr_zero_p(it->t);
    double log_shortest =
        (at_start ? log_size(it->end) - start_bits : log_size(it->t)) - it->jet->bits;
    if (outcome == EXPANSION_OK && (at_start || expansion->log_step >= log_shortest) &&
        follow_series(it, log_shortest))
        return PASS_OK;
    return hop(it, log_shortest) ? PASS_OK : PASS_SINGULAR;
}

/* Rounding may move a singularity at the very end of the run to just beyond it. */
static bool is_running_away(const Integrator *it)
{
    for (size_t i = 0; i < it->jet->dim; i++)
        if (log_size(jet_state(it->jet, i) + 1) + log_size(it->t) - 0.75 * it->jet->bits >
            it->expansion.log_scales[i])
            return true;
    return false;
}

Pass taylor_pass(const Inputs *inputs, const PassPlan *plan, int bits)
{
    Pass pass = pass_new(inputs, plan, JET_DENSE_TERMS);
    pass.bits = bits;
    pass.tolerance = DBL_EPSILON;
    Integrator it;
    integrator_init(&it, inputs, &pass);
    while (pass.end == PASS_OK && !pass.stopped && mpfr_less_p(it.t, it.end)) {
        size_t marks = pass.mark_count;
        pass.end = pass_outlook(&pass, inputs, plan);
        if (pass.end == PASS_OK)
            pass.end = take_step(&it);
        pass.work++;
        pass.t_reached = mpfr_get_d(it.t, MPFR_RNDN);
        if (plan->checked && pass.mark_count > marks &&
            passes_have_parted(inputs, plan->checked, &pass))
            pass.end = PASS_STOPPED;
    }
    if (pass.end == PASS_OK && !pass.stopped && is_running_away(&it))
        pass.end = PASS_SINGULAR;
    if (pass.end == PASS_OK && !pass.stopped && it.watcher.count)
        pass.end = watcher_expand(&it.watcher, it.t, true, &(ExpansionOutcome){0});
    for (size_t i = 0; i < inputs->system->dim; i++)
        pass.final[i] = wide_from_mp(jet_state(it.jet, i));
    integrator_free(&it);
    return pass;
}
