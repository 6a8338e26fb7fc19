#include "model/sliding/surfaces.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "expr/subgraph.h"
#include "expr/tape.h"

static bool are_opposite(const ExprGraph *graph, Expr a, Expr b)
{
    const ExprNode *x = graph_node(graph, a), *y = graph_node(graph, b);
    return (x->op == OP_NEG && x->operand[0] == b) || (y->op == OP_NEG && y->operand[0] == a);
}

static bool is_difference(const ExprGraph *graph, Expr g, Expr a, Expr b)
{
    const ExprNode *node = graph_node(graph, g);
    if (expr_is_zero(graph, b))
        return g == a || are_opposite(graph, g, a);
    return node->op == OP_SUB && node->operand[0] == a && node->operand[1] == b;
}

/* The u of abs(u), else EXPR_NONE. */
static Expr inside_abs(const ExprGraph *graph, Expr expr)
{
    const ExprNode *node = graph_node(graph, expr);
    if (!op_is_branch(node->op) || !are_opposite(graph, node->operand[1], node->operand[2]))
        return EXPR_NONE;
    const ExprNode *g = graph_node(graph, node->operand[0]);
    for (int side = 1; side <= 2; side++) {
        Expr u = node->operand[side];
        if (graph_node(graph, u)->op != OP_NEG &&
            (u == node->operand[0] ||
             (g->op == OP_SUB && is_difference(graph, u, g->operand[1], g->operand[0]))))
            return u;
    }
    return EXPR_NONE;
}

/* Whether it is abs, min or max, whose sides meet at the switch. */
static bool is_kink(const ExprGraph *graph, Expr branch)
{
    const Expr *parts = graph_node(graph, branch)->operand;
    return inside_abs(graph, branch) != EXPR_NONE ||
           is_difference(graph, parts[0], parts[1], parts[2]) ||
           is_difference(graph, parts[0], parts[2], parts[1]);
}

enum { PRODUCT_DEPTH = 8 }; /* to which the factors of a product are looked for */

static bool is_product(const ExprNode *node)
{
    return node->op == OP_MUL || node->op == OP_DIV || node->op == OP_NEG;
}

static int operand_power(const ExprNode *node, int k)
{
    return node->op == OP_DIV && k == 1 ? -1 : 1;
}

static bool has_factor(const ExprGraph *graph, Expr product, Expr factor, int power, int depth)
{
    const ExprNode *node = graph_node(graph, product);
    bool found = product == factor && power == 1;
    for (int k = 0; !found && depth > 0 && is_product(node) && k < op_arity(node->op); k++)
        found =
            has_factor(graph, node->operand[k], factor, power * operand_power(node, k), depth - 1);
    return found;
}

/* A factor abs(u) of `part` that a u in `whole` cancels, but for its sign; else EXPR_NONE. `part`
 * has the given power in `whole`, and *power becomes that of the factor. */
static Expr cancelled_abs(const ExprGraph *graph, Expr whole, Expr part, int *power, int depth)
{
    const ExprNode *node = graph_node(graph, part);
    Expr u = inside_abs(graph, part), found = EXPR_NONE;
    if (u != EXPR_NONE)
        return has_factor(graph, whole, u, -*power, PRODUCT_DEPTH) ? part : EXPR_NONE;
    const int own = *power;
    for (int k = 0; found == EXPR_NONE && depth > 0 && is_product(node) && k < op_arity(node->op);
         k++) {
        *power = own * operand_power(node, k);
        found = cancelled_abs(graph, whole, node->operand[k], power, depth - 1);
    }
    return found;
}

static Expr replace_factor(ExprGraph *graph, Expr product, Expr factor, int power, Expr by)
{
    if (product == factor && power == 1)
        return by;
    ExprNode node = *graph_node(graph, product);
    for (int k = 0; k < op_arity(node.op); k++) {
        int inner = power * operand_power(&node, k);
        if (has_factor(graph, node.operand[k], factor, inner, PRODUCT_DEPTH)) {
            node.operand[k] = replace_factor(graph, node.operand[k], factor, inner, by);
            break;
        }
    }
    return expr_apply(graph, node.op, node.operand);
}

/* The condition of the branch that makes this node jump, else EXPR_NONE. */
static Expr jump_at(const ExprGraph *graph, Expr expr)
{
    Expr branch = expr;
    if (!op_is_branch(graph_node(graph, expr)->op))
        branch = cancelled_abs(graph, expr, expr, &(int){1}, PRODUCT_DEPTH);
    else if (is_kink(graph, expr))
        return EXPR_NONE;
    if (branch == EXPR_NONE)
        return EXPR_NONE;
    Expr condition = graph_node(graph, branch)->operand[0];
    return graph_node(graph, condition)->uses & USES_STATE ? condition : EXPR_NONE;
}

bool may_have_surfaces(const System *system)
{
    if (system->switch_count == 0)
        return false;
    Subgraph used = subgraph_of(system->graph, system->rhs, system->dim);
    bool found = false;
    for (size_t i = 0; i < used.count && !found; i++)
        found = jump_at(system->graph, used.nodes[i]) != EXPR_NONE;
    free(used.nodes);
    return found;
}

/* u/abs(u) has no value on the surface, where sign(u) has one on each side. */
static Expr spell_as_sign(ExprGraph *graph, Expr expr, const Expr *operands, const void *context)
{
    (void)context;
    int power = 1;
    expr = expr_rebuild(graph, expr, operands);
    Expr size = cancelled_abs(graph, expr, expr, &power, PRODUCT_DEPTH);
    if (size == EXPR_NONE)
        return expr;
    ExprNode sign = *graph_node(graph, size);
    Expr u = inside_abs(graph, size);
    for (int side = 1; side <= 2; side++)
        sign.operand[side] = expr_integer(graph, sign.operand[side] == u ? 1 : -1);
    expr = replace_factor(graph, expr, size, power, expr_apply(graph, sign.op, sign.operand));
    return replace_factor(graph, expr, u, -power, expr_integer(graph, 1));
}

static const Spelling *spelling_of(const Surfaces *surfaces, Expr condition)
{
    for (size_t i = 0; i < surfaces->spelling_count; i++)
        if (surfaces->spellings[i].condition == condition)
            return &surfaces->spellings[i];
    return NULL;
}

typedef struct {
    const Surfaces *surfaces;
    SurfaceSides sides;
} Holding;

/* The spelling of a held surface in abs(u) times a constant, else NULL. */
static const Spelling *distance_from(const Holding *holding, Expr expr)
{
    const ExprGraph *graph = holding->surfaces->graph;
    const ExprNode *node = graph_node(graph, expr);
    for (int k = 0; k < (node->op == OP_MUL ? 2 : node->op == OP_DIV); k++)
        if (!expr_varies(graph, node->operand[1 - k]))
            return distance_from(holding, node->operand[k]);
    const Spelling *spelling = inside_abs(graph, expr) == EXPR_NONE
                                   ? NULL
                                   : spelling_of(holding->surfaces, node->operand[0]);
    return spelling && holding->sides.above[spelling->surface] != EXPR_NONE ? spelling : NULL;
}

static Expr hold(ExprGraph *graph, Expr expr, const Expr *operands, const void *context)
{
    const Holding *holding = context;
    const ExprNode node = *graph_node(graph, expr);
    /* A root of abs(u) does not go on past the surface, so that abs stays a switch. */
    const Spelling *base =
        node.op == OP_SQRT || node.op == OP_POW ? distance_from(holding, node.operand[0]) : NULL;
    if (base && holding->sides.stuck)
        return expr_if(graph, holding->sides.stuck[base->surface],
                       expr_apply(graph, node.op, (Expr[]){expr_integer(graph, 0), operands[1]}),
                       expr_apply(graph, node.op, (Expr[]){node.operand[0], operands[1]}));

    const Spelling *spelling =
        op_is_branch(node.op) ? spelling_of(holding->surfaces, node.operand[0]) : NULL;
    if (!spelling || holding->sides.above[spelling->surface] == EXPR_NONE)
        return expr_rebuild(graph, expr, operands);
    return expr_if(graph, holding->sides.above[spelling->surface],
                   expr_if(graph, spelling->orientation, operands[1], operands[2]),
                   expr_if(graph, spelling->orientation, operands[2], operands[1]));
}

void surfaces_hold(const Surfaces *surfaces, SurfaceSides sides, const Expr *roots, size_t count,
                   Expr *out)
{
    expr_rewrite(surfaces->graph, roots, count, spell_as_sign, NULL, out);
    expr_rewrite(surfaces->graph, out, count, hold, &(Holding){surfaces, sides}, out);
}

enum { SAMPLES = 12 };

/* Fills values[SAMPLES] at scattered times and states, with one choice of the parameters. */
static void sample(const System *system, Expr expr, double *values)
{
    size_t parameters = system->parameter_count;
    Tape tape = tape_new(system->graph, &expr, 1);
    double *inputs = allocate(parameters + system->dim + tape.count, sizeof *inputs);
    double *state = inputs + parameters;
    unsigned short seed[3] = {1, 2, 3};
    for (size_t i = 0; i < parameters; i++)
        inputs[i] = 0.5 + erand48(seed);
    for (int k = 0; k < SAMPLES; k++) {
        for (size_t i = 0; i < system->dim; i++)
            state[i] = 2 * erand48(seed) - k % 2;
        tape_evaluate(&tape, 4 * erand48(seed), state, inputs, state + system->dim, values + k);
    }
    free(inputs);
    tape_free(&tape);
}

/* Samples could all miss the far side of a switch. */
static bool share_switches(const ExprGraph *graph, Expr a, Expr b)
{
    Subgraph x = expr_switches(graph, &a, 1), y = expr_switches(graph, &b, 1);
    bool same = x.count == y.count &&
                (x.count == 0 || memcmp(x.nodes, y.nodes, x.count * sizeof(Expr)) == 0);
    free(x.nodes);
    free(y.nodes);
    return same;
}

/* That of a Spelling; EXPR_NONE unless `condition` is a constant times `function`. */
static Expr orientation_of(const System *system, Expr condition, Expr function)
{
    ExprGraph *graph = system->graph;
    if (condition == function)
        return expr_integer(graph, 1);
    double above[SAMPLES], below[SAMPLES], ratio = NAN;
    sample(system, condition, above);
    sample(system, function, below);
    int agreeing = 0;
    for (int k = 0; k < SAMPLES; k++) {
        double here = above[k] / below[k];
        ratio = isfinite(ratio) ? ratio : here;
        if (isfinite(here) && !(fabs(here - ratio) < 1e-9 * fabs(ratio)))
            return EXPR_NONE;
        agreeing += isfinite(here);
    }
    if (agreeing < 3 || !share_switches(graph, condition, function))
        return EXPR_NONE;
    /* The constant may have a parameter's sign. */
    for (uint32_t i = 0; i < system->dim; i++) {
        Expr slopes[2];
        expr_derivatives(graph, (Expr[]){condition, function}, 2, expr_leaf(graph, OP_STATE, i),
                         slopes);
        Expr product = expr_mul(graph, slopes[0], slopes[1]);
        if (!expr_varies(graph, product) && !expr_is_zero(graph, product))
            return product;
    }
    return expr_integer(graph, ratio > 0 ? 1 : -1);
}

/* Whether the rate of the last surface's function differs between its sides. */
static bool rate_jumps(const Surfaces *surfaces, const System *system)
{
    ExprGraph *graph = system->graph;
    size_t last = surfaces->count - 1;
    Expr *above = allocate(surfaces->count + system->dim, sizeof *above), rates[2];
    Expr *rhs = above + surfaces->count;
    for (size_t i = 0; i < last; i++)
        above[i] = EXPR_NONE;
    for (int side = 0; side < 2; side++) {
        above[last] = expr_integer(graph, side);
        surfaces_hold(surfaces, (SurfaceSides){above, NULL}, system->rhs, system->dim, rhs);
        rates[side] = expr_time_derivative(graph, surfaces->functions[last], rhs);
    }
    free(above);
    return rates[0] != rates[1];
}

static void try_surface(Surfaces *surfaces, const System *system, Expr function)
{
    size_t known = surfaces->spelling_count;
    for (size_t i = 0; i < system->switch_count; i++) {
        Expr condition = system->switches[i],
             orientation = orientation_of(system, condition, function);
        if (orientation != EXPR_NONE)
            *APPEND(surfaces->spellings, surfaces->spelling_count) =
                (Spelling){condition, surfaces->count, orientation};
    }
    *APPEND(surfaces->functions, surfaces->count) = function;
    if (!rate_jumps(surfaces, system)) {
        surfaces->count--;
        surfaces->spelling_count = known;
    }
}

Surfaces surfaces_find(const System *system)
{
    Surfaces surfaces = {.graph = system->graph};
    Subgraph used = subgraph_of(system->graph, system->rhs, system->dim);
    bool *tried = allocate(used.count, sizeof *tried);
    for (size_t i = 0; i < used.count && surfaces.count <= SURFACE_LIMIT; i++) {
        Expr condition = jump_at(system->graph, used.nodes[i]);
        if (condition == EXPR_NONE || tried[subgraph_index(&used, condition)] ||
            spelling_of(&surfaces, condition))
            continue;
        tried[subgraph_index(&used, condition)] = true;
        try_surface(&surfaces, system, condition);
    }
    free(tried);
    free(used.nodes);
    return surfaces;
}

void surfaces_free(Surfaces *surfaces)
{
    free(surfaces->functions);
    free(surfaces->spellings);
}
