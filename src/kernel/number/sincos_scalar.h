/* The inlined sine and cosine of one double, for scalar.h. A single run waits for each result, and
 * its angles stay in one quadrant for many steps. So where sincos.h selects, this branches: the CPU
 * predicts the branch, and need not wait for the quadrant. */

/* Keeps the compiler from turning a branch back into a selection. */
#define KEEP_BRANCH(value) __asm__("" : "+" FLOAT_REGISTER(value))
#if defined __x86_64__
#define FLOAT_REGISTER "x"
#elif defined __aarch64__
#define FLOAT_REGISTER "w"
#else
#define FLOAT_REGISTER "m"
#endif

typedef struct {
    duo r, z;
    uint64_t quadrant;
    bool huge;
} S(Reduced);

INLINE S(Reduced) S(reduce)(double angle)
{
    duo x = duo_of(angle), turns = duo_quarter_turns(x);
    uint64_t k = ((duo_bits)turns)[0] - ((duo_bits)duo_of(ROUNDER))[0];
    S(Reduced) reduced = {x, x * x, k, false};
    if (k == 0)
        return reduced;
    if (k + 1 <= 2) {
        duo sign = (duo)(((duo_bits)x & (1ULL << 63)) | (duo_bits)duo_of(1));
        KEEP_BRANCH(sign);
        reduced.r = duo_reduce(x, sign, &reduced.z);
    } else {
        reduced.r = duo_reduce(x, turns - ROUNDER, &reduced.z);
        reduced.huge = fabs(angle) > REDUCIBLE;
    }
    return reduced;
}

INLINE double S(signed_for)(duo value, uint64_t quadrant)
{
    return ((duo)((duo_bits)value ^ (duo_bits){(quadrant & 2) << 62, 0}))[0];
}

/* The sine of the reduced angle plus this many quarter turns. */
INLINE double S(turned_sine)(S(Reduced) reduced, uint64_t quadrant)
{
    duo value;
    if (quadrant & 1) {
        value = duo_reduced_cos(reduced.z, (duo_bits){0});
        KEEP_BRANCH(value);
    } else {
        value = duo_reduced_sin(reduced.r, reduced.z);
    }
    return S(signed_for)(value, quadrant);
}

SINE_LINKAGE double S(sin)(double x)
{
    S(Reduced) reduced = S(reduce)(x);
    return __builtin_expect(reduced.huge, 0) ? sin(x) : S(turned_sine)(reduced, reduced.quadrant);
}

SINE_LINKAGE double S(cos)(double x)
{
    S(Reduced) reduced = S(reduce)(x);
    return __builtin_expect(reduced.huge, 0) ? cos(x)
                                             : S(turned_sine)(reduced, reduced.quadrant + 1);
}

SINE_LINKAGE void S(sincos)(double x, double *sine, double *cosine)
{
    S(Reduced) reduced = S(reduce)(x);
    if (__builtin_expect(reduced.huge, 0)) {
        *sine = sin(x);
        *cosine = cos(x);
        return;
    }
    /* One copy of each polynomial: the compiler's time goes with the code that is inlined. */
    duo first = duo_reduced_sin(reduced.r, reduced.z),
        second = duo_reduced_cos(reduced.z, (duo_bits){0});
    if (reduced.quadrant & 1) {
        duo other = first;
        first = second;
        second = other;
        KEEP_BRANCH(first);
    }
    *sine = S(signed_for)(first, reduced.quadrant);
    *cosine = S(signed_for)(second, reduced.quadrant + 1);
}
