#include "reference/convolve.h"

#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>

_Static_assert(GMP_NUMB_BITS == 64, "a limb must be half of an __int128");
__extension__ typedef unsigned __int128 TwoLimbs;

/* Inlined into each case of convolve, so that the loops over limbs unroll. */
#define UNROLLED static inline __attribute__((always_inline))

/* `skipped` is the number of limbs below those wanted. */
static const mp_limb_t *leading_limbs(mpfr_srcptr x, size_t skipped)
{
    return (const mp_limb_t *)mpfr_custom_get_significand(x) + skipped;
}

/* The upper half of x * y, without the partial products that lie wholly below it. */
UNROLLED void multiply_high(mp_limb_t *product, const mp_limb_t *x, const mp_limb_t *y, int limbs)
{
    for (int i = 0; i < limbs; i++) {
        mp_limb_t carry = (mp_limb_t)(((TwoLimbs)x[i] * y[limbs - 1 - i]) >> GMP_NUMB_BITS);
        for (int j = 0; j < i; j++) {
            TwoLimbs both = (TwoLimbs)x[i] * y[limbs - i + j];
            mp_limb_t low = (mp_limb_t)both, high = (mp_limb_t)(both >> GMP_NUMB_BITS);
            high += __builtin_add_overflow(low, product[j], &low);
            carry = high + __builtin_add_overflow(low, carry, &product[j]);
        }
        product[i] = carry;
    }
}

/* A signed sum in columns that put off their carries. A negative term is added
 * as its complement, so that no branch or address depends on a sign. */
typedef struct {
    mp_limb_t columns[CONVOLVE_LIMB_LIMIT], carries[CONVOLVE_LIMB_LIMIT];
    mp_limb_t negatives;
} ColumnSum;

/* Adds product / 2^shift, negated if `sign` is all ones and not 0. Overwrites the product. */
UNROLLED void add_shifted(ColumnSum *sum, mp_limb_t *product, int limbs, long shift, mp_limb_t sign)
{
    for (; __builtin_expect(shift >= GMP_NUMB_BITS, 0); shift -= GMP_NUMB_BITS)
        for (int i = 0; i < limbs; i++)
            product[i] = i + 1 < limbs ? product[i + 1] : 0;
    for (int i = 0; i < limbs; i++) {
        mp_limb_t above = i + 1 < limbs ? product[i + 1] : 0;
        mp_limb_t digit = (product[i] >> shift) | (above << 1 << (GMP_NUMB_BITS - 1 - shift));
        sum->carries[i] += __builtin_add_overflow(sum->columns[i], digit ^ sign, &sum->columns[i]);
    }
    sum->negatives -= sign;
}

/* out = digits * 2^exponent, if that needs no rounding and is well within MPFR's range. Most sums
 * are so, and MPFR's general conversion would cost more than their products. */
UNROLLED bool set_exactly(mpfr_ptr out, const mp_limb_t *digits, int count, bool negative,
                          long exponent)
{
    const long safe_exponent = 1L << 24;
    while (count > 0 && digits[count - 1] == 0)
        count--;
    if (count == 0)
        return false;
    int zeros = __builtin_clzll(digits[count - 1]);
    long bits = (long)count * GMP_NUMB_BITS - zeros;
    mpfr_prec_t precision = mpfr_get_prec(out);
    if (bits > precision || labs(exponent) > safe_exponent)
        return false;
    mp_limb_t *significand = mpfr_custom_get_significand(out);
    for (long to = (precision - 1) / GMP_NUMB_BITS, from = count - 1; to >= 0; to--, from--) {
        mp_limb_t own = from >= 0 ? digits[from] : 0, below = from > 0 ? digits[from - 1] : 0;
        significand[to] = (own << zeros) | (below >> 1 >> (GMP_NUMB_BITS - 1 - zeros));
    }
    mpfr_custom_init_set(out, negative ? -MPFR_REGULAR_KIND : MPFR_REGULAR_KIND, exponent + bits,
                         precision, significand);
    return true;
}

/* out = sum * 2^exponent. */
UNROLLED void round_sum(mpfr_ptr out, const ColumnSum *sum, int limbs, long exponent)
{
    mp_limb_t digits[CONVOLVE_LIMB_LIMIT + 1];
    TwoLimbs carry = sum->negatives;
    for (int i = 0; i < limbs; i++) {
        carry += sum->columns[i] + ((TwoLimbs)sum->carries[i] << GMP_NUMB_BITS);
        digits[i] = (mp_limb_t)carry;
        carry >>= GMP_NUMB_BITS;
    }
    digits[limbs] = (mp_limb_t)carry - sum->negatives;
    bool negative = (mp_limb_t)carry < sum->negatives;
    carry = negative;
    for (int i = 0; i <= limbs; i++) {
        carry += digits[i] ^ -(mp_limb_t)negative;
        digits[i] = (mp_limb_t)carry;
        carry >>= GMP_NUMB_BITS;
    }
    if (set_exactly(out, digits, limbs + 1, negative, exponent))
        return;
    mpz_t whole;
    mpz_roinit_n(whole, digits, negative ? -(limbs + 1) : limbs + 1);
    mpfr_set_z_2exp(out, whole, exponent, MPFR_RNDN);
}

/* Adds a[0] b[0] + a[1] b[-1] + ..., to `count` terms, in units of 2^top. */
UNROLLED void add_products(ColumnSum *sum, mpfr_srcptr a, mpfr_srcptr b, size_t count, int limbs,
                           long top)
{
    size_t skipped = (size_t)(mpfr_get_prec(a) - 1) / GMP_NUMB_BITS + 1 - (size_t)limbs;
    mp_limb_t product[CONVOLVE_LIMB_LIMIT];
    for (mpfr_srcptr end = a + count; a < end; a++, b--) {
        if (mpfr_zero_p(a) || mpfr_zero_p(b))
            continue;
        long shift = top - (mpfr_get_exp(a) + mpfr_get_exp(b));
        if (shift >= (long)limbs * GMP_NUMB_BITS)
            continue;
        multiply_high(product, leading_limbs(a, skipped), leading_limbs(b, skipped), limbs);
        add_shifted(sum, product, limbs, shift, -(mp_limb_t)(mpfr_signbit(a) != mpfr_signbit(b)));
    }
}

UNROLLED void sum_products(mpfr_ptr out, mpfr_srcptr a, mpfr_srcptr b, size_t count, int limbs,
                           long top)
{
    ColumnSum sum;
    sum.negatives = 0;
    for (int i = 0; i < limbs; i++)
        sum.columns[i] = sum.carries[i] = 0;
    /* A square has each product twice, but for the one in the middle. */
    size_t twice = a == b ? count / 2 : 0;
    if (twice) {
        add_products(&sum, a, b + count - 1, twice, limbs, top);
        sum.negatives *= 2;
        for (int i = 0; i < limbs; i++) {
            sum.carries[i] = 2 * sum.carries[i] + (sum.columns[i] >> (GMP_NUMB_BITS - 1));
            sum.columns[i] *= 2;
        }
    }
    add_products(&sum, a + twice, b + count - 1 - twice, count - 2 * twice, limbs, top);
    round_sum(out, &sum, limbs, top - (long)limbs * GMP_NUMB_BITS);
}

/* The largest exponent of a product, or LONG_MIN if all are 0. False if one is not finite. */
static bool find_top(long *top, mpfr_srcptr a, mpfr_srcptr b, size_t count)
{
    long largest = LONG_MIN;
    for (size_t j = 0, distinct = a == b ? (count + 1) / 2 : count; j < distinct; j++) {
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
    else if (limbs == 4)
        sum_products(out, a, b, count, 4, top);
    else if (limbs == 5)
        sum_products(out, a, b, count, 5, top);
    else
        sum_products(out, a, b, count, limbs, top);
}
