/* What may surround a value: spaces, quotes and comments. */
#ifndef CONFIG_VALUE_H
#define CONFIG_VALUE_H

#include "base/text.h"

/* Cuts trailing spaces in place, and gives the first character that is not a space. */
char *value_trim(char *text);

/* Whether nothing but spaces and a comment is left. */
bool value_at_end(const char *text);

/* The length of a value without its comment. In prose, a mark that touches the word before it, as
 * in "C#" and "this; that", or that starts a number, as in "#3", is part of the text. */
size_t value_length(const char *text, bool prose);

/* Trims, and removes quotes that enclose the whole value. The caller frees the result. */
char *value_unquoted(const char *text, size_t length);

/* Appends text that reads back as `value`. */
void value_write(Text *out, const char *value);

#endif
