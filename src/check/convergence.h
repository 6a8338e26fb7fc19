/* What several files, made with different steps, say of the program that wrote them. docs/check.md
 * gives the rules. */
#ifndef CHECK_CONVERGENCE_H
#define CHECK_CONVERGENCE_H

#include "check/trajectory.h"
#include "measure/truth.h"
#include "results/record.h"

typedef enum {
    /* The verdict is "converges". */
    LIMIT_TRUE,
    LIMIT_WITHIN_ROUNDING,
    LIMIT_BY_METHOD, /* the errors fall unevenly, but the finest file is `explained` */
    /* It is "other-system". */
    LIMIT_OTHER,
    LIMIT_OTHER_IN_THE_END, /* the errors still fall; the sizes are those of extrapolations */
    /* It is "unclear". */
    LIMIT_ONE_FILE,
    LIMIT_MIXED_METHODS,
    LIMIT_NO_REFERENCE,
    /* It is "unclear" too, after two files have been compared. */
    LIMIT_NO_OVERLAP, /* in time, in states, or with the reference */
    LIMIT_SAME_STEP,
    LIMIT_TOO_COARSE,
    LIMIT_STALLS,
} LimitKind;

/* One file, as the test needs it. */
typedef struct {
    const Trajectory *trajectory;
    const Record *record;
    double step;    /* or a number in proportion to it; NaN if that is not known */
    bool explained; /* it starts right, and one of our methods reproduces it on this system */
} SteppedFile;

/* Sizes are the largest from the start to `until`, as shares of each state's true range. */
typedef struct {
    LimitKind kind;
    const Record *coarse, *fine; /* the two that decide it; NULL if none do */
    double until, coarse_error, fine_error, difference;
    double order;         /* NaN unless they converge, and the ratio of their steps is known */
    double coarser_order; /* the same from the next coarser pair, if there is one */
} Convergence;

/* Sorts the files, the coarsest first. The truth is that of the longest. */
Convergence judge_convergence(SteppedFile *files, size_t count, const Truth *truth);

/* "converges", "other-system" or "unclear". */
const char *convergence_verdict(const Convergence *convergence);

#endif
