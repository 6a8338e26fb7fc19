#include "reference/locked.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "expr/switches.h"

typedef struct {
    const Inputs *inputs;
    ExprGraph *graph;
    double *values; /* by node of the system's tape; only the constants' are used */
    Expr *copies;   /* by the same */
    Lock *locks;    /* with nodes of the graph */
    size_t lock_count;
} Locker;

static size_t next_slot(const Locker *locker)
{
    return locker->inputs->system->parameter_count + locker->lock_count;
}

/* A parameter that stands for the sign of a condition. */
static Expr side_of(Locker *locker, Expr condition)
{
    size_t s = 0, slot = next_slot(locker);
    while (s < locker->lock_count &&
           (locker->locks[s].outward || locker->locks[s].condition != condition))
        s++;
    if (s == locker->lock_count)
        *APPEND(locker->locks, locker->lock_count) = (Lock){0, slot, condition, condition, false};
    return expr_leaf(locker->graph, OP_PARAMETER, (uint32_t)locker->locks[s].slot);
}

/* A parameter that stands for the level of a staircase. */
static Expr level_of(Locker *locker, Op op, const Expr *operands)
{
    size_t slot = next_slot(locker);
    Expr level = expr_leaf(locker->graph, OP_PARAMETER, (uint32_t)slot), edges[2];
    Expr unlocked = graph_intern(locker->graph, op, operands[0], operands[1], EXPR_NONE);
    staircase_edges(locker->graph, op, operands, level, edges);
    for (int k = 0; k < 2; k++)
        *APPEND(locker->locks, locker->lock_count) =
            (Lock){2 * k - 1, slot, edges[k], unlocked, false};
    return level;
}

static bool needs_a_positive_base(const Locker *locker, const ExprNode *node)
{
    if (node->op != OP_POW)
        return node->op == OP_SQRT;
    double exponent = locker->values[node->operand[1]];
    return !node_varies(&locker->inputs->rhs.nodes[node->operand[1]]) && exponent > 0 &&
           exponent != floor(exponent);
}

static Expr copy_locked(Locker *locker, const ExprNode *node)
{
    ExprGraph *graph = locker->graph;
    if (op_arity(node->op) == 0)
        return expr_copy_leaf(graph, node);
    Expr operands[3] = {EXPR_NONE, EXPR_NONE, EXPR_NONE};
    for (int k = 0; k < op_arity(node->op); k++)
        operands[k] = locker->copies[node->operand[k]];
    if (op_is_staircase(node->op) && expr_varies(graph, operands[0]))
        return level_of(locker, node->op, operands);
    if (op_is_branch(node->op) && expr_varies(graph, operands[0]))
        operands[0] = side_of(locker, operands[0]);
    Expr copy = graph_intern(graph, node->op, operands[0], operands[1], operands[2]);
    if (node_varies(node) && needs_a_positive_base(locker, node))
        return graph_intern(graph, OP_BRANCH, operands[0], copy, expr_integer(graph, 0));
    return copy;
}

static Tape derivatives_of(ExprGraph *graph, const Expr *rates, size_t dim)
{
    Expr *roots = allocate(dim * dim + 2 * dim, sizeof *roots), *column = roots + dim * dim + dim;
    for (uint32_t j = 0; j < dim; j++) {
        expr_derivatives(graph, rates, dim, expr_leaf(graph, OP_STATE, j), column);
        for (size_t i = 0; i < dim; i++)
            roots[i * dim + j] = column[i];
    }
    expr_derivatives(graph, rates, dim, expr_leaf(graph, OP_TIME, 0), roots + dim * dim);
    Tape tape = tape_new(graph, roots, dim * dim + dim);
    free(roots);
    return tape;
}

LockedEquations locked_new(const Inputs *inputs)
{
    const Tape *tape = &inputs->rhs;
    size_t dim = inputs->system->dim, parameter_count = inputs->system->parameter_count;
    Locker locker = {inputs, graph_new(), allocate(tape->count + dim, sizeof(double)),
                     .copies = allocate(tape->count, sizeof(Expr))};
    tape_evaluate(tape, 0, inputs_start(inputs), inputs->values, locker.values,
                  locker.values + tape->count);
    for (size_t i = 0; i < tape->count; i++)
        locker.copies[i] = copy_locked(&locker, &tape->nodes[i]);
    size_t root_count = dim + 2 * locker.lock_count;
    Expr *roots = allocate(root_count, sizeof *roots);
    for (size_t i = 0; i < dim; i++)
        roots[i] = locker.copies[tape->roots[i]];
    for (size_t s = 0; s < locker.lock_count; s++) {
        roots[dim + 2 * s] = locker.locks[s].condition;
        roots[dim + 2 * s + 1] = locker.locks[s].unlocked;
    }

    LockedEquations equations = {.dim = dim,
                                 .switch_count = locker.lock_count,
                                 .graph = locker.graph,
                                 .own = tape,
                                 .locks = locker.locks};
    equations.derivatives = derivatives_of(locker.graph, roots, dim);
    equations.tape = tape_new(locker.graph, roots, root_count);
    for (size_t s = 0; s < locker.lock_count; s++) {
        equations.locks[s].condition = equations.tape.roots[dim + 2 * s];
        equations.locks[s].unlocked = equations.tape.roots[dim + 2 * s + 1];
    }
    equations.parameters = allocate(parameter_count + equations.switch_count, sizeof(double));
    memcpy(equations.parameters, inputs->values, parameter_count * sizeof(double));
    equations.live = allocate(equations.tape.count, sizeof(bool));
    equations.roots = allocate(dim * dim + root_count, sizeof(double));
    equations.nodes =
        allocate(equations.derivatives.count + equations.tape.count + tape->count, sizeof(double));
    free(locker.values);
    free(locker.copies);
    free(roots);
    return equations;
}

void locked_free(LockedEquations *equations)
{
    tape_free(&equations->derivatives);
    tape_free(&equations->tape);
    graph_free(equations->graph);
    free(equations->locks);
    free(equations->parameters);
    free(equations->live);
    free(equations->nodes);
    free(equations->roots);
}

const double *locked_evaluate(LockedEquations *equations, const Tape *tape, double t,
                              const double *state)
{
    tape_evaluate(tape, t, state, equations->parameters, equations->nodes, equations->roots);
    return equations->roots;
}

static int sign_of(double value)
{
    return (value > 0) - (value < 0);
}

int locked_side(const LockedEquations *equations, size_t which)
{
    const Lock *lock = &equations->locks[which];
    return lock->outward ? -lock->outward : (int)equations->parameters[lock->slot];
}

void locked_cross(LockedEquations *equations, size_t which, int side, double t, const double *state)
{
    const Lock *lock = &equations->locks[which];
    double *held = &equations->parameters[lock->slot];
    locked_evaluate(equations, &equations->tape, t, state);
    if (lock->outward)
        *held +=
            lock->outward * fmax(1, lock->outward * (equations->nodes[lock->unlocked] - *held));
    else
        *held = side;
}

/* A lock is live if the rates need its parameter, and then so is its condition. */
static void find_live(LockedEquations *equations)
{
    const Tape *tape = &equations->tape;
    signed char *signs = allocate(tape->count, sizeof *signs);
    for (size_t i = 0; i < tape->count; i++) {
        signs[i] = (signed char)sign_of(equations->nodes[i]);
        equations->live[i] = false;
    }
    for (size_t i = 0; i < equations->dim; i++)
        equations->live[tape->roots[i]] = true;
    for (size_t s = 0; s < equations->switch_count; s++)
        equations->locks[s].live = false;
    for (bool more = true; more;) {
        tape_mark_live(tape, signs, equations->live);
        more = false;
        for (size_t i = 0; i < tape->count; i++) {
            if (tape->nodes[i].op != OP_PARAMETER || !equations->live[i])
                continue;
            for (size_t s = 0; s < equations->switch_count; s++) {
                Lock *lock = &equations->locks[s];
                if (lock->slot == tape->nodes[i].index && !lock->live)
                    more = lock->live = equations->live[lock->condition] = true;
            }
        }
    }
    free(signs);
}

void locked_refresh(LockedEquations *equations, double t, const double *state)
{
    locked_evaluate(equations, &equations->tape, t, state);
    /* In order, since a switch may depend on those before it. */
    for (size_t s = 0; s < equations->switch_count; s++) {
        const Lock *lock = &equations->locks[s];
        double *held = &equations->parameters[lock->slot], value = equations->nodes[lock->unlocked];
        value = lock->outward ? value : sign_of(value);
        if ((!lock->live || !isfinite(*held)) && *held != value) {
            *held = value;
            locked_evaluate(equations, &equations->tape, t, state);
        }
    }
    find_live(equations);
}
