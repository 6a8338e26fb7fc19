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
    const ConfigSection *dynamics; /* [equations], [lagrangian] or [hamiltonian] */
    Scope scope;
    ParseLog log;
    Expr *rates;                          /* the scope's */
    const ConfigEntry **quantity_entries; /* those of [invariants] and [observables] */
    size_t quantity_entry_count;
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
/* Adds a hidden, held parameter that starts at 0, and gives its leaf. Call it once the definitions
 * are read. It renumbers the states' symbols, in the events too. */
Expr declare_mode(Builder *builder);
void declare_pair(Builder *builder, size_t position, size_t velocity);
Suggestion nearest_symbol(const Symbol *symbols, size_t count, const char *word);
void read_defaults(Builder *builder);
/* The state that a key names, else -1 and a report. */
int state_for_key(const Builder *builder, const char *key, Place place, const char *advice);

/* definitions.c */
void read_definitions(Builder *builder);

/* quantities.c. They are declared before the dynamics are read, and read after. */

void declare_quantities(Builder *builder);
/* `rate` is its time derivative, or EXPR_NONE to have that worked out from the right-hand side. */
void define_quantity(System *system, size_t index, Expr value, Expr rate);
void read_quantities(Builder *builder);
/* The quantity that a key names, else -1. */
int quantity_for_key(const Builder *builder, const char *key);

/* table_functions.c */
void read_tables(Builder *builder);

/* units.c */

void read_units_and_limits(Builder *builder);

/* equations.c */
void equations_declare(Builder *builder);
void equations_read(Builder *builder);

/* lagrangian.c */
void lagrangian_declare(Builder *builder);
void lagrangian_read(Builder *builder);
void lagrangian_check_jumps(const Builder *builder, const double *values);

/* constraints/section.c. They are read before Lagrange's equations are derived, and defined after.
 */
void declare_constraints(Builder *builder);
void read_constraints(Builder *builder);
void define_constraints(Builder *builder);
void check_constraint_jumps(const Builder *builder, const double *values);

/* constraints/contacts.c. Once the user's events are read, adds those of the constraints. */
void lower_contacts(Builder *builder);

/* constraints/sketch.c. After the drawing is read. */
void sketch_constraints(Builder *builder);

/* hamiltonian.c */
void hamiltonian_declare(Builder *builder);
void hamiltonian_read(Builder *builder);
void hamiltonian_check_jumps(const Builder *builder, const double *values);

/* events.c */
/* Always armed, with no trigger yet and nothing to do. Valid until the next is added. */
Event *system_add_event(System *system, const char *name);
void read_events(Builder *builder);
/* Once all the events and quantities are there: marks the held parameters, and so on. */
void finish_events(Builder *builder);

/* impulses.c */
/* Refuses a prime or a d() of what jumps at these values: it would leave out the impulse. */
void refuse_impulses(const Builder *builder, const double *values);

/* structure.c */
void find_structure(System *system);

/* drawing.c */
void read_drawing(Builder *builder);
void read_comparisons(Builder *builder);

#endif
