#include "reference/jacobi.h"

#include "expr/multiprecision.h"

enum { MEAN_LIMIT = 40 }; /* Each mean doubles the digits. */

Jacobi jacobi_new(mpfr_srcptr complement)
{
    mpfr_prec_t bits = mpfr_get_prec(complement);
    mpfr_ptr a = mp_array_new(MEAN_LIMIT, bits), b = mp_array_new(MEAN_LIMIT, bits);
    mpfr_t gap;
    mpfr_init2(gap, bits);
    mpfr_set_ui(a, 1, MPFR_RNDN);
    mpfr_sqrt(b, complement, MPFR_RNDN);
    size_t n = 0;
    for (; n + 1 < MEAN_LIMIT; n++) {
        mpfr_sub(gap, a + n, b + n, MPFR_RNDN);
        if (mpfr_zero_p(gap) || mpfr_get_exp(gap) < mpfr_get_exp(a + n) - bits + 4)
            break;
        mpfr_add(a + n + 1, a + n, b + n, MPFR_RNDN);
        mpfr_div_2ui(a + n + 1, a + n + 1, 1, MPFR_RNDN);
        mpfr_mul(b + n + 1, a + n, b + n, MPFR_RNDN);
        mpfr_sqrt(b + n + 1, b + n + 1, MPFR_RNDN);
    }
    mpfr_clear(gap);
    return (Jacobi){.arithmetic = a, .geometric = b, .last = n};
}

void jacobi_free(Jacobi *jacobi)
{
    mp_array_free(jacobi->arithmetic, MEAN_LIMIT);
    mp_array_free(jacobi->geometric, MEAN_LIMIT);
}

void jacobi_quarter_period(const Jacobi *jacobi, mpfr_ptr out)
{
    mpfr_const_pi(out, MPFR_RNDN);
    mpfr_div(out, out, jacobi->arithmetic + jacobi->last, MPFR_RNDN);
    mpfr_div_2ui(out, out, 1, MPFR_RNDN);
}

void jacobi_integral(const Jacobi *jacobi, mpfr_ptr phi)
{
    mpfr_t sine, cosine, top, bottom;
    mpfr_inits2(mpfr_get_prec(phi), sine, cosine, top, bottom, (mpfr_ptr)NULL);
    for (size_t n = 0; n < jacobi->last; n++) {
        /* Landen's phi + atan(b/a tan phi), in a form that needs no choice of branch:
         * 2 phi - atan((a - b) sin 2 phi / (a + b + (a - b) cos 2 phi)). */
        mpfr_srcptr a = jacobi->arithmetic + n, b = jacobi->geometric + n;
        mpfr_mul_2ui(phi, phi, 1, MPFR_RNDN);
        mpfr_sin_cos(sine, cosine, phi, MPFR_RNDN);
        mpfr_sub(top, a, b, MPFR_RNDN);
        mpfr_add(bottom, a, b, MPFR_RNDN);
        mpfr_fma(bottom, top, cosine, bottom, MPFR_RNDN);
        mpfr_mul(top, top, sine, MPFR_RNDN);
        mpfr_atan2(top, top, bottom, MPFR_RNDN);
        mpfr_sub(phi, phi, top, MPFR_RNDN);
    }
    mpfr_div(phi, phi, jacobi->arithmetic + jacobi->last, MPFR_RNDN);
    mpfr_div_2ui(phi, phi, jacobi->last, MPFR_RNDN);
    mpfr_clears(sine, cosine, top, bottom, (mpfr_ptr)NULL);
}

void jacobi_amplitude(const Jacobi *jacobi, mpfr_ptr u)
{
    mpfr_t sine, ratio;
    mpfr_inits2(mpfr_get_prec(u), sine, ratio, (mpfr_ptr)NULL);
    mpfr_mul(u, u, jacobi->arithmetic + jacobi->last, MPFR_RNDN);
    mpfr_mul_2ui(u, u, jacobi->last, MPFR_RNDN);
    for (size_t n = jacobi->last; n > 0; n--) {
        /* phi becomes (phi + asin((a - b)/(a + b) sin phi)) / 2, with the means before. */
        mpfr_sub(ratio, jacobi->arithmetic + n - 1, jacobi->arithmetic + n, MPFR_RNDN);
        mpfr_div(ratio, ratio, jacobi->arithmetic + n, MPFR_RNDN);
        mpfr_sin(sine, u, MPFR_RNDN);
        mpfr_mul(sine, sine, ratio, MPFR_RNDN);
        mpfr_asin(sine, sine, MPFR_RNDN);
        mpfr_add(u, u, sine, MPFR_RNDN);
        mpfr_div_2ui(u, u, 1, MPFR_RNDN);
    }
    mpfr_clears(sine, ratio, (mpfr_ptr)NULL);
}
