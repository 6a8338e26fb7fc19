/* Solutions kept under cache_folder(), by their inputs. Processes may share it. */
#ifndef REFERENCE_CACHE_H
#define REFERENCE_CACHE_H

#include "reference/solution.h"

/* False, leaving the solution alone, if the entry is missing or damaged. */
bool solution_load(Solution *solution, const Inputs *inputs);
/* A cache that cannot be written only costs time, so this does not fail. */
void solution_save(const Solution *solution, const Inputs *inputs);

#endif
