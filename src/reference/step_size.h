/* How far a jet's series can be followed. Sizes and lengths are base-2 logarithms, since they
 * outrun a double's range. */
#ifndef REFERENCE_STEP_SIZE_H
#define REFERENCE_STEP_SIZE_H

#include "reference/jet.h"

/* Minus infinity for 0, and NaN for what is not finite. */
double log_size(mpfr_srcptr x);

/* The longest step that keeps each term within its allowance of `log_scale`. Every term counts,
 * not just the last few, which may happen to be 0. */
double convergent_step(const Jet *jet, mpfr_srcptr series, double log_scale);

/* The size of the largest term over a step. */
double largest_term(const Jet *jet, mpfr_srcptr series, double log_step);

/* Whether the middle terms outweigh the first few over a step, as they do past a pole. */
bool terms_grow(const Jet *jet, mpfr_srcptr series, double log_step);

/* The first term above `log_noise` over a step, which gives the series its sign just after the
 * start; order + 1 if there is none. */
size_t leading_term(const Jet *jet, mpfr_srcptr series, double log_step, double log_noise);

/* The longest step, up to `log_step`, in which the terms that oppose the leading one cannot take
 * more than 2^log_share of it. With all of it as the share, the series keeps its sign, so repeated
 * steps close in on its first root and can never pass a pair of them. */
double sign_keeping_step(const Jet *jet, mpfr_srcptr series, size_t leading, double log_share,
                         double log_step);

/* The longest step, up to `log_step`, that goes only about half of the way to a root, real or not.
 */
double step_short_of_a_root(const Jet *jet, mpfr_srcptr series, double log_step);

#endif
