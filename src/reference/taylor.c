#include "reference/taylor.h"

#include <float.h>
#include <math.h>

#include "base/clock.h"
#include "base/memory.h"
#include "expr/multiprecision.h"
#include "reference/step_size.h"

/* Every name that starts with log_ is a base-2 logarithm. */

typedef struct {
    double log_scale; /* its largest size so far */
    double log_noise; /* below this, it is on its root */
    size_t leading;
} Switch;

typedef struct {
    const Inputs *inputs;
    Jet jet;
    Switch *switches;
    double log_scale;
    mpfr_t t, end, remaining; /* finer than the jet, so that no step is lost in rounding */
    mpfr_t step, elapsed, gap;
} Integrator;

static double state_size(const Jet *jet)
{
    double log_largest = -INFINITY;
    for (size_t i = 0; i < jet->dim; i++)
        log_largest = fmax(log_largest, log_size(jet_state(jet, i)));
    return log_largest;
}

static void integrator_init(Integrator *it, const Inputs *inputs, int bits)
{
    const System *system = inputs->system;
    size_t value_count = system->parameter_count + system->dim;
    mpfr_prec_t precision = jet_precision(bits);
    it->inputs = inputs;
    mpfr_inits2(precision + 64, it->t, it->end, it->remaining, (mpfr_ptr)NULL);
    mpfr_inits2(precision, it->step, it->elapsed, it->gap, (mpfr_ptr)NULL);
    mpfr_set_zero(it->t, 1);

    mpfr_ptr values = mp_array_new(value_count, precision);
    inputs_exact(inputs, values, it->end);
    jet_init(&it->jet, &inputs->recurrences, values, bits);
    for (size_t i = 0; i < system->dim; i++)
        mpfr_set(jet_state(&it->jet, i), values + system->parameter_count + i, MPFR_RNDN);
    mp_array_free(values, value_count);

    it->log_scale = isfinite(state_size(&it->jet)) ? state_size(&it->jet) : 0;
    it->switches = allocate(inputs->recurrences.switch_count, sizeof *it->switches);
    for (size_t s = 0; s < inputs->recurrences.switch_count; s++)
        it->switches[s].log_scale = -INFINITY;
}

static void integrator_free(Integrator *it)
{
    mpfr_clears(it->t, it->end, it->remaining, it->step, it->elapsed, it->gap, (mpfr_ptr)NULL);
    jet_free(&it->jet);
    free(it->switches);
}

/* The step over which the series of the states and the switches converge. */
static double smooth_step(Integrator *it)
{
    const Jet *jet = &it->jet;
    const Recurrences *list = jet->list;
    double log_step = log2(it->inputs->duration / 13);
    for (size_t i = 0; i < jet->dim; i++)
        log_step = fmin(log_step, convergent_step(jet, jet_state(jet, i), it->log_scale));
    for (size_t s = 0; s < list->switch_count; s++) {
        mpfr_srcptr series = jet_item(jet, list->switches[s]);
        double log_scale = fmax(it->switches[s].log_scale, log_size(series));
        it->switches[s].log_scale = log_scale;
        log_step = fmin(log_step, convergent_step(jet, series, isinf(log_scale) ? 0 : log_scale));
    }
    /* A saturated argument may come only half of the way to 0, where its function wakes up. */
    for (size_t s = 0; s < list->saturating_count; s++) {
        mpfr_srcptr series = jet_item(jet, list->saturating[s]);
        if (log_size(series) > 3)
            log_step = sign_keeping_step(jet, series, 0, -1, log_step);
    }
    return log_step;
}

/* What rounding may leave of a switch that is truly 0. */
static double switch_noise(const Jet *jet, Expr item, double log_step)
{
    const Recurrence *recurrence = &jet->list->items[item];
    double log_largest = largest_term(jet, jet_item(jet, item), log_step);
    if (recurrence->rule == RULE_ADD || recurrence->rule == RULE_SUB)
        log_largest = fmax(log_largest, log_size(jet_item(jet, recurrence->a)) - 16);
    return log_largest - jet->bits;
}

/* Gives each switch the sign that its series takes just after the start. True if none changed. */
static bool settle_sides(Integrator *it, double log_step)
{
    Jet *jet = &it->jet;
    bool settled = true;
    for (size_t s = 0; s < jet->list->switch_count; s++) {
        Expr item = jet->list->switches[s];
        Switch *state = &it->switches[s];
        mpfr_srcptr series = jet_item(jet, item);
        state->log_noise = fmax(state->log_noise, switch_noise(jet, item, log_step));
        state->leading = leading_term(jet, series, log_step, state->log_noise);
        int side = state->leading <= jet->order ? mpfr_sgn(series + state->leading) : 0;
        settled = settled && side == jet->sides[item];
        jet->sides[item] = (signed char)side;
    }
    return settled;
}

/* Expands on the sides that the motion then keeps to. False if there are none: each side of some
 * switch drives the motion to the other. */
static bool expand(Integrator *it, double *log_step)
{
    size_t switch_count = it->jet.list->switch_count;
    for (size_t s = 0; s < switch_count; s++)
        it->switches[s].log_noise = -INFINITY;
    for (size_t round = 0; round < 2 * switch_count + 3; round++) {
        jet_expand(&it->jet, it->t);
        *log_step = smooth_step(it);
        if (settle_sides(it, *log_step))
            return true;
    }
    return false;
}

static double step_short_of_switches(const Integrator *it, double log_step)
{
    const Jet *jet = &it->jet;
    for (size_t s = 0; s < jet->list->switch_count; s++)
        if (it->switches[s].leading <= jet->order)
            log_step = sign_keeping_step(jet, jet_item(jet, jet->list->switches[s]),
                                         it->switches[s].leading, 0, log_step);
    return log_step;
}

/* Whether the polynomials still obey the equations `elapsed` into the step. A series cannot vouch
 * for itself: the terms that matter may all lie beyond its order. */
static bool defect_is_small(Integrator *it, mpfr_srcptr elapsed)
{
    Jet *jet = &it->jet;
    const Recurrences *list = jet->list;
    double log_tolerance = log2(4.0 * jet->order) - jet->bits;
    jet_probe(jet, it->t, elapsed);
    for (size_t i = 0; i < jet->dim; i++) {
        jet_slope(jet, it->gap, i, elapsed);
        mpfr_sub(it->gap, it->gap, jet_probed(jet, jet_item(jet, list->roots[i])), MPFR_RNDN);
        if (!(log_size(it->gap) + log_size(it->step) <= it->log_scale + log_tolerance))
            return false;
    }
    for (size_t s = 0; s < list->switch_count; s++) {
        mpfr_ptr series = jet_item(jet, list->switches[s]);
        jet_value(jet, it->gap, series, elapsed);
        mpfr_sub(it->gap, it->gap, jet_probed(jet, series), MPFR_RNDN);
        /* A switch that is NaN lies in a branch that is not taken. */
        if (log_size(it->gap) > fmax(it->switches[s].log_scale, 0) + log_tolerance)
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
    return defect_is_small(it, it->elapsed) && defect_is_small(it, it->step);
}

static bool states_are_finite(const Jet *jet)
{
    for (size_t i = 0; i < jet->dim; i++)
        if (!mpfr_number_p(jet_state(jet, i) + jet->order))
            return false;
    return state_size(jet) < DBL_MAX_EXP - 32;
}

static PassEnd take_step(Integrator *it, Curve *curve)
{
    Jet *jet = &it->jet;
    double log_step;
    if (!expand(it, &log_step))
        return states_are_finite(jet) ? PASS_CHATTERS : PASS_SINGULAR;
    double log_shortest = fmax(log_size(it->t), log_step - jet->bits) - jet->bits - 16;
    if (!states_are_finite(jet) || log_step < log_shortest)
        return PASS_SINGULAR;

    log_step = step_short_of_switches(it, log_step);
    mpfr_set_d(it->step, exp2(log_step - floor(log_step)), MPFR_RNDN);
    mpfr_mul_2si(it->step, it->step, (long)floor(log_step), MPFR_RNDN);
    mpfr_sub(it->remaining, it->end, it->t, MPFR_RNDN);
    bool last = mpfr_cmp(it->step, it->remaining) >= 0;
    if (last)
        mpfr_set(it->step, it->remaining, MPFR_RNDN);
    while (!step_is_verified(it)) {
        last = false;
        mpfr_mul_d(it->step, it->step, 0.6, MPFR_RNDN);
        if (log_size(it->step) < log_shortest)
            return PASS_SINGULAR;
    }

    jet_record(jet, curve, wide_from_mp(it->t), fmax(mpfr_get_d(it->step, MPFR_RNDN), DBL_MIN));
    for (size_t i = 0; i < jet->dim; i++)
        mpfr_set(jet_state(jet, i), jet_probed(jet, jet_state(jet, i)), MPFR_RNDN);
    it->log_scale = fmax(it->log_scale, state_size(jet));
    if (last)
        mpfr_set(it->t, it->end, MPFR_RNDN);
    else
        mpfr_add(it->t, it->t, it->step, MPFR_RNDN);
    return PASS_OK;
}

/* Judges by the pace so far, with room for a slow start. */
static PassEnd outlook(const Inputs *inputs, const Pass *pass, size_t steps, size_t budget)
{
    double done = pass->t_reached / inputs->duration;
    if (steps > budget * fmin(1, 0.05 + 1.5 * done))
        return PASS_TOO_MANY_STEPS;
    if (inputs_expired(inputs))
        return PASS_OUT_OF_TIME;
    /* A pass that is heading for its step budget is left to meet it, whatever the clock says. */
    bool pace_is_known = done > 0.02 && pass->seconds > 1 && steps < budget * done;
    if (pace_is_known &&
        pass->seconds * (1 - done) / done > 2 * (inputs->deadline - clock_seconds()))
        return PASS_OUT_OF_TIME;
    return PASS_OK;
}

Pass taylor_pass(const Inputs *inputs, int bits, size_t step_budget)
{
    size_t dim = inputs->system->dim;
    Pass pass = {.bits = bits, .curve = {.dim = dim, .terms = JET_CURVE_TERMS}};
    double started = clock_seconds();
    Integrator it;
    integrator_init(&it, inputs, bits);
    for (size_t steps = 0; pass.end == PASS_OK && mpfr_less_p(it.t, it.end); steps++) {
        pass.end = outlook(inputs, &pass, steps, step_budget);
        if (pass.end == PASS_OK)
            pass.end = take_step(&it, &pass.curve);
        pass.t_reached = mpfr_get_d(it.t, MPFR_RNDN);
        pass.seconds = clock_seconds() - started;
    }
    pass.scale = exp2(it.log_scale);
    pass.final = allocate(dim, sizeof *pass.final);
    for (size_t i = 0; i < dim; i++)
        pass.final[i] = wide_from_mp(jet_state(&it.jet, i));
    integrator_free(&it);
    return pass;
}

void pass_free(Pass *pass)
{
    free(pass->final);
    pass->final = NULL;
    curve_free(&pass->curve);
}
