#include "model/coordinates.h"

#include <strings.h>

#include "base/memory.h"
#include "model/probe.h"

/* The names that a key lists; none if it is absent or malformed. */
static char **read_names(const Builder *builder, const ConfigEntry *entry, size_t *count)
{
    char **names = NULL;
    if (!entry || config_list(&names, count, entry, builder->err) != OK)
        *count = 0;
    return *count ? names : NULL;
}

static void declare_states(Builder *builder, const Partners *partners, char **names, size_t count,
                           Place place)
{
    System *system = builder->system;
    const ConfigEntry *entry = builder_entry(builder, partners->key);
    size_t given;
    char **listed = read_names(builder, entry, &given);
    if (given && given != count)
        error_add(builder->err, entry->place,
                  "there are %zu coordinates but %zu %s; name one for each, or none", count, given,
                  partners->key);
    size_t *listed_at = allocate(count, sizeof *listed_at);
    for (size_t i = 0; i < count; i++)
        if (declare_state(builder, string_copy(names[i]), place))
            listed_at[system->dim - 1] = i;
    for (size_t i = 0, accepted = system->dim; i < accepted; i++) {
        size_t at = listed_at[i];
        char *name = at < given ? string_copy(listed[at]) : partners->default_name(names[at]);
        if (declare_state(builder, name, at < given ? entry->place : place) &&
            partners->are_velocities)
            declare_pair(builder, i, system->dim - 1);
    }
    free(listed_at);
    strings_free(listed, given);
}

void declare_coordinates(Builder *builder, const Partners *partners)
{
    const ConfigSection *section = builder->dynamics;
    const ConfigEntry *coordinates = builder_entry(builder, "coordinates");
    size_t count;
    char **names = read_names(builder, coordinates, &count);
    if (!coordinates)
        error_add(builder->err, section->place,
                  "[%s] has no coordinates; add a line such as 'coordinates = x, theta'",
                  section->kind);
    else if (count > COORDINATE_LIMIT)
        error_add(builder->err, coordinates->place, "too many coordinates: the limit is %d",
                  COORDINATE_LIMIT);
    else if (count > 0)
        declare_states(builder, partners, names, count, coordinates->place);
    strings_free(names, count);
}

void check_dynamics_key(const Builder *builder, const ConfigEntry *entry, const char *const *keys,
                        size_t count, const char *advice)
{
    Suggestion suggestion = {.word = entry->key};
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(entry->key, keys[i]) == 0)
            return;
        if (keys[i][1]) /* one letter is near to any other */
            suggestion_offer(&suggestion, keys[i]);
    }
    builder_unknown(builder, entry->place, "key", suggestion, advice);
}

void refuse_jump(const Builder *builder, const double *values, Expr energy, unsigned uses,
                 const char *key, const char *called)
{
    Probe probe = probe_new(builder->system, values);
    if (probe_finds_jump(&probe, energy, uses))
        error_add(builder->err, config_entry(builder->dynamics, key)->place,
                  "%s jumps, which would take an infinite force; make it continuous, with tanh or "
                  "a steep ramp of min and max",
                  called);
    probe_free(&probe);
}
