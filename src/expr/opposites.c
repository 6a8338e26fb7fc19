#include "expr/opposites.h"

#include "base/memory.h"
#include "expr/subgraph.h"

typedef struct {
    Expr expr;
    bool negative;
} SignedExpr;

typedef struct {
    ExprGraph *graph;
    bool *in_use; /* by node: some node has become it, or its negative */
    size_t known;
} OppositeSearch;

static Expr with_sign(ExprGraph *graph, SignedExpr value)
{
    return value.negative ? expr_neg(graph, value.expr) : value.expr;
}

static SignedExpr difference(const OppositeSearch *search, Expr a, Expr b)
{
    Expr opposite = graph_find(search->graph, OP_SUB, b, a);
    if (opposite < search->known && search->in_use[opposite])
        return (SignedExpr){opposite, true};
    return (SignedExpr){expr_sub(search->graph, a, b), false};
}

static SignedExpr sum(const OppositeSearch *search, SignedExpr a, SignedExpr b)
{
    if (a.negative == b.negative)
        return (SignedExpr){expr_add(search->graph, a.expr, b.expr), a.negative};
    return a.negative ? difference(search, b.expr, a.expr) : difference(search, a.expr, b.expr);
}

/* OPERATION_ODD or OPERATION_EVEN, if the node is that in each operand that varies; else 0. */
static unsigned parity_of(const ExprGraph *graph, const ExprNode *node)
{
    if (node->op != OP_POW)
        return op_table[node->op].traits & (OPERATION_ODD | OPERATION_EVEN);
    mpq_srcptr exponent = expr_as_rational(graph, node->operand[1]);
    if (!exponent || mpz_cmp_ui(mpq_denref(exponent), 1) != 0)
        return 0;
    return mpz_odd_p(mpq_numref(exponent)) ? OPERATION_ODD : OPERATION_EVEN;
}

static SignedExpr rewrite(const OppositeSearch *search, Expr expr, const SignedExpr *operands)
{
    ExprGraph *graph = search->graph;
    ExprNode node = *graph_node(graph, expr);
    if (op_table[node.op].traits & OPERATION_TELLS_ZEROS)
        return (SignedExpr){expr, false};
    if (node.op == OP_ADD || node.op == OP_SUB)
        return sum(search, operands[0],
                   (SignedExpr){operands[1].expr, operands[1].negative != (node.op == OP_SUB)});
    unsigned parity = parity_of(graph, &node);
    bool changed = false, negative = false;
    for (int k = 0; k < op_arity(node.op); k++) {
        Expr operand = parity ? operands[k].expr : with_sign(graph, operands[k]);
        changed |= operand != node.operand[k];
        node.operand[k] = operand;
        negative ^= parity == OPERATION_ODD && operands[k].negative;
    }
    return (SignedExpr){changed ? expr_rebuild(graph, expr, node.operand) : expr, negative};
}

void expr_share_opposites(ExprGraph *graph, Expr *roots, size_t count)
{
    OppositeSearch search = {.graph = graph};
    Subgraph used = subgraph_of(graph, roots, count);
    SignedExpr *results = allocate(used.count, sizeof *results);
    for (size_t i = 0; i < used.count; i++) {
        const ExprNode *node = graph_node(graph, used.nodes[i]);
        SignedExpr operands[3] = {0};
        for (int k = 0; k < op_arity(node->op); k++)
            operands[k] = results[subgraph_index(&used, node->operand[k])];
        results[i] = node_varies(node) ? rewrite(&search, used.nodes[i], operands)
                                       : (SignedExpr){used.nodes[i], false};
        while (search.known <= results[i].expr)
            *APPEND(search.in_use, search.known) = false;
        search.in_use[results[i].expr] = true;
    }
    for (size_t i = 0; i < count; i++)
        roots[i] = with_sign(graph, results[subgraph_index(&used, roots[i])]);
    free(results);
    free(search.in_use);
    free(used.nodes);
}
