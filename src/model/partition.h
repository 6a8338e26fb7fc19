/* The states in two groups that a partitioned method moves in turn. */
#ifndef MODEL_PARTITION_H
#define MODEL_PARTITION_H

#include "model/system.h"

/* Fills the system's `partition`. Needs `second_order`, and sound defaults. Adds nothing to the
 * graph. */
void find_partition(System *system);

#endif
