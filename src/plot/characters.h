#ifndef PLOT_CHARACTERS_H
#define PLOT_CHARACTERS_H

#include <stddef.h>

/* The bytes in the character at `text`, or 0 if it is a control character, bad UTF-8, or anything
 * else that XML forbids. */
size_t printable_length(const char *text);

#endif
