/* The Jacobian J, and linear systems with the matrix shift - h J, for a real or a complex shift. */
#ifndef KERNEL_STEPPERS_STIFF_LINEAR_H
#define KERNEL_STEPPERS_STIFF_LINEAR_H

INLINE double real_size(real x)
{
    return fabs((double)x);
}

INLINE bool real_is_zero(real x)
{
    return x == 0;
}

INLINE real real_product(real a, real b)
{
    return a * b;
}

/* c - a b */
INLINE real real_less_product(real c, real a, real b)
{
    return REAL(muladd)(-a, b, c);
}

INLINE real real_reciprocal(real x)
{
    return 1 / x;
}

/* C's own complex types do not reach quad with every compiler. */
typedef struct {
    real re, im;
} Complex;

INLINE double complex_size(Complex x)
{
    return real_size(x.re) + real_size(x.im);
}

INLINE bool complex_is_zero(Complex x)
{
    return x.re == 0 && x.im == 0;
}

INLINE Complex complex_product(Complex a, Complex b)
{
    return (Complex){REAL(muladd)(a.re, b.re, -a.im * b.im), REAL(muladd)(a.re, b.im, a.im * b.re)};
}

INLINE Complex complex_less_product(Complex c, Complex a, Complex b)
{
    return (Complex){REAL(muladd)(-a.re, b.re, REAL(muladd)(a.im, b.im, c.re)),
                     REAL(muladd)(-a.re, b.im, REAL(muladd)(-a.im, b.re, c.im))};
}

/* Scaled first, so that no square overflows. */
INLINE Complex complex_reciprocal(Complex x)
{
    real scale = 1 / (REAL(abs)(x.re) + REAL(abs)(x.im)), re = x.re * scale, im = x.im * scale;
    scale /= re * re + im * im;
    return (Complex){re * scale, -im * scale};
}

#define LU(name) real_##name
#define LU_ORDER DIM
#define ENTRY real
#define E(name) real_##name
#include "steppers/stiff/lu.h"

#define LU(name) complex_##name
#define LU_ORDER DIM
#define ENTRY Complex
#define E(name) complex_##name
#include "steppers/stiff/lu.h" /* NOLINT(readability-duplicate-include): a template */

/* A slope that is infinite, as sqrt's is at 0, would hold the state where it is. */
INLINE real finite_or_zero(real slope)
{
    return REAL(abs)(slope) < (scalar)LARGEST ? slope : 0;
}

typedef struct {
    real m[DIM][DIM];
} Jacobian;

INLINE void find_jacobian(RunState *run, scalar t, const real y[DIM], Jacobian *jacobian)
{
    run->jacobians++;
    memset(jacobian, 0, sizeof *jacobian);
    model_jacobian(run->constants, run->sides, t, y, NULL, (real *)jacobian);
    EACH(i, DIM)
        EACH(j, DIM)
            jacobian->m[i][j] = finite_or_zero(jacobian->m[i][j]);
}

INLINE void factor_real(real_Factors *lu, scalar shift, scalar h, const Jacobian *jacobian)
{
    EACH(i, DIM)
        EACH(j, DIM)
            lu->m[i][j] = along(i == j ? shift : 0, -h, jacobian->m[i][j]);
    real_factor(lu);
}

INLINE void factor_complex(complex_Factors *lu, Complex shift, scalar h, const Jacobian *jacobian)
{
    EACH(i, DIM)
        EACH(j, DIM)
            lu->m[i][j] = (Complex){along(i == j ? shift.re : 0, -h, jacobian->m[i][j]),
                                    i == j ? shift.im : 0};
    complex_factor(lu);
}

#endif
