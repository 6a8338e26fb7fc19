/* The simple pendulum, theta'' = -w^2 sin theta, in closed form. With
 * k^2 = sin^2(theta/2) + (omega/2w)^2 and u = u0 + rate t:
 *
 *     swinging, k < 1    sin(theta/2) = k sn(u | k^2)    rate = w
 *     separatrix, k = 1  tan(theta/2) = sinh u           rate = +-w
 *     rotating, k > 1    theta/2 = am(u | 1/k^2)         rate = +-k w
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "expr/multiprecision.h"
#include "reference/jacobi.h"
#include "reference/jet.h"
#include "reference/solution.h"

enum { THETA, OMEGA, DIM };
/* A start whose k^2 is within 2^-SEPARATRIX_BITS of 1 is taken to be on the separatrix. */
enum { SEPARATRIX_BITS = 2048, CURVE_BITS = 72 };
/* To which the pieces are good, with the terms that they leave out. */
enum { TABLE_BITS = 56 };

typedef enum { BALANCED, SWINGING, SEPARATRIX, ROTATING } Regime;

typedef struct {
    Regime regime;
    bool backward; /* then it is the forward motion with omega reversed, before and after */
    mpfr_ptr values;
    size_t value_count;
    mpfr_t duration, w, k, rate, u0;
    mpfr_t turns;                   /* the whole turns in theta at the start, as an angle */
    mpfr_t complement;              /* 1 - k^2, and then 1 - m */
    mpfr_t sine, speed, half_angle; /* sin(theta/2), omega/2w and theta/2, less the turns */
    Jacobi jacobi;
} Pendulum;

/* w^2 is what the equations give as the deceleration at a right angle. */
static void find_frequency(Pendulum *p, const Inputs *inputs)
{
    mpfr_ptr state = mp_array_new(2 * DIM, mpfr_get_prec(p->w)), slope = state + DIM;
    mpfr_const_pi(state + THETA, MPFR_RNDN);
    mpfr_div_si(state + THETA, state + THETA, -2, MPFR_RNDN);
    tape_evaluate_mpfr(&inputs->rhs, p->duration, state, p->values, slope);
    if (p->backward)
        mpfr_neg(slope + OMEGA, slope + OMEGA, MPFR_RNDN);
    mpfr_sqrt(p->w, slope + OMEGA, MPFR_RNDN);
    mp_array_free(state, 2 * DIM);
}

/* All but what depends on the regime. */
static void pendulum_init(Pendulum *p, const Inputs *inputs, mpfr_prec_t bits)
{
    *p = (Pendulum){.backward = inputs->system->backward,
                    .value_count = inputs->system->parameter_count + DIM};
    p->values = mp_array_new(p->value_count, bits);
    mpfr_inits2(bits, p->duration, p->w, p->k, p->rate, p->u0, p->turns, p->complement, p->sine,
                p->speed, p->half_angle, (mpfr_ptr)NULL);
    inputs_exact(inputs, p->values, p->duration);
    find_frequency(p, inputs);

    mpfr_srcptr start = p->values + p->value_count - DIM;
    mpfr_const_pi(p->turns, MPFR_RNDN);
    mpfr_mul_2ui(p->turns, p->turns, 1, MPFR_RNDN);
    mpfr_remainder(p->half_angle, start + THETA, p->turns, MPFR_RNDN);
    mpfr_sub(p->turns, start + THETA, p->half_angle, MPFR_RNDN);
    mpfr_div_2ui(p->half_angle, p->half_angle, 1, MPFR_RNDN);
    mpfr_sin_cos(p->sine, p->complement, p->half_angle, MPFR_RNDN);
    mpfr_div(p->speed, start + OMEGA, p->w, MPFR_RNDN);
    mpfr_div_si(p->speed, p->speed, p->backward ? -2 : 2, MPFR_RNDN);
    mpfr_hypot(p->k, p->sine, p->speed, MPFR_RNDN);
    mpfr_fmms(p->complement, p->complement, p->complement, p->speed, p->speed, MPFR_RNDN);
}

static void pendulum_free(Pendulum *p)
{
    mpfr_clears(p->duration, p->w, p->k, p->rate, p->u0, p->turns, p->complement, p->sine, p->speed,
                p->half_angle, (mpfr_ptr)NULL);
    mp_array_free(p->values, p->value_count);
    jacobi_free(&p->jacobi);
}

static void pendulum_start(Pendulum *p, Regime regime)
{
    p->regime = regime;
    mpfr_copysign(p->rate, p->w, p->speed, MPFR_RNDN);
    if (regime == SWINGING) {
        mpfr_set(p->rate, p->w, MPFR_RNDN);
        mpfr_atan2(p->u0, p->sine, p->speed, MPFR_RNDN);
    } else if (regime == ROTATING) {
        mpfr_mul(p->rate, p->rate, p->k, MPFR_RNDN);
        mpfr_div(p->complement, p->complement, p->k, MPFR_RNDN);
        mpfr_div(p->complement, p->complement, p->k, MPFR_RNDN);
        mpfr_neg(p->complement, p->complement, MPFR_RNDN);
        mpfr_set(p->u0, p->half_angle, MPFR_RNDN);
    } else {
        mpfr_div(p->u0, p->sine, p->speed, MPFR_RNDN); /* cos(theta/2) is |speed| here */
        mpfr_copysign(p->u0, p->u0, p->sine, MPFR_RNDN);
        mpfr_asinh(p->u0, p->u0, MPFR_RNDN);
        return;
    }
    p->jacobi = jacobi_new(p->complement);
    jacobi_integral(&p->jacobi, p->u0);
}

/* Given u in `angle`, leaves theta/2 less the turns there, and omega/(2 rate) in `speed`. */
static void solve_regime(const Pendulum *p, mpfr_ptr angle, mpfr_ptr speed)
{
    if (p->regime == SEPARATRIX) {
        mpfr_sech(speed, angle, MPFR_RNDN);
        mpfr_sinh(angle, angle, MPFR_RNDN);
        mpfr_atan(angle, angle, MPFR_RNDN);
        return;
    }
    jacobi_amplitude(&p->jacobi, angle);
    if (p->regime == SWINGING) {
        mpfr_cos(speed, angle, MPFR_RNDN);
        mpfr_mul(speed, speed, p->k, MPFR_RNDN);
        mpfr_sin(angle, angle, MPFR_RNDN);
        mpfr_mul(angle, angle, p->k, MPFR_RNDN);
        mpfr_asin(angle, angle, MPFR_RNDN);
    } else {
        mpfr_sin(speed, angle, MPFR_RNDN);
        mpfr_div(speed, speed, p->k, MPFR_RNDN);
        mpfr_sqr(speed, speed, MPFR_RNDN);
        mpfr_ui_sub(speed, 1, speed, MPFR_RNDN);
        mpfr_sqrt(speed, speed, MPFR_RNDN);
    }
}

static void pendulum_at(const Pendulum *p, mpfr_srcptr t, Wide *state)
{
    if (p->regime == BALANCED) {
        state[THETA] = wide_from_mp(p->values + p->value_count - DIM + THETA);
        state[OMEGA] = wide_of(0);
        return;
    }
    mpfr_t angle, speed;
    mpfr_inits2(mpfr_get_prec(p->w), angle, speed, (mpfr_ptr)NULL);
    mpfr_fma(angle, p->rate, t, p->u0, MPFR_RNDN);
    solve_regime(p, angle, speed);
    mpfr_mul_2ui(angle, angle, 1, MPFR_RNDN);
    mpfr_add(angle, angle, p->turns, MPFR_RNDN);
    mpfr_mul_si(speed, speed, p->backward ? -2 : 2, MPFR_RNDN);
    mpfr_mul(speed, speed, p->rate, MPFR_RNDN);
    state[THETA] = wide_from_mp(angle);
    state[OMEGA] = wide_from_mp(speed);
    mpfr_clears(angle, speed, (mpfr_ptr)NULL);
}

/* The time after which the motion repeats, which goes in the dense output, or has come to rest. */
static double span_to_tabulate(const Pendulum *p, DenseOutput *dense)
{
    const double u_at_rest = 45; /* e^-45 is nothing beside a double */
    double rate = mpfr_get_d(p->rate, MPFR_RNDN), duration = mpfr_get_d(p->duration, MPFR_RNDN);
    if (p->regime == BALANCED)
        return fmin(duration, 1 / fabs(rate));
    if (p->regime == SEPARATRIX) {
        double to_go = u_at_rest - copysign(1, rate) * mpfr_get_d(p->u0, MPFR_RNDN);
        return fmin(duration, fmax(to_go, 1) / fabs(rate));
    }
    mpfr_t period;
    mpfr_init2(period, WIDE_BITS);
    jacobi_quarter_period(&p->jacobi, period);
    mpfr_mul_ui(period, period, p->regime == SWINGING ? 4 : 2, MPFR_RNDN);
    mpfr_div(period, period, p->rate, MPFR_RNDN);
    mpfr_abs(period, period, MPFR_RNDN);
    if (mpfr_less_p(period, p->duration)) {
        dense->period = wide_from_mp(period);
        dense->turning = THETA;
        dense->advance = p->regime == ROTATING ? copysign(2 * M_PI, rate) : 0;
        duration = dense->period.hi;
    }
    mpfr_clear(period);
    return duration;
}

/* Short Taylor pieces about exact points: far quicker to evaluate than elliptic functions. */
static DenseOutput tabulate(const Pendulum *p, const Inputs *inputs)
{
    const double u_per_piece = 0.25; /* the nearest pole is at least pi/2 away */
    DenseOutput dense = {.dim = DIM, .terms = JET_DENSE_TERMS};
    double span = span_to_tabulate(p, &dense);
    size_t count = (size_t)(span * fabs(mpfr_get_d(p->rate, MPFR_RNDN)) / u_per_piece) + 1;
    Jet jet;
    jet_init(&jet, &inputs->recurrences, p->values, CURVE_BITS);
    mpfr_t t;
    mpfr_init2(t, 64);
    for (size_t piece = 0; piece < count; piece++) {
        double start = span * piece / count, end = span * (piece + 1) / count;
        Wide state[DIM];
        mpfr_set_d(t, start, MPFR_RNDN);
        pendulum_at(p, t, state);
        for (size_t i = 0; i < DIM; i++)
            wide_to_mp(jet_state(&jet, i), state[i]);
        jet_expand(&jet, t);
        jet_record(&jet, &dense, wide_of(start), end - start);
    }
    mpfr_clear(t);
    jet_free(&jet);
    return dense;
}

/* False without gravity to swing under. Nearness to the separatrix costs `lost_bits`. */
static bool classify(const Inputs *inputs, Regime *regime, mpfr_prec_t *lost_bits)
{
    Pendulum p;
    pendulum_init(&p, inputs, SEPARATRIX_BITS + 128);
    bool swings = mpfr_regular_p(p.w);
    *lost_bits = 0;
    if (!mpfr_regular_p(p.complement) || mpfr_get_exp(p.complement) < -SEPARATRIX_BITS) {
        *regime = mpfr_zero_p(p.speed) ? BALANCED : SEPARATRIX;
    } else {
        *regime = mpfr_sgn(p.complement) > 0 ? SWINGING : ROTATING;
        *lost_bits = mpfr_get_exp(p.complement) < 0 ? -mpfr_get_exp(p.complement) : 0;
    }
    pendulum_free(&p);
    return swings;
}

bool solve_elliptic(Solution *solution, const Inputs *inputs)
{
    Regime regime;
    mpfr_prec_t lost_bits;
    if (!inputs->system->built_in || strcmp(inputs->system->name, "simple") != 0 ||
        !classify(inputs, &regime, &lost_bits))
        return false;

    Pendulum coarse, fine;
    pendulum_init(&coarse, inputs, WIDE_BITS + lost_bits);
    pendulum_init(&fine, inputs, WIDE_BITS + 64 + lost_bits);
    pendulum_start(&coarse, regime);
    pendulum_start(&fine, regime);
    Wide check[DIM];
    pendulum_at(&coarse, coarse.duration, check);
    pendulum_at(&fine, fine.duration, solution->final);
    solution_compare(solution, check, DIM, 0);
    solution->dense = tabulate(&coarse, inputs);
    double *sizes = dense_sizes(&solution->dense, inputs->duration);
    for (size_t i = 0; i < DIM; i++)
        solution->uncertainties[i] = ldexp(sizes[i], -TABLE_BITS);
    free(sizes);
    solution->solver = SOLVED_ELLIPTIC;
    solution->end = REFERENCE_WHOLE;
    solution->reach = inputs->duration;
    solution_note(solution, "the exact solution in Jacobi's elliptic functions");
    pendulum_free(&coarse);
    pendulum_free(&fine);
    return true;
}
