/* Sine and cosine from one range reduction, within 2 ulp. Included after vector.h, for the same
 * type. The scalar form is built from the narrowest vector's parts, and so has the same bits. */
#include "sincos_constants.h"

/* Six terms in Estrin's form, which is three multiply-adds deep where Horner's is five. */
INLINE VECTOR V(polynomial)(const double *terms, VECTOR z)
{
    VECTOR z2 = z * z;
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

/* x = k pi/2 + r. Adding ROUNDER rounds to a whole number, and leaves k in the low bits. */
#define ROUNDER 0x1.8p52

INLINE VECTOR V(quarter_turns)(VECTOR x)
{
    return V(muladd)(x, V(of)(two_over_pi), V(of)(ROUNDER));
}

/* Gives r, and sets z to its square. */
INLINE VECTOR V(reduce)(VECTOR x, VECTOR k, VECTOR *z)
{
#if HAS_FMA
    VECTOR rough = V(muladd)(k, V(of)(-half_pi[1]), V(muladd)(k, V(of)(-half_pi[0]), x));
    *z = rough * rough; /* the last piece matters only where r^2 does not */
    return V(muladd)(k, V(of)(-half_pi[2]), rough);
#else
    VECTOR first = x - k * half_pi_short[0];
    VECTOR second = first - k * half_pi_short[1], third = second - k * half_pi_short[2];
    VECTOR lost = (first - second - k * half_pi_short[1]) + (second - third - k * half_pi_short[2]);
    VECTOR r = third + (lost - k * half_pi_short[3]);
    *z = r * r;
    return r;
#endif
}

/* -x in quadrants 2 and 3. */
INLINE VECTOR V(half_turned)(VECTOR x, V(bits) quadrant)
{
    return (VECTOR)((V(bits))x ^ ((quadrant << 62) & (1ULL << 63)));
}

INLINE VECTOR V(reduced_sin)(VECTOR r, VECTOR z)
{
    return V(muladd)(r * z, V(polynomial)(sine_terms, z), r);
}

/* With the sign of half_turned, which is put on the parts that are ready first. */
INLINE VECTOR V(reduced_cos)(VECTOR z, V(bits) quadrant)
{
    VECTOR start = V(muladd)(z, V(of)(-0.5), V(of)(1));
    return V(muladd)(V(half_turned)(z * z, quadrant), V(polynomial)(cosine_terms, z),
                     V(half_turned)(start, quadrant));
}

INLINE void V(sincos)(VECTOR x, VECTOR *sine, VECTOR *cosine)
{
    VECTOR turns = V(quarter_turns)(x), z, r = V(reduce)(x, turns - ROUNDER, &z);
    V(bits) quadrant = (V(bits))turns;
    VECTOR sin_r = V(reduced_sin)(V(half_turned)(r, quadrant + 1), z);
    VECTOR cos_r = V(reduced_cos)(z, quadrant);
    *sine = V(choose_if_odd)(quadrant, cos_r, sin_r);
    *cosine = V(choose_if_odd)(quadrant, sin_r, cos_r);

    if (__builtin_expect(V(any_above)(V(abs)(x), V(of)(REDUCIBLE)), 0)) {
        *sine = V(mend_huge)(x, *sine, false);
        *cosine = V(mend_huge)(x, *cosine, true);
    }
}
