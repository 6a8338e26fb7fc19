/* What to write in place of a word or sign that the language lacks. A hint never changes the
 * mathematics. */
#ifndef EXPR_HINTS_H
#define EXPR_HINTS_H

#include "base/text.h"
#include "expr/scope.h"

/* The message for another language's operator, which came after `before`; else NULL. */
const char *hint_for_operator(Token token, Token before);

void explain_unknown_symbol(Text *message, const Scope *scope, const char *name);
void explain_unknown_function(Text *message, const Scope *scope, const char *name);

#endif
