/* Jacobi's amplitude and its inverse, by the arithmetic-geometric mean. MPFR has neither. */
#ifndef REFERENCE_JACOBI_H
#define REFERENCE_JACOBI_H

#include <mpfr.h>
#include <stddef.h>

/* The means for one parameter m, in [0, 1). */
typedef struct {
    mpfr_ptr arithmetic, geometric;
    size_t last;
} Jacobi;

/* Takes 1 - m, which keeps its digits near the separatrix, and works at its precision. */
Jacobi jacobi_new(mpfr_srcptr complement);
void jacobi_free(Jacobi *jacobi);

/* K(m), F(phi | m) and am(u | m), for arguments of any size, in place. */
void jacobi_quarter_period(const Jacobi *jacobi, mpfr_ptr out);
void jacobi_integral(const Jacobi *jacobi, mpfr_ptr phi);
void jacobi_amplitude(const Jacobi *jacobi, mpfr_ptr u);

#endif
