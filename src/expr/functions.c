#include "expr/functions.h"

#include "base/memory.h"

static Expr build_abs(ExprGraph *graph, Expr a, Expr unused)
{
    (void)unused;
    return expr_branch(graph, a, a, expr_neg(graph, a));
}

static Expr build_sign(ExprGraph *graph, Expr a, Expr unused)
{
    (void)unused;
    Expr one = expr_integer(graph, 1);
    return expr_branch(graph, a, one, expr_neg(graph, one));
}

static Expr build_min(ExprGraph *graph, Expr a, Expr b)
{
    return expr_branch(graph, expr_sub(graph, a, b), b, a);
}

static Expr build_max(ExprGraph *graph, Expr a, Expr b)
{
    return expr_branch(graph, expr_sub(graph, a, b), a, b);
}

const Function expr_functions[] = {
    {"sin", 1, .op = OP_SIN},
    {"cos", 1, .op = OP_COS},
    {"tan", 1, .op = OP_TAN},
    {"asin", 1, .op = OP_ASIN},
    {"acos", 1, .op = OP_ACOS},
    {"atan", 1, .op = OP_ATAN},
    {"atan2", 2, .op = OP_ATAN2},
    {"sinh", 1, .op = OP_SINH},
    {"cosh", 1, .op = OP_COSH},
    {"tanh", 1, .op = OP_TANH},
    {"exp", 1, .op = OP_EXP},
    {"log", 1, .op = OP_LOG},
    {"sqrt", 1, .op = OP_SQRT},
    {"abs", 1, .build = build_abs},
    {"sign", 1, .build = build_sign},
    {"min", 2, .takes_more = true, .build = build_min},
    {"max", 2, .takes_more = true, .build = build_max},
};
const size_t expr_function_count = COUNT_OF(expr_functions);

const Function *function_named(Token name)
{
    for (size_t i = 0; i < expr_function_count; i++)
        if (token_is(name, expr_functions[i].name))
            return &expr_functions[i];
    return NULL;
}

Expr function_call(ExprGraph *graph, const Function *function, Expr a, Expr b)
{
    return function->build ? function->build(graph, a, b)
                           : expr_apply(graph, function->op, (Expr[]){a, b, EXPR_NONE});
}

bool token_is_pi(Token name)
{
    return token_is(name, "pi") || token_is(name, "π");
}

const char *reserved_meaning(Token name)
{
    if (token_is(name, "t"))
        return "the time";
    if (token_is_pi(name))
        return "the constant pi";
    return function_named(name) ? "a function" : NULL;
}
