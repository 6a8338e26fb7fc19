/* The runs of two studies that stand for each other. */
#ifndef COMPARE_PAIRS_H
#define COMPARE_PAIRS_H

#include "results/results.h"

/* A run that only one study has lacks the other. */
typedef struct {
    const Record *old, *new;
    const OrderFit *old_fit, *new_fit; /* NULL without a row in orders.csv */
} RunPair;

typedef struct {
    const Results *old, *new;
    RunPair *items; /* the old study's runs in its order, then those that were added */
    size_t count;
    size_t *symbols; /* for each of the old study's, its place in the new one, or SIZE_MAX */
} RunPairs;

/* By name or, where a sweep was renamed, by all their settings. Borrows the results. */
RunPairs run_pairs_new(const Results *old, const Results *new);
void run_pairs_free(RunPairs *pairs);

/* The largest difference between the final states; NaN if they have none to compare. */
double final_distance(const RunPairs *pairs, const RunPair *pair);
/* The largest size that a state has at the end, or range that one has on the way. */
double state_size(const Record *run, size_t dim);

#endif
