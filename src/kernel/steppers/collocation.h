/* Gauss collocation: find the stages' slopes F with F = f(t + c h, y + h A F), then move by h b F.
 * The solve is a fixed-point iteration from the last step's polynomial, in one of three forms:
 *
 *   first order    as above
 *   SECOND_ORDER   only the accelerations are unknown, and the positions follow from them, so a
 *                  pass gains two powers of h
 *   IN_PARTS       each pass renews the momenta first, and takes the speeds from the new ones
 *
 * The method is symplectic because b_i a_ij + b_j a_ji = b_i b_j, which a and b lose when they are
 * rounded; the energy then creeps. So the unknowns are the increments L_j = h b_j F_j, and the
 * stages are y + mu L, with mu_ij = a_ij / b_j. The condition becomes mu_ij + mu_ji = 1, which
 * rounded numbers can meet exactly (Antonana, Makazaga and Murua, 2017). */

/* What a solve leaves keeps its sign from step to step, and so is the other cause of creep. With 8
 * stages each pass gains so much that little is left, and one more would cost up to a fifth. */
#define REMAINDER (STAGES < 8 ? EPSILON / 64 : EPSILON / 4)
#define NEGLIGIBLE (STAGES < 8 ? EPSILON / 8 : EPSILON)
#include "steppers/iteration.h"

#define EACH_UNKNOWN(i) \
    EACH(i, DIM)        \
        if (is_unknown(i))

INLINE bool is_unknown(int state)
{
    return CANONICAL || !SECOND_ORDER || IS_VELOCITY(state);
}

/* Nystrom's form takes the positions straight from the accelerations, and does not wait for the
 * velocities. Rounded, it is exactly symplectic only for forces that use no velocity, so it does
 * not serve magnetic and Coriolis forces. Those need two coordinates. */
#define NYSTROM (SECOND_ORDER && !CANONICAL && (!VELOCITY_DEPENDENT || DOF == 1))

/* Matrices are by columns. The tables are for the step `h`. */
#define STEPPER_MEMORY
struct Memory {
    stage guess[DIM][GROUPS]; /* the next step's increments */
    scalar h_b[STAGES], h_c[STAGES], h;
    scalar h_eta[STAGES * STAGES], h_left[STAGES]; /* NYSTROM: h (A^2)_ij / b_j, and h - h c */
};

/* Rounds x, which is smaller than h, to a multiple of h's last bit, so that sums of such numbers
 * are exact. */
INLINE scalar on_grid(scalar x, scalar h)
{
    scalar shift = (x < 0) == (h < 0) ? h : -h;
    return (x + shift) - shift;
}

INLINE void scale_tables(struct Memory *memory, scalar h)
{
    scalar stretch = memory->h != 0 ? h / memory->h : 0;
    EACH_UNKNOWN(i)
        EACH_GROUP(g)
            memory->guess[i][g] *= stretch;
    memory->h = h;
    for (int s = 0; s < STAGES; s++) {
        memory->h_b[s] = h * gauss_b[s];
        memory->h_c[s] = on_grid(h * gauss_c[s], h);
        memory->h_left[s] = h - memory->h_c[s];
    }
    /* Nystrom's form is symplectic because eta_ij - eta_ji = c_i - c_j. */
    for (int i = 0; NYSTROM && i < STAGES; i++)
        for (int j = 0; j <= i; j++) {
            scalar small = on_grid(h * gauss_eta[i * STAGES + j], h);
            memory->h_eta[i * STAGES + j] = small;
            memory->h_eta[j * STAGES + i] = small + (memory->h_c[i] - memory->h_c[j]);
        }
}

INLINE stage increment_of(const RunState *run, int group, stage slope)
{
    return by_stage(run->memory->h_b, group) * slope;
}

INLINE void integrate(const real y[DIM], int i, const stage increments[GROUPS], StageStates at)
{
    stage values[GROUPS];
    EACH_GROUP(g)
        values[g] = stage_of(y[i]);
    add_matrix_product(values, gauss_mu, increments);
    EACH_GROUP(g)
        at[g][i] = values[g];
}

#if IN_PARTS
/* One pass: the increments at the stage values that the present ones give. The momenta in `at` are
 * carried from pass to pass. */
INLINE void next_increments(const RunState *run, const stage times[GROUPS], const real y[DIM],
                            StageStates at, stage increments[DIM][GROUPS], stage next[DIM][GROUPS])
{
    stage placed[GROUPS][AT_LEAST_ONE(PLACED)], out[DIM];
    EACH(i, DRIFTED_COUNT)
        integrate(y, DRIFTED(i), increments[DRIFTED(i)], at);
    EACH_GROUP(g) {
        model_place(run->constants, run->sides, times[g], at[g], NULL, placed[g]);
        model_force(run->constants, run->sides, times[g], at[g], placed[g], out);
        EACH(i, KICKED_COUNT)
            next[KICKED(i)][g] = increment_of(run, g, out[i]);
    }
    EACH(i, KICKED_COUNT)
        integrate(y, KICKED(i), next[KICKED(i)], at);
    EACH_GROUP(g) {
        model_speed(run->constants, run->sides, times[g], at[g], placed[g], out);
        EACH(i, DRIFTED_COUNT)
            next[DRIFTED(i)][g] = increment_of(run, g, out[i]);
    }
}
#else
/* Coordinate i at the stages, once its velocity is in `at`. */
INLINE void integrate_twice(const RunState *run, const real y[DIM], int i,
                            const stage kicks[GROUPS], StageStates at)
{
    int q = POSITION(i), v = VELOCITY(i);
    stage values[GROUPS];
    if (!NYSTROM) {
        EACH_GROUP(g)
            values[g] = increment_of(run, g, at[g][v]);
        integrate(y, q, values, at);
        return;
    }
    EACH_GROUP(g)
        values[g] = STAGE(muladd)(by_stage(run->memory->h_c, g), stage_of(y[v]), stage_of(y[q]));
    add_matrix_product(values, run->memory->h_eta, kicks);
    EACH_GROUP(g)
        at[g][q] = values[g];
}

/* One pass: the increments at the stage values that the present ones give. */
INLINE void next_increments(const RunState *run, const stage times[GROUPS], const real y[DIM],
                            StageStates at, stage increments[DIM][GROUPS], stage next[DIM][GROUPS])
{
    EACH_UNKNOWN(i)
        integrate(y, i, increments[i], at);
    EACH(i, SECOND_ORDER ? DOF : 0)
        integrate_twice(run, y, i, increments[VELOCITY(i)], at);
    EACH_GROUP(g) {
        stage out[DIM];
        model_stage_rhs(run->constants, run->sides, times[g], at[g], NULL, out);
        EACH_UNKNOWN(i)
            next[i][g] = increment_of(run, g, out[i]);
    }
}
#endif

/* What this step's polynomial gives for the next step's increments. */
INLINE void extrapolate(stage increments[DIM][GROUPS], stage ahead[DIM][GROUPS])
{
    EACH_UNKNOWN(i) {
        EACH_GROUP(g)
            ahead[i][g] = STAGE(of)(0);
        add_matrix_product(ahead[i], gauss_ahead, increments[i]);
    }
}

/* A stage may lie in a stiff contact that the step's start does not, and be far noisier. */
INLINE void raise_floors_at_stages(RunState *run, const Iteration *iteration, scalar t, scalar h,
                                   StageStates at, real floors[DIM])
{
    real states[STAGES][DIM];
    EACH(i, DIM) {
        stage values[GROUPS];
        EACH_GROUP(g)
            values[g] = at[g][i];
        UNROLLED_FOR(int s = 0; s < STAGES; s++)
            states[s][i] = at_stage(values, s);
    }
    for (int s = 0; s < STAGES; s++)
        raise_floors(run, iteration, t + run->memory->h_c[s], h, states[s], floors);
}

/* Iterates the lanes that are `wanted`, and gives those that did not converge. */
INLINE mask solve(RunState *run, scalar t, scalar h, const real y[DIM],
                  stage increments[DIM][GROUPS], mask wanted)
{
    Iteration iteration = iteration_start(wanted);
    real weights[DIM] = {0}, change;
    stage times[GROUPS];
    StageStates at;
    EACH_GROUP(g)
        times[g] = by_stage(run->memory->h_c, g) + t;
#ifdef STAGE_FORCINGS
    EACH_GROUP(g)
        model_forcing(run->constants, run->sides, times[g], NULL, NULL, at[g] + DIM);
#endif
    EACH(i, IN_PARTS ? KICKED_COUNT : 0)
        integrate(y, KICKED(i), increments[KICKED(i)], at);
    do {
        stage next[DIM][GROUPS], worst = STAGE(of)(0);
        next_increments(run, times, y, at, increments, next);
        count_evaluations(run, &iteration, STAGES);

        /* Sizes hardly change, and divisions are slow. */
        if (iteration.count % ITERATION_WINDOW == 0) {
            real floors[DIM];
            size_floors(run, &iteration, t, h, y, floors);
            if (is_last_window(&iteration))
                raise_floors_at_stages(run, &iteration, t, h, at, floors);
            EACH_UNKNOWN(i) {
                real reach =
                    REAL(abs)(at_stage(next[i], 0)) + REAL(abs)(at_stage(next[i], STAGES - 1));
                weights[i] = STAGES / (REAL(abs)(y[i]) + reach * (1 / gauss_b[0]) + floors[i]);
            }
        }
        EACH_UNKNOWN(i) {
            stage moved = STAGE(of)(0);
            EACH_GROUP(g) {
                moved = STAGE(max)(STAGE(abs)(next[i][g] - increments[i][g]), moved);
                increments[i][g] = MEMBER_LANES
                                       ? keep_unless(iteration.busy, next[i][g], increments[i][g])
                                       : next[i][g];
            }
            worst = STAGE(max)(moved * stage_of(weights[i]), worst);
        }
        change = largest_stage(worst);
    } while (iterate_again(&iteration, change));
    return iteration.busy;
}

/* How far coordinate i moves in the step, in the SECOND_ORDER form. */
INLINE real displacement(const RunState *run, const real y[DIM], int i, const stage kicks[GROUPS])
{
    const struct Memory *memory = run->memory;
    if (NYSTROM)
        return along(quadrature(memory->h_left, kicks), memory->h, y[VELOCITY(i)]);
    stage values[GROUPS];
    StageStates at;
    integrate(y, VELOCITY(i), kicks, at);
    EACH_GROUP(g)
        values[g] = at[g][VELOCITY(i)];
    return quadrature(memory->h_b, values);
}

INLINE void step(RunState *run, scalar t, scalar h, real y[DIM])
{
    struct Memory *memory = run->memory;
    if (h != memory->h)
        scale_tables(memory, h);

    const stage zero = STAGE(of)(0);
    stage increments[DIM][GROUPS];
    EACH_UNKNOWN(i)
        EACH_GROUP(g)
            increments[i][g] = run->fresh ? zero : memory->guess[i][g];

    /* A guess carried over a kink or a long step can be wild, so a failure gets a second try. */
    real moves[DIM] = {0};
    mask wanted = is_finite(y);
    for (int tries = 0;; tries++) {
        mask failed = solve(run, t, h, y, increments, wanted);
        EACH_UNKNOWN(i)
            moves[i] = total(increments[i]);
        wanted &= failed | (is_finite(moves) == 0);
        if (__builtin_expect(!REAL(any)(wanted), 1) || tries == 1)
            break;
        EACH_UNKNOWN(i)
            EACH_GROUP(g)
                increments[i][g] = keep_unless(wanted, zero, increments[i][g]);
    }
    run->unsolved |= wanted;

    if (SECOND_ORDER && !CANONICAL)
        EACH(i, DOF)
            moves[POSITION(i)] = displacement(run, y, i, increments[VELOCITY(i)]);
    EACH(i, DIM)
        advance(run, y, i, 1, moves[i]);
    extrapolate(increments, memory->guess);
}
