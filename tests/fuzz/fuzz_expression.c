/* The input is an expression: read as a constant, and in t, the states x and v and a parameter k.
 */
#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "expr/parse.h"
#include "expr/tape.h"
#include "fuzz/fuzz.h"

static const Place PLACE = {"fuzz", 1};

static void evaluate_with_derivative(ExprGraph *graph, Expr expr, Expr leaf)
{
    const double state[] = {0.3, -0.7}, parameters[] = {2};
    Expr roots[] = {expr, expr_derivative(graph, expr, leaf)};
    Tape tape = tape_new(graph, roots, COUNT_OF(roots));
    double *work = allocate(tape.count, sizeof *work), out[COUNT_OF(roots)];
    tape_evaluate(&tape, 0.5, state, parameters, work, out);
    free(work);
    tape_free(&tape);
}

static void read_with_symbols(const char *text)
{
    ExprGraph *graph = graph_new();
    Expr x = expr_leaf(graph, OP_STATE, 0), v = expr_leaf(graph, OP_STATE, 1), expr;
    const Expr rates[] = {v, EXPR_NONE};
    Scope scope = {.graph = graph, .has_time = true, .unit_kind = UNIT_ANGLE, .rates = rates};
    scope_bind(&scope, (Binding){.name = "x", .expr = x});
    scope_bind(&scope, (Binding){.name = "v", .expr = v});
    scope_bind(&scope, (Binding){.name = "k", .expr = expr_leaf(graph, OP_PARAMETER, 0)});
    scope_bind(&scope, (Binding){.name = "y[1]", .expr = x});
    scope_bind(&scope, (Binding){"i", .expr = EXPR_NONE, .kind = BOUND_INDEX, .range = {1, 2}});
    scope_bind(&scope, (Binding){"f", .expr = EXPR_NONE, .kind = BOUND_FUNCTION,
                                 .function = {2, .body = {"f(a, b)", "a*b + y[1]", PLACE}}});
    Error err = {0};
    Status status = expr_parse(&expr, &scope, (Source){"key", text, PLACE}, &err);
    require_explained(status, &err);
    if (status == OK)
        evaluate_with_derivative(graph, expr, x);
    scope_free(&scope);
    graph_free(graph);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = string_printf("%.*s", (int)size, (const char *)data);
    Error err = {0};
    Wide value;
    Status status = constant_wide(&value, text, UNIT_ANY, PLACE, &err);
    require_explained(status, &err);
    require(status != OK || isfinite(value.hi), "an accepted constant is finite", text);
    read_with_symbols(text);
    free(text);
    return 0;
}
