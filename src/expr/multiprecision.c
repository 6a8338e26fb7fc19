#include "expr/multiprecision.h"

#include <math.h>

#include "base/memory.h"

mpfr_ptr mp_array_new(size_t count, mpfr_prec_t bits)
{
    mpfr_ptr array = allocate(count, sizeof *array);
    for (size_t i = 0; i < count; i++) {
        mpfr_init2(array + i, bits);
        mpfr_set_zero(array + i, 1);
    }
    return array;
}

void mp_array_free(mpfr_ptr array, size_t count)
{
    for (size_t i = 0; array && i < count; i++)
        mpfr_clear(array + i);
    free(array);
}

Wide wide_from_mp(mpfr_srcptr value)
{
    Wide wide = wide_of(mpfr_get_d(value, MPFR_RNDN));
    if (!isfinite(wide.hi))
        return wide;
    mpfr_t rest;
    mpfr_init2(rest, WIDE_BITS);
    mpfr_sub_d(rest, value, wide.hi, MPFR_RNDN);
    wide.mid = mpfr_get_d(rest, MPFR_RNDN);
    mpfr_sub_d(rest, rest, wide.mid, MPFR_RNDN);
    wide.lo = mpfr_get_d(rest, MPFR_RNDN);
    mpfr_clear(rest);
    return wide;
}

void wide_to_mp(mpfr_ptr out, Wide value)
{
    mpfr_set_d(out, value.lo, MPFR_RNDN);
    mpfr_add_d(out, out, value.mid, MPFR_RNDN);
    mpfr_add_d(out, out, value.hi, MPFR_RNDN);
}
