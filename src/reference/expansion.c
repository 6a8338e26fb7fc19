#include "reference/expansion.h"

#include <math.h>

#include "base/memory.h"
#include "reference/step_size.h"

static void add_base(SidedJet *expansion, Expr item)
{
    for (size_t b = 0; b < expansion->base_count; b++)
        if (expansion->bases[b].item == item)
            return;
    *APPEND(expansion->bases, expansion->base_count) = (PowerBase){item, .log_scale = -INFINITY};
}

void expansion_init(SidedJet *expansion, const Recurrences *list, mpfr_srcptr parameters, int bits,
                    double longest_step)
{
    *expansion = (SidedJet){
        .log_scales = allocate(list->root_count, sizeof(double)),
        .log_longest = log2(longest_step),
        .switches = allocate(list->switch_count, sizeof(Switch)),
    };
    jet_init(&expansion->jet, list, parameters, bits);
    for (size_t s = 0; s < list->switch_count; s++)
        expansion->switches[s].log_scale = -INFINITY;
    for (Expr i = 0; i < list->count; i++)
        if (jet_vanishes_with_its_base(&expansion->jet, i))
            add_base(expansion, list->items[i].a);
}

void expansion_free(SidedJet *expansion)
{
    jet_free(&expansion->jet);
    free(expansion->log_scales);
    free(expansion->switches);
    free(expansion->bases);
}

void expansion_raise_scales(SidedJet *expansion, bool shared)
{
    const Jet *jet = &expansion->jet;
    double *log_scales = expansion->log_scales, log_largest = -INFINITY;
    for (size_t i = 0; i < jet->dim; i++) {
        log_scales[i] = fmax(log_scales[i], log_size(jet_state(jet, i)));
        log_largest = fmax(log_largest, log_scales[i]);
    }
    for (size_t i = 0; i < jet->dim && shared; i++)
        log_scales[i] = log_largest;
}

/* The size of an item, or of what it is a difference of, to the bits that it is held to. */
static double magnitude(const Jet *jet, Expr item)
{
    const Recurrence *recurrence = &jet->list->items[item];
    double log_own = log_size(jet_item(jet, item));
    if (recurrence->rule != RULE_ADD && recurrence->rule != RULE_SUB)
        return log_own;
    return fmax(log_own, log_size(jet_item(jet, recurrence->a)) - CANCELLED_BITS);
}

static double switch_step(SidedJet *expansion, size_t s)
{
    const Jet *jet = &expansion->jet;
    Expr item = jet->list->switches[s];
    const Recurrence *recurrence = &jet->list->items[item];
    double *log_scale = &expansion->switches[s].log_scale;
    if (!jet->live[item])
        return INFINITY;
    *log_scale = fmax(*log_scale, magnitude(jet, item));
    if (recurrence->rule == RULE_STATE || isinf(*log_scale))
        return INFINITY;
    return convergent_step(jet, jet_item(jet, item), *log_scale);
}

/* A pulse far ahead leaves no trace in the states' series, so what makes it is watched instead. */
static double step_short_of_pulses(const Jet *jet, double log_step)
{
    const Recurrences *list = jet->list;
    /* A saturated argument may come only half of the way to 0, where its function wakes up. */
    for (size_t s = 0; s < list->saturating_count; s++) {
        mpfr_srcptr series = jet_item(jet, list->saturating[s]);
        if (jet->live[list->saturating[s]] && log_size(series) > 3)
            log_step = sign_keeping_step(jet, series, 0, -1, log_step);
    }
    /* So may a divisor to its root, unless the quotient does not feel that root. */
    for (Expr i = 0; i < list->count; i++)
        if (list->items[i].rule == RULE_DIV && jet->live[i] &&
            terms_grow(jet, jet_item(jet, i), log_step))
            log_step = step_short_of_a_root(jet, jet_item(jet, list->items[i].b), log_step);
    return log_step;
}

static double smooth_step(SidedJet *expansion)
{
    const Jet *jet = &expansion->jet;
    /* A series that was cut short vouches only for its horizon, and a rounding more. */
    const double log_rounding = 0x1p-20;
    double log_step = fmin(expansion->log_longest,
                           jet->degree < jet->order ? jet->log_horizon + log_rounding : INFINITY);
    for (size_t i = 0; i < jet->dim; i++)
        log_step =
            fmin(log_step, convergent_step(jet, jet_state(jet, i), expansion->log_scales[i]));
    for (size_t s = 0; s < jet->list->switch_count; s++)
        log_step = fmin(log_step, switch_step(expansion, s));
    return step_short_of_pulses(jet, log_step);
}

/* The sign that a switch's series takes just after the start; 0 if it stays on its root. */
static int side_taken(SidedJet *expansion, size_t s)
{
    const Jet *jet = &expansion->jet;
    Expr item = jet->list->switches[s];
    Switch *state = &expansion->switches[s];
    mpfr_srcptr series = jet_item(jet, item);
    double log_largest = fmax(largest_term(jet, series, expansion->log_step), magnitude(jet, item));
    state->log_noise = fmax(state->log_noise, log_largest - jet->bits);
    state->leading = leading_term(jet, series, expansion->log_step, state->log_noise);
    return state->leading <= jet->order ? mpfr_sgn(series + state->leading) : 0;
}

/* A switch in a side that is not taken, or an edge beyond a table's ends, is never reached. */
static bool is_out_of_play(SidedJet *expansion, size_t s)
{
    Jet *jet = &expansion->jet;
    const Recurrences *list = jet->list;
    Expr item = list->switches[s];
    if (jet->live[item] && (s < list->branch_count || !mpfr_inf_p(jet_item(jet, item))))
        return false;
    expansion->switches[s].leading = jet->order + 1;
    expansion->switches[s].log_noise = -INFINITY;
    if (s < list->branch_count)
        jet->sides[item] = (signed char)mpfr_sgn(jet_item(jet, item));
    else if (!jet->live[item])
        mpfr_set_nan(jet_item(jet, list->staircases[(s - list->branch_count) / 2]));
    return true;
}

/* Moves a staircase whose argument goes to `side` of edge s, and gives whether it had to. */
static bool change_level(SidedJet *expansion, size_t s, int side)
{
    Jet *jet = &expansion->jet;
    const Recurrences *list = jet->list;
    size_t edge = s - list->branch_count;
    Expr staircase = list->staircases[edge / 2];
    mpfr_ptr level = jet_item(jet, staircase);
    int outward = edge % 2 ? 1 : -1;
    if (side == 0) { /* it rests on the threshold, which belongs to one of the two levels */
        jet_level_at(jet, jet->scratch, staircase, jet_item(jet, list->items[list->switches[s]].b));
        side = mpfr_lessgreater_p(jet->scratch, level) ? outward : 0;
    }
    if (side != outward)
        return false;
    if (expansion->switches[s].leading == 0) { /* it has jumped, perhaps by many levels */
        mpfr_set_nan(level);
        return true;
    }
    mpfr_add_si(level, level, outward, MPFR_RNDN);
    /* The same threshold is now the other edge. */
    Switch *other = &expansion->switches[edge % 2 ? s - 1 : s + 1];
    other->log_noise = fmax(other->log_noise, expansion->switches[s].log_noise);
    return true;
}

/* Puts switch s on the side that its series takes, and gives whether it was there. */
static bool is_settled(SidedJet *expansion, size_t s, size_t round, size_t rounds)
{
    Jet *jet = &expansion->jet;
    if (is_out_of_play(expansion, s))
        return true;
    int side = side_taken(expansion, s);
    if (side == 0 && round > rounds)
        return true;
    if (s >= jet->list->branch_count)
        return !change_level(expansion, s, side);
    signed char *held = &jet->sides[jet->list->switches[s]];
    if (side == *held)
        return true;
    *held = (signed char)(round == rounds ? 0 : side);
    return false;
}

static void forget_noise(SidedJet *expansion)
{
    const Jet *jet = &expansion->jet;
    bool any_rests = false;
    for (size_t b = 0; b < expansion->base_count; b++)
        any_rests = any_rests || jet->resting[expansion->bases[b].item];
    /* What has come to rest is left a rounding away from its root, and must still count as on it.
     */
    for (size_t s = 0; s < jet->list->switch_count; s++) {
        Switch *state = &expansion->switches[s];
        if (state->leading <= jet->order)
            state->log_noise = -INFINITY;
        if (any_rests)
            state->log_noise = fmax(state->log_noise, state->log_scale - jet->bits);
    }
}

/* Expands on the sides that the motion then keeps to. False if there are none. A switch that will
 * not settle is tried on its root, and then on a side that merely keeps the motion there. */
static bool settle_sides(SidedJet *expansion, mpfr_srcptr t)
{
    Jet *jet = &expansion->jet;
    size_t count = jet->list->switch_count, rounds = 2 * count + 3;
    forget_noise(expansion);
    for (size_t round = 1; round <= 2 * rounds; round++) {
        jet_expand(jet, t);
        expansion->log_step = smooth_step(expansion);
        bool settled = true;
        for (size_t s = 0; s < count; s++)
            settled &= is_settled(expansion, s, round, rounds);
        if (settled)
            return true;
    }
    return false;
}

static bool states_are_finite(const Jet *jet)
{
    for (size_t i = 0; i < jet->dim; i++)
        if (!mpfr_number_p(jet_state(jet, i) + jet->order))
            return false;
    return true;
}

/* Puts to rest the bases that have come to 0, to within what a step or the time can resolve. */
static bool rest_arrivals(SidedJet *expansion, mpfr_srcptr t)
{
    const double time_resolution_bits = 8;
    Jet *jet = &expansion->jet;
    bool any = false;
    for (PowerBase *base = expansion->bases; base < expansion->bases + expansion->base_count;
         base++) {
        if (!jet->live[base->item])
            continue;
        mpfr_srcptr series = jet_item(jet, base->item);
        base->log_scale = fmax(base->log_scale, magnitude(jet, base->item));
        if (jet->resting[base->item] || base->released)
            continue;
        double log_rate = log_size(series + 1);
        base->log_noise =
            fmax(base->log_scale, log_rate + log_size(t) + time_resolution_bits) - jet->bits;
        bool is_past = mpfr_sgn(series) <= 0;
        if (log_size(series) <= base->log_noise && (is_past || mpfr_sgn(series + 1) < 0)) {
            base->log_rate = is_past ? INFINITY : log_rate;
            jet->resting[base->item] = any = true;
        }
    }
    return any;
}

/* Releases the bases that do not stay at 0, and those that fall on regardless: a decay that only
 * tends to 0 has not arrived. */
static bool release_movers(SidedJet *expansion)
{
    Jet *jet = &expansion->jet;
    bool any = false;
    for (PowerBase *base = expansion->bases; base < expansion->bases + expansion->base_count;
         base++) {
        if (!jet->resting[base->item])
            continue;
        mpfr_srcptr series = jet_item(jet, base->item);
        bool stays = largest_term(jet, series, expansion->log_step) <= base->log_noise &&
                     log_size(series + 1) < base->log_rate - 1;
        if (!stays) {
            jet->resting[base->item] = false;
            base->released = any = true;
        }
    }
    return any;
}

ExpansionOutcome expansion_make(SidedJet *expansion, mpfr_srcptr t)
{
    for (size_t b = 0; b < expansion->base_count; b++) {
        expansion->bases[b].released = false;
        expansion->bases[b].log_rate = INFINITY;
    }
    bool settled;
    do
        settled = settle_sides(expansion, t);
    while (release_movers(expansion) || rest_arrivals(expansion, t));
    if (!states_are_finite(&expansion->jet))
        return EXPANSION_NOT_FINITE;
    return settled ? EXPANSION_OK : EXPANSION_CHATTERS;
}

double expansion_step_short_of_switches(const SidedJet *expansion)
{
    const Jet *jet = &expansion->jet;
    double log_step = expansion->log_step;
    for (size_t s = 0; s < jet->list->switch_count; s++)
        if (expansion->switches[s].leading <= jet->order)
            log_step = sign_keeping_step(jet, jet_item(jet, jet->list->switches[s]),
                                         expansion->switches[s].leading, 0, log_step);
    return log_step;
}
