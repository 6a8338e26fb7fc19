/* How a scheme is stepped on a system: in which variables, by which header, in how many lanes. */
#ifndef BACKEND_FORM_H
#define BACKEND_FORM_H

#include "backend/scheme.h"

typedef struct {
    const char *header;      /* the stepper, in kernel/ */
    bool canonical;          /* in (q, p), not (q, v) */
    bool generalised_verlet; /* a composition whose steps are implicit */
    bool member_lanes;       /* the lanes hold an ensemble's members; otherwise, any hold stages */
    int lanes;
} Form;

/* `vector_lanes` is how many doubles the CPU's vectors hold. */
Form form_of(const Scheme *scheme, const System *system, int vector_lanes);

/* The right-hand side that the stepper sees. */
const Expr *form_rhs(const Form *form, const System *system);

#endif
