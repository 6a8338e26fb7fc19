/* The events that settle the modes. All are level-triggered, so at an instant the first that
 * applies fires, and then again, until none does. For several surfaces that is Murty's pivoting. */
#include "model/sliding/sliding.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "expr/subgraph.h"
#include "model/sliding/field.h"

/* Each surface has these. All are 1 or 0, but for the slack. */
typedef enum {
    MODE_ABOVE,
    MODE_STUCK,
    MODE_TURNED,  /* at this instant it has come from the other side */
    MODE_SETTLED, /* 0 only during an instant at which it is on the surface, and at the start */
    MODE_SLACK,   /* how far past the surface it may go without crossing */
    MODES_EACH
} SurfaceMode;

typedef struct {
    System *form;
    ExprGraph *graph;
    size_t first_mode;
    SlidingPrecision precision;
    SlidingField field;
    Expr zero, one;
} SlidingLowering;

static size_t mode_symbol(const SlidingLowering *work, size_t surface, SurfaceMode mode)
{
    return work->first_mode + surface * MODES_EACH + mode;
}

static Expr mode_of(const SlidingLowering *work, size_t surface, SurfaceMode mode)
{
    return expr_leaf(work->graph, OP_PARAMETER, (uint32_t)mode_symbol(work, surface, mode));
}

static Expr opposite(const SlidingLowering *work, Expr flag)
{
    return expr_sub(work->graph, work->one, flag);
}

static Expr times(const SlidingLowering *work, Expr a, Expr b)
{
    return expr_mul(work->graph, a, b);
}

static Expr half_to_the(const SlidingLowering *work, int power)
{
    return expr_binary(work->graph, OP_POW, expr_integer(work->graph, 2),
                       expr_integer(work->graph, -power));
}

/* Valid until the next is added. */
static Event *add_event(const SlidingLowering *work, Expr armed, Expr when)
{
    static char name[] = "sliding";
    System *form = work->form;
    form->events = reallocate(form->events, form->event_count + 1, sizeof *form->events);
    form->events[form->event_count] = (Event){name,
                                              .internal = true,
                                              .when = when,
                                              .direction = DIRECTION_UP,
                                              .every = EXPR_NONE,
                                              .after = work->zero,
                                              .level = true,
                                              .armed = armed};
    return &form->events[form->event_count++];
}

static void set_mode(const SlidingLowering *work, Event *event, size_t surface, SurfaceMode mode,
                     Expr value)
{
    *APPEND(event->sets, event->set_count) = (Assignment){mode_symbol(work, surface, mode), value};
}

/* What points from the present side of a surface to its other side is positive. */
static Expr inward(const SlidingLowering *work, size_t i, Expr value)
{
    return expr_if(work->graph, mode_of(work, i, MODE_ABOVE), expr_neg(work->graph, value), value);
}

/* What rounding, of the states and of the time, can put into a function. */
static Expr noise_of(const SlidingLowering *work, const SurfaceField *surface, int bits)
{
    ExprGraph *graph = work->graph;
    double span = work->precision.series_span;
    Expr t = span > 0 ? half_to_the(work, -ilogb(span)) : expr_leaf(graph, OP_TIME, 0);
    Expr rates = expr_add(graph, times(work, surface->rate, surface->rate),
                          times(work, surface->pull, surface->pull));
    Expr squares = expr_add(graph, surface->size, times(work, times(work, t, t), rates));
    return times(work, half_to_the(work, bits), expr_unary(graph, OP_SQRT, squares));
}

/* It is not on the surface after all: at the start, or once a jump has moved one of the two. */
static void add_parting(const SlidingLowering *work, size_t i)
{
    ExprGraph *graph = work->graph;
    const SurfaceField *surface = &work->field.surfaces[i];
    Expr armed = opposite(work, mode_of(work, i, MODE_SETTLED));
    if (surface->may_jump || system_own(work->form)->events_act)
        armed = expr_add(graph, armed, mode_of(work, i, MODE_STUCK));
    Expr noise = noise_of(work, surface, work->precision.bits), g = surface->function;
    Expr triggers[] = {expr_sub(graph, g, noise), expr_sub(graph, expr_neg(graph, g), noise)};
    size_t count = COUNT_OF(triggers);
    if (work->precision.series_span == 0) { /* only the value counts, and not its own rounding */
        Expr below = expr_if(graph, triggers[--count], work->one, expr_neg(graph, work->one));
        triggers[0] = expr_if(graph, triggers[0], work->one, below);
    }
    for (size_t k = 0; k < count; k++) {
        Event *event = add_event(work, armed, triggers[k]);
        set_mode(work, event, i, MODE_STUCK, work->zero);
        set_mode(work, event, i, MODE_SETTLED, work->one);
    }
}

static void add_crossing(const SlidingLowering *work, size_t i)
{
    Expr depth = inward(work, i, work->field.surfaces[i].function);
    Event *event = add_event(
        work,
        times(work, mode_of(work, i, MODE_SETTLED), opposite(work, mode_of(work, i, MODE_STUCK))),
        expr_sub(work->graph, depth, mode_of(work, i, MODE_SLACK)));
    set_mode(work, event, i, MODE_ABOVE, opposite(work, mode_of(work, i, MODE_ABOVE)));
    set_mode(work, event, i, MODE_TURNED, work->one);
    set_mode(work, event, i, MODE_SETTLED, work->zero);
    set_mode(work, event, i, MODE_SLACK, work->zero);
}

/* A side that pushes onto the surface gives way to the other, and if that does too, it sticks. */
static void add_sticking(const SlidingLowering *work, size_t i)
{
    Expr push = inward(work, i, work->field.surfaces[i].rate),
         turned = mode_of(work, i, MODE_TURNED);
    Expr undecided = times(work, opposite(work, mode_of(work, i, MODE_SETTLED)),
                           opposite(work, mode_of(work, i, MODE_STUCK)));
    Event *event = add_event(work, times(work, undecided, opposite(work, turned)), push);
    set_mode(work, event, i, MODE_ABOVE, opposite(work, mode_of(work, i, MODE_ABOVE)));
    set_mode(work, event, i, MODE_TURNED, work->one);
    event = add_event(work, times(work, undecided, turned), push);
    set_mode(work, event, i, MODE_ABOVE, work->zero);
    set_mode(work, event, i, MODE_STUCK, work->one);
}

/* It leaves at a tangent, so without slack, rounding could have it cross back at once. */
static void add_leaving(const SlidingLowering *work, size_t i)
{
    ExprGraph *graph = work->graph;
    const SurfaceField *surface = &work->field.surfaces[i];
    Expr excess = expr_sub(graph, surface->weight, work->one);
    Event *event =
        add_event(work, mode_of(work, i, MODE_STUCK), times(work, surface->weight, excess));
    set_mode(work, event, i, MODE_ABOVE,
             expr_if(graph, expr_add(graph, surface->weight, excess), work->one, work->zero));
    set_mode(work, event, i, MODE_STUCK, work->zero);
    set_mode(work, event, i, MODE_TURNED, work->one);
    if (work->precision.series_span == 0) /* an eighth of what counts as on the surface */
        set_mode(work, event, i, MODE_SLACK, noise_of(work, surface, work->precision.bits + 3));
}

static void add_doubt(const SlidingLowering *work, size_t count)
{
    ExprGraph *graph = work->graph;
    if (work->field.doubts == work->zero)
        return;
    Expr others_stuck = expr_integer(graph, -1);
    for (size_t i = 0; i < count; i++)
        others_stuck = expr_add(graph, others_stuck, mode_of(work, i, MODE_STUCK));
    Expr when = expr_sub(graph, work->field.doubts, half_to_the(work, 1));
    add_event(work, others_stuck, when)->stop = true;
}

/* Ends the instant, with the state exactly on the surfaces that hold it. */
static void add_settling(const SlidingLowering *work, size_t count)
{
    Expr unsettled = work->zero;
    for (size_t i = 0; i < count; i++)
        unsettled =
            expr_add(work->graph, unsettled, opposite(work, mode_of(work, i, MODE_SETTLED)));
    Event *event = add_event(work, unsettled, work->one);
    for (size_t i = 0; i < count; i++)
        set_mode(work, event, i, MODE_SETTLED, work->one);
    for (uint32_t k = 0; k < work->form->dim; k++)
        if (work->field.settled[k] != expr_leaf(work->graph, OP_STATE, k))
            *APPEND(event->sets, event->set_count) =
                (Assignment){work->form->parameter_count + k, work->field.settled[k]};
}

static void add_events(const SlidingLowering *work, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        add_parting(work, i);
        add_crossing(work, i);
    }
    add_doubt(work, count);
    for (size_t i = 0; i < count; i++) {
        add_sticking(work, i);
        add_leaving(work, i);
    }
    add_settling(work, count);
}

/* Gives the form symbols and events of its own, with room for `added` parameters. */
static void add_parameters(System *form, size_t added)
{
    const System *own = system_own(form);
    form->parameter_count += added;
    form->symbols = allocate(form->parameter_count + form->dim, sizeof(Symbol));
    form->states = form->symbols + form->parameter_count;
    memcpy(form->symbols, own->symbols, own->parameter_count * sizeof(Symbol));
    memcpy(form->states, own->states, own->dim * sizeof(Symbol));
    for (size_t i = own->parameter_count; i < form->parameter_count; i++)
        form->symbols[i] = (Symbol){.held = true, .hidden = true};
    form->held_count += added;

    form->events = allocate(own->event_count, sizeof(Event));
    form->events_act = true;
    for (size_t e = 0; e < own->event_count; e++) {
        Event *event = &form->events[e];
        *event = own->events[e];
        event->sets = allocate(event->set_count, sizeof(Assignment));
        for (size_t i = 0; i < event->set_count; i++) {
            event->sets[i] = own->events[e].sets[i];
            event->sets[i].symbol += event->sets[i].symbol >= own->parameter_count ? added : 0;
        }
    }
}

static void take_rates(System *form, const Expr *rhs)
{
    ExprGraph *graph = form->graph;
    form->rhs = duplicate(rhs, form->dim, sizeof(Expr));
    Subgraph switches = expr_switches(graph, rhs, form->dim);
    form->switches = switches.nodes;
    form->switch_count = switches.count;
    CanonicalForm *canonical = &form->canonical;
    if (!canonical->rhs)
        return;
    canonical->rhs = allocate(form->dim, sizeof(Expr));
    for (size_t k = 0; k < form->dim; k++)
        canonical->rhs[k] = expr_time_derivative(graph, canonical->from_state[k], rhs);
    expr_substitute(graph, canonical->rhs, form->dim, canonical->to_state, canonical->rhs);
}

static System *lower(const System *own, const Surfaces *surfaces, SlidingPrecision precision)
{
    ExprGraph *graph = own->graph;
    size_t count = surfaces->count;
    System *form = duplicate(own, 1, sizeof *own);
    Sliding *sliding = form->sliding = allocate(1, sizeof *sliding);
    *sliding = (Sliding){*own, .mode_count = count * MODES_EACH + 1}; /* the last stays 0 */
    add_parameters(form, 1 + sliding->mode_count);

    SlidingLowering work = {form,
                            graph,
                            own->parameter_count + 1,
                            precision,
                            .zero = expr_integer(graph, 0),
                            .one = expr_integer(graph, 1)};
    Expr *above = allocate(2 * count, sizeof *above), *stuck = above + count;
    for (size_t i = 0; i < count; i++) {
        above[i] = mode_of(&work, i, MODE_ABOVE);
        stuck[i] = mode_of(&work, i, MODE_STUCK);
    }
    work.field = field_new(own, surfaces, (SurfaceSides){above, stuck},
                           expr_leaf(graph, OP_PARAMETER, (uint32_t)form->parameter_count - 1),
                           half_to_the(&work, precision.bits));
    add_events(&work, count);
    take_rates(form, work.field.rhs);
    if (work.field.drifts)
        sliding->settled = duplicate(work.field.settled, form->dim, sizeof(Expr));
    field_free(&work.field);
    free(above);
    return form;
}

System *sliding_form_new(const System *system, SlidingPrecision precision)
{
    if (!may_have_surfaces(system))
        return NULL;
    System own = *system, *form = NULL;
    own.graph = graph_copy(system->graph);
    Surfaces surfaces = surfaces_find(&own);
    if (surfaces.count > 0 && surfaces.count <= SURFACE_LIMIT)
        form = lower(&own, &surfaces, precision);
    else
        graph_free(own.graph);
    surfaces_free(&surfaces);
    if (!form || graph_size(form->graph) <= GRAPH_LIMIT)
        return form;
    sliding_form_free(form);
    return NULL;
}

bool sliding_is_stuck(const System *form, const double *held)
{
    const double *modes = held + system_own(form)->held_count + 1;
    bool stuck = false;
    for (size_t m = MODE_STUCK; m < form->sliding->mode_count; m += MODES_EACH)
        stuck |= modes[m] > 0;
    return stuck;
}

void sliding_form_free(System *form)
{
    if (!form)
        return;
    for (size_t e = 0; e < form->event_count; e++)
        free(form->events[e].sets);
    void *parts[] = {form->events,        form->symbols,          form->rhs,    form->switches,
                     form->canonical.rhs, form->sliding->settled, form->sliding};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        free(parts[i]);
    graph_free(form->graph);
    free(form);
}
