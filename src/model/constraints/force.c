/* A rod pulls on both its ends, so the whole gradient would count its tension twice. */
#include "model/constraints/force.h"

#include "base/memory.h"
#include "expr/simplify.h"
#include "model/constraints/points.h"

/* Marks the coordinates of the point that has most of them in the constraint, the first of equals.
 * False if the constraint moves no point. */
static bool mark_point(const System *system, const Expr *gradient, bool *counted)
{
    size_t n = system->dof, best = n, most = 0;
    for (size_t i = 0; i < n; i++) {
        size_t count = 0;
        for (size_t j = 0; j < n && !expr_is_zero(system->graph, gradient[i]); j++)
            count += !expr_is_zero(system->graph, gradient[j]) &&
                     same_point(system->states[i].name, system->states[j].name);
        if (count > most) {
            best = i;
            most = count;
        }
    }
    for (size_t j = 0; best < n && j < n; j++)
        counted[j] = same_point(system->states[best].name, system->states[j].name);
    return best < n;
}

/* Without such names, an action and its reaction show as entries that are each other's negatives.
 */
static void mark_actions(const System *system, const Expr *gradient, bool *counted)
{
    ExprGraph *graph = system->graph;
    for (size_t j = 0; j < system->dof; j++) {
        counted[j] = !expr_is_zero(graph, gradient[j]);
        for (size_t i = 0; i < j && counted[j]; i++) {
            Expr sum = expr_add(graph, gradient[i], gradient[j]);
            if (counted[i])
                expr_simplify(graph, &sum, 1, NULL, FORM_EXPANDED, &sum);
            counted[j] = !counted[i] || !expr_is_zero(graph, sum);
        }
    }
}

Expr force_factor(const System *system, const Expr *gradient)
{
    ExprGraph *graph = system->graph;
    bool *counted = allocate(system->dof, sizeof *counted);
    if (!mark_point(system, gradient, counted))
        mark_actions(system, gradient, counted);
    Expr sum = expr_integer(graph, 0);
    for (size_t j = 0; j < system->dof; j++)
        if (counted[j])
            sum = expr_add(graph, sum,
                           expr_binary(graph, OP_POW, gradient[j], expr_integer(graph, 2)));
    free(counted);
    expr_simplify(graph, &sum, 1, NULL, FORM_READABLE, &sum);
    return expr_unary(graph, OP_SQRT, sum);
}
