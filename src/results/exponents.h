/* A run's Lyapunov exponents as they are stored. docs/lyapunov.md defines them. */
#ifndef RESULTS_EXPONENTS_H
#define RESULTS_EXPONENTS_H

#include <string.h>

#include "results/fields.h"

enum { EXPONENT_LIMIT = 100 }; /* in one run */

/* Per unit of elapsed time, with its 95% interval. All are -infinity for a direction that a step
 * wipes out. */
typedef struct {
    double value, low, high;
} Exponent;

/* Whether their intervals would not meet even at one and a half times their width. False for NaN.
 */
bool exponents_differ(Exponent a, Exponent b);

/* Their names are the endings of an exponent's columns, but for that of `value`, which has none. */
extern const Field exponent_fields[];

/* What a largest exponent shows of a motion. */
#define MOTION_CHAOTIC "chaotic"
#define MOTION_REGULAR "regular"
#define MOTION_TRANSIENT "transient" /* chaotic at first, and not at the end */
#define MOTION_UNSTABLE "unstable"   /* nearby motions part for another reason than chaos */
#define MOTION_UNCLEAR "unclear"
#define MOTION_UNMEASURED "unmeasured"

static inline bool motion_is(const char *motion, const char *word)
{
    return strcmp(motion, word) == 0;
}

static inline bool motion_ends_regular(const char *motion)
{
    return motion_is(motion, MOTION_REGULAR) || motion_is(motion, MOTION_TRANSIENT);
}

/* The texts are those words, unless they say otherwise. */
typedef struct {
    char *motion; /* "" until the exponents have been sought */
    double from;  /* the mean starts here, after the transient */
    /* What two accurate methods agree on. The exponent is NaN if their intervals do not meet. */
    char *true_motion;
    Exponent truth;
    char *accurate_methods; /* their names, as "a and b" */
    char *true_note;        /* why they have no exponent, if so */
    /* Only where the run and the truth differ: what its method does from states of the true motion,
     * and what an accurate method does from states of the run. Either is "" if it has no bearing.
     */
    char *method_from_truth, *truth_from_run;
} ChaosRecord;

/* Whether one of the run and the true motion is chaotic, and the other ends regular.
 * False unless the true exponent is known. */
bool chaos_differs(const ChaosRecord *chaos);

/* Starts the clause of a note that says why a run which ended well has none. */
#define NO_EXPONENTS_NOTE "it has no Lyapunov exponents: "

/* "lyapunov" for index 0, then "lyapunov_2"; with a field, "lyapunov_2_low". Without RESULT_PREFIX.
 * The caller frees it. */
char *exponent_column(size_t index, const Field *field);

#endif
