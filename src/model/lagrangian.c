/* [lagrangian]: the coordinates, energies and forces that Lagrange's equations are derived from. */
#include "model/builder.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "model/coordinates.h"
#include "model/derive.h"

#define FORCE_PREFIX "force."

static bool is_force(const ConfigEntry *entry)
{
    return strncasecmp(entry->key, FORCE_PREFIX, strlen(FORCE_PREFIX)) == 0;
}

void lagrangian_declare(Builder *builder)
{
    static const char *const keys[] = {"coordinates", "velocities",  "kinetic",
                                       "potential",   "dissipation", "energy"};
    const ConfigSection *section = builder->dynamics;
    for (size_t i = 0; i < section->entry_count; i++)
        if (!is_force(&section->entries[i]))
            check_dynamics_key(builder, &section->entries[i], keys, COUNT_OF(keys),
                               "[lagrangian] takes coordinates, velocities, kinetic, potential, "
                               "dissipation, energy and force.COORDINATE");
    declare_coordinates(builder,
                        &(Partners){"velocities", default_velocity_name, .are_velocities = true});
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
    read_constraints(builder);
    DerivedEnergy energy = {0};
    if (kinetic && !builder_failed(builder)) {
        mechanics.forces = forces;
        mechanics.place = kinetic->place;
        derive_equations(system, &energy, &mechanics, builder->err);
    }
    free(forces);
    builder_learn_rates(builder);
    define_constraints(builder);

    Expr typed = builder_parse_key(builder, "energy", EXPR_NONE);
    if (typed != EXPR_NONE)
        energy = (DerivedEnergy){typed, EXPR_NONE, false};
    system->energy_is_sum = energy.is_sum;
    if (!builder_failed(builder))
        define_quantity(system, ENERGY, energy.value, energy.rate);
}

void lagrangian_check_jumps(const Builder *builder, const double *values)
{
    const System *system = builder->system;
    refuse_jump(builder, values, system->kinetic, USES_STATE | USES_TIME, "kinetic",
                "the kinetic energy");
    /* A potential may be switched on at a set time; that takes no impulse. */
    refuse_jump(builder, values, system->potential, USES_STATE, "potential",
                "the potential energy");
    check_constraint_jumps(builder, values);
}
