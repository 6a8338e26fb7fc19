/* What a study's records say when they are taken together. */
#ifndef VERDICT_VERDICTS_H
#define VERDICT_VERDICTS_H

#include <string.h>

#include "results/results.h"

/* Derives orders, findings and each record's warnings from the manifest and records alone,
 * replacing any that were there. */
void judge_results(Results *results);

#define FINDING_EXPECTATION_FAILED "expectation-failed"
#define FINDING_EXPECTATIONS_MET "expectations-met"

static inline bool finding_is_unmet(const Finding *finding)
{
    return strcmp(finding->code, FINDING_EXPECTATION_FAILED) == 0;
}

#endif
