/* Judges a stretch of an implicit pass from its states at the Chebyshev points. A stepper sees only
 * the rates where it happens to ask, so this looks at every part of the equations: a pulse or a
 * switch that the rates hide still shows in what it is computed from. */
#ifndef REFERENCE_PIECE_H
#define REFERENCE_PIECE_H

#include "reference/chebyshev.h"
#include "reference/locked.h"

typedef struct {
    LockedEquations *equations;
    double start, length;
    double *states;  /* a row for each point */
    double *allowed; /* by state: the error that its polynomial may have */
    double *nodes;   /* a row of the tape's values for each point */
    double *jitter;  /* by node: how much of its value is rounding, or the states' errors */
} ImplicitPiece;

ImplicitPiece piece_new(LockedEquations *equations);
void piece_free(ImplicitPiece *piece);

Interpolant piece_state(const ImplicitPiece *piece, size_t state);
/* The largest ratio of a polynomial's error to what is allowed; infinite if one is not finite. */
double piece_error(const ImplicitPiece *piece);

/* Fills `nodes` and `jitter`, which the rest need. */
void piece_evaluate(ImplicitPiece *piece);

/* Whether every part of the equations is smooth across it, and none can hide a pulse. */
bool piece_is_resolved(const ImplicitPiece *piece);
/* Whether `rhs`, the system's own tape, takes a root of what is well below 0. */
bool piece_leaves_the_domain(ImplicitPiece *piece, const Tape *rhs);

typedef struct {
    double share; /* of the piece, at which the switch leaves its side; infinite if it does not */
    int side;     /* that it goes to */
    bool rests;   /* it is on its root throughout */
    bool unclear; /* only a shorter piece can tell */
} Crossing;

Crossing piece_crossing(const ImplicitPiece *piece, size_t which);

#endif
