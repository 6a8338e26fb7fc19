/* Writes the recurrences that give term n of every node's Taylor series from the terms before it.
 * Products, quotients and roots have their own. Any other function c = f(a) follows from
 * c' = f'(a) a', which needs the series of f'(a) only up to term n - 1. */
#include "backend/draft.h"

#include "base/memory.h"

enum { NO_SLOT = -1 };

static Expr one_plus_square(ExprGraph *graph, Op sign, Expr a)
{
    return expr_binary(graph, sign, expr_integer(graph, 1), expr_binary(graph, OP_MUL, a, a));
}

static Expr inverse_of(ExprGraph *graph, Expr a)
{
    return expr_binary(graph, OP_DIV, expr_integer(graph, 1), a);
}

/* The derivative of the function `self` by its operand k, or EXPR_NONE if it needs none. */
static Expr partial_of(ExprGraph *graph, Expr self, int k)
{
    const ExprNode node = *graph_node(graph, self);
    if (k >= op_arity(node.op) || !node_varies(graph_node(graph, node.operand[k])))
        return EXPR_NONE;
    Expr a = node.operand[0], b = node.operand[1];
    switch (node.op) {
    case OP_SIN:
        return expr_unary(graph, OP_COS, a);
    case OP_COS:
        return expr_unary(graph, OP_NEG, expr_unary(graph, OP_SIN, a));
    case OP_TAN:
        return one_plus_square(graph, OP_ADD, self);
    case OP_ASIN:
        return inverse_of(graph, expr_unary(graph, OP_SQRT, one_plus_square(graph, OP_SUB, a)));
    case OP_ACOS:
        return expr_unary(
            graph, OP_NEG,
            inverse_of(graph, expr_unary(graph, OP_SQRT, one_plus_square(graph, OP_SUB, a))));
    case OP_ATAN:
        return inverse_of(graph, one_plus_square(graph, OP_ADD, a));
    case OP_SINH:
        return expr_unary(graph, OP_COSH, a);
    case OP_COSH:
        return expr_unary(graph, OP_SINH, a);
    case OP_TANH:
        return one_plus_square(graph, OP_SUB, self);
    case OP_EXP:
        return self;
    case OP_LOG:
        return inverse_of(graph, a);
    case OP_POW:
        return expr_binary(graph, OP_MUL, self,
                           k == 0 ? expr_binary(graph, OP_DIV, b, a)
                                  : expr_unary(graph, OP_LOG, a));
    case OP_ATAN2:
        return expr_binary(graph, OP_DIV, k == 0 ? b : expr_unary(graph, OP_NEG, a),
                           expr_binary(graph, OP_ADD, expr_binary(graph, OP_MUL, a, a),
                                       expr_binary(graph, OP_MUL, b, b)));
    default:
        return EXPR_NONE;
    }
}

static bool follows_chain_rule(const ExprNode *node)
{
    return node_varies(node) && (node->op == OP_POW || node->op == OP_ATAN2 ||
                                 (node->op >= OP_SIN && node->op <= OP_LOG));
}

typedef struct {
    ExprGraph *graph;
    ExprList roots; /* the states, their slopes, then the partial derivatives */
    Tape tape;
    int *slot;     /* each node's column of the series */
    Expr *by_slot; /* and back */
    size_t slot_count;
    Text sums, loop, terms;
} Series;

/* Adds partial derivatives as roots until their own functions need no more. */
static void close_under_partials(Series *series)
{
    size_t before;
    do {
        before = series->roots.count;
        tape_free(&series->tape);
        series->tape = tape_new(series->graph, series->roots.items, before);
        for (size_t i = 0; i < series->tape.count; i++)
            for (int k = 0; k < 2 && follows_chain_rule(&series->tape.nodes[i]); k++) {
                Expr partial = partial_of(series->graph, series->tape.origin[i], k);
                if (partial != EXPR_NONE)
                    expr_list_add(&series->roots, partial);
            }
    } while (before < series->roots.count);
}

static void give_slot(Series *series, Expr node)
{
    if (series->slot[node] == NO_SLOT) {
        series->slot[node] = (int)series->slot_count;
        *APPEND(series->by_slot, series->slot_count) = node;
    }
}

static void give_slots(Series *series)
{
    const Tape *tape = &series->tape;
    series->slot = allocate(tape->count, sizeof *series->slot);
    for (size_t i = 0; i < tape->count; i++)
        series->slot[i] = NO_SLOT;
    for (size_t r = 0; r < tape->root_count; r++)
        give_slot(series, tape->roots[r]);
    for (size_t i = 0; i < tape->count; i++)
        for (int k = 0; node_varies(&tape->nodes[i]) && k < op_arity(tape->nodes[i].op); k++)
            give_slot(series, tape->nodes[i].operand[k]);
}

/* Adds weight * x[j][a] * x[n - j][b], for 0 < j < n, to the sum of `slot`. All sums share one
 * loop, since none needs a term n: side by side, they hide each other's latency. */
static void add_to_sum(Series *series, int slot, const char *weight, int a, int b)
{
    text_printf(&series->loop, "        s%d = REAL(muladd)(%sx[j][%d], x[n - j][%d], s%d);\n", slot,
                weight, a, b, slot);
}

static void write_chain_rule(Series *series, Expr i)
{
    const ExprNode *node = &series->tape.nodes[i];
    int self = series->slot[i];
    text_printf(&series->terms, "s%d * inverse", self);
    for (int k = 0; k < 2; k++) {
        Expr partial = partial_of(series->graph, series->tape.origin[i], k);
        if (partial == EXPR_NONE)
            continue;
        int a = series->slot[node->operand[k]];
        int d = series->slot[series->tape.roots[expr_list_find(&series->roots, partial)]];
        add_to_sum(series, self, "w * ", a, d);
        text_printf(&series->terms, " + x[n][%d] * x[0][%d]", a, d);
    }
}

static void write_term(Series *series, const Emitter *emitter, Expr i)
{
    const ExprNode *nodes = series->tape.nodes, *node = &nodes[i];
    int self = series->slot[i], arity = op_arity(node->op), operand[3] = {0};
    bool all_vary = true;
    for (int k = 0; k < arity; k++) {
        operand[k] = series->slot[node->operand[k]];
        all_vary &= node_varies(&nodes[node->operand[k]]);
    }
    int a = operand[0], b = operand[1];
    Text *out = &series->terms;
    text_printf(&series->sums, "    __attribute__((unused)) real s%d = 0;\n", self);
    text_printf(out, "    x[n][%d] = ", self);
    if (!node_varies(node)) {
        text_add(out, "0");
    } else if (node->op == OP_TIME) {
        text_add(out, "n == 1");
    } else if (node->op == OP_ADD || node->op == OP_SUB) {
        text_printf(out, "x[n][%d] %s x[n][%d]", a, node->op == OP_ADD ? "+" : "-", b);
    } else if (node->op == OP_NEG) {
        text_printf(out, "-x[n][%d]", a);
    } else if (node->op == OP_MUL && all_vary) {
        add_to_sum(series, self, "", a, b);
        text_printf(out, "REAL(muladd)(x[n][%d], x[0][%d], REAL(muladd)(x[0][%d], x[n][%d], s%d))",
                    a, b, a, b, self);
    } else if (node->op == OP_MUL) {
        bool first = node_varies(&nodes[node->operand[0]]);
        text_printf(out, "x[n][%d] * x[0][%d]", first ? a : b, first ? b : a);
    } else if (node->op == OP_DIV) {
        if (node_varies(&nodes[node->operand[1]]))
            add_to_sum(series, self, "", b, self);
        text_printf(out, "(x[n][%d] - REAL(muladd)(x[n][%d], x[0][%d], s%d)) * (1 / x[0][%d])", a,
                    b, self, self, b);
    } else if (node->op == OP_SQRT) {
        add_to_sum(series, self, "", self, self);
        text_printf(out, "series_of_root(x[n][%d] - s%d, x[0][%d])", a, self, self);
    } else if (node->op == OP_BRANCH) {
        int held = expr_list_find(emitter->held, series->tape.origin[node->operand[0]]);
        text_add(out, "REAL(branch)(");
        if (held >= 0)
            text_printf(out, "sides[%d] != 0 ? sides[%d] : ", held, held);
        text_printf(out, "x[0][%d], x[n][%d], x[n][%d])", a, b, operand[2]);
    } else {
        write_chain_rule(series, i);
    }
    text_add(out, ";\n");
}

void draft_series(Draft *draft, const Emitter *emitter, const Expr *rhs)
{
    size_t dim = draft->system->dim;
    Series series = {.graph = emitter->graph};
    for (uint32_t i = 0; i < 2 * dim; i++)
        *APPEND(series.roots.items, series.roots.count) =
            i < dim ? expr_leaf(series.graph, OP_STATE, i) : rhs[i - dim];
    close_under_partials(&series);
    give_slots(&series);

    size_t *slopes = allocate(dim, sizeof *slopes);
    for (size_t i = 0; i < dim; i++)
        slopes[i] = (size_t)series.slot[series.tape.roots[dim + i]];
    draft_lookup(draft, "SLOPE_NODE", slopes, dim);
    draft_define(draft, "SERIES_NODES", series.slot_count);

    Tape every_slot = series.tape;
    every_slot.roots = series.by_slot;
    every_slot.root_count = series.slot_count;
    emit_tape(&draft->body, emitter, "model_series_start", &every_slot);

    for (Expr i = 0; i < series.tape.count; i++)
        if (series.slot[i] != NO_SLOT && series.tape.nodes[i].op != OP_STATE)
            write_term(&series, emitter, i);
    text_printf(&draft->body,
                "INLINE void model_series_next(const scalar *sides, int n, scalar inverse, "
                "real x[][SERIES_NODES])\n{\n    (void)sides, (void)inverse, (void)x;\n%s"
                "    real w = 1;\n    for (int j = 1; j < n; j++, w += 1) {\n%s    }\n    "
                "(void)w;\n%s}\n\n",
                text_get(&series.sums), text_get(&series.loop), text_get(&series.terms));

    text_free(&series.sums);
    text_free(&series.loop);
    text_free(&series.terms);
    tape_free(&series.tape);
    free(series.roots.items);
    free(series.slot);
    free(series.by_slot);
    free(slopes);
}
