/* A kernel's source while it is being written. For source*.c only. */
#ifndef BACKEND_DRAFT_H
#define BACKEND_DRAFT_H

#include "backend/emit.h"
#include "backend/form.h"

typedef struct {
    System *system;
    const Scheme *scheme;
    Form form;
    Text settings;           /* macros, which come before the headers */
    Text body;               /* tables and functions */
    size_t largest_function; /* in operations */
} Draft;

void draft_define(Draft *draft, const char *name, size_t value);
/* Defines the macro NAME(i) as a look-up in a table of whole numbers. */
void draft_lookup(Draft *draft, const char *name, const size_t *values, size_t count);

void draft_system(Draft *draft);
/* The recurrences of the Taylor series of `rhs`. */
void draft_series(Draft *draft, const Emitter *emitter, const Expr *rhs);
void draft_tables(Draft *draft);

#endif
