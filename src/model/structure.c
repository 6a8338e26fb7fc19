/* What the expressions say about a system, and so which methods apply to it. */
#include "model/builder.h"

#include "base/memory.h"
#include "expr/subgraph.h"
#include "model/partition.h"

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

/* A state with no unit is an angle if it is a term of what a sine or cosine is taken of. */
static void find_angles(System *system)
{
    Subgraph used = subgraph_of(system->graph, system->rhs, system->dim);
    bool *is_angle = allocate(used.count, sizeof *is_angle);
    for (size_t i = used.count; i-- > 0;) {
        const ExprNode *node = graph_node(system->graph, used.nodes[i]);
        bool is_sum = node->op == OP_ADD || node->op == OP_SUB || node->op == OP_NEG;
        if (node->op == OP_SIN || node->op == OP_COS || (is_sum && is_angle[i]))
            for (int k = 0; k < op_arity(node->op); k++)
                is_angle[subgraph_index(&used, node->operand[k])] = true;
        if (node->op == OP_STATE && is_angle[i] && !*system->states[node->index].unit)
            system->states[node->index].angle = true;
    }
    free(is_angle);
    free(used.nodes);
}

void find_structure(System *system)
{
    find_angles(system);
    system->second_order = 2 * system->dof == system->dim;
    system->velocity_dependent = accelerations_use_velocities(system);
    find_partition(system);
    for (size_t i = 0; i < system->dim; i++)
        system->time_dependent |=
            (graph_node(system->graph, system->rhs[i])->uses & USES_TIME) != 0;
    Subgraph switches = expr_switches(system->graph, system->rhs, system->dim);
    system->switches = switches.nodes;
    system->switch_count = switches.count;
}
