/* Two results folders, run by run. docs/gates.md gives the rules. */
#ifndef COMPARE_COMPARE_H
#define COMPARE_COMPARE_H

#include "compare/changes.h"
#include "results/results.h"

/* How far a number may move before that counts. 0 asks for the default. */
typedef struct {
    double error_factor, evaluations_factor, time_factor; /* at least 1 */
    double order_drop;
} Thresholds;

typedef struct {
    Thresholds thresholds; /* as they were applied */
    Changes changes;
    size_t paired;
    size_t timed;      /* pairs whose times were compared */
    size_t other_cpus; /* and those that were timed on different CPUs */
    bool same_problem;
} StudyComparison;

/* Release the changes with changes_free. */
StudyComparison compare_results(const Results *old, const Results *new, Thresholds thresholds,
                                bool with_times);

#endif
