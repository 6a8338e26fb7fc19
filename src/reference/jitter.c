#include "reference/jitter.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"

enum { SHAKES = 4, ROUNDINGS = 4 };

/* Between -1 and 1, and unrelated from one index to the next, so that differences move too. */
static double shake(size_t index, int round)
{
    return sin((double)((index + 1) * (index + 2)) * (round + 1) + round);
}

/* A jump is no rounding error, so a condition keeps its side and a staircase its level. */
static void freeze_jumps(Tape *tape, const double *exact)
{
    for (size_t i = 0; i < tape->count; i++) {
        ExprNode *node = &tape->nodes[i];
        if (op_is_staircase(node->op))
            *node = (ExprNode){.op = OP_NUMBER, .value = exact[i]};
        if (op_table[node->op].tie != 0) {
            double g = exact[node->operand[0]];
            int taken = op_side(node->op, (g > 0) - (g < 0)) > 0 ? 1 : 2;
            node->operand[3 - taken] = node->operand[taken];
        }
    }
}

void tape_jitter(const Tape *tape, double t, const double *state, const double *doubts,
                 const double *parameters, double *jitter)
{
    double *exact = allocate(2 * tape->count + tape->root_count, sizeof *exact);
    double *moved = exact + tape->count, *roots = moved + tape->count;
    tape_evaluate(tape, t, state, parameters, exact, roots);

    /* The same tape, with a number in place of each leaf. The last round does that to functions
     * too, whose own rounding their arguments may not stir, as in cos(t) - 1 near 0. */
    Tape shaken = *tape;
    shaken.nodes = duplicate(tape->nodes, tape->count, sizeof *tape->nodes);
    freeze_jumps(&shaken, exact);
    for (int round = 0; round < SHAKES; round++) {
        for (size_t i = 0; i < tape->count; i++) {
            const ExprNode *node = &tape->nodes[i];
            bool is_whole = !(node->uses & (USES_TIME | USES_STATE)) && exact[i] == floor(exact[i]);
            bool is_function =
                op_arity(node->op) == 1 && !op_is_staircase(node->op) && round == SHAKES - 1;
            if (!is_function && (op_arity(node->op) > 0 || is_whole))
                continue;
            double doubt = node->op == OP_STATE ? doubts[node->index] : 0;
            doubt += ROUNDINGS * DBL_EPSILON * fabs(exact[i]);
            shaken.nodes[i] =
                (ExprNode){.op = OP_NUMBER, .value = exact[i] + doubt * shake(i, round)};
        }
        tape_evaluate(&shaken, t, state, parameters, moved, roots);
        for (size_t i = 0; i < tape->count; i++)
            if (isfinite(moved[i] - exact[i]))
                jitter[i] = fmax(jitter[i], fabs(moved[i] - exact[i]));
    }
    free(shaken.nodes);
    free(exact);
}
