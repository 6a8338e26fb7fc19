#include "recommend/stability/modes.h"

#include <math.h>

#include <gsl/gsl_sort_double.h>

#include "base/memory.h"
#include "measure/linear/eigenvalues.h"

typedef struct {
    ModeSpectrum *spectrum;
    size_t dim, start;
    double *decays;
} ModeSorter;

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
static void add_decays(const ModeSorter *sorter, size_t count)
{
    double *decays = sorter->decays;
    gsl_sort(decays, 1, count);
    for (size_t slow = 0, end = count; slow < end && decays[end - 1] > 0; slow++, end--) {
        double rate = decays[end - 1], ratio = slow < end - 1 ? decays[slow] / rate : 0;
        add_mode(sorter->spectrum, (ModeShape){ratio, 1 + ratio, rate}, false);
    }
}

static void add_sample(void *context, const double complex *values, double t, double weight)
{
    (void)t;
    const ModeSorter *sorter = context;
    ModeSpectrum *spectrum = sorter->spectrum;
    size_t first = spectrum->mode_count, decay_count = 0;
    double noise = NEGLIGIBLE_EIGENVALUE * largest_eigenvalue(values, sorter->dim);
    for (size_t i = 0; i < sorter->dim; i++) {
        double rate = cabs(values[i]), decay = -creal(values[i]), turning = cimag(values[i]);
        spectrum->grows |= -decay > noise;
        if (fabs(turning) <= noise) {
            if (!spectrum->undamped)
                sorter->decays[decay_count++] = decay > noise ? decay : 0;
        } else if (turning > 0) {
            bool undamped = spectrum->undamped || fabs(decay) < NEGLIGIBLE_EIGENVALUE * rate;
            double damping = undamped ? 0 : 2 * decay / rate;
            add_mode(spectrum, (ModeShape){1, fmax(damping, 0), rate}, damping < 0);
        }
    }
    add_decays(sorter, decay_count);
    if (spectrum->mode_count > first)
        *APPEND(spectrum->samples, spectrum->sample_count) =
            (ModeSample){sorter->start, first, spectrum->mode_count - first, weight};
}

ModeSpectrum mode_spectrum_new(const Goal *goal)
{
    const double work = 4e7; /* eigenvalues cost dim^3 */
    const System *system = goal->conditions->experiment.system;
    Lineariser *lineariser = lineariser_new(system);
    /* Where energy is conserved, what a mode seems to lose at one time it regains at another. */
    ModeSpectrum spectrum = {
        .linear = equations_are_linear(lineariser),
        .undamped = system->partition.separable ||
                    (goal->conservative && !jacobian_is_constant(lineariser)),
        .hidden_damping = has_events_to_locate(system) && !goal->conservative,
    };
    ModeSorter sorter = {&spectrum, system->dim, 0, allocate(system->dim, sizeof(double))};
    double affordable = work / pow((double)system->dim, 3) / (double)goal->start_count;
    for (; sorter.start < goal->start_count; sorter.start++) {
        const Truth *truth = goal->starts[sorter.start].solved.truth;
        eigenvalues_along(lineariser, truth->reference, &truth->motion, affordable, add_sample,
                          &sorter);
    }
    free(sorter.decays);
    lineariser_free(lineariser);
    return spectrum;
}

void mode_spectrum_free(ModeSpectrum *spectrum)
{
    free(spectrum->shapes);
    free(spectrum->modes);
    free(spectrum->samples);
}
