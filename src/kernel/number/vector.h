/* A vector of doubles and its basic operations, over the compiler's vector types. Included once for
 * each width, with VECTOR (the type's name), V(name) (its functions' names) and WIDTH set.
 * Every operation rounds exactly as its scalar twin does, so results do not depend on the width. */

typedef double VECTOR __attribute__((vector_size(8 * WIDTH)));
typedef __typeof__((VECTOR){0} < (VECTOR){0}) V(mask);
typedef uint64_t V(bits) __attribute__((vector_size(8 * WIDTH)));

/* One instruction where x86 has it. <immintrin.h> would double a small kernel's compile time. */
#if WIDTH == 8 && defined __AVX512DQ__
#define X86_FMA(a, b, c) __builtin_ia32_vfmaddpd512_mask(a, b, c, 0xff, 4)
#define X86_ANY_ABOVE(a, b) __builtin_ia32_cmppd512_mask(a, b, 30, 0xff, 4)
#define X86_SIGNS(a) __builtin_ia32_cvtq2mask512((long long __attribute__((vector_size(64))))(a))
#elif WIDTH == 4 && defined __AVX__
#define X86_FMA(a, b, c) __builtin_ia32_vfmaddpd256(a, b, c)
#define X86_SIGNS(a) __builtin_ia32_movmskpd256(a)
#define X86_MAX(a, b) __builtin_ia32_maxpd256(a, b)
#define X86_BLEND(a, b, signs) __builtin_ia32_blendvpd256(a, b, signs)
#elif WIDTH == 2 && defined __SSE2__
#define X86_FMA(a, b, c) __builtin_ia32_vfmaddpd(a, b, c)
#define X86_SIGNS(a) __builtin_ia32_movmskpd(a)
#define X86_MAX(a, b) __builtin_ia32_maxpd(a, b)
#ifdef __SSE4_1__
#define X86_BLEND(a, b, signs) __builtin_ia32_blendvpd(a, b, signs)
#endif
#endif

INLINE VECTOR V(of)(double x)
{
    return x - (VECTOR){0};
}

INLINE VECTOR V(muladd)(VECTOR a, VECTOR b, VECTOR c)
{
#if !HAS_FMA
    return a * b + c;
#elif HAS_BUILTIN(__builtin_elementwise_fma) /* clang 22 has dropped the x86 built-ins for this */
    return __builtin_elementwise_fma(a, b, c);
#elif defined X86_FMA && defined __FMA__
    return X86_FMA(a, b, c);
#else
    for (int lane = 0; lane < WIDTH; lane++)
        c[lane] = __builtin_fma(a[lane], b[lane], c[lane]);
    return c;
#endif
}

INLINE VECTOR V(choose)(V(mask) condition, VECTOR yes, VECTOR no)
{
    return (VECTOR)((condition & (V(mask))yes) | (~condition & (V(mask))no));
}

INLINE VECTOR V(choose_if_odd)(V(bits) whole, VECTOR odd, VECTOR even)
{
#ifdef X86_BLEND
    return X86_BLEND(even, odd, (VECTOR)(whole << 63));
#else
    return V(choose)((V(mask))(-(whole & 1)), odd, even);
#endif
}

INLINE VECTOR V(abs)(VECTOR x)
{
    return (VECTOR)((V(bits))x & (UINT64_MAX >> 1));
}

/* b where a is NaN. */
INLINE VECTOR V(max)(VECTOR a, VECTOR b)
{
#if defined X86_MAX
    return X86_MAX(a, b);
#elif defined X86_FMA && defined __clang__
    return __builtin_ia32_maxpd512(a, b, 4);
#elif defined X86_FMA
    return __builtin_ia32_maxpd512_mask(a, b, b, 0xff, 4);
#else
    return V(choose)(a > b, a, b);
#endif
}

/* The lanes' sign bits, lane 0 lowest. */
INLINE unsigned V(signs)(VECTOR x)
{
#ifdef X86_SIGNS
    return (unsigned)X86_SIGNS(x);
#else
    unsigned signs = 0;
    for (int lane = 0; lane < WIDTH; lane++)
        signs |= (unsigned)(((V(bits))x)[lane] >> 63) << lane;
    return signs;
#endif
}

INLINE bool V(any)(V(mask) condition)
{
    return V(signs)((VECTOR)condition) != 0;
}

INLINE bool V(any_above)(VECTOR a, VECTOR b)
{
#ifdef X86_ANY_ABOVE
    return X86_ANY_ABOVE(a, b) != 0;
#else
    return V(any)(a > b);
#endif
}

#undef X86_SIGNS
#undef X86_FMA
#undef X86_ANY_ABOVE
#undef X86_MAX
#undef X86_BLEND
