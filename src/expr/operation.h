/* The operations that expressions are made of: one row of data each. */
#ifndef EXPR_OPERATION_H
#define EXPR_OPERATION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <mpfr.h>

/* A row's number. Only the rows that some rule of algebra singles out have a name here. */
typedef enum {
    OP_NUMBER,
    OP_PI,
    OP_TIME,
    OP_STATE,
    OP_PARAMETER,
    OP_DATA, /* a table's rows; its value is the table's number */
    OP_ADD,
    OP_SUB,
    OP_MUL,
    OP_DIV,
    OP_POW,
    OP_NEG,
    /* (g, above, below): `above` where g > 0, `below` where g < 0, their mean where g = 0.
     * abs, sign, min and max are all this, and g is their switching function. */
    OP_BRANCH,
    /* The branches of conditions. Where g = 0 the first gives `below`, and the second `above`. */
    OP_IF_ABOVE,
    OP_IF_NOT_BELOW,
    /* Never nodes: expr_call writes them as those two. Anything but 0 is true. */
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_AND,
    OP_OR,
    OP_NOT,
    OP_IF,
    OP_SIN,
    OP_COS,
    OP_SQRT,
    OP_EXP,
    OP_LOG,
    OP_HYPOT,
    OP_FLOOR,
    OP_MOD,       /* never a node */
    OP_REMAINDER, /* (u, m, v): mod(u, v), which is u - m for m = v*floor(u/v) */
    /* The last operand of these is an OP_DATA. */
    OP_STRETCH,       /* (u): how many rows have an x of at most u */
    OP_STRETCH_START, /* (k): the x at which stretch k starts; infinite beyond the ends */
    OP_TABLE,         /* (u, k): the straight line of stretch k, at u */
    OP_TABLE_SLOPE,   /* (u, k): that line's slope */
    OP_COUNT = 128    /* more than there are rows */
} Op;

/* How a node's Taylor series gets its terms after the first, from its operands' series. */
typedef enum {
    RULE_CHAIN, /* from u' = (du/da) a' + (du/db) b', and the series of those two slopes */
    RULE_CONSTANT,
    RULE_TIME,
    RULE_STATE,
    RULE_ADD,
    RULE_SUB,
    RULE_NEG,
    RULE_MUL,
    RULE_DIV,
    RULE_SQRT,
    RULE_POWER, /* with a constant exponent */
    RULE_BRANCH,
    RULE_LEVEL, /* it changes only in jumps */
} Rule;

/* How tightly a piece of text holds together. */
typedef enum {
    BINDS_NOTHING = -1, /* even a sum brackets it */
    BINDS_SUM,
    BINDS_SIGN,
    BINDS_PRODUCT,
    BINDS_POWER,
    BINDS_ATOM
} Tightness;

/* Plain text parses back to the same value. MathML is a row of elements, with no <math>. */
typedef enum { MARKUP_TEXT, MARKUP_LATEX, MARKUP_MATHML, MARKUP_COUNT } Markup;

/* How a node is printed. '@' and a digit stand for that operand, bracketed if it binds less
 * tightly than `needs` says; after '#' it is never bracketed. 3 and 4 are the two sides that a
 * branch's condition compares. */
typedef struct {
    const char *forms[MARKUP_COUNT];
    Tightness binds, needs[5];
} Notation;

enum {
    /* No symbol may have its name. Other functions leave their names free, so that a new one
     * breaks no file. */
    OPERATION_RESERVED = 1 << 0,
    OPERATION_TAKES_MORE = 1 << 1, /* min(a, b, c) is min(min(a, b), c) */
    OPERATION_PERIODIC = 1 << 2,
    /* Far from 0 it is so flat that its series gives no sign of a pulse ahead. */
    OPERATION_SATURATES = 1 << 3,
    OPERATION_POSITIVE = 1 << 4,
    OPERATION_OWN_KERNEL = 1 << 5, /* kernel/number has it, and needs no wrapper of libm's */
    OPERATION_LOGICAL = 1 << 6,    /* condition.h builds it */
    /* It gives a whole number, its level, which changes at thresholds of its first operand. */
    OPERATION_STAIRCASE = 1 << 7,
    /* Changing the sign of any one operand changes that of its value, or leaves the value. */
    OPERATION_ODD = 1 << 8,
    OPERATION_EVEN = 1 << 9,
    OPERATION_TELLS_ZEROS = 1 << 10, /* -0 and 0 give finite values that differ */
};

/* Formulas are in the language of expressions. Their operands are u, v and w, with the
 * differentials du and dv, and they may call branch(g, above, below). */
typedef struct {
    const char *name; /* as it is typed */
    int arity;
    bool is_function; /* called by name, as in sin(x) */
    unsigned traits;
    Notation notation;

    /* The formula that a call stands for. Such a row is never a node, and needs nothing below. */
    const char *meaning;

    const char *c_name; /* libm's; a kernel adds the suffix of its precision */
    double (*unary)(double), (*binary)(double, double);
    int (*unary_mpfr)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*binary_mpfr)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    /* A formula. Differentiating it again and again must bring in only finitely many calls, since
     * a Taylor series needs the series of each. Arithmetic has its rules in derivative.c. */
    const char *differential;
    const char *pole; /* a formula that is 0 where the function is unbounded; may be NULL */
    /* For a function that has no series where it is 0: the same as a formula of roots, which may
     * rest there. */
    const char *in_roots;
    Rule rule;
    int tie;  /* RULE_BRANCH: the side that it takes where g = 0, or 0 for their mean */
    int lead; /* a staircase's level k starts this many halves before k, unless it is a table's */
    uint32_t cycles; /* a rough latency, for choosing between equal expressions */
} Operation;

extern const Operation op_table[];
extern const size_t operation_count;

static inline int op_arity(Op op)
{
    return op_table[op].arity;
}

bool op_is_branch(Op op);
bool op_is_staircase(Op op);
/* Whether its value jumps where its first operand meets a threshold exactly. */
bool op_compares(Op op);
/* The side that a branch takes where g has this sign: 1 above, -1 below, or 0 for their mean. */
int op_side(Op op, int sign);

/* The value of any function or arithmetic, but not of a table. `b` is not read if there is one. */
void op_apply_mpfr(mpfr_ptr out, Op op, mpfr_srcptr a, mpfr_srcptr b);

#endif
