/* Lowers one-sided constraints to modes and events.
 *
 * An impact is settled in three stages, at one instant. A hit asks for a jump in its residual's
 * rate. Then contacts drop out of the impact while their impulse would pull, and rejoin it while
 * they would be run into, the first in the list first (Murty's method). Last, the impulses are
 * applied. So the impact respects every constraint that holds, and none of them sticks. */
#include "model/builder.h"

#include "base/memory.h"
#include "model/constraints/constraints.h"

/* A contact's mode. During an impact, one that has dropped out has the negative of its own. */
enum { SLACK, TAUT, REBOUNDING };

/* A hit that is slower than this share of the fastest one so far does not rebound. Its bounces
 * would be lower than the rounding of the first. */
static const char *const rest_share = "1/100000000", *const rest_share_in_float = "1/1000";

typedef struct {
    Builder *builder;
    System *system;
    ExprGraph *graph;
    const Constraints *set;
    Expr impact;           /* 1 while one is being settled */
    Expr *impulses, *move; /* those that make the jumps, and what they take off the velocities */
} Lowering;

static Expr integer(const Lowering *work, long value)
{
    return expr_integer(work->graph, value);
}

static Expr fraction(const Lowering *work, const char *text)
{
    mpq_t value;
    mpq_init(value);
    mpq_set_str(value, text, 10);
    Expr expr = expr_rational(work->graph, value);
    mpq_clear(value);
    return expr;
}

static Expr if_positive(const Lowering *work, Expr test, Expr yes, Expr no)
{
    return expr_apply(work->graph, OP_IF_ABOVE, (Expr[]){test, yes, no});
}

static Expr larger(const Lowering *work, Expr a, Expr b)
{
    return if_positive(work, expr_sub(work->graph, a, b), a, b);
}

static Expr size_of(const Lowering *work, Expr a)
{
    return if_positive(work, a, a, expr_neg(work->graph, a));
}

/* Positive only while the mode has this value. */
static Expr mode_is(const Lowering *work, Expr mode, long value)
{
    Expr gap = expr_sub(work->graph, mode, integer(work, value));
    return expr_sub(work->graph, integer(work, 1), expr_mul(work->graph, gap, gap));
}

/* The share for the precision that it is worked out in, which shows in whether that can tell
 * 1 + 1e-10 from 1. A mode stands in the sum, so that it is not folded away exactly. */
static Expr resting_share(const Lowering *work)
{
    ExprGraph *graph = work->graph;
    Expr whole = expr_add(graph, work->impact, integer(work, 1));
    Expr seen = expr_sub(graph, expr_add(graph, whole, fraction(work, "1/10000000000")), whole);
    return if_positive(work, seen, fraction(work, rest_share), fraction(work, rest_share_in_float));
}

/* G d for constraint k, and the sum of its terms' sizes. */
static Expr along_gradient(const Lowering *work, size_t k, const Expr *d, Expr *size)
{
    size_t n = work->system->dof;
    Expr sum = *size = integer(work, 0);
    for (size_t j = 0; j < n; j++) {
        Expr term = expr_mul(work->graph, work->set->gradients[k * n + j], d[j]);
        sum = expr_add(work->graph, sum, term);
        *size = expr_add(work->graph, *size, size_of(work, term));
    }
    return sum;
}

static void add_set(const Lowering *work, Event *event, Expr leaf, Expr value)
{
    const ExprNode *node = graph_node(work->graph, leaf);
    size_t symbol = node->index + (node->op == OP_STATE ? work->system->parameter_count : 0);
    if (value != leaf)
        *APPEND(event->sets, event->set_count) = (Assignment){symbol, value};
}

/* It fires as `when` becomes positive, and at any event that leaves it so. */
static Event *add_event(const Lowering *work, size_t k, const char *suffix, Expr armed, Expr when)
{
    char *name = constraint_symbol(work->set->items[k].name, suffix);
    Event *event = system_add_event(work->system, name);
    free(name);
    event->place = work->set->items[k].place;
    event->internal = event->level = event->of_constraint = true;
    event->direction = DIRECTION_UP;
    event->armed = armed;
    event->when = when;
    return event;
}

/* What counts as slow, given the speeds that the contact's rate is made of now. */
static Expr raised_slow(const Lowering *work, size_t k)
{
    Expr speed;
    along_gradient(work, k, work->system->rhs, &speed);
    speed = expr_add(work->graph, speed, size_of(work, work->set->rates[k]));
    return larger(work, work->set->items[k].slow,
                  expr_mul(work->graph, resting_share(work), speed));
}

/* The bounces from a rebound at the rate r on would last as long as one at r/(1 - e) does. So that
 * one stands for those that are too slow, and the contact comes to rest at the right time. */
static void add_hit_sets(const Lowering *work, Event *event, size_t k)
{
    ExprGraph *graph = work->graph;
    const Constraint *contact = &work->set->items[k];
    Expr rate = work->set->rates[k], zero = integer(work, 0), one = integer(work, 1);
    Expr slow = raised_slow(work, k);
    Expr limit = expr_mul(graph, integer(work, 2), larger(work, slow, contact->last));

    Expr approach = larger(work, rate, zero), e = contact->restitution;
    Expr plain = expr_mul(graph, e, approach),
         goes_on = expr_sub(graph, plain, expr_add(graph, slow, slow));
    Expr loss = expr_sub(graph, one, e);
    Expr last = expr_div(graph, plain, if_positive(work, loss, loss, one));
    Expr bounces = expr_sub(graph, approach, limit);
    Expr rebound = if_positive(work, bounces, if_positive(work, goes_on, plain, last), zero);
    Expr leaves = larger(work, rebound, expr_sub(graph, expr_neg(graph, rate), limit));

    const struct {
        Expr leaf, value;
    } sets[] = {
        {contact->mode, if_positive(work, leaves, integer(work, REBOUNDING), integer(work, TAUT))},
        {contact->jump, expr_add(graph, approach, rebound)},
        {contact->last, if_positive(work, goes_on, zero, rebound)},
        {work->impact, one},
    };
    /* Both kinds of hit may be due at one instant, and the second changes nothing. Nor does a
     * crossing that is too slow to count, such as rounding makes after a release. */
    Expr creeps = expr_sub(graph, slow, expr_add(graph, approach, approach));
    Expr counts = event->level ? if_positive(work, creeps, zero, one)
                               : larger(work, expr_sub(graph, approach, slow), contact->last);
    counts = if_positive(work, event->armed, counts, zero);
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        add_set(work, event, sets[i].leaf, if_positive(work, counts, sets[i].value, sets[i].leaf));
    add_set(work, event, contact->slow, slow);
}

/* The crossing itself is the hit that users see. A contact that is at or past its limit already,
 * as another's impact or a method's error may leave it, hits once it moves further in. */
static void add_hits(const Lowering *work, size_t k)
{
    Expr slack = mode_is(work, work->set->items[k].mode, SLACK);
    Expr depth = expr_sub(work->graph, work->set->residuals[k], work->set->items[k].give);
    Event *crossing = add_event(work, k, HIT_SUFFIX, slack, depth);
    crossing->internal = crossing->level = false;
    add_hit_sets(work, crossing, k);

    Expr sinking = expr_sub(work->graph, work->set->rates[k], work->set->items[k].slow);
    Expr lesser = if_positive(work, expr_sub(work->graph, depth, sinking), sinking, depth);
    add_hit_sets(work, add_event(work, k, "", slack, lesser), k);
}

/* A pull that is too slight to lift a contact leaves it in place. Otherwise two ends of a rod could
 * lift each other for ever. */
static void add_drop(const Lowering *work, size_t k)
{
    ExprGraph *graph = work->graph;
    const Constraints *set = work->set;
    const Constraint *contact = &set->items[k];
    Expr mobility = set->coupling[k * set->count + k], share = resting_share(work);
    Expr least = integer(work, 0); /* the square of the rate that is a small share of the impact */
    for (size_t l = 0; l < set->count; l++)
        least = expr_add(graph, least, expr_mul(graph, set->items[l].jump, work->impulses[l]));
    least = expr_mul(graph, expr_mul(graph, share, share), expr_mul(graph, mobility, least));

    Expr lift = expr_neg(graph, expr_mul(graph, mobility, work->impulses[k]));
    Expr spare = expr_sub(graph, lift, contact->slow);
    Event *drop = add_event(
        work, k, "", expr_mul(graph, work->impact, contact->mode),
        if_positive(work, spare, expr_sub(graph, expr_mul(graph, lift, lift), least), spare));
    add_set(work, drop, contact->mode, expr_neg(graph, contact->mode));
    add_set(work, drop, contact->slow,
            larger(work, contact->slow, expr_unary(graph, OP_SQRT, size_of(work, least))));
}

static void add_pivots(const Lowering *work, size_t k)
{
    ExprGraph *graph = work->graph;
    add_drop(work, k);
    Expr mode = work->set->items[k].mode, flipped = expr_neg(graph, mode), size;
    Expr unmet =
        expr_sub(graph, work->set->items[k].jump, along_gradient(work, k, work->move, &size));
    Expr rounding =
        expr_mul(graph, resting_share(work), expr_add(graph, size, work->set->items[k].jump));
    add_set(work, add_event(work, k, "", flipped, expr_sub(graph, unmet, rounding)), mode, flipped);
}

static void add_impulses(const Lowering *work)
{
    const System *system = work->system;
    size_t first = 0;
    while (expr_is_zero(work->graph, work->set->items[first].jump))
        first++;
    system->constraints->impulse_event = system->event_count;
    Event *event = add_event(work, first, "", work->impact, work->impact);
    for (size_t j = 0; j < system->dof; j++)
        add_set(work, event, system->rhs[j], expr_sub(work->graph, system->rhs[j], work->move[j]));
    for (size_t k = 0; k < work->set->count; k++) {
        Expr mode = work->set->items[k].mode;
        if (work->set->items[k].one_sided)
            add_set(work, event, mode, larger(work, mode_is(work, mode, TAUT), integer(work, 0)));
        add_set(work, event, work->set->items[k].jump, integer(work, 0));
    }
    add_set(work, event, work->impact, integer(work, 0));
}

/* Whatever residual and rate a contact has while it holds are errors, which must not pass for a hit
 * once it has let go. */
static void add_release(const Lowering *work, size_t k)
{
    ExprGraph *graph = work->graph;
    const Constraint *contact = &work->set->items[k];
    Event *event = add_event(work, k, RELEASE_SUFFIX, contact->mode,
                             expr_neg(graph, work->set->multipliers[k]));
    event->internal = false;
    Expr rate = size_of(work, work->set->rates[k]);
    Expr depth = larger(work, work->set->residuals[k], integer(work, 0));
    Expr creep = expr_add(graph, depth, expr_mul(graph, rate, expr_leaf(graph, OP_TIME, 0)));
    add_set(work, event, contact->mode, integer(work, SLACK));
    add_set(work, event, contact->slow,
            larger(work, raised_slow(work, k), expr_add(graph, rate, rate)));
    add_set(work, event, contact->give,
            expr_add(graph, depth, expr_mul(graph, resting_share(work), size_of(work, creep))));
}

/* What an event's sets add to an expression. */
static Expr change_by(const Lowering *work, const Event *event, Expr expr)
{
    Expr after;
    event_substitute(work->system, event, &expr, 1, &after);
    return after == expr ? integer(work, 0) : expr_sub(work->graph, after, expr);
}

static bool is_disturbed(const Lowering *work, size_t k, size_t user_events)
{
    bool disturbed = false;
    for (size_t e = 0; e < user_events; e++) {
        const Event *event = &work->system->events[e];
        const Constraint *constraint = &work->set->items[k];
        if (!constraint->one_sided &&
            !expr_is_zero(work->graph, change_by(work, event, work->set->residuals[k])))
            error_add(work->builder->err, event->place,
                      "[event %s] sets something that the constraint '%s' depends on, which would "
                      "break it; an event may set velocities, and the constraint then takes its "
                      "share as an impulse",
                      event->name, constraint->name);
        disturbed |= !expr_is_zero(work->graph, change_by(work, event, work->set->rates[k]));
    }
    return disturbed;
}

/* A user's kick is an impact on the constraints that hold, without rebound. A contact that an event
 * moves is slack, until it hits again. */
static void absorb_kick(const Lowering *work, Event *event)
{
    ExprGraph *graph = work->graph;
    Event typed = *event;
    typed.sets = duplicate(event->sets, event->set_count, sizeof *event->sets);
    for (size_t k = 0; k < work->set->count; k++) {
        Expr mode = work->set->items[k].mode, kick = change_by(work, &typed, work->set->rates[k]);
        Expr moved = size_of(work, change_by(work, &typed, work->set->residuals[k]));
        if (work->set->items[k].one_sided)
            add_set(work, event, mode, if_positive(work, moved, integer(work, SLACK), mode));
        add_set(
            work, event, work->set->items[k].jump,
            expr_add(graph, work->set->items[k].jump, constraint_masked(work->system, k, kick)));
    }
    if (event->set_count > typed.set_count)
        add_set(work, event, work->impact, integer(work, 1));
    free(typed.sets);
}

void lower_contacts(Builder *builder)
{
    System *system = builder->system;
    const Constraints *set = system->constraints;
    if (!set || builder_failed(builder))
        return;
    size_t m = set->count, user_events = system->event_count;
    Lowering work = {builder, system, system->graph, set, .impact = EXPR_NONE};
    Expr *jumps = allocate(2 * m + system->dof, sizeof *jumps);
    work.impulses = jumps + m;
    work.move = work.impulses + m;
    for (size_t k = 0; k < m; k++) {
        bool one_sided = set->items[k].one_sided;
        bool can_jump = is_disturbed(&work, k, user_events) || one_sided;
        jumps[k] = set->items[k].jump = can_jump ? declare_mode(builder) : integer(&work, 0);
        set->items[k].slow = one_sided ? declare_mode(builder) : integer(&work, 0);
        set->items[k].last = one_sided ? declare_mode(builder) : integer(&work, 0);
        set->items[k].give = one_sided ? declare_mode(builder) : integer(&work, 0);
        if (can_jump && work.impact == EXPR_NONE)
            work.impact = declare_mode(builder);
    }
    if (work.impact != EXPR_NONE && !builder_failed(builder)) {
        constraints_with_inputs(system, jumps, set->impulses, m, work.impulses);
        constraints_with_inputs(system, jumps, set->correction, system->dof, work.move);
        for (size_t e = 0; e < user_events; e++)
            absorb_kick(&work, &system->events[e]);
        void (*const stages[])(const Lowering *, size_t) = {add_hits, add_pivots, add_release};
        for (size_t s = 0; s < COUNT_OF(stages); s++) {
            if (stages[s] == add_release)
                add_impulses(&work);
            for (size_t k = 0; k < m; k++)
                if (set->items[k].one_sided)
                    stages[s](&work, k);
        }
    }
    free(jumps);
}
