#include "model/sliding/field.h"

#include "base/memory.h"
#include "expr/subgraph.h"

/* The matrices have a row for each surface. */
typedef struct {
    const System *system;
    ExprGraph *graph;
    const Surfaces *surfaces;
    SurfaceSides sides;
    size_t n, dim;
    Expr zero, one;
    Expr *functions, *base;  /* on the present sides */
    Expr *gradients, *gains; /* grad g_i, and D_j */
    Expr *factors;           /* of A, as L and U; the identity's where a surface is not stuck */
    Expr *pivots;            /* U's diagonal, before it is kept from 0 */
} Filippov;

static Expr square(ExprGraph *graph, Expr x)
{
    return expr_mul(graph, x, x);
}

static Expr dot(const Filippov *work, const Expr *a, const Expr *b)
{
    Expr sum = work->zero;
    for (size_t k = 0; k < work->dim; k++)
        sum = expr_add(work->graph, sum, expr_mul(work->graph, a[k], b[k]));
    return sum;
}

static Expr if_stuck(const Filippov *work, size_t i, Expr yes, Expr no)
{
    return expr_if(work->graph, work->sides.stuck[i], yes, no);
}

static Expr rate_of(const Filippov *work, size_t i, const Expr *rhs)
{
    return expr_time_derivative(work->graph, work->functions[i], rhs);
}

static Expr coupling(const Filippov *work, size_t i, size_t j)
{
    return expr_neg(work->graph,
                    dot(work, work->gradients + i * work->dim, work->gains + j * work->dim));
}

static void find_gains(const Filippov *work, size_t j)
{
    Expr *above = duplicate(work->sides.above, work->n, sizeof *above);
    Expr *gains = work->gains + j * work->dim, *below = allocate(work->dim, sizeof *below);
    for (int side = 0; side < 2; side++) {
        above[j] = expr_integer(work->graph, side);
        surfaces_hold(work->surfaces, (SurfaceSides){above, work->sides.stuck}, work->system->rhs,
                      work->dim, side ? gains : below);
    }
    for (size_t k = 0; k < work->dim; k++)
        gains[k] = expr_sub(work->graph, gains[k], below[k]);
    free(below);
    free(above);
}

/* Where the answer is unique, every pivot is positive in any order, so none is sought. */
static void factorise_coupling(const Filippov *work)
{
    ExprGraph *graph = work->graph;
    size_t n = work->n;
    Expr *a = work->factors;
    /* A surface that has stopped pulling gets a weight so large that it lets go. */
    Expr least = expr_div(graph, work->one, expr_integer(graph, 1L << 50));
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            Expr idle = expr_integer(graph, i == j);
            Expr entry =
                i == j ? coupling(work, i, j) : if_stuck(work, j, coupling(work, i, j), idle);
            a[i * n + j] = if_stuck(work, i, entry, idle);
        }
    for (size_t p = 0; p < n; p++) {
        work->pivots[p] = a[p * n + p];
        a[p * n + p] = expr_if(graph, a[p * n + p], a[p * n + p], least);
        for (size_t i = p + 1; i < n; i++) {
            a[i * n + p] = expr_div(graph, a[i * n + p], a[p * n + p]);
            for (size_t j = p + 1; j < n; j++)
                a[i * n + j] =
                    expr_sub(graph, a[i * n + j], expr_mul(graph, a[i * n + p], a[p * n + j]));
        }
    }
}

/* Turns x into the weights w for which A w = x, and adds sum w_j D_j to `onto`. */
static void add_weighted_gains(const Filippov *work, Expr *x, Expr *onto)
{
    ExprGraph *graph = work->graph;
    size_t n = work->n;
    const Expr *a = work->factors;
    for (size_t i = 0; i < n; i++) {
        x[i] = if_stuck(work, i, x[i], work->zero);
        for (size_t j = 0; j < i; j++)
            x[i] = expr_sub(graph, x[i], expr_mul(graph, a[i * n + j], x[j]));
    }
    for (size_t i = n; i-- > 0;) {
        for (size_t j = i + 1; j < n; j++)
            x[i] = expr_sub(graph, x[i], expr_mul(graph, a[i * n + j], x[j]));
        x[i] = expr_div(graph, x[i], a[i * n + i]);
        for (size_t k = 0; k < work->dim; k++) {
            Expr gain = expr_mul(graph, x[i], work->gains[i * work->dim + k]);
            onto[k] = expr_add(graph, onto[k], if_stuck(work, i, gain, work->zero));
        }
    }
}

static size_t states_used(const Filippov *work, size_t i)
{
    size_t count = 0;
    for (size_t k = 0; k < work->dim; k++)
        count += work->gradients[i * work->dim + k] != work->zero;
    return count;
}

/* Whether surface i pushes state k, and can be solved for it. */
static bool can_solve(const Filippov *work, size_t i, size_t k)
{
    Expr slope = work->gradients[i * work->dim + k];
    /* A parameter may be 0, unless that would leave no surface at all. */
    return slope != work->zero && work->gains[i * work->dim + k] != work->zero &&
           (expr_as_rational(work->graph, slope) ||
            (!expr_varies(work->graph, slope) && states_used(work, i) == 1));
}

/* Such a state that no other surface which is left uses; else `dim`. */
static size_t own_state(const Filippov *work, size_t i, const bool *left)
{
    for (size_t k = 0; k < work->dim; k++) {
        bool own = can_solve(work, i, k);
        for (size_t j = 0; own && j < work->n; j++)
            own = j == i || !left[j] || work->gradients[j * work->dim + k] == work->zero;
        if (own)
            return k;
    }
    return work->dim;
}

/* Where `flag` is 1, state k and its rate follow from surface i. */
static void solve_for_state(const Filippov *work, size_t i, size_t k, Expr flag,
                            SlidingField *field)
{
    ExprGraph *graph = work->graph;
    Expr slope = work->gradients[i * work->dim + k], rate = field->rhs[k],
         state = field->settled[k];
    Expr rest;
    field->rhs[k] = field->settled[k] = work->zero;
    expr_substitute(graph, work->functions + i, 1, field->settled, &rest);
    field->settled[k] = expr_if(graph, flag, expr_neg(graph, expr_div(graph, rest, slope)), state);
    rest = rate_of(work, i, field->rhs);
    field->rhs[k] = expr_if(graph, flag, expr_neg(graph, expr_div(graph, rest, slope)), rate);
}

/* Solves each stuck surface that is left for one state. The weights give the same but for rounding,
 * by which a block at rest would creep. taken[k] becomes 1 where state k has been solved for. */
static void solve_for_states(const Filippov *work, bool *left, Expr *taken, SlidingField *field)
{
    /* The last has a state of its own, or else it has the most states to choose from. */
    size_t last = work->n, own = work->dim;
    for (size_t i = 0; i < work->n && own == work->dim; i++) {
        if (!left[i])
            continue;
        own = own_state(work, i, left);
        if (own < work->dim || last == work->n || states_used(work, i) > states_used(work, last))
            last = i;
    }
    if (last == work->n)
        return;
    left[last] = false;
    solve_for_states(work, left, taken, field);

    ExprGraph *graph = work->graph;
    Expr unsolved = work->sides.stuck[last];
    for (size_t k = 0; k < work->dim; k++) {
        if (own < work->dim ? k != own : !can_solve(work, last, k))
            continue;
        Expr flag = expr_mul(graph, unsolved, expr_sub(graph, work->one, taken[k]));
        solve_for_state(work, last, k, flag, field);
        taken[k] = expr_add(graph, taken[k], flag);
        unsolved = expr_sub(graph, unsolved, flag);
    }
}

static Expr count_if(const Filippov *work, Expr count, Expr positive)
{
    return expr_add(work->graph, count, expr_if(work->graph, positive, work->one, work->zero));
}

static Expr find_doubts(const Filippov *work, Expr noise)
{
    ExprGraph *graph = work->graph;
    Expr doubts = work->zero, *above = allocate(work->n + work->dim, sizeof *above);
    Expr *all_above = above + work->n;
    for (size_t i = 0; i < work->n; i++) {
        Expr own = if_stuck(work, i, coupling(work, i, i), work->one);
        if (work->pivots[i] != own)
            doubts = count_if(work, doubts,
                              expr_sub(graph, expr_mul(graph, noise, own), work->pivots[i]));
        above[i] = expr_add(graph, work->sides.above[i], work->sides.stuck[i]);
    }
    /* Where the rates are linear in the signs, the gains add up to that of all sides at once. */
    surfaces_hold(work->surfaces, (SurfaceSides){above, work->sides.stuck}, work->system->rhs,
                  work->dim, all_above);
    for (size_t k = 0; k < work->dim; k++) {
        Expr excess = expr_sub(graph, all_above[k], work->base[k]);
        Expr size = expr_add(graph, square(graph, all_above[k]), square(graph, work->base[k]));
        size_t pushers = 0;
        for (size_t j = 0; j < work->n; j++) {
            Expr gain = if_stuck(work, j, work->gains[j * work->dim + k], work->zero);
            excess = expr_sub(graph, excess, gain);
            size = expr_add(graph, size, square(graph, gain));
            pushers += gain != work->zero;
        }
        if (pushers > 1)
            doubts = count_if(work, doubts,
                              expr_sub(graph, square(graph, excess), expr_mul(graph, noise, size)));
    }
    free(above);
    return doubts;
}

static SurfaceField describe_surface(const Filippov *work, size_t i)
{
    ExprGraph *graph = work->graph;
    Subgraph switches = expr_switches(graph, work->functions + i, 1);
    free(switches.nodes);
    SurfaceField surface = {work->functions[i], .pull = coupling(work, i, i), .size = work->zero,
                            .may_jump = switches.count > 0};
    for (uint32_t k = 0; k < work->dim; k++) {
        Expr part =
            expr_mul(graph, work->gradients[i * work->dim + k], expr_leaf(graph, OP_STATE, k));
        surface.size = expr_add(graph, surface.size, square(graph, part));
    }
    return surface;
}

/* Whether it is one state at a fixed value, which a rate of 0 keeps to the last bit. */
static bool is_level(const Filippov *work, size_t i)
{
    bool level = states_used(work, i) == 1 &&
                 !(graph_node(work->graph, work->functions[i])->uses & USES_TIME);
    for (size_t k = 0; k < work->dim; k++)
        level = level && !expr_varies(work->graph, work->gradients[i * work->dim + k]);
    return level;
}

static Filippov filippov_new(const System *system, const Surfaces *surfaces, SurfaceSides sides)
{
    ExprGraph *graph = system->graph;
    size_t n = surfaces->count, dim = system->dim;
    Filippov work = {system,
                     graph,
                     surfaces,
                     sides,
                     n,
                     dim,
                     expr_integer(graph, 0),
                     expr_integer(graph, 1),
                     .functions = allocate(2 * n + dim + 2 * n * dim + n * n, sizeof(Expr))};
    work.base = work.functions + n;
    work.gradients = work.base + dim;
    work.gains = work.gradients + n * dim;
    work.factors = work.gains + n * dim;
    work.pivots = work.factors + n * n;
    surfaces_hold(surfaces, sides, surfaces->functions, n, work.functions);
    surfaces_hold(surfaces, sides, system->rhs, dim, work.base);
    for (size_t i = 0; i < n; i++) {
        for (uint32_t k = 0; k < dim; k++)
            work.gradients[i * dim + k] =
                expr_derivative(graph, work.functions[i], expr_leaf(graph, OP_STATE, k));
        find_gains(&work, i);
    }
    factorise_coupling(&work);
    return work;
}

SlidingField field_new(const System *system, const Surfaces *surfaces, SurfaceSides sides,
                       Expr zero, Expr noise)
{
    ExprGraph *graph = system->graph;
    Filippov work = filippov_new(system, surfaces, sides);
    SlidingField field = {allocate(work.n, sizeof(SurfaceField)),
                          duplicate(work.base, work.dim, sizeof(Expr)),
                          allocate(work.dim, sizeof(Expr)), .doubts = find_doubts(&work, noise)};
    Expr *weights = allocate(2 * work.n + work.dim, sizeof *weights);
    Expr *misses = weights + work.n, *taken = misses + work.n;
    bool *left = allocate(work.n, sizeof *left);
    for (size_t i = 0; i < work.n; i++) {
        field.surfaces[i] = describe_surface(&work, i);
        field.drifts |= field.surfaces[i].may_jump || !is_level(&work, i);
        weights[i] = rate_of(&work, i, work.base);
        misses[i] = work.functions[i];
        left[i] = true;
    }
    for (uint32_t k = 0; k < work.dim; k++) {
        field.settled[k] = expr_leaf(graph, OP_STATE, k);
        taken[k] = work.zero;
    }
    add_weighted_gains(&work, weights, field.rhs);
    add_weighted_gains(&work, misses, field.settled);
    solve_for_states(&work, left, taken, &field);

    for (size_t i = 0; i < work.n; i++) {
        field.surfaces[i].weight = weights[i];
        field.surfaces[i].rate = rate_of(&work, i, field.rhs);
    }
    /* Only the switches in the rates are located, and a surface that jumps must not be followed. */
    for (size_t i = 0; i < work.n; i++)
        for (size_t k = 0; field.surfaces[i].may_jump && k < work.dim; k++)
            if (work.gains[i * work.dim + k] != work.zero)
                field.rhs[k] =
                    expr_add(graph, field.rhs[k], expr_mul(graph, zero, work.functions[i]));
    free(left);
    free(weights);
    free(work.functions);
    return field;
}

void field_free(SlidingField *field)
{
    free(field->surfaces);
    free(field->rhs);
    free(field->settled);
}
