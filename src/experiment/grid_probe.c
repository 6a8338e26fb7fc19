#include "experiment/grid_probe.h"

#include <math.h>

#include "base/memory.h"
#include "experiment/times.h"

enum { SPREAD_MEMBERS = 32 };

static Status bound_steps(double bounds[2], NumberList steps, Overrides overrides, Error *err)
{
    steps.overrides = overrides;
    return number_list_bounds(&bounds[0], &bounds[1], &steps, err);
}

/* Members are stepped side by side, and summed up in one record. */
static Status check_shared_times(GridProbe *probe, const ExperimentReader *reader,
                                 Overrides overrides, const Wide *values, Error *err)
{
    GridProbe own = *probe;
    const SweepLists *lists = probe->lists;
    if (find_times(&own.times, reader, overrides, values, err) != OK ||
        bound_steps(own.dt, lists->dt, overrides, err) != OK ||
        bound_steps(own.max_step, lists->max_step, overrides, err) != OK)
        return BAD_INPUT;
    if (probe->count == 0)
        *probe = own;
    probe->count++;
    const char *key =
        own.times.timeline.start != probe->times.timeline.start  ? "start"
        : own.times.duration.hi != probe->times.duration.hi      ? "duration"
        : own.dt[0] != probe->dt[0] || own.dt[1] != probe->dt[1] ? "dt"
        : own.max_step[0] != probe->max_step[0] || own.max_step[1] != probe->max_step[1]
            ? "max_step"
            : NULL;
    if (key)
        return fail_at(err, lists->section->place,
                       "the members of an ensemble share their times, but %s follows a value that "
                       "this one varies; use a [sweep], or give %s a value that does not follow it",
                       key, key);
    return OK;
}

/* Checks a member's values, and whether it conserves energy. */
static void probe_member(const ExperimentReader *reader, GridProbe *probe, size_t member)
{
    const System *system = reader->experiment->system;
    Wide *values = allocate(system->parameter_count + system->dim, sizeof *values);
    Overrides overrides = member_overrides(probe->sweep, member);
    Error faults = {0};
    bool sound = values_wide(values, system, overrides, &faults) == OK &&
                 check_shared_times(probe, reader, overrides, values, &faults) == OK;
    probe->conserves &= sound && values_conserve_energy(system, values);
    if (!sound)
        probe->faults += report_once(reader, &faults);
    free((Override *)overrides.items);
    free(values);
}

/* The member that has every axis at its least value, or at its greatest where bit i % 8 of
 * `corner` is set. */
static size_t corner_member(const Sweep *sweep, const size_t (*extremes)[2], unsigned corner)
{
    size_t member = 0;
    for (size_t i = 0; i < sweep->axis_count; i++)
        member = member * sweep->axes[i].count + extremes[i][corner >> i % 8 & 1];
    return member;
}

GridProbe probe_grid(const ExperimentReader *reader, const Sweep *sweep, const SweepLists *lists)
{
    size_t(*extremes)[2] = allocate(sweep->axis_count, sizeof *extremes);
    for (size_t i = 0; i < sweep->axis_count; i++) {
        const double *values = sweep->axes[i].values;
        for (size_t j = 0; j < sweep->axes[i].count; j++) {
            extremes[i][0] = values[j] < values[extremes[i][0]] ? j : extremes[i][0];
            extremes[i][1] = values[j] > values[extremes[i][1]] ? j : extremes[i][1];
        }
    }
    GridProbe probe = {sweep, lists, .conserves = true};
    unsigned corner_count = 1U << (sweep->axis_count < 8 ? sweep->axis_count : 8);
    for (unsigned corner = 0; corner < corner_count; corner++)
        probe_member(reader, &probe, corner_member(sweep, (const size_t(*)[2])extremes, corner));
    free(extremes);
    const double golden_ratio = (1 + sqrt(5)) / 2;
    for (int i = 1; i <= SPREAD_MEMBERS && probe.faults == 0; i++)
        probe_member(reader, &probe, (size_t)(fmod(i * golden_ratio, 1) * sweep->member_count));
    return probe;
}
