#include "expr/subgraph.h"

#include "base/memory.h"

enum { WORD_BITS = 64 };

static void mark(uint64_t *marks, Expr expr)
{
    marks[expr / WORD_BITS] |= UINT64_C(1) << (expr % WORD_BITS);
}

Subgraph subgraph_of(const ExprGraph *graph, const Expr *roots, size_t root_count)
{
    /* A bit for each node, so that a small expression in a large graph is cheap to find. */
    size_t words = graph_size(graph) / WORD_BITS + 1;
    uint64_t *marks = allocate(words, sizeof *marks);
    for (size_t i = 0; i < root_count; i++)
        mark(marks, roots[i]);

    Subgraph found = {0};
    for (size_t word = words; word-- > 0;)
        while (marks[word]) {
            int bit = WORD_BITS - 1 - __builtin_clzll(marks[word]);
            marks[word] ^= UINT64_C(1) << bit;
            Expr expr = (Expr)(word * WORD_BITS + bit);
            *APPEND(found.nodes, found.count) = expr;
            const ExprNode *node = graph_node(graph, expr);
            for (int i = 0; i < op_arity(node->op); i++)
                mark(marks, node->operand[i]);
        }
    free(marks);

    for (size_t low = 0, high = found.count; low + 1 < high; low++) {
        Expr swapped = found.nodes[--high];
        found.nodes[high] = found.nodes[low];
        found.nodes[low] = swapped;
    }
    return found;
}

size_t subgraph_index(const Subgraph *subgraph, Expr expr)
{
    size_t low = 0, high = subgraph->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (subgraph->nodes[middle] < expr)
            low = middle + 1;
        else
            high = middle;
    }
    return low < subgraph->count && subgraph->nodes[low] == expr ? low : subgraph->count;
}

void expr_rewrite(ExprGraph *graph, const Expr *roots, size_t count, Rewrite rewrite,
                  const void *context, Expr *out)
{
    Subgraph used = subgraph_of(graph, roots, count);
    Expr *results = allocate(used.count, sizeof *results);
    for (size_t i = 0; i < used.count; i++) {
        const ExprNode *node = graph_node(graph, used.nodes[i]);
        Expr operands[3] = {EXPR_NONE, EXPR_NONE, EXPR_NONE};
        for (int k = 0; k < op_arity(node->op); k++)
            operands[k] = results[subgraph_index(&used, node->operand[k])];
        results[i] = rewrite(graph, used.nodes[i], operands, context);
    }
    for (size_t i = 0; i < count; i++)
        out[i] = results[subgraph_index(&used, roots[i])];
    free(results);
    free(used.nodes);
}

Expr expr_rebuild(ExprGraph *graph, Expr expr, const Expr *operands)
{
    Op op = graph_node(graph, expr)->op;
    return op_arity(op) == 0 ? expr : expr_apply(graph, op, operands);
}

static Expr replace_state(ExprGraph *graph, Expr expr, const Expr *operands, const void *states)
{
    const ExprNode *node = graph_node(graph, expr);
    return node->op == OP_STATE ? ((const Expr *)states)[node->index]
                                : expr_rebuild(graph, expr, operands);
}

void expr_substitute(ExprGraph *graph, const Expr *roots, size_t count, const Expr *states,
                     Expr *out)
{
    expr_rewrite(graph, roots, count, replace_state, states, out);
}

bool expr_uses_states(const ExprGraph *graph, const Expr *roots, size_t count, const bool *marked)
{
    Subgraph used = subgraph_of(graph, roots, count);
    bool found = false;
    for (size_t i = 0; i < used.count && !found; i++) {
        const ExprNode *node = graph_node(graph, used.nodes[i]);
        found = node->op == OP_STATE && marked[node->index];
    }
    free(used.nodes);
    return found;
}

Subgraph expr_switches(const ExprGraph *graph, const Expr *roots, size_t count)
{
    Subgraph used = subgraph_of(graph, roots, count), switches = {0};
    bool *is_switch = allocate(used.count, sizeof *is_switch);
    for (size_t i = 0; i < used.count; i++) {
        const ExprNode *node = graph_node(graph, used.nodes[i]);
        if (node->op == OP_BRANCH && expr_varies(graph, node->operand[0]))
            is_switch[subgraph_index(&used, node->operand[0])] = true;
    }
    for (size_t i = 0; i < used.count; i++)
        if (is_switch[i])
            *APPEND(switches.nodes, switches.count) = used.nodes[i];
    free(is_switch);
    free(used.nodes);
    return switches;
}
