#include "measure/rounding.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

enum { MOST_OPERANDS = 3 };

Rounding rounding_new(const Tape *tape, size_t dim, const double *values)
{
    return (Rounding){tape,
                      dim,
                      values,
                      .work = allocate(2 * tape->count + tape->root_count, sizeof(double)),
                      .terms = allocate(tape->root_count * dim, sizeof(double)),
                      .formulas = allocate(tape->root_count, sizeof(double))};
}

void rounding_free(Rounding *rounding)
{
    free(rounding->work);
    free(rounding->terms);
    free(rounding->formulas);
}

/* By a small change of operand k, on a tape that holds this operation alone. */
static double slope_by_nudging(const ExprNode *node, int k, const double *values, double value)
{
    const double nudge = 1e-7;
    ExprNode nodes[MOST_OPERANDS + 1];
    double operands[MOST_OPERANDS] = {0}, work[MOST_OPERANDS + 1], nudged = NAN;
    Expr root = MOST_OPERANDS;
    nodes[root] = *node;
    for (int i = 0; i < MOST_OPERANDS; i++) {
        nodes[i] = (ExprNode){.op = OP_PARAMETER, .index = (uint32_t)i};
        nodes[root].operand[i] = (Expr)i;
        operands[i] = i < op_arity(node->op) ? values[node->operand[i]] : 0;
    }
    /* Every function but a power takes a pure number, which may be 0. */
    double change = operands[k] == 0 && op_arity(node->op) == 1 ? -nudge : nudge * operands[k];
    operands[k] -= change;
    Tape alone = {.nodes = nodes, .count = COUNT_OF(nodes), .roots = &root, .root_count = 1};
    tape_evaluate(&alone, 0, NULL, operands, work, &nudged);
    return (value - nudged) / change;
}

/* Of a node by its operand k. Arithmetic is exact, since a nudge would be lost in a large sum. */
static double slope(const ExprNode *node, int k, const double *values, double value)
{
    switch (node->op) {
    case OP_ADD:
        return 1;
    case OP_SUB:
        return k == 0 ? 1 : -1;
    case OP_MUL:
        return values[node->operand[1 - k]];
    case OP_DIV:
        return (k == 0 ? 1 : -value) / values[node->operand[1]];
    default:
        return slope_by_nudging(node, k, values, value);
    }
}

/* Reverse-mode differentiation: adjoints[i] is dQ by the value of node i. */
static void probe_quantity(Rounding *rounding, size_t q, const double *values, double *adjoints)
{
    const Tape *tape = rounding->tape;
    double *terms = rounding_terms(rounding, q), formula = 0;
    memset(adjoints, 0, tape->count * sizeof *adjoints);
    adjoints[tape->roots[q]] = 1;
    for (size_t i = tape->roots[q] + 1; i-- > 0;) {
        const ExprNode *node = &tape->nodes[i];
        double term = fabs(adjoints[i] * values[i]);
        if (adjoints[i] == 0 || !node_varies(node) || op_is_staircase(node->op) || !isfinite(term))
            continue;
        if (node->op == OP_STATE)
            terms[node->index] = fmax(terms[node->index], term);
        else
            formula = hypot(formula, term);
        for (int k = 0; k < op_arity(node->op); k++) {
            double passed = adjoints[i] * slope(node, k, values, values[i]);
            adjoints[node->operand[k]] += isfinite(passed) ? passed : 0;
        }
    }
    rounding->formulas[q] = fmax(rounding->formulas[q], formula);
}

void rounding_probe(Rounding *rounding, double t, const double *state)
{
    const Tape *tape = rounding->tape;
    double *values = rounding->work, *adjoints = values + tape->count;
    tape_evaluate(tape, t, state, rounding->values, values, adjoints + tape->count);
    for (size_t q = 0; q < tape->root_count; q++)
        probe_quantity(rounding, q, values, adjoints);
}
