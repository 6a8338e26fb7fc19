#include "recommend/stability/modes.h"

#include <math.h>

#include <gsl/gsl_complex_math.h>
#include <gsl/gsl_eigen.h>
#include <gsl/gsl_sort_double.h>

#include "base/interrupt.h"
#include "base/memory.h"

/* Rounding splits a double eigenvalue by about the root of epsilon times the largest. */
static const double negligible = 1e-7;

typedef struct {
    ModeSpectrum *spectrum;
    size_t dim;
    Tape tape;
    double *work, *state, *parameters, *decays;
    gsl_matrix *jacobian;
    gsl_vector_complex *eigenvalues;
    gsl_eigen_nonsymm_workspace *solver;
} Lineariser;

/* Along a nonlinear motion shapes vary without end, so those that are alike go by their fastest. */
static size_t find_shape(ModeSpectrum *spectrum, ModeShape shape)
{
    double alike = spectrum->linear ? 1e-4 : 0.05;
    for (size_t i = 0; i < spectrum->shape_count; i++) {
        ModeShape *known = &spectrum->shapes[i];
        if (fabs(known->stiffness - shape.stiffness) <= alike &&
            fabs(known->damping - shape.damping) <= alike * shape.damping) {
            *known = shape.rate > known->rate ? shape : *known;
            return i;
        }
    }
    *APPEND(spectrum->shapes, spectrum->shape_count) = shape;
    return spectrum->shape_count - 1;
}

static void add_mode(ModeSpectrum *spectrum, ModeShape shape, bool grows)
{
    *APPEND(spectrum->modes, spectrum->mode_count) =
        (Mode){shape.rate, find_shape(spectrum, shape), grows};
    spectrum->fastest_rate = fmax(spectrum->fastest_rate, shape.rate);
}

/* Real eigenvalues are paired, the fastest with the slowest, as in an overdamped oscillator. That
 * matters only to methods that step positions and velocities apart. */
static void add_decays(Lineariser *lineariser, size_t count)
{
    double *decays = lineariser->decays;
    gsl_sort(decays, 1, count);
    for (size_t slow = 0, end = count; slow < end && decays[end - 1] > 0; slow++, end--) {
        double rate = decays[end - 1], ratio = slow < end - 1 ? decays[slow] / rate : 0;
        add_mode(lineariser->spectrum, (ModeShape){ratio, 1 + ratio, rate}, false);
    }
}

static void add_modes_at(Lineariser *lineariser, const Truth *truth, double t)
{
    size_t dim = lineariser->dim, decay_count = 0;
    truth_at(truth, t, lineariser->state, NULL);
    reference_parameters_at(truth->reference, t, lineariser->parameters);
    tape_evaluate(&lineariser->tape, t, lineariser->state, lineariser->parameters, lineariser->work,
                  lineariser->jacobian->data);
    for (size_t i = 0; i < dim * dim; i++)
        if (!isfinite(lineariser->jacobian->data[i]))
            return;
    if (gsl_eigen_nonsymm(lineariser->jacobian, lineariser->eigenvalues, lineariser->solver) != 0)
        return;

    double largest = 0;
    for (size_t i = 0; i < dim; i++)
        largest =
            fmax(largest, gsl_complex_abs(gsl_vector_complex_get(lineariser->eigenvalues, i)));
    bool undamped = lineariser->spectrum->undamped;
    for (size_t i = 0; i < dim; i++) {
        gsl_complex value = gsl_vector_complex_get(lineariser->eigenvalues, i);
        double rate = gsl_complex_abs(value), decay = -GSL_REAL(value), turning = GSL_IMAG(value);
        lineariser->spectrum->grows |= -decay > negligible * largest;
        if (fabs(turning) <= negligible * largest) {
            if (!undamped)
                lineariser->decays[decay_count++] = decay > negligible * largest ? decay : 0;
        } else if (turning > 0) {
            double damping = undamped || fabs(decay) < negligible * rate ? 0 : 2 * decay / rate;
            add_mode(lineariser->spectrum, (ModeShape){1, fmax(damping, 0), rate}, damping < 0);
        }
    }
    add_decays(lineariser, decay_count);
}

static void add_sample(Lineariser *lineariser, const Goal *goal, size_t start, double t,
                       double weight)
{
    ModeSpectrum *spectrum = lineariser->spectrum;
    size_t first = spectrum->mode_count;
    add_modes_at(lineariser, goal->starts[start].solved.truth, t);
    if (spectrum->mode_count > first)
        *APPEND(spectrum->samples, spectrum->sample_count) =
            (ModeSample){start, first, spectrum->mode_count - first, weight};
}

/* The motion's own times crowd where it is quick, and lie on its switches: so look between them. */
static void sample_motion(Lineariser *lineariser, const Goal *goal, size_t start)
{
    const double work = 4e7, fewest = 4, most = 4000; /* eigenvalues cost dim^3 */
    const Motion *motion = &goal->starts[start].solved.truth->motion;
    double affordable = work / pow((double)lineariser->dim, 3) / (double)goal->start_count;
    size_t last = motion->time_count - 1;
    size_t stride = (size_t)ceil((double)last / fmin(fmax(affordable, fewest), most));
    add_sample(lineariser, goal, start, 0, 0);
    for (size_t i = 0; !lineariser->spectrum->linear && i < last && !interrupted(); i += stride) {
        const double *times = motion->times;
        add_sample(lineariser, goal, start, (times[i] + times[i + 1]) / 2,
                   times[i + stride < last ? i + stride : last] - times[i]);
    }
}

static Tape jacobian_tape(System *system)
{
    size_t entries = system->dim * system->dim;
    Expr *roots = allocate(entries + system->dim, sizeof *roots);
    system_jacobian(system, roots, roots + entries);
    Tape tape = tape_new(system->graph, roots, entries);
    free(roots);
    return tape;
}

static bool is_constant(const Tape *tape)
{
    for (size_t i = 0; i < tape->count; i++)
        if (tape->nodes[i].op == OP_STATE || tape->nodes[i].op == OP_TIME)
            return false;
    return true;
}

ModeSpectrum spectrum_new(const Goal *goal)
{
    System *system = goal->conditions->experiment.system;
    size_t dim = system->dim;
    Tape tape = jacobian_tape(system);
    /* Where energy is conserved, what a mode seems to lose at one time it regains at another. */
    ModeSpectrum spectrum = {
        .linear = is_constant(&tape) && !has_events_to_locate(system),
        .undamped = system->partition.separable || (goal->conservative && !is_constant(&tape)),
        .hidden_damping = has_events_to_locate(system) && !goal->conservative,
    };
    Lineariser lineariser = {
        .spectrum = &spectrum,
        .dim = dim,
        .tape = tape,
        .work = allocate(tape.count, sizeof(double)),
        .state = allocate(dim, sizeof(double)),
        .parameters = allocate(system->parameter_count, sizeof(double)),
        .decays = allocate(dim, sizeof(double)),
        .jacobian = gsl_matrix_alloc(dim, dim),
        .eigenvalues = gsl_vector_complex_alloc(dim),
        .solver = gsl_eigen_nonsymm_alloc(dim),
    };
    /* Balancing takes out the states' units. */
    gsl_eigen_nonsymm_params(0, 1, lineariser.solver);
    for (size_t start = 0; start < goal->start_count; start++)
        sample_motion(&lineariser, goal, start);
    gsl_eigen_nonsymm_free(lineariser.solver);
    gsl_vector_complex_free(lineariser.eigenvalues);
    gsl_matrix_free(lineariser.jacobian);
    free(lineariser.decays);
    free(lineariser.parameters);
    free(lineariser.state);
    free(lineariser.work);
    tape_free(&lineariser.tape);
    return spectrum;
}

void spectrum_free(ModeSpectrum *spectrum)
{
    free(spectrum->shapes);
    free(spectrum->modes);
    free(spectrum->samples);
}
