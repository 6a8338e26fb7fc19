/* The Taylor recurrences that are too long to generate in line. x[n][column] is term n. */
#ifndef KERNEL_NUMBER_SERIES_H
#define KERNEL_NUMBER_SERIES_H

/* Where the argument of a root or a fractional power is 0, there is no series, unless the argument
 * stays 0. Either way the terms are taken as 0, and the check of the step's defect does the rest.
 */
INLINE scalar series_of_root(scalar rest, scalar root)
{
    return rest == 0 || root == 0 ? 0 : rest * (1 / (2 * root));
}

INLINE scalar series_of_product(int n, scalar x[][SERIES_NODES], int a, int b)
{
    scalar sum = 0;
    for (int j = 0; j <= n; j++)
        sum = scalar_muladd(x[j][a], x[n - j][b], sum);
    return sum;
}

/* By repeated squaring, with a column from `spare` on for each product. */
INLINE scalar series_of_whole_power(int n, scalar x[][SERIES_NODES], int base, unsigned exponent,
                                    int spare)
{
    int power = base;
    for (int bit = 30 - __builtin_clz(exponent); bit >= 0; bit--) {
        x[n][spare] = series_of_product(n, x, power, power);
        power = spare++;
        if (exponent >> bit & 1) {
            x[n][spare] = series_of_product(n, x, power, base);
            power = spare++;
        }
    }
    return x[n][power];
}

/* Term n > 0 of u = a^p, for a constant p. A whole power is a product, as it is when it is typed as
 * a number, and so passes through a = 0. Any other follows from a u' = p a' u. So does one too
 * large for the POWER_COLUMNS from `spare` on, whose terms at a = 0 vanish to beyond any order in
 * use. */
OUTLINE scalar series_of_power(int n, scalar x[][SERIES_NODES], int u, int a, scalar p, int spare)
{
    if (p >= 1 && p < 2 << POWER_COLUMNS / 2 && p == (scalar)(int)p) {
        if (n == 1)
            series_of_whole_power(0, x, a, (unsigned)p, spare);
        return series_of_whole_power(n, x, a, (unsigned)p, spare);
    }
    scalar sum = 0;
    for (int j = 1; j <= n; j++)
        sum = scalar_muladd((p * (scalar)j - (scalar)(n - j)) * x[j][a], x[n - j][u], sum);
    return x[0][a] == 0 ? 0 : sum / ((scalar)n * x[0][a]);
}

#endif
