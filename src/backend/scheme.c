#include "backend/scheme.h"

#include <float.h>
#include <math.h>

#include "backend/formulation.h"
#include "model/constraints/constraints.h"

const PrecisionInfo precisions[PRECISION_COUNT] = {
    [PRECISION_DOUBLE] = {"double", DBL_EPSILON},
    [PRECISION_FLOAT] = {"float", FLT_EPSILON},
    [PRECISION_LONG_DOUBLE] = {"long-double", (double)LDBL_EPSILON},
    [PRECISION_QUAD] = {"quad", 0x1p-112},
};

const char *const stabilise_names[STABILISE_COUNT] = {"none", "project", "baumgarte"};

bool scheme_equal(const Scheme *a, const Scheme *b)
{
    return a->method == b->method && a->precision == b->precision && a->adaptive == b->adaptive &&
           a->compensated == b->compensated && a->locate_events == b->locate_events &&
           a->stabilise == b->stabilise && a->libm == b->libm && a->lanes == b->lanes;
}

static const char *lacking_structure(unsigned traits, const System *system)
{
    const Partition *partition = &system->partition;
    if ((traits & METHOD_NEEDS_PARTITION) && !partition->kicked_count)
        return "it needs positions with their velocities or momenta, a Hamiltonian, or two groups "
               "of states whose rates each use only the other group";
    if ((traits & METHOD_NEEDS_SEPARABLE) && !partition->separable)
        return system->second_order || !system->hamiltons_equations
                   ? "the accelerations depend on velocity, which would drop it to order 1"
                   : "H is not separable, which would drop it to order 1";
    if ((traits & METHOD_NEEDS_LINEAR_SPEEDS) && !partition->linear_speeds)
        return "it keeps its order only with a kinetic energy that is quadratic in the momenta";
    if ((traits & METHOD_NEEDS_LINEAR_SPEEDS) && partition->speeds_use_time)
        return "it keeps its order only with a kinetic energy that does not depend on time";
    return NULL;
}

static const char *obstacle(const Scheme *scheme, const System *system, bool conservative)
{
    const EngineDescriptor *engine = engine_of(scheme->method);
    unsigned traits = scheme->method->traits;
    if (scheme->adaptive && !(traits & METHOD_ADAPTIVE))
        return "it has no error estimate, so it needs a dt";
    if (!scheme->adaptive && !(traits & METHOD_FIXED_STEP))
        return "it chooses its own order and steps, so it needs a tolerance";
    if (engine->why_double_only && scheme->precision != PRECISION_DOUBLE)
        return engine->why_double_only;
    if (engine->why_no_compensation && scheme->compensated)
        return engine->why_no_compensation;
    if ((traits & METHOD_NEEDS_CONSTRAINTS) && !system->constraints)
        return "it needs a Lagrangian with [constraints]; without them it is verlet, or a "
               "composition of that";
    if (scheme->stabilise == STABILISE_PROJECT && engine->library && !(traits & METHOD_FIXED_STEP))
        return "a projection would void its history at every step, and drop it to order 1";
    const char *lacking = lacking_structure(traits, system);
    if (lacking)
        return lacking;
    if ((traits & METHOD_NEEDS_CONSERVATION) && !system_has_energy(system))
        return "the system has no energy to project onto";
    if ((traits & METHOD_NEEDS_CONSERVATION) && !conservative)
        return "the system does not conserve its energy";
    return NULL;
}

static void add_note(Text *note, const char *remark)
{
    text_separate(note, "; ");
    text_add(note, remark);
}

/* Whether the forces use velocities or momenta, so that explicit drifts and kicks are not exact. */
static bool is_coupled(const System *system)
{
    return !system->partition.separable &&
           (system->velocity_dependent || system->partition.kicked_count);
}

/* Whether the stepper's variables are positions and momenta, but for constant factors. */
static bool steps_canonically(const Formulation *form, const System *system)
{
    return form->canonical || system->hamiltons_equations ||
           (system->hamiltonian && system->constant_mass);
}

bool scheme_loses_symplecticity(const Scheme *scheme, const System *system)
{
    unsigned traits = scheme->method->traits;
    if ((traits & METHOD_SYMPLECTIC) && scheme->stabilise != STABILISE_NONE)
        return true;
    if (!(traits & METHOD_SYMPLECTIC) || (traits & METHOD_SYMMETRIC) || !is_coupled(system))
        return false;
    Formulation form = formulation_of(scheme, system, 1);
    return !form.implicit || !steps_canonically(&form, system);
}

static const char *constrained_remark(const Scheme *scheme, const System *system)
{
    unsigned traits = scheme->method->traits;
    if (traits & METHOD_NEEDS_CONSTRAINTS)
        return system->constraints->free_uses_velocities || !system->constraints->constant_mass
                   ? "symmetric, but not symplectic here: that takes constant masses, and forces "
                     "that do not depend on velocity"
                   : NULL;
    if (scheme->stabilise != STABILISE_NONE)
        return "neither symplectic nor symmetric once it is stabilised";
    if (!is_coupled(system))
        return NULL;
    return traits & METHOD_SYMMETRIC
               ? "symmetric, but in general not symplectic with the multipliers eliminated"
               : "not symplectic with the multipliers eliminated";
}

static const char *geometry_remark(const Scheme *scheme, const System *system)
{
    if ((scheme->method->traits & METHOD_SYMPLECTIC) && system->constraints)
        return constrained_remark(scheme, system);
    if (!(scheme->method->traits & METHOD_SYMPLECTIC) || !is_coupled(system))
        return NULL;
    if (scheme_loses_symplecticity(scheme, system))
        return system->hamiltons_equations
                   ? "not symplectic here: H is not separable"
                   : "not symplectic here: the accelerations depend on velocity";
    Formulation form = formulation_of(scheme, system, 1);
    if (form.canonical)
        return "steps in (q, p)";
    if (steps_canonically(&form, system))
        return NULL;
    return system->dof || !system->partition.kicked_count
               ? "steps in (q, v): symmetric, but not symplectic"
               : "symmetric, but not symplectic here: the accelerations depend on velocity";
}

bool scheme_applies(const Scheme *scheme, const System *system, bool conservative, Text *note)
{
    const Method *method = scheme->method;
    System seen = scheme_system(scheme, system);
    const char *reason = obstacle(scheme, &seen, conservative);
    if (reason) {
        add_note(note, reason);
        return false;
    }
    const char *geometry = geometry_remark(scheme, system);
    if (geometry)
        add_note(note, geometry);
    if ((method->traits & METHOD_STEP_DOUBLING) && !scheme->adaptive)
        add_note(note, "each step is two of dt/2");
    if (system->events_act && !scheme->locate_events)
        add_note(note, system->switch_count
                           ? "events are ignored: each acts at the end of the step that passed it, "
                             "and it steps across the switches"
                           : "events are ignored: each acts at the end of the step that passed it");
    else if (system->switch_count && !scheme->locate_events)
        add_note(note, "events are ignored: it steps across the switches");
    if (method->digits && pow(10, -method->digits) > 5 * precisions[scheme->precision].epsilon) {
        text_separate(note, "; ");
        text_printf(note, "its coefficients are known to %d digits, too few for %s", method->digits,
                    precisions[scheme->precision].name);
    }
    return true;
}
