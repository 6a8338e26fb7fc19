/* A system's tables as functions that expressions can call. */
#ifndef MODEL_TABLE_FUNCTIONS_H
#define MODEL_TABLE_FUNCTIONS_H

#include "expr/scope.h"
#include "model/system.h"

/* The scope borrows the tables. */
void tables_bind(Scope *scope, const System *system);

#endif
