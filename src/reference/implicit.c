/* The fallback for stiff systems: two of GSL's implicit steppers, each a check on the other. */
#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>
#include <gsl/gsl_poly.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

#include "base/memory.h"
#include "reference/solution.h"

enum {
    STENCIL = 6,        /* the steps through which each piece of the curve is drawn */
    FEWEST_STEPS = 500, /* so that the two steppers are compared all along the run */
};

typedef struct {
    const Inputs *inputs;
    size_t dim;
    System *system; /* a copy: derivatives add to the graph, which other threads are reading */
    Tape derivatives;
    double *work, *derivative_values;
} Equations;

/* Rows of the time and then the state, at the start and after each step. */
typedef struct {
    const char *stepper;
    double *rows;
    size_t count, width;
} Path;

static bool equations_init(Equations *equations, const Inputs *inputs)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    size_t dim = inputs->system->dim, count = dim * dim + dim;
    *equations = (Equations){.inputs = inputs, .dim = dim};
    Error ignored = {0};
    pthread_mutex_lock(&lock);
    gsl_set_error_handler_off();
    Status status =
        system_from_text(&equations->system, inputs->system->name, inputs->system->text, &ignored);
    pthread_mutex_unlock(&lock);
    if (status != OK)
        return false;

    Expr *roots = allocate(count, sizeof *roots);
    system_jacobian(equations->system, roots, roots + dim * dim);
    equations->derivatives = tape_new(equations->system->graph, roots, count);
    free(roots);
    equations->work = allocate(equations->derivatives.count + inputs->rhs.count, sizeof(double));
    equations->derivative_values = allocate(count, sizeof(double));
    return true;
}

static void equations_free(Equations *equations)
{
    tape_free(&equations->derivatives);
    system_free(equations->system);
    free(equations->work);
    free(equations->derivative_values);
}

static bool all_finite(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

/* GSL_FAILURE makes GSL try a shorter step. */
static int evaluate_rhs(double t, const double *y, double *dydt, void *context)
{
    Equations *equations = context;
    tape_evaluate(&equations->inputs->rhs, t, y, equations->inputs->values, equations->work, dydt);
    return all_finite(dydt, equations->dim) ? GSL_SUCCESS : GSL_FAILURE;
}

static int evaluate_jacobian(double t, const double *y, double *dfdy, double *dfdt, void *context)
{
    Equations *equations = context;
    size_t dim = equations->dim;
    double *values = equations->derivative_values;
    tape_evaluate(&equations->derivatives, t, y, equations->inputs->values, equations->work,
                  values);
    /* Where a slope is infinite, as sqrt's is at 0, the error control has to cope without it. */
    for (size_t i = 0; i < dim * dim + dim; i++)
        values[i] = isfinite(values[i]) ? values[i] : 0;
    memcpy(dfdy, values, dim * dim * sizeof *dfdy);
    memcpy(dfdt, values + dim * dim, dim * sizeof *dfdt);
    return GSL_SUCCESS;
}

static double *path_row(const Path *path, size_t index)
{
    return path->rows + index * path->width;
}

static double *path_add(Path *path, const double *row)
{
    path->rows = grow_array(path->rows, path->count, path->width * sizeof *row);
    return memcpy(path_row(path, path->count++), row, path->width * sizeof *row);
}

static double largest_size(const double *values, size_t count)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabs(values[i]));
    return largest;
}

/* Replaces `path`. False if the stepper fails, or is too slow to finish within `budget` steps. */
static bool follow(Path *path, Equations *equations, const gsl_odeiv2_step_type *type,
                   double tolerance, size_t budget)
{
    const Inputs *inputs = equations->inputs;
    size_t dim = equations->dim;
    double *row = allocate(dim + 1, sizeof *row), *y = row + 1, h = 1e-12 * inputs->duration;
    memcpy(y, inputs->values + inputs->system->parameter_count, dim * sizeof *y);
    double scale = largest_size(y, dim) > 0 ? largest_size(y, dim) : 1;
    free(path->rows);
    *path = (Path){.stepper = type->name, .width = dim + 1};
    path_add(path, row);

    gsl_odeiv2_system system = {evaluate_rhs, evaluate_jacobian, dim, equations};
    gsl_odeiv2_driver *driver =
        gsl_odeiv2_driver_alloc_y_new(&system, type, h, 1e-2 * tolerance * scale, tolerance);
    bool ok = driver != NULL;
    for (size_t steps = 0; ok && row[0] < inputs->duration; steps++) {
        h = fmin(h, inputs->duration / FEWEST_STEPS);
        ok = gsl_odeiv2_evolve_apply(driver->e, driver->c, driver->s, &system, row,
                                     inputs->duration, &h, y) == GSL_SUCCESS &&
             all_finite(y, dim) && !inputs_expired(inputs) &&
             steps < budget * fmin(1, 0.2 + row[0] / inputs->duration);
        if (row[0] > path_row(path, path->count - 1)[0])
            path_add(path, row);
    }
    if (driver)
        gsl_odeiv2_driver_free(driver);
    free(row);
    return ok;
}

/* Follows at the tightest tolerance that the stepper manages, which it gives; 0 if at none. */
static double follow_tightly(Path *path, Equations *equations, const gsl_odeiv2_step_type *type,
                             size_t budget)
{
    static const double tolerances[] = {1e-13, 1e-11, 1e-9};
    for (size_t i = 0; i < COUNT_OF(tolerances); i++)
        if (follow(path, equations, type, tolerances[i], budget))
            return tolerances[i];
    return 0;
}

/* Moves `*index` one way to the next row at least `gap` away in time, if there is one. */
static bool move_apart(const Path *path, size_t *index, int direction, double gap)
{
    for (size_t i = *index; i < path->count; i += direction) /* wraps past 0 */
        if (fabs(path_row(path, i)[0] - path_row(path, *index)[0]) >= gap) {
            *index = i;
            return true;
        }
    return false;
}

/* A step's ends, and rows on either side that are well apart: a cluster of short steps would
 * magnify their errors. No step is long enough for the rows to run out. */
static void choose_stencil(const double *rows[STENCIL], const Path *path, size_t step)
{
    size_t ends[2] = {step, step + 1};
    rows[0] = path_row(path, step);
    rows[1] = path_row(path, step + 1);
    double gap = (rows[1][0] - rows[0][0]) / 2;
    for (size_t count = 2, side = 0; count < STENCIL; side = 1 - side)
        if (move_apart(path, &ends[side], side ? 1 : -1, gap))
            rows[count++] = path_row(path, ends[side]);
}

/* Through the states alone: in a stiff system, slopes magnify the states' errors. */
static void interpolate(Curve *curve, const Path *path)
{
    for (size_t step = 0; step + 1 < path->count; step++) {
        const double *rows[STENCIL];
        choose_stencil(rows, path, step);
        double start = rows[0][0], length = rows[1][0] - start;
        double *terms = curve_add(curve, wide_of(start), length);
        for (size_t i = 0; i < curve->dim; i++) {
            double x[STENCIL], y[STENCIL], divided[STENCIL], powers[STENCIL], work[STENCIL];
            for (size_t j = 0; j < STENCIL; j++) {
                x[j] = (rows[j][0] - start) / length;
                y[j] = rows[j][1 + i];
            }
            gsl_poly_dd_init(divided, x, y, STENCIL);
            gsl_poly_dd_taylor(powers, 0, divided, x, STENCIL, work);
            for (size_t k = 0; k < STENCIL; k++)
                terms[k * curve->dim + i] = powers[k];
        }
    }
}

/* Takes the final state from `sparse`, and the errors from the curve's distance to it. Gives the
 * largest size of a state. */
static double cross_check(Solution *solution, const Inputs *inputs, const Path *sparse,
                          double tolerance)
{
    const double safety = 4;
    size_t dim = inputs->system->dim;
    double *state = allocate(dim, sizeof *state), scale = 0;
    for (size_t step = 0; step < sparse->count; step++) {
        const double *row = path_row(sparse, step);
        for (size_t i = 0; i < dim; i++)
            solution->final[i] = wide_of(row[1 + i]);
        curve_at(&solution->curve, row[0], state);
        double gap = inputs_energy(inputs, row[0], state) - inputs_energy(inputs, row[0], row + 1);
        solution->energy_error = fmax(solution->energy_error, safety * fabs(gap));
        scale = fmax(scale, largest_size(row + 1, dim));
    }
    solution->error = tolerance * scale;
    for (size_t i = 0; i < dim; i++)
        solution->error = fmax(solution->error, safety * fabs(state[i] - solution->final[i].hi));
    free(state);
    return scale;
}

static void solve_with(Solution *solution, Equations *equations, Path *dense, Path *sparse)
{
    const Inputs *inputs = equations->inputs;
    const size_t bsimp_cost = 20; /* of a step, against the others' */
    solution->curve = (Curve){.dim = equations->dim, .terms = STENCIL};
    size_t budget = curve_capacity(&solution->curve);

    double tolerance = 0;
    if (follow_tightly(dense, equations, gsl_odeiv2_step_msbdf, budget) > 0) {
        tolerance = follow_tightly(sparse, equations, gsl_odeiv2_step_bsimp, budget / bsimp_cost);
        if (tolerance == 0)
            tolerance = follow_tightly(sparse, equations, gsl_odeiv2_step_rk4imp, budget);
    }
    if (inputs_expired(inputs)) {
        solution_time_out(solution, inputs);
        return;
    }
    if (tolerance == 0) {
        solution_note(solution, "%s, and GSL's implicit steppers do not reach the end either",
                      solution->note);
        return;
    }
    interpolate(&solution->curve, dense);
    double scale = cross_check(solution, inputs, sparse, tolerance);
    if (solution->error > 1e-3 * scale) {
        solution_note(solution, "%s, and GSL's %s and %s disagree", solution->note, sparse->stepper,
                      dense->stepper);
        return;
    }
    solution->solver = SOLVED_GSL;
    solution_note(solution, "GSL's implicit %s, checked against its %s, because %s",
                  sparse->stepper, dense->stepper, solution->note);
}

void solve_implicit(Solution *solution, const Inputs *inputs)
{
    Equations equations;
    if (!equations_init(&equations, inputs))
        return;
    Path dense = {0}, sparse = {0};
    solve_with(solution, &equations, &dense, &sparse);
    free(dense.rows);
    free(sparse.rows);
    equations_free(&equations);
}
