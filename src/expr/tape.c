#include "expr/tape.h"

#include "base/memory.h"
#include "expr/subgraph.h"

typedef struct {
    const ExprGraph *graph;
    Tape tape;
    /* By tape node: the nodes that hold its square and its square root, or 0 if there are none. */
    struct Derived {
        Expr square, root;
    } * derived;
} TapeBuilder;

const ExprNode tape_one = {
    .op = OP_NUMBER, .operand = {EXPR_NONE, EXPR_NONE, EXPR_NONE}, .number = "1", .value = 1};

static Expr record(TapeBuilder *recorder, ExprNode node, Expr origin)
{
    Tape *tape = &recorder->tape;
    recorder->derived = grow_array(recorder->derived, tape->count, sizeof *recorder->derived);
    return tape_add(tape, node, origin);
}

static Expr record_part(TapeBuilder *recorder, Op op, Expr a, Expr b)
{
    const ExprNode *nodes = recorder->tape.nodes;
    unsigned uses = nodes[a].uses | (b == EXPR_NONE ? 0 : nodes[b].uses);
    return record(recorder, (ExprNode){.op = op, .uses = uses, .operand = {a, b, EXPR_NONE}},
                  EXPR_NONE);
}

static Expr record_square(TapeBuilder *recorder, Expr base)
{
    if (!recorder->derived[base].square) {
        Expr square = record_part(recorder, OP_MUL, base, base);
        recorder->derived[base].square = square;
    }
    return recorder->derived[base].square;
}

static Expr record_root(TapeBuilder *recorder, Expr base)
{
    if (!recorder->derived[base].root) {
        Expr root = record_part(recorder, OP_SQRT, base, EXPR_NONE);
        recorder->derived[base].root = root;
    }
    return recorder->derived[base].root;
}

static Expr record_times(TapeBuilder *recorder, Expr product, Expr factor)
{
    return product == EXPR_NONE ? factor : record_part(recorder, OP_MUL, product, factor);
}

/* base^(halves/2), by repeated squaring. */
static Expr record_power(TapeBuilder *recorder, Expr base, long halves)
{
    Expr product = EXPR_NONE, power = base;
    for (long whole = labs(halves) / 2; whole > 0; whole /= 2) {
        if (whole % 2)
            product = record_times(recorder, product, power);
        if (whole > 1)
            power = record_square(recorder, power);
    }
    if (halves % 2)
        product = record_times(recorder, product, record_root(recorder, base));
    if (halves > 0)
        return product;
    return record_part(recorder, OP_DIV, record(recorder, tape_one, EXPR_NONE), product);
}

/* Twice the exponent of a power that is to be unrolled; 0 for any other node. */
static long unrolled_halves(const ExprGraph *graph, const ExprNode *node)
{
    mpq_srcptr exponent = node->op == OP_POW ? expr_as_rational(graph, node->operand[1]) : NULL;
    if (!exponent || mpz_cmp_ui(mpq_denref(exponent), 2) > 0)
        return 0;
    double halves = 2 * graph_node(graph, node->operand[1])->value;
    return halves >= -2 * LARGEST_UNROLLED_POWER && halves <= 2 * LARGEST_UNROLLED_POWER
               ? (long)halves
               : 0;
}

/* Everything in `used` but the numbers that only serve as unrolled exponents. */
static bool *needed_nodes(const ExprGraph *graph, const Subgraph *used, const Expr *roots,
                          size_t root_count)
{
    bool *needed = allocate(used->count, sizeof *needed);
    for (size_t i = 0; i < root_count; i++)
        needed[subgraph_index(used, roots[i])] = true;
    for (size_t i = 0; i < used->count; i++) {
        const ExprNode *node = graph_node(graph, used->nodes[i]);
        int arity = unrolled_halves(graph, node) ? 1 : op_arity(node->op);
        for (int k = 0; k < arity; k++)
            needed[subgraph_index(used, node->operand[k])] = true;
    }
    return needed;
}

/* Looks `depth` operations down. */
static bool has_factor(const ExprGraph *graph, Expr product, Expr factor, int depth)
{
    const ExprNode *node = graph_node(graph, product);
    int factors = node->op == OP_MUL ? 2 : node->op == OP_NEG || node->op == OP_DIV;
    bool found = product == factor;
    for (int k = 0; k < factors && depth > 0 && !found; k++)
        found = has_factor(graph, node->operand[k], factor, depth - 1);
    return found;
}

/* Whether factor*power is a multiple of p*u^(p - 1), the slope of a power, for a constant p. */
static bool is_slope_of_power(const ExprGraph *graph, Expr factor, Expr power)
{
    enum { SEARCH_DEPTH = 4 };
    const ExprNode *node = graph_node(graph, power);
    if (node->op != OP_POW || !node_varies(node) || expr_varies(graph, node->operand[1]))
        return false;
    const ExprNode *exponent = graph_node(graph, node->operand[1]);
    return exponent->op == OP_SUB && expr_equals(graph, exponent->operand[1], 1) &&
           has_factor(graph, factor, exponent->operand[0], SEARCH_DEPTH);
}

/* The power in that slope, with its exponent taken as 0 where p is. The slope is then 0 at u = 0,
 * as it is for a typed u^0, and not 0 times infinity. */
static Expr record_finite_power(TapeBuilder *recorder, Expr power)
{
    ExprNode node = recorder->tape.nodes[power];
    Expr lower = node.operand[1], p = recorder->tape.nodes[lower].operand[0];
    Expr condition = record_square(recorder, p);
    Expr opposite = record_part(recorder, OP_NEG, lower, EXPR_NONE);
    ExprNode exponent = {OP_BRANCH, recorder->tape.nodes[p].uses,
                         .operand = {condition, lower, opposite}};
    return record_part(recorder, OP_POW, node.operand[0], record(recorder, exponent, EXPR_NONE));
}

/* As far as `depth` additions down show. */
static bool is_sum_of_squares(const Tape *tape, Expr i, int depth)
{
    const ExprNode *node = &tape->nodes[i];
    if (node->op == OP_ADD)
        return depth > 0 && is_sum_of_squares(tape, node->operand[0], depth - 1) &&
               is_sum_of_squares(tape, node->operand[1], depth - 1);
    return node->op == OP_MUL ? node->operand[0] == node->operand[1]
                              : node->op == OP_NUMBER && node->value >= 0;
}

bool tape_is_sum_of_squares(const Tape *tape, Expr i)
{
    enum { SUM_DEPTH = 4 };
    return is_sum_of_squares(tape, i, SUM_DEPTH);
}

/* sqrt(s)^3 is s*sqrt(s), which is quicker and rounds less. An even power would lose its root,
 * which is what has no value where s < 0. */
static Expr record_any_power(TapeBuilder *recorder, Expr base, long halves)
{
    ExprNode root = recorder->tape.nodes[base];
    bool of_square = root.op == OP_SQRT && halves % 2 == 0 &&
                     (halves % 4 || tape_is_sum_of_squares(&recorder->tape, root.operand[0]));
    return of_square ? record_power(recorder, root.operand[0], halves / 2)
                     : record_power(recorder, base, halves);
}

/* `placed` gives the tape's number for each earlier node of `used`. */
static Expr record_node(TapeBuilder *recorder, Expr expr, const Subgraph *used, const Expr *placed)
{
    ExprNode node = *graph_node(recorder->graph, expr);
    long halves = node.op == OP_SQRT ? 1 : unrolled_halves(recorder->graph, &node);
    for (int k = 0; k < op_arity(node.op); k++)
        node.operand[k] = placed[subgraph_index(used, node.operand[k])];
    const Expr *typed = graph_node(recorder->graph, expr)->operand;
    for (int k = 0; k < 2 && node.op == OP_MUL; k++)
        if (is_slope_of_power(recorder->graph, typed[!k], typed[k]))
            node.operand[k] = record_finite_power(recorder, node.operand[k]);
    if (!halves)
        return record(recorder, node, expr);
    Expr power = record_any_power(recorder, node.operand[0], halves);
    if (recorder->tape.origin[power] == EXPR_NONE) {
        recorder->tape.origin[power] = expr;
        return power;
    }
    /* As with x^0.5 after sqrt(x): a copy, so that each node of the graph has its own place. */
    return record(recorder, recorder->tape.nodes[power], expr);
}

Tape tape_new(const ExprGraph *graph, const Expr *roots, size_t root_count)
{
    TapeBuilder recorder = {
        graph,
        {.nodes = allocate(0, sizeof(ExprNode)), .origin = allocate(0, sizeof(Expr))},
        allocate(0, sizeof *recorder.derived)};
    Subgraph used = subgraph_of(graph, roots, root_count);
    bool *needed = needed_nodes(graph, &used, roots, root_count);
    Expr *placed = allocate(used.count, sizeof *placed);
    for (size_t i = 0; i < used.count; i++)
        if (needed[i])
            placed[i] = record_node(&recorder, used.nodes[i], &used, placed);

    Tape tape = recorder.tape;
    tape.root_count = root_count;
    tape.roots = allocate(root_count, sizeof *tape.roots);
    for (size_t i = 0; i < root_count; i++)
        tape.roots[i] = placed[subgraph_index(&used, roots[i])];
    free(placed);
    free(needed);
    free(used.nodes);
    free(recorder.derived);
    return tape;
}

void tape_mark_live(const Tape *tape, const signed char *signs, bool *live)
{
    for (size_t i = tape->count; i-- > 0;) {
        const ExprNode *node = &tape->nodes[i];
        int untaken = -1;
        if (op_table[node->op].tie != 0)
            untaken = op_side(node->op, signs[node->operand[0]]) > 0 ? 2 : 1;
        for (int k = 0; live[i] && k < op_arity(node->op); k++)
            live[node->operand[k]] |= k != untaken;
    }
}

Expr tape_add(Tape *tape, ExprNode node, Expr origin)
{
    tape->origin = grow_array(tape->origin, tape->count, sizeof *tape->origin);
    tape->origin[tape->count] = origin;
    *APPEND(tape->nodes, tape->count) = node;
    return (Expr)tape->count - 1;
}

void tape_replace(Tape *tape, Tape rewritten, const Expr *moved)
{
    for (size_t r = 0; r < tape->root_count; r++)
        tape->roots[r] = moved[tape->roots[r]];
    free(tape->nodes);
    free(tape->origin);
    tape->nodes = rewritten.nodes;
    tape->origin = rewritten.origin;
    tape->count = rewritten.count;
}

void tape_free(Tape *tape)
{
    free(tape->nodes);
    free(tape->origin);
    free(tape->roots);
    *tape = (Tape){0};
}
