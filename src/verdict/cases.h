/* Which cases stand for a sweep of parameters or starts. docs/figures.md gives the rule. */
#ifndef VERDICT_CASES_H
#define VERDICT_CASES_H

#include "results/results.h"

/* Up to FEW_CASES cases each have their figures. Of more, DRAWN_CASES do. */
enum { FEW_CASES = 6, DRAWN_CASES = 3 };

typedef struct {
    const char *names[FEW_CASES]; /* borrowed from the records */
    size_t count;
} CaseChoice;

/* The `limit` cases, at most FEW_CASES, whose single runs differ most. A larger limit only adds to
 * them. It reads nothing that judging sets, nor any time or unit. */
CaseChoice cases_differing_most(const Results *results, size_t limit);
/* Those that have figures of their own. */
CaseChoice cases_drawn(const Results *results);

bool case_is_chosen(const CaseChoice *choice, const char *name);

#endif
