#include "recommend/stability/linear_limit.h"

#include <math.h>

#include <gsl/gsl_complex_math.h>
#include <gsl/gsl_eigen.h>

#include "base/memory.h"
#include "measure/linear/limit.h"

/* A whole system, with steps in the time of its fastest mode. */
typedef struct {
    const Stepper *stepper;
    const Start *whole;
    double rate;
} WholeTest;

/* One step from a state that is 0 but for a large value at `moved`, if that is a state. */
static bool step_whole(Wide *final, const WholeTest *test, double h, size_t moved, double size)
{
    const System *system = test->whole->unsolved->system;
    size_t first = system->parameter_count;
    Wide *values = duplicate(test->whole->given->values, first + system->dim, sizeof *values);
    for (size_t i = 0; i < system->dim; i++)
        values[first + i] = wide_of(i == moved ? size : 0);
    Wide dt = wide_of(h / test->rate);
    Outcome outcome = {0};
    stepper_run(test->stepper, &(Problem){.values = values, .duration = dt, .dt = dt}, NULL, final,
                &outcome);
    free(values);
    return outcome.status == RUN_OK;
}

static StepMatrix whole_excess(const void *context, double h)
{
    const WholeTest *test = context;
    const double size = 0x1p60; /* so that any forcing, which is taken out, costs no digits */
    size_t dim = test->whole->unsolved->system->dim;
    Wide *forced = allocate(2 * dim, sizeof *forced), *final = forced + dim;
    gsl_matrix *matrix = gsl_matrix_calloc(dim, dim);
    bool made = step_whole(forced, test, h, dim, 0);
    for (size_t column = 0; made && column < dim; column++) {
        made = step_whole(final, test, h, column, size);
        for (size_t row = 0; row < dim; row++)
            gsl_matrix_set(matrix, row, column, wide_difference(final[row], forced[row]) / size);
    }
    gsl_vector_complex *eigenvalues = gsl_vector_complex_alloc(dim);
    gsl_eigen_nonsymm_workspace *solver = gsl_eigen_nonsymm_alloc(dim);
    gsl_eigen_nonsymm_params(0, 1, solver);
    made = made && gsl_eigen_nonsymm(matrix, eigenvalues, solver) == 0;
    double radius = made ? 0 : INFINITY;
    for (size_t i = 0; made && i < dim; i++)
        radius = fmax(radius, gsl_complex_abs(gsl_vector_complex_get(eigenvalues, i)));
    gsl_eigen_nonsymm_free(solver);
    gsl_vector_complex_free(eigenvalues);
    gsl_matrix_free(matrix);
    free(forced);
    return (StepMatrix){.excess = radius - 1};
}

LinearLimit coupled_limit(const ModeSpectrum *spectrum, const Start *start, const Stepper *stepper)
{
    const double split = 1e-6; /* of a double eigenvalue 1, as of a free body, by rounding */
    WholeTest test = {stepper, start, spectrum->fastest_rate};
    StabilityLimit limit = limit_of_excess(whole_excess, &test, split);
    return (LinearLimit){limit.strict / test.rate, limit.unsolved};
}

typedef struct {
    double dt, weight;
} WeightedStep;

static int by_step(const void *left, const void *right)
{
    const WeightedStep *a = left, *b = right;
    return (a->dt > b->dt) - (a->dt < b->dt);
}

static double weighted_median(WeightedStep *steps, size_t count)
{
    double total = 0, below = 0;
    qsort(steps, count, sizeof *steps, by_step);
    for (size_t i = 0; i < count; i++)
        total += steps[i].weight;
    for (size_t i = 0; i < count; i++) {
        below += steps[i].weight;
        if (2 * below >= total)
            return steps[i].dt;
    }
    return INFINITY;
}

/* Fast growth must not occur anywhere on the motion. Slow growth does harm only if it lasts, so it
 * must not occur for most of the time. With a constant Jacobian, both come to the same. */
LinearLimit linear_limit(const ModeSpectrum *spectrum, const TestStepper *stepper)
{
    StabilityLimit *limits = allocate(spectrum->shape_count, sizeof *limits);
    for (size_t i = 0; i < spectrum->shape_count; i++) {
        const ModeShape *shape = &spectrum->shapes[i];
        limits[i] = stability_limit(stepper, (TestEquation){shape->stiffness, shape->damping});
    }

    LinearLimit least = {INFINITY, false};
    WeightedStep *strict = allocate(spectrum->sample_count, sizeof *strict);
    for (size_t i = 0, first = 0; i < spectrum->sample_count; i++) {
        const ModeSample *sample = &spectrum->samples[i];
        strict[i] = (WeightedStep){INFINITY, sample->weight};
        for (size_t k = 0; k < sample->count; k++) {
            const Mode *mode = &spectrum->modes[sample->first + k];
            const StabilityLimit *limit = &limits[mode->shape];
            if (limit->sharp / mode->rate < least.dt)
                least = (LinearLimit){limit->sharp / mode->rate, limit->unsolved};
            if (!mode->grows)
                strict[i].dt = fmin(strict[i].dt, limit->strict / mode->rate);
        }
        if (i + 1 < spectrum->sample_count && sample[1].start == sample->start)
            continue;
        double lasting = weighted_median(strict + first, i + 1 - first);
        if (lasting < least.dt && (lasting > 0 || !spectrum->hidden_damping))
            least = (LinearLimit){lasting, false};
        first = i + 1;
    }
    free(strict);
    free(limits);
    return least;
}
