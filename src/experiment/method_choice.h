/* The methods that a command or a sweep works on. */
#ifndef EXPERIMENT_METHOD_CHOICE_H
#define EXPERIMENT_METHOD_CHOICE_H

#include "experiment/experiment.h"

/* Start from {0}; release with free(items). */
typedef struct {
    const Method **items;
    size_t count;
} MethodChoice;

bool is_chosen(const MethodChoice *choice, const Method *method);

/* Each leaves out what is already chosen. */
void choose_method(MethodChoice *choice, const Method *method);
/* The experiment's own methods, and the built-in ones that they do not hide. */
void choose_all_methods(MethodChoice *choice, const Experiment *experiment);
/* From a sweep's `methods`. BAD_INPUT names each that is unknown. */
Status choose_methods_of_entry(MethodChoice *choice, const Experiment *experiment,
                               const ConfigEntry *entry, Error *err);
/* The same from the value of --methods. */
Status choose_listed_methods(MethodChoice *choice, const Experiment *experiment, const char *list,
                             Error *err);

#endif
