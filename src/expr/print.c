#include "expr/print.h"

#include <string.h>

#include "base/memory.h"
#include "expr/subgraph.h"

enum { LONGEST_REPEATED_TEXT = 48 };

/* How tightly a piece of text holds together. */
typedef enum { BINDS_SUM, BINDS_SIGN, BINDS_PRODUCT, BINDS_POWER, BINDS_ATOM } Tightness;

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

/* How a node is written: '@' and a digit stand for that operand, bracketed if it binds less
 * tightly than `needs` says. */
typedef struct {
    const char *plain, *latex;
    Tightness binds, needs[3];
} Layout;

static const Layout layouts[OP_COUNT] = {
    [OP_PI] = {"pi", "\\pi", BINDS_ATOM, {0}},
    [OP_TIME] = {"t", "t", BINDS_ATOM, {0}},
    [OP_ADD] = {"@0 + @1", "@0 + @1", BINDS_SUM, {BINDS_SUM, BINDS_PRODUCT}},
    [OP_SUB] = {"@0 - @1", "@0 - @1", BINDS_SUM, {BINDS_SUM, BINDS_PRODUCT}},
    [OP_MUL] = {"@0*@1", "@0 \\, @1", BINDS_PRODUCT, {BINDS_SIGN, BINDS_PRODUCT}},
    [OP_DIV] = {"@0/@1", "\\frac{#0}{#1}", BINDS_PRODUCT, {BINDS_SIGN, BINDS_POWER}},
    [OP_POW] = {"@0^@1", "{@0}^{#1}", BINDS_POWER, {BINDS_ATOM, BINDS_ATOM}},
    [OP_NEG] = {"-@0", "-@0", BINDS_SIGN, {BINDS_PRODUCT}},
    [OP_ATAN2] = {"atan2(@0, @1)", "\\operatorname{atan2}(@0, @1)", BINDS_ATOM, {0}},
    [OP_SIN] = {"sin(@0)", "\\sin(@0)", BINDS_ATOM, {0}},
    [OP_COS] = {"cos(@0)", "\\cos(@0)", BINDS_ATOM, {0}},
    [OP_TAN] = {"tan(@0)", "\\tan(@0)", BINDS_ATOM, {0}},
    [OP_ASIN] = {"asin(@0)", "\\arcsin(@0)", BINDS_ATOM, {0}},
    [OP_ACOS] = {"acos(@0)", "\\arccos(@0)", BINDS_ATOM, {0}},
    [OP_ATAN] = {"atan(@0)", "\\arctan(@0)", BINDS_ATOM, {0}},
    [OP_SINH] = {"sinh(@0)", "\\sinh(@0)", BINDS_ATOM, {0}},
    [OP_COSH] = {"cosh(@0)", "\\cosh(@0)", BINDS_ATOM, {0}},
    [OP_TANH] = {"tanh(@0)", "\\tanh(@0)", BINDS_ATOM, {0}},
    [OP_EXP] = {"exp(@0)", "\\exp(@0)", BINDS_ATOM, {0}},
    [OP_LOG] = {"log(@0)", "\\ln(@0)", BINDS_ATOM, {0}},
    [OP_SQRT] = {"sqrt(@0)", "\\sqrt{@0}", BINDS_ATOM, {0}},
    [OP_BRANCH] = {"((1 + sign(@0))*@1 + (1 - sign(@0))*@2)/2",
                   "\\begin{cases} #1 & @0 > 0 \\\\ #2 & @0 < 0 \\end{cases}",
                   BINDS_PRODUCT,
                   {BINDS_SUM, BINDS_PRODUCT, BINDS_PRODUCT}},
};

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
static Layout branch_layout(const ExprGraph *graph, const ExprNode *node)
{
    Expr g = node->operand[0], above = node->operand[1], below = node->operand[2];
    if (expr_equals(graph, above, 1) && expr_equals(graph, below, -1))
        return (Layout){"sign(@0)", "\\operatorname{sgn}(@0)", BINDS_ATOM, {0}};
    if (expr_equals(graph, above, -1) && expr_equals(graph, below, 1))
        return (Layout){"-sign(@0)", "-\\operatorname{sgn}(@0)", BINDS_SIGN, {0}};
    if (above == g && is_negation(graph, below, g))
        return (Layout){"abs(@0)", "\\lvert @0 \\rvert", BINDS_ATOM, {0}};
    if (is_difference(graph, g, above, below))
        return (Layout){"max(@1, @2)", "\\max(@1, @2)", BINDS_ATOM, {0}};
    if (is_difference(graph, g, below, above))
        return (Layout){"min(@2, @1)", "\\min(@2, @1)", BINDS_ATOM, {0}};
    Layout layout = layouts[OP_BRANCH];
    if (expr_is_zero(graph, below))
        layout.plain = "@1*(1 + sign(@0))/2";
    else if (expr_is_zero(graph, above))
        layout.plain = "@2*(1 - sign(@0))/2";
    return layout;
}

static Layout layout_of(const Printer *printer, const ExprNode *node)
{
    Layout layout = node->op == OP_BRANCH ? branch_layout(printer->graph, node) : layouts[node->op];
    if (printer->style->latex && node->op == OP_MUL &&
        graph_node(printer->graph, node->operand[1])->op == OP_NUMBER)
        layout.latex = "@0 \\cdot @1";
    if (printer->style->latex)
        layout.plain = layout.latex;
    return layout;
}

/* The operand that `at` names, and -1 where it names none. '#' takes no brackets. */
static int operand_at(const char *at)
{
    return *at == '@' || *at == '#' ? at[1] - '0' : -1;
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

static void write_node(const Printer *printer, Piece *out, Expr expr)
{
    const ExprNode *node = graph_node(printer->graph, expr);
    Layout layout = layout_of(printer, node);
    out->binds = layout.plain ? layout.binds : BINDS_ATOM;
    if (node->op == OP_NUMBER)
        write_number(printer, out, expr);
    else if (node->op == OP_STATE)
        text_add(&out->text, printer->style->state_names[node->index]);
    else if (node->op == OP_PARAMETER)
        text_add(&out->text, printer->style->parameter_names[node->index]);
    for (const char *at = layout.plain; at && *at; at++) {
        int operand = operand_at(at);
        if (operand < 0)
            text_add_char(&out->text, *at);
        else
            add_operand(printer, out, piece_of(printer, node->operand[operand]),
                        *at++ == '#' ? BINDS_SUM : layout.needs[operand]);
    }
}

/* Counts how often each node's text is written. */
static void count_uses(const Printer *printer, const Expr *roots, size_t count)
{
    for (size_t i = 0; i < count; i++)
        piece_of(printer, roots[i])->uses_left++;
    for (size_t i = printer->used.count; i-- > 0;) {
        const ExprNode *node = graph_node(printer->graph, printer->used.nodes[i]);
        const char *at = printer->pieces[i].uses_left ? layout_of(printer, node).plain : NULL;
        for (; at && *at; at++)
            if (operand_at(at) >= 0)
                piece_of(printer, node->operand[operand_at(at)])->uses_left++;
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
