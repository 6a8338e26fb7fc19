#include "backend/formulation.h"

#include "expr/tape_rates.h"

enum { CHEAP_RATE_CYCLES = 48 }; /* as op_table counts them */

/* The steps in which a trigger might cross 0 can be picked out only if they are all alike. */
static bool has_crossings(const System *system)
{
    for (size_t e = 0; e < system->event_count; e++)
        if (system->events[e].when != EXPR_NONE)
            return true;
    return false;
}

static bool has_member_lanes(const Scheme *scheme, const System *system)
{
    const EngineDescriptor *engine = engine_of(scheme->method);
    return scheme->lanes && scheme->precision == PRECISION_DOUBLE &&
           (scheme->adaptive ? engine->adaptive_lanes && !has_crossings(system)
                             : engine->member_lanes) &&
           scheme->stabilise == STABILISE_NONE &&
           !(scheme->locate_events && system->switch_count) && !system->events_act &&
           !(scheme->method->traits & (METHOD_NEEDS_CONSERVATION | METHOD_NEEDS_CONSTRAINTS));
}

/* At fixed steps the packs of cheap rates overlap well enough, and turns would only add work. */
static bool gains_from_turns(const Scheme *scheme, const System *system)
{
    const EngineDescriptor *engine = engine_of(scheme->method);
    if (system->dim > engine->turns.most_states)
        return false;
    if (scheme->adaptive || scheme->method->order < engine->turns.least_order)
        return scheme->adaptive;
    Tape tape = tape_new(system->graph, system->rhs, system->dim);
    bool slow = false;
    for (const ExprNode *node = tape.nodes; node < tape.nodes + tape.count; node++)
        slow |= node_varies(node) && op_table[node->op].cycles > op_table[OP_MUL].cycles;
    tape_free(&tape);
    return slow;
}

/* It nearly halves the passes, but the rates take 2.5 times the work. So it pays where a pass is
 * mostly its matrix product. A float has too little range for second derivatives in any unit. */
static bool gains_from_differentiating(const Scheme *scheme, const System *system)
{
    if (scheme->method->engine != ENGINE_ADAPTIVE_COLLOCATION || system->second_order ||
        scheme->precision == PRECISION_FLOAT)
        return false;
    Tape tape = tape_new(system->graph, system->rhs, system->dim);
    size_t cycles = 0;
    for (const ExprNode *node = tape.nodes; node < tape.nodes + tape.count; node++)
        cycles += node->uses & USES_STATE ? op_table[node->op].cycles : 0;
    bool gains = tape_is_smooth(&tape) && cycles <= CHEAP_RATE_CYCLES * system->dim;
    tape_free(&tape);
    return gains;
}

Formulation formulation_of(const Scheme *scheme, const System *system, int vector_lanes)
{
    const Method *method = scheme->method;
    const EngineDescriptor *engine = engine_of(method);
    Formulation form = {.header = engine->header ? engine->header : method->data, .lanes = 1};

    if (method->traits & METHOD_NEEDS_CONSTRAINTS)
        return (Formulation){"steppers/rattle.h", .implicit = true, .holds_constraints = true,
                             .lanes = 1};
    form.holds_constraints = scheme->stabilise == STABILISE_PROJECT;

    bool implicit_moves = engine->implicit_header && !system->partition.separable;
    if (implicit_moves)
        form.header = engine->implicit_header;
    form.implicit = engine->implicit || implicit_moves;
    /* With constant masses, or forces free of velocity, a step in (q, v) is already symplectic. */
    form.canonical = engine->canonical && system->lagrangian && system->velocity_dependent &&
                     !system->constant_mass;
    bool has_momenta = form.canonical || system_has_momenta(system);
    form.in_parts = implicit_moves || (engine->stage_lanes && has_momenta);
    form.differentiated = !form.in_parts && gains_from_differentiating(scheme, system);
    /* Those left out take the system as y' = f, and use its own Jacobian or energy. */
    form.mirrored = system->backward && system->dof > 0 && !form.canonical && !engine->users_code &&
                    !(method->traits & (METHOD_NEEDS_JACOBIAN | METHOD_NEEDS_CONSERVATION));

    if (scheme->precision != PRECISION_DOUBLE)
        return form;
    form.member_lanes = has_member_lanes(scheme, system);
    form.in_turns = form.member_lanes && !form.implicit && gains_from_turns(scheme, system);
    if (form.member_lanes)
        form.lanes = vector_lanes;
    else if (engine->stage_lanes)
        form.lanes = method->order / 2 < vector_lanes ? method->order / 2 : vector_lanes;
    return form;
}

System scheme_system(const Scheme *scheme, const System *system)
{
    System seen = *system;
    if (scheme->stabilise == STABILISE_BAUMGARTE) {
        seen.velocity_dependent = true;
        seen.partition.separable = false;
    }
    return seen;
}

const Expr *formulation_rhs(const Formulation *form, const System *system)
{
    return form->canonical ? system->canonical.rhs : system->rhs;
}
