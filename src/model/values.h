/* The numbers that a run starts from: a value for each of a system's symbols. */
#ifndef MODEL_VALUES_H
#define MODEL_VALUES_H

#include <mpfr.h>

#include "base/wide.h"
#include "expr/parse.h"
#include "model/system.h"

/* Replaces one symbol's default. Borrows its text and file name. */
typedef struct {
    size_t symbol;
    const char *text;
    Place place;
} Override;

typedef struct {
    const Override *items;
    size_t count;
} Overrides;

/* Fill out[parameter_count + dim]; defaults that use an overridden parameter follow it.
 * BAD_INPUT names a value that is malformed, circular, not finite or outside [limits].
 * The start is put onto any constraints, or refused: see constraints_settle. Thread-safe. */
Status values_mpfr(mpfr_ptr out, const System *system, Overrides overrides, Error *err);
Status values_wide(Wide *out, const System *system, Overrides overrides, Error *err);
/* The same as doubles, with no regard to constraints; and the defaults in that form. */
Status values_typed(double *out, const System *system, Overrides overrides, Error *err);
Status values_default(double *out, const System *system, Error *err);

/* The nearest doubles, in an array that the caller frees. */
double *values_rounded(const System *system, const Wide *values);
/* As system_conserves. */
bool values_conserve_energy(const System *system, const Wide *values);

/* Whether a text is more than a constant, and so can be evaluated only with a system's values. */
bool values_are_needed(const char *text, UnitKind unit_kind);
/* A formula that may use those values by name, or a constant if `system` is NULL. BAD_INPUT if it
 * is malformed or not finite. Thread-safe. */
Status values_evaluate(mpfr_ptr out, const System *system, Overrides overrides, Source source,
                       UnitKind unit_kind, Error *err);
/* A formula in the parameters alone, added to the system's graph. */
Status parameter_expression(Expr *out, System *system, Source source, UnitKind unit_kind,
                            Error *err);

/* The units that may follow a symbol's value, judging by the unit that it is in. */
UnitKind symbol_unit_kind(const Symbol *symbol);

/* Whether some other symbol's default may use this one, perhaps through a definition. */
bool values_depend_on(const System *system, size_t symbol);

/* The time from one tick of an event to the next; infinite if it does not tick. */
double values_tick_interval(const System *system, const Event *event, const Wide *values);
/* The least of those, among the events that act: with events located, no step is longer. */
double values_shortest_tick(const System *system, const Wide *values);
/* BAD_INPUT, at the event, unless each `every` is positive and no `after` is negative. */
Status values_check_events(const System *system, const double *values, Error *err);
/* That, and BAD_INPUT at `place` if the mass matrix is singular or f is not finite at the start. */
Status values_check_start(const System *system, const double *values, Place place, Error *err);

#endif
