/* A method with the options that shape its kernel, and whether it applies to a system. */
#ifndef BACKEND_SCHEME_H
#define BACKEND_SCHEME_H

#include "backend/engine.h"
#include "base/text.h"
#include "model/system.h"

typedef enum {
    PRECISION_DOUBLE,
    PRECISION_FLOAT,
    PRECISION_LONG_DOUBLE,
    PRECISION_QUAD,
    PRECISION_COUNT
} Precision;

typedef struct {
    const char *name; /* as in experiment files */
    double epsilon;   /* the spacing of its numbers just above 1 */
} PrecisionInfo;

extern const PrecisionInfo precisions[PRECISION_COUNT];

/* What is done about the drift off a system's constraints. */
typedef enum { STABILISE_NONE, STABILISE_PROJECT, STABILISE_BAUMGARTE, STABILISE_COUNT } Stabilise;

extern const char *const stabilise_names[STABILISE_COUNT];

typedef struct {
    const Method *method;
    Precision precision;
    Stabilise stabilise;
    bool adaptive; /* driven by a tolerance, not by dt */
    bool compensated, locate_events;
    bool libm;  /* libm's sine and cosine, not the inlined ones */
    bool lanes; /* for stepper_run_members: members side by side in vector lanes, where possible */
} Scheme;

bool scheme_equal(const Scheme *a, const Scheme *b);

/* Whether the scheme can run on the system. Adds the reason to `note` if it cannot, and otherwise
 * whatever a reader of the result should know, which is often nothing. */
bool scheme_applies(const Scheme *scheme, const System *system, bool conservative, Text *note);

/* Whether a method that is called symplectic is, on this system, neither that nor symmetric, and so
 * has no reason to keep the energy. */
bool scheme_loses_symplecticity(const Scheme *scheme, const System *system);

#endif
