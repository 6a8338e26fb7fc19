/* What `run` and `merge` print of their results. */
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include "results/results.h"

/* The title, a table of runs and the findings: about a screenful, however many runs there are. */
void print_summary(const Results *results);

#endif
