#include "export/python_function.h"

#include <math.h>
#include <string.h>

#include "backend/source/readable.h"
#include "base/memory.h"

/* '@' and a digit stand for that operand. Any other function is NumPy's, under libm's name. */
static const struct {
    const char *c_name, *python, *blank;
} functions[] = {
    {"pow", "np.power(@0, @1)", NULL},
    {"asin", "np.arcsin(@0)", NULL},
    {"acos", "np.arccos(@0)", NULL},
    {"atan", "np.arctan(@0)", NULL},
    {"atan2", "np.arctan2(@0, @1)", NULL},
    {"asinh", "np.arcsinh(@0)", NULL},
    {"acosh", "np.arccosh(@0)", NULL},
    {"atanh", "np.arctanh(@0)", NULL},
    {"sech", "(1 / np.cosh(@0))", NULL},
    {"remainder", "np.mod(@0, @2)", NULL},
    {"erf", "erf(@0)", "uses_erf"},
    {"branch", "branch(@0, @1, @2)", "uses_branch"},
    {"if_above", "if_above(@0, @1, @2)", "uses_if_above"},
    {"if_not_below", "if_not_below(@0, @1, @2)", "uses_if_not_below"},
    {"stretch", "stretch(@0, @1)", NULL},
    {"table", "table(@0, @1, @2)", NULL},
    {"table_slope", "table_slope(@1, @2)", NULL},
};

typedef struct {
    char *text;
    Tightness binds;
    size_t users;
} PythonValue;

static void add_operand(Text *out, const PythonValue *value, Tightness needed)
{
    bool bracket = value->binds < needed;
    text_printf(out, "%s%s%s", bracket ? "(" : "", value->text, bracket ? ")" : "");
}

static void write_python_call(Text *out, Blanks *blanks, const ExprNode *node,
                              const PythonValue *values)
{
    const char *name = op_table[node->op].c_name;
    size_t row = 0;
    while (row < COUNT_OF(functions) && strcmp(functions[row].c_name, name) != 0)
        row++;
    const char *form = op_arity(node->op) == 1 ? "(@0)" : "(@0, @1)";
    if (row == COUNT_OF(functions))
        text_printf(out, "np.%s", name);
    else
        form = functions[row].python;
    if (row < COUNT_OF(functions) && functions[row].blank)
        blank_flag(blanks, functions[row].blank, true);
    for (const char *c = form; *c; c++)
        if (*c == '@')
            add_operand(out, &values[node->operand[*++c - '0']], BINDS_SUM);
        else
            text_add_char(out, *c);
}

static Tightness write_operation(Text *out, Blanks *blanks, const ExprNode *node,
                                 const PythonValue *values)
{
    static const char *const signs[] = {
        [OP_ADD] = " + ", [OP_SUB] = " - ", [OP_MUL] = " * ", [OP_DIV] = " / "};
    const PythonValue *a = &values[node->operand[0]];
    if (node->op == OP_NEG) {
        text_add(out, "-");
        add_operand(out, a, BINDS_PRODUCT);
        return BINDS_SIGN;
    }
    if (node->op > OP_DIV) {
        write_python_call(out, blanks, node, values);
        return BINDS_ATOM;
    }
    bool sum = node->op == OP_ADD || node->op == OP_SUB;
    add_operand(out, a, sum ? BINDS_SUM : BINDS_SIGN);
    text_add(out, signs[node->op]);
    add_operand(out, &values[node->operand[1]], sum ? BINDS_PRODUCT : BINDS_ATOM);
    return sum ? BINDS_SUM : BINDS_PRODUCT;
}

static char *leaf_text(Text *out, const System *system, char *const *names, const ExprNode *node)
{
    if (node->op == OP_TIME || node->op == OP_PI)
        return string_copy(node->op == OP_TIME ? "t" : "np.pi");
    if (node->op == OP_DATA)
        return string_printf("%u", node->index);
    if (node->op == OP_NUMBER)
        return isinf(node->value) ? string_printf("%snp.inf", node->value < 0 ? "-" : "")
                                  : string_copy(c_literal(node->value, false).text);
    if (node->op == OP_STATE) {
        const char *name = names[system->parameter_count + node->index];
        text_printf(out, "    %s = state[%u]\n", name, node->index);
        return string_copy(name);
    }
    /* NumPy's numbers give inf and nan where Python's raise an exception. */
    text_printf(out, "    %s = np.float64(parameters.%s)\n", names[node->index],
                names[node->index]);
    return string_copy(names[node->index]);
}

char **write_python_body(Text *out, Blanks *blanks, const System *system, char *const *names,
                         const Expr *roots, size_t count)
{
    enum { SHORT_VALUE = 44 };
    Tape tape = tape_new(system->graph, roots, count);
    PythonValue *values = allocate(tape.count, sizeof *values);
    for (size_t i = 0; i < tape.count; i++) {
        const ExprNode *node = &tape.nodes[i];
        for (int k = 0; k < op_arity(node->op); k++)
            values[node->operand[k]].users++;
        if (op_arity(node->op) == 0) {
            values[i].text = leaf_text(out, system, names, node);
            values[i].binds = *values[i].text == '-' ? BINDS_SIGN : BINDS_ATOM;
        }
    }
    for (size_t i = 0, parts = 0; i < tape.count; i++) {
        if (values[i].text)
            continue;
        Text text = {0};
        values[i].binds = write_operation(&text, blanks, &tape.nodes[i], values);
        if (values[i].users > 1 || (values[i].users && text.length > SHORT_VALUE)) {
            values[i] = (PythonValue){string_printf("w_%zu", ++parts), BINDS_ATOM, 0};
            text_printf(out, "    %s = %s\n", values[i].text, text.data);
        } else {
            values[i].text = text_take(&text);
        }
        text_free(&text);
    }
    char **results = allocate(count, sizeof *results);
    for (size_t r = 0; r < count; r++)
        results[r] = string_copy(values[tape.roots[r]].text);
    for (size_t i = 0; i < tape.count; i++)
        free(values[i].text);
    free(values);
    tape_free(&tape);
    return results;
}
