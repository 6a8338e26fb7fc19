/* Numbers and lists as they are written in a sentence. */
#ifndef VERDICT_WORDING_H
#define VERDICT_WORDING_H

#include "base/text.h"

/* To some significant digits, to two, and to three, as a step needs: "0.17", "2500", "6.7e-7". */
NumberText to_digits(double value, int digits);
NumberText roughly(double value);
NumberText closely(double value);
/* With its unit: "48 µs". */
NumberText seconds_in_words(double seconds);

/* What goes before item `index` of `count`: nothing, a comma or "and". */
const char *list_joint(size_t index, size_t count);

enum { NAMES_SHOWN = 4 };

/* The first few distinct names, borrowed. Start from {0}. */
typedef struct {
    const char *names[NAMES_SHOWN];
    size_t count;
    bool more;
} NameList;

void names_add(NameList *list, const char *name);
/* "a, b and c", or "a, b, c, d and others". */
void names_write(Text *text, const NameList *list);

#endif
