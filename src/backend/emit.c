#include "backend/emit.h"

#include "base/memory.h"
#include "expr/multiprecision.h"

const CType real_type = {"real", "REAL"}, stage_type = {"stage", "STAGE"},
            measure_type = {"measure", "MEASURE"};

/* Past this many operations a call costs nothing beside the work, and copies only slow the
 * compiler. */
enum { INLINE_LIMIT = 160 };

int expr_list_find(const ExprList *list, Expr expr)
{
    for (size_t i = 0; list && i < list->count; i++)
        if (list->items[i] == expr)
            return (int)i;
    return -1;
}

size_t expr_list_add(ExprList *list, Expr expr)
{
    int known = expr_list_find(list, expr);
    if (known >= 0)
        return (size_t)known;
    *APPEND(list->items, list->count) = expr;
    return list->count - 1;
}

bool node_varies(const ExprNode *node)
{
    return node->uses & (USES_TIME | USES_STATE);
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
    Expr sine, cosine; /* of this node, where they are computed; otherwise EXPR_NONE */
} Usage;

typedef struct {
    Text *out;
    const Emitter *emitter;
    const Tape *tape;
    Usage *usage;
} Writer;

static Origin origin_of(const Writer *writer, Expr i)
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

static void find_velocity_users(const Writer *writer)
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

static bool is_written(const Writer *writer, size_t output)
{
    const ExprNode *root = &writer->tape->nodes[writer->tape->roots[output]];
    return !(writer->emitter->sparse && root->op == OP_NUMBER && root->value == 0);
}

/* Counts each node's users, from the roots down, and gives the number of operations. */
static size_t count_users(const Writer *writer)
{
    const Tape *tape = writer->tape;
    size_t operations = 0;
    for (size_t r = 0; r < tape->root_count; r++)
        if (is_written(writer, r))
            writer->usage[tape->roots[r]].users += 2; /* an output is never fused away */
    for (Expr i = (Expr)tape->count; i-- > 0;) {
        const ExprNode *node = &tape->nodes[i];
        Usage *usage = &writer->usage[i];
        if (!usage->users || (usage->origin = origin_of(writer, i)) != COMPUTED)
            continue;
        int arity = op_arity(node->op);
        operations += node->op == OP_SIN || node->op == OP_COS ? 8 : arity > 0;
        usage->by_inverse = node->op == OP_DIV && writer->emitter->constants &&
                            !node_varies(&tape->nodes[node->operand[1]]) &&
                            tape->origin[node->operand[1]] != EXPR_NONE;
        for (int k = 0; k < arity - usage->by_inverse; k++)
            writer->usage[node->operand[k]].users++;
        if (node->op == OP_SIN)
            writer->usage[node->operand[0]].sine = i;
        if (node->op == OP_COS)
            writer->usage[node->operand[0]].cosine = i;
    }
    return operations;
}

static bool can_fuse(const Writer *writer, Expr i)
{
    const Usage *usage = &writer->usage[i];
    return writer->tape->nodes[i].op == OP_MUL && usage->origin == COMPUTED && usage->users == 1;
}

/* Of two products, the later node tends to be the one that is waited for, so it is the one fused.
 */
static void choose_fusions(const Writer *writer)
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

static void write_constant(const Writer *writer, Expr expr)
{
    const Emitter *emitter = writer->emitter;
    size_t slot = expr_list_add(emitter->constants, expr);
    if (emitter->type == emitter->constant_type)
        text_printf(writer->out, "constants[%zu]", slot);
    else
        text_printf(writer->out, "%s_of(constants[%zu])", emitter->type->name, slot);
}

static void write_literal(const Writer *writer, const ExprNode *node)
{
    mpfr_t value;
    mpfr_init2(value, WIDE_BITS);
    if (node->op == OP_PI) {
        mpfr_const_pi(value, MPFR_RNDN);
    } else {
        mpq_t exact;
        mpq_init(exact);
        mpq_set_str(exact, node->number, 10);
        mpfr_set_q(value, exact, MPFR_RNDN);
        mpq_clear(exact);
    }
    text_printf(writer->out, "%s(of)(", writer->emitter->type->math);
    if (mpfr_get_exp(value) > 1023 && !mpfr_zero_p(value))
        text_printf(writer->out, "%d * INFINITY", mpfr_sgn(value));
    else
        emit_number(writer->out, wide_from_mp(value));
    text_add(writer->out, ")");
    mpfr_clear(value);
}

static void write_leaf(const Writer *writer, const ExprNode *node)
{
    if (node->op == OP_TIME)
        text_add(writer->out, "t");
    else if (node->op == OP_STATE || node->op == OP_PARAMETER)
        text_printf(writer->out, "y[%u]", node->index);
    else
        write_literal(writer, node);
}

static void write_sum(const Writer *writer, const ExprNode *node)
{
    Expr a = node->operand[0], b = node->operand[1];
    bool first = writer->usage[a].fused, minus = node->op == OP_SUB;
    if (!first && !writer->usage[b].fused) {
        text_printf(writer->out, "v%u %s v%u", a, minus ? "-" : "+", b);
        return;
    }
    const ExprNode *product = &writer->tape->nodes[first ? a : b];
    text_printf(writer->out, "%s(muladd)(%sv%u, v%u, %sv%u)", writer->emitter->type->math,
                minus && !first ? "-" : "", product->operand[0], product->operand[1],
                minus && first ? "-" : "", first ? b : a);
}

static void write_branch(const Writer *writer, const ExprNode *node)
{
    const char *math = writer->emitter->type->math;
    int held = expr_list_find(writer->emitter->held, writer->tape->origin[node->operand[0]]);
    text_printf(writer->out, "%s(branch)(", math);
    if (held >= 0)
        text_printf(writer->out, "sides[%d] != 0 ? %s(of)(sides[%d]) : ", held, math, held);
    text_printf(writer->out, "v%u, v%u, v%u)", node->operand[0], node->operand[1],
                node->operand[2]);
}

static void write_value(const Writer *writer, Expr i)
{
    const ExprNode *node = &writer->tape->nodes[i];
    const Usage *usage = &writer->usage[i];
    const char *math = writer->emitter->type->math;
    Expr a = node->operand[0], b = node->operand[1];
    if (usage->origin == FROM_CONSTANTS) {
        write_constant(writer, writer->tape->origin[i]);
    } else if (usage->origin == FROM_PLACED) {
        text_printf(writer->out, "placed[%zu]",
                    expr_list_add(writer->emitter->placed, writer->tape->origin[i]));
    } else if (usage->by_inverse) {
        ExprGraph *graph = writer->emitter->graph;
        text_printf(writer->out, "v%u * ", a);
        write_constant(writer,
                       expr_binary(graph, OP_DIV, expr_integer(graph, 1), writer->tape->origin[b]));
    } else if (op_arity(node->op) == 0) {
        write_leaf(writer, node);
    } else if (node->op == OP_ADD || node->op == OP_SUB) {
        write_sum(writer, node);
    } else if (node->op == OP_MUL || node->op == OP_DIV) {
        text_printf(writer->out, "v%u %s v%u", a, node->op == OP_MUL ? "*" : "/", b);
    } else if (node->op == OP_NEG) {
        text_printf(writer->out, "-v%u", a);
    } else if (node->op == OP_BRANCH) {
        write_branch(writer, node);
    } else if (op_arity(node->op) == 2) {
        text_printf(writer->out, "%s(%s)(v%u, v%u)", math, node->op == OP_POW ? "pow" : "atan2", a,
                    b);
    } else {
        text_printf(writer->out, "%s(%s)(v%u)", math, op_name(node->op), a);
    }
}

static void write_node(const Writer *writer, Expr i)
{
    const ExprNode *node = &writer->tape->nodes[i];
    const CType *type = writer->emitter->type;
    if (writer->usage[i].origin == COMPUTED && (node->op == OP_SIN || node->op == OP_COS)) {
        const Usage *angle = &writer->usage[node->operand[0]];
        if (angle->sine != EXPR_NONE && angle->cosine != EXPR_NONE) {
            if (i <= angle->sine && i <= angle->cosine)
                text_printf(writer->out, "    %s v%u, v%u;\n    %s(sincos)(v%u, &v%u, &v%u);\n",
                            type->name, angle->sine, angle->cosine, type->math, node->operand[0],
                            angle->sine, angle->cosine);
            return;
        }
    }
    text_printf(writer->out, "    const %s v%u = ", type->name, i);
    write_value(writer, i);
    text_add(writer->out, ";\n");
}

void emit_tape(Text *out, const Emitter *emitter, const char *name, const Tape *tape)
{
    Writer writer = {out, emitter, tape, allocate(tape->count, sizeof *writer.usage)};
    find_velocity_users(&writer);
    size_t operations = count_users(&writer);
    choose_fusions(&writer);
    if (operations > *emitter->largest)
        *emitter->largest = operations;

    const char *type = emitter->type->name;
    text_printf(out,
                "%s void %s(const %s *constants, const scalar *sides, %s t, const %s *y, "
                "const %s *placed, %s *out)\n{\n"
                "    (void)constants, (void)sides, (void)t, (void)y, (void)placed, (void)out;\n",
                emitter->outline || operations > INLINE_LIMIT ? "OUTLINE" : "INLINE", name,
                emitter->constant_type->name, type, type, type, type);
    for (Expr i = 0; i < tape->count; i++)
        if (writer.usage[i].users && !writer.usage[i].fused)
            write_node(&writer, i);
    for (size_t r = 0; r < tape->root_count; r++)
        if (is_written(&writer, r))
            text_printf(out, "    out[%zu] = v%u;\n", r, tape->roots[r]);
    text_add(out, "}\n\n");
    free(writer.usage);
}

void emit_function(Text *out, const Emitter *emitter, const char *name, const Expr *roots,
                   size_t count)
{
    Tape tape = tape_new(emitter->graph, roots, count);
    emit_tape(out, emitter, name, &tape);
    tape_free(&tape);
}
