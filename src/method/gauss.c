/* Collocation on the nodes c of a Gauss-Legendre or a Gauss-Radau quadrature rule on [0, 1]:
 * a[i][j] is the integral from 0 to c[i] of the j-th Lagrange polynomial on those nodes. */
#include <math.h>

#include "base/memory.h"
#include "expr/multiprecision.h"
#include "method/coefficients.h"

enum { BITS = 256, NEWTON_STEPS = 10 }; /* each step doubles the guess's 2 correct digits */

/* P_n(x) by Bonnet's recurrence, and its slope by P'_k = k P_(k-1) + x P'_(k-1). */
static void legendre(mpfr_ptr value, mpfr_ptr slope, size_t degree, mpfr_srcptr x)
{
    mpfr_t before, term;
    mpfr_inits2(BITS, before, term, NULL);
    mpfr_set_zero(before, 1);
    mpfr_set_zero(slope, 1);
    mpfr_set_ui(value, 1, MPFR_RNDN);
    for (size_t k = 1; k <= degree; k++) {
        mpfr_mul_ui(term, value, k, MPFR_RNDN);
        mpfr_fma(slope, x, slope, term, MPFR_RNDN);
        mpfr_mul_ui(term, value, 2 * k - 1, MPFR_RNDN);
        mpfr_mul_ui(before, before, k - 1, MPFR_RNDN);
        mpfr_fms(before, x, term, before, MPFR_RNDN);
        mpfr_div_ui(before, before, k, MPFR_RNDN);
        mpfr_swap(before, value);
    }
    mpfr_clears(before, term, NULL);
}

static void find_node(mpfr_ptr node, mpfr_ptr weight, size_t index, size_t stages)
{
    mpfr_t x, value, slope;
    mpfr_inits2(BITS, x, value, slope, NULL);
    mpfr_set_d(x, -cos(M_PI * (index + 0.75) / (stages + 0.5)), MPFR_RNDN);
    for (int step = 0; step < NEWTON_STEPS; step++) {
        legendre(value, slope, stages, x);
        mpfr_div(value, value, slope, MPFR_RNDN);
        mpfr_sub(x, x, value, MPFR_RNDN);
    }
    mpfr_add_ui(node, x, 1, MPFR_RNDN);
    mpfr_div_ui(node, node, 2, MPFR_RNDN);

    /* 1 / ((1 - x^2) P'(x)^2) */
    mpfr_sqr(x, x, MPFR_RNDN);
    mpfr_ui_sub(x, 1, x, MPFR_RNDN);
    mpfr_sqr(slope, slope, MPFR_RNDN);
    mpfr_mul(weight, x, slope, MPFR_RNDN);
    mpfr_ui_div(weight, 1, weight, MPFR_RNDN);
    mpfr_clears(x, value, slope, NULL);
}

/* The quadrature rule itself, scaled to [0, end], integrates the polynomial exactly. A second
 * integral is the first, with the weight end - s. */
static Wide integrate_lagrange(mpfr_srcptr c, mpfr_srcptr b, size_t stages, mpfr_srcptr end,
                               size_t j, bool twice)
{
    mpfr_t sum, term, factor;
    mpfr_inits2(BITS, sum, term, factor, NULL);
    mpfr_set_zero(sum, 1);
    for (size_t k = 0; k < stages; k++) {
        mpfr_mul(term, end, b + k, MPFR_RNDN);
        if (twice) {
            mpfr_ui_sub(factor, 1, c + k, MPFR_RNDN);
            mpfr_mul(term, term, factor, MPFR_RNDN);
            mpfr_mul(term, term, end, MPFR_RNDN);
        }
        for (size_t m = 0; m < stages; m++) {
            if (m == j)
                continue;
            mpfr_fms(factor, end, c + k, c + m, MPFR_RNDN);
            mpfr_mul(term, term, factor, MPFR_RNDN);
            mpfr_sub(factor, c + j, c + m, MPFR_RNDN);
            mpfr_div(term, term, factor, MPFR_RNDN);
        }
        mpfr_add(sum, sum, term, MPFR_RNDN);
    }
    Wide integral = wide_from_mp(sum);
    mpfr_clears(sum, term, factor, NULL);
    return integral;
}

/* Takes the nodes and the weights over. */
static Coefficients collocation(mpfr_ptr c, mpfr_ptr b, size_t stages)
{
    Coefficients result = {.stages = stages,
                           .a = allocate(stages * stages, sizeof(Wide)),
                           .b = allocate(stages, sizeof(Wide)),
                           .c = allocate(stages, sizeof(Wide))};
    for (size_t i = 0; i < stages; i++) {
        result.c[i] = wide_from_mp(c + i);
        result.b[i] = wide_from_mp(b + i);
    }
    for (size_t i = 0; i < stages; i++)
        for (size_t j = 0; j < stages; j++)
            result.a[i * stages + j] = integrate_lagrange(c, b, stages, c + i, j, false);
    mp_array_free(c, stages);
    mp_array_free(b, stages);
    return result;
}

Coefficients gauss_coefficients(size_t stages)
{
    mpfr_ptr c = mp_array_new(stages, BITS), b = mp_array_new(stages, BITS);
    for (size_t i = 0; i < stages; i++)
        find_node(c + i, b + i, i, stages);
    return collocation(c, b, stages);
}

/* Lobatto's node `index`, of 1 to n. Those inside are the roots of P'_n, which Newton's method
 * finds with Legendre's equation, (1 - x^2) P'' = 2 x P' - n (n + 1) P. Gives the node's weight. */
static Wide find_lobatto_node(mpfr_ptr node, size_t index, size_t n)
{
    mpfr_t x, value, slope, term;
    mpfr_inits2(BITS, x, value, slope, term, NULL);
    mpfr_set_d(x, -cos(M_PI * index / n), MPFR_RNDN);
    for (int step = 0; index < n && step < NEWTON_STEPS; step++) {
        legendre(value, slope, n, x);
        mpfr_mul_ui(value, value, n * (n + 1) / 2, MPFR_RNDN);
        mpfr_fms(value, x, slope, value, MPFR_RNDN);
        mpfr_sqr(term, x, MPFR_RNDN);
        mpfr_ui_sub(term, 1, term, MPFR_RNDN);
        mpfr_mul(term, term, slope, MPFR_RNDN);
        mpfr_div(term, term, value, MPFR_RNDN);
        mpfr_div_ui(term, term, 2, MPFR_RNDN);
        mpfr_sub(x, x, term, MPFR_RNDN);
    }
    mpfr_add_ui(node, x, 1, MPFR_RNDN);
    mpfr_div_ui(node, node, 2, MPFR_RNDN);

    /* 1 / (n (n + 1) P(x)^2) */
    legendre(value, slope, n, x);
    mpfr_sqr(value, value, MPFR_RNDN);
    mpfr_mul_ui(value, value, n * (n + 1), MPFR_RNDN);
    mpfr_ui_div(value, 1, value, MPFR_RNDN);
    Wide weight = wide_from_mp(value);
    mpfr_clears(x, value, slope, term, NULL);
    return weight;
}

/* (2k + 1) P_k(2 node - 1) weight, for each k < n. */
static void fill_legendre_column(Wide *column, mpfr_srcptr node, mpfr_srcptr weight, size_t n)
{
    mpfr_t x, value, slope;
    mpfr_inits2(BITS, x, value, slope, NULL);
    mpfr_mul_ui(x, node, 2, MPFR_RNDN);
    mpfr_sub_ui(x, x, 1, MPFR_RNDN);
    for (size_t k = 0; k < n; k++) {
        legendre(value, slope, k, x);
        mpfr_mul_ui(value, value, 2 * k + 1, MPFR_RNDN);
        mpfr_mul(value, value, weight, MPFR_RNDN);
        column[k] = wide_from_mp(value);
    }
    mpfr_clears(x, value, slope, NULL);
}

static StepPoints step_points(mpfr_srcptr times, mpfr_srcptr c, mpfr_srcptr b, size_t n)
{
    StepPoints points = {allocate(n, sizeof(Wide)), allocate(n * n, sizeof(Wide)),
                         allocate(n * n, sizeof(Wide))};
    for (size_t i = 0; i < n; i++) {
        points.times[i] = wide_from_mp(times + i);
        for (size_t j = 0; j < n; j++) {
            points.once[j * n + i] = integrate_lagrange(c, b, n, times + i, j, false);
            points.twice[j * n + i] = integrate_lagrange(c, b, n, times + i, j, true);
        }
    }
    return points;
}

GaussLobatto gauss_lobatto_new(size_t stages)
{
    mpfr_ptr c = mp_array_new(stages, BITS), b = mp_array_new(stages, BITS),
             x = mp_array_new(stages, BITS);
    GaussLobatto rules = {.lobatto_weights = allocate(stages, sizeof(Wide)),
                          .to_legendre = allocate(stages * stages, sizeof(Wide))};
    for (size_t i = 0; i < stages; i++) {
        find_node(c + i, b + i, i, stages);
        fill_legendre_column(rules.to_legendre + i * stages, c + i, b + i, stages);
        rules.lobatto_weights[i] = find_lobatto_node(x + i, i + 1, stages);
    }
    rules.gauss = step_points(c, c, b, stages);
    rules.lobatto = step_points(x, c, b, stages);
    mp_array_free(c, stages);
    mp_array_free(b, stages);
    mp_array_free(x, stages);
    return rules;
}

void gauss_lobatto_free(GaussLobatto *rules)
{
    Wide *arrays[] = {rules->gauss.times,     rules->gauss.once,   rules->gauss.twice,
                      rules->lobatto.times,   rules->lobatto.once, rules->lobatto.twice,
                      rules->lobatto_weights, rules->to_legendre};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    *rules = (GaussLobatto){0};
}

/* (whole + roots * sqrt(6)) / divisor */
static void set_surd(mpfr_ptr out, long whole, long roots, long divisor)
{
    mpfr_sqrt_ui(out, 6, MPFR_RNDN);
    mpfr_mul_si(out, out, roots, MPFR_RNDN);
    mpfr_add_si(out, out, whole, MPFR_RNDN);
    mpfr_div_si(out, out, divisor, MPFR_RNDN);
}

Coefficients radau5_coefficients(void)
{
    static const struct {
        long node, weight, roots;
    } surds[] = {{4, 16, -1}, {4, 16, 1}, {10, 4, 0}};
    size_t stages = COUNT_OF(surds);
    mpfr_ptr c = mp_array_new(stages, BITS), b = mp_array_new(stages, BITS);
    for (size_t i = 0; i < stages; i++) {
        set_surd(c + i, surds[i].node, surds[i].roots, 10);
        set_surd(b + i, surds[i].weight, surds[i].roots, 36);
    }
    return collocation(c, b, stages);
}
