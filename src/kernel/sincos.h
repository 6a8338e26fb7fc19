/* Sine and cosine from one range reduction, within 2 ulp. Included after vector.h, for the same
 * type. There is no scalar version to drift from this one: scalars take a lane of the narrowest. */
#include "sincos_constants.h"

/* Six terms in Estrin's form, which is three multiply-adds deep where Horner's is five. */
INLINE VECTOR V(polynomial)(const double *terms, VECTOR z, VECTOR z2)
{
    VECTOR low = V(muladd)(V(of)(terms[1]), z, V(of)(terms[0]));
    VECTOR middle = V(muladd)(V(of)(terms[3]), z, V(of)(terms[2]));
    VECTOR high = V(muladd)(V(of)(terms[5]), z, V(of)(terms[4]));
    return V(muladd)(V(muladd)(high, z2, middle), z2, low);
}

/* Beyond this the reduction below is not exact enough, and libm takes over. */
#define REDUCIBLE 1e6

static __attribute__((noinline, cold, const)) VECTOR V(mend_huge)(VECTOR x, VECTOR result,
                                                                  bool cosine)
{
    for (int lane = 0; lane < WIDTH; lane++)
        if (fabs(x[lane]) > REDUCIBLE)
            result[lane] = cosine ? cos(x[lane]) : sin(x[lane]);
    return result;
}

INLINE void V(sincos)(VECTOR x, VECTOR *sine, VECTOR *cosine)
{
    /* x = k pi/2 + r. Adding 1.5 * 2^52 rounds to a whole number, and leaves k in the low bits. */
    VECTOR shifted = V(muladd)(x, V(of)(two_over_pi), V(of)(0x1.8p52));
    VECTOR k = shifted - 0x1.8p52;
#if HAS_FMA
    VECTOR rough = V(muladd)(k, V(of)(-half_pi[1]), V(muladd)(k, V(of)(-half_pi[0]), x));
    VECTOR r = V(muladd)(k, V(of)(-half_pi[2]), rough);
    VECTOR z = rough * rough; /* the last piece matters only where r^2 does not */
#else
    VECTOR first = x - k * half_pi_short[0];
    VECTOR second = first - k * half_pi_short[1], third = second - k * half_pi_short[2];
    VECTOR lost = (first - second - k * half_pi_short[1]) + (second - third - k * half_pi_short[2]);
    VECTOR r = third + (lost - k * half_pi_short[3]);
    VECTOR z = r * r;
#endif
    VECTOR z2 = z * z;
    VECTOR sin_r = V(muladd)(r * z, V(polynomial)(sine_terms, z, z2), r);
    VECTOR cos_r =
        V(muladd)(z2, V(polynomial)(cosine_terms, z, z2), V(muladd)(z, V(of)(-0.5), V(of)(1)));

    V(bits) quadrant = (V(bits))shifted;
    V(mask) odd = (V(mask))(-(quadrant & 1));
    *sine = (VECTOR)((V(bits))V(choose)(odd, cos_r, sin_r) ^ ((quadrant & 2) << 62));
    *cosine = (VECTOR)((V(bits))V(choose)(odd, sin_r, cos_r) ^ (((quadrant + 1) & 2) << 62));

    if (__builtin_expect(V(any_above)(V(abs)(x), V(of)(REDUCIBLE)), 0)) {
        *sine = V(mend_huge)(x, *sine, false);
        *cosine = V(mend_huge)(x, *cosine, true);
    }
}
