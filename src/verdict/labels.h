/* How much must be said of a run to tell it from the others of its study. */
#ifndef VERDICT_LABELS_H
#define VERDICT_LABELS_H

#include "results/results.h"

typedef struct {
    const Results *results;
    /* Significant digits at which values that differ also look different. */
    int dt_digits, tolerance_digits, abs_tolerance_digits, max_step_digits, value_digits;
    bool several_precisions, several_summations, several_events, several_cases;
    bool *needs_sweep; /* by record: only its sweep tells it from another */
} RunLabels;

RunLabels run_labels_new(const Results *results); /* Borrows the results. */
void run_labels_free(RunLabels *labels);

bool label_needs_sweep(const RunLabels *labels, const Record *run);
bool label_needs_abs_tolerance(const Record *run);
bool label_needs_value(const RunLabels *labels, const Record *run, size_t symbol);

#endif
