/* Algebra cancels what it can of a quantity's rate, so that a weak loss stands alone, however small
 * it is. What is left is evaluated, since it may vanish for these parameters, or by an identity. */
#include "model/conservation.h"

#include "base/memory.h"
#include "expr/multiprecision.h"
#include "expr/simplify.h"
#include "expr/subgraph.h"
#include "expr/tape.h"
#include "model/probe.h"

void find_rate_terms(Quantity *quantity, const System *system, Expr rate)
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
        *APPEND(quantity->rate_terms, quantity->rate_term_count) =
            node.op == OP_ADD ? node.operand[1] : expr_neg(graph, node.operand[1]);
        rate = node.operand[0];
    }
    *APPEND(quantity->rate_terms, quantity->rate_term_count) = rate;
}

/* Sets `sum` to the rate at the probe's point, and `size` to the sum of its terms' sizes. */
static void evaluate_rate(mpfr_ptr sum, mpfr_ptr size, const Tape *tape, const Probe *probe,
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

typedef enum { RATE_UNDEFINED, RATE_ZERO, RATE_NOT_ZERO } RateAtPoint;

static RateAtPoint rate_at(const Tape *tape, const Probe *probe, size_t index)
{
    enum { BITS = 128 };
    /* The parameters arrive rounded to doubles, so terms that should cancel may differ by this. */
    const double parameter_rounding = 1e-13;
    mpfr_t sum, finer, size;
    mpfr_inits2(2 * BITS, sum, finer, size, NULL);
    evaluate_rate(sum, size, tape, probe, index, BITS);
    mpfr_mul_d(size, size, parameter_rounding, MPFR_RNDN);
    RateAtPoint rate = mpfr_number_p(sum) ? RATE_ZERO : RATE_UNDEFINED;
    if (rate == RATE_ZERO && mpfr_cmpabs(sum, size) > 0) {
        /* Rounding inside a term shrinks with more bits; a true value stays. */
        evaluate_rate(finer, size, tape, probe, index, 2 * BITS);
        mpfr_mul_2ui(finer, finer, 1, MPFR_RNDN);
        rate = mpfr_cmpabs(finer, sum) > 0 ? RATE_NOT_ZERO : RATE_ZERO;
    }
    mpfr_clears(sum, finer, size, NULL);
    return rate;
}

static bool sum_vanishes(const Expr *terms, size_t count, Probe *probe)
{
    probe_add_switch_points(probe, terms, count);
    Tape tape = tape_new(probe->system->graph, terms, count);
    RateAtPoint worst = RATE_UNDEFINED;
    for (size_t i = 0; i < probe->count && worst != RATE_NOT_ZERO; i++) {
        RateAtPoint rate = rate_at(&tape, probe, i);
        worst = rate > worst ? rate : worst;
    }
    tape_free(&tape);
    return worst == RATE_ZERO;
}

static bool flow_conserves(const System *system, size_t index, const double *values)
{
    const Quantity *quantity = &system->quantities[index];
    Subgraph switches = expr_switches(system->graph, &quantity->value, 1);
    free(switches.nodes);
    if (switches.count == 0 && quantity->rate_term_count == 0)
        return true;
    Probe probe = probe_new(system, values);
    bool conserved = !probe_finds_jump(&probe, quantity->value, USES_TIME | USES_STATE) &&
                     (quantity->rate_term_count == 0 ||
                      sum_vanishes(quantity->rate_terms, quantity->rate_term_count, &probe));
    probe_free(&probe);
    return conserved;
}

static bool sets_conserve(const System *system, size_t index, const double *values)
{
    bool conserved = true;
    for (size_t e = 0; e < system->event_count && conserved; e++) {
        const Expr *changes = system->events[e].quantity_changes;
        if (!changes || changes[2 * index] == changes[2 * index + 1])
            continue;
        Probe probe = probe_new(system, values);
        conserved = sum_vanishes(changes + 2 * index, 2, &probe);
        probe_free(&probe);
    }
    return conserved;
}

typedef bool (*ConservationTest)(const System *system, size_t index, const double *values);

/* A held parameter's first value, often 0, does not stand for those that events will give it. */
static bool passes_for_held_values(ConservationTest test, const System *system, size_t index,
                                   const double *values)
{
    enum { OTHER_VALUES = 4 };
    if (system->quantities[index].constraint)
        return true;
    if (!system->quantities[index].defined || !test(system, index, values))
        return false;
    double *other = duplicate(values, system->parameter_count + system->dim, sizeof *other);
    unsigned short seed[3] = {3, 2, 1};
    bool passes = true;
    for (int k = 0; passes && system->held_count && k < OTHER_VALUES; k++) {
        for (size_t i = 0; i < system->parameter_count; i++)
            if (system->symbols[i].held)
                other[i] = (values[i] != 0 ? values[i] : 1) * (0.25 + 2 * erand48(seed)) *
                           (k % 2 && values[i] == 0 ? -1 : 1);
        passes = test(system, index, other);
    }
    free(other);
    return passes;
}

bool system_conserves_between_events(const System *system, size_t index, const double *values)
{
    return passes_for_held_values(flow_conserves, system, index, values);
}

bool system_conserves(const System *system, size_t index, const double *values)
{
    return system_conserves_between_events(system, index, values) &&
           passes_for_held_values(sets_conserve, system, index, values);
}
