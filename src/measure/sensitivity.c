#include "measure/sensitivity.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"

Sensitivity sensitivity_new(const Tape *tape, const System *system, const double *values,
                            const Reference *reference)
{
    size_t count = tape->root_count;
    double *state = allocate(system->dim + tape->count + 4 * count, sizeof *state);
    double *work = state + system->dim, *at = work + tape->count;
    return (Sensitivity){tape,
                         system,
                         reference,
                         duplicate(values, system->parameter_count, sizeof *values),
                         state,
                         work,
                         at,
                         at + count,
                         at + 2 * count,
                         at + 3 * count};
}

void sensitivity_free(Sensitivity *sensitivity)
{
    free(sensitivity->state);
    free(sensitivity->values);
}

void sensitivity_at(Sensitivity *sensitivity, double t, const double *state, const double *shifts)
{
    const double nudge = 1e-6;
    const Tape *tape = sensitivity->tape;
    double *moved = sensitivity->state, *sums = sensitivity->sums, *largest = sensitivity->largest;
    if (sensitivity->reference)
        reference_parameters_at(sensitivity->reference, t, sensitivity->values);
    memcpy(moved, state, sensitivity->system->dim * sizeof *state);
    tape_evaluate(tape, t, moved, sensitivity->values, sensitivity->work, sensitivity->at);
    for (size_t q = 0; q < tape->root_count; q++)
        sums[q] = largest[q] = 0;
    for (size_t i = 0; i < sensitivity->system->dim; i++) {
        moved[i] = shifts ? state[i] - nudge * shifts[i] : state[i] * (1 - nudge);
        tape_evaluate(tape, t, moved, sensitivity->values, sensitivity->work, sensitivity->nudged);
        moved[i] = state[i];
        for (size_t q = 0; q < tape->root_count; q++) {
            double term = fabs(sensitivity->nudged[q] - sensitivity->at[q]) / nudge;
            sums[q] += term;
            largest[q] = fmax(largest[q], term);
        }
    }
    for (size_t q = 0; q < tape->root_count; q++)
        if (!isfinite(sums[q]))
            sums[q] = largest[q] = 0;
}

void quantity_scales(double *scales, Sensitivity *sensitivity, const double *points, size_t stride,
                     size_t count, const double *ranges)
{
    const System *system = sensitivity->system;
    double *shifts = allocate(system->dim, sizeof *shifts);
    double *samples = allocate(system->quantity_count * count, sizeof *samples);
    for (size_t i = 0; i < system->dim; i++)
        shifts[i] = (system->states[i].angle ? fmin(ranges[i], 2 * M_PI) : ranges[i]) / 4;
    for (size_t k = 0; k < count; k++) {
        sensitivity_at(sensitivity, points[k * stride], points + k * stride + 1, shifts);
        for (size_t q = 0; q < system->quantity_count; q++)
            samples[q * count + k] = sensitivity->largest[q];
    }
    for (size_t q = 0; q < system->quantity_count; q++)
        scales[q] = count ? gsl_stats_median(samples + q * count, 1, count) : NAN;
    free(samples);
    free(shifts);
}
