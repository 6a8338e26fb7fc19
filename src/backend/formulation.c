#include "backend/formulation.h"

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
    /* Those left out take the system as y' = f, and use its own Jacobian or energy. */
    form.mirrored = system->backward && system->dof > 0 && !form.canonical && !engine->users_code &&
                    !(method->traits & (METHOD_NEEDS_JACOBIAN | METHOD_NEEDS_CONSERVATION));

    if (scheme->precision != PRECISION_DOUBLE)
        return form;
    form.member_lanes = has_member_lanes(scheme, system);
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
