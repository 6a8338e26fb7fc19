/* Written by scripts/sincos-coefficients. */
#ifndef KERNEL_NUMBER_SINCOS_CONSTANTS_H
#define KERNEL_NUMBER_SINCOS_CONSTANTS_H

/* clang-format off */
static const double two_over_pi = 0x1.45f306dc9c883p-1;

/* These add up to pi/2. */
static const double half_pi[] = {
    0x1.921fb54442d18p+0, /* 1.570796e+00 */
    0x1.1a62633145c07p-54, /* 6.123234e-17 */
    -0x1.f1976b7ed8fbcp-110, /* -1.497385e-33 */
};

/* So do these; but for the last, their products with k < 2^20 are exact. */
static const double half_pi_short[] = {
    0x1.921fb54400000p+0, /* 1.570796e+00 */
    0x1.0b4611a600000p-34, /* 6.077101e-11 */
    0x1.3198a2e000000p-69, /* 2.022266e-21 */
    0x1.b839a252049c1p-104, /* 8.478428e-32 */
};

/* sin r = r + r^3 P(r^2) */
static const double sine_terms[] = {
    -0x1.5555555555548p-3, /* -1.666667e-01 */
    0x1.111111110f7d0p-7, /* 8.333333e-03 */
    -0x1.a01a019bfdf04p-13, /* -1.984127e-04 */
    0x1.71de3567d497ep-19, /* 2.755731e-06 */
    -0x1.ae5e5a929b03cp-26, /* -2.505075e-08 */
    0x1.5d8fd1ff4bcc0p-33, /* 1.589623e-10 */
};

/* cos r = 1 - r^2/2 + r^4 Q(r^2) */
static const double cosine_terms[] = {
    0x1.555555555554bp-5, /* 4.166667e-02 */
    -0x1.6c16c16c14f91p-10, /* -1.388889e-03 */
    0x1.a01a019c844f2p-16, /* 2.480159e-05 */
    -0x1.27e4f7eac49d2p-22, /* -2.755731e-07 */
    0x1.1ee9d7b4cfd29p-29, /* 2.087570e-09 */
    -0x1.8fa499fe76c23p-37, /* -1.135854e-11 */
};

/* clang-format on */

#endif
