#include "expr/subgraph.h"

#include "base/memory.h"

enum { WORD_BITS = 64 };

static void mark(uint64_t *marks, Expr expr)
{
    marks[expr / WORD_BITS] |= UINT64_C(1) << (expr % WORD_BITS);
}

/* Takes `marks`, and lists the nodes that it marks. */
static Subgraph subgraph_from(uint64_t *marks, size_t words)
{
    size_t count = 0;
    for (size_t word = 0; word < words; word++)
        count += marks[word] ? (size_t)__builtin_popcountll(marks[word]) : 0;
    /* One block, so that freeing `nodes` frees the index too. */
    size_t node_bytes = (count + count % 2) * sizeof(Expr);
    char *block = allocate(node_bytes + words * sizeof(MarkWord), 1);
    Subgraph found = {(Expr *)block, 0, (MarkWord *)(block + node_bytes), words};
    for (size_t word = 0; word < words; word++) {
        found.index[word] = (MarkWord){marks[word], found.count};
        for (uint64_t bits = marks[word]; bits; bits &= bits - 1)
            found.nodes[found.count++] = (Expr)(word * WORD_BITS + __builtin_ctzll(bits));
    }
    free(marks);
    return found;
}

Subgraph subgraph_of(const ExprGraph *graph, const Expr *roots, size_t root_count)
{
    /* A bit for each node, so that a small expression in a large graph is cheap to find. */
    Expr last = 0;
    for (size_t i = 0; i < root_count; i++)
        last = roots[i] > last ? roots[i] : last;
    size_t words = last / WORD_BITS + 1;
    uint64_t *marks = allocate(words, sizeof *marks);
    for (size_t i = 0; i < root_count; i++)
        mark(marks, roots[i]);
    for (size_t word = words; word-- > 0;)
        for (uint64_t unseen = marks[word]; unseen;) {
            int bit = WORD_BITS - 1 - __builtin_clzll(unseen);
            const ExprNode *node = graph_node(graph, (Expr)(word * WORD_BITS + bit));
            for (int i = 0; i < op_arity(node->op); i++)
                mark(marks, node->operand[i]);
            unseen = marks[word] & ((UINT64_C(1) << bit) - 1);
        }
    return subgraph_from(marks, words);
}

size_t subgraph_index(const Subgraph *subgraph, Expr expr)
{
    uint64_t bit = UINT64_C(1) << (expr % WORD_BITS);
    if (expr / WORD_BITS >= subgraph->word_count)
        return subgraph->count;
    MarkWord word = subgraph->index[expr / WORD_BITS];
    return word.marks & bit ? word.before + (size_t)__builtin_popcountll(word.marks & (bit - 1))
                            : subgraph->count;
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
    Subgraph used = subgraph_of(graph, roots, count);
    uint64_t *marks = allocate(used.word_count, sizeof *marks);
    for (size_t i = 0; i < used.count; i++) {
        const ExprNode *node = graph_node(graph, used.nodes[i]);
        if (op_is_branch(node->op) && expr_varies(graph, node->operand[0]))
            mark(marks, node->operand[0]);
        if (op_is_staircase(node->op) && node_varies(node))
            mark(marks, used.nodes[i]);
    }
    free(used.nodes);
    return subgraph_from(marks, used.word_count);
}
