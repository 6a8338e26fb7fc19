/* [indices]. Keys with an index are written out before any section is read, so that the readers
 * see only elements, such as x[2]. Sums and the indices within values are left to the parser. */
#ifndef MODEL_INDICES_H
#define MODEL_INDICES_H

#include "expr/parse.h"
#include "model/system.h"

/* For a file's system once it is written out: well within what a config can read back. */
enum { WRITTEN_KEY_LIMIT = 8000, WRITTEN_BYTE_LIMIT = 1 << 21 };

/* A system's definition, and the overlay or NULL. */
typedef struct {
    const Config *definition, *overlay;
} SystemText;

/* indices.c */

/* Reads the ranges into the system. `scope` gets them, and the parameters that keys use. */
void indices_read(System *system, Scope *scope, SystemText text, Error *err);
void indices_bind(Scope *scope, const System *system);
/* Binds, in `scope`, the value of each parameter that an index depends on. */
void indices_find_fixed(Scope *scope, SystemText text);
/* Whether brackets in this section's values hold indices, and not a unit or a file's name. */
bool section_has_formulas(const ConfigSection *section, SystemText text);

/* repeat.c */

/* A copy of `config`, which is one of the two in `text`, with each key repeated over its
 * indices. `scope` is from indices_read. Borrows all but the entries. */
Config repeat_keys(const Config *config, SystemText text, const Scope *scope, Error *err);
void repeated_free(Config *config);

#endif
