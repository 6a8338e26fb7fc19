/* What the last rows of a run show about why it broke down. Each symptom is a clause of a note, and
 * is added only if it is found. */
#ifndef MEASURE_SYMPTOMS_H
#define MEASURE_SYMPTOMS_H

#include "measure/truth.h"

/* What is remembered of a run, in constant memory. */
typedef struct {
    const Truth *truth;
    size_t count;   /* of the rows seen */
    double *last;   /* row, and after it the step that ended there; NaN for the first */
    double *before; /* the row before that, if count > 1 */
    /* By state: its values, and the time since when it has had a sign that the true one never has,
     * or NaN. */
    Extent *extents;
    double *wrong_sign_since;
} RunEnd;

/* Borrows the truth. */
RunEnd run_end_new(const Truth *truth);
void run_end_see(RunEnd *end, const RowBlock *block);
void run_end_free(RunEnd *end);

/* The rest need a row to have been seen. */

/* Starts another clause of a note. */
void note_clause(Text *note, const char *format, ...) PRINTF_LIKE(2, 3);

/* These two compare with the true motion, which must reach the run's end. The first gives the state
 * whose sign is wrong, or -1. */
int note_wrong_sign(Text *note, const RunEnd *end);
bool note_runaway(Text *note, const RunEnd *end);
/* A state that explodes, by the run's own evidence. */
bool note_explosion(Text *note, const RunEnd *end, double step);

/* Constraints that are all but dependent at the last state, as they were not at the start. */
void note_dependence(Text *note, const RunEnd *end, double step);

void note_pole(Text *note, const System *system, Pole pole);

typedef enum {
    DEFINED_THROUGHOUT,
    OUTSIDE_DOMAIN,
    AT_TRUE_EDGE, /* of a domain, which the true motion comes to as well */
    DIVIDES_BY_ZERO
} Undefined;

/* A function or division that is undefined at the last state, or within `step` of it. The edge
 * counts as a true one if the true motion is at it by the time `soon`. */
Undefined note_undefined(Text *note, const RunEnd *end, double step, double soon);

/* Whether the last step was as long as the system's fastest decay, yet hardly moved any state. */
bool ended_stiff(const RunEnd *end);

#endif
