/* A kernel's source while it is being written. Private to this folder. */
#ifndef BACKEND_SOURCE_WRITER_H
#define BACKEND_SOURCE_WRITER_H

#include "backend/formulation.h"
#include "backend/source/emit.h"

typedef struct {
    System *system;
    const Scheme *scheme;
    Formulation form;
    const CNames *names; /* NULL, unless it is for people to read */
    Text settings;       /* macros, which come before the headers */
    Text body;           /* tables and functions */
    size_t most_values;  /* as in Emitter */
} SourceWriter;

void source_define(SourceWriter *writer, const char *name, size_t value);
/* Defines the macro NAME(i) as a look-up in a table of whole numbers. */
void source_lookup(SourceWriter *writer, const char *name, const size_t *values, size_t count);

Expr magnitude(ExprGraph *graph, Expr expr);
/* `expr` with every term made positive: its rounding error is about epsilon times this. */
Expr size_of_terms(ExprGraph *graph, Expr expr);

void write_system(SourceWriter *writer);
void write_constraints(SourceWriter *writer, Emitter emitter);
/* The recurrences of the Taylor series of `rhs`. */
void write_series(SourceWriter *writer, const Emitter *emitter, const Expr *rhs);
/* `to_state` is NULL if the stepper's state is the system's. */
void write_watched(SourceWriter *writer, Emitter emitter, const Expr *rhs, const Expr *to_state);
/* For members in lanes: the triggers of the events that only record, each with its rate. */
void write_recorded(SourceWriter *writer, const Emitter *emitter, const Expr *rhs,
                    const Expr *to_state);
void write_events(SourceWriter *writer, const Emitter *emitter);
void write_tables(SourceWriter *writer);
/* A table of `count` numbers, in rows of `row_length` unless that is 0. Skipped if NULL. */
void write_table(SourceWriter *writer, const char *name, const Wide *values, size_t count,
                 size_t row_length);
void write_implicit_tableau(SourceWriter *writer, const Coefficients *table);

#endif
