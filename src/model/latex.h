/* Names and words as LaTeX. */
#ifndef MODEL_LATEX_H
#define MODEL_LATEX_H

#include "base/text.h"

/* A symbol for maths mode: theta1 is \theta_{1}, and x_dot is \dot{x}. The caller frees it. */
char *latex_symbol(const char *name);

/* Appends any text, for text mode. Characters that have no command become LATEX_FOREIGN{stand-in}
 * {character}. */
void latex_add_words(Text *out, const char *words);

#define LATEX_FOREIGN "\\foreignletter"

/* Appends the settings that `body` needs before it, if any. */
void latex_add_preamble(Text *out, const char *body);

/* Appends `left &= formula` to the rows of an align*, in lines that fit an article's page. */
void latex_add_equation(Text *rows, const char *left, const char *formula);

#endif
