#include "expr/recurrence.h"

#include <math.h>

#include "base/memory.h"
#include "expr/grammar.h"
#include "expr/switches.h"

enum { WHOLE_EXPONENT_LIMIT = 1 << 20 };

static bool operand_varies(const Tape *tape, const ExprNode *node, int k)
{
    return k < op_arity(node->op) && node_varies(&tape->nodes[node->operand[k]]);
}

static Rule rule_of(const Tape *tape, const ExprNode *node)
{
    if (!node_varies(node))
        return RULE_CONSTANT;
    if (node->op == OP_POW && !operand_varies(tape, node, 1))
        return RULE_POWER;
    return op_table[node->op].rule;
}

static bool needs_slope(const Tape *tape, const ExprNode *node, int k)
{
    return rule_of(tape, node) == RULE_CHAIN && operand_varies(tape, node, k) &&
           (k == 0 || node->op != OP_TABLE);
}

static Expr slope_of(ExprGraph *graph, Expr expr, int k)
{
    ExprNode node = *graph_node(graph, expr);
    if (node.op == OP_TABLE)
        return expr_apply(graph, OP_TABLE_SLOPE, node.operand);
    Expr du = expr_integer(graph, k == 0), dv = expr_integer(graph, k == 1);
    return expr_differential(graph, node.op, node.operand[0], node.operand[1], du, dv);
}

/* Adds slopes as roots, in the order of the nodes that need them, until theirs are there too. */
static Tape tape_with_slopes(ExprGraph *graph, const Expr *rates, size_t dim, size_t trigger_count,
                             const Switches *switches)
{
    Expr *roots = NULL;
    size_t count = 0;
    for (uint32_t i = 0; i < 2 * dim + trigger_count; i++)
        *APPEND(roots, count) = i < dim ? expr_leaf(graph, OP_STATE, i) : rates[i - dim];
    for (size_t s = 0; s < switches->count; s++)
        *APPEND(roots, count) = switches->conditions[s];
    for (size_t s = 0; s < switches->staircase_count; s++)
        *APPEND(roots, count) = switches->staircases[s];
    size_t given = count;
    Tape tape = {0};
    do {
        tape_free(&tape);
        tape = tape_new(graph, roots, count);
        count = given;
        for (size_t i = 0; i < tape.count; i++)
            for (int k = 0; k < 2; k++)
                if (needs_slope(&tape, &tape.nodes[i], k))
                    *APPEND(roots, count) = slope_of(graph, tape.origin[i], k);
    } while (count > tape.root_count);
    free(roots);
    return tape;
}

static void add_once(Expr **items, size_t *count, Expr item)
{
    for (size_t i = 0; i < *count; i++)
        if ((*items)[i] == item)
            return;
    *APPEND(*items, *count) = item;
}

static size_t convolutions_of(const Tape *tape, const Recurrence *item)
{
    bool first = operand_varies(tape, &item->node, 0),
         second = operand_varies(tape, &item->node, 1);
    switch (item->rule) {
    case RULE_MUL:
        return first && second;
    case RULE_DIV:
        return second;
    case RULE_SQRT:
        return 1;
    case RULE_POWER:
        return 2;
    case RULE_CHAIN:
        return (size_t)first + second;
    default:
        return 0;
    }
}

/* The triggers follow the rates. */
static Recurrences lower(ExprGraph *graph, const Expr *rates, size_t dim, size_t trigger_count,
                         const Switches *switches)
{
    Recurrences list = {.tape = tape_with_slopes(graph, rates, dim, trigger_count, switches),
                        .trigger_count = trigger_count,
                        .root_count = dim,
                        .switch_count = switches->count,
                        .branch_count = switches->branch_count,
                        .staircase_count = switches->staircase_count};
    const Tape *tape = &list.tape;
    list.count = tape->count;
    list.roots = tape->roots + dim;
    list.items = allocate(list.count, sizeof *list.items);
    list.triggers = list.roots + dim;
    list.switches = list.triggers + trigger_count;
    list.staircases = list.switches + list.switch_count;
    const Expr *next_slope = list.staircases + list.staircase_count;
    for (size_t i = 0; i < list.count; i++) {
        const ExprNode *node = &tape->nodes[i];
        Recurrence *item = &list.items[i];
        *item = (Recurrence){*node, rule_of(tape, node), node->operand[0], .b = node->operand[1]};
        for (int k = 0; k < 2; k++)
            item->slope[k] = needs_slope(tape, node, k) ? *next_slope++ : EXPR_NONE;
        if (op_table[node->op].traits & OPERATION_SATURATES && node_varies(node))
            add_once(&list.saturating, &list.saturating_count, item->a);
        list.convolutions += convolutions_of(tape, item);
    }
    return list;
}

Recurrences recurrences_in_graph(ExprGraph *graph, const Expr *rates, size_t dim)
{
    return lower(graph, rates, dim, 0, &(Switches){0});
}

/* As powers that are small enough for a tape to unroll. */
static Expr whole_power(ExprGraph *graph, Expr base, long exponent)
{
    Expr low =
        expr_binary(graph, OP_POW, base, expr_integer(graph, exponent % LARGEST_UNROLLED_POWER));
    if (labs(exponent) < LARGEST_UNROLLED_POWER)
        return low;
    Expr block = expr_binary(graph, OP_POW, base, expr_integer(graph, LARGEST_UNROLLED_POWER));
    return expr_mul(graph, low, whole_power(graph, block, exponent / LARGEST_UNROLLED_POWER));
}

/* `values` and `copies` are by node of the tape. */
static Expr copy_node(ExprGraph *graph, const Tape *tape, const ExprNode *node,
                      const double *values, const Expr *copies)
{
    if (op_arity(node->op) == 0)
        return expr_copy_leaf(graph, node);
    Expr operands[3] = {EXPR_NONE, EXPR_NONE, EXPR_NONE};
    for (int k = 0; k < op_arity(node->op); k++)
        operands[k] = copies[node->operand[k]];
    if (op_table[node->op].in_roots && node_varies(node))
        return expr_formula(graph, op_table[node->op].in_roots, operands);
    double exponent = rule_of(tape, node) == RULE_POWER ? values[node->operand[1]] : NAN;
    if (exponent == floor(exponent) && fabs(exponent) <= WHOLE_EXPONENT_LIMIT)
        return whole_power(graph, operands[0], (long)exponent);
    return graph_intern(graph, node->op, operands[0], operands[1], operands[2]);
}

/* Every node's value at a zero state, or NaN if it uses a parameter that is. Only the constants'
 * mean anything. The caller frees them. */
static double *constant_values(const Tape *tape, size_t dim, const double *parameters)
{
    double *values = allocate(tape->count, sizeof *values);
    double *zeros = allocate(dim + tape->root_count, sizeof *zeros);
    tape_evaluate(tape, 0, zeros, parameters, values, zeros + dim);
    for (size_t i = 0; i < tape->count; i++)
        for (int k = 0; k < op_arity(tape->nodes[i].op); k++)
            values[i] = isnan(values[tape->nodes[i].operand[k]]) ? NAN : values[i];
    free(zeros);
    return values;
}

Recurrences recurrences_new(const Tape *tape, size_t dim, const double *parameters)
{
    size_t count = tape->root_count;
    double *values = constant_values(tape, dim, parameters);
    ExprGraph *graph = graph_new();
    Expr *copies = allocate(tape->count, sizeof *copies), *roots = allocate(count, sizeof *roots);
    for (size_t i = 0; i < tape->count; i++)
        copies[i] = copy_node(graph, tape, &tape->nodes[i], values, copies);
    for (size_t i = 0; i < count; i++)
        roots[i] = copies[tape->roots[i]];
    Switches switches = switches_new(graph, roots, count);
    Recurrences list = lower(graph, roots, dim, count - dim, &switches);
    switches_free(&switches);
    list.own_graph = graph;
    free(roots);
    free(copies);
    free(values);
    return list;
}

void recurrences_free(Recurrences *list)
{
    tape_free(&list->tape);
    free(list->items);
    free(list->saturating);
    graph_free(list->own_graph);
    *list = (Recurrences){0};
}
