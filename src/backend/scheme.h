/* A method with the options that shape its kernel, and whether it applies to a system. */
#ifndef BACKEND_SCHEME_H
#define BACKEND_SCHEME_H

#include "base/text.h"
#include "method/method.h"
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

typedef struct {
    const Method *method;
    Precision precision;
    bool adaptive; /* driven by a tolerance, not by dt */
    bool compensated, locate_events;
    bool libm;  /* libm's sine and cosine, not the inlined ones */
    bool lanes; /* for stepper_run_members: members side by side in vector lanes, where possible */
} Scheme;

bool scheme_equal(const Scheme *a, const Scheme *b);

/* Whether the scheme can run on the system. Adds the reason to `note` if it cannot, and otherwise
 * whatever a reader of the result should know, which is often nothing. */
bool scheme_applies(const Scheme *scheme, const System *system, bool conservative, Text *note);

#endif
