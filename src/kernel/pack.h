/* Mathematics on PACK_LANES doubles at once, with the same bits in each lane as scalar.h gives. */
#ifndef KERNEL_PACK_H
#define KERNEL_PACK_H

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

INLINE pack pack_sin(pack x)
{
    pack sine, cosine;
    pack_sincos(x, &sine, &cosine);
    return sine;
}

INLINE pack pack_cos(pack x)
{
    pack sine, cosine;
    pack_sincos(x, &sine, &cosine);
    return cosine;
}
#endif

INLINE pack pack_branch(pack g, pack above, pack below)
{
    return pack_choose(g > 0, above, pack_choose(g < 0, below, (above + below) / 2 + g));
}

#undef VECTOR
#undef V
#undef WIDTH

#endif
