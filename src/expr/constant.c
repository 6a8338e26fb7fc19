#include "expr/constant.h"

#include <math.h>

#include "base/text.h"
#include "expr/multiprecision.h"
#include "expr/parse.h"
#include "expr/tape.h"

void constants_evaluate(mpfr_ptr out, const ExprGraph *graph, const Expr *constants, size_t count)
{
    enum { GUARD_BITS = 64 };
    Tape tape = tape_new(graph, constants, count);
    mpfr_ptr guarded = mp_array_new(count, mpfr_get_prec(out) + GUARD_BITS);
    tape_evaluate_mpfr(&tape, NULL, NULL, NULL, guarded);
    for (size_t i = 0; i < count; i++)
        mpfr_set(out + i, guarded + i, MPFR_RNDN);
    mp_array_free(guarded, count);
    tape_free(&tape);
}

Status constant_evaluate(mpfr_ptr out, const char *text, UnitKind unit_kind, Place place,
                         Error *err)
{
    Scope scope = {.graph = graph_new(), .unit_kind = unit_kind};
    Expr expr;
    Status status = expr_parse(&expr, &scope, (Source){NULL, text, place}, err);
    if (status == OK) {
        constants_evaluate(out, scope.graph, &expr, 1);
        if (!isfinite(mpfr_get_d(out, MPFR_RNDN)))
            status = fail_at(err, place, "'%.*s' is not a finite number",
                             (int)utf8_prefix(text, 80), text);
    }
    graph_free(scope.graph);
    return status;
}

Status constant_wide(Wide *out, const char *text, UnitKind unit_kind, Place place, Error *err)
{
    mpfr_t value;
    mpfr_init2(value, WIDE_BITS);
    Status status = constant_evaluate(value, text, unit_kind, place, err);
    *out = status == OK ? wide_from_mp(value) : wide_of(NAN);
    mpfr_clear(value);
    return status;
}
