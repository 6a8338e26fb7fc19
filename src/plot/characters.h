#ifndef PLOT_CHARACTERS_H
#define PLOT_CHARACTERS_H

#include "base/text.h"

/* The bytes in the character at `text`, or 0 if it is a control character, bad UTF-8, or anything
 * else that XML forbids. */
size_t printable_length(const char *text);
/* Appends `text` with a space for each such fault. An ASCII character that has an entry in
 * `escapes` is written as that. */
void text_add_printable(Text *out, const char *text, const char *const escapes[128]);

#endif
