#include "backend/guards.h"

#include "base/memory.h"

/* Guards are evaluated at every step, and must not tilt a comparison of costs. */
enum { GUARD_NODES = 12 };

/* Sums and products, or the sine or cosine of one, as in a spherical pendulum's pole. */
static bool is_cheap(const ExprGraph *graph, Expr expr, const bool *excluded, int *budget)
{
    const ExprNode *node = graph_node(graph, expr);
    bool top = *budget == GUARD_NODES;
    if (--*budget < 0)
        return false;
    if (!node_varies(node) || node->op == OP_TIME)
        return true;
    if (node->op == OP_STATE)
        return !excluded || !excluded[node->index];
    bool cheap = node->op == OP_ADD || node->op == OP_SUB || node->op == OP_MUL ||
                 node->op == OP_NEG || (top && (node->op == OP_SIN || node->op == OP_COS));
    for (int k = 0; cheap && k < op_arity(node->op); k++)
        cheap = is_cheap(graph, node->operand[k], excluded, budget);
    return cheap;
}

/* Moves each mark from a product, quotient or negation down to its factors. */
static void mark_factors(const Tape *tape, bool *factor)
{
    for (size_t i = tape->count; i-- > 0;) {
        const ExprNode *node = &tape->nodes[i];
        if (!factor[i] || (node->op != OP_MUL && node->op != OP_NEG && node->op != OP_DIV))
            continue;
        factor[i] = false;
        factor[node->operand[0]] = true;
        if (node->op == OP_MUL)
            factor[node->operand[1]] = true;
    }
}

static bool contains(const ExprGraph *graph, Expr whole, Expr part)
{
    Tape tape = tape_new(graph, &whole, 1);
    bool found = false;
    for (size_t i = 0; i < tape.count && !found; i++)
        found = tape.origin[i] == part;
    tape_free(&tape);
    return found;
}

/* Whether a numerator over `factor` has it inside, as in sin(x)/x, where the pole may cancel. */
static bool may_cancel(const System *system, const Tape *tape, Expr factor)
{
    for (size_t i = 0; i < tape->count; i++) {
        const ExprNode *node = &tape->nodes[i];
        if (node->op != OP_DIV)
            continue;
        Expr over = tape->origin[node->operand[0]], under = tape->origin[node->operand[1]];
        if (over != EXPR_NONE && under != EXPR_NONE && contains(system->graph, under, factor) &&
            contains(system->graph, over, factor))
            return true;
    }
    return false;
}

ExprList guards_of(const System *system, const bool *excluded)
{
    bool pivots = system->lagrangian || system->pivot_count;
    Tape tape = pivots ? tape_new(system->graph, system->pivots, system->pivot_count)
                       : tape_new(system->graph, system->rhs, system->dim);
    bool *factor = allocate(tape.count, sizeof *factor);
    for (size_t r = 0; pivots && r < tape.root_count; r++)
        factor[tape.roots[r]] = true;
    for (size_t i = 0; !pivots && i < tape.count; i++)
        if (tape.nodes[i].op == OP_DIV)
            factor[tape.nodes[i].operand[1]] = true;
    mark_factors(&tape, factor);

    ExprList guards = {0};
    for (size_t i = 0; i < tape.count; i++) {
        int budget = GUARD_NODES;
        Expr expr = tape.origin[i];
        if (factor[i] && node_varies(&tape.nodes[i]) && expr != EXPR_NONE &&
            is_cheap(system->graph, expr, excluded, &budget) &&
            (pivots || !may_cancel(system, &tape, expr)))
            expr_list_add(&guards, expr);
    }
    free(factor);
    tape_free(&tape);
    return guards;
}
