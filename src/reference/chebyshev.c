#include "reference/chebyshev.h"

#include <float.h>
#include <math.h>
#include <pthread.h>
#include <stdbool.h>

enum { DEGREE = CHEBYSHEV_POINTS - 1 };

/* By term and point: the discrete cosine transform. By term and power: T_k(2s - 1). */
static double weights[CHEBYSHEV_POINTS][CHEBYSHEV_POINTS],
    shifted[CHEBYSHEV_POINTS][CHEBYSHEV_POINTS];

static void fill_tables(void)
{
    for (int k = 0; k <= DEGREE; k++)
        for (int j = 0; j <= DEGREE; j++) {
            double halved = (j % DEGREE ? 1 : 0.5) * (k % DEGREE ? 1 : 0.5);
            weights[k][j] =
                2 * halved / DEGREE * cos(M_PI * (k * (DEGREE - j) % (2 * DEGREE)) / DEGREE);
        }
    shifted[0][0] = 1;
    shifted[1][0] = -1;
    shifted[1][1] = 2;
    for (int k = 2; k <= DEGREE; k++)
        for (int p = 0; p <= k; p++)
            shifted[k][p] =
                (p > 0 ? 4 * shifted[k - 1][p - 1] : 0) - 2 * shifted[k - 1][p] - shifted[k - 2][p];
}

double chebyshev_point(size_t index)
{
    return (1 - cos(M_PI * (double)index / DEGREE)) / 2;
}

Interpolant interpolant_of(const double *values, size_t stride)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_tables);
    Interpolant interpolant = {.start = values[0]};
    for (size_t j = 0; j <= DEGREE; j++) {
        interpolant.size = fmax(interpolant.size, fabs(values[j * stride]));
        for (size_t k = 0; k <= DEGREE; k++)
            interpolant.terms[k] += weights[k][j] * (values[j * stride] - values[0]);
    }
    double tail = fabs(interpolant.terms[DEGREE]) + fabs(interpolant.terms[DEGREE - 1]);
    interpolant.tail = isfinite(tail) ? tail : NAN;
    return interpolant;
}

/* Also gives the derivative by s. */
static double evaluate(const Interpolant *interpolant, double s, double *slope)
{
    /* Clenshaw's recurrence, for the first kind of polynomial and for the second. */
    double x = 2 * s - 1, value[2] = {0}, rate[2] = {0};
    for (int k = DEGREE; k > 0; k--) {
        double next_value = interpolant->terms[k] + 2 * x * value[0] - value[1];
        double next_rate = k * interpolant->terms[k] + 2 * x * rate[0] - rate[1];
        value[1] = value[0];
        value[0] = next_value;
        rate[1] = rate[0];
        rate[0] = next_rate;
    }
    *slope = 2 * rate[0];
    return interpolant->start + (s == 0 ? 0 : interpolant->terms[0] + x * value[0] - value[1]);
}

double interpolant_at(const Interpolant *interpolant, double s)
{
    double slope;
    return evaluate(interpolant, s, &slope);
}

void interpolant_powers(const Interpolant *interpolant, double share, double *powers, size_t stride)
{
    powers[0] = interpolant->start;
    for (size_t p = 1; p <= DEGREE; p++) {
        double sum = 0;
        for (size_t k = p; k <= DEGREE; k++)
            sum += interpolant->terms[k] * shifted[k][p];
        powers[p * stride] = sum * pow(share, (double)p);
    }
}

double interpolant_first_dip(const Interpolant *interpolant, int sign, double depth, double *root)
{
    /* A bound on the second derivative tells how far the polynomial must stay above the depth. In
     * units of its size, so that nothing underflows. */
    double unit = fmax(interpolant->size, depth), bend = DBL_EPSILON, above = -1, s = 0;
    for (int k = 2; k <= DEGREE; k++)
        bend += fabs(interpolant->terms[k]) / unit * 4 * k * k * (k * k - 1) / 3;
    bool was_clear = false;
    for (;;) {
        double slope, value = sign * evaluate(interpolant, s, &slope);
        if (value <= -depth)
            break;
        if (s == 1)
            return INFINITY;
        was_clear = was_clear || value > depth;
        above = was_clear && value > 0 ? s : above;
        double room = (value / unit + 2 * depth / unit), fall = -sign * slope / unit;
        double reach = sqrt(fall * fall + 2 * bend * room);
        double safe = fall > 0 ? 2 * room / (reach + fall) : (reach - fall) / bend;
        s = fmin(1, s + fmax(safe, DBL_EPSILON));
    }
    *root = above < 0 ? 0 : s;
    for (int halving = 0; halving < DBL_MANT_DIG && above >= 0; halving++) {
        double middle = (above + *root) / 2;
        *(sign * interpolant_at(interpolant, middle) > 0 ? &above : root) = middle;
    }
    return s;
}
