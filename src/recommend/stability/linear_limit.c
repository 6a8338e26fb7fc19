#include "recommend/stability/linear_limit.h"

#include <math.h>

#include <gsl/gsl_complex_math.h>
#include <gsl/gsl_eigen.h>

#include "base/interrupt.h"
#include "base/memory.h"

/* A step amplifies if the spectral radius of its matrix passes 1 by more than rounding. Growth is
 * slow while it is under 5% a step. */
static const double rounding = 1e-11, slow_growth = 0.05;
/* Steps, in a shape's unit of time: tried closely up to where explicit methods end, and then by
 * doubling. */
static const double first_step = 0.05, close_ratio = 1.03, last_close_step = 40, last_step = 1e6;
enum { BISECTIONS = 40 };

Status test_equation_new(System **out, const ModeSpectrum *spectrum, Error *err)
{
    char *text = string_printf("[equations]\nx'' = -k*x%s\n[parameters]\nk = 1\nc = 1\n"
                               "[initial]\nx = 1\nx_dot = 0\n",
                               spectrum->undamped ? "" : " - c*x'");
    Status status = system_from_text(out, "test equation", text, err);
    free(text);
    return status;
}

typedef struct {
    const Stepper *stepper;
    ModeShape shape;
    const Start *whole; /* if not NULL, this system is tested, in the shape's unit of time */
} ModeTest;

typedef struct {
    double entry[2][2];
    double excess; /* of its spectral radius over 1; infinite if the step fails */
} StepMatrix;

/* One step from a state that is 0 but for a large value at `moved`, if that is a state. */
static bool step_whole(Wide *final, const ModeTest *test, double h, size_t moved, double size)
{
    const System *system = test->whole->unsolved->system;
    size_t first = system->parameter_count;
    Wide *values = duplicate(test->whole->given->values, first + system->dim, sizeof *values);
    for (size_t i = 0; i < system->dim; i++)
        values[first + i] = wide_of(i == moved ? size : 0);
    Wide dt = wide_of(h / test->shape.rate);
    Outcome outcome = {0};
    stepper_run(test->stepper, &(Problem){.values = values, .duration = dt, .dt = dt}, NULL, final,
                &outcome);
    free(values);
    return outcome.status == RUN_OK;
}

static double whole_excess(const ModeTest *test, double h)
{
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
    return radius - 1;
}

/* Replaces the state. */
static bool step_mode(Wide state[2], const ModeTest *test, double h, int steps)
{
    Wide values[] = {wide_of(test->shape.stiffness), wide_of(test->shape.damping), state[0],
                     state[1]};
    Problem problem = {.values = values, .duration = wide_of(steps * h), .dt = wide_of(h)};
    Outcome outcome = {0};
    stepper_run(test->stepper, &problem, NULL, state, &outcome);
    return outcome.status == RUN_OK;
}

bool steps_have_memory(const Stepper *stepper)
{
    enum { STEPS = 16 };
    const double h = 0.25, agreement = 1e-9;
    ModeTest test = {stepper, {1, 1, 1}, NULL};
    Wide together[] = {wide_of(1), wide_of(1)}, apart[] = {wide_of(1), wide_of(1)};
    step_mode(together, &test, h, STEPS);
    for (int k = 0; k < STEPS; k++)
        step_mode(apart, &test, h, 1);
    return hypot(together[0].hi - apart[0].hi, together[1].hi - apart[1].hi) > agreement;
}

static StepMatrix step_matrix(const ModeTest *test, double h)
{
    if (test->whole)
        return (StepMatrix){.excess = whole_excess(test, h)};
    StepMatrix matrix = {.excess = INFINITY};
    for (size_t column = 0; column < 2; column++) {
        Wide final[] = {wide_of(column == 0), wide_of(column == 1)};
        if (!step_mode(final, test, h, 1))
            return matrix;
        matrix.entry[0][column] = final[0].hi;
        matrix.entry[1][column] = final[1].hi;
    }
    double a = matrix.entry[0][0], d = matrix.entry[1][1], mean = (a + d) / 2;
    double square = (a - d) * (a - d) / 4 + matrix.entry[0][1] * matrix.entry[1][0];
    matrix.excess = (square < 0 ? sqrt(mean * mean - square) : fabs(mean) + sqrt(square)) - 1;
    return matrix;
}

/* A very long step rounds terms that are as large as itself. */
static bool exceeds(const ModeTest *test, double h, double allowed)
{
    return !(step_matrix(test, h).excess <= allowed + rounding * fmax(1, h));
}

static double bisect_excess(const ModeTest *test, double within, double past, double allowed)
{
    for (int k = 0; k < BISECTIONS; k++) {
        double h = (within + past) / 2;
        *(exceeds(test, h, allowed) ? &past : &within) = h;
    }
    return within;
}

static double bisect_zero(const ModeTest *test, double from, double to, size_t row)
{
    bool negative = step_matrix(test, from).entry[row][1 - row] < 0;
    for (int k = 0; k < BISECTIONS; k++) {
        double h = (from + to) / 2;
        *((step_matrix(test, h).entry[row][1 - row] < 0) == negative ? &from : &to) = h;
    }
    return from;
}

/* The largest step at and below which the excess is at most `allowed`. A step that turns the mode
 * by half a cycle may resonate with it, in a band too narrow for the scan to land in. The band lies
 * between the zeros of the two entries off the diagonal. */
static double first_excess(const ModeTest *test, double allowed)
{
    double within = 0, last_entry = 0;
    for (double h = first_step; h < last_step && !interrupted();) {
        if (exceeds(test, h, allowed))
            return bisect_excess(test, within, h, allowed);
        double entry = test->whole ? 0 : step_matrix(test, h).entry[0][1];
        if (entry * last_entry < 0 && h < last_close_step && test->shape.damping == 0) {
            double between =
                (bisect_zero(test, within, h, 0) + bisect_zero(test, within, h, 1)) / 2;
            if (exceeds(test, between, allowed))
                return bisect_excess(test, within, between, allowed);
        }
        last_entry = entry;
        within = h;
        h *= h < last_close_step ? close_ratio : 2;
    }
    return INFINITY;
}

typedef struct {
    double strict; /* up to which nothing grows */
    double sharp;  /* the same, unless growth sets in slowly: then where it ceases to be slow */
    bool unsolved;
} ShapeLimit;

/* An iteration fails erratically as it nears its own limit, so keep this far clear of that. */
static const double near = 1.2;

static bool fails_near(const ModeTest *test, double h)
{
    return isfinite(h) && isinf(step_matrix(test, h * near).excess);
}

LinearLimit coupled_limit(const ModeSpectrum *spectrum, const Start *start, const Stepper *stepper)
{
    const double split = 1e-6; /* of a double eigenvalue 1, as of a free body, by rounding */
    ModeTest test = {stepper, {.rate = spectrum->fastest_rate}, start};
    double h = first_excess(&test, split);
    bool unsolved = fails_near(&test, h);
    return (LinearLimit){h / (unsolved ? near : 1) / test.shape.rate, unsolved};
}

static ShapeLimit shape_limit(const ModeTest *test)
{
    const double just = 1e-7;
    double strict = first_excess(test, 0);
    if (isinf(strict))
        return (ShapeLimit){INFINITY, INFINITY, false};
    if (fails_near(test, strict))
        return (ShapeLimit){strict / near, strict / near, true};
    double beyond = step_matrix(test, strict * (1 + just)).excess;
    /* Growth as a power of the step has only risen out of the rounding here, and was there before.
     * A true limit is a crossing, with a slope. */
    bool crosses = test->shape.damping > 0 || beyond > 100 * rounding ||
                   step_matrix(test, strict / near).excess < -rounding;
    double fast = first_excess(test, slow_growth);
    strict = crosses ? strict : 0;
    return (ShapeLimit){strict, fast < near * strict ? strict : fast, false};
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
LinearLimit linear_limit(const ModeSpectrum *spectrum, const Stepper *stepper)
{
    ShapeLimit *limits = allocate(spectrum->shape_count, sizeof *limits);
    for (size_t i = 0; i < spectrum->shape_count; i++)
        limits[i] = shape_limit(&(ModeTest){stepper, spectrum->shapes[i], NULL});

    LinearLimit least = {INFINITY, false};
    WeightedStep *strict = allocate(spectrum->sample_count, sizeof *strict);
    for (size_t i = 0, first = 0; i < spectrum->sample_count; i++) {
        const ModeSample *sample = &spectrum->samples[i];
        strict[i] = (WeightedStep){INFINITY, sample->weight};
        for (size_t k = 0; k < sample->count; k++) {
            const Mode *mode = &spectrum->modes[sample->first + k];
            const ShapeLimit *limit = &limits[mode->shape];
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
