/* What a stepper works with. It comes after the generated system, whose functions all take
 * (constants, sides, t, y, placed, out).
 *
 * A stepper's header defines
 *
 *     void step(RunState *run, scalar t, scalar h, real y[DIM])                   for fixed steps,
 * or void adapt(RunState *run, scalar *t, scalar end, scalar *h, real y[DIM])    for adaptive ones,
 *
 * and, if it carries anything from step to step, STEPPER_MEMORY and struct Memory. Members in lanes
 * that choose their own steps have attempt_part and end_attempt (controller.h) in place of
 * `adapt`. IN_TURNS, those at fixed steps take a step as STEP_PARTS calls of step_part. */
#ifndef KERNEL_STEPPERS_RUN_H
#define KERNEL_STEPPERS_RUN_H

#include "abi.h"

/* Loops over the states, and over the pairs of a position and its velocity. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `i` is being declared */
#if DIM <= 12
#define EACH(i, count) UNROLLED_FOR(int i = 0; i < (count); i++)
#else
#define EACH(i, count) for (int i = 0; i < (count); i++)
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

/* C has no empty arrays. */
#define AT_LEAST_ONE(count) ((count) > 0 ? (count) : 1)

/* Step control is in doubles, whatever the precision, and members in lanes have one each. */
#if MEMBER_LANES
#define DOUBLE pack
#define DOUBLE_MATH(name) pack_##name
#define SPREAD(x) ((x) - (pack){0}) /* a pack, from a pack or a number */
#define WHERE(condition, yes, no) pack_choose(condition, SPREAD(yes), SPREAD(no))
#else
#define DOUBLE double
#define DOUBLE_MATH(name) name
/* NOLINTBEGIN(bugprone-macro-parentheses): each is a whole value, and exported as it stands */
#define SPREAD(x) x
#define WHERE(condition, yes, no) condition ? yes : no
/* NOLINTEND(bugprone-macro-parentheses) */
#endif
#ifdef EXPORTED
#pragma expand DOUBLE
#endif

typedef struct {
    real lost[DIM]; /* compensated summation: what the last addition dropped */
    tally evaluations;
    mask unsolved; /* an implicit solve has failed */
    Ending ending;
    bool fresh; /* the memory is void: this is the first step, or the state has been moved */
#ifdef FORCINGS
    bool follows;  /* other members have worked out the forcing */
    real *forcing; /* that of the next evaluation, and of the later ones in this step */
#endif
    uint64_t rejected, jacobians;
    Job *job;
    const real *constants; /* all that depends on the parameters alone */
    const scalar *sides;   /* with events located: each switch's side, +1 or -1, or 0 if free */
    struct Memory *memory;
} RunState;

INLINE void rhs(RunState *run, real t, const real y[DIM], real slope[DIM])
{
    run->evaluations += 1;
#ifdef FORCINGS
    if (!run->follows)
        model_forcing(run->constants, NULL, t, NULL, NULL, run->forcing);
    real given[DIM + FORCINGS];
    EACH(i, DIM + FORCINGS)
        given[i] = i < DIM ? y[i] : *run->forcing++;
    model_forced_rhs(run->constants, NULL, t, given, NULL, slope);
#else
    model_rhs(run->constants, run->sides, t, y, NULL, slope);
#endif
}

/* y + h * slope */
INLINE real along(real y, real h, real slope)
{
    return REAL(muladd)(h, slope, y);
}

/* y[i] += h * slope. Every stepper moves the state through here, which is what gives them all
 * Kahan's compensated summation. */
INLINE void advance(RunState *run, real y[DIM], int i, real h, real slope)
{
    if (COMPENSATED) {
        real increment = along(run->lost[i], h, slope), sum = y[i] + increment;
        real taken = sum - y[i]; /* Knuth's two-sum: exact even while y[i] passes through 0 */
        run->lost[i] = (y[i] - (sum - taken)) + (increment - taken);
        y[i] = sum;
    } else {
        y[i] = along(y[i], h, slope);
    }
}

#if MEMBER_LANES /* a time or a step may be the same for all the members */
#define rhs(run, t, y, slope) rhs(run, SPREAD(t), y, slope)
#define along(y, h, slope) along(y, SPREAD(h), slope)
#define advance(run, y, i, h, slope) advance(run, y, i, SPREAD(h), slope)
#endif

INLINE void copy_state(real to[DIM], const real from[DIM])
{
    EACH(i, DIM)
        to[i] = from[i];
}

INLINE mask is_finite(const real y[DIM])
{
    real size = REAL(abs)(y[0]);
    EACH(i, DIM - 1)
        size += REAL(abs)(y[i + 1]);
    return size < (scalar)LARGEST;
}

#endif
