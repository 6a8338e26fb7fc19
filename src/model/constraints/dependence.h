/* Where the gradients of constraints are linearly dependent, their forces have no single value, and
 * the motion may branch. */
#ifndef MODEL_CONSTRAINTS_DEPENDENCE_H
#define MODEL_CONSTRAINTS_DEPENDENCE_H

#include "expr/tape.h"
#include "model/constraints/constraints.h"

/* Rounding leaves about this much of an independence that is 0. */
#define INDEPENDENCE_FLOOR 1e-13

/* Room to test points. Each thread needs its own. */
typedef struct {
    const System *system;
    Tape tape;
    double *work, *matrix, *scales;
    double *usual; /* see dependence_note_sizes */
    size_t weakest;
} DependenceTest;

DependenceTest dependence_new(const System *system);
void dependence_free(DependenceTest *test);

/* The least squared sine of the angle between a gradient and the span of those before it, by the
 * measure of the kinetic energy: 1 if all are at right angles, and 0 if they are dependent. NaN if
 * they are not finite. */
double independence_at(DependenceTest *test, double t, const double *state,
                       const double *parameters);

/* Sets the modes of the one-sided constraints that are within the time `ahead` of contact. Only
 * those that hold count towards a dependence. */
void dependence_close_contacts(const DependenceTest *test, double t, const double *state,
                               double *parameters, double ahead);

/* From now on, a gradient that is much shorter than at the last point counts as near to 0. */
void dependence_note_sizes(DependenceTest *test);

/* Says what is dependent at the last point: "the constraints a, b and c are dependent", or "the
 * gradient of the constraint a is 0". */
void dependence_describe(Text *out, const DependenceTest *test);

#endif
