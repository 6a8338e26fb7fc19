#include "reference/recurrence.h"

#include <math.h>

#include "base/memory.h"

enum { WHOLE_EXPONENT_LIMIT = 1 << 20 };

static bool is_constant(const Recurrences *list, Expr item)
{
    bool absent = item >= list->count; /* EXPR_NONE */
    return absent || list->items[item].rule == RULE_CONSTANT;
}

static Expr push(Recurrences *list, ExprNode node, Rule rule)
{
    *APPEND(list->items, list->count) =
        (Recurrence){.node = node, .rule = rule, .a = node.operand[0], .b = node.operand[1]};
    return (Expr)list->count - 1;
}

static Expr push_op(Recurrences *list, Op op, Rule rule, Expr a, Expr b)
{
    bool constant = is_constant(list, a) && is_constant(list, b);
    return push(list, (ExprNode){.op = op, .operand = {a, b, EXPR_NONE}},
                constant ? RULE_CONSTANT : rule);
}

static Expr number(Recurrences *list, const char *text)
{
    return push(list, (ExprNode){.op = OP_NUMBER, .number = text}, RULE_CONSTANT);
}

static Expr sum(Recurrences *list, Expr a, Expr b)
{
    return push_op(list, OP_ADD, RULE_ADD, a, b);
}

static Expr difference(Recurrences *list, Expr a, Expr b)
{
    return push_op(list, OP_SUB, RULE_SUB, a, b);
}

static Expr negative(Recurrences *list, Expr a)
{
    return push_op(list, OP_NEG, RULE_NEG, a, EXPR_NONE);
}

static Expr product(Recurrences *list, Expr a, Expr b)
{
    return push_op(list, OP_MUL, RULE_MUL, a, b);
}

static Expr quotient(Recurrences *list, Expr a, Expr b)
{
    return push_op(list, OP_DIV, RULE_DIV, a, b);
}

static Expr rate(Recurrences *list, Expr a)
{
    Expr item = number(list, "0");
    if (!is_constant(list, a)) {
        list->items[item].rule = RULE_RATE;
        list->items[item].a = a;
    }
    return item;
}

/* op(x, y), whose rate is top / bottom. */
static Expr integral(Recurrences *list, Op op, Expr x, Expr y, Expr top, Expr bottom)
{
    Expr slope = quotient(list, top, bottom);
    Expr item = push_op(list, op, RULE_INTEGRAL, x, y);
    list->items[item].a = slope;
    return item;
}

/* op(x), whose derivative by x is still to be given, by set_derivative. */
static Expr chain(Recurrences *list, Op op, Expr x, Expr rate_of_x)
{
    Expr item = push_op(list, op, RULE_CHAIN, x, EXPR_NONE);
    list->items[item].a = rate_of_x;
    return item;
}

static Expr set_derivative(Recurrences *list, Expr item, Expr derivative)
{
    list->items[item].b = derivative;
    return item;
}

static void add_once(Expr **items, size_t *count, Expr item)
{
    for (size_t i = 0; i < *count; i++)
        if ((*items)[i] == item)
            return;
    *APPEND(*items, *count) = item;
}

/* One of two functions that are each other's derivative, and so are made together. */
static Expr paired(Recurrences *list, Op wanted, Op odd, Op even, Expr x)
{
    for (size_t i = x; i < list->count; i++)
        if (list->items[i].node.op == wanted && list->items[i].node.operand[0] == x)
            return (Expr)i;
    Expr rate_of_x = rate(list, x);
    Expr sine = chain(list, odd, x, rate_of_x), cosine = chain(list, even, x, rate_of_x);
    set_derivative(list, sine, cosine);
    set_derivative(list, cosine, even == OP_COS ? negative(list, sine) : sine);
    return wanted == odd ? sine : cosine;
}

static Expr exponential(Recurrences *list, Expr x)
{
    Expr item = chain(list, OP_EXP, x, rate(list, x));
    return set_derivative(list, item, item);
}

static Expr logarithm(Recurrences *list, Expr x)
{
    return integral(list, OP_LOG, x, EXPR_NONE, rate(list, x), x);
}

static Expr tangent(Recurrences *list, Op op, Expr x)
{
    Expr item = chain(list, op, x, rate(list, x));
    Expr one = number(list, "1"), square = product(list, item, item);
    return set_derivative(list, item, (op == OP_TAN ? sum : difference)(list, one, square));
}

static Expr arc(Recurrences *list, Op op, Expr x)
{
    Expr top = rate(list, x), one = number(list, "1"), square = product(list, x, x);
    if (op == OP_ATAN)
        return integral(list, op, x, EXPR_NONE, top, sum(list, one, square));
    Expr root = push_op(list, OP_SQRT, RULE_SQRT, difference(list, one, square), EXPR_NONE);
    return integral(list, op, x, EXPR_NONE, top, op == OP_ASIN ? root : negative(list, root));
}

static Expr angle(Recurrences *list, Expr y, Expr x)
{
    Expr x_dy = product(list, x, rate(list, y)), y_dx = product(list, y, rate(list, x));
    Expr xx = product(list, x, x), yy = product(list, y, y);
    Expr top = difference(list, x_dy, y_dx);
    return integral(list, OP_ATAN2, y, x, top, sum(list, xx, yy));
}

/* Whole powers are products, which unlike a logarithm pass through 0. */
static Expr power(Recurrences *list, Expr base, Expr exponent, double value)
{
    if (!is_constant(list, exponent) || value != floor(value) || fabs(value) > WHOLE_EXPONENT_LIMIT)
        return exponential(list, product(list, exponent, logarithm(list, base)));
    Expr one = number(list, "1"), result = one;
    for (long rest = labs((long)value); rest > 0; rest /= 2) {
        if (rest % 2)
            result = product(list, result, base);
        if (rest > 1)
            base = product(list, base, base);
    }
    return value < 0 ? quotient(list, one, result) : result;
}

/* `second_value` is the value of the node's second operand, if that is constant. */
static Expr rewrite(Recurrences *list, ExprNode node, double second_value)
{
    static const Rule direct[OP_COUNT] = {
        [OP_TIME] = RULE_TIME, [OP_STATE] = RULE_STATE, [OP_ADD] = RULE_ADD,
        [OP_SUB] = RULE_SUB,   [OP_NEG] = RULE_NEG,     [OP_MUL] = RULE_MUL,
        [OP_DIV] = RULE_DIV,   [OP_SQRT] = RULE_SQRT,   [OP_BRANCH] = RULE_BRANCH,
    };
    Expr x = node.operand[0], y = node.operand[1];
    if (node.op != OP_TIME && node.op != OP_STATE && is_constant(list, x) && is_constant(list, y) &&
        is_constant(list, node.operand[2]))
        return push(list, node, RULE_CONSTANT);
    if (node.op == OP_BRANCH && !is_constant(list, x))
        add_once(&list->switches, &list->switch_count, x);
    if (node.op == OP_EXP || node.op == OP_TANH || node.op == OP_COSH)
        add_once(&list->saturating, &list->saturating_count, x);

    switch (node.op) {
    case OP_SIN:
    case OP_COS:
        return paired(list, node.op, OP_SIN, OP_COS, x);
    case OP_SINH:
    case OP_COSH:
        return paired(list, node.op, OP_SINH, OP_COSH, x);
    case OP_TAN:
    case OP_TANH:
        return tangent(list, node.op, x);
    case OP_ASIN:
    case OP_ACOS:
    case OP_ATAN:
        return arc(list, node.op, x);
    case OP_ATAN2:
        return angle(list, x, y);
    case OP_EXP:
        return exponential(list, x);
    case OP_LOG:
        return logarithm(list, x);
    case OP_POW:
        return power(list, x, y, second_value);
    default:
        return push(list, node, direct[node.op]);
    }
}

static bool convolves(const Recurrences *list, const Recurrence *item)
{
    if (item->rule == RULE_MUL)
        return !is_constant(list, item->a) && !is_constant(list, item->b);
    if (item->rule == RULE_DIV)
        return !is_constant(list, item->b);
    return item->rule == RULE_SQRT || item->rule == RULE_CHAIN;
}

/* Every node's value at a zero state; only the constants' mean anything. The caller frees it. */
static double *node_values(const Tape *tape, const double *parameters)
{
    double *values = allocate(tape->count, sizeof *values);
    double *zeros = allocate(2 * tape->root_count, sizeof *zeros);
    tape_evaluate(tape, 0, zeros, parameters, values, zeros + tape->root_count);
    free(zeros);
    return values;
}

Recurrences recurrences_new(const Tape *tape, const double *parameters)
{
    Recurrences list = {.root_count = tape->root_count};
    double *values = node_values(tape, parameters);
    Expr *item_of = allocate(tape->count, sizeof *item_of);
    for (size_t i = 0; i < tape->count; i++) {
        ExprNode node = tape->nodes[i];
        double second_value = op_arity(node.op) > 1 ? values[node.operand[1]] : NAN;
        for (int k = 0; k < 3; k++)
            node.operand[k] = k < op_arity(node.op) ? item_of[node.operand[k]] : EXPR_NONE;
        item_of[i] = rewrite(&list, node, second_value);
    }
    list.roots = allocate(list.root_count, sizeof *list.roots);
    for (size_t i = 0; i < list.root_count; i++)
        list.roots[i] = item_of[tape->roots[i]];
    for (size_t i = 0; i < list.count; i++)
        list.convolutions += convolves(&list, &list.items[i]);
    free(item_of);
    free(values);
    return list;
}

void recurrences_free(Recurrences *list)
{
    free(list->items);
    free(list->roots);
    free(list->switches);
    free(list->saturating);
    *list = (Recurrences){0};
}
