/* The methods that a command works on. */
#ifndef CLI_METHOD_CHOICE_H
#define CLI_METHOD_CHOICE_H

#include "study/experiment.h"

/* Start from {0}; release with free(items). */
typedef struct {
    const Method **items;
    size_t count;
} MethodChoice;

/* Each leaves out what is already chosen. */
void choose_method(MethodChoice *choice, const Method *method);
/* The built-in methods and the experiment's own. */
void choose_all_methods(MethodChoice *choice, const Experiment *experiment);
/* From the value of --methods. BAD_INPUT names each that is unknown. */
Status choose_listed_methods(MethodChoice *choice, const Experiment *experiment, const char *list,
                             Error *err);

#endif
