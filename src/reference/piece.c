#include "reference/piece.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "reference/jitter.h"

ImplicitPiece piece_new(LockedEquations *equations)
{
    return (ImplicitPiece){
        .equations = equations,
        .states = allocate(CHEBYSHEV_POINTS * equations->dim, sizeof(double)),
        .allowed = allocate(equations->dim, sizeof(double)),
        .nodes = allocate(CHEBYSHEV_POINTS * equations->tape.count, sizeof(double)),
        .jitter = allocate(equations->tape.count, sizeof(double)),
    };
}

void piece_free(ImplicitPiece *piece)
{
    free(piece->states);
    free(piece->allowed);
    free(piece->nodes);
    free(piece->jitter);
}

Interpolant piece_state(const ImplicitPiece *piece, size_t state)
{
    return interpolant_of(piece->states + state, piece->equations->dim);
}

static Interpolant node_of(const ImplicitPiece *piece, Expr node)
{
    return interpolant_of(piece->nodes + node, piece->equations->tape.count);
}

static double node_at(const ImplicitPiece *piece, Expr node, size_t point)
{
    return piece->nodes[point * piece->equations->tape.count + node];
}

static double time_of(const ImplicitPiece *piece, size_t point)
{
    return piece->start + piece->length * chebyshev_point(point);
}

/* What a node may be out by. Numbers near the underflow have lost their digits. */
static double noise_of(const ImplicitPiece *piece, Expr node, double size)
{
    const double safety = 4;
    return safety * (piece->jitter[node] + 4 * DBL_EPSILON * size) + DBL_MIN / DBL_EPSILON;
}

double piece_error(const ImplicitPiece *piece)
{
    double worst = 0;
    for (size_t i = 0; i < piece->equations->dim; i++) {
        double tail = piece_state(piece, i).tail;
        worst = isnan(tail) ? INFINITY : fmax(worst, tail / piece->allowed[i]);
    }
    return worst;
}

void piece_evaluate(ImplicitPiece *piece)
{
    LockedEquations *equations = piece->equations;
    const Tape *tape = &equations->tape;
    memset(piece->jitter, 0, tape->count * sizeof *piece->jitter);
    for (size_t point = 0; point < CHEBYSHEV_POINTS; point++) {
        const double *state = piece->states + point * equations->dim;
        double t = time_of(piece, point);
        tape_evaluate(tape, t, state, equations->parameters, piece->nodes + point * tape->count,
                      equations->roots);
        if (point % (CHEBYSHEV_POINTS - 1) == 0)
            tape_jitter(tape, t, state, piece->allowed, equations->parameters, piece->jitter);
    }
}

/* A function may be flat to the last digit wherever it is looked at. Its argument is not, and must
 * not come much nearer to the range in which the function wakes up. */
static bool may_hide_a_pulse(const ImplicitPiece *piece, const ExprNode *node)
{
    const double awake_below = 8, largest_ratio = 4;
    bool is_power = node->op == OP_POW;
    if (!is_power && (op_arity(node->op) != 1 || node->op == OP_SQRT || node->op == OP_LOG))
        return false;
    double least = INFINITY, most = 0;
    for (size_t point = 0; point < CHEBYSHEV_POINTS; point++) {
        double argument = node_at(piece, node->operand[0], point);
        if (is_power)
            argument = node_at(piece, node->operand[1], point) * log(fabs(argument));
        if (isfinite(argument)) {
            least = fmin(least, fabs(argument));
            most = fmax(most, fabs(argument));
        }
    }
    return least > awake_below && most > largest_ratio * least;
}

/* In the tape's order, so each operand is known to be smooth, and its few values tell its range. */
bool piece_is_resolved(const ImplicitPiece *piece)
{
    const double roughest = 1.0 / 128;
    const Tape *tape = &piece->equations->tape;
    for (Expr i = 0; i < tape->count; i++) {
        const ExprNode *node = &tape->nodes[i];
        bool is_linear = node->op == OP_ADD || node->op == OP_SUB || node->op == OP_NEG ||
                         op_is_branch(node->op);
        if (is_linear || op_arity(node->op) == 0 || !node_varies(node) ||
            !piece->equations->live[i])
            continue;
        Interpolant values = node_of(piece, i);
        if (values.tail > roughest * values.size + noise_of(piece, i, 0) ||
            may_hide_a_pulse(piece, node))
            return false;
    }
    return true;
}

static bool has_a_negative_base(const ImplicitPiece *piece, size_t point)
{
    const Tape *tape = &piece->equations->tape;
    for (const ExprNode *node = tape->nodes; node < tape->nodes + tape->count; node++)
        if ((node->op == OP_SQRT || node->op == OP_POW) &&
            piece->equations->live[node - tape->nodes] &&
            node_at(piece, node->operand[0], point) < -4 * noise_of(piece, node->operand[0], 0))
            return true;
    return false;
}

bool piece_leaves_the_domain(ImplicitPiece *piece, const Tape *rhs)
{
    LockedEquations *equations = piece->equations;
    for (size_t point = 0; point < CHEBYSHEV_POINTS; point++) {
        if (!has_a_negative_base(piece, point))
            continue;
        const double *rates = locked_evaluate(equations, rhs, time_of(piece, point),
                                              piece->states + point * equations->dim);
        for (size_t i = 0; i < equations->dim; i++)
            if (isnan(rates[i]))
                return true;
    }
    return false;
}

Crossing piece_crossing(const ImplicitPiece *piece, size_t which)
{
    const double finest_share =
        1.0 / 1024; /* of a switch's size, to which its polynomial is trusted */
    const LockedEquations *equations = piece->equations;
    const Lock *lock = &equations->locks[which];
    if (!lock->live)
        return (Crossing){.share = INFINITY};
    Expr node = lock->condition;
    Interpolant condition = node_of(piece, node);
    double noise = noise_of(piece, node, condition.size), root;
    int side = locked_side(equations, which);
    Crossing crossing = {.share = INFINITY, .rests = condition.size <= noise};
    /* Exactly on its root, as max(x, 0) can be, it has the value that it is defined to have there.
     */
    if (condition.size == 0 && !isnan(condition.tail) &&
        node_at(piece, lock->unlocked, 0) != equations->parameters[lock->slot])
        crossing.share = 0;
    if (!isfinite(condition.size))
        return (Crossing){.share = INFINITY};
    if (isnan(condition.tail) || crossing.rests)
        return crossing;

    if (side == 0) {
        bool rises = interpolant_first_dip(&condition, -1, noise / 2, &root) <
                     interpolant_first_dip(&condition, 1, noise / 2, &root);
        return (Crossing){.share = 0, .side = rises ? 1 : -1};
    }
    /* A shorter piece has less noise, which may hide a brief stay on either side. */
    bool is_coarse = noise < finest_share * condition.size;
    if (isfinite(interpolant_first_dip(&condition, side, noise, &root))) {
        bool from_root = root == 0 && fabs(condition.start) <= noise;
        return (Crossing){root, -side,
                          .unclear = condition.tail > noise || (from_root && is_coarse)};
    }

    /* It may yet dip by less than its polynomial can show, unless it is only leaving its root. */
    double margin = noise + 4 * condition.tail;
    bool starts_clear = side * condition.start > 2 * margin;
    condition.start -= side * 2 * margin;
    crossing.unclear =
        is_coarse &&
        (starts_clear ? isfinite(interpolant_first_dip(&condition, side, margin, &root))
                      : condition.tail > noise);
    return crossing;
}
