/* The numbers of two runs that finished: their errors and their cost. */
#ifndef COMPARE_MEASURES_H
#define COMPARE_MEASURES_H

#include "compare/compare.h"
#include "compare/pairs.h"
#include "results/numeric_columns.h"

typedef struct {
    StudyComparison *out;
    RunPairs pairs;
    NumericColumns old_columns, new_columns;
} Comparer;

/* Whether the runs differ by no more than another CPU's round-off could make them. */
bool moves_alike(const Comparer *comparer, const RunPair *pair);

void compare_errors(const Comparer *comparer, const RunPair *pair);
void compare_exponents(const Comparer *comparer, const RunPair *pair);
void compare_evaluations(const Comparer *comparer, const RunPair *pair);
void compare_times(const Comparer *comparer, const RunPair *pair);

#endif
