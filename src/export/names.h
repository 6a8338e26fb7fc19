/* The user's names as identifiers of another language. */
#ifndef EXPORT_NAMES_H
#define EXPORT_NAMES_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { AS_C_MEMBER, AS_C_VARIABLE, AS_PYTHON } NameUse;

/* Distinct identifiers. A name that is one already stays as it is; θ becomes theta, x[2] becomes
 * x_2, and a word that is taken gains an underscore. Release with strings_free. */
char **identifiers_for(const char *const *names, size_t count, NameUse use);

/* The caller frees these. The first starts every public name in C. The second is the files' stem:
 * the experiment's, unless that would hide another file or cannot be written in an #include. */
char *prefix_for(const char *stem);
char *file_stem_for(const char *stem);

#endif
