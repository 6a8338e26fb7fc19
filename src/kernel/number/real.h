/* The number types of a kernel, and their mathematics.
 *
 *   scalar    the sweep's precision; times and coefficients have this type
 *   pack      PACK_LANES doubles side by side
 *   real      what a stepper computes with: a scalar, or a pack of an ensemble's members
 *   measure   what energies are recorded in: real, but at least double
 *
 * REAL(sin) and so on name a function for a type. The generated source sets the macros that
 * choose among the cases here, and lists libm's functions in UNARY_FUNCTIONS and BINARY_FUNCTIONS.
 */
#ifndef KERNEL_NUMBER_REAL_H
#define KERNEL_NUMBER_REAL_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined __FMA__ || defined __ARM_FEATURE_FMA || defined __FP_FAST_FMA
#define HAS_FMA 1
#else
#define HAS_FMA 0
#endif

#ifdef __has_builtin
#define HAS_BUILTIN(name) __has_builtin(name)
#else
#define HAS_BUILTIN(name) 0
#endif

/* Unrolling is what lets the compiler drop zero coefficients and keep a state in registers. Under a
 * sanitizer, or in quad, whose arithmetic is all calls, it would only make compiling slow. */
#if SANITIZED || PRECISION_BITS > 64
#define INLINE static inline __attribute__((unused))
#define UNROLLED_FOR(clauses) for (clauses) /* NOLINT(*-macro-parentheses) */
#else
#define INLINE static inline __attribute__((always_inline, unused))
#define UNROLLED_FOR(clauses) _Pragma("GCC unroll 40") for (clauses) /* NOLINT(*-parentheses) */
#endif
#define OUTLINE static __attribute__((noinline, unused))

#define PASTE(a, b) PASTE_NOW(a, b)
#define PASTE_NOW(a, b) a##b

#if PRECISION_BITS == 24
typedef float scalar;
#define SUFFIX f
#define EPSILON FLT_EPSILON
#define SMALLEST FLT_MIN
#define LARGEST FLT_MAX
#else
#define SMALLEST DBL_MIN
#define LARGEST 1e300 /* states are recorded as doubles */
#if PRECISION_BITS == 53
typedef double scalar;
#define SUFFIX
#define EPSILON DBL_EPSILON
#elif PRECISION_BITS == LDBL_MANT_DIG
typedef long double scalar;
#define SUFFIX l
#define EPSILON ((double)LDBL_EPSILON)
#else
typedef __float128 scalar;
#define SUFFIX f128
#define EPSILON 0x1p-112
/* glibc has these, but declares them only to some compilers. */
#define DECLARE_UNARY(name) scalar name##f128(scalar);
#define DECLARE_BINARY(name) scalar name##f128(scalar, scalar);
UNARY_FUNCTIONS(DECLARE_UNARY)
BINARY_FUNCTIONS(DECLARE_BINARY)
scalar sinf128(scalar), cosf128(scalar);
#endif
#endif

/* A constant, from three doubles that add up to it. */
#if PRECISION_BITS <= 53
#define NUMBER(hi, mid, lo) (hi)
#else
#define NUMBER(hi, mid, lo) ((scalar)(hi) + ((scalar)(mid) + (scalar)(lo)))
#endif

#define VECTOR duo
#define V(name) duo_##name
#define WIDTH 2
#include "vector.h"

#include "sincos.h"
#undef VECTOR
#undef V
#undef WIDTH

#define SCALAR scalar
#define S(name) scalar_##name
#define SCALAR_BITS PRECISION_BITS
#include "scalar.h"

#if PACK_LANES > 1
#include "pack.h"
#endif

#if MEMBER_LANES
typedef pack real;
typedef pack_mask mask;
typedef pack_mask tally;
#define REAL(name) pack_##name
#else
typedef scalar real;
typedef int mask;
typedef uint64_t tally;
#define REAL(name) scalar_##name
#endif

#if PRECISION_BITS == 24
#define SCALAR double
#define S(name) double_##name
#define SCALAR_BITS 53
#define SUFFIX
#include "scalar.h" /* NOLINT(readability-duplicate-include): a template */
typedef double measure;
#define MEASURE(name) double_##name
#else
typedef real measure;
#define MEASURE(name) REAL(name)
#endif

#endif
