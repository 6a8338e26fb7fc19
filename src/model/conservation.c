#include "model/conservation.h"

#include <math.h>

#include "base/memory.h"
#include "expr/tape.h"

void find_power_terms(System *system)
{
    ExprGraph *graph = system->graph;
    *APPEND(system->power_terms, system->power_term_count) =
        expr_derivative(graph, system->energy, expr_leaf(graph, OP_TIME, 0));
    for (size_t i = 0; i < system->dim; i++) {
        Expr slope =
            expr_derivative(graph, system->energy, expr_leaf(graph, OP_STATE, (uint32_t)i));
        *APPEND(system->power_terms, system->power_term_count) =
            expr_mul(graph, slope, system->rhs[i]);
    }
}

bool system_conserves_energy(const System *system, const double *values)
{
    if (system->energy == EXPR_NONE)
        return false;
    Tape tape = tape_new(system->graph, system->power_terms, system->power_term_count);
    double *work = allocate(tape.count, sizeof *work);
    double *terms = allocate(tape.root_count, sizeof *terms);
    double *state = allocate(system->dim, sizeof *state);
    unsigned short seed[3] = {1, 2, 3};
    bool conserved = true;
    for (int sample = 0; sample < 32 && conserved; sample++) {
        for (size_t i = 0; i < system->dim; i++)
            state[i] = 4 * erand48(seed) - 2;
        tape_evaluate(&tape, 10 * erand48(seed), state, values, work, terms);
        double sum = 0, size = 0;
        for (size_t i = 0; i < tape.root_count; i++) {
            sum += terms[i];
            size += fabs(terms[i]);
        }
        conserved = !(fabs(sum) > 1e-12 * size);
    }
    free(state);
    free(terms);
    free(work);
    tape_free(&tape);
    return conserved;
}
