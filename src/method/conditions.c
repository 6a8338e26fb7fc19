#include "method/conditions.h"

#include <math.h>
#include <stdio.h>

#include "expr/multiprecision.h"

static const double LARGEST_RELATIVE_MISS = 1e-3;

static double miss_of(mpfr_srcptr value, double denominator)
{
    mpfr_t miss;
    mpfr_init2(miss, WIDE_BITS);
    mpfr_set_ui(miss, denominator == 0 ? 0 : 1, MPFR_RNDN);
    if (denominator != 0)
        mpfr_div_d(miss, miss, denominator, MPFR_RNDN);
    mpfr_sub(miss, value, miss, MPFR_RNDN);
    double size = fabs(mpfr_get_d(miss, MPFR_RNDN));
    mpfr_clear(miss);
    return size;
}

bool condition_holds(OrderCheck *check, mpfr_srcptr value, double denominator, double scale)
{
    double miss = miss_of(value, denominator);
    if (!(miss <= fmin(check->tolerance, LARGEST_RELATIVE_MISS * scale)))
        return false;
    check->count++;
    check->residual = fmax(check->residual, miss);
    return true;
}

void condition_failed(OrderCheck *check, const char *left_side, mpfr_srcptr value,
                      double denominator)
{
    char right_side[32];
    snprintf(right_side, sizeof right_side, denominator > 1 ? "1/%.0f" : "%.0f", denominator);
    snprintf(check->failure, sizeof check->failure, "%s should be %s, but is %.9g (off by %.2g)",
             left_side, right_side, mpfr_get_d(value, MPFR_RNDN), miss_of(value, denominator));
}
