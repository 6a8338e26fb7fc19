/* The columns of a system's quantities must not take the place of any other. */
#ifndef EXPERIMENT_QUANTITY_NAMES_H
#define EXPERIMENT_QUANTITY_NAMES_H

#include "model/system.h"

/* Reports each quantity that would collide, and with what. */
void check_quantity_names(const System *system, Error *err);

#endif
