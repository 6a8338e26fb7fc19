#include "backend/source/guards.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "expr/grammar.h"
#include "expr/subgraph.h"
#include "model/constraints/constraints.h"

/* Guards are evaluated at every step, and must not tilt a comparison of costs. So a component has
 * few nodes and calls, and the distances between many bodies, which outnumber the states, go
 * unwatched. */
enum { MOST_NODES = 40, MOST_CALLS = 2, DISTANCE_COMPONENTS = 24, DISTANCE_COMPONENTS_A_STATE = 2 };

typedef struct {
    ExprGraph *graph;
    Guards guards;
    ExprList visited;
    bool with_distances;
} GuardSearch;

static bool is_cheap(const ExprGraph *graph, Expr expr, int *nodes, int *calls)
{
    const ExprNode *node = graph_node(graph, expr);
    if (!node_varies(node))
        return true;
    *calls += op_table[node->op].is_function && node->op != OP_SQRT;
    bool cheap = ++*nodes <= MOST_NODES && *calls <= MOST_CALLS;
    for (int k = 0; cheap && k < op_arity(node->op); k++)
        cheap = is_cheap(graph, node->operand[k], nodes, calls);
    return cheap;
}

static void add_guard(GuardSearch *search, const Expr *components, size_t count)
{
    Guards *guards = &search->guards;
    for (size_t i = 0; i < count; i++)
        if (!is_cheap(search->graph, components[i], &(int){0}, &(int){0}))
            return;
    for (size_t g = 0; g < guards->count; g++)
        if (guards->starts[g + 1] - guards->starts[g] == count &&
            memcmp(guards->components + guards->starts[g], components, count * sizeof(Expr)) == 0)
            return;
    size_t end = guards->starts[guards->count];
    for (size_t i = 0; i < count; i++)
        *APPEND(guards->components, end) = components[i];
    guards->starts = reallocate(guards->starts, ++guards->count + 1, sizeof *guards->starts);
    guards->starts[guards->count] = end;
}

/* The n for which `expr` is a constant times *base^n, counting abs as a square; NaN if none. */
static double degree_in(const ExprGraph *graph, Expr expr, Expr *base, int depth)
{
    const ExprNode *node = graph_node(graph, expr);
    Expr a = node->operand[0], b = node->operand[1];
    if (!node_varies(node))
        return 0;
    if (depth == 0)
        return NAN;
    if (node->op == OP_MUL || (node->op == OP_DIV && !expr_varies(graph, b)))
        return degree_in(graph, a, base, depth - 1) + degree_in(graph, b, base, depth - 1);
    if (node->op == OP_POW && expr_as_rational(graph, b))
        return graph_node(graph, b)->value * degree_in(graph, a, base, depth - 1);
    if (node->op == OP_BRANCH && a == b)
        return 2 * degree_in(graph, a, base, depth - 1);
    if (*base == EXPR_NONE)
        *base = expr;
    return *base == expr ? 1 : NAN;
}

/* Lists the bases of a sum of squares, and its constant terms, which may be 0. False for any other
 * sum. Sets *signed_terms unless every term is a plain square. */
static bool list_squares(const ExprGraph *graph, Expr sum, ExprList *bases, bool *signed_terms,
                         int depth)
{
    enum { PRODUCT_DEPTH = 4 };
    const ExprNode *node = graph_node(graph, sum);
    if (node->op == OP_ADD && node_varies(node))
        return depth > 0 && list_squares(graph, node->operand[0], bases, signed_terms, depth - 1) &&
               list_squares(graph, node->operand[1], bases, signed_terms, depth - 1);
    Expr base = node_varies(node) ? EXPR_NONE : sum;
    double degree = degree_in(graph, sum, &base, PRODUCT_DEPTH);
    *signed_terms |= !(node->op == OP_POW && expr_equals(graph, node->operand[1], 2)) &&
                     !(node->op == OP_MUL && node->operand[0] == node->operand[1]);
    if (node->op == OP_NUMBER || !(degree >= 0 && fmod(degree, 2) == 0))
        return false;
    expr_list_add(bases, base);
    return true;
}

static void watch_sum(GuardSearch *search, Expr sum)
{
    enum { SUM_DEPTH = 8 };
    ExprList bases = {0};
    bool signed_terms = false;
    bool squares = list_squares(search->graph, sum, &bases, &signed_terms, SUM_DEPTH);
    if (squares && search->with_distances)
        add_guard(search, bases.items, bases.count);
    if (!squares || signed_terms)
        add_guard(search, &sum, 1);
    free(bases.items);
}

/* Adds guards for wherever `expr` is 0. */
static void watch_zeros(GuardSearch *search, Expr expr)
{
    ExprGraph *graph = search->graph;
    size_t next = search->visited.count;
    expr_list_add(&search->visited, expr);
    for (; next < search->visited.count; next++) {
        Expr factor = search->visited.items[next];
        ExprNode node = *graph_node(graph, factor);
        const Operation *row = &op_table[node.op];
        if (!node_varies(&node) || row->traits & OPERATION_POSITIVE)
            continue;
        bool zero_at_zero = row->unary && !op_is_staircase(node.op) &&
                            !(row->traits & OPERATION_PERIODIC) && row->unary(0) == 0;
        if (node.op == OP_MUL || op_is_branch(node.op)) {
            expr_list_add(&search->visited, node.operand[row->arity - 2]);
            expr_list_add(&search->visited, node.operand[row->arity - 1]);
        } else if (node.op == OP_NEG || node.op == OP_DIV || node.op == OP_POW || zero_at_zero) {
            expr_list_add(&search->visited, node.operand[0]);
        } else if (row->unary == tan) {
            expr_list_add(&search->visited, expr_unary(graph, OP_SIN, node.operand[0]));
        } else if (node.op == OP_HYPOT) {
            if (search->with_distances)
                add_guard(search, node.operand, 2);
        } else if (node.op == OP_ADD) {
            watch_sum(search, factor);
        } else {
            add_guard(search, &factor, 1);
        }
    }
}

/* The guards of a power whose exponent is not a number get one more component, which is 0 where the
 * exponent is negative. */
static void watch_power(GuardSearch *search, Expr base, Expr exponent)
{
    ExprGraph *graph = search->graph;
    if (expr_as_rational(graph, exponent) || expr_varies(graph, exponent)) {
        if (expr_varies(graph, exponent) || graph_node(graph, exponent)->value < 0)
            watch_zeros(search, base);
        return;
    }
    GuardSearch inner = {
        graph, {.starts = allocate(1, sizeof(size_t))}, .with_distances = search->with_distances};
    watch_zeros(&inner, base);
    Expr harmless = expr_branch(graph, exponent, expr_integer(graph, 1), expr_integer(graph, 0));
    for (size_t g = 0; g < inner.guards.count; g++) {
        ExprList components = {0};
        for (size_t i = inner.guards.starts[g]; i < inner.guards.starts[g + 1]; i++)
            expr_list_add(&components, inner.guards.components[i]);
        expr_list_add(&components, harmless);
        add_guard(search, components.items, components.count);
        free(components.items);
    }
    guards_free(&inner.guards);
    free(inner.visited.items);
}

static void watch_poles(GuardSearch *search, const Expr *roots, size_t count)
{
    Subgraph used = subgraph_of(search->graph, roots, count);
    for (size_t i = 0; i < used.count; i++) {
        ExprNode node = *graph_node(search->graph, used.nodes[i]);
        if (!node_varies(&node))
            continue;
        if (node.op == OP_DIV)
            watch_zeros(search, node.operand[1]);
        else if (node.op == OP_POW)
            watch_power(search, node.operand[0], node.operand[1]);
        else if (op_table[node.op].pole)
            watch_zeros(search, expr_formula(search->graph, op_table[node.op].pole, node.operand));
    }
    free(used.nodes);
}

static Guards find_guards(System *system, bool with_distances)
{
    GuardSearch search = {
        system->graph, {.starts = allocate(1, sizeof(size_t))}, .with_distances = with_distances};
    if (system->mass) { /* the pivots have been factored, unlike the divisors of `rhs` */
        for (size_t i = 0; i < system->pivot_count; i++)
            watch_zeros(&search, system->pivots[i]);
        watch_poles(&search, system->forces, system->dof);
        watch_poles(&search, system->mass, system->dof * system->dof);
        if (system->constraints)
            watch_poles(&search, system->constraints->rates, system->constraints->count);
    } else {
        watch_poles(&search, system->rhs, system->dim);
    }
    free(search.visited.items);
    return search.guards;
}

Guards guards_of(System *system)
{
    Guards all = find_guards(system, true);
    if (all.starts[all.count] <= DISTANCE_COMPONENTS + DISTANCE_COMPONENTS_A_STATE * system->dim)
        return all;
    guards_free(&all);
    return find_guards(system, false);
}

void guards_free(Guards *guards)
{
    free(guards->components);
    free(guards->starts);
    *guards = (Guards){0};
}
