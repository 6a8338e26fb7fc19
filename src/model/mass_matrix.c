/* While the pivots are plain products, each step of the elimination can be simplified, and much
 * cancels: a chain of springs comes out as Newton would have written it. Where nothing cancels,
 * that only lengthens the expressions. So both ways are built, and the cheaper is kept. */
#include "model/mass_matrix.h"

#include <string.h>

#include "base/memory.h"
#include "expr/simplify.h"
#include "expr/speed.h"

/* Off-diagonal pairs, past which simplifying is not tried. */
enum { SIMPLIFIED_COUPLING_LIMIT = 40 };

typedef struct {
    MassMatrix matrix;
    /* n rows of n + 1: what is left of M, with f beside it. An eliminated row has been divided by
     * its pivot, and so holds L' and D^-1 L^-1 f. */
    Expr *rows;
    Expr *pivots;
    size_t *order, done; /* the rows in the order of elimination; those from `done` on are left */
    bool simplifying;    /* the entries are in FORM_EXPANDED, and not yet in FORM_FAST */
} Elimination;

static Expr *entry(const Elimination *work, size_t row, size_t column)
{
    return &work->rows[row * (work->matrix.n + 1) + column];
}

static void simplify(const Elimination *work, Expr *exprs, size_t count, Form form)
{
    expr_simplify(work->matrix.graph, exprs, count, work->matrix.expand, form, exprs);
}

static void stop_simplifying(Elimination *work)
{
    if (work->simplifying)
        simplify(work, work->rows, work->matrix.n * (work->matrix.n + 1), FORM_FAST);
    work->simplifying = false;
}

static bool is_sum(const ExprGraph *graph, Expr expr)
{
    const ExprNode *node = graph_node(graph, expr);
    node = node->op == OP_NEG ? graph_node(graph, node->operand[0]) : node;
    return node->op == OP_ADD || node->op == OP_SUB;
}

/* How many other rows that are left it is coupled to. */
static size_t couplings(const Elimination *work, size_t row)
{
    size_t count = 0;
    for (size_t i = work->done; i < work->matrix.n; i++)
        count += work->order[i] != row &&
                 !expr_is_zero(work->matrix.graph, *entry(work, row, work->order[i]));
    return count;
}

/* Brings to order[done] the row that fills in least; of equals the last, the tip of a chain.
 * False if no diagonal entry is left. */
static bool choose_pivot(Elimination *work)
{
    const ExprGraph *graph = work->matrix.graph;
    size_t n = work->matrix.n, best = n, best_rank = SIZE_MAX;
    for (size_t i = work->done; i < n; i++) {
        Expr pivot = *entry(work, work->order[i], work->order[i]);
        size_t rank =
            couplings(work, work->order[i]) + (work->simplifying && is_sum(graph, pivot)) * n;
        if (!expr_is_zero(graph, pivot) && rank <= best_rank) {
            best = i;
            best_rank = rank;
        }
    }
    if (best == n)
        return false;
    size_t row = work->order[best];
    memmove(work->order + work->done + 1, work->order + work->done,
            (best - work->done) * sizeof *work->order);
    work->order[work->done] = row;
    return true;
}

static Expr product(const Elimination *work, Expr a, Expr b)
{
    return (work->simplifying ? expr_mul : expr_fast_product)(work->matrix.graph, a, b);
}

/* The i-th column that is left, where the last, i = n, is f. */
static size_t column_at(const Elimination *work, size_t i)
{
    return i < work->matrix.n ? work->order[i] : i;
}

static void eliminate_next(Elimination *work)
{
    ExprGraph *graph = work->matrix.graph;
    size_t n = work->matrix.n, k = work->order[work->done];
    bool coupled = couplings(work, k) > 0;
    if (coupled && is_sum(graph, *entry(work, k, k)))
        stop_simplifying(work);
    work->done++;
    work->pivots[k] = *entry(work, k, k);
    Expr reciprocal = expr_div(graph, expr_integer(graph, 1), work->pivots[k]);
    Expr *before = duplicate(entry(work, k, 0), n + 1, sizeof *before);
    for (size_t j = work->done; j <= n; j++)
        *entry(work, k, column_at(work, j)) = product(work, before[column_at(work, j)], reciprocal);

    for (size_t i = work->done; i < n; i++) {
        size_t row = work->order[i];
        Expr multiplier = *entry(work, k, row);
        for (size_t j = i; j <= n && !expr_is_zero(graph, multiplier); j++) {
            size_t column = column_at(work, j);
            Expr *target = entry(work, row, column);
            *target = expr_sub(graph, *target, product(work, multiplier, before[column]));
            if (column < n)
                *entry(work, column, row) = *target;
        }
    }
    free(before);
    if (work->simplifying && (coupled || work->done == n))
        simplify(work, work->rows, n * (n + 1), FORM_EXPANDED);
}

static SolveOutcome eliminate(Elimination *work)
{
    while (work->done < work->matrix.n) {
        if (!choose_pivot(work))
            return SOLVE_SINGULAR;
        eliminate_next(work);
        if (graph_size(work->matrix.graph) > GRAPH_LIMIT)
            return SOLVE_TOO_LARGE;
    }
    return SOLVED;
}

static void substitute_back(const Elimination *work, Expr *x)
{
    size_t n = work->matrix.n;
    for (size_t i = n; i-- > 0;) {
        size_t row = work->order[i];
        x[row] = *entry(work, row, n);
        for (size_t j = n - 1; j > i; j--) /* the unknown that was found last is used last */
            x[row] = expr_sub(work->matrix.graph, x[row],
                              product(work, *entry(work, row, work->order[j]), x[work->order[j]]));
    }
}

static Elimination elimination_new(const MassMatrix *matrix, const Expr *f)
{
    size_t n = matrix->n;
    Elimination work = {*matrix, allocate(n * (n + 1), sizeof(Expr)), allocate(n, sizeof(Expr)),
                        allocate(n, sizeof(size_t)), .simplifying = true};
    for (size_t i = 0; i < n; i++) {
        memcpy(entry(&work, i, 0), matrix->entries + i * n, n * sizeof(Expr));
        *entry(&work, i, n) = f[i];
        work.order[i] = i;
    }
    return work;
}

static void elimination_free(Elimination *work)
{
    free(work->rows);
    free(work->pivots);
    free(work->order);
}

/* Keeps `x` if it is the first, which is the most simplified and so cancels least, or is clearly
 * cheaper. Any factorisation's pivots have the determinant as their product, so the first's serve
 * for all. */
static void offer(const Elimination *work, const Expr *x, MassSolution *solution)
{
    const double clearly_cheaper = 0.95;
    const ExprGraph *graph = work->matrix.graph;
    size_t n = work->matrix.n;
    bool first = solution->x[0] == EXPR_NONE;
    if (first || expr_cost(graph, x, n) < clearly_cheaper * expr_cost(graph, solution->x, n))
        memcpy(solution->x, x, n * sizeof *x);
    if (first && solution->pivots)
        memcpy(solution->pivots, work->pivots, n * sizeof *x);
}

/* For an elimination that stayed simplified to its end: x in closed form. */
static void offer_closed_form(const Elimination *work, Expr *x, MassSolution *solution,
                              bool coupled)
{
    size_t n = work->matrix.n;
    substitute_back(work, x);
    bool plain_pivots = true;
    for (size_t i = 0; i < n; i++)
        plain_pivots = plain_pivots && !is_sum(work->matrix.graph, work->pivots[i]);
    if (solution->readable && (plain_pivots || !coupled))
        expr_simplify(work->matrix.graph, x, n, work->matrix.expand, FORM_READABLE,
                      solution->readable);
    simplify(work, x, n, FORM_FAST);
    offer(work, x, solution);
}

static SolveOutcome attempt(const MassMatrix *matrix, const Expr *f, bool simplifying, bool coupled,
                            MassSolution *solution)
{
    Elimination work = elimination_new(matrix, f);
    if (!simplifying)
        stop_simplifying(&work);
    SolveOutcome outcome = eliminate(&work);
    if (outcome == SOLVE_SINGULAR)
        solution->massless = work.order[work.done];
    if (outcome == SOLVED) {
        Expr *x = allocate(matrix->n, sizeof *x);
        if (work.simplifying)
            offer_closed_form(&work, x, solution, coupled);
        stop_simplifying(&work);
        substitute_back(&work, x);
        offer(&work, x, solution);
        free(x);
    }
    elimination_free(&work);
    return outcome;
}

size_t mass_solve_least_nodes(const MassMatrix *matrix, const Expr *f)
{
    size_t n = matrix->n, pairs = n * (n - 1) / 2;
    bool *seen = allocate(graph_size(matrix->graph), sizeof *seen);
    bool general = pairs > SIMPLIFIED_COUPLING_LIMIT;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j <= i; j++) {
            Expr expr = j < i ? matrix->entries[i * n + j] : f[i];
            general = general && expr_varies(matrix->graph, expr) && !seen[expr];
            seen[expr] = true;
        }
    free(seen);
    /* A product and a difference for each update of M. For each pair, a multiplier, and two nodes
     * in each of the forward and backward substitutions. */
    return general ? (n * n * n - n) / 3 + 5 * pairs : 0;
}

SolveOutcome mass_solve(const MassMatrix *matrix, const Expr *f, MassSolution *solution)
{
    size_t pairs = 0;
    for (size_t i = 0; i < matrix->n; i++)
        for (size_t j = 0; j < i; j++)
            pairs += !expr_is_zero(matrix->graph, matrix->entries[i * matrix->n + j]);
    solution->x[0] = EXPR_NONE;
    if (solution->readable)
        solution->readable[0] = EXPR_NONE;
    SolveOutcome outcome = SOLVED;
    if (pairs <= SIMPLIFIED_COUPLING_LIMIT)
        outcome = attempt(matrix, f, true, pairs > 0, solution);
    return outcome == SOLVED && pairs > 0 ? attempt(matrix, f, false, true, solution) : outcome;
}

struct Factorisation {
    Elimination work;
};

Factorisation *factorise(ExprGraph *graph, size_t n, const Expr *entries)
{
    Expr *zeros = allocate(n, sizeof *zeros);
    for (size_t i = 0; i < n; i++)
        zeros[i] = expr_integer(graph, 0);
    Factorisation *factors = allocate(1, sizeof *factors);
    factors->work = elimination_new(&(MassMatrix){graph, n, entries, NULL}, zeros);
    factors->work.simplifying = false;
    while (factors->work.done < n && choose_pivot(&factors->work))
        eliminate_next(&factors->work);
    free(zeros);
    return factors;
}

void factorisation_free(Factorisation *factors)
{
    elimination_free(&factors->work);
    free(factors);
}

size_t factorisation_singular_row(const Factorisation *factors)
{
    return column_at(&factors->work, factors->work.done);
}

void factorisation_solve(const Factorisation *factors, const Expr *f, Expr *x)
{
    const Elimination *work = &factors->work;
    ExprGraph *graph = work->matrix.graph;
    size_t n = work->matrix.n;
    memmove(x, f, n * sizeof *x);
    for (size_t i = 0; i < work->done; i++) {
        size_t row = work->order[i];
        for (size_t j = i + 1; j < n && !expr_is_zero(graph, x[row]); j++)
            x[work->order[j]] = expr_sub(graph, x[work->order[j]],
                                         product(work, *entry(work, row, work->order[j]), x[row]));
        *entry(work, row, n) =
            product(work, x[row], expr_div(graph, expr_integer(graph, 1), work->pivots[row]));
    }
    substitute_back(work, x);
}
