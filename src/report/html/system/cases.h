/* The parameters and starts that the runs really had, from their records and members' files. */
#ifndef REPORT_HTML_SYSTEM_CASES_H
#define REPORT_HTML_SYSTEM_CASES_H

#include "results/results.h"

/* The values that one symbol takes. */
typedef struct {
    double *items; /* distinct and rising, once it is settled */
    size_t count, settled;
    bool unrecorded; /* it also takes values that follow an ensemble's axes */
} ValueSet;

/* What one sweep ran, and any others that ran the same. */
typedef struct {
    const ManifestSweep *sweep;
    Text names;           /* of those sweeps */
    const double **cases; /* the distinct `values` of their records */
    size_t case_count;
    size_t members;   /* of an ensemble, those in these results */
    ValueSet *values; /* by symbol */
} SweepCases;

typedef struct {
    SweepCases *sweeps; /* none if no run was started */
    size_t sweep_count, symbol_count;
    ValueSet *values; /* by symbol, over all the sweeps */
} RunCases;

/* Borrows `results`. A run that was unsupported does not count. */
RunCases run_cases_of(const Results *results);
void run_cases_free(RunCases *cases);

static inline bool value_set_varies(const ValueSet *set)
{
    return set->count != 1 || set->unrecorded;
}

#endif
