#include "backend/source/rolled.h"

#include "base/memory.h"

enum { LONG_STATEMENT = 48, SHORT_STATEMENT = 2, LONGEST_CODE = 20000 }; /* in operations */

/* Gives a node a statement of its own, unless it is only a name. */
static void store(const FunctionWriter *writer, Expr i)
{
    CSpelling *spelling = &writer->spelling[i];
    spelling->stored |= spelling->operations > 0;
    spelling->operations = 0;
}

/* Stores operands, the longest first, until the node and the rest have at most `most` operations.
 * Gives how many they have. */
static size_t limit_statement(const FunctionWriter *writer, Expr i, size_t most)
{
    const ExprNode *nodes = writer->tape->nodes;
    Expr operands[4] = {0};
    int count = 0;
    for (int k = 0; k < op_arity(nodes[i].op) - writer->usage[i].by_inverse; k++) {
        Expr a = nodes[i].operand[k];
        if (writer->usage[a].fused)
            operands[count++] = nodes[a].operand[0];
        operands[count++] = writer->usage[a].fused ? nodes[a].operand[1] : a;
    }
    for (;;) {
        size_t total = 1;
        Expr longest = operands[0];
        for (int k = 0; k < count; k++) {
            total += writer->spelling[operands[k]].operations;
            if (writer->spelling[operands[k]].operations > writer->spelling[longest].operations)
                longest = operands[k];
        }
        if (total <= most)
            return total;
        store(writer, longest);
    }
}

/* For each node, the one through which all its uses pass: itself, if it needs a statement. An
 * output does, and so does a call, which may be inlined and long. The caller frees the result. */
static Expr *find_owners(const FunctionWriter *writer)
{
    const Tape *tape = writer->tape;
    Expr *owners = allocate(tape->count, sizeof *owners); /* 0 until a user is seen */
    for (Expr i = (Expr)tape->count; i-- > 0;) {
        const ExprNode *node = &tape->nodes[i];
        if (!writer->usage[i].users || is_named(writer, i))
            continue;
        if (writer->usage[i].output || node->op == OP_POW ||
            op_table[node->op].cycles > op_table[OP_DIV].cycles)
            owners[i] = i;
        for (int k = 0; k < op_arity(node->op); k++) {
            Expr a = node->operand[k];
            owners[a] = !owners[a] || owners[a] == owners[i] ? owners[i] : a;
        }
    }
    return owners;
}

/* A value stands inside its owner's statement; if it is short, even twice, since the compiler
 * shares the copies. What is made of numbers alone stays in one piece, which it works out exactly.
 */
static void choose_statements(const FunctionWriter *writer, size_t most)
{
    const Tape *tape = writer->tape;
    Expr *owners = find_owners(writer);
    for (size_t r = tape->root_count; r-- > 0;)
        writer->spelling[tape->roots[r]].output = r + 1;
    for (Expr i = 0; i < tape->count; i++) {
        const ExprNode *node = &tape->nodes[i];
        const Usage *usage = &writer->usage[i];
        if (!usage->users || is_named(writer, i))
            continue;
        for (int k = 0; !node->uses && k < op_arity(node->op); k++)
            writer->spelling[node->operand[k]].spelt_out = true;
        if (usage->fused)
            continue;
        size_t operations = writer->spelling[i].operations = limit_statement(writer, i, most);
        bool too_long = usage->users > 1 && operations > SHORT_STATEMENT;
        if (shared_angle(writer, i) || (node->uses && (owners[i] == i || too_long)))
            store(writer, i);
    }
    free(owners);
}

/* Where a stored node is kept. The caller frees it. */
static char *place_of(const FunctionWriter *writer, Expr i)
{
    size_t output = writer->spelling[i].output;
    return output ? string_printf("out[$%zu]", output - 1) : string_printf("w[@%u]", i);
}

static void add_statement(const FunctionWriter *writer, Expr i)
{
    CSpelling *spelling = &writer->spelling[i];
    const Usage *angle = shared_angle(writer, i);
    Text value = {0};
    if (!spelling->stored) {
        spelling->binds = spell_value(&value, writer, i);
        spelling->text = text_take(&value);
        return;
    }
    spelling->binds = BINDS_ATOM;
    spelling->text = place_of(writer, i);
    if (angle && (i > angle->sine || i > angle->cosine))
        return;
    if (angle) {
        char *sine = place_of(writer, angle->sine), *cosine = place_of(writer, angle->cosine);
        text_printf(&value, "%s(sincos)(%s, &%s, &%s);", writer->emitter->type->math,
                    spell_argument(writer, writer->tape->nodes[i].operand[0]), sine, cosine);
        free(sine);
        free(cosine);
    } else {
        text_printf(&value, "%s = ", spelling->text);
        spell_value(&value, writer, i);
        text_add(&value, ";");
    }
    statements_add(writer->statements, text_get(&value));
    text_free(&value);
}

/* A caller may pass one array as both y and out, and loops set some outputs early. */
static void write_copy_of_state(const FunctionWriter *writer)
{
    uint32_t count = 0;
    for (Expr i = 0; i < writer->tape->count; i++) {
        const ExprNode *node = &writer->tape->nodes[i];
        if (writer->usage[i].users && writer->usage[i].origin == COMPUTED &&
            (node->op == OP_STATE || node->op == OP_PARAMETER) && node->index >= count)
            count = node->index + 1;
    }
    if (count)
        text_printf(writer->out,
                    "    %s copy[%u];\n    if (y == out)\n"
                    "        y = memcpy(copy, y, sizeof copy);\n",
                    writer->emitter->type->name, count);
}

/* Adds what the loops need to `before`. A statement has at most `most` operations. */
static CodeSize write_statements(Text *before, FunctionWriter writer, const CSignature *signature,
                                 size_t most)
{
    const Tape *tape = writer.tape;
    Text numbers = {0};
    size_t number_count = 0;
    writer.numbers = &numbers;
    writer.number_count = &number_count;
    writer.statements = statements_new(0);
    writer.spelling = allocate(tape->count, sizeof *writer.spelling);
    choose_statements(&writer, most);
    for (Expr i = 0; i < tape->count; i++)
        if (writer.usage[i].users && !writer.usage[i].fused)
            add_statement(&writer, i);
    for (size_t r = 0; r < tape->root_count; r++) {
        const CSpelling *root = &writer.spelling[tape->roots[r]];
        if (!output_is_written(writer.emitter, tape, r) || (root->stored && root->output == r + 1))
            continue;
        char *copy = string_printf("out[$%zu] = %s;", r, root->text);
        statements_add(writer.statements, copy);
        free(copy);
    }
    if (number_count)
        text_printf(before, "static const __typeof__(NUMBER(0.0, 0, 0)) %s_numbers[] = {\n%s};\n",
                    writer.name, text_get(&numbers));
    write_copy_of_state(&writer);
    CodeSize size = write_loops(before, writer.out, writer.statements, signature);
    statements_free(writer.statements);
    spellings_free(writer.spelling, tape->count);
    text_free(&numbers);
    return size;
}

/* Long statements run faster, but in a system with no pattern each has a shape of its own. */
CodeSize roll_function(Text *before, FunctionWriter writer, const CSignature *signature)
{
    Text parts = {0};
    CodeSize size = write_statements(&parts, writer, signature, LONG_STATEMENT);
    if (size.operations > LONGEST_CODE) {
        text_free(&parts);
        text_free(writer.out);
        size = write_statements(&parts, writer, signature, SHORT_STATEMENT);
    }
    text_add(before, text_get(&parts));
    text_free(&parts);
    return size;
}
