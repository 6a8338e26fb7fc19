#include "backend/form.h"

static const struct {
    const char *header;
    bool vectorises; /* at fixed steps, across members */
} engines[ENGINE_COUNT] = {
    [ENGINE_TEXTBOOK] = {NULL, true},
    [ENGINE_RUNGE_KUTTA] = {"runge_kutta.h", true},
    [ENGINE_NYSTROM] = {"nystrom.h", true},
    [ENGINE_SPLITTING] = {"splitting.h", true},
    [ENGINE_COMPOSITION] = {"splitting.h", true},
    [ENGINE_COLLOCATION] = {"collocation.h", true},
    [ENGINE_TAYLOR] = {"taylor.h", false},
    [ENGINE_GSL] = {"library.h", false},
    [ENGINE_USER_C] = {"user.h", false},
};

Form form_of(const Scheme *scheme, const System *system, int vector_lanes)
{
    const Method *method = scheme->method;
    Engine engine = method->engine;
    Form form = {.header = engines[engine].header ? engines[engine].header : method->data,
                 .lanes = 1};

    form.generalised_verlet = engine == ENGINE_COMPOSITION && system->velocity_dependent;
    if (form.generalised_verlet)
        form.header = "verlet.h";
    /* With constant masses, or forces free of velocity, a step in (q, v) is already symplectic. */
    form.canonical = (engine == ENGINE_COMPOSITION || engine == ENGINE_COLLOCATION) &&
                     system->lagrangian && system->velocity_dependent && !system->constant_mass;

    if (scheme->precision != PRECISION_DOUBLE)
        return form;
    form.member_lanes = scheme->lanes && engines[engine].vectorises && !scheme->adaptive &&
                        !(scheme->locate_events && system->switch_count) &&
                        !(method->traits & METHOD_NEEDS_CONSERVATION);
    if (form.member_lanes)
        form.lanes = vector_lanes;
    else if (engine == ENGINE_COLLOCATION)
        form.lanes = method->order / 2 < vector_lanes ? method->order / 2 : vector_lanes;
    return form;
}

const Expr *form_rhs(const Form *form, const System *system)
{
    return form->canonical ? system->canonical.rhs : system->rhs;
}
