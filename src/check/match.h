/* Which of our methods reproduces a file's rows. docs/check.md gives the rules. */
#ifndef CHECK_MATCH_H
#define CHECK_MATCH_H

#include "backend/stepper_set.h"
#include "check/trajectory.h"
#include "experiment/experiment.h"
#include "measure/truth.h"

typedef enum {
    MATCH_UNTESTED, /* for the reason `why` */
    MATCH_ONE,
    MATCH_SEVERAL,  /* or one, on evidence too weak to name it */
    MATCH_ANY,      /* the digits hardly tell the steps from the true motion */
    MATCH_NEARLY,   /* one explains nearly all of the steps' error, but not to the digits */
    MATCH_IN_PARTS, /* one reproduces some stretches, and fails on another */
    MATCH_NONE,
} MatchKind;

typedef struct {
    const Method *method;
    double substeps; /* from one row to the next; NaN if a neighbouring number fits too */
} MethodFit;

typedef struct {
    MatchKind kind;
    MethodFit *fits; /* the caller frees them */
    size_t fit_count;
    double failed_from, failed_to; /* elapsed */
    bool every_row;                /* is reproduced, and not only a sample */
    const char *why;
} MethodMatch;

/* Compiles what it needs into `steppers`, which files may share. */
Status match_method(MethodMatch *out, const Trajectory *trajectory, Experiment *experiment,
                    const Truth *truth, Steppers *steppers, int jobs, Error *err);

/* NULL unless it is certain. */
static inline const Method *matched_method(const MethodMatch *match)
{
    return match->kind == MATCH_ONE ? match->fits->method : NULL;
}

#endif
