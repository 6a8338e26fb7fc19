/* Weighted sums of a step's slopes. The weights are constants and the loop is unrolled, so the
 * compiler drops the zero ones. */
#ifndef KERNEL_STEPPERS_WEIGHTS_H
#define KERNEL_STEPPERS_WEIGHTS_H

/* The sum over stages j < count of weight[j] * slopes[j][i]. */
INLINE real weighted(const scalar *weight, int count, real slopes[][DIM], int i)
{
    real sum = REAL(of)(0);
    bool first = true;
    UNROLLED_FOR(int j = 0; j < count; j++) {
        if (weight[j] == 0)
            continue;
        sum = first ? weight[j] * slopes[j][i] : along(sum, weight[j], slopes[j][i]);
        first = false;
    }
    return sum;
}

/* base + h * weighted(...). The newest slope is the one being waited for, so it is added last. */
INLINE real stage_value(real base, real h, const scalar *weight, int count, real slopes[][DIM],
                        int i)
{
    if (count > 1)
        base = along(base, h, weighted(weight, count - 1, slopes, i));
    return count > 0 && weight[count - 1] != 0
               ? along(base, h * weight[count - 1], slopes[count - 1][i])
               : base;
}

#endif
