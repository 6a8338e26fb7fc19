#include "reference/floors.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "reference/jitter.h"

/* Raises noise[dim] to what the rounding of doubles would do to each state in one step. */
static void sample_noise(const Inputs *inputs, const Pass *pass, const double *doubts,
                         double *noise)
{
    enum { SAMPLES = 32 };
    const Tape *tape = &inputs->rhs;
    double usable = pass_usable(pass), step = usable / (double)pass->dense.count;
    double *state = allocate(tape->root_count, sizeof *state);
    double *jitter = allocate(tape->count, sizeof *jitter);
    for (int sample = 0; sample <= SAMPLES; sample++) {
        double t = usable * sample / SAMPLES;
        dense_at(&pass->dense, t, state);
        tape_jitter(tape, t, state, doubts, inputs->values, jitter);
    }
    for (size_t i = 0; i < tape->root_count; i++)
        noise[i] = fmax(noise[i], step * jitter[tape->roots[i]]);
    free(jitter);
    free(state);
}

/* A state that is all rounding passes that on to those that it drives, so this goes in rounds. */
static void raise_to_rounding(const Inputs *inputs, const Pass *pass, int spare_bits,
                              const double *sizes, double *floors)
{
    size_t dim = inputs->system->dim;
    double *noise = allocate(2 * dim, sizeof *noise), *doubts = noise + dim;
    for (bool more = true; more;) {
        more = false;
        sample_noise(inputs, pass, doubts, noise);
        for (size_t i = 0; i < dim; i++) {
            if (doubts[i] > 0)
                continue;
            floors[i] = ldexp(noise[i] / DBL_EPSILON, -spare_bits / 2);
            if (sizes[i] > 0 && sizes[i] < noise[i]) {
                doubts[i] = noise[i];
                more = true;
            }
        }
    }
    free(noise);
}

static bool any_too_loose(const Pass *pass, const double *sizes, const double *least, double shared)
{
    for (size_t i = 0; i < pass->dense.dim; i++) {
        double floor = pass->floors ? pass->floors[i] : shared;
        if (sizes[i] > REFERENCE_LEAST_SIZE &&
            floor > ldexp(fmax(sizes[i], least[i]), FLOOR_SLACK_BITS))
            return true;
    }
    return false;
}

double *tighter_floors(const Inputs *inputs, const Pass *pass, int spare_bits)
{
    if (pass->dense.count == 0)
        return NULL;
    size_t dim = inputs->system->dim;
    double *sizes = dense_sizes(&pass->dense, pass_usable(pass));
    double *floors = duplicate(pass->noise, dim, sizeof *floors);
    double start = starting_scale(inputs), shared = start;
    for (size_t i = 0; i < dim; i++)
        shared = fmax(shared, sizes[i]);
    if (spare_bits > 0 && any_too_loose(pass, sizes, floors, shared))
        raise_to_rounding(inputs, pass, spare_bits, sizes, floors);
    bool too_loose = any_too_loose(pass, sizes, floors, shared);
    /* A state that starts at 0 has no size so far, and needs the one that it will have. */
    for (size_t i = 0; i < dim; i++)
        if (inputs_start(inputs)[i] == 0)
            floors[i] =
                fmax(floors[i],
                     sizes[i] > 0 ? fmin(fmax(sizes[i], REFERENCE_LEAST_SIZE), start) : start);
    free(sizes);
    if (too_loose)
        return floors;
    free(floors);
    return NULL;
}
