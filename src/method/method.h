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
    ENGINE_COLLOCATION,
    ENGINE_TAYLOR,
    ENGINE_GSL,    /* `data` is GSL's name for the stepper */
    ENGINE_USER_C, /* `data` is the user's source text, and `source` its path */
    ENGINE_COUNT
} Engine;

enum {
    METHOD_FIXED_STEP = 1 << 0,
    METHOD_ADAPTIVE = 1 << 1,
    METHOD_SYMMETRIC = 1 << 2,
    METHOD_SYMPLECTIC = 1 << 3, /* where the system allows */
    METHOD_NEEDS_SECOND_ORDER = 1 << 4,
    METHOD_NEEDS_VELOCITY_FREE = 1 << 5, /* accelerations that use no velocity */
    METHOD_NEEDS_CONSERVATION = 1 << 6,
    METHOD_NEEDS_JACOBIAN = 1 << 7,
    METHOD_STEP_DOUBLING = 1 << 8, /* one step of h is two of h/2 */
    METHOD_DRIFT_FIRST = 1 << 9,   /* ENGINE_COMPOSITION: drift-kick-drift, not kick-drift-kick */
};

/* Arrays have `stages` entries, and `a` stages * stages, by rows. Unused ones are NULL. */
typedef struct {
    size_t stages;
    /* Runge-Kutta, Nystrom and collocation. The error estimate is the sum with the weights `e`;
     * `e_low` gives DOP853's second, third-order estimate. For Nystrom, b and e are for the
     * positions and bv and ev for the velocities. */
    Wide *a, *b, *c, *e, *e_low, *bv, *ev;
    /* Splitting: stage i is drift[i] and then kick[i]; either may be 0. */
    Wide *drift, *kick;
    /* Composition: the substeps' lengths. */
    Wide *weight;
} Coefficients;

typedef struct {
    const char *name;
    /* A figure's panel: "classic", "symplectic", "gauss", "adaptive", "gsl" or "user". */
    const char *family;
    const char *summary, *source;
    Engine engine;
    const char *data;
    int order;          /* at fixed steps; 0 if it varies or is not stated */
    int estimate_order; /* the error estimate shrinks as h^(estimate_order + 1) */
    int digits; /* to which its coefficients are known; 0 if as many as any precision needs */
    unsigned traits;
    Coefficients *own; /* a user's method; built-ins load theirs through `data` */
} Method;

extern const Method methods[];
extern const size_t method_count;

/* Ignores case, and reads `_` and a space as `-`. NULL if unknown. */
const Method *method_find(const char *name);
/* The same comparison, for any method. */
bool method_is_called(const Method *method, const char *name);

/* Looks among a user's own methods first. If there is none, gives NULL and adds an error at
 * `place`, with a suggestion. */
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
