/* One line of an [expect] section, as a manifest keeps it. docs/gates.md gives the rules. */
#ifndef RESULTS_EXPECTATION_H
#define RESULTS_EXPECTATION_H

#include "results/fields.h"

/* What a line asks of a run. These words are stored. */
#define RULE_MAX "max"
#define RULE_MAX_SIZE "max-size" /* of a number that has a sign */
#define RULE_MIN "min"
#define RULE_ORDER "order"
#define RULE_TREND "trend"
#define RULE_WARNINGS "warnings"
#define RULE_STATUS "status"

#define NO_WARNING "none"

/* Owns its strings. In a list of words each ends with a newline, which no name can hold. */
typedef struct {
    char *name;             /* of its section */
    char *methods, *sweeps; /* lists that choose the runs; an empty one chooses all */
    char *text;             /* "max_error = 1e-6" */
    char *rule;
    char *subject; /* a numeric column, or the quantity of a trend */
    double bound;
    char *words; /* the list of what is allowed */
} Expectation;

extern const Field expectation_fields[];

Expectation *expectations_copy(const Expectation *items, size_t count);
void expectations_free(Expectation *items, size_t count);
bool expectations_equal(const Expectation *a, size_t a_count, const Expectation *b, size_t b_count);

bool word_list_has(const char *list, const char *word);

#endif
