/* What methods are called: their own names, their aliases, and the names that a user's may take. */
#include "method/method.h"

#include <ctype.h>

#include "base/memory.h"

static const struct {
    const char *alias, *name;
} aliases[] = {
    {"semi-implicit-euler", "euler-cromer"},
    {"implicit-euler", "backward-euler"},
    {"velocity-verlet", "verlet"},
    {"stormer-verlet", "verlet"},
    {"forest-ruth", "yoshida4"},
    {"implicit-midpoint", "gauss2"},
    {"rk45", "dopri5"},
    {"ode45", "dopri5"},
};

/* The first release's methods. Never add to these: a file may have its own method of any other
 * name. */
static const char *const reserved_names[] = {
    "euler",       "euler-cromer", "midpoint",   "heun",         "rk4",          "rk4-projected",
    "verlet",      "leapfrog",     "yoshida4",   "yoshida6",     "yoshida8",     "kahan-li8",
    "sofroniou10", "pefrl",        "gauss2",     "blanes-moan4", "blanes-moan6", "gauss4",
    "gauss8",      "gauss16",      "dopri5",     "tsit5",        "dop853",       "verner9",
    "dprkn12",     "taylor",       "gsl-rk2",    "gsl-rk4",      "gsl-rkf45",    "gsl-rkck",
    "gsl-rk8pd",   "gsl-rk1imp",   "gsl-rk2imp", "gsl-rk4imp",   "gsl-bsimp",    "gsl-msadams",
    "gsl-msbdf",
};

static int folded(char c)
{
    return c == '_' || c == ' ' ? '-' : tolower((unsigned char)c);
}

static bool same_name(const char *a, const char *b)
{
    while (*a && folded(*a) == folded(*b)) {
        a++;
        b++;
    }
    return !*a && !*b;
}

bool method_is_called(const Method *method, const char *name)
{
    return same_name(method->name, name);
}

const Method *method_find(const char *name)
{
    for (const Method *method = methods; method < methods + method_count; method++)
        if (method_is_called(method, name))
            return method;
    return NULL;
}

const Method *method_find_own(const char *name, Method *const *own, size_t own_count)
{
    for (size_t i = 0; i < own_count; i++)
        if (method_is_called(own[i], name))
            return own[i];
    return NULL;
}

const char *method_alias(const Method *method, size_t index)
{
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (method == method_find(aliases[i].name) && index-- == 0)
            return aliases[i].alias;
    return NULL;
}

bool method_name_is_reserved(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(reserved_names); i++)
        if (same_name(reserved_names[i], name))
            return true;
    return false;
}

static const Method *find_built_in(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (same_name(aliases[i].alias, name))
            return method_find(aliases[i].name);
    return method_find(name);
}

static void refuse_unknown(const char *name, Method *const *own, size_t own_count, Place place,
                           Error *err)
{
    Suggestion suggestion = {.word = name};
    for (size_t i = 0; i < own_count + method_count; i++)
        suggestion_offer(&suggestion, i < own_count ? own[i]->name : methods[i - own_count].name);
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        suggestion_offer(&suggestion, aliases[i].alias);
    if (suggestion.best)
        error_add(err, place, "unknown method '%s'; did you mean '%s'?", name, suggestion.best);
    else
        error_add(err, place, "unknown method '%s'; `pendulab list methods` names them all", name);
}

const Method *method_require(const char *name, Method *const *own, size_t own_count, Place place,
                             Error *err)
{
    const Method *method = method_find_own(name, own, own_count);
    if (method)
        return method;
    method = find_built_in(name);
    if (!method)
        refuse_unknown(name, own, own_count, place, err);
    else if (method_find_own(method->name, own, own_count)) /* their rows would share a name */
        error_add(err, place,
                  "'%s' means the built-in '%s', whose name your own method has; rename yours to "
                  "use both",
                  name, method->name);
    else
        return method;
    return NULL;
}
