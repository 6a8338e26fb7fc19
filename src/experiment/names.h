/* Names that are safe as files, whatever the user's text. */
#ifndef EXPERIMENT_NAMES_H
#define EXPERIMENT_NAMES_H

#include <stddef.h>

/* A hash table from text to an index. */
typedef struct json_t KeyTable;

KeyTable *key_table_new(void);
/* The index that `key` has, which becomes `index` if the key is new. */
size_t key_table_claim(KeyTable *table, const char *key, size_t index);
void key_table_free(KeyTable *table);

enum { NAME_LIMIT = 100 }; /* bytes */

/* `wanted` in ASCII letters, digits and "._-", starting with a letter or digit, and unlike any
 * name in `taken` even ignoring case. A name that loses letters, is cut or is taken ends in a
 * digest of `identity`, which must tell apart what is named. The caller frees it. */
char *unique_file_stem(KeyTable *taken, const char *wanted, const char *identity);

/* The stem of `path`, unless that would name a folder's parent or itself. The caller frees it. */
char *experiment_name_of(const char *path);

#endif
