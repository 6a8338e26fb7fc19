/* Mathematics on one number. Included once for each type, with SCALAR (the type), S(name) (its
 * functions' names), SCALAR_BITS and SUFFIX (libm's) set. */

#define WRAP_UNARY(name)               \
    INLINE SCALAR S(name)(SCALAR x)    \
    {                                  \
        return PASTE(name, SUFFIX)(x); \
    }
#define WRAP_BINARY(name)                     \
    INLINE SCALAR S(name)(SCALAR x, SCALAR y) \
    {                                         \
        return PASTE(name, SUFFIX)(x, y);     \
    }
UNARY_FUNCTIONS(WRAP_UNARY)
BINARY_FUNCTIONS(WRAP_BINARY)

INLINE SCALAR S(of)(SCALAR x)
{
    return x;
}

/* a * b + c. Fused only here, never by the compiler, so that every build rounds alike. */
INLINE SCALAR S(muladd)(SCALAR a, SCALAR b, SCALAR c)
{
#if HAS_FMA && SCALAR_BITS <= 53
    return PASTE(fma, SUFFIX)(a, b, c);
#else
    return a * b + c;
#endif
}

INLINE SCALAR S(choose)(int condition, SCALAR yes, SCALAR no)
{
    return condition ? yes : no;
}

INLINE bool S(any)(int condition)
{
    return condition != 0;
}

INLINE SCALAR S(abs)(SCALAR x)
{
    return PASTE(__builtin_fabs, SUFFIX)(x);
}

/* b if a is NaN. */
INLINE SCALAR S(max)(SCALAR a, SCALAR b)
{
    return a > b ? a : b;
}

INLINE SCALAR S(branch)(SCALAR g, SCALAR above, SCALAR below)
{
    return g > 0 ? above : g < 0 ? below : (above + below) / 2 + g;
}

INLINE SCALAR S(if_above)(SCALAR g, SCALAR above, SCALAR below)
{
    return g > 0 ? above : g <= 0 ? below : g;
}

INLINE SCALAR S(if_not_below)(SCALAR g, SCALAR above, SCALAR below)
{
    return g >= 0 ? above : g < 0 ? below : g;
}

/* u - m, where m is the multiple of v below u. Rounding must not give it the wrong sign. */
INLINE SCALAR S(remainder)(SCALAR u, SCALAR m, SCALAR v)
{
    const SCALAR rounding = (SCALAR)ldexp(1, 2 - SCALAR_BITS), rest = u - m;
    return rest * v < 0 && S(abs)(rest) <= rounding * S(abs)(u) ? 0 : rest;
}

#ifdef USES_TABLES
#include "table.h"
#endif

INLINE SCALAR S(sech)(SCALAR x)
{
    return 1 / PASTE(cosh, SUFFIX)(x);
}

#if SCALAR_BITS == 53 && !USE_LIBM
#include "sincos_scalar.h"
#else
WRAP_UNARY(sin)
WRAP_UNARY(cos)

INLINE void S(sincos)(SCALAR x, SCALAR *sine, SCALAR *cosine)
{
    *sine = S(sin)(x);
    *cosine = S(cos)(x);
}
#endif

#undef WRAP_UNARY
#undef WRAP_BINARY
#undef SCALAR
#undef S
#undef SCALAR_BITS
#undef SUFFIX
