/* A value at each stage of a collocation method, as stage[GROUPS]. In a single run in double
 * precision the stages lie side by side in vector lanes; otherwise each has a `real` of its own.
 * Sums are taken in the same order either way, so the layout changes no bit. */
#ifndef KERNEL_STAGE_H
#define KERNEL_STAGE_H

#if PACK_LANES > 1 && !MEMBER_LANES
typedef pack stage;
#define STAGE(name) pack_##name
#define STAGE_LANES PACK_LANES
#define GROUPS (STAGES / PACK_LANES)

INLINE stage stage_of(real x)
{
    return pack_of(x);
}

INLINE real at_stage(const stage values[GROUPS], int s)
{
    return values[s / PACK_LANES][s % PACK_LANES];
}

/* One group's part of a table with a number for each stage. */
INLINE stage by_stage(const scalar table[STAGES], int group)
{
    stage part;
    memcpy(&part, table + group * PACK_LANES, sizeof part);
    return part;
}

INLINE stage keep_unless(mask busy, stage fresh, stage old)
{
    return busy ? fresh : old;
}

INLINE real largest_stage(stage x)
{
#if PACK_LANES == 8
    x = pack_max(x, __builtin_shufflevector(x, x, 4, 5, 6, 7, 0, 1, 2, 3));
    x = pack_max(x, __builtin_shufflevector(x, x, 2, 3, 0, 1, 6, 7, 4, 5));
#elif PACK_LANES == 4
    x = pack_max(x, __builtin_shufflevector(x, x, 2, 3, 0, 1));
#endif
    return scalar_max(x[0], x[1]);
}
#else
typedef real stage;
#define STAGE(name) REAL(name)
#define STAGE_LANES 1
#define GROUPS STAGES

INLINE stage stage_of(real x)
{
    return x;
}

INLINE real at_stage(const stage values[GROUPS], int s)
{
    return values[s];
}

INLINE stage by_stage(const scalar table[STAGES], int group)
{
    return REAL(of)(table[group]);
}

INLINE stage keep_unless(mask busy, stage fresh, stage old)
{
    return REAL(choose)(busy, fresh, old);
}

INLINE real largest_stage(stage x)
{
    return x;
}
#endif

#define EACH_GROUP(g) UNROLLED for (int g = 0; g < GROUPS; g++) /* NOLINT(*-macro-parentheses) */

/* sum += M values, where row s of `columns` is column s of M. */
INLINE void add_matrix_product(stage sum[GROUPS], const scalar *columns, const stage values[GROUPS])
{
    /* A lone unknown waits for this product, so it gets several running sums. Several unknowns keep
     * the vector units busy, so they spread each value over the lanes by a load, not a shuffle. */
    enum { SUMS = DIM > 2 ? 1 : (STAGES + 3) / 4 };
    real each[STAGES];
    UNROLLED for (int s = 0; s < STAGES; s++) each[s] = at_stage(values, s);
    if (STAGE_LANES > 1 && DIM > 2) {
        memcpy(each, values, sizeof each);
        __asm__("" : "+m"(each));
    }
    EACH_GROUP(g) {
        stage sums[SUMS] = {sum[g]};
        UNROLLED for (int s = 0; s < STAGES; s++)
        {
            stage column = by_stage(columns + s * STAGES, g), value = stage_of(each[s]);
            sums[s % SUMS] =
                s > 0 && s < SUMS ? column * value : STAGE(muladd)(column, value, sums[s % SUMS]);
        }
        UNROLLED for (int apart = SUMS / 2; apart > 0; apart /= 2)
            UNROLLED for (int s = 0; s < apart; s++) sums[s] += sums[s + apart];
        sum[g] = sums[0];
    }
}

INLINE real quadrature(const scalar weights[STAGES], const stage values[GROUPS])
{
    real sums[2] = {REAL(of)(0), REAL(of)(0)};
    UNROLLED for (int s = 0; s < STAGES; s++) sums[s % 2] =
        s < 2 ? weights[s] * at_stage(values, s)
              : REAL(muladd)(REAL(of)(weights[s]), at_stage(values, s), sums[s % 2]);
    return STAGES > 1 ? sums[0] + sums[1] : sums[0];
}

#endif
