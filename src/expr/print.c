#include "expr/print.h"

#include <string.h>

#include "base/memory.h"
#include "expr/subgraph.h"

enum { LONGEST_REPEATED_TEXT = 48 };

typedef struct {
    Text text;
    Tightness binds;
    size_t uses_left;
} Piece;

typedef struct {
    const ExprGraph *graph;
    const PrintStyle *style;
    Subgraph used;
    Piece *pieces;
} Printer;

static bool is_negation(const ExprGraph *graph, Expr expr, Expr of)
{
    const ExprNode *node = graph_node(graph, expr), *other = graph_node(graph, of);
    if (node->op == OP_SUB && other->op == OP_SUB)
        return node->operand[0] == other->operand[1] && node->operand[1] == other->operand[0];
    return (node->op == OP_NEG && node->operand[0] == of) ||
           (other->op == OP_NEG && other->operand[0] == expr);
}

static bool is_difference(const ExprGraph *graph, Expr g, Expr a, Expr b)
{
    const ExprNode *node = graph_node(graph, g);
    return (node->op == OP_SUB && node->operand[0] == a && node->operand[1] == b) ||
           (expr_is_zero(graph, b) && g == a) ||
           (expr_is_zero(graph, a) && is_negation(graph, b, g));
}

/* A branch is written as the function that it came from, where it still is one. */
static Notation branch_notation(const ExprGraph *graph, const ExprNode *node)
{
    Expr g = node->operand[0], above = node->operand[1], below = node->operand[2];
    if (expr_equals(graph, above, 1) && expr_equals(graph, below, -1))
        return (Notation){"sign(@0)", "\\operatorname{sgn}(@0)", BINDS_ATOM, {0}};
    if (expr_equals(graph, above, -1) && expr_equals(graph, below, 1))
        return (Notation){"-sign(@0)", "-\\operatorname{sgn}(@0)", BINDS_SIGN, {0}};
    if (above == g && is_negation(graph, below, g))
        return (Notation){"abs(@0)", "\\lvert @0 \\rvert", BINDS_ATOM, {0}};
    if (is_difference(graph, g, above, below))
        return (Notation){"max(@1, @2)", "\\max(@1, @2)", BINDS_ATOM, {0}};
    if (is_difference(graph, g, below, above))
        return (Notation){"min(@2, @1)", "\\min(@2, @1)", BINDS_ATOM, {0}};
    if (expr_equals(graph, above, 1) && expr_is_zero(graph, below))
        return (Notation){"heaviside(@0)", "\\operatorname{H}(@0)", BINDS_ATOM, {0}};
    Notation notation = op_table[OP_BRANCH].notation;
    if (expr_is_zero(graph, below))
        notation.plain = "@1*(1 + sign(@0))/2";
    else if (expr_is_zero(graph, above))
        notation.plain = "@2*(1 - sign(@0))/2";
    return notation;
}

/* A condition that gives 1 or 0 is written as a comparison, in LaTeX as Iverson's bracket. */
static Notation condition_notation(const ExprGraph *graph, const ExprNode *node)
{
    static const Notation comparisons[2][2] = {
        {{"(#3 > #4)", "\\left[#3 > #4\\right]", BINDS_ATOM, {0}},
         {"(#3 <= #4)", "\\left[#3 \\le #4\\right]", BINDS_ATOM, {0}}},
        {{"(#3 >= #4)", "\\left[#3 \\ge #4\\right]", BINDS_ATOM, {0}},
         {"(#3 < #4)", "\\left[#3 < #4\\right]", BINDS_ATOM, {0}}},
    };
    for (int k = 0; k < 2; k++)
        if (expr_equals(graph, node->operand[1 + k], 1) &&
            expr_is_zero(graph, node->operand[2 - k]))
            return comparisons[node->op == OP_IF_NOT_BELOW][k];
    return op_table[node->op].notation;
}

static Notation notation_of(const Printer *printer, const ExprNode *node)
{
    Notation notation = node->op == OP_BRANCH    ? branch_notation(printer->graph, node)
                        : op_is_branch(node->op) ? condition_notation(printer->graph, node)
                                                 : op_table[node->op].notation;
    if (printer->style->latex && node->op == OP_MUL &&
        graph_node(printer->graph, node->operand[1])->op == OP_NUMBER)
        notation.latex = "@0 \\cdot @1";
    if (printer->style->latex)
        notation.plain = notation.latex;
    return notation;
}

/* The operand that `at` names, and -1 where it names none. '#' takes no brackets. */
static int operand_at(const char *at)
{
    return *at == '@' || *at == '#' ? at[1] - '0' : -1;
}

/* The expression that a notation's digit stands for; EXPR_NONE for the 0 of a comparison. */
static Expr operand_of(const ExprGraph *graph, const ExprNode *node, int digit)
{
    enum { LEFT_SIDE = 3 };
    if (digit < LEFT_SIDE)
        return node->operand[digit];
    const ExprNode *condition = graph_node(graph, node->operand[0]);
    if (condition->op == OP_SUB)
        return condition->operand[digit - LEFT_SIDE];
    return digit == LEFT_SIDE ? node->operand[0] : EXPR_NONE;
}

static Piece *piece_of(const Printer *printer, Expr expr)
{
    return &printer->pieces[subgraph_index(&printer->used, expr)];
}

static void add_operand(const Printer *printer, Piece *out, Piece *operand, Tightness needs)
{
    bool bracket = operand->binds < needs, latex = printer->style->latex;
    bool last_use = --operand->uses_left == 0;
    if (!bracket && out->text.length == 0 && operand->binds == BINDS_SIGN &&
        out->binds > BINDS_SIGN)
        out->binds = BINDS_SIGN;
    if (!bracket && out->text.length == 0 && last_use) { /* a long sum is not copied at each term */
        out->text = operand->text;
        operand->text = (Text){0};
        return;
    }
    text_add(&out->text, !bracket ? "" : latex ? "\\left(" : "(");
    text_add(&out->text, text_get(&operand->text));
    text_add(&out->text, !bracket ? "" : latex ? "\\right)" : ")");
    if (last_use)
        text_free(&operand->text);
}

/* value*10^places, for the fewest places that make it whole; false if there are none. */
static bool decimal_digits(mpz_ptr digits, long *places, mpq_srcptr value)
{
    mpz_t five;
    mpz_init_set_ui(five, 5);
    long twos = (long)mpz_scan1(mpq_denref(value), 0);
    long fives = (long)mpz_remove(digits, mpq_denref(value), five);
    mpz_clear(five);
    if (mpz_popcount(digits) != 1)
        return false;
    *places = twos > fives ? twos : fives;
    mpz_ui_pow_ui(digits, 10, (unsigned long)*places);
    mpz_mul(digits, digits, mpq_numref(value));
    mpz_divexact(digits, digits, mpq_denref(value));
    mpz_abs(digits, digits);
    return true;
}

static void write_decimal(Piece *out, mpz_srcptr whole, long places, bool latex)
{
    enum { MOST_ZEROS = 5 };
    char *digits = mpz_get_str(allocate(mpz_sizeinbase(whole, 10) + 2, 1), 10, whole);
    long length = (long)strlen(digits), before_point = length - places, significant = length;
    while (significant > 1 && digits[significant - 1] == '0')
        significant--;
    if (before_point < -MOST_ZEROS || length - significant > MOST_ZEROS) {
        text_printf(&out->text, "%c%s%.*s", digits[0], significant > 1 ? "." : "",
                    (int)significant - 1, digits + 1);
        text_printf(&out->text, latex ? " \\times 10^{%ld}" : "e%ld", before_point - 1);
        out->binds = latex ? BINDS_PRODUCT : BINDS_ATOM;
    } else if (before_point <= 0) {
        text_printf(&out->text, "0.%.*s%s", (int)-before_point, "00000", digits);
    } else {
        text_printf(&out->text, "%.*s%s%s", (int)before_point, digits, places ? "." : "",
                    digits + before_point);
    }
    free(digits);
}

static void write_number(const Printer *printer, Piece *out, Expr expr)
{
    mpq_srcptr value = expr_as_rational(printer->graph, expr);
    bool negative = mpq_sgn(value) < 0, latex = printer->style->latex;
    const char *fraction = graph_node(printer->graph, expr)->number + negative;
    text_add(&out->text, negative ? "-" : "");
    mpz_t digits;
    mpz_init(digits);
    long places;
    if (decimal_digits(digits, &places, value)) {
        write_decimal(out, digits, places, latex);
    } else {
        int numerator = (int)strcspn(fraction, "/");
        text_printf(&out->text, latex ? "\\frac{%.*s}{%s}" : "%.*s/%s", numerator, fraction,
                    fraction + numerator + 1);
        out->binds = BINDS_PRODUCT;
    }
    mpz_clear(digits);
    out->binds = negative ? BINDS_SIGN : out->binds;
}

static void write_table_name(const PrintStyle *style, Piece *out, const char *name)
{
    char *shown = (style->table_name ? style->table_name : string_copy)(name);
    text_add(&out->text, shown);
    free(shown);
}

static void write_node(const Printer *printer, Piece *out, Expr expr)
{
    const ExprNode *node = graph_node(printer->graph, expr);
    Notation notation = notation_of(printer, node);
    out->binds = notation.plain ? notation.binds : BINDS_ATOM;
    if (node->op == OP_NUMBER)
        write_number(printer, out, expr);
    else if (node->op == OP_STATE)
        text_add(&out->text, printer->style->state_names[node->index]);
    else if (node->op == OP_PARAMETER)
        text_add(&out->text, printer->style->parameter_names[node->index]);
    else if (node->op == OP_DATA)
        write_table_name(printer->style, out, node->table->name);
    for (const char *at = notation.plain; at && *at; at++) {
        int digit = operand_at(at);
        if (digit < 0) {
            text_add_char(&out->text, *at);
            continue;
        }
        Expr operand = operand_of(printer->graph, node, digit);
        Tightness needs = *at++ == '#' ? BINDS_SUM : notation.needs[digit];
        if (operand == EXPR_NONE)
            text_add(&out->text, "0");
        else
            add_operand(printer, out, piece_of(printer, operand), needs);
    }
}

/* Counts how often each node's text is written. */
static void count_uses(const Printer *printer, const Expr *roots, size_t count)
{
    for (size_t i = 0; i < count; i++)
        piece_of(printer, roots[i])->uses_left++;
    for (size_t i = printer->used.count; i-- > 0;) {
        const ExprNode *node = graph_node(printer->graph, printer->used.nodes[i]);
        const char *at = printer->pieces[i].uses_left ? notation_of(printer, node).plain : NULL;
        for (; at && *at; at++) {
            int digit = operand_at(at);
            Expr operand = digit < 0 ? EXPR_NONE : operand_of(printer->graph, node, digit);
            if (operand != EXPR_NONE)
                piece_of(printer, operand)->uses_left++;
        }
    }
}

static void name_part(const PrintStyle *style, Printed *printed, Piece *piece)
{
    size_t index = printed->part_count;
    printed->part_texts = grow_array(printed->part_texts, index, sizeof *printed->part_texts);
    printed->part_texts[index] = text_take(&piece->text);
    text_printf(&piece->text, style->latex ? "%s_{%zu}" : "%s%zu", style->part_prefix, index + 1);
    *APPEND(printed->part_names, printed->part_count) = string_copy(text_get(&piece->text));
    piece->binds = BINDS_ATOM;
}

Printed expr_print(const ExprGraph *graph, const Expr *roots, size_t count, const PrintStyle *style)
{
    Printer printer = {graph, style, subgraph_of(graph, roots, count), NULL};
    printer.pieces = allocate(printer.used.count, sizeof *printer.pieces);
    count_uses(&printer, roots, count);

    Printed printed = {.texts = allocate(count, sizeof(char *)), .count = count};
    size_t longest = style->latex ? 3 * LONGEST_REPEATED_TEXT : LONGEST_REPEATED_TEXT;
    for (size_t i = 0; i < printer.used.count; i++) {
        Piece *piece = &printer.pieces[i];
        if (piece->uses_left > 0)
            write_node(&printer, piece, printer.used.nodes[i]);
        if (piece->uses_left > 1 && piece->text.length > longest)
            name_part(style, &printed, piece);
    }
    for (size_t i = 0; i < count; i++)
        printed.texts[i] = string_copy(text_get(&piece_of(&printer, roots[i])->text));
    for (size_t i = 0; i < printer.used.count; i++)
        text_free(&printer.pieces[i].text);
    free(printer.pieces);
    free(printer.used.nodes);
    return printed;
}

void printed_free(Printed *printed)
{
    strings_free(printed->texts, printed->count);
    strings_free(printed->part_names, printed->part_count);
    strings_free(printed->part_texts, printed->part_count);
    *printed = (Printed){0};
}
