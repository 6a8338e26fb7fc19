/* A study's single runs, in lists that differ only in their step or tolerance. */
#ifndef VERDICT_LISTS_H
#define VERDICT_LISTS_H

#include "verdict/cases.h"

/* The coarsest first. */
typedef struct {
    Record **runs;
    size_t count;
    size_t case_number;
    const OrderFit *fit; /* NULL if it has no row in orders.csv */
    bool needs_sweep;    /* only its sweep tells it from another list */
} StepList;

/* In the plan's order. Ensembles and unsupported runs are in none. */
typedef struct {
    StepList *items;
    size_t count, case_count;
    Record **sorted; /* the lists' storage, by case and then by method */
    size_t run_count;
    CaseChoice drawn; /* the cases that have figures */
} StepLists;

/* Borrows the records. Unless `by_sweep`, a list takes in the like runs of every sweep. */
StepLists step_lists_new(Results *results, bool by_sweep);
void step_lists_free(StepLists *lists);

/* Orders runs by case, method, precision, summation and stabilise. */
int compare_schemes(const Record *a, const Record *b);
/* The step, or the tolerance. */
double run_setting(const Record *run);
/* Its precision's rounding unit; 0 if that is not known. */
double run_epsilon(const Record *run);
/* Whether a run has the same setting as another, and differs in `events` alone by locating them. */
bool is_locating_twin(const Record *ignoring, const Record *locating);
/* Whether its finest run acts late on an event or chatters. */
bool list_overruns_events(const StepList *list);
/* Whether events cut most of a run's steps short, so that its dt says little of their length: the
 * next finer run then takes hardly more of them. */
bool is_paced_by_events(const StepList *list, size_t index);
/* NaN if none is stated. */
double stated_order(const Manifest *manifest, const Record *run);

#endif
