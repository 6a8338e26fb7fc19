/* A gain of the size of 1/dt, as games have it, would hold the residual near dt^2 whatever the
 * method's order. So the gain follows the motion, and the step only keeps it stable. */
#include "backend/baumgarte.h"

#include <math.h>

#include "base/memory.h"
#include "expr/tape.h"
#include "model/constraints/constraints.h"

/* alpha times the motion's time scale, which makes it about twice a swing's angular frequency. */
static const double gain_by_motion = 4;
/* The most for alpha dt, well inside the region in which even Euler's method is stable. */
static const double gain_by_step = 0.5;

Expr *baumgarte_rhs(const System *system)
{
    const Constraints *set = system->constraints;
    ExprGraph *graph = system->graph;
    Expr gain = expr_leaf(graph, OP_PARAMETER, (uint32_t)system->parameter_count);
    Expr sense = expr_integer(graph, system->backward ? -1 : 1);
    Expr *wanted = allocate(set->count, sizeof *wanted), *rhs = allocate(system->dim, sizeof *rhs);
    for (size_t k = 0; k < set->count; k++) {
        Expr damping = expr_mul(graph, expr_integer(graph, 2), set->rates[k]);
        Expr spring = expr_mul(graph, expr_mul(graph, sense, gain), set->residuals[k]);
        wanted[k] = expr_mul(graph, gain, expr_add(graph, damping, spring));
    }
    constraints_with_inputs(system, wanted, set->correction, system->dof, rhs + system->dof);
    for (size_t i = 0; i < system->dim; i++)
        rhs[i] = i < system->dof ? system->rhs[i] : expr_sub(graph, system->rhs[i], rhs[i]);
    free(wanted);
    return rhs;
}

/* The parabola on which a run sets out. Sizes are weighed by inertia, so that units cancel. */
typedef struct {
    const System *system;
    Tape tape;
    double *values, *weights, *first; /* the start, and the rates there */
    double *state, *rates[2], *work;
    double noise; /* of the accelerations, where the constraints' forces cancel the others */
} Opening;

static double size_of(const Opening *opening, const double *vector)
{
    double size = 0;
    for (size_t i = 0; i < opening->system->dof; i++)
        size = hypot(size, opening->weights[i] * vector[i]);
    return size;
}

/* Whether by the time s the accelerations have swung: left a straight line by their own size. */
static bool has_swung(const Opening *opening, double s)
{
    const System *system = opening->system;
    size_t n = system->dof;
    const double *start = opening->values + system->parameter_count, *first = opening->first;
    double size = fmax(size_of(opening, first + n), opening->noise);
    for (int k = 0; k < 2; k++) {
        double t = k ? s : s / 2, sense = system->backward ? -1 : 1;
        for (size_t i = 0; i < n; i++) {
            opening->state[i] = start[i] + t * (first[i] + sense * t / 2 * first[n + i]);
            opening->state[n + i] = start[n + i] + t * first[n + i];
        }
        tape_evaluate(&opening->tape, t, opening->state, opening->values, opening->work,
                      opening->rates[k]);
        size = fmax(size, size_of(opening, opening->rates[k] + n));
    }
    double *bend = opening->state;
    for (size_t i = 0; i < n; i++)
        bend[i] = first[n + i] - 2 * opening->rates[0][n + i] + opening->rates[1][n + i];
    return !(size_of(opening, bend) <= 0.75 * size + 1e-6 * size_of(opening, first) / s);
}

static void weigh(Opening *opening)
{
    const double noise_share = 1e-6;
    const System *system = opening->system;
    size_t n = system->dof;
    Expr *roots = allocate(2 * n, sizeof *roots);
    for (size_t i = 0; i < n; i++) {
        roots[i] = system->mass[i * n + i];
        roots[n + i] = system->constraints->free[i];
    }
    Tape tape = tape_new(system->graph, roots, 2 * n);
    double *work = allocate(tape.count, sizeof *work);
    tape_evaluate(&tape, 0, opening->values + system->parameter_count, opening->values, work,
                  opening->state);
    for (size_t i = 0; i < n; i++)
        opening->weights[i] = sqrt(fabs(opening->state[i]));
    opening->noise = noise_share * size_of(opening, opening->state + n);
    free(work);
    tape_free(&tape);
    free(roots);
}

/* The first time by which they have, or the duration if they never do. */
static double time_scale(const Opening *opening, double duration)
{
    enum { OCTAVES = 40, STEPS_AN_OCTAVE = 4, HALVINGS = 30 };
    double low = 0, high = 0;
    for (int k = OCTAVES * STEPS_AN_OCTAVE; k >= 0; k--) {
        low = high;
        high = duration * exp2(-(double)k / STEPS_AN_OCTAVE);
        if (has_swung(opening, high))
            break;
    }
    for (int k = 0; k < HALVINGS; k++) {
        double middle = (low + high) / 2;
        *(has_swung(opening, middle) ? &high : &low) = middle;
    }
    return high;
}

double baumgarte_gain(const System *system, const Scheme *scheme, const Problem *problem)
{
    size_t dim = system->dim, symbols = system->parameter_count + dim;
    Opening opening = {system, .tape = tape_new(system->graph, system->rhs, dim)};
    opening.values = allocate(symbols + 5 * dim + opening.tape.count, sizeof(double));
    double **arrays[] = {&opening.weights,  &opening.first,    &opening.state,
                         &opening.rates[0], &opening.rates[1], &opening.work};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        *arrays[i] = opening.values + symbols + i * dim;
    for (size_t i = 0; i < symbols; i++)
        opening.values[i] = problem->values[i].hi;
    tape_evaluate(&opening.tape, 0, opening.values + system->parameter_count, opening.values,
                  opening.work, opening.first);
    weigh(&opening);
    double gain = gain_by_motion / time_scale(&opening, problem->duration.hi);
    free(opening.values);
    tape_free(&opening.tape);
    return scheme->adaptive ? gain : fmin(gain, gain_by_step / problem->dt.hi);
}
