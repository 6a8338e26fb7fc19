/* A number of up to 159 bits as a sum of doubles: how values of any precision cross interfaces. */
#ifndef BASE_WIDE_H
#define BASE_WIDE_H

/* `hi` alone is the nearest double. */
typedef struct {
    double hi, mid, lo;
} Wide;

static inline Wide wide_of(double value)
{
    return (Wide){value, 0, 0};
}

static inline Wide wide_abs(Wide value)
{
    return value.hi < 0 ? (Wide){-value.hi, -value.mid, -value.lo} : value;
}

/* a - b, to a double's relative accuracy however close they are. */
static inline double wide_difference(Wide a, Wide b)
{
    return (a.hi - b.hi) + a.mid - b.mid + (a.lo - b.lo);
}

#endif
