/* The power that chooses a pair's step. The next step waits for it, and libm's pow would take a
 * third of the time on a small system. It takes NaN as infinite. */
#ifndef KERNEL_STEPPERS_ROOTS_H
#define KERNEL_STEPPERS_ROOTS_H

INLINE int64_t bits_of_size(double x)
{
    int64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits & INT64_MAX;
}

INLINE double from_bits(int64_t bits)
{
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* Eight terms of the series whose term k + 1 is term k times x (a - b k) / (k + 1). That is exp(a
 * x) if b is 0, and (1 + x)^a if b is 1. */
INLINE DOUBLE eight_terms(DOUBLE x, double a, double b)
{
    double c[8] = {1};
    DOUBLE xx = x * x;
    UNROLLED_FOR(int k = 0; k < 7; k++)
        c[k + 1] = c[k] * (a - b * k) * (1.0 / (k + 1));
    return (c[0] + c[1] * x + xx * (c[2] + c[3] * x)) +
           xx * xx * (c[4] + c[5] * x + xx * (c[6] + c[7] * x));
}

/* |x|^(-1/n) to five digits, for n of 2 or more. With |x| = 1.5 (1 + u) 2^(n whole + rest), each
 * factor has a short series or none. */
INLINE DOUBLE inverse_root(DOUBLE x, unsigned n)
{
    const int64_t unit = INT64_C(1) << 52;
    const unsigned offset = 1023 / n + 1; /* keeps the exponent positive */
    const unsigned shift = offset * n + n / 2 - 1023, middle = n / 2;
#if MEMBER_LANES /* the same whole numbers, as doubles: adding 2^52 leaves one in the low bits */
    const pack_bits bits = (pack_bits)pack_abs(x);
    const pack exponent = (pack)(bits >> 52 | (pack_bits)pack_of(0x1p52)) - (0x1p52 - shift);
    const pack quotient = (exponent - (n - 1) / 2.0) * (1.0 / n) + 0x1.8p52;
    const pack rest = exponent - (double)middle - (quotient - 0x1.8p52) * (double)n;
    const pack fraction = (pack)(bits % unit + 1023 * unit);
    const pack whole = (pack)((1023 + offset - (pack_bits)quotient) << 52);
#else
    const int64_t bits = bits_of_size(x);
    const unsigned exponent = (unsigned)(bits / unit) + shift;
    const int rest = (int)(exponent % n) - (int)middle;
    const double fraction = from_bits(bits % unit + 1023 * unit);
    const double whole = from_bits((1023 + offset - exponent / n) * unit);
#endif
    const double log_2 = 0.6931471805599453, log2_of_centre = 0.5849625007211562;
    return whole * eight_terms(fraction * (1 / 1.5) - 1, -1.0 / n, 1) *
           eight_terms(rest + log2_of_centre, -log_2 / n, 0);
}

#endif
