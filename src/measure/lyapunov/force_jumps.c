#include "measure/lyapunov/force_jumps.h"

#include <math.h>

#include "backend/stepper.h"
#include "base/memory.h"
#include "expr/tape.h"
#include "model/values.h"

enum { CROSSINGS_TRIED = 200, HALVINGS = 50 };
/* As a share of a rate's size over the step. What HALVINGS leave of a square root is less. */
static const double least_jump = 1e-5;

struct ForceJumps {
    const System *system;
    Tape switches, rhs;
    int *tried; /* by switch */
    double *parameters, *work, *state;
    double *before, *after, *inside; /* the switches' sides */
    double *rates;                   /* at four points */
};

ForceJumps *force_jumps_new(const System *system, const Wide *values)
{
    Expr *switches = NULL;
    size_t count = 0;
    for (size_t i = 0; i < system->switch_count; i++)
        if (graph_node(system->graph, system->switches[i])->uses & USES_STATE)
            *APPEND(switches, count) = system->switches[i];
    if (count == 0)
        return NULL;
    ForceJumps *jumps = allocate(1, sizeof *jumps);
    *jumps =
        (ForceJumps){system, tape_new(system->graph, switches, count),
                     tape_new(system->graph, system->rhs, system->dim),
                     allocate(count, sizeof(int)), .parameters = values_rounded(system, values)};
    jumps->work = allocate(jumps->switches.count + jumps->rhs.count, sizeof(double));
    jumps->state = allocate(5 * system->dim + 3 * count, sizeof(double));
    jumps->rates = jumps->state + system->dim;
    jumps->before = jumps->rates + 4 * system->dim;
    jumps->after = jumps->before + count;
    jumps->inside = jumps->after + count;
    free(switches);
    return jumps;
}

void force_jumps_free(ForceJumps *jumps)
{
    if (!jumps)
        return;
    tape_free(&jumps->switches);
    tape_free(&jumps->rhs);
    free(jumps->tried);
    free(jumps->parameters);
    free(jumps->work);
    free(jumps->state);
    free(jumps);
}

typedef struct {
    ForceJumps *jumps;
    const double *from, *to;
} RowPair;

static void evaluate_on(RowPair pair, double share, const Tape *tape, double *out)
{
    const double *from = pair.from, *to = pair.to;
    ForceJumps *jumps = pair.jumps;
    for (size_t i = 0; i < jumps->system->dim; i++)
        jumps->state[i] = from[ROW_STATE + i] + share * (to[ROW_STATE + i] - from[ROW_STATE + i]);
    tape_evaluate(tape, from[ROW_TIME] + share * (to[ROW_TIME] - from[ROW_TIME]), jumps->state,
                  jumps->parameters, jumps->work, out);
}

/* A branch's side is the sign of its condition, and a staircase's is its level. */
static void find_sides(RowPair pair, double share, double *sides)
{
    const Tape *tape = &pair.jumps->switches;
    evaluate_on(pair, share, tape, sides);
    for (size_t i = 0; i < tape->root_count; i++)
        if (!op_is_staircase(tape->nodes[tape->roots[i]].op))
            sides[i] = sides[i] > 0;
}

static bool jumps_at_switch(RowPair pair, size_t which)
{
    ForceJumps *jumps = pair.jumps;
    double low = 0, high = 1;
    for (int n = 0; n < HALVINGS; n++) {
        double middle = (low + high) / 2;
        find_sides(pair, middle, jumps->inside);
        *(jumps->inside[which] == jumps->before[which] ? &low : &high) = middle;
    }
    size_t dim = jumps->system->dim;
    const double shares[] = {0, low, high, 1}, *rates = jumps->rates;
    for (size_t k = 0; k < COUNT_OF(shares); k++)
        evaluate_on(pair, shares[k], &jumps->rhs, jumps->rates + k * dim);
    for (size_t i = 0; i < dim; i++)
        if (fabs(rates[2 * dim + i] - rates[dim + i]) >
            least_jump * (fabs(rates[i]) + fabs(rates[3 * dim + i])))
            return true;
    return false;
}

bool force_jumps_between(ForceJumps *jumps, const double *from, const double *to)
{
    RowPair pair = {jumps, from, to};
    row_parameters(jumps->system, from, jumps->parameters);
    find_sides(pair, 0, jumps->before);
    find_sides(pair, 1, jumps->after);
    for (size_t i = 0; i < jumps->switches.root_count; i++)
        if (islessgreater(jumps->before[i], jumps->after[i]) && jumps->tried[i] < CROSSINGS_TRIED) {
            jumps->tried[i]++;
            if (jumps_at_switch(pair, i))
                return true;
        }
    return false;
}
