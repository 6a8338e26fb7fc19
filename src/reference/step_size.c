#include "reference/step_size.h"

#include <math.h>

double log_size(mpfr_srcptr x)
{
    if (!mpfr_regular_p(x))
        return mpfr_zero_p(x) ? -INFINITY : NAN;
    long exponent;
    double fraction = mpfr_get_d_2exp(&exponent, x, MPFR_RNDN);
    return (double)exponent + log2(fabs(fraction));
}

double convergent_step(const Jet *jet, mpfr_srcptr series, double log_scale)
{
    double log_step = INFINITY;
    for (size_t k = 1; k <= jet->order; k++)
        if (mpfr_regular_p(series + k)) {
            double room = log_scale + jet_allowance(jet, k) - (double)mpfr_get_exp(series + k);
            log_step = fmin(log_step, room / k);
        }
    return log_step;
}

double largest_term(const Jet *jet, mpfr_srcptr series, double log_step)
{
    double largest = -INFINITY;
    for (size_t k = 0; k <= jet->order; k++)
        largest = fmax(largest, log_size(series + k) + k * log_step);
    return largest;
}

/* Roughly, among three terms in a row, since any two may be 0. */
static double largest_of_three(mpfr_srcptr series, size_t first, double log_step)
{
    double largest = -INFINITY;
    for (size_t k = first; k < first + 3; k++)
        if (mpfr_regular_p(series + k))
            largest = fmax(largest, (double)mpfr_get_exp(series + k) + k * log_step);
    return largest;
}

bool terms_grow(const Jet *jet, mpfr_srcptr series, double log_step)
{
    return largest_of_three(series, jet->order / 2, log_step) >
           largest_of_three(series, 0, log_step);
}

size_t leading_term(const Jet *jet, mpfr_srcptr series, double log_step, double log_noise)
{
    size_t k = 0;
    while (k <= jet->order && !(log_size(series + k) + k * log_step > log_noise))
        k++;
    return k;
}

/* Log2 of the opposing terms' sum against the leading term, and its derivative by log_step. */
static double opposition(const Jet *jet, mpfr_srcptr series, size_t leading, double log_step,
                         double *slope)
{
    double lead = log_size(series + leading), top = -INFINITY, sum = 0, weighted = 0;
    for (size_t k = leading + 1; k <= jet->order; k++) {
        if (!mpfr_regular_p(series + k) ||
            mpfr_signbit(series + k) == mpfr_signbit(series + leading))
            continue;
        double power = (double)(k - leading);
        double term = log_size(series + k) - lead + power * log_step;
        double new_top = fmax(top, term), rescale = exp2(top - new_top);
        sum = sum * rescale + exp2(term - new_top);
        weighted = weighted * rescale + power * exp2(term - new_top);
        top = new_top;
    }
    *slope = sum > 0 ? weighted / sum : 1;
    return top + log2(sum);
}

double sign_keeping_step(const Jet *jet, mpfr_srcptr series, size_t leading, double log_share,
                         double log_step)
{
    /* Newton's method on a convex function comes from above, so it aims a little low: by an amount
     * that differs between precisions, so that they do not stop equally short of a root. */
    double margin = 1e-12 * jet->bits;
    for (int round = 0; round < 100; round++) {
        double slope, excess = opposition(jet, series, leading, log_step, &slope) - log_share;
        if (excess < -margin / 2)
            break;
        log_step -= (excess + margin) / slope;
    }
    return log_step;
}

double step_short_of_a_root(const Jet *jet, mpfr_srcptr series, double log_step)
{
    /* Schroeder's step, c0 c1 / (c1^2 - 2 c0 c2), is the distance to a root of any multiplicity,
     * and is infinite for an exponential, which has none. It is 0 at a turning point, so a step
     * that keeps half of the value is allowed as well. */
    double log_first = log_size(series), log_second = log_size(series + 1);
    double bend = mpfr_sgn(series) * mpfr_sgn(series + 2) *
                  exp2(1 + log_first + log_size(series + 2) - 2 * log_second);
    double log_distance = log_first - log_second - log2(fabs(1 - bend));
    return fmin(log_step, fmax(log_distance - 1, sign_keeping_step(jet, series, 0, -1, log_step)));
}
