/* The integration methods: one row of data each. */
#ifndef METHOD_METHOD_H
#define METHOD_METHOD_H

#include <stdbool.h>

#include "base/wide.h"
#include "config/config.h"

/* What steps a method: a header in kernel/, or GSL. */
typedef enum {
    ENGINE_TEXTBOOK,    /* a header of its own, named by `data` */
    ENGINE_RUNGE_KUTTA, /* explicit, with or without an embedded estimate */
    ENGINE_NYSTROM,
    ENGINE_SPLITTING,
    ENGINE_COMPOSITION, /* of Verlet steps, which may be implicit */
    ENGINE_SYMPLECTIC_EULER,
    ENGINE_COLLOCATION,
    ENGINE_ADAPTIVE_COLLOCATION,
    ENGINE_NEWTON, /* implicit Runge-Kutta for stiff systems, whose last stage is its result */
    ENGINE_ROSENBROCK,
    ENGINE_TAYLOR,
    ENGINE_GSL,    /* `data` is GSL's name for the stepper */
    ENGINE_USER_C, /* `data` is the user's source text, and `source` its path */
    ENGINE_COUNT
} Engine;

enum {
    METHOD_FIXED_STEP = 1 << 0,
    METHOD_ADAPTIVE = 1 << 1,
    METHOD_SYMMETRIC = 1 << 2,
    METHOD_SYMPLECTIC = 1 << 3,      /* where the system allows */
    METHOD_NEEDS_PARTITION = 1 << 4, /* positions, and velocities or momenta */
    METHOD_NEEDS_SEPARABLE = 1 << 5, /* each of those groups' rates uses only the other */
    METHOD_NEEDS_CONSERVATION = 1 << 6,
    METHOD_NEEDS_JACOBIAN = 1 << 7,
    METHOD_STEP_DOUBLING = 1 << 8, /* one step of h is two of h/2 */
    METHOD_DRIFT_FIRST = 1 << 9,   /* ENGINE_COMPOSITION: drift-kick-drift, not kick-drift-kick */
    METHOD_NEEDS_LINEAR_SPEEDS = 1 << 10, /* q' = A p with a constant A, so that q'' = f(t, q) */
    METHOD_NEEDS_CONSTRAINTS = 1 << 11,   /* ENGINE_COMPOSITION: of RATTLE steps, which hold them */
    METHOD_OWN_RESTART = 1 << 12, /* ENGINE_USER_C: a function of its own forgets its history */
};

/* Arrays have `stages` entries, and `a` stages * stages, by rows. Unused ones are NULL. */
typedef struct {
    size_t stages;
    /* Runge-Kutta, Nystrom and collocation. The error estimate is the sum with the weights `e`;
     * `e_low` gives DOP853's second, third-order estimate. For Nystrom, b and e are for the
     * positions and bv and ev for the velocities. */
    Wide *a, *b, *c, *e, *e_low, *bv, *ev;
    /* Rosenbrock, beside a, b, c and e: the weights of earlier stages (square) and of df/dt. */
    Wide *g, *d;
    /* Splitting: stage i is drift[i] and then kick[i]; either may be 0. */
    Wide *drift, *kick;
    /* Composition: the substeps' lengths. */
    Wide *weight;
} Coefficients;

typedef struct {
    const char *name;
    /* A figure's panel: "classic", "symplectic", "gauss", "adaptive", "stiff", "gsl" or "user". */
    const char *family;
    const char *summary, *source;
    const char *data;
    Engine engine;
    int order;          /* at fixed steps; 0 if it varies or is not stated */
    int estimate_order; /* the error estimate shrinks as h^(estimate_order + 1) */
    int costed_order;   /* what the shards' cost estimate takes it for, if not `order` */
    int digits; /* to which its coefficients are known; 0 if as many as any precision needs */
    unsigned traits;
    Coefficients *own; /* a user's method; built-ins load theirs through `data` */
} Method;

extern const Method methods[];
extern const size_t method_count;

/* Not by an alias. Ignores case, and reads `_` and a space as `-`. NULL if unknown. */
const Method *method_find(const char *name);
/* The same among a user's methods, and the same comparison for any method. */
const Method *method_find_own(const char *name, Method *const *own, size_t own_count);
bool method_is_called(const Method *method, const char *name);

/* A built-in method's other names; NULL past the last. */
const char *method_alias(const Method *method, size_t index);
/* A user's method may take any name that is not reserved, and then hides the built-in one. */
bool method_name_is_reserved(const char *name);

/* The method that a user means: one of their own, else a built-in one by name or alias. If there is
 * none, gives NULL and adds an error at `place`, with a suggestion. */
const Method *method_require(const char *name, Method *const *own, size_t own_count, Place place,
                             Error *err);

/* Never fails for a built-in. Thread-safe. */
Coefficients coefficients_new(const Method *method);
void coefficients_free(Coefficients *coefficients);

/* A user's method, from a [method NAME] section, whose order conditions are checked, or from a C
 * file written against kernel/pendulab_stepper.h. The caller frees *out. */
Status method_from_section(Method **out, const ConfigSection *section, Error *err);
Status method_from_c_file(Method **out, const char *path, Error *err);
void method_free(Method *method); /* Accepts NULL. */

#endif
