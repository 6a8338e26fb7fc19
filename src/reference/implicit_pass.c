#include "reference/implicit_pass.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "reference/implicit_stepper.h"
#include "reference/jitter.h"

enum {
    FEWEST_PIECES = 32,
    FORCED_LIMIT = 32, /* pieces in a row that are too short to shorten */
    FLIP_LIMIT = 4,    /* of a switch at one time: over, back, onto its root, and off it */
};
/* Against a step's tolerance: a polynomial's, and a step's absolute one, as a share of the scale.
 */
static const double polynomial_slack = 10, absolute_share = 1e-2;

typedef struct {
    const Inputs *inputs;
    const ImplicitMethod *method;
    Pass *pass;
    LockedEquations equations;
    ImplicitPiece piece;
    ImplicitStepper stepper;
    Wide t;
    double next_length;
    /* By state. */
    double *sizes;         /* the largest so far */
    double *noise;         /* what rounding does to it in a piece */
    double *absolute;      /* a step's tolerance */
    double *own_rates;     /* the Jacobian's diagonal */
    double *amplification; /* its logarithm, while the state is below its tolerance */
    int *flips;            /* by switch, at this time */
    size_t crossings, forced, since_crossing;
} Follower;

static void follower_init(Follower *f, const Inputs *inputs, const ImplicitMethod *method,
                          Pass *pass)
{
    const double first_share = 1e-6;
    size_t dim = inputs->system->dim;
    *f = (Follower){inputs, method, pass, locked_new(inputs),
                    .next_length = first_share * inputs->duration};
    f->piece = piece_new(&f->equations);
    implicit_stepper_init(&f->stepper, &f->piece, method->type);
    f->sizes = allocate(5 * dim, sizeof(double));
    f->noise = f->sizes + dim;
    f->absolute = f->noise + dim;
    f->own_rates = f->absolute + dim;
    f->amplification = f->own_rates + dim;
    f->flips = allocate(f->equations.switch_count, sizeof *f->flips);
    memcpy(f->piece.states, inputs_start(inputs), dim * sizeof(double));
    locked_refresh(&f->equations, 0, f->piece.states);
}

static void follower_free(Follower *f)
{
    implicit_stepper_free(&f->stepper);
    piece_free(&f->piece);
    locked_free(&f->equations);
    free(f->sizes);
    free(f->flips);
}

static double scale_of(const Follower *f, size_t state)
{
    if (f->pass->floors)
        return fmax(f->sizes[state], f->pass->floors[state]);
    double largest = starting_scale(f->inputs);
    for (size_t i = 0; i < f->equations.dim; i++)
        largest = fmax(largest, f->sizes[i]);
    return largest;
}

/* Equations that use the time see it only as a double. */
static double shortest_length(const Follower *f)
{
    double t = fmax(f->t.hi, 0x1p-60 * f->inputs->duration);
    return t * (f->inputs->system->time_dependent ? 0x1p-44 : 0x1p-70);
}

/* No tolerance can be tighter than the rounding in a state's rate, for as long as that acts. */
static void find_noise(Follower *f)
{
    /* A rate is all rounding beside a pole too, which must not make the pole passable. */
    const double safety = 4, brief = 0x1p-30, brief_noise_share = 1e-7;
    LockedEquations *equations = &f->equations;
    const ImplicitPiece *piece = &f->piece;
    size_t dim = equations->dim;
    const double *jacobian =
        locked_evaluate(equations, &equations->derivatives, piece->start, piece->states);
    for (size_t i = 0; i < dim; i++) {
        f->own_rates[i] = isfinite(jacobian[i * dim + i]) ? jacobian[i * dim + i] : 0;
        /* A state that is all rounding passes that on. */
        f->noise[i] = f->sizes[i] < FEWEST_PIECES * f->noise[i] ? f->sizes[i] : 0;
    }
    double *jitter = allocate(equations->tape.count, sizeof *jitter);
    tape_jitter(&equations->tape, piece->start, piece->states, f->noise, equations->parameters,
                jitter);
    for (size_t i = 0; i < dim; i++) {
        double acts_for = 1 / fmax(1 / piece->length, -f->own_rates[i]);
        f->noise[i] = safety * jitter[equations->tape.roots[i]] * acts_for;
        if (piece->length < brief * piece->start)
            f->noise[i] = fmin(f->noise[i], brief_noise_share * scale_of(f, i));
    }
    free(jitter);
}

/* Gives piece_error. */
static double fill_piece(Follower *f)
{
    ImplicitPiece *piece = &f->piece;
    size_t dim = f->equations.dim;
    double tolerance = f->method->tolerance;
    for (size_t i = 0; i < dim; i++)
        f->sizes[i] = fmax(f->sizes[i], fabs(piece->states[i]));
    find_noise(f);
    for (size_t i = 0; i < dim; i++)
        f->absolute[i] = fmax(absolute_share * tolerance * scale_of(f, i) + f->noise[i], DBL_MIN);
    if (!implicit_stepper_fill(&f->stepper, tolerance, f->absolute))
        return INFINITY;
    for (size_t i = 0; i < dim; i++)
        piece->allowed[i] =
            polynomial_slack * (f->absolute[i] + tolerance * piece_state(piece, i).size);
    return piece_error(piece);
}

/* Whether a piece that cannot be resolved changes too little to matter, as at a kink. */
static bool is_harmless(const Follower *f)
{
    const double largest_share = 1e-6;
    size_t dim = f->equations.dim;
    for (size_t k = dim; k < CHEBYSHEV_POINTS * dim; k++)
        if (!(fabs(f->piece.states[k] - f->piece.states[k % dim]) <=
              largest_share * scale_of(f, k % dim)))
            return false;
    return true;
}

/* The switch that is crossed first. It is unclear if any is. */
static Crossing first_crossing(const Follower *f, size_t *which)
{
    Crossing first = {.share = INFINITY};
    bool unclear = false;
    for (size_t s = 0; s < f->equations.switch_count; s++) {
        Crossing crossing = piece_crossing(&f->piece, s);
        unclear = unclear || crossing.unclear;
        if (crossing.share < first.share && !(crossing.rests && f->flips[s] > 0)) {
            first = crossing;
            *which = s;
        }
    }
    first.unclear = unclear;
    return first;
}

/* A state below its tolerance has no digits, and an implicit method may hold it there while the
 * true one grows back. */
static bool amplifies_a_lost_state(Follower *f, double length)
{
    const double log_limit = 14; /* from the tolerance to a size that matters */
    for (size_t i = 0; i < f->equations.dim; i++) {
        bool is_lost = f->sizes[i] > f->piece.allowed[i] &&
                       piece_state(&f->piece, i).size < f->piece.allowed[i];
        f->amplification[i] = is_lost ? fmax(0, f->amplification[i] + f->own_rates[i] * length) : 0;
        if (f->amplification[i] > log_limit)
            return true;
    }
    return false;
}

/* Keeps a share of the piece, and starts the next one there. */
static void advance(Follower *f, double share)
{
    const double lasting = 0x1p-20; /* the noise of briefer pieces is not the state's usual one */
    ImplicitPiece *piece = &f->piece;
    Pass *pass = f->pass;
    size_t dim = f->equations.dim;
    double length = share * piece->length, *terms = dense_add(&pass->dense, f->t, length), t;
    for (size_t i = 0; i < dim; i++) {
        Interpolant state = piece_state(piece, i);
        interpolant_powers(&state, share, terms + i, dim);
        piece->states[i] = share == 1 ? piece->states[(CHEBYSHEV_POINTS - 1) * dim + i]
                                      : interpolant_at(&state, share);
        if (piece->length > lasting * piece->start)
            pass->noise[i] = fmax(pass->noise[i], f->noise[i]);
    }
    bool is_last = length >= wide_difference(wide_of(f->inputs->duration), f->t);
    double sum = f->t.hi + (length + f->t.mid);
    f->t = is_last ? wide_of(f->inputs->duration)
                   : (Wide){sum, (f->t.hi - sum) + length + f->t.mid, 0};
    pass->t_reached = f->t.hi;

    double *state = allocate(dim, sizeof *state);
    for (Wide *row; (row = pass_next_mark(pass, f->inputs, f->t.hi, &t));) {
        dense_at(&pass->dense, t, state);
        for (size_t i = 0; i < dim; i++)
            row[i] = wide_of(state[i]);
    }
    free(state);
    memset(f->flips, 0, f->equations.switch_count * sizeof *f->flips);
    f->since_crossing++;
}

static PassEnd cross(Follower *f, Crossing crossing, size_t which)
{
    const double late_by = 8 * DBL_EPSILON; /* more than the rounding of a switch's time */
    if (crossing.share > 0) {
        bool is_late =
            f->method->contrary && f->inputs->system->time_dependent && f->crossings++ % 2;
        advance(f, fmin(1, crossing.share + (is_late ? late_by * f->t.hi / f->piece.length : 0)));
    }
    int flips = ++f->flips[which];
    locked_cross(&f->equations, which, flips == FLIP_LIMIT - 1 ? 0 : crossing.side, f->t.hi,
                 f->piece.states);
    locked_refresh(&f->equations, f->t.hi, f->piece.states);
    f->since_crossing = 0;
    implicit_stepper_restart(&f->stepper);
    return flips > FLIP_LIMIT ? PASS_CHATTERS : PASS_OK;
}

/* A switch that stays within rounding of its root may be on it, or just beside it. */
static void put_resting_switches_on_their_roots(Follower *f)
{
    for (size_t s = 0; s < f->equations.switch_count; s++)
        if (!f->equations.locks[s].outward && locked_side(&f->equations, s) != 0 &&
            piece_crossing(&f->piece, s).rests) {
            locked_cross(&f->equations, s, 0, f->t.hi, f->piece.states);
            locked_refresh(&f->equations, f->t.hi, f->piece.states);
            implicit_stepper_restart(&f->stepper);
        }
}

/* Pieces close in on a singularity. A stall straight after a switch is only a motion too quick for
 * the time to resolve. */
static PassEnd stall(const Follower *f, bool outside)
{
    const size_t closing_in = 8;
    return outside || f->since_crossing > closing_in ? PASS_SINGULAR : PASS_TOO_MANY_STEPS;
}

static PassEnd take_piece(Follower *f)
{
    const double least_factor = 0.125, largest_factor = 2;
    ImplicitPiece *piece = &f->piece;
    double shortest = shortest_length(f), longest = f->inputs->duration / FEWEST_PIECES;
    piece->start = f->t.hi;
    piece->length = fmin(fmin(fmax(f->next_length, shortest), longest),
                         wide_difference(wide_of(f->inputs->duration), f->t));
    double error = fill_piece(f), factor = 0.9 * pow(error, -1.0 / (CHEBYSHEV_POINTS - 1));
    bool is_shortest = piece->length <= shortest, accepted = error <= 1, outside = false;

    size_t which = 0;
    Crossing crossing = {.share = INFINITY};
    if (accepted || (is_shortest && isfinite(error))) {
        piece_evaluate(piece);
        crossing = first_crossing(f, &which);
        outside = isinf(crossing.share) && piece_leaves_the_domain(piece, &f->inputs->rhs);
        accepted = accepted && !outside && !crossing.unclear && piece_is_resolved(piece);
    }
    if (!accepted && !is_shortest) {
        f->next_length = piece->length * fmax(least_factor, fmin(factor, 0.5));
        implicit_stepper_restart(&f->stepper);
        return PASS_OK;
    }
    f->forced = accepted ? 0 : f->forced + 1;
    if (!accepted &&
        (isinf(error) || outside || f->forced > FORCED_LIMIT || (error > 1 && !is_harmless(f))))
        return stall(f, outside);
    if (amplifies_a_lost_state(f, piece->length * fmin(crossing.share, 1)))
        return PASS_UNDERFLOWS;

    f->next_length = piece->length * fmin(fmax(factor, 1), largest_factor);
    if (isfinite(crossing.share))
        return cross(f, crossing, which);
    if (f->method->contrary)
        put_resting_switches_on_their_roots(f);
    advance(f, 1);
    return PASS_OK;
}

Pass implicit_pass(const Inputs *inputs, const PassPlan *plan, const ImplicitMethod *method)
{
    Pass pass = pass_new(inputs, plan, CHEBYSHEV_POINTS);
    pass.bits = (int)-log2(method->tolerance);
    pass.tolerance = polynomial_slack * method->tolerance;
    Follower f;
    follower_init(&f, inputs, method, &pass);
    while (pass.end == PASS_OK && wide_difference(wide_of(inputs->duration), f.t) > 0) {
        pass.end = pass_outlook(&pass, inputs, plan);
        if (pass.end == PASS_OK)
            pass.end = pass.dense.count < dense_capacity(&pass.dense) ? take_piece(&f)
                                                                      : PASS_TOO_MANY_STEPS;
        pass.work = method->cost * (double)f.stepper.steps;
    }
    for (size_t i = 0; i < inputs->system->dim; i++)
        pass.final[i] = wide_of(f.piece.states[i]);
    follower_free(&f);
    return pass;
}
