/* MathML Core as the printer writes it: its signs, and how wide it is when drawn. */
#ifndef EXPR_MATHML_H
#define EXPR_MATHML_H

#include "base/text.h"

#define MI(name) "<mi>" name "</mi>"
#define MN(digits) "<mn>" digits "</mn>"
#define MO(sign) "<mo>" sign "</mo>"
#define MROW(items) "<mrow>" items "</mrow>"
#define MTEXT(words) "<mtext>" words "</mtext>"
#define MATHML_FENCED(open, items, close) MROW(MO(open) items MO(close))
#define MATHML_BRACKETED(items) MATHML_FENCED("(", items, ")")
#define MATHML_APPLY(function, arguments) MROW(function MO("\u2061") MATHML_BRACKETED(arguments))
#define MATHML_CALL(name, arguments) MATHML_APPLY(MI(name), arguments)
#define MATHML_FRACTION(above, below) "<mfrac>" MROW(above) MROW(below) "</mfrac>"
/* Apostrophes, because fonts disagree on whether a prime is raised already. */
#define MATHML_PRIMED(base, primes) MROW(base MTEXT(primes))
#define MATHML_COMMA MO(",")
#define MATHML_NEGATIVE "<mo form=\"prefix\">−</mo>"
#define MATHML_TIMES "<mo rspace=\".17em\">\u2062</mo>" /* only a thin space is seen */
#define MATHML_DOT MO("⋅")

#define MATHML_CASES_OPEN "<mrow><mo>{</mo><mtable>"
#define MATHML_CASE(value, condition) \
    "<mtr><mtd>" value "</mtd><mtd>" MTEXT("if\u00a0") MROW(condition) "</mtd></mtr>"
#define MATHML_CASES(a, if_a, b, if_b) \
    MATHML_CASES_OPEN MATHML_CASE(a, if_a) MATHML_CASE(b, if_b) "</mtable></mrow>"

/* An estimate in ems, for a row of elements. */
double mathml_width(const char *row);

/* Whether the first thing to be read is a number. */
bool mathml_starts_with_number(const char *row);

/* Appends a row as several <math> elements. A browser breaks no line inside one, but it does
 * between them. */
void mathml_add_breakable(Text *out, const char *row);

#endif
