/* The sum that products of power series are made of, where a Taylor step spends its time. */
#ifndef REFERENCE_CONVOLVE_H
#define REFERENCE_CONVOLVE_H

#include <mpfr.h>
#include <stddef.h>

enum { CONVOLVE_LIMB_LIMIT = 40 };

/* out = a[0] b[count - 1] + ... + a[count - 1] b[0], to about 64 * limbs - 10 bits of its largest
 * term; NaN if a factor is not finite. All factors have one precision, of at least `limbs` limbs.
 * Summing in fixed point rounds once, where MPFR's own operations would round twice a term. */
void convolve(mpfr_ptr out, mpfr_srcptr a, mpfr_srcptr b, size_t count, int limbs);

#endif
