/* Mathematics on PACK_LANES doubles at once, with the same bits in each lane as scalar.h gives. */
#ifndef KERNEL_NUMBER_PACK_H
#define KERNEL_NUMBER_PACK_H

#define VECTOR pack
#define V(name) pack_##name
#define WIDTH PACK_LANES
#include "vector.h"

#define BY_LANE_UNARY(name)                           \
    INLINE pack pack_##name(pack x)                   \
    {                                                 \
        for (int lane = 0; lane < PACK_LANES; lane++) \
            x[lane] = name(x[lane]);                  \
        return x;                                     \
    }
#define BY_LANE_BINARY(name)                          \
    INLINE pack pack_##name(pack x, pack y)           \
    {                                                 \
        for (int lane = 0; lane < PACK_LANES; lane++) \
            x[lane] = name(x[lane], y[lane]);         \
        return x;                                     \
    }
UNARY_FUNCTIONS(BY_LANE_UNARY)
BINARY_FUNCTIONS(BY_LANE_BINARY)

#if USE_LIBM
BY_LANE_UNARY(sin)
BY_LANE_UNARY(cos)

INLINE void pack_sincos(pack x, pack *sine, pack *cosine)
{
    *sine = pack_sin(x);
    *cosine = pack_cos(x);
}
#else
#include "sincos.h"

/* sin(x + quarters pi/2). Neighbouring members of an ensemble are mostly in the same quadrant, and
 * then one polynomial serves. The stages of one step are not, so they take no such branch. Packs
 * that take turns keep only the first, since the CPU would not foresee the others. */
INLINE pack pack_turned_sine(pack x, uint64_t quarters)
{
    pack size = pack_abs(x), z = x * x;
    if (MEMBER_LANES && !pack_any_above(size, pack_of(0.785)))
        return quarters ? pack_reduced_cos(z, (pack_bits){0}) : pack_reduced_sin(x, z);

    pack turns = pack_quarter_turns(x), r = pack_reduce(x, turns - ROUNDER, &z), value;
    pack_bits quadrant = (pack_bits)turns + quarters;
    unsigned odd = 1; /* mixed */
    if (MEMBER_LANES && !IN_TURNS)
        odd = pack_signs((pack)(quadrant << 63));
    r = pack_half_turned(r, quadrant);
    if (odd == (1U << PACK_LANES) - 1)
        value = pack_reduced_cos(z, quadrant);
    else if (odd == 0)
        value = pack_reduced_sin(r, z);
    else
        value = pack_choose_if_odd(quadrant, pack_reduced_cos(z, quadrant), pack_reduced_sin(r, z));
    if (__builtin_expect(pack_any_above(size, pack_of(REDUCIBLE)), 0))
        value = pack_mend_huge(x, value, quarters);
    return value;
}

INLINE pack pack_sin(pack x)
{
    return pack_turned_sine(x, 0);
}

INLINE pack pack_cos(pack x)
{
    return pack_turned_sine(x, 1);
}
#endif

INLINE pack pack_branch(pack g, pack above, pack below)
{
    return pack_choose(g > 0, above, pack_choose(g < 0, below, (above + below) / 2 + g));
}

INLINE pack pack_if_above(pack g, pack above, pack below)
{
    return pack_choose(g > 0, above, pack_choose(g <= 0, below, g));
}

INLINE pack pack_if_not_below(pack g, pack above, pack below)
{
    return pack_choose(g >= 0, above, pack_choose(g < 0, below, g));
}

#define BY_LANE(name, ...)                             \
    for (int lane = 0; lane < PACK_LANES; lane++)      \
        u[lane] = scalar_##name(u[lane], __VA_ARGS__); \
    return u

INLINE pack pack_remainder(pack u, pack m, pack v)
{
    BY_LANE(remainder, m[lane], v[lane]);
}

#ifdef USES_TABLES
INLINE pack pack_stretch(pack u, pack data)
{
    BY_LANE(stretch, data[0]);
}

INLINE pack pack_table(pack u, pack k, pack data)
{
    BY_LANE(table, k[lane], data[0]);
}

INLINE pack pack_table_slope(pack u, pack k, pack data)
{
    BY_LANE(table_slope, k[lane], data[0]);
}
#endif
#undef BY_LANE

INLINE pack pack_sech(pack x)
{
    return 1 / pack_cosh(x);
}

#undef VECTOR
#undef V
#undef WIDTH

#endif
