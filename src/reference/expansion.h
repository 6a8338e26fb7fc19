/* A jet, expanded on the side of each switch that the motion keeps to, and how far it can be
 * followed. Every name that starts with log_ is a base-2 logarithm. */
#ifndef REFERENCE_EXPANSION_H
#define REFERENCE_EXPANSION_H

#include "reference/jet.h"

/* How far below its operands a difference is still held to its own size. */
enum { CANCELLED_BITS = 16 };

typedef struct {
    double log_scale; /* its largest size so far */
    double log_noise; /* below this, it is on its root */
    size_t leading;
} Switch;

/* What a square root or a fractional power is taken of. At 0 the power has no series, unless its
 * base rests there, as the depth of an empty tank does. */
typedef struct {
    Expr item;
    double log_scale, log_noise;
    double log_rate; /* at which it was falling when it came to rest */
    bool released;   /* in this expansion */
} PowerBase;

typedef struct {
    Jet jet;
    double *log_scales; /* by state: what its errors are held against; the caller sets them */
    double log_longest; /* of any step */
    Switch *switches;
    PowerBase *bases;
    size_t base_count;
    double log_step; /* over which the series converge, whatever switches lie within it */
} SidedJet;

void expansion_init(SidedJet *expansion, const Recurrences *list, mpfr_srcptr parameters, int bits,
                    double longest_step);
void expansion_free(SidedJet *expansion);
/* Raises each state's scale to its present size, or if they are `shared`, to the largest. */
void expansion_raise_scales(SidedJet *expansion, bool shared);

typedef enum {
    EXPANSION_OK,
    EXPANSION_NOT_FINITE, /* there is no series at this point */
    EXPANSION_CHATTERS,   /* each side of some switch drives the motion to the other */
} ExpansionOutcome;

/* Expands about the states' first coefficients, at time t. */
ExpansionOutcome expansion_make(SidedJet *expansion, mpfr_srcptr t);

/* The part of log_step in which no switch changes its sign. */
double expansion_step_short_of_switches(const SidedJet *expansion);

#endif
