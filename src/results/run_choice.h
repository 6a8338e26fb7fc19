/* The runs that a section chooses with its keys `methods` and `sweep`. */
#ifndef RESULTS_RUN_CHOICE_H
#define RESULTS_RUN_CHOICE_H

#include "results/record.h"

/* Borrows two lists, in which each name ends with a newline. An empty one chooses all. */
typedef struct {
    const char *methods, *sweeps;
} RunChoice;

bool run_is_chosen(RunChoice choice, const Record *run);

#endif
