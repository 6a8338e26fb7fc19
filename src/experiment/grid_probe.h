/* Checks an ensemble at a few of its members, since it may have millions. */
#ifndef EXPERIMENT_GRID_PROBE_H
#define EXPERIMENT_GRID_PROBE_H

#include "experiment/sweep_lists.h"

/* What the members of an ensemble have in common, as far as they have been probed. */
typedef struct {
    const Sweep *sweep;
    const SweepLists *lists;
    bool conserves;
    size_t count, faults;      /* the members probed, and the faults reported */
    Case times;                /* of the first */
    double dt[2], max_step[2]; /* its bounds on those lists */
} GridProbe;

/* Probes the grid's corners, where a limit is passed if anywhere, and then a spread of members. */
GridProbe probe_grid(const ExperimentReader *reader, const Sweep *sweep, const SweepLists *lists);

#endif
