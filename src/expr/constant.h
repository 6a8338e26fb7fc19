/* Constant expressions, such as `pi/2`, `90 deg` and `5 ms`, at any precision. */
#ifndef EXPR_CONSTANT_H
#define EXPR_CONSTANT_H

#include <mpfr.h>

#include "base/status.h"
#include "base/wide.h"
#include "expr/graph.h"

/* Which unit may follow the number. Any other is refused. */
typedef enum { UNIT_PLAIN, UNIT_TIME, UNIT_ANGLE, UNIT_ANY } UnitKind;

/* BAD_INPUT, at `place`, for bad syntax or a value that is not finite. Thread-safe. */
Status constant_evaluate(mpfr_ptr out, const char *text, UnitKind unit_kind, Place place,
                         Error *err);
Status constant_wide(Wide *out, const char *text, UnitKind unit_kind, Place place, Error *err);

/* For constants in a graph: fills out[count], rounded to the precision of out[0]. */
void constants_evaluate(mpfr_ptr out, const ExprGraph *graph, const Expr *constants, size_t count);

#endif
