/* Forward mode. A rate of EXPR_NONE stands for 0. */
#include "expr/tape_rates.h"

#include "base/memory.h"

bool tape_is_smooth(const Tape *tape)
{
    for (const ExprNode *node = tape->nodes; node < tape->nodes + tape->count; node++) {
        Op op = node->op;
        bool smooth = op_arity(op) == 0 || op == OP_ADD || op == OP_SUB || op == OP_NEG ||
                      op == OP_MUL || op == OP_DIV || op == OP_SIN || op == OP_COS;
        if (!smooth && node_varies(node))
            return false;
    }
    return true;
}

/* `b` is EXPR_NONE for a function of one operand. */
static Expr apply(Tape *tape, Op op, Expr a, Expr b)
{
    unsigned uses = tape->nodes[a].uses | (b == EXPR_NONE ? 0 : tape->nodes[b].uses);
    return tape_add(tape, (ExprNode){op, uses, .operand = {a, b, EXPR_NONE}}, EXPR_NONE);
}

static Expr negated(Tape *tape, Expr rate)
{
    return rate == EXPR_NONE ? rate : apply(tape, OP_NEG, rate, EXPR_NONE);
}

static Expr scaled(Tape *tape, Op op, Expr rate, Expr by)
{
    return rate == EXPR_NONE ? rate : apply(tape, op, rate, by);
}

static Expr combined(Tape *tape, Op op, Expr first, Expr second)
{
    if (first == EXPR_NONE)
        return op == OP_SUB ? negated(tape, second) : second;
    return second == EXPR_NONE ? first : apply(tape, op, first, second);
}

/* The sine or cosine of an angle. The tape has each only once, as the writers of code expect. */
static Expr wave(Tape *tape, Op op, Expr angle)
{
    for (Expr i = angle + 1; i < tape->count; i++)
        if (tape->nodes[i].op == op && tape->nodes[i].operand[0] == angle)
            return i;
    return apply(tape, op, angle, EXPR_NONE);
}

static Expr rate_of(Tape *tape, Expr i, const Expr *rates)
{
    const ExprNode node = tape->nodes[i];
    if (!node_varies(&node))
        return EXPR_NONE;
    if (op_arity(node.op) == 0)
        return node.op == OP_STATE ? tape->roots[node.index] : tape_add(tape, tape_one, EXPR_NONE);
    Expr a = node.operand[0], b = node.operand[1], first;
    switch (node.op) {
    case OP_NEG:
        return negated(tape, rates[a]);
    case OP_SIN:
        return scaled(tape, OP_MUL, rates[a], wave(tape, OP_COS, a));
    case OP_COS:
        return scaled(tape, OP_MUL, negated(tape, rates[a]), wave(tape, OP_SIN, a));
    case OP_MUL:
        first = scaled(tape, OP_MUL, rates[a], b);
        return combined(tape, OP_ADD, first, a == b ? first : scaled(tape, OP_MUL, rates[b], a));
    case OP_DIV:
        first = combined(tape, OP_SUB, rates[a], scaled(tape, OP_MUL, rates[b], i));
        return scaled(tape, OP_DIV, first, b);
    default:
        return combined(tape, node.op, rates[a], rates[b]);
    }
}

void tape_differentiate(Tape *tape)
{
    size_t count = tape->count;
    Expr *rates = allocate(count, sizeof *rates);
    for (Expr i = 0; i < count; i++)
        rates[i] = rate_of(tape, i, rates);
    Expr zero = tape_add(tape, (ExprNode){OP_NUMBER, .number = "0"}, EXPR_NONE);
    for (Expr *root = tape->roots; root < tape->roots + tape->root_count; root++)
        *root = rates[*root] == EXPR_NONE ? zero : rates[*root];
    free(rates);
}
