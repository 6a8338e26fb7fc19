#include "expr/tape.h"

#include "base/memory.h"
#include "expr/subgraph.h"

/* Powers up to this become products; beyond it pow() is as quick and more accurate. */
enum { LARGEST_UNROLLED_POWER = 32 };

typedef struct {
    const ExprGraph *graph;
    Tape tape;
    /* By tape node: the nodes that hold its square and its square root, or 0 if there are none. */
    struct Derived {
        Expr square, root;
    } * derived;
} Recorder;

static Expr record(Recorder *recorder, ExprNode node, Expr origin)
{
    Tape *tape = &recorder->tape;
    tape->origin = grow_array(tape->origin, tape->count, sizeof *tape->origin);
    recorder->derived = grow_array(recorder->derived, tape->count, sizeof *recorder->derived);
    tape->origin[tape->count] = origin;
    *APPEND(tape->nodes, tape->count) = node;
    return (Expr)tape->count - 1;
}

static Expr record_part(Recorder *recorder, Op op, Expr a, Expr b)
{
    const ExprNode *nodes = recorder->tape.nodes;
    unsigned uses = nodes[a].uses | (b == EXPR_NONE ? 0 : nodes[b].uses);
    return record(recorder, (ExprNode){.op = op, .uses = uses, .operand = {a, b, EXPR_NONE}},
                  EXPR_NONE);
}

static Expr record_square(Recorder *recorder, Expr base)
{
    if (!recorder->derived[base].square) {
        Expr square = record_part(recorder, OP_MUL, base, base);
        recorder->derived[base].square = square;
    }
    return recorder->derived[base].square;
}

static Expr record_root(Recorder *recorder, Expr base)
{
    if (!recorder->derived[base].root) {
        Expr root = record_part(recorder, OP_SQRT, base, EXPR_NONE);
        recorder->derived[base].root = root;
    }
    return recorder->derived[base].root;
}

static Expr record_times(Recorder *recorder, Expr product, Expr factor)
{
    return product == EXPR_NONE ? factor : record_part(recorder, OP_MUL, product, factor);
}

/* base^(halves/2), by repeated squaring. */
static Expr record_power(Recorder *recorder, Expr base, long halves)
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
    ExprNode one = {
        .op = OP_NUMBER, .operand = {EXPR_NONE, EXPR_NONE, EXPR_NONE}, .number = "1", .value = 1};
    return record_part(recorder, OP_DIV, record(recorder, one, EXPR_NONE), product);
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

/* `placed` gives the tape's number for each earlier node of `used`. */
static Expr record_node(Recorder *recorder, Expr expr, const Subgraph *used, const Expr *placed)
{
    ExprNode node = *graph_node(recorder->graph, expr);
    long halves = node.op == OP_SQRT ? 1 : unrolled_halves(recorder->graph, &node);
    for (int k = 0; k < op_arity(node.op); k++)
        node.operand[k] = placed[subgraph_index(used, node.operand[k])];
    if (!halves)
        return record(recorder, node, expr);
    Expr power = record_power(recorder, node.operand[0], halves);
    if (recorder->tape.origin[power] == EXPR_NONE) {
        recorder->tape.origin[power] = expr;
        return power;
    }
    /* As with x^0.5 after sqrt(x): a copy, so that each node of the graph has its own place. */
    return record(recorder, recorder->tape.nodes[power], expr);
}

Tape tape_new(const ExprGraph *graph, const Expr *roots, size_t root_count)
{
    Recorder recorder = {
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

void tape_free(Tape *tape)
{
    free(tape->nodes);
    free(tape->origin);
    free(tape->roots);
    *tape = (Tape){0};
}
