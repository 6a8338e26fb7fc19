/* Algebra cancels what it can of dE/dt, so that a weak loss stands alone, however small it is.
 * What is left is evaluated, since it may vanish for these parameters, or by an identity. */
#include "model/conservation.h"

#include "base/memory.h"
#include "expr/multiprecision.h"
#include "expr/simplify.h"
#include "expr/subgraph.h"
#include "expr/tape.h"
#include "model/probe.h"

void find_power_terms(System *system, Expr rate)
{
    ExprGraph *graph = system->graph;
    bool *every_state = allocate(system->dim, sizeof *every_state);
    for (size_t i = 0; i < system->dim; i++)
        every_state[i] = true;
    expr_simplify(graph, &rate, 1, every_state, FORM_EXPANDED, &rate);
    free(every_state);
    if (expr_is_zero(graph, rate))
        return;
    ExprNode node = *graph_node(graph, rate);
    for (; node.op == OP_ADD || node.op == OP_SUB; node = *graph_node(graph, rate)) {
        *APPEND(system->power_terms, system->power_term_count) =
            node.op == OP_ADD ? node.operand[1] : expr_neg(graph, node.operand[1]);
        rate = node.operand[0];
    }
    *APPEND(system->power_terms, system->power_term_count) = rate;
}

/* Sets `sum` to dE/dt at the probe's point, and `size` to the sum of its terms' sizes. */
static void evaluate_power(mpfr_ptr sum, mpfr_ptr size, const Tape *tape, const Probe *probe,
                           size_t index, mpfr_prec_t bits)
{
    size_t parameters = probe->system->parameter_count, count = parameters + 1 + probe->system->dim;
    mpfr_ptr inputs = mp_array_new(count, bits), terms = mp_array_new(tape->root_count, bits);
    for (size_t i = 0; i < count; i++)
        mpfr_set_d(inputs + i,
                   i < parameters ? probe->values[i] : probe_point(probe, index)[i - parameters],
                   MPFR_RNDN);
    tape_evaluate_mpfr(tape, inputs + parameters, inputs + parameters + 1, inputs, terms);
    mpfr_set_zero(sum, 1);
    mpfr_set_zero(size, 1);
    for (size_t i = 0; i < tape->root_count; i++) {
        mpfr_add(sum, sum, terms + i, MPFR_RNDN);
        mpfr_abs(terms + i, terms + i, MPFR_RNDN);
        mpfr_add(size, size, terms + i, MPFR_RNDN);
    }
    mp_array_free(terms, tape->root_count);
    mp_array_free(inputs, count);
}

typedef enum { POWER_UNDEFINED, POWER_ZERO, POWER_FLOWS } Power;

static Power power_at(const Tape *tape, const Probe *probe, size_t index)
{
    enum { BITS = 128 };
    /* The parameters arrive rounded to doubles, so terms that should cancel may differ by this. */
    const double parameter_rounding = 1e-13;
    mpfr_t sum, finer, size;
    mpfr_inits2(2 * BITS, sum, finer, size, NULL);
    evaluate_power(sum, size, tape, probe, index, BITS);
    mpfr_mul_d(size, size, parameter_rounding, MPFR_RNDN);
    Power power = mpfr_number_p(sum) ? POWER_ZERO : POWER_UNDEFINED;
    if (power == POWER_ZERO && mpfr_cmpabs(sum, size) > 0) {
        /* Rounding inside a term shrinks with more bits; a true value stays. */
        evaluate_power(finer, size, tape, probe, index, 2 * BITS);
        mpfr_mul_2ui(finer, finer, 1, MPFR_RNDN);
        power = mpfr_cmpabs(finer, sum) > 0 ? POWER_FLOWS : POWER_ZERO;
    }
    mpfr_clears(sum, finer, size, NULL);
    return power;
}

static bool power_vanishes(const System *system, Probe *probe)
{
    probe_add_switch_points(probe, system->power_terms, system->power_term_count);
    Tape tape = tape_new(system->graph, system->power_terms, system->power_term_count);
    Power worst = POWER_UNDEFINED;
    for (size_t i = 0; i < probe->count && worst != POWER_FLOWS; i++) {
        Power power = power_at(&tape, probe, i);
        worst = power > worst ? power : worst;
    }
    tape_free(&tape);
    return worst == POWER_ZERO;
}

bool system_conserves_energy(const System *system, const double *values)
{
    if (system->energy == EXPR_NONE)
        return false;
    Subgraph switches = expr_switches(system->graph, &system->energy, 1);
    free(switches.nodes);
    if (switches.count == 0 && system->power_term_count == 0)
        return true;
    Probe probe = probe_new(system, values);
    bool conserved = !probe_finds_jump(&probe, system->energy, USES_TIME | USES_STATE) &&
                     (system->power_term_count == 0 || power_vanishes(system, &probe));
    probe_free(&probe);
    return conserved;
}
