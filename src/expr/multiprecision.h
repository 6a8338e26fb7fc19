/* Arrays of MPFR numbers, and their passage to and from Wide. */
#ifndef EXPR_MULTIPRECISION_H
#define EXPR_MULTIPRECISION_H

#include <mpfr.h>

#include "base/wide.h"

/* Enough to round correctly to a Wide. */
enum { WIDE_BITS = 192 };

/* `count` zeros; element i is array + i. */
mpfr_ptr mp_array_new(size_t count, mpfr_prec_t bits);
void mp_array_free(mpfr_ptr array, size_t count); /* Accepts NULL. */

Wide wide_from_mp(mpfr_srcptr value);
void wide_to_mp(mpfr_ptr out, Wide value);

#endif
