/* Gauss collocation: find the stages' slopes F with F = f(t + c h, y + h A F), then move by h b F.
 * The solve is a fixed-point iteration from the last step's polynomial, in one of three forms:
 *
 *   first order    as above
 *   SECOND_ORDER   only the accelerations are unknown, and the positions q + c h v + h^2 A^2 F
 * follow from them, so a pass gains two powers of h CANONICAL      each pass renews the momenta
 * first, and takes the speeds from the new ones */

/* Any less gains nothing: the rounding of the coefficients then biases the energy as much. */
#define REMAINDER EPSILON
#include "iteration.h"

#define EACH_UNKNOWN(i) \
    EACH(i, DIM)        \
        if (is_unknown(i))

INLINE bool is_unknown(int state)
{
    return CANONICAL || !SECOND_ORDER || IS_VELOCITY(state);
}

/* With one unknown, a pass mostly waits on its own results. The idle units then start on the next
 * step, whose guess is half solved by the time that it is needed. */
#define LOOK_AHEAD \
    (DIM == 2 && SECOND_ORDER && !CANONICAL && STAGES == 8 && PACK_LANES > 1 && !MEMBER_LANES)

#define STEPPER_MEMORY
struct Memory {
    stage guess[DIM][GROUPS];                            /* the next step's slopes */
    scalar h_a[STAGES * STAGES], h2_a2[STAGES * STAGES]; /* by columns, for the step `h` */
    scalar h_c[STAGES], h;
#if LOOK_AHEAD /* what this step's slopes add to the next step's stages */
    scalar carried_to_positions[STAGES * STAGES], carried_to_velocities[STAGES * STAGES];
#endif
};

INLINE void scale_tables(struct Memory *memory, scalar h)
{
    memory->h = h;
    for (int s = 0; s < STAGES; s++)
        memory->h_c[s] = h * gauss_c[s];
    for (int i = 0; i < STAGES * STAGES; i++) {
        memory->h_a[i] = h * gauss_a[i];
        memory->h2_a2[i] = h * (h * gauss_a2[i]);
#if LOOK_AHEAD
        int from = i / STAGES, to = i % STAGES;
        memory->carried_to_velocities[i] = h * gauss_b[from];
        memory->carried_to_positions[i] = h * h * (gauss_ba[from] + gauss_c[to] * gauss_b[from]);
#endif
    }
}

/* The states at the stages, by group. */
typedef stage StageStates[GROUPS][DIM];

INLINE void integrate_slopes(const Run *run, const real y[DIM], int i, const stage slopes[GROUPS],
                             StageStates at)
{
    stage values[GROUPS];
    EACH_GROUP(g)
        values[g] = stage_of(y[i]);
    add_matrix_product(values, run->memory->h_a, slopes);
    EACH_GROUP(g)
        at[g][i] = values[g];
}

#if CANONICAL
/* One pass: the slopes at the stage values that the present slopes give. The momenta in `at` are
 * carried from pass to pass. */
INLINE void next_slopes(const Run *run, const stage times[GROUPS], const real y[DIM],
                        StageStates at, stage slopes[DIM][GROUPS], stage next[DIM][GROUPS])
{
    stage placed[GROUPS][AT_LEAST_ONE(PLACED)], out[DOF];
    EACH(i, DOF)
        integrate_slopes(run, y, POSITION(i), slopes[POSITION(i)], at);
    EACH_GROUP(g) {
        model_place(run->constants, run->sides, times[g], at[g], NULL, placed[g]);
        model_force(run->constants, run->sides, times[g], at[g], placed[g], out);
        EACH(i, DOF)
            next[VELOCITY(i)][g] = out[i];
    }
    EACH(i, DOF)
        integrate_slopes(run, y, VELOCITY(i), next[VELOCITY(i)], at);
    EACH_GROUP(g) {
        model_speed(run->constants, run->sides, times[g], at[g], placed[g], out);
        EACH(i, DOF)
            next[POSITION(i)][g] = out[i];
    }
}
#else
/* One pass: the slopes at the stage values that the present slopes give. */
INLINE void next_slopes(const Run *run, const stage times[GROUPS], const real y[DIM],
                        StageStates at, stage slopes[DIM][GROUPS], stage next[DIM][GROUPS])
{
    const struct Memory *memory = run->memory;
    EACH_UNKNOWN(i)
        integrate_slopes(run, y, i, slopes[i], at);
    EACH(i, SECOND_ORDER ? DOF : 0) {
        int q = POSITION(i), v = VELOCITY(i);
        stage values[GROUPS];
        EACH_GROUP(g)
            values[g] = STAGE(muladd)(by_stage(memory->h_c, g), stage_of(y[v]), stage_of(y[q]));
        add_matrix_product(values, memory->h2_a2, slopes[v]);
        EACH_GROUP(g)
            at[g][q] = values[g];
    }
    EACH_GROUP(g) {
        stage out[DIM];
        model_stage_rhs(run->constants, run->sides, times[g], at[g], NULL, out);
        EACH_UNKNOWN(i)
            next[i][g] = out[i];
    }
}
#endif

/* The slopes of this step's polynomial at the next step's stages. */
INLINE void extrapolate(stage slopes[DIM][GROUPS], stage ahead[DIM][GROUPS])
{
    EACH_UNKNOWN(i) {
        EACH_GROUP(g)
            ahead[i][g] = STAGE(of)(0);
        add_matrix_product(ahead[i], gauss_ahead, slopes[i]);
    }
}

#if LOOK_AHEAD
/* A pass for the next step, from where the present slopes would end this one. */
INLINE void look_ahead(Run *run, const stage times[GROUPS], const real y[DIM],
                       const stage slopes[GROUPS])
{
    struct Memory *memory = run->memory;
    stage positions[GROUPS], velocities[GROUPS], *guess = memory->guess[VELOCITY(0)];
    EACH_GROUP(g) {
        velocities[g] = stage_of(y[VELOCITY(0)]);
        positions[g] = STAGE(muladd)(by_stage(memory->h_c, g) + memory->h, velocities[g],
                                     stage_of(y[POSITION(0)]));
    }
    add_matrix_product(positions, memory->carried_to_positions, slopes);
    add_matrix_product(positions, memory->h2_a2, guess);
    add_matrix_product(velocities, memory->carried_to_velocities, slopes);
    add_matrix_product(velocities, memory->h_a, guess);
    EACH_GROUP(g) {
        stage at[DIM], out[DIM];
        at[POSITION(0)] = positions[g];
        at[VELOCITY(0)] = velocities[g];
        model_stage_rhs(run->constants, run->sides, times[g] + memory->h, at, NULL, out);
        guess[g] = out[VELOCITY(0)];
    }
    run->evaluations += STAGES;
}
#endif

/* Iterates the lanes that are `wanted`, and gives those that did not converge. */
INLINE mask solve(Run *run, scalar t, scalar h, const real y[DIM], stage slopes[DIM][GROUPS],
                  mask wanted)
{
    Iteration iteration = iteration_start(wanted);
    real weights[DIM] = {0}, change;
    stage times[GROUPS];
    StageStates at;
    EACH_GROUP(g)
        times[g] = by_stage(run->memory->h_c, g) + t;
    EACH(i, CANONICAL ? DOF : 0)
        integrate_slopes(run, y, VELOCITY(i), slopes[VELOCITY(i)], at);
    do {
        stage next[DIM][GROUPS], worst = STAGE(of)(0);
        next_slopes(run, times, y, at, slopes, next);
#if LOOK_AHEAD
        if (iteration.count == 0)
            extrapolate(slopes, run->memory->guess);
        look_ahead(run, times, y, slopes[VELOCITY(0)]);
#endif
        count_evaluations(run, &iteration, STAGES);

        if (iteration.count % ITERATION_WINDOW ==
            0) { /* sizes hardly change, and divisions are slow */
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
            slopes[i][g] = run->fresh ? zero : memory->guess[i][g];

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
    if (!LOOK_AHEAD)
        extrapolate(slopes, memory->guess);
}
