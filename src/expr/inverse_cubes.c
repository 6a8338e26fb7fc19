#include "expr/inverse_cubes.h"

#include "base/memory.h"

enum { MOST_QUOTIENTS = 4 }; /* more keep the divider busy in any order */

typedef struct {
    bool tamed;   /* a result may be finite although this is not */
    Expr inverse; /* the place of 1 over it in the new tape, or 0 until there is one */
} Value;

static void mark_tamed(const Tape *tape, Value *values)
{
    for (size_t i = tape->count; i-- > 0;) {
        const ExprNode *node = &tape->nodes[i];
        Op op = node->op;
        for (int k = 0; k < op_arity(op); k++) {
            bool passes_on = op == OP_ADD || op == OP_SUB || op == OP_NEG || op == OP_MUL ||
                             (op == OP_DIV && k == 0);
            values[node->operand[k]].tamed |= values[i].tamed || !passes_on;
        }
    }
}

/* The node sqrt(s), if `cube` is s sqrt(s) for a varying sum of squares; otherwise EXPR_NONE. */
static Expr length_cubed_in(const Tape *tape, Expr cube)
{
    const ExprNode *node = &tape->nodes[cube];
    for (int k = 0; k < 2 && node->op == OP_MUL && node_varies(node); k++) {
        const ExprNode *root = &tape->nodes[node->operand[k]];
        if (root->op == OP_SQRT && root->operand[0] == node->operand[!k] &&
            tape_is_sum_of_squares(tape, root->operand[0]))
            return node->operand[k];
    }
    return EXPR_NONE;
}

static ExprNode binary(const Tape *tape, Op op, Expr a, Expr b)
{
    return (ExprNode){op, tape->nodes[a].uses | tape->nodes[b].uses, .operand = {a, b, EXPR_NONE}};
}

static Expr over_square(Tape *tape, Expr x, Expr divisor, Expr *inverse)
{
    if (!*inverse) {
        Expr one = tape_add(tape, tape_one, EXPR_NONE);
        *inverse = tape_add(tape, binary(tape, OP_DIV, one, divisor), EXPR_NONE);
    }
    for (int k = 0; k < 2; k++)
        x = tape_add(tape, binary(tape, OP_MUL, x, *inverse), EXPR_NONE);
    return x;
}

static Expr divisors_length(const Tape *tape, const ExprNode *node)
{
    return node->op == OP_DIV ? length_cubed_in(tape, node->operand[1]) : EXPR_NONE;
}

void tape_overlap_inverse_cubes(Tape *tape)
{
    size_t quotients = 0;
    for (size_t i = 0; i < tape->count; i++)
        quotients += divisors_length(tape, &tape->nodes[i]) != EXPR_NONE;
    if (quotients == 0 || quotients > MOST_QUOTIENTS)
        return;
    Value *values = allocate(tape->count, sizeof *values);
    mark_tamed(tape, values);
    Tape quick = {.nodes = allocate(0, sizeof(ExprNode)), .origin = allocate(0, sizeof(Expr))};
    Expr *moved = allocate(tape->count, sizeof *moved);
    for (size_t i = 0; i < tape->count; i++) {
        ExprNode node = tape->nodes[i];
        Expr length = values[i].tamed ? EXPR_NONE : divisors_length(tape, &node);
        for (int k = 0; k < op_arity(node.op); k++)
            node.operand[k] = moved[node.operand[k]];
        if (length != EXPR_NONE) {
            Expr square = tape->nodes[length].operand[0];
            Expr scaled =
                over_square(&quick, node.operand[0], moved[square], &values[square].inverse);
            node = binary(&quick, OP_MUL, scaled, moved[length]);
        }
        moved[i] = tape_add(&quick, node, tape->origin[i]);
    }
    tape_replace(tape, quick, moved);
    free(moved);
    free(values);
}
