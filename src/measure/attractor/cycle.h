/* After how many firings of an event the state repeats. docs/sections.md gives the rule. */
#ifndef MEASURE_ATTRACTOR_CYCLE_H
#define MEASURE_ATTRACTOR_CYCLE_H

#include "measure/attractor/latest.h"
#include "measure/rows.h"

enum { LONGEST_CYCLE = 64, CYCLE_MEMORY = 4 * LONGEST_CYCLE /* the firings that it needs */ };

/* `firings` are as in backend/firing_row.h, and `extents` those of the states over the whole run.
 * NaN if it does not repeat, or has not yet settled. */
double cycle_of(const System *system, const LatestRows *firings, const Extent *extents);

#endif
