/* Whether a run grows without bound, or dies away, where the true motion does not. docs/verdicts.md
 * gives the rules. */
#ifndef MEASURE_STABILITY_H
#define MEASURE_STABILITY_H

#include "measure/path.h"

/* Sets `growth` or `motion_kept`, with the state that shows it, if there is evidence for one. The
 * record holds the run's outcome and its quantities. `path` is NULL without a true motion. */
void judge_stability(Record *record, const RowSource *source, const Truth *truth,
                     const PathMeter *path);

#endif
