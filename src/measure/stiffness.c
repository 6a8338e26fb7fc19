#include "measure/stiffness.h"

#include <math.h>

#include "measure/linear/eigenvalues.h"

/* A sample's eigenvalues cost about 10 dim^3 operations, so a larger system gets fewer. */
enum { MOST_SAMPLES = 64, FEWEST_SAMPLES = 4, SAMPLE_BUDGET = 1 << 23 };

/* The fastest decay, less the fastest growth: at a saddle the two only mirror each other.
 * Raises *fastest to the size of every decaying mode's eigenvalue. `values` may be NULL. */
static double net_decay(const double complex *values, size_t dim, double *fastest)
{
    double decay = 0, growth = 0;
    for (size_t i = 0; values && i < dim; i++) {
        decay = fmax(decay, -creal(values[i]));
        growth = fmax(growth, creal(values[i]));
        if (creal(values[i]) < 0)
            *fastest = fmax(*fastest, cabs(values[i]));
    }
    return fmax(0, decay - growth);
}

TimeScales time_scales_of(const System *system, const Reference *reference, const Motion *motion)
{
    size_t dim = system->dim;
    if (!(motion->reach > 0) || dim > LARGEST_LINEARISED_DIM)
        return (TimeScales){NAN, NAN, NAN};

    Lineariser *lineariser = lineariser_new(system);
    TimeScales scales = {.motion_time = motion->reach / (double)(motion->time_count - 1)};
    int samples =
        (int)fmax(FEWEST_SAMPLES, fmin(MOST_SAMPLES, SAMPLE_BUDGET / pow((double)dim, 3)));
    for (int k = 0; k < samples; k++) {
        /* One in each equal part, at a place that falls in step with no period. */
        double fraction = (k + fmod((k + 1) * (sqrt(5) - 1) / 2, 1)) / samples;
        const double complex *values =
            eigenvalues_at(lineariser, reference, fraction * motion->reach, motion->states);
        scales.decay_rate += net_decay(values, dim, &scales.fastest_rate) / samples;
        /* The motion's own times crowd where it is quick, which those may all miss. */
        double t = motion->times[(size_t)(fraction * (double)motion->time_count)];
        net_decay(eigenvalues_at(lineariser, reference, t, motion->states), dim,
                  &scales.fastest_rate);
    }
    lineariser_free(lineariser);
    return scales;
}
