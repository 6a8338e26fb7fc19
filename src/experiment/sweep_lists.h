/* One [sweep] or [ensemble] section, read into checked lists. */
#ifndef EXPERIMENT_SWEEP_LISTS_H
#define EXPERIMENT_SWEEP_LISTS_H

#include "experiment/method_choice.h"
#include "experiment/number_list.h"
#include "experiment/reader.h"

/* Indices into the words that a key such as `precision` takes. */
typedef struct {
    size_t items[PRECISION_COUNT], count;
} WordChoice;

typedef struct {
    const ConfigSection *section;
    bool has_unknown_key; /* then a key that is missing is likely to be that one */
    MethodChoice methods;
    NumberList dt, tolerance, abs_tolerance, max_step;
    WordChoice precision, summation, events, stabilise;
    NumberList *axes; /* one for each of the sweep's axes */
    size_t axis_count;
} SweepLists;

/* Also gives `sweep` its axes, still without values: no range is expanded yet. */
void sweep_lists_read(SweepLists *lists, Sweep *sweep, const ConfigSection *section,
                      ExperimentReader *reader);
void sweep_lists_free(SweepLists *lists);

/* Checks a list of `dt` or `max_step`, which `key` names, for a run of this signed duration. */
Status check_steps(const NumberList *steps, const char *key, double duration, Error *err);

/* How many of the sweep's steps and tolerances a method takes. One that supports none of them
 * takes them all, and its runs say why they are unsupported. */
void sweep_count_taken(size_t *steps, size_t *tolerances, const SweepLists *lists,
                       const Method *method);
/* The combinations of precision, summation, events and stabilise. A method that holds constraints
 * itself takes no `stabilise`. */
size_t sweep_variant_count(const SweepLists *lists, const Method *method);
/* Sets the options of the scheme, which has its method, to one of those combinations. */
void sweep_choose_variant(Scheme *scheme, const SweepLists *lists, size_t variant);
/* How many runs the sweep has for each of its cases. */
double sweep_run_count(const SweepLists *lists);

#endif
