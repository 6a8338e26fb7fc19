/* The numbers that a run starts from: a value for each of a system's symbols. */
#ifndef MODEL_VALUES_H
#define MODEL_VALUES_H

#include <mpfr.h>

#include "base/wide.h"
#include "expr/constant.h"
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
 * Thread-safe. */
Status values_mpfr(mpfr_ptr out, const System *system, Overrides overrides, Error *err);
Status values_wide(Wide *out, const System *system, Overrides overrides, Error *err);
/* The defaults, as doubles. */
Status values_default(double *out, const System *system, Error *err);

/* The units that may follow a symbol's value, judging by the unit that it is in. */
Quantity symbol_quantity(const Symbol *symbol);

/* Whether some other symbol's default may use this one, perhaps through a definition. */
bool values_depend_on(const System *system, size_t symbol);

/* BAD_INPUT, at `place`, if the mass matrix is singular or f is not finite at the start. */
Status values_check_start(const System *system, const double *values, Place place, Error *err);

#endif
