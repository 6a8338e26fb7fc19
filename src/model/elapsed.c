#include "model/elapsed.h"

#include "base/memory.h"
#include "expr/multiprecision.h"
#include "expr/subgraph.h"
#include "expr/tape.h"
#include "model/constraints/constraints.h"

static Expr replace_time(ExprGraph *graph, Expr expr, const Expr *operands, const void *time)
{
    return graph_node(graph, expr)->op == OP_TIME ? *(const Expr *)time
                                                  : expr_rebuild(graph, expr, operands);
}

static void shift(System *system, Expr *exprs, size_t count)
{
    if (exprs && count > 0 && exprs[0] != EXPR_NONE)
        expr_rewrite(system->graph, exprs, count, replace_time, &system->time, exprs);
}

static void shift_rates(System *system, Expr *rates)
{
    shift(system, rates, system->dim);
    for (size_t i = 0; rates && system->backward && i < system->dim; i++)
        rates[i] = expr_neg(system->graph, rates[i]);
}

static void shift_event(System *system, Event *event)
{
    shift(system, &event->when, 1);
    shift(system, event->quantity_changes, 2 * system->quantity_count);
    for (size_t i = 0; i < event->set_count; i++)
        shift(system, &event->sets[i].value, 1);
    if (system->backward && !event->internal) /* the user's `up` is as t grows */
        event->direction = -event->direction;
}

void system_use_elapsed_time(System *system, Expr start, bool backward)
{
    ExprGraph *graph = system->graph;
    if (!backward && expr_is_zero(graph, start))
        return;
    system->shifted = true;
    system->backward = backward;
    system->start = start;
    system->time =
        expr_binary(graph, backward ? OP_SUB : OP_ADD, start, expr_leaf(graph, OP_TIME, 0));

    shift_rates(system, system->rhs);
    shift_rates(system, system->typed_rhs);
    shift_rates(system, system->canonical.rhs);
    shift(system, system->canonical.from_state, system->dim);
    shift(system, system->canonical.to_state, system->dim);
    shift(system, system->mass, system->dof * system->dof);
    shift(system, system->pivots, system->pivot_count);
    if (system->constraints)
        shift(system, system->constraints->exprs, system->constraints->expr_count);
    shift(system, &system->kinetic, 1);
    shift(system, &system->potential, 1);
    for (size_t q = 0; q < system->quantity_count; q++) {
        Quantity *quantity = &system->quantities[q];
        shift(system, &quantity->value, 1);
        shift(system, quantity->rate_terms, quantity->rate_term_count);
    }
    for (size_t e = 0; e < system->event_count; e++)
        shift_event(system, &system->events[e]);
    for (size_t i = 0; i < system->comparison_count; i++)
        shift(system, &system->comparisons[i].value, 1);
    for (size_t i = 0; i < system->bob_count; i++) {
        Bob *bob = &system->bobs[i];
        Expr *parts[] = {&bob->x, &bob->y, &bob->anchor_x, &bob->anchor_y, &bob->tension};
        for (size_t k = 0; k < COUNT_OF(parts); k++)
            shift(system, parts[k], 1);
    }
    Subgraph switches = expr_switches(graph, system->rhs, system->dim);
    free(system->switches);
    system->switches = switches.nodes;
    system->switch_count = switches.count;
}

Timeline system_timeline(const System *system, const Wide *parameters)
{
    Timeline timeline = {.backward = system->backward};
    if (!system->shifted)
        return timeline;
    size_t count = system->parameter_count;
    mpfr_ptr numbers = mp_array_new(count + 1, WIDE_BITS);
    for (size_t i = 0; i < count; i++)
        wide_to_mp(numbers + i, parameters[i]);
    Tape tape = tape_new(system->graph, &system->start, 1);
    tape_evaluate_mpfr(&tape, NULL, NULL, numbers, numbers + count);
    timeline.start = mpfr_get_d(numbers + count, MPFR_RNDN);
    tape_free(&tape);
    mp_array_free(numbers, count + 1);
    return timeline;
}

/* `elapsed` is what OP_TIME becomes. */
static Expr copy_into(ExprGraph *graph, const System *system, Expr expr, Expr elapsed)
{
    Subgraph used = subgraph_of(system->graph, &expr, 1);
    Expr *copies = allocate(used.count, sizeof *copies);
    for (size_t i = 0; i < used.count; i++) {
        const ExprNode *node = graph_node(system->graph, used.nodes[i]);
        Expr operands[3] = {EXPR_NONE, EXPR_NONE, EXPR_NONE};
        for (int k = 0; k < op_arity(node->op); k++)
            operands[k] = copies[subgraph_index(&used, node->operand[k])];
        if (system->shifted && used.nodes[i] == system->time)
            copies[i] = expr_leaf(graph, OP_TIME, 0);
        else if (node->op == OP_TIME)
            copies[i] = elapsed;
        else if (op_arity(node->op) == 0)
            copies[i] = expr_copy_leaf(graph, node);
        else
            copies[i] = expr_apply(graph, node->op, operands);
    }
    Expr copy = copies[used.count - 1];
    free(copies);
    free(used.nodes);
    return copy;
}

Expr expr_in_own_time(ExprGraph *graph, const System *system, Expr expr)
{
    Expr elapsed = expr_leaf(graph, OP_TIME, 0);
    if (system->shifted) {
        Expr start = copy_into(graph, system, system->start, elapsed);
        elapsed =
            system->backward ? expr_sub(graph, start, elapsed) : expr_sub(graph, elapsed, start);
    }
    return copy_into(graph, system, expr, elapsed);
}
