#include "model/constraints/multipliers.h"

#include <string.h>

#include "base/memory.h"
#include "expr/simplify.h"
#include "expr/speed.h"
#include "expr/subgraph.h"
#include "model/mass_matrix.h"

static Expr dot(ExprGraph *graph, const Expr *a, const Expr *b, size_t count)
{
    Expr sum = expr_integer(graph, 0);
    for (size_t i = 0; i < count; i++)
        if (!expr_is_zero(graph, a[i]))
            sum = expr_add(graph, sum, expr_fast_product(graph, a[i], b[i]));
    return sum;
}

/* Gives g'' for each constraint as it would be without their forces. The caller frees it. */
static Expr *differentiate(const System *system)
{
    const Constraints *set = system->constraints;
    ExprGraph *graph = system->graph;
    size_t n = system->dof;
    Expr *column = allocate(set->count, sizeof *column);
    for (uint32_t j = 0; j < n; j++) {
        expr_derivatives(graph, set->residuals, set->count, expr_leaf(graph, OP_STATE, j), column);
        for (size_t k = 0; k < set->count; k++)
            set->gradients[k * n + j] = column[k];
    }
    for (size_t k = 0; k < set->count; k++) {
        set->rates[k] = expr_time_derivative(graph, set->residuals[k], system->rhs);
        column[k] =
            constraint_masked(system, k, expr_time_derivative(graph, set->rates[k], system->rhs));
        set->held_residuals[k] = constraint_masked(system, k, set->residuals[k]);
        set->held_rates[k] = constraint_masked(system, k, set->rates[k]);
    }
    return column;
}

/* M^-1 G', a row for each constraint: how a unit of its force moves the system. */
static Expr *find_responses(const System *system, const Expr *mass, const Expr *gradients)
{
    const Constraints *set = system->constraints;
    size_t n = system->dof;
    Expr *responses = allocate(set->count * n, sizeof *responses);
    Expr *fast = allocate(n * n, sizeof *fast);
    expr_simplify(system->graph, mass, n * n, NULL, FORM_FAST, fast);
    Factorisation *factors = factorise(system->graph, n, fast);
    for (size_t k = 0; k < set->count; k++)
        factorisation_solve(factors, gradients + k * n, responses + k * n);
    factorisation_free(factors);
    free(fast);
    return responses;
}

/* The multipliers that undo `excess`, and the move that they take away. */
static void react(const System *system, const Factorisation *coupling, const Expr *responses,
                  const Expr *excess, Expr *multipliers, Expr *move)
{
    size_t n = system->dof, count = system->constraints->count;
    Expr *column = allocate(count, sizeof *column);
    factorisation_solve(coupling, excess, multipliers);
    for (size_t j = 0; j < n; j++) {
        for (size_t k = 0; k < count; k++)
            column[k] = responses[k * n + j];
        move[j] = dot(system->graph, column, multipliers, count);
    }
    free(column);
}

static void find_free_structure(const System *system, const Expr *mass)
{
    Constraints *set = system->constraints;
    size_t n = system->dof;
    bool *is_velocity = allocate(2 * n, sizeof *is_velocity);
    for (size_t j = 0; j < n; j++)
        is_velocity[n + j] = true;
    set->free_uses_velocities = expr_uses_states(system->graph, set->free, n, is_velocity);
    set->constant_mass = true;
    for (size_t i = 0; i < n * n; i++)
        set->constant_mass &= !expr_varies(system->graph, mass[i]);
    free(is_velocity);
}

Status eliminate_multipliers(System *system, const Expr *mass, Error *err)
{
    const Constraints *set = system->constraints;
    ExprGraph *graph = system->graph;
    size_t n = system->dof, count = set->count;
    Expr *accelerations = system->rhs + n;
    memcpy(set->free, accelerations, n * sizeof *accelerations);
    find_free_structure(system, mass);
    Expr *excess = differentiate(system), *gradients = allocate(count * n, sizeof *gradients);
    for (size_t k = 0; k < count; k++)
        for (size_t j = 0; j < n; j++)
            gradients[k * n + j] = constraint_masked(system, k, set->gradients[k * n + j]);
    Expr *responses = find_responses(system, mass, gradients);
    for (size_t k = 0; k < count; k++) {
        for (size_t l = 0; l <= k; l++)
            set->coupling[k * count + l] = set->coupling[l * count + k] =
                dot(graph, gradients + k * n, responses + l * n, n);
        Expr *own = &set->coupling[k * count + k];
        *own = expr_apply(graph, OP_IF_ABOVE,
                          (Expr[]){set->items[k].mode, *own, expr_integer(graph, 1)});
    }
    free(gradients);

    Factorisation *coupling = factorise(graph, count, set->coupling);
    size_t dependent = factorisation_singular_row(coupling);
    if (dependent == count) {
        react(system, coupling, responses, excess, set->multipliers, accelerations);
        for (size_t j = 0; j < n; j++)
            accelerations[j] = expr_sub(graph, set->free[j], accelerations[j]);
        for (size_t k = 0; k < count; k++)
            excess[k] = constraint_masked(system, k, constraint_input(system, k));
        react(system, coupling, responses, excess, set->impulses, set->correction);
    }
    factorisation_free(coupling);
    free(responses);
    free(excess);
    if (dependent < count)
        return fail_at(err, set->items[dependent].place,
                       "the constraints are dependent: the others already fix what '%s' would, so "
                       "their forces have no single value; remove one",
                       set->items[dependent].name);
    return OK;
}

void show_multipliers(System *system)
{
    const Constraints *set = system->constraints;
    ExprGraph *graph = system->graph;
    size_t n = system->dof;
    bool diagonal = true;
    for (size_t j = 0; j < n; j++) {
        Expr total = system->forces[j];
        for (size_t k = 0; k < set->count; k++)
            total =
                expr_sub(graph, total,
                         expr_mul(graph, set->gradients[k * n + j], constraint_input(system, k)));
        set->readable_totals[j] = total;
        for (size_t i = 0; i < j; i++)
            diagonal &= expr_is_zero(graph, system->mass[i * n + j]);
    }
    expr_simplify(graph, set->readable_totals, n, NULL, FORM_READABLE, set->readable_totals);
    free(system->accelerations);
    system->accelerations = diagonal ? allocate(n, sizeof(Expr)) : NULL;
    for (size_t j = 0; diagonal && j < n; j++)
        system->accelerations[j] =
            expr_div(graph, set->readable_totals[j], system->mass[j * n + j]);
}

/* The forces -G' lambda work at the rate -lambda G v, and G v = -dg/dt. */
Expr constraints_power(const System *system)
{
    const Constraints *set = system->constraints;
    Expr *drifts = allocate(set->count, sizeof *drifts);
    expr_derivatives(system->graph, set->residuals, set->count,
                     expr_leaf(system->graph, OP_TIME, 0), drifts);
    for (size_t k = 0; k < set->count; k++)
        drifts[k] = constraint_masked(system, k, drifts[k]);
    Expr power = dot(system->graph, drifts, set->multipliers, set->count);
    free(drifts);
    return power;
}
