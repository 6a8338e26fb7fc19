#include "reference/convolve.h"

#include <limits.h>
#include <stdbool.h>

_Static_assert(GMP_NUMB_BITS == 64, "a limb must be half of an __int128");
__extension__ typedef unsigned __int128 TwoLimbs;

/* Inlined into each case of convolve, so that the loops over limbs unroll. */
#define UNROLLED static inline __attribute__((always_inline))

static const mp_limb_t *leading_limbs(mpfr_srcptr x, int limbs)
{
    const mp_limb_t *all = mpfr_custom_get_significand(x);
    return all + (mpfr_get_prec(x) + GMP_NUMB_BITS - 1) / GMP_NUMB_BITS - limbs;
}

/* The upper half of x * y, without the partial products that lie wholly below it. */
UNROLLED void multiply_high(mp_limb_t *product, const mp_limb_t *x, const mp_limb_t *y, int limbs)
{
    for (int i = 0; i < limbs; i++) {
        mp_limb_t carry = (mp_limb_t)(((TwoLimbs)x[i] * y[limbs - 1 - i]) >> GMP_NUMB_BITS);
        for (int j = 0; j < i; j++) {
            TwoLimbs sum = (TwoLimbs)x[i] * y[limbs - i + j] + product[j] + carry;
            product[j] = (mp_limb_t)sum;
            carry = (mp_limb_t)(sum >> GMP_NUMB_BITS);
        }
        product[i] = carry;
    }
}

/* Adds product / 2^shift to columns that are wide enough to put off their carries. */
UNROLLED void add_shifted(TwoLimbs *columns, const mp_limb_t *product, int limbs, long shift)
{
    int whole = (int)(shift / GMP_NUMB_BITS), bits = (int)(shift % GMP_NUMB_BITS);
    for (int i = 0; i < limbs; i++) {
        mp_limb_t above = i + 1 < limbs ? product[i + 1] : 0;
        if (i >= whole)
            columns[i - whole] += (product[i] >> bits) | (above << 1 << (GMP_NUMB_BITS - 1 - bits));
    }
}

/* out = (positive - negative) * 2^exponent. */
UNROLLED void round_columns(mpfr_ptr out, const TwoLimbs *positive, const TwoLimbs *negative,
                            int limbs, long exponent)
{
    mp_limb_t digits[CONVOLVE_LIMB_LIMIT + 1];
    __extension__ __int128 carry = 0;
    for (int i = 0; i < limbs; i++) {
        carry += positive[i] - negative[i];
        digits[i] = (mp_limb_t)carry;
        carry >>= GMP_NUMB_BITS;
    }
    digits[limbs] = (mp_limb_t)carry;
    if (carry < 0)
        mpn_neg(digits, digits, limbs + 1);
    mpz_t whole;
    mpz_roinit_n(whole, digits, carry < 0 ? -(limbs + 1) : limbs + 1);
    mpfr_set_z_2exp(out, whole, exponent, MPFR_RNDN);
}

UNROLLED void sum_products(mpfr_ptr out, mpfr_srcptr a, mpfr_srcptr b, size_t count, int limbs,
                           long top)
{
    TwoLimbs columns[2][CONVOLVE_LIMB_LIMIT];
    mp_limb_t product[CONVOLVE_LIMB_LIMIT];
    for (int i = 0; i < limbs; i++)
        columns[0][i] = columns[1][i] = 0;
    for (size_t j = 0; j < count; j++) {
        mpfr_srcptr x = a + j, y = b + (count - 1 - j);
        if (mpfr_zero_p(x) || mpfr_zero_p(y))
            continue;
        long shift = top - (mpfr_get_exp(x) + mpfr_get_exp(y));
        if (shift >= (long)limbs * GMP_NUMB_BITS)
            continue;
        multiply_high(product, leading_limbs(x, limbs), leading_limbs(y, limbs), limbs);
        add_shifted(columns[mpfr_signbit(x) != mpfr_signbit(y)], product, limbs, shift);
    }
    round_columns(out, columns[0], columns[1], limbs, top - (long)limbs * GMP_NUMB_BITS);
}

/* The largest exponent of a product, or LONG_MIN if all are 0. False if one is not finite. */
static bool find_top(long *top, mpfr_srcptr a, mpfr_srcptr b, size_t count)
{
    long largest = LONG_MIN;
    for (size_t j = 0; j < count; j++) {
        mpfr_srcptr x = a + j, y = b + (count - 1 - j);
        if (mpfr_regular_p(x) && mpfr_regular_p(y)) {
            long exponent = mpfr_get_exp(x) + mpfr_get_exp(y);
            largest = exponent > largest ? exponent : largest;
        } else if (mpfr_nan_p(x) || mpfr_inf_p(x) || mpfr_nan_p(y) || mpfr_inf_p(y)) {
            return false;
        }
    }
    *top = largest;
    return true;
}

void convolve(mpfr_ptr out, mpfr_srcptr a, mpfr_srcptr b, size_t count, int limbs)
{
    long top;
    if (!find_top(&top, a, b, count))
        mpfr_set_nan(out);
    else if (top == LONG_MIN)
        mpfr_set_zero(out, 1);
    else if (limbs == 1)
        sum_products(out, a, b, count, 1, top);
    else if (limbs == 2)
        sum_products(out, a, b, count, 2, top);
    else if (limbs == 3)
        sum_products(out, a, b, count, 3, top);
    else
        sum_products(out, a, b, count, limbs, top);
}
