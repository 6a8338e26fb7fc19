/* The store of nodes, and the hash table that keeps them unique. */
#include "expr/graph.h"

#include <float.h>
#include <math.h>
#include <mpfr.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

bool node_varies(const ExprNode *node)
{
    return node->uses & (USES_TIME | USES_STATE);
}

typedef struct {
    mpq_t value;
    char text[];
} Number;

enum { SMALL_INTEGER = 4 };

struct ExprGraph {
    ExprNode *nodes;
    size_t count;
    Number **numbers; /* by the `index` of an OP_NUMBER */
    size_t number_count;
    LookupTable **tables; /* by the `index` of an OP_DATA */
    size_t table_count;
    Expr *slots; /* open addressing, never more than half full */
    size_t slot_count;
    /* Algebra asks for these all the time. Each is 1 more than the node, or 0 until it is made. */
    Expr small[2 * SMALL_INTEGER + 1];
};

static bool commutes(Op op)
{
    return op == OP_ADD || op == OP_MUL;
}

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
    return hash ^ (hash >> 29);
}

static uint64_t node_hash(const ExprNode *node)
{
    uint64_t hash = mix(1, node->op);
    if (node->op == OP_NUMBER) {
        for (const char *c = node->number; *c; c++)
            hash = mix(hash, (unsigned char)*c);
        return hash;
    }
    bool swap = commutes(node->op) && node->operand[0] > node->operand[1];
    hash = mix(mix(hash, node->operand[swap]), node->operand[!swap]);
    return mix(mix(hash, node->operand[2]), node->index);
}

static bool same_node(const ExprNode *a, const ExprNode *b)
{
    if (a->op != b->op)
        return false;
    if (a->op == OP_NUMBER)
        return strcmp(a->number, b->number) == 0;
    if (commutes(a->op) && a->operand[0] == b->operand[1] && a->operand[1] == b->operand[0])
        return true;
    return a->index == b->index && memcmp(a->operand, b->operand, sizeof a->operand) == 0;
}

/* Where the node is, or else where it would go. */
static Expr *slot_of(const ExprGraph *graph, const ExprNode *node)
{
    size_t mask = graph->slot_count - 1, at = node_hash(node) & mask;
    while (graph->slots[at] != EXPR_NONE && !same_node(&graph->nodes[graph->slots[at]], node))
        at = (at + 1) & mask;
    return &graph->slots[at];
}

static void resize_slots(ExprGraph *graph, size_t slot_count)
{
    graph->slot_count = slot_count;
    graph->slots = reallocate(graph->slots, slot_count, sizeof *graph->slots);
    for (size_t i = 0; i < slot_count; i++)
        graph->slots[i] = EXPR_NONE;
    for (size_t i = 0; i < graph->count; i++)
        *slot_of(graph, &graph->nodes[i]) = (Expr)i;
}

static Expr intern(ExprGraph *graph, const ExprNode *node)
{
    Expr *slot = slot_of(graph, node);
    if (*slot != EXPR_NONE)
        return *slot;
    Expr expr = *slot = (Expr)graph->count;
    *APPEND(graph->nodes, graph->count) = *node;
    if (2 * graph->count > graph->slot_count)
        resize_slots(graph, 4 * graph->slot_count);
    return expr;
}

ExprGraph *graph_new(void)
{
    ExprGraph *graph = allocate(1, sizeof *graph);
    resize_slots(graph, 64);
    return graph;
}

void graph_free(ExprGraph *graph)
{
    if (!graph)
        return;
    for (size_t i = 0; i < graph->number_count; i++) {
        mpq_clear(graph->numbers[i]->value);
        free(graph->numbers[i]);
    }
    for (size_t i = 0; i < graph->table_count; i++) {
        free(graph->tables[i]->name);
        free(graph->tables[i]->x);
        free(graph->tables[i]->y);
        free(graph->tables[i]);
    }
    free(graph->tables);
    free(graph->numbers);
    free(graph->nodes);
    free(graph->slots);
    free(graph);
}

const ExprNode *graph_node(const ExprGraph *graph, Expr expr)
{
    return &graph->nodes[expr];
}

size_t graph_size(const ExprGraph *graph)
{
    return graph->count;
}

Expr graph_intern(ExprGraph *graph, Op op, Expr a, Expr b, Expr c)
{
    ExprNode node = {.op = op, .operand = {a, b, c}};
    for (size_t i = 0; i < COUNT_OF(node.operand) && node.operand[i] != EXPR_NONE; i++) {
        const ExprNode *operand = &graph->nodes[node.operand[i]];
        node.uses |= operand->uses;
        node.table = operand->op == OP_DATA ? operand->table : NULL;
        node.latency = operand->latency > node.latency ? operand->latency : node.latency;
    }
    if (node_varies(&node))
        node.latency += op_table[op].cycles;
    return intern(graph, &node);
}

Expr graph_find(const ExprGraph *graph, Op op, Expr a, Expr b)
{
    return *slot_of(graph, &(ExprNode){.op = op, .operand = {a, b, EXPR_NONE}});
}

Expr expr_leaf(ExprGraph *graph, Op op, uint32_t index)
{
    static const unsigned uses[OP_COUNT] = {
        [OP_TIME] = USES_TIME, [OP_STATE] = USES_STATE, [OP_PARAMETER] = USES_PARAMETER};
    return intern(graph, &(ExprNode){.op = op,
                                     .uses = uses[op],
                                     .operand = {EXPR_NONE, EXPR_NONE, EXPR_NONE},
                                     .index = op == OP_STATE || op == OP_PARAMETER ? index : 0,
                                     .value = op == OP_PI ? M_PI : 0});
}

Expr graph_add_table(ExprGraph *graph, const char *name, const double *x, const double *y,
                     size_t count)
{
    uint32_t index = 0;
    while (index < graph->table_count && strcmp(graph->tables[index]->name, name) != 0)
        index++;
    if (index == graph->table_count) {
        LookupTable table = {string_copy(name), duplicate(x, count, sizeof *x),
                             duplicate(y, count, sizeof *y), count};
        graph->tables = grow_array(graph->tables, graph->table_count, sizeof(LookupTable *));
        graph->tables[graph->table_count++] = duplicate(&table, 1, sizeof table);
    }
    return intern(graph, &(ExprNode){.op = OP_DATA,
                                     .operand = {EXPR_NONE, EXPR_NONE, EXPR_NONE},
                                     .index = index,
                                     .value = index,
                                     .table = graph->tables[index]});
}

const LookupTable *graph_table(const ExprGraph *graph, size_t index)
{
    return index < graph->table_count ? graph->tables[index] : NULL;
}

/* GMP's own conversion truncates. */
static double nearest_double(mpq_srcptr value)
{
    mpfr_t rounded;
    mpfr_init2(rounded, DBL_MANT_DIG);
    mpfr_set_q(rounded, value, MPFR_RNDN);
    double nearest = mpfr_get_d(rounded, MPFR_RNDN);
    mpfr_clear(rounded);
    return nearest;
}

Expr expr_rational(ExprGraph *graph, mpq_srcptr value)
{
    size_t length =
        mpz_sizeinbase(mpq_numref(value), 10) + mpz_sizeinbase(mpq_denref(value), 10) + sizeof "-/";
    Number *number = allocate(1, sizeof *number + length);
    ExprNode node = {.op = OP_NUMBER,
                     .operand = {EXPR_NONE, EXPR_NONE, EXPR_NONE},
                     .index = (uint32_t)graph->number_count,
                     .number = mpq_get_str(number->text, 10, value)};
    Expr known = *slot_of(graph, &node);
    if (known != EXPR_NONE) {
        free(number);
        return known;
    }
    mpq_init(number->value);
    mpq_set(number->value, value);
    *APPEND(graph->numbers, graph->number_count) = number;
    node.value = nearest_double(value);
    return intern(graph, &node);
}

Expr expr_integer(ExprGraph *graph, long value)
{
    bool small = value >= -SMALL_INTEGER && value <= SMALL_INTEGER;
    if (small && graph->small[SMALL_INTEGER + value])
        return graph->small[SMALL_INTEGER + value] - 1;
    mpq_t rational;
    mpq_init(rational);
    mpq_set_si(rational, value, 1);
    Expr expr = expr_rational(graph, rational);
    mpq_clear(rational);
    if (small)
        graph->small[SMALL_INTEGER + value] = expr + 1;
    return expr;
}

mpq_srcptr expr_as_rational(const ExprGraph *graph, Expr expr)
{
    const ExprNode *node = &graph->nodes[expr];
    return node->op == OP_NUMBER ? graph->numbers[node->index]->value : NULL;
}

Expr expr_copy_leaf(ExprGraph *graph, const ExprNode *node)
{
    if (node->op == OP_DATA)
        return intern(graph, node);
    if (node->op != OP_NUMBER)
        return expr_leaf(graph, node->op, node->index);
    mpq_t exact;
    mpq_init(exact);
    mpq_set_str(exact, node->number, 10);
    Expr number = expr_rational(graph, exact);
    mpq_clear(exact);
    return number;
}

ExprGraph *graph_copy(const ExprGraph *graph)
{
    ExprGraph *copy = graph_new();
    for (const ExprNode *node = graph->nodes; node < graph->nodes + graph->count; node++)
        if (node->op == OP_DATA)
            graph_add_table(copy, node->table->name, node->table->x, node->table->y,
                            node->table->count);
        else if (node->op == OP_NUMBER || op_arity(node->op) == 0)
            expr_copy_leaf(copy, node);
        else
            graph_intern(copy, node->op, node->operand[0], node->operand[1], node->operand[2]);
    return copy;
}
