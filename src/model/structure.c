/* What the expressions say about a system, and so which methods apply to it. */
#include "model/builder.h"

#include "base/memory.h"
#include "expr/subgraph.h"
#include "model/conservation.h"

static bool accelerations_use_velocities(const System *system)
{
    bool *is_velocity = allocate(system->dim, sizeof *is_velocity);
    Expr *accelerations = allocate(system->dof, sizeof *accelerations);
    for (size_t i = 0; i < system->dof; i++) {
        is_velocity[system->velocity[i]] = true;
        accelerations[i] = system->rhs[system->velocity[i]];
    }
    bool used = expr_uses_states(system->graph, accelerations, system->dof, is_velocity);
    free(accelerations);
    free(is_velocity);
    return used;
}

void find_structure(System *system)
{
    system->second_order = 2 * system->dof == system->dim;
    system->velocity_dependent = accelerations_use_velocities(system);
    for (size_t i = 0; i < system->dim; i++)
        system->time_dependent |=
            (graph_node(system->graph, system->rhs[i])->uses & USES_TIME) != 0;
    Subgraph switches = expr_switches(system->graph, system->rhs, system->dim);
    system->switches = switches.nodes;
    system->switch_count = switches.count;
    if (!system->mass && system->energy != EXPR_NONE)
        find_power_terms(system, expr_time_derivative(system->graph, system->energy, system->rhs));
}
