/* Names and words as LaTeX. */
#ifndef MODEL_LATEX_H
#define MODEL_LATEX_H

#include "base/text.h"

/* A symbol for maths mode: theta1 is \theta_{1}, and x_dot is \dot{x}. The caller frees it. */
char *latex_symbol(const char *name);

/* Appends words for text mode, with LaTeX's special characters escaped. */
void latex_add_words(Text *out, const char *words);

#endif
