#include "expr/reciprocals.h"

#include "base/memory.h"

enum { LEAST_QUOTIENTS = 3 }; /* two are no slower than a reciprocal and its products */

typedef struct {
    bool compared;
    size_t quotients; /* that have it as their divisor, and may change */
    Expr moved;       /* its place in the new tape */
    Expr reciprocal;  /* the same, or 0 until there is one */
} Divisor;

static bool may_change(const Tape *tape, const Divisor *nodes, size_t i)
{
    const ExprNode *node = &tape->nodes[i];
    return node->op == OP_DIV && !nodes[i].compared && node_varies(&tape->nodes[node->operand[1]]);
}

static void count_quotients(const Tape *tape, Divisor *nodes)
{
    for (size_t i = tape->count; i-- > 0;) {
        const ExprNode *node = &tape->nodes[i];
        for (int k = 0; k < op_arity(node->op); k++)
            nodes[node->operand[k]].compared |=
                nodes[i].compared || (k == 0 && op_compares(node->op));
        if (may_change(tape, nodes, i))
            nodes[node->operand[1]].quotients++;
    }
}

static Expr reciprocal_of(Tape *tape, Divisor *divisor)
{
    if (!divisor->reciprocal) {
        ExprNode quotient = {OP_DIV, tape->nodes[divisor->moved].uses,
                             .operand = {EXPR_NONE, divisor->moved, EXPR_NONE}};
        quotient.operand[0] = tape_add(tape, tape_one, EXPR_NONE);
        divisor->reciprocal = tape_add(tape, quotient, EXPR_NONE);
    }
    return divisor->reciprocal;
}

void tape_share_reciprocals(Tape *tape)
{
    Divisor *nodes = allocate(tape->count, sizeof *nodes);
    count_quotients(tape, nodes);
    Tape shared = {allocate(0, sizeof(ExprNode)), allocate(0, sizeof(Expr)), 0, tape->roots,
                   tape->root_count};
    for (size_t i = 0; i < tape->count; i++) {
        ExprNode node = tape->nodes[i];
        Divisor *divisor = may_change(tape, nodes, i) ? &nodes[node.operand[1]] : NULL;
        for (int k = 0; k < op_arity(node.op); k++)
            node.operand[k] = nodes[node.operand[k]].moved;
        if (divisor && divisor->quotients >= LEAST_QUOTIENTS) {
            node.op = OP_MUL;
            node.operand[1] = reciprocal_of(&shared, divisor);
        }
        nodes[i].moved = tape_add(&shared, node, tape->origin[i]);
    }
    for (size_t r = 0; r < tape->root_count; r++)
        shared.roots[r] = nodes[tape->roots[r]].moved;
    free(tape->nodes);
    free(tape->origin);
    free(nodes);
    *tape = shared;
}
