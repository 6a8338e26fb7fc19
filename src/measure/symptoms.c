#include "measure/symptoms.h"

#include <float.h>
#include <stdarg.h>
#include <string.h>

#include "base/memory.h"
#include "expr/print.h"
#include "expr/subgraph.h"
#include "model/constraints/dependence.h"
#include "model/elapsed.h"

RunEnd run_end_new(const Truth *truth)
{
    size_t dim = truth->system->dim, width = row_width(truth->system);
    RunEnd end = {
        .truth = truth,
        .last = allocate(width + 1, sizeof(double)),
        .before = allocate(width + 1, sizeof(double)),
        .extents = allocate(dim, sizeof(Extent)),
        .wrong_sign_since = allocate(dim, sizeof(double)),
    };
    for (size_t i = 0; i < dim; i++) {
        end.extents[i] = no_extent;
        end.wrong_sign_since[i] = NAN;
    }
    return end;
}

void run_end_free(RunEnd *end)
{
    free(end->last);
    free(end->before);
    free(end->extents);
    free(end->wrong_sign_since);
}

/* With 0 for an end that is lost in the reference's own error. */
static Extent true_extent(const StateMotion *state)
{
    Extent extent = state->extent;
    return (Extent){fabs(extent.low) > state->uncertainty ? extent.low : 0,
                    fabs(extent.high) > state->uncertainty ? extent.high : 0};
}

static bool has_wrong_sign(const Truth *truth, size_t state, const double *row)
{
    Extent right = true_extent(&truth->motion.states[state]);
    double value = row[ROW_STATE + state];
    return (value < 0 && right.low >= 0 && right.high > 0) ||
           (value > 0 && right.high <= 0 && right.low < 0);
}

void run_end_see(RunEnd *end, const RowBlock *block)
{
    const Truth *truth = end->truth;
    for (size_t i = 0; i < truth->system->dim; i++) {
        Extent extent = extent_of(block->rows + ROW_STATE + i, block->width, block->count);
        extent_add(&end->extents[i], extent.low);
        extent_add(&end->extents[i], extent.high);
        size_t first = block->count;
        while (first > 0 && truth->motion.reach > 0 &&
               has_wrong_sign(truth, i, block_row(block, first - 1)))
            first--;
        if (first > 0 || isnan(end->wrong_sign_since[i]))
            end->wrong_sign_since[i] =
                first < block->count ? block_row(block, first)[ROW_TIME] : NAN;
    }
    memcpy(end->before, block->count > 1 ? block_row(block, block->count - 2) : end->last,
           block->width * sizeof(double));
    block_copy_row(end->last, block, block->count - 1);
    end->count += block->count;
}

void note_clause(Text *note, const char *format, ...)
{
    if (note->length)
        text_add(note, "; ");
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(note, format, arguments);
    va_end(arguments);
}

int note_wrong_sign(Text *note, const RunEnd *end)
{
    const System *system = end->truth->system;
    int first = -1;
    double since = INFINITY;
    for (size_t i = 0; i < system->dim; i++)
        if (end->wrong_sign_since[i] < since) {
            since = end->wrong_sign_since[i];
            first = (int)i;
        }
    /* An unstable run flips its signs at every step, which explains nothing. */
    if (first < 0 || (since == end->last[ROW_TIME] && end->count > 1 &&
                      end->extents[first].low * end->extents[first].high < 0 &&
                      fabs(end->last[ROW_STATE + first]) > end->truth->motion.states[first].scale))
        return -1;
    note_clause(note, "%s turned %s at t = %s, which it never does on the true motion",
                system->states[first].name,
                end->last[ROW_STATE + first] < 0 ? "negative" : "positive",
                truth_time(end->truth, since).text);
    return first;
}

bool note_runaway(Text *note, const RunEnd *end)
{
    const Truth *truth = end->truth;
    double farthest = 10; /* of its own ranges, from its true values */
    int state = -1;
    for (size_t i = 0; i < truth->system->dim; i++) {
        const StateMotion *own = &truth->motion.states[i];
        double value = end->last[ROW_STATE + i];
        double distance = fmax(value - own->extent.high, own->extent.low - value) / own->scale;
        if (own->scale > 0 && distance > farthest) {
            farthest = distance;
            state = (int)i;
        }
    }
    if (state >= 0)
        note_clause(note, "%s ran away to %.3g, where it should stay between %.3g and %.3g",
                    truth->system->states[state].name, end->last[ROW_STATE + state],
                    true_extent(&truth->motion.states[state]).low,
                    true_extent(&truth->motion.states[state]).high);
    return state >= 0;
}

bool note_explosion(Text *note, const RunEnd *end, double step)
{
    /* At its last pace it would grow e^100-fold in the time that the run has taken. */
    double fastest = 100;
    const System *system = end->truth->system;
    int state = -1;
    for (size_t i = 0; i < system->dim && end->count > 1; i++) {
        double value = end->last[ROW_STATE + i], before = end->before[ROW_STATE + i];
        double pace = log(fabs(value / before)) * end->last[ROW_TIME] / step;
        bool largest_yet = fabs(value) >= fmax(end->extents[i].high, -end->extents[i].low);
        if (largest_yet && before != 0 && pace > fastest) {
            fastest = pace;
            state = (int)i;
        }
    }
    if (state >= 0)
        note_clause(note, "%s ran away to %.3g", system->states[state].name,
                    end->last[ROW_STATE + state]);
    return state >= 0;
}

/* The expression as it could be typed, or if that is long, a phrase that names a state in it. The
 * caller frees the result. */
static char *brief_text(const System *system, Expr expr)
{
    enum { LONGEST = 50 };
    size_t count = system->parameter_count + system->dim;
    const char **names = allocate(count, sizeof *names);
    for (size_t i = 0; i < count; i++)
        names[i] = system->symbols[i].name;
    PrintStyle style = {MARKUP_TEXT, names, names + system->parameter_count, "w", NULL};
    ExprGraph *graph = graph_new();
    Expr typed = expr_in_own_time(graph, system, expr);
    Printed printed = expr_print(graph, &typed, 1, &style);
    graph_free(graph);
    char *text = printed.part_count == 0 && strlen(printed.texts[0]) <= LONGEST
                     ? string_copy(printed.texts[0])
                     : NULL;
    Subgraph used = subgraph_of(system->graph, &expr, 1);
    for (size_t i = 0; i < used.count && !text; i++) {
        const ExprNode *node = graph_node(system->graph, used.nodes[i]);
        if (node->op == OP_STATE)
            text = string_printf("an expression that uses %s", system->states[node->index].name);
    }
    free(used.nodes);
    printed_free(&printed);
    free(names);
    return text ? text : string_copy("an expression in t");
}

void note_dependence(Text *note, const RunEnd *end, double step)
{
    const double all_but = 1e-2; /* a tenth of the angle that they had between them */
    const System *system = end->truth->system;
    const double *values = end->truth->values;
    if (!system->constraints)
        return;
    DependenceTest test = dependence_new(system);
    double first = independence_at(&test, 0, values + system->parameter_count, values);
    dependence_note_sizes(&test);
    double *parameters = duplicate(values, system->parameter_count + 1, sizeof *parameters);
    const double t = end->last[ROW_TIME], *state = end->last + ROW_STATE;
    row_parameters(system, end->last, parameters);
    dependence_close_contacts(&test, t, state, parameters, step);
    if (independence_at(&test, t, state, parameters) < all_but * first) {
        note_clause(note, "it came near a position where ");
        dependence_describe(note, &test);
    }
    free(parameters);
    dependence_free(&test);
}

void note_pole(Text *note, const System *system, Pole pole)
{
    char *zero = brief_text(system, pole.zero);
    note_clause(note, "%s reached 0, where the rate of %s is infinite", zero,
                system->states[pole.state].name);
    free(zero);
}

/* The system's right-hand side in doubles. */
typedef struct {
    const Truth *truth;
    Tape tape;
    double *work, *state, *rates, *parameters;
} Rates;

/* With the parameters that the run held at its end. */
static Rates rates_new(const RunEnd *end)
{
    const System *system = end->truth->system;
    Tape tape = tape_new(system->graph, system->rhs, system->dim);
    double *work = allocate(tape.count + 2 * system->dim + system->parameter_count, sizeof *work);
    double *state = work + tape.count, *parameters = state + 2 * system->dim;
    size_t held = ROW_HELD(system->dim, system->quantity_count);
    for (size_t i = 0; i < system->parameter_count; i++)
        parameters[i] = system->symbols[i].held ? end->last[held++] : end->truth->values[i];
    return (Rates){end->truth, tape, work, state, state + system->dim, parameters};
}

static void rates_free(Rates *rates)
{
    tape_free(&rates->tape);
    free(rates->work);
}

/* Evaluates at rates->state. Gives the node at which some rate stopped being finite, or EXPR_NONE.
 */
static Expr rates_at(const Rates *rates, double t)
{
    const Tape *tape = &rates->tape;
    const double *work = rates->work;
    tape_evaluate(tape, t, rates->state, rates->parameters, rates->work, rates->rates);
    Expr cause = EXPR_NONE, next = EXPR_NONE;
    for (size_t i = tape->root_count; i-- > 0;)
        next = isfinite(rates->rates[i]) ? next : tape->roots[i];
    while (next != EXPR_NONE) {
        const ExprNode *node = &tape->nodes[cause = next];
        next = EXPR_NONE;
        for (int k = op_arity(node->op); k-- > 0;) {
            double g = op_is_branch(node->op) ? work[node->operand[0]] : 0;
            int side = op_side(node->op, (g > 0) - (g < 0));
            bool unused = (k == 1 && side < 0) || (k == 2 && side > 0);
            next = unused || isfinite(work[node->operand[k]]) ? next : node->operand[k];
        }
    }
    return cause;
}

/* Looks where a method's stages would: along the slope at the last row, and along the slopes found
 * there. Gives what rates_at does. */
static Expr look_ahead(const Rates *rates, const double *row, double step)
{
    enum { STAGES = 3, HALVINGS = 10 };
    size_t dim = rates->truth->system->dim;
    for (int halvings = HALVINGS; halvings >= 0; halvings--) {
        memset(rates->rates, 0, dim * sizeof *rates->rates);
        for (int stage = 0; stage <= STAGES; stage++) {
            double h = stage ? ldexp(step, -halvings) : 0;
            for (size_t i = 0; i < dim; i++)
                rates->state[i] = row[ROW_STATE + i] + h * rates->rates[i];
            Expr cause = rates_at(rates, row[ROW_TIME] + h);
            if (cause != EXPR_NONE)
                return cause;
        }
    }
    return EXPR_NONE;
}

static double true_value(const Rates *rates, Expr node, double t)
{
    truth_at(rates->truth, t, rates->state, NULL);
    reference_parameters_at(rates->truth->reference, t, rates->parameters);
    rates_at(rates, t);
    return rates->work[node];
}

/* Whether the true motion has all but taken a node to 0 by this time. */
static bool truly_vanishes(const Rates *rates, Expr node, double until)
{
    const double negligible = 1e-12; /* of its largest value */
    const Motion *motion = &rates->truth->motion;
    Extent extent = no_extent;
    for (size_t k = 0; k < motion->time_count && (k == 0 || motion->times[k - 1] < until); k++)
        extent_add(&extent, true_value(rates, node, fmin(motion->times[k], until)));
    return extent.high > 0 &&
           fabs(true_value(rates, node, fmin(until, motion->reach))) <= negligible * extent.high;
}

Undefined note_undefined(Text *note, const RunEnd *end, double step, double soon)
{
    Rates rates = rates_new(end);
    const Tape *tape = &rates.tape;
    Expr cause = look_ahead(&rates, end->last, step);
    const ExprNode *node = cause == EXPR_NONE ? NULL : &tape->nodes[cause];
    Undefined found = DEFINED_THROUGHOUT;
    if (node && op_arity(node->op) > 0) { /* otherwise, a state has overflowed */
        Expr operand = node->operand[node->op == OP_DIV];
        bool at_zero = rates.work[operand] == 0, root = node->op == OP_SQRT || node->op == OP_POW;
        if (at_zero || isnan(rates.work[cause]))
            found = node->op == OP_DIV ? DIVIDES_BY_ZERO : OUTSIDE_DOMAIN;
        while (tape->origin[operand] == EXPR_NONE) /* from a part of a power to its base */
            operand = tape->nodes[operand].operand[tape->nodes[operand].op == OP_DIV];
        char *text = brief_text(end->truth->system, tape->origin[operand]);
        if (found == DIVIDES_BY_ZERO)
            note_clause(note, "the equations divide by %s, which became 0", text);
        else if (found == OUTSIDE_DOMAIN && root)
            note_clause(note, "%s went %s 0 under a root or a power", text,
                        at_zero ? "to" : "below");
        else if (found == OUTSIDE_DOMAIN)
            note_clause(note, "%s left the domain of %s", text, op_table[node->op].name);
        if (found == OUTSIDE_DOMAIN && root && truly_vanishes(&rates, operand, soon))
            found = AT_TRUE_EDGE;
        free(text);
    }
    rates_free(&rates);
    return found;
}

/* The size of the Jacobian's largest eigenvalue, by the power method on differences. */
static double fastest_rate(const Rates *rates, const double *row, const double *scales)
{
    enum { ITERATIONS = 40 };
    const double nudge = sqrt(DBL_EPSILON);
    size_t dim = rates->truth->system->dim;
    memcpy(rates->state, row + ROW_STATE, dim * sizeof *row);
    rates_at(rates, row[ROW_TIME]);
    double *base = duplicate(rates->rates, dim, sizeof *base), *push = allocate(dim, sizeof *push);
    for (size_t i = 0; i < dim; i++)
        push[i] = sin((double)i + 1);
    double log_growth = 0;
    for (int n = 0; n < ITERATIONS; n++) {
        for (size_t i = 0; i < dim; i++)
            rates->state[i] = row[ROW_STATE + i] + nudge * scales[i] * push[i];
        rates_at(rates, row[ROW_TIME]);
        double size = 0;
        for (size_t i = 0; i < dim; i++) {
            push[i] = scales[i] > 0 ? (rates->rates[i] - base[i]) / (nudge * scales[i]) : 0;
            size = fmax(size, fabs(push[i]));
        }
        for (size_t i = 0; i < dim; i++)
            push[i] /= size;
        log_growth += log(size);
    }
    free(push);
    free(base);
    return exp(log_growth / ITERATIONS);
}

bool ended_stiff(const RunEnd *end)
{
    const double hardly = 1e-3; /* of a state's size */
    const System *system = end->truth->system;
    if (end->count < 2 || system->switch_count) /* a jump would pass for a fast decay */
        return false;
    double *sizes = allocate(system->dim, sizeof *sizes);
    bool still = true;
    for (size_t i = 0; i < system->dim; i++) {
        sizes[i] = fmax(end->extents[i].high, -end->extents[i].low);
        still &= fabs(end->last[ROW_STATE + i] - end->before[ROW_STATE + i]) <= hardly * sizes[i];
    }
    Rates rates = rates_new(end);
    bool stiff = still && end->last[row_width(system)] * fastest_rate(&rates, end->last, sizes) > 1;
    rates_free(&rates);
    free(sizes);
    return stiff;
}
