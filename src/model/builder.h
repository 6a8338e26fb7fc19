/* A system under construction, and the steps that build it. A step reports its faults to `err` and
 * carries on, leaving EXPR_NONE where it has no expression, so that one pass finds them all. */
#ifndef MODEL_BUILDER_H
#define MODEL_BUILDER_H

#include "expr/parse.h"
#include "model/system.h"

typedef struct {
    System *system;
    ExprGraph *graph;
    const Config *definition, *overlay;
    const Config *sections;        /* the two merged, but for values, units and limits */
    const ConfigSection *dynamics; /* [equations] or [lagrangian] */
    Scope scope;
    Expr *rates; /* the scope's */
    Error *err;
    size_t earlier_faults; /* in `err` before the building began */
} Builder;

bool builder_failed(const Builder *builder);
Expr builder_parse(const Builder *builder, const ConfigEntry *entry);
/* The dynamics' entry with this fixed key, or NULL; and the same parsed, or `absent`. */
const ConfigEntry *builder_entry(const Builder *builder, const char *key);
Expr builder_parse_key(const Builder *builder, const char *key, Expr absent);
/* Once the right-hand side is known, lets d() differentiate any state. */
void builder_learn_rates(Builder *builder);
/* Reports an unknown word, with the suggestion if it found one, else with `advice`. */
void builder_unknown(const Builder *builder, Place place, const char *what, Suggestion suggestion,
                     const char *advice);

/* sections.c */
/* Borrows all text from the builder's two configs. */
Config sections_merge(const Builder *builder);
void sections_free(Config *sections);
/* The system as self-contained INI. The caller frees it. */
char *sections_text(const Builder *builder);

/* symbols.c. Parameters are declared before states. */
bool name_is_free(const Builder *builder, const char *name, Place place);
/* The same place, with a file name that lasts as long as the system. */
Place keep_place(System *system, Place place);
void declare_parameters(Builder *builder);
/* Takes `name`. False if it was refused. */
bool declare_state(Builder *builder, char *name, Place place);
void declare_pair(Builder *builder, size_t position, size_t velocity);
void read_defaults(Builder *builder);
void read_units_and_limits(Builder *builder);
/* The state that a key names, else -1 and a report. */
int state_for_key(const Builder *builder, const char *key, Place place, const char *advice);

/* equations.c */
void equations_declare(Builder *builder);
void equations_read(Builder *builder);

/* lagrangian.c */
void lagrangian_declare(Builder *builder);
void lagrangian_read(Builder *builder);
/* Refuses an energy that is discontinuous at these values: its derivative would miss the impulse.
 */
void lagrangian_check_jumps(const Builder *builder, const double *values);

/* structure.c */
void find_structure(System *system);

/* drawing.c */
void read_drawing(Builder *builder);
void read_comparisons(Builder *builder);

#endif
