/* Entries that list words, such as those by which [expect] and [figure] choose their runs. Each
 * gives a list in which every word ends with a newline, and which the caller frees. */
#ifndef EXPERIMENT_WORD_LISTS_H
#define EXPERIMENT_WORD_LISTS_H

#include "experiment/experiment.h"
#include "results/results.h"

/* The entry's items, each as `allowed` spells it. Any item passes if that is NULL. */
char *read_words(const ConfigEntry *entry, const char *what, const char *const *allowed,
                 size_t allowed_count, Error *err);

/* `methods` and `sweep`, for results/run_choice.h. An entry may be NULL, and then chooses all.
 * `experiment` is NULL for stored results. */
char *read_method_choice(const Manifest *manifest, const Experiment *experiment,
                         const ConfigEntry *entry, Error *err);
char *read_sweep_choice(const Manifest *manifest, const ConfigEntry *entry, Error *err);

#endif
