/* A second-order system and a Hamiltonian say which states are positions. In other equations the
 * groups follow from which rates use which states, and the positions are told from the momenta by
 * their physics, never by the order of the lines. */
#include "model/partition.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "expr/subgraph.h"
#include "expr/tape.h"
#include "model/values.h"

static const double NUDGE = 0x1p-20; /* of a state, for differences of the rates */

typedef enum { FREE, LINEAR, NONLINEAR } Dependence;

static Dependence dependence_of(const ExprNode *node, const Dependence operands[3])
{
    Dependence a = operands[0], b = operands[1];
    if (a == FREE && b == FREE && operands[2] == FREE)
        return FREE;
    bool linear = node->op == OP_ADD || node->op == OP_SUB || node->op == OP_NEG ||
                  (node->op == OP_MUL && (a == FREE || b == FREE)) ||
                  (node->op == OP_DIV && b == FREE);
    return linear ? (a > b ? a : b) : NONLINEAR;
}

/* How each rate depends on the marked states, or on all if that is NULL. The caller frees it. */
static Dependence *dependence_of_rates(const System *system, const bool *marked)
{
    Subgraph used = subgraph_of(system->graph, system->rhs, system->dim);
    Dependence *of_node = allocate(used.count, sizeof *of_node);
    for (size_t i = 0; i < used.count; i++) {
        const ExprNode *node = graph_node(system->graph, used.nodes[i]);
        Dependence operands[3] = {FREE, FREE, FREE};
        for (int k = 0; k < op_arity(node->op); k++)
            operands[k] = of_node[subgraph_index(&used, node->operand[k])];
        bool is_marked = node->op == OP_STATE && (!marked || marked[node->index]);
        of_node[i] = is_marked ? LINEAR : dependence_of(node, operands);
    }
    Dependence *of_rate = allocate(system->dim, sizeof *of_rate);
    for (size_t i = 0; i < system->dim; i++)
        of_rate[i] = of_node[subgraph_index(&used, system->rhs[i])];
    free(of_node);
    free(used.nodes);
    return of_rate;
}

/* A union-find forest over sides: 2i is the side of state i, and 2i + 1 the opposite one. */
static size_t side_root(size_t *parent, size_t side)
{
    while (parent[side] != side)
        side = parent[side] = parent[parent[side]];
    return side;
}

static void join_sides(size_t *parent, size_t a, size_t b)
{
    parent[side_root(parent, a)] = side_root(parent, b);
    parent[side_root(parent, a ^ 1)] = side_root(parent, b ^ 1);
}

/* Puts the states that one rate uses on one side, and its own state opposite. Gives the forest,
 * which the caller frees, or NULL if that cannot be done. */
static size_t *find_sides(const System *system)
{
    size_t dim = system->dim, *parent = allocate(2 * dim, sizeof *parent);
    for (size_t i = 0; i < 2 * dim; i++)
        parent[i] = i;
    Subgraph used = subgraph_of(system->graph, system->rhs, dim);
    size_t *below = allocate(used.count, sizeof *below); /* a state that it uses, or dim */
    for (size_t i = 0; i < used.count; i++) {
        const ExprNode *node = graph_node(system->graph, used.nodes[i]);
        below[i] = node->op == OP_STATE ? node->index : dim;
        for (int k = 0; k < op_arity(node->op); k++) {
            size_t state = below[subgraph_index(&used, node->operand[k])];
            if (state < dim && below[i] < dim)
                join_sides(parent, 2 * state, 2 * below[i]);
            below[i] = state < dim ? state : below[i];
        }
    }
    bool consistent = true;
    for (size_t i = 0; i < dim; i++) {
        size_t state = below[subgraph_index(&used, system->rhs[i])];
        if (state < dim)
            join_sides(parent, 2 * i + 1, 2 * state);
    }
    for (size_t i = 0; i < dim; i++)
        consistent = consistent && side_root(parent, 2 * i) != side_root(parent, 2 * i + 1);
    free(below);
    free(used.nodes);
    if (consistent)
        return parent;
    free(parent);
    return NULL;
}

typedef struct {
    const System *system;
    Tape tape;
    double *values; /* the defaults */
    double *work, *state, *below, *change;
} Differences;

static Differences differences_new(const System *system)
{
    size_t dim = system->dim;
    Differences d = {system, tape_new(system->graph, system->rhs, dim),
                     .values = allocate(system->parameter_count + dim, sizeof(double))};
    values_default(d.values, system, &(Error){0});
    d.work = allocate(d.tape.count + 3 * dim, sizeof(double));
    d.state = d.work + d.tape.count;
    d.below = d.state + dim;
    d.change = d.below + dim;
    return d;
}

static void differences_free(Differences *d)
{
    tape_free(&d->tape);
    free(d->values);
    free(d->work);
}

/* Leaves in `change` how the rates change as `count` states from `first` pass through `state`. */
static void take_difference(Differences *d, size_t first, size_t count, double nudge)
{
    for (int side = -1; side <= 1; side += 2) {
        double *nudged = duplicate(d->state, d->system->dim, sizeof *nudged);
        for (size_t i = first; i < first + count; i++)
            nudged[i] += side * nudge;
        tape_evaluate(&d->tape, 0, nudged, d->values, d->work, side < 0 ? d->below : d->change);
        free(nudged);
    }
    for (size_t i = 0; i < d->system->dim; i++)
        d->change[i] -= d->below[i];
}

/* What speaks for the states on one side being positions. */
typedef struct {
    const char *first_name; /* in the alphabet; NULL if the side is empty */
    bool in_kinetic_energy, nonlinear, has_velocity;
    double response, response_size; /* of the rates, to a small rise in every state from 0 */
} Evidence;

/* From -1 to 1. A mass is positive, so speeds rise with the momenta; a restoring force falls. */
static double response_sign(const Evidence *side)
{
    if (!isfinite(side->response_size))
        return -1;
    return side->response_size > 0 ? side->response / side->response_size : 0;
}

static bool holds_the_positions(const Evidence *side, const Evidence *other)
{
    if (!other->first_name) /* a clock, or the like */
        return true;
    if (side->in_kinetic_energy != other->in_kinetic_energy)
        return other->in_kinetic_energy;
    if (fabs(response_sign(side) - response_sign(other)) > NUDGE)
        return response_sign(side) > response_sign(other);
    if (side->nonlinear != other->nonlinear)
        return other->nonlinear;
    if (side->has_velocity != other->has_velocity)
        return other->has_velocity;
    return strcmp(side->first_name, other->first_name) > 0; /* p is before q, and v before x */
}

/* By the root of each side. The caller frees it. */
static Evidence *gather_evidence(Differences *d, size_t *parent)
{
    const System *system = d->system;
    Evidence *sides = allocate(2 * system->dim, sizeof *sides);
    Dependence *dependence = dependence_of_rates(system, NULL);
    take_difference(d, 0, system->dim, NUDGE);
    for (size_t i = 0; i < system->dim; i++) {
        Evidence *side = &sides[side_root(parent, 2 * i)];
        const char *name = system->states[i].name;
        if (!side->first_name || strcmp(name, side->first_name) < 0)
            side->first_name = name;
        side->nonlinear |= dependence[i] == NONLINEAR;
        side->response += d->change[i];
        side->response_size += fabs(d->change[i]);
    }
    for (size_t i = 0; i < system->dof; i++)
        sides[side_root(parent, 2 * system->velocity[i])].has_velocity = true;
    Subgraph kinetic = subgraph_of(system->graph, &system->kinetic, system->kinetic != EXPR_NONE);
    for (size_t i = 0; i < kinetic.count; i++) {
        const ExprNode *node = graph_node(system->graph, kinetic.nodes[i]);
        if (node->op == OP_STATE)
            sides[side_root(parent, 2 * (size_t)node->index)].in_kinetic_energy = true;
    }
    free(kinetic.nodes);
    free(dependence);
    return sides;
}

/* Reorders the kicked states so that each is the momentum of the drifted one in its place. The
 * matrix dq'/dp is an inverse mass, which is positive definite, so its largest entry is on the
 * diagonal, and so is the largest of what is left without that row and column. */
static void match_momenta(Partition *partition, Differences *d)
{
    const System *system = d->system;
    size_t n = partition->drifted_count, *typed = duplicate(partition->kicked, n, sizeof *typed);
    double *slopes = allocate(n * n, sizeof *slopes);
    memcpy(d->state, d->values + system->parameter_count, system->dim * sizeof *d->state);
    for (size_t j = 0; j < n; j++) {
        double nudge = NUDGE * (d->state[typed[j]] != 0 ? fabs(d->state[typed[j]]) : 1);
        take_difference(d, typed[j], 1, nudge);
        for (size_t i = 0; i < n; i++)
            slopes[i * n + j] = fmax(fabs(d->change[partition->drifted[i]]) / nudge, 0);
    }
    for (size_t matched = 0; matched < n; matched++) {
        size_t best = 0;
        for (size_t at = 0; at < n * n; at++)
            best = slopes[at] > slopes[best] ? at : best;
        size_t row = best / n, column = best % n;
        partition->kicked[row] = typed[column];
        for (size_t k = 0; k < n; k++)
            slopes[row * n + k] = slopes[k * n + column] = -1;
    }
    free(slopes);
    free(typed);
}

static void add_state(Partition *partition, size_t state, bool drifts)
{
    if (drifts)
        *APPEND(partition->drifted, partition->drifted_count) = state;
    else
        *APPEND(partition->kicked, partition->kicked_count) = state;
}

static void group_by_rates(Partition *partition, const System *system)
{
    size_t *parent = find_sides(system);
    if (!parent)
        return;
    Differences d = differences_new(system);
    Evidence *sides = gather_evidence(&d, parent);
    for (size_t i = 0; i < system->dim; i++)
        add_state(partition, i,
                  holds_the_positions(&sides[side_root(parent, 2 * i)],
                                      &sides[side_root(parent, 2 * i + 1)]));
    if (partition->drifted_count == partition->kicked_count)
        match_momenta(partition, &d);
    free(sides);
    differences_free(&d);
    free(parent);
}

/* For each rate, the one state that it uses; dim if it uses none, and more if it uses several. The
 * caller frees it. */
static size_t *sole_states(const System *system)
{
    size_t dim = system->dim, *of_rate = allocate(dim, sizeof *of_rate);
    Subgraph used = subgraph_of(system->graph, system->rhs, dim);
    size_t *sole = allocate(used.count, sizeof *sole);
    for (size_t i = 0; i < used.count; i++) {
        const ExprNode *node = graph_node(system->graph, used.nodes[i]);
        sole[i] = node->op == OP_STATE ? node->index : dim;
        for (int k = 0; k < op_arity(node->op); k++) {
            size_t state = sole[subgraph_index(&used, node->operand[k])];
            if (state != dim && state != sole[i])
                sole[i] = sole[i] == dim ? state : dim + 1;
        }
    }
    for (size_t i = 0; i < dim; i++)
        of_rate[i] = sole[subgraph_index(&used, system->rhs[i])];
    free(sole);
    free(used.nodes);
    return of_rate;
}

/* For equations that are not separable, as with friction: q' = p/m makes a pair as x' = v does.
 * If the two use only each other, the position is the one whose rate rises with the other. */
static void group_in_pairs(Partition *partition, const System *system)
{
    size_t dim = system->dim, *partner = sole_states(system), *pairs = allocate(dim, sizeof *pairs);
    Differences d = differences_new(system);
    take_difference(&d, 0, dim, NUDGE);
    for (size_t q = 0; q < dim; q++) {
        size_t p = partner[q];
        if (p >= dim || p == q || (partner[p] == q && !(d.change[q] > 0 && d.change[p] <= 0)))
            continue;
        add_state(partition, q, true);
        add_state(partition, p, false);
        pairs[q]++;
        pairs[p]++;
    }
    for (size_t i = 0; i < dim; i++)
        if (pairs[i] != 1)
            partition->kicked_count = 0;
    differences_free(&d);
    free(pairs);
    free(partner);
}

static void classify(Partition *partition, const System *system)
{
    bool *drifts = allocate(system->dim, sizeof *drifts), *kicked = allocate(system->dim, 1);
    Expr *speeds = allocate(system->dim, sizeof *speeds),
         *forces = speeds + partition->drifted_count;
    for (size_t i = 0; i < partition->drifted_count; i++) {
        drifts[partition->drifted[i]] = true;
        speeds[i] = system->rhs[partition->drifted[i]];
    }
    for (size_t i = 0; i < partition->kicked_count; i++) {
        kicked[partition->kicked[i]] = true;
        forces[i] = system->rhs[partition->kicked[i]];
    }
    partition->separable =
        !expr_uses_states(system->graph, speeds, partition->drifted_count, drifts) &&
        !expr_uses_states(system->graph, forces, partition->kicked_count, kicked);

    Dependence *dependence = dependence_of_rates(system, kicked);
    partition->linear_speeds = true;
    for (size_t i = 0; i < partition->drifted_count; i++) {
        partition->linear_speeds &= dependence[partition->drifted[i]] != NONLINEAR;
        partition->speeds_use_time |= (graph_node(system->graph, speeds[i])->uses & USES_TIME) != 0;
    }
    free(dependence);
    free(speeds);
    free(kicked);
    free(drifts);
}

void find_partition(System *system)
{
    Partition *partition = &system->partition;
    size_t half = system->dim / 2;
    if (system->second_order || system->hamiltons_equations)
        for (size_t i = 0; i < half; i++) {
            add_state(partition, system->second_order ? system->position[i] : i, true);
            add_state(partition, system->second_order ? system->velocity[i] : half + i, false);
        }
    else
        group_by_rates(partition, system);
    if (!partition->drifted_count && !partition->kicked_count)
        group_in_pairs(partition, system);
    if (partition->kicked_count > 0) {
        classify(partition, system);
        return;
    }
    free(partition->drifted);
    free(partition->kicked);
    *partition = (Partition){0};
}
