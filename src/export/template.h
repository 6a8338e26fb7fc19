/* The files of assets/, with their blanks filled in.
 *
 *     @name@     is the value of `name`
 *     @?name@    leaves out what follows if that value is empty, and @!name@ unless it is: up to
 *                the end of the line if it starts one, and otherwise up to @.@
 */
#ifndef EXPORT_TEMPLATE_H
#define EXPORT_TEMPLATE_H

#include "base/text.h"

enum { BLANK_LIMIT = 48 };

/* Start from {0}. */
typedef struct {
    const char *names[BLANK_LIMIT];
    Text values[BLANK_LIMIT];
    size_t count;
} Blanks;

/* The value of a blank, which starts empty. Borrows `name`. */
Text *blank(Blanks *blanks, const char *name);
void blank_flag(Blanks *blanks, const char *name, bool value);
void blanks_free(Blanks *blanks);

void fill_template(Text *out, const char *asset, const Blanks *blanks);

#endif
