#include "expr/operation.h"

#include <math.h>

#include "base/memory.h"
#include "expr/mathml.h"

enum { ARITHMETIC_CYCLES = 4, DIVISION_CYCLES = 14, FUNCTION_CYCLES = 40 };

static double sech(double x)
{
    return 1 / cosh(x);
}

/* clang-format off */

/* How a function of one argument is typeset: in LaTeX, and then in MathML. */
#define COMMAND(name) "\\" name "(@0)", MATHML_CALL(name, "@0")
#define OPERATOR(name) "\\operatorname{" name "}(@0)", MATHML_CALL(name, "@0")
#define LOGARITHM(base) \
    "\\log_{" base "}(@0)", MATHML_APPLY("<msub>" MI("log") MN(base) "</msub>", "@0")
#define FENCES(name, open, close) \
    "\\left\\l" name " @0 \\right\\r" name, MATHML_FENCED(open, "@0", close)
#define ROOT "\\sqrt{@0}", "<msqrt>#0</msqrt>"

/* A function of one argument that has the same name here, in libm and in MPFR. */
#define LIBM(f, typeset, formula) \
    .name = #f, .arity = 1, .is_function = true, \
    .notation = {{#f "(@0)", typeset}, .binds = BINDS_ATOM}, \
    .c_name = #f, .unary = (f), .unary_mpfr = mpfr_##f, .differential = (formula)

/* A function that stands for a formula. */
#define DEFINED(f, count, formula) \
    .name = #f, .arity = (count), .is_function = true, .meaning = (formula)

/* Another name for a function of one argument. */
#define ALIAS(f, of) DEFINED(f, 1, #of "(u)")

/* A staircase that rounds to whole numbers. */
#define ROUNDING(f, typeset, c, mpfr, halves) \
    .name = #f, .arity = 1, .is_function = true, .traits = OPERATION_STAIRCASE, \
    .notation = {{#f "(@0)", typeset}, .binds = BINDS_ATOM}, .c_name = #c, .unary = (c), \
    .unary_mpfr = (mpfr), .rule = RULE_LEVEL, .lead = (halves), .cycles = ARITHMETIC_CYCLES

#define RESERVED OPERATION_RESERVED
#define ODD OPERATION_ODD
#define EVEN OPERATION_EVEN

const Operation op_table[] = {
    [OP_NUMBER] = {"number", .rule = RULE_CONSTANT},
    [OP_PI] = {"pi", .rule = RULE_CONSTANT,
        .notation = {{"pi", "\\pi", MI("π")}, .binds = BINDS_ATOM}},
    [OP_TIME] = {"t", .rule = RULE_TIME,
        .notation = {{"t", "t", MI("t")}, .binds = BINDS_ATOM}},
    [OP_STATE] = {"state", .rule = RULE_STATE},
    [OP_PARAMETER] = {"parameter", .rule = RULE_CONSTANT},
    [OP_DATA] = {"data", .rule = RULE_CONSTANT},

    [OP_ADD] = {"+", 2,
        .notation = {{"@0 + @1", "@0 + @1",
                      "@0" MO("+") "@1"},
                     BINDS_SUM, {BINDS_SUM, BINDS_PRODUCT}},
        .binary_mpfr = mpfr_add, .rule = RULE_ADD, .cycles = ARITHMETIC_CYCLES},
    [OP_SUB] = {"-", 2,
        .notation = {{"@0 - @1", "@0 - @1",
                      "@0" MO("−") "@1"},
                     BINDS_SUM, {BINDS_SUM, BINDS_PRODUCT}},
        .binary_mpfr = mpfr_sub, .rule = RULE_SUB, .cycles = ARITHMETIC_CYCLES},
    [OP_MUL] = {"*", 2,
        .notation = {{"@0*@1", "@0 \\, @1",
                      "@0" MATHML_TIMES "@1"},
                     BINDS_PRODUCT, {BINDS_SIGN, BINDS_PRODUCT}},
        .binary_mpfr = mpfr_mul, .rule = RULE_MUL, .cycles = ARITHMETIC_CYCLES, .traits = ODD},
    [OP_DIV] = {"/", 2,
        .notation = {{"@0/@1", "\\frac{#0}{#1}",
                      MATHML_FRACTION("#0", "#1")},
                     BINDS_PRODUCT, {BINDS_SIGN, BINDS_POWER}},
        .binary_mpfr = mpfr_div, .rule = RULE_DIV, .cycles = DIVISION_CYCLES, .traits = ODD},
    [OP_POW] = {"^", 2,
        .notation = {{"@0^@1", "{@0}^{#1}",
                      "<msup>@0" MROW("#1") "</msup>"},
                     BINDS_POWER, {BINDS_ATOM, BINDS_ATOM}},
        .c_name = "pow", .binary = pow, .binary_mpfr = mpfr_pow,
        .differential = "u^v*(v/u*du + log(u)*dv)",
        .cycles = ARITHMETIC_CYCLES}, /* nearly always a square */
    [OP_NEG] = {"-", 1,
        .notation = {{"-@0", "-@0",
                      MATHML_NEGATIVE "@0"},
                     BINDS_SIGN, {BINDS_PRODUCT}},
        .unary_mpfr = mpfr_neg, .rule = RULE_NEG, .cycles = 1, .traits = ODD},
    [OP_BRANCH] = {"branch", 3,
        .notation = {{"((1 + sign(@0))*@1 + (1 - sign(@0))*@2)/2",
                      "\\begin{cases} #1 & @0 > 0 \\\\ #2 & @0 < 0 \\end{cases}",
                      MATHML_CASES("#1", "@0" MO("&gt;") MN("0"), "#2", "@0" MO("&lt;") MN("0"))},
                     BINDS_PRODUCT, {BINDS_SUM, BINDS_PRODUCT, BINDS_PRODUCT}},
        .c_name = "branch", .traits = OPERATION_OWN_KERNEL,
        .rule = RULE_BRANCH, .cycles = ARITHMETIC_CYCLES},
    [OP_IF_ABOVE] = {"if", 3,
        .notation = {{"if(#3 > #4, #1, #2)",
                      "\\begin{cases} #1 & #3 > #4 \\\\ #2 & #3 \\le #4 \\end{cases}",
                      MATHML_CASES("#1", "@3" MO("&gt;") "@4", "#2", "@3" MO("≤") "@4")},
                     BINDS_ATOM, {0}},
        .c_name = "if_above", .traits = OPERATION_OWN_KERNEL,
        .rule = RULE_BRANCH, .tie = -1, .cycles = ARITHMETIC_CYCLES},
    [OP_IF_NOT_BELOW] = {"if", 3,
        .notation = {{"if(#3 < #4, #2, #1)",
                      "\\begin{cases} #2 & #3 < #4 \\\\ #1 & #3 \\ge #4 \\end{cases}",
                      MATHML_CASES("#2", "@3" MO("&lt;") "@4", "#1", "@3" MO("≥") "@4")},
                     BINDS_ATOM, {0}},
        .c_name = "if_not_below", .traits = OPERATION_OWN_KERNEL,
        .rule = RULE_BRANCH, .tie = 1, .cycles = ARITHMETIC_CYCLES},

    [OP_LESS] = {"<", 2, .traits = OPERATION_LOGICAL},
    [OP_LESS_EQUAL] = {"<=", 2, .traits = OPERATION_LOGICAL},
    [OP_GREATER] = {">", 2, .traits = OPERATION_LOGICAL},
    [OP_GREATER_EQUAL] = {">=", 2, .traits = OPERATION_LOGICAL},
    [OP_AND] = {"and", 2, .traits = OPERATION_LOGICAL},
    [OP_OR] = {"or", 2, .traits = OPERATION_LOGICAL},
    [OP_NOT] = {"not", 1, .traits = OPERATION_LOGICAL},
    [OP_IF] = {"if", 3, .is_function = true, .traits = OPERATION_LOGICAL},

    [OP_SIN] = {LIBM(sin, COMMAND("sin"), "cos(u)*du"), .cycles = FUNCTION_CYCLES,
        .traits = ODD | RESERVED | OPERATION_PERIODIC | OPERATION_OWN_KERNEL},
    [OP_COS] = {LIBM(cos, COMMAND("cos"), "-(sin(u)*du)"), .cycles = FUNCTION_CYCLES,
        .traits = EVEN | RESERVED | OPERATION_PERIODIC | OPERATION_OWN_KERNEL},
    [OP_SQRT] = {LIBM(sqrt, ROOT, "du/(2*sqrt(u))"), .cycles = DIVISION_CYCLES,
        .traits = RESERVED, .rule = RULE_SQRT},
    [OP_EXP] = {LIBM(exp, COMMAND("exp"), "exp(u)*du"), .cycles = FUNCTION_CYCLES,
        .traits = RESERVED | OPERATION_SATURATES | OPERATION_POSITIVE},
    [OP_LOG] = {LIBM(log, COMMAND("ln"), "du/u"), .cycles = FUNCTION_CYCLES, .traits = RESERVED,
        .pole = "u"},
    [OP_HYPOT] = {"hypot", 2, .is_function = true,
        .notation = {{"hypot(@0, @1)", "\\operatorname{hypot}(@0, @1)",
                      MATHML_CALL("hypot", "@0" MATHML_COMMA "@1")},
                     .binds = BINDS_ATOM},
        .c_name = "hypot", .binary = hypot, .binary_mpfr = mpfr_hypot,
        .differential = "u/hypot(u, v)*du + v/hypot(u, v)*dv", .in_roots = "sqrt(u^2 + v^2)",
        .cycles = FUNCTION_CYCLES, .traits = EVEN},

    [OP_FLOOR] = {ROUNDING(floor, FENCES("floor", "⌊", "⌋"), floor, mpfr_rint_floor, 0)},
    [OP_MOD] = {"mod", 2, .is_function = true},
    [OP_REMAINDER] = {"mod", 3,
        .notation = {{"mod(@0, @2)", "\\operatorname{mod}(@0, @2)",
                      MATHML_CALL("mod", "@0" MATHML_COMMA "@2")},
                     .binds = BINDS_ATOM},
        .c_name = "remainder", .traits = OPERATION_OWN_KERNEL, .binary_mpfr = mpfr_sub,
        .differential = "du - dv", .rule = RULE_SUB, .cycles = ARITHMETIC_CYCLES},

    [OP_STRETCH] = {"stretch", 2,
        .notation = {{"stretch(@1, @0)", "\\operatorname{stretch}(@1, @0)",
                      MATHML_CALL("stretch", "@1" MATHML_COMMA "@0")},
                     .binds = BINDS_ATOM},
        .c_name = "stretch", .traits = OPERATION_OWN_KERNEL | OPERATION_STAIRCASE,
        .rule = RULE_LEVEL, .cycles = FUNCTION_CYCLES},
    [OP_STRETCH_START] = {"start", 2,
        .notation = {{"start(@1, @0)", "\\operatorname{start}(@1, @0)",
                      MATHML_CALL("start", "@1" MATHML_COMMA "@0")},
                     .binds = BINDS_ATOM},
        .c_name = "stretch_start", .traits = OPERATION_OWN_KERNEL,
        .rule = RULE_LEVEL, .cycles = ARITHMETIC_CYCLES},
    [OP_TABLE] = {"table", 3,
        .notation = {{"@2(@0)", "@2(@0)",
                      MATHML_APPLY("@2", "@0")},
                     .binds = BINDS_ATOM},
        .c_name = "table", .traits = OPERATION_OWN_KERNEL, .cycles = DIVISION_CYCLES},
    [OP_TABLE_SLOPE] = {"slope", 3,
        .notation = {{"@2'(@0)", "{@2}'(@0)",
                      MATHML_APPLY(MATHML_PRIMED("@2", "'"), "@0")},
                     .binds = BINDS_ATOM},
        .c_name = "table_slope", .traits = OPERATION_OWN_KERNEL,
        .rule = RULE_LEVEL, .cycles = DIVISION_CYCLES},

    {ROUNDING(ceil, FENCES("ceil", "⌈", "⌉"), ceil, mpfr_rint_ceil, 2)},
    {ROUNDING(round, OPERATOR("round"), rint, mpfr_rint_roundeven, 1)},

    {LIBM(cosh, COMMAND("cosh"), "sinh(u)*du"), .cycles = FUNCTION_CYCLES,
        .traits = EVEN | RESERVED | OPERATION_SATURATES | OPERATION_POSITIVE},
    {LIBM(sinh, COMMAND("sinh"), "cosh(u)*du"), .cycles = FUNCTION_CYCLES, .traits = ODD | RESERVED},
    {LIBM(tanh, COMMAND("tanh"), "(1 - tanh(u)^2)*du"), .cycles = FUNCTION_CYCLES,
        .traits = ODD | RESERVED | OPERATION_SATURATES},
    {LIBM(tan, COMMAND("tan"), "(1 + tan(u)^2)*du"), .cycles = FUNCTION_CYCLES,
        .traits = ODD | RESERVED | OPERATION_PERIODIC, .pole = "cos(u)"},
    {LIBM(asin, COMMAND("arcsin"), "du/sqrt(1 - u^2)"), .cycles = FUNCTION_CYCLES,
        .traits = ODD | RESERVED},
    {LIBM(acos, COMMAND("arccos"), "-(du/sqrt(1 - u^2))"), .cycles = FUNCTION_CYCLES,
        .traits = RESERVED},
    {LIBM(atan, COMMAND("arctan"), "du/(1 + u^2)"), .cycles = FUNCTION_CYCLES,
        .traits = ODD | RESERVED},
    {"atan2", 2, .is_function = true, .traits = OPERATION_TELLS_ZEROS | RESERVED,
        .notation = {{"atan2(@0, @1)", "\\operatorname{atan2}(@0, @1)",
                      MATHML_CALL("atan2", "@0" MATHML_COMMA "@1")},
                     .binds = BINDS_ATOM},
        .c_name = "atan2", .binary = atan2, .binary_mpfr = mpfr_atan2,
        .differential = "(v*du - u*dv)/(u^2 + v^2)", .cycles = FUNCTION_CYCLES},
    {LIBM(log10, LOGARITHM("10"), "du/(u*log(10))"), .cycles = FUNCTION_CYCLES, .pole = "u"},
    {LIBM(log2, LOGARITHM("2"), "du/(u*log(2))"), .cycles = FUNCTION_CYCLES, .pole = "u"},
    {LIBM(log1p, OPERATOR("log1p"), "du/(1 + u)"), .cycles = FUNCTION_CYCLES, .pole = "1 + u"},
    {LIBM(expm1, OPERATOR("expm1"), "exp(u)*du"), .cycles = FUNCTION_CYCLES,
        .traits = OPERATION_SATURATES},
    {LIBM(cbrt, OPERATOR("cbrt"), "du/(3*cbrt(u)^2)"), .cycles = FUNCTION_CYCLES,
        .in_roots = "sign(u)*abs(u)^(1/3)", .traits = ODD},
    {LIBM(erf, OPERATOR("erf"), "2/sqrt(pi)*exp(-u^2)*du"), .cycles = FUNCTION_CYCLES,
        .traits = ODD | OPERATION_SATURATES},
    {LIBM(asinh, OPERATOR("arsinh"), "du/hypot(1, u)"), .cycles = FUNCTION_CYCLES,
        .traits = ODD},
    {LIBM(acosh, OPERATOR("arcosh"), "du/(sqrt(u - 1)*sqrt(u + 1))"),
        .cycles = FUNCTION_CYCLES},
    {LIBM(atanh, OPERATOR("artanh"), "du/((1 - u)*(1 + u))"), .cycles = FUNCTION_CYCLES,
        .pole = "(1 - u)*(1 + u)", .traits = ODD},
    /* Not 1/cosh(u), whose slope is infinity over infinity far out in a pulse's tails. */
    {LIBM(sech, OPERATOR("sech"), "-(sech(u)*tanh(u)*du)"), .cycles = FUNCTION_CYCLES,
        .traits = EVEN | OPERATION_SATURATES | OPERATION_POSITIVE | OPERATION_OWN_KERNEL},

    {DEFINED(sec, 1, "1/cos(u)")},
    {DEFINED(csc, 1, "1/sin(u)")},
    {DEFINED(cot, 1, "cos(u)/sin(u)")},
    {DEFINED(pow, 2, "u^v")},
    {DEFINED(arctan2, 2, "atan2(u, v)")},
    {ALIAS(ln, log)},
    {ALIAS(arcsin, asin)},
    {ALIAS(arccos, acos)},
    {ALIAS(arctan, atan)},
    {ALIAS(arcsinh, asinh)},
    {ALIAS(arccosh, acosh)},
    {ALIAS(arctanh, atanh)},

    {DEFINED(abs, 1, "branch(u, u, -u)"), .traits = RESERVED},
    {DEFINED(sign, 1, "branch(u, 1, -1)"), .traits = RESERVED},
    {DEFINED(min, 2, "branch(u - v, v, u)"), .traits = RESERVED | OPERATION_TAKES_MORE},
    {DEFINED(max, 2, "branch(u - v, u, v)"), .traits = RESERVED | OPERATION_TAKES_MORE},
    {DEFINED(heaviside, 1, "branch(u, 1, 0)")},
    {DEFINED(clamp, 3, "min(max(u, v), w)")},
};
/* clang-format on */

const size_t operation_count = COUNT_OF(op_table);
_Static_assert(COUNT_OF(op_table) < OP_COUNT, "raise OP_COUNT");

bool op_is_branch(Op op)
{
    return op_table[op].rule == RULE_BRANCH;
}

bool op_is_staircase(Op op)
{
    return op_table[op].traits & OPERATION_STAIRCASE;
}

bool op_compares(Op op)
{
    return op_table[op].tie != 0 || op_is_staircase(op);
}

int op_side(Op op, int sign)
{
    return sign != 0 ? sign : op_table[op].tie;
}

void op_apply_mpfr(mpfr_ptr out, Op op, mpfr_srcptr a, mpfr_srcptr b)
{
    /* Reducing an angle beyond the range of any precision could take MPFR hours. */
    enum { LARGEST_ANGLE_EXPONENT = 16384 };
    const Operation *row = &op_table[op];
    if (row->binary_mpfr)
        row->binary_mpfr(out, a, b, MPFR_RNDN);
    else if (row->traits & OPERATION_PERIODIC && mpfr_regular_p(a) &&
             mpfr_get_exp(a) > LARGEST_ANGLE_EXPONENT)
        mpfr_set_nan(out);
    else
        row->unary_mpfr(out, a, MPFR_RNDN);
}
