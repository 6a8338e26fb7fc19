/* What each engine needs and can do. Code that treats methods differently asks here. */
#ifndef BACKEND_ENGINE_H
#define BACKEND_ENGINE_H

#include "kernel/abi.h"
#include "method/method.h"

/* A stepper that is linked into the program, and that the kernel calls through `Library`. */
typedef struct {
    /* `name` is the method's `data`. The tolerances are 0 for fixed steps. */
    Library *(*open)(const char *name, size_t dim, double tolerance, double abs_tolerance);
    void (*close)(Library *library);
    const char *(*explain)(int code, bool adaptive);
} LibraryBinding;

typedef struct {
    /* Headers in kernel/. */
    const char *header;          /* the stepper; NULL if the method's `data` names it */
    const char *implicit_header; /* in its place, where the system is not separable; or NULL */
    const char *types_header;    /* types that the system's functions need; or NULL */

    /* What it needs. */
    const LibraryBinding *library; /* or NULL */
    bool implicit;                 /* an iteration in every step */
    bool series;                   /* the recurrences of the Taylor series */
    bool accelerations;            /* the positions' second derivatives, from the forces */
    bool rhs_terms;  /* the size of the terms of each rate, which bounds its rounding */
    bool users_code; /* the method's `data` is C, compiled apart and run in a child process */

    /* What it can do. */
    bool member_lanes;           /* step an ensemble's members in vector lanes, at fixed steps */
    bool adaptive_lanes;         /* the same under a tolerance, with a step for each member */
    bool stage_lanes;            /* work on all its stages at once, in vector lanes */
    bool canonical;              /* step in (q, p), where that makes it symplectic */
    const char *why_double_only; /* NULL if it works in every precision */
    const char *why_no_compensation; /* NULL if it has compensated summation */

    /* Where packs of members were measured to gain by taking each part of a step in turn. */
    struct {
        int least_order;    /* at fixed steps */
        size_t most_states; /* 0 if its step has no parts */
    } turns;

    /* A step's cost over that of an explicit method of its order. It decides which shard takes a
     * run, so a change would keep shards of different versions from merging. */
    double cost_factor;
} EngineDescriptor;

const EngineDescriptor *engine_of(const Method *method);

#endif
