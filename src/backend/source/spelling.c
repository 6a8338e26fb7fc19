#include "backend/source/spelling.h"

#include <math.h>

#include "base/memory.h"
#include "expr/multiprecision.h"

int held_side(const Emitter *emitter, Expr condition)
{
    const Switches *held = emitter->held;
    return held ? expr_list_find(&(ExprList){held->conditions, held->branch_count}, condition) : -1;
}

void emit_number(Text *out, Wide value)
{
    text_printf(out, "NUMBER(%a, %a, %a)", value.hi, value.mid, value.lo);
}

/* Valid until the function is written. */
static const char *operand(const FunctionWriter *writer, Expr i, Tightness needed)
{
    CSpelling *spelling = &writer->spelling[i];
    if (spelling->binds < needed) {
        char *bare = spelling->text;
        spelling->text = string_printf("(%s)", bare);
        spelling->binds = BINDS_ATOM;
        free(bare);
    }
    return spelling->text;
}

/* What stands before a subscript of something given. */
static const char *mark(const FunctionWriter *writer)
{
    return writer->statements ? "#" : "";
}

const char *spell_argument(const FunctionWriter *writer, Expr i)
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
        text_printf(out, "constants[%s%zu]", mark(writer), slot);
    else
        text_printf(out, "%s_of(constants[%s%zu])", emitter->type->name, mark(writer), slot);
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
    bool listed = writer->statements && !writer->spelling[node - writer->tape->nodes].spelt_out;
    Text *place = listed ? writer->numbers : out;
    if (huge)
        text_printf(place, "%d * INFINITY", mpfr_sgn(value));
    else
        emit_number(place, wide_from_mp(value));
    if (listed) {
        text_add(place, ",\n");
        text_printf(out, "%s_numbers[#%zu]", writer->name, (*writer->number_count)++);
    }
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
        text_printf(out, "y[%s%u]", mark(writer), node->index);
    return BINDS_ATOM;
}

static Tightness write_sum(Text *out, const FunctionWriter *writer, const ExprNode *node)
{
    Expr a = node->operand[0], b = node->operand[1];
    bool first = writer->usage[a].fused, minus = node->op == OP_SUB;
    if (!first && !writer->usage[b].fused) {
        text_printf(out, "%s %s %s", spell_argument(writer, a), minus ? "-" : "+",
                    operand(writer, b, BINDS_PRODUCT));
        return BINDS_SUM;
    }
    const ExprNode *product = &writer->tape->nodes[first ? a : b];
    bool less_product = minus && !first, less_rest = minus && first;
    text_printf(out, "%s(muladd)(%s%s, %s, %s%s)", writer->emitter->type->math,
                less_product ? "-" : "",
                operand(writer, product->operand[0], less_product ? BINDS_ATOM : BINDS_SUM),
                spell_argument(writer, product->operand[1]), less_rest ? "-" : "",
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
        text_printf(out, "(sides[%s%zu] != 0 ? %s(of)(sides[%s%zu]) : ", mark(writer),
                    held->branch_count + 2 * (size_t)stairs, math, mark(writer),
                    held->count + (size_t)stairs);
    text_printf(out, "%s(%s)(", math, op_table[node->op].c_name);
    if (side >= 0)
        text_printf(out, "sides[%s%d] != 0 ? %s(of)(sides[%s%d]) : ", mark(writer), side, math,
                    mark(writer), side);
    for (int k = 0; k < op_arity(node->op); k++)
        text_printf(out, "%s%s", k ? ", " : "", spell_argument(writer, node->operand[k]));
    text_add(out, stairs >= 0 ? "))" : ")");
    return BINDS_ATOM;
}

Tightness spell_value(Text *out, const FunctionWriter *writer, Expr i)
{
    const ExprNode *node = &writer->tape->nodes[i];
    const Usage *usage = &writer->usage[i];
    Expr a = node->operand[0], b = node->operand[1];
    if (usage->origin == FROM_CONSTANTS) {
        write_constant(out, writer, writer->tape->origin[i]);
        return BINDS_ATOM;
    }
    if (usage->origin == FROM_PLACED) {
        text_printf(out, "placed[%s%zu]", mark(writer),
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

const Usage *shared_angle(const FunctionWriter *writer, Expr i)
{
    const ExprNode *node = &writer->tape->nodes[i];
    if (writer->usage[i].origin != COMPUTED || (node->op != OP_SIN && node->op != OP_COS))
        return NULL;
    const Usage *angle = &writer->usage[node->operand[0]];
    return angle->sine == EXPR_NONE || angle->cosine == EXPR_NONE ? NULL : angle;
}

bool is_named(const FunctionWriter *writer, Expr i)
{
    return writer->usage[i].origin != COMPUTED || op_arity(writer->tape->nodes[i].op) == 0;
}

void spellings_free(CSpelling *spellings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(spellings[i].text);
    free(spellings);
}
