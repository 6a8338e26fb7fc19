#include "expr/mathml.h"

#include <math.h>
#include <string.h>

/* In ems, a little more than in most fonts. */
static const double glyph_width = 0.55, sign_width = 1.3, script_scale = 0.75;
/* A product is cut only if it would not fit a phone. */
static const double shortest_piece = 3, longest_product = 19;

#define LOW(bracket) "<mo stretchy=\"false\">" bracket "</mo>"

static double token_width(const char *element, const char *text, size_t length)
{
    if (starts_with(element, MATHML_TIMES) || starts_with(element, MO("\u2061")))
        return glyph_width / 3;
    if (starts_with(element, "<mo"))
        return strchr("()[]|,", *text) ? glyph_width : sign_width;
    double width = 0;
    for (size_t i = 0; i < length; i++)
        width += (text[i] & 0xC0) == 0x80 ? 0 : glyph_width;
    return width;
}

/* Of the element at *at, which it steps over. The printer bounds the depth, by naming parts.
 * A script's scripts are no smaller than it is. */
static double scaled_width(const char **at, double scale)
{
    const char *element = *at, *inside = strchr(element, '>') + 1;
    bool stacked = starts_with(element, "<mfrac") || starts_with(element, "<mtable") ||
                   starts_with(element, "<mover");
    bool scripted = starts_with(element, "<msu");
    size_t length = strcspn(inside, "<");
    double width = length ? scale * token_width(element, inside, length) : 0;
    *at = inside + length;
    for (bool first = true; !starts_with(*at, "</"); first = false) {
        double child = scaled_width(at, scripted && !first ? script_scale : scale);
        width = stacked ? fmax(width, child) : width + child;
    }
    *at = strchr(*at, '>') + 1;
    bool padded = starts_with(element, "<msqrt") || starts_with(element, "<mroot") ||
                  starts_with(element, "<mtd") || starts_with(element, "<mfrac");
    return width + (padded ? glyph_width : 0);
}

static double element_width(const char **at)
{
    return scaled_width(at, 1);
}

double mathml_width(const char *row)
{
    double width = 0;
    while (*row)
        width += element_width(&row);
    return width;
}

bool mathml_starts_with_number(const char *row)
{
    while (*row == '<' && !starts_with(row, "<mn>") && !starts_with(row, "<msqrt>"))
        row = strchr(row, '>') + 1;
    return starts_with(row, "<mn>");
}

static const char *element_end(const char *element)
{
    element_width(&element);
    return element;
}

static bool holds(const char *start, const char *end, const char *tag)
{
    return memmem(start, (size_t)(end - start), tag, strlen(tag));
}

/* Whether it is a pair of round brackets with nothing tall inside. */
static bool is_low_bracket(const char *element)
{
    if (!starts_with(element, "<mrow>" MO("(")))
        return false;
    const char *end = element_end(element);
    return !holds(element, end, "<mfrac") && !holds(element, end, "<mtable");
}

static void polish_element(Text *out, const char *element, bool outermost);

static void polish_row(Text *out, const char *row, bool outermost)
{
    for (; *row && !starts_with(row, "</"); row = element_end(row))
        polish_element(out, row, outermost);
}

/* Sets an exponent above a subscript, and keeps brackets small where they can be. Those around a
 * long sum then need no element of their own, so that the line can break inside them. */
static void polish_element(Text *out, const char *element, bool outermost)
{
    const char *inside = strchr(element, '>') + 1, *end = element_end(element);
    if (starts_with(element, "<msup><msub>")) {
        text_add(out, "<msubsup>");
        polish_row(out, inside + strlen("<msub>"), false);
        polish_row(out, element_end(inside), false);
        text_add(out, "</msubsup>");
    } else if (is_low_bracket(element)) {
        bool opened = outermost && element_width(&element) > longest_product * 2 / 3;
        text_add(out, opened ? LOW("(") : "<mrow>" LOW("("));
        for (const char *at = element_end(inside); !starts_with(at, MO(")")); at = element_end(at))
            polish_element(out, at, opened);
        text_add(out, opened ? LOW(")") : LOW(")") "</mrow>");
    } else if (*inside == '<') {
        const char *closing = memrchr(element, '<', (size_t)(end - element));
        text_add_bytes(out, element, (size_t)(inside - element));
        polish_row(out, inside, false);
        text_add_bytes(out, closing, (size_t)(end - closing));
    } else {
        text_add_bytes(out, element, (size_t)(end - element));
    }
}

static bool starts_term(const char *at)
{
    return starts_with(at, MO("+")) || starts_with(at, MO("−"));
}

static bool starts_factor(const char *at)
{
    return starts_with(at, MATHML_TIMES) || starts_with(at, MATHML_DOT) || starts_with(at, MO("="));
}

/* `width` is of what stands from `sign` to the next sign, and `used` of the piece before it. */
static bool breaks_before(const char *sign, double used, double width)
{
    bool hardly_helps = used < longest_product / 3 && width > longest_product;
    return starts_term(sign) || (used + width > longest_product && !hardly_helps);
}

void mathml_add_breakable(Text *out, const char *row)
{
    Text polished = {0};
    polish_row(&polished, row, true);
    row = text_get(&polished);
    text_add(out, "<math>");
    for (double used = 0; *row;) {
        const char *end = row;
        double width = element_width(&end);
        const char *after_sign = end;
        while (*end && !starts_term(end) && !starts_factor(end))
            width += element_width(&end);
        if (used > shortest_piece && breaks_before(row, used, width)) {
            /* At the head of a line, a sign would be spaced as a prefix. */
            const char *sign = starts_with(row, MATHML_TIMES) ? MATHML_DOT : row;
            text_printf(out, "</math><wbr><math><mo form=\"infix\">%.*s</mo>",
                        (int)strcspn(sign + strlen("<mo>"), "<"), sign + strlen("<mo>"));
            row = after_sign;
            used = 0;
        }
        text_add_bytes(out, row, (size_t)(end - row));
        used += width;
        row = end;
    }
    text_add(out, "</math>");
    text_free(&polished);
}
