/* A system's equations in doubles, with each switch locked to one side, so that they are smooth
 * across it and an implicit stepper can pass it before it is located. */
#ifndef REFERENCE_LOCKED_H
#define REFERENCE_LOCKED_H

#include "reference/solution.h"

/* A branch's condition, or one of a staircase's two edges (expr/switches.h). */
typedef struct {
    int outward; /* -1 for a lower edge, which its upper edge follows; 1 for that; 0 for a branch */
    size_t slot; /* the parameter that holds its side, or the level */
    Expr condition, unlocked; /* nodes of the tape; the second gives the level of the moment */
    bool live;                /* false in the side of a condition that is not taken */
} Lock;

typedef struct {
    size_t dim, switch_count;
    ExprGraph *graph; /* its own: other threads are reading the system's */
    /* The rates, then the locks' nodes. Roots and fractional powers are 0 below 0, so that
     * a state can come to rest there. */
    Tape tape;
    Tape derivatives; /* the Jacobian by rows, then the derivatives by time */
    const Tape *own;  /* the system's rates, with nothing locked */
    Lock *locks;
    double *parameters;    /* the system's, and then the locks' */
    bool *live;            /* by node of `tape` */
    double *nodes, *roots; /* of the tape that was evaluated last */
} LockedEquations;

LockedEquations locked_new(const Inputs *inputs);
void locked_free(LockedEquations *equations);

/* Evaluates one of its tapes, or the system's own, and gives the roots. */
const double *locked_evaluate(LockedEquations *equations, const Tape *tape, double t,
                              const double *state);

/* The side that a switch is locked to: -1, 1, or 0 for a branch that is taken to be on its root. */
int locked_side(const LockedEquations *equations, size_t which);
/* Sends a branch to `side`, or a staircase over this edge to the level that it has come to. */
void locked_cross(LockedEquations *equations, size_t which, int side, double t,
                  const double *state);
/* Locks the switches that were not live where they are now, and finds which are live. Call it at
 * the start and after any crossing. */
void locked_refresh(LockedEquations *equations, double t, const double *state);

#endif
