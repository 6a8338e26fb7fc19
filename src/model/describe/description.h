/* The formulas that describe a system to people, in any markup. */
#ifndef MODEL_DESCRIBE_DESCRIPTION_H
#define MODEL_DESCRIBE_DESCRIPTION_H

#include "expr/print.h"
#include "model/system.h"

/* What a line is about. */
enum {
    TOPIC_MOTION,
    TOPIC_MASS,
    TOPIC_FORCES,
    TOPIC_CONSTRAINTS,
    TOPIC_CONTACTS,
    TOPIC_REACTIONS,
    TOPIC_ENERGIES,
    TOPIC_INVARIANTS,
    TOPIC_OBSERVABLES,
    TOPIC_SWITCHES,
    TOPIC_FIRST_EVENT /* and one more for each event after the first */
};

typedef struct {
    size_t topic;
    char *left; /* of the equals sign */
    Expr expr;  /* EXPR_NONE for the forces as a vector */
} ShownLine;

typedef struct {
    const System *system;
    Markup markup;
    char **names; /* of the symbols and then the multipliers, as they appear */
    ShownLine *lines;
    size_t count, topic_count;
} Description;

/* Borrows `system`. */
Description description_of(const System *system, Markup markup);
void description_free(Description *description);

/* The caller frees it. It is plain text in any markup. */
char *description_heading(const Description *description, size_t topic);

/* The right sides, by line. They are printed together, so that they can share named parts. If there
 * is a `chosen`, the other lines' texts are NULL. */
Printed description_print(const Description *description, const bool *chosen);

#endif
