/* A system that starts at some t, and perhaps runs backward, as one that runs forwards from 0:
 * with t = start ± s, dy/ds = ±f(t, y). The states keep their meaning, so in a backward system a
 * position's rate is minus its velocity. */
#ifndef MODEL_ELAPSED_H
#define MODEL_ELAPSED_H

#include "base/timeline.h"
#include "base/wide.h"
#include "model/system.h"

/* From now on OP_TIME means the elapsed time s. `start` is in the system's graph, and uses
 * parameters alone. Call it once. The text stays as it was typed. */
void system_use_elapsed_time(System *system, Expr start, bool backward);

/* For these values of the parameters. Thread-safe. */
Timeline system_timeline(const System *system, const Wide *parameters);

/* A copy of `expr` in another graph, in which OP_TIME means t again. Thread-safe. */
Expr expr_in_own_time(ExprGraph *graph, const System *system, Expr expr);

#endif
