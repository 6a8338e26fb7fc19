/* How a scheme is stepped on a system: in which variables, by which header, in how many lanes. */
#ifndef BACKEND_FORMULATION_H
#define BACKEND_FORMULATION_H

#include "backend/scheme.h"

typedef struct {
    const char *header;     /* the stepper, in kernel/ */
    bool canonical;         /* in (q, p), not (q, v) */
    bool in_parts;          /* it iterates on the speeds and the forces apart */
    bool differentiated;    /* it iterates on the second derivatives of first-order equations */
    bool implicit;          /* a step solves equations, and may leave them unsolved */
    bool member_lanes;      /* the lanes hold an ensemble's members; otherwise, any hold stages */
    bool in_turns;          /* several packs of members take each part of a step in turn */
    bool mirrored;          /* in (q, -v): in a backward run, -v is the rate of q */
    bool holds_constraints; /* each step ends on them */
    int lanes;
} Formulation;

/* `vector_lanes` is how many doubles the CPU's vectors hold. */
Formulation formulation_of(const Scheme *scheme, const System *system, int vector_lanes);

/* The system with the structure that the scheme's own terms leave it. A shallow copy. */
System scheme_system(const Scheme *scheme, const System *system);

/* The right-hand side that the stepper sees. */
const Expr *formulation_rhs(const Formulation *form, const System *system);

#endif
