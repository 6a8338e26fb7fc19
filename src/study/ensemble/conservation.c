/* Symbols are asked at some members. What they leave open is put to the true motions of the same
 * members, which stop being solved once nothing is left open. */
#include "study/ensemble/conservation.h"

#include <math.h>

#include "base/memory.h"
#include "measure/run.h"

enum { SPREAD_MEMBERS = 4 };

/* The first, the last, and some that fall in step with no axis. */
static size_t probed_member(const Sweep *sweep, size_t k)
{
    double fraction = fmod((double)k * (sqrt(5) - 1) / 2, 1);
    return k == SPREAD_MEMBERS + 1 ? sweep->member_count - 1
                                   : (size_t)(fraction * (double)sweep->member_count);
}

static void ask_symbols(bool *conserved, const System *system, const Sweep *sweep, size_t member)
{
    size_t count = system->parameter_count + system->dim;
    Wide *values = allocate(count, sizeof *values);
    double *rounded = allocate(count, sizeof *rounded);
    Error ignored = {0};
    bool sound = member_values(values, system, sweep, member, &ignored) == OK;
    for (size_t i = 0; i < count; i++)
        rounded[i] = values[i].hi;
    for (size_t q = ENERGY + 1; sound && q < system->quantity_count; q++)
        conserved[q] = conserved[q] && system_conserves(system, q, rounded);
    free(rounded);
    free(values);
}

static void ask_motion(bool *open, const Experiment *experiment, const Run *run, size_t member)
{
    Overrides overrides = member_overrides(run->sweep, member);
    keep_conserved(open, experiment, overrides, experiment->cases[run->case_index].duration.hi);
    free((Override *)overrides.items);
}

bool *ensemble_conservation(const Experiment *experiment, const Run *run)
{
    const System *system = experiment->system;
    size_t count = system->quantity_count;
    bool *conserved = allocate(2 * count, sizeof *conserved), *open = conserved + count;
    for (size_t q = 0; q < count; q++)
        conserved[q] = q != ENERGY || experiment->cases[run->case_index].conservative;
    for (size_t k = 0; count > 1 && k <= SPREAD_MEMBERS + 1; k++)
        ask_symbols(conserved, system, run->sweep, probed_member(run->sweep, k));

    for (size_t q = 0; q < count; q++)
        open[q] = system->quantities[q].defined && !conserved[q];
    for (size_t k = 0; k <= SPREAD_MEMBERS + 1; k++)
        ask_motion(open, experiment, run, probed_member(run->sweep, k));
    for (size_t q = 0; q < count; q++)
        conserved[q] |= open[q];
    return conserved;
}
