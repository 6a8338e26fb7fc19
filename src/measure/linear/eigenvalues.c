#include "measure/linear/eigenvalues.h"

#include <gsl/gsl_eigen.h>
#include <gsl/gsl_errno.h>
#include <math.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "expr/subgraph.h"
#include "expr/tape.h"

struct Lineariser {
    const System *system;
    ExprGraph *graph;
    Tape product; /* of the Jacobian and a direction */
    /* The parameters, then the direction, then a 0: see product_tape. */
    double *parameters, *direction;
    double *state, *column, *work;
    gsl_matrix *jacobian, *solved; /* `solved` is the one whose eigenvalues are in `values` */
    bool has_values;
    double complex *values;
    gsl_eigen_nonsymm_workspace *solver;
};

/* The derivative of f(y + s v) by s, with v and s as further parameters. It is a few times the size
 * of f, where the whole Jacobian may be dim times that. */
static Tape product_tape(ExprGraph *graph, const System *system)
{
    size_t dim = system->dim, first = system->parameter_count;
    Expr *moved = allocate(2 * dim, sizeof *moved), *rates = moved + dim;
    Expr distance = expr_leaf(graph, OP_PARAMETER, (uint32_t)(first + dim));
    for (size_t i = 0; i < dim; i++) {
        Expr shift =
            expr_mul(graph, distance, expr_leaf(graph, OP_PARAMETER, (uint32_t)(first + i)));
        moved[i] = expr_add(graph, expr_leaf(graph, OP_STATE, (uint32_t)i), shift);
    }
    expr_substitute(graph, system->rhs, dim, moved, rates);
    expr_derivatives(graph, rates, dim, distance, rates);
    Tape tape = tape_new(graph, rates, dim);
    free(moved);
    return tape;
}

Lineariser *lineariser_new(const System *system)
{
    size_t dim = system->dim;
    Lineariser *own = allocate(1, sizeof *own);
    own->system = system;
    own->graph = graph_copy(system->graph);
    own->product = product_tape(own->graph, system);
    own->parameters =
        allocate(system->parameter_count + 3 * dim + 1 + own->product.count, sizeof(double));
    own->direction = own->parameters + system->parameter_count;
    own->state = own->direction + dim + 1;
    own->column = own->state + dim;
    own->work = own->column + dim;
    own->jacobian = gsl_matrix_alloc(dim, dim);
    own->solved = gsl_matrix_alloc(dim, dim);
    own->values = allocate(dim, sizeof *own->values);
    own->solver = gsl_eigen_nonsymm_alloc(dim);
    gsl_eigen_nonsymm_params(0, 1, own->solver); /* balancing takes out the states' units */
    return own;
}

void lineariser_free(Lineariser *lineariser)
{
    gsl_eigen_nonsymm_free(lineariser->solver);
    gsl_matrix_free(lineariser->solved);
    gsl_matrix_free(lineariser->jacobian);
    free(lineariser->values);
    free(lineariser->parameters);
    tape_free(&lineariser->product);
    graph_free(lineariser->graph);
    free(lineariser);
}

bool jacobian_is_constant(const Lineariser *lineariser)
{
    const Tape *tape = &lineariser->product;
    for (size_t i = 0; i < tape->count; i++)
        if (tape->nodes[i].op == OP_STATE || tape->nodes[i].op == OP_TIME)
            return false;
    return true;
}

bool equations_are_linear(const Lineariser *lineariser)
{
    const System *system = lineariser->system;
    return jacobian_is_constant(lineariser) && !system->switch_count && !system->events_act;
}

static void fill_jacobian(Lineariser *own, double t, const StateMotion *states)
{
    size_t dim = own->system->dim;
    gsl_matrix_set_zero(own->jacobian);
    for (size_t j = 0; j < dim; j++) {
        if (states && states[j].scale == 0)
            continue;
        own->direction[j] = 1;
        tape_evaluate(&own->product, t, own->state, own->parameters, own->work, own->column);
        own->direction[j] = 0;
        for (size_t i = 0; i < dim; i++)
            if (isfinite(own->column[i]))
                gsl_matrix_set(own->jacobian, i, j, own->column[i]);
    }
}

static const double complex *solve(Lineariser *own, double t, const StateMotion *states)
{
    size_t dim = own->system->dim;
    fill_jacobian(own, t, states);
    if (own->has_values && gsl_matrix_equal(own->jacobian, own->solved))
        return own->values;
    gsl_matrix_memcpy(own->solved, own->jacobian);
    gsl_vector_complex_view values = gsl_vector_complex_view_array((double *)own->values, dim);
    own->has_values = gsl_eigen_nonsymm(own->jacobian, &values.vector, own->solver) == GSL_SUCCESS;
    for (size_t i = 0; i < dim; i++)
        own->has_values = own->has_values && isfinite(cabs(own->values[i]));
    return own->has_values ? own->values : NULL;
}

const double complex *eigenvalues_at_start(Lineariser *lineariser, const double *values)
{
    const System *system = lineariser->system;
    memcpy(lineariser->parameters, values, system->parameter_count * sizeof *values);
    memcpy(lineariser->state, values + system->parameter_count, system->dim * sizeof *values);
    return solve(lineariser, 0, NULL);
}

const double complex *eigenvalues_at(Lineariser *lineariser, const Reference *reference, double t,
                                     const StateMotion *states)
{
    reference_at(reference, t, lineariser->state);
    reference_parameters_at(reference, t, lineariser->parameters);
    return solve(lineariser, t, states);
}

/* The motion's own times crowd where it is quick, and lie on its switches: so look between them. */
void eigenvalues_along(Lineariser *lineariser, const Reference *reference, const Motion *motion,
                       double most, SeeEigenvalues *see, void *context)
{
    const double fewest = 4, limit = 4000;
    const double *times = motion->times;
    size_t last = motion->time_count - 1;
    size_t stride = (size_t)ceil((double)last / fmin(fmax(most, fewest), limit));
    const double complex *values = eigenvalues_at(lineariser, reference, 0, NULL);
    if (values)
        see(context, values, 0, 0);
    if (equations_are_linear(lineariser))
        return;
    for (size_t i = 0; i < last && !interrupted(); i += stride) {
        double t = (times[i] + times[i + 1]) / 2;
        values = eigenvalues_at(lineariser, reference, t, NULL);
        if (values)
            see(context, values, t, times[i + stride < last ? i + stride : last] - times[i]);
    }
}

double largest_eigenvalue(const double complex *values, size_t count)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, cabs(values[i]));
    return largest;
}
