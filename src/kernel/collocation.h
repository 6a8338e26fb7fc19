/* Gauss collocation: find the stages' slopes F with F = f(t + c h, y + h A F), then move by h b F.
 * The solve is a fixed-point iteration from the last step's polynomial, in one of three forms:
 *
 *   first order    as above
 *   SECOND_ORDER   only the accelerations are unknown, and the positions q + c h v + h^2 A^2 F
 * follow from them, so a pass gains two powers of h CANONICAL      each pass renews the momenta
 * first, and takes the speeds from the new ones */
#include "iteration.h"

#define EACH_UNKNOWN(i) \
    EACH(i, DIM)        \
        if (is_unknown(i))

INLINE bool is_unknown(int state)
{
    return CANONICAL || !SECOND_ORDER || IS_VELOCITY(state);
}

#define STEPPER_MEMORY
struct Memory {
    stage slopes[DIM][GROUPS];
    scalar h_a[STAGES * STAGES], h2_a2[STAGES * STAGES]; /* by columns, for the step `h` */
    scalar h;
};

INLINE void scale_tables(struct Memory *memory, scalar h)
{
    memory->h = h;
    for (int i = 0; i < STAGES * STAGES; i++) {
        memory->h_a[i] = h * gauss_a[i];
        memory->h2_a2[i] = h * (h * gauss_a2[i]);
    }
}

/* One pass: the slopes at the stage values that the present slopes give. */
INLINE void next_slopes(const Run *run, scalar t, scalar h, const real y[DIM],
                        stage slopes[DIM][GROUPS], stage next[DIM][GROUPS])
{
    const struct Memory *memory = run->memory;
    stage times[GROUPS], at[GROUPS][DIM];
    EACH_GROUP(g) {
        times[g] = STAGE(muladd)(by_stage(gauss_c, g), STAGE(of)(h), STAGE(of)(t));
        EACH_UNKNOWN(i)
            at[g][i] = times_matrix(stage_of(y[i]), memory->h_a, slopes[i], g);
        if (SECOND_ORDER && !CANONICAL)
            EACH(i, DOF) {
                int q = POSITION(i), v = VELOCITY(i);
                stage coasted =
                    STAGE(muladd)(by_stage(gauss_c, g) * h, stage_of(y[v]), stage_of(y[q]));
                at[g][q] = times_matrix(coasted, memory->h2_a2, slopes[v], g);
            }
    }
#if CANONICAL
    stage placed[GROUPS][AT_LEAST_ONE(PLACED)], out[DOF];
    EACH_GROUP(g) {
        model_place(run->constants, run->sides, times[g], at[g], NULL, placed[g]);
        model_force(run->constants, run->sides, times[g], at[g], placed[g], out);
        EACH(i, DOF)
            next[VELOCITY(i)][g] = out[i];
    }
    EACH_GROUP(g) {
        EACH(i, DOF)
            at[g][VELOCITY(i)] =
                times_matrix(stage_of(y[VELOCITY(i)]), memory->h_a, next[VELOCITY(i)], g);
        model_speed(run->constants, run->sides, times[g], at[g], placed[g], out);
        EACH(i, DOF)
            next[POSITION(i)][g] = out[i];
    }
#else
    EACH_GROUP(g) {
        stage out[DIM];
        model_stage_rhs(run->constants, run->sides, times[g], at[g], NULL, out);
        EACH_UNKNOWN(i)
            next[i][g] = out[i];
    }
#endif
}

/* Iterates the lanes that are `wanted`, and gives those that did not converge. */
INLINE mask solve(Run *run, scalar t, scalar h, const real y[DIM], stage slopes[DIM][GROUPS],
                  mask wanted)
{
    Iteration iteration = iteration_start(wanted);
    real weights[DIM] = {0}, change;
    do {
        stage next[DIM][GROUPS], worst = STAGE(of)(0);
        next_slopes(run, t, h, y, slopes, next);
        count_evaluations(run, &iteration, STAGES);

        if (iteration.count % 16 == 0) { /* sizes hardly change, and divisions are slow */
            real floor = size_floor(&iteration, y);
            EACH_UNKNOWN(i) {
                real reach =
                    REAL(abs)(at_stage(next[i], 0)) + REAL(abs)(at_stage(next[i], STAGES - 1));
                weights[i] = scalar_abs(h) / (REAL(abs)(y[i]) + scalar_abs(h) * reach + floor);
            }
        }
        EACH_UNKNOWN(i) {
            stage moved = STAGE(of)(0);
            EACH_GROUP(g) {
                moved = STAGE(max)(STAGE(abs)(next[i][g] - slopes[i][g]), moved);
                slopes[i][g] = MEMBER_LANES ? keep_unless(iteration.busy, next[i][g], slopes[i][g])
                                            : next[i][g];
            }
            worst = STAGE(max)(moved * stage_of(weights[i]), worst);
        }
        change = largest_stage(worst);
    } while (iterate_again(&iteration, change));
    return iteration.busy;
}

INLINE void step(Run *run, scalar t, scalar h, real y[DIM])
{
    struct Memory *memory = run->memory;
    if (h != memory->h)
        scale_tables(memory, h);

    const stage zero = STAGE(of)(0);
    stage slopes[DIM][GROUPS];
    EACH_UNKNOWN(i)
        EACH_GROUP(g)
            slopes[i][g] =
                run->fresh ? zero : times_matrix(zero, gauss_ahead, memory->slopes[i], g);

    /* A guess carried over a kink or a long step can be wild, so a failure gets a second try. */
    real mean[DIM] = {0};
    mask wanted = is_finite(y);
    for (int tries = 0;; tries++) {
        mask failed = solve(run, t, h, y, slopes, wanted);
        EACH_UNKNOWN(i)
            mean[i] = quadrature(gauss_b, slopes[i]);
        wanted &= failed | (is_finite(mean) == 0);
        if (__builtin_expect(!REAL(any)(wanted), 1) || tries == 1)
            break;
        EACH_UNKNOWN(i)
            EACH_GROUP(g)
                slopes[i][g] = keep_unless(wanted, zero, slopes[i][g]);
    }
    run->unsolved |= wanted;

    if (SECOND_ORDER && !CANONICAL)
        EACH(i, DOF)
            mean[POSITION(i)] = along(y[VELOCITY(i)], h, quadrature(gauss_ba, slopes[VELOCITY(i)]));
    EACH(i, DIM)
        advance(run, y, i, h, mean[i]);
    EACH_UNKNOWN(i)
        EACH_GROUP(g)
            memory->slopes[i][g] = slopes[i][g];
}
