#include "measure/jumps.h"

#include <gsl/gsl_interp.h>
#include <math.h>

#include "base/memory.h"

/* How many firings away a column's nearest jump is looked for. */
enum { SEARCH_DEPTH = 64 };

typedef struct {
    const Reference *reference;
    const Motion *motion;
    const Tape *quantities;
    Tape rhs;
    double *parameters, *nodes, *out;
} JumpSides;

/* Adds `sign` times the columns on one side of a firing to `changes`, and gives the pace there. */
static double add_side(const JumpSides *sides, size_t firing, int sign, double *changes)
{
    const TrueFirings *firings = reference_firings(sides->reference);
    const double *state = (sign > 0 ? firings_after : firings_before)(firings, firing);
    double t = firings->items[firing].t.hi, pace = 1 / sides->motion->reach;
    reference_parameters(sides->reference, firing + (sign > 0), sides->parameters);
    tape_evaluate(&sides->rhs, t, state, sides->parameters, sides->nodes, sides->out);
    for (size_t i = 0; i < firings->dim; i++) {
        double share = fabs(sides->out[i]) / sides->motion->states[i].scale;
        pace = isfinite(share) ? fmax(pace, share) : pace;
        changes[i] += sign * state[i];
    }
    tape_evaluate(sides->quantities, t, state, sides->parameters, sides->nodes, sides->out);
    for (size_t q = 0; q < sides->quantities->root_count; q++)
        changes[firings->dim + q] += sign * sides->out[q];
    return pace;
}

Jumps jumps_new(const System *system, const Reference *reference, const Motion *motion,
                const Tape *quantities)
{
    const TrueFirings *firings = reference_firings(reference);
    Jumps jumps = {.columns = system->dim + system->quantity_count};
    if (!system->events_act)
        return jumps;
    jumps.times = allocate(firings->count, sizeof(double));
    jumps.paces = allocate(firings->count, sizeof(double));
    jumps.changes = allocate(firings->count * jumps.columns, sizeof(double));
    JumpSides sides = {reference, motion, quantities,
                       .rhs = tape_new(system->graph, system->rhs, system->dim)};
    sides.parameters =
        allocate(system->parameter_count + jumps.columns + sides.rhs.count + quantities->count,
                 sizeof(double));
    sides.out = sides.parameters + system->parameter_count;
    sides.nodes = sides.out + jumps.columns;
    for (size_t f = 0; f < firings->count; f++) {
        if (!event_acts(&system->events[firings->items[f].event]))
            continue;
        double *changes = jumps.changes + jumps.count * jumps.columns;
        double before = add_side(&sides, f, -1, changes), after = add_side(&sides, f, 1, changes);
        jumps.paces[jumps.count] = fmax(before, after);
        jumps.times[jumps.count++] = firings->items[f].t.hi;
    }
    free(sides.parameters);
    tape_free(&sides.rhs);
    return jumps;
}

void jumps_free(Jumps *jumps)
{
    free(jumps->times);
    free(jumps->paces);
    free(jumps->changes);
}

size_t jumps_until(const Jumps *jumps, double t)
{
    if (jumps->count == 0 || t < jumps->times[0])
        return 0;
    if (t >= jumps->times[jumps->count - 1])
        return jumps->count;
    return gsl_interp_bsearch(jumps->times, t, 0, jumps->count - 1) + 1;
}

double jumps_error(const Jumps *jumps, double t, size_t column, double gap, double scale)
{
    if (jumps->count == 0)
        return gap;
    double error = gap;
    size_t past = jumps_until(jumps, t);
    for (int way = -1; way <= 1; way += 2) {
        /* Several firings at one instant may each move it, and a run may be between any two. */
        double left = gap, instant = NAN;
        size_t available = way < 0 ? past : jumps->count - past;
        for (size_t n = 0; n < available && n < SEARCH_DEPTH; n++) {
            size_t k = way < 0 ? past - 1 - n : past + n;
            double shift = fabs(t - jumps->times[k]) * jumps->paces[k] * scale;
            double change = jumps->changes[k * jumps->columns + column];
            if (!(shift < fabs(error)) || (!isnan(instant) && jumps->times[k] != instant))
                break;
            if (change == 0)
                continue;
            instant = jumps->times[k];
            left -= way * change;
            if (fabs(left) < fabs(error))
                error = copysign(fmax(fabs(left), shift), left);
        }
    }
    return error;
}
