/* A tape, rewritten as the few operations whose power series have a simple recurrence. */
#ifndef REFERENCE_RECURRENCE_H
#define REFERENCE_RECURRENCE_H

#include "expr/tape.h"

/* How a series u gets its coefficients after the first, from the series a and b. */
typedef enum {
    RULE_CONSTANT,
    RULE_TIME,
    RULE_STATE,
    RULE_ADD,
    RULE_SUB,
    RULE_NEG,
    RULE_MUL,
    RULE_DIV,
    RULE_SQRT,
    RULE_BRANCH,
    RULE_RATE,     /* u = s da/ds, where s is the time into the step */
    RULE_INTEGRAL, /* s du/ds = a */
    RULE_CHAIN,    /* s du/ds = a b, where a is a rate; b may come later in the list */
} Rule;

typedef struct {
    ExprNode node; /* gives the first coefficient; its operands index the list */
    Rule rule;
    Expr a, b;
} Recurrence;

typedef struct {
    Recurrence *items;
    size_t count;
    Expr *roots;
    size_t root_count;
    Expr *switches; /* the distinct conditions of branches */
    size_t switch_count;
    /* The arguments of exp, tanh and cosh, whose series give no sign of a pulse far ahead. */
    Expr *saturating;
    size_t saturating_count;
    size_t convolutions; /* in each coefficient: a measure of the work */
} Recurrences;

/* `parameters` tell which exponents are whole. The tape's graph must outlive the result. */
Recurrences recurrences_new(const Tape *tape, const double *parameters);
void recurrences_free(Recurrences *list);

#endif
