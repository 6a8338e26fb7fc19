#include "reference/events.h"

#include <math.h>

#include "base/memory.h"
#include "expr/multiprecision.h"
#include "model/sliding/sliding.h"
#include "reference/step_size.h"

static const Event *event_of(const EventWatcher *watcher, size_t e)
{
    return &watcher->inputs->system->events[e];
}

static size_t scratch_size(const System *system)
{
    return 2 * system->dim + system->parameter_count + system->event_count;
}

static void update_armed(EventWatcher *watcher)
{
    tape_evaluate_mpfr(&watcher->armed, NULL, NULL, watcher->parameters, watcher->scratch);
    for (size_t e = 0, trigger = 0; e < watcher->count; e++) {
        EventWatch *watch = &watcher->watches[e];
        watch->armed = mpfr_sgn(watcher->scratch + e) > 0;
        if (watch->item != EXPR_NONE)
            watcher->expansion->jet.watched[trigger++] = watch->armed;
    }
}

static Tape tape_of_sets(const System *system, const Event *event)
{
    Expr *roots = allocate(event->set_count, sizeof *roots);
    for (size_t i = 0; i < event->set_count; i++)
        roots[i] = event->sets[i].value;
    Tape tape = tape_new(system->graph, roots, event->set_count);
    free(roots);
    return tape;
}

static void evaluate_constant(mpfr_ptr out, const EventWatcher *watcher, Expr expr)
{
    Tape tape = tape_new(watcher->inputs->system->graph, &expr, 1);
    tape_evaluate_mpfr(&tape, NULL, NULL, watcher->parameters, out);
    tape_free(&tape);
}

void watcher_init(EventWatcher *watcher, const Inputs *inputs, Pass *pass, SidedJet *expansion,
                  mpfr_ptr parameters, mpfr_prec_t time_precision)
{
    const System *system = inputs->system;
    size_t count = inputs->event_count;
    *watcher = (EventWatcher){
        inputs,
        pass,
        expansion,
        parameters,
        .watches = allocate(count, sizeof(EventWatch)),
        .count = count,
        .after = mp_array_new(3 * count, time_precision),
        .scratch = mp_array_new(scratch_size(system), mpfr_get_prec(parameters)),
        .log_scales = allocate(inputs->recurrences.count, sizeof(double)),
    };
    watcher->every = watcher->after + count;
    watcher->next = watcher->every + count;
    mpfr_init2(watcher->gap, time_precision);
    Expr *armed = allocate(count, sizeof *armed);
    for (size_t e = 0, trigger = 0; e < count; e++) {
        const Event *event = event_of(watcher, e);
        bool ticks = event->when == EXPR_NONE;
        watcher->watches[e] = (EventWatch){
            ticks ? EXPR_NONE : inputs->recurrences.triggers[trigger++],
            tape_of_sets(system, event),
            .reading.root = {.log_scale = -INFINITY, .leading = SIZE_MAX},
            .fired_at = {wide_of(NAN), wide_of(NAN), wide_of(NAN)},
        };
        armed[e] = event->armed;
        evaluate_constant(watcher->after + e, watcher, event->after);
        mpfr_set_inf(watcher->next + e, 1);
        if (ticks) {
            evaluate_constant(watcher->every + e, watcher, event->every);
            mpfr_set(watcher->next + e, watcher->after + e, MPFR_RNDN);
        }
    }
    watcher->armed = tape_new(system->graph, armed, count);
    free(armed);
    update_armed(watcher);
}

void watcher_free(EventWatcher *watcher)
{
    for (size_t e = 0; e < watcher->count; e++)
        tape_free(&watcher->watches[e].sets);
    tape_free(&watcher->armed);
    mp_array_free(watcher->after, 3 * watcher->count);
    mp_array_free(watcher->scratch, scratch_size(watcher->inputs->system));
    mpfr_clear(watcher->gap);
    free(watcher->watches);
    free(watcher->log_scales);
}

/* Whether it is `time` by t, to within an instant. */
static bool has_come(EventWatcher *watcher, mpfr_srcptr time, mpfr_srcptr t)
{
    mpfr_sub(watcher->gap, time, t, MPFR_RNDN);
    return mpfr_sgn(watcher->gap) <= 0 ||
           log_size(watcher->gap) <= log_size(t) - sure_share * watcher->pass->bits;
}

/* Gives whether any tick is due, and tells the jet how near the next is. */
static bool find_ticks(EventWatcher *watcher, mpfr_srcptr t)
{
    bool any = false;
    double *log_horizon = &watcher->expansion->jet.log_horizon;
    *log_horizon = INFINITY;
    for (size_t e = 0; e < watcher->count; e++) {
        EventWatch *watch = &watcher->watches[e];
        watch->due = watch->item == EXPR_NONE && has_come(watcher, watcher->next + e, t);
        if (watch->due) {
            mpfr_mul_ui(watcher->next + e, watcher->every + e, ++watch->ticks, MPFR_RNDN);
            mpfr_add(watcher->next + e, watcher->next + e, watcher->after + e, MPFR_RNDN);
        }
        mpfr_sub(watcher->gap, watcher->next + e, t, MPFR_RNDN);
        *log_horizon = fmin(*log_horizon, log_size(watcher->gap));
        any |= watch->due;
    }
    return any;
}

typedef enum {
    READ_ALONG,      /* the motion */
    READ_AT_INSTANT, /* again, since something is due here */
    READ_AFTER_SETS, /* whose jumps are no crossings */
} ReadingKind;

static bool is_crossing(const EventWatcher *watcher, size_t e, const TriggerReading *before,
                        ReadingKind kind)
{
    const Event *event = event_of(watcher, e);
    const EventWatch *watch = &watcher->watches[e];
    const TriggerReading *now = &watch->reading;
    bool is_beyond = now->side != 0 && now->side == event->direction;
    if (event->level)
        return is_beyond;
    if (watch->has_acted)
        return false;
    /* One with no past has not crossed, but a barrier must not be passed from its root. */
    bool has_jumped = kind == READ_AFTER_SETS && !(before->is_near_root && now->is_near_root);
    bool has_rested = before->side == 0 && before->is_near_root;
    if (!watcher->started || has_jumped || has_rested)
        return event->set_count && now->is_near_root && is_beyond;
    /* To come to rest on 0 is to cross it, but to become undefined is not. */
    return before->side != 0 && now->side != before->side &&
           (now->side != 0 || (now->is_near_root && kind != READ_AFTER_SETS)) &&
           event->direction != before->side;
}

/* Marks the triggers that are due, and gives whether there are any. */
static bool read_triggers(EventWatcher *watcher, mpfr_srcptr t, ReadingKind kind)
{
    if (watcher->inputs->recurrences.trigger_count == 0)
        return false;
    trigger_scales(watcher->log_scales, watcher->expansion);
    /* A switch within a trigger may wake up on its root, and show no size of its own there. */
    const Jet *jet = &watcher->expansion->jet;
    for (size_t s = 0; s < jet->list->branch_count; s++) {
        Expr item = jet->list->switches[s];
        double *log_scale = &watcher->expansion->switches[s].log_scale;
        if (jet->live[item])
            *log_scale = fmax(*log_scale, watcher->log_scales[item] - CANCELLED_BITS);
    }
    bool any = false;
    for (size_t e = 0; e < watcher->count; e++) {
        EventWatch *watch = &watcher->watches[e];
        if (watch->item == EXPR_NONE)
            continue;
        if (!watch->armed) {
            watch->reading =
                (TriggerReading){.root = {watch->reading.root.log_scale, .leading = SIZE_MAX}};
            watch->due = false;
            continue;
        }
        TriggerReading before = watch->reading;
        const TriggerReading *now = &watch->reading;
        trigger_read(&watch->reading, watcher->expansion, watch->item,
                     watcher->log_scales[watch->item], kind != READ_ALONG);
        bool crosses =
            is_crossing(watcher, e, &before, kind) && has_come(watcher, watcher->after + e, t);
        watch->due = crosses || (watch->due && !event_of(watcher, e)->level);
        watch->stalls = watch->has_acted && isinf(now->log_lost_time) && now->is_near_root &&
                        now->side == before.side && before.root.leading == 1 &&
                        now->root.leading > 1 && now->root.leading <= watcher->expansion->jet.order;
        watch->has_acted = false;
        any |= watch->due;
    }
    return any;
}

static void make_sets(EventWatcher *watcher, size_t e, mpfr_srcptr t)
{
    const System *system = watcher->inputs->system;
    const Event *event = event_of(watcher, e);
    Jet *jet = &watcher->expansion->jet;
    mpfr_ptr state = watcher->scratch, values = state + system->dim;
    for (size_t i = 0; i < system->dim; i++)
        mpfr_set(state + i, jet_state(jet, i), MPFR_RNDN);
    tape_evaluate_mpfr(&watcher->watches[e].sets, t, state, watcher->parameters, values);
    for (size_t i = 0; i < event->set_count; i++) {
        size_t symbol = event->sets[i].symbol;
        mpfr_set(symbol < system->parameter_count
                     ? watcher->parameters + symbol
                     : jet_state(jet, symbol - system->parameter_count),
                 values + i, MPFR_RNDN);
    }
    if (watcher->pass->firings.held_count) {
        jet_set_parameters(jet, watcher->parameters);
        update_armed(watcher);
    }
}

static void copy_state(double *out, const Jet *jet)
{
    for (size_t i = 0; i < jet->dim; i++)
        out[i] = mpfr_get_d(jet_state(jet, i), MPFR_RNDN);
}

static void fire(EventWatcher *watcher, size_t e, mpfr_srcptr t)
{
    const System *system = watcher->inputs->system;
    EventWatch *watch = &watcher->watches[e];
    TrueFirings *firings = &watcher->pass->firings;
    Wide now = wide_from_mp(t);
    size_t index = firings_add(firings, now, e);
    copy_state(firings_before(firings, index), &watcher->expansion->jet);
    if (event_of(watcher, e)->set_count)
        make_sets(watcher, e, t);
    watch->has_acted = event_of(watcher, e)->set_count > 0;
    copy_state(firings_after(firings, index), &watcher->expansion->jet);
    double *held = firings_held(firings, index);
    for (size_t i = 0; i < system->parameter_count; i++)
        if (system->symbols[i].held)
            *held++ = mpfr_get_d(watcher->parameters + i, MPFR_RNDN);

    watcher->pass->stopped |= event_of(watcher, e)->stop;
    watch->due = false;
    if (wide_difference(now, watch->fired_at[0]) != 0) {
        watch->fired_at[2] = watch->fired_at[1];
        watch->fired_at[1] = watch->fired_at[0];
        watch->fired_at[0] = now;
    }
}

/* Ends the pass if an event that has just fired will fire again before the time can tell. The
 * intervals that are left are summed as a geometric series. */
static bool piles_up(EventWatcher *watcher, size_t e, mpfr_srcptr t)
{
    const EventWatch *watch = &watcher->watches[e];
    if (watch->item == EXPR_NONE || wide_difference(watch->fired_at[0], wide_from_mp(t)) != 0)
        return false;
    double last = wide_difference(watch->fired_at[0], watch->fired_at[1]);
    double ratio = last / wide_difference(watch->fired_at[1], watch->fired_at[2]);
    double bits = watcher->pass->bits;
    bool loses_a_bounce = watch->armed && event_of(watcher, e)->set_count &&
                          watch->reading.log_lost_time < log_size(t) - bits / 4;
    if (!loses_a_bounce && !(watch->armed && watch->stalls) &&
        !(log2(last) < log_size(t) - bits / 2))
        return false;
    watcher->pass->culprit = e;
    watcher->pass->time_beyond = ratio < 1 && !watch->stalls ? last * ratio / (1 - ratio) : 0;
    return true;
}

/* The first event that is due, among the level-triggered ones or the others; else the count. */
static size_t first_due(const EventWatcher *watcher, bool level)
{
    size_t e = 0;
    while (e < watcher->count && !(watcher->watches[e].due && watcher->watches[e].armed &&
                                   event_of(watcher, e)->level == level))
        e++;
    return e;
}

static ExpansionOutcome expand_after_sets(EventWatcher *watcher, mpfr_srcptr t)
{
    expansion_raise_scales(watcher->expansion, !watcher->pass->floors);
    ExpansionOutcome outcome = expansion_make(watcher->expansion, t);
    read_triggers(watcher, t, READ_AFTER_SETS);
    return outcome;
}

PassEnd watcher_expand(EventWatcher *watcher, mpfr_srcptr t, bool is_last,
                       ExpansionOutcome *outcome)
{
    bool any = find_ticks(watcher, t);
    /* With nothing but ticks, the series from before them are of no use. */
    bool is_stale = any && watcher->inputs->recurrences.trigger_count == 0;
    if (!is_stale)
        *outcome = expansion_make(watcher->expansion, t);
    any |= read_triggers(watcher, t, READ_ALONG);
    if (any || is_last)
        any |= read_triggers(watcher, t, READ_AT_INSTANT);
    watcher->started = true;
    if (!any)
        return PASS_OK;

    /* A round is all the ordinary events that are due, or else the first level-triggered one. */
    const size_t round_limit = 64 + 8 * watcher->count * watcher->count;
    for (size_t round = 0; !watcher->pass->stopped; round++) {
        bool level = first_due(watcher, false) == watcher->count;
        size_t e = first_due(watcher, level);
        if (e == watcher->count)
            break;
        bool has_no_answer =
            e >= system_own(watcher->inputs->system)->event_count && event_of(watcher, e)->stop;
        if (round == round_limit || has_no_answer) {
            watcher->pass->culprit = e;
            return level ? PASS_CYCLES : PASS_PILES_UP;
        }
        do {
            is_stale |= event_of(watcher, e)->set_count > 0;
            fire(watcher, e, t);
        } while (!level && (e = first_due(watcher, false)) < watcher->count);
        if (is_stale)
            *outcome = expand_after_sets(watcher, t);
        is_stale = false;
    }
    for (size_t e = 0; e < watcher->count && !watcher->pass->stopped && !is_last; e++)
        if (piles_up(watcher, e, t))
            return PASS_PILES_UP;
    return PASS_OK;
}

double watcher_step_short_of_triggers(const EventWatcher *watcher, double log_step)
{
    const Jet *jet = &watcher->expansion->jet;
    for (const EventWatch *watch = watcher->watches; watch < watcher->watches + watcher->count;
         watch++)
        if (watch->reading.root.leading <= jet->order)
            log_step = sign_keeping_step(jet, jet_item(jet, watch->item),
                                         watch->reading.root.leading, 0, log_step);
    return log_step;
}

mpfr_srcptr watcher_next_halt(const EventWatcher *watcher, mpfr_srcptr end)
{
    mpfr_srcptr halt = end;
    for (size_t e = 0; e < watcher->count; e++)
        if (mpfr_less_p(watcher->next + e, halt))
            halt = watcher->next + e;
    /* A tick that is a rounding short of the end is at the end. */
    double left = mpfr_get_d(end, MPFR_RNDN) - mpfr_get_d(halt, MPFR_RNDN);
    return left == 0 && wide_difference(wide_from_mp(end), wide_from_mp(halt)) <=
                            exp2(log_size(end) - sure_share * watcher->pass->bits)
               ? end
               : halt;
}
