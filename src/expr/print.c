#include "expr/print.h"

#include <string.h>

#include "base/memory.h"
#include "expr/mathml.h"
#include "expr/notation.h"
#include "expr/subgraph.h"

/* What a markup has beside the forms of the operations. */
typedef struct {
    const char *brackets, *minus, *digits, *fraction, *part_name;
    const char *scientific[2]; /* with a positive exponent, and a negative one */
    Tightness scientific_binds;
    const char *dotted_product; /* where a space would run two numbers together */
    /* In bytes, or in ems if there is a `width`. Only then is anything too wide to enclose. */
    double longest_repeated, widest_enclosed;
    double (*width)(const char *text);
} MarkupForms;

#define MATHML_SCIENTIFIC(exponent) MN("@0") MO("×") "<msup>" MN("10") exponent "</msup>"

/* clang-format off */
static const MarkupForms markup_forms[MARKUP_COUNT] = {
    [MARKUP_TEXT] = {"(@0)", "-", "@0", "@0/@1", "@0@1", {"@0e@1", "@0e-@1"}, BINDS_ATOM,
        "@0*@1", .longest_repeated = 48},
    [MARKUP_LATEX] = {"\\left(@0\\right)", "-", "@0", "\\frac{@0}{@1}", "@0_{@1}",
        {"@0 \\times 10^{@1}", "@0 \\times 10^{-@1}"}, BINDS_PRODUCT,
        "@0 \\cdot @1", .longest_repeated = 144},
    [MARKUP_MATHML] = {MATHML_BRACKETED("@0"), MATHML_NEGATIVE, MN("@0"),
        "<mfrac>" MN("@0") MN("@1") "</mfrac>", "<msub>" MI("@0") MN("@1") "</msub>",
        {MATHML_SCIENTIFIC(MN("@1")), MATHML_SCIENTIFIC(MROW(MATHML_NEGATIVE MN("@1")))},
        BINDS_PRODUCT, "@0" MATHML_DOT "@1",
        .longest_repeated = 22, .widest_enclosed = 36, .width = mathml_width},
};
/* clang-format on */

typedef struct {
    Text text;
    Tightness binds;
    size_t uses_left;
} Piece;

typedef struct {
    const ExprGraph *graph;
    const PrintStyle *style;
    const MarkupForms *forms;
    Subgraph used;
    Piece *pieces;
    Printed *printed;
} Printer;

void form_fill(Text *out, const char *form, const char *first, const char *second)
{
    for (; *form; form++)
        if (*form == '@')
            text_add(out, *++form == '0' ? first : second);
        else
            text_add_char(out, *form);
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

static void name_part(const Printer *printer, Piece *piece)
{
    Printed *printed = printer->printed;
    size_t index = printed->part_count;
    printed->part_texts = grow_array(printed->part_texts, index, sizeof *printed->part_texts);
    printed->part_texts[index] = text_take(&piece->text);
    form_fill(&piece->text, printer->forms->part_name, printer->style->part_prefix,
              number_text((double)index + 1).text);
    *APPEND(printed->part_names, printed->part_count) = string_copy(text_get(&piece->text));
    piece->binds = BINDS_ATOM;
}

static void add_operand(const Printer *printer, Piece *out, Piece *operand, Tightness needs)
{
    bool bracket = operand->binds < needs;
    bool last_use = --operand->uses_left == 0;
    if (!bracket && out->text.length == 0 && operand->binds == BINDS_SIGN &&
        out->binds > BINDS_SIGN)
        out->binds = BINDS_SIGN;
    if (!bracket && out->text.length == 0 && last_use) { /* a long sum is not copied at each term */
        out->text = operand->text;
        operand->text = (Text){0};
        return;
    }
    form_fill(&out->text, bracket ? printer->forms->brackets : "@0", text_get(&operand->text), "");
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

static void write_decimal(Piece *out, mpz_srcptr whole, long places, const MarkupForms *forms)
{
    enum { MOST_ZEROS = 5 };
    char *digits = mpz_get_str(allocate(mpz_sizeinbase(whole, 10) + 2, 1), 10, whole);
    long length = (long)strlen(digits), before_point = length - places, significant = length;
    while (significant > 1 && digits[significant - 1] == '0')
        significant--;
    const char *form = forms->digits;
    char *decimal;
    if (before_point < -MOST_ZEROS || length - significant > MOST_ZEROS) {
        decimal = string_printf("%c%s%.*s", digits[0], significant > 1 ? "." : "",
                                (int)significant - 1, digits + 1);
        form = forms->scientific[before_point < 1];
        out->binds = forms->scientific_binds;
    } else if (before_point <= 0) {
        decimal = string_printf("0.%.*s%s", (int)-before_point, "00000", digits);
    } else {
        decimal = string_printf("%.*s%s%s", (int)before_point, digits, places ? "." : "",
                                digits + before_point);
    }
    form_fill(&out->text, form, decimal, number_text((double)labs(before_point - 1)).text);
    free(decimal);
    free(digits);
}

static void write_number(const Printer *printer, Piece *out, Expr expr)
{
    mpq_srcptr value = expr_as_rational(printer->graph, expr);
    bool negative = mpq_sgn(value) < 0;
    const char *fraction = graph_node(printer->graph, expr)->number + negative;
    text_add(&out->text, negative ? printer->forms->minus : "");
    mpz_t digits;
    mpz_init(digits);
    long places;
    if (decimal_digits(digits, &places, value)) {
        write_decimal(out, digits, places, printer->forms);
    } else {
        char *numerator = string_printf("%.*s", (int)strcspn(fraction, "/"), fraction);
        form_fill(&out->text, printer->forms->fraction, numerator,
                  fraction + strlen(numerator) + 1);
        free(numerator);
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

/* A line can break between terms and factors, but not inside anything else. So an operand that
 * would make the rest too wide is given a name, and a line of its own. */
static void name_wide_operands(const Printer *printer, const ExprNode *node, Notation notation)
{
    Op op = node->op;
    bool encloses = op != OP_ADD && op != OP_SUB && op != OP_MUL && op != OP_NEG;
    double room = printer->forms->widest_enclosed;
    unsigned seen = 0;
    for (const char *at = notation.forms[printer->style->markup]; at && *at; at++) {
        int digit = operand_at(at);
        Expr operand = digit < 0 ? EXPR_NONE : operand_of(printer->graph, node, digit);
        if (operand == EXPR_NONE || seen & 1U << digit)
            continue;
        seen |= 1U << digit;
        Piece *piece = piece_of(printer, operand);
        if (!encloses && piece->binds >= notation.needs[digit])
            continue;
        double width = printer->forms->width(text_get(&piece->text));
        if (width > room && op_arity(graph_node(printer->graph, operand)->op))
            name_part(printer, piece);
        else if (encloses && op != OP_DIV) /* its operands stand side by side */
            room -= width;
    }
}

static bool needs_dot(const Printer *printer, const ExprNode *node)
{
    if (node->op != OP_MUL)
        return false;
    const Piece *factor = piece_of(printer, node->operand[1]);
    if (printer->style->markup == MARKUP_MATHML)
        return factor->binds >= BINDS_PRODUCT && mathml_starts_with_number(text_get(&factor->text));
    return graph_node(printer->graph, node->operand[1])->op == OP_NUMBER;
}

static void write_node(const Printer *printer, Piece *out, Expr expr)
{
    const ExprNode *node = graph_node(printer->graph, expr);
    Notation notation = notation_of(printer->graph, node);
    if (printer->forms->width)
        name_wide_operands(printer, node, notation);
    const char *form = needs_dot(printer, node) ? printer->forms->dotted_product
                                                : notation.forms[printer->style->markup];
    out->binds = !form                                  ? BINDS_ATOM
                 : starts_with(form, MATHML_CASES_OPEN) ? BINDS_NOTHING
                                                        : notation.binds;
    if (node->op == OP_NUMBER)
        write_number(printer, out, expr);
    else if (node->op == OP_STATE)
        text_add(&out->text, printer->style->state_names[node->index]);
    else if (node->op == OP_PARAMETER)
        text_add(&out->text, printer->style->parameter_names[node->index]);
    else if (node->op == OP_DATA)
        write_table_name(printer->style, out, node->table->name);
    for (const char *at = form; at && *at; at++) {
        int digit = operand_at(at);
        if (digit < 0) {
            text_add_char(&out->text, *at);
            continue;
        }
        Expr operand = operand_of(printer->graph, node, digit);
        Tightness needs = *at++ == '#' ? BINDS_NOTHING : notation.needs[digit];
        if (operand == EXPR_NONE)
            form_fill(&out->text, printer->forms->digits, "0", "");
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
        const char *at = printer->pieces[i].uses_left
                             ? notation_of(printer->graph, node).forms[printer->style->markup]
                             : NULL;
        for (; at && *at; at++) {
            int digit = operand_at(at);
            Expr operand = digit < 0 ? EXPR_NONE : operand_of(printer->graph, node, digit);
            if (operand != EXPR_NONE)
                piece_of(printer, operand)->uses_left++;
        }
    }
}

static bool is_too_long_to_repeat(const MarkupForms *forms, const Text *text)
{
    return (forms->width ? forms->width(text_get(text)) : (double)text->length) >
           forms->longest_repeated;
}

Printed expr_print(const ExprGraph *graph, const Expr *roots, size_t count, const PrintStyle *style)
{
    Printed printed = {.texts = allocate(count, sizeof(char *)), .count = count};
    Printer printer = {graph, style, &markup_forms[style->markup], subgraph_of(graph, roots, count),
                       .printed = &printed};
    printer.pieces = allocate(printer.used.count, sizeof *printer.pieces);
    count_uses(&printer, roots, count);

    for (size_t i = 0; i < printer.used.count; i++) {
        Piece *piece = &printer.pieces[i];
        if (piece->uses_left > 0)
            write_node(&printer, piece, printer.used.nodes[i]);
        if (piece->uses_left > 1 && is_too_long_to_repeat(printer.forms, &piece->text))
            name_part(&printer, piece);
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
