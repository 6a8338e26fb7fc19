/* [lagrangian]: the coordinates, energies and forces that Lagrange's equations are derived from. */
#include "model/builder.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "model/derive.h"
#include "model/probe.h"

#define FORCE_PREFIX "force."

static bool is_force(const ConfigEntry *entry)
{
    return strncasecmp(entry->key, FORCE_PREFIX, strlen(FORCE_PREFIX)) == 0;
}

static void check_key(const Builder *builder, const ConfigEntry *entry)
{
    static const char *const keys[] = {"coordinates", "velocities", "kinetic", "potential",
                                       "dissipation"};
    Suggestion suggestion = {.word = entry->key};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (strcasecmp(entry->key, keys[i]) == 0)
            return;
        suggestion_offer(&suggestion, keys[i]);
    }
    if (!is_force(entry))
        builder_unknown(builder, entry->place, "key", suggestion,
                        "[lagrangian] takes coordinates, velocities, kinetic, potential, "
                        "dissipation and force.COORDINATE");
}

/* The names that a key lists; none if it is absent or malformed. */
static char **read_names(const Builder *builder, const ConfigEntry *entry, size_t *count)
{
    char **names = NULL;
    if (!entry || config_list(&names, count, entry, builder->err) != OK)
        *count = 0;
    return *count ? names : NULL;
}

static void declare_coordinates(Builder *builder, char **names, size_t count, Place place)
{
    System *system = builder->system;
    const ConfigEntry *velocities = builder_entry(builder, "velocities");
    size_t given;
    char **rates = read_names(builder, velocities, &given);
    if (given && given != count)
        error_add(builder->err, velocities->place,
                  "there are %zu coordinates but %zu velocities; name one for each, or none", count,
                  given);
    size_t *listed_at = allocate(count, sizeof *listed_at);
    for (size_t i = 0; i < count; i++)
        if (declare_state(builder, string_copy(names[i]), place))
            listed_at[system->dim - 1] = i;
    for (size_t i = 0, accepted = system->dim; i < accepted; i++) {
        size_t at = listed_at[i];
        char *name = at < given ? string_copy(rates[at]) : string_printf("%s_dot", names[at]);
        if (declare_state(builder, name, at < given ? velocities->place : place))
            declare_pair(builder, i, system->dim - 1);
    }
    free(listed_at);
    strings_free(rates, given);
}

void lagrangian_declare(Builder *builder)
{
    const ConfigSection *section = builder->dynamics;
    for (size_t i = 0; i < section->entry_count; i++)
        check_key(builder, &section->entries[i]);
    const ConfigEntry *coordinates = builder_entry(builder, "coordinates");
    size_t count;
    char **names = read_names(builder, coordinates, &count);
    if (!coordinates)
        error_add(builder->err, section->place,
                  "[lagrangian] has no coordinates; add a line such as 'coordinates = x, theta'");
    else if (count > COORDINATE_LIMIT)
        error_add(builder->err, coordinates->place, "too many coordinates: the limit is %d",
                  COORDINATE_LIMIT);
    else if (count > 0)
        declare_coordinates(builder, names, count, coordinates->place);
    strings_free(names, count);
}

static void read_force(const Builder *builder, const ConfigEntry *entry, Expr *forces,
                       bool *is_given)
{
    const System *system = builder->system;
    const char *name = entry->key + strlen(FORCE_PREFIX);
    Expr force = builder_parse(builder, entry);
    int state = state_for_key(builder, name, entry->place, "a force acts on a coordinate");
    if (state < 0 || builder_failed(builder))
        return;
    if (state >= (int)system->dof) {
        error_add(builder->err, entry->place, "'%s' is a velocity; write force.%s", name,
                  system->states[state - (int)system->dof].name);
    } else if (is_given[state]) {
        error_add(builder->err, entry->place, "duplicate key '%s'; remove one", entry->key);
    } else {
        forces[state] = force;
        is_given[state] = true;
    }
}

static Expr *read_forces(const Builder *builder)
{
    size_t dof = builder->system->dof;
    Expr *forces = allocate(dof, sizeof *forces);
    bool *is_given = allocate(dof, sizeof *is_given);
    for (size_t i = 0; i < dof; i++)
        forces[i] = expr_integer(builder->graph, 0);
    for (size_t i = 0; i < builder->dynamics->entry_count; i++)
        if (is_force(&builder->dynamics->entries[i]))
            read_force(builder, &builder->dynamics->entries[i], forces, is_given);
    free(is_given);
    return forces;
}

void lagrangian_read(Builder *builder)
{
    System *system = builder->system;
    Expr zero = expr_integer(builder->graph, 0);
    const ConfigEntry *kinetic = config_entry(builder->dynamics, "kinetic");
    if (!kinetic)
        error_add(builder->err, builder->dynamics->place,
                  "[lagrangian] has no kinetic energy; add 'kinetic = ...'");
    Mechanics mechanics = {.kinetic = builder_parse_key(builder, "kinetic", zero)};
    mechanics.potential = builder_parse_key(builder, "potential", zero);
    mechanics.dissipation = builder_parse_key(builder, "dissipation", zero);
    Expr *forces = read_forces(builder);
    if (kinetic && !builder_failed(builder)) {
        mechanics.forces = forces;
        mechanics.place = kinetic->place;
        derive_equations(system, &mechanics, builder->err);
    }
    free(forces);
    builder_learn_rates(builder);
}

void lagrangian_check_jumps(const Builder *builder, const double *values)
{
    const System *system = builder->system;
    /* A potential may be switched on at a set time; that takes no impulse. */
    const struct {
        const char *key;
        Expr energy;
        unsigned uses;
    } parts[] = {{"kinetic", system->kinetic, USES_STATE | USES_TIME},
                 {"potential", system->potential, USES_STATE}};
    Probe probe = probe_new(system, values);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (probe_finds_jump(&probe, parts[i].energy, parts[i].uses))
            error_add(builder->err, config_entry(builder->dynamics, parts[i].key)->place,
                      "the %s energy jumps, which would take an infinite force; make it "
                      "continuous, with tanh or a steep ramp of min and max",
                      parts[i].key);
    probe_free(&probe);
}
