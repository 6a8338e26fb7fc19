#include "backend/scheme.h"

#include <float.h>
#include <math.h>

#include "backend/form.h"

const PrecisionInfo precisions[PRECISION_COUNT] = {
    [PRECISION_DOUBLE] = {"double", DBL_EPSILON},
    [PRECISION_FLOAT] = {"float", FLT_EPSILON},
    [PRECISION_LONG_DOUBLE] = {"long-double", (double)LDBL_EPSILON},
    [PRECISION_QUAD] = {"quad", 0x1p-112},
};

bool scheme_equal(const Scheme *a, const Scheme *b)
{
    return a->method == b->method && a->precision == b->precision && a->adaptive == b->adaptive &&
           a->compensated == b->compensated && a->locate_events == b->locate_events &&
           a->libm == b->libm && a->lanes == b->lanes;
}

static const char *obstacle(const Scheme *scheme, const System *system, bool conservative)
{
    const Method *method = scheme->method;
    unsigned traits = method->traits;
    if (scheme->adaptive && !(traits & METHOD_ADAPTIVE))
        return "it has no error estimate, so it needs a dt";
    if (!scheme->adaptive && !(traits & METHOD_FIXED_STEP))
        return "it chooses its own order and steps, so it needs a tolerance";
    if (method->engine == ENGINE_GSL && scheme->precision != PRECISION_DOUBLE)
        return "GSL works in double precision only";
    if (method->engine == ENGINE_GSL && scheme->compensated)
        return "GSL has no compensated summation";
    if (method->engine == ENGINE_USER_C && scheme->compensated)
        return "a stepper in C does its own summation";
    if ((traits & METHOD_NEEDS_SECOND_ORDER) && !system->second_order)
        return "it needs a second-order system, whose states are all positions and their "
               "velocities";
    if ((traits & METHOD_NEEDS_VELOCITY_FREE) && system->velocity_dependent)
        return "the accelerations depend on velocity, which would drop it to order 1";
    if ((traits & METHOD_NEEDS_CONSERVATION) && system->energy == EXPR_NONE)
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

static const char *geometry_remark(const Scheme *scheme, const System *system)
{
    unsigned traits = scheme->method->traits;
    if (!(traits & METHOD_SYMPLECTIC) || !system->velocity_dependent)
        return NULL;
    if (!(traits & METHOD_SYMMETRIC))
        return "not symplectic here: the accelerations depend on velocity";
    if (form_of(scheme, system, 1).canonical)
        return "steps in (q, p)";
    return system->hamiltonian && system->constant_mass
               ? NULL
               : "steps in (q, v): symmetric, but not symplectic";
}

bool scheme_applies(const Scheme *scheme, const System *system, bool conservative, Text *note)
{
    const Method *method = scheme->method;
    const char *reason = obstacle(scheme, system, conservative);
    if (reason) {
        add_note(note, reason);
        return false;
    }
    const char *geometry = geometry_remark(scheme, system);
    if (geometry)
        add_note(note, geometry);
    if ((method->traits & METHOD_STEP_DOUBLING) && !scheme->adaptive)
        add_note(note, "each step is two of dt/2");
    if (system->switch_count && !scheme->locate_events)
        add_note(note, "events are ignored: it steps across the switches");
    if (method->digits && pow(10, -method->digits) > 5 * precisions[scheme->precision].epsilon) {
        text_separate(note, "; ");
        text_printf(note, "its coefficients are known to %d digits, too few for %s", method->digits,
                    precisions[scheme->precision].name);
    }
    return true;
}
