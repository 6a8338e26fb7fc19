#include "method/method.h"

#include <ctype.h>

#include "base/memory.h"

enum {
    EITHER_STEP = METHOD_FIXED_STEP | METHOD_ADAPTIVE,
    FORCE_ONLY = METHOD_NEEDS_SECOND_ORDER | METHOD_NEEDS_VELOCITY_FREE,
    GEOMETRIC = METHOD_FIXED_STEP | METHOD_SYMMETRIC | METHOD_SYMPLECTIC,
    COMPOSITION = GEOMETRIC | METHOD_NEEDS_SECOND_ORDER,
    SPLITTING = GEOMETRIC | FORCE_ONLY,
    GSL_IMPLICIT = EITHER_STEP | METHOD_STEP_DOUBLING | METHOD_NEEDS_JACOBIAN,
};

/* clang-format off */
const Method methods[] = {
    {.name = "euler", .family = "classic", .source = "Euler (1768)",
     .summary = "one step along the slope",
     .engine = ENGINE_TEXTBOOK, .data = "euler.h", .order = 1, .traits = METHOD_FIXED_STEP},
    {.name = "euler-cromer", .family = "classic", .source = "Cromer (1981)",
     .summary = "velocities first, then positions with the new velocities",
     .engine = ENGINE_TEXTBOOK, .data = "euler_cromer.h", .order = 1,
     .traits = METHOD_FIXED_STEP | METHOD_SYMPLECTIC | METHOD_NEEDS_SECOND_ORDER},
    {.name = "midpoint", .family = "classic", .source = "Runge (1895)",
     .summary = "explicit midpoint rule",
     .engine = ENGINE_RUNGE_KUTTA, .data = "midpoint.txt", .order = 2,
     .traits = METHOD_FIXED_STEP},
    {.name = "heun", .family = "classic", .source = "Heun (1900)",
     .summary = "explicit trapezoidal rule",
     .engine = ENGINE_RUNGE_KUTTA, .data = "heun.txt", .order = 2, .traits = METHOD_FIXED_STEP},
    {.name = "rk4", .family = "classic", .source = "Kutta (1901)",
     .summary = "the classical Runge-Kutta method",
     .engine = ENGINE_TEXTBOOK, .data = "rk4.h", .order = 4, .traits = METHOD_FIXED_STEP},
    {.name = "rk4-projected", .family = "classic", .source = "Hairer, Lubich and Wanner (2006)",
     .summary = "RK4, then a projection onto the starting energy",
     .engine = ENGINE_TEXTBOOK, .data = "rk4_projected.h", .order = 4,
     .traits = METHOD_FIXED_STEP | METHOD_NEEDS_CONSERVATION},

    {.name = "verlet", .family = "symplectic", .source = "Verlet (1967)",
     .summary = "kick, drift, kick",
     .engine = ENGINE_COMPOSITION, .data = "verlet.txt", .order = 2, .traits = COMPOSITION},
    {.name = "leapfrog", .family = "symplectic", .source = "Verlet (1967)",
     .summary = "drift, kick, drift",
     .engine = ENGINE_COMPOSITION, .data = "verlet.txt", .order = 2,
     .traits = COMPOSITION | METHOD_DRIFT_FIRST},
    {.name = "yoshida4", .family = "symplectic", .source = "Yoshida (1990)",
     .summary = "a composition of 3 Verlet steps",
     .engine = ENGINE_COMPOSITION, .data = "yoshida4.txt", .order = 4, .traits = COMPOSITION},
    {.name = "yoshida6", .family = "symplectic", .source = "Yoshida (1990)",
     .summary = "a composition of 7 Verlet steps",
     .engine = ENGINE_COMPOSITION, .data = "yoshida6.txt", .order = 6, .traits = COMPOSITION},
    {.name = "yoshida8", .family = "symplectic", .source = "Yoshida (1990)",
     .summary = "a composition of 15 Verlet steps",
     .engine = ENGINE_COMPOSITION, .data = "yoshida8.txt", .order = 8, .traits = COMPOSITION},
    {.name = "kahan-li8", .family = "symplectic", .source = "Kahan and Li (1997)",
     .summary = "a composition of 17 Verlet steps",
     .engine = ENGINE_COMPOSITION, .data = "kahan-li8.txt", .order = 8, .digits = 26,
     .traits = COMPOSITION},
    {.name = "sofroniou10", .family = "symplectic", .source = "Sofroniou and Spaletta (2005)",
     .summary = "a composition of 35 Verlet steps",
     .engine = ENGINE_COMPOSITION, .data = "sofroniou10.txt", .order = 10, .digits = 26,
     .traits = COMPOSITION},
    {.name = "pefrl", .family = "symplectic", .source = "Omelyan, Mryglod and Folk (2002)",
     .summary = "a splitting with 4 force evaluations",
     .engine = ENGINE_SPLITTING, .data = "pefrl.txt", .order = 4, .digits = 16,
     .traits = SPLITTING},
    {.name = "blanes-moan4", .family = "symplectic", .source = "Blanes and Moan (2002)",
     .summary = "a splitting with 6 force evaluations",
     .engine = ENGINE_SPLITTING, .data = "blanes-moan4.txt", .order = 4, .digits = 15,
     .traits = SPLITTING},
    {.name = "blanes-moan6", .family = "symplectic", .source = "Blanes and Moan (2002)",
     .summary = "a splitting with 11 force evaluations",
     .engine = ENGINE_SPLITTING, .data = "blanes-moan6.txt", .order = 6, .digits = 15,
     .traits = SPLITTING},

    {.name = "gauss2", .family = "gauss", .source = "Butcher (1964)",
     .summary = "implicit midpoint rule",
     .engine = ENGINE_COLLOCATION, .order = 2, .traits = GEOMETRIC},
    {.name = "gauss4", .family = "gauss", .source = "Butcher (1964)",
     .summary = "implicit collocation at 2 Gauss points",
     .engine = ENGINE_COLLOCATION, .order = 4, .traits = GEOMETRIC},
    {.name = "gauss8", .family = "gauss", .source = "Butcher (1964)",
     .summary = "implicit collocation at 4 Gauss points",
     .engine = ENGINE_COLLOCATION, .order = 8, .traits = GEOMETRIC},
    {.name = "gauss16", .family = "gauss", .source = "Butcher (1964)",
     .summary = "implicit collocation at 8 Gauss points",
     .engine = ENGINE_COLLOCATION, .order = 16, .traits = GEOMETRIC},

    {.name = "dopri5", .family = "adaptive", .source = "Dormand and Prince (1980)",
     .summary = "Runge-Kutta pair of orders 5 and 4",
     .engine = ENGINE_RUNGE_KUTTA, .data = "dopri5.txt", .order = 5, .estimate_order = 4,
     .traits = EITHER_STEP},
    {.name = "tsit5", .family = "adaptive", .source = "Tsitouras (2011)",
     .summary = "Runge-Kutta pair of orders 5 and 4",
     .engine = ENGINE_RUNGE_KUTTA, .data = "tsit5.txt", .order = 5, .estimate_order = 4,
     .traits = EITHER_STEP},
    {.name = "dop853", .family = "adaptive", .source = "Hairer, Norsett and Wanner (1993)",
     .summary = "Runge-Kutta of order 8, with estimates of orders 5 and 3",
     .engine = ENGINE_RUNGE_KUTTA, .data = "dop853.txt", .order = 8, .estimate_order = 7,
     .digits = 29, .traits = EITHER_STEP},
    {.name = "verner9", .family = "adaptive", .source = "Verner (2010)",
     .summary = "Runge-Kutta pair of orders 9 and 8",
     .engine = ENGINE_RUNGE_KUTTA, .data = "verner9.txt", .order = 9, .estimate_order = 8,
     .traits = EITHER_STEP},
    {.name = "dprkn12", .family = "adaptive", .source = "Dormand, El-Mikkawy and Prince (1987)",
     .summary = "Nystrom pair of orders 12 and 10",
     .engine = ENGINE_NYSTROM, .data = "dprkn12.txt", .order = 12, .estimate_order = 10,
     .traits = EITHER_STEP | FORCE_ONLY},
    {.name = "taylor", .family = "adaptive", .source = "Jorba and Zou (2005)",
     .summary = "Taylor series, generated from the equations",
     .engine = ENGINE_TAYLOR, .traits = METHOD_ADAPTIVE},

    {.name = "gsl-rk2", .family = "gsl", .source = "GSL odeiv2",
     .summary = "Runge-Kutta pair of orders 3 and 2",
     .engine = ENGINE_GSL, .data = "rk2", .order = 3, .traits = EITHER_STEP},
    {.name = "gsl-rk4", .family = "gsl", .source = "GSL odeiv2",
     .summary = "two RK4 steps of half the length",
     .engine = ENGINE_GSL, .data = "rk4", .order = 4,
     .traits = EITHER_STEP | METHOD_STEP_DOUBLING},
    {.name = "gsl-rkf45", .family = "gsl", .source = "GSL odeiv2",
     .summary = "Fehlberg's pair of orders 5 and 4",
     .engine = ENGINE_GSL, .data = "rkf45", .order = 5, .traits = EITHER_STEP},
    {.name = "gsl-rkck", .family = "gsl", .source = "GSL odeiv2",
     .summary = "Cash-Karp pair of orders 5 and 4",
     .engine = ENGINE_GSL, .data = "rkck", .order = 5, .traits = EITHER_STEP},
    {.name = "gsl-rk8pd", .family = "gsl", .source = "GSL odeiv2",
     .summary = "Prince-Dormand pair of orders 8 and 7",
     .engine = ENGINE_GSL, .data = "rk8pd", .order = 8, .traits = EITHER_STEP},
    {.name = "gsl-rk1imp", .family = "gsl", .source = "GSL odeiv2",
     .summary = "two backward Euler steps of half the length",
     .engine = ENGINE_GSL, .data = "rk1imp", .order = 1, .traits = GSL_IMPLICIT},
    {.name = "gsl-rk2imp", .family = "gsl", .source = "GSL odeiv2",
     .summary = "two implicit midpoint steps of half the length",
     .engine = ENGINE_GSL, .data = "rk2imp", .order = 2, .traits = GSL_IMPLICIT | GEOMETRIC},
    {.name = "gsl-rk4imp", .family = "gsl", .source = "GSL odeiv2",
     .summary = "two 2-stage Gauss steps of half the length",
     .engine = ENGINE_GSL, .data = "rk4imp", .order = 4, .traits = GSL_IMPLICIT | GEOMETRIC},
    {.name = "gsl-bsimp", .family = "gsl", .source = "GSL odeiv2",
     .summary = "Bader-Deuflhard implicit extrapolation",
     .engine = ENGINE_GSL, .data = "bsimp", .order = 12,
     .traits = EITHER_STEP | METHOD_NEEDS_JACOBIAN},
    {.name = "gsl-msadams", .family = "gsl", .source = "GSL odeiv2",
     .summary = "Adams multistep, of varying order",
     .engine = ENGINE_GSL, .data = "msadams", .traits = METHOD_ADAPTIVE},
    {.name = "gsl-msbdf", .family = "gsl", .source = "GSL odeiv2",
     .summary = "backward differentiation, of varying order",
     .engine = ENGINE_GSL, .data = "msbdf", .traits = METHOD_ADAPTIVE | METHOD_NEEDS_JACOBIAN},
};
/* clang-format on */
const size_t method_count = COUNT_OF(methods);

static int folded(char c)
{
    return c == '_' || c == ' ' ? '-' : tolower((unsigned char)c);
}

bool method_is_called(const Method *method, const char *name)
{
    const char *own = method->name;
    while (*own && folded(*own) == folded(*name)) {
        own++;
        name++;
    }
    return !*own && !*name;
}

const Method *method_find(const char *name)
{
    for (const Method *method = methods; method < methods + method_count; method++)
        if (method_is_called(method, name))
            return method;
    return NULL;
}

const Method *method_require(const char *name, Method *const *own, size_t own_count, Place place,
                             Error *err)
{
    Suggestion suggestion = {.word = name};
    for (size_t i = 0; i < own_count + method_count; i++) {
        const Method *method = i < own_count ? own[i] : &methods[i - own_count];
        if (method_is_called(method, name))
            return method;
        suggestion_offer(&suggestion, method->name);
    }
    if (suggestion.best)
        error_add(err, place, "unknown method '%s'; did you mean '%s'?", name, suggestion.best);
    else
        error_add(err, place, "unknown method '%s'; `pendulab list methods` names them all", name);
    return NULL;
}
