/* A value at each stage of a collocation method, as stage[GROUPS]. In a single run in double
 * precision the stages lie side by side in vector lanes; otherwise each has a `real` of its own.
 * Sums are taken in the same order either way, so the vector width changes no bit. */
#ifndef KERNEL_STEPPERS_STAGE_H
#define KERNEL_STEPPERS_STAGE_H

#if PACK_LANES > 1 && !MEMBER_LANES
typedef pack stage;
#define STAGE(name) pack_##name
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

/* For four lanes, gcc's own choice of shuffle takes twice as long on AMD's CPUs. */
#if PACK_LANES == 4 && defined __AVX__ && HAS_BUILTIN(__builtin_ia32_vperm2f128_pd256)
#define HALVES(x, low, high) __builtin_ia32_vperm2f128_pd256(x, x, (low) | (high) << 4)
#else
#define HALVES(x, low, high) \
    __builtin_shufflevector(x, x, 2 * (low), 2 * (low) + 1, 2 * (high), 2 * (high) + 1)
#endif

INLINE real largest_stage(stage x)
{
#if PACK_LANES == 8
    x = pack_max(x, __builtin_shufflevector(x, x, 4, 5, 6, 7, 0, 1, 2, 3));
    x = pack_max(x, __builtin_shufflevector(x, x, 2, 3, 0, 1, 6, 7, 4, 5));
#elif PACK_LANES == 4
    x = pack_max(x, HALVES(x, 1, 0));
#endif
    return scalar_max(x[0], x[1]);
}

/* At each stage s of the group, the value of stage s ^ flip. */
INLINE stage flipped(const stage values[GROUPS], int group, int flip)
{
    stage x = values[group ^ flip / PACK_LANES];
#if PACK_LANES == 8
    x = flip & 4 ? __builtin_shufflevector(x, x, 4, 5, 6, 7, 0, 1, 2, 3) : x;
    x = flip & 2 ? __builtin_shufflevector(x, x, 2, 3, 0, 1, 6, 7, 4, 5) : x;
    return flip & 1 ? __builtin_shufflevector(x, x, 1, 0, 3, 2, 5, 4, 7, 6) : x;
#elif PACK_LANES == 4
    x = flip & 2 ? HALVES(x, 1, 0) : x;
    return flip & 1 ? __builtin_shufflevector(x, x, 1, 0, 3, 2) : x;
#else
    return flip & 1 ? __builtin_shufflevector(x, x, 1, 0) : x;
#endif
}

/* Stage s's value, in every lane. */
INLINE stage everywhere(const stage values[GROUPS], int s)
{
#if PACK_LANES == 4
    stage x = values[s / 4];
    x = s & 2 ? HALVES(x, 1, 1) : HALVES(x, 0, 0);
    return s & 1 ? __builtin_shufflevector(x, x, 1, 1, 3, 3)
                 : __builtin_shufflevector(x, x, 0, 0, 2, 2);
#else
    return stage_of(at_stage(values, s));
#endif
}

/* Adds the upper half to the lower until one is left, as `weighted_stages` does with the groups. */
INLINE real sum_of_lanes(stage x)
{
#if PACK_LANES == 8
    x += __builtin_shufflevector(x, x, 4, 5, 6, 7, 0, 1, 2, 3);
    x += __builtin_shufflevector(x, x, 2, 3, 0, 1, 6, 7, 4, 5);
#elif PACK_LANES == 4
    x += HALVES(x, 1, 0);
#endif
    return x[0] + x[1];
}
#else
typedef real stage;
#define STAGE(name) REAL(name)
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

INLINE stage flipped(const stage values[GROUPS], int group, int flip)
{
    return values[group ^ flip];
}

INLINE stage everywhere(const stage values[GROUPS], int s)
{
    return values[s];
}

INLINE real sum_of_lanes(stage x)
{
    return x;
}
#endif

/* The states at the stages, by group. After them comes any forcing, which depends on time alone and
 * so is worked out once for all a step's passes. */
#ifdef STAGE_FORCINGS
typedef stage StageStates[GROUPS][DIM + STAGE_FORCINGS];
#else
typedef stage StageStates[GROUPS][DIM];
#endif

#define EACH_GROUP(g) UNROLLED_FOR(int g = 0; g < GROUPS; g++) /* NOLINT(*-macro-parentheses) */

/* Over a matrix's groups of rows and its columns. Two groups go together, which keeps the CPU busy
 * and still fits its registers. */
#define TOGETHER (GROUPS > 1 ? 2 : 1)
/* NOLINTBEGIN(bugprone-macro-parentheses): `g` and `s` are being declared */
#define EACH_ENTRY(g, s)                                     \
    UNROLLED_FOR(int top = 0; top < GROUPS; top += TOGETHER) \
        UNROLLED_FOR(int s = 0; s < STAGES; s++)             \
            UNROLLED_FOR(int g = top; g < top + TOGETHER; g++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* sum += M values, where row s of `columns` is column s of M. Two running sums halve the wait. */
INLINE void add_matrix_product(stage sum[GROUPS], const scalar *columns, const stage values[GROUPS])
{
    stage odd[GROUPS];
    EACH_ENTRY(g, s) {
        stage column = by_stage(columns + s * STAGES, g), value = everywhere(values, s);
        if (s % 2 == 0)
            sum[g] = STAGE(muladd)(column, value, sum[g]);
        else
            odd[g] = s == 1 ? column * value : STAGE(muladd)(column, value, odd[g]);
    }
#if STAGES > 1
    EACH_GROUP(g)
        sum[g] += odd[g];
#endif
}

INLINE real total(const stage values[GROUPS])
{
    real sums[2] = {REAL(of)(0), REAL(of)(0)};
    UNROLLED_FOR(int s = 0; s < STAGES; s++)
        sums[s % 2] = s < 2 ? at_stage(values, s) : sums[s % 2] + at_stage(values, s);
    return STAGES > 1 ? sums[0] + sums[1] : sums[0];
}

/* As `quadrature`, but summed in pairs, which takes fewer operations in lanes. */
INLINE real weighted_stages(const scalar weights[STAGES], const stage values[GROUPS])
{
    stage sums[GROUPS];
    EACH_GROUP(g)
        sums[g] = by_stage(weights, g) * values[g];
    UNROLLED_FOR(int half = GROUPS / 2; half > 0; half /= 2)
        UNROLLED_FOR(int g = 0; g < half; g++)
            sums[g] += sums[g + half];
    return sum_of_lanes(sums[0]);
}

INLINE real quadrature(const scalar weights[STAGES], const stage values[GROUPS])
{
    real sums[2] = {REAL(of)(0), REAL(of)(0)};
    UNROLLED_FOR(int s = 0; s < STAGES; s++)
        sums[s % 2] = s < 2 ? weights[s] * at_stage(values, s)
                            : REAL(muladd)(REAL(of)(weights[s]), at_stage(values, s), sums[s % 2]);
    return STAGES > 1 ? sums[0] + sums[1] : sums[0];
}

#endif
