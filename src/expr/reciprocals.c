#include "expr/reciprocals.h"

#include "base/memory.h"

enum { LEAST_QUOTIENTS = 3 }; /* two are no slower than a reciprocal and its products */

typedef struct {
    bool compared;
    size_t quotients; /* that have it as their divisor, and may change */
    Expr reciprocal;  /* its place in the new tape, or 0 until there is one */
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

static Expr reciprocal_of(Tape *tape, Divisor *divisor, Expr moved)
{
    if (!divisor->reciprocal) {
        ExprNode quotient = {OP_DIV, tape->nodes[moved].uses,
                             .operand = {EXPR_NONE, moved, EXPR_NONE}};
        quotient.operand[0] = tape_add(tape, tape_one, EXPR_NONE);
        divisor->reciprocal = tape_add(tape, quotient, EXPR_NONE);
    }
    return divisor->reciprocal;
}

void tape_share_reciprocals(Tape *tape)
{
    Divisor *nodes = allocate(tape->count, sizeof *nodes);
    count_quotients(tape, nodes);
    Tape shared = {.nodes = allocate(0, sizeof(ExprNode)), .origin = allocate(0, sizeof(Expr))};
    Expr *moved = allocate(tape->count, sizeof *moved);
    for (size_t i = 0; i < tape->count; i++) {
        ExprNode node = tape->nodes[i];
        Divisor *divisor = may_change(tape, nodes, i) ? &nodes[node.operand[1]] : NULL;
        for (int k = 0; k < op_arity(node.op); k++)
            node.operand[k] = moved[node.operand[k]];
        if (divisor && divisor->quotients >= LEAST_QUOTIENTS) {
            node.op = OP_MUL;
            node.operand[1] = reciprocal_of(&shared, divisor, node.operand[1]);
        }
        moved[i] = tape_add(&shared, node, tape->origin[i]);
    }
    tape_replace(tape, shared, moved);
    free(moved);
    free(nodes);
}
