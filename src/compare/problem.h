/* Whether two studies solve the same problem. */
#ifndef COMPARE_PROBLEM_H
#define COMPARE_PROBLEM_H

#include "compare/changes.h"
#include "compare/pairs.h"

/* If they do not, adds a regression that says how they differ. */
bool compare_problems(Changes *changes, const RunPairs *pairs);

#endif
