#include "measure/stiffness.h"

#include <float.h>
#include <gsl/gsl_eigen.h>
#include <gsl/gsl_errno.h>
#include <math.h>

#include "base/memory.h"
#include "expr/tape.h"

/* A sample's eigenvalues cost about 10 dim^3 operations, so a larger system gets fewer. */
enum { MOST_SAMPLES = 64, FEWEST_SAMPLES = 4, SAMPLE_BUDGET = 1 << 23, LARGEST_DIM = 300 };

typedef struct {
    size_t dim;
    double *values; /* the parameters at the time of a sample */
    const Reference *reference;
    const Motion *motion;
    Tape rhs;
    double *state, *nodes;
    double *slopes[2], *quotients[2];
    gsl_matrix *jacobian;
    gsl_vector_complex *eigenvalues;
    gsl_eigen_nonsymm_workspace *workspace;
} Spectrum;

static void difference_quotients(Spectrum *work, double t, size_t j, double nudge, double *out)
{
    const double kept = work->state[j], ends[] = {kept - nudge, kept + nudge};
    for (size_t side = 0; side < 2; side++) {
        work->state[j] = ends[side];
        tape_evaluate(&work->rhs, t, work->state, work->values, work->nodes, work->slopes[side]);
    }
    work->state[j] = kept;
    for (size_t i = 0; i < work->dim; i++)
        out[i] = (work->slopes[1][i] - work->slopes[0][i]) / (ends[1] - ends[0]);
}

/* In each state's own scale. A state that nothing moves excites no mode, and is left out. So is a
 * quotient that changes with the nudge: that is a jump, or rounding, and no slope. */
static void fill_jacobian(Spectrum *work, double t)
{
    const double share = 1e-6, least_share = 1e-9, roundings = 1e3, agreement = 0.1;
    const StateMotion *states = work->motion->states;
    reference_at(work->reference, t, work->state);
    reference_parameters_at(work->reference, t, work->values);
    gsl_matrix_set_zero(work->jacobian);
    for (size_t j = 0; j < work->dim; j++) {
        double size = fabs(work->state[j]), scale = states[j].scale;
        if (scale == 0)
            continue;
        double nudge =
            fmax(share * fmin(size, scale) + least_share * scale, roundings * DBL_EPSILON * size);
        difference_quotients(work, t, j, nudge, work->quotients[0]);
        difference_quotients(work, t, j, 2 * nudge, work->quotients[1]);
        for (size_t i = 0; i < work->dim; i++) {
            double slope = work->quotients[0][i], scaled = slope * (scale / states[i].scale);
            if (isfinite(scaled) && fabs(work->quotients[1][i] - slope) <= agreement * fabs(slope))
                gsl_matrix_set(work->jacobian, i, j, scaled);
        }
    }
}

/* The fastest decay at t, less the fastest growth: at a saddle the two only mirror each other.
 * Raises *fastest to the size of every decaying mode's eigenvalue. */
static double decay_at(Spectrum *work, double t, double *fastest)
{
    fill_jacobian(work, t);
    if (gsl_eigen_nonsymm(work->jacobian, work->eigenvalues, work->workspace) != GSL_SUCCESS)
        return 0;
    double decay = 0, growth = 0;
    for (size_t i = 0; i < work->dim; i++) {
        gsl_complex value = gsl_vector_complex_get(work->eigenvalues, i);
        decay = fmax(decay, -GSL_REAL(value));
        growth = fmax(growth, GSL_REAL(value));
        if (GSL_REAL(value) < 0)
            *fastest = fmax(*fastest, hypot(GSL_REAL(value), GSL_IMAG(value)));
    }
    return fmax(0, decay - growth);
}

TimeScales time_scales_of(const System *system, const Reference *reference, const Motion *motion)
{
    size_t dim = system->dim;
    if (!(motion->reach > 0) || dim > LARGEST_DIM)
        return (TimeScales){NAN, NAN, NAN};

    Spectrum work = {dim,
                     allocate(system->parameter_count, sizeof(double)),
                     reference,
                     motion,
                     tape_new(system->graph, system->rhs, dim),
                     .jacobian = gsl_matrix_alloc(dim, dim),
                     .eigenvalues = gsl_vector_complex_alloc(dim),
                     .workspace = gsl_eigen_nonsymm_alloc(dim)};
    gsl_eigen_nonsymm_params(0, 1, work.workspace); /* with balancing */
    work.state = allocate(5 * dim + work.rhs.count, sizeof(double));
    for (size_t k = 0; k < 2; k++) {
        work.slopes[k] = work.state + (1 + k) * dim;
        work.quotients[k] = work.state + (3 + k) * dim;
    }
    work.nodes = work.state + 5 * dim;

    TimeScales scales = {.motion_time = motion->reach / (double)(motion->time_count - 1)};
    int samples =
        (int)fmax(FEWEST_SAMPLES, fmin(MOST_SAMPLES, SAMPLE_BUDGET / pow((double)dim, 3)));
    for (int k = 0; k < samples; k++) {
        /* One in each equal part, at a place that falls in step with no period. */
        double fraction = (k + fmod((k + 1) * (sqrt(5) - 1) / 2, 1)) / samples;
        scales.decay_rate +=
            decay_at(&work, fraction * motion->reach, &scales.fastest_rate) / samples;
        /* The motion's own times crowd where it is quick, which those may all miss. */
        decay_at(&work, motion->times[(size_t)(fraction * (double)motion->time_count)],
                 &scales.fastest_rate);
    }
    gsl_eigen_nonsymm_free(work.workspace);
    gsl_vector_complex_free(work.eigenvalues);
    gsl_matrix_free(work.jacobian);
    free(work.state);
    free(work.values);
    tape_free(&work.rhs);
    return scales;
}
