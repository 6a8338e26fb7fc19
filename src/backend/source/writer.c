#include "backend/source/writer.h"

#include "base/memory.h"

void source_define(SourceWriter *writer, const char *name, size_t value)
{
    text_printf(&writer->settings, "#define %s %zu\n", name, value);
}

static bool rises_evenly(const size_t *values, size_t count)
{
    bool even = count > 2 && values[1] > values[0];
    for (size_t i = 2; even && i < count; i++)
        even = values[i] - values[i - 1] == values[1] - values[0];
    return even;
}

void source_lookup(SourceWriter *writer, const char *name, const size_t *values, size_t count)
{
    size_t same = 0;
    while (same < count && values[same] == values[0])
        same++;
    if (writer->names && count && same == count) { /* what it rules out can then be left out */
        text_printf(&writer->body, "#define %s(i) %zu\n", name, values[0]);
        return;
    }
    /* In scalar code a formula would let loops be vectorised, and those wait on scalar stores. */
    if (writer->form.lanes > 1 && rises_evenly(values, count)) {
        text_printf(&writer->body, "#define %s(i) (%zu + %zu * (i))\n", name, values[0],
                    values[1] - values[0]);
        return;
    }
    text_printf(&writer->body, "static const int table_of_%s[] __attribute__((unused)) = {", name);
    for (size_t i = 0; i < count; i++)
        text_printf(&writer->body, "%s%zu", i ? ", " : "", values[i]);
    text_printf(&writer->body, "%s};\n#define %s(i) table_of_%s[i]\n",
                writer->names && count ? ""
                : count                ? ", 0"
                                       : "0",
                name, name);
}

void write_table(SourceWriter *writer, const char *name, const Wide *values, size_t count,
                 size_t row_length)
{
    if (!values)
        return;
    Text *out = &writer->body;
    text_printf(out, "static const scalar %s[]%s __attribute__((unused)) = {", name,
                row_length ? "[STAGES]" : "");
    for (size_t i = 0; i < count; i++) {
        text_add(out, row_length && i % row_length == 0 ? "{" : "");
        emit_number(out, values[i]);
        text_add(out, row_length && (i + 1) % row_length == 0 ? "},\n" : ", ");
    }
    text_add(out, "};\n");
}

Expr magnitude(ExprGraph *graph, Expr expr)
{
    return expr_branch(graph, expr, expr, expr_unary(graph, OP_NEG, expr));
}

Expr size_of_terms(ExprGraph *graph, Expr expr)
{
    Tape tape = tape_new(graph, &expr, 1);
    Expr *size = allocate(tape.count, sizeof *size);
    for (size_t i = 0; i < tape.count; i++) {
        const ExprNode *node = &tape.nodes[i];
        Expr self = tape.origin[i];
        if (node->op == OP_ADD || node->op == OP_SUB || node->op == OP_MUL)
            size[i] = expr_binary(graph, node->op == OP_MUL ? OP_MUL : OP_ADD,
                                  size[node->operand[0]], size[node->operand[1]]);
        else if (node->op == OP_NEG)
            size[i] = size[node->operand[0]];
        else if (node->op == OP_DIV && !node_varies(&tape.nodes[node->operand[1]]))
            size[i] = expr_binary(graph, OP_DIV, size[node->operand[0]], size[node->operand[1]]);
        else if (node->op == OP_DIV && tape.origin[node->operand[1]] != EXPR_NONE)
            size[i] = expr_binary(graph, OP_DIV, size[node->operand[0]],
                                  magnitude(graph, tape.origin[node->operand[1]]));
        else if (self == EXPR_NONE) /* inside a power: the root of its base, or a 1 */
            size[i] = node->op == OP_SQRT ? expr_unary(graph, OP_SQRT, size[node->operand[0]])
                                          : expr_integer(graph, 1);
        else
            size[i] = magnitude(graph, self);
    }
    Expr result = size[tape.roots[0]];
    free(size);
    tape_free(&tape);
    return result;
}
