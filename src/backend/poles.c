/* The rates are sampled ever closer to the guard's 0. The differences between samples shrink if a
 * rate has a limit there, stay level for a logarithm, and grow for a pole, whatever the units and
 * whatever else is added. A quick look in doubles clears most steps. The verdict against a step
 * needs MPFR, since the rounding error of (1 - cos(x))/x^2 has a pole of its own. */
#include "backend/poles.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "expr/multiprecision.h"

Poles poles_new(System *system)
{
    Guards guards = guards_of(system);
    return (Poles){system, guards,
                   tape_new(system->graph, guards.components, guards.starts[guards.count]),
                   tape_new(system->graph, system->rhs, guards.count ? system->dim : 0)};
}

void poles_free(Poles *poles)
{
    guards_free(&poles->guards);
    tape_free(&poles->components);
    tape_free(&poles->rates);
}

typedef struct {
    double low, high;
} Bounds;

static Bounds product_bounds(Bounds a, Bounds b)
{
    double corners[] = {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high};
    Bounds product = {INFINITY, -INFINITY};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        double corner = isnan(corners[i]) ? 0 : corners[i];
        product = (Bounds){fmin(product.low, corner), fmax(product.high, corner)};
    }
    return product;
}

static bool holds_zero(Bounds bounds)
{
    return !(bounds.low > 0 || bounds.high < 0);
}

/* Over all times and states. */
static Bounds bounds_of(const ExprNode *node, const Bounds *known)
{
    const Bounds any = {-INFINITY, INFINITY};
    int arity = op_arity(node->op);
    Bounds a = arity > 0 ? known[node->operand[0]] : any;
    Bounds b = arity > 1 ? known[node->operand[1]] : any;
    switch (node->op) {
    case OP_ADD:
        return (Bounds){a.low + b.low, a.high + b.high};
    case OP_SUB:
        return (Bounds){a.low - b.high, a.high - b.low};
    case OP_NEG:
        return (Bounds){-a.high, -a.low};
    case OP_MUL:
        a = product_bounds(a, b);
        return (Bounds){node->operand[0] == node->operand[1] ? fmax(a.low, 0) : a.low, a.high};
    case OP_DIV:
        return holds_zero(b) ? any : product_bounds(a, (Bounds){1 / b.high, 1 / b.low});
    case OP_SQRT:
        return (Bounds){sqrt(fmax(a.low, 0)), sqrt(a.high)};
    case OP_SIN:
    case OP_COS:
        return (Bounds){-1, 1};
    default:
        return op_table[node->op].traits & OPERATION_POSITIVE ? (Bounds){0, INFINITY} : any;
    }
}

static double *nearest_doubles(const Wide *values, size_t count)
{
    double *rounded = allocate(count, sizeof *rounded);
    for (size_t i = 0; i < count; i++)
        rounded[i] = values[i].hi;
    return rounded;
}

bool poles_possible(const Poles *poles, const Wide *parameters)
{
    const Tape *tape = &poles->components;
    if (poles->guards.count == 0)
        return false;
    double *rounded = nearest_doubles(parameters, poles->system->parameter_count);
    double *state = allocate(poles->system->dim, sizeof *state);
    double *work = allocate(tape->count + tape->root_count, sizeof *work);
    tape_evaluate(tape, 0, state, rounded, work, work + tape->count);
    Bounds *bounds = allocate(tape->count, sizeof *bounds);
    for (size_t i = 0; i < tape->count; i++)
        bounds[i] = node_varies(&tape->nodes[i]) ? bounds_of(&tape->nodes[i], bounds)
                                                 : (Bounds){work[i], work[i]};
    bool possible = false;
    for (size_t g = 0; g < poles->guards.count && !possible; g++) {
        possible = true;
        for (size_t i = poles->guards.starts[g]; i < poles->guards.starts[g + 1]; i++)
            possible &= holds_zero(bounds[tape->roots[i]]);
    }
    free(bounds);
    free(work);
    free(state);
    free(rounded);
    return possible;
}

/* The straight line through a step, from s = 0 to s = 1. */
typedef struct {
    const Poles *poles;
    const Wide *parameters;
    const double *from, *to;
    bool exact;                        /* evaluated in MPFR */
    double *rounded;                   /* the parameters */
    double *point, *work, *rates;      /* room; `rates` holds SAMPLES states */
    double *first, *last, *components; /* the guards at 0, at 1, and at the latest s */
} Chord;

enum { SAMPLES = 3, SAMPLE_RATIO = 8, EXACT_BITS = 320, ROOT_ITERATIONS = 120 };

static void evaluate_exactly(const Chord *chord, const Tape *tape, double s, double *out)
{
    const System *system = chord->poles->system;
    size_t inputs = 1 + system->dim + system->parameter_count, count = inputs + tape->root_count;
    mpfr_ptr numbers = allocate(count, sizeof *numbers), parameters = numbers + 1 + system->dim;
    for (size_t i = 0; i < count; i++)
        mpfr_init2(numbers + i, EXACT_BITS);
    for (size_t i = 0; i <= system->dim; i++) {
        mpfr_set_d(numbers + i, chord->to[i], MPFR_RNDN);
        mpfr_sub_d(numbers + i, numbers + i, chord->from[i], MPFR_RNDN);
        mpfr_mul_d(numbers + i, numbers + i, s, MPFR_RNDN);
        mpfr_add_d(numbers + i, numbers + i, chord->from[i], MPFR_RNDN);
    }
    for (size_t i = 0; i < system->parameter_count; i++)
        wide_to_mp(parameters + i, chord->parameters[i]);
    tape_evaluate_mpfr(tape, numbers, numbers + 1, parameters, numbers + inputs);
    for (size_t i = 0; i < tape->root_count; i++)
        out[i] = mpfr_get_d(numbers + inputs + i, MPFR_RNDN);
    for (size_t i = 0; i < count; i++)
        mpfr_clear(numbers + i);
    free(numbers);
}

static void evaluate(const Chord *chord, const Tape *tape, double s, double *out)
{
    if (chord->exact) {
        evaluate_exactly(chord, tape, s, out);
        return;
    }
    for (size_t i = 0; i <= chord->poles->system->dim; i++)
        chord->point[i] = (1 - s) * chord->from[i] + s * chord->to[i];
    tape_evaluate(tape, chord->point[0], chord->point + 1, chord->rounded, chord->work, out);
}

/* A guard's length along the direction that it had at the start. NaN if it had none. */
static double projection(const Chord *chord, size_t guard, const double *components)
{
    const size_t *starts = chord->poles->guards.starts;
    double size = 0, sum = 0;
    for (size_t i = starts[guard]; i < starts[guard + 1]; i++)
        size += fabs(chord->first[i]);
    for (size_t i = starts[guard]; i < starts[guard + 1]; i++)
        sum += chord->first[i] / size * components[i];
    return sum;
}

static double guard_at(const Chord *chord, size_t guard, double s)
{
    evaluate(chord, &chord->poles->components, s, chord->components);
    return projection(chord, guard, chord->components);
}

/* Where the guard is 0, to within `accuracy`: secants, each followed by a try at closing the
 * bracket, and every other round a bisection. */
static double find_zero(const Chord *chord, size_t guard, double accuracy)
{
    double low = 0, high = 1;
    double above = projection(chord, guard, chord->first);
    double below = projection(chord, guard, chord->last);
    for (int n = 0; n < ROOT_ITERATIONS && high - low > 2 * accuracy; n++) {
        double s = low + (high - low) * (n % 4 == 3 ? 0.5 : above / (above - below));
        s = fmin(fmax(s, low + accuracy), high - accuracy);
        double value = guard_at(chord, guard, s);
        *(value > 0 ? &low : &high) = s;
        *(value > 0 ? &above : &below) = value;
    }
    return (low + high) / 2;
}

enum { BOUNDED = -1, UNRESOLVED = -2 };

/* The state whose rate grows without bound towards `zero`, from the side of `nearest`. */
static int growing_rate(const Chord *chord, size_t guard, double zero, double nearest)
{
    /* Differences that shrink more slowly than this belong to a power below 0.05. */
    const double level = 0.9, rounding = 64 * DBL_EPSILON;
    size_t dim = chord->poles->system->dim;
    if (!chord->exact && !(guard_at(chord, guard, zero + nearest) * copysign(1, nearest) < 0))
        return UNRESOLVED;
    for (size_t k = 0; k < SAMPLES; k++, nearest *= SAMPLE_RATIO)
        evaluate(chord, &chord->poles->rates, zero + nearest, chord->rates + k * dim);
    for (size_t i = 0; i < dim; i++) {
        double near = chord->rates[i], middle = chord->rates[dim + i];
        double far = chord->rates[2 * dim + i], change = fabs(near - middle);
        if (isinf(near) || (change > rounding * fabs(near) && change > level * fabs(middle - far)))
            return (int)i;
    }
    return BOUNDED;
}

/* `nearest` is the distance of the closest samples from the guard's 0, as a share of the step. */
static int look_at_zero(const Chord *chord, size_t guard, double nearest)
{
    double zero = find_zero(chord, guard, nearest / 1024);
    int before = growing_rate(chord, guard, zero, -nearest);
    return before != BOUNDED ? before : growing_rate(chord, guard, zero, nearest);
}

/* The component that had the farthest to go. */
static Expr main_component(const Chord *chord, size_t guard)
{
    const Guards *guards = &chord->poles->guards;
    size_t largest = guards->starts[guard];
    for (size_t i = largest; i < guards->starts[guard + 1]; i++)
        largest = fabs(chord->first[i]) > fabs(chord->first[largest]) ? i : largest;
    return guards->components[largest];
}

Pole pole_between(const Poles *poles, const Wide *parameters, const double *from, const double *to,
                  double epsilon)
{
    /* A path that misses a pole by less than `close` steps misses it only through rounding. */
    const double close = sqrt(fmax(epsilon, DBL_EPSILON)), quick = fmax(close, 0x1p-14);
    size_t dim = poles->system->dim, components = poles->components.root_count;
    Chord chord = {poles, parameters, from, to,
                   .rounded = nearest_doubles(parameters, poles->system->parameter_count)};
    chord.point = allocate(1 + dim + SAMPLES * dim + 3 * components + poles->components.count +
                               poles->rates.count,
                           sizeof(double));
    chord.rates = chord.point + 1 + dim;
    chord.first = chord.rates + SAMPLES * dim;
    chord.last = chord.first + components;
    chord.components = chord.last + components;
    chord.work = chord.components + components;
    evaluate(&chord, &poles->components, 0, chord.first);
    evaluate(&chord, &poles->components, 1, chord.last);

    Pole pole = {EXPR_NONE, BOUNDED};
    for (size_t g = 0; g < poles->guards.count && pole.state == BOUNDED; g++) {
        chord.exact = false;
        if (!(projection(&chord, g, chord.last) <= 0) || look_at_zero(&chord, g, quick) == BOUNDED)
            continue;
        chord.exact = true;
        pole = (Pole){main_component(&chord, g), look_at_zero(&chord, g, close)};
    }
    free(chord.point);
    free(chord.rounded);
    return pole;
}
