#include "backend/source/emit.h"

#include "backend/source/rolled.h"
#include "base/memory.h"
#include "expr/reciprocals.h"

const CType real_type = {"real", "REAL"}, stage_type = {"stage", "STAGE"},
            measure_type = {"measure", "MEASURE"};

/* Past this many operations, or outputs, a call costs nothing beside the work, and copies only slow
 * the compiler. */
enum { INLINE_LIMIT = 160, INLINE_OUTPUTS = 64 };
/* With more, the graph's order keeps too many values for the registers, so each is computed only
 * when it is needed. */
enum { FEW_OUTPUTS = 12 };
/* For people, a value that is used once and is no longer than this stands where it is used. */
enum { SHORT_VALUE = 44 };

/* By operations and outputs. A short function runs fastest unrolled. So does a longer one, by a
 * little, unless it has a pattern that makes the loops this many times shorter. */
enum { ALWAYS_UNROLLED = 1000, NEVER_UNROLLED = 4000, PATTERN_GAIN = 4 };
enum { COLD_UNROLLED = 300 };    /* the first of those, where speed matters less than compiling */
enum { UNROLLED_OUTPUTS = 300 }; /* stores cost the compiler the most */

static void write_node(const FunctionWriter *writer, Expr i)
{
    const CType *type = writer->emitter->type;
    const Usage *usage = &writer->usage[i], *angle = shared_angle(writer, i);
    CSpelling *spelling = &writer->spelling[i];
    spelling->binds = BINDS_ATOM;
    if (!writer->readable && angle) {
        if (i <= angle->sine && i <= angle->cosine)
            text_printf(writer->out, "    %s v%u, v%u;\n    %s(sincos)(v%u, &v%u, &v%u);\n",
                        type->name, angle->sine, angle->cosine, type->math,
                        writer->tape->nodes[i].operand[0], angle->sine, angle->cosine);
        spelling->text = string_printf("v%u", i);
        return;
    }
    Text value = {0};
    Tightness binds = spell_value(&value, writer, i);
    bool plain = is_named(writer, i);
    if (writer->readable && (usage->users == 1 || (plain && binds == BINDS_ATOM)) &&
        (plain || usage->output || value.length <= SHORT_VALUE)) {
        spelling->text = text_take(&value);
        spelling->binds = binds;
        return;
    }
    spelling->text = writer->readable ? readable_part(writer->readable) : string_printf("v%u", i);
    text_printf(writer->out, "    const %s %s = %s;\n", type->name, spelling->text,
                text_get(&value));
    text_free(&value);
}

/* Writes a node after all that it needs, the slowest operand first. */
static void write_on_demand(const FunctionWriter *writer, Expr i, bool *seen)
{
    const Usage *usage = &writer->usage[i], *angle = shared_angle(writer, i);
    const ExprNode *nodes = writer->tape->nodes, *node = &nodes[i];
    if (seen[i])
        return;
    seen[i] = true;
    int arity = usage->origin == COMPUTED ? op_arity(node->op) - usage->by_inverse : 0;
    if (arity > 1 && nodes[node->operand[1]].latency > nodes[node->operand[0]].latency)
        write_on_demand(writer, node->operand[1], seen);
    for (int k = 0; k < arity; k++)
        write_on_demand(writer, node->operand[k], seen);
    if (angle) /* the first of the two computes both */
        write_on_demand(writer, angle->sine < angle->cosine ? angle->sine : angle->cosine, seen);
    if (!usage->fused)
        write_node(writer, i);
}

/* A line for each node. */
static void write_unrolled(const FunctionWriter *writer)
{
    const Tape *tape = writer->tape;
    bool on_demand = !writer->readable && tape->root_count > FEW_OUTPUTS;
    bool *seen = allocate(tape->count, sizeof *seen);
    for (Expr i = 0; !on_demand && i < tape->count; i++)
        if (writer->usage[i].users && !writer->usage[i].fused)
            write_node(writer, i);
    for (size_t r = 0; on_demand && r < tape->root_count; r++)
        if (output_is_written(writer->emitter, tape, r))
            write_on_demand(writer, tape->roots[r], seen);
    free(seen);
    for (size_t r = 0; r < tape->root_count; r++) {
        if (!output_is_written(writer->emitter, tape, r))
            continue;
        text_printf(writer->out, "    out[%zu] = %s;", r, spell_argument(writer, tape->roots[r]));
        if (writer->readable)
            readable_output(writer->out, writer->readable, r);
        text_add(writer->out, "\n");
    }
}

static size_t count_outputs(const FunctionWriter *writer)
{
    size_t count = 0;
    for (size_t r = 0; r < writer->tape->root_count; r++)
        count += output_is_written(writer->emitter, writer->tape, r);
    return count;
}

/* Writes the function as loops and gives true, if that is better. Code for people has their
 * names in it, and is never rolled. */
static bool roll_if_long(Text *before, const FunctionWriter *writer, const CSignature *signature,
                         size_t operations)
{
    size_t outputs = count_outputs(writer), length = operations + outputs;
    size_t unrolled = writer->emitter->outline ? COLD_UNROLLED : ALWAYS_UNROLLED;
    if (writer->readable || (length <= unrolled && outputs <= UNROLLED_OUTPUTS))
        return false;
    Text parts = {0};
    CodeSize rolled = roll_function(&parts, *writer, signature);
    bool better = writer->emitter->outline || length > NEVER_UNROLLED ||
                  PATTERN_GAIN * rolled.operations <= length;
    if (better) {
        text_add(before, text_get(&parts));
        if (rolled.values > *writer->emitter->most_values)
            *writer->emitter->most_values = rolled.values;
    } else {
        text_free(writer->out);
    }
    text_free(&parts);
    return better;
}

void emit_tape(Text *out, const Emitter *emitter, const char *name, const Tape *tape)
{
    Text body = {0};
    Readable readable = {.emitter = emitter, .function = name};
    size_t operations;
    Usage *usage = usage_of(emitter, tape, &operations);
    FunctionWriter writer = {&body, emitter, name,
                             tape,  usage,   .readable = emitter->names ? &readable : NULL};
    const char *type = emitter->type->name;
    char *parameters = string_printf(
        "const %s *constants, const scalar *sides, %s t, const %s *y, const %s *placed, %s *out",
        emitter->constant_type->name, type, type, type, type);
    CSignature signature = {name, parameters, "constants, sides, t, y, placed, out", type};

    bool rolled = roll_if_long(out, &writer, &signature, operations);
    if (!rolled) {
        writer.spelling = allocate(tape->count, sizeof *writer.spelling);
        write_unrolled(&writer);
        spellings_free(writer.spelling, tape->count);
    }
    bool outline = emitter->outline || rolled || operations > INLINE_LIMIT ||
                   count_outputs(&writer) > INLINE_OUTPUTS;

    if (writer.readable)
        readable_begin(out, &readable);
    else
        text_printf(
            out,
            "%s void %s(%s)\n{\n"
            "    (void)constants, (void)sides, (void)t, (void)y, (void)placed, (void)out;\n",
            outline ? "OUTLINE" : "INLINE", name, parameters);
    text_printf(out, "%s}\n\n", text_get(&body));
    free(parameters);
    free(usage);
    text_free(&body);
}

void emit_function(Text *out, const Emitter *emitter, const char *name, const Expr *roots,
                   size_t count)
{
    Tape tape = tape_new(emitter->graph, roots, count);
    if (emitter->reciprocals)
        tape_share_reciprocals(&tape);
    emit_tape(out, emitter, name, &tape);
    tape_free(&tape);
}
