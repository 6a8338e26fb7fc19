#include "compare/problem.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/memory.h"
#include "verdict/wording.h"

/* A start that is solved for, as on a constraint, may differ in its last digits. */
static const double same_value = 1e-13;
/* A range is read off samples of the true motion, which another version may place otherwise. */
static const double same_range = 0.01;

static bool differ(double a, double b, double share)
{
    return isnan(a) != isnan(b) || fabs(a - b) > share * fmax(fabs(a), fabs(b));
}

static void tell_states(Text *why, const Manifest *manifest)
{
    NameList names = {0};
    for (size_t i = 0; i < manifest->dim; i++)
        names_add(&names, manifest->symbols[manifest->parameter_count + i].name);
    names_write(why, &names);
}

static void compare_states(Text *why, const RunPairs *pairs)
{
    const Manifest *old = &pairs->old->manifest, *new = &pairs->new->manifest;
    bool same = old->dim == new->dim;
    for (size_t i = 0; i < old->dim; i++)
        same = same && pairs->symbols[old->parameter_count + i] != SIZE_MAX;
    if (same)
        return;
    text_add(why, "the states were ");
    tell_states(why, old);
    text_add(why, ", and are ");
    tell_states(why, new);
}

static void compare_value(Text *why, const char *name, double old, double new)
{
    if (!why->length && differ(old, new, same_value))
        text_printf(why, "%s was %s, and is %s", name, isnan(old) ? "swept" : number_text(old).text,
                    isnan(new) ? "swept" : number_text(new).text);
}

static void compare_values(Text *why, const RunPairs *pairs, const RunPair *pair)
{
    const Manifest *old = &pairs->old->manifest;
    for (size_t i = 0; i < old->parameter_count + old->dim; i++)
        if (pairs->symbols[i] != SIZE_MAX)
            compare_value(why, old->symbols[i].name, pair->old->values[i],
                          pair->new->values[pairs->symbols[i]]);
    compare_value(why, "the start", pair->old->start, pair->new->start);
    compare_value(why, "the duration", pair->old->duration, pair->new->duration);
    if (!isnan(pair->old->members) && !isnan(pair->new->members))
        compare_value(why, "the number of members", pair->old->members, pair->new->members);
}

/* The sections that move the system, without spaces. The caller frees it. */
static char *laws_of(const Manifest *manifest)
{
    static const char *const idle[] = {"[parameters]", "[initial]",    "[units]",       "[limits]",
                                       "[drawing]",    "[invariants]", "[observables]", "[compare"};
    Text laws = {0};
    bool wanted = true;
    for (const char *c = manifest->system_text; *c; c++) {
        if (*c == '[' && (c == manifest->system_text || c[-1] == '\n')) {
            wanted = true;
            for (size_t i = 0; i < COUNT_OF(idle); i++)
                wanted = wanted && !starts_with(c, idle[i]);
        }
        if (wanted && *c != ' ')
            text_add_char(&laws, *c);
    }
    return text_take(&laws);
}

/* How far apart two runs can end if they have one true motion; NaN if that is not known. */
static double greatest_distance(const RunPairs *pairs, const RunPair *pair)
{
    const Record *old = pair->old, *new = pair->new;
    if (!old || !new || old->status != RUN_OK || new->status != RUN_OK)
        return NAN;
    return (1 + same_range) *
               (old->error + old->reference_error + new->error + new->reference_error) +
           4 * DBL_EPSILON * state_size(old, pairs->old->manifest.dim);
}

/* Equations that were typed anew may still be the same, which their true motions then show. */
static void compare_motions(Text *why, Changes *changes, const RunPairs *pairs)
{
    double agreement = NAN;
    for (const RunPair *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        double greatest = greatest_distance(pairs, pair);
        if (isnan(greatest))
            continue;
        if (final_distance(pairs, pair) > greatest ||
            differ(pair->old->state_range, pair->new->state_range, same_range)) {
            text_add(why, "the equations differ, and so do their true motions");
            return;
        }
        agreement = fmin(agreement, greatest + final_distance(pairs, pair));
    }
    if (isnan(agreement))
        text_add(why, "the equations differ, and no run that both have shows that their true "
                      "motions are the same");
    else
        changes_add(changes, CHANGE_NOTE, "", "problem",
                    "The equations are written differently. They are taken to be the same, since "
                    "their true motions have the same range and end within %s of each other",
                    roughly(agreement).text);
}

bool compare_problems(Changes *changes, const RunPairs *pairs)
{
    Text why = {0};
    compare_states(&why, pairs);
    for (const RunPair *pair = pairs->items; pair < pairs->items + pairs->count; pair++)
        if (pair->old && pair->new)
            compare_values(&why, pairs, pair);
    char *old = laws_of(&pairs->old->manifest), *new = laws_of(&pairs->new->manifest);
    if (!why.length && strcmp(old, new) != 0)
        compare_motions(&why, changes, pairs);
    bool same = !why.length;
    if (!same)
        changes_add(changes, CHANGE_REGRESSION, "", "problem", "These are different problems: %s",
                    why.data);
    free(old);
    free(new);
    text_free(&why);
    return same;
}
