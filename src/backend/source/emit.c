#include "backend/source/emit.h"

#include <math.h>

#include "backend/source/readable.h"
#include "base/memory.h"
#include "expr/multiprecision.h"

const CType real_type = {"real", "REAL"}, stage_type = {"stage", "STAGE"},
            measure_type = {"measure", "MEASURE"};

/* Past this many operations a call costs nothing beside the work, and copies only slow the
 * compiler. */
enum { INLINE_LIMIT = 160 };
/* For people, a value that is used once and is no longer than this stands where it is used. */
enum { SHORT_VALUE = 44 };

int held_side(const Emitter *emitter, Expr condition)
{
    const Switches *held = emitter->held;
    return held ? expr_list_find(&(ExprList){held->conditions, held->branch_count}, condition) : -1;
}

void emit_number(Text *out, Wide value)
{
    text_printf(out, "NUMBER(%a, %a, %a)", value.hi, value.mid, value.lo);
}

typedef enum { COMPUTED, FROM_CONSTANTS, FROM_PLACED } Origin;

typedef struct {
    size_t users;
    Origin origin;
    bool uses_velocity;
    bool fused;        /* a product that is written inside its one user's multiply-add */
    bool by_inverse;   /* a division by a constant, written as a product */
    bool compared;     /* with a threshold: computed as typed, so that it can meet it exactly */
    Expr sine, cosine; /* of this node, where they are computed; otherwise EXPR_NONE */
    bool output;
    char *text; /* what its users write for it */
    Tightness binds;
} Usage;

typedef struct {
    Text *out;
    const Emitter *emitter;
    const Tape *tape;
    Usage *usage;
    Readable *readable; /* NULL in a kernel */
} FunctionWriter;

static Origin origin_of(const FunctionWriter *writer, Expr i)
{
    const ExprNode *node = &writer->tape->nodes[i];
    bool operation = op_arity(node->op) > 0;
    if (writer->tape->origin[i] == EXPR_NONE)
        return COMPUTED;
    if (writer->emitter->constants && !node_varies(node) && (operation || node->op == OP_PARAMETER))
        return FROM_CONSTANTS;
    if (writer->emitter->placed && operation && !writer->usage[i].uses_velocity)
        return FROM_PLACED;
    return COMPUTED;
}

static void find_velocity_users(const FunctionWriter *writer)
{
    for (Expr i = 0; i < writer->tape->count; i++) {
        const ExprNode *node = &writer->tape->nodes[i];
        Usage *usage = &writer->usage[i];
        usage->sine = usage->cosine = EXPR_NONE;
        usage->uses_velocity = node->op == OP_STATE && writer->emitter->velocity &&
                               writer->emitter->velocity[node->index];
        for (int k = 0; k < op_arity(node->op); k++)
            usage->uses_velocity |= writer->usage[node->operand[k]].uses_velocity;
    }
}

static bool is_written(const FunctionWriter *writer, size_t output)
{
    const ExprNode *root = &writer->tape->nodes[writer->tape->roots[output]];
    return !(writer->emitter->sparse && root->op == OP_NUMBER && root->value == 0);
}

/* Counts each node's users, from the roots down, and gives the number of operations. */
static size_t count_users(const FunctionWriter *writer)
{
    const Tape *tape = writer->tape;
    size_t operations = 0;
    for (size_t r = 0; r < tape->root_count; r++) {
        writer->usage[tape->roots[r]].compared = writer->emitter->compared;
        writer->usage[tape->roots[r]].output = true;
        writer->usage[tape->roots[r]].users += is_written(writer, r);
    }
    for (Expr i = (Expr)tape->count; i-- > 0;) {
        const ExprNode *node = &tape->nodes[i];
        Usage *usage = &writer->usage[i];
        if (!usage->users || (usage->origin = origin_of(writer, i)) != COMPUTED)
            continue;
        int arity = op_arity(node->op);
        operations += node->op == OP_SIN || node->op == OP_COS ? 8 : arity > 0;
        usage->by_inverse = node->op == OP_DIV && !usage->compared && writer->emitter->constants &&
                            !node_varies(&tape->nodes[node->operand[1]]) &&
                            tape->origin[node->operand[1]] != EXPR_NONE;
        bool compares = op_table[node->op].tie != 0 || op_is_staircase(node->op);
        for (int k = 0; k < arity - usage->by_inverse; k++) {
            writer->usage[node->operand[k]].users++;
            writer->usage[node->operand[k]].compared |= usage->compared || (compares && k == 0);
        }
        if (node->op == OP_SIN)
            writer->usage[node->operand[0]].sine = i;
        if (node->op == OP_COS)
            writer->usage[node->operand[0]].cosine = i;
    }
    return operations;
}

static bool can_fuse(const FunctionWriter *writer, Expr i)
{
    const Usage *usage = &writer->usage[i];
    return writer->tape->nodes[i].op == OP_MUL && usage->origin == COMPUTED && usage->users == 1 &&
           !usage->compared && !usage->output;
}

/* Of two products, the later node tends to be the one that is waited for, so it is the one fused.
 */
static void choose_fusions(const FunctionWriter *writer)
{
    for (Expr i = 0; i < writer->tape->count; i++) {
        const ExprNode *node = &writer->tape->nodes[i];
        const Usage *usage = &writer->usage[i];
        if (!usage->users || usage->origin != COMPUTED ||
            (node->op != OP_ADD && node->op != OP_SUB))
            continue;
        Expr a = node->operand[0], b = node->operand[1];
        Expr later = a > b ? a : b, earlier = a > b ? b : a;
        if (can_fuse(writer, later))
            writer->usage[later].fused = true;
        else if (can_fuse(writer, earlier))
            writer->usage[earlier].fused = true;
    }
}

/* Valid until the function is written. */
static const char *operand(const FunctionWriter *writer, Expr i, Tightness needed)
{
    Usage *usage = &writer->usage[i];
    if (usage->binds < needed) { /* only what has one user can bind loosely */
        char *bare = usage->text;
        usage->text = string_printf("(%s)", bare);
        usage->binds = BINDS_ATOM;
        free(bare);
    }
    return usage->text;
}

static const char *argument(const FunctionWriter *writer, Expr i)
{
    return operand(writer, i, BINDS_SUM);
}

static void write_constant(Text *out, const FunctionWriter *writer, Expr expr)
{
    const Emitter *emitter = writer->emitter;
    size_t slot = expr_list_add(emitter->constants, expr);
    if (writer->readable)
        readable_constant(out, writer->readable, expr, slot);
    else if (emitter->type == emitter->constant_type)
        text_printf(out, "constants[%zu]", slot);
    else
        text_printf(out, "%s_of(constants[%zu])", emitter->type->name, slot);
}

static Tightness write_literal(Text *out, const FunctionWriter *writer, const ExprNode *node)
{
    MPFR_DECL_INIT(value, WIDE_BITS);
    literal_to_mpfr(value, node);
    bool huge = !mpfr_zero_p(value) && mpfr_get_exp(value) > 1023;
    if (writer->readable) {
        double nearest = huge ? mpfr_sgn(value) * HUGE_VAL : wide_from_mp(value).hi;
        text_add(out, c_literal(nearest, writer->emitter->names->single).text);
        return nearest < 0 ? BINDS_SIGN : BINDS_ATOM;
    }
    text_printf(out, "%s(of)(", writer->emitter->type->math);
    if (huge)
        text_printf(out, "%d * INFINITY", mpfr_sgn(value));
    else
        emit_number(out, wide_from_mp(value));
    text_add(out, ")");
    return BINDS_ATOM;
}

/* These give how tightly what they write holds together. */

static Tightness write_leaf(Text *out, const FunctionWriter *writer, const ExprNode *node)
{
    if (node->op == OP_TIME)
        text_add(out, "t");
    else if (node->op != OP_STATE && node->op != OP_PARAMETER)
        return write_literal(out, writer, node);
    else if (writer->readable)
        readable_symbol(out, writer->readable, node);
    else
        text_printf(out, "y[%u]", node->index);
    return BINDS_ATOM;
}

static Tightness write_sum(Text *out, const FunctionWriter *writer, const ExprNode *node)
{
    Expr a = node->operand[0], b = node->operand[1];
    bool first = writer->usage[a].fused, minus = node->op == OP_SUB;
    if (!first && !writer->usage[b].fused) {
        text_printf(out, "%s %s %s", argument(writer, a), minus ? "-" : "+",
                    operand(writer, b, BINDS_PRODUCT));
        return BINDS_SUM;
    }
    const ExprNode *product = &writer->tape->nodes[first ? a : b];
    bool less_product = minus && !first, less_rest = minus && first;
    text_printf(out, "%s(muladd)(%s%s, %s, %s%s)", writer->emitter->type->math,
                less_product ? "-" : "",
                operand(writer, product->operand[0], less_product ? BINDS_ATOM : BINDS_SUM),
                argument(writer, product->operand[1]), less_rest ? "-" : "",
                operand(writer, first ? b : a, less_rest ? BINDS_ATOM : BINDS_SUM));
    return BINDS_ATOM;
}

/* A branch's condition, or a staircase's level, gives way to the one that is held. */
static Tightness write_call(Text *out, const FunctionWriter *writer, Expr i)
{
    const ExprNode *node = &writer->tape->nodes[i];
    const char *math = writer->emitter->type->math;
    const Switches *held = writer->emitter->held;
    int stairs = held ? expr_list_find(&(ExprList){held->staircases, held->staircase_count},
                                       writer->tape->origin[i])
                      : -1;
    int side = op_is_branch(node->op)
                   ? held_side(writer->emitter, writer->tape->origin[node->operand[0]])
                   : -1;
    if (stairs >= 0)
        text_printf(out, "(sides[%zu] != 0 ? %s(of)(sides[%zu]) : ",
                    held->branch_count + 2 * (size_t)stairs, math, held->count + (size_t)stairs);
    text_printf(out, "%s(%s)(", math, op_table[node->op].c_name);
    if (side >= 0)
        text_printf(out, "sides[%d] != 0 ? %s(of)(sides[%d]) : ", side, math, side);
    for (int k = 0; k < op_arity(node->op); k++)
        text_printf(out, "%s%s", k ? ", " : "", argument(writer, node->operand[k]));
    text_add(out, stairs >= 0 ? "))" : ")");
    return BINDS_ATOM;
}

static Tightness write_value(Text *out, const FunctionWriter *writer, Expr i)
{
    const ExprNode *node = &writer->tape->nodes[i];
    const Usage *usage = &writer->usage[i];
    Expr a = node->operand[0], b = node->operand[1];
    if (usage->origin == FROM_CONSTANTS) {
        write_constant(out, writer, writer->tape->origin[i]);
        return BINDS_ATOM;
    }
    if (usage->origin == FROM_PLACED) {
        text_printf(out, "placed[%zu]",
                    expr_list_add(writer->emitter->placed, writer->tape->origin[i]));
        return BINDS_ATOM;
    }
    if (usage->by_inverse) {
        ExprGraph *graph = writer->emitter->graph;
        text_printf(out, "%s * ", operand(writer, a, BINDS_SIGN));
        write_constant(out, writer,
                       expr_binary(graph, OP_DIV, expr_integer(graph, 1), writer->tape->origin[b]));
        return BINDS_PRODUCT;
    }
    if (node->op == OP_MUL || node->op == OP_DIV) {
        text_printf(out, "%s %s %s", operand(writer, a, BINDS_SIGN), node->op == OP_MUL ? "*" : "/",
                    operand(writer, b, BINDS_ATOM));
        return BINDS_PRODUCT;
    }
    if (node->op == OP_NEG) {
        text_printf(out, "-%s", operand(writer, a, BINDS_ATOM));
        return BINDS_SIGN;
    }
    if (node->op == OP_ADD || node->op == OP_SUB)
        return write_sum(out, writer, node);
    return op_arity(node->op) == 0 ? write_leaf(out, writer, node) : write_call(out, writer, i);
}

/* Gives whether the node is a sine or cosine that is computed with the other. */
static bool write_sincos(const FunctionWriter *writer, Expr i)
{
    const ExprNode *node = &writer->tape->nodes[i];
    const CType *type = writer->emitter->type;
    if (writer->usage[i].origin != COMPUTED || (node->op != OP_SIN && node->op != OP_COS))
        return false;
    const Usage *angle = &writer->usage[node->operand[0]];
    if (angle->sine == EXPR_NONE || angle->cosine == EXPR_NONE)
        return false;
    if (i <= angle->sine && i <= angle->cosine)
        text_printf(writer->out, "    %s v%u, v%u;\n    %s(sincos)(v%u, &v%u, &v%u);\n", type->name,
                    angle->sine, angle->cosine, type->math, node->operand[0], angle->sine,
                    angle->cosine);
    return true;
}

static void write_node(const FunctionWriter *writer, Expr i)
{
    Usage *usage = &writer->usage[i];
    usage->binds = BINDS_ATOM;
    if (!writer->readable && write_sincos(writer, i)) {
        usage->text = string_printf("v%u", i);
        return;
    }
    Text value = {0};
    Tightness binds = write_value(&value, writer, i);
    bool plain = usage->origin != COMPUTED || op_arity(writer->tape->nodes[i].op) == 0;
    if (writer->readable && (usage->users == 1 || (plain && binds == BINDS_ATOM)) &&
        (plain || usage->output || value.length <= SHORT_VALUE)) {
        usage->text = text_take(&value);
        usage->binds = binds;
        return;
    }
    usage->text = writer->readable ? readable_part(writer->readable) : string_printf("v%u", i);
    text_printf(writer->out, "    const %s %s = %s;\n", writer->emitter->type->name, usage->text,
                text_get(&value));
    text_free(&value);
}

void emit_tape(Text *out, const Emitter *emitter, const char *name, const Tape *tape)
{
    Text body = {0};
    Readable readable = {.emitter = emitter, .function = name};
    FunctionWriter writer = {&body, emitter, tape, allocate(tape->count, sizeof *writer.usage),
                             emitter->names ? &readable : NULL};
    find_velocity_users(&writer);
    size_t operations = count_users(&writer);
    choose_fusions(&writer);
    if (operations > *emitter->largest)
        *emitter->largest = operations;

    for (Expr i = 0; i < tape->count; i++)
        if (writer.usage[i].users && !writer.usage[i].fused)
            write_node(&writer, i);
    for (size_t r = 0; r < tape->root_count; r++) {
        if (!is_written(&writer, r))
            continue;
        text_printf(&body, "    out[%zu] = %s;", r, argument(&writer, tape->roots[r]));
        if (writer.readable)
            readable_output(&body, &readable, r);
        text_add(&body, "\n");
    }

    const char *type = emitter->type->name;
    if (writer.readable)
        readable_begin(out, &readable);
    else
        text_printf(
            out,
            "%s void %s(const %s *constants, const scalar *sides, %s t, const %s *y, "
            "const %s *placed, %s *out)\n{\n"
            "    (void)constants, (void)sides, (void)t, (void)y, (void)placed, (void)out;\n",
            emitter->outline || operations > INLINE_LIMIT ? "OUTLINE" : "INLINE", name,
            emitter->constant_type->name, type, type, type, type);
    text_printf(out, "%s}\n\n", text_get(&body));
    for (Expr i = 0; i < tape->count; i++)
        free(writer.usage[i].text);
    free(writer.usage);
    text_free(&body);
}

void emit_function(Text *out, const Emitter *emitter, const char *name, const Expr *roots,
                   size_t count)
{
    Tape tape = tape_new(emitter->graph, roots, count);
    emit_tape(out, emitter, name, &tape);
    tape_free(&tape);
}
